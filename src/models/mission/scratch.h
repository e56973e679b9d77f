/* Room for the work of one call: on the stack if little is needed, or else in the arena. */
#ifndef MODELS_MISSION_SCRATCH_H
#define MODELS_MISSION_SCRATCH_H

#include <orrery/context.h>

/* `local` is an array of the caller's. What this gives is not zeroed. */
#define TAKE_SCRATCH(sim, local, count)                                                            \
    ((count) <= sizeof(local) / sizeof *(local) ? (local)                                          \
                                                : orr_allocate(sim, (count) * sizeof *(local)))

static inline void leave_scratch(OrrContext *sim, const void *local, void *taken) {
    if (taken != local) orr_free(sim, taken);
}

#endif
