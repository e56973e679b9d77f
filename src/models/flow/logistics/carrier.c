/* Forklifts and handling robots. A part waits where it is until a unit has come and picked it up.
 * No unit sets out for a part that could not be put down, or one robot would block its own cell. */
#include "models/flow/logistics/bench.h"

#include <orrery/logistics.h>
#include <orrery/table.h>

/* The trips from one station to another without a load. */
typedef struct Leg {
    const OrrStation *from; /* NULL in a free slot */
    const OrrStation *to;
    OrrCounter trips;
} Leg;

/* A hash table that is at most half full. */
typedef struct Legs {
    Leg *slots;
    size_t capacity; /* 0 or a power of two */
    size_t count;
} Legs;

typedef struct Errand {
    const OrrStation *at; /* where the unit is, or will be when its present work ends */
    Ticket *ticket;       /* until the part is picked up, or has gone */
    bool fetching;
} Errand;

typedef struct Carrier {
    Bench bench;
    double speed;
    OrrDistribution load;
    OrrDistribution unload;
    OrrPosition position; /* not the station's, for no part comes by it */

    Errand *errands; /* one for each unit */
    Legs legs;
    double distance;
    double empty_distance;
} Carrier;

static Errand *errand_of(const Carrier *carrier, const Unit *unit) {
    return &carrier->errands[unit - carrier->bench.units];
}

static Ticket *notice(OrrContext *sim, Carrier *carrier, const OrrOffer *offer) {
    return line_up(sim, &carrier->bench, offer->holder->component, offer);
}

/* A queue without a position stands at the one station that it feeds. */
static const OrrStation *placed(OrrContext *sim, const OrrStation *station) {
    if (station->position.count) return station;
    const Plan *plan = station->plan;
    if (plan->traits.role == ORR_ROLE_STORE && plan->target_count == 1 && plan->targets->plan) {
        const OrrStation *fed = orr_link_component(sim, &plan->targets->plan->link);
        if (fed->position.count) return fed;
    }
    orr_fail(sim, "it has to go to '%s', which has no place on the floor; give that a `position`",
             orr_station_name(station));
}

static double between(const Carrier *carrier, const OrrStation *from, const OrrStation *to) {
    const OrrStation *own = &carrier->bench.station;
    return orr_distance(own->plant, from == own ? &carrier->position : &from->position,
                        &to->position);
}

/* The leg's slot, or the free one where it belongs. */
static Leg *find_leg(const Legs *legs, const OrrStation *from, const OrrStation *to) {
    uint64_t pair = (uint64_t)from->plan->index << 20 ^ to->plan->index;
    for (size_t slot = pair * UINT64_C(0x9e3779b97f4a7c15) >> 32;; slot++) {
        Leg *leg = &legs->slots[slot & (legs->capacity - 1)];
        if (!leg->from || (leg->from == from && leg->to == to)) return leg;
    }
}

static void grow_legs(OrrContext *sim, Legs *legs) {
    Legs old = *legs;
    legs->capacity = old.capacity ? 2 * old.capacity : 8;
    legs->slots = orr_allocate(sim, legs->capacity * sizeof(Leg));
    for (size_t i = 0; i < old.capacity; i++) {
        const Leg *leg = &old.slots[i];
        if (leg->from) *find_leg(legs, leg->from, leg->to) = *leg;
    }
    orr_free(sim, old.slots);
}

static void count_empty_trip(OrrContext *sim, Legs *legs, const OrrStation *from,
                             const OrrStation *to) {
    if (2 * legs->count >= legs->capacity) grow_legs(sim, legs);
    Leg *leg = find_leg(legs, from, to);
    if (!leg->from) {
        *leg = (Leg){from, to};
        legs->count++;
    }
    orr_count(sim, &leg->trips, 1);
}

static void draw_way(OrrContext *sim, const Carrier *carrier, const Errand *errand,
                     const OrrStation *to, double length) {
    const Bench *bench = &carrier->bench;
    Unit *unit = &bench->units[errand - carrier->errands];
    OrrTripRow row = {errand->at == &bench->station ? NULL : orr_station_name(errand->at),
                      orr_station_name(to), .pieces = unit->first ? orr_pieces(unit->first) : 0,
                      .duration = length / carrier->speed};
    draw_trip(sim, bench, unit, row);
}

/* Sets the unit on its way, and returns how long that takes. */
static OrrTime travel(OrrContext *sim, Carrier *carrier, Errand *errand, const OrrStation *to) {
    double length = between(carrier, errand->at, to);
    if (length > 0 && errand->fetching) count_empty_trip(sim, &carrier->legs, errand->at, to);
    draw_way(sim, carrier, errand, to, length);
    errand->at = to;
    if (orr_now(sim) >= sim->counts_from) {
        carrier->distance += length;
        if (errand->fetching) carrier->empty_distance += length;
    }
    return orr_seconds(sim, length / carrier->speed);
}

/* Places that other units are bringing parts for count as taken. */
static int64_t spare_room(const Carrier *carrier, const OrrStation *goal) {
    int64_t room = goal->room;
    for (int64_t i = 0; i < carrier->bench.count; i++) {
        const Unit *unit = &carrier->bench.units[i];
        bool under_way = carrier->errands[i].fetching || unit->first || unit->held;
        if (under_way && unit->goal == goal) room--;
    }
    return room;
}

/* Of a list the first with room, and of a route's alternatives that with the most; or NULL. */
static OrrStation *find_goal(OrrContext *sim, Carrier *carrier, const Line *line) {
    OrrStation *station = &carrier->bench.station;
    OrrPart *part = next_ticket(line)->offer.part;
    OrrStation *best = NULL;
    int64_t most = 0;
    OrrStation *goal = NULL;
    for (size_t i = 0; (goal = orr_bound_for(sim, station, part, i)); i++) {
        bool decides = i == 0 && (station->to.count || !orr_bound_for(sim, station, part, 1));
        if (decides && goal->room > carrier->bench.count) return goal;
        int64_t room = spare_room(carrier, goal);
        if (room <= 0) orr_await_room(sim, goal, carrier->bench.choose);
        if (room <= most) continue;
        if (station->to.count) return goal;
        best = goal;
        most = room;
    }
    return best;
}

static Unit *nearest_idle_unit(const Carrier *carrier, const OrrStation *station) {
    Unit *nearest = NULL;
    double least = 0;
    for (Node *node = carrier->bench.idle.first; node; node = node->next) {
        double length = between(carrier, errand_of(carrier, unit_at(node))->at, station);
        if (nearest && length >= least) continue;
        nearest = unit_at(node);
        least = length;
        if (least == 0) break;
    }
    return nearest;
}

static bool set_out(OrrContext *sim, Carrier *carrier) {
    Bench *bench = &carrier->bench;
    Line *best = NULL;
    OrrStation *goal = NULL;
    for (Node *node = bench->lobby.lines.first; node; node = node->next) {
        Line *line = line_at(node);
        if (best && next_ticket(line)->turn.tie > next_ticket(best)->turn.tie) continue;
        OrrStation *open = find_goal(sim, carrier, line);
        if (!open) continue;
        best = line;
        goal = open;
    }
    if (!best) return false;

    const OrrStation *holder = placed(sim, next_ticket(best)->offer.holder);
    Unit *unit = engage_unit(sim, bench, nearest_idle_unit(carrier, holder));
    Errand *errand = errand_of(carrier, unit);
    unit->goal = goal;
    errand->fetching = true;
    claim_ticket(&bench->lobby, best, &errand->ticket);
    OrrTime way = travel(sim, carrier, errand, holder);
    begin_work(sim, bench, unit, add_times(way, orr_draw_time(sim, &carrier->load)));
    return true;
}

static void end_leg(OrrContext *sim, Carrier *carrier, Unit *const *unit) {
    Errand *errand = errand_of(carrier, *unit);
    errand->fetching = false;
    if (!errand->ticket) {
        end_load(sim, &carrier->bench, unit);
        return;
    }
    OrrPart *part = errand->ticket->offer.part;
    orr_fetch(sim, &carrier->bench.station, part);
    load_part(*unit, part);
    OrrTime way = travel(sim, carrier, errand, placed(sim, (*unit)->goal));
    begin_work(sim, &carrier->bench, *unit, add_times(way, orr_draw_time(sim, &carrier->unload)));
}

static OrrTraits describe(const Carrier *carrier) {
    (void)carrier;
    return (OrrTraits){ORR_ROLE_SERVER, .carries = true};
}

static bool prepare(OrrSetup *setup, Carrier *carrier) {
    Bench *bench = &carrier->bench;
    if (carrier->speed == 0) {
        return orr_reject(setup, "speed", "it would never get anywhere; give a speed above 0");
    }
    if (!prepare_bench(setup, bench, DISPATCH(set_out), ORR_COST_TRANSPORT)) return false;
    if (!orr_check_position(setup, &carrier->position)) return false;
    bench->at_shift_end = FINISH;
    double handling = orr_mean(&carrier->load) + orr_mean(&carrier->unload);
    return declare_bench(setup, bench, (OrrCapacity){.seconds = handling, .per_lot = true});
}

static void start(OrrContext *sim, Carrier *carrier) {
    start_bench(sim, &carrier->bench);
    carrier->errands = orr_allocate(sim, (size_t)carrier->bench.count * sizeof(Errand));
    for (int64_t i = 0; i < carrier->bench.count; i++) {
        carrier->errands[i].at = &carrier->bench.station;
    }
}

/* The plant reports the loaded trips, as the ways of the parts. */
static void finish(OrrContext *sim, Carrier *carrier) {
    finish_bench(sim, &carrier->bench);
    for (size_t i = 0; i < carrier->legs.capacity; i++) {
        const Leg *leg = &carrier->legs.slots[i];
        if (leg->trips.total == 0) continue;
        OrrMoveRow row = {orr_station_name(leg->from), orr_station_name(leg->to), NULL,
                          leg->trips.total,
                          between(carrier, leg->from, leg->to) * (double)leg->trips.total};
        orr_add_row(sim, &orr_move_table, &row);
    }
}

const OrrComponentType orr_carrier_type = {
    .name = "carrier",
    .help = "Forklifts or handling robots, whose travel times come from the stations' positions",
    .size = sizeof(Carrier),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Carrier, speed), .unit = "m/s", .min = "0", .required = true,
         .help = "With a load or without"},
        {ORR_FIELD(Carrier, load), .unit = "s", .fallback = "0",
         .help = "The time to pick up a part, lot or container"},
        {ORR_FIELD(Carrier, unload), .unit = "s", .fallback = "0",
         .help = "The time to put it down"},
        {ORR_POSITION_FIELD(Carrier, position),
         .help = "Where they stand at the start; without it, where they are first needed"},
        BENCH_FIELDS("forklifts or robots")),
    .events = ORR_EVENTS(BENCH_EVENTS(end_leg), HALT_COMMANDS, ORR_STATION_EVENTS),
    .queries = BENCH_QUERIES,
    .metrics = ORR_METRICS({ORR_METRIC_OF("trips", Bench, loads), .help = "Errands begun"},
                           {ORR_METRIC(Carrier, distance), .unit = "m", .pooling = ORR_POOL_SUM,
                            .help = "How far the units went in all"},
                           {ORR_METRIC(Carrier, empty_distance), .unit = "m",
                            .pooling = ORR_POOL_SUM, .help = "How far they went without a load"},
                           BENCH_METRICS),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    .show = ORR_SHOW(show_trips),
    BENCH_INTERFACE(describe, notice, .forget = ORR_FORGET(forget_part)),
};
