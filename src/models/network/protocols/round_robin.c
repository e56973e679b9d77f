/* A token bus. The token's idle rounds are worked out, so they cost no events. */
#include <orrery/medium.h>

typedef struct Ring {
    OrrNetwork network;
    OrrTime pass;
    uint32_t turn; /* from 0: who has the token at `since` */
    OrrTime since;
    bool busy;
    OrrHandle next;
} Ring;

static void take_turn(OrrContext *sim, Ring *ring, OrrAdapter *adapter);

/* Makes the adapter the next sender, unless the token reaches another first. */
static void offer(OrrContext *sim, Ring *ring, OrrAdapter *adapter) {
    if (ring->busy || !adapter->queue.first) return;
    uint32_t count = ring->network.node_count;
    OrrTime round = count * ring->pass;
    OrrTime at = ring->since + (adapter->address - 1 + count - ring->turn) % count * ring->pass;
    if (at < orr_now(sim)) at += (orr_now(sim) - at + round - 1) / round * round;
    if (at >= orr_due(sim, ring->next)) return;
    orr_cancel(sim, ring->next);
    ring->next = orr_act_after(sim, at - orr_now(sim), ORR_ACTION(take_turn), adapter);
}

static void pass_on(OrrContext *sim, Ring *ring, const OrrAdapter *holder) {
    uint32_t count = ring->network.node_count;
    ring->busy = false;
    ring->turn = holder->address % count;
    ring->since = orr_now(sim) + ring->pass;
    for (uint32_t i = 0; i < count && orr_due(sim, ring->next) == ORR_NEVER; i++)
        offer(sim, ring, orr_adapter(&ring->network, (ring->turn + i) % count + 1));
}

static void end(OrrContext *sim, Ring *ring, OrrAdapter *adapter) {
    orr_complete_sending(sim, &ring->network, adapter);
    pass_on(sim, ring, adapter);
}

static void take_turn(OrrContext *sim, Ring *ring, OrrAdapter *adapter) {
    const OrrFrame *frame = orr_take_frame(adapter);
    if (!frame) {
        pass_on(sim, ring, adapter);
        return;
    }
    ring->busy = true;
    orr_begin_sending(sim, &ring->network, adapter, frame);
    orr_act_after(sim, orr_frame_time(&ring->network, frame->bits), ORR_ACTION(end), adapter);
}

static bool prepare(OrrSetup *setup, Ring *ring) {
    const OrrNetwork *network = &ring->network;
    ring->pass = orr_frame_time(network, network->min_frame);
    if (network->min_frame == 0)
        return orr_reject(setup, "min_frame", "the token is this long; make it 1 bit or more");
    return ring->pass < (INT64_C(1) << 60) / network->node_count ||
           orr_reject(setup, "min_frame", "one round of the token overflows the clock; shorten it");
}

static const OrrProtocol protocol = {.offer = ORR_OFFER(offer), .prepare = ORR_PREPARE(prepare)};

const OrrComponentType orr_round_robin_type = {
    .name = "round_robin",
    .help = "A token bus: nodes send one frame each in turn, and the token takes `min_frame`",
    .size = sizeof(Ring),
    .fields = ORR_FIELDS(ORR_NETWORK_FIELDS("1 Mbit/s", "64 bit")),
    ORR_NETWORK_TYPE(&protocol),
};
