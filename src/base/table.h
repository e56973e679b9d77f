/* Tables from CSV files, as spreadsheets save them: separated by commas, semicolons or tabs, in
 * UTF-8 or UTF-16, with blank rows and titles above the header. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/array.h"
#include "base/region.h"
#include "base/units.h"

#include <orrery/value.h>

enum { MAX_TABLE_SIZE = 256 << 20, MAX_TABLE_LINE = 1 << 20, MAX_TABLE_LINES = 10000000 };

typedef struct TableRow {
    int line;
    size_t count; /* up to the last cell that is not empty */
    const char *const *cells;
} TableRow;

typedef struct Table {
    Region region;
    const char *path;
    uint64_t hash; /* of the file */
    char separator;
    TableRow header;
    ARRAY(TableRow) rows; /* those below the header that are not blank */
} Table;

typedef enum DecimalMark { DECIMAL_UNKNOWN, DECIMAL_POINT, DECIMAL_COMMA } DecimalMark;

typedef struct TableColumn {
    size_t index;
    const char *unit;    /* what the header has in brackets, as in `time (min)`, or NULL */
    DecimalMark decimal; /* as far as the column's cells show it */
    bool has_unit;       /* `unit` is one, rather than a remark */
    Quantity scale;      /* what a bare 1 stands for */
    bool takes_unit_key; /* errors may offer `unit:` */
} TableColumn;

/* Reads the table whose header has any of these columns; NULL ends them. `place` is where the file
 * was named. Free the table whether this succeeds or not. */
bool table_read(Table *table, const char *path, const char *const *columns, OrrPlace place,
                OrrError *error);
void table_free(Table *table);

/* Case, a unit in brackets, and the choice of space, _ or - do not matter in a name. */
bool table_find_column(Table *table, const char *name, TableColumn *column, OrrError *error);
bool table_has_column(const Table *table, const char *name);

/* Whether a column's header is nearly `name`, begins with it or is short for it. */
bool table_resembles(const char *header, const char *name);

/* Whether its first word is `name`. */
bool table_begins_with(const char *header, const char *name);

/* Whether its last word is `name` or is short for it, as in "Order qty". */
bool table_ends_with(const char *header, const char *name);

/* The first filled cell of a column, or "". NULL if it has no name, or one of `columns`. */
const char *table_sample_unread(const Table *table, size_t index, const char *const *columns);

/* Refuses a row that sums up others. `table_read` has done this. */
bool table_check_totals(const Table *table, OrrError *error);

/* The first of the closing rows with a first cell alone, below rows that all have three or more,
 * such as "Page 1 of 1"; or NULL. */
const TableRow *table_find_footer(const Table *table);

/* The cell's text without the space around it; "" where the row is too short. */
const char *table_cell(const TableRow *row, const TableColumn *column);

/* Its column counts cells, not characters. */
OrrPlace table_place(const Table *table, const TableRow *row, const TableColumn *column);

/* Sets the decimal mark: that of `decimal`, "point" or "comma", unless it is NULL; else the one
 * that the first unambiguous cell uses; else the one that the separator implies. */
bool table_survey_column(const Table *table, const OrrValue *decimal, TableColumn *column,
                         OrrError *error);

/* Whether a cell begins as a number does, and is no date. */
bool table_is_amount(const char *cell);

/* Whether the last row's cell in this column is the sum of at least `least` numbers above it. */
bool table_ends_in_sum(const Table *table, size_t column, size_t least);

/* Reads a cell, or a part of one, in SI units: a number with its own unit or the column's, or a
 * duration as H:MM:SS. */
bool table_read_amount(const OrrValue *cell, const TableColumn *column, Dimension dimension,
                       Wide *amount, OrrError *error);

#endif
