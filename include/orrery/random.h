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
ORR_API OrrStream orr_stream(OrrContext *sim, const char *name);

static inline uint64_t orr_random_bits(OrrStream *stream) {
    uint64_t first = stream->state[0];
    uint64_t sum = first + stream->state[1];
    uint64_t mixed = first ^ stream->state[1];
    stream->state[0] = (first << 49 | first >> 15) ^ mixed ^ (mixed << 21);
    stream->state[1] = mixed << 28 | mixed >> 36;
    return (sum << 17 | sum >> 47) + first;
}

/* At least 0 and less than 1. */
static inline double orr_uniform(OrrStream *stream) {
    return (double)(int64_t)(orr_random_bits(stream) >> 11) * 0x1p-53;
}

/* Each of 0 to `bound` - 1 with exactly the same probability; 0 if `bound` is 0. */
static inline uint64_t orr_below(OrrStream *stream, uint64_t bound) {
    __uint128_t product;
    do {
        product = (__uint128_t)orr_random_bits(stream) * bound;
    } while (__builtin_expect((uint64_t)product < bound, 0) && (uint64_t)product < -bound % bound);
    return (uint64_t)(product >> 64);
}

/* A position among `count` probabilities that add up to 1, such as a route's. It takes one draw. */
static inline size_t orr_pick(OrrStream *stream, const double *probabilities, size_t count) {
    double left = orr_uniform(stream);
    size_t picked = 0;
    for (size_t i = 0; i < count && left >= 0; i++) {
        if (probabilities[i] > 0) picked = i;
        left -= probabilities[i];
    }
    return picked;
}

/* The same for many choices, given the running totals of their weights. The last is above 0. */
static inline size_t orr_pick_by_totals(OrrStream *stream, const double *totals, size_t count) {
    double drawn = orr_uniform(stream) * totals[count - 1];
    size_t first = 0;
    for (; count > 1; count -= count / 2) {
        if (totals[first + count / 2 - 1] <= drawn) first += count / 2;
    }
    return first;
}

/* A ziggurat covers a density with layers of equal area. A draw picks a layer and a step along it;
 * most steps lie wholly under the density, and the rest take the slow path. */
enum { ORR_ZIGGURAT_LAYERS = 256 };

typedef struct OrrZiggurat {
    int64_t inner_steps[ORR_ZIGGURAT_LAYERS];
    double step[ORR_ZIGGURAT_LAYERS];
    double height[ORR_ZIGGURAT_LAYERS + 1]; /* of each layer's lower edge, then of the peak */
    double tail;                            /* where the tail begins, in layer 0 */
} OrrZiggurat;

ORR_API const OrrZiggurat orr_exponential_ziggurat;
ORR_API const OrrZiggurat orr_normal_ziggurat;
ORR_API double orr_exponential_edge(OrrStream *stream, size_t layer, double value);
ORR_API double orr_normal_edge(OrrStream *stream, size_t layer, double value);

/* With mean 1. */
static inline double orr_exponential(OrrStream *stream) {
    uint64_t bits = orr_random_bits(stream);
    size_t layer = bits % ORR_ZIGGURAT_LAYERS;
    int64_t steps = (int64_t)(bits >> 11);
    double value = (double)steps * orr_exponential_ziggurat.step[layer];
    if (__builtin_expect(steps < orr_exponential_ziggurat.inner_steps[layer], 1)) return value;
    return orr_exponential_edge(stream, layer, value);
}

/* With mean 0 and standard deviation 1. */
static inline double orr_normal(OrrStream *stream) {
    uint64_t bits = orr_random_bits(stream);
    size_t layer = bits % ORR_ZIGGURAT_LAYERS;
    int64_t steps = (int64_t)bits >> 10;
    double value = (double)steps * orr_normal_ziggurat.step[layer];
    if (__builtin_expect(__builtin_llabs(steps) < orr_normal_ziggurat.inner_steps[layer], 1))
        return value;
    return orr_normal_edge(stream, layer, value);
}

typedef enum OrrLawPath { ORR_LAW_OTHER, ORR_LAW_CONSTANT, ORR_LAW_EXPONENTIAL } OrrLawPath;

/* The head of a distribution's shape and parameters, which belong to the model. The members serve
 * the inline functions below. */
typedef struct OrrLaw {
    OrrLawPath path;
    OrrTime least_ticks;
    double mean;
    double mean_ticks; /* of an exponential */
    double least;
    double greatest;
} OrrLaw;

/* A field that the scenario fills in. It has its own stream, named after the field. */
typedef struct OrrDistribution {
    const OrrLaw *law; /* NULL if the field was left out; a draw is then a model error */
    OrrStream stream;
    uint64_t position; /* in a sequence */
    OrrTime ahead;     /* one more than the next exponential time, or 0 */
} OrrDistribution;

ORR_API OrrDistribution *orr_own_copy(OrrContext *sim, const OrrDistribution *shared);

/* The running entity's own copy of a distribution that lies in a list or map of one of its
 * components, or of a copy of one: orr_draw_time(sim, orr_own(sim, &step->time)). A distribution
 * in a component's struct is its own copy.
 *
 * A shared one has a stream of zeros, which no seed gives, and `position` says where its copy is.
 */
static inline OrrDistribution *orr_own(OrrContext *sim, const OrrDistribution *distribution) {
    bool shared = !(distribution->stream.state[0] | distribution->stream.state[1]);
    if (shared && distribution->law && distribution->law->path != ORR_LAW_CONSTANT)
        return orr_own_copy(sim, distribution);
    return (OrrDistribution *)distribution;
}

ORR_API double orr_draw_other(OrrContext *sim, OrrDistribution *distribution);
ORR_API OrrTime orr_draw_other_time(OrrContext *sim, OrrDistribution *distribution);

/* The next value, in SI units. */
static inline double orr_draw(OrrContext *sim, OrrDistribution *distribution) {
    const OrrLaw *law = distribution->law;
    if (law && law->path == ORR_LAW_EXPONENTIAL)
        return law->mean * orr_exponential(&distribution->stream);
    if (law && law->path == ORR_LAW_CONSTANT) return law->mean;
    return orr_draw_other(sim, distribution);
}

/* The next value of a field whose unit is "s", in ticks. An exponential time is drawn one call
 * ahead, so that the kernel can tell which event comes next without waiting for the arithmetic. */
static inline __attribute__((always_inline)) OrrTime orr_draw_time(OrrContext *sim,
                                                                   OrrDistribution *distribution) {
    const OrrLaw *law = distribution->law;
    OrrTime ahead = distribution->ahead;
    if (__builtin_expect(ahead != 0, 1)) {
        distribution->ahead =
            (OrrTime)(law->mean_ticks * orr_exponential(&distribution->stream) + 1.5);
        return ahead - 1;
    }
    if (law && law->path == ORR_LAW_CONSTANT) return law->least_ticks;
    return orr_draw_other_time(sim, distribution);
}

/* What the draws can be, in SI units, for `prepare` and `lookahead` functions. A side without a
 * bound is infinite. A field that was left out counts as the constant 0. */
static inline double orr_least(const OrrDistribution *distribution) {
    return distribution->law ? distribution->law->least : 0;
}

static inline double orr_greatest(const OrrDistribution *distribution) {
    return distribution->law ? distribution->law->greatest : 0;
}

static inline double orr_mean(const OrrDistribution *distribution) {
    return distribution->law ? distribution->law->mean : 0;
}

static inline bool orr_is_constant(const OrrDistribution *distribution) {
    return orr_least(distribution) == orr_greatest(distribution);
}

/* orr_draw_time never returns less. */
static inline OrrTime orr_least_time(const OrrDistribution *distribution) {
    return distribution->law ? distribution->law->least_ticks : 0;
}

#endif
