/* The model of stress.yaml, which says what each field does. */
#include <orrery/orrery.h>

#include <math.h>

typedef struct {
    OrrStream random;
    OrrLink peers;
    OrrTime lookahead;
    OrrDistribution delay;
    double decades;
    double hot;
    double heavy;
    int64_t work; /* rounds of arithmetic, of about a nanosecond each */
    bool watchdog;
    OrrHandle timeout;
    int64_t ballast;
    unsigned char *bytes;
    int64_t events;
    int64_t far_timers;
    OrrCounter hops;
} Node;

enum { HOP, EXPIRE };

static OrrTime draw_delay(OrrContext *sim, Node *node) {
    double seconds = orr_draw(sim, &node->delay);
    if (node->decades > 0) seconds *= pow(10, -node->decades * orr_uniform(&node->random));
    return node->lookahead + orr_seconds(sim, seconds);
}

static OrrPort draw_target(OrrContext *sim, Node *node) {
    double chance = orr_uniform(&node->random);
    if (chance < node->hot) return orr_link_port(sim, &node->peers, 0);
    if (chance < 0.75) return orr_port(sim, HOP);
    return orr_link_port(sim, &node->peers, (uint32_t)orr_below(&node->random, node->peers.count));
}

static void hop(OrrContext *sim, Node *node, const void *payload) {
    (void)payload;
    orr_count(sim, &node->hops, 1);
    for (int64_t round = 0; round < node->work; round++) orr_random_bits(&node->random);
    if (node->ballast) node->bytes[orr_below(&node->random, (uint64_t)node->ballast)]++;
    if (node->watchdog) {
        orr_cancel(sim, node->timeout);
        node->timeout = orr_schedule(sim, orr_port(sim, EXPIRE), orr_seconds(sim, 100), NULL, 0);
    }
    orr_send(sim, draw_target(sim, node), draw_delay(sim, node), NULL, 0);
}

static void expire(OrrContext *sim, Node *node, const void *payload) {
    (void)sim;
    (void)node;
    (void)payload;
}

static void start(OrrContext *sim, Node *node) {
    node->random = orr_stream(sim, "hops");
    if (orr_entity_index(sim) >= node->heavy * orr_entity_count(sim)) node->work = 0;
    if (node->ballast) node->bytes = orr_allocate(sim, (size_t)node->ballast);
    for (int64_t i = 0; i < node->events; i++) {
        orr_send(sim, orr_port(sim, HOP), draw_delay(sim, node), NULL, 0);
    }
    for (int64_t i = 0; i < node->far_timers; i++) {
        OrrTime far = orr_seconds(sim, 1e6 * (1 + orr_uniform(&node->random)));
        orr_send(sim, orr_port(sim, EXPIRE), far, NULL, 0);
    }
}

static OrrTime least_delay(const Node *node) { return node->lookahead; }

static const OrrComponentType stress_type = {
    .name = "stress",
    .size = sizeof(Node),
    .fields = ORR_FIELDS({ORR_FIELD(Node, peers), .event = "hop", .required = true},
                         {ORR_FIELD(Node, events)}, {ORR_FIELD(Node, lookahead), .unit = ORR_TICKS},
                         {ORR_FIELD(Node, delay), .unit = "s", .required = true},
                         {ORR_FIELD(Node, decades)}, {ORR_FIELD(Node, far_timers)},
                         {ORR_FIELD(Node, watchdog)}, {ORR_FIELD(Node, ballast)},
                         {ORR_FIELD(Node, hot)}, {ORR_FIELD(Node, heavy)}, {ORR_FIELD(Node, work)}),
    .events = ORR_EVENTS([HOP] = ORR_EVENT(hop, 0), [EXPIRE] = ORR_EVENT(expire, 0)),
    .metrics = ORR_METRICS({ORR_METRIC(Node, hops)}),
    .lookahead = ORR_LOOKAHEAD(least_delay),
    .start = ORR_START(start),
};

ORR_EXPORT_TYPES(&stress_type);
