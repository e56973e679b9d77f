/* Rows that several stations' tables of metrics share. */
#ifndef MODELS_FLOW_METRICS_H
#define MODELS_FLOW_METRICS_H

#include <orrery/component.h>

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
/* clang-format on */

static inline double share_of(int64_t some, int64_t all) {
    return all > 0 ? (double)some / (double)all : NAN;
}

#endif
