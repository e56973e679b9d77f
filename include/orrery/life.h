/* Entities that are created and removed during a run.
 *
 * An entity with `template: true` has no members at the start. A component that will create some
 * names one of the template's components in a link field, and says in `prepare` how many:
 *
 *     {ORR_FIELD(Launcher, fires), .event = "launch"}
 *     orr_reserve_entities(setup, &self->fires, self->rounds, &self->magazine);
 *     ...
 *     OrrPort missile = orr_create(sim, &self->magazine, self->delay, &aim, sizeof aim);
 *
 * An event to an entity that has not been created yet, or has been removed, is dropped. Entities
 * that can come and go have a component `life`, whose metrics count all this. */
#ifndef ORRERY_LIFE_H
#define ORRERY_LIFE_H

#include <orrery/component.h>

/* The entities that a component may still create. It lies in the component's struct. */
typedef struct OrrReserve {
    uint32_t left;
    uint32_t reservation;
} OrrReserve;

/* Lets each member of this component's group create `count` entities over the whole run. `target`
 * is bound to an event of a template's component. Each takes the room of its components' structs
 * from the start. */
ORR_API bool orr_reserve_entities(OrrSetup *setup, const OrrLink *target, int64_t count,
                                  OrrReserve *reserve);

/* Creates an entity after `delay`, which is at least this entity's lookahead: its components start,
 * and the target's event then gets the payload. Returns that event's port; with its `entity`, the
 * `handler` of any other link into the template makes a port too. The new entity's identity, and so
 * its random numbers, follow from its creator and from how many that has made. */
ORR_API OrrPort orr_create(OrrContext *sim, OrrReserve *reserve, OrrTime delay, const void *payload,
                           size_t size);

/* Removes this entity once it has settled in this tick. Its `finish` functions are called then, and
 * what they send to other entities arrives. Its statistics stand as they are, and its levels count
 * as 0 from then on. The entity is a template's, or has a component whose type says `.removes`. */
ORR_API void orr_remove(OrrContext *sim);

/* In `finish`: whether it is the entity that ends, rather than the run. */
ORR_API bool orr_is_removed(const OrrContext *sim);

ORR_API const OrrComponentType orr_life_type;

#endif
