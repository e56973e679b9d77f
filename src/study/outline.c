#include "study/outline.h"

#include "kernel/model.h"

#include <orrery/picture.h>

#include <string.h>

/* Reading a metric visits every member of its group, and a signal is read hundreds of times. */
enum { MOST_WATCHED = 100, MOST_SAMPLED_MEMBERS = 2000, MOST_MERGED_MEMBERS = 2000000 };

static const char *const figure_names[ORR_FIGURE_COUNT] = {
    "throughput", "lead_time", "lead_time_p50", "lead_time_p90", "lead_time_p95",
    "on_time",    "fill_rate", "wip",           "cost"};
static const char *const flow_time_names[] = {"flow_time", "flow_time_p50", "flow_time_p90",
                                              "flow_time_p95"};
static const char *const share_names[ORR_SHARE_COUNT] = {"busy",  "blocked", "starved",   "down",
                                                         "setup", "off",     "bottleneck"};

const char *orr_figure_name(OrrFigure figure) { return figure_names[figure]; }
const char *orr_share_name(OrrShare share) { return share_names[share]; }

/* `count` if it is none of them. */
static size_t position_of(const char *name, const char *const *names, size_t count) {
    size_t position = 0;
    while (position < count && strcmp(name, names[position]) != 0) position++;
    return position;
}

bool orr_is_share(const OrrMetricInfo *metric) {
    static const char *const others[] = {"on_time", "fill_rate", "utilization", "loss",
                                         "load",    "share",     "overshoot"};
    if (*metric->unit) return false;
    const char *dot = strrchr(metric->name, '.');
    const char *name = dot ? dot + 1 : metric->name;
    const char *last_word = strrchr(name, '_');
    return (last_word && strcmp(last_word, "_share") == 0) ||
           position_of(name, share_names, ORR_SHARE_COUNT) < ORR_SHARE_COUNT ||
           position_of(name, others, COUNT_OF(others)) < COUNT_OF(others);
}

/* Without its entity and component. */
static const char *local_name(const OrrModel *model, size_t metric) {
    const Component *component = model->metrics[metric].component;
    size_t entity = strlen(component->group->name);
    return model->metric_infos[metric].name + (entity ? entity + 1 : 0) + strlen(component->name) +
           1;
}

/* The metrics of one component, or of one entity. */
typedef struct Span {
    size_t first;
    size_t end;
} Span;

static Span component_at(const OrrModel *model, size_t first) {
    size_t end = first;
    while (end < model->metric_count &&
           model->metrics[end].component == model->metrics[first].component) {
        end++;
    }
    return (Span){first, end};
}

static Span entity_at(const OrrModel *model, size_t first) {
    size_t end = first;
    while (end < model->metric_count &&
           model->metrics[end].component->group == model->metrics[first].component->group) {
        end++;
    }
    return (Span){first, end};
}

static size_t find_in(const OrrModel *model, Span span, const char *name) {
    for (size_t i = span.first; i < span.end; i++) {
        if (strcmp(local_name(model, i), name) == 0) return i;
    }
    return ORR_NO_METRIC;
}

typedef struct Reader {
    Store *store;
    const OrrModel *model;
    ARRAY(OrrFigures) figures;
    ARRAY(OrrMachineShares) machines;
    ARRAY(size_t) costs;
    bool ranks_bottlenecks;
} Reader;

static void read_machine(Reader *reader, Span span) {
    size_t busy = find_in(reader->model, span, "busy");
    if (busy == ORR_NO_METRIC) return;
    const char *full = reader->model->metric_infos[busy].name;
    size_t size = strlen(full) - strlen("busy");
    char *name = store_copy(reader->store, full, size, 1);
    if (!name) return;
    name[size - 1] = '\0';
    OrrMachineShares machine = {.name = name};
    for (size_t share = 0; share < ORR_SHARE_COUNT; share++) {
        machine.metrics[share] = find_in(reader->model, span, share_names[share]);
    }
    if (machine.metrics[ORR_SHARE_BOTTLENECK] != ORR_NO_METRIC) reader->ranks_bottlenecks = true;
    (void)STORE_PUSH(reader->store, &reader->machines, machine);
}

typedef enum Standing { TOTALS, BELOW_TOTALS, WITHOUT_TOTALS } Standing;

/* ORR_FIGURE_COUNT if it is none. */
static size_t figure_of(const char *local, Standing standing) {
    const char *dot = strrchr(local, '.');
    const char *name = dot ? dot + 1 : local;
    size_t flow_time = position_of(name, flow_time_names, COUNT_OF(flow_time_names));
    bool stands_in = standing == WITHOUT_TOTALS && flow_time < COUNT_OF(flow_time_names);
    return stands_in ? ORR_LEAD_TIME + flow_time
                     : position_of(name, figure_names, ORR_FIGURE_COUNT);
}

static bool is_listed(const OrrModel *model, Span span, Standing standing) {
    for (size_t i = span.first; i < span.end; i++) {
        size_t figure = figure_of(local_name(model, i), standing);
        if (figure == ORR_LEAD_TIME || figure == ORR_ON_TIME || figure == ORR_FILL_RATE)
            return true;
    }
    return standing == TOTALS;
}

/* The line of the product that a metric's name begins with; NULL if there is no memory. */
static OrrFigures *line_of(Reader *reader, Map *products, const char *local, OrrFigures blank) {
    const char *dot = strrchr(local, '.');
    size_t length = dot ? (size_t)(dot - local) : 0;
    MapEntry *entry = map_find_part(products, local, length);
    if (entry) return &reader->figures.items[entry->index];
    char *product = store_allocate(reader->store, length + 1, 1);
    if (!product) return NULL;
    blank.product = memcpy(product, local, length);
    entry = store_entry(reader->store, products, product, &(bool){false});
    if (!entry || !STORE_PUSH(reader->store, &reader->figures, blank)) return NULL;
    entry->index = reader->figures.count - 1;
    return &reader->figures.items[entry->index];
}

static void read_figures(Reader *reader, Span span, Standing standing) {
    if (!is_listed(reader->model, span, standing)) return;
    const Component *component = reader->model->metrics[span.first].component;
    OrrFigures blank = {store_text(reader->store, component->group->name),
                        store_text(reader->store, standing == TOTALS ? "" : component->name)};
    for (size_t figure = 0; figure < ORR_FIGURE_COUNT; figure++) {
        blank.metrics[figure] = ORR_NO_METRIC;
    }
    Map products = {0};
    for (int by_product = 0; by_product < 2; by_product++) {
        for (size_t i = span.first; i < span.end; i++) {
            const char *local = local_name(reader->model, i);
            size_t figure = figure_of(local, standing);
            if (figure == ORR_FIGURE_COUNT || (strchr(local, '.') != NULL) != by_product) continue;
            OrrFigures *line = line_of(reader, &products, local, blank);
            if (line) line->metrics[figure] = i;
        }
    }
    map_free(&products);
}

static bool read_cost(Reader *reader, Span span) {
    size_t cost = find_in(reader->model, span, "cost");
    return cost != ORR_NO_METRIC && STORE_PUSH(reader->store, &reader->costs, cost);
}

static Span find_totals(const OrrModel *model, Span entity) {
    for (Span span = {.end = entity.first}; span.end < entity.end;) {
        span = component_at(model, span.end);
        if (find_in(model, span, "wip") != ORR_NO_METRIC) return span;
    }
    return (Span){0};
}

static void read_entity(Reader *reader, Span entity) {
    Span totals = find_totals(reader->model, entity);
    bool has_totals = totals.end > 0;
    if (has_totals) read_figures(reader, totals, TOTALS);
    bool has_cost = read_cost(reader, totals);
    for (Span span = {.end = entity.first}; span.end < entity.end;) {
        span = component_at(reader->model, span.end);
        read_machine(reader, span);
        if (span.end == totals.end) continue;
        read_figures(reader, span, has_totals ? BELOW_TOTALS : WITHOUT_TOTALS);
        if (!has_cost) read_cost(reader, span);
    }
}

void outline_read(Store *store, const OrrModel *model, OrrOutline *outline, MetricList *costs) {
    Reader reader = {.store = store, .model = model};
    for (Span entity = {0}; entity.end < model->metric_count;) {
        entity = entity_at(model, entity.end);
        read_entity(&reader, entity);
    }
    STORE_LIST(store, &outline->figures, &reader.figures);
    STORE_LIST(store, &outline->machines, &reader.machines);
    STORE_LIST(store, costs, &reader.costs);
    outline->ranks_bottlenecks = reader.ranks_bottlenecks;
    free(reader.figures.items);
    free(reader.machines.items);
    free(reader.costs.items);
}

typedef struct Watcher {
    const OrrModel *model;
    bool histograms;
    uint64_t members_left;
    size_t count;
    size_t items[MOST_WATCHED];
} Watcher;

/* Takes the metrics of that name: a component's own, or else those of its products. */
static void watch(Watcher *watcher, const char *name, bool by_product) {
    const OrrModel *model = watcher->model;
    for (size_t i = 0; i < model->metric_count && watcher->count < MOST_WATCHED; i++) {
        const ModelMetric *metric = &model->metrics[i];
        if (watcher->histograms && metric->metric->source != ORR_FROM_HISTOGRAM) continue;
        const char *last = strrchr(model->metric_infos[i].name, '.') + 1;
        if (strcmp(last, name) != 0 || (last != local_name(model, i)) != by_product) continue;
        if (metric->component->group->count > watcher->members_left) continue;
        watcher->members_left -= metric->component->group->count;
        watcher->items[watcher->count++] = i;
    }
}

Watched outline_levels(Store *store, const OrrModel *model) {
    Watcher watcher = {.model = model, .members_left = MOST_SAMPLED_MEMBERS};
    watch(&watcher, "wip", false);
    Watched watched = {.leading = watcher.count};
    watch(&watcher, "level", false);
    watch(&watcher, "length", false);
    watch(&watcher, "level", true);
    STORE_LIST(store, &watched.metrics, &watcher);
    return watched;
}

Watched outline_shapes(Store *store, const OrrModel *model) {
    Watcher watcher = {.model = model, .histograms = true, .members_left = MOST_MERGED_MEMBERS};
    watch(&watcher, "lead_time", false);
    watch(&watcher, "flow_time", false);
    Watched watched = {.leading = watcher.count};
    watch(&watcher, "wait", false);
    watch(&watcher, "lead_time", true);
    STORE_LIST(store, &watched.metrics, &watcher);
    return watched;
}

OrrCrowds outline_crowds(Store *store, const OrrModel *model) {
    ARRAY(OrrCrowd) found = {0};
    for (size_t i = 0; i < model->group_count; i++) {
        const Group *group = &model->groups[i];
        if (group->count <= ORR_MAX_DRAWN_COPIES) continue;
        (void)STORE_PUSH(store, &found, (OrrCrowd){store_text(store, group->name), group->count});
    }
    OrrCrowds crowds;
    STORE_LIST(store, &crowds, &found);
    free(found.items);
    return crowds;
}
