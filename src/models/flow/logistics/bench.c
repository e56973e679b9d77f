#include "models/flow/logistics/bench.h"

const OrrField rate_fields[] = {
    RATE_FIELDS,
    {ORR_FIELD(Costs, each), .min = "0", .help = "For each load, kit or trip"},
    {0},
};

const OrrField operator_fields[] = {
    {CREW_FIELD("Who works at it"), .required = true},
    {PEOPLE_FIELD},
    {0},
};

static void look_for_work(OrrContext *sim, Bench *bench) {
    if (bench->idle.first) orr_settle(sim, bench->choose, ORR_PHASE_FETCH);
}

/* One load at a time, so that parts can move up in between. */
void choose_work(OrrContext *sim, Bench *bench, const void *nothing) {
    (void)nothing;
    if (bench->idle.first && bench->dispatch(sim, bench)) look_for_work(sim, bench);
}

Ticket *line_up(OrrContext *sim, Bench *bench, size_t key, const OrrOffer *offer) {
    bench->lacks = false;
    look_for_work(sim, bench);
    return issue_ticket(sim, &bench->lobby, key, offer);
}

void forget_part(OrrContext *sim, Bench *bench, Ticket *ticket) {
    void_ticket(sim, &bench->lobby, ticket);
    look_for_work(sim, bench);
}

static bool is_on_duty(const OrrContext *sim, const Bench *bench, const Unit *unit) {
    return unit - bench->units < orr_on_duty(sim, bench->hours);
}

static void set_state(OrrContext *sim, Bench *bench, Unit *unit, OrrState state) {
    orr_set_state(sim, &bench->meter, &unit->spell, state, unit->first);
}

/* For a unit without work. */
static void follow_duty(OrrContext *sim, Bench *bench, Unit *unit, OrrState state) {
    if (unit->halted) state = ORR_DOWN;
    set_state(sim, bench, unit, is_on_duty(sim, bench, unit) ? state : ORR_OFF);
}

/* Lets an engaged unit's work go on, or holds it for its shift, its people or a command. A vehicle
 * that is halted finishes its trip, since its load may have been sent on already. */
static void follow_work(OrrContext *sim, Bench *bench, Unit *unit) {
    bool may = (bench->at_shift_end == FINISH || is_on_duty(sim, bench, unit)) &&
               (!unit->halted || bench->cost_kind == ORR_COST_TRANSPORT);
    bool works = engage(sim, &unit->help, may ? bench->operators : (Helpers){0}) && may;
    run_countdown(sim, &unit->work, works);
    if (works) {
        set_state(sim, bench, unit, ORR_BUSY);
    } else {
        follow_duty(sim, bench, unit, ORR_STARVED);
    }
}

static void people_came(OrrContext *sim, Bench *bench, Help *help) {
    help->there = true;
    follow_work(sim, bench, help->unit);
}

static void people_left(OrrContext *sim, Bench *bench, Help *help) {
    help->there = false;
    follow_work(sim, bench, help->unit);
}

static void become_free(OrrContext *sim, Bench *bench, Unit *unit) {
    follow_duty(sim, bench, unit, ORR_STARVED);
    if (unit->spell.state != ORR_STARVED) return;
    list_append(&bench->idle, &unit->node);
    look_for_work(sim, bench);
}

Unit *engage_unit(OrrContext *sim, Bench *bench, Unit *unit) {
    if (!unit) unit = unit_at(bench->idle.first);
    list_remove(&bench->idle, &unit->node);
    orr_count(sim, &bench->loads, 1);
    return unit;
}

void load_part(Unit *unit, OrrPart *part) {
    part->next = NULL;
    *(unit->first ? &unit->last->next : &unit->first) = part;
    unit->last = part;
}

void begin_work(OrrContext *sim, Bench *bench, Unit *unit, OrrTime time) {
    unit->engaged = true;
    unit->work.left = time;
    unit->work.paused = true;
    follow_work(sim, bench, unit);
}

void draw_trip(OrrContext *sim, const Bench *bench, Unit *unit, OrrTripRow row) {
    row.unit = unit - bench->units;
    unit->trip = row;
    unit->set_out = orr_now(sim);
    if (orr_wants_picture(sim)) orr_add_row(sim, &orr_trip_table, &row);
}

void show_trips(OrrContext *sim, const Bench *bench) {
    for (const Unit *unit = bench->units; unit < bench->units + bench->count; unit++) {
        OrrTripRow row = unit->trip;
        row.wait -= orr_to_seconds(sim, orr_now(sim) - unit->set_out);
        if (row.origin || row.destination) orr_add_row(sim, &orr_trip_table, &row);
    }
}

static void go_back(OrrContext *sim, Bench *bench, Unit *unit) {
    if (unit->way_back == 0) {
        become_free(sim, bench, unit);
        return;
    }
    draw_trip(sim, bench, unit,
              (OrrTripRow){bench->destination, .duration = orr_to_seconds(sim, unit->way_back)});
    begin_work(sim, bench, unit, unit->way_back);
    unit->way_back = 0;
}

void end_load(OrrContext *sim, Bench *bench, Unit *const *ending) {
    Unit *unit = *ending;
    unit->engaged = false;
    engage(sim, &unit->help, (Helpers){0});
    for (OrrPart *part; (part = unit->shipped);) {
        unit->shipped = part->next;
        orr_count(sim, &bench->finished, orr_pieces(part));
        orr_destroy_part(sim, &bench->station, part, ORR_SHIPPED);
    }
    if (!unit->first) {
        go_back(sim, bench, unit);
        return;
    }
    follow_duty(sim, bench, unit, ORR_BLOCKED);
    bench->blocked++;
    for (OrrPart *part; (part = unit->first);) {
        unit->first = part->next;
        unit->held++;
        part->next = NULL;
        part->note = unit;
        orr_count(sim, &bench->finished, orr_pieces(part));
        if (unit->goal) {
            orr_offer_to(sim, &bench->station, part, unit->goal);
        } else {
            orr_offer(sim, &bench->station, part, 0);
        }
    }
}

void leave_bench(OrrContext *sim, Bench *bench, OrrPart *part) {
    Unit *unit = part->note;
    if (--unit->held > 0) return;
    bench->blocked--;
    go_back(sim, bench, unit);
}

bool is_bench_stuck(const Bench *bench) {
    return bench->blocked ? bench->blocked == bench->count : bench->lacks;
}

static void change_duty(OrrContext *sim, Bench *bench, Unit *unit) {
    if (unit->engaged) {
        follow_work(sim, bench, unit);
        return;
    }
    OrrState state = unit->spell.state;
    bool available = is_on_duty(sim, bench, unit) && !unit->halted;
    if (available && (state == ORR_STARVED || state == ORR_BLOCKED)) return;
    if (state == ORR_STARVED) list_remove(&bench->idle, &unit->node);
    if (unit->held > 0) {
        follow_duty(sim, bench, unit, ORR_BLOCKED);
    } else {
        become_free(sim, bench, unit);
    }
}

static void hold_unit(OrrContext *sim, OrrStation *station, int64_t index, bool held) {
    Bench *bench = (Bench *)station;
    bench->units[index].halted = held;
    change_duty(sim, bench, &bench->units[index]);
}

static const HaltRules halt_rules = {hold_unit};

static void change_shift(OrrContext *sim, Bench *bench, const void *nothing) {
    (void)nothing;
    for (int64_t i = 0; i < bench->count; i++) change_duty(sim, bench, &bench->units[i]);
}

bool prepare_bench(OrrSetup *setup, Bench *bench, Dispatch *dispatch, OrrCostKind cost_kind) {
    bench->dispatch = dispatch;
    bench->cost_kind = cost_kind;
    const OrrLink *crew = &bench->operators.crew;
    if (!orr_prepare_station(setup, &bench->station) ||
        !orr_check_calendar(setup, &bench->calendar) ||
        !orr_check_crew(setup, crew, bench->operators.people)) {
        return false;
    }
    if (bench->at_shift_end == PAUSE) check_hours_of_crew(setup, crew, &bench->calendar);
    return true;
}

bool declare_bench(OrrSetup *setup, Bench *bench, OrrCapacity capacity) {
    capacity.units = bench->count;
    capacity.calendar = &bench->calendar;
    capacity.crew = &bench->operators.crew;
    capacity.people = bench->operators.people;
    return orr_declare_capacity(setup, &bench->station, &capacity);
}

void start_bench(OrrContext *sim, Bench *bench) {
    orr_start_station(sim, &bench->station);
    allow_halts(sim, &bench->station, HALT, &halt_rules);
    bench->choose = orr_port(sim, CHOOSE);
    bench->hours = orr_calendar(sim, &bench->calendar);
    orr_watch_calendar(sim, bench->hours, ORR_NOTIFY(change_shift), bench);
    bench->units = orr_allocate(sim, (size_t)bench->count * sizeof(Unit));
    for (Unit *unit = bench->units; unit < bench->units + bench->count; unit++) {
        unit->work = (Countdown){.port = orr_port(sim, END_WORK), .subject = unit};
        unit->help = (Help){{.position = &bench->station.position,
                             .self = bench,
                             .granted = ORR_NOTIFY(people_came),
                             .recalled = ORR_NOTIFY(people_left)},
                            unit};
        orr_add_unit(sim, &bench->station, &bench->meter, &unit->spell);
        become_free(sim, bench, unit);
    }
}

void answer_for_bench(const OrrContext *sim, const Bench *bench, OrrAnswer *answer) {
    answer_units(sim, &bench->station, answer);
    orr_answer(answer, "loads", (double)bench->loads.total, NULL);
    orr_answer(answer, "finished", (double)bench->finished.total, NULL);
}

double bench_cost(const OrrContext *sim, const Bench *bench) {
    return cost_of_time(sim, &bench->meter, &bench->cost.rates) +
           bench->cost.each * (double)bench->loads.total;
}

/* A unit that is always out with half a load holds nobody back. */
double bench_bottleneck(const OrrContext *sim, const Bench *bench) {
    double active = orr_active_share(sim, &bench->station);
    double fullness = bench->loads.total ? 1 - bench->spare / (double)bench->loads.total : 1;
    return fmin(active * fullness * fmax(bench->stretch, 1), 1);
}

void finish_bench(OrrContext *sim, Bench *bench) {
    orr_add_cost(sim, bench->station.plant, bench->cost_kind, bench_cost(sim, bench));
}
