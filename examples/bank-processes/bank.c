/* A bank written with processes: each function tells one story from beginning to end. */
#include <orrery/orrery.h>

/* The locals of a customer's visit that live across a wait. */
typedef struct {
    OrrTime arrived;
} Visit;

/* The door lets customers in. */

typedef struct {
    OrrDistribution every;
    OrrLink to;
} Door;

enum { ADMIT };

static void admit(OrrContext *sim, Door *door, Visit *next) {
    ORR_BEGIN(sim);
    for (;;) {
        ORR_WAIT(sim, orr_draw_time(sim, &door->every));
        next->arrived = orr_now(sim);
        orr_tell(sim, orr_link_port(sim, &door->to, 0), 0, next, sizeof *next);
    }
    ORR_END(sim);
}

static void open_door(OrrContext *sim, Door *door) {
    (void)door;
    orr_spawn(sim, orr_port(sim, ADMIT), NULL, sizeof(Visit));
}

static const OrrComponentType door_type = {
    .name = "door",
    .size = sizeof(Door),
    .fields = ORR_FIELDS({ORR_FIELD(Door, every), .unit = "s", .required = true},
                         {ORR_FIELD(Door, to), .event = "visit", .required = true}),
    .events = ORR_EVENTS([ADMIT] = ORR_PROCESS(admit, Visit)),
    .start = ORR_START(open_door),
};

/* Each customer is a process that takes a teller, is served and gives the teller back. */

typedef struct {
    int64_t count;
    OrrDistribution time;
    OrrIntegerSemaphore idle;
    OrrTally wait;
    OrrTally waited_share;
    OrrLevel serving;
} Tellers;

static void visit(OrrContext *sim, Tellers *tellers, Visit *local) {
    ORR_BEGIN(sim);
    ORR_WAIT_FOR(sim, orr_units(&tellers->idle, 1), ORR_NEVER);
    orr_tally(sim, &tellers->wait, (double)(orr_now(sim) - local->arrived));
    orr_tally(sim, &tellers->waited_share, orr_now(sim) > local->arrived);

    orr_change_level(sim, &tellers->serving, +1);
    ORR_WAIT(sim, orr_draw_time(sim, &tellers->time));
    orr_change_level(sim, &tellers->serving, -1);

    orr_give_units(sim, &tellers->idle, 1);
    ORR_END(sim);
}

static void staff(OrrContext *sim, Tellers *tellers) {
    orr_give_units(sim, &tellers->idle, tellers->count);
}

static const OrrComponentType tellers_type = {
    .name = "tellers",
    .size = sizeof(Tellers),
    .fields = ORR_FIELDS({ORR_FIELD(Tellers, count), .fallback = "1", .min = "1"},
                         {ORR_FIELD(Tellers, time), .unit = "s", .required = true}),
    .events = ORR_EVENTS(ORR_PROCESS(visit, Visit)),
    .metrics = ORR_METRICS({ORR_METRIC(Tellers, wait), .unit = ORR_TICKS},
                           {ORR_METRIC(Tellers, waited_share)}, {ORR_METRIC(Tellers, serving)}),
    .start = ORR_START(staff),
};

ORR_EXPORT_TYPES(&door_type, &tellers_type);
