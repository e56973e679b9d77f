/* A drifting clock, in whole numbers, so that reading it and planning by it always agree. */
#ifndef MODELS_REALTIME_CLOCK_H
#define MODELS_REALTIME_CLOCK_H

#include <orrery/context.h>

enum { DRIFT_BITS = 60 };

typedef struct Clock {
    int64_t drift; /* in units of 2^-DRIFT_BITS */
    OrrTime offset;
} Clock;

/* The nearest number of ticks to a duration that is not negative, or ORR_NEVER. */
static inline OrrTime nearest_ticks(double ticks) {
    return ticks < 0x1p63 ? (OrrTime)(ticks + 0x1.fffffffffffffp-2) : ORR_NEVER;
}

static inline OrrTime clock_read(Clock clock, OrrTime now) {
    if (__builtin_expect(clock.drift != 0, 0)) {
        __int128_t half = (__int128_t)1 << (DRIFT_BITS - 1);
        now = orr_time_after(now, (OrrTime)(((__int128_t)now * clock.drift + half) >> DRIFT_BITS));
    }
    return orr_time_after(now, clock.offset);
}

/* The first true time at which the clock reads `local` or more. It may be negative. */
static inline OrrTime clock_reaches(Clock clock, OrrTime local) {
    if (local == ORR_NEVER) return ORR_NEVER;
    OrrTime elapsed = orr_time_after(local, -clock.offset);
    if (__builtin_expect(clock.drift == 0, 1)) return elapsed;
    __int128_t one = (__int128_t)1 << DRIFT_BITS;
    __int128_t rate = one + clock.drift;
    __int128_t time = (elapsed * one - one / 2 + rate - 1) / rate;
    return time < ORR_NEVER ? (OrrTime)time : ORR_NEVER;
}

#endif
