/* A run that is one site of a larger simulation. The entities of the other sites are `remote` in
 * its model (see OrrEntitySpec). They do not run, their metrics are NaN, and an event that is sent
 * to one leaves as a committed effect of the kind ORR_EFFECT_CROSSING. If every site admits what
 * the others send to it, their results together are those of one process, bit for bit. */
#ifndef ORRERY_SITE_H
#define ORRERY_SITE_H

#include <orrery/run.h>

/* An event's place in the order of all events; they compare in this order. */
typedef struct OrrKey {
    OrrTime time;
    int32_t priority;
    uint32_t step; /* 0 in a crossing, which takes at least one tick */
    uint64_t sender;
    OrrTime sent_at;
    uint32_t count; /* of the sender's sends in that tick */
} OrrKey;

typedef enum OrrCrossingKind {
    ORR_CROSSING_SEND,
    ORR_CROSSING_CREATE, /* from orr_create */

    /* From ORR_ASK. These payloads begin with the kernel's own note of who asks, which holds an
     * address in that site's memory. */
    ORR_CROSSING_ASK,
    ORR_CROSSING_ANSWER,
} OrrCrossingKind;

/* OrrEffect.data. The effect's `source` is the component that sent it. */
typedef struct OrrCrossing {
    OrrKey key;
    OrrPort to;
    OrrCrossingKind kind;
    uint32_t size;
    unsigned char payload[] __attribute__((aligned(16)));
} OrrCrossing;

/* Adds an event from another site, later than the committed time. */
ORR_API bool orr_run_admit(OrrRun *run, const OrrCrossing *crossing, OrrError *error);

/* Unless something is injected or admitted, no event before the time that this returns calls
 * orr_emit, stops or fails, and no crossing is due less than the model's lookahead, or a tick,
 * after it. It is later than the committed time, and ORR_NEVER if nothing of the kind is left;
 * otherwise a run without `until` has an event then or later. It runs events speculatively to find
 * out, but not beyond `limit`, and not for long; nothing of that commits. `stride` is how far the
 * caller could go at a time without knowing. */
ORR_API OrrTime orr_run_horizon(OrrRun *run, OrrTime limit, OrrTime stride);

/* The key of the event at which a stop or an error has committed; false if none has. The kind of
 * `error` is ORR_ERROR_NONE after a stop. */
ORR_API bool orr_run_halted(OrrRun *run, OrrKey *key, OrrError *error);

/* Another site has stopped at this key, which is later than the committed time: runs the events
 * before it, and ends as if stopped there, or with that site's `error` unless that is NULL. */
ORR_API void orr_run_halt_at(OrrRun *run, const OrrKey *key, const OrrError *error);

/* The time of the last event that has committed here, or 0. */
ORR_API OrrTime orr_run_last_event(const OrrRun *run);

/* In a model without `until`, the statistics end at the last event of any site: this one. */
ORR_API void orr_run_end_at(OrrRun *run, OrrTime time);

/* The digest of the whole, from the sums of the sites' OrrResult.digest_parts. */
ORR_API uint64_t orr_join_digest(OrrDigestParts sums);

#endif
