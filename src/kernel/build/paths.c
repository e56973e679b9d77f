#include "kernel/build/paths.h"

#include "base/fail.h"
#include "base/suggest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FullName path_full_name(const Component *component) {
    FullName name;
    const char *entity = component->group->name;
    snprintf(name.text, sizeof name.text, "%s%s%s", entity, entity[0] ? "." : "", component->name);
    return name;
}

const Component *path_find_sibling(const Group *group, const char *name, size_t length) {
    size_t low = 0;
    size_t high = group->component_count;
    while (low < high) {
        const Component *middle = &group->components[(low + high) / 2];
        int order = strncmp(middle->name, name, length);
        if (order == 0 && !middle->name[length]) return middle;
        *(order < 0 ? &low : &high) = (low + high) / 2 + (order < 0);
    }
    return NULL;
}

static bool refuse_component(const OrrModel *model, const Group *home, const OrrValue *path,
                             OrrError *error) {
    /* A member's index would hide how near the rest of the path is. */
    const char *open = strchr(path->text, '[');
    const char *close = open ? strrchr(open, ']') : NULL;
    Phrase plain = phrase_format("%.*s%s", close ? (int)(open - path->text) : 0, path->text,
                                 close ? close + 1 : path->text);
    Suggestion suggestion = {.wanted = plain.text};
    for (size_t i = 0; home && i < home->component_count; i++)
        suggestion_offer(&suggestion, home->components[i].name);
    for (const Group *group = model->groups; group < model->groups + model->group_count; group++) {
        if (group == home && (!group->name[0] || !strchr(path->text, '.'))) continue;
        for (size_t i = 0; i < group->component_count; i++)
            suggestion_offer(&suggestion, path_full_name(&group->components[i]).text);
    }
    return FAIL_INPUT(error, path->place, "there is no component %s; %s",
                      phrase_quote(path->text).text, suggestion_text(&suggestion));
}

static bool refuse_unagreed(const Group *group, const char *name, const OrrValue *path,
                            OrrError *error) {
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < group->component_count; i++)
        if (group->components[i].agreed) suggestion_offer(&suggestion, group->components[i].name);
    return FAIL_INPUT(error, path->place,
                      "%s is in another federate, and is not under 'federation.links'; add it "
                      "there with its type%s%s",
                      phrase_quote(path->text).text, suggestion.best[0] ? ", or " : "",
                      suggestion.best[0] ? suggestion_text(&suggestion) : "");
}

bool path_bind(const OrrModel *model, OrrLink *link, const char *event) {
    const OrrEventType *events = model->handlers[link->component].component->type->events;
    for (uint32_t i = 0; events && events[i].name; i++) {
        if (strcmp(events[i].name, event) != 0) continue;
        link->handler = link->component + 1 + i;
        return true;
    }
    return false;
}

static bool refuse_event(const Component *target, const char *event, OrrPlace place,
                         OrrError *error) {
    Suggestion suggestion = {.wanted = event};
    for (const OrrEventType *known = target->type->events; known && known->name; known++)
        suggestion_offer(&suggestion, known->name);
    return FAIL_INPUT(error, place,
                      "'%s' is of the type '%s', which cannot receive %s; name a component that "
                      "can%s%s",
                      path_full_name(target).text, target->type->name, phrase_quote(event).text,
                      suggestion.best[0] ? ", or " : "",
                      suggestion.best[0] ? suggestion_text(&suggestion) : "");
}

/* Narrows the link to the member whose index, a formula, stands between two brackets. */
static bool select_member(const OrrModel *model, const Group *group, const char *open,
                          const char *close, OrrPlace place, OrrLink *link, OrrError *error) {
    if (!group->counted)
        return FAIL_INPUT(error, place, "the entity '%s' has no `count`; leave the index out",
                          group->name);
    char *formula = strndup(open + 1, (size_t)(close - open - 1));
    if (!formula) return fail_memory(error);
    int64_t index;
    bool valid = formula_evaluate_integer(&(OrrValue){.text = formula, .place = place},
                                          &model->parameters, &index, error);
    free(formula);
    if (!valid) return false;
    if (index < 0 || index >= group->count)
        return FAIL_INPUT(error, place, "there is no %s[%" PRId64 "]; the members are 0 to %u",
                          group->name, index, group->count - 1);
    link->entity += (uint32_t)index;
    link->count = 1;
    return true;
}

/* The group that a path names before its last dot. */
static const Group *find_group(const OrrModel *model, const char *path, const char *dot) {
    size_t length = strcspn(path, ".[");
    bool well_formed = path + length == dot || (path[length] == '[' && dot[-1] == ']');
    if (!length || !well_formed) return NULL;
    const MapEntry *entry = map_find_part(&model->group_names, path, length);
    return entry ? entry->pointer : NULL;
}

bool path_resolve(const OrrModel *model, const Group *home, const OrrValue *path, const char *event,
                  OrrLink *link, OrrError *error) {
    const char *dot = strrchr(path->text, '.');
    const char *name = dot ? dot + 1 : path->text;
    const Group *unnamed = model->groups->name[0] ? NULL : model->groups;
    const Group *group = dot ? find_group(model, path->text, dot) : home ? home : unnamed;
    const Component *target = group ? path_find_sibling(group, name, strlen(name)) : NULL;
    /* The same in one process, so that the scenario is known to federate. */
    bool hidden = group && home && model->has_links && !(target && target->agreed) &&
                  (group->stand_in ||
                   (group->federate && home->federate && group->federate != home->federate));
    if (hidden && (target || group->stand_in)) return refuse_unagreed(group, name, path, error);
    if (!target) return refuse_component(model, home, path, error);
    *link = (OrrLink){group->first, group->count, target->handler, target->handler};
    if (group == home && (!dot || !group->counted))
        *link = (OrrLink){ORR_OWN_ENTITY, 1, target->handler, target->handler};
    if (dot && dot[-1] == ']' &&
        !select_member(model, group, strchr(path->text, '['), dot - 1, path->place, link, error))
        return false;
    return !event || path_bind(model, link, event) ||
           refuse_event(target, event, path->place, error);
}
