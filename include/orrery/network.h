/* Networks: sending and receiving through a node, routers, and path loss. A protocol of your own is
 * written against medium.h.
 *
 *     static bool prepare(OrrSetup *setup, Sensor *sensor) {
 *         sensor->report.length = 80;
 *         return orr_plan_message(setup, ORR_AT(sensor->to), &sensor->node, sensor->to, "samples",
 *                                 &sensor->report);
 *     }
 *     static void sample(OrrContext *sim, Sensor *sensor, const void *nothing) {
 *         OrrMessage message = orr_with_data(sensor->report, &sensor->y, sizeof sensor->y);
 *         orr_node_send(sim, orr_node(sim, &sensor->node), &message);
 *     }
 *
 * A node lies in the entity of whoever uses it; its network may lie in any. */
#ifndef ORRERY_NETWORK_H
#define ORRERY_NETWORK_H

#include <orrery/setup.h>

ORR_API const OrrComponentType orr_node_type, orr_aodv_type, orr_traffic_type, orr_receiver_type;

/* Messages */

/* The number of a node in its network, from 1. */
typedef uint32_t OrrAddress;

enum { ORR_BROADCAST = 0 };

/* A stream is a name that senders give to their messages. The network reports metrics for each, and
 * a receiver may listen to one alone. */
typedef uint32_t OrrMessageStream;

enum { ORR_NO_STREAM = 0 };

enum { ORR_MAX_MESSAGE_SIZE = 65536 };

typedef struct OrrMessage {
    OrrAddress to; /* ORR_BROADCAST: all others */
    OrrMessageStream stream;
    int64_t length;   /* in bits, on the medium; 0: 8 for each byte of data */
    int64_t priority; /* the lower goes first; 0: the node's own; -1: a scenario's 0 */
    const void *data; /* any bytes but pointers; copied when sent, and aligned to 8 on arrival */
    size_t size;

    /* Filled in on the way. */
    OrrAddress from;
    uint32_t hops;
    OrrTime sent;
    double power; /* at which a radio received it, in W */
} OrrMessage;

/* The priority for a message from a field that may be left out, or be 0 as a CAN identifier may. */
static inline int64_t orr_message_priority(const OrrSetup *setup, const int64_t *field) {
    return *field == 0 && orr_is_given_at(setup, ORR_AT(*field)) ? -1 : *field;
}

static inline OrrMessage orr_with_data(OrrMessage message, const void *data, size_t size) {
    message.data = data;
    message.size = size;
    return message;
}

/* What a scenario sends and receives is an array of doubles. One that is missing reads as 0. */
static inline double orr_message_value(const OrrMessage *message, size_t index) {
    return index < message->size / sizeof(double) ? ((const double *)message->data)[index] : 0;
}

/* Before the run: these are for `prepare`, and their errors point at `spot`. `node` is a link
 * field, and each refuses one that does not lead to a node or router of this entity. */

ORR_API bool orr_check_node(OrrSetup *setup, OrrSpot spot, const OrrLink *node);

/* The address of a node or router of the same network, named as in a link field; or of "all", or of
 * "nearest", which is the radio that is nearest when the message is sent. */
ORR_API bool orr_find_address(OrrSetup *setup, OrrSpot spot, const OrrLink *node, const char *name,
                              OrrAddress *address);

/* The stream of that name, which is made if need be. NULL is ORR_NO_STREAM. */
ORR_API bool orr_find_stream(OrrSetup *setup, OrrSpot spot, const OrrLink *node, const char *name,
                             OrrMessageStream *stream);

/* Fills in `to` and `stream` of a message whose `length` or `size` is set, and refuses it if the
 * network could never carry it, as when it does not fit its slot. `to` NULL is "all". */
ORR_API bool orr_plan_message(OrrSetup *setup, OrrSpot spot, const OrrLink *node, const char *to,
                              const char *stream, OrrMessage *message);

/* Nodes */

typedef struct OrrNode OrrNode;

/* The linked node or router. It may be used at once, also in `start`, and for the whole run. */
ORR_API OrrNode *orr_node(OrrContext *sim, const OrrLink *link);

ORR_API OrrAddress orr_node_address(const OrrNode *node);

/* Writes the full name of the node with that address, such as "motes[3].radio", which is also its
 * name in the report's pictures. Returns `buffer`. */
ORR_API const char *orr_address_name(const OrrContext *sim, const OrrNode *node, OrrAddress address,
                                     char *buffer, size_t size);

/* Never blocks and never calls back at once. On an ultrasound network, a message is a ping. */
ORR_API void orr_node_send(OrrContext *sim, OrrNode *node, const OrrMessage *message);

/* Runs as the component that listens. The message is valid during the call. */
typedef void OrrReceiver(OrrContext *sim, void *listener, const OrrMessage *message);

#define ORR_RECEIVER(function) ORR_AS(OrrReceiver, function)

/* From now on, calls `receiver` for each message of the stream that arrives at the node, or for
 * every message if that is ORR_NO_STREAM. Listeners are called in the order in which they came. */
ORR_API void orr_node_listen(OrrContext *sim, OrrNode *node, OrrMessageStream stream,
                             OrrReceiver *receiver, void *listener);

/* A node that is off neither sends nor receives, and loses what it had queued. */
ORR_API void orr_switch_node(OrrContext *sim, OrrNode *node, bool on);

/* Radios. Powers are in W, places in m and velocities in m/s. */

typedef struct OrrPoint {
    double x;
    double y;
} OrrPoint;

ORR_API void orr_set_transmit_power(OrrContext *sim, OrrNode *node, double power);
ORR_API double orr_transmit_power(const OrrNode *node);

/* The node goes on at that velocity until it is moved again. */
ORR_API void orr_move_node(OrrContext *sim, OrrNode *node, OrrPoint position, OrrPoint velocity);
ORR_API OrrPoint orr_node_position(OrrContext *sim, OrrNode *node);

ORR_API double orr_from_dbm(double dbm);
ORR_API double orr_to_dbm(double power);

/* Messages that wait to be read, oldest first. An inbox starts zeroed, and lies in the entity. */
typedef struct OrrInbox {
    size_t count;
    struct OrrLetter *first;
    struct OrrLetter *last;
    struct OrrLetter *taken;
} OrrInbox;

/* Keeps a copy. It is an OrrReceiver, whose listener is the inbox. */
ORR_API void orr_inbox_put(OrrContext *sim, OrrInbox *inbox, const OrrMessage *message);

/* NULL if there is none. The message is valid until the next call for this inbox. */
ORR_API const OrrMessage *orr_inbox_take(OrrContext *sim, OrrInbox *inbox);

/* Path loss of your own: a component in the network's entity, named in its field `path_loss`, whose
 * type has this interface. */

#define ORR_PATH_LOSS_INTERFACE "path loss"

typedef struct OrrRadioPath {
    OrrAddress sender;
    OrrAddress receiver;
    OrrPoint from;
    OrrPoint to;
    double distance;
    double power;   /* sent */
    OrrTime start;  /* of the frame */
    OrrStream luck; /* for fading: its own for each frame and receiver, and the same each time */
} OrrRadioPath;

typedef struct OrrPathLoss {
    /* The power that arrives. It may be asked for more than once, and must change nothing else. */
    double (*received)(const OrrContext *sim, const void *self, OrrRadioPath *path);

    /* A distance beyond which less than `least` of `power` arrives. Without this function, every
     * frame is tried against the whole network. */
    double (*reach)(const void *self, double power, double least);
} OrrPathLoss;

#endif
