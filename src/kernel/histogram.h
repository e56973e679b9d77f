/* The bins of a histogram. A bin's number is the top bits of a double: exponent and six more. */
#ifndef KERNEL_HISTOGRAM_H
#define KERNEL_HISTOGRAM_H

#include <orrery/statistics.h>

enum {
    BINS_PER_OCTAVE = 64,
    FIRST_BIN = (1023 - 64) * BINS_PER_OCTAVE, /* 2^-64 */
    BIN_COUNT = 128 * BINS_PER_OCTAVE,
};

/* The least magnitude in a bin. */
double histogram_edge(uint32_t bin);

/* `into` has counts that reach over all of `bins`. */
void histogram_merge_bins(const OrrBins *into, const OrrBins *bins);

/* The least value with at least that share of the observations at or below it; NaN if none. */
double histogram_quantile(const OrrHistogram *histogram, double probability);

#endif
