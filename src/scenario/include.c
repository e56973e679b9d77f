/* Joining a scenario's files into the tree that one file could have held. */
#include "scenario/scenario.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/paths.h"
#include "base/suggest.h"
#include "base/values.h"
#include "scenario/assembly.h"
#include "scenario/document.h"
#include "scenario/rename.h"
#include "scenario/tree.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INCLUDE_DEPTH = 16, MAX_REPEAT = 100000 };

typedef struct Joiner {
    OrrScenario *scenario;
    Region *region;
    OrrError *error;
    Map joined; /* from real paths to trees; NULL while a file's own includes are being read */
    size_t budget;
    int depth;
} Joiner;

/* One use of an included file. */
typedef struct Use {
    const char *name;
    OrrPlace place;
    const OrrValue *root;
    const OrrValue *outer; /* the including file's parameters; these three may be NULL */
    const OrrValue *given; /* parameters */
    const OrrValue *count;
    const OrrValue *file;
    const OrrValue **opened; /* the file's tree, once a use has needed it */
} Use;

static const OrrValue *join(Joiner *joiner, const OrrValue *root);

static bool enter_file(Joiner *joiner, const char *real, const OrrValue *tree) {
    bool added;
    const char *key = region_format(joiner->region, "%s", real);
    MapEntry *entry = key ? map_insert(&joiner->joined, key, &added) : NULL;
    if (!entry) return fail_memory(joiner->error);
    entry->pointer = (void *)tree;
    return true;
}

static bool open_included(Joiner *joiner, const OrrValue *file, const OrrValue **root) {
    OrrError *error = joiner->error;
    const char *path = value_path(file, joiner->region);
    char real[PATH_MAX];
    if (!path) return fail_memory(error);
    if (!realpath(path, real))
        return FAIL_INPUT(error, file->place,
                          "cannot include '%s': %s; give its path from this file's folder", path,
                          path_problem(path));
    const MapEntry *known = map_find(&joiner->joined, real);
    *root = known ? known->pointer : NULL;
    if (known)
        return *root || FAIL_INPUT(error, file->place,
                                   "'%s' includes this file, directly or through others; join "
                                   "them from a file above both",
                                   path);
    if (joiner->depth == MAX_INCLUDE_DEPTH)
        return FAIL_INPUT(error, file->place,
                          "files include each other more than %d deep; include more from the top",
                          MAX_INCLUDE_DEPTH);
    const char *source;
    if (!enter_file(joiner, real, NULL)) return false;
    *root = scenario_read_file(joiner->scenario, path, &source, error);
    joiner->depth++;
    if (*root) *root = join(joiner, *root);
    joiner->depth--;
    return *root && enter_file(joiner, real, *root);
}

const char *include_parameter_name(Region *region, const char *use, const char *parameter) {
    char *name = region_format(region, "%s%s__%s", is_digit(*use) ? "_" : "", use, parameter);
    for (char *dash = name; dash && (dash = strchr(dash, '-'));) *dash = '_';
    return name;
}

static bool check_given(const Joiner *joiner, const Use *use, const OrrValue *own) {
    for (size_t i = 0; use->given && i < use->given->count; i++) {
        const OrrPair *pair = &use->given->pairs[i];
        if (value_find(own, pair->key)) continue;
        Suggestion suggestion = {.wanted = pair->key};
        for (size_t j = 0; own && j < own->count; j++)
            suggestion_offer(&suggestion, own->pairs[j].key);
        return FAIL_INPUT(joiner->error, pair->place, "'%s' has no parameter %s; %s",
                          use->root->place.file, phrase_quote(pair->key).text,
                          suggestion_text(&suggestion));
    }
    return true;
}

/* A parameter that the including file has too is shared; the rest get names of their own. */
static bool add_parameters(const Joiner *joiner, Assembly *assembly, const Use *use,
                           Renaming *renaming) {
    const OrrValue *own = tree_section(use->root, "parameters");
    if (!check_given(joiner, use, own)) return false;
    for (size_t i = 0; own && i < own->count; i++) {
        const char *key = own->pairs[i].key;
        if (value_find(use->outer, key) && !value_find(use->given, key)) continue;
        const char *name = include_parameter_name(joiner->region, use->name, key);
        /* One from a file that is included further down is named after its entity already. */
        if (tree_section(use->root, "include") && strstr(key, "__")) name = key;
        if (!renaming_add(renaming, key, name ? region_format(joiner->region, "$%s", name) : NULL))
            return false;
    }
    for (size_t i = 0; own && i < own->count; i++) {
        const OrrPair *pair = &own->pairs[i];
        const MapEntry *renamed = map_find(&renaming->texts, pair->key);
        if (!renamed) continue;
        const OrrValue *value = value_find(use->given, pair->key);
        if (!value) value = renaming_apply(renaming, pair->value);
        if (!value ||
            !assembly_add_parameter(
                assembly, (OrrPair){(const char *)renamed->pointer + 1, value, use->place}))
            return false;
    }
    return true;
}

static bool rename_section(const Renaming *renaming, const Use *use, const char *key,
                           const OrrValue **section) {
    *section = tree_section(use->root, key);
    if (!*section) return true;
    *section = renaming_apply(renaming, *section);
    return *section != NULL;
}

static bool add_sections(const Joiner *joiner, Assembly *assembly, const Use *use,
                         const Renaming *renaming) {
    const OrrValue *components;
    const OrrValue *entities;
    const OrrValue *lines;
    const OrrValue *schedule;
    if (!rename_section(renaming, use, "components", &components) ||
        !rename_section(renaming, use, "entities", &entities) ||
        !rename_section(renaming, use, "schedule", &schedule) ||
        !assembly_add_schedule(assembly, schedule, components ? use->name : NULL) ||
        !rename_section(renaming, use, "require", &lines) ||
        !assembly_add_requirements(assembly, lines, components ? use->name : NULL,
                                   tree_section(use->root, "alone")))
        return false;
    if (!components && use->count)
        return FAIL_INPUT(
            joiner->error, use->count->place,
            "only a file with 'components' can have a count; give it to the entities");
    if (!components) return assembly_add_entities(assembly, entities);
    const OrrValue *entity =
        tree_with(joiner->region, NULL, (OrrPair){"components", components, use->place});
    if (entity)
        entity = tree_with(joiner->region, entity, (OrrPair){"count", use->count, use->place});
    return assembly_add_entity(assembly, (OrrPair){use->name, entity, use->place});
}

static bool add_unread(const Joiner *joiner, Assembly *assembly, const Use *use) {
    const OrrValue *entity =
        tree_with(joiner->region, NULL, (OrrPair){ELSEWHERE, use->file, use->place});
    if (entity)
        entity = tree_with(joiner->region, entity, (OrrPair){"count", use->count, use->place});
    return assembly_add_entity(assembly, (OrrPair){use->name, entity, use->place});
}

static bool open_once(Joiner *joiner, Assembly *assembly, const Use *use) {
    if (*use->opened) return true;
    if (!open_included(joiner, use->file, use->opened)) return false;
    if (joiner->scenario->sites.links && !tree_section(*use->opened, "components"))
        return FAIL_INPUT(joiner->error, use->file->place,
                          "the sites that lack this file could not know its entities; with "
                          "'federation.links', include files that have 'components'");
    return assembly_add_models(assembly, tree_section(*use->opened, "models"));
}

static bool add_use(Joiner *joiner, Assembly *assembly, Use use) {
    if (joiner->depth == 0 && sites_stand_in(&joiner->scenario->sites, use.name))
        return add_unread(joiner, assembly, &use);
    if (!open_once(joiner, assembly, &use)) return false;
    use.root = *use.opened;
    Renaming renaming = {joiner->region, .budget = &joiner->budget, joiner->error};
    bool good = add_parameters(joiner, assembly, &use, &renaming) &&
                add_sections(joiner, assembly, &use, &renaming);
    map_free(&renaming.texts);
    return good;
}

/* Lays the parameters under `key`, if any, over those that are given so far. */
static bool give(const Joiner *joiner, const OrrValue *entry, const char *key, Use *use) {
    const OrrValue *more = tree_section(entry, key);
    if (more && !value_expect(more, ORR_VALUE_MAP, "parameters and their values", joiner->error))
        return false;
    for (size_t i = 0; more && i < more->count; i++) {
        use->given = tree_with(joiner->region, use->given, more->pairs[i]);
        if (!use->given) return fail_memory(joiner->error);
    }
    return true;
}

static const char *name_copy(const Joiner *joiner, const char *name, int64_t number) {
    return region_format(joiner->region, "%s_%lld", name, (long long)number);
}

static bool add_copy(Joiner *joiner, Assembly *assembly, Use use, int64_t number, int64_t count) {
    Renaming renaming = {joiner->region, .budget = &joiner->budget, joiner->error};
    bool good = renaming_add(&renaming, "index",
                             region_format(joiner->region, "%lld", (long long)number)) &&
                renaming_add(&renaming, "next", name_copy(joiner, use.name, number % count + 1)) &&
                renaming_add(&renaming, "previous",
                             name_copy(joiner, use.name, number > 1 ? number - 1 : count));
    if (good && use.given) {
        use.given = renaming_apply(&renaming, use.given);
        good = use.given != NULL;
    }
    map_free(&renaming.texts);
    use.name = name_copy(joiner, use.name, number);
    return good && (use.name ? add_use(joiner, assembly, use) : fail_memory(joiner->error));
}

static bool add_copies(Joiner *joiner, Assembly *assembly, const Use *use, const OrrValue *entry) {
    const OrrValue *repeat = value_find(entry, "repeat");
    int64_t count;
    if (!formula_evaluate_integer(repeat, NULL, &count, joiner->error) || count < 1 ||
        count > MAX_REPEAT)
        return FAIL_INPUT(joiner->error, repeat->place,
                          "cannot repeat the file so often; write a whole number from 1 to %d, "
                          "without parameters",
                          MAX_REPEAT);
    for (int64_t number = 1; number <= count; number++) {
        Use copy = *use;
        if ((number == 1 && !give(joiner, entry, "first", &copy)) ||
            (number == count && !give(joiner, entry, "last", &copy)) ||
            !add_copy(joiner, assembly, copy, number, count))
            return false;
    }
    return true;
}

static bool check_entry(const Joiner *joiner, const OrrValue *entry) {
    static const char *const keys[] = {"file",  "parameters", "count", "repeat",
                                       "first", "last",       NULL};
    if (!value_check_keys(entry, keys, sizeof *keys, joiner->error)) return false;
    if (!value_find(entry, "file"))
        return FAIL_INPUT(joiner->error, entry->place,
                          "'file' is missing; write {file: NAME.yaml}");
    return value_find(entry, "repeat") ||
           !(value_find(entry, "first") || value_find(entry, "last")) ||
           FAIL_INPUT(joiner->error, entry->place,
                      "'first' and 'last' belong to 'repeat'; add it, or use 'parameters'");
}

/* Without a name, the file's own serves. */
static bool add_entry(Joiner *joiner, Assembly *assembly, OrrPair pair, const OrrValue *outer) {
    const OrrValue *entry = pair.value->kind == ORR_VALUE_MAP ? pair.value : NULL;
    if (entry && !check_entry(joiner, entry)) return false;
    const OrrValue *file = entry ? value_find(entry, "file") : pair.value;
    const OrrValue *opened = NULL;
    Use use = {pair.key, pair.place, .outer = outer, .count = value_find(entry, "count"),
               file,     &opened};
    if (!value_expect(file, ORR_VALUE_TEXT, "the name of a scenario file", joiner->error) ||
        !give(joiner, entry, "parameters", &use))
        return false;
    if (!use.name) use.name = scenario_file_stem(joiner->region, file->text);
    if (!use.name) return fail_memory(joiner->error);
    return value_find(entry, "repeat") ? add_copies(joiner, assembly, &use, entry)
                                       : add_use(joiner, assembly, use);
}

static bool assemble(Joiner *joiner, Assembly *assembly, const OrrValue *root) {
    const OrrValue *include = tree_section(root, "include");
    const OrrValue *parameters = tree_section(root, "parameters");
    for (size_t i = 0; parameters && i < parameters->count; i++)
        if (!assembly_add_parameter(assembly, parameters->pairs[i])) return false;
    if (!assembly_add_models(assembly, tree_section(root, "models")) ||
        !assembly_add_schedule(assembly, tree_section(root, "schedule"), NULL) ||
        !assembly_add_requirements(assembly, tree_section(root, "require"), NULL, NULL))
        return false;
    bool single = include->kind == ORR_VALUE_TEXT;
    for (size_t i = 0; i < (single ? 1 : include->count); i++) {
        const OrrValue *item = include->kind == ORR_VALUE_LIST ? include->items[i] : include;
        OrrPair pair =
            include->kind == ORR_VALUE_MAP ? include->pairs[i] : (OrrPair){NULL, item, item->place};
        if (!add_entry(joiner, assembly, pair, parameters)) return false;
    }
    return assembly_add_entities(assembly, tree_section(root, "entities"));
}

static const OrrValue *join(Joiner *joiner, const OrrValue *root) {
    if (!tree_section(root, "include")) return root;
    Assembly assembly = {joiner->region, joiner->error};
    root = assemble(joiner, &assembly, root) ? assembly_finish(&assembly, root) : NULL;
    assembly_free(&assembly);
    return root;
}

/* The components under `alone` stand in for the other plants when the file is not included. */
static bool add_stand_ins(OrrScenario *scenario, OrrError *error) {
    const OrrValue *alone = tree_section(scenario->root, "alone");
    const OrrValue *components = tree_section(scenario->root, "components");
    if (!alone) return true;
    if (!value_expect(components, ORR_VALUE_MAP, "components by name", error)) return false;
    for (const OrrPair *pair = alone->pairs; pair < alone->pairs + alone->count; pair++) {
        if (value_find(components, pair->key))
            return FAIL_INPUT(error, pair->place, "two components are named %s; rename one",
                              phrase_quote(pair->key).text);
        components = tree_with(&scenario->region, components, *pair);
        if (!components) return fail_memory(error);
    }
    scenario->root =
        tree_with(&scenario->region, scenario->root, (OrrPair){"components", components});
    return scenario->root || fail_memory(error);
}

bool include_read(OrrScenario *scenario, OrrError *error) {
    Joiner joiner = {scenario, &scenario->region, error, .budget = MAX_VALUES};
    char real[PATH_MAX];
    bool entered = !realpath(scenario->file, real) || enter_file(&joiner, real, NULL);
    scenario->root = entered ? join(&joiner, scenario->root) : NULL;
    map_free(&joiner.joined);
    return scenario->root && add_stand_ins(scenario, error);
}
