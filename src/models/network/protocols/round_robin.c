/* A token bus. The token's idle rounds are worked out, so they cost no events. */
#include <orrery/medium.h>

typedef struct Ring {
    OrrNetwork network;
    OrrTime pass;
    uint32_t turn; /* from 0: who has the token at `since` */
    OrrTime since;
    bool busy;
    OrrHandle next;
    uint64_t *waiting; /* a bit for each turn whose node may have a frame */
} Ring;

static void take_turn(OrrContext *sim, Ring *ring, OrrAdapter *adapter);

/* Makes the adapter the next sender, unless the token reaches another first. */
static void offer(OrrContext *sim, Ring *ring, OrrAdapter *adapter) {
    uint32_t own = adapter->address - 1;
    ring->waiting[own / 64] |= UINT64_C(1) << own % 64;
    if (ring->busy) return;
    uint32_t count = ring->network.node_count;
    OrrTime round = count * ring->pass;
    OrrTime at = ring->since + (own + count - ring->turn) % count * ring->pass;
    if (at < orr_now(sim)) at += (orr_now(sim) - at + round - 1) / round * round;
    if (at >= orr_due(sim, ring->next)) return;
    orr_cancel(sim, ring->next);
    ring->next = orr_act_after(sim, at - orr_now(sim), ORR_ACTION(take_turn), adapter);
}

/* The first such turn from `turn` on; `node_count` if there is none. */
static uint32_t first_waiting(const Ring *ring, uint32_t turn) {
    for (; turn < ring->network.node_count; turn = turn / 64 * 64 + 64) {
        uint64_t bits = ring->waiting[turn / 64] >> turn % 64;
        if (bits) return turn + (uint32_t)__builtin_ctzll(bits);
    }
    return ring->network.node_count;
}

static void pass_on(OrrContext *sim, Ring *ring, const OrrAdapter *holder) {
    uint32_t count = ring->network.node_count;
    uint32_t own = holder->address - 1;
    if (!holder->queue.first) ring->waiting[own / 64] &= ~(UINT64_C(1) << own % 64);
    ring->busy = false;
    ring->turn = holder->address % count;
    ring->since = orr_now(sim) + ring->pass;
    uint32_t next = first_waiting(ring, ring->turn);
    if (next == count) next = first_waiting(ring, 0);
    if (next < count) offer(sim, ring, orr_adapter(&ring->network, next + 1));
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

static void start(OrrContext *sim, Ring *ring) {
    ring->waiting = orr_allocate(sim, (ring->network.node_count / 64 + 1) * sizeof *ring->waiting);
}

static bool prepare(OrrSetup *setup, Ring *ring) {
    const OrrNetwork *network = &ring->network;
    ring->pass = orr_frame_time(network, network->min_frame);
    if (network->min_frame == 0)
        return orr_reject(setup, "min_frame", "the token is this long; make it 1 bit or more");
    return ring->pass < (INT64_C(1) << 60) / network->node_count ||
           orr_reject(setup, "min_frame", "one round of the token overflows the clock; shorten it");
}

static const OrrProtocol protocol = {
    .offer = ORR_OFFER(offer), .prepare = ORR_PREPARE(prepare), .start = ORR_START(start)};

const OrrComponentType orr_round_robin_type = {
    .name = "round_robin",
    .help = "A token bus: nodes send one frame each in turn, and the token takes `min_frame`",
    .size = sizeof(Ring),
    .fields = ORR_FIELDS(ORR_NETWORK_FIELDS("1 Mbit/s", "64 bit")),
    ORR_NETWORK_TYPE(&protocol),
};
