/* Events between sites. */
#ifndef KERNEL_CROSSING_H
#define KERNEL_CROSSING_H

#include "kernel/worker.h"

#include <orrery/site.h>

/* The least delay of a crossing, in ticks: at least 1, and ORR_NEVER if there can be none. */
static inline OrrTime crossing_lookahead(const OrrModel *model) {
    if (!model->is_site) return ORR_NEVER;
    return model->lookahead > 1 ? model->lookahead : 1;
}

/* A site's route: an event for a remote entity becomes an effect, and the others pass. */
void cross_or_route(Worker *worker, Event *event);

/* Fills in all of an event but its payload. False, with an error, if it is none that this site
 * could be sent. */
bool crossing_arrive(const OrrModel *model, const OrrCrossing *crossing, Event *head,
                     OrrError *error);

OrrKey key_to_public(const Key *key);
Key key_from_public(const OrrKey *key);

#endif
