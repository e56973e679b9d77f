/* The component types for batches, assembly, transport, orders and stock. They need no C: see
 * docs/logistics.md. */
#ifndef ORRERY_LOGISTICS_H
#define ORRERY_LOGISTICS_H

#include <orrery/component.h>

ORR_API const OrrComponentType orr_oven_type;
ORR_API const OrrComponentType orr_packer_type;
ORR_API const OrrComponentType orr_unpacker_type;
ORR_API const OrrComponentType orr_assembler_type;
ORR_API const OrrComponentType orr_conveyor_type;
ORR_API const OrrComponentType orr_fleet_type;
ORR_API const OrrComponentType orr_carrier_type;
ORR_API const OrrComponentType orr_orders_type;
ORR_API const OrrComponentType orr_stock_type;
ORR_API const OrrComponentType orr_supplier_type;
ORR_API const OrrComponentType orr_production_type;

#endif
