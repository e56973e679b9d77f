/* Parts that flow through sources, queues, machines, delays and sinks. */
#ifndef ORRERY_FLOW_H
#define ORRERY_FLOW_H

#include <orrery/component.h>

ORR_API extern const OrrComponentType orr_source_type;
ORR_API extern const OrrComponentType orr_queue_type;
ORR_API extern const OrrComponentType orr_machine_type;
ORR_API extern const OrrComponentType orr_delay_type;
ORR_API extern const OrrComponentType orr_sink_type;

#endif
