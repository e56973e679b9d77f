#include "results/statement.h"

#include <errno.h>
#include <string.h>

void database_check(Database *database, int status) {
    if (status == SQLITE_OK || status == SQLITE_DONE || database->failure[0]) return;
    bool by_system = errno != 0 && (status == SQLITE_IOERR || status == SQLITE_CANTOPEN);
    snprintf(database->failure, sizeof database->failure, "%s",
             by_system ? strerror(errno) : sqlite3_errstr(status));
}

char *database_finish_text(Database *database, sqlite3_str *text) {
    database_check(database, sqlite3_str_errcode(text));
    return sqlite3_str_finish(text);
}

void database_execute(Database *database, const char *statements) {
    if (database->failure[0]) return;
    database_check(database, sqlite3_exec(database->connection, statements, NULL, NULL, NULL));
}

static int bind(sqlite3_stmt *statement, int column, const Cell *cell) {
    if (cell->type == SQLITE_INTEGER) return sqlite3_bind_int64(statement, column, cell->integer);
    if (cell->type == SQLITE_FLOAT) return sqlite3_bind_double(statement, column, cell->real);
    if (cell->type == SQLITE_BLOB)
        return sqlite3_bind_blob64(statement, column, cell->text, (uint64_t)cell->integer,
                                   SQLITE_STATIC);
    return sqlite3_bind_text(statement, column, cell->text, -1, SQLITE_STATIC);
}

void database_run(Database *database, sqlite3_stmt *statement, const Cell *cells, size_t count) {
    if (database->failure[0]) return;
    for (size_t i = 0; i < count; i++) {
        database_check(database, bind(statement, (int)i + 1, &cells[i]));
    }
    database_check(database, sqlite3_step(statement));
    sqlite3_reset(statement);
}
