/* A single-server queue: one process brings customers, and another serves them. */
#include <orrery/orrery.h>

typedef struct {
    int64_t customers;
    OrrDistribution every;
    OrrDistribution service;
    OrrMailbox line; /* of arrival times */
    OrrTally time_in_system;
} Shop;

/* The locals that live across a wait. */
typedef struct {
    int64_t admitted;
} Arrive;

typedef struct {
    OrrTime arrived;
} Serve;

enum { ARRIVE, SERVE };

static void arrive(OrrContext *sim, Shop *shop, Arrive *local) {
    ORR_BEGIN(sim);
    for (; local->admitted < shop->customers; local->admitted++) {
        ORR_WAIT(sim, orr_draw_time(sim, &shop->every));
        orr_put(sim, &shop->line, &(OrrTime){orr_now(sim)}, sizeof(OrrTime));
    }
    ORR_END(sim);
}

static void serve(OrrContext *sim, Shop *shop, Serve *local) {
    ORR_BEGIN(sim);
    for (;;) {
        ORR_RECEIVE(sim, &shop->line, &local->arrived);
        ORR_WAIT(sim, orr_draw_time(sim, &shop->service));
        orr_tally(sim, &shop->time_in_system, (double)(orr_now(sim) - local->arrived));
    }
    ORR_END(sim);
}

static void open_shop(OrrContext *sim, Shop *shop) {
    (void)shop;
    orr_spawn(sim, orr_port(sim, ARRIVE), NULL, 0);
    orr_spawn(sim, orr_port(sim, SERVE), NULL, 0);
}

static const OrrComponentType mm1_type = {
    .name = "mm1",
    .size = sizeof(Shop),
    .fields = ORR_FIELDS({ORR_FIELD(Shop, customers), .required = true, .min = "0"},
                         {ORR_FIELD(Shop, every), .unit = "s", .required = true},
                         {ORR_FIELD(Shop, service), .unit = "s", .required = true}),
    .events =
        ORR_EVENTS([ARRIVE] = ORR_PROCESS(arrive, Arrive), [SERVE] = ORR_PROCESS(serve, Serve)),
    .metrics = ORR_METRICS({ORR_METRIC(Shop, time_in_system), .unit = ORR_TICKS},
                           {ORR_METRIC_OF("served", Shop, time_in_system), .statistic = ORR_COUNT}),
    .start = ORR_START(open_shop),
};

ORR_EXPORT_TYPES(&mm1_type);
