/* Frequency division: each node sends by itself, at its share of the rate. */
#include <orrery/medium.h>

typedef struct Fdma {
    OrrNetwork network;
    ORR_MAP_OF(double) shares;
    double *share_of; /* by address */
} Fdma;

static void offer(OrrContext *sim, Fdma *fdma, OrrAdapter *adapter);

static void end(OrrContext *sim, Fdma *fdma, OrrAdapter *adapter) {
    orr_complete_sending(sim, &fdma->network, adapter);
    offer(sim, fdma, adapter);
}

static void offer(OrrContext *sim, Fdma *fdma, OrrAdapter *adapter) {
    if (adapter->frame || !orr_take_frame(adapter)) return;
    orr_begin_sending(sim, &fdma->network, adapter, adapter->frame);
    double rate = fdma->network.rate * fdma->share_of[adapter->address];
    OrrTime time = orr_seconds(sim, (double)adapter->frame->bits / rate);
    orr_act_after(sim, time ? time : 1, ORR_ACTION(end), adapter);
}

static bool admits(const Fdma *fdma, const OrrFrame *frame, OrrReason *reason) {
    return fdma->share_of[frame->sender] > 0 ||
           orr_give_reason(reason, "the node has no share; give it one under `shares`");
}

static bool give_share(OrrSetup *setup, Fdma *fdma, size_t index) {
    const double *share = &fdma->shares.items[index];
    OrrAddress first;
    uint32_t count;
    if (!orr_find_nodes(setup, ORR_AT(*share), &fdma->network, fdma->shares.keys[index], &first,
                        &count))
        return false;
    for (OrrAddress address = first; address < first + count; address++) {
        if (fdma->share_of[address] > 0)
            return orr_reject_at(setup, ORR_AT(*share), "the node has a share already; keep one");
        fdma->share_of[address] = *share;
    }
    return true;
}

static bool prepare(OrrSetup *setup, Fdma *fdma) {
    uint32_t count = fdma->network.node_count;
    fdma->share_of = orr_keep(setup, (count + 1) * sizeof *fdma->share_of);
    if (!fdma->share_of) return false;
    for (size_t i = 0; i < fdma->shares.count; i++)
        if (!give_share(setup, fdma, i)) return false;
    double total = 0;
    for (OrrAddress address = 1; address <= count; address++) {
        total += fdma->share_of[address];
        if (!fdma->shares.count) fdma->share_of[address] = 1.0 / count;
    }
    return total <= 1 + 1e-9 ||
           orr_reject(setup, "shares", "they add up to %g; keep their sum at 1 or less", total);
}

static const OrrProtocol protocol = {
    .offer = ORR_OFFER(offer), .admits = ORR_ADMITS(admits), .prepare = ORR_PREPARE(prepare)};

const OrrComponentType orr_fdma_type = {
    .name = "fdma",
    .help = "Frequency division: each node sends by itself, at its share of the rate",
    .size = sizeof(Fdma),
    .fields = ORR_FIELDS(ORR_NETWORK_FIELDS("1 Mbit/s", "0"),
                         {ORR_MAP_FIELD(Fdma, shares, ORR_ITEM(double), .min = "0", .max = "1"),
                          .help = "Each node's share of the rate; by default all are equal"}),
    ORR_NETWORK_TYPE(&protocol),
};
