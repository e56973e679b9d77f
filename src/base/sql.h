/* An SQLite file. After its first failure the calls do nothing, so a caller checks once. */
#ifndef BASE_SQL_H
#define BASE_SQL_H

#include "base/array.h"

#include <sqlite3.h>
#include <stdint.h>

/* Starts zeroed. One thread uses it at a time. */
typedef struct Sql {
    sqlite3 *connection;
    int failure;      /* SQLite's code; 0 while all is well */
    char reason[160]; /* the same in words */
} Sql;

/* Which kind of file it is, as its header says. */
typedef struct SqlFormat {
    int application;
    int version;
} SqlFormat;

/* A NULL text and a NaN are both stored as NULL. A blob is `integer` bytes at `text`. */
typedef struct Cell {
    int type;
    const char *text;
    int64_t integer;
    double real;
} Cell;

#define TEXT(value)                                                                                \
    { SQLITE_TEXT, .text = (value) }
#define INTEGER(value)                                                                             \
    { SQLITE_INTEGER, .integer = (int64_t)(value) }
#define REAL(value)                                                                                \
    { SQLITE_FLOAT, .real = (value) }

/* A row, as the last two arguments of sql_run or sql_batch_add. */
#define CELLS(...) (const Cell[]){__VA_ARGS__}, COUNT_OF(((Cell[]){__VA_ARGS__}))

/* NULL in the place of an empty text. */
static inline Cell optional(const char *text) { return (Cell)TEXT(*text ? text : NULL); }

static inline Cell blob(const void *bytes, size_t size) {
    return (Cell){SQLITE_BLOB, size ? bytes : "", (int64_t)size};
}

/* Fills a new or empty file with a schema, which may begin with pragmas. The schema must open a
 * transaction, and that is left open. */
void sql_create(Sql *sql, const char *path, SqlFormat format, const char *schema);

/* Opens a file for reading. The format is zero for whatever is not a database. */
SqlFormat sql_open(Sql *sql, const char *path);

/* Also ends the statements. It may be called twice. */
void sql_close(Sql *sql);

/* Notes what one of SQLite's own calls has returned. */
void sql_check(Sql *sql, int status);

void sql_execute(Sql *sql, const char *statements);

/* NULL on a failure, which the other calls accept. */
sqlite3_stmt *sql_prepare(Sql *sql, const char *text);

/* The same of a text that was built in parts, which it frees. */
sqlite3_stmt *sql_prepare_built(Sql *sql, sqlite3_str *text);

/* With one cell for each of its parameters. */
void sql_run(Sql *sql, sqlite3_stmt *statement, const Cell *cells, size_t count);

/* False after a query's last row, and on a failure. */
bool sql_next(Sql *sql, sqlite3_stmt *query);

/* Empty in the place of NULL. */
const char *sql_text(sqlite3_stmt *row, int column);

/* Turns a write-ahead log back into one file, which opens on a read-only disk too, unless somebody
 * is reading it. What was not committed is lost. */
void sql_end_log(Sql *sql);

/* SQLite would take the logs of an old file, crashed or still open, for those of a new one of its
 * name. They go to the file `to`, or without one are removed. */
void sql_move_logs(const char *from, const char *to);

#endif
