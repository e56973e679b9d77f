/* What the parts of a gateway share. All of it happens on the thread that calls a step. */
#ifndef LINK_GATEWAY_GATEWAY_H
#define LINK_GATEWAY_GATEWAY_H

#include "hla/client/client.h"
#include "link/gateway/coder.h"
#include "link/gateway/rules.h"

enum { MOST_NEIGHBOURS = 16, RECENT_SIZE = 1 << 14 };

/* A DIS network. The gateway's sides go by the way that leads from them. */
typedef struct Side {
    OrrDisLink *link;
    uint8_t exercise;
    uint8_t version;
    uint16_t port;      /* that it sends from */
    OrrDisEndpoint own; /* as its own greeting came back; a port of 0 until then */
    uint64_t source;    /* of the datagram in hand */
    double heard_until; /* all that came before this has been dealt with */
    bool warned_of_exercise;
    bool warned_of_sending;
} Side;

/* Another gateway that has greeted. */
typedef struct Neighbour {
    uint64_t number;
    uint64_t rules; /* its digest; 0 once it has said goodbye */
    bool carrying;
    bool parallel; /* it joins the same two sides as this one */
    bool on_side[2];
    OrrDisEndpoint from[2];
    OrrHlaHandle federate;
    double heard;
} Neighbour;

/* A class with the RTI's handles, each 0 if the federation lacks it. */
typedef struct Binding {
    RprLayout layout;
    OrrHlaHandle handle;
    uint64_t known; /* the fields that have one */
    OrrHlaHandle members[RPR_MOST_FIELDS];
} Binding;

/* An update, or an interaction if it has no object, that waits for objects to be registered. */
typedef struct Held {
    RprObject *object;
    RprClassId class_id;
    uint32_t stamp;
    bool counted; /* it stands for a PDU */
    OrrHlaValues values;
} Held;

typedef struct Membership {
    OrrHla *hla; /* NULL while there is no RTI */
    char *module;
    ARRAY(OrrHlaModule) modules;
    Binding bindings[RPR_CLASS_COUNT];
    Numbered object_classes; /* to their RprClassId, like the next */
    Numbered interaction_classes;
    OrrHlaHandle reliable;
    double retry;
    bool bound;       /* it has joined at some time, so the classes are known */
    bool waiting;     /* the log has said so */
    bool catching_up; /* with the objects that were there when it subscribed */
    bool saving;
    bool refused;  /* something has been, so the federation may be out of step */
    bool restored; /* so its objects have gone back in time, or never were */
    bool spent;    /* it must join anew */
    OrrError loss;

    ARRAY(RprObject *) wanted; /* their names have been asked for */
    size_t unanswered;
    ARRAY(Held) held;
    Region held_values;
    ARRAY(Registration) registrations;
} Membership;

struct OrrGateway {
    OrrGatewayOptions options;
    GatewayRules rules;
    Side sides[2];
    bool is_relay;
    bool carrying;
    double now; /* by wall_seconds, like every time here */
    double next_sweep;
    OrrGatewayCounts counts;

    uint64_t number; /* drawn at random for each membership */
    double ready;    /* when a twin would have answered */
    double next_greeting;
    bool standing_by;
    size_t neighbour_count;
    Neighbour neighbours[MOST_NEIGHBOURS];
    OrrHlaHandle fallen; /* the last to fall silent, whose objects may outlast it */
    uint64_t recent[RECENT_SIZE];

    Membership membership;
    RprObjects objects;
    ARRAY(RprObject *) dirty; /* emitters whose PDU is yet to be sent */
    RprRecord trial;          /* into which values are decoded to see whether they can be */
    RprCoder outward;
    RprCoder inward;
    OrrDisDatagram datagram;
    uint8_t traced[ORR_DIS_LARGEST];
    uint8_t bytes[ORR_DIS_LARGEST];
    size_t relayed; /* of `bytes` */
};

void gateway_log(const OrrGateway *gateway, const char *format, ...) ORR_PRINTF(2, 3);

static inline void gateway_count(OrrGateway *gateway, OrrGatewayWay way, uint8_t type,
                                 OrrGatewayFate fate) {
    gateway->counts.fates[way][type][fate]++;
}

/* side.c: the networks */

bool side_open(Side *side, const OrrGatewaySide *options, OrrError *error);

/* Deals with a batch of what has come; false if nothing has. */
bool side_pump(OrrGateway *gateway, OrrGatewayWay way);

/* Makes a PDU fit for the side that it goes to; false if it cannot be. */
bool side_adapt(OrrGateway *gateway, OrrGatewayWay to, OrrDisPdu *pdu);
OrrGatewayFate side_queue(OrrGateway *gateway, Side *side, const OrrDisPdu *pdu);

/* Applies the rules to a PDU from the federation, and queues it. */
OrrGatewayFate side_send(OrrGateway *gateway, OrrDisPdu *pdu);
void side_flush(OrrGateway *gateway, Side *side);

/* Whether DIS has just had this event, which some other gateway must have brought over. */
bool side_has_heard(const OrrGateway *gateway, const OrrDisPdu *pdu);

/* relay.c: from DIS to DIS */

/* Adds the PDU to the datagram in the gateway's `bytes`. */
OrrGatewayFate relay_carry(OrrGateway *gateway, OrrGatewayWay way, OrrDisPdu *pdu);
void relay_visit(OrrGateway *gateway, RprObject *object);

/* neighbours.c: other gateways */

/* Starts to look for them. */
bool neighbours_begin(OrrGateway *gateway, OrrError *error);
void neighbours_end(OrrGateway *gateway);

/* False if the PDU is no greeting. */
bool neighbours_hear(OrrGateway *gateway, OrrGatewayWay way, const OrrDisPacket *packet,
                     const OrrDisPdu *pdu);

/* Whether this gateway, or one beside it, is the sender. */
bool neighbours_sent(const OrrGateway *gateway, const OrrDisEndpoint *from);
bool neighbours_include(const OrrGateway *gateway, OrrHlaHandle federate);
bool neighbours_have_twin(const OrrGateway *gateway);

/* Forgets those that have fallen silent, and greets if that is due. */
void neighbours_watch(OrrGateway *gateway);

/* Whether a twin is the one to carry. */
bool neighbours_come_first(const OrrGateway *gateway);

/* membership.c: joining and leaving the federation, and its callbacks */

bool membership_prepare(OrrGateway *gateway, OrrError *error);
bool membership_join(OrrGateway *gateway, OrrError *error);
bool membership_declare(OrrGateway *gateway);
void membership_leave(OrrGateway *gateway);
void membership_free(Membership *membership);
OrrHlaHandle membership_find_gateway(const OrrGateway *gateway, uint64_t number);

/* Notes why a call failed, and returns false. */
bool membership_stumble(OrrGateway *gateway);

/* Deals with one callback; false if none came in time. */
bool membership_listen(OrrGateway *gateway, double seconds);

static inline bool membership_is_open(const OrrGateway *gateway) {
    const Membership *membership = &gateway->membership;
    return gateway->carrying && membership->hla && !membership->saving && !membership->spent &&
           !membership->loss.kind;
}

/* sending.c: messages to the federation, which keep their order while objects are registered */

/* Sends these of an object's values; or all, having registered it. */
OrrGatewayFate sending_update(OrrGateway *gateway, RprObject *object, uint64_t set, bool counted);
OrrGatewayFate sending_interaction(OrrGateway *gateway, RprClassId id, const RprValues *values,
                                   uint32_t stamp);
void sending_delete(OrrGateway *gateway, RprObject *object);
void sending_take_name(OrrGateway *gateway, const char *name, bool reserved);

/* Registers the objects that wait, and sends what they have held back. It deals with callbacks. */
void sending_settle(OrrGateway *gateway);

/* outward.c and inward.c: the two ways */

OrrGatewayFate outward_carry(OrrGateway *gateway, const OrrDisPdu *pdu);
void outward_visit(OrrGateway *gateway, RprObject *object);

/* Withdraws what came from a sender that has turned out to be a neighbour. */
void outward_disown(OrrGateway *gateway, uint64_t source);
void outward_provide(OrrGateway *gateway, RprObject *object, OrrHlaSet attributes);

void inward_take(OrrGateway *gateway, const OrrHlaCallback *callback);
void inward_visit(OrrGateway *gateway, RprObject *object);
void inward_send_emissions(OrrGateway *gateway);

/* With `tell`, DIS hears that it has gone. */
void inward_withdraw(OrrGateway *gateway, RprObject *object, bool tell);

/* ageing.c: states as they are by now */

/* How many time-outs an entity of version 7 may be silent for while it is at rest. */
enum { PATIENCE_AT_REST = 12 };

/* The timestamp that the object's own sender would give now. */
uint32_t object_stamp_at(const RprObject *object, double now);
void state_advance(OrrDisEntityState *state, double seconds);
bool state_is_still(const OrrDisEntityState *state);

static inline const Binding *binding_of(const OrrGateway *gateway, const RprObject *object) {
    return &gateway->membership.bindings[object->class_id];
}

/* The bit of the field with that handle; 0 if there is none. */
static inline uint64_t binding_bit(const Binding *binding, OrrHlaHandle member) {
    EACH_FIELD(i, binding->known) {
        if (binding->members[i] == member) return field_bit(i);
    }
    return 0;
}

/* An entity's Spatial and the parts after it: all that most updates change. */
static const uint64_t motion_fields = UINT64_C(3) << RPR_SPATIAL_INDEX;

#endif
