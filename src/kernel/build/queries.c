/* What a finished model can be asked. */
#include "base/fail.h"
#include "base/suggest.h"
#include "kernel/build/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double orr_model_ticks_per_second(const OrrModel *model) { return model->ticks_per_second; }
OrrTime orr_model_until(const OrrModel *model) { return model->until; }
OrrTime orr_model_warmup(const OrrModel *model) { return model->warmup; }
OrrTime orr_model_lookahead(const OrrModel *model) { return model->lookahead; }
size_t orr_model_entity_count(const OrrModel *model) { return model->entity_count; }
bool orr_model_is_random(const OrrModel *model) { return model->random; }
size_t orr_model_metric_count(const OrrModel *model) { return model->metric_count; }
const OrrEpoch *orr_model_epoch(const OrrModel *model) { return &model->epoch; }
size_t orr_model_warning_count(const OrrModel *model) { return model->warnings.count; }
size_t orr_model_node_count(const OrrModel *model) { return model->node_count; }
size_t orr_model_edge_count(const OrrModel *model) { return model->edges.count; }
size_t orr_model_file_count(const OrrModel *model) { return model->files.count; }

const OrrWarning *orr_model_warning(const OrrModel *model, size_t index) {
    return index < model->warnings.count ? &model->warnings.items[index] : NULL;
}

const OrrGraphNode *orr_model_node(const OrrModel *model, size_t index) {
    return index < model->node_count ? &model->nodes[index] : NULL;
}

const OrrEdge *orr_model_edge(const OrrModel *model, size_t index) {
    return index < model->edges.count ? &model->edges.items[index] : NULL;
}

const OrrFile *orr_model_file(const OrrModel *model, size_t index) {
    return index < model->files.count ? &model->files.items[index] : NULL;
}

const OrrMetricInfo *orr_model_metric(const OrrModel *model, size_t index) {
    return index < model->metric_count ? &model->metric_infos[index] : NULL;
}

bool orr_model_evaluate(const OrrModel *model, const OrrValue *value, const char *unit,
                        double *result, OrrError *error) {
    Quantity wanted;
    if (!unit_parse(unit, &wanted))
        return FAIL_INPUT(error, value->place, "unknown unit %s; use one such as s, 1/s or m/s",
                          phrase_quote(unit).text);
    Wide exact;
    if (!formula_evaluate(value, &model->parameters, wanted.dimension, &exact, error)) return false;
    *result = wide_to_double(exact);
    return true;
}

bool orr_model_evaluate_time(const OrrModel *model, const OrrValue *value, OrrTime *result,
                             OrrError *error) {
    Wide seconds;
    if (!formula_evaluate(value, &model->parameters, DIMENSION_TIME, &seconds, error)) return false;
    if (seconds < 0)
        return FAIL_INPUT(error, value->place, "%s is negative; the time must be at least 0",
                          phrase_quote(value->text).text);
    return seconds_to_ticks(seconds, model->exact_ticks_per_second, value->place, result, error);
}

/* The component that a metric's full name begins with, or NULL. */
static const Component *find_owner(const OrrModel *model, const char *name) {
    const Group *group = model->groups;
    if (group->name[0]) {
        size_t length = strcspn(name, ".");
        const MapEntry *entry = map_find_part(&model->group_names, name, length);
        if (!entry || !name[length]) return NULL;
        group = entry->pointer;
        name += length + 1;
    }
    return path_find_sibling(group, name, strcspn(name, "."));
}

bool orr_model_find_metric(const OrrModel *model, const char *name, OrrPlace place, size_t *index,
                           OrrError *error) {
    const Component *owner = find_owner(model, name);
    size_t first = owner ? owner->first_metric : 0;
    size_t end = first;
    for (; end < model->metric_count && model->metrics[end].component == owner; end++) {
        *index = end;
        if (strcmp(model->metric_infos[end].name, name) == 0) return true;
    }
    if (strchr(name, '['))
        return FAIL_INPUT(error, place,
                          "there is no metric %s; the members of a group are pooled, so leave the "
                          "index out",
                          phrase_quote(name).text);
    Suggestion suggestion = {.wanted = name};
    if (end == first) {
        first = 0;
        end = model->metric_count;
    }
    for (size_t i = first; i < end; i++) suggestion_offer(&suggestion, model->metric_infos[i].name);
    return FAIL_INPUT(error, place, "there is no metric %s; %s", phrase_quote(name).text,
                      suggestion_text(&suggestion));
}

bool orr_model_find_member_metric(const OrrModel *model, const char *name, size_t *index,
                                  uint32_t *member, OrrError *error) {
    *member = ORR_ALL_MEMBERS;
    int group = (int)strcspn(name, "[.");
    size_t digits = name[group] == '[' ? strspn(name + group + 1, "0123456789") : 0;
    if (digits == 0 || name[(size_t)group + 1 + digits] != ']')
        return orr_model_find_metric(model, name, (OrrPlace){0}, index, error);
    char *pooled = NULL;
    if (asprintf(&pooled, "%.*s%s", group, name, name + group + digits + 2) < 0)
        return fail_memory(error);
    bool found = orr_model_find_metric(model, pooled, (OrrPlace){0}, index, error);
    free(pooled);
    if (!found) return false;
    uint32_t count = model->metrics[*index].component->group->count;
    unsigned long long number = strtoull(name + group + 1, NULL, 10);
    *member = (uint32_t)number;
    return number < count ||
           FAIL_INPUT(error, (OrrPlace){0}, "there is no metric %s; the last index is %u",
                      phrase_quote(name).text, count - 1);
}

bool orr_model_find_port(const OrrModel *model, const char *component, const char *event,
                         OrrPort *port, OrrError *error) {
    OrrLink link;
    if (!path_resolve(model, NULL, ORR_TEXT(component), event, &link, error)) return false;
    if (link.count > 1)
        return FAIL_INPUT(
            error, (OrrPlace){0},
            "%s names %u components; choose one with an index, as in NAME[0].COMPONENT",
            phrase_quote(component).text, link.count);
    *port = (OrrPort){link.entity, link.handler};
    return true;
}
