#include "results/batch.h"

#include "results/statement.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_AT_ONCE = 32 };

/* NULL on a failure. OR FAIL spares SQLite the means to undo half a statement. */
static sqlite3_stmt *prepare(Database *database, const Batch *batch, size_t rows) {
    sqlite3_str *text = sqlite3_str_new(database->connection);
    sqlite3_str_appendf(text, "INSERT OR FAIL INTO %s VALUES", batch->table);
    for (size_t row = 0; row < rows; row++) {
        sqlite3_str_appendall(text, row ? ",(?" : "(?");
        for (size_t i = 1; i < batch->width; i++) sqlite3_str_appendall(text, ",?");
        sqlite3_str_appendall(text, ")");
    }
    char *statement = database_finish_text(database, text);
    sqlite3_stmt *prepared = NULL;
    if (!database->failure[0]) {
        database_check(database,
                       sqlite3_prepare_v2(database->connection, statement, -1, &prepared, NULL));
    }
    sqlite3_free(statement);
    return prepared;
}

/* `statement` takes `count` cells at a time. */
static void write_rows(Database *database, Batch *batch, sqlite3_stmt *statement, size_t count) {
    const char *next = batch->texts.items;
    for (Cell *cell = batch->cells.items; cell < batch->cells.items + batch->cells.count; cell++) {
        if (!cell->text) continue;
        cell->text = next;
        next += cell->integer;
    }
    for (size_t first = 0; first < batch->cells.count; first += count) {
        database_run(database, statement, batch->cells.items + first, count);
    }
    batch->cells.count = batch->texts.count = 0;
}

static bool keep(Batch *batch, Cell cell) {
    if (cell.text) {
        size_t size = strlen(cell.text) + 1;
        if (!ARRAY_RESERVE(&batch->texts, size)) return false;
        memcpy(batch->texts.items + batch->texts.count, cell.text, size);
        batch->texts.count += size;
        cell.integer = (int64_t)size;
    }
    return ARRAY_PUSH(&batch->cells, cell);
}

void batch_add(Database *database, Batch *batch, const Cell *cells, size_t count) {
    if (database->failure[0]) return;
    batch->width = count;
    for (size_t i = 0; i < count; i++) {
        if (!keep(batch, cells[i])) database_check(database, SQLITE_NOMEM);
    }
    if (batch->cells.count < ROWS_AT_ONCE * count) return;
    if (!batch->statement) batch->statement = prepare(database, batch, ROWS_AT_ONCE);
    write_rows(database, batch, batch->statement, batch->cells.count);
}

void batch_finish(Database *database, Batch *batch) {
    if (batch->cells.count == 0) return;
    sqlite3_stmt *statement = prepare(database, batch, 1);
    write_rows(database, batch, statement, batch->width);
    sqlite3_finalize(statement);
}

void batch_free(Batch *batch) {
    sqlite3_finalize(batch->statement);
    free(batch->cells.items);
    free(batch->texts.items);
    *batch = (Batch){0};
}
