/* FlexRay, on one channel: a cycle of static slots, minislots and idle time. */
#include "models/network/protocols/timetable.h"

typedef struct FlexRay {
    OrrNetwork network;
    int64_t slot;
    Owners slots;
    int64_t minislot;
    Owners minislots;
    int64_t idle;
    ORR_LIST_OF(const char *) dynamic;

    Timetable statics;
    Timetable dynamics;
    OrrMessageStream *dynamic_streams;
    OrrTime taken_until; /* the end of the minislots that the last dynamic frame took */
} FlexRay;

/* A node's frames for one of the two segments. */
typedef struct Lane {
    OrrAdapter *adapter;
    bool dynamic;
    OrrFrameQueue queue;
    OrrFrame *sending;
    OrrHandle wait;
} Lane;

typedef struct Controller {
    OrrAdapter adapter;
    Lane lanes[2];
} Controller;

static bool is_dynamic(const FlexRay *bus, const OrrFrame *frame) {
    for (size_t i = 0; i < bus->dynamic.count; i++)
        if (bus->dynamic_streams[i] == frame->message->stream) return true;
    return !owns_slot(&bus->statics, frame->sender);
}

static int64_t minislots_of(const FlexRay *bus, const OrrFrame *frame) {
    return (frame->bits + bus->minislot - 1) / bus->minislot;
}

static OrrTime first_chance(const FlexRay *bus, const Lane *lane, OrrTime now) {
    const OrrFrame *frame = lane->queue.first;
    OrrTime room;
    if (!lane->dynamic)
        return next_room(&bus->statics, frame->sender, now,
                         orr_frame_time(&bus->network, frame->bits), &room);
    uint32_t limit = bus->dynamics.count - (uint32_t)minislots_of(bus, frame) + 1;
    return next_slot(&bus->dynamics, frame->sender, now > bus->taken_until ? now : bus->taken_until,
                     limit);
}

static void end(OrrContext *sim, FlexRay *bus, Lane *lane);

static void go_on(OrrContext *sim, FlexRay *bus, Lane *lane) {
    OrrNetwork *network = &bus->network;
    while (lane->queue.first && orr_frame_is_void(network, lane->queue.first))
        orr_drop_frame(sim, network, orr_unqueue_frame(&lane->queue));
    if (!lane->queue.first) return;
    OrrTime now = orr_now(sim);
    OrrTime from = first_chance(bus, lane, now);
    if (from > now) {
        lane->wait = orr_act_after(sim, from - now, ORR_ACTION(go_on), lane);
        return;
    }
    lane->sending = orr_unqueue_frame(&lane->queue);
    if (lane->dynamic)
        bus->taken_until = now + minislots_of(bus, lane->sending) * bus->dynamics.slot;
    orr_begin_sending(sim, network, lane->adapter, lane->sending);
    orr_act_after(sim, orr_frame_time(network, lane->sending->bits), ORR_ACTION(end), lane);
}

static void end(OrrContext *sim, FlexRay *bus, Lane *lane) {
    orr_end_sending(sim, &bus->network, lane->adapter, lane->sending);
    orr_complete_frame(sim, &bus->network, lane->sending);
    lane->sending = NULL;
    go_on(sim, bus, lane);
}

static void offer(OrrContext *sim, FlexRay *bus, Controller *controller) {
    for (OrrFrame *frame; (frame = orr_unqueue_frame(&controller->adapter.queue));)
        orr_queue_frame(&controller->lanes[is_dynamic(bus, frame)].queue, frame, frame->key,
                        frame->tie);
    for (size_t i = 0; i < 2; i++) {
        Lane *lane = &controller->lanes[i];
        if (lane->sending) continue;
        lane->adapter = &controller->adapter;
        lane->dynamic = i == 1;
        orr_cancel(sim, lane->wait);
        go_on(sim, bus, lane);
    }
}

static bool admits(const FlexRay *bus, const OrrFrame *frame, OrrReason *reason) {
    if (!is_dynamic(bus, frame))
        return frame->bits <= bus->slot ||
               orr_give_reason(reason,
                               "its %lld bit never fit a static slot of %lld bit; lengthen `slot`, "
                               "or list its stream under `dynamic`",
                               (long long)frame->bits, (long long)bus->slot);
    if (!owns_slot(&bus->dynamics, frame->sender))
        return orr_give_reason(reason, "the node has no slot for it; add it to `%s`",
                               owns_slot(&bus->statics, frame->sender) ? "minislots" : "slots");
    int64_t room = bus->dynamics.count - first_slot(&bus->dynamics, frame->sender);
    return minislots_of(bus, frame) <= room ||
           orr_give_reason(reason,
                           "its %lld bit never fit the %lld bit from the node's minislot to the "
                           "segment's end; add minislots after it",
                           (long long)frame->bits, (long long)room * bus->minislot);
}

static bool find_dynamic_streams(OrrSetup *setup, FlexRay *bus) {
    bus->dynamic_streams = orr_keep(setup, (bus->dynamic.count + 1) * sizeof(OrrMessageStream));
    for (size_t i = 0; bus->dynamic_streams && i < bus->dynamic.count; i++)
        if (!orr_network_stream(setup, ORR_AT(bus->dynamic.items[i]), &bus->network,
                                bus->dynamic.items[i], &bus->dynamic_streams[i]))
            return false;
    return bus->dynamic_streams != NULL;
}

static bool prepare(OrrSetup *setup, FlexRay *bus) {
    const OrrNetwork *network = &bus->network;
    bool all = !orr_is_given(setup, "slots") && !bus->minislots.count;
    if (!bus->slot) bus->slot = network->min_frame;
    if (!bus->slot && (all || bus->slots.count))
        return orr_reject(setup, NULL,
                          "'slot' is missing; add it (a static slot's length, as in 256 bit)");
    if (!read_timetable(setup, network, &bus->slots, all, ORR_AT(bus->slot), bus->slot,
                        &bus->statics) ||
        !read_timetable(setup, network, &bus->minislots, false, ORR_AT(bus->minislot),
                        bus->minislot, &bus->dynamics))
        return false;
    bus->dynamics.offset = bus->statics.cycle;
    OrrTime idle = bus->idle ? orr_frame_time(network, bus->idle) : 0;
    bus->statics.cycle = bus->dynamics.cycle = bus->statics.cycle + bus->dynamics.cycle + idle;
    return find_dynamic_streams(setup, bus);
}

static const OrrProtocol protocol = {.adapter_size = sizeof(Controller),
                                     .offer = ORR_OFFER(offer),
                                     .admits = ORR_ADMITS(admits),
                                     .prepare = ORR_PREPARE(prepare)};

const OrrComponentType orr_flexray_type = {
    .name = "flexray",
    .help = "FlexRay: a cycle of static slots, then minislots for dynamic frames, then idle time",
    .size = sizeof(FlexRay),
    .fields = ORR_FIELDS(
        ORR_NETWORK_FIELDS("10 Mbit/s", "0"),
        {ORR_FIELD(FlexRay, slot), .unit = "bit", .min = "1 bit",
         .help = "The length of a static slot; by default `min_frame`"},
        {ORR_LIST_FIELD(FlexRay, slots, ORR_ITEM(const char *)),
         .help = "Each static slot's node, or `idle`; without minislots, by default each has one"},
        {ORR_FIELD(FlexRay, minislot), .unit = "bit", .fallback = "16 bit", .min = "1 bit",
         .max = "1 GB", .help = "The length of a minislot"},
        {ORR_LIST_FIELD(FlexRay, minislots, ORR_ITEM(const char *)),
         .help = "Each minislot's node, or `idle`"},
        {ORR_FIELD(FlexRay, idle), .unit = "bit", .fallback = "0", .min = "0",
         .help = "The idle time that ends a cycle"},
        {ORR_LIST_FIELD(FlexRay, dynamic, ORR_ITEM(const char *)),
         .help = "Streams that use the minislots, as does all from a node without a static slot"}),
    ORR_NETWORK_TYPE(&protocol),
};
