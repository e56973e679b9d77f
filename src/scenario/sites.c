#include "scenario/scenario.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "base/values.h"
#include "kernel/build/builder.h"
#include "scenario/tree.h"

#include <stdlib.h>
#include <string.h>

static const char *const federation_keys[] = {"name",  "version", "federates",   "links",
                                              "terms", "modules", "credentials", NULL};
static const OrrPlace option_place = {"--federate"};

/* `*map` is NULL if the key is absent. */
static bool find_map(const OrrValue *section, const char *key, const char *wanted,
                     const OrrValue **map, OrrError *error) {
    *map = tree_section(section, key);
    return !*map || value_expect(*map, ORR_VALUE_MAP, wanted, error);
}

static bool read_path(Region *region, const OrrValue *value, const char **path, OrrError *error) {
    if (!value) return true;
    if (!value_expect(value, ORR_VALUE_TEXT, "the name of a file", error)) return false;
    *path = value_path(value, region);
    return *path || fail_memory(error);
}

static bool read_credentials(Region *region, Sites *sites, OrrError *error) {
    static const char *const keys[] = {"password_file", "trust", NULL};
    const OrrValue *map;
    if (!find_map(sites->section, "credentials", "{password_file: NAME}", &map, error))
        return false;
    if (!map) return true;
    const OrrValue *password = value_find(map, "password");
    if (password)
        return FAIL_INPUT(error, password->place,
                          "a scenario is copied into its results, so it holds no password; put "
                          "that into a file, and write {password_file: NAME}");
    return value_check_keys(map, keys, sizeof *keys, error) &&
           read_path(region, tree_section(map, "password_file"), &sites->public.password_file,
                     error) &&
           read_path(region, tree_section(map, "trust"), &sites->public.trust, error);
}

static bool read_modules(Region *region, Sites *sites, OrrError *error) {
    OrrLines *modules = &sites->public.modules;
    if (!tree_lines(region, tree_section(sites->section, "modules"), "modules", modules, error))
        return false;
    for (size_t i = 0; i < modules->count; i++) {
        OrrLine *line = (OrrLine *)&modules->items[i];
        if (!read_path(region, &(OrrValue){.text = line->text, .place = line->place}, &line->text,
                       error))
            return false;
    }
    return true;
}

static bool check_terms(Region *region, const Sites *sites, OrrError *error) {
    const OrrValue *terms;
    if (!find_map(sites->section, "terms", "names by kind, as {product: [bolt, nut]}", &terms,
                  error))
        return false;
    for (size_t i = 0; terms && i < terms->count; i++) {
        OrrLines names;
        if (!tree_lines(region, terms->pairs[i].value, terms->pairs[i].key, &names, error))
            return false;
    }
    return true;
}

static bool read_links(Region *region, Sites *sites, OrrError *error) {
    static const char example[] = "components of entities, as {plant.dock: {type: queue}}";
    if (!find_map(sites->section, "links", example, &sites->links, error)) return false;
    if (!sites->links) return true;
    sites->public.has_links = true;
    sites->sorted = value_sort_pairs(sites->links, region, error);
    for (size_t i = 0; sites->sorted && i < sites->links->count; i++) {
        const OrrPair *link = sites->sorted[i];
        const char *dot = strchr(link->key, '.');
        if (!dot)
            return FAIL_INPUT(error, link->place, "%s is not ENTITY.COMPONENT; write %s",
                              phrase_quote(link->key).text, example);
        const char *entity = region_format(region, "%.*s", (int)(dot - link->key), link->key);
        bool added;
        MapEntry *entry = entity ? map_insert(&sites->first_links, entity, &added) : NULL;
        if (!entry) return fail_memory(error);
        if (added) entry->index = i;
    }
    return sites->sorted != NULL;
}

static bool add_local(Sites *sites, const char *entity, OrrError *error) {
    return (entity && map_insert(&sites->local, entity, &(bool){false})) || fail_memory(error);
}

/* Whether there are such entities shows once the files have been read. */
static bool read_choice(Region *region, Sites *sites, const char *choice, OrrError *error) {
    const OrrValue *federates;
    if (!find_map(sites->section, "federates", "federates and their entities, as {maker: [a, b]}",
                  &federates, error))
        return false;
    if (!choice) return true;
    sites->is_part = true;
    char *rest = copy_composed(region, choice, strlen(choice));
    sites->public.own.name = rest ? region_format(region, "%s", rest) : NULL;
    if (!sites->public.own.name) return fail_memory(error);
    while (*choice && rest) {
        const char *name = skip_spaces(strsep(&rest, ","));
        const OrrValue *members = value_find(federates, name);
        OrrLines entities = {1, &(OrrLine){name}};
        if (members && !tree_lines(region, members, name, &entities, error)) return false;
        for (size_t i = 0; i < entities.count; i++)
            if (!add_local(sites, entities.items[i].text, error)) return false;
    }
    return true;
}

static bool read_names(Sites *sites, OrrError *error) {
    const OrrValue *name = tree_section(sites->section, "name");
    const OrrValue *version = tree_section(sites->section, "version");
    if (name && !value_expect(name, ORR_VALUE_TEXT, "the federation's name", error)) return false;
    sites->public.version = version ? version->text : NULL;
    sites->public.name = name ? name->text : NULL;
    return !version || value_expect(version, ORR_VALUE_TEXT, "a version, such as 3", error);
}

bool sites_begin(OrrScenario *scenario, const char *federate, OrrError *error) {
    Region *region = &scenario->region;
    Sites *sites = &scenario->sites;
    if (!find_map(scenario->root, "federation", "a map with keys such as 'name' and 'links'",
                  &sites->section, error))
        return false;
    return (!sites->section ||
            value_check_keys(sites->section, federation_keys, sizeof *federation_keys, error)) &&
           read_names(sites, error) && read_credentials(region, sites, error) &&
           read_modules(region, sites, error) && check_terms(region, sites, error) &&
           read_links(region, sites, error) && read_choice(region, sites, federate, error);
}

/* The entities that a federate may run. */
typedef struct Roll {
    OrrScenario *scenario;
    const OrrValue *entities; /* NULL if there is only the unnamed one */
    const Parameters *parameters;
    OrrLine *names;
    size_t count;
    Map *federates;
    OrrError *error;
} Roll;

static bool call_roll(Roll *roll) {
    size_t most = roll->entities ? roll->entities->count : 0;
    roll->names = region_allocate(&roll->scenario->region, most * sizeof(OrrLine));
    if (!roll->names) return fail_memory(roll->error);
    for (size_t i = 0; i < most; i++) {
        const OrrPair *pair = &roll->entities->pairs[i];
        bool is_template = false;
        if (!entity_is_template(pair->value, roll->parameters, &is_template, roll->error))
            return false;
        if (is_template && roll->scenario->sites.links)
            return FAIL_INPUT(roll->error, pair->place,
                              "the members of a template can be numbered only from the whole "
                              "model; leave out 'federation.links', and give every site all files");
        if (is_template) continue;
        roll->names[roll->count++] = (OrrLine){pair->key, pair->place};
        if (!map_insert(roll->federates, pair->key, &(bool){false}))
            return fail_memory(roll->error);
    }
    return true;
}

/* `others` are further names that would do, or NULL. */
static MapEntry *find_entity(const Roll *roll, OrrLine name, const OrrValue *others) {
    MapEntry *entry = map_find(roll->federates, name.text);
    if (entry) return entry;
    Suggestion suggestion = {.wanted = name.text};
    for (size_t i = 0; others && i < others->count; i++)
        suggestion_offer(&suggestion, others->pairs[i].key);
    for (size_t i = 0; i < roll->count; i++) suggestion_offer(&suggestion, roll->names[i].text);
    const char *advice = suggestion_text(&suggestion);
    Phrase whole = phrase_format("put the components under 'entities', or run them all as %s",
                                 phrase_quote(roll->scenario->name).text);
    if (!roll->entities) advice = whole.text;
    if (strchr(name.text, '[')) advice = "the members of a group run together, so name the group";
    if (value_find(roll->entities, name.text))
        advice = "that is a template, which runs with its first creator, so leave it out";
    orr_error_set(roll->error, ORR_ERROR_INPUT, name.place, "there is no entity %s; %s",
                  phrase_quote(name.text).text, advice);
    return NULL;
}

static bool read_federate(Roll *roll, const OrrPair *pair, OrrFederate *federate) {
    OrrError *error = roll->error;
    federate->name = pair->key;
    if (!check_name(pair->key, "a federate", pair->place, error) ||
        !tree_lines(&roll->scenario->region, pair->value, pair->key, &federate->entities, error))
        return false;
    if (federate->entities.count == 0)
        return FAIL_INPUT(error, pair->place, "the federate '%s' has no entities; list them",
                          pair->key);
    for (size_t i = 0; i < federate->entities.count; i++) {
        const OrrLine *name = &federate->entities.items[i];
        MapEntry *entry = find_entity(roll, *name, NULL);
        if (!entry) return false;
        if (entry->pointer)
            return FAIL_INPUT(error, name->place, "'%s' runs in '%s' already; list it once",
                              name->text, ((const OrrFederate *)entry->pointer)->name);
        entry->pointer = federate;
    }
    const MapEntry *namesake = map_find(roll->federates, pair->key);
    return !namesake || namesake->pointer == federate ||
           FAIL_INPUT(error, pair->place,
                      "the federate '%s' is named after an entity that it does not run; rename it",
                      pair->key);
}

static bool list_federates(Roll *roll, const OrrValue *written) {
    OrrSites *sites = &roll->scenario->sites.public;
    size_t count = written ? written->count : 0;
    OrrFederate *federates =
        region_allocate(&roll->scenario->region, (count + roll->count) * sizeof *federates);
    if (!federates) return fail_memory(roll->error);
    if (written && !value_sort_pairs(written, &roll->scenario->region, roll->error)) return false;
    for (size_t i = 0; i < count; i++)
        if (!read_federate(roll, &written->pairs[i], &federates[i])) return false;
    for (const OrrLine *name = roll->names; name < roll->names + roll->count; name++) {
        MapEntry *entry = map_find(roll->federates, name->text);
        if (entry->pointer) continue;
        entry->pointer = &federates[count];
        federates[count++] = (OrrFederate){name->text, {1, name}};
    }
    sites->federates = federates;
    sites->federate_count = count;
    return true;
}

static bool check_entities_of(const Roll *roll, const Map *names, const OrrValue *federates) {
    const Sites *sites = &roll->scenario->sites;
    for (size_t i = 0; i < names->capacity; i++) {
        const MapEntry *entry = &names->entries[i];
        if (!entry->key) continue;
        OrrPlace place = names == &sites->local ? option_place : sites->sorted[entry->index]->place;
        if (!find_entity(roll, (OrrLine){entry->key, place}, federates)) return false;
    }
    return true;
}

static bool list_own(const Roll *roll) {
    Sites *sites = &roll->scenario->sites;
    OrrLine *own = region_allocate(&roll->scenario->region, roll->count * sizeof *own);
    if (!own) return fail_memory(roll->error);
    size_t count = 0;
    for (size_t i = 0; i < roll->count; i++)
        if (!sites_is_remote(sites, roll->names[i].text)) own[count++] = roll->names[i];
    sites->public.own.entities = (OrrLines){count, own};
    if (!sites->public.own.name) sites->public.own.name = roll->scenario->name;
    if (!sites->public.name) sites->public.name = roll->scenario->name;
    return true;
}

/* An entity without a name goes by the scenario's. */
static void take_unnamed_entity(OrrScenario *scenario) {
    Sites *sites = &scenario->sites;
    if (!sites->is_part || strcmp(sites->public.own.name, scenario->name) != 0) return;
    sites->is_part = false;
    map_free(&sites->local);
    sites->local = (Map){0};
}

bool sites_finish(OrrScenario *scenario, OrrError *error) {
    Sites *sites = &scenario->sites;
    const OrrValue *federates = tree_section(sites->section, "federates");
    Roll roll = {scenario, .federates = &sites->federates, .error = error};
    Case base = {0};
    bool good = case_open(&base, scenario, &scenario->base, error);
    roll.parameters = &base.parameters;
    roll.entities = good ? tree_section(scenario->root, "entities") : NULL;
    if (roll.entities) {
        roll.entities = parameters_expand(&base.parameters, roll.entities, error);
        good =
            roll.entities && value_expect(roll.entities, ORR_VALUE_MAP,
                                          "entities by name, as 'plant: {components: ...}'", error);
    }
    if (good && !roll.entities) take_unnamed_entity(scenario);
    good = good && call_roll(&roll) && list_federates(&roll, federates) &&
           check_entities_of(&roll, &sites->local, federates) &&
           check_entities_of(&roll, &sites->first_links, NULL) && list_own(&roll);
    case_close(&base);
    return good;
}

void sites_free(Sites *sites) {
    map_free(&sites->first_links);
    map_free(&sites->local);
    map_free(&sites->federates);
}

bool sites_is_remote(const Sites *sites, const char *entity) {
    return sites->is_part && !map_find(&sites->local, entity);
}

bool sites_stand_in(const Sites *sites, const char *entity) {
    return sites->links && sites_is_remote(sites, entity);
}

OrrPair sites_link(const Sites *sites, const char *entity, size_t index) {
    const MapEntry *first = map_find(&sites->first_links, entity);
    if (!first || first->index + index >= sites->links->count) return (OrrPair){0};
    OrrPair link = *sites->sorted[first->index + index];
    size_t length = strlen(entity);
    if (strncmp(link.key, entity, length) != 0 || link.key[length] != '.') return (OrrPair){0};
    link.key += length + 1;
    return link;
}

const OrrSites *orr_scenario_sites(const OrrScenario *scenario) { return &scenario->sites.public; }
