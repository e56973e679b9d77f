/* Rows that several stations' tables of metrics share. */
#ifndef MODELS_FLOW_METRICS_H
#define MODELS_FLOW_METRICS_H

#include <orrery/inquiry.h>
#include <orrery/shop.h>

#include <math.h>

/* clang-format off */
#define QUANTILE_METRIC(Type, member, percent, what)                                               \
    {ORR_METRIC_OF(#member "_p" #percent, Type, member), .statistic = ORR_QUANTILE,                \
     .quantile = (percent) / 100.0, .unit = ORR_TICKS,                                             \
     .help = "The " what " that " #percent "% of those parts did not exceed"}

/* The quantiles and the maximum of a histogram of times. */
#define SPREAD_METRICS(Type, member, what)                                                         \
    QUANTILE_METRIC(Type, member, 50, what), QUANTILE_METRIC(Type, member, 90, what),              \
    QUANTILE_METRIC(Type, member, 95, what), QUANTILE_METRIC(Type, member, 99, what),              \
    {ORR_METRIC_OF(#member "_max", Type, member), .statistic = ORR_MAX, .unit = ORR_TICKS,         \
     .help = "The longest " what}

#define INSIDE_METRIC(Type, member)                                                                \
    {ORR_METRIC_OF("inside", Type, member), .statistic = ORR_LAST, .pooling = ORR_POOL_SUM,        \
     .help = "Parts that it holds at the end"}

#define RATE_FIELDS                                                                                \
    {ORR_FIELD(Rates, fixed), .unit = "1/s", .min = "0",                                           \
     .help = "Of one unit at all times, such as 300 /d"},                                          \
    {ORR_FIELD(Rates, on_duty), .unit = "1/s", .min = "0",                                         \
     .help = "On top of that, while it is on duty"},                                               \
    {ORR_FIELD(Rates, busy), .unit = "1/s", .min = "0",                                            \
     .help = "On top of that, while it works or is set up"}
/* clang-format on */

/* What one unit costs a second. */
typedef struct Rates {
    double fixed;
    double on_duty;
    double busy;
} Rates;

static inline double share_of(int64_t some, int64_t all) {
    return all > 0 ? (double)some / (double)all : NAN;
}

/* Of a tally of ticks that is not empty. */
static inline double mean_seconds(const OrrContext *sim, const OrrTally *tally) {
    return (tally->origin + tally->sum / (double)tally->count) / sim->ticks_per_second;
}

static inline void repeat_value(OrrTally *tally, double value, int64_t times) {
    double offset = value - tally->origin;
    tally->count += times;
    tally->sum += (double)times * offset;
    tally->squares += (double)times * offset * offset;
}

/* One value that holds for each of a lot's pieces. */
static inline void tally_many(const OrrContext *sim, OrrTally *tally, double value, int64_t count) {
    if (count == 0 || orr_now(sim) < sim->counts_from) return;
    orr_tally(sim, tally, value);
    repeat_value(tally, value, count - 1);
}

static inline void observe_many(OrrContext *sim, OrrHistogram *histogram, double ticks,
                                int64_t count) {
    if (count == 0) return;
    orr_observe(sim, histogram, ticks);
    if (count == 1 || orr_now(sim) < sim->counts_from) return;
    repeat_value(&histogram->tally, ticks, count - 1);
    orr_add_to_bin(sim, histogram, ticks, count - 1);
}

/* `ticks` as a share of the units' measured time, or of that in which they were not off. */
double share_of_time(const OrrContext *sim, const OrrMeter *meter, double ticks);
double share_of_duty(const OrrContext *sim, const OrrMeter *meter, double ticks);
double ticks_on_duty(const OrrContext *sim, const OrrMeter *meter);
double cost_of_time(const OrrContext *sim, const OrrMeter *meter, const Rates *rates);

/* For a query: how many units are in each state now, and the utilization so far. */
#define UNITS_HELP "What its units are doing, and its figures so far"
void answer_units(const OrrContext *sim, const OrrStation *station, OrrAnswer *answer);

#endif
