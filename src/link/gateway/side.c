/* The DIS networks: what is heard on them and sent to them. */
#include "link/gateway/gateway.h"

#include "base/fail.h"
#include "base/hash.h"

enum { BATCH = 1024, MOST_HELD = 16 << 20 };

bool side_open(Side *side, const OrrGatewaySide *options, OrrError *error) {
    if (options->exercise < 1 || options->exercise > UINT8_MAX) {
        return FAIL_INPUT(error, (OrrPlace){0}, "there is no exercise %d; use 1 to 255",
                          options->exercise);
    }
    if (options->version && (options->version < 5 || options->version > 7)) {
        return FAIL_INPUT(error, (OrrPlace){0}, "there is no DIS version %d here; use 5, 6 or 7",
                          options->version);
    }
    *side = (Side){orr_dis_open(&options->link, error), (uint8_t)options->exercise,
                   (uint8_t)options->version};
    if (side->link) side->port = (uint16_t)orr_dis_sending_port(side->link);
    return side->link;
}

/* Traces of what has just crossed, by which it is known if something else sends it back. An entry
 * is a hash with the time, in ticks, in its low bits. */

enum { TICKS_A_SECOND = 16, TRACE_TICKS = 2 * TICKS_A_SECOND };

static uint16_t ticks_of(const OrrGateway *gateway) {
    return (uint16_t)(uint64_t)(gateway->now * TICKS_A_SECOND);
}

static void leave_trace(OrrGateway *gateway, uint64_t hash) {
    gateway->recent[hash % RECENT_SIZE] = (hash & ~(uint64_t)UINT16_MAX) | ticks_of(gateway);
}

static bool has_trace(const OrrGateway *gateway, uint64_t hash) {
    uint64_t entry = gateway->recent[hash % RECENT_SIZE];
    return (entry ^ hash) <= UINT16_MAX && (uint16_t)(ticks_of(gateway) - entry) <= TRACE_TICKS;
}

/* Of a PDU's bytes on one side. */
static uint64_t trace_on(OrrGatewayWay side, const OrrDisPdu *pdu, OrrGateway *gateway) {
    OrrError error;
    size_t size = orr_dis_encode(pdu, gateway->traced, sizeof gateway->traced, &error);
    return hash_pair(side, hash_bytes(gateway->traced, size));
}

/* Of as much of an event as any gateway keeps: its type, time and origin. */
static uint64_t trace_of_event(const OrrDisPdu *pdu) {
    return hash_pair((uint64_t)pdu->type << 32 | pdu->timestamp,
                     rpr_key_bits((RprKey){pdu->fire.entity}));
}

bool side_has_heard(const OrrGateway *gateway, const OrrDisPdu *pdu) {
    return pdu->timestamp && has_trace(gateway, trace_of_event(pdu));
}

/* An object's PDU needs no trace: the table of objects tells where it belongs. */
static bool is_traced(const OrrGateway *gateway, const OrrDisPdu *pdu) {
    return gateway->is_relay || pdu->type != ORR_DIS_ENTITY_STATE;
}

static OrrGatewayFate fail_to_send(OrrGateway *gateway, Side *side, const OrrError *error) {
    if (error->kind == ORR_ERROR_INPUT) return ORR_GATEWAY_NO_ROOM;
    if (!side->warned_of_sending) gateway_log(gateway, "%s", error->message);
    side->warned_of_sending = true;
    return ORR_GATEWAY_UNSENT;
}

void side_flush(OrrGateway *gateway, Side *side) {
    OrrError error;
    if (side->link && !orr_dis_flush(side->link, &error)) fail_to_send(gateway, side, &error);
}

bool side_adapt(OrrGateway *gateway, OrrGatewayWay to, OrrDisPdu *pdu) {
    pdu->exercise = gateway->sides[to].exercise;
    if (!gateway_change_version(pdu, gateway->sides[to].version)) return false;
    if (is_traced(gateway, pdu)) leave_trace(gateway, trace_on(to, pdu, gateway));
    return true;
}

OrrGatewayFate side_queue(OrrGateway *gateway, Side *side, const OrrDisPdu *pdu) {
    OrrError error;
    if (orr_dis_queue(side->link, pdu, &error)) return ORR_GATEWAY_CARRIED;
    return fail_to_send(gateway, side, &error);
}

OrrGatewayFate side_send(OrrGateway *gateway, OrrDisPdu *pdu) {
    pdu->version = 7;
    if (!gateway_rules_apply(&gateway->rules, ORR_GATEWAY_INWARD, pdu)) return ORR_GATEWAY_FILTERED;
    if (!side_adapt(gateway, ORR_GATEWAY_OUTWARD, pdu)) return ORR_GATEWAY_UNMAPPED;
    return side_queue(gateway, gateway->sides, pdu);
}

static OrrGatewayFate pass_over(OrrGateway *gateway, Side *side, const OrrDisPdu *pdu) {
    if (!side->warned_of_exercise) {
        gateway_log(gateway, "exercise %d is on %s too, but only exercise %d is carried",
                    pdu->exercise, orr_dis_endpoint_text(orr_dis_listening_on(side->link)).text,
                    side->exercise);
    }
    side->warned_of_exercise = true;
    return ORR_GATEWAY_OTHER_EXERCISE;
}

static OrrGatewayFate take_pdu(OrrGateway *gateway, OrrGatewayWay way, OrrDisPdu *pdu) {
    Side *side = &gateway->sides[way];
    if (pdu->exercise != side->exercise) return pass_over(gateway, side, pdu);
    bool traced = is_traced(gateway, pdu);
    if (traced && has_trace(gateway, trace_on(way, pdu, gateway))) return ORR_GATEWAY_ECHO;
    if (!gateway_rules_apply(&gateway->rules, way, pdu)) return ORR_GATEWAY_FILTERED;
    if (gateway->is_relay) return relay_carry(gateway, way, pdu);
    if (!gateway->membership.bound) return ORR_GATEWAY_UNSENT;
    OrrGatewayFate fate = outward_carry(gateway, pdu);
    if (traced && fate == ORR_GATEWAY_CARRIED) leave_trace(gateway, trace_of_event(pdu));
    return fate;
}

static void count_damage(OrrGateway *gateway, OrrGatewayWay way) {
    const OrrDisDatagram *datagram = &gateway->datagram;
    size_t left = datagram->damaged;
    for (size_t i = 0; i < datagram->fault_count && left; i++) {
        const OrrDisFault *fault = &datagram->faults[i];
        if (fault->warning || fault->type < 0) continue;
        gateway_count(gateway, way, (uint8_t)fault->type, ORR_GATEWAY_MALFORMED);
        left--;
    }
    gateway->counts.fates[way][0][ORR_GATEWAY_MALFORMED] += left;
}

static void take_packet(OrrGateway *gateway, OrrGatewayWay way, const OrrDisPacket *packet) {
    OrrDisDatagram *datagram = &gateway->datagram;
    if (!orr_dis_decode(datagram, packet->bytes, packet->size)) count_damage(gateway, way);
    bool is_echo = neighbours_sent(gateway, &packet->from);
    gateway->relayed = 0;
    gateway->sides[way].source = hash_bytes(&packet->from, sizeof packet->from);
    for (size_t i = 0; i < datagram->count; i++) {
        OrrDisPdu *pdu = (OrrDisPdu *)&datagram->pdus[i];
        if (pdu->type == ORR_DIS_COMMENT && neighbours_hear(gateway, way, packet, pdu)) continue;
        gateway_count(gateway, way, pdu->type,
                      is_echo ? ORR_GATEWAY_ECHO : take_pdu(gateway, way, pdu));
    }
    OrrError error;
    Side *other = &gateway->sides[!way];
    if (gateway->relayed &&
        !orr_dis_queue_bytes(other->link, gateway->bytes, gateway->relayed, &error))
        fail_to_send(gateway, other, &error);
}

/* It goes by the times of arrival, so that a backlog times nothing out. */
bool side_pump(OrrGateway *gateway, OrrGatewayWay way) {
    Side *side = &gateway->sides[way];
    const Membership *membership = &gateway->membership;
    double to_own_clock = gateway->now - orr_dis_now();
    int taken = 0;
    while (taken < BATCH && !membership->saving && membership->held_values.size < MOST_HELD) {
        const OrrDisPacket *packet = orr_dis_receive_packet(side->link, 0);
        double arrival = packet ? fmin(packet->time + to_own_clock, gateway->now) : gateway->now;
        side->heard_until = fmax(side->heard_until, arrival);
        if (!packet) break;
        take_packet(gateway, way, packet);
        taken++;
    }
    return taken;
}
