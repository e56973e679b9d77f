/* Time division: a node sends only within its own slots. */
#include "models/network/protocols/timetable.h"

typedef struct Tdma {
    OrrNetwork network;
    int64_t slot;
    Owners slots;
    bool split;
    Timetable table;
} Tdma;

typedef struct Owner {
    OrrAdapter adapter;
    OrrTime left; /* of the frame in hand */
    OrrHandle wait;
} Owner;

static void pause_or_end(OrrContext *sim, Tdma *tdma, Owner *owner);

/* A frame is taken only as it starts, so that a more urgent one may pass it until then. */
static void go_on(OrrContext *sim, Tdma *tdma, Owner *owner) {
    OrrNetwork *network = &tdma->network;
    OrrAdapter *adapter = &owner->adapter;
    if (adapter->frame && orr_frame_is_void(network, adapter->frame))
        orr_drop_frame(sim, network, adapter->frame);
    const OrrFrame *frame = adapter->frame ? adapter->frame : adapter->queue.first;
    if (!frame) return;
    if (!adapter->frame) owner->left = orr_frame_time(network, frame->bits);
    OrrTime now = orr_now(sim);
    OrrTime room;
    OrrTime from =
        next_room(&tdma->table, adapter->address, now, tdma->split ? 1 : owner->left, &room);
    if (from > now) {
        owner->wait = orr_act_after(sim, from - now, ORR_ACTION(go_on), owner);
        return;
    }
    if (!adapter->frame) orr_take_frame(adapter);
    OrrTime piece = room < owner->left ? room : owner->left;
    owner->left -= piece;
    orr_begin_sending(sim, network, adapter, frame);
    orr_act_after(sim, piece, ORR_ACTION(pause_or_end), owner);
}

static void pause_or_end(OrrContext *sim, Tdma *tdma, Owner *owner) {
    if (owner->left) {
        orr_end_sending(sim, &tdma->network, &owner->adapter, owner->adapter.frame);
    } else {
        orr_complete_sending(sim, &tdma->network, &owner->adapter);
    }
    go_on(sim, tdma, owner);
}

static void offer(OrrContext *sim, Tdma *tdma, Owner *owner) {
    if (owner->adapter.frame) return;
    orr_cancel(sim, owner->wait);
    go_on(sim, tdma, owner);
}

static bool admits(const Tdma *tdma, const OrrFrame *frame, OrrReason *reason) {
    if (!owns_slot(&tdma->table, frame->sender))
        return orr_give_reason(reason, "the node has no slot; add it to `slots`");
    return tdma->split || frame->bits <= tdma->slot ||
           orr_give_reason(reason,
                           "its %lld bit never fit a slot of %lld bit; lengthen `slot`, or allow "
                           "`split`",
                           (long long)frame->bits, (long long)tdma->slot);
}

static bool prepare(OrrSetup *setup, Tdma *tdma) {
    if (!tdma->slot) tdma->slot = tdma->network.min_frame;
    if (!tdma->slot)
        return orr_reject(setup, NULL,
                          "'slot' is missing; add it (a slot's length, as in 128 bit)");
    return read_timetable(setup, &tdma->network, &tdma->slots, true, ORR_AT(tdma->slot), tdma->slot,
                          &tdma->table);
}

static const OrrProtocol protocol = {.adapter_size = sizeof(Owner),
                                     .offer = ORR_OFFER(offer),
                                     .admits = ORR_ADMITS(admits),
                                     .prepare = ORR_PREPARE(prepare)};

const OrrComponentType orr_tdma_type = {
    .name = "tdma",
    .help = "Time division: a node sends only within its own slots",
    .size = sizeof(Tdma),
    .fields = ORR_FIELDS(
        ORR_NETWORK_FIELDS("1 Mbit/s", "0"),
        {ORR_FIELD(Tdma, slot), .unit = "bit", .min = "1 bit",
         .help = "The length of a slot; by default `min_frame`"},
        {ORR_LIST_FIELD(Tdma, slots, ORR_ITEM(const char *)),
         .help = "Each slot's node, or `idle`; by default each node has one"},
        {ORR_FIELD(Tdma, split), .fallback = "true",
         .help = "Whether a frame that the slot's end cuts goes on in the next, or waits whole"}),
    ORR_NETWORK_TYPE(&protocol),
};
