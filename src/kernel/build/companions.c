/* Adding the components that others ask for, one to an entity. */
#include "kernel/build/builder.h"

#include "base/fail.h"

#include <orrery/life.h>

#include <stdlib.h>
#include <string.h>

/* Adds a companion of `asking` to the entity whose drafts are the last, unless it has one. */
static bool add_companion(OrrBuilder *builder, EntityDraft *entity, OrrComponentSpec asking,
                          const OrrComponentType *type) {
    const ComponentDraft *drafts = builder->components.items + entity->first_component;
    const ComponentDraft *namesake = NULL;
    for (size_t i = 0; i < entity->component_count; i++) {
        if (drafts[i].spec.type == type) return true;
        if (strcmp(drafts[i].spec.name, type->name) == 0) namesake = &drafts[i];
    }
    if (namesake)
        return FAIL_INPUT(&builder->error, namesake->spec.place,
                          "the name '%s' is taken by a component that comes with every '%s'; "
                          "rename this one",
                          type->name, asking.type->name);
    OrrPlace place = entity->spec.place.line ? entity->spec.place : asking.place;
    entity->component_count++;
    return ARRAY_PUSH(&builder->components, (ComponentDraft){{type->name, type, NULL, place}}) ||
           fail_memory(&builder->error);
}

static bool add_escorts(OrrBuilder *builder, EntityDraft *entity, OrrComponentSpec host) {
    for (size_t i = 0; i < builder->services.count; i++) {
        const OrrServiceSpec *service = &builder->services.items[i].spec;
        if (service->host == host.type && !add_companion(builder, entity, host, service->escort))
            return false;
    }
    return true;
}

static bool accompany(OrrBuilder *builder, EntityDraft *entity, const ComponentDraft *drafts) {
    drafts += entity->first_component;
    entity->first_component = builder->components.count;
    for (size_t i = 0; i < entity->component_count; i++)
        if (!ARRAY_PUSH(&builder->components, drafts[i])) return fail_memory(&builder->error);
    if (entity->stand_in) return true;
    Map seen = {0};
    bool valid = true;
    for (size_t i = entity->first_component; valid && i < builder->components.count; i++) {
        OrrComponentSpec spec = builder->components.items[i].spec;
        valid = add_escorts(builder, entity, spec);
        if (!valid || !spec.type->companion) continue;
        const char *name = spec.type->companion->name;
        valid = check_name(name, "a component type", spec.place, &builder->error);
        if (!valid || !name) break;
        bool added;
        valid = map_insert(&seen, name, &added)
                    ? !added || add_companion(builder, entity, spec, spec.type->companion)
                    : fail_memory(&builder->error);
    }
    map_free(&seen);
    for (size_t i = entity->first_component; valid && i < builder->components.count; i++) {
        OrrComponentSpec spec = builder->components.items[i].spec;
        if (entity->spec.is_template || spec.type->removes)
            return add_companion(builder, entity, spec, &orr_life_type);
    }
    return valid;
}

bool add_companions(OrrBuilder *builder) {
    ComponentDraft *drafts = builder->components.items;
    builder->components = (__typeof__(builder->components)){0};
    bool valid = true;
    for (size_t i = 0; valid && i < builder->entities.count; i++)
        valid = accompany(builder, &builder->entities.items[i], drafts);
    free(drafts);
    return valid;
}
