/* A machine is `count` units. Each has a part or none, work left or none, and is up or down; its
 * state follows from those. No event is ever cancelled: the time of the next failure is known, so
 * work is scheduled only as far as that. */
#include "metrics.h"
#include "order.h"
#include "plan.h"

typedef enum Clock { BUSY_TIME, CALENDAR } Clock;

typedef struct Failures {
    OrrDistribution after;
    OrrDistribution repair;
    Clock clock;
} Failures;

typedef enum State { STARVED, BUSY, BLOCKED, DOWN, SETUP, OFF, STATE_COUNT } State;

typedef struct Unit {
    Node node; /* among the idle, while it is starved */
    State state;
    OrrTime since;    /* never before the end of the warm-up */
    OrrPart *part;    /* whose note is this unit */
    OrrTime work;     /* on the part, beyond what is scheduled */
    OrrTime life;     /* what its failure clock has left: beyond that work, or at `repaired` */
    OrrTime repaired; /* when it last came up */
} Unit;

typedef struct Machine {
    OrrStation station;
    int64_t count;
    OrrDistribution time;
    Failures failures;

    OrrTime next_time;
    Unit *units;
    List idle; /* the longest idle first */

    int64_t in_state[STATE_COUNT];
    double ticks[STATE_COUNT]; /* of the spells that have ended */
    OrrCounter finished;
    OrrCounter failed;
    int64_t inside;
} Machine;

enum { END_WORK, END_SOLE_WORK, FAIL, REPAIR };

/* Work that ends in the tick of a failure is finished first. */
enum { FAILURE_PRIORITY = ORR_PRIORITY_DEFAULT + 1 };

static inline void set_state(OrrContext *sim, Machine *machine, Unit *unit, State state) {
    OrrTime since = orr_now(sim) > sim->warmup ? orr_now(sim) : sim->warmup;
    machine->ticks[unit->state] += (double)(since - unit->since);
    machine->in_state[unit->state]--;
    machine->in_state[state]++;
    unit->state = state;
    unit->since = since;
}

static inline void become_idle(OrrContext *sim, Machine *machine, Unit *unit) {
    set_state(sim, machine, unit, STARVED);
    list_append(&machine->idle, &unit->node);
    orr_change_room(sim, &machine->station, 1);
}

static inline void finish(OrrContext *sim, Machine *machine, Unit *unit) {
    set_state(sim, machine, unit, BLOCKED);
    orr_count(sim, &machine->finished, 1);
    orr_offer(sim, &machine->station, unit->part, 0);
}

/* Works until the part is done or the unit fails. On the calendar, the failure has its own event.
 */
static inline void work(OrrContext *sim, Machine *machine, Unit *unit) {
    set_state(sim, machine, unit, BUSY);
    bool calendar = machine->failures.clock == CALENDAR;
    OrrTime life = calendar ? unit->life - (orr_now(sim) - unit->repaired) : unit->life;
    OrrTime spell = unit->work < life ? unit->work : life;
    unit->work -= spell;
    if (!calendar) unit->life -= spell;
    if (calendar && unit->work > 0) return;
    if (machine->count == 1) {
        orr_send(sim, orr_port(sim, END_SOLE_WORK), spell, NULL, 0);
    } else {
        orr_send(sim, orr_port(sim, END_WORK), spell, &unit, sizeof unit);
    }
}

/* Drawn one part early, the time is at hand when the event has to be sorted in, and the processor
 * can work on the next draw meanwhile. */
static inline void draw_ahead(OrrContext *sim, Machine *machine) {
    if (machine->time.law) machine->next_time = orr_draw_time(sim, &machine->time);
}

static void enter(OrrContext *sim, Machine *machine, OrrPart *part) {
    Unit *unit = CONTAINER_OF(list_pop(&machine->idle), Unit, node);
    machine->inside++;
    part->note = unit;
    unit->part = part;
    unit->work = machine->time.law ? machine->next_time : part->work;
    draw_ahead(sim, machine);
    if (unit->work > 0) {
        work(sim, machine, unit);
    } else if (unit->work == 0) {
        finish(sim, machine, unit);
    } else {
        orr_fail(sim, "a part has no work content; give the machine a `time`, or the part's source "
                      "a `work`");
    }
}

static void leave(OrrContext *sim, Machine *machine, OrrPart *part) {
    Unit *unit = part->note;
    unit->part = NULL;
    machine->inside--;
    if (unit->state != DOWN) become_idle(sim, machine, unit);
}

static void fail(OrrContext *sim, Machine *machine, Unit *const *failing) {
    Unit *unit = *failing;
    if (unit->state == STARVED) {
        list_remove(&machine->idle, &unit->node);
        orr_change_room(sim, &machine->station, -1);
    }
    set_state(sim, machine, unit, DOWN);
    orr_count(sim, &machine->failed, 1);
    OrrTime repair = orr_draw_time(sim, &machine->failures.repair);
    orr_send(sim, orr_port(sim, REPAIR), repair, &unit, sizeof unit);
}

static inline void end_work(OrrContext *sim, Machine *machine, Unit *const *unit) {
    if ((*unit)->work == 0) finish(sim, machine, *unit);
    if ((*unit)->life == 0 && machine->failures.clock == BUSY_TIME) fail(sim, machine, unit);
}

/* With one unit, the event saves its payload. */
static void end_sole_work(OrrContext *sim, Machine *machine, const void *nothing) {
    (void)nothing;
    end_work(sim, machine, &machine->units);
}

/* A life beyond the range of time is no error: the unit then never fails. */
static void renew(OrrContext *sim, Machine *machine, Unit *unit) {
    unit->life = ORR_NEVER;
    unit->repaired = orr_now(sim);
    if (!machine->failures.after.law) return;
    double life = orr_draw(sim, &machine->failures.after);
    if (life >= orr_to_seconds(sim, ORR_NEVER - orr_now(sim)) * (1 - 0x1p-40)) return;
    unit->life = orr_seconds(sim, life);
    if (machine->failures.clock == BUSY_TIME) return;
    orr_send_with_priority(sim, orr_port(sim, FAIL), unit->life, FAILURE_PRIORITY, &unit,
                           sizeof unit);
}

static void repair(OrrContext *sim, Machine *machine, Unit *const *repaired) {
    Unit *unit = *repaired;
    renew(sim, machine, unit);
    if (!unit->part) {
        become_idle(sim, machine, unit);
    } else if (unit->work > 0) {
        work(sim, machine, unit);
    } else {
        set_state(sim, machine, unit, BLOCKED);
    }
}

static void start(OrrContext *sim, Machine *machine) {
    orr_start_station(sim, &machine->station);
    machine->units = orr_allocate(sim, (size_t)machine->count * sizeof(Unit));
    draw_ahead(sim, machine);
    machine->in_state[STARVED] = machine->count;
    for (Unit *unit = machine->units; unit < machine->units + machine->count; unit++) {
        unit->since = sim->warmup;
        list_append(&machine->idle, &unit->node);
        renew(sim, machine, unit);
    }
}

static OrrTraits describe(const Machine *machine) {
    return (OrrTraits){ORR_ROLE_SERVER, machine->count,
                       .instant = machine->time.law && orr_greatest(&machine->time) == 0};
}

static bool prepare(OrrSetup *setup, Machine *machine) {
    if (!orr_prepare_station(setup, &machine->station)) return false;
    const char *source = orr_source_without(&machine->station, ORR_WORK);
    if (!machine->time.law && source) {
        return orr_reject(setup, NULL,
                          "the machine has no `time`; give it one, or give '%s' a `work` for each "
                          "of its parts",
                          source);
    }
    if (!machine->failures.after.law) return true;
    if (is_instant(setup, &machine->failures.after)) {
        return orr_reject(setup, "failures.after",
                          "the machine would fail as soon as it is up; make `after` at least one "
                          "tick, or leave out `failures`");
    }
    return machine->failures.clock == BUSY_TIME || !machine->station.plan->open_ended ||
           orr_reject(setup, "failures.clock",
                      "failures by the calendar never stop, so the run would never end; set "
                      "`until`");
}

static double share_of_time(const OrrContext *sim, const Machine *machine, State state) {
    double ticks = machine->ticks[state];
    for (const Unit *unit = machine->units; unit && unit < machine->units + machine->count;
         unit++) {
        if (unit->state == state) ticks += (double)orr_measured_since(sim, unit->since);
    }
    OrrTime measured = orr_measured_since(sim, 0);
    return measured > 0 ? ticks / ((double)measured * (double)machine->count) : NAN;
}

/* A state's metric is its share of the time, and its signal the share of the units. */
#define STATE_READERS(name, STATE)                                                                 \
    static double name##_share(const OrrContext *sim, const Machine *machine) {                    \
        return share_of_time(sim, machine, STATE);                                                 \
    }                                                                                              \
    static double name##_now(const OrrContext *sim, const Machine *machine) {                      \
        (void)sim;                                                                                 \
        return share_of(machine->in_state[STATE], machine->count);                                 \
    }
#define STATE_METRIC(state)                                                                        \
    .name = #state, .compute = ORR_READER(state##_share), .signal = ORR_READER(state##_now)

STATE_READERS(busy, BUSY)
STATE_READERS(blocked, BLOCKED)
STATE_READERS(starved, STARVED)
STATE_READERS(down, DOWN)
STATE_READERS(setup, SETUP)
STATE_READERS(off, OFF)

static const OrrField failure_fields[] = {
    {ORR_FIELD(Failures, after), .unit = "s", .required = true,
     .help = "The time on the clock from the start, or the end of a repair, to the next failure"},
    {ORR_FIELD(Failures, repair), .unit = "s", .required = true,
     .help = "The time that a repair takes; the part then resumes"},
    {ORR_CHOICE(Failures, clock, "busy", "calendar"), .fallback = "busy",
     .help = "Whether `after` counts only time at work, or all time while the unit is up"},
    {0},
};

const OrrComponentType orr_machine_type = {
    .name = "machine",
    .help = "Works on one part in each unit, and holds a finished part until there is room for it",
    .size = sizeof(Machine),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Machine, count), .fallback = "1", .min = "1", .max = "1000000",
         .help = "How many identical units work side by side"},
        {ORR_FIELD(Machine, time), .unit = "s",
         .help = "The time that a part takes; without it, the part's own `work`"},
        {ORR_RECORD(Machine, failures, failure_fields), .help = "Breakdowns, of each unit alone"},
        ORR_STATION_TO),
    .events = ORR_EVENTS([END_WORK] = ORR_EVENT(end_work, sizeof(Unit *)),
                         [END_SOLE_WORK] = ORR_EVENT(end_sole_work, 0),
                         [FAIL] = ORR_EVENT(fail, sizeof(Unit *)),
                         [REPAIR] = ORR_EVENT(repair, sizeof(Unit *)), ORR_STATION_EVENTS),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Machine, finished), .help = "Parts finished"},
        {STATE_METRIC(busy), .help = "The share of time at work, averaged over the units"},
        {STATE_METRIC(blocked), .help = "The share of time holding a finished part"},
        {STATE_METRIC(starved), .help = "The share of time waiting for a part"},
        {STATE_METRIC(down), .help = "The share of time under repair"},
        {STATE_METRIC(setup), .help = "The share of time being set up"},
        {STATE_METRIC(off), .help = "The share of time off duty"},
        {ORR_METRIC(Machine, failed), .help = "How often a unit broke down"},
        {ORR_METRIC(Machine, inside), .pooling = ORR_POOL_SUM,
         .help = "Parts that it holds at the end"}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(start),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(enter), ORR_PART_HANDLER(leave)),
};
