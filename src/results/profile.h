/* What a study's profile says about how its model scales. */
#ifndef RESULTS_PROFILE_H
#define RESULTS_PROFILE_H

#include "results/table.h"

/* The share of the events that ran which were committed. */
double profile_efficiency(const OrrStudyResult *study);

/* Events over the critical path: no number of workers makes one run faster than this. */
double profile_possible_speedup(const OrrStudyResult *study);

void profile_explain(Page *page, const OrrStudyResult *study);

#endif
