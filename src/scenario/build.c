#include "scenario/build.h"
#include "scenario/scenario.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "base/values.h"
#include "kernel/build/builder.h"
#include "scenario/tree.h"

#include <string.h>

typedef struct Building {
    const OrrScenario *scenario;
    Case *tree;
    OrrBuilder *builder;
    OrrError *error;
} Building;

/* The value, or what it stands for if it is `$name`; NULL if that is not of the kind. */
static const OrrValue *expect(const Building *building, const OrrValue *value, OrrValueKind kind,
                              const char *wanted) {
    value = parameters_expand(&building->tree->parameters, value, building->error);
    return value && value_expect(value, kind, wanted, building->error) ? value : NULL;
}

static const OrrComponentType *find_type(const Building *building, const OrrValue *written) {
    const OrrValue *name = expect(building, written, ORR_VALUE_TEXT, "a type's name");
    if (!name) return NULL;
    const OrrComponentType *const *types = building->scenario->native.types;
    for (size_t i = 0; types[i]; i++) {
        if (strcmp(types[i]->name, name->text) == 0) return types[i];
    }
    Suggestion suggestion = {.wanted = name->text};
    for (size_t i = 0; types[i]; i++) suggestion_offer(&suggestion, types[i]->name);
    orr_error_set(building->error, ORR_ERROR_INPUT, name->place, "unknown type %s; %s",
                  phrase_quote(name->text).text, suggestion_text(&suggestion));
    return NULL;
}

static bool fail_untyped(const Building *building, const OrrPair *component, const OrrValue *map) {
    for (size_t i = 0; i < map->count; i++) {
        Suggestion suggestion = {.wanted = map->pairs[i].key};
        suggestion_offer(&suggestion, "type");
        if (!*suggestion.best) continue;
        return FAIL_INPUT(building->error, map->pairs[i].place, "unknown key %s; %s",
                          phrase_quote(suggestion.wanted).text, suggestion_text(&suggestion));
    }
    return FAIL_INPUT(building->error, component->place,
                      "the component %s has no type; add one, such as 'type: machine'",
                      phrase_quote(component->key).text);
}

static bool add_component(const Building *building, const OrrPair *pair) {
    const OrrValue *map = expect(building, pair->value, ORR_VALUE_MAP,
                                 "a component's type and fields, as {type: queue, to: teller}");
    if (!map) return false;
    const OrrValue *type = value_find(map, "type");
    if (!type) return fail_untyped(building, pair, map);
    OrrComponentSpec spec = {pair->key, find_type(building, type), NULL, pair->place};
    if (!spec.type) return false;
    spec.fields = tree_with(&building->tree->region, map, (OrrPair){.key = "type"});
    if (!spec.fields) return fail_memory(building->error);
    orr_add_component(building->builder, &spec);
    return true;
}

static bool add_each(const Building *building, const OrrValue *written, const char *wanted,
                     bool (*add)(const Building *, const OrrPair *)) {
    const OrrValue *map = expect(building, written, ORR_VALUE_MAP, wanted);
    if (!map) return false;
    if (!map->count)
        return FAIL_INPUT(building->error, map->place, "this map is empty; write %s", wanted);
    for (size_t i = 0; i < map->count; i++) {
        if (!add(building, &map->pairs[i])) return false;
    }
    return true;
}

static bool add_components(const Building *building, const OrrValue *written) {
    return add_each(building, written, "components by name, as 'done: {type: sink}'",
                    add_component);
}

static bool add_entity(const Building *building, const OrrPair *pair) {
    static const char *const keys[] = {"count", "template", "components", NULL};
    const OrrValue *map =
        expect(building, pair->value, ORR_VALUE_MAP, "an entity as {components: {...}}");
    if (!map || !value_check_keys(map, keys, sizeof *keys, building->error)) return false;
    const OrrValue *components = tree_section(map, "components");
    if (!components) {
        return FAIL_INPUT(building->error, pair->place,
                          "the entity %s has no components; list them under 'components'",
                          phrase_quote(pair->key).text);
    }
    OrrEntitySpec spec = {pair->key, value_find(map, "count"), pair->place};
    const OrrValue *truth = value_find(map, "template");
    if (truth) {
        truth = expect(building, truth, ORR_VALUE_TEXT, "true or false");
        if (!truth ||
            !read_truth(truth, &building->tree->parameters, &spec.is_template, building->error))
            return false;
    }
    orr_add_entity(building->builder, &spec);
    return add_components(building, components);
}

static bool describe(const Building *building) {
    OrrBuilder *builder = building->builder;
    const OrrValue *root = building->tree->root;
    const OrrValue *parameters = tree_section(root, "parameters");
    for (size_t i = 0; parameters && i < parameters->count; i++)
        orr_set_parameter(builder, parameters->pairs[i].key, parameters->pairs[i].value);

    const OrrValue *resolution = value_find(root, "resolution");
    const OrrValue *until = value_find(root, "until");
    const OrrValue *warmup = value_find(root, "warmup");
    if (resolution) orr_set_resolution(builder, resolution);
    const OrrValue *start = value_find(root, "start");
    if (start) orr_set_start(builder, start);
    if (builder) builder->shelf = building->scenario->shelf;
    if (until) orr_set_until(builder, until);
    if (warmup) orr_set_warmup(builder, warmup);
    const OrrValue *schedule = tree_section(root, "schedule");
    if (schedule) orr_set_schedule(builder, schedule);
    const char *irreversible = building->scenario->native.irreversible;
    if (irreversible) orr_forbid_rollback(builder, irreversible);
    if (building->scenario->native.stops) orr_expect_stop(builder);
    ServiceFields fields = service_fields();
    for (size_t i = 0; i < fields.count; i++) {
        const char *key = fields.items[i]->name;
        orr_set_model_field(builder, key, tree_section(root, key));
    }
    add_wanted_services(builder, root);

    const OrrValue *entities = tree_section(root, "entities");
    if (entities)
        return add_each(building, entities, "entities by name, as 'plant: {components: ...}'",
                        add_entity);
    const OrrValue *components = value_find(root, "components");
    orr_add_entity(builder, &(OrrEntitySpec){.place = components->place});
    return add_components(building, components);
}

static bool text_uses(const char *text, const char *parameter) {
    size_t length = strlen(parameter);
    while ((text = strchr(text, '$'))) {
        text++;
        if (strncmp(text, parameter, length) == 0 && skip_word(text) == text + length) return true;
    }
    return false;
}

static bool uses(const OrrValue *value, const char *parameter) {
    if (value->kind == ORR_VALUE_TEXT) return text_uses(value->text, parameter);
    for (size_t i = 0; i < value->count; i++) {
        if (value->kind == ORR_VALUE_LIST ? uses(value->items[i], parameter)
                                          : text_uses(value->pairs[i].key, parameter) ||
                                                uses(value->pairs[i].value, parameter))
            return true;
    }
    return false;
}

/* Only the base case looks at the lists of variants, which may be long; a variant's own values are
 * in its tree. */
static bool case_uses(const OrrValue *root, const OrrVariant *variant, const char *parameter) {
    for (const OrrPair *pair = root->pairs; pair < root->pairs + root->count; pair++) {
        bool lists_cases = strcmp(pair->key, "sweep") == 0 || strcmp(pair->key, "variants") == 0;
        if (!(lists_cases && variant->count > 0) && uses(pair->value, parameter)) return true;
    }
    return false;
}

/* Otherwise a variant that changes nothing would pass for a remedy that does not help. */
static bool warn_if_unused(const Building *building, const OrrVariant *variant, const Path *path) {
    if (strcmp(path->keys[0], "parameters") != 0 || !building->builder ||
        case_uses(building->tree->root, variant, path->keys[1]))
        return true;
    OrrModel *model = building->builder->model;
    OrrWarning warning = {
        path->place,
        region_format(&model->region,
                      "changing '%s' has no effect, because nothing uses it; write $%s where it "
                      "belongs, and do not also set that field by its path",
                      path->name, path->keys[1])};
    return (warning.message && ARRAY_PUSH(&model->warnings, warning)) ||
           fail_memory(building->error);
}

static bool warn_of_unused_changes(const Building *building, const OrrVariant *variant) {
    const OrrScenario *scenario = building->scenario;
    for (size_t i = 0; variant->count == 0 && i < scenario->settings.count; i++)
        if (!warn_if_unused(building, variant, &scenario->settings.items[i].path)) return false;
    for (size_t i = 0; i < variant->count; i++)
        if (!warn_if_unused(building, variant, &variant->paths[i])) return false;
    return true;
}

OrrModel *scenario_build_in(const OrrScenario *scenario, const OrrVariant *variant, Region *lender,
                            OrrError *error) {
    Case tree = {0};
    Building building = {scenario, &tree, orr_builder_create(), error};
    if (building.builder) region_lend(lender, &building.builder->model->region);
    bool described = case_open(&tree, scenario, variant, error) &&
                     case_assign_fields(&tree, scenario, variant, error) && describe(&building) &&
                     warn_of_unused_changes(&building, variant);
    case_close(&tree);
    if (!described) orr_builder_destroy(building.builder);
    OrrModel *model = described ? orr_build(building.builder, error) : NULL;
    if (model) region_take_back(lender, &model->region);
    return model;
}

OrrModel *orr_scenario_build(const OrrScenario *scenario, const OrrVariant *variant,
                             OrrError *error) {
    return scenario_build_in(scenario, variant, &(Region){0}, error);
}
