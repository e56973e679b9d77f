/* Means over replications, with their Student-t intervals. */
#ifndef STUDY_INTERVAL_H
#define STUDY_INTERVAL_H

#include <orrery/study.h>

/* Starts zeroed. The sums are taken around the first value, so equal values give exactly that mean
 * and no spread. */
typedef OrrTally Sample;

enum { EXACT_DEGREES = 256 };

/* The quantiles that have been worked out so far. Starts zeroed. */
typedef struct StudentTable {
    double quantiles[EXACT_DEGREES];
} StudentTable;

/* The 97.5% quantile of Student's t, to about 12 digits. */
double student_quantile(StudentTable *table, uint32_t degrees);

/* NaN is no value, and is left out. */
void sample_add(Sample *sample, double value);
void sample_add_difference(Sample *sample, double value, double other);

double sample_mean(const Sample *sample);
OrrEstimate sample_estimate(const Sample *sample, StudentTable *table);

/* Half the width of an interval around the mean that may be looked at after every value: for normal
 * values, the chance that it ever misses the true mean is at most 5%. NaN while they are too few.
 */
double sample_anytime_half_width(const Sample *sample);

#endif
