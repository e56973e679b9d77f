#include "base/sql_batch.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_AT_ONCE = 32 };

/* Either OR spares SQLite the means to undo half a statement. */
static sqlite3_stmt *prepare(Sql *sql, const SqlBatch *batch, size_t rows) {
    sqlite3_str *text = sqlite3_str_new(sql->connection);
    sqlite3_str_appendf(text, "INSERT OR %s INTO %s VALUES",
                        batch->skips_repeats ? "IGNORE" : "FAIL", batch->table);
    for (size_t row = 0; row < rows; row++) {
        sqlite3_str_appendall(text, row ? ",(?" : "(?");
        for (size_t i = 1; i < batch->width; i++) sqlite3_str_appendall(text, ",?");
        sqlite3_str_appendall(text, ")");
    }
    return sql_prepare_built(sql, text);
}

static void write_rows(Sql *sql, SqlBatch *batch, sqlite3_stmt **statement, size_t rows_at_once) {
    if (!*statement) *statement = prepare(sql, batch, rows_at_once);
    const char *next = batch->bytes.items;
    for (Cell *cell = batch->cells.items; cell < batch->cells.items + batch->cells.count; cell++) {
        if (!cell->text) continue;
        cell->text = next;
        next += cell->integer;
    }
    size_t count = rows_at_once * batch->width;
    for (size_t first = 0; first < batch->cells.count; first += count)
        sql_run(sql, *statement, batch->cells.items + first, count);
    batch->cells.count = batch->bytes.count = 0;
}

static bool keep(SqlBatch *batch, Cell cell) {
    if (cell.text) {
        size_t size = cell.type == SQLITE_BLOB ? (size_t)cell.integer : strlen(cell.text) + 1;
        if (!ARRAY_APPEND(&batch->bytes, cell.text, size)) return false;
        cell.integer = (int64_t)size;
    }
    return ARRAY_PUSH(&batch->cells, cell);
}

void sql_batch_add(Sql *sql, SqlBatch *batch, const Cell *cells, size_t count) {
    if (sql->failure) return;
    batch->width = count;
    for (size_t i = 0; i < count; i++) {
        if (!keep(batch, cells[i])) sql_check(sql, SQLITE_NOMEM);
    }
    if (batch->cells.count == ROWS_AT_ONCE * count)
        write_rows(sql, batch, &batch->of_many, ROWS_AT_ONCE);
}

void sql_batch_flush(Sql *sql, SqlBatch *batch) {
    if (batch->cells.count) write_rows(sql, batch, &batch->of_one, 1);
}

void sql_batch_free(SqlBatch *batch) {
    sqlite3_finalize(batch->of_many);
    sqlite3_finalize(batch->of_one);
    free(batch->cells.items);
    free(batch->bytes.items);
    *batch = (SqlBatch){0};
}
