/* Gateways between the same two sides would send each other's traffic back. So each greets its
 * networks with a Comment PDU, and ignores whatever comes from one that is on both of its sides.
 * Of twins, which have the same rules too, one carries and the others stand by. */
#include "link/gateway/gateway.h"

#include "base/clock.h"
#include "link/gateway/words.h"

/* Seconds. */
static const double wait_for_answers = 0.2;
static const double between_greetings = 1;
static const double longest_silence = 3.5;

/* A greeting is one datum: this text, which has the version of the format, and then numbers. */
static const char motto[] = "Orrery gateway 1";

enum { NUMBER_AT = sizeof motto - 1, RULES_AT = NUMBER_AT + 8, PORT_AT = RULES_AT + 8 };
enum { RELAY_AT = PORT_AT + 2, CARRYING_AT, GREETING_SIZE };

static bool greet(OrrGateway *gateway, uint64_t rules, OrrError *error) {
    bool sent = true;
    for (int i = 0; i <= gateway->is_relay; i++) {
        const Side *side = &gateway->sides[i];
        uint8_t bytes[GREETING_SIZE];
        uint8_t *at = store_be64(mempcpy(bytes, motto, NUMBER_AT), gateway->number);
        store_be(store_be64(at, rules), side->port, 2);
        bytes[RELAY_AT] = gateway->is_relay;
        bytes[CARRYING_AT] = gateway->carrying;
        OrrDisSimulation simulation = {.exercise = side->exercise, .version = side->version};
        OrrDisPdu pdu = orr_dis_pdu(&simulation, ORR_DIS_COMMENT, orr_dis_now());
        OrrDisDatum datum = {.bits = 8 * sizeof bytes, .value = bytes};
        pdu.comment.datums = (OrrDisDatums){.variable_count = 1, .variable = &datum};
        sent &= orr_dis_send(side->link, &pdu, error);
    }
    return sent;
}

bool neighbours_begin(OrrGateway *gateway, OrrError *error) {
    gateway->neighbour_count = 0;
    gateway->fallen = 0;
    gateway->ready = wall_seconds() + wait_for_answers;
    return greet(gateway, gateway->rules.digest, error);
}

void neighbours_end(OrrGateway *gateway) {
    if (gateway->next_greeting != 0) greet(gateway, 0, &(OrrError){0});
}

static bool is_same(const OrrDisEndpoint *one, const OrrDisEndpoint *other) {
    return one->port == other->port && one->port &&
           memcmp(one->address, other->address, sizeof one->address) == 0;
}

bool neighbours_sent(const OrrGateway *gateway, const OrrDisEndpoint *from) {
    bool sent = is_same(from, &gateway->sides[0].own) || is_same(from, &gateway->sides[1].own);
    for (size_t i = 0; i < gateway->neighbour_count; i++) {
        const Neighbour *other = &gateway->neighbours[i];
        sent |=
            other->parallel && (is_same(from, &other->from[0]) || is_same(from, &other->from[1]));
    }
    return sent;
}

bool neighbours_include(const OrrGateway *gateway, OrrHlaHandle federate) {
    for (size_t i = 0; federate && i < gateway->neighbour_count; i++) {
        if (gateway->neighbours[i].federate == federate) return true;
    }
    return federate && federate == gateway->fallen;
}

static bool is_twin(const OrrGateway *gateway, const Neighbour *other) {
    return other->parallel && other->rules == gateway->rules.digest;
}

bool neighbours_have_twin(const OrrGateway *gateway) {
    for (size_t i = 0; i < gateway->neighbour_count; i++) {
        if (is_twin(gateway, &gateway->neighbours[i])) return true;
    }
    return false;
}

/* One that carries goes before one that does not, and otherwise the lower number. */
bool neighbours_come_first(const OrrGateway *gateway) {
    for (size_t i = 0; i < gateway->neighbour_count; i++) {
        const Neighbour *other = &gateway->neighbours[i];
        bool is_level = other->carrying == gateway->carrying;
        if (is_twin(gateway, other) &&
            (is_level ? other->number < gateway->number : other->carrying))
            return true;
    }
    return false;
}

/* A newcomer is answered at once. NULL if there are too many. */
static Neighbour *meet(OrrGateway *gateway, uint64_t number, bool is_relay) {
    for (size_t i = 0; i < gateway->neighbour_count; i++) {
        if (gateway->neighbours[i].number == number) return &gateway->neighbours[i];
    }
    if (gateway->neighbour_count == MOST_NEIGHBOURS || is_relay != gateway->is_relay) return NULL;
    Neighbour *other = &gateway->neighbours[gateway->neighbour_count++];
    *other = (Neighbour){number, .federate = membership_find_gateway(gateway, number)};
    if (is_relay || other->federate) greet(gateway, gateway->rules.digest, &(OrrError){0});
    return other;
}

static void hear_own(OrrGateway *gateway, const OrrDisPacket *packet) {
    static const uint8_t loopback[16] = {[10] = 0xff, 0xff, 127, 0, 0, 1};
    for (int i = 0; i <= gateway->is_relay; i++) {
        Side *side = &gateway->sides[i];
        if (packet->from.port != side->port || side->own.port) continue;
        side->own = packet->from;
        if (memcmp(packet->to.address, loopback, sizeof loopback) != 0) continue;
        gateway_log(
            gateway,
            "what the gateway sends to %s reaches only itself; name another address to send to",
            orr_dis_endpoint_text(packet->to).text);
    }
}

bool neighbours_hear(OrrGateway *gateway, OrrGatewayWay way, const OrrDisPacket *packet,
                     const OrrDisPdu *pdu) {
    const OrrDisDatums *datums = &pdu->comment.datums;
    if (datums->variable_count != 1 || datums->variable->bits != 8 * GREETING_SIZE) return false;
    const uint8_t *bytes = datums->variable->value;
    if (memcmp(bytes, motto, NUMBER_AT) != 0) return false;
    uint64_t number = load_be64(bytes + NUMBER_AT);
    if (number == gateway->number) hear_own(gateway, packet);
    if (number == gateway->number || pdu->exercise != gateway->sides[way].exercise) return true;
    Neighbour *other = meet(gateway, number, bytes[RELAY_AT]);
    if (!other) return true;
    other->rules = load_be64(bytes + RULES_AT);
    other->carrying = bytes[CARRYING_AT];
    other->heard = gateway->now;
    other->on_side[way] = true;
    other->parallel = other->federate || (other->on_side[0] && other->on_side[1]);
    /* From another port, it has come through a reflector, which others send through too. */
    if (packet->from.port == load_be(bytes + PORT_AT, 2) && !other->from[way].port) {
        other->from[way] = packet->from;
        if (other->federate) outward_disown(gateway, gateway->sides->source);
    }
    if (other->parallel && gateway->next_greeting == 0) gateway->next_greeting = gateway->now;
    return true;
}

/* One that has ever had a gateway beside it goes on greeting, so that they meet again after a
 * break in the network. */
void neighbours_watch(OrrGateway *gateway) {
    for (size_t i = gateway->neighbour_count; i--;) {
        if (gateway->neighbours[i].heard + longest_silence > gateway->sides->heard_until) continue;
        if (gateway->neighbours[i].federate) gateway->fallen = gateway->neighbours[i].federate;
        gateway->neighbours[i] = gateway->neighbours[--gateway->neighbour_count];
    }
    if (gateway->next_greeting == 0 || gateway->now < gateway->next_greeting) return;
    gateway->next_greeting = gateway->now + between_greetings;
    greet(gateway, gateway->rules.digest, &(OrrError){0});
}
