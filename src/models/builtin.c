#include <orrery/builtin.h>
#include <orrery/flow.h>

const OrrComponentType *const *orr_builtin_types(void) {
    static const OrrComponentType *const types[] = {
        &orr_source_type, &orr_queue_type, &orr_machine_type, &orr_delay_type, &orr_sink_type, NULL,
    };
    return types;
}
