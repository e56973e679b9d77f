/* The schedule: commands and queries by name, at given times. */
#include "kernel/build/reading.h"

#include "base/fail.h"
#include "base/suggest.h"
#include "base/values.h"
#include "kernel/build/paths.h"

#include <stdlib.h>

/* The name of a type's command or query `index`: "" for another event, NULL past the last. */
enum { MAX_SCHEDULED = 50000000 };

static const char *name_at(const OrrComponentType *type, bool query, size_t index) {
    if (query) return type->queries ? type->queries[index].name : NULL;
    const OrrEventType *event = type->events ? &type->events[index] : NULL;
    return !event || !event->name ? NULL : event->command ? event->name : "";
}

static bool find_named(const Component *component, bool query, const char *name, size_t *index) {
    for (*index = 0; name_at(component->type, query, *index); ++*index) {
        if (*name && strcmp(name_at(component->type, query, *index), name) == 0) return true;
    }
    return false;
}

static bool refuse_name(const Component *components, size_t count, bool query, const OrrValue *path,
                        const char *name, OrrError *error) {
    Suggestion suggestion = {.wanted = name};
    bool any = false;
    for (const Component *component = components; component < components + count; component++) {
        const char *known;
        for (size_t i = 0; (known = name_at(component->type, query, i)); i++) {
            if (*known) suggestion_offer(&suggestion, known);
            any = any || *known;
        }
    }
    return FAIL_INPUT(error, path->place, "there is no %s %s; %s", query ? "query" : "command",
                      phrase_quote(path->text).text,
                      any ? suggestion_text(&suggestion)
                          : "`orrery components TYPE` shows which types have any");
}

/* The component of the entity `owner` that alone has the name, as a path. */
static bool choose_component(const Group *group, const char *owner, bool query,
                             const OrrValue *path, const char *name, Phrase *chosen,
                             OrrError *error) {
    const Component *found = NULL;
    for (size_t i = 0, index; i < group->component_count; i++) {
        const Component *component = &group->components[i];
        if (!find_named(component, query, name, &index)) continue;
        if (found) {
            return FAIL_INPUT(error, path->place,
                              "both '%s' and '%s' have %s; choose one, as in %s%s%s.%s",
                              found->name, component->name, phrase_quote(name).text, owner,
                              *owner ? "." : "", found->name, name);
        }
        found = component;
    }
    if (found) *chosen = phrase_format("%s%s%s", owner, *owner ? "." : "", found->name);
    return found ||
           refuse_name(group->components, group->component_count, query, path, name, error);
}

bool find_inquiry(const OrrModel *model, const OrrValue *path, bool query, Inquiry *inquiry,
                  OrrError *error) {
    const char *dot = strrchr(path->text, '.');
    const char *name = dot ? dot + 1 : path->text;
    Phrase owner = phrase_format("%.*s", dot ? (int)(dot - path->text) : 0, path->text);
    const MapEntry *entity =
        map_find_part(&model->group_names, owner.text, strcspn(owner.text, "["));
    const char *close = strrchr(owner.text, ']');
    if (!dot && !entity) {
        return FAIL_INPUT(error, path->place, "%s names no entity; write ENTITY.%s",
                          phrase_quote(name).text, name);
    }
    Phrase component = owner;
    if (entity && !(close && close[1]) &&
        !choose_component(entity->pointer, owner.text, query, path, name, &component, error))
        return false;
    OrrLink link;
    if (!path_resolve(model, NULL, &(OrrValue){.text = component.text, .place = path->place}, NULL,
                      &link, error))
        return false;
    *inquiry = (Inquiry){.component = model->handlers[link.component].component,
                         .first = link.entity,
                         .count = link.count};
    return find_named(inquiry->component, query, name, &inquiry->index) ||
           refuse_name(inquiry->component, 1, query, path, name, error);
}

bool read_command_payload(OrrBuilder *builder, const OrrValue *given, OrrPlace place,
                          Inquiry *command) {
    static const OrrField no_fields[1];
    const OrrEventType *event = &command->component->type->events[command->index];
    OrrValue nothing = {ORR_VALUE_MAP, .place = place};
    if (!given) given = region_copy(&builder->scratch, &nothing, sizeof nothing);
    OrrSetup setup = {builder, command->component};
    void *payload = orr_keep(&setup, event->size);
    if (!given || !payload) return fail_memory(&builder->error);
    command->payload = payload;

    const OrrField *fields = event->fields ? event->fields : no_fields;
    OrrField record = {.kind = ORR_FIELD_RECORD,
                       .fields = fields,
                       .size = event->size,
                       .shorthand = fields->name && (given->kind != ORR_VALUE_MAP || given->count)};
    Reading reading = {&setup,
                       &record,
                       event->name,
                       event->name,
                       given,
                       payload,
                       .shared = true,
                       .stream = builder->sorted[command->component->index]->command_count++,
                       .parameters = &builder->model->parameters,
                       .error = &builder->error};
    if (!read_field(reading, place)) return false;
    return !event->check || event->check(&setup, starting_struct(command->component), payload) ||
           orr_reject(&setup, NULL,
                      "the check of '%s' failed; have it call orr_reject_at to say why",
                      event->name);
}

static bool add_at_times(OrrBuilder *builder, const OrrValue *times, Inquiry inquiry,
                         Inquiries *list) {
    bool several = times->kind == ORR_VALUE_LIST;
    size_t count = several ? times->count : 1;
    builder->scheduled += count * inquiry.count;
    if (builder->scheduled > MAX_SCHEDULED)
        return FAIL_INPUT(&builder->error, times->place,
                          "counted for each member, the schedule has more than %d commands and "
                          "queries; list fewer times, or name single members",
                          MAX_SCHEDULED);
    for (size_t i = 0; i < count; i++) {
        if (!read_moment(builder->model, several ? times->items[i] : times, &inquiry.time,
                         &builder->error))
            return false;
        inquiry.order = list->count;
        if (!ARRAY_PUSH(list, inquiry)) return fail_memory(&builder->error);
    }
    return true;
}

/* Its own site reads what is scheduled for a stand-in. */
static bool is_for_stand_in(const OrrModel *model, const char *path) {
    const MapEntry *entry = map_find_part(&model->group_names, path, strcspn(path, ".["));
    return entry && ((const Group *)entry->pointer)->stand_in;
}

static bool read_entry(OrrBuilder *builder, const OrrValue *entry) {
    static const char *const keys[] = {"at", "command", "with", "query", NULL};
    static const char example[] = "{at: 2 h, command: ship.redirect, with: {place: Tokyo}} or {at: "
                                  "2 h, query: ship.position}";
    OrrModel *model = builder->model;
    OrrError *error = &builder->error;
    if (!value_expect(entry, ORR_VALUE_MAP, example, error) ||
        !value_check_keys(entry, keys, sizeof *keys, error))
        return false;
    const OrrValue *times = value_find(entry, "at");
    const OrrValue *query = value_find(entry, "query");
    const OrrValue *command = value_find(entry, "command");
    if (!times || !query == !command || (query && value_find(entry, "with"))) {
        return FAIL_INPUT(error, entry->place,
                          "this is not one command or one query with its time; write %s", example);
    }
    const OrrValue *path = parameters_expand(&model->parameters, query ? query : command, error);
    times = path ? parameters_expand(&model->parameters, times, error) : NULL;
    if (!times || !value_expect(path, ORR_VALUE_TEXT, "a name such as ship.position", error))
        return false;
    if (is_for_stand_in(model, path->text)) return true;
    Inquiry inquiry;
    return find_inquiry(model, path, query != NULL, &inquiry, error) &&
           (query ||
            read_command_payload(builder, value_find(entry, "with"), entry->place, &inquiry)) &&
           add_at_times(builder, times, inquiry, query ? &model->queries : &model->commands);
}

static int compare_times(const void *first_pointer, const void *second_pointer) {
    const Inquiry *first = first_pointer;
    const Inquiry *second = second_pointer;
    if (first->time != second->time) return first->time < second->time ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

/* A parameter among the entries may stand for a list of them. */
static bool read_entries(OrrBuilder *builder, const OrrValue *entries, int depth) {
    entries = parameters_expand(&builder->model->parameters, entries, &builder->error);
    if (!entries) return false;
    if (entries->kind != ORR_VALUE_LIST || depth == 2) return read_entry(builder, entries);
    for (size_t i = 0; i < entries->count; i++) {
        if (!read_entries(builder, entries->items[i], depth + 1)) return false;
    }
    return true;
}

bool read_schedule(OrrBuilder *builder) {
    Inquiries *queries = &builder->model->queries;
    if (builder->schedule && !read_entries(builder, builder->schedule, 0)) return false;
    if (queries->count > 1) qsort(queries->items, queries->count, sizeof(Inquiry), compare_times);
    return true;
}
