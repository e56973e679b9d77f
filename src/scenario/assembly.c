#include "scenario/assembly.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "base/values.h"
#include "scenario/native/native.h"
#include "scenario/tree.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool add_named(Assembly *assembly, NamedSection *section, OrrPair pair, const char *what) {
    bool added;
    if (!pair.key || !pair.value || !map_insert(&section->names, pair.key, &added))
        return fail_memory(assembly->error);
    if (!added)
        return FAIL_INPUT(assembly->error, pair.place,
                          "two %s are named %s; rename one, or include each file under a name of "
                          "its own, as in `include: {north: plant.yaml, south: plant.yaml}`",
                          what, phrase_quote(pair.key).text);
    return ARRAY_PUSH(&section->pairs, pair) || fail_memory(assembly->error);
}

bool assembly_add_entity(Assembly *assembly, OrrPair entity) {
    return add_named(assembly, &assembly->entities, entity, "entities");
}

bool assembly_add_parameter(Assembly *assembly, OrrPair parameter) {
    return add_named(assembly, &assembly->parameters, parameter, "parameters");
}

bool assembly_add_entities(Assembly *assembly, const OrrValue *entities) {
    if (!entities) return true;
    if (!value_expect(entities, ORR_VALUE_MAP, "entities by name", assembly->error)) return false;
    for (size_t i = 0; i < entities->count; i++)
        if (!assembly_add_entity(assembly, entities->pairs[i])) return false;
    return true;
}

/* Plants may share a C file, which must be compiled once. */
static bool add_model_entry(Assembly *assembly, size_t key, OrrLine line) {
    const OrrValue *entry = tree_text(assembly->region, line.text, line.place);
    const char *path = entry ? value_path(entry, assembly->region) : NULL;
    if (!path) return fail_memory(assembly->error);
    char real[PATH_MAX];
    const char *name =
        region_format(assembly->region, "%zu %s", key, realpath(path, real) ? real : line.text);
    bool added;
    if (!name || !map_insert(&assembly->sources, name, &added)) return fail_memory(assembly->error);
    return !added || ARRAY_PUSH(&assembly->models[key], entry) || fail_memory(assembly->error);
}

bool assembly_add_models(Assembly *assembly, const OrrValue *models) {
    bool is_map = models && models->kind == ORR_VALUE_MAP;
    if (is_map && !value_check_keys(models, recipe_keys, sizeof *recipe_keys, assembly->error))
        return false;
    for (size_t key = 0; key < (is_map ? MODEL_KEY_COUNT : 1); key++) {
        OrrLines lines;
        if (!tree_lines(assembly->region, is_map ? tree_section(models, recipe_keys[key]) : models,
                        "models", &lines, assembly->error))
            return false;
        for (size_t i = 0; i < lines.count; i++)
            if (!add_model_entry(assembly, key, lines.items[i])) return false;
    }
    return true;
}

bool assembly_add_requirements(Assembly *assembly, const OrrValue *lines, const char *entity,
                               const OrrValue *absent) {
    OrrLines read;
    if (!tree_lines(assembly->region, lines, "require", &read, assembly->error)) return false;
    for (const OrrLine *line = read.items; line && line < read.items + read.count; line++) {
        if (value_find(absent,
                       phrase_format("%.*s", (int)strcspn(line->text, "."), line->text).text))
            continue;
        const char *text = line->text;
        if (entity) text = region_format(assembly->region, "%s.%s", entity, text);
        /* Columns within the longer line would be wrong. */
        OrrPlace place = {line->place.file, line->place.line, entity ? 0 : line->place.column};
        const OrrValue *value = text ? tree_text(assembly->region, text, place) : NULL;
        if (!value || !ARRAY_PUSH(&assembly->requirements, value))
            return fail_memory(assembly->error);
    }
    return true;
}

/* The entry with `entity` before the name of its command or query; NULL if there is no memory. */
static const OrrValue *address_entry(Region *region, const OrrValue *entry, const char *entity) {
    for (size_t i = 0; entity && entry->kind == ORR_VALUE_MAP && i < entry->count; i++) {
        OrrPair pair = entry->pairs[i];
        bool names = strcmp(pair.key, "command") == 0 || strcmp(pair.key, "query") == 0;
        if (!names || pair.value->kind != ORR_VALUE_TEXT) continue;
        const char *path = region_format(region, "%s.%s", entity, pair.value->text);
        pair.value = path ? tree_text(region, path, pair.value->place) : NULL;
        return pair.value ? tree_with(region, entry, pair) : NULL;
    }
    return entry;
}

bool assembly_add_schedule(Assembly *assembly, const OrrValue *entries, const char *entity) {
    bool several = entries && entries->kind == ORR_VALUE_LIST;
    for (size_t i = 0; entries && i < (several ? entries->count : 1); i++) {
        const OrrValue *entry =
            address_entry(assembly->region, several ? entries->items[i] : entries, entity);
        if (!entry || !ARRAY_PUSH(&assembly->schedule, entry)) return fail_memory(assembly->error);
    }
    return true;
}

/* These two give NULL if `map` is NULL or there is no memory. */
static const OrrValue *with_named(Region *region, const OrrValue *map, const char *key,
                                  const NamedSection *section) {
    if (!map) return NULL;
    OrrValue value = {ORR_VALUE_MAP, .count = section->pairs.count, .place = map->place};
    value.pairs = region_copy(region, section->pairs.items, value.count * sizeof(OrrPair));
    const OrrValue *copy = value.pairs ? region_copy(region, &value, sizeof value) : NULL;
    return copy ? tree_with(region, map, (OrrPair){key, copy, map->place}) : NULL;
}

static const OrrValue *with_listed(Region *region, const OrrValue *map, const char *key,
                                   const ListedSection *section) {
    if (!map) return NULL;
    OrrValue value = {ORR_VALUE_LIST, .count = section->count, .place = map->place};
    value.items = region_copy(region, section->items, value.count * sizeof(OrrValue *));
    const OrrValue *copy = value.items ? region_copy(region, &value, sizeof value) : NULL;
    return copy ? tree_with(region, map, (OrrPair){key, copy, map->place}) : NULL;
}

const OrrValue *assembly_finish(const Assembly *assembly, const OrrValue *root) {
    Region *region = assembly->region;
    if (assembly->sources.count) {
        const OrrValue *models = &(OrrValue){ORR_VALUE_MAP, .place = root->place};
        for (size_t key = 0; key < MODEL_KEY_COUNT; key++)
            models = with_listed(region, models, recipe_keys[key], &assembly->models[key]);
        root = models ? tree_with(region, root, (OrrPair){"models", models, root->place}) : NULL;
    }
    root = with_named(region, root, "entities", &assembly->entities);
    root = with_named(region, root, "parameters", &assembly->parameters);
    root = with_listed(region, root, "require", &assembly->requirements);
    root = with_listed(region, root, "schedule", &assembly->schedule);
    if (!root) fail_memory(assembly->error);
    return root;
}

void assembly_free(Assembly *assembly) {
    free(assembly->entities.pairs.items);
    free(assembly->parameters.pairs.items);
    free(assembly->requirements.items);
    free(assembly->schedule.items);
    for (size_t key = 0; key < MODEL_KEY_COUNT; key++) free(assembly->models[key].items);
    map_free(&assembly->entities.names);
    map_free(&assembly->parameters.names);
    map_free(&assembly->sources);
}
