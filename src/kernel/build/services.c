/* Adding the entities that serve a whole model, and handing them the model's own fields. */
#include "kernel/build/builder.h"

#include "base/fail.h"

#include <string.h>

static bool has_field(const OrrComponentType *type, const char *name) {
    for (const OrrField *field = type->fields; field && field->name; field++)
        if (strcmp(field->name, name) == 0) return true;
    return false;
}

static const OrrValue *gather_fields(OrrBuilder *builder, const OrrComponentType *type) {
    OrrValue *map = region_allocate(&builder->scratch, sizeof *map);
    OrrPair *pairs = region_allocate(&builder->scratch, builder->fields.count * sizeof *pairs);
    if (!map || !pairs) return NULL;
    *map = (OrrValue){ORR_VALUE_MAP, .pairs = pairs};
    for (size_t i = 0; i < builder->fields.count; i++)
        if (has_field(type, builder->fields.items[i].key))
            pairs[map->count++] = builder->fields.items[i];
    return map;
}

static bool add_service(OrrBuilder *builder, const OrrComponentType *type, OrrComponentSpec asking,
                        const char *asker) {
    if (!check_name(type->name, "a component type", asking.place, &builder->error)) return false;
    for (size_t i = 0; i < builder->entities.count; i++) {
        const OrrEntitySpec *spec = &builder->entities.items[i].spec;
        if (strcmp(spec->name, type->name) == 0)
            return FAIL_INPUT(&builder->error, spec->place,
                              "the name '%s' is taken by an entity that comes with any '%s'; "
                              "rename this one",
                              type->name, asking.type->name);
    }
    EntityDraft entity = {{.name = type->name, .place = asking.place},
                          .first_component = builder->components.count,
                          .component_count = 1,
                          .service = type,
                          .asker = asker};
    ComponentDraft component = {{type->name, type, gather_fields(builder, type), asking.place}};
    return (component.spec.fields && ARRAY_PUSH(&builder->entities, entity) &&
            ARRAY_PUSH(&builder->components, component)) ||
           fail_memory(&builder->error);
}

static bool is_added(const OrrBuilder *builder, const OrrComponentType *service) {
    for (size_t i = builder->own_entity_count; i < builder->entities.count; i++)
        if (builder->entities.items[i].service == service) return true;
    return false;
}

static bool warn_if_unread(OrrBuilder *builder, const OrrPair *field) {
    for (size_t i = builder->own_entity_count; i < builder->entities.count; i++)
        if (has_field(builder->entities.items[i].service, field->key)) return true;
    OrrWarning warning = {field->value->place,
                          region_format(&builder->model->region,
                                        "'%s' has no effect, because no component uses it; leave "
                                        "it out",
                                        field->key)};
    return (warning.message && ARRAY_PUSH(&builder->model->warnings, warning)) ||
           fail_memory(&builder->error);
}

static bool serve_entity(OrrBuilder *builder, EntityDraft entity) {
    for (size_t i = 0; i < entity.component_count; i++) {
        OrrComponentSpec spec = builder->components.items[entity.first_component + i].spec;
        /* Companions ask too, and may be each other's. */
        for (int depth = 0; spec.type && depth < MAX_VALUE_DEPTH; depth++) {
            if (spec.type->service && !is_added(builder, spec.type->service) &&
                !add_service(builder, spec.type->service, spec, entity.spec.name))
                return false;
            spec.type = spec.type->companion;
        }
    }
    return true;
}

/* The first entity that will have a component of the type, or NULL. */
static const char *first_with(const OrrBuilder *builder, const OrrComponentType *wanted) {
    for (size_t i = 0; i < builder->own_entity_count; i++) {
        const EntityDraft *entity = &builder->entities.items[i];
        for (size_t k = 0; k < entity->component_count; k++) {
            const OrrComponentType *type =
                builder->components.items[entity->first_component + k].spec.type;
            for (int depth = 0; type && depth < MAX_VALUE_DEPTH; depth++, type = type->companion)
                if (type == wanted) return entity->spec.name;
        }
    }
    return NULL;
}

bool add_services(OrrBuilder *builder) {
    builder->own_entity_count = builder->entities.count;
    for (size_t i = 0; i < builder->services.count; i++) {
        const ServiceDraft *draft = &builder->services.items[i];
        OrrComponentSpec asking = {.type = draft->spec.type, .place = draft->place};
        if (!add_service(builder, asking.type, asking, first_with(builder, draft->spec.host)))
            return false;
    }
    bool knows_all = true;
    for (size_t i = 0; i < builder->entities.count; i++) {
        EntityDraft entity = builder->entities.items[i];
        knows_all &= !entity.stand_in;
        if (!entity.stand_in && !serve_entity(builder, entity)) return false;
    }
    for (size_t i = 0; knows_all && i < builder->fields.count; i++)
        if (!warn_if_unread(builder, &builder->fields.items[i])) return false;
    return true;
}

static const Component *find_service(const Group *groups, size_t count,
                                     const OrrComponentType *type) {
    /* Only templates follow the services. */
    for (const Group *group = groups + count;
         --group > groups && (group->is_template || group->service);) {
        for (size_t i = 0; group->service && i < group->component_count; i++)
            if (group->components[i].type == type) return &group->components[i];
    }
    return NULL;
}

const void *orr_model_service(const OrrModel *model, const OrrComponentType *type) {
    const Component *found = find_service(model->groups, model->group_count, type);
    return found ? starting_struct(found) : NULL;
}

OrrLink orr_service_link(const OrrSetup *setup, const OrrComponentType *service) {
    const OrrBuilder *builder = setup->builder;
    const Component *found = find_service(builder->groups, builder->entities.count, service);
    if (!found) return (OrrLink){0};
    return (OrrLink){found->group->first, found->group->count, found->handler, found->handler};
}
