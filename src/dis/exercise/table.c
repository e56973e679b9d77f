/* The entities lie side by side, and an open-addressed index leads to them. A deactivated entity
 * keeps its cell there for a while, so that a straggler cannot bring it back. */
#include "base/array.h"
#include "base/fail.h"
#include "base/hash.h"
#include "dis/exercise/clock.h"
#include "dis/exercise/state.h"

#include <stdlib.h>

enum { FIRST_CELLS = 64, USUAL_CAPACITY = 2000000 };

static const uint32_t gone = UINT32_MAX;
static const double sweep_interval = 0.1;
static const double believable_delay = 1;

typedef struct Cell {
    uint64_t key; /* 0 if it is free */
    double deadline;
    uint32_t row; /* or `gone` */
    uint32_t timestamp;
} Cell;

/* What was shown, less what was true, when the last update came. */
typedef struct Correction {
    OrrDisVector location;
    OrrDisVector x;
    OrrDisVector y;
} Correction;

typedef struct Row {
    OrrDisEntity entity;
    double accepted; /* when the last update came */
    Correction correction;
    ARRAY(OrrDisParameter) parameters;
} Row;

struct OrrDisTable {
    OrrDisTableOptions options;
    ARRAY(Row) rows;
    Cell *cells;
    size_t mask;
    size_t used;
    double next_sweep;
};

OrrDisTable *orr_dis_table_create(const OrrDisTableOptions *options, OrrError *error) {
    OrrDisTable *table = calloc(1, sizeof *table);
    Cell *cells = calloc(FIRST_CELLS, sizeof *cells);
    if (!table || !cells) {
        free(table);
        free(cells);
        fail_memory(error);
        return NULL;
    }
    *table = (OrrDisTable){.cells = cells, .mask = FIRST_CELLS - 1, .next_sweep = INFINITY};
    OrrDisTableOptions *own = &table->options;
    if (options) *own = *options;
    own->timeout = dis_or(own->timeout, 12);
    own->stationary_timeout = dis_or(own->stationary_timeout, 12 * own->timeout);
    own->smoothing = dis_or(own->smoothing, 0.5);
    own->jump = dis_or(own->jump, 100);
    if (!own->capacity) own->capacity = USUAL_CAPACITY;
    return table;
}

void orr_dis_table_destroy(OrrDisTable *table) {
    if (!table) return;
    for (size_t i = 0; i < table->rows.count; i++) free(table->rows.items[i].parameters.items);
    free(table->rows.items);
    free(table->cells);
    free(table);
}

/* The key's cell, or the free one where it would go. */
static Cell *cell_for(const OrrDisTable *table, uint64_t key) {
    size_t index = hash_word(key) & table->mask;
    while (table->cells[index].key && table->cells[index].key != key) {
        index = (index + 1) & table->mask;
    }
    return &table->cells[index];
}

static bool make_room_for_a_cell(OrrDisTable *table) {
    size_t count = table->mask + 1;
    if (2 * (table->used + 1) <= count) return true;
    Cell *old = table->cells;
    Cell *cells =
        table->used <= 2 * table->options.capacity ? calloc(2 * count, sizeof *old) : NULL;
    if (!cells) return false;
    table->cells = cells;
    table->mask = 2 * count - 1;
    for (size_t i = 0; i < count; i++) {
        if (old[i].key) *cell_for(table, old[i].key) = old[i];
    }
    free(old);
    return true;
}

/* Later cells of the same run move up, so that each can still be found. */
static void free_cell(OrrDisTable *table, size_t hole) {
    size_t mask = table->mask;
    for (size_t next = (hole + 1) & mask; table->cells[next].key; next = (next + 1) & mask) {
        size_t home = hash_word(table->cells[next].key) & mask;
        if (((next - home) & mask) < ((next - hole) & mask)) continue;
        table->cells[hole] = table->cells[next];
        hole = next;
    }
    table->cells[hole].key = 0;
    table->used--;
}

static void remove_row(OrrDisTable *table, Cell *cell, bool timed_out) {
    Row *row = &table->rows.items[cell->row];
    const OrrDisTableOptions *options = &table->options;
    if (options->on_removal) options->on_removal(options->user, &row->entity, timed_out);
    free(row->parameters.items);
    *row = table->rows.items[--table->rows.count];
    cell_for(table, dis_entity_key(row->entity.exercise, row->entity.state.entity))->row =
        cell->row;
    cell->row = gone;
}

static void set_deadline(OrrDisTable *table, Cell *cell, double deadline) {
    cell->deadline = deadline;
    if (deadline < table->next_sweep) table->next_sweep = deadline;
}

static void hear(OrrDisTable *table, Cell *cell, double now) {
    OrrDisEntity *entity = &table->rows.items[cell->row].entity;
    bool patient = entity->version >= 7 && dis_is_stationary(&entity->state);
    entity->heard = now;
    set_deadline(table, cell,
                 now + (patient ? table->options.stationary_timeout : table->options.timeout));
}

void orr_dis_table_expire(OrrDisTable *table, double now) {
    if (now < table->next_sweep) return;
    double earliest = INFINITY;
    for (size_t i = 0; i <= table->mask; i++) {
        Cell *cell = &table->cells[i];
        while (cell->key && cell->deadline <= now) {
            if (cell->row != gone) remove_row(table, cell, true);
            free_cell(table, i);
        }
        if (cell->key && cell->deadline < earliest) earliest = cell->deadline;
    }
    table->next_sweep = fmax(earliest, now + sweep_interval);
}

static OrrVector shift(OrrVector vector, OrrDisVector by, double share) {
    return orr_plus(vector, orr_times(orr_dis_widen(by), share));
}

static OrrVector unit(OrrVector vector) { return orr_times(vector, 1 / orr_length(vector)); }

static DisMotion shown_motion(const OrrDisTable *table, const Row *row, double now) {
    DisMotion motion = dis_motion(&row->entity.state, now - row->entity.time);
    double share = fmin(1 - (now - row->accepted) / table->options.smoothing, 1);
    if (table->options.smoothing < 0 || share <= 0) return motion;
    motion.location = shift(motion.location, row->correction.location, share);
    OrrAxes *body = &motion.body;
    body->x = unit(shift(body->x, row->correction.x, share));
    body->z = unit(orr_cross(body->x, shift(body->y, row->correction.y, share)));
    body->y = orr_cross(body->z, body->x);
    return motion;
}

OrrDisPose orr_dis_table_pose(const OrrDisTable *table, const OrrDisEntity *entity, double now) {
    DisMotion motion = shown_motion(table, (const Row *)entity, now);
    return (OrrDisPose){motion.location, motion.velocity, orr_euler_of(&motion.body)};
}

/* The tests are written so that a NaN leaves nothing to correct. */
static Correction correction_from(const OrrDisTable *table, const DisMotion *shown,
                                  const OrrDisEntity *entity, double now) {
    DisMotion truth = dis_motion(&entity->state, now - entity->time);
    OrrVector miss = orr_minus(shown->location, truth.location);
    Correction correction = {0};
    if (!(orr_length(miss) <= table->options.jump)) return correction;
    correction.location = orr_dis_narrow(miss);
    if (!(dis_likeness(&shown->body, &truth.body) > 0)) return correction;
    correction.x = orr_dis_narrow(orr_minus(shown->body.x, truth.body.x));
    correction.y = orr_dis_narrow(orr_minus(shown->body.y, truth.body.y));
    return correction;
}

/* An absolute stamp far from our clock means that the two are not synchronised after all. */
static double time_of(uint32_t timestamp, double now) {
    if (!(timestamp & 1)) return now;
    double age = orr_dis_elapsed(timestamp, orr_dis_timestamp(now, true));
    return fabs(age) <= believable_delay ? now - age : now;
}

static bool accept_state(const OrrDisTable *table, Row *row, const OrrDisPdu *pdu,
                         const OrrDisEntityState *state, double now) {
    OrrDisEntity *entity = &row->entity;
    size_t count = state->parameter_count;
    if (!ARRAY_RESERVE(&row->parameters, count)) return false;
    bool smooth = entity->updates && table->options.smoothing > 0;
    DisMotion shown = smooth ? shown_motion(table, row, now) : (DisMotion){0};
    for (size_t i = 0; i < count; i++) row->parameters.items[i] = state->parameters[i];
    entity->state = *state;
    entity->state.parameters = row->parameters.items;
    entity->exercise = pdu->exercise;
    entity->version = pdu->version;
    entity->timestamp = pdu->timestamp;
    entity->time = time_of(pdu->timestamp, now);
    entity->updates++;
    row->accepted = now;
    if (smooth) row->correction = correction_from(table, &shown, entity, now);
    return true;
}

static bool is_earlier(uint32_t timestamp, uint32_t known) {
    return (timestamp & 1) == (known & 1) && orr_dis_elapsed(known, timestamp) < 0;
}

static OrrDisChange add(OrrDisTable *table, uint64_t key, const OrrDisPdu *pdu, double now) {
    if (pdu->type != ORR_DIS_ENTITY_STATE || pdu->entity_state.appearance & ORR_DIS_DEACTIVATED) {
        return ORR_DIS_IGNORED;
    }
    Row row = {0};
    if (table->rows.count >= table->options.capacity || !make_room_for_a_cell(table) ||
        !ARRAY_RESERVE(&table->rows, 1) ||
        !accept_state(table, &row, pdu, &pdu->entity_state, now)) {
        return ORR_DIS_NO_ROOM;
    }
    Cell *cell = cell_for(table, key);
    table->used += !cell->key;
    *cell = (Cell){.key = key, .row = (uint32_t)table->rows.count, .timestamp = pdu->timestamp};
    table->rows.items[table->rows.count++] = row;
    hear(table, cell, now);
    return ORR_DIS_ADDED;
}

static OrrDisChange change(OrrDisTable *table, Cell *cell, const OrrDisPdu *pdu,
                           const OrrDisEntityState *state, double now) {
    Row *row = &table->rows.items[cell->row];
    /* Some senders never change their stamp, so the state has to be the same too. */
    if (pdu->timestamp == cell->timestamp && dis_digest(state) == dis_digest(&row->entity.state)) {
        hear(table, cell, now);
        return ORR_DIS_DUPLICATE;
    }
    if (!accept_state(table, row, pdu, state, now)) return ORR_DIS_NO_ROOM;
    cell->timestamp = pdu->timestamp;
    hear(table, cell, now);
    if (!(state->appearance & ORR_DIS_DEACTIVATED)) return ORR_DIS_UPDATED;
    remove_row(table, cell, false);
    set_deadline(table, cell, now + table->options.timeout);
    return ORR_DIS_REMOVED;
}

OrrDisChange orr_dis_table_update(OrrDisTable *table, const OrrDisPdu *pdu, double now) {
    bool whole = pdu->type == ORR_DIS_ENTITY_STATE;
    if (!whole && pdu->type != ORR_DIS_ENTITY_STATE_UPDATE) return ORR_DIS_IGNORED;
    uint64_t key = dis_entity_key(pdu->exercise, pdu->entity_state.entity);
    Cell *cell = cell_for(table, key);
    if (!cell->key) return add(table, key, pdu, now);
    bool earlier = is_earlier(pdu->timestamp, cell->timestamp);
    if (cell->row == gone) {
        return earlier && now < cell->deadline ? ORR_DIS_STALE : add(table, key, pdu, now);
    }
    /* After that long it is not the network that is late, but the sender that has restarted. */
    const Row *row = &table->rows.items[cell->row];
    if (earlier && now - row->accepted < table->options.timeout) return ORR_DIS_STALE;
    if (whole) return change(table, cell, pdu, &pdu->entity_state, now);
    OrrDisParameter parameters[UINT8_MAX];
    OrrDisEntityState state =
        dis_merge_update(&row->entity.state, &pdu->entity_state_update, parameters);
    return change(table, cell, pdu, &state, now);
}

size_t orr_dis_table_count(const OrrDisTable *table) { return table->rows.count; }

OrrDisEntity *orr_dis_table_at(OrrDisTable *table, size_t index) {
    return index < table->rows.count ? &table->rows.items[index].entity : NULL;
}

OrrDisEntity *orr_dis_table_find(OrrDisTable *table, uint8_t exercise, OrrDisId id) {
    const Cell *cell = cell_for(table, dis_entity_key(exercise, id));
    return cell->key ? orr_dis_table_at(table, cell->row) : NULL;
}
