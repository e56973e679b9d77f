/* Goodness-of-fit tests. A right sampler fails each about once in a million seeds. */
#ifndef TESTS_RANDOM_FIT_H
#define TESTS_RANDOM_FIT_H

#include "../base/expect.h"

typedef double Cumulative(double value, const double *parameters);

/* Kolmogorov and Smirnov's test. It sorts the samples. */
void expect_fit(const char *what, double *samples, size_t count, Cumulative *cumulative,
                const double *parameters);

/* Pearson's chi-square test. An outcome of probability 0 must never have come up. */
void expect_counts(const char *what, const size_t *counts, const double *probabilities,
                   size_t bins);

double normal_cumulative(double score);

#endif
