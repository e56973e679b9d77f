/* Moving a linear system on, by the powers of two in an interval or by one kept transition. */
#include "models/dynamics/solver/exponential.h"

/* An interval gets its own transition when it comes up for the third time. The table starts afresh
 * once it has seen so many intervals. */
enum { TABLE_BITS = 6, TABLE_SIZE = 1 << TABLE_BITS, MOST_INTERVALS = 48, SIGHTINGS_TO_KEEP = 3 };

typedef struct Interval {
    OrrTime ticks;
    double *transition;
} Interval;

struct Intervals {
    Interval entries[TABLE_SIZE];
    uint8_t sightings[TABLE_SIZE];
    size_t count;
};

static inline __attribute__((always_inline)) bool
apply_of_width(const Exponential *plan, const double *transition, double *frame, size_t width) {
    size_t states = plan->states;
    size_t integrals = plan->integrals;
    double *values = frame + FIRST_STATE;
    double z[width + 1];
#pragma GCC unroll 6
    for (size_t j = 0; j < width; j++) z[j] = values[j < states ? j : j + integrals];
    double check = 0;
    for (size_t i = 0; i < states; i++, transition += width) {
        double change = 0;
#pragma GCC unroll 6
        for (size_t j = 0; j < width; j++) change += transition[j] * z[j];
        values[i] += change;
        check += values[i] * 0;
    }
    for (size_t i = states; i < states + integrals; i++, transition += width * width) {
        /* Q is symmetric. */
        double change = 0;
#pragma GCC unroll 6
        for (size_t j = 0; j < width; j++) {
            double row = 0.5 * transition[j * width + j] * z[j];
#pragma GCC unroll 6
            for (size_t k = 0; k < j; k++) row += transition[j * width + k] * z[k];
            change += row * z[j];
        }
        values[i] += 2 * change;
        check += values[i] * 0;
    }
    return check == 0;
}

/* Small plants are the rule, and loops of a known length are several times as fast. */
static bool apply(const Exponential *plan, const double *transition, double *frame) {
    switch (plan->width) {
    case 2:
        return apply_of_width(plan, transition, frame, 2);
    case 3:
        return apply_of_width(plan, transition, frame, 3);
    case 4:
        return apply_of_width(plan, transition, frame, 4);
    case 5:
        return apply_of_width(plan, transition, frame, 5);
    case 6:
        return apply_of_width(plan, transition, frame, 6);
    default:
        return apply_of_width(plan, transition, frame, plan->width);
    }
}

static const double *lowest_power(const Exponential *plan, OrrTime ticks) {
    return plan->powers + (size_t)__builtin_ctzll((uint64_t)ticks) * plan->size;
}

OrrTime leap(const Exponential *plan, double *frame, OrrTime ticks) {
    for (OrrTime left = ticks; left;) {
        OrrTime part = left / 2 >= plan->longest ? plan->longest : left & -left;
        left -= part;
        if (!apply(plan, lowest_power(plan, part), frame)) return ticks - left;
    }
    return 0;
}

static double *make_transition(OrrContext *sim, const Exponential *plan, OrrTime ticks) {
    size_t size = plan->size * sizeof(double);
    double *transition = orr_allocate(sim, size);
    double *before = orr_allocate(sim, size + plan->width * plan->width * sizeof(double));
    for (; ticks; ticks &= ticks - 1) {
        memcpy(before, transition, size);
        chain_transitions(plan, before, lowest_power(plan, ticks), transition, before + plan->size);
    }
    orr_free(sim, before);
    return transition;
}

static size_t find_interval(const Intervals *table, OrrTime ticks) {
    size_t place = (uint64_t)ticks * 0x9e3779b97f4a7c15U >> (64 - TABLE_BITS);
    while (table->entries[place].ticks != ticks && table->entries[place].ticks)
        place = (place + 1) % TABLE_SIZE;
    return place;
}

static __attribute__((noinline)) OrrTime leap_anew(OrrContext *sim, const Exponential *plan,
                                                   double *frame, OrrTime ticks, Intervals *table) {
    if (ticks / 2 >= plan->longest) return leap(plan, frame, ticks);
    if (table->count == MOST_INTERVALS) {
        for (size_t i = 0; i < TABLE_SIZE; i++)
            if (table->entries[i].transition) orr_free(sim, table->entries[i].transition);
        *table = (Intervals){0};
    }
    size_t place = find_interval(table, ticks);
    table->entries[place].ticks = ticks;
    table->count += !table->sightings[place]++;
    if (table->sightings[place] == SIGHTINGS_TO_KEEP)
        table->entries[place].transition = make_transition(sim, plan, ticks);
    return leap(plan, frame, ticks);
}

OrrTime leap_often(OrrContext *sim, const Exponential *plan, double *frame, OrrTime ticks,
                   Intervals **intervals) {
    if (!*intervals) *intervals = orr_allocate(sim, sizeof **intervals);
    const double *transition = (*intervals)->entries[find_interval(*intervals, ticks)].transition;
    if (!transition) return leap_anew(sim, plan, frame, ticks, *intervals);
    return apply(plan, transition, frame) ? 0 : ticks;
}
