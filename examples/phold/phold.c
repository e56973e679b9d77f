/* PHOLD: each event is sent on, to this entity or to any, after a random delay. */
#include <orrery/orrery.h>

#include <time.h>

typedef struct {
    OrrLink peers;
    int64_t events;
    OrrTime lookahead;
    double remote;
    double work;
    OrrStream random;
    OrrCounter hops;
} Node;

enum { HOP };

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void keep_busy(double seconds) {
    double end = wall_seconds() + seconds;
    while (wall_seconds() < end) continue;
}

static inline OrrTime draw_delay(OrrContext *sim, Node *node) {
    return node->lookahead + orr_seconds(sim, orr_exponential(&node->random));
}

static void hop(OrrContext *sim, Node *node, const void *payload) {
    (void)payload;
    if (node->work > 0) keep_busy(node->work);
    orr_count(sim, &node->hops, 1);
    OrrPort to = orr_port(sim, HOP);
    if (orr_uniform(&node->random) < node->remote) {
        to =
            orr_link_port(sim, &node->peers, (uint32_t)orr_below(&node->random, node->peers.count));
    }
    orr_send(sim, to, draw_delay(sim, node), NULL, 0);
}

static void start(OrrContext *sim, Node *node) {
    node->random = orr_stream(sim, "hops");
    for (int64_t i = 0; i < node->events; i++) {
        orr_send(sim, orr_port(sim, HOP), draw_delay(sim, node), NULL, 0);
    }
}

static OrrTime least_delay(const Node *node) { return node->lookahead; }

static const OrrComponentType phold_type = {
    .name = "phold",
    .size = sizeof(Node),
    .fields = ORR_FIELDS({ORR_FIELD(Node, peers), .event = "hop", .required = true},
                         {ORR_FIELD(Node, events), .fallback = "1", .min = "0"},
                         {ORR_FIELD(Node, lookahead), .unit = ORR_TICKS, .min = "0"},
                         {ORR_FIELD(Node, remote), .fallback = "0.25", .min = "0", .max = "1"},
                         {ORR_FIELD(Node, work), .unit = "s", .min = "0"}),
    .events = ORR_EVENTS([HOP] = ORR_EVENT(hop, 0)),
    .metrics = ORR_METRICS({ORR_METRIC(Node, hops)}),
    .lookahead = ORR_LOOKAHEAD(least_delay),
    .start = ORR_START(start),
};

ORR_EXPORT_TYPES(&phold_type);
