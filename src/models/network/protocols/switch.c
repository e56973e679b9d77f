/* Switched Ethernet: full duplex, store and forward, and first in, first out at each output. */
#include <orrery/medium.h>

typedef enum Sharing { ONE_POOL, PER_OUTPUT } Sharing;
typedef enum Overflow { DROP, RESEND } Overflow;

typedef struct Switch {
    OrrNetwork network;
    int64_t memory;
    Sharing sharing;
    Overflow overflow;
    int64_t stored;
    OrrFrameQueue entering; /* in this instant */
    uint64_t arrivals;
} Switch;

typedef struct Socket {
    OrrAdapter adapter;
    OrrFrameQueue output;
    OrrFrame *leaving;
    int64_t stored;
} Socket;

static int64_t room_of(const Switch *hub) {
    return hub->sharing == PER_OUTPUT ? hub->memory / hub->network.node_count : hub->memory;
}

static void end_output(OrrContext *sim, Switch *hub, Socket *socket);

static void begin_output(OrrContext *sim, Switch *hub, Socket *socket) {
    socket->leaving = orr_unqueue_frame(&socket->output);
    if (!socket->leaving) return;
    orr_act_after(sim, orr_frame_time(&hub->network, socket->leaving->bits), ORR_ACTION(end_output),
                  socket);
}

static void end_output(OrrContext *sim, Switch *hub, Socket *socket) {
    hub->stored -= socket->leaving->bits;
    socket->stored -= socket->leaving->bits;
    orr_complete_frame(sim, &hub->network, socket->leaving);
    begin_output(sim, hub, socket);
}

static void store(OrrContext *sim, Switch *hub, OrrFrame *frame) {
    Socket *socket = orr_adapter(&hub->network, frame->receiver);
    hub->stored += frame->bits;
    socket->stored += frame->bits;
    orr_queue_frame(&socket->output, frame, 0, hub->arrivals++);
    if (!socket->leaving) begin_output(sim, hub, socket);
}

static int64_t copies_of(const Switch *hub, const OrrFrame *frame) {
    return frame->receiver == ORR_BROADCAST ? hub->network.node_count - 1 : 1;
}

static bool has_room(const Switch *hub, const OrrFrame *frame) {
    if (hub->sharing == ONE_POOL)
        return copies_of(hub, frame) * frame->bits <= hub->memory - hub->stored;
    bool all = frame->receiver == ORR_BROADCAST;
    OrrAddress last = all ? hub->network.node_count : frame->receiver;
    for (OrrAddress address = all ? 1 : last; address <= last; address++) {
        const Socket *socket = orr_adapter(&hub->network, address);
        if (!(all && address == frame->sender) && frame->bits > room_of(hub) - socket->stored)
            return false;
    }
    return true;
}

static void accept(OrrContext *sim, Switch *hub, OrrFrame *frame) {
    OrrNetwork *network = &hub->network;
    orr_pass_frame_on(sim, network, frame);
    if (frame->receiver != ORR_BROADCAST) {
        store(sim, hub, frame);
        return;
    }
    for (OrrAddress address = 1; address <= network->node_count; address++)
        if (address != frame->sender) store(sim, hub, orr_copy_frame(sim, frame, address));
    orr_end_frame(sim, network, frame);
}

static void offer(OrrContext *sim, Switch *hub, OrrAdapter *adapter);

/* It runs after the outputs that end in this instant, and takes the senders in their order. */
static void let_in(OrrContext *sim, Switch *hub, const void *nothing) {
    (void)nothing;
    OrrNetwork *network = &hub->network;
    for (OrrFrame *frame; (frame = orr_unqueue_frame(&hub->entering));) {
        OrrAdapter *sender = orr_adapter(network, frame->sender);
        bool alive = !orr_frame_is_void(network, frame);
        if (alive && has_room(hub, frame)) {
            accept(sim, hub, frame);
        } else if (alive && hub->overflow == RESEND) {
            orr_return_frame(network, frame);
        } else {
            orr_drop_frame(sim, network, frame);
        }
        offer(sim, hub, sender);
    }
}

static void end_input(OrrContext *sim, Switch *hub, OrrAdapter *adapter) {
    orr_end_sending(sim, &hub->network, adapter, adapter->frame);
    if (!hub->entering.first) orr_act_after(sim, 0, ORR_ACTION(let_in), NULL);
    orr_queue_frame(&hub->entering, adapter->frame, adapter->address, 0);
}

static void offer(OrrContext *sim, Switch *hub, OrrAdapter *adapter) {
    if (adapter->frame || !orr_take_frame(adapter)) return;
    orr_begin_sending(sim, &hub->network, adapter, adapter->frame);
    orr_act_after(sim, orr_frame_time(&hub->network, adapter->frame->bits), ORR_ACTION(end_input),
                  adapter);
}

static bool admits(const Switch *hub, const OrrFrame *frame, OrrReason *reason) {
    int64_t need = frame->bits * (hub->sharing == ONE_POOL ? copies_of(hub, frame) : 1);
    return need <= room_of(hub) ||
           orr_give_reason(
               reason, "it needs %lld bit in the switch, which has room for %lld; raise `memory`",
               (long long)need, (long long)room_of(hub));
}

static const OrrProtocol protocol = {
    .adapter_size = sizeof(Socket), .offer = ORR_OFFER(offer), .admits = ORR_ADMITS(admits)};

const OrrComponentType orr_switch_type = {
    .name = "switch",
    .help = "Switched Ethernet: full duplex, store and forward, with a queue at each output",
    .size = sizeof(Switch),
    .fields =
        ORR_FIELDS(ORR_NETWORK_FIELDS("100 Mbit/s", "512 bit"),
                   {ORR_FIELD(Switch, memory), .unit = "bit", .fallback = "unlimited",
                    .min = "1 bit", .help = "What the switch can store"},
                   {ORR_CHOICE(Switch, sharing, "pool", "per-output"), .fallback = "pool",
                    .help = "Whether the memory is one pool, or an equal part for each output"},
                   {ORR_CHOICE(Switch, overflow, "drop", "resend"), .fallback = "drop",
                    .help = "What becomes of a frame for which there is no room"}),
    ORR_NETWORK_TYPE(&protocol),
};
