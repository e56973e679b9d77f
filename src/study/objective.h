/* What a study minimises: the total cost, or a formula of metrics and parameters. */
#ifndef STUDY_OBJECTIVE_H
#define STUDY_OBJECTIVE_H

#include "study/outline.h"

#include <orrery/scenario.h>

/* Checks the formula. `unit`, which points into the model, is that of a metric in it, or "". */
bool objective_check(OrrLine formula, const OrrModel *model, const char **unit, OrrError *error);

/* For one replication's metrics; NaN if there is none. The formula's text is NULL for the total. */
double objective_value(OrrLine formula, MetricList costs, const OrrModel *model,
                       const double *metrics);

#endif
