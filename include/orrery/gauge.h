/* Gauges: how a handler reads what another component of its entity measures, such as the length of
 * a queue, without knowing that component's type. */
#ifndef ORRERY_GAUGE_H
#define ORRERY_GAUGE_H

#include <orrery/setup.h>

typedef struct OrrGauge OrrGauge;

/* For `review`: the metric COMPONENT.METRIC of this entity. The gauge belongs to the model. NULL
 * once it has refused the model, pointing at `spot`. */
ORR_API const OrrGauge *orr_find_gauge(OrrSetup *setup, OrrSpot spot, const char *name);

/* What `record` would sample now, in SI units; NaN if it has no value yet. */
ORR_API double orr_read_gauge(OrrContext *sim, const OrrGauge *gauge);

#endif
