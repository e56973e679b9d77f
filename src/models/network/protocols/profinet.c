#include "models/network/protocols/profinet.h"

/* What a switch must read before it can cut through. */
enum { HEADER_BITS = 114 };

/* The latest message of a transfer, which is sent in every cycle. */
typedef struct Buffer {
    const Transfer *row;
    OrrFrame *fresh;
    OrrFrame *sent;
} Buffer;

typedef struct Outlet {
    struct Device *device;
    OrrAddress peer;
    OrrFrameQueue queue;
    OrrFrame *frame;
    bool stored;    /* the frame takes room in this node's switch */
    bool forwarded; /* the peer has cut it through */
    OrrHandle wait;
} Outlet;

typedef struct Device {
    OrrAdapter adapter;
    Outlet outlets[PORT_COUNT];
    int64_t stored;
} Device;

static OrrTime cycle_of(const Profinet *net) { return net->sync + net->irt + net->nrt; }

/* IRT */

static const Transfer *find_transfer(const Profinet *net, const OrrFrame *frame) {
    const Transfer *rows = net->transfers.items;
    for (size_t i = 0; i < net->transfers.count; i++)
        if (rows[i].carries == frame->message->stream && rows[i].sender == frame->sender &&
            rows[i].receiver == frame->receiver)
            return &rows[i];
    return NULL;
}

static void begin_transfer(OrrContext *sim, Profinet *net, Buffer *buffer);

static void await_transfer(OrrContext *sim, const Profinet *net, Buffer *buffer) {
    OrrTime cycle = cycle_of(net);
    OrrTime wait = (net->sync + buffer->row->offset + cycle - orr_now(sim) % cycle) % cycle;
    orr_act_after(sim, wait, ORR_ACTION(begin_transfer), buffer);
}

static void end_transfer(OrrContext *sim, Profinet *net, Buffer *buffer) {
    OrrNetwork *network = &net->network;
    OrrFrame *frame = buffer->sent;
    orr_end_sending(sim, network, orr_adapter(network, frame->sender), frame);
    orr_deliver_frame(sim, network, frame, frame->receiver, 0, 0);
    orr_mark_repeat(sim, network, frame);
    await_transfer(sim, net, buffer);
}

static void begin_transfer(OrrContext *sim, Profinet *net, Buffer *buffer) {
    OrrNetwork *network = &net->network;
    if (buffer->fresh) {
        if (buffer->sent) orr_end_frame(sim, network, buffer->sent);
        buffer->sent = buffer->fresh;
        buffer->fresh = NULL;
    }
    OrrFrame *frame = buffer->sent;
    if (orr_frame_is_void(network, frame)) {
        buffer->sent = NULL;
        orr_drop_frame(sim, network, frame);
        return;
    }
    orr_begin_sending(sim, network, orr_adapter(network, frame->sender), frame);
    orr_act_after(sim, buffer->row->time, ORR_ACTION(end_transfer), buffer);
}

static void fill_buffer(OrrContext *sim, Profinet *net, Buffer *buffer, OrrFrame *frame) {
    OrrFrame *stale = buffer->fresh;
    if (!stale && !buffer->sent) await_transfer(sim, net, buffer);
    buffer->fresh = frame;
    if (stale) orr_drop_frame(sim, &net->network, stale);
}

/* NRT */

/* How long until that much of an NRT part is left. */
static OrrTime wait_for_room(const Profinet *net, OrrTime now, OrrTime need) {
    OrrTime phase = now % cycle_of(net);
    OrrTime opens = net->sync + net->irt;
    if (opens == 0) return 0;
    if (phase < opens) return opens - phase;
    return need <= cycle_of(net) - phase ? 0 : cycle_of(net) - phase + opens;
}

static Outlet *outlet_for(const Profinet *net, Device *device, const OrrFrame *frame) {
    return &device->outlets[*way_of(net, device->adapter.address, frame->receiver)];
}

static void read_header(OrrContext *sim, Profinet *net, Outlet *outlet);
static void end_hop(OrrContext *sim, Profinet *net, Outlet *outlet);

/* Hops that end in the same instant free their outlets first. */
static void await_header(OrrContext *sim, Profinet *net, Outlet *outlet) {
    (void)net;
    orr_act_after(sim, 0, ORR_ACTION(read_header), outlet);
}

static void begin_hop(OrrContext *sim, Profinet *net, Outlet *outlet, OrrFrame *frame) {
    OrrNetwork *network = &net->network;
    OrrTime time = orr_frame_time(network, frame->bits);
    OrrTime header = orr_frame_time(network, HEADER_BITS);
    outlet->frame = frame;
    outlet->forwarded = false;
    orr_begin_sending(sim, network, &outlet->device->adapter, frame);
    orr_act_after(sim, time, ORR_ACTION(end_hop), outlet);
    if (outlet->peer != frame->receiver && header < time)
        orr_act_after(sim, header, ORR_ACTION(await_header), outlet);
}

static void serve(OrrContext *sim, Profinet *net, Outlet *outlet) {
    OrrNetwork *network = &net->network;
    OrrAddress here = outlet->device->adapter.address;
    if (outlet->frame) return;
    orr_cancel(sim, outlet->wait);
    const OrrFrame *next;
    while ((next = outlet->queue.first) && next->sender == here && orr_frame_is_void(network, next))
        orr_drop_frame(sim, network, orr_unqueue_frame(&outlet->queue));
    if (!next) return;
    OrrTime wait = wait_for_room(net, orr_now(sim), orr_frame_time(network, next->bits));
    if (wait > 0) {
        outlet->wait = orr_act_after(sim, wait, ORR_ACTION(serve), outlet);
        return;
    }
    outlet->stored = next->sender != here;
    begin_hop(sim, net, outlet, orr_unqueue_frame(&outlet->queue));
}

/* An outlet chooses once all that ends or arrives in this instant has. */
static void serve_soon(OrrContext *sim, Outlet *outlet) {
    orr_cancel(sim, outlet->wait);
    outlet->wait = orr_act_after(sim, 0, ORR_ACTION(serve), outlet);
}

static void line_up(OrrContext *sim, Profinet *net, Device *device, OrrFrame *frame) {
    Outlet *outlet = outlet_for(net, device, frame);
    int64_t key = net->network.queue == ORR_BY_PRIORITY ? frame->message->priority : 0;
    orr_queue_frame(&outlet->queue, frame, key, net->arrivals++);
    serve_soon(sim, outlet);
}

static void read_header(OrrContext *sim, Profinet *net, Outlet *outlet) {
    OrrFrame *frame = outlet->frame;
    Device *peer = orr_adapter(&net->network, outlet->peer);
    Outlet *onward = outlet_for(net, peer, frame);
    if (peer->stored || onward->frame || onward->queue.first ||
        wait_for_room(net, orr_now(sim), orr_frame_time(&net->network, frame->bits)) > 0)
        return;
    outlet->forwarded = true;
    onward->stored = false;
    begin_hop(sim, net, onward, frame);
}

static void take_in(OrrContext *sim, Profinet *net, Device *device, OrrFrame *frame) {
    OrrNetwork *network = &net->network;
    if (frame->bits <= net->memory - device->stored) {
        device->stored += frame->bits;
        line_up(sim, net, device, frame);
    } else if (net->overflow == RESEND) {
        line_up(sim, net, orr_adapter(network, frame->sender), frame);
    } else {
        orr_drop_frame(sim, network, frame);
    }
}

static void end_hop(OrrContext *sim, Profinet *net, Outlet *outlet) {
    OrrNetwork *network = &net->network;
    OrrFrame *frame = outlet->frame;
    outlet->frame = NULL;
    orr_end_sending(sim, network, &outlet->device->adapter, frame);
    if (outlet->stored) outlet->device->stored -= frame->bits;
    if (outlet->queue.first) serve_soon(sim, outlet);
    orr_pass_frame_on(sim, network, frame);
    if (outlet->peer == frame->receiver) {
        orr_complete_frame(sim, network, frame);
    } else if (!outlet->forwarded) {
        take_in(sim, net, orr_adapter(network, outlet->peer), frame);
    }
}

static void offer(OrrContext *sim, Profinet *net, Device *device) {
    /* Those that repeat meanwhile are offered again. */
    OrrFrameQueue offered = device->adapter.queue;
    device->adapter.queue = (OrrFrameQueue){0};
    for (OrrFrame *frame; (frame = orr_unqueue_frame(&offered));) {
        const Transfer *row = find_transfer(net, frame);
        if (row) {
            fill_buffer(sim, net, &net->buffers[row - net->transfers.items], frame);
        } else {
            line_up(sim, net, device, frame);
        }
    }
}

static bool admits(const Profinet *net, const OrrFrame *frame, OrrReason *reason) {
    if (frame->receiver == ORR_BROADCAST)
        return orr_give_reason(reason, "PROFINET has no broadcast here; name a receiver");
    const Transfer *row = find_transfer(net, frame);
    OrrTime time = orr_frame_time(&net->network, frame->bits);
    if (row)
        return time <= row->time ||
               orr_give_reason(reason, "its %lld bit never fit its transfer; lengthen that `time`",
                               (long long)frame->bits);
    if (time > net->nrt && (net->sync + net->irt > 0 || net->nrt == 0))
        return orr_give_reason(reason,
                               "its %lld bit never fit the NRT part; lengthen `nrt`, or give its "
                               "stream a row under `transfers`",
                               (long long)frame->bits);
    return frame->bits <= net->memory ||
           orr_give_reason(reason, "its %lld bit never fit a node's switch; raise `memory`",
                           (long long)frame->bits);
}

static void start(OrrContext *sim, Profinet *net) {
    net->buffers = orr_allocate(sim, net->transfers.count * sizeof *net->buffers);
    for (size_t i = 0; i < net->transfers.count; i++)
        net->buffers[i].row = &net->transfers.items[i];
    for (OrrAddress address = 1; address <= net->network.node_count; address++) {
        Device *device = orr_adapter(&net->network, address);
        for (size_t port = 0; port < PORT_COUNT; port++)
            device->outlets[port] = (Outlet){device, net->peers[address][port]};
    }
}

static const OrrProtocol protocol = {.adapter_size = sizeof(Device),
                                     .offer = ORR_OFFER(offer),
                                     .admits = ORR_ADMITS(admits),
                                     .prepare = ORR_PREPARE(prepare_profinet),
                                     .start = ORR_START(start)};

static const OrrField transfer_fields[] = {
    {ORR_FIELD(Transfer, stream), .required = true, .help = "The stream that it carries"},
    {ORR_FIELD(Transfer, from), .required = true, .help = "The sender"},
    {ORR_FIELD(Transfer, to), .required = true, .help = "The receiver"},
    {ORR_FIELD(Transfer, offset), .unit = ORR_TICKS, .fallback = "0", .min = "0",
     .help = "Its start within the IRT part"},
    {ORR_FIELD(Transfer, time), .unit = ORR_TICKS, .required = true, .min = "0",
     .help = "How long it takes, from end to end"},
    {0},
};

const OrrComponentType orr_profinet_type = {
    .name = "profinet",
    .help = "PROFINET IO: scheduled IRT transfers, and other frames through the nodes' switches",
    .size = sizeof(Profinet),
    .fields = ORR_FIELDS(
        ORR_NETWORK_FIELDS("100 Mbit/s", "512 bit"),
        {ORR_FIELD(Profinet, sync), .unit = ORR_TICKS, .fallback = "0", .min = "0",
         .help = "The silent part with which a cycle begins"},
        {ORR_FIELD(Profinet, irt), .unit = ORR_TICKS, .fallback = "0", .min = "0",
         .help = "The part for `transfers`"},
        {ORR_FIELD(Profinet, nrt), .unit = ORR_TICKS, .fallback = "1 ms", .min = "0",
         .help = "The part for all other frames"},
        {ORR_LIST_FIELD(Profinet, transfers, ORR_RECORD_ITEM(Transfer, transfer_fields)),
         .help = "The IRT table"},
        {ORR_LIST_FIELD(Profinet, cables, ORR_LIST_ITEM(ORR_ITEM(const char *))),
         .help = "Pairs of nodes, each in at most four; by default a line in their order"},
        {ORR_FIELD(Profinet, memory), .unit = "bit", .fallback = "unlimited", .min = "1 bit",
         .help = "What each node's switch can store"},
        {ORR_CHOICE(Profinet, overflow, "drop", "resend"), .fallback = "drop",
         .help = "What becomes of a frame for which there is no room"}),
    ORR_NETWORK_TYPE(&protocol),
};
