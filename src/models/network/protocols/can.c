/* CAN: of the frames that start together, the one with the lowest priority number goes on. */
#include <orrery/medium.h>

#include <math.h>

typedef struct Can {
    OrrNetwork network;
    OrrTime window; /* within which starts count as simultaneous */
    OrrFrameQueue contest;
    OrrFrame *winner;
    OrrTime began;
    OrrHandle end;
} Can;

typedef struct Controller {
    OrrAdapter adapter;
    bool competes;
} Controller;

/* Of equal numbers the higher node wins, and of one node's frames the oldest. */
static void compete(Can *can, OrrFrame *frame) {
    uint64_t rank = can->network.node_count - frame->sender;
    uint64_t age = frame->serial & ((UINT64_C(1) << 40) - 1);
    orr_queue_frame(&can->contest, frame, frame->message->priority, rank << 40 | age);
}

/* With first-in first-out queues, only each node's oldest frame takes part. */
static void enter(Can *can, Controller *controller) {
    OrrFrameQueue *queue = &controller->adapter.queue;
    while (queue->first && !controller->competes) {
        compete(can, orr_unqueue_frame(queue));
        controller->competes = can->network.queue == ORR_BY_ARRIVAL;
    }
}

static void withdraw(Can *can, OrrAddress sender) {
    Controller *controller = orr_adapter(&can->network, sender);
    controller->competes = false;
    enter(can, controller);
}

static void end(OrrContext *sim, Can *can, const void *nothing);

static void arbitrate(OrrContext *sim, Can *can) {
    OrrNetwork *network = &can->network;
    while ((can->winner = orr_unqueue_frame(&can->contest)) &&
           orr_frame_is_void(network, can->winner)) {
        OrrAddress sender = can->winner->sender;
        orr_drop_frame(sim, network, can->winner);
        withdraw(can, sender);
    }
    if (!can->winner) return;
    orr_begin_sending(sim, network, orr_adapter(network, can->winner->sender), can->winner);
    OrrTime left = can->began + orr_frame_time(network, can->winner->bits) - orr_now(sim);
    can->end = orr_act_after(sim, left, ORR_ACTION(end), NULL);
}

static void end(OrrContext *sim, Can *can, const void *nothing) {
    (void)nothing;
    OrrAddress sender = can->winner->sender;
    orr_end_sending(sim, &can->network, orr_adapter(&can->network, sender), can->winner);
    orr_complete_frame(sim, &can->network, can->winner);
    withdraw(can, sender);
    can->began = orr_now(sim);
    arbitrate(sim, can);
}

static void offer(OrrContext *sim, Can *can, Controller *controller) {
    enter(can, controller);
    if (!can->winner) {
        can->began = orr_now(sim);
    } else if (orr_now(sim) - can->began < can->window && can->contest.first &&
               can->contest.first->key <= can->winner->key) {
        orr_cancel(sim, can->end);
        orr_end_sending(sim, &can->network, orr_adapter(&can->network, can->winner->sender),
                        can->winner);
        compete(can, can->winner);
    } else {
        return;
    }
    arbitrate(sim, can);
}

static bool prepare(OrrSetup *setup, Can *can) {
    double ticks = fmin(1e-6 * orr_setup_ticks_per_second(setup), can->network.ticks_per_bit);
    can->window = (OrrTime)fmax(1, round(ticks));
    return true;
}

static const OrrProtocol protocol = {
    .adapter_size = sizeof(Controller), .offer = ORR_OFFER(offer), .prepare = ORR_PREPARE(prepare)};

const OrrComponentType orr_can_type = {
    .name = "can",
    .help = "A CAN bus: the most urgent frame wins the arbitration, and is never preempted",
    .size = sizeof(Can),
    .fields = ORR_FIELDS(ORR_NETWORK_FIELDS("1 Mbit/s", "0")),
    ORR_NETWORK_TYPE(&protocol),
};
