#include <orrery/builtin.h>
#include <orrery/dynamics.h>
#include <orrery/exchange.h>
#include <orrery/exercise.h>
#include <orrery/life.h>
#include <orrery/logistics.h>
#include <orrery/medium.h>
#include <orrery/outside.h>
#include <orrery/realtime.h>
#include <orrery/shop.h>

const OrrComponentType *const *orr_builtin_types(void) {
    static const OrrComponentType *const types[] = {
        &orr_source_type,      &orr_queue_type,
        &orr_machine_type,     &orr_delay_type,
        &orr_sink_type,        &orr_plant_type,
        &orr_product_type,     &orr_routes_type,
        &orr_jobs_type,        &orr_lots_type,
        &orr_wip_limit_type,   &orr_calendar_type,
        &orr_crew_type,        &orr_oven_type,
        &orr_packer_type,      &orr_unpacker_type,
        &orr_assembler_type,   &orr_conveyor_type,
        &orr_fleet_type,       &orr_carrier_type,
        &orr_orders_type,      &orr_stock_type,
        &orr_supplier_type,    &orr_production_type,
        &orr_life_type,        &orr_ode_type,
        &orr_linear_type,      &orr_state_machine_type,
        &orr_step_type,        &orr_square_type,
        &orr_sine_type,        &orr_noise_type,
        &orr_series_type,      &orr_formula_type,
        &orr_saturation_type,  &orr_quantizer_type,
        &orr_lookup_type,      &orr_discrete_type,
        &orr_dead_time_type,   &orr_inlet_type,
        &orr_cost_type,        &orr_step_response_type,
        &orr_battery_type,     &orr_cpu_type,
        &orr_node_type,        &orr_traffic_type,
        &orr_receiver_type,    &orr_aodv_type,
        &orr_ethernet_type,    &orr_can_type,
        &orr_round_robin_type, &orr_fdma_type,
        &orr_tdma_type,        &orr_switch_type,
        &orr_flexray_type,     &orr_profinet_type,
        &orr_wlan_type,        &orr_zigbee_type,
        &orr_ultrasound_type,  &orr_proxies_type,
        &orr_platform_type,    &orr_motion_type,
        &orr_radar_type,       &orr_tracker_type,
        &orr_datalink_type,    &orr_fusion_type,
        &orr_weapon_type,      &orr_munition_type,
        &orr_commander_type,   &orr_hold_type,
        &orr_outside_type,     &orr_dis_entity_type,
        &orr_value_type,       &orr_remote_value_type,
        &orr_hla_entity_type,  NULL,
    };
    return types;
}

const OrrServiceSpec *orr_builtin_services(void) {
    static const OrrServiceSpec services[] = {
        {&orr_hla_type, &orr_platform_type, &orr_hla_entity_type},
        {&orr_dis_type, &orr_platform_type, &orr_dis_entity_type},
        {0},
    };
    return services;
}
