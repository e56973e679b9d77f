#include "live/rows.h"

#include "live/server.h"
#include "study/layers.h"

#include <math.h>
#include <stdlib.h>

/* What somebody who comes late is told of a table. */
typedef struct Rule {
    const char *table;
    Subject subject;
    const char *const *key;
    size_t keep;
    size_t most;
    const char *time; /* the column with the row's own instant, or its distance from now */
    bool swept;       /* a key that `show` no longer tells of is gone */
} Rule;

enum { LOG_ROWS = 1000, CHART_ROWS = 100000 };

static const Rule rules[] = {
    {"states", NO_SUBJECT, LIVE_NAMES("component", "unit")},
    {"stations", NO_SUBJECT, LIVE_NAMES("component")},
    {"trips", NO_SUBJECT, LIVE_NAMES("component", "unit")},
    {"signals", SIGNAL_SUBJECT, LIVE_NAMES("name"), 2000, CHART_ROWS, "at"},
    {"schedule", COMPONENT_SUBJECT, LIVE_NAMES("owner", "lane"), 500, CHART_ROWS, "offset"},
    {"marks", COMPONENT_SUBJECT, NULL, LOG_ROWS, .time = "offset"},
    {"positions", COMPONENT_SUBJECT, LIVE_NAMES("node", "estimated"), 50, CHART_ROWS},
    {"scenery", NO_SUBJECT, LIVE_NAMES("shape", "label", "x", "y", "x2", "y2")},
    {"hops", COMPONENT_SUBJECT, LIVE_NAMES("node", "destination"), .swept = true},
    {"places", NO_SUBJECT, LIVE_NAMES("name")},
    {"objects", ENTITY_SUBJECT, LIVE_NAMES("object"), .swept = true},
    {"motions", ENTITY_SUBJECT, LIVE_NAMES("object"), .swept = true},
    {"waypoints", ENTITY_SUBJECT, LIVE_NAMES("object"), 200, CHART_ROWS, "at"},
    {"sensors", ENTITY_SUBJECT, LIVE_NAMES("object", "component"), .swept = true},
    {"detections", ENTITY_SUBJECT, NULL, LOG_ROWS},
    {"tracks", ENTITY_SUBJECT, LIVE_NAMES("component", "track"), 1, 20000, .swept = true},
    {"shots", ENTITY_SUBJECT, NULL, LOG_ROWS},
};

static const Rule log_rule = {.keep = LOG_ROWS};

/* The tables of the feed itself, whose names a model's cannot have. */
static const char *const reserved[] = {"run",     "status",   "engine",  "workers", "result",
                                       "edges",   "commands", "queries", "metrics", "components",
                                       "samples", "inputs",   "output",  "pdus"};

typedef struct RowTable {
    const Rule *rule;
    LiveTable *table;
    size_t count;  /* of the model's cells */
    size_t time;   /* among them, or `count` */
    bool restated; /* by some `show` */
    OrrColumnKind kinds[ORR_MAX_COLUMNS];
    char name[];
} RowTable;

static const Rule *find_rule(const char *table) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (strcmp(rules[i].table, table) == 0) return &rules[i];
    }
    return &log_rule;
}

const char *const *rows_key(const char *table) { return find_rule(table)->key; }

static LiveTable *declare(OrrLive *live, RowTable *rows, const OrrCell *cells) {
    const char *columns[LIVE_MAX_COLUMNS + 1] = {"time", "component"};
    size_t width = 2;
    for (size_t i = 0; i < rows->count; i++) {
        rows->kinds[i] = cells[i].kind;
        if (rows->rule->time && strcmp(cells[i].name, rows->rule->time) == 0) rows->time = i;
        if (i != rows->time) columns[width++] = cells[i].name;
    }
    char name[LONGEST_SOURCE];
    bool clashes = false;
    for (size_t i = 0; i < COUNT_OF(reserved); i++) clashes |= strcmp(rows->name, reserved[i]) == 0;
    snprintf(name, sizeof name, "%s%s", clashes ? "model_" : "", rows->name);
    return live_table(
        live, &(LiveTableSpec){name, columns, rows->rule->key, rows->rule->keep, rows->rule->most});
}

static RowTable *add_table(OrrLive *live, const char *name, const OrrCell *cells, size_t count) {
    size_t size = strlen(name) + 1;
    RowTable *rows = malloc(sizeof *rows + size);
    if (!rows) return NULL;
    *rows = (RowTable){find_rule(name), .count = count, .time = count};
    MapEntry *entry = map_insert(&live->row_tables, memcpy(rows->name, name, size), &(bool){false});
    if (!entry) {
        free(rows);
        return NULL;
    }
    entry->pointer = rows;
    if (count > 0 && (rows->rule->subject == NO_SUBJECT || cells->kind == ORR_COLUMN_TEXT))
        rows->table = declare(live, rows, cells);
    /* A model's own table may have a standard one's name, but not its columns. */
    if (rows->table) return rows;
    rows->rule = &log_rule;
    rows->time = count;
    rows->table = declare(live, rows, cells);
    return rows;
}

/* NULL if the first table of that name had other columns. */
static RowTable *find_table(OrrLive *live, const char *name, const OrrCell *cells, size_t count) {
    MapEntry *entry = map_find(&live->row_tables, name);
    RowTable *rows = entry ? entry->pointer : add_table(live, name, cells, count);
    for (size_t i = 0; rows && i < count; i++) {
        if (rows->kinds[i] != cells[i].kind) return NULL;
    }
    return rows && rows->count == count ? rows : NULL;
}

static LiveCell convert(const OrrCell *cell, double ticks_per_second) {
    if (cell->kind == ORR_COLUMN_TEXT) return LIVE_TEXT(cell->text);
    if (cell->kind == ORR_COLUMN_INTEGER) return LIVE_INTEGER(cell->integer);
    if (cell->kind == ORR_COLUMN_NUMBER) return LIVE_NUMBER(cell->number);
    return LIVE_NUMBER(cell->integer == ORR_NEVER ? NAN : (double)cell->integer / ticks_per_second);
}

static void forget_object(OrrLive *live, LiveCell object) {
    for (const char *const *name = LIVE_NAMES("objects", "motions", "waypoints"); *name; name++) {
        const MapEntry *entry = map_find(&live->row_tables, *name);
        const RowTable *rows = entry ? entry->pointer : NULL;
        if (rows && rows->rule != &log_rule) live_remove(live, rows->table, &object);
    }
}

static bool tells_of_removal(const RowTable *rows, const OrrCell *last) {
    return rows->rule->swept && last->kind == ORR_COLUMN_TEXT &&
           strcmp(last->text, "removed") == 0 && strcmp(rows->name, "objects") == 0;
}

typedef struct Stamp {
    const char *component;
    double ticks;
    double ticks_per_second;
} Stamp;

static void put_cells(OrrLive *live, const char *table, Stamp stamp, const OrrCell *cells,
                      size_t count) {
    RowTable *rows = find_table(live, table, cells, count);
    if (!rows) return;
    LiveCell row[LIVE_MAX_COLUMNS];
    row[0] = LIVE_NUMBER(stamp.ticks / stamp.ticks_per_second);
    row[1] = LIVE_TEXT(stamp.component);
    for (size_t i = 0, width = 2; i < count; i++) {
        LiveCell cell = convert(&cells[i], stamp.ticks_per_second);
        if (i == rows->time && cells[i].kind == ORR_COLUMN_DURATION)
            cell.number = (stamp.ticks + (double)cells[i].integer) / stamp.ticks_per_second;
        row[i == rows->time ? 0 : width++] = cell;
    }
    char name[LONGEST_SUBJECT];
    if (rows->rule->subject != NO_SUBJECT)
        row[2].text = layer_subject(rows->rule->subject, stamp.component, row[2].text, name);
    rows->restated |= live->audience.board->restating;
    live_put(live, rows->table, row);
    if (count > 0 && tells_of_removal(rows, &cells[count - 1])) forget_object(live, row[2]);
}

void rows_put_effect(OrrLive *live, const OrrEffect *effect, double ticks_per_second) {
    OrrCell cells[ORR_MAX_COLUMNS];
    size_t count = orr_read_row(effect->data, effect->size, cells);
    put_cells(live, effect->channel,
              (Stamp){effect->source, (double)effect->time, ticks_per_second}, cells, count);
}

void live_put_row(OrrLive *live, const OrrTable *table, double time, const char *component,
                  const void *row) {
    OrrCell cells[ORR_MAX_COLUMNS];
    size_t count = 0;
    for (const OrrColumn *column = table->columns; column->name; column++, count++) {
        OrrCell *cell = &cells[count];
        *cell = (OrrCell){column->name, column->kind};
        memcpy(&cell->integer, (const char *)row + column->offset, sizeof cell->integer);
        if (cell->kind == ORR_COLUMN_TEXT && !cell->text) cell->text = "";
    }
    put_cells(live, table->name, (Stamp){component, time * 1e9, 1e9}, cells, count);
}

void rows_sweep(OrrLive *live, uint64_t mark) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const MapEntry *entry = rules[i].swept ? map_find(&live->row_tables, rules[i].table) : NULL;
        const RowTable *rows = entry ? entry->pointer : NULL;
        if (rows && rows->table && rows->rule->swept && rows->restated)
            live_sweep(live, rows->table, mark);
    }
}

void rows_clear(OrrLive *live) {
    for (size_t i = 0; i < live->row_tables.capacity; i++) {
        const MapEntry *entry = &live->row_tables.entries[i];
        if (entry->key) live_clear(live, ((const RowTable *)entry->pointer)->table);
    }
}

void rows_forget_tables(OrrLive *live) {
    for (size_t i = 0; i < live->row_tables.capacity; i++) {
        if (live->row_tables.entries[i].key) free(live->row_tables.entries[i].pointer);
    }
    map_free(&live->row_tables);
    live->row_tables = (Map){0};
}
