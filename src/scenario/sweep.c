#include "scenario/scenario.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "base/values.h"
#include "scenario/tree.h"

#include <string.h>

typedef struct Sweep {
    OrrScenario *scenario;
    const Case *base;
    size_t count; /* of names */
    size_t product;
    const OrrValue *lists[MAX_SWEPT_NAMES];
    const char **texts[MAX_SWEPT_NAMES];
    OrrError *error;
} Sweep;

static bool is_set(const OrrScenario *scenario, const Path *path) {
    for (size_t i = 0; i < scenario->settings.count; i++) {
        const Path *set = &scenario->settings.items[i].path;
        if (set->count == path->count && path_contains(set, path)) return true;
    }
    return false;
}

/* Values are put in one after another, so a later whole would wipe out an earlier part. */
static bool check_overlaps(const Sweep *sweep, const Path *path) {
    const OrrScenario *scenario = sweep->scenario;
    size_t set = scenario->settings.count;
    for (size_t i = 0; i < set + sweep->count; i++) {
        const Path *earlier =
            i < set ? &scenario->settings.items[i].path : &scenario->swept[i - set];
        if (!path_contains(path, earlier)) continue;
        return FAIL_INPUT(sweep->error, path->place,
                          "sweeping %s would undo %s, which is a part of it; %s",
                          phrase_quote(path->name).text, phrase_quote(earlier->name).text,
                          i < set ? "set the whole" : "list the whole first");
    }
    return true;
}

static bool read_values(Sweep *sweep, const OrrValue *written) {
    OrrError *error = sweep->error;
    const OrrValue *list = parameters_expand(&sweep->base->parameters, written, error);
    if (!list || !value_expect(list, ORR_VALUE_LIST, "the values to try, as [2, 3, 4]", error))
        return false;
    if (!list->count)
        return FAIL_INPUT(error, list->place, "the list is empty; give the values to try");
    if (list->count > ORR_MAX_VARIANTS / sweep->product) {
        return FAIL_INPUT(error, written->place,
                          "with this list the sweep has more than %d variants; try fewer values",
                          ORR_MAX_VARIANTS);
    }
    Region *region = &sweep->scenario->region;
    const char **texts = region_allocate(region, list->count * sizeof *texts);
    if (!texts) return fail_memory(error);
    for (size_t i = 0; i < list->count; i++) {
        texts[i] = tree_format(region, list->items[i]);
        if (!texts[i]) return fail_memory(error);
    }
    sweep->product *= list->count;
    sweep->lists[sweep->count] = list;
    sweep->texts[sweep->count++] = texts;
    return true;
}

static bool read_name(Sweep *sweep, const OrrPair *pair) {
    OrrScenario *scenario = sweep->scenario;
    Path path;
    if (!path_from_name(&scenario->region, scenario->root, pair->key, pair->place, &path,
                        sweep->error))
        return false;
    if (is_set(scenario, &path)) return true;
    if (sweep->count == MAX_SWEPT_NAMES) {
        return FAIL_INPUT(sweep->error, pair->place,
                          "the sweep has more than %d names; give the fixed ones as parameters",
                          MAX_SWEPT_NAMES);
    }
    scenario->swept[sweep->count] = path;
    return check_overlaps(sweep, &path) && read_values(sweep, pair->value);
}

static bool uses_parameters(const OrrValue *value) {
    return value && value->kind == ORR_VALUE_TEXT && strchr(value->text, '$');
}

/* Whether variants may differ in what case_read_run reads. Mostly they cannot. */
static bool varies_run(const Sweep *sweep) {
    for (size_t i = 0; i < sweep->count; i++) {
        if (sweep->scenario->swept[i].count == 1) return true;
    }
    const OrrValue *root = sweep->base->root;
    return uses_parameters(value_find(root, "seed")) ||
           uses_parameters(value_find(root, "replications")) ||
           uses_parameters(value_find(tree_section(root, "record"), "every"));
}

static bool fill_variant(const Sweep *sweep, size_t index, OrrVariant *variant) {
    Region *region = &sweep->scenario->region;
    const char **texts = region_allocate(region, sweep->count * sizeof *texts);
    const OrrValue **values = region_allocate(region, sweep->count * sizeof *values);
    if (!texts || !values) return fail_memory(sweep->error);
    for (size_t i = sweep->count; i-- > 0; index /= sweep->lists[i]->count) {
        size_t position = index % sweep->lists[i]->count;
        texts[i] = sweep->texts[i][position];
        values[i] = sweep->lists[i]->items[position];
    }
    variant->count = sweep->count;
    variant->texts = texts;
    variant->values = values;
    return true;
}

static bool read_run(const Sweep *sweep, OrrVariant *variant) {
    Case own = {0};
    bool good = case_open(&own, sweep->scenario, variant, sweep->error) &&
                case_read_run(&own, variant, sweep->error);
    case_close(&own);
    return good;
}

static bool make_variants(const Sweep *sweep) {
    OrrScenario *scenario = sweep->scenario;
    const char **names = region_allocate(&scenario->region, sweep->count * sizeof *names);
    scenario->variants = region_allocate(&scenario->region, sweep->product * sizeof(OrrVariant));
    if (!names || !scenario->variants) return fail_memory(sweep->error);
    for (size_t i = 0; i < sweep->count; i++) names[i] = scenario->swept[i].name;
    bool varies = varies_run(sweep);
    for (size_t i = 0; i < sweep->product; i++) {
        OrrVariant *variant = &scenario->variants[i];
        *variant = scenario->base;
        variant->names = names;
        if (!fill_variant(sweep, i, variant) || (varies && !read_run(sweep, variant))) return false;
    }
    scenario->variant_count = sweep->product;
    return true;
}

static bool read_sweep(OrrScenario *scenario, const Case *base, OrrError *error) {
    const OrrValue *map = tree_section(scenario->root, "sweep");
    if (!map) return true;
    if (!value_expect(map, ORR_VALUE_MAP, "names and their values, as {tellers: [2, 3, 4]}", error))
        return false;
    Sweep sweep = {.scenario = scenario, .base = base, .product = 1, .error = error};
    for (size_t i = 0; i < map->count; i++) {
        if (!read_name(&sweep, &map->pairs[i])) return false;
    }
    return !sweep.count || make_variants(&sweep);
}

bool sweep_read(OrrScenario *scenario, OrrError *error) {
    Case base = {0};
    bool good = case_open(&base, scenario, &scenario->base, error) &&
                case_read_run(&base, &scenario->base, error) && read_sweep(scenario, &base, error);
    case_close(&base);
    return good;
}
