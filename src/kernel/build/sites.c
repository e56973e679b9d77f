/* What a model has for the sake of other sites: stand-ins, agreed components and terms. */
#include "kernel/build/builder.h"

#include "base/fail.h"

#include <orrery/payload.h>

#include <string.h>

void builder_agree(OrrBuilder *builder) {
    if (builder && builder->error.kind == ORR_ERROR_NONE)
        builder->components.items[builder->components.count - 1].agreed = true;
}

void builder_assign(OrrBuilder *builder, const void *federate) {
    static const OrrComponentType nothing = {"elsewhere", .lookahead = orr_sends_nothing};
    if (!builder || builder->error.kind != ORR_ERROR_NONE) return;
    EntityDraft *entity = &builder->entities.items[builder->entities.count - 1];
    builder->model->has_links = true;
    entity->federate = federate;
    entity->stand_in = entity->spec.remote;
    if (entity->component_count == 0)
        orr_add_component(builder, &(OrrComponentSpec){nothing.name, &nothing});
}

static const Group *find_host(const OrrBuilder *builder, const Group *group) {
    const char *asker = builder->entities.items[group - builder->groups].asker;
    if (asker) return map_find(&builder->model->group_names, asker)->pointer;
    return group->reservation_count ? group->reservations[0]->creator->group : builder->groups;
}

void place_followers(OrrBuilder *builder) {
    size_t count = builder->model->group_count;
    for (Group *group = builder->groups; group < builder->groups + count; group++) {
        const Group *host = group;
        /* A template may ask for a service that creates it. */
        for (size_t i = 0; i < count && (host->service || host->is_template); i++)
            host = find_host(builder, host);
        group->host = host->service || host->is_template ? builder->groups : host;
        group->remote |= group->host->remote;
    }
}

bool orr_add_term(OrrSetup *setup, const char *kind, const char *name, uint32_t number) {
    return ARRAY_PUSH(&setup->builder->model->terms, (NamedTerm){kind, name, number}) ||
           fail_memory(&setup->builder->error);
}

const char *orr_agreed_term(const OrrSetup *setup, const char *kind, size_t index) {
    const OrrPair *terms = setup->builder->terms ? setup->builder->terms->pairs : NULL;
    for (size_t i = 0; terms && i < setup->builder->terms->count; i++) {
        const OrrValue *names = terms[i].value;
        if (strcmp(terms[i].key, kind) != 0) continue;
        if (names->kind == ORR_VALUE_TEXT) return index == 0 ? names->text : NULL;
        return index < names->count ? names->items[index]->text : NULL;
    }
    return NULL;
}

bool orr_is_agreed(const OrrSetup *setup, const OrrLink *link) {
    return link->count && setup->builder->model->handlers[link->component].component->agreed;
}
