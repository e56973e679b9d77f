/* Reading the fields that name other components. */
#include "kernel/build/builder.h"

#include "base/fail.h"
#include "base/values.h"
#include "kernel/build/paths.h"

#include <math.h>

#define PROBABILITY_TOLERANCE 1e-6

bool read_link(const OrrSetup *setup, const OrrValue *value, const char *event, OrrLink *link) {
    const OrrModel *model = setup->builder->model;
    OrrError *error = &setup->builder->error;
    value = parameters_expand(&model->parameters, value, error);
    return value && value_expect(value, ORR_VALUE_TEXT, "the name of a component", error) &&
           path_resolve(model, setup->component->group, value, event, link, error);
}

static bool read_probability(OrrBuilder *builder, const OrrValue *value, double *probability) {
    Wide exact;
    if (!formula_evaluate(value, &builder->model->parameters, DIMENSION_PLAIN, &exact,
                          &builder->error))
        return false;
    *probability = wide_to_double(exact);
    return (*probability >= 0 && *probability <= 1) ||
           FAIL_INPUT(&builder->error, value->place,
                      "%s is not a probability; write one from 0 to 1, such as 0.25 or 25%%",
                      phrase_quote(value->text).text);
}

static bool normalise(OrrBuilder *builder, double *probabilities, size_t count, OrrPlace place) {
    Wide exact = 0;
    for (size_t i = 0; i < count; i++) exact += probabilities[i];
    double sum = wide_to_double(exact);
    char text[NUMBER_TEXT_SIZE];
    if (fabs(sum - 1) > PROBABILITY_TOLERANCE)
        return FAIL_INPUT(&builder->error, place,
                          "the probabilities add up to %s; make them add up to 1 (a formula such "
                          "as 1/3 is exact)",
                          number_format(text, sizeof text, sum, 8));
    for (size_t i = 0; i < count; i++) {
        probabilities[i] /= sum;
        builder->model->random |= probabilities[i] > 0 && probabilities[i] < 1;
    }
    return true;
}

/* Sorted by name, because the draws must not depend on the order of a map's keys. */
static bool read_split(const OrrSetup *setup, const OrrValue *map, const char *event,
                       OrrLink *links, OrrRoute *route) {
    OrrBuilder *builder = setup->builder;
    const OrrPair **pairs = value_sort_pairs(map, &builder->scratch, &builder->error);
    if (!pairs) return false;
    double *probabilities = region_allocate(&builder->model->region, map->count * sizeof(double));
    if (!probabilities) return fail_memory(&builder->error);
    for (size_t i = 0; i < map->count; i++) {
        const OrrPair *pair = pairs[i];
        if (!read_link(setup, &(OrrValue){.text = pair->key, .place = pair->place}, event,
                       &links[i]) ||
            !read_probability(builder, pair->value, &probabilities[i]))
            return false;
    }
    route->probabilities = probabilities;
    return normalise(builder, probabilities, map->count, map->place);
}

bool read_route(const OrrSetup *setup, const OrrValue *value, const char *event, OrrRoute *route) {
    OrrBuilder *builder = setup->builder;
    route->count = value->kind == ORR_VALUE_TEXT ? 1 : value->count;
    if (!route->count)
        return FAIL_INPUT(&builder->error, value->place,
                          "the route leads nowhere; name at least one component");
    OrrLink *links = region_allocate(&builder->model->region, route->count * sizeof *links);
    if (!links) return fail_memory(&builder->error);
    route->links = links;
    if (value->kind == ORR_VALUE_TEXT) return read_link(setup, value, event, links);
    if (value->kind == ORR_VALUE_MAP) return read_split(setup, value, event, links, route);
    for (size_t i = 0; i < route->count; i++)
        if (!read_link(setup, value->items[i], event, &links[i])) return false;
    return true;
}
