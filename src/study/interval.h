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
OrrEstimate sample_estimate(const Sample *sample, StudentTable *table);

#endif
