/* An accumulating belt. No part passes another, so two countdowns are enough: until the first part
 * reaches the end, and until the last has cleared the entry. Both run on the belt's own clock,
 * which stands still off duty. */
#include "models/flow/logistics/countdown.h"
#include "models/flow/metrics.h"
#include "models/flow/order.h"

#include <orrery/logistics.h>
#include <orrery/shop.h>

#include <math.h>

typedef struct Rider {
    Node node;
    OrrPart *part;
    OrrTime entered; /* on the belt's clock */
} Rider;

typedef struct Conveyor {
    OrrStation station;
    double length;
    double speed;
    double part_length;
    OrrLink calendar;
    double cost;

    int64_t places;
    OrrTime ride; /* from end to end */
    OrrTime gap;  /* for one part's length */

    OrrCalendar *hours;
    bool runs;
    OrrTime stood; /* the ticks for which it has stood still, until `switched` */
    OrrTime switched;

    List riders;
    Countdown to_end;
    Countdown to_clear;
    bool entry_taken;
    bool at_end;

    OrrMeter meter;
    OrrSpell spell;
    OrrLevel parts;
    OrrLevel jam;
    OrrTally transit;
} Conveyor;

enum { REACH_END, CLEAR_ENTRY };

static OrrTime belt_time(const OrrContext *sim, const Conveyor *belt) {
    return (belt->runs ? orr_now(sim) : belt->switched) - belt->stood;
}

static bool is_full(const Conveyor *belt) { return belt->parts.value >= (double)belt->places; }

static bool is_stuck(const Conveyor *belt) { return belt->at_end && is_full(belt); }

/* The belt is busy while its own speed keeps the next part out. */
static OrrState state_of(const Conveyor *belt) {
    if (!belt->runs) return ORR_OFF;
    if (belt->entry_taken) return ORR_BUSY;
    if (is_stuck(belt)) return ORR_BLOCKED;
    return is_full(belt) ? ORR_BUSY : ORR_STARVED;
}

static void update_room(OrrContext *sim, Conveyor *belt) {
    OrrState state = state_of(belt);
    orr_set_state(sim, &belt->meter, &belt->spell, state, NULL);
    orr_change_room(sim, &belt->station, (state == ORR_STARVED ? 1 : 0) - belt->station.room);
}

static Rider *first_rider(const Conveyor *belt) {
    return CONTAINER_OF(belt->riders.first, Rider, node);
}

static void enter(OrrContext *sim, Conveyor *belt, OrrPart *part) {
    Rider *rider = orr_allocate(sim, sizeof *rider);
    rider->part = part;
    rider->entered = belt_time(sim, belt);
    if (list_append(&belt->riders, &rider->node)) start_countdown(sim, &belt->to_end, belt->ride);
    orr_change_level(sim, &belt->parts, 1);
    belt->entry_taken = true;
    start_countdown(sim, &belt->to_clear, belt->gap);
    update_room(sim, belt);
}

static void clear_entry(OrrContext *sim, Conveyor *belt, const void *nothing) {
    (void)nothing;
    belt->entry_taken = false;
    update_room(sim, belt);
}

static void reach_end(OrrContext *sim, Conveyor *belt, const void *nothing) {
    (void)nothing;
    belt->at_end = true;
    orr_set_level(sim, &belt->jam, 1);
    update_room(sim, belt);
    orr_offer(sim, &belt->station, first_rider(belt)->part, 0);
}

/* The next part is at least its own length from the end. */
static void leave(OrrContext *sim, Conveyor *belt, OrrPart *part) {
    orr_free(sim, CONTAINER_OF(list_pop(&belt->riders), Rider, node));
    belt->at_end = false;
    orr_set_level(sim, &belt->jam, 0);
    orr_change_level(sim, &belt->parts, -1);
    orr_tally(sim, &belt->transit, (double)(orr_now(sim) - part->entered));
    update_room(sim, belt);
    if (!belt->riders.first) return;
    OrrTime left = belt->ride - (belt_time(sim, belt) - first_rider(belt)->entered);
    start_countdown(sim, &belt->to_end, left > belt->gap ? left : belt->gap);
    run_countdown(sim, &belt->to_end, belt->runs);
}

static void switch_belt(OrrContext *sim, Conveyor *belt, const void *nothing) {
    (void)nothing;
    if (!belt->runs) belt->stood += orr_now(sim) - belt->switched;
    belt->switched = orr_now(sim);
    belt->runs = orr_on_duty(sim, belt->hours) > 0;
    run_countdown(sim, &belt->to_end, belt->runs);
    run_countdown(sim, &belt->to_clear, belt->runs);
    update_room(sim, belt);
}

static void start(OrrContext *sim, Conveyor *belt) {
    orr_start_station(sim, &belt->station);
    orr_add_unit(sim, &belt->station, &belt->meter, &belt->spell);
    belt->ride = orr_seconds(sim, belt->length / belt->speed);
    belt->gap = orr_seconds(sim, belt->part_length / belt->speed);
    belt->to_end.port = orr_port(sim, REACH_END);
    belt->to_clear.port = orr_port(sim, CLEAR_ENTRY);
    belt->hours = orr_calendar(sim, &belt->calendar);
    orr_watch_calendar(sim, belt->hours, ORR_NOTIFY(switch_belt), belt);
    switch_belt(sim, belt, NULL);
}

static OrrTraits describe(const Conveyor *belt) {
    (void)belt;
    return (OrrTraits){ORR_ROLE_SERVER, 1};
}

static bool prepare(OrrSetup *setup, Conveyor *belt) {
    if (belt->speed == 0) {
        return orr_reject(setup, "speed", "the belt would never move; give a speed above 0");
    }
    double gap = belt->part_length / belt->speed;
    if (gap * orr_setup_ticks_per_second(setup) < 1) {
        return orr_reject(setup, "part_length",
                          "a part would pass in less than a tick; give a greater length, or use a "
                          "`delay` for parts that take no room");
    }
    /* 0.3 m holds three parts of 0.1 m, although the doubles' quotient is just under 3. */
    double places = floor(belt->length / belt->part_length * (1 + 0x1p-48));
    if (places < 1) {
        return orr_reject(setup, "part_length",
                          "a part is longer than the belt; make "
                          "`part_length` at most the `length`");
    }
    belt->places = (int64_t)fmin(places, 0x1p53);
    if (!orr_prepare_station(setup, &belt->station)) return false;
    OrrCapacity capacity = {1, .seconds = belt->length / belt->speed / places, .per_lot = true,
                            .calendar = &belt->calendar};
    return orr_declare_capacity(setup, &belt->station, &capacity);
}

static double cost(const OrrContext *sim, const Conveyor *belt) {
    return cost_of_time(sim, &belt->meter, &(Rates){.on_duty = belt->cost});
}

static void finish(OrrContext *sim, Conveyor *belt) {
    orr_add_cost(sim, belt->station.plant, ORR_COST_TRANSPORT, cost(sim, belt));
}

const OrrComponentType orr_conveyor_type = {
    .name = "conveyor",
    .help = "A belt on which parts ride in order, and close up behind one that cannot leave",
    .size = sizeof(Conveyor),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Conveyor, length), .unit = "m", .min = "0", .required = true,
         .help = "From end to end"},
        {ORR_FIELD(Conveyor, speed), .unit = "m/s", .min = "0", .required = true,
         .help = "Of the belt"},
        {ORR_FIELD(Conveyor, part_length), .unit = "m", .min = "0", .required = true,
         .help = "The length of belt that a part, lot or container takes, with its gap"},
        {ORR_FIELD(Conveyor, calendar), .help = "When the belt runs; without it, always"},
        {ORR_FIELD(Conveyor, cost), .unit = "1/s", .min = "0",
         .help = "What it costs while it runs, as in `2 /h`"},
        ORR_STATION_POSITION, ORR_STATION_TO),
    .events =
        ORR_EVENTS([REACH_END] = ORR_EVENT(reach_end, sizeof(void *)),
                   [CLEAR_ENTRY] = ORR_EVENT(clear_entry, sizeof(void *)), ORR_STATION_EVENTS),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Conveyor, parts), .help = "Parts on the belt, as a time average"},
        {ORR_METRIC_OF("parts_max", Conveyor, parts), .statistic = ORR_MAX,
         .help = "The most parts that it held at once"},
        {ORR_METRIC_OF("passed", Conveyor, transit), .statistic = ORR_COUNT,
         .help = "Parts that left it"},
        {ORR_METRIC(Conveyor, transit), .unit = ORR_TICKS, .help = "Their mean time on the belt"},
        {ORR_METRIC_OF("jammed", Conveyor, jam),
         .help = "The share of time in which a part waits at the end"},
        {ORR_METRIC_OF("inside", Conveyor, parts), .statistic = ORR_LAST, .pooling = ORR_POOL_SUM,
         .help = "Parts that it holds at the end"},
        ORR_STATE_METRICS,
        {"cost", .compute = ORR_READER(cost), .pooling = ORR_POOL_SUM, .help = "What it has cost"}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(enter), ORR_PART_HANDLER(leave),
                          .is_stuck = ORR_IS_STUCK(is_stuck)),
};
