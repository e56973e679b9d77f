/* Vehicles on one round trip. All times of a trip are drawn as loading begins, so that a load for
 * another entity can be sent then, with the whole way there as its lookahead. */
#include "models/flow/logistics/batcher.h"
#include "models/flow/logistics/visits.h"
#include "models/flow/plant.h"

#include <orrery/logistics.h>
#include <orrery/table.h>

#include <math.h>

typedef struct Fleet {
    Batcher batcher;
    OrrDistribution load;
    OrrDistribution drive;
    OrrDistribution unload;
    OrrDistribution back;
    ORR_LIST_OF(OrrTime) timetable;
    OrrTime every;
    double distance;

    OrrTime day;
    OrrTime first_time_of_day;
    Visits visits;
} Fleet;

static OrrTime until_next(OrrTime now, OrrTime phase, OrrTime period) {
    return ((phase - now % period) % period + period) % period;
}

static OrrTime phase_of(const Fleet *fleet, size_t departure) {
    return fleet->timetable.items[departure] - fleet->first_time_of_day;
}

static OrrTime wait_for_departure(const OrrContext *sim, const Fleet *fleet) {
    if (fleet->every) return until_next(orr_now(sim), 0, fleet->every);
    OrrTime wait = fleet->timetable.count ? ORR_NEVER : 0;
    for (size_t i = 0; i < fleet->timetable.count; i++) {
        OrrTime until = until_next(orr_now(sim), phase_of(fleet, i), fleet->day);
        if (until < wait) wait = until;
    }
    return wait;
}

static bool ship(OrrContext *sim, Bench *bench, Visitor *visitor, OrrPart *part,
                 OrrTime way_there) {
    if (!visitor) return orr_ship(sim, &bench->station, part, way_there);
    OrrTime delay = way_there ? way_there : 1;
    send_copy(sim, &bench->station, part, visitor->visit.station, delay);
    visitor->visit.room -= pieces_to_work(part);
    OrrTime arrival = orr_now(sim) + delay;
    if (arrival > visitor->last_arrival) visitor->last_arrival = arrival;
    return true;
}

static void ship_load(OrrContext *sim, Bench *bench, Unit *unit, Visitor *visitor,
                      OrrTime way_there) {
    OrrPart *part = unit->first;
    unit->first = NULL;
    for (OrrPart *next; part; part = next) {
        next = part->next;
        if (ship(sim, bench, visitor, part, way_there)) {
            part->next = unit->shipped;
            unit->shipped = part;
        } else {
            load_part(unit, part);
        }
    }
}

static void draw_departure(OrrContext *sim, const Bench *bench, Unit *unit, OrrTime loading,
                           OrrTime drive) {
    OrrTripRow row = {.destination = bench->destination,
                      .wait = orr_to_seconds(sim, loading),
                      .duration = orr_to_seconds(sim, drive)};
    for (const OrrPart *part = unit->first; part; part = part->next) row.pieces += orr_pieces(part);
    draw_trip(sim, bench, unit, row);
}

static bool depart(OrrContext *sim, Fleet *fleet) {
    Batcher *batcher = &fleet->batcher;
    Visitor *visitor = find_visitor(sim, &fleet->visits);
    Line *line = visitor || !fleet->visits.awaited ? find_load(sim, batcher) : NULL;
    if (!line) return false;
    OrrTime wait = wait_for_departure(sim, fleet);
    if (wait > 0) {
        wake_at(sim, batcher, add_times(orr_now(sim), wait));
        return false;
    }
    OrrTime drive = orr_draw_time(sim, &fleet->drive);
    OrrTime loading = orr_draw_time(sim, &fleet->load);
    OrrTime way_there = add_times(add_times(drive, loading), orr_draw_time(sim, &fleet->unload));
    if (visitor && way_there > visitor->visit.until - orr_now(sim)) {
        /* To draw again for this visit would favour short trips. Another visitor may stay longer.
         */
        visitor->visit.until = orr_now(sim);
        return true;
    }
    int64_t most =
        visitor && visitor->visit.room < batcher->size ? visitor->visit.room : batcher->size;
    Unit *unit = take_load(sim, batcher, line, most, false);
    unit->way_back = fleet->back.law ? orr_draw_time(sim, &fleet->back) : drive;
    draw_departure(sim, &batcher->bench, unit, loading, drive);
    ship_load(sim, &batcher->bench, unit, visitor, way_there);
    begin_work(sim, &batcher->bench, unit, unit->shipped && way_there == 0 ? 1 : way_there);
    return true;
}

static void visit(OrrContext *sim, Fleet *fleet, const OrrVisit *news) {
    note_visit(sim, &fleet->visits, &fleet->batcher.bench.station, news);
    wake_batcher(sim, &fleet->batcher, NULL);
}

bool orr_prepare_visit(OrrSetup *setup, OrrLink *fleet) {
    if (orr_linked_type(setup, fleet) != &orr_fleet_type || fleet->count > 1) {
        return orr_reject_at(setup, ORR_AT(*fleet),
                             "this is not one fleet; name one, as in plant.trucks or "
                             "plants[0].trucks");
    }
    orr_bind_link(setup, fleet, "visit");
    Fleet *loader = orr_linked_struct(setup, fleet);
    return is_behind_link(setup, fleet) ||
           expect_visitor(setup, &loader->visits, &loader->batcher.bench.station, ORR_AT(*fleet));
}

static OrrTraits describe(const Fleet *fleet) {
    (void)fleet;
    return (OrrTraits){ORR_ROLE_TRANSPORT, .gathers = true};
}

static OrrTime lookahead(const Fleet *fleet) {
    OrrTime floor = orr_station_lookahead(&fleet->batcher.bench.station);
    OrrTime handling = add_times(orr_least_time(&fleet->load), orr_least_time(&fleet->unload));
    OrrTime least = add_times(handling, orr_least_time(&fleet->drive));
    return least > floor ? least : floor;
}

/* The mean ticks on duty that a vehicle has for each departure; 0 unless it goes by the clock. */
static double ticks_a_departure(OrrSetup *setup, const Fleet *fleet) {
    const Bench *bench = &fleet->batcher.bench;
    size_t count = fleet->timetable.count;
    if (fleet->every || count == 0) return (double)fleet->every;
    if (bench->calendar.count == 0) return (double)fleet->day / (double)count;
    double departures = 0;
    for (size_t i = 0; i < count; i++) {
        OrrTime phase = until_next(0, phase_of(fleet, i), fleet->day);
        departures += count_on_duty_at(setup, &bench->calendar, bench->count, phase, fleet->day);
    }
    if (departures == 0) {
        orr_warn(setup, ORR_AT(fleet->timetable),
                 "no departure falls in the hours of the `calendar`, so no vehicle would leave; "
                 "give a time at which it is open");
        return 0;
    }
    double on_duty = orr_mean_on_duty(setup, &bench->calendar, bench->count);
    return on_duty * (double)orr_setup_until(setup) / departures;
}

/* A vehicle that goes by the clock makes at most one trip for each departure. */
static bool declare_trips(OrrSetup *setup, Fleet *fleet) {
    Bench *bench = &fleet->batcher.bench;
    double trip = orr_mean(&fleet->load) + orr_mean(&fleet->drive) + orr_mean(&fleet->unload) +
                  orr_mean(fleet->back.law ? &fleet->back : &fleet->drive);
    double gap = ticks_a_departure(setup, fleet) / orr_setup_ticks_per_second(setup);
    double seconds = fmax(trip, gap);
    if (trip > 0) bench->stretch = seconds / trip;
    return declare_bench(setup, bench,
                         (OrrCapacity){.seconds = seconds, .batch = (double)fleet->batcher.size});
}

static bool check_timetable(OrrSetup *setup, Fleet *fleet) {
    fleet->first_time_of_day = orr_setup_epoch(setup)->time_of_day;
    double day = round(86400 * orr_setup_ticks_per_second(setup));
    fleet->day = day < 0x1p62 ? (OrrTime)day : 0;
    if (orr_is_given(setup, "every") && fleet->every == 0) {
        return orr_reject(setup, "every",
                          "the departures have no time between them; give at least "
                          "one tick, or leave out `every`");
    }
    if (fleet->timetable.count == 0) return true;
    if (fleet->every) {
        return orr_reject(setup, "every", "the fleet has a `timetable` too; give one of the two");
    }
    if (fleet->day) return true;
    orr_reject(setup, "timetable",
               "a day is beyond the clock at this `resolution`; choose a coarser one");
    return false;
}

static bool prepare(OrrSetup *setup, Fleet *fleet) {
    Bench *bench = &fleet->batcher.bench;
    if (!prepare_bench(setup, bench, DISPATCH(depart), ORR_COST_TRANSPORT)) return false;
    if (!check_timetable(setup, fleet)) return false;
    if (!prepare_visits(setup, &fleet->visits, &bench->station)) return false;
    bench->at_shift_end = FINISH;
    const OrrRoute *to = &bench->station.to;
    bench->destination = to->count == 1 ? orr_linked_name(setup, to->links) : "its destinations";
    bool by_clock = fleet->every || fleet->timetable.count;
    if (!declare_trips(setup, fleet)) return false;
    return prepare_batcher(setup, &fleet->batcher, by_clock ? 1 : fleet->batcher.size, true);
}

static bool review(OrrSetup *setup, const Fleet *fleet) {
    return review_visits(setup, &fleet->visits, &fleet->batcher.bench.station);
}

static double distance(const OrrContext *sim, const Fleet *fleet) {
    (void)sim;
    return 2 * fleet->distance * (double)fleet->batcher.bench.loads.total;
}

static void finish(OrrContext *sim, Fleet *fleet) {
    Bench *bench = &fleet->batcher.bench;
    finish_bench(sim, bench);
    if (distance(sim, fleet) == 0) return;
    OrrMoveRow row = {orr_station_name(&bench->station), bench->destination, NULL,
                      bench->loads.total, distance(sim, fleet)};
    orr_add_row(sim, &orr_move_table, &row);
}

const OrrComponentType orr_fleet_type = {
    .name = "fleet",
    .help = "Vehicles that load out of its queues, deliver, also to another entity, and come back",
    .size = sizeof(Fleet),
    .fields = ORR_FIELDS(
        BATCHER_FIELDS("a vehicle", "only full, but by the clock with any load", "yes"),
        {ORR_LIST_FIELD(Fleet, timetable, ORR_ITEM_AS(OrrTime, ORR_FIELD_TIME_OF_DAY)),
         .help = "The times of day at which loading may begin; without it, at any time"},
        {ORR_FIELD(Fleet, every), .unit = ORR_TICKS, .min = "0",
         .help = "In place of `timetable`: loading may begin at time 0 and at this interval"},
        {ORR_FIELD(Fleet, load), .unit = "s", .fallback = "0", .help = "The time to load"},
        {ORR_FIELD(Fleet, drive), .unit = "s", .required = true, .help = "The way there"},
        {ORR_FIELD(Fleet, unload), .unit = "s", .fallback = "0",
         .help = "The time to unload; the parts are delivered when it ends"},
        {"return", ORR_FIELD_DISTRIBUTION, offsetof(Fleet, back), .unit = "s",
         .help = "The way back; without it, as long as the way there took"},
        {ORR_FIELD(Fleet, distance), .unit = "m", .min = "0",
         .help = "The length of the way there, for the results"},
        BENCH_FIELDS("vehicles")),
    .events =
        ORR_EVENTS(BATCHER_EVENTS, {ORR_DESCRIBED(visit, OrrVisit, orr_visit_payload),
                                    .help = "A hold that it loads comes, or changes its plan"}),
    .queries = BENCH_QUERIES,
    .metrics = ORR_METRICS(BATCHER_METRICS("trips", "trips"),
                           {"distance", .compute = ORR_READER(distance), .unit = "m",
                            .pooling = ORR_POOL_SUM, .help = "Of those trips, there and back"}),
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review),
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(start_bench),
    .finish = ORR_FINISH(finish),
    .show = ORR_SHOW(show_trips),
    BENCH_INTERFACE(describe, notice_for_batch, .forget = ORR_FORGET(forget_part)),
};
