#include "scenario/scenario.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "base/values.h"
#include "scenario/tree.h"

#include <string.h>

enum { MAX_CHANGES = 1000 };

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
    return value && (value->kind != ORR_VALUE_TEXT || strchr(value->text, '$'));
}

/* Whether variants may differ in what case_read_run reads. Mostly they cannot. */
static bool varies_run(const Sweep *sweep, const OrrVariant *variant) {
    for (size_t i = 0; i < variant->count; i++) {
        if (variant->paths[i].count == 1 || strcmp(variant->paths[i].keys[0], "replications") == 0)
            return true;
    }
    const OrrValue *root = sweep->base->root;
    return uses_parameters(value_find(root, "seed")) ||
           uses_parameters(value_find(root, "replications")) ||
           uses_parameters(value_find(tree_section(root, "record"), "every"));
}

/* `variant` starts as one of `variants`, or as the base case, with room for the swept names. */
static bool fill_variant(const Sweep *sweep, size_t index, OrrVariant *variant) {
    Region *region = &sweep->scenario->region;
    size_t own = variant->count;
    variant->count += sweep->count;
    const char **texts = region_copy(region, variant->texts, variant->count * sizeof *texts);
    const OrrValue **values = region_copy(region, variant->values, variant->count * sizeof *values);
    if (!texts || !values) return fail_memory(sweep->error);
    for (size_t i = sweep->count; i-- > 0; index /= sweep->lists[i]->count) {
        size_t position = index % sweep->lists[i]->count;
        texts[own + i] = sweep->texts[i][position];
        values[own + i] = sweep->lists[i]->items[position];
    }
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

static bool check_undoing(const Sweep *sweep, const Path *paths, size_t count) {
    for (size_t later = 0; later < count; later++) {
        for (size_t i = 0; i < later; i++) {
            if (!path_contains(&paths[later], &paths[i])) continue;
            return FAIL_INPUT(sweep->error, paths[i].place,
                              "%s would be undone by %s on line %d; give only one of them",
                              phrase_quote(paths[i].name).text,
                              phrase_quote(paths[later].name).text, paths[later].place.line);
        }
    }
    return true;
}

/* `changes` is a map, or NULL. The swept names follow its own. */
static bool read_changes(const Sweep *sweep, const OrrValue *changes, OrrVariant *variant) {
    OrrScenario *scenario = sweep->scenario;
    Region *region = &scenario->region;
    size_t own = changes ? changes->count : 0;
    size_t count = own + sweep->count;
    Path *paths = region_allocate(region, count * sizeof *paths);
    const char **names = region_allocate(region, count * sizeof *names);
    const char **texts = region_allocate(region, count * sizeof *texts);
    const OrrValue **values = region_allocate(region, count * sizeof *values);
    if (!paths || !names || !texts || !values) return fail_memory(sweep->error);
    for (size_t i = 0; i < own; i++) {
        const OrrPair *pair = &changes->pairs[i];
        if (!path_from_name(region, scenario->root, pair->key, pair->place, &paths[i],
                            sweep->error))
            return false;
        values[i] = pair->value;
        texts[i] = tree_format(region, pair->value);
        if (!texts[i]) return fail_memory(sweep->error);
    }
    memcpy(paths + own, scenario->swept, sweep->count * sizeof *paths);
    for (size_t i = 0; i < count; i++) names[i] = paths[i].name;
    variant->count = variant->labelled = own;
    variant->paths = paths;
    variant->names = names;
    variant->texts = texts;
    variant->values = values;
    return check_undoing(sweep, paths, count);
}

/* Adds one of `variants`, or the base case if that is NULL, with each combination of the sweep. */
static bool make_variants(const Sweep *sweep, const OrrPair *named) {
    OrrScenario *scenario = sweep->scenario;
    OrrVariant first = scenario->base;
    const OrrValue *changes =
        named ? tree_section(&(OrrValue){ORR_VALUE_MAP, .count = 1, .pairs = named}, named->key)
              : NULL;
    first.label = named ? named->key : NULL;
    if (changes &&
        !value_expect(changes, ORR_VALUE_MAP, "what it changes, as {trucks: 3}", sweep->error))
        return false;
    if (changes && changes->count > MAX_CHANGES)
        return FAIL_INPUT(sweep->error, changes->place,
                          "the variant changes more than %d names; let them share a parameter",
                          MAX_CHANGES);
    if (!read_changes(sweep, changes, &first)) return false;
    for (size_t i = 0; i < sweep->product; i++) {
        OrrVariant *variant = &scenario->variants[scenario->variant_count++];
        *variant = first;
        if (!fill_variant(sweep, i, variant) ||
            (varies_run(sweep, variant) && !read_run(sweep, variant)))
            return false;
    }
    return true;
}

static bool read_variants(const Sweep *sweep) {
    OrrScenario *scenario = sweep->scenario;
    const OrrValue *named = tree_section(scenario->root, "variants");
    if (named && !value_expect(named, ORR_VALUE_MAP,
                               "names and changes, as {extra truck: {trucks: 3}}", sweep->error))
        return false;
    size_t count = named ? named->count : 0;
    if (!count && !sweep->count) return true;
    if (count > ORR_MAX_VARIANTS / sweep->product)
        return FAIL_INPUT(sweep->error, named->place, "there are more than %d variants; try fewer",
                          ORR_MAX_VARIANTS);
    scenario->variants = region_allocate(&scenario->region,
                                         (count ? count : 1) * sweep->product * sizeof(OrrVariant));
    if (!scenario->variants) return fail_memory(sweep->error);
    for (size_t i = 0; i < count; i++)
        if (!make_variants(sweep, &named->pairs[i])) return false;
    return count || make_variants(sweep, NULL);
}

static bool read_sweep(OrrScenario *scenario, const Case *base, OrrError *error) {
    const OrrValue *map = tree_section(scenario->root, "sweep");
    if (map &&
        !value_expect(map, ORR_VALUE_MAP, "names and their values, as {tellers: [2, 3, 4]}", error))
        return false;
    Sweep sweep = {.scenario = scenario, .base = base, .product = 1, .error = error};
    for (size_t i = 0; map && i < map->count; i++) {
        if (!read_name(&sweep, &map->pairs[i])) return false;
    }
    return read_variants(&sweep);
}

bool sweep_read(OrrScenario *scenario, OrrError *error) {
    Case base = {0};
    bool good = case_open(&base, scenario, &scenario->base, error) &&
                case_read_run(&base, &scenario->base, error) && read_sweep(scenario, &base, error);
    case_close(&base);
    return good;
}
