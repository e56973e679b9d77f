/* Rows on their way into a table. One statement for many takes a third of the time of one each. */
#ifndef BASE_SQL_BATCH_H
#define BASE_SQL_BATCH_H

#include "base/sql.h"

/* Starts zeroed but for the table's name, which becomes part of a statement. */
typedef struct SqlBatch {
    const char *table;
    bool skips_repeats; /* of a key, which otherwise are a failure */
    size_t width;
    ARRAY(Cell) cells;
    ARRAY(char) bytes; /* the cells' texts and blobs, one after another */
    sqlite3_stmt *of_many;
    sqlite3_stmt *of_one;
} SqlBatch;

/* Takes a copy of one row. */
void sql_batch_add(Sql *sql, SqlBatch *batch, const Cell *cells, size_t count);

/* Writes the rows that still wait. */
void sql_batch_flush(Sql *sql, SqlBatch *batch);

/* Before sql_close. It may be called twice. */
void sql_batch_free(SqlBatch *batch);

#endif
