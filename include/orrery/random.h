/* Random numbers. A stream is named: it is seeded from (seed, replication, entity, component,
 * name), so no change elsewhere in a model changes its draws. */
#ifndef ORRERY_RANDOM_H
#define ORRERY_RANDOM_H

#include <orrery/context.h>

/* xoroshiro128++. Keep it in the component's struct, so that it rolls back. */
typedef struct OrrStream {
    uint64_t state[2];
} OrrStream;

/* The running component's stream of this name, at its beginning: call it once, in `start`. */
ORR_API OrrStream orr_stream(const OrrContext *sim, const char *name);

/* A distribution's shape and parameters; it belongs to the model. */
typedef struct OrrLaw OrrLaw;

/* A field that the scenario fills in. It has its own stream, named after the field. */
typedef struct OrrDistribution {
    const OrrLaw *law; /* NULL if the field was left out */
    OrrStream stream;
    uint64_t position; /* in a sequence */
} OrrDistribution;

#endif
