#include "link/federation/likeness.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "kernel/build/paths.h"
#include "kernel/model.h"
#include "link/federation/description.h"
#include "study/store.h"

typedef struct Entry {
    Group *group;
    const json_t *owner; /* the part of a description that has its metrics */
    const char *federate;
    size_t first_metric; /* in that part's list */
    size_t metric_count;
} Entry;

typedef struct RankedNode {
    OrrGraphNode node;
    size_t rank; /* of its entity */
    bool own;    /* its site has said so */
} RankedNode;

typedef struct Maker {
    OrrModel *model;
    const json_t *descriptions;
    size_t variant;
    Store store; /* becomes the model's region */
    ARRAY(Entry) entries;
    Map positions; /* of the entries */
    ARRAY(RankedNode) nodes;
    OrrError *error;
} Maker;

static const json_t *part_of(const Maker *maker, size_t site) {
    return model_in(json_array_get(maker->descriptions, site), maker->variant);
}

static const char *text_at(const json_t *list, size_t index) {
    return text_of(json_array_get(list, index));
}

/* NULL if there is no memory. */
static Entry *entry_for(Maker *maker, const char *name) {
    bool added = false;
    MapEntry *known = store_entry(&maker->store, &maker->positions, name, &added);
    if (known && added) {
        Group group = {known->key, .count = 1};
        known->index = maker->entries.count;
        Entry entry = {store_copy(&maker->store, &group, 1, sizeof group)};
        if (!entry.group || !STORE_PUSH(&maker->store, &maker->entries, entry)) return NULL;
    }
    return known ? &maker->entries.items[known->index] : NULL;
}

static void list_groups(Maker *maker, const json_t *part) {
    const json_t *groups = json_object_get(part, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        Entry *entry = entry_for(maker, text_at(group, 0));
        if (entry && json_is_true(json_array_get(group, 2)))
            entry->group->count = (uint32_t)json_integer_value(json_array_get(group, 1));
    }
}

/* Metrics */

static bool is_unnamed(const Maker *maker) { return !*maker->entries.items[0].group->name; }

static const char *metric_name(const json_t *part, size_t index) {
    return text_in(json_array_get(json_object_get(part, "metrics"), index), "name");
}

static bool refuse_metric(const Maker *maker, const char *federate, const char *name) {
    return FAIL_INPUT(maker->error, (OrrPlace){0},
                      "%s cannot report the metric %s there; name each ENTITY.COMPONENT.METRIC, of "
                      "its own entities, and list those of an entity or a component together",
                      federate, phrase_quote(name).text);
}

static bool claim_metrics(Maker *maker, size_t site) {
    const json_t *part = part_of(maker, site);
    const char *federate = text_in(json_array_get(maker->descriptions, site), "federate");
    for (size_t i = 0; i < json_array_size(json_object_get(part, "metrics")); i++) {
        const char *name = metric_name(part, i);
        Entry *entry =
            entry_for(maker, phrase_part(name, is_unnamed(maker) ? 0 : strcspn(name, ".")).text);
        if (!entry) return fail_memory(maker->error);
        if (!entry->owner) *entry = (Entry){entry->group, part, federate, i};
        if (entry->owner != part || entry->first_metric + entry->metric_count++ != i)
            return refuse_metric(maker, federate, name);
        maker->model->metric_count++;
    }
    return true;
}

/* COMPONENT.METRIC, or "". */
static const char *within_entity(const Entry *entry, size_t index) {
    const char *name = metric_name(entry->owner, entry->first_metric + index);
    size_t length = strlen(entry->group->name);
    return name + length + (length > 0 && name[length]);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Component *)a)->name, ((const Component *)b)->name);
}

static bool make_components(Maker *maker, const Entry *entry, size_t first_metric) {
    Component *components = store_allocate(&maker->store, entry->metric_count, sizeof *components);
    if (!components) return fail_memory(maker->error);
    size_t count = 0;
    for (size_t i = 0; i < entry->metric_count; i++) {
        const char *name = within_entity(entry, i);
        Phrase component = phrase_part(name, strcspn(name, "."));
        if (name[strlen(component.text)] != '.') return refuse_metric(maker, entry->federate, name);
        if (count > 0 && strcmp(components[count - 1].name, component.text) == 0) continue;
        components[count++] = (Component){store_text(&maker->store, component.text),
                                          .group = entry->group, .first_metric = first_metric + i};
    }
    qsort(components, count, sizeof *components, by_name);
    for (size_t i = 1; i < count; i++) {
        if (by_name(&components[i - 1], &components[i]) == 0)
            return refuse_metric(maker, entry->federate, components[i].name);
    }
    entry->group->components = components;
    entry->group->component_count = count;
    return !maker->store.failed || fail_memory(maker->error);
}

static void list_metrics_of(const Entry *entry, ModelMetric *metrics, OrrMetricInfo *infos) {
    static const OrrMetric plain = {.source = ORR_FROM_FUNCTION};
    static const OrrMetric histogram = {.source = ORR_FROM_HISTOGRAM};
    const json_t *list = json_object_get(entry->owner, "metrics");
    for (size_t i = 0; i < entry->metric_count; i++) {
        const json_t *json = json_array_get(list, entry->first_metric + i);
        const char *name = within_entity(entry, i);
        infos[i] =
            (OrrMetricInfo){text_in(json, "name"), text_in(json, "unit"), text_in(json, "help")};
        metrics[i] = (ModelMetric){flag_in(json, "histogram") ? &histogram : &plain,
                                   path_find_sibling(entry->group, name, strcspn(name, "."))};
    }
}

static bool make_groups(Maker *maker) {
    OrrModel *model = maker->model;
    Group *groups = store_allocate(&maker->store, maker->entries.count, sizeof *groups);
    ModelMetric *metrics = store_allocate(&maker->store, model->metric_count, sizeof *metrics);
    OrrMetricInfo *infos = store_allocate(&maker->store, model->metric_count, sizeof *infos);
    if (!groups || !metrics || !infos) return fail_memory(maker->error);
    model->groups = groups;
    model->metrics = metrics;
    model->metric_infos = infos;
    for (size_t first = 0; model->group_count < maker->entries.count; model->group_count++) {
        Entry *entry = &maker->entries.items[model->group_count];
        groups[model->group_count] = *entry->group;
        entry->group = &groups[model->group_count];
        MapEntry *named = map_insert(&model->group_names, entry->group->name, &(bool){false});
        if (!named) return fail_memory(maker->error);
        named->pointer = entry->group;
        if (!make_components(maker, entry, first)) return false;
        list_metrics_of(entry, metrics + first, infos + first);
        first += entry->metric_count;
    }
    return true;
}

/* The graph */

static bool read_node(const Maker *maker, const json_t *part, size_t index, RankedNode *node) {
    const json_t *json = json_array_get(json_object_get(part, "nodes"), index);
    const MapEntry *known = json ? map_find(&maker->positions, text_at(json, 0)) : NULL;
    if (!known) return false;
    const Entry *entry = &maker->entries.items[known->index];
    *node =
        (RankedNode){{text_at(json, 0), text_at(json, 1), text_at(json, 2), entry->group->count},
                     known->index,
                     entry->owner == part};
    return true;
}

static int by_place(const void *a, const void *b) {
    const RankedNode *first = a;
    const RankedNode *second = b;
    if (first->rank != second->rank) return first->rank < second->rank ? -1 : 1;
    return strcmp(first->node.name, second->node.name);
}

static void make_nodes(Maker *maker) {
    for (size_t site = 0; site < json_array_size(maker->descriptions); site++) {
        RankedNode node;
        for (size_t i = 0; read_node(maker, part_of(maker, site), i, &node); i++)
            (void)STORE_PUSH(&maker->store, &maker->nodes, node);
    }
    SORT(&maker->nodes, by_place);
    RankedNode *all = maker->nodes.items;
    size_t count = 0;
    for (size_t i = 0; i < maker->nodes.count; i++) {
        bool repeated = count > 0 && by_place(&all[count - 1], &all[i]) == 0;
        if (!repeated || all[i].own) all[repeated ? count - 1 : count++] = all[i];
    }
    maker->nodes.count = count;
    OrrGraphNode *nodes = store_allocate(&maker->store, count, sizeof *nodes);
    for (size_t i = 0; nodes && i < count; i++) nodes[i] = all[i].node;
    maker->model->nodes = nodes;
    maker->model->node_count = nodes ? count : 0;
}

static bool find_node(const Maker *maker, const json_t *part, const json_t *index, size_t *found) {
    RankedNode node;
    if (!maker->nodes.items || !read_node(maker, part, (size_t)json_integer_value(index), &node))
        return false;
    const RankedNode *same =
        bsearch(&node, maker->nodes.items, maker->nodes.count, sizeof node, by_place);
    if (same) *found = (size_t)(same - maker->nodes.items);
    return same != NULL;
}

static int by_ends(const void *a, const void *b) {
    const OrrEdge *first = a;
    const OrrEdge *second = b;
    int order = larger_first((double)second->from, (double)first->from);
    if (!order) order = larger_first((double)second->to, (double)first->to);
    if (!order) order = strcmp(first->label, second->label);
    return order ? order : second->flow - first->flow;
}

static void make_edges(Maker *maker) {
    for (size_t site = 0; site < json_array_size(maker->descriptions); site++) {
        const json_t *part = part_of(maker, site);
        const json_t *edges = json_object_get(part, "edges");
        for (size_t i = 0; i < json_array_size(edges); i++) {
            const json_t *json = json_array_get(edges, i);
            OrrEdge edge = {.label = text_at(json, 2), json_is_true(json_array_get(json, 3))};
            if (find_node(maker, part, json_array_get(json, 0), &edge.from) &&
                find_node(maker, part, json_array_get(json, 1), &edge.to))
                (void)STORE_PUSH(&maker->store, &maker->model->edges, edge);
        }
    }
    SORT(&maker->model->edges, by_ends);
}

/* The rest */

static bool set_clock(const Maker *maker, const json_t *clock) {
    OrrModel *model = maker->model;
    model->ticks_per_second = json_number_value(json_object_get(clock, "ticks_per_second"));
    model->exact_ticks_per_second = model->ticks_per_second;
    model->until = integer_in(clock, "until");
    model->warmup = integer_in(clock, "warmup");
    model->epoch = (OrrEpoch){flag_in(clock, "dated"), integer_in(clock, "day"),
                              (int)((uint64_t)integer_in(clock, "weekday") % 7),
                              integer_in(clock, "time_of_day"), model->ticks_per_second};
    return (model->ticks_per_second > 0 && maker->entries.count > 0) ||
           FAIL_INPUT(maker->error, (OrrPlace){0},
                      "a site's description is damaged; a federate that is not Orrery leaves out "
                      "`orrery`");
}

static bool set_parameters(Maker *maker, size_t site) {
    const char *name = NULL;
    json_t *text = NULL;
    json_object_foreach(json_object_get(part_of(maker, site), "parameters"), name, text) {
        const OrrValue *value =
            store_copy(&maker->store, ORR_TEXT(text_of(text)), 1, sizeof *value);
        if (!value) return fail_memory(maker->error);
        if (!parameters_set(&maker->model->parameters, name, value, maker->error)) return false;
    }
    return true;
}

static bool make(Maker *maker, const json_t *lead) {
    size_t sites = json_array_size(maker->descriptions);
    list_groups(maker, model_in(lead, maker->variant));
    for (size_t site = 0; site < sites; site++) list_groups(maker, part_of(maker, site));
    if (maker->store.failed) return fail_memory(maker->error);
    if (!set_clock(maker, json_object_get(model_in(lead, maker->variant), "clock"))) return false;
    for (size_t site = 0; site < sites; site++) {
        if (!claim_metrics(maker, site) || !set_parameters(maker, site)) return false;
    }
    if (!make_groups(maker) || !parameters_settle(&maker->model->parameters, maker->error))
        return false;
    make_nodes(maker);
    make_edges(maker);
    return !maker->store.failed || fail_memory(maker->error);
}

OrrModel *likeness_make(const json_t *descriptions, const json_t *lead, size_t variant,
                        OrrError *error) {
    Maker maker = {calloc(1, sizeof(OrrModel)), descriptions, variant, .error = error};
    bool made = maker.model ? make(&maker, lead) : fail_memory(error);
    if (maker.model) maker.model->region = maker.store.region;
    free(maker.entries.items);
    free(maker.nodes.items);
    map_free(&maker.positions);
    if (made) return maker.model;
    orr_model_destroy(maker.model);
    return NULL;
}
