#include "link/crossing/names.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/suggest.h"
#include "kernel/build/paths.h"
#include "kernel/world.h"

#include <stdlib.h>
#include <string.h>

#define NOWHERE ((OrrPlace){0})

typedef struct Identity {
    uint64_t identity;
    uint32_t number;
} Identity;

const OrrPayload any_event = {"any"};

static int compare_names(const void *one, const void *other) {
    const NamedTerm *first = one;
    const NamedTerm *second = other;
    int order = strcmp(first->kind, second->kind);
    return order ? order : strcmp(first->name, second->name);
}

static int compare_numbers(const void *one, const void *other) {
    const NamedTerm *first = one;
    const NamedTerm *second = other;
    int order = strcmp(first->kind, second->kind);
    return order ? order : (first->number > second->number) - (first->number < second->number);
}

static int compare_identities(const void *one, const void *other) {
    uint64_t first = ((const Identity *)one)->identity;
    uint64_t second = ((const Identity *)other)->identity;
    return (first > second) - (first < second);
}

bool names_open(Names *names, OrrError *error) {
    size_t count = names->model->terms.count;
    names->by_name = calloc(2 * count + 1, sizeof(NamedTerm));
    if (!names->by_name) return fail_memory(error);
    names->by_number = names->by_name + count;
    for (size_t i = 0; i < count; i++)
        names->by_name[i] = names->by_number[i] = names->model->terms.items[i];
    qsort(names->by_name, count, sizeof(NamedTerm), compare_names);
    qsort(names->by_number, count, sizeof(NamedTerm), compare_numbers);
    return true;
}

void names_close(Names *names) {
    free(names->by_name);
    free(names->identities);
}

const OrrEventType *event_of(const OrrModel *model, uint32_t handler) {
    const Component *component = model->handlers[handler].component;
    return &component->type->events[handler - component->handler - 1];
}

/* Entities */

static bool list_identities(Names *names) {
    const OrrModel *model = names->model;
    Identity *next = calloc(model->entity_count - model->remote_count + 1, sizeof *next);
    names->identities = next;
    if (!next) return false;
    for (const Group *group = model->groups; group < model->groups + model->group_count; group++) {
        for (uint32_t i = group->first; !group->remote && i < group->first + group->count; i++)
            *next++ = (Identity){world_identity(group, i), i};
    }
    names->identity_count = (size_t)(next - names->identities);
    qsort(names->identities, names->identity_count, sizeof *next, compare_identities);
    return true;
}

/* Returns the end of the text. */
static char *write_entity(char *text, const Group *group, uint32_t number) {
    text = stpcpy(text, group->name);
    if (!group->counted) return text;
    char digits[16];
    char *first = digits + sizeof digits;
    uint32_t index = number - group->first;
    do *--first = (char)('0' + index % 10);
    while (index /= 10);
    *text++ = '[';
    return stpcpy(mempcpy(text, first, (size_t)(digits + sizeof digits - first)), "]");
}

bool name_sender(Names *names, uint64_t identity, Name *name, OrrError *error) {
    if (!names->identities && !list_identities(names)) return fail_memory(error);
    const Identity *found = bsearch(&(Identity){identity}, names->identities, names->identity_count,
                                    sizeof *found, compare_identities);
    if (!found) return FAIL_INPUT(error, NOWHERE, "its sender is no entity of this site");
    write_entity(name->text, world_group(names->model, found->number), found->number);
    return true;
}

static bool refuse_entity(const OrrModel *model, const char *name, size_t length, OrrError *error) {
    Phrase wanted = phrase_part(name, length);
    Suggestion suggestion = {.wanted = wanted.text};
    for (const Group *group = model->groups; group < model->groups + model->group_count; group++) {
        Name first;
        write_entity(first.text, group, group->first);
        suggestion_offer(&suggestion, first.text);
    }
    return FAIL_INPUT(error, NOWHERE, "there is no entity %s; %s", phrase_quote(wanted.text).text,
                      suggestion_text(&suggestion));
}

/* The name ends at `end`. */
static bool find_member(const OrrModel *model, const char *name, const char *end,
                        const Group **group, uint32_t *number, OrrError *error) {
    size_t length = (size_t)(end - name);
    const char *open = memchr(name, '[', length);
    const MapEntry *entry =
        map_find_part(&model->group_names, name, open ? (size_t)(open - name) : length);
    *group = entry ? entry->pointer : NULL;
    if (!*group || (*group)->counted != (open != NULL)) {
        refuse_entity(model, name, length, error);
        return false;
    }
    *number = (*group)->first;
    if (!open) return true;
    char *close = NULL;
    unsigned long long index = is_digit(open[1]) ? strtoull(open + 1, &close, 10) : 0;
    *number += (uint32_t)index;
    return (close == end - 1 && *close == ']' && index < (*group)->count) ||
           FAIL_INPUT(error, NOWHERE, "there is no entity %s; the members are 0 to %u",
                      phrase_quote_part(name, length).text, (*group)->count - 1);
}

bool entity_named(const Names *names, const char *name, const Group **group, uint32_t *number,
                  OrrError *error) {
    return find_member(names->model, name, name + strlen(name), group, number, error);
}

/* Ports */

bool name_port(const Names *names, OrrPort port, Name *name, OrrError *error) {
    const OrrModel *model = names->model;
    *name->text = 0;
    if (port.entity == 0 && port.handler == 0) return true;
    const Handler *handler =
        &model->handlers[port.handler < model->handler_count ? port.handler : 0];
    if (!handler->run || port.entity - handler->first >= handler->count)
        return FAIL_INPUT(error, NOWHERE,
                          "this is not a port; get one from orr_port, or send zeros");
    const Component *component = handler->component;
    if (!is_reachable(model, component))
        return FAIL_INPUT(
            error, NOWHERE,
            "other sites do not know '%s'; add `%s: {type: %s}` to 'federation.links'",
            path_full_name(component).text, path_full_name(component).text, component->type->name);
    char *end = stpcpy(write_entity(name->text, component->group, port.entity), ".");
    stpcpy(stpcpy(stpcpy(end, component->name), "."), event_of(model, port.handler)->name);
    return true;
}

static bool refuse_port(const OrrModel *model, const Group *group, const char *name,
                        OrrError *error) {
    Suggestion suggestion = {.wanted = strchr(name, '.') + 1};
    for (const Component *component = group->components;
         component < group->components + group->component_count; component++) {
        const OrrEventType *event = is_reachable(model, component) ? component->type->events : NULL;
        for (; event && event->name; event++)
            if (event->payload)
                suggestion_offer(&suggestion,
                                 phrase_format("%s.%s", component->name, event->name).text);
    }
    return FAIL_INPUT(error, NOWHERE, "'%s' has no port %s that other federates may name; %s",
                      group->name, phrase_quote(suggestion.wanted).text,
                      suggestion_text(&suggestion));
}

bool port_named(const Names *names, const char *name, OrrPort *port, OrrError *error) {
    const OrrModel *model = names->model;
    *port = (OrrPort){0};
    if (!*name) return true;
    const char *first_dot = strchr(name, '.');
    const char *second_dot = first_dot ? strchr(first_dot + 1, '.') : NULL;
    if (!second_dot)
        return FAIL_INPUT(error, NOWHERE, "%s is not a port; write ENTITY.COMPONENT.EVENT",
                          phrase_quote(name).text);
    const Group *group;
    if (!find_member(model, name, first_dot, &group, &port->entity, error)) return false;
    const Component *component =
        path_find_sibling(group, first_dot + 1, (size_t)(second_dot - first_dot - 1));
    OrrLink link = {.component = component ? component->handler : 0};
    if (!component || !is_reachable(model, component) || !path_bind(model, &link, second_dot + 1))
        return refuse_port(model, group, name, error);
    port->handler = link.handler;
    return true;
}

/* Terms */

const char *name_term(const Names *names, const char *kind, uint32_t number, OrrError *error) {
    if (number == 0) return "";
    const NamedTerm *term = bsearch(&(NamedTerm){kind, .number = number}, names->by_number,
                                    names->model->terms.count, sizeof *term, compare_numbers);
    if (term) return term->name;
    orr_error_set(error, ORR_ERROR_INPUT, NOWHERE,
                  "no %s has the number %u; name it with orr_add_term in `prepare`", kind, number);
    return NULL;
}

bool term_named(const Names *names, const char *kind, const char *name, uint32_t *number,
                OrrError *error) {
    size_t count = names->model->terms.count;
    const NamedTerm *term =
        bsearch(&(NamedTerm){kind, name}, names->by_name, count, sizeof *term, compare_names);
    *number = term ? term->number : 0;
    if (term || !*name) return true;
    Suggestion suggestion = {.wanted = name};
    for (term = names->by_name; term < names->by_name + count; term++)
        if (strcmp(term->kind, kind) == 0) suggestion_offer(&suggestion, term->name);
    return FAIL_INPUT(error, NOWHERE,
                      "this site knows no %s %s; add it to 'federation.terms.%s'%s%s", kind,
                      phrase_quote(name).text, kind, suggestion.offered ? ", or " : "",
                      suggestion.offered ? suggestion_text(&suggestion) : "");
}
