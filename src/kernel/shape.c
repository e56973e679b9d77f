/* From a histogram's bins of equal relative width to the few of equal width that a chart has. */
#include "kernel/metric.h"

#include <math.h>

/* A long tail would squeeze everything else into the first bins. */
#define DRAWN_SHARE 0.995

/* Within a bin the observations count as evenly spread. */
static int64_t count_above(const OrrBins *bins, double value) {
    double count = 0;
    for (uint32_t i = bins->length; i > 0; i--) {
        if (bins->counts[i - 1] == 0) continue;
        double low = histogram_edge(bins->first + i - 1);
        double high = histogram_edge(bins->first + i);
        if (high <= value) break;
        count += (double)bins->counts[i - 1] * fmin(1, (high - value) / (high - low));
    }
    return llround(count);
}

void shape_from_histogram(const OrrHistogram *histogram, double unit, OrrShape *shape) {
    const OrrTally *tally = &histogram->tally;
    double high = histogram_quantile(histogram, DRAWN_SHARE);
    bool spread = high > tally->min;
    double width = spread ? (high - tally->min) / ORR_SHAPE_BINS : fabs(high) / BINS_PER_OCTAVE;
    if (width == 0) width = tally->max > 0 ? tally->max / ORR_SHAPE_BINS : unit;
    *shape = (OrrShape){.low = tally->min / unit,
                        .width = width / unit,
                        .bin_count = spread ? ORR_SHAPE_BINS : 1,
                        .above = tally->count,
                        .mean = (tally->origin + tally->sum / (double)tally->count) / unit,
                        .p50 = histogram_quantile(histogram, 0.5) / unit,
                        .p90 = histogram_quantile(histogram, 0.9) / unit,
                        .p95 = histogram_quantile(histogram, 0.95) / unit,
                        .max = tally->max / unit};
    for (size_t i = 0; i < shape->bin_count; i++) {
        double edge = tally->min + (double)(i + 1) * width;
        bool all = i + 1 == shape->bin_count && high == tally->max;
        int64_t above = all ? 0 : count_above(&histogram->positive, edge);
        shape->counts[i] = shape->above - above;
        shape->above = above;
    }
}
