/* The model's metrics: those of the types' tables, and those that `prepare` functions add. */
#include "kernel/build/builder.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/suggest.h"
#include "kernel/build/paths.h"

#include <orrery/gauge.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct AddedMetric {
    OrrMetric metric;
    AddedMetric *next;
};

/* Leaves what a requirement can name. */
static void tidy_name(char *name) {
    char *end = name;
    for (const char *next = name; *next;) {
        size_t length = (size_t)(skip_word(next) - next);
        if (!length && (*next == '-' || *next == '.')) length = 1;
        if (length) {
            end = (char *)memmove(end, next, length) + length;
            next += length;
            continue;
        }
        for (next++; (*next & 0xc0) == 0x80;) next++;
        *end++ = '_';
    }
    *end = 0;
}

static bool claim_name(OrrSetup *setup, const char *name) {
    OrrBuilder *builder = setup->builder;
    /* The name, and the component's index in letters, which is far quicker than formatting it. */
    char *key = region_allocate(&builder->scratch, strlen(name) + 2 * sizeof(size_t) + 2);
    char *end = key ? stpcpy(stpcpy(key, name), " ") : NULL;
    for (size_t rest = setup->component->index; end && rest; rest /= 16)
        *end++ = (char)('a' + rest % 16);
    bool added;
    if (!key || !map_insert(&builder->metric_names, key, &added))
        return fail_memory(&builder->error);
    for (const OrrMetric *own = setup->component->type->metrics; own && own->name; own++)
        added = added && strcmp(own->name, name) != 0;
    return added ||
           orr_reject(setup, NULL, "two metrics would be named %s; rename what one is named after",
                      phrase_quote(name).text);
}

static bool keep_text(Region *region, const char **text) {
    if (!*text) return true;
    *text = region_copy(region, *text, strlen(*text) + 1);
    return *text != NULL;
}

bool orr_add_metric(OrrSetup *setup, const OrrMetric *metric, const char *format, ...) {
    OrrBuilder *builder = setup->builder;
    Region *region = &builder->model->region;
    char name[4 * MAX_NAME_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    if (length <= 0 || (size_t)length >= sizeof name)
        return orr_reject(setup, NULL, "%s cannot name a metric; use from 1 to %zu bytes",
                          phrase_quote(name).text, sizeof name - 1);
    tidy_name(name);
    AddedMetric *added = orr_keep(setup, sizeof *added);
    if (!added) return false;
    added->metric = *metric;
    added->metric.name = name;
    if (!keep_text(region, &added->metric.name) || !keep_text(region, &added->metric.help) ||
        !keep_text(region, &added->metric.unit))
        return fail_memory(&builder->error);
    if (!check_added_metric(setup, &added->metric) || !claim_name(setup, name)) return false;
    ComponentDraft *draft = builder->sorted[setup->component->index];
    *(draft->last_metric ? &draft->last_metric->next : &draft->first_metric) = added;
    draft->last_metric = added;
    builder->model->metric_count++;
    return true;
}

static const char *reported_unit(const OrrMetric *metric) {
    if (metric->statistic == ORR_RATE) return "1/s";
    if (metric->statistic == ORR_COUNT || !metric->unit) return "";
    return is_in_ticks(metric->unit) ? "s" : metric->unit;
}

/* Goes through a component's metrics: its type's, and then those that were added. */
typedef struct MetricWalk {
    const OrrMetric *own;
    const AddedMetric *added;
} MetricWalk;

static MetricWalk walk_metrics(const ComponentDraft *draft) {
    return (MetricWalk){draft->component->type->metrics, draft->first_metric};
}

/* NULL after the last. */
static const OrrMetric *next_metric(MetricWalk *walk) {
    if (walk->own && walk->own->name) return walk->own++;
    const AddedMetric *added = walk->added;
    if (!added) return NULL;
    walk->added = added->next;
    return &added->metric;
}

/* The full names of a component's metrics lie side by side. */
static char *allocate_names(OrrBuilder *builder, const ComponentDraft *draft) {
    size_t around = strlen(draft->component->group->name) + strlen(draft->component->name) + 3;
    size_t size = 0;
    MetricWalk walk = walk_metrics(draft);
    for (const OrrMetric *metric; (metric = next_metric(&walk));)
        size += around + strlen(metric->name);
    return region_allocate_text(&builder->model->region, size + 1);
}

bool list_metrics(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    ModelMetric *metrics = region_allocate(&model->region, model->metric_count * sizeof *metrics);
    OrrMetricInfo *infos = region_allocate(&model->region, model->metric_count * sizeof *infos);
    if (!metrics || !infos) return fail_memory(&builder->error);
    model->metrics = metrics;
    model->metric_infos = infos;
    for (size_t i = 0; i < builder->components.count; i++) {
        const ComponentDraft *draft = &builder->components.items[i];
        Component *component = draft->component;
        component->first_metric = (size_t)(metrics - model->metrics);
        if (component->group->stand_in) continue;
        char *name = allocate_names(builder, draft);
        if (!name) return fail_memory(&builder->error);
        const char *entity = component->group->name;
        MetricWalk walk = walk_metrics(draft);
        for (const OrrMetric *metric; (metric = next_metric(&walk));) {
            *metrics++ = (ModelMetric){metric, component};
            *infos++ =
                (OrrMetricInfo){name, reported_unit(metric), metric->help ? metric->help : ""};
            if (entity[0]) name = stpcpy(stpcpy(name, entity), ".");
            name = stpcpy(stpcpy(stpcpy(name, component->name), "."), metric->name) + 1;
        }
    }
    return true;
}

static void reject_gauge(OrrSetup *setup, OrrSpot spot, const char *name) {
    const Group *group = setup->component->group;
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < group->component_count; i++) {
        const Component *component = &group->components[i];
        MetricWalk walk = walk_metrics(setup->builder->sorted[component->index]);
        for (const OrrMetric *metric; (metric = next_metric(&walk));)
            suggestion_offer(&suggestion,
                             phrase_format("%s.%s", component->name, metric->name).text);
    }
    orr_reject_at(setup, spot, "this entity has no metric %s; %s", phrase_quote(name).text,
                  suggestion_text(&suggestion));
}

const OrrGauge *orr_find_gauge(OrrSetup *setup, OrrSpot spot, const char *name) {
    size_t length = strcspn(name, ".");
    const Component *component = path_find_sibling(setup->component->group, name, length);
    MetricWalk walk = {0};
    if (component && name[length]) walk = walk_metrics(setup->builder->sorted[component->index]);
    for (const OrrMetric *metric; (metric = next_metric(&walk));) {
        if (strcmp(metric->name, name + length + 1) != 0) continue;
        ModelMetric *gauge = orr_keep(setup, sizeof *gauge);
        if (gauge) *gauge = (ModelMetric){metric, component};
        return (const OrrGauge *)gauge;
    }
    reject_gauge(setup, spot, name);
    return NULL;
}
