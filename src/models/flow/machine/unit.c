/* The units of a plain machine. Each has a part or none, work left or none, and is up or down; its
 * state follows from those. No event is ever cancelled: the time of the next failure is known, so
 * work is scheduled only as far as that. A command leaves the unit's events stale instead, and each
 * is heeded only if it is due. */
#include "models/flow/floor.h"
#include "models/flow/machine/machine.h"

typedef struct Unit {
    Node node; /* among the idle, while it is starved */
    OrrSpell spell;
    OrrPart *part;    /* whose note is this unit */
    OrrTime work;     /* on the part, beyond what is scheduled */
    OrrTime life;     /* what its failure clock has left: beyond that work, or at `repaired` */
    OrrTime repaired; /* when it last came up */
    OrrTime begun;    /* the work or repair that is scheduled, */
    OrrTime length;   /* and how long that takes */
    bool broken;      /* by a failure of its own */
    bool held;        /* by a command */
} Unit;

static inline void set_state(OrrContext *sim, Machine *machine, Unit *unit, OrrState state) {
    orr_set_state(sim, &machine->meter, &unit->spell, state, unit->part);
}

static inline bool is_due(const OrrContext *sim, const Unit *unit) {
    return orr_now(sim) - unit->begun == unit->length;
}

static inline void begin_spell(const OrrContext *sim, Unit *unit, OrrTime length) {
    unit->begun = orr_now(sim);
    unit->length = length;
}

static inline void become_idle(OrrContext *sim, Machine *machine, Unit *unit) {
    set_state(sim, machine, unit, ORR_STARVED);
    list_append(&machine->idle, &unit->node);
    orr_change_room(sim, &machine->station, 1);
}

static inline void finish(OrrContext *sim, Machine *machine, Unit *unit) {
    set_state(sim, machine, unit, ORR_BLOCKED);
    orr_count(sim, &machine->finished, pieces_to_work(unit->part));
    orr_offer(sim, &machine->station, unit->part, 0);
}

/* Works until the part is done or the unit fails. On the calendar, the failure has its own event.
 */
static inline void work(OrrContext *sim, Machine *machine, Unit *unit) {
    set_state(sim, machine, unit, ORR_BUSY);
    bool calendar = machine->clock == CALENDAR;
    OrrTime life = calendar ? unit->life - (orr_now(sim) - unit->repaired) : unit->life;
    OrrTime spell = unit->work < life ? unit->work : life;
    unit->work -= spell;
    begin_spell(sim, unit, spell);
    if (!calendar) unit->life -= spell;
    if (calendar && unit->work > 0) return;
    if (machine->count == 1) {
        orr_send(sim, orr_port(sim, END_SOLE_WORK), spell, NULL, 0);
    } else {
        orr_send(sim, orr_port(sim, END_WORK), spell, &unit, sizeof unit);
    }
}

/* Drawn one piece early, the time is at hand when the event has to be sorted in, and the processor
 * can work on the next draw meanwhile. */
static inline OrrTime take_time(OrrContext *sim, Machine *machine) {
    OrrTime time = machine->next_time;
    machine->next_time = orr_draw_time(sim, machine->own_time);
    return time;
}

static __attribute__((noinline)) OrrTime time_lot(OrrContext *sim, Machine *machine,
                                                  const OrrPart *part) {
    int64_t pieces = pieces_to_work(part);
    if (!machine->own_time) return draw_work(sim, &machine->time, part, pieces);
    OrrTime total = 0;
    for (int64_t i = 0; i < pieces; i++) total = add_work(sim, total, take_time(sim, machine));
    return total;
}

void enter_unit(OrrContext *sim, Machine *machine, OrrPart *part) {
    Unit *unit = CONTAINER_OF(list_pop(&machine->idle), Unit, node);
    machine->inside++;
    part->note = unit;
    unit->part = part;
    bool usual = machine->own_time && part->quantity == 1;
    unit->work =
        __builtin_expect(usual, 1) ? take_time(sim, machine) : time_lot(sim, machine, part);
    if (unit->work > 0) {
        work(sim, machine, unit);
    } else {
        finish(sim, machine, unit);
    }
}

/* The same for the usual case: one unit, one piece, and no failure before it is done. */
static void enter_sole_unit(OrrContext *sim, Machine *machine, OrrPart *part) {
    Unit *unit = machine->units;
    OrrTime time = machine->next_time;
    if (part->quantity != 1 || time == 0 || time > unit->life || orr_wants_changes(sim)) {
        enter_unit(sim, machine, part);
        return;
    }
    list_pop(&machine->idle);
    machine->inside++;
    part->note = unit;
    unit->part = part;
    unit->life -= time;
    begin_spell(sim, unit, time);
    set_state(sim, machine, unit, ORR_BUSY);
    take_time(sim, machine);
    orr_send(sim, orr_port(sim, END_SOLE_WORK), time, NULL, 0);
}

void leave_unit(OrrContext *sim, Machine *machine, OrrPart *part) {
    Unit *unit = part->note;
    unit->part = NULL;
    machine->inside--;
    if (unit->spell.state != ORR_DOWN) become_idle(sim, machine, unit);
}

static void go_down(OrrContext *sim, Machine *machine, Unit *unit) {
    if (unit->spell.state == ORR_STARVED) {
        list_remove(&machine->idle, &unit->node);
        orr_change_room(sim, &machine->station, -1);
    }
    set_state(sim, machine, unit, ORR_DOWN);
    orr_count(sim, &machine->failed, 1);
}

static void fail(OrrContext *sim, Machine *machine, Unit *unit) {
    go_down(sim, machine, unit);
    unit->broken = true;
    begin_spell(sim, unit, orr_draw_time(sim, orr_own(sim, &machine->failures.items->repair)));
    orr_send(sim, orr_port(sim, REPAIR), unit->length, &unit, sizeof unit);
}

void break_down(OrrContext *sim, Machine *machine, Unit *const *failing) {
    Unit *unit = *failing;
    bool due = orr_now(sim) - unit->repaired == unit->life;
    if (due && unit->spell.state != ORR_DOWN) fail(sim, machine, unit);
}

static inline void stop_work(OrrContext *sim, Machine *machine, Unit *unit) {
    if (unit->spell.state != ORR_BUSY || !is_due(sim, unit)) return;
    if (unit->work == 0) finish(sim, machine, unit);
    if (unit->life == 0 && machine->clock == BUSY_TIME) fail(sim, machine, unit);
}

void end_work(OrrContext *sim, Machine *machine, Unit *const *unit) {
    stop_work(sim, machine, *unit);
}

/* With one unit, the event saves its payload. */
void end_sole_work(OrrContext *sim, Machine *machine, const void *nothing) {
    (void)nothing;
    Unit *unit = machine->units;
    OrrStation *buffer = machine->buffer;
    if (!buffer || buffer->room <= 0 || unit->life == 0 || unit->work > 0) {
        stop_work(sim, machine, unit);
        return;
    }
    OrrPart *part = unit->part;
    orr_count(sim, &machine->finished, pieces_to_work(part));
    count_move(sim, &machine->station, item_of(part));
    unit->part = NULL;
    machine->inside--;
    buffer->room--;
    part->entered = orr_now(sim);
    orr_act_as(sim, buffer->component);
    buffer->enter(sim, buffer, part);

    /* A failure by the calendar may still be due in this tick, and goes before the choice. Work
     * that takes no time would end before other machines have chosen. */
    orr_act_as(sim, machine->station.component);
    list_append(&machine->idle, &unit->node);
    bool may_choose = machine->clock == BUSY_TIME && machine->next_time > 0;
    if (may_choose && take_at_once(sim, &machine->station)) return;
    set_state(sim, machine, unit, ORR_STARVED);
    orr_change_room(sim, &machine->station, 1);
}

/* The queue into which a finished part may go at once, without waiting for the instant to settle,
 * or NULL. Nobody can tell the difference: nothing else feeds that queue, its parts stay until
 * machines choose, and no part has a choice between this machine and another station. */
static OrrStation *find_buffer(const OrrStation *station) {
    const Plan *plan = station->plan;
    if (plan->sorts || plan->draws || plan->optional || plan->shared || plan->feeders > 1)
        return NULL;
    OrrStation *next = station->lanes->partner;
    if (!next) return NULL;
    const OrrTraits *traits = &next->plan->traits;
    return next->plan->chosen && traits->instant && traits->places != ORR_UNLIMITED ? next : NULL;
}

OrrTime draw_life(OrrContext *sim, const Stoppage *stoppage) {
    double life = orr_draw(sim, orr_own(sim, &stoppage->after));
    if (life >= orr_to_seconds(sim, ORR_NEVER - orr_now(sim)) * (1 - 0x1p-40)) return ORR_NEVER;
    return orr_seconds(sim, life);
}

static void renew(OrrContext *sim, const Machine *machine, Unit *unit) {
    unit->life = machine->failures.count ? draw_life(sim, machine->failures.items) : ORR_NEVER;
}

static void start_clock(OrrContext *sim, const Machine *machine, Unit *unit) {
    unit->repaired = orr_now(sim);
    if (machine->clock == BUSY_TIME || unit->life >= ORR_NEVER - orr_now(sim)) return;
    orr_send_with_priority(sim, orr_port(sim, FAIL), unit->life, FAILURE_PRIORITY, &unit,
                           sizeof unit);
}

static void come_up(OrrContext *sim, Machine *machine, Unit *unit) {
    if (unit->broken || unit->held) return;
    start_clock(sim, machine, unit);
    if (!unit->part) {
        become_idle(sim, machine, unit);
    } else if (unit->work > 0) {
        work(sim, machine, unit);
    } else {
        set_state(sim, machine, unit, ORR_BLOCKED);
    }
}

static void mend(OrrContext *sim, Machine *machine, Unit *unit) {
    if (!unit->broken) return;
    unit->broken = false;
    renew(sim, machine, unit);
    come_up(sim, machine, unit);
}

void end_repair(OrrContext *sim, Machine *machine, Unit *const *repaired) {
    if (is_due(sim, *repaired)) mend(sim, machine, *repaired);
}

/* Gives back what was scheduled and will not happen. The failure clock stands while it is down. */
static void interrupt(const OrrContext *sim, const Machine *machine, Unit *unit) {
    OrrTime left = unit->spell.state == ORR_BUSY ? unit->length - (orr_now(sim) - unit->begun) : 0;
    unit->work += left;
    if (machine->clock == BUSY_TIME) {
        unit->life += left;
    } else if (unit->life != ORR_NEVER) {
        unit->life -= orr_now(sim) - unit->repaired;
    }
}

/* The short way into the buffer does not look whether its event is stale. */
static void hold_unit(OrrContext *sim, OrrStation *station, int64_t index, bool held) {
    Machine *machine = (Machine *)station;
    Unit *unit = &machine->units[index];
    machine->buffer = NULL;
    unit->held = held;
    if (!held) {
        come_up(sim, machine, unit);
    } else if (!unit->broken) {
        interrupt(sim, machine, unit);
        go_down(sim, machine, unit);
    }
}

static void mend_unit(OrrContext *sim, OrrStation *station, int64_t index) {
    Machine *machine = (Machine *)station;
    mend(sim, machine, &machine->units[index]);
}

const HaltRules unit_halt_rules = {hold_unit, mend_unit};

void start_units(OrrContext *sim, Machine *machine) {
    const OrrDistribution *time = orr_time_for(&machine->time, NULL);
    if (time && machine->time.count == 1 && !machine->station.plan->in_route) {
        machine->own_time = orr_own(sim, time);
        take_time(sim, machine);
    }
    machine->buffer = find_buffer(&machine->station);
    if (machine->failures.count) machine->clock = machine->failures.items->clock;
    bool sole = machine->own_time && machine->count == 1 && machine->clock == BUSY_TIME;
    if (sole) set_quick_entry(&machine->station, ORR_PART_HANDLER(enter_sole_unit));
    machine->units = orr_allocate(sim, (size_t)machine->count * sizeof(Unit));
    for (Unit *unit = machine->units; unit < machine->units + machine->count; unit++) {
        orr_add_unit(sim, &machine->station, &machine->meter, &unit->spell);
        list_append(&machine->idle, &unit->node);
        renew(sim, machine, unit);
        start_clock(sim, machine, unit);
    }
}
