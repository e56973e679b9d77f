/* Finds the metrics with agreed names (see table.h) and the flow diagram in a model. What these
 * functions make lies in the store, and outlives the model. */
#ifndef STUDY_OUTLINE_H
#define STUDY_OUTLINE_H

#include "study/store.h"

#include <orrery/account.h>

typedef ORR_LIST_OF(size_t) MetricList;

/* `costs` add up to the model's total. */
void outline_read(Store *store, const OrrModel *model, OrrOutline *outline, MetricList *costs);

/* The metrics whose signals, or histograms, the report may draw. The first `leading` of them are
 * drawn in any case, and the others if they are among the largest. */
typedef struct Watched {
    MetricList metrics;
    size_t leading;
} Watched;

Watched outline_levels(Store *store, const OrrModel *model);
Watched outline_shapes(Store *store, const OrrModel *model);

OrrCrowds outline_crowds(Store *store, const OrrModel *model);

/* Models with one hash have one diagram. */
uint64_t diagram_hash(const OrrModel *model);
OrrDiagram diagram_draw(Store *store, const OrrModel *model);

#endif
