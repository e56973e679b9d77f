#include "base/sql.h"

#include "base/phrase.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void sql_check(Sql *sql, int status) {
    if (status == SQLITE_OK || status == SQLITE_DONE || sql->failure) return;
    bool by_system = errno != 0 && (status == SQLITE_IOERR || status == SQLITE_CANTOPEN);
    bool has_details = sql->connection && sqlite3_errcode(sql->connection) == status;
    sql->failure = status;
    snprintf(sql->reason, sizeof sql->reason, "%s",
             by_system     ? strerror(errno)
             : has_details ? sqlite3_errmsg(sql->connection)
                           : sqlite3_errstr(status));
}

/* SQLite has its own meaning for some names, but for none that begins with a dot or a slash. */
static void connect_to(Sql *sql, const char *path, int flags) {
    char *plain = sqlite3_mprintf("%s%s", *path == '/' ? "" : "./", path);
    flags |= SQLITE_OPEN_NOMUTEX;
    sql_check(sql, plain ? sqlite3_open_v2(plain, &sql->connection, flags, NULL) : SQLITE_NOMEM);
    sqlite3_free(plain);
}

void sql_create(Sql *sql, const char *path, SqlFormat format, const char *schema) {
    connect_to(sql, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    sql_execute(sql, schema);
    sql_execute(sql, phrase_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                   format.application, format.version)
                         .text);
}

SqlFormat sql_open(Sql *sql, const char *path) {
    /* SQLite would wait for ever for a pipe's writer. */
    struct stat file;
    if (stat(path, &file) == 0 && !S_ISREG(file.st_mode)) {
        sql_check(sql, SQLITE_NOTADB);
    } else {
        connect_to(sql, path, SQLITE_OPEN_READONLY);
    }
    sqlite3_stmt *query =
        sql_prepare(sql, "SELECT * FROM pragma_application_id, pragma_user_version");
    SqlFormat format = {0};
    if (sql_next(sql, query))
        format = (SqlFormat){sqlite3_column_int(query, 0), sqlite3_column_int(query, 1)};
    sqlite3_finalize(query);
    return format;
}

void sql_close(Sql *sql) {
    if (!sql->connection) return;
    for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(sql->connection, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(sql->connection);
    sql->connection = NULL;
}

void sql_execute(Sql *sql, const char *statements) {
    if (!sql->failure) sql_check(sql, sqlite3_exec(sql->connection, statements, NULL, NULL, NULL));
}

sqlite3_stmt *sql_prepare(Sql *sql, const char *text) {
    sqlite3_stmt *statement = NULL;
    if (!sql->failure)
        sql_check(sql, sqlite3_prepare_v2(sql->connection, text, -1, &statement, NULL));
    return statement;
}

sqlite3_stmt *sql_prepare_built(Sql *sql, sqlite3_str *text) {
    sql_check(sql, sqlite3_str_errcode(text));
    sqlite3_stmt *statement = sql_prepare(sql, sqlite3_str_value(text));
    sqlite3_free(sqlite3_str_finish(text));
    return statement;
}

static int bind_cell(sqlite3_stmt *statement, int column, const Cell *cell) {
    if (cell->type == SQLITE_INTEGER) return sqlite3_bind_int64(statement, column, cell->integer);
    if (cell->type == SQLITE_FLOAT) return sqlite3_bind_double(statement, column, cell->real);
    if (cell->type == SQLITE_BLOB)
        return sqlite3_bind_blob64(statement, column, cell->text, (uint64_t)cell->integer,
                                   SQLITE_STATIC);
    return sqlite3_bind_text(statement, column, cell->text, -1, SQLITE_STATIC);
}

void sql_run(Sql *sql, sqlite3_stmt *statement, const Cell *cells, size_t count) {
    if (sql->failure) return;
    for (size_t i = 0; i < count; i++) {
        int status = bind_cell(statement, (int)i + 1, &cells[i]);
        if (status != SQLITE_OK) sql_check(sql, status);
    }
    sql_check(sql, sqlite3_step(statement));
    sqlite3_reset(statement);
}

bool sql_next(Sql *sql, sqlite3_stmt *query) {
    int status = sql->failure ? SQLITE_DONE : sqlite3_step(query);
    if (status != SQLITE_ROW) sql_check(sql, status);
    return status == SQLITE_ROW;
}

const char *sql_text(sqlite3_stmt *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

/* The file is sound whether or not this succeeds. */
void sql_end_log(Sql *sql) {
    if (sql->failure || !sql->connection) return;
    sqlite3_exec(sql->connection, "ROLLBACK", NULL, NULL, NULL);
    sqlite3_exec(sql->connection, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
}

void sql_move_logs(const char *from, const char *to) {
    static const char *const logs[] = {"-wal", "-shm", "-journal"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        char old[PATH_MAX];
        char new[PATH_MAX];
        if (snprintf(old, sizeof old, "%s%s", from, logs[i]) >= PATH_MAX) continue;
        if (!to) unlink(old);
        if (to && snprintf(new, sizeof new, "%s%s", to, logs[i]) < PATH_MAX) rename(old, new);
    }
}
