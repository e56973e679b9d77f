/* The context that every handler is given: the clock, errors, stopping and the entity's memory. */
#ifndef ORRERY_CONTEXT_H
#define ORRERY_CONTEXT_H

#include <orrery/error.h>

#include <stdint.h>

/* A time or a duration in ticks: 1 ns each, unless the model sets another resolution. */
typedef int64_t OrrTime;

#define ORR_NEVER INT64_MAX

/* time + duration, or ORR_NEVER if that is beyond all times. */
static inline OrrTime orr_time_after(OrrTime time, OrrTime duration) {
    OrrTime sum;
    if (__builtin_expect(duration == ORR_NEVER, 0)) return ORR_NEVER;
    if (__builtin_expect(__builtin_add_overflow(time, duration, &sum), 0)) return ORR_NEVER;
    return sum;
}

/* Valid during one call of a handler. The members serve the inline functions of these headers; a
 * model uses those. */
typedef struct OrrContext {
    OrrTime now;
    OrrTime warmup;      /* time averages start here */
    OrrTime counts_from; /* the first tick whose observations count */
    double ticks_per_second;
    uint32_t entity;
    uint32_t component;
    int resume_point;
    int outcome;
    bool detail;
    bool watched;
    bool changes; /* either of those, for the hottest paths */
} OrrContext;

/* Raises a model error and leaves the handler at once. The run ends at this event, if it commits.
 * The kernel adds the component's name and the time to the message. */
ORR_API ORR_NO_RETURN void orr_fail(OrrContext *sim, const char *format, ...) ORR_PRINTF(2, 3);

/* Ends the run after this event, if it commits. The handler goes on to its end. */
ORR_API void orr_stop(OrrContext *sim);

static inline OrrTime orr_now(const OrrContext *sim) { return sim->now; }

ORR_API ORR_NO_RETURN void orr_fail_duration(OrrContext *sim, double seconds);

/* The nearest number of ticks. A negative, NaN or overflowing duration is a model error. */
static inline OrrTime orr_seconds(OrrContext *sim, double seconds) {
    double ticks = seconds * sim->ticks_per_second;
    if (__builtin_expect(!(ticks >= 0 && ticks < 0x1p63), 0)) orr_fail_duration(sim, seconds);
    /* Just under a half, so that the sum itself is never rounded up to the next whole number. */
    return (OrrTime)(ticks + 0x1.fffffffffffffp-2);
}

static inline double orr_to_seconds(const OrrContext *sim, OrrTime ticks) {
    return (double)ticks / sim->ticks_per_second;
}

/* This entity's position among those made by one `count`, and how many they are. */
ORR_API uint32_t orr_entity_index(const OrrContext *sim);
ORR_API uint32_t orr_entity_count(const OrrContext *sim);

/* Writes the running component's full name, such as "plant[3].lathe", and returns `buffer`. */
ORR_API const char *orr_component_name(const OrrContext *sim, char *buffer, size_t size);

/* The same for any entity of the model, such as a port's: "plant[3]". */
ORR_API const char *orr_entity_name(const OrrContext *sim, uint32_t entity, char *buffer,
                                    size_t size);

/* Memory in the entity's arena: zeroed, aligned to 16 bytes, rolled back with the entity and gone
 * with the run. It never moves, and is never NULL. All that a component changes must lie in its
 * struct or here, never behind malloc. Another entity must not be given a pointer to it. */
ORR_API void *orr_allocate(OrrContext *sim, size_t size);
ORR_API void *orr_reallocate(OrrContext *sim, void *block, size_t size);
ORR_API void orr_free(OrrContext *sim, void *block);

#endif
