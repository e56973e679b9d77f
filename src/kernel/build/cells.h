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

#endif
