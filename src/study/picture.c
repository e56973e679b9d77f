#include "study/picture.h"

#include "base/number.h"
#include "base/phrase.h"

#include <inttypes.h>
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

static size_t find_strand(Picture *picture, OrrLayerKind kind, const Feed *feed, int64_t key) {
    const LayerRule *rule = &layer_rules[kind];
    Phrase name =
        phrase_format("%zu %zu %" PRId64, rule->subject == NO_SUBJECT ? 0 : (size_t)feed->subject,
                      rule->by_component ? (size_t)feed->component : 0, key);
    Layer *layer = &picture->layers[kind];
    bool added = false;
    MapEntry *entry = store_entry(&picture->scratch, &layer->positions, name.text, &added);
    if (!entry) return SIZE_MAX;
    if (added) entry->index = layer->positions.count - 1;
    if (added && entry->index < rule->most_strands &&
        entry->index < layer_share(kind, picture->case_count) / LEAST_STRAND_ROWS) {
        Strand strand = {{.end = INFINITY, .sample = 1}, blank_layer(kind).width};
        (void)STORE_PUSH(&picture->scratch, &layer->strands, strand);
    }
    return entry->index;
}

/* One look-up for each row stands for the three of its feed's first. NULL without memory. */
static const Feed *find_feed(Picture *picture, OrrLayerKind kind, const char *source,
                             const OrrCell *cells) {
    const LayerRule *rule = &layer_rules[kind];
    int64_t key = rule->key ? cells[rule->key].integer : 0;
    char name[2 * LONGEST_SOURCE + NUMBER_TEXT_SIZE];
    char *end = stpcpy(name, source);
    *end++ = '\037';
    end = mempcpy(end, cells[0].text, strnlen(cells[0].text, LONGEST_SOURCE - 1));
    *end++ = '\037';
    number_put_digits(end, (uint64_t)key, 1);
    bool added = false;
    MapEntry *entry = store_entry(&picture->scratch, &picture->layers[kind].feeds, name, &added);
    if (!entry || !added) return entry ? entry->pointer : NULL;
    char subject[LONGEST_SUBJECT];
    Feed feed = {position_of(picture, source)};
    feed.subject =
        position_of(picture, layer_subject(rule->subject, source, cells[0].text, subject));
    feed.strand = find_strand(picture, kind, &feed, key);
    entry->pointer = store_copy(&picture->scratch, &feed, 1, sizeof feed);
    return entry->pointer;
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
    Layer *layer = &picture->layers[kind];
    double time = seconds_of(picture, rule->time ? &cells[rule->time] : NULL, now);
    const Feed *feed = isnan(time) ? NULL : find_feed(picture, kind, row.source, cells);
    if (!feed || feed->strand >= layer->strands.count) return true;
    Strand *strand = &layer->strands.items[feed->strand];
    if (time >= strand->kept.end) return true;
    double kept[ORR_MAX_LAYER_COLUMNS] = {time, feed->component, feed->subject};
    for (size_t i = 1; rule->table->columns[i].name; i++) {
        if (i != rule->time) kept[layer_cell(rule, i)] = value_of(picture, &cells[i]);
    }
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
        map_free(&layer->feeds);
    }
    region_free(&picture->scratch.region);
    map_free(&picture->text_positions);
    free(picture->texts.items);
    return kept;
}
