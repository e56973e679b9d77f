#include "study/rows.h"

Row row_of(const Record *record) {
    const char *table = record->body + strlen(record->body) + 1;
    return (Row){record->body, table, table + strlen(table) + 1, record->row_size};
}

bool row_unpack(Row row, const OrrTable *table, void *into) {
    OrrCell cells[ORR_MAX_COLUMNS];
    if (!row_read_as(row, table, cells)) return false;
    for (size_t i = 0; table->columns[i].name; i++) {
        memcpy((char *)into + table->columns[i].offset, &cells[i].integer, sizeof cells[i].integer);
    }
    return true;
}
