/* Tables from CSV files, as spreadsheets save them: separated by commas, semicolons or tabs, with
 * or without a byte order mark, blank rows and titles above the header. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/array.h"
#include "base/region.h"
#include "base/units.h"

#include <orrery/error.h>

typedef struct TableRow {
    int line;
    size_t count; /* up to the last cell that is not empty */
    const char *const *cells;
} TableRow;

typedef struct Table {
    Region region;
    const char *path;
    char separator;
    TableRow header;
    ARRAY(TableRow) rows; /* those below the header that are not blank */
} Table;

typedef enum DecimalMark { DECIMAL_UNKNOWN, DECIMAL_POINT, DECIMAL_COMMA } DecimalMark;

typedef struct TableColumn {
    size_t index;
    const char *unit;    /* what the header has in brackets, as in `time (min)`, or NULL */
    DecimalMark decimal; /* as far as the column's cells show it */
} TableColumn;

/* Reads the table whose header has a column of that name. `place` is where the file was named. Free
 * the table whether this succeeds or not. */
bool table_read(Table *table, const char *path, const char *column, OrrPlace place,
                OrrError *error);
void table_free(Table *table);

/* Case, a unit in brackets, and the choice of space, _ or - do not matter in a name. */
bool table_find_column(Table *table, const char *name, TableColumn *column, OrrError *error);

/* The cell's text without the space around it; "" where the row is too short. */
const char *table_cell(const TableRow *row, const TableColumn *column);

/* Its column counts cells, not characters. */
OrrPlace table_place(const Table *table, const TableRow *row, const TableColumn *column);

/* The mark that the first unambiguous cell uses, or else the one that the separator implies. */
DecimalMark table_find_decimal_mark(const Table *table, const TableColumn *column);

/* Reads a number with an optional unit, or a duration as H:MM:SS. `has_unit` tells a bare number,
 * to which the caller applies the column's unit, from the rest. */
bool table_read_quantity(const Table *table, const TableRow *row, const TableColumn *column,
                         Quantity *quantity, bool *has_unit, OrrError *error);

#endif
