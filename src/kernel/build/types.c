/* Checking a component type's tables, which a user may have written. */
#include "kernel/build/builder.h"

#include "base/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_RECORD_DEPTH = 8, MAX_TABLE_ROWS = 4096 };

/* The row of a table that is being checked. */
typedef struct Row {
    OrrBuilder *builder;
    const OrrComponentType *type;
    OrrPlace place;
    const char *kind; /* "field", "event", "query" or "metric" */
    const char *name;
    size_t room; /* the size of the struct or item that holds it */
} Row;

typedef struct Extent {
    size_t size;
    size_t alignment;
} Extent;

/* clang-format off */
#define EXTENT(Type) {sizeof(Type), _Alignof(Type)}
/* clang-format on */

static const Extent field_extents[] = {
    [ORR_FIELD_NUMBER] = EXTENT(double),
    [ORR_FIELD_INTEGER] = EXTENT(int64_t),
    [ORR_FIELD_BOOLEAN] = EXTENT(bool),
    [ORR_FIELD_TEXT] = EXTENT(const char *),
    [ORR_FIELD_CHOICE] = EXTENT(int),
    [ORR_FIELD_DISTRIBUTION] = EXTENT(OrrDistribution),
    [ORR_FIELD_LINK] = EXTENT(OrrLink),
    [ORR_FIELD_ROUTE] = EXTENT(OrrRoute),
    [ORR_FIELD_RECORD] = {0, 1},
    [ORR_FIELD_LIST] = EXTENT(ORR_LIST_OF(void)),
    [ORR_FIELD_MAP] = EXTENT(ORR_MAP_OF(void)),
    [ORR_FIELD_INSTANT] = EXTENT(OrrTime),
    [ORR_FIELD_TIME_OF_DAY] = EXTENT(OrrTime),
    [ORR_FIELD_WEEKDAYS] = EXTENT(int64_t),
    [ORR_FIELD_FORMULA] = EXTENT(OrrFormula),
};

enum {
    OF_ANY = 1 << ORR_USUAL,
    OF_RANGE = OF_ANY | 1 << ORR_MIN | 1 << ORR_MAX,
    OF_TALLY = OF_RANGE | 1 << ORR_RATE | 1 << ORR_COUNT | 1 << ORR_SUM | 1 << ORR_DEVIATION,
};

static const struct {
    const char *name;
    Extent extent;
    unsigned statistics;
} sources[] = {
    [ORR_FROM_FUNCTION] = {"a function", {0, 1}, OF_ANY},
    [ORR_FROM_COUNTER] = {"an OrrCounter", EXTENT(OrrCounter), OF_ANY | 1 << ORR_RATE},
    [ORR_FROM_TALLY] = {"an OrrTally", EXTENT(OrrTally), OF_TALLY},
    [ORR_FROM_HISTOGRAM] = {"an OrrHistogram", EXTENT(OrrHistogram), OF_TALLY | 1 << ORR_QUANTILE},
    [ORR_FROM_LEVEL] = {"an OrrLevel", EXTENT(OrrLevel), OF_RANGE | 1 << ORR_LAST},
    [ORR_FROM_NUMBER] = {"a double", EXTENT(double), OF_ANY},
    [ORR_FROM_INTEGER] = {"an int64_t", EXTENT(int64_t), OF_ANY},
};

ORR_PRINTF(2, 3) static bool refuse(const Row *row, const char *format, ...) {
    char reason[sizeof row->builder->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return FAIL_INPUT(&row->builder->error, row->place, "the %s %s of the type '%s' %s", row->kind,
                      phrase_quote(row->name).text, row->type->name, reason);
}

size_t field_size(const OrrField *field) {
    if (field->size) return field->size;
    size_t size = field_extents[field->kind].size;
    for (const OrrField *member = field->fields; member && member->name; member++)
        if (member->offset + field_size(member) > size) size = member->offset + field_size(member);
    return size;
}

bool is_in_ticks(const char *unit) { return unit && strcmp(unit, ORR_TICKS) == 0; }

bool find_dimension(const char *unit, Dimension *dimension) {
    *dimension = unit ? DIMENSION_ANY : DIMENSION_PLAIN;
    if (!unit || strcmp(unit, ORR_ANY_UNIT) == 0) return true;
    Quantity quantity = {1, DIMENSION_TIME};
    bool known = is_in_ticks(unit) || unit_parse(unit, &quantity);
    *dimension = quantity.dimension;
    return known && quantity.value == 1;
}

static bool check_unit(const Row *row, const char *unit, Dimension *dimension) {
    return find_dimension(unit, dimension) ||
           refuse(row,
                  "has the unit %s; use an SI unit such as s, 1/s or m/s, or ORR_TICKS, or none",
                  phrase_quote(unit).text);
}

static bool check_extent(const Row *row, size_t base, size_t offset, Extent extent) {
    size_t room = row->room - base;
    if (offset > room || extent.size > room - offset)
        return refuse(row,
                      "lies outside the type's %zu bytes; set `.size` to the size of its struct",
                      row->room);
    return (base + offset) % extent.alignment == 0 ||
           refuse(row, "is not aligned; take its offset from a member of the struct");
}

/* Checks the name of the row `index` of a table whose rows begin with their names. */
static bool check_row_name(Row *row, const void *table, size_t stride, size_t index) {
    row->name = *(const char *const *)((const char *)table + index * stride);
    if (index == MAX_TABLE_ROWS)
        return refuse(row, "is one too many; a table has at most %d rows", MAX_TABLE_ROWS);
    OrrError ignored;
    if (!check_name(row->name, "", row->place, &ignored))
        return refuse(row, "has an unusable name; use up to %d letters, digits, _ and -",
                      MAX_NAME_LENGTH);
    for (size_t i = 0; i < index; i++)
        if (strcmp(*(const char *const *)((const char *)table + i * stride), row->name) == 0)
            return refuse(row, "is listed twice; give each a name of its own");
    return true;
}

static bool check_bound(const Row *row, const char *bound, Dimension dimension, Wide *value) {
    OrrBuilder *builder = row->builder;
    return !bound ||
           formula_evaluate(ORR_TEXT(bound), &builder->model->parameters, dimension, value,
                            &builder->error) ||
           refuse(row, "has a bad bound: %s", builder->error.message);
}

static bool check_measure(const Row *row, const OrrField *field) {
    bool measured = field->kind == ORR_FIELD_NUMBER || field->kind == ORR_FIELD_INTEGER ||
                    field->kind == ORR_FIELD_DISTRIBUTION;
    if (field->item && (field->unit || field->min || field->max || field->event))
        return refuse(row, "is a list or map; give its unit, bounds and event to its item");
    if (!measured && (field->unit || field->min || field->max))
        return refuse(row, "is not a number; leave out its unit and bounds");
    Dimension dimension;
    Wide min = 0;
    Wide max = 0;
    if (!check_unit(row, field->unit, &dimension) ||
        !check_bound(row, field->min, dimension, &min) ||
        !check_bound(row, field->max, dimension, &max))
        return false;
    return !field->min || !field->max || min <= max ||
           refuse(row, "has a `.min` above its `.max`; swap them");
}

static bool check_fields(Row row, const OrrField *fields, size_t base, int depth);

static bool check_field(const Row *row, const OrrField *field, size_t base, int depth);

static bool has_text_field(const OrrField *fields, const char *name) {
    for (; fields && fields->name; fields++)
        if (strcmp(fields->name, name) == 0) return fields->kind == ORR_FIELD_TEXT;
    return false;
}

static bool check_item(Row row, const OrrField *field, int depth) {
    if (!field->item || !field->item->size || field->item->size > MAX_ENTITY_SIZE)
        return refuse(&row, "has no item; describe it with ORR_LIST_FIELD or ORR_MAP_FIELD");
    if (field->key && !has_text_field(field->item->fields, field->key))
        return refuse(&row, "has a `.key` that is no text field of its items; name one that is");
    row.room = field->item->size;
    return check_field(&row, field->item, 0, depth + 1);
}

static bool check_field(const Row *row, const OrrField *field, size_t base, int depth) {
    if ((size_t)field->kind >= COUNT_OF(field_extents))
        return refuse(row, "is of no known kind; describe it with ORR_FIELD");
    if (!check_extent(row, base, field->offset, field_extents[field->kind]) ||
        !check_measure(row, field))
        return false;
    if (depth == 0 && strcmp(field->name, "type") == 0)
        return refuse(row, "has the name of the key that chooses a component's type; rename it");
    if (field->kind == ORR_FIELD_CHOICE && (!field->choices || !field->choices[0]))
        return refuse(row, "has nothing to choose from; describe it with ORR_CHOICE");
    if (field->event && field->kind != ORR_FIELD_LINK && field->kind != ORR_FIELD_ROUTE)
        return refuse(row, "is neither a link nor a route; leave out its `.event`");
    if (field->kind != ORR_FIELD_TEXT && field->fallback && strspn(field->fallback, "{["))
        return refuse(row, "has a list or map as its default; use one quantity or name");
    bool has_items = field->kind == ORR_FIELD_LIST || field->kind == ORR_FIELD_MAP;
    if (field->kind != ORR_FIELD_RECORD && !has_items) return true;
    if (depth == MAX_RECORD_DEPTH)
        return refuse(row, "nests records more than %d deep; flatten them", MAX_RECORD_DEPTH);
    if (has_items) return check_item(*row, field, depth);
    if (!field->fields || !field->fields->name)
        return refuse(row, "has no table of fields; describe it with ORR_RECORD");
    return check_fields(*row, field->fields, base + field->offset, depth + 1);
}

static bool check_fields(Row row, const OrrField *fields, size_t base, int depth) {
    row.kind = "field";
    for (size_t i = 0; fields && fields[i].name; i++)
        if (!check_row_name(&row, fields, sizeof *fields, i) ||
            !check_field(&row, &fields[i], base, depth))
            return false;
    return true;
}

static bool check_events(Row row, const OrrEventType *events) {
    row.kind = "event";
    for (size_t i = 0; events && events[i].name; i++) {
        const OrrEventType *event = &events[i];
        if (!check_row_name(&row, events, sizeof *events, i)) return false;
        if (!event->handler) return refuse(&row, "has no handler; describe it with ORR_EVENT");
        if (event->size > MAX_ENTITY_SIZE && (event->size != ORR_ANY_SIZE || event->process))
            return refuse(&row, "is too large; give it a size of at most 1 GiB");
        if (event->command && event->size == ORR_ANY_SIZE)
            return refuse(&row, "is a command of no fixed size; describe it with ORR_COMMAND");
        const char *culprit = NULL;
        const char *fault = event->payload ? check_payload(event, &culprit) : NULL;
        if (fault)
            return refuse(&row, "has a payload in which %s %s", phrase_quote(culprit).text, fault);
        Row payload = row;
        payload.room = event->size;
        if (!check_fields(payload, event->fields, 0, 1)) return false;
    }
    return true;
}

static bool check_queries(Row row, const OrrQueryType *queries) {
    row.kind = "query";
    for (size_t i = 0; queries && queries[i].name; i++) {
        if (!check_row_name(&row, queries, sizeof *queries, i)) return false;
        if (!queries[i].answer) return refuse(&row, "has no function; describe it with ORR_QUERY");
    }
    return true;
}

static bool check_metric(const Row *row, const OrrMetric *metric) {
    if ((size_t)metric->source >= COUNT_OF(sources) || (size_t)metric->statistic > ORR_LAST ||
        (size_t)metric->pooling > ORR_POOL_MAX)
        return refuse(row, "has an unknown source, statistic or pooling; use those of component.h");
    if (metric->source == ORR_FROM_FUNCTION && !metric->compute && !metric->compute_at)
        return refuse(row, "has no source; describe it with ORR_METRIC, or give it `.compute`");
    if (!(sources[metric->source].statistics & 1U << metric->statistic))
        return refuse(row,
                      "asks for a statistic that %s does not give; see OrrStatistic for those "
                      "that it does",
                      sources[metric->source].name);
    if (metric->statistic == ORR_QUANTILE && !(metric->quantile >= 0 && metric->quantile <= 1))
        return refuse(row, "has a `.quantile` outside 0 to 1; write 0.95 for 95%%");
    Dimension dimension;
    return check_unit(row, metric->unit, &dimension) &&
           (metric->locate || check_extent(row, 0, metric->offset, sources[metric->source].extent));
}

bool check_added_metric(const OrrSetup *setup, const OrrMetric *metric) {
    const OrrComponentType *type = setup->component->type;
    Row row = {setup->builder, type, setup->component->place, "metric", metric->name, type->size};
    return check_metric(&row, metric);
}

static bool check_metrics(Row row, const OrrMetric *metrics) {
    row.kind = "metric";
    for (size_t i = 0; metrics && metrics[i].name; i++)
        if (!check_row_name(&row, metrics, sizeof *metrics, i) || !check_metric(&row, &metrics[i]))
            return false;
    return true;
}

static bool check_tables(OrrBuilder *builder, const OrrComponentType *type, OrrPlace place) {
    if (type->size > MAX_ENTITY_SIZE)
        return FAIL_INPUT(&builder->error, place,
                          "the type '%s' is too large; keep its struct within 1 GiB", type->name);
    Row row = {builder, type, place, .room = type->size};
    return check_fields(row, type->fields, 0, 0) && check_events(row, type->events) &&
           check_queries(row, type->queries) && check_metrics(row, type->metrics);
}

bool check_type(OrrBuilder *builder, const OrrComponentType *type, OrrPlace place) {
    if (!check_name(type->name, "a component type", place, &builder->error)) return false;
    pthread_mutex_lock(&builder->shelf->lock);
    MapEntry *entry = map_insert(&builder->shelf->types, type->name, &(bool){false});
    bool sound = entry ? entry->pointer == type || check_tables(builder, type, place)
                       : fail_memory(&builder->error);
    if (entry && sound) entry->pointer = (void *)type;
    pthread_mutex_unlock(&builder->shelf->lock);
    return sound;
}
