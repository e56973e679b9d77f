#include "kernel/histogram.h"

#include <math.h>

enum { BIN_SHIFT = 46, MOST_LISTED = 60 };

static uint32_t listed_bin(const OrrBins *bins, uint32_t index) {
    return FIRST_BIN + (uint32_t)bins->listed[index];
}

static void list_bin(OrrContext *sim, OrrBins *bins, uint32_t bin) {
    uint32_t place = bins->listed_count++;
    bins->listed = orr_reallocate(sim, bins->listed, bins->listed_count * sizeof *bins->listed);
    for (; place > 0 && listed_bin(bins, place - 1) > bin; place--)
        bins->listed[place] = bins->listed[place - 1];
    bins->listed[place] = (uint16_t)(bin - FIRST_BIN);
}

/* Makes the counts reach to the octaves of `low` and `high`. */
static void widen(OrrContext *sim, OrrBins *bins, uint32_t low, uint32_t high) {
    uint32_t first = low - low % BINS_PER_OCTAVE;
    uint32_t end = high - high % BINS_PER_OCTAVE + BINS_PER_OCTAVE;
    if (bins->length && bins->first < first) first = bins->first;
    if (bins->length && bins->first + bins->length > end) end = bins->first + bins->length;
    size_t shift = bins->length ? bins->first - first : 0;
    bins->counts = orr_reallocate(sim, bins->counts, (end - first) * sizeof *bins->counts);
    memmove(bins->counts + shift, bins->counts, bins->length * sizeof *bins->counts);
    memset(bins->counts, 0, shift * sizeof *bins->counts);
    bins->first = first;
    bins->length = end - first;
}

static void count_listed(OrrContext *sim, OrrBins *bins) {
    OrrBins counted = {0};
    widen(sim, &counted, listed_bin(bins, 0), listed_bin(bins, bins->listed_count - 1));
    histogram_merge_bins(&counted, bins);
    orr_free(sim, bins->listed);
    *bins = counted;
}

void orr_add_to_bin(OrrContext *sim, OrrHistogram *histogram, double value, int64_t count) {
    if (isnan(value)) orr_fail(sim, "observed a value that is not a number (NaN)");
    double magnitude = fabs(value);
    uint64_t bits = 0;
    memcpy(&bits, &magnitude, sizeof bits);
    uint32_t bin = (uint32_t)(bits >> BIN_SHIFT);
    if (bin < FIRST_BIN) return;
    if (bin >= FIRST_BIN + BIN_COUNT) bin = FIRST_BIN + BIN_COUNT - 1;
    OrrBins *bins = value < 0 ? &histogram->negative : &histogram->positive;
    if (!bins->length && count == 1 && bins->listed_count < MOST_LISTED) {
        list_bin(sim, bins, bin);
        return;
    }
    if (!bins->length && bins->listed_count) count_listed(sim, bins);
    if (bin - bins->first >= bins->length) widen(sim, bins, bin, bin);
    bins->counts[bin - bins->first] += count;
}

void histogram_merge_bins(const OrrBins *into, const OrrBins *bins) {
    for (uint32_t i = 0; !bins->length && i < bins->listed_count; i++)
        into->counts[listed_bin(bins, i) - into->first]++;
    for (uint32_t i = 0; i < bins->length; i++)
        into->counts[bins->first - into->first + i] += bins->counts[i];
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
    if (!bins->length && rank <= bins->listed_count)
        return middle_of(listed_bin(bins, bins->listed_count - (uint32_t)rank));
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
