/* From DIS to DIS. In version 7 an entity at rest may be silent for a minute, which an older
 * simulator would take for its end. So the relay keeps such an entity's PDU, and repeats it. */
#include "link/gateway/gateway.h"

#include "dis/exercise/state.h"

enum { LARGEST_PAYLOAD = 65507 };

/* The object has one value, its variable parameters. Its number is the side that it goes to. */
static RprObject *create(RprObjects *objects, RprKey key) {
    RprObject *object = rpr_objects_add(objects, &(RprLayout){.count = 1}, "");
    if (!object) return NULL;
    object->key = key;
    object->gone = !rpr_objects_list(objects, object);
    return object;
}

static void keep(OrrGateway *gateway, OrrGatewayWay to, const OrrDisPdu *pdu) {
    RprObjects *objects = &gateway->objects;
    const OrrDisEntityState *state = &pdu->entity_state;
    RprKey key = {state->entity, (uint16_t)to, RPR_ENTITY};
    RprObject *object = rpr_objects_find(objects, key);
    bool rests = pdu->type == ORR_DIS_ENTITY_STATE && dis_is_stationary(state) &&
                 !(state->appearance & ORR_DIS_DEACTIVATED);
    if (rests && !object) object = create(objects, key);
    if (!object) return;
    rpr_objects_set_due(objects, object, gateway->now + gateway->options.heartbeat);
    object->gone = !rests;
    if (!rests) return;
    RprValues values = {
        1,
        {{(const uint8_t *)state->parameters, state->parameter_count * sizeof *state->parameters}}};
    object->gone = !rpr_objects_store(objects, object, &values);
    object->state = *state;
    object->stamp = pdu->timestamp;
    object->stamped = gateway->now;
    object->expiry = gateway->now + PATIENCE_AT_REST * gateway->options.timeout;
}

/* The PDUs of one datagram stay together, as an Attribute PDU must with the one that it extends. */
OrrGatewayFate relay_carry(OrrGateway *gateway, OrrGatewayWay way, OrrDisPdu *pdu) {
    if (!gateway->carrying) return ORR_GATEWAY_UNSENT;
    uint8_t version = pdu->version;
    if (!side_adapt(gateway, !way, pdu)) return ORR_GATEWAY_UNMAPPED;
    bool is_state = pdu->type == ORR_DIS_ENTITY_STATE || pdu->type == ORR_DIS_ENTITY_STATE_UPDATE;
    if (is_state && version >= 7 && pdu->version < 7) keep(gateway, !way, pdu);
    OrrError error;
    return orr_dis_bundle(pdu, gateway->bytes, LARGEST_PAYLOAD, &gateway->relayed, &error)
               ? ORR_GATEWAY_CARRIED
               : ORR_GATEWAY_NO_ROOM;
}

void relay_visit(OrrGateway *gateway, RprObject *object) {
    object->gone = gateway->now >= object->expiry || !gateway->carrying;
    if (object->gone) return;
    OrrGatewayWay to = object->key.number;
    OrrDisParameter parts[UINT8_MAX];
    wire_store_span((uint8_t *)parts, rpr_object_value(object, 0));
    OrrDisPdu pdu = {gateway->sides[to].version, .type = ORR_DIS_ENTITY_STATE,
                     .timestamp = object_stamp_at(object, gateway->now),
                     .entity_state = object->state};
    pdu.entity_state.parameters = parts;
    side_adapt(gateway, to, &pdu);
    gateway->counts.heartbeats +=
        side_queue(gateway, &gateway->sides[to], &pdu) == ORR_GATEWAY_CARRIED;
    object->due = gateway->now + gateway->options.heartbeat;
}
