/* What the type `witness` emits. */
#ifndef TESTS_MISSION_MODELS_WITNESS_H
#define TESTS_MISSION_MODELS_WITNESS_H

#include <orrery/mission.h>

/* On the channel "motion", whenever that changes. */
typedef struct Moved {
    uint32_t entity;
    size_t count;
    OrrSegment segments[2];
} Moved;

/* On "scan", with the targets that were detected; on "held", every second, with the proxies of the
 * witness's own subscription. */
typedef struct Seen {
    uint32_t entity;
    OrrTime period;
    uint64_t targets; /* a bit for each entity */
} Seen;

#endif
