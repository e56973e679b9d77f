/* The RPR FOM's StartResume and StopFreeze. */
#include "link/objects/traffic.h"

#include <orrery/exercise.h>

/* That of the first class that is published as an entity. */
static OrrDisSimulation own_simulation(Traffic *traffic) {
    for (size_t i = 0; i < traffic->mappings.classes.count; i++) {
        const Mapping *mapping = &traffic->mappings.classes.items[i];
        Reader id = reader_of(constant_of(&traffic->mappings, mapping, "EntityIdentifier"));
        uint16_t site = (uint16_t)reader_integer(&id, 2);
        if (site) return (OrrDisSimulation){site, (uint16_t)reader_integer(&id, 2)};
    }
    return (OrrDisSimulation){1, 1};
}

static bool acknowledge(Traffic *traffic, const Host *host, const OrrDisPdu *answer,
                        OrrError *error) {
    RprClassId id = answer->type == ORR_DIS_ACKNOWLEDGE ? RPR_ACKNOWLEDGE : RPR_ACKNOWLEDGE_R;
    const RprHandles *handles = &traffic->vocabulary->classes[id];
    if (!handles->class) return true;
    RprValues values;
    OrrHlaValue items[RPR_MOST_FIELDS];
    vocabulary_encode(traffic->vocabulary, id, &(RprRecord){*answer}, &values);
    OrrHlaMessage message = message_at(traffic, host, present_tick(host), false);
    message.values = vocabulary_list(handles, &values, items);
    return orr_hla_send(host->hla, handles->class, &message) || visitor_fail(host->hla, error);
}

/* A frozen federate asks for no time, so a start in timestamp order would never reach it. */
bool orders_receive(Traffic *traffic, const Host *host, const RprHandles *handles,
                    const OrrHlaCallback *callback, OrrError *error) {
    RprValues values;
    OrrDisPdu pdu;
    OrrDisSimulation own = own_simulation(traffic);
    if (!vocabulary_decode(traffic->vocabulary, handles, callback, &values, &pdu) ||
        !orr_dis_is_for(&own, &pdu))
        return true;
    Order order = order_read(&pdu);
    bool obeys = orr_exercise_obeys(&pdu) &&
                 (order.action != FREEZE || host_arrival(host, callback) == ORR_NEXT_TICK);
    if (obeys) orders_add(&traffic->orders, order);
    orders_obey(traffic, host);
    OrrDisPdu answer;
    return !orr_dis_answer(&own, &pdu, obeys, 0, &answer) ||
           acknowledge(traffic, host, &answer, error);
}

void orders_obey(Traffic *traffic, const Host *host) {
    for (Order order; orders_carry_out(&traffic->orders, host->pilot, &order);) continue;
}
