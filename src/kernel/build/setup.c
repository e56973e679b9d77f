#include "kernel/build/builder.h"

#include "base/fail.h"
#include "base/format.h"
#include "kernel/build/paths.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const OrrValue *find_member(const OrrSetup *setup, const OrrValue *record, const char *name,
                                   size_t length) {
    OrrError ignored;
    record = parameters_expand(&setup->builder->model->parameters, record, &ignored);
    for (size_t i = 0; record && record->kind == ORR_VALUE_MAP && i < record->count; i++) {
        const OrrPair *pair = &record->pairs[i];
        if (strncmp(pair->key, name, length) == 0 && !pair->key[length]) return pair->value;
    }
    return NULL;
}

/* Whether the field was written. `place` moves to it, or else to the nearest record around it. */
static bool locate_field(const OrrSetup *setup, const char *path, OrrPlace *place) {
    for (const OrrValue *value = setup->fields; value;) {
        size_t length = strcspn(path, ".");
        value = find_member(setup, value, path, length);
        if (value) *place = value->place;
        if (!path[length]) return value != NULL;
        path += length + 1;
    }
    return false;
}

bool reject_field(const OrrSetup *setup, const char *field, OrrPlace place, const char *format,
                  va_list arguments) {
    OrrError *error = &setup->builder->error;
    if (error->kind != ORR_ERROR_NONE) return false;
    char reason[sizeof error->message];
    format_list(reason, sizeof reason, format, arguments);
    orr_error_set(error, ORR_ERROR_INPUT, place, "%s", reason);
    return blame_field(setup, field);
}

bool orr_reject(OrrSetup *setup, const char *field, const char *format, ...) {
    OrrPlace place = setup->component->place;
    if (field) locate_field(setup, field, &place);
    va_list arguments;
    va_start(arguments, format);
    reject_field(setup, field, place, format, arguments);
    va_end(arguments);
    return false;
}

bool orr_is_given(const OrrSetup *setup, const char *field) {
    OrrPlace place;
    return locate_field(setup, field, &place);
}

double orr_setup_ticks_per_second(const OrrSetup *setup) {
    return setup->builder->model->ticks_per_second;
}

OrrTime orr_setup_until(const OrrSetup *setup) { return setup->builder->model->until; }

OrrTime orr_setup_warmup(const OrrSetup *setup) { return setup->builder->model->warmup; }
const OrrEpoch *orr_setup_epoch(const OrrSetup *setup) { return &setup->builder->model->epoch; }

void orr_may_stop(OrrSetup *setup) { setup->builder->model->stops = true; }

void *orr_keep(OrrSetup *setup, size_t size) {
    void *block = region_allocate(&setup->builder->model->region, size);
    if (!block) fail_memory(&setup->builder->error);
    return block;
}

void *orr_borrow(OrrSetup *setup, size_t size) {
    void *block = region_allocate(&setup->builder->scratch, size);
    if (!block) fail_memory(&setup->builder->error);
    return block;
}

static OrrLink link_to(const Component *sibling) {
    return (OrrLink){ORR_OWN_ENTITY, 1, sibling->handler, sibling->handler};
}

uint32_t orr_setup_entity_count(const OrrSetup *setup) { return setup->component->group->count; }

bool orr_setup_is_template(const OrrSetup *setup) { return setup->component->group->is_template; }

OrrLink orr_own_link(const OrrSetup *setup) { return link_to(setup->component); }

size_t orr_sibling_count(const OrrSetup *setup) { return setup->component->group->component_count; }

OrrLink orr_sibling(const OrrSetup *setup, size_t index) {
    const Group *group = setup->component->group;
    return index < group->component_count ? link_to(&group->components[index]) : (OrrLink){0};
}

OrrLink orr_sibling_of_type(const OrrSetup *setup, const OrrComponentType *type) {
    OrrBuilder *builder = setup->builder;
    const Group *group = setup->component->group;
    /* Every component of an entity asks for the same companion. */
    const Component *found = builder->latest_sibling;
    if (found && found->group == group && found->type == type) return link_to(found);
    for (found = group->components; found < group->components + group->component_count; found++) {
        if (found->type != type) continue;
        builder->latest_sibling = found;
        return link_to(found);
    }
    return (OrrLink){0};
}

size_t orr_setup_component_count(const OrrSetup *setup) { return setup->builder->components.count; }

OrrLink orr_setup_component(const OrrSetup *setup, size_t index) {
    if (index >= setup->builder->components.count) return (OrrLink){0};
    const Component *component = setup->builder->sorted[index]->component;
    const Group *group = component->group;
    if (group == setup->component->group) return link_to(component);
    return (OrrLink){group->first, group->count, component->handler, component->handler};
}

/* NULL for a link that was left out. */
static const Component *target_of(const OrrSetup *setup, const OrrLink *link) {
    const OrrModel *model = setup->builder->model;
    if (!link->count || link->component >= model->handler_count) return NULL;
    return model->handlers[link->component].component;
}

size_t orr_linked_index(const OrrSetup *setup, const OrrLink *link) {
    const Component *target = target_of(setup, link);
    return target ? target->index : SIZE_MAX;
}

const char *orr_linked_entity_name(const OrrSetup *setup, const OrrLink *link) {
    const Component *target = target_of(setup, link);
    return target ? target->group->name : NULL;
}

OrrCopies orr_linked_copies(const OrrSetup *setup, const OrrLink *link) {
    const Component *target = target_of(setup, link);
    if (!target || target->group->is_template) return (OrrCopies){0};
    return (OrrCopies){target->group->first, target->group->count, target->group->counted};
}

const char *orr_linked_name(const OrrSetup *setup, const OrrLink *link) {
    const Component *target = target_of(setup, link);
    return target ? target->name : NULL;
}

const OrrComponentType *orr_linked_type(const OrrSetup *setup, const OrrLink *link) {
    const Component *target = target_of(setup, link);
    return target ? target->type : NULL;
}

void *orr_linked_struct(OrrSetup *setup, const OrrLink *link) {
    const Component *target = target_of(setup, link);
    return target ? starting_struct(target) : NULL;
}

bool orr_bind_link(const OrrSetup *setup, OrrLink *link, const char *event) {
    return target_of(setup, link) && path_bind(setup->builder->model, link, event);
}
