/* Medium access: what a protocol is written with, the built-in ones too. See docs/networks.md.
 *
 * A protocol is a component type whose struct begins with an OrrNetwork. The network keeps a queue
 * of frames for each node, and the protocol decides when each is on the medium and what becomes of
 * it. This one gives every node a wire of its own:
 *
 *     static void offer(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter);
 *
 *     static void end(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter) {
 *         orr_complete_sending(sim, network, adapter);
 *         offer(sim, network, adapter);
 *     }
 *     static void offer(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter) {
 *         if (adapter->frame || !orr_take_frame(adapter)) return;
 *         orr_begin_sending(sim, network, adapter, adapter->frame);
 *         OrrTime time = orr_frame_time(network, adapter->frame->bits);
 *         orr_act_after(sim, time, ORR_ACTION(end), adapter);
 *     }
 *     static const OrrProtocol protocol = {.offer = ORR_OFFER(offer)};
 *     static const OrrComponentType wires_type = {
 *         .name = "wires",
 *         .size = sizeof(OrrNetwork),
 *         .fields = ORR_FIELDS(ORR_NETWORK_FIELDS("1 Mbit/s", "0")),
 *         ORR_NETWORK_TYPE(&protocol),
 *     };
 */
#ifndef ORRERY_MEDIUM_H
#define ORRERY_MEDIUM_H

#include <orrery/network.h>

ORR_API const OrrComponentType orr_ethernet_type, orr_can_type, orr_round_robin_type, orr_fdma_type,
    orr_tdma_type, orr_switch_type, orr_flexray_type, orr_profinet_type, orr_wlan_type,
    orr_zigbee_type, orr_ultrasound_type;

/* Frames */

/* A message on one hop. It belongs to the protocol from when that takes it until it ends it. */
typedef struct OrrFrame {
    OrrAddress sender;
    OrrAddress receiver; /* or ORR_BROADCAST */
    int64_t bits;        /* the message's length, but at least `min_frame` */
    uint64_t serial;     /* counts its sender's frames */
    const OrrMessage *message;

    /* Its place in a queue. */
    int64_t key;
    uint64_t tie;
    struct OrrFrame *left;
    struct OrrFrame *right;
} OrrFrame;

/* Frames in the order of (key, tie). It starts zeroed, and a frame is in one at a time. */
typedef struct OrrFrameQueue {
    OrrFrame *first;
} OrrFrameQueue;

ORR_API void orr_queue_frame(OrrFrameQueue *queue, OrrFrame *frame, int64_t key, uint64_t tie);

/* NULL if it is empty. */
ORR_API OrrFrame *orr_unqueue_frame(OrrFrameQueue *queue);

/* Networks */

/* A node as its network sees it. A protocol's own members may follow it, and start zeroed. */
typedef struct OrrAdapter {
    OrrAddress address;
    OrrFrameQueue queue;
    OrrFrame *frame; /* in hand; see orr_take_frame */
} OrrAdapter;

typedef enum OrrQueueOrder { ORR_BY_PRIORITY, ORR_BY_ARRIVAL } OrrQueueOrder;

typedef struct OrrNetwork {
    double rate;
    int64_t min_frame;
    double loss;
    OrrTime pre_delay;
    OrrTime post_delay;
    OrrQueueOrder queue;
    int64_t capacity;

    /* Of a radio network. */
    double power;
    double threshold;
    double exponent;
    OrrLink path_loss;
    double noise;
    double error_tolerance;
    double cutoff;

    /* These two are set before the protocol's `prepare`. */
    uint32_t node_count;
    double ticks_per_bit;

    /* That function sets these, where they apply. */
    double reach;      /* of a medium of the kind ORR_SPACE, in m */
    OrrTime hindsight; /* how far back orr_sense_carrier is asked to look */

    struct OrrNetworkPlan *plan;
    struct OrrNetworkState *state;
} OrrNetwork;

typedef enum OrrMediumKind {
    ORR_WIRE,
    ORR_SPACE, /* its nodes have places */
    ORR_RADIO, /* and powers; the type has ORR_RADIO_FIELDS */
} OrrMediumKind;

/* As "what is wrong; what would be right". */
typedef struct OrrReason {
    char text[256];
} OrrReason;

/* Returns false, so that `admits` can `return orr_give_reason(...)`. */
ORR_API bool orr_give_reason(OrrReason *reason, const char *format, ...) ORR_PRINTF(2, 3);

typedef void OrrFramesOffer(OrrContext *sim, void *self, void *adapter);
typedef bool OrrAdmits(const void *self, const OrrFrame *frame, OrrReason *reason);
typedef void OrrAction(OrrContext *sim, void *self, void *subject);

#define ORR_OFFER(function) ORR_AS(OrrFramesOffer, function)
#define ORR_ADMITS(function) ORR_AS(OrrAdmits, function)
#define ORR_ACTION(function) ORR_AS(OrrAction, function)

typedef struct OrrProtocol {
    OrrMediumKind kind;
    size_t adapter_size; /* 0 for a plain OrrAdapter */

    /* The adapter has got frames, which it may have sent already. It is called once the instant has
     * settled, in the order of addresses. The other functions may be NULL. */
    OrrFramesOffer *offer;

    /* Whether such a frame could ever be sent. It is asked before the run of every message that is
     * planned, and during the run of all, where a refusal is a model error. */
    OrrAdmits *admits;

    OrrPrepare *prepare;
    OrrStart *start;
} OrrProtocol;

/* For `prepare`: the addresses of a node or a whole group, named as in a link field. */
ORR_API bool orr_find_nodes(OrrSetup *setup, OrrSpot spot, const OrrNetwork *network,
                            const char *name, OrrAddress *first, uint32_t *count);

/* The same for a name that must mean one node. */
ORR_API bool orr_find_one_node(OrrSetup *setup, OrrSpot spot, const OrrNetwork *network,
                               const char *name, OrrAddress *address);

/* For `prepare`: the stream of that name, which is made if need be. */
ORR_API bool orr_network_stream(OrrSetup *setup, OrrSpot spot, OrrNetwork *network,
                                const char *name, OrrMessageStream *stream);

/* The time that so many bits take at the network's rate; at least a tick. */
ORR_API OrrTime orr_frame_time(const OrrNetwork *network, int64_t bits);

/* From 1 to node_count. */
ORR_API void *orr_adapter(const OrrNetwork *network, OrrAddress address);

/* The node's own random numbers, which depend on its address and not on where it lies. */
ORR_API OrrStream *orr_adapter_stream(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter);

/* Calls `action` with the network and `subject` after `delay`, once the frames that are due to be
 * queued at that tick have been. The handle is for orr_cancel and its kin. */
ORR_API OrrHandle orr_act_after(OrrContext *sim, OrrTime delay, OrrAction *action, void *subject);

/* A frame's way */

/* Moves the first frame of the adapter's queue to its `frame` and returns it; NULL if there is
 * none. */
ORR_API OrrFrame *orr_take_frame(OrrAdapter *adapter);

/* Puts a frame back into its place in its sender's queue. Nothing is offered. */
ORR_API void orr_return_frame(const OrrNetwork *network, OrrFrame *frame);

/* Whether its sender has been switched off since it was queued. Such a frame is never delivered. */
ORR_API bool orr_frame_is_void(const OrrNetwork *network, const OrrFrame *frame);

/* Between these two the adapter counts as sending the frame, for `load` and the schedule. */
ORR_API void orr_begin_sending(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter,
                               const OrrFrame *frame);
ORR_API void orr_end_sending(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter,
                             const OrrFrame *frame);

/* Hands a copy to a node, after `delay` and its post-delay, unless that is off or, on a wire, the
 * network's `loss` strikes. `power` is for the receiver to read. */
ORR_API void orr_deliver_frame(OrrContext *sim, OrrNetwork *network, const OrrFrame *frame,
                               OrrAddress receiver, OrrTime delay, double power);

/* For the metrics and the schedule. */
ORR_API void orr_count_loss(OrrContext *sim, OrrNetwork *network, const OrrFrame *frame);
ORR_API void orr_count_collision(OrrContext *sim, OrrNetwork *network, const OrrFrame *frame);

/* Shows the adapter in one of the states of picture.h, such as "backoff", until the next change. */
ORR_API void orr_show_adapter(OrrContext *sim, const OrrNetwork *network, const OrrAdapter *adapter,
                              const char *state);

/* The frame has left its sender for good, as into a switch: it no longer fills that one's queue,
 * and survives its being switched off. */
ORR_API void orr_pass_frame_on(OrrContext *sim, OrrNetwork *network, OrrFrame *frame);

/* The frame has been delivered, and its sender keeps it to send again. It no longer fills that
 * one's queue, and from now on counts in no metric but `load`. */
ORR_API void orr_mark_repeat(OrrContext *sim, OrrNetwork *network, OrrFrame *frame);

/* A second frame that has been passed on, for one receiver of a broadcast. */
ORR_API OrrFrame *orr_copy_frame(OrrContext *sim, const OrrFrame *frame, OrrAddress receiver);

/* Each of these ends a frame, and clears its sender's `frame` if it is that. A dropped one counts
 * as a loss for each node that would have got it. */
ORR_API void orr_end_frame(OrrContext *sim, OrrNetwork *network, OrrFrame *frame);
ORR_API void orr_drop_frame(OrrContext *sim, OrrNetwork *network, OrrFrame *frame);

/* Delivers it to its receiver, or to all other nodes, first. */
ORR_API void orr_complete_frame(OrrContext *sim, OrrNetwork *network, OrrFrame *frame);

/* orr_end_sending and orr_complete_frame, for the frame in hand. */
ORR_API void orr_complete_sending(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter);

/* Space */

typedef struct OrrNeighbour {
    OrrAddress address;
    double distance;
} OrrNeighbour;

/* The other nodes that are now within `radius` of the adapter, in no order. The array is valid
 * until a frame ends, or the next call for this network of any function below. */
ORR_API size_t orr_find_neighbours(OrrContext *sim, OrrNetwork *network, const OrrAdapter *adapter,
                                   double radius, const OrrNeighbour **neighbours);

/* Radio */

/* One transmission. */
typedef struct OrrWave {
    OrrAddress sender;
    uint32_t serial;
    OrrPoint origin;
    OrrTime start;
    OrrTime end;
    double power;
} OrrWave;

/* The adapter sends at its power, which drains its battery, for `duration` from now. */
ORR_API OrrWave orr_radiate(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter,
                            OrrTime duration);

/* Whoever would hear the adapter takes the medium for busy, although nothing is sent. */
ORR_API void orr_reserve_air(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter,
                             OrrTime duration);

typedef struct OrrBusySpan {
    OrrTime start;
    OrrTime end; /* may lie ahead */
} OrrBusySpan;

/* The transmissions that the adapter hears, its own too, which began before now and end after
 * `since`, in the order of their starts. The array is valid as that of orr_find_neighbours is. */
ORR_API size_t orr_sense_carrier(OrrContext *sim, OrrNetwork *network, const OrrAdapter *adapter,
                                 OrrTime since, const OrrBusySpan **spans);

typedef enum OrrReception {
    ORR_RECEIVED,
    ORR_UNHEARD,  /* too weak, or the receiver is off */
    ORR_GARBLED,  /* by noise alone */
    ORR_COLLIDED, /* other transmissions overlapped it */
} OrrReception;

/* What a node makes of a wave that ends now. `power` gets that which arrives. */
ORR_API OrrReception orr_receive_wave(OrrContext *sim, OrrNetwork *network, const OrrWave *wave,
                                      int64_t bits, OrrAddress receiver, double *power);

/* For each node that hears a wave which ends now, delivers the frame or counts a loss. */
ORR_API void orr_broadcast_wave(OrrContext *sim, OrrNetwork *network, const OrrWave *wave,
                                const OrrFrame *frame, int64_t bits);

/* Tables */

#define ORR_NETWORK_INTERFACE "network"

/* clang-format off */
#define ORR_DELAY_FIELDS                                                                           \
    {ORR_FIELD(OrrNetwork, loss), .fallback = "0", .min = "0", .max = "1",                         \
     .help = "The probability that a frame misses a receiver"},                                    \
    {ORR_FIELD(OrrNetwork, pre_delay), .unit = ORR_TICKS, .fallback = "0", .min = "0",             \
     .max = "1 d", .help = "The time from sending to the queue, for nodes without their own"},     \
    {ORR_FIELD(OrrNetwork, post_delay), .unit = ORR_TICKS, .fallback = "0", .min = "0",            \
     .max = "1 d",                                                                                 \
     .help = "The time from the medium to the receiver, for nodes without their own"}

#define ORR_NETWORK_FIELDS(usual_rate, usual_min_frame)                                            \
    {ORR_FIELD(OrrNetwork, rate), .unit = "bit/s", .fallback = (usual_rate), .min = "1 bit/s",     \
     .help = "The data rate"},                                                                     \
    {ORR_FIELD(OrrNetwork, min_frame), .unit = "bit", .fallback = (usual_min_frame), .min = "0",   \
     .max = "1 GB", .help = "A shorter message is padded to this length"},                         \
    {ORR_CHOICE(OrrNetwork, queue, "priority", "fifo"), .fallback = "priority",                    \
     .help = "The order of each node's frames"},                                                   \
    {ORR_FIELD(OrrNetwork, capacity), .fallback = "unlimited", .min = "1",                         \
     .help = "How many frames a node holds; it loses any more"},                                   \
    ORR_DELAY_FIELDS

#define ORR_RADIO_FIELDS                                                                           \
    {ORR_FIELD(OrrNetwork, power), .unit = "W", .fallback = "20 dBm", .min = "0",                  \
     .help = "The transmit power of nodes without their own"},                                     \
    {ORR_FIELD(OrrNetwork, threshold), .unit = "W", .fallback = "-48 dBm", .min = "1e-30 W",       \
     .help = "The least power that is heard"},                                                     \
    {ORR_FIELD(OrrNetwork, exponent), .fallback = "3.5", .min = "1", .max = "10",                  \
     .help = "Of the power P, P / (1 + d / 1 m)^exponent arrives at the distance d"},              \
    {ORR_FIELD(OrrNetwork, path_loss), .help = "A component with a law of your own"},              \
    {ORR_FIELD(OrrNetwork, noise), .unit = "W", .fallback = "8.9e-14 W", .min = "0",               \
     .help = "The noise at each receiver"},                                                        \
    {ORR_FIELD(OrrNetwork, error_tolerance), .fallback = "0.03", .min = "0", .max = "1",           \
     .help = "The share of wrong bits that a frame survives"},                                     \
    {ORR_FIELD(OrrNetwork, cutoff), .fallback = "0.001", .min = "0", .max = "0.1",                 \
     .help = "An interferer is ignored below this share of the wanted signal"}
/* clang-format on */

#define ORR_NETWORK_TYPE(protocol)                                                                 \
    .events = orr_network_events, .metrics = orr_network_metrics,                                  \
    .prepare = ORR_PREPARE(orr_prepare_network), .review = ORR_PREPARE(orr_review_network),        \
    .lookahead = ORR_LOOKAHEAD(orr_network_lookahead), .start = ORR_START(orr_start_network),      \
    .finish = ORR_FINISH(orr_finish_network), .show = ORR_SHOW(orr_show_network),                  \
    .interface_name = ORR_NETWORK_INTERFACE, .interface = (protocol)

/* Behind that macro. */
ORR_API const OrrEventType orr_network_events[];
ORR_API const OrrMetric orr_network_metrics[];
ORR_API bool orr_prepare_network(OrrSetup *setup, OrrNetwork *network);
ORR_API bool orr_review_network(OrrSetup *setup, OrrNetwork *network);
ORR_API OrrTime orr_network_lookahead(const OrrNetwork *network);
ORR_API void orr_start_network(OrrContext *sim, OrrNetwork *network);
ORR_API void orr_finish_network(OrrContext *sim, OrrNetwork *network);
ORR_API void orr_show_network(OrrContext *sim, const OrrNetwork *network);

#endif
