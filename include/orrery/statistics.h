/* Statistics that a component keeps in its struct and lists in its table of metrics. They start
 * zeroed, have a bounded size, and leave out the warm-up by themselves: what happens at the very
 * tick at which a warm-up ends belongs to the warm-up. */
#ifndef ORRERY_STATISTICS_H
#define ORRERY_STATISTICS_H

#include <orrery/context.h>

#include <string.h>

/* How often something happened. */
typedef struct OrrCounter {
    int64_t total;
} OrrCounter;

static inline void orr_count(const OrrContext *sim, OrrCounter *counter, int64_t amount) {
    if (sim->now >= sim->counts_from) counter->total += amount;
}

/* Observations, such as waiting times: their number, sum, mean, deviation and range. */
typedef struct OrrTally {
    int64_t count;
    double origin; /* the first value; the sums are taken around it, which keeps their precision */
    double sum;
    double squares;
    double min;
    double max;
} OrrTally;

static inline void orr_tally(const OrrContext *sim, OrrTally *tally, double value) {
    if (sim->now < sim->counts_from) return;
    if (__builtin_expect(tally->count++ == 0, 0)) tally->origin = tally->min = tally->max = value;
    double offset = value - tally->origin;
    tally->sum += offset;
    tally->squares += offset * offset;
    tally->min = value < tally->min ? value : tally->min;
    tally->max = value > tally->max ? value : tally->max;
}

/* Bins of equal relative width, 64 to each power of two, for magnitudes of one sign. While `length`
 * is 0 there are no counts, only a sorted list of the bins of the first few values. */
typedef struct OrrBins {
    union {
        int64_t *counts;
        uint16_t *listed;
    };
    union {
        uint32_t first;
        uint32_t listed_count;
    };
    uint32_t length;
} OrrBins;

/* A tally that also gives quantiles, each within 0.8% of the true one. Magnitudes under 2^-64 count
 * as 0 and those over 2^64 as 2^64; past 60 values, it takes 512 bytes for each power of two in
 * between. */
typedef struct OrrHistogram {
    OrrTally tally;
    OrrBins positive;
    OrrBins negative;
} OrrHistogram;

/* For orr_observe: counts a value in its bin, which may not exist yet, and not in the tally. */
ORR_API void orr_add_to_bin(OrrContext *sim, OrrHistogram *histogram, double value, int64_t count);

/* Among the positive bins; at least their `length` if the value has none. */
static inline uint32_t orr_bin_of(const OrrHistogram *histogram, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint32_t)(bits >> 46) - histogram->positive.first;
}

static inline void orr_observe(OrrContext *sim, OrrHistogram *histogram, double value) {
    if (sim->now < sim->counts_from) return;
    orr_tally(sim, &histogram->tally, value);
    uint32_t bin = orr_bin_of(histogram, value);
    if (bin < histogram->positive.length) {
        histogram->positive.counts[bin]++;
    } else if (value != 0) {
        orr_add_to_bin(sim, histogram, value, 1);
    }
}

/* The part of the time from `since` until now that lies after the warm-up. */
static inline OrrTime orr_measured_since(const OrrContext *sim, OrrTime since) {
    OrrTime from = since > sim->warmup ? since : sim->warmup;
    return sim->now > from ? sim->now - from : 0;
}

/* A value that holds until it is changed, such as a queue's length: its time average and range. A
 * value that is replaced within the same tick does not count. */
typedef struct OrrLevel {
    double value;
    OrrTime since;
    double area;
    double min;
    double max;
} OrrLevel;

static inline void orr_set_level(const OrrContext *sim, OrrLevel *level, double value) {
    OrrTime held = orr_measured_since(sim, level->since);
    if (held > 0) {
        if (__builtin_expect(level->since <= sim->warmup, 0))
            level->min = level->max = level->value;
        level->area += level->value * (double)held;
        level->min = level->value < level->min ? level->value : level->min;
        level->max = level->value > level->max ? level->value : level->max;
    }
    level->since = sim->now;
    level->value = value;
}

/* Its value times the seconds for which it held, added up since the warm-up. */
static inline double orr_level_seconds(const OrrContext *sim, const OrrLevel *level) {
    double held = (double)orr_measured_since(sim, level->since);
    return (level->area + level->value * held) / sim->ticks_per_second;
}

static inline void orr_change_level(const OrrContext *sim, OrrLevel *level, double change) {
    orr_set_level(sim, level, level->value + change);
}

#endif
