#include <orrery/builtin.h>
#include <orrery/shop.h>

const OrrComponentType *const *orr_builtin_types(void) {
    static const OrrComponentType *const types[] = {
        &orr_source_type,    &orr_queue_type,
        &orr_machine_type,   &orr_delay_type,
        &orr_sink_type,      &orr_plant_type,
        &orr_product_type,   &orr_routes_type,
        &orr_jobs_type,      &orr_lots_type,
        &orr_wip_limit_type, &orr_calendar_type,
        &orr_crew_type,      NULL,
    };
    return types;
}
