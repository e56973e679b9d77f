#include "study/picture.h"

#include "base/number.h"

#include <math.h>

/* A strand can be reduced to a few rows only, so each needs that much room. */
enum { LEAST_STRAND_ROWS = 16 };

static double position_of(Picture *picture, const char *text) {
    if (!*text) return 0;
    if (picture->texts.count == 0 && !STORE_PUSH(&picture->scratch, &picture->texts, "")) return 0;
    bool added = false;
    MapEntry *entry = store_entry(&picture->scratch, &picture->text_positions, text, &added);
    if (!entry) return 0;
    if (added) entry->index = picture->texts.count;
    if (added && !STORE_PUSH(&picture->scratch, &picture->texts, entry->key)) return 0;
    return (double)entry->index;
}

static double seconds_of(const Picture *picture, const OrrCell *cell, OrrTime now) {
    double per_second = picture->plan->ticks_per_second;
    if (!cell) return (double)now / per_second;
    if (cell->kind == ORR_COLUMN_NUMBER) return isfinite(cell->number) ? cell->number : NAN;
    OrrTime time = cell->integer;
    if (time == ORR_NEVER) return NAN;
    if (cell->kind == ORR_COLUMN_DURATION && __builtin_add_overflow(time, now, &time)) return NAN;
    return (double)time / per_second;
}

static OrrLayer blank_layer(OrrLayerKind kind) {
    const LayerRule *rule = &layer_rules[kind];
    OrrLayer layer = {rule->table->name,
                      ORR_CELL_SUBJECT,
                      {{"time", ORR_COLUMN_NUMBER}, {"component", ORR_COLUMN_TEXT}}};
    for (size_t i = 0; rule->table->columns[i].name; i++) {
        if (i == 0 || i != rule->time) layer.columns[layer.width++] = rule->table->columns[i];
    }
    if (kind == ORR_LAYER_SCHEDULE)
        layer.columns[layer.width++] = (OrrColumn){"duration", ORR_COLUMN_NUMBER};
    return layer;
}

/* NULL if there is no room for it. */
static Strand *find_strand(Picture *picture, OrrLayerKind kind, const double *row, int64_t key) {
    const LayerRule *rule = &layer_rules[kind];
    const uint64_t parts[] = {rule->subject == NO_SUBJECT ? 0 : (uint64_t)row[ORR_CELL_SUBJECT],
                              rule->by_component ? (uint64_t)row[ORR_CELL_COMPONENT] : 0,
                              (uint64_t)key};
    char name[COUNT_OF(parts) * NUMBER_TEXT_SIZE];
    char *end = name;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        *end = ' ';
        end = number_put_digits(end + 1, parts[i], 1);
    }
    Layer *layer = &picture->layers[kind];
    bool added = false;
    MapEntry *entry = store_entry(&picture->scratch, &layer->positions, name, &added);
    if (!entry) return NULL;
    if (added) entry->index = layer->positions.count - 1;
    if (added && entry->index < rule->most_strands &&
        entry->index < layer_share(kind, picture->case_count) / LEAST_STRAND_ROWS) {
        Strand strand = {{.end = INFINITY, .sample = 1}, blank_layer(kind).width};
        (void)STORE_PUSH(&picture->scratch, &layer->strands, strand);
    }
    return entry->index < layer->strands.count ? &layer->strands.items[entry->index] : NULL;
}

static size_t rows_within(const Layer *layer, size_t most) {
    size_t rows = 0;
    for (size_t i = 0; i < layer->strands.count; i++) {
        size_t count = layer->strands.items[i].kept.count;
        rows += count < most ? count : most;
    }
    return rows;
}

/* Only the longest strands give way, so a busy processor takes nothing from a quiet network. */
static void make_room(Layer *layer, const LayerRule *rule, size_t share) {
    size_t most = share;
    while (rows_within(layer, most) > share - share / 4) most -= most / 8;
    for (size_t i = 0; i < layer->strands.count; i++) {
        strand_reduce(&layer->strands.items[i], rule, most);
    }
    layer->rows = rows_within(layer, most);
}

static double value_of(Picture *picture, const OrrCell *cell) {
    if (cell->kind == ORR_COLUMN_TEXT) return position_of(picture, cell->text);
    return cell->kind == ORR_COLUMN_INTEGER ? (double)cell->integer : cell->number;
}

bool picture_take(Picture *picture, Row row, OrrTime now) {
    OrrCell cells[ORR_MAX_COLUMNS];
    OrrLayerKind kind = layer_read(row, cells);
    if (kind == ORR_LAYER_COUNT) return false;
    const LayerRule *rule = &layer_rules[kind];
    char name[LONGEST_SUBJECT];
    double kept[ORR_MAX_LAYER_COLUMNS] = {
        seconds_of(picture, rule->time ? &cells[rule->time] : NULL, now),
        position_of(picture, row.source),
        position_of(picture, layer_subject(rule->subject, row.source, cells[0].text, name))};
    if (isnan(kept[ORR_CELL_TIME])) return true;
    Strand *strand = find_strand(picture, kind, kept, rule->key ? cells[rule->key].integer : 0);
    if (!strand || kept[ORR_CELL_TIME] >= strand->kept.end) return true;
    for (size_t i = 1; rule->table->columns[i].name; i++) {
        if (i != rule->time) kept[layer_cell(rule, i)] = value_of(picture, &cells[i]);
    }
    Layer *layer = &picture->layers[kind];
    layer->rows -= strand->kept.count;
    if (kind == ORR_LAYER_WAYPOINTS) strand_retract(strand, kept[ORR_CELL_TIME]);
    if (!strand_add(strand, kept)) picture->scratch.failed = true;
    layer->rows += strand->kept.count;
    size_t share = layer_share(kind, picture->case_count);
    if (layer->rows > share) make_room(layer, rule, share);
    return true;
}

void picture_end_layer(Picture *picture, OrrLayerKind layer, double time) {
    if (!picture->layers[layer].ended) picture->layers[layer].end = time;
    picture->layers[layer].ended = true;
}

static void finish_strand(Picture *picture, OrrLayerKind kind, Strand *strand) {
    const Layer *layer = &picture->layers[kind];
    if (layer->ended) strand->kept.end = fmin(strand->kept.end, layer->end);
    if (kind != ORR_LAYER_SCHEDULE) return;
    double end = fmin(strand->kept.end, picture->end);
    if (!strand_make_intervals(strand, position_of(picture, "idle"), end))
        picture->scratch.failed = true;
}

static OrrLayer keep_layer(Picture *picture, OrrLayerKind kind) {
    Layer *layer = &picture->layers[kind];
    OrrLayer kept = blank_layer(kind);
    kept.omitted_strands = layer->positions.count - layer->strands.count;
    for (size_t i = 0; i < layer->strands.count; i++) {
        finish_strand(picture, kind, &layer->strands.items[i]);
    }
    size_t rows = rows_within(layer, SIZE_MAX);
    double *cells = store_allocate(picture->kept, rows * kept.width, sizeof *cells);
    OrrStrand *strands = store_allocate(picture->kept, layer->strands.count, sizeof *strands);
    if (!cells || !strands) return kept;
    kept.count = rows;
    kept.cells = cells;
    kept.strands.items = strands;
    for (size_t i = 0; i < layer->strands.count; i++) {
        const Strand *strand = &layer->strands.items[i];
        if (strand->kept.count == 0) continue;
        cells = mempcpy(cells, strand->cells.items, strand->cells.count * sizeof *cells);
        strands[kept.strands.count++] = strand->kept;
    }
    return kept;
}

static const OrrPicture *keep_picture(Picture *picture) {
    OrrPicture kept = {.end = picture->end, .crowds = picture->plan->crowds};
    for (OrrLayerKind kind = 0; kind < ORR_LAYER_COUNT; kind++) {
        kept.layers[kind] = keep_layer(picture, kind);
    }
    for (size_t i = 0; i < picture->texts.count; i++) {
        picture->texts.items[i] = store_text(picture->kept, picture->texts.items[i]);
    }
    STORE_LIST(picture->kept, &kept.texts, &picture->texts);
    return store_copy(picture->kept, &kept, 1, sizeof kept);
}

const OrrPicture *picture_close(Picture *picture) {
    const OrrPicture *kept = picture->texts.count > 0 ? keep_picture(picture) : NULL;
    if (picture->scratch.failed) picture->kept->failed = true;
    for (Layer *layer = picture->layers; layer < picture->layers + ORR_LAYER_COUNT; layer++) {
        for (size_t i = 0; i < layer->strands.count; i++) free(layer->strands.items[i].cells.items);
        free(layer->strands.items);
        map_free(&layer->positions);
    }
    region_free(&picture->scratch.region);
    map_free(&picture->text_positions);
    free(picture->texts.items);
    return kept;
}
