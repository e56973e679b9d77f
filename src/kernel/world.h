/* The entities of one run that live in this process: a range of the model's entity numbers. */
#ifndef KERNEL_WORLD_H
#define KERNEL_WORLD_H

#include "kernel/budget.h"
#include "kernel/entity.h"

#include <orrery/run.h>

typedef struct World {
    const OrrModel *model;
    uint64_t seed; /* the run's seed and replication */
    uint32_t first;
    uint32_t end;
    size_t bytes;
    uintptr_t slab; /* where entity 0 would lie */
    bool profile;
    bool detail;
    bool watched;
    const OrrTable *ended_tables[ORR_MAX_ENDED_TABLES]; /* NULL after the last */
} World;

/* False if the slab does not fit. Its entities have no state until world_prepare_entity. */
bool world_create(World *world, const OrrModel *model, Budget *budget, uint32_t first,
                  uint32_t end);

/* Gives an entity its starting state and seeds its distributions. */
void world_prepare_entity(const World *world, const Group *group, uint32_t number);

const Group *world_group(const OrrModel *model, uint32_t number);
uint64_t world_identity(const Group *group, uint32_t number);

static inline Entity *entity_at(uintptr_t slab, size_t offset) {
    return (Entity *)(slab + offset); /* NOLINT(performance-no-int-to-ptr) */
}

static inline Entity *world_entity(const World *world, const Group *group, uint32_t number) {
    return entity_at(world->slab, group->slab_offset + (number - group->first) * group->stride);
}

/* Calls `visit` for each entity in this process, in the order of their numbers. */
typedef void EntityVisitor(void *context, const Group *group, uint32_t number, Entity *entity);
void world_visit(const World *world, EntityVisitor *visit, void *context);

OrrStream world_stream(const World *world, const Entity *entity, uint64_t name);

/* Whether the entity has made a stream, or drawn from a distribution that is random. */
bool world_entity_is_random(const World *world, const Group *group, const Entity *entity);

/* Writes "group[3]", or with a component "group[3].component", and returns `buffer`. */
const char *world_name(const Group *group, uint32_t number, const Component *component,
                       char *buffer, size_t size);

#endif
