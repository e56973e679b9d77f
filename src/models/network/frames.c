/* A frame's way from its sender's queue to its receivers. */
#include "models/network/state.h"

#include <stdlib.h>

/* After the processors of the entity, whose messages of this instant then take part. */
enum { ANNOUNCING_PHASE = 1000 };

static Frame *whole(const OrrFrame *frame) { return (Frame *)frame; }

static Frame *new_frame(OrrContext *sim, const Envelope *envelope) {
    size_t size = envelope->message.size;
    Frame *frame = orr_allocate(sim, sizeof *frame + size);
    memcpy(&frame->envelope, envelope, sizeof *envelope + size);
    frame->envelope.message.data = frame + 1;
    frame->frame.message = &frame->envelope.message;
    frame->frame.sender = envelope->sender;
    frame->frame.receiver = envelope->receiver;
    return frame;
}

static void open_frame(Frame *frame, Frame **link) {
    frame->next_open = *link;
    frame->open_link = link;
    if (*link) (*link)->open_link = &frame->next_open;
    *link = frame;
}

static void close_frame(Frame *frame) {
    if (!frame->open_link) return;
    *frame->open_link = frame->next_open;
    if (frame->next_open) frame->next_open->open_link = frame->open_link;
    frame->open_link = NULL;
}

void orr_return_frame(const OrrNetwork *network, OrrFrame *frame) {
    OrrAdapter *adapter = orr_adapter(network, frame->sender);
    if (adapter->frame == frame) adapter->frame = NULL;
    int64_t key = network->queue == ORR_BY_PRIORITY ? frame->message->priority : 0;
    orr_queue_frame(&adapter->queue, frame, key, frame->serial);
}

OrrFrame *orr_take_frame(OrrAdapter *adapter) {
    adapter->frame = orr_unqueue_frame(&adapter->queue);
    return adapter->frame;
}

static void request_offer(OrrContext *sim, OrrNetwork *network, Seat *seat) {
    if (seat->offered) return;
    seat->offered = true;
    Scratch *offered = &network->state->offered;
    if (!offered->count) orr_settle(sim, orr_port(sim, ANNOUNCE), ANNOUNCING_PHASE);
    *(OrrAddress *)push_scratch(sim, offered, sizeof(OrrAddress)) = adapter_of(seat)->address;
}

static int compare_addresses(const void *first_pointer, const void *second_pointer) {
    OrrAddress first = *(const OrrAddress *)first_pointer;
    OrrAddress second = *(const OrrAddress *)second_pointer;
    return (first > second) - (first < second);
}

void announce_frames(OrrContext *sim, OrrNetwork *network) {
    Scratch *offered = &network->state->offered;
    size_t count = offered->count;
    if (count > 1) qsort(offered->items, count, sizeof(OrrAddress), compare_addresses);
    for (size_t i = 0; i < count; i++) {
        Seat *seat = seat_at(network, ((const OrrAddress *)offered->items)[i]);
        seat->offered = false;
        network->plan->protocol->offer(sim, network, adapter_of(seat));
    }
    offered->count -= count;
    if (!offered->count) return;
    /* Frames that repeat were queued meanwhile. */
    memmove(offered->items, (OrrAddress *)offered->items + count,
            offered->count * sizeof(OrrAddress));
    orr_settle(sim, orr_port(sim, ANNOUNCE), ANNOUNCING_PHASE);
}

static void check_frame(OrrContext *sim, const OrrNetwork *network, const OrrFrame *frame) {
    OrrReason reason;
    if (!admits_frame(network, frame, &reason))
        orr_fail(sim, "can never carry a message from '%s': %s",
                 node_label(network->plan, frame->sender).text, reason.text);
}

/* How many would have got the frame. Whom a user's law of path loss reaches is not known. */
static size_t count_receivers(OrrContext *sim, OrrNetwork *network, const OrrFrame *frame) {
    if (frame->receiver != ORR_BROADCAST || network->plan->law) return 1;
    const Seat *sender = seat_at(network, frame->sender);
    size_t count = 0;
    if (network->plan->protocol->kind == ORR_WIRE) {
        for (OrrAddress address = 1; address <= network->node_count; address++)
            count += address != frame->sender && seat_at(network, address)->on;
        return count;
    }
    const OrrNeighbour *neighbours;
    size_t near = orr_find_neighbours(sim, network, adapter_of(sender), sender->reach, &neighbours);
    for (size_t i = 0; i < near; i++) count += seat_at(network, neighbours[i].address)->on;
    return count;
}

static void queue_new_frame(OrrContext *sim, OrrNetwork *network, Frame *frame) {
    Seat *seat = seat_at(network, frame->frame.sender);
    Envelope *envelope = &frame->envelope;
    if (!seat->on && envelope->repeats > 0) {
        orr_queue_frame(&seat->parked, &frame->frame, 0, seat->serial++);
        return;
    }
    if (envelope->receiver == NEAREST_NODE)
        envelope->message.to = frame->frame.receiver = find_nearest(sim, network, seat);
    frame->frame.bits = frame_bits(network, &envelope->message);
    frame->frame.serial = seat->serial++;
    frame->life = seat->life;
    check_frame(sim, network, &frame->frame);
    count_sent(sim, network, frame);
    bool full = seat->backlog >= network->capacity && network->capacity > 0;
    if (!envelope->repeats && (full || !seat->on || envelope->flags & SENT_WHILE_OFF)) {
        count_losses(sim, network, &frame->frame, count_receivers(sim, network, &frame->frame));
        orr_free(sim, frame);
        return;
    }
    open_frame(frame, &seat->open);
    orr_return_frame(network, &frame->frame);
    if (seat->backlog++ == 0) draw_state(sim, network, seat, NULL);
    request_offer(sim, network, seat);
}

void admit_envelope(OrrContext *sim, OrrNetwork *network, const Envelope *envelope) {
    queue_new_frame(sim, network, new_frame(sim, envelope));
}

static void queue_afresh(OrrContext *sim, OrrNetwork *network, Frame *frame) {
    frame->envelope.flags = 0;
    frame->envelope.message.sent = frame->envelope.handed = orr_now(sim);
    queue_new_frame(sim, network, frame);
}

void switch_seat(OrrContext *sim, OrrNetwork *network, Seat *seat, bool on) {
    seat->on = on;
    seat->life += !on;
    OrrFrameQueue *queue = on ? &seat->parked : &adapter_of(seat)->queue;
    for (OrrFrame *frame; (frame = orr_unqueue_frame(queue));) {
        if (on) {
            queue_afresh(sim, network, whole(frame));
        } else {
            orr_drop_frame(sim, network, frame);
        }
    }
    draw_state(sim, network, seat, NULL);
}

bool orr_frame_is_void(const OrrNetwork *network, const OrrFrame *frame) {
    return (whole(frame)->envelope.flags & (PASSED_ON | REPEAT)) != PASSED_ON &&
           whole(frame)->life != seat_at(network, frame->sender)->life;
}

/* The sender is done with it, once and for all. */
static void release(OrrContext *sim, OrrNetwork *network, Frame *frame) {
    Seat *seat = seat_at(network, frame->frame.sender);
    if (adapter_of(seat)->frame == &frame->frame) adapter_of(seat)->frame = NULL;
    if (frame->envelope.flags & PASSED_ON) return;
    frame->envelope.flags |= PASSED_ON;
    seat->backlog--;
    draw_state(sim, network, seat, NULL);
    if (!frame->envelope.repeats) return;
    Frame *next = new_frame(sim, &frame->envelope);
    next->envelope.repeats--;
    queue_afresh(sim, network, next);
}

void orr_pass_frame_on(OrrContext *sim, OrrNetwork *network, OrrFrame *frame) {
    release(sim, network, whole(frame));
}

void orr_mark_repeat(OrrContext *sim, OrrNetwork *network, OrrFrame *frame) {
    release(sim, network, whole(frame));
    whole(frame)->envelope.flags |= REPEAT;
}

OrrFrame *orr_copy_frame(OrrContext *sim, const OrrFrame *frame, OrrAddress receiver) {
    Frame *copy = new_frame(sim, &whole(frame)->envelope);
    copy->envelope.flags |= PASSED_ON;
    copy->frame.receiver = receiver;
    copy->frame.bits = frame->bits;
    copy->frame.serial = frame->serial;
    if (whole(frame)->open_link) open_frame(copy, &whole(frame)->next_open);
    return &copy->frame;
}

void orr_deliver_frame(OrrContext *sim, OrrNetwork *network, const OrrFrame *frame,
                       OrrAddress receiver, OrrTime delay, double power) {
    const Seat *seat = seat_at(network, receiver);
    Envelope *envelope = &whole(frame)->envelope;
    close_frame(whole(frame));
    /* A frame that is sent again and again needs fresh luck each time. */
    uint64_t serial = frame->serial + (envelope->flags & REPEAT ? (uint64_t)orr_now(sim) << 20 : 0);
    if (!seat->on && envelope->receiver == ORR_BROADCAST) return;
    if (!seat->on || orr_frame_is_void(network, frame) ||
        (network->plan->protocol->kind != ORR_RADIO &&
         loss_strikes(sim, network, frame->sender, serial, receiver))) {
        orr_count_loss(sim, network, frame);
        return;
    }
    delay += network->plan->members[seat->member]->post_delay;
    count_delivery(sim, network, whole(frame), receiver, delay);
    envelope->message.power = power;
    envelope->message.data = NULL;
    orr_send(sim, seat->home, delay, envelope, sizeof *envelope + envelope->message.size);
    envelope->message.data = envelope + 1;
}

void orr_end_frame(OrrContext *sim, OrrNetwork *network, OrrFrame *frame) {
    close_frame(whole(frame));
    release(sim, network, whole(frame));
    orr_free(sim, frame);
}

void orr_drop_frame(OrrContext *sim, OrrNetwork *network, OrrFrame *frame) {
    count_losses(sim, network, frame, count_receivers(sim, network, frame));
    orr_end_frame(sim, network, frame);
}

void orr_complete_frame(OrrContext *sim, OrrNetwork *network, OrrFrame *frame) {
    if (frame->receiver != ORR_BROADCAST) {
        orr_deliver_frame(sim, network, frame, frame->receiver, 0, 0);
    } else {
        for (OrrAddress address = 1; address <= network->node_count; address++)
            if (address != frame->sender) orr_deliver_frame(sim, network, frame, address, 0, 0);
    }
    orr_end_frame(sim, network, frame);
}

void orr_complete_sending(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter) {
    orr_end_sending(sim, network, adapter, adapter->frame);
    orr_complete_frame(sim, network, adapter->frame);
}
