#include "results/layer_tables.h"

#include <orrery/picture.h>

#include <math.h>

static const char *const type_names[] = {
    [ORR_COLUMN_TEXT] = "TEXT", [ORR_COLUMN_INTEGER] = "INTEGER", [ORR_COLUMN_NUMBER] = "REAL"};

/* The names are those of picture.h, never a model's. */
static void create_table(Sql *sql, const OrrLayer *layer) {
    sqlite3_str *text = sqlite3_str_new(sql->connection);
    sqlite3_str_appendf(text, "CREATE TABLE IF NOT EXISTS %s (variant INTEGER", layer->name);
    for (const OrrColumn *column = layer->columns; column < layer->columns + layer->width; column++)
        sqlite3_str_appendf(text, ", %s %s", column->name, type_names[column->kind]);
    sqlite3_str_appendall(text, ")");
    sqlite3_stmt *statement = sql_prepare_built(sql, text);
    sql_run(sql, statement, NULL, 0);
    sqlite3_finalize(statement);
}

/* SQLite stores a whole number in an INTEGER column as an integer. */
static Cell cell_of(const OrrPicture *picture, OrrColumnKind kind, double value) {
    return kind == ORR_COLUMN_TEXT ? optional(picture->texts.items[(size_t)value])
                                   : (Cell)REAL(value);
}

static void add_rows(Sql *sql, size_t variant, const OrrPicture *picture, const OrrLayer *layer) {
    SqlBatch batch = {layer->name};
    Cell cells[1 + ORR_MAX_LAYER_COLUMNS] = {INTEGER(variant)};
    const double *next = layer->cells;
    for (size_t row = 0; row < layer->count; row++) {
        for (size_t i = 0; i < layer->width; i++)
            cells[1 + i] = cell_of(picture, layer->columns[i].kind, *next++);
        sql_batch_add(sql, &batch, cells, 1 + layer->width);
    }
    sql_batch_flush(sql, &batch);
    sql_batch_free(&batch);
}

static void add_omission(Database *database, size_t variant, const char *table, const char *subject,
                         size_t count) {
    INSERT(database, INSERT_COVERAGE, INTEGER(variant), TEXT(table), TEXT(subject), REAL(NAN),
           REAL(NAN), REAL(NAN), REAL(NAN), INTEGER(count));
}

static void add_coverage(Database *database, size_t variant, const OrrPicture *picture,
                         const OrrLayer *layer) {
    const double *row = layer->cells;
    for (size_t i = 0; i < layer->strands.count; i++) {
        const OrrStrand *strand = &layer->strands.items[i];
        bool thinned = strand->grain > 0;
        if (isfinite(strand->end) || thinned || strand->sample > 1) {
            INSERT(database, INSERT_COVERAGE, INTEGER(variant), TEXT(layer->name),
                   cell_of(picture, ORR_COLUMN_TEXT, row[ORR_CELL_SUBJECT]),
                   REAL(isfinite(strand->end) ? strand->end : NAN),
                   REAL(thinned ? strand->thinned_from : NAN), REAL(thinned ? strand->grain : NAN),
                   REAL(strand->sample > 1 ? strand->sample : NAN), REAL(NAN));
        }
        row += strand->count * layer->width;
    }
    if (layer->omitted_strands > 0)
        add_omission(database, variant, layer->name, NULL, layer->omitted_strands);
}

void layer_tables_add(Database *database, size_t variant, const OrrPicture *picture) {
    for (const OrrLayer *layer = picture->layers; layer < picture->layers + ORR_LAYER_COUNT;
         layer++) {
        if (layer->count == 0) continue;
        create_table(&database->sql, layer);
        add_rows(&database->sql, variant, picture, layer);
        add_coverage(database, variant, picture, layer);
    }
    for (size_t i = 0; i < picture->crowds.count; i++) {
        const OrrCrowd *crowd = &picture->crowds.items[i];
        add_omission(database, variant, NULL, crowd->name, crowd->count - ORR_MAX_DRAWN_COPIES);
    }
}
