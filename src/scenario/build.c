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
    const char *entity; /* whose components are being added, if it has a name */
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

static bool read_component(const Building *building, const OrrPair *pair, OrrComponentSpec *spec) {
    const OrrValue *map = expect(building, pair->value, ORR_VALUE_MAP,
                                 "a component's type and fields, as {type: queue, to: teller}");
    if (!map) return false;
    const OrrValue *type = value_find(map, "type");
    if (!type) return fail_untyped(building, pair, map);
    *spec = (OrrComponentSpec){pair->key, find_type(building, type), NULL, pair->place};
    if (!spec->type) return false;
    spec->fields = tree_with(&building->tree->region, map, (OrrPair){.key = "type"});
    return spec->fields || fail_memory(building->error);
}

/* Other types may look into each other in ways that a stand-in could not bear. */
static bool read_agreed(const Building *building, const OrrPair *link, OrrComponentSpec *spec) {
    if (!read_component(building, link, spec)) return false;
    for (const OrrEventType *event = spec->type->events; event && event->name; event++)
        if (event->payload || event->process) return true;
    return FAIL_INPUT(building->error, link->place,
                      "the type '%s' describes none of its events, so it can be reached only from "
                      "the same whole model; leave out 'federation.links' and give every site all "
                      "files, or see orrery/payload.h",
                      spec->type->name);
}

static bool hold_to_link(const Building *building, const OrrComponentSpec *spec) {
    const Sites *sites = &building->scenario->sites;
    OrrPair link = {0};
    for (size_t i = 0; building->entity && (link = sites_link(sites, building->entity, i)).key; i++)
        if (strcmp(link.key, spec->name) == 0) break;
    if (!link.key) return true;
    builder_agree(building->builder);
    OrrComponentSpec agreed;
    if (!read_agreed(building, &link, &agreed)) return false;
    if (agreed.type != spec->type)
        return FAIL_INPUT(building->error, link.place,
                          "the link is of the type '%s', but '%s.%s' is of the type '%s'; make "
                          "them the same",
                          agreed.type->name, building->entity, spec->name, spec->type->name);
    return link_check(agreed.fields, spec->fields, spec->type, &building->tree->parameters,
                      building->error);
}

static bool add_component(const Building *building, const OrrPair *pair) {
    OrrComponentSpec spec;
    if (!read_component(building, pair, &spec)) return false;
    orr_add_component(building->builder, &spec);
    return hold_to_link(building, &spec);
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

bool entity_is_template(const OrrValue *entity, const Parameters *parameters, bool *is_template,
                        OrrError *error) {
    entity = parameters_expand(parameters, entity, error);
    if (!entity) return false;
    const OrrValue *truth = entity->kind == ORR_VALUE_MAP ? value_find(entity, "template") : NULL;
    if (!truth) return true;
    truth = parameters_expand(parameters, truth, error);
    return truth && value_expect(truth, ORR_VALUE_TEXT, "true or false", error) &&
           read_truth(truth, parameters, is_template, error);
}

static bool add_stand_ins(const Building *building, const char *entity) {
    OrrPair link;
    for (size_t i = 0; (link = sites_link(&building->scenario->sites, entity, i)).key; i++) {
        OrrComponentSpec spec;
        if (!read_agreed(building, &link, &spec)) return false;
        orr_add_component(building->builder, &spec);
        builder_agree(building->builder);
    }
    return true;
}

static bool find_linked(const Building *building, const OrrValue *components) {
    components = parameters_expand(&building->tree->parameters, components, building->error);
    OrrPair link;
    for (size_t i = 0; (link = sites_link(&building->scenario->sites, building->entity, i)).key;
         i++) {
        if (value_find(components, link.key)) continue;
        Suggestion suggestion = {.wanted = link.key};
        for (size_t j = 0; j < components->count; j++)
            suggestion_offer(&suggestion, components->pairs[j].key);
        return FAIL_INPUT(building->error, link.place, "'%s' has no component %s; %s",
                          building->entity, phrase_quote(link.key).text,
                          suggestion_text(&suggestion));
    }
    return true;
}

static bool add_own_components(Building building, const OrrPair *entity, const OrrValue *map) {
    static const char *const keys[] = {"count", "template", "components", NULL};
    if (!value_check_keys(map, keys, sizeof *keys, building.error)) return false;
    const OrrValue *components = tree_section(map, "components");
    if (!components) {
        return FAIL_INPUT(building.error, entity->place,
                          "the entity %s has no components; list them under 'components'",
                          phrase_quote(entity->key).text);
    }
    building.entity = entity->key;
    return add_components(&building, components) && find_linked(&building, components);
}

static bool add_entity(const Building *building, const OrrPair *pair) {
    const Sites *sites = &building->scenario->sites;
    const OrrValue *map =
        expect(building, pair->value, ORR_VALUE_MAP, "an entity as {components: {...}}");
    if (!map) return false;
    OrrEntitySpec spec = {pair->key, value_find(map, "count"), pair->place};
    if (!entity_is_template(map, &building->tree->parameters, &spec.is_template, building->error))
        return false;
    spec.remote = !spec.is_template && sites_is_remote(sites, pair->key);
    orr_add_entity(building->builder, &spec);
    if (sites_stand_in(sites, pair->key) ? !add_stand_ins(building, pair->key)
                                         : !add_own_components(*building, pair, map))
        return false;
    const MapEntry *federate = sites->links ? map_find(&sites->federates, pair->key) : NULL;
    if (federate) builder_assign(building->builder, federate->pointer);
    return true;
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
    if (builder) builder->terms = tree_section(building->scenario->sites.section, "terms");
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
    /* The files of other sites may use any parameter. */
    if (scenario->sites.links && scenario->sites.is_part) return true;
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
