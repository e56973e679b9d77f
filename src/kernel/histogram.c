#include "kernel/histogram.h"

#include <math.h>

enum { BIN_SHIFT = 46 };

/* Makes the bins reach to the octave of `bin`. */
static void widen(OrrContext *sim, OrrBins *bins, uint32_t bin) {
    uint32_t first = bin - bin % BINS_PER_OCTAVE;
    uint32_t end = first + BINS_PER_OCTAVE;
    if (bins->length && bins->first < first) first = bins->first;
    if (bins->length && bins->first + bins->length > end) end = bins->first + bins->length;
    size_t shift = bins->length ? bins->first - first : 0;
    bins->counts = orr_reallocate(sim, bins->counts, (end - first) * sizeof *bins->counts);
    memmove(bins->counts + shift, bins->counts, bins->length * sizeof *bins->counts);
    memset(bins->counts, 0, shift * sizeof *bins->counts);
    bins->first = first;
    bins->length = end - first;
}

void orr_widen_histogram(OrrContext *sim, OrrHistogram *histogram, double value) {
    if (isnan(value)) orr_fail(sim, "observed a value that is not a number (NaN)");
    double magnitude = fabs(value);
    uint64_t bits = 0;
    memcpy(&bits, &magnitude, sizeof bits);
    uint32_t bin = (uint32_t)(bits >> BIN_SHIFT);
    if (bin < FIRST_BIN) return;
    if (bin >= FIRST_BIN + BIN_COUNT) bin = FIRST_BIN + BIN_COUNT - 1;
    OrrBins *bins = value < 0 ? &histogram->negative : &histogram->positive;
    if (bin - bins->first >= bins->length) widen(sim, bins, bin);
    bins->counts[bin - bins->first]++;
}

double histogram_edge(uint32_t bin) {
    uint64_t bits = (uint64_t)bin << BIN_SHIFT;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double middle_of(uint32_t bin) {
    return (histogram_edge(bin) + histogram_edge(bin + 1)) / 2;
}

/* The magnitude that is `rank`-th from the largest, counted from 1; 0 if there are fewer. */
static double largest(const OrrBins *bins, int64_t rank) {
    for (uint32_t i = bins->length; i > 0; i--) {
        rank -= bins->counts[i - 1];
        if (rank <= 0) return middle_of(bins->first + i - 1);
    }
    return 0;
}

double histogram_quantile(const OrrHistogram *histogram, double probability) {
    const OrrTally *tally = &histogram->tally;
    if (tally->count == 0) return NAN;
    int64_t rank = (int64_t)ceil(probability * (double)tally->count);
    if (rank <= 1) return tally->min;
    if (rank >= tally->count) return tally->max;
    /* Zeros have no bin: they are what neither side reaches. */
    double value = largest(&histogram->positive, tally->count - rank + 1) -
                   largest(&histogram->negative, rank);
    return fmin(fmax(value, tally->min), tally->max);
}
