#include "models/flow/shop/halt.h"

enum { HALT_PRIORITY = ORR_PRIORITY_DEFAULT + 1 };

typedef struct Hold {
    bool held;
    OrrTime until;
} Hold;

typedef struct OrrHalts {
    OrrPort port;
    const HaltRules *rules;
    Hold *holds; /* one for each unit, from the first command on */
} Halts;

const OrrField halt_fields[] = {
    {"for", ORR_FIELD_INTEGER, offsetof(Halt, length), .unit = ORR_TICKS, .min = "0",
     .fallback = "unlimited", .help = "How long; without it, until `repair`"},
    {ORR_FIELD(Halt, units), .fallback = "unlimited", .min = "1",
     .help = "How many units, counted from the first; without it, all"},
    {0},
};

void allow_halts(OrrContext *sim, OrrStation *station, int event, const HaltRules *rules) {
    station->halts = orr_allocate(sim, sizeof(Halts));
    *station->halts = (Halts){orr_port(sim, event), rules};
}

static void send_change(OrrContext *sim, const OrrStation *station, OrrTime delay,
                        HaltChange change) {
    orr_send_with_priority(sim, station->halts->port, delay, HALT_PRIORITY, &change, sizeof change);
}

void order_halt(OrrContext *sim, OrrStation *station, const Halt *halt) {
    send_change(sim, station, 0, (HaltChange){BEGIN_HALT, *halt});
}

void order_repair(OrrContext *sim, OrrStation *station, const void *nothing) {
    (void)nothing;
    send_change(sim, station, 0, (HaltChange){END_ALL_HALTS});
}

/* Halts that overlap last until the later one ends. */
static void begin_halt(OrrContext *sim, OrrStation *station, Halt halt) {
    const Halts *halts = station->halts;
    bool ends = halt.length < ORR_NEVER - orr_now(sim);
    OrrTime until = ends ? orr_now(sim) + halt.length : ORR_NEVER;
    for (int64_t unit = 0; unit < station->meter->units && unit < halt.units; unit++) {
        Hold *hold = &halts->holds[unit];
        if (!hold->held) halts->rules->hold(sim, station, unit, true);
        if (!hold->held || until > hold->until) *hold = (Hold){true, until};
    }
    if (ends) send_change(sim, station, halt.length, (HaltChange){END_HALTS_DUE});
}

static void end_halts(OrrContext *sim, OrrStation *station, bool all) {
    const Halts *halts = station->halts;
    for (int64_t unit = 0; unit < station->meter->units; unit++) {
        Hold *hold = &halts->holds[unit];
        if (all && halts->rules->mend) halts->rules->mend(sim, station, unit);
        if (!hold->held || (!all && hold->until > orr_now(sim))) continue;
        hold->held = false;
        halts->rules->hold(sim, station, unit, false);
    }
}

void change_halts(OrrContext *sim, OrrStation *station, const HaltChange *change) {
    Halts *halts = station->halts;
    if (!halts->holds)
        halts->holds = orr_allocate(sim, (size_t)station->meter->units * sizeof(Hold));
    if (change->step == BEGIN_HALT) {
        begin_halt(sim, station, change->halt);
    } else {
        end_halts(sim, station, change->step == END_ALL_HALTS);
    }
}
