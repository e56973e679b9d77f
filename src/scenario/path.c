#include "scenario/path.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "base/values.h"
#include "scenario/scenario.h"
#include "scenario/tree.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PARTS = 16 };

static const char *const run_keys[] = {"start",        "until", "warmup",
                                       "replications", "seed",  "resolution"};

static bool has_key(const OrrValue *map, const char *key) {
    return map && map->kind == ORR_VALUE_MAP && value_find(map, key);
}

static void offer_keys(Suggestion *suggestion, const OrrValue *map) {
    for (size_t i = 0; map && i < map->count; i++) suggestion_offer(suggestion, map->pairs[i].key);
}

/* The number of parts, or 0 if one is empty or they are too many. */
static size_t split(char *name, const char **parts) {
    size_t count = 0;
    while (name) {
        if (count == MAX_PARTS) return 0;
        parts[count] = strsep(&name, ".");
        if (!*parts[count++]) return 0;
        /* In `route[2]` the index is a part too. A first part is a member of a group. */
        char *open = count > 1 ? strchr(parts[count - 1], '[') : NULL;
        size_t digits = open ? strspn(open + 1, "0123456789") : 0;
        if (!digits || strcmp(open + 1 + digits, "]") != 0) continue;
        if (count == MAX_PARTS) return 0;
        *open = open[1 + digits] = 0;
        parts[count++] = open + 1;
    }
    return count;
}

static bool is_run_key(const char *name) {
    for (size_t i = 0; i < COUNT_OF(run_keys); i++) {
        if (strcmp(name, run_keys[i]) == 0) return true;
    }
    return false;
}

static bool fail_unknown_parameter(const Path *path, const OrrValue *parameters, const char *form,
                                   OrrError *error) {
    Suggestion suggestion = {.wanted = path->name};
    for (size_t i = 0; parameters && i < parameters->count; i++) {
        const char *key = parameters->pairs[i].key;
        const char *joint = strstr(key, "__");
        Phrase shown = joint ? phrase_format("%.*s.%s", (int)(joint - key), key, joint + 2)
                             : phrase_format("%s", key);
        suggestion_offer(&suggestion, shown.text);
    }
    for (size_t i = 0; i < COUNT_OF(run_keys); i++) suggestion_offer(&suggestion, run_keys[i]);
    return FAIL_INPUT(error, path->place, "%s is neither a parameter nor a field's path (%s); %s",
                      phrase_quote(path->name).text, form, suggestion_text(&suggestion));
}

/* A path into an entity whose file was not read leads to a key that nothing reads. */
static bool is_elsewhere(const OrrValue *root, const char *entity) {
    const OrrValue *entities = tree_section(root, "entities");
    return has_key(entities, entity) && has_key(value_find(entities, entity), ELSEWHERE);
}

bool path_from_name(Region *region, const OrrValue *root, const char *name, OrrPlace place,
                    Path *path, OrrError *error) {
    char *copy = region_format(region, "%s", name);
    const char **keys = region_allocate(region, (MAX_PARTS + 2) * sizeof *keys);
    if (!copy || !keys) return fail_memory(error);
    *path = (Path){.name = name, .place = place, .keys = keys};
    const char *parts[MAX_PARTS];
    size_t count = split(copy, parts);

    const OrrValue *parameters = tree_section(root, "parameters");
    bool several = tree_section(root, "entities") != NULL;
    const char *section = several ? "entities" : "components";
    bool is_count = several && count == 2 && strcmp(parts[1], "count") == 0;
    bool may_be_field = count > (several ? 2U : 1U) || is_count;
    bool is_of_model = count && is_service_field(parts[0]) &&
                       !(may_be_field && has_key(value_find(root, section), parts[0]));
    const char *included = count == 2 ? include_parameter_name(region, parts[0], parts[1]) : "";
    if (!included) return fail_memory(error);
    if (*included && has_key(parameters, included)) {
        keys[path->count++] = "parameters";
        keys[path->count++] = included;
        return true;
    }
    if (count > 1 && !is_count && is_elsewhere(root, parts[0])) {
        keys[path->count++] = ELSEWHERE;
        keys[path->count++] = name;
        return true;
    }
    if (count && has_key(parameters, parts[0]) &&
        !(may_be_field && has_key(value_find(root, section), parts[0]))) {
        keys[path->count++] = "parameters";
    } else if (may_be_field && !is_of_model) {
        keys[path->count++] = section;
        path->is_field = true;
    } else if (!is_run_key(name) && !is_of_model) {
        return fail_unknown_parameter(
            path, parameters, several ? "ENTITY.COMPONENT.FIELD" : "COMPONENT.FIELD", error);
    }
    for (size_t i = 0; i < count; i++) {
        if (i == 1 && path->is_field && several && !is_count) keys[path->count++] = "components";
        keys[path->count++] = parts[i];
    }
    return true;
}

bool path_contains(const Path *outer, const Path *inner) {
    if (outer->count > inner->count) return false;
    for (size_t i = 0; i < outer->count; i++) {
        if (strcmp(outer->keys[i], inner->keys[i]) != 0) return false;
    }
    return true;
}

typedef struct Assignment {
    Region *region;
    const Path *path;
    const OrrValue *value; /* NULL takes the key out */
    const Parameters *parameters;
    OrrError *error;
} Assignment;

/* "entity" or "component" if the key at this depth names one; a path does not make those up. */
static const char *noun_at(const Path *path, size_t depth) {
    if (!path->is_field) return NULL;
    if (strcmp(path->keys[0], "components") == 0) return depth == 1 ? "component" : NULL;
    if (depth == 1) return "entity";
    return depth == 3 ? "component" : NULL;
}

static bool fail_missing(const Assignment *assignment, const OrrValue *map, size_t depth) {
    const Path *path = assignment->path;
    const char *key = path->keys[depth];
    if (depth == 1 && strchr(key, '[')) {
        return FAIL_INPUT(assignment->error, path->place,
                          "%s is one member of a group, and members are alike; leave out the index",
                          phrase_quote(key).text);
    }
    Suggestion suggestion = {.wanted = key};
    offer_keys(&suggestion, map);
    return FAIL_INPUT(assignment->error, path->place, "there is no %s %s; %s", noun_at(path, depth),
                      phrase_quote(key).text, suggestion_text(&suggestion));
}

static bool assign(const Assignment *assignment, const OrrValue **map, size_t depth);

static bool assign_item(const Assignment *assignment, const OrrValue **list, size_t depth) {
    const Path *path = assignment->path;
    OrrValue copy = **list;
    size_t index = strtoull(path->keys[depth], NULL, 10);
    if (index >= copy.count)
        return FAIL_INPUT(assignment->error, path->place,
                          "%s has no item %s; it has %zu, counted from 0",
                          phrase_quote(path->keys[depth - 1]).text, path->keys[depth], copy.count);
    const OrrValue **items =
        region_copy(assignment->region, copy.items, copy.count * sizeof *items);
    if (!items) return fail_memory(assignment->error);
    if (!assign(assignment, &items[index], depth + 1)) return false;
    if (!items[index])
        memmove(items + index, items + index + 1, (--copy.count - index) * sizeof *items);
    copy.items = items;
    *list = region_copy(assignment->region, &copy, sizeof copy);
    return *list || fail_memory(assignment->error);
}

/* `*map` is what the first `depth` keys lead to, or NULL. */
static bool assign(const Assignment *assignment, const OrrValue **map, size_t depth) {
    const Path *path = assignment->path;
    if (depth == path->count) {
        *map = assignment->value;
        return true;
    }
    if (*map && path->is_field) {
        *map = parameters_expand(assignment->parameters, *map, assignment->error);
        if (!*map) return false;
    }
    const char *key = path->keys[depth];
    if (*map && (*map)->kind == ORR_VALUE_LIST && !key[strspn(key, "0123456789")])
        return assign_item(assignment, map, depth);
    if (*map && (*map)->kind != ORR_VALUE_MAP) {
        return FAIL_INPUT(assignment->error, path->place,
                          "%s is not a map, so it has no part %s; give its whole value",
                          phrase_quote(path->keys[depth - 1]).text,
                          phrase_quote(path->keys[depth]).text);
    }
    OrrPair pair = {path->keys[depth], value_find(*map, path->keys[depth]), path->place};
    if (!pair.value && noun_at(path, depth)) return fail_missing(assignment, *map, depth);
    if (!assign(assignment, &pair.value, depth + 1)) return false;
    *map = tree_with(assignment->region, *map, pair);
    return *map || fail_memory(assignment->error);
}

bool path_assign(Region *region, const OrrValue **root, const Path *path, const OrrValue *value,
                 const Parameters *parameters, OrrError *error) {
    bool removes = value->kind == ORR_VALUE_TEXT && strcmp(value->text, "~") == 0;
    return assign(&(Assignment){region, path, removes ? NULL : value, parameters, error}, root, 0);
}
