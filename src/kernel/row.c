/* A row travels as its cells, one after another: the kind, the name and the value. It holds no
 * pointer, so another rank can read it. */
#include "kernel/row.h"

#include "kernel/effect.h"

#include <orrery/picture.h>

#include <string.h>

enum { VALUE_SIZE = 8 };

const OrrTable orr_state_table = {
    "states",
    ORR_COLUMNS({ORR_COLUMN(OrrStateRow, unit)}, {ORR_COLUMN(OrrStateRow, state)},
                {ORR_COLUMN(OrrStateRow, product)}, {ORR_COLUMN(OrrStateRow, part)}),
    ORR_TABLE_CHANGES};

const OrrTable orr_history_table = {
    "history",
    ORR_COLUMNS({ORR_COLUMN(OrrHistoryRow, part)}, {ORR_COLUMN(OrrHistoryRow, order)},
                {ORR_COLUMN(OrrHistoryRow, product)}, {ORR_COLUMN(OrrHistoryRow, station)},
                {ORR_COLUMN(OrrHistoryRow, event)}),
    ORR_TABLE_CHANGES};

const OrrTable orr_order_table = {
    "orders", ORR_COLUMNS({ORR_COLUMN(OrrOrderRow, order)}, {ORR_COLUMN(OrrOrderRow, product)},
                          {ORR_COLUMN(OrrOrderRow, quantity)}, {ORR_INSTANT(OrrOrderRow, released)},
                          {ORR_INSTANT(OrrOrderRow, due)}, {ORR_INSTANT(OrrOrderRow, finished)},
                          {ORR_COLUMN(OrrOrderRow, late)})};

const OrrTable orr_move_table = {
    "moves", ORR_COLUMNS({ORR_COLUMN(OrrMoveRow, from)}, {ORR_COLUMN(OrrMoveRow, to)},
                         {ORR_COLUMN(OrrMoveRow, carrier)}, {ORR_COLUMN(OrrMoveRow, trips)},
                         {ORR_COLUMN(OrrMoveRow, distance)})};

const OrrTable orr_finding_table = {"findings", ORR_COLUMNS({ORR_COLUMN(OrrFindingRow, kind)},
                                                            {ORR_COLUMN(OrrFindingRow, problem)},
                                                            {ORR_COLUMN(OrrFindingRow, subject)},
                                                            {ORR_COLUMN(OrrFindingRow, waits_for)},
                                                            {ORR_COLUMN(OrrFindingRow, text)})};

const OrrTable orr_answer_table = {
    "answers", ORR_COLUMNS({ORR_COLUMN(OrrAnswerRow, query)}, {ORR_COLUMN(OrrAnswerRow, name)},
                           {ORR_COLUMN(OrrAnswerRow, value)}, {ORR_COLUMN(OrrAnswerRow, unit)},
                           {ORR_COLUMN(OrrAnswerRow, text)})};

typedef struct Packing {
    size_t name_size;
    const void *value;
    size_t value_size;
} Packing;

static Packing measure(const OrrColumn *column, const void *row) {
    const void *member = (const unsigned char *)row + column->offset;
    size_t name_size = strlen(column->name) + 1;
    if (column->kind != ORR_COLUMN_TEXT) return (Packing){name_size, member, VALUE_SIZE};
    const char *text = *(const char *const *)member;
    if (!text) text = "";
    return (Packing){name_size, text, strlen(text) + 1};
}

bool table_has_ended(OrrContext *sim, const OrrTable *table) {
    const OrrTable *const *ended = worker_of(sim)->world->ended_tables;
    for (size_t i = 0; i < ORR_MAX_ENDED_TABLES && ended[i]; i++) {
        if (ended[i] == table) return true;
    }
    return false;
}

/* Whether the row would be there if nobody watched. */
static bool is_recorded(OrrContext *sim, const OrrTable *table) {
    if (worker_of(sim)->on_request || table->use == ORR_TABLE_LIVE || table_has_ended(sim, table))
        return false;
    if (!sim->watched || table->use == ORR_TABLE_RESULTS) return true;
    return sim->detail &&
           (table->use == ORR_TABLE_CHANGES || orr_entity_index(sim) < ORR_MAX_DRAWN_COPIES);
}

void orr_add_row(OrrContext *sim, const OrrTable *table, const void *row) {
    bool recorded = is_recorded(sim, table);
    if (!recorded && !sim->watched && !worker_of(sim)->on_request) return;
    Packing cells[ORR_MAX_COLUMNS];
    size_t count = 0;
    size_t size = 0;
    for (; table->columns[count].name; count++) {
        if (count == ORR_MAX_COLUMNS) {
            orr_fail(sim, "the table %s has more than %d columns; split it", table->name,
                     ORR_MAX_COLUMNS);
        }
        cells[count] = measure(&table->columns[count], row);
        size += 1 + cells[count].name_size + cells[count].value_size;
    }
    Event *effect = effect_create(worker_of(sim), ORR_EFFECT_ROW, table->name, size);
    if (!recorded) effect_leave_unrecorded(effect);
    unsigned char *next = effect_data(effect);
    for (size_t i = 0; i < count; i++) {
        *next++ = (unsigned char)table->columns[i].kind;
        next = mempcpy(next, table->columns[i].name, cells[i].name_size);
        next = mempcpy(next, cells[i].value, cells[i].value_size);
    }
    effect_post(worker_of(sim), effect);
}

/* Returns the value's end. */
static const char *read_value(const char *value, OrrCell *cell) {
    if (cell->kind != ORR_COLUMN_TEXT) {
        memcpy(&cell->integer, value, VALUE_SIZE);
        return value + VALUE_SIZE;
    }
    cell->text = value;
    return value + (*value ? strlen(value) : 0) + 1;
}

size_t orr_read_row(const void *data, size_t size, OrrCell cells[ORR_MAX_COLUMNS]) {
    OrrCell *cell = cells;
    for (const char *next = data; next < (const char *)data + size; cell++) {
        *cell = (OrrCell){next + 1, (OrrColumnKind)*next};
        next = read_value(cell->name + strlen(cell->name) + 1, cell);
    }
    return (size_t)(cell - cells);
}

/* Passes the name and its end, or returns NULL. Names are too short for strcmp to pay. */
static const char *skip_name(const char *text, const char *name) {
    for (; *text == *name; name++, text++) {
        if (!*name) return text + 1;
    }
    return NULL;
}

bool row_read_columns(const void *data, size_t size, const OrrTable *table,
                      OrrCell cells[ORR_MAX_COLUMNS]) {
    const char *next = data;
    const char *end = next + size;
    for (const OrrColumn *column = table->columns; column->name; column++, cells++) {
        if (next >= end || (OrrColumnKind)*next != column->kind) return false;
        *cells = (OrrCell){next + 1, column->kind};
        next = skip_name(next + 1, column->name);
        if (!next) return false;
        next = read_value(next, cells);
    }
    return next == end;
}
