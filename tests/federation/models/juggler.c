/* Throws balls to others or to itself until each has made its throws, and may stop or fail at a
 * catch. Delays are whole seconds, so that many events fall into one tick. */
#include <orrery/orrery.h>

typedef struct Juggler {
    OrrRoute to;
    OrrTime least;
    int64_t balls;
    int64_t throws;
    int64_t stop_at;
    int64_t fail_at;
    OrrStream dice;
    int64_t catches;
    OrrLevel parity;
    int64_t finished;
} Juggler;

enum { CATCH };

static void toss(OrrContext *sim, Juggler *juggler, int64_t throws) {
    double chance = orr_uniform(&juggler->dice);
    OrrTime delay = juggler->least + orr_seconds(sim, (int)(orr_uniform(&juggler->dice) * 20));
    OrrPort to = orr_port(sim, CATCH);
    size_t choice = (size_t)(chance * 2 * (double)juggler->to.count);
    if (choice < juggler->to.count) {
        const OrrLink *link = &juggler->to.links[choice];
        to = orr_link_port(sim, link, (uint32_t)(chance * 10000) % link->count);
    }
    orr_send(sim, to, delay, &throws, sizeof throws);
}

static void catch_ball(OrrContext *sim, Juggler *juggler, const int64_t *throws) {
    juggler->catches++;
    orr_set_level(sim, &juggler->parity, (double)(juggler->catches % 2));
    orr_record(sim, "left", (double)*throws);
    if (juggler->catches == juggler->fail_at) orr_fail(sim, "dropped it");
    if (juggler->catches == juggler->stop_at) orr_stop(sim);
    if (*throws > 1) toss(sim, juggler, *throws - 1);
}

static void start(OrrContext *sim, Juggler *juggler) {
    juggler->dice = orr_stream(sim, "dice");
    for (int64_t i = 0; i < juggler->balls; i++) toss(sim, juggler, juggler->throws);
}

static void finish(OrrContext *sim, Juggler *juggler) {
    (void)sim;
    juggler->finished = 1;
}

static OrrTime lookahead(const Juggler *juggler) { return juggler->least; }

static const OrrComponentType juggler_type = {
    .name = "juggler",
    .help = "Throws balls",
    .size = sizeof(Juggler),
    .fields = ORR_FIELDS({ORR_FIELD(Juggler, to), .event = "catch_ball"},
                         {ORR_FIELD(Juggler, least), .unit = ORR_TICKS, .fallback = "1 ns"},
                         {ORR_FIELD(Juggler, balls), .fallback = "2"},
                         {ORR_FIELD(Juggler, throws), .fallback = "1000000000"},
                         {ORR_FIELD(Juggler, stop_at)}, {ORR_FIELD(Juggler, fail_at)}),
    .events = ORR_EVENTS(ORR_EVENT(catch_ball, sizeof(int64_t))),
    .metrics = ORR_METRICS({ORR_METRIC(Juggler, catches)}, {ORR_METRIC(Juggler, parity)},
                           {ORR_METRIC(Juggler, finished)}),
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    .lookahead = ORR_LOOKAHEAD(lookahead),
};

ORR_EXPORT_TYPES(&juggler_type);
