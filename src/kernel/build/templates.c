/* Templates: groups whose members are created during a run. They are numbered after all others,
 * once every `prepare` has said how many it may create. */
#include "kernel/build/builder.h"

#include "base/fail.h"
#include "base/hash.h"

#include <orrery/life.h>

#include <stdlib.h>

bool put_templates_last(OrrBuilder *builder) {
    size_t count = builder->entities.count;
    EntityDraft *next = builder->entities.items;
    const EntityDraft *drafts = region_copy(&builder->scratch, next, count * sizeof *next);
    if (!drafts) return fail_memory(&builder->error);
    for (int templates = 0; templates <= 1; templates++) {
        for (size_t i = 0; i < count; i++) {
            if (drafts[i].spec.is_template == templates) *next++ = drafts[i];
        }
    }
    const EntityDraft *first = builder->entities.items;
    return count == 0 || !(first->spec.is_template || first->service) ||
           FAIL_INPUT(&builder->error, drafts->spec.place,
                      "every entity is a template, so none exists to create them; add one");
}

bool orr_reserve_entities(OrrSetup *setup, const OrrLink *target, int64_t count,
                          OrrReserve *reserve) {
    OrrModel *model = setup->builder->model;
    const Handler *handler = &model->handlers[target->count ? target->handler : 0];
    if (!handler->run) {
        return orr_reject_at(setup, ORR_AT(*target),
                             "this names no event of an entity to create; name a component of one "
                             "that has `template: true`");
    }
    const Group *group = handler->component->group;
    if (!group->is_template) {
        return orr_reject_at(setup, ORR_AT(*target),
                             "'%s' exists from the start, so it cannot be created; give that "
                             "entity `template: true`",
                             group->name);
    }
    if (count < 0 || count > MAX_ENTITIES) {
        return orr_reject(setup, NULL, "cannot create %lld entities; it may create 0 to %d",
                          (long long)count, MAX_ENTITIES);
    }
    /* A component may reserve several times, and each reservation has a name of its own. */
    size_t ordinal = setup->builder->sorted[setup->component->index]->reservation_count++;
    uint64_t name = hash_pair(hash_pair(setup->component->name_hash, group->name_hash), ordinal);
    *reserve = (OrrReserve){(uint32_t)count, (uint32_t)model->reservations.count + 1};
    return ARRAY_PUSH(&model->reservations, (Reservation){setup->component, group, name,
                                                          target->handler, (uint32_t)count}) ||
           fail_memory(&setup->builder->error);
}

/* By template, and then so that the order of a file changes no member's number. */
static int compare_reservations(const void *first_pointer, const void *second_pointer) {
    const Reservation *first = *(Reservation *const *)first_pointer;
    const Reservation *second = *(Reservation *const *)second_pointer;
    if (first->target != second->target) return first->target < second->target ? -1 : 1;
    int order = strcmp(first->creator->group->name, second->creator->group->name);
    return order ? order : (first > second) - (first < second);
}

static bool refuse_size(OrrBuilder *builder, const Reservation *reservation) {
    return orr_reject(&(OrrSetup){builder, reservation->creator}, NULL,
                      "with all that it may create of '%s' the model has more than %d entities; "
                      "create fewer",
                      reservation->target->name, MAX_ENTITIES);
}

/* Until then a template's count is 0 while its creators are being counted. */
static bool count_members(OrrBuilder *builder, Group *group) {
    if (!group->is_template || group->counted) return true;
    group->count = 0;
    uint64_t total = 0;
    for (size_t i = 0; i < group->reservation_count; i++) {
        Reservation *reservation = group->reservations[i];
        Group *creators = builder->groups + (reservation->creator->group - builder->groups);
        if (creators->count == 0) {
            return orr_reject(&(OrrSetup){builder, reservation->creator}, NULL,
                              "'%s' would create its own kind without end; let an entity that "
                              "exists from the start create them",
                              group->name);
        }
        if (!count_members(builder, creators)) return false;
        reservation->first = (uint32_t)total;
        total += (uint64_t)creators->count * reservation->each;
        if (total > MAX_ENTITIES) return refuse_size(builder, reservation);
    }
    group->count = total ? (uint32_t)total : 1;
    group->counted = true;
    return true;
}

static bool list_reservations(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    size_t count = model->reservations.count;
    Reservation **sorted = region_allocate(&model->region, count * sizeof(Reservation *));
    if (!sorted) return fail_memory(&builder->error);
    for (size_t i = 0; i < count; i++) sorted[i] = &model->reservations.items[i];
    qsort(sorted, count, sizeof(Reservation *), compare_reservations);
    for (size_t i = 0; i < count; i++) {
        Group *group = builder->groups + (sorted[i]->target - builder->groups);
        if (group->reservation_count++ == 0) group->reservations = &sorted[i];
    }
    return true;
}

bool number_templates(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    if (!list_reservations(builder)) return false;
    for (Group *group = builder->groups; group < builder->groups + model->group_count; group++) {
        if (!group->is_template) continue;
        if (!count_members(builder, group)) return false;
        group->first = model->entity_count;
        model->entity_count += group->count;
        for (size_t i = 0; i < group->reservation_count; i++) {
            if (model->entity_count > MAX_ENTITIES)
                return refuse_size(builder, group->reservations[i]);
            group->reservations[i]->first += group->first;
        }
    }
    return true;
}
