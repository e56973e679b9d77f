/* How the parts of a result add up, whether they are those of ranks or of sites. */
#ifndef SYNC_SUMS_H
#define SYNC_SUMS_H

#include <orrery/run.h>

/* OrrDigestParts.metrics */
uint64_t digest_metrics(const OrrModel *model, const double *values);

void profile_add(OrrProfile *into, const OrrProfile *from);

/* The same without the critical path and the busiest entities. */
void profile_add_costs(OrrProfile *into, const OrrProfile *from);

#endif
