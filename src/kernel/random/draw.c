/* The samplers of all laws but the two that random.h draws inline. */
#include "kernel/random/law.h"

#include <math.h>

static const Law *law_of(OrrContext *sim, const OrrDistribution *distribution) {
    if (!distribution->law)
        orr_fail(sim, "drew from a distribution that was left out; give the field a value");
    return (const Law *)distribution->law;
}

/* A weighted mean of the lesser and the greater of two uniform draws is triangular (Stein and
 * Keblis), which saves the square root and a branch that no processor can predict. */
static inline double draw_triangular(const Law *law, OrrStream *stream) {
    double first = orr_uniform(stream);
    double second = orr_uniform(stream);
    double lesser = first < second ? first : second;
    double share = lesser + law->range.rising * fabs(first - second);
    return law->range.low + (law->range.high - law->range.low) * share;
}

/* Marsaglia and Tsang's method. A shape under 1 is drawn as shape + 1 and scaled down. */
static double draw_gamma(const Law *law, OrrStream *stream) {
    for (;;) {
        double normal = orr_normal(stream);
        double root = 1 + law->gamma.slope * normal;
        if (root <= 0) continue;
        double cube = root * root * root;
        double square = normal * normal;
        double test = orr_uniform(stream);
        if (test >= 1 - 0.0331 * square * square &&
            log(test) >= square / 2 + law->gamma.offset * (1 - cube + log(cube)))
            continue;
        double value = law->gamma.scale * law->gamma.offset * cube;
        return law->gamma.shape < 1 ? value * exp(-orr_exponential(stream) / law->gamma.shape)
                                    : value;
    }
}

static double draw_once(const Law *law, OrrStream *stream) {
    switch (law->kind) {
    case LAW_UNIFORM:
        return law->range.low + (law->range.high - law->range.low) * orr_uniform(stream);
    case LAW_TRIANGULAR:
        return draw_triangular(law, stream);
    case LAW_NORMAL:
        return law->bell.centre + law->bell.spread * orr_normal(stream);
    case LAW_LOGNORMAL:
        return exp(law->bell.centre + law->bell.spread * orr_normal(stream));
    case LAW_GAMMA:
        return draw_gamma(law, stream);
    default:
        return law->weibull.scale * pow(orr_exponential(stream), law->weibull.exponent);
    }
}

/* This is where a negative duration is drawn again. */
static double draw_continuous(const Law *law, OrrStream *stream) {
    for (;;) {
        double value = draw_once(law, stream);
        if (!(value < law->head.least))
            return value > law->head.greatest ? law->head.greatest : value;
    }
}

static const Outcome *draw_listed(const Law *law, OrrDistribution *distribution) {
    const Outcome *outcomes = law->list.outcomes;
    if (law->kind == LAW_SEQUENCE) return &outcomes[distribution->position++ % law->list.count];
    const Outcome *cell = &outcomes[orr_below(&distribution->stream, law->list.count)];
    if (law->kind == LAW_EMPIRICAL || orr_uniform(&distribution->stream) < cell->share) return cell;
    return &outcomes[cell->alias];
}

double orr_draw_other(OrrContext *sim, OrrDistribution *distribution) {
    const Law *law = law_of(sim, distribution);
    if (law->kind >= LAW_CHOICE) return draw_listed(law, distribution)->value;
    return draw_continuous(law, &distribution->stream);
}

/* The bound was converted more exactly than a double can be, and lookahead rests on it. */
static inline OrrTime to_ticks(OrrContext *sim, const Law *law, double seconds) {
    OrrTime ticks = orr_seconds(sim, seconds);
    return ticks < law->head.least_ticks ? law->head.least_ticks : ticks;
}

static __attribute__((noinline)) OrrTime draw_any_time(OrrContext *sim,
                                                       OrrDistribution *distribution) {
    const Law *law = law_of(sim, distribution);
    if (law->kind >= LAW_CHOICE) return draw_listed(law, distribution)->ticks;
    /* With such a mean, no draw that can happen overflows, and orr_draw_time need not check. */
    if (law->head.path == ORR_LAW_EXPONENTIAL && law->head.mean_ticks < 0x1p55) {
        distribution->ahead = 1;
        orr_draw_time(sim, distribution);
        return orr_draw_time(sim, distribution);
    }
    if (law->head.path == ORR_LAW_EXPONENTIAL) return orr_seconds(sim, orr_draw(sim, distribution));
    return to_ticks(sim, law, draw_continuous(law, &distribution->stream));
}

/* The usual law of a cycle time needs no call, and so no registers saved. */
OrrTime orr_draw_other_time(OrrContext *sim, OrrDistribution *distribution) {
    const Law *law = (const Law *)distribution->law;
    if (!law || law->kind != LAW_TRIANGULAR || law->range.low < law->head.least) {
        return draw_any_time(sim, distribution);
    }
    double value = draw_triangular(law, &distribution->stream);
    return to_ticks(sim, law, value > law->head.greatest ? law->head.greatest : value);
}
