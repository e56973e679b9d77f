/* The rows of table.h, as effects and journals carry them. */
#ifndef STUDY_ROWS_H
#define STUDY_ROWS_H

#include "kernel/row.h"
#include "study/journal.h"

#include <orrery/table.h>

#include <stdio.h>
#include <string.h>

/* An effect's source, with its zero byte, is never longer. */
enum { LONGEST_SOURCE = 256 };

typedef struct Row {
    const char *source;
    const char *table;
    const void *data;
    size_t size;
} Row;

/* Of a RECORD_ROW. */
Row row_of(const Record *record);

/* Reads its cells; false if it is of another table, be that a model's own of the same name. */
static inline bool row_read_as(Row row, const OrrTable *table, OrrCell cells[ORR_MAX_COLUMNS]) {
    /* Each row is tried against many tables, and two letters tell most of them apart. */
    if (row.table[0] != table->name[0] || row.table[1] != table->name[1]) return false;
    return strcmp(row.table, table->name) == 0 &&
           row_read_columns(row.data, row.size, table, cells);
}

/* Fills in the table's struct, whose texts then point into the row. It fails as that does. */
bool row_unpack(Row row, const OrrTable *table, void *into);

#endif
