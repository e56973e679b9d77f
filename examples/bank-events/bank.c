/* A bank written with events: each function says what happens at one moment. */
#include <orrery/orrery.h>

/* The door lets customers in. */

typedef struct {
    OrrDistribution every;
    OrrLink to;
} Door;

enum { OPEN };

static void await_customer(OrrContext *sim, Door *door) {
    orr_send(sim, orr_port(sim, OPEN), orr_draw_time(sim, &door->every), NULL, 0);
}

static void open_door(OrrContext *sim, Door *door, const void *nothing) {
    (void)nothing;
    orr_send(sim, orr_link_port(sim, &door->to, 0), 0, NULL, 0);
    await_customer(sim, door);
}

static const OrrComponentType door_type = {
    .name = "door",
    .size = sizeof(Door),
    .fields = ORR_FIELDS({ORR_FIELD(Door, every), .unit = "s", .required = true},
                         {ORR_FIELD(Door, to), .event = "arrive", .required = true}),
    .events = ORR_EVENTS([OPEN] = ORR_EVENT(open_door, 0)),
    .start = ORR_START(await_customer),
};

/* The tellers share one line. */

typedef struct {
    int64_t count;
    OrrDistribution time;
    OrrMailbox line; /* of the times at which customers arrived */
    OrrTally wait;
    OrrTally waited_share;
    OrrLevel serving;
} Tellers;

enum { ARRIVE, DEPART };

static void call_next(OrrContext *sim, Tellers *tellers) {
    if (tellers->serving.value == (double)tellers->count) return;
    OrrTime arrived;
    if (!orr_get(sim, &tellers->line, &arrived, sizeof arrived)) return;
    orr_tally(sim, &tellers->wait, (double)(orr_now(sim) - arrived));
    orr_tally(sim, &tellers->waited_share, orr_now(sim) > arrived);
    orr_change_level(sim, &tellers->serving, +1);
    orr_send(sim, orr_port(sim, DEPART), orr_draw_time(sim, &tellers->time), NULL, 0);
}

static void arrive(OrrContext *sim, Tellers *tellers, const void *nothing) {
    (void)nothing;
    OrrTime now = orr_now(sim);
    orr_put(sim, &tellers->line, &now, sizeof now);
    call_next(sim, tellers);
}

static void depart(OrrContext *sim, Tellers *tellers, const void *nothing) {
    (void)nothing;
    orr_change_level(sim, &tellers->serving, -1);
    call_next(sim, tellers);
}

static const OrrComponentType tellers_type = {
    .name = "tellers",
    .size = sizeof(Tellers),
    .fields = ORR_FIELDS({ORR_FIELD(Tellers, count), .fallback = "1", .min = "1"},
                         {ORR_FIELD(Tellers, time), .unit = "s", .required = true}),
    .events = ORR_EVENTS([ARRIVE] = ORR_EVENT(arrive, 0), [DEPART] = ORR_EVENT(depart, 0)),
    .metrics = ORR_METRICS({ORR_METRIC(Tellers, wait), .unit = ORR_TICKS},
                           {ORR_METRIC(Tellers, waited_share)}, {ORR_METRIC(Tellers, serving)}),
};

ORR_EXPORT_TYPES(&door_type, &tellers_type);
