/* SQL statements. After the first failure of a database they do nothing. */
#ifndef RESULTS_STATEMENT_H
#define RESULTS_STATEMENT_H

#include "base/array.h"
#include "results/database.h"

#include <sqlite3.h>

#define TEXT(value)                                                                                \
    { SQLITE_TEXT, .text = (value) }
#define INTEGER(value)                                                                             \
    { SQLITE_INTEGER, .integer = (int64_t)(value) }
#define REAL(value)                                                                                \
    { SQLITE_FLOAT, .real = (value) }
#define INSERT(database, table, ...)                                                               \
    batch_add(database, &(database)->batches[table], (const Cell[]){__VA_ARGS__},                  \
              COUNT_OF(((Cell[]){__VA_ARGS__})))

/* An empty cell of a table. */
static inline Cell optional(const char *text) { return (Cell)TEXT(*text ? text : NULL); }

/* Notes what one of SQLite's calls has returned. */
void database_check(Database *database, int status);

/* The caller frees it with sqlite3_free. NULL if there is no memory. */
char *database_finish_text(Database *database, sqlite3_str *text);

void database_execute(Database *database, const char *statements);

/* With one cell for each of its parameters. */
void database_run(Database *database, sqlite3_stmt *statement, const Cell *cells, size_t count);

#endif
