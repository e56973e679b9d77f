/* Entities that come and go. All are numbered and laid out before the run; those that do not exist
 * at the moment have an `absence`, which turns every event to them into a rare one. */
#ifndef KERNEL_LIFE_H
#define KERNEL_LIFE_H

#include "kernel/worker.h"

#include <orrery/life.h>

typedef struct Life {
    OrrCounter created;
    OrrCounter removed;
    OrrCounter dropped;
    OrrLevel alive;
} Life;

static inline Life *life_of(const Group *group, Entity *entity) {
    return (Life *)(void *)((unsigned char *)entity + group->life->offset);
}

/* The settling call that removes the entity, after all others. */
#define REMOVAL_CALL UINT64_MAX

void life_end(Worker *worker);

/* Runs an EVENT_CREATE, or any event of an absent entity. */
void life_take_event(Worker *worker, Event *event);

#endif
