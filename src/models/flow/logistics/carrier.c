/* Forklifts and handling robots. A part waits where it is until a unit has come and picked it up.
 * No unit sets out for a part that could not be put down, or one robot would block its own cell. */
#include "models/flow/logistics/bench.h"

#include <orrery/logistics.h>
#include <orrery/table.h>

/* The trips from one station to another without a load. */
typedef struct Leg {
    struct Leg *next;
    const OrrStation *from;
    OrrCounter trips;
    double length;
} Leg;

/* A station at which parts are picked up. */
typedef struct Stop {
    Node node;
    const OrrStation *station;
    Leg *legs;
} Stop;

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
    List stops;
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

static void count_empty_trip(OrrContext *sim, Carrier *carrier, const OrrStation *from,
                             const OrrStation *to) {
    Node *node = carrier->stops.first;
    while (node && CONTAINER_OF(node, Stop, node)->station != to) node = node->next;
    Stop *stop = node ? CONTAINER_OF(node, Stop, node) : orr_allocate(sim, sizeof *stop);
    if (!node) list_append(&carrier->stops, &stop->node);
    stop->station = to;

    Leg **leg = &stop->legs;
    while (*leg && (*leg)->from != from) leg = &(*leg)->next;
    if (!*leg) *leg = orr_allocate(sim, sizeof **leg);
    (*leg)->from = from;
    (*leg)->length = between(carrier, from, to);
    orr_count(sim, &(*leg)->trips, 1);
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
    if (length > 0 && errand->fetching) count_empty_trip(sim, carrier, errand->at, to);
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
    for (Node *node = carrier->stops.first; node; node = node->next) {
        const Stop *stop = CONTAINER_OF(node, Stop, node);
        for (const Leg *leg = stop->legs; leg; leg = leg->next) {
            OrrMoveRow row = {orr_station_name(leg->from), orr_station_name(stop->station), NULL,
                              leg->trips.total, leg->length * (double)leg->trips.total};
            if (row.trips > 0) orr_add_row(sim, &orr_move_table, &row);
        }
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
