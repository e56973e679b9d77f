/* Reading a CSV file's cells as the fields of records. */
#ifndef KERNEL_BUILD_CELLS_H
#define KERNEL_BUILD_CELLS_H

#include "base/table.h"
#include "kernel/build/reading.h"

/* One field of the records, and the column that it comes from. */
typedef struct SheetColumn {
    const OrrField *field;
    bool present;
    TableColumn column;
    DateOrder dates;
} SheetColumn;

struct Sheet {
    const Table *table;
    size_t item_size;
    SheetColumn *columns; /* one for each field, and then one without */
};

/* Reads a cell that is not empty. `reading` has been measured, and its value is the cell's text and
 * place. `known` holds the column's distributions or links by their text. */
bool read_cell(const Reading *reading, const SheetColumn *column, Map *known);

/* Whether the field takes a number. */
bool is_measured(const OrrField *field);

/* Refuses columns that are not read, but may be meant for a field that has none. `names` are those
 * that are read, and `ignored` is what the user lists under `ignore`, or NULL. */
bool doubt_columns(const Reading *list, const Sheet *sheet, const char *const *names,
                   const OrrValue *ignored);

/* Refuses a note below the table, and warns of keys that are nearly the same. */
bool doubt_rows(const Reading *list, const Sheet *sheet, const SheetColumn *key);

#endif
