/* Numbering and placing entities, components, handlers and metrics. */
#include "kernel/build/builder.h"

#include "base/fail.h"
#include "base/hash.h"

#include <orrery/life.h>

#include <stdlib.h>

enum { CACHE_LINE = 64, CACHED_SLAB = 8 << 20 };
_Static_assert(sizeof(Handler) == CACHE_LINE, "a handler is one cache line");

static size_t round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static void *allocate(OrrBuilder *builder, size_t size) {
    void *block = region_allocate(&builder->model->region, size);
    if (!block) fail_memory(&builder->error);
    return block;
}

static uint32_t count_events(const OrrComponentType *type) {
    uint32_t count = 0;
    while (type->events && type->events[count].name) count++;
    return count;
}

static size_t count_metrics(const OrrComponentType *type) {
    size_t count = 0;
    while (type->metrics && type->metrics[count].name) count++;
    return count;
}

/* Of two with one name, the one added later comes second, and gets the error. */
static int compare_drafts(const void *first_pointer, const void *second_pointer) {
    const ComponentDraft *first = *(ComponentDraft *const *)first_pointer;
    const ComponentDraft *second = *(ComponentDraft *const *)second_pointer;
    int order = strcmp(first->spec.name, second->spec.name);
    return order ? order : (first > second) - (first < second);
}

static bool place_component(OrrBuilder *builder, Group *group, ComponentDraft *draft,
                            Component *component) {
    OrrModel *model = builder->model;
    const OrrComponentSpec *spec = &draft->spec;
    if (component != group->components && strcmp(component[-1].name, spec->name) == 0)
        return FAIL_INPUT(&builder->error, spec->place, "two components are named '%s'; rename one",
                          spec->name);
    if (!check_type(builder, spec->type, spec->place)) return false;
    *component = (Component){.name = spec->name,
                             .type = spec->type,
                             .group = group,
                             .place = spec->place,
                             .name_hash = hash_text(spec->name),
                             .offset = round_up(group->stride, COMPONENT_ALIGNMENT),
                             .handler = model->handler_count,
                             .agreed = draft->agreed};
    draft->component = component;
    if (spec->type == &orr_life_type) group->life = component;
    group->stride = component->offset + spec->type->size;
    model->handler_count += 1 + count_events(spec->type);
    if (!group->stand_in) model->metric_count += count_metrics(spec->type);
    if (model->handler_count > INT32_MAX)
        return FAIL_INPUT(&builder->error, spec->place,
                          "the model has too many components; make like entities with `count`");
    return group->stride <= MAX_ENTITY_SIZE ||
           FAIL_INPUT(&builder->error, spec->place,
                      "the entity's components take more than 1 GiB; split it into several");
}

static bool place_components(OrrBuilder *builder, const EntityDraft *entity, Group *group) {
    ComponentDraft **sorted = builder->sorted + entity->first_component;
    Component *components = allocate(builder, entity->component_count * sizeof *components);
    if (!components) return false;
    group->components = components;
    group->component_count = entity->component_count;
    for (size_t i = 0; i < group->component_count; i++)
        sorted[i] = &builder->components.items[entity->first_component + i];
    qsort(sorted, group->component_count, sizeof *sorted, compare_drafts);
    group->stride = ENTITY_HEADER_SIZE;
    for (size_t i = 0; i < group->component_count; i++) {
        if (!place_component(builder, group, sorted[i], &components[i])) return false;
        components[i].index = entity->first_component + i;
    }
    group->image_size = group->stride = round_up(group->stride, ENTITY_ALIGNMENT);
    group->image = allocate(builder, group->stride);
    return group->image != NULL;
}

static bool name_group(OrrBuilder *builder, const EntityDraft *entity, Group *group) {
    const OrrEntitySpec *spec = &entity->spec;
    if (!spec->name[0] && (builder->own_entity_count > 1 || spec->count))
        return FAIL_INPUT(&builder->error, spec->place,
                          "an entity has no name, but is not the only one; give it a name");
    if (!entity->component_count)
        return FAIL_INPUT(&builder->error, spec->place, "%s has no components; add at least one",
                          spec->name[0] ? phrase_quote(spec->name).text : "the model");
    group->name = spec->name;
    group->remote = spec->remote;
    group->stand_in = entity->stand_in;
    group->federate = entity->federate;
    group->name_hash = hash_text(spec->name);
    bool added;
    MapEntry *entry = map_insert(&builder->model->group_names, spec->name, &added);
    if (!entry) return fail_memory(&builder->error);
    entry->pointer = group;
    return added || FAIL_INPUT(&builder->error, spec->place,
                               "two entities are named '%s'; rename one", spec->name);
}

/* Until number_templates, a template counts as one entity that has no number. */
static bool hold_template(OrrBuilder *builder, const OrrEntitySpec *spec, Group *group) {
    group->is_template = true;
    group->first = TEMPLATE_ENTITY;
    group->count = 1;
    return !spec->count || FAIL_INPUT(&builder->error, spec->count->place,
                                      "the template '%s' has as many members as are created of it; "
                                      "leave `count` out",
                                      spec->name);
}

static bool number_members(OrrBuilder *builder, const EntityDraft *entity, Group *group) {
    if (entity->spec.is_template) return hold_template(builder, &entity->spec, group);
    OrrModel *model = builder->model;
    const OrrEntitySpec *spec = &entity->spec;
    bool sized = entity->service && entity->service->service_count;
    int64_t count = sized ? entity->service->service_count(model->entity_count) : 1;
    if (spec->count &&
        !formula_evaluate_integer(spec->count, &model->parameters, &count, &builder->error))
        return false;
    OrrPlace place = spec->count ? spec->count->place : spec->place;
    if (count < 1)
        return FAIL_INPUT(&builder->error, place,
                          "the count of '%s' is %lld; it must be at least 1", spec->name,
                          (long long)count);
    if (count > MAX_ENTITIES - model->entity_count)
        return FAIL_INPUT(&builder->error, place,
                          "with '%s' the model has too many entities; it may have %d", spec->name,
                          MAX_ENTITIES);
    group->service = entity->service != NULL;
    group->counted = sized || spec->count != NULL;
    group->first = model->entity_count;
    group->count = (uint32_t)count;
    model->entity_count += group->count;
    return true;
}

bool lay_out_groups(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    if (!builder->entities.count)
        return FAIL_INPUT(&builder->error, (OrrPlace){0},
                          "the model has no components; add at least one");
    model->group_count = builder->entities.count;
    model->groups = builder->groups = allocate(builder, model->group_count * sizeof(Group));
    builder->sorted =
        region_allocate(&builder->scratch, builder->components.count * sizeof *builder->sorted);
    if (!builder->groups || !builder->sorted) return fail_memory(&builder->error);
    for (size_t i = 0; i < model->group_count; i++) {
        const EntityDraft *entity = &builder->entities.items[i];
        Group *group = &builder->groups[i];
        if (!name_group(builder, entity, group) || !number_members(builder, entity, group) ||
            !place_components(builder, entity, group))
            return false;
    }
    return true;
}

static void fill_handlers(const Component *component, Handler *handlers) {
    Handler handler = {.offset = component->offset,
                       .own_entry = component->handler & INT32_MAX,
                       .component = component};
    *handlers++ = handler;
    for (const OrrEventType *event = component->type->events; event && event->name; event++) {
        handler.run = event->handler;
        handler.size = event->size == ORR_ANY_SIZE ? HANDLER_ANY_SIZE : (uint32_t)event->size;
        handler.process = event->process;
        *handlers++ = handler;
    }
}

Handler *lay_out_handlers(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    unsigned char *bytes = allocate(builder, (model->handler_count + (size_t)1) * sizeof(Handler));
    if (!bytes) return NULL;
    Handler *handlers = (Handler *)(bytes + -(uintptr_t)bytes % CACHE_LINE);
    for (size_t i = 0; i < builder->components.count; i++) {
        const Component *component = builder->sorted[i]->component;
        fill_handlers(component, handlers + component->handler);
    }
    model->handlers = handlers;
    return handlers;
}

void lay_out_slab(OrrBuilder *builder, Handler *handlers) {
    OrrModel *model = builder->model;
    for (Group *group = builder->groups; group < builder->groups + model->group_count; group++) {
        group->stride = round_up(group->stride, ENTITY_ALIGNMENT);
        group->slab_offset = model->slab_size;
        model->slab_size += group->stride * group->count;
        model->remote_count += group->remote ? group->count : 0;
        model->is_site |= group->remote;
    }
    for (Handler *handler = handlers; handler < handlers + model->handler_count; handler++) {
        const Group *group = handler->component->group;
        handler->origin = group->slab_offset - group->first * group->stride;
        handler->stride = group->stride;
        model->prefetches |= handler->component->type->prefetch && model->slab_size > CACHED_SLAB;
        handler->first = group->first;
        handler->count = group->count;
    }
}

void *starting_struct(const Component *component) {
    return (unsigned char *)component->group->image + component->offset;
}
