#include "fit.h"

#define SIGNIFICANCE 1e-6
#define CRITICAL_SCORE 4.7534

static int compare(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

void expect_fit(const char *what, double *samples, size_t count, Cumulative *cumulative,
                const double *parameters) {
    qsort(samples, count, sizeof *samples, compare);
    double distance = 0;
    for (size_t i = 0; i < count; i++) {
        double expected = cumulative(samples[i], parameters) * (double)count;
        assert_true(isfinite(expected));
        distance = fmax(distance, fmax(expected - (double)i, (double)i + 1 - expected));
    }
    expect_near(what, distance / sqrt((double)count), 0, sqrt(-log(SIGNIFICANCE / 2) / 2));
}

void expect_counts(const char *what, const size_t *counts, const double *probabilities,
                   size_t bins) {
    double total = 0;
    for (size_t i = 0; i < bins; i++) total += (double)counts[i];
    double statistic = 0;
    double freedom = -1;
    for (size_t i = 0; i < bins; i++) {
        double expected = total * probabilities[i];
        if (expected == 0) {
            assert_int_equal(counts[i], 0);
            continue;
        }
        statistic += pow((double)counts[i] - expected, 2) / expected;
        freedom++;
    }
    if (freedom == 0) return;
    /* Wilson and Hilferty: the cube root of chi-square is close to normal. */
    double variance = 2 / (9 * freedom);
    expect_near(what, statistic, 0,
                freedom * pow(1 - variance + CRITICAL_SCORE * sqrt(variance), 3));
}

double normal_cumulative(double score) { return erfc(-score / M_SQRT2) / 2; }
