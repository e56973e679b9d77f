/* Rows on their way into one table. One statement for many takes a third of the time of one each.
 */
#ifndef RESULTS_BATCH_H
#define RESULTS_BATCH_H

#include "base/array.h"

#include <stdint.h>

typedef struct Database Database;

/* A NULL text and a NaN are both stored as NULL. A blob is `integer` bytes at `text`. */
typedef struct Cell {
    int type;
    const char *text;
    int64_t integer;
    double real;
} Cell;

/* Starts zeroed but for the table's name, which becomes part of a statement. */
typedef struct Batch {
    const char *table;
    size_t width;
    ARRAY(Cell) cells;
    ARRAY(char) texts; /* those of the cells, one after another */
    struct sqlite3_stmt *statement;
} Batch;

/* Takes a copy of one row, which has no blobs. */
void batch_add(Database *database, Batch *batch, const Cell *cells, size_t count);

/* Writes the rows that still wait. */
void batch_finish(Database *database, Batch *batch);

void batch_free(Batch *batch);

#endif
