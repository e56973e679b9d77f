/* Which machine holds a case back, and which case is the cheapest. */
#ifndef STUDY_RANKING_H
#define STUDY_RANKING_H

#include "study/interval.h"
#include "study/store.h"

#define NO_PARTNER UINT32_MAX

/* The replication of a finished case that pairs with another's. A case that draws nothing has the
 * same result in all of them, whether they ran or not. */
static inline uint32_t partner_in(const OrrCaseResult *result, uint32_t replication) {
    if (replication >= result->completed) {
        return result->completed > 0 && !result->random ? 0 : NO_PARTNER;
    }
    return replication;
}

/* From the case's outline and estimates. */
void rank_bottlenecks(Store *kept, OrrCaseResult *result);

/* `objectives` has the value of every replication that a case's estimates rest on, case by case. */
void rank_cases(OrrStudyResult *study, OrrCaseResult *cases, const double *objectives,
                StudentTable *table);

#endif
