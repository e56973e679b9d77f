/* What is checked and worked out about a machine before a run. */
#include "models/flow/machine/machine.h"
#include "models/flow/shop/duty.h"

#include "models/flow/metrics.h"

static bool check_helpers(OrrSetup *setup, const Helpers *helpers) {
    if (helpers->crew.count == 0 && helpers->people > 1) {
        return orr_reject_at(setup, ORR_AT(helpers->people),
                             "the people come from no crew; name one in `crew`");
    }
    return orr_check_crew(setup, &helpers->crew, helpers->people);
}

static bool check_time(OrrSetup *setup, const Machine *machine) {
    const Plan *plan = machine->station.plan;
    if (machine->time.count > 0 || machine->done_when.text) return true;
    const char *source = orr_source_without(&machine->station, ORR_WORK);
    if (source && plan->untimed.address) {
        return orr_reject_at(setup, plan->untimed,
                             "this step has no time; give it or '%s' a `time`", plan->name);
    }
    return !source || plan->plant->has_routes ||
           orr_reject(setup, NULL,
                      "the machine has no `time`; give it one, or give '%s' a `work` for each of "
                      "its parts",
                      source);
}

static bool check_stoppage(OrrSetup *setup, const Machine *machine, size_t index) {
    const Stoppage *stoppage = stoppage_at(machine, index);
    bool fails = index < machine->failures.count;
    if (is_instant(setup, &stoppage->after)) {
        return orr_reject_at(setup, ORR_AT(stoppage->after),
                             "the machine would %s as soon as it is up; make `%s` at least one "
                             "tick, or leave out `%s`",
                             fails ? "fail" : "be maintained", fails ? "after" : "every",
                             fails ? "failures" : "maintenance");
    }
    if (stoppage->clock == CALENDAR && machine->station.plan->open_ended) {
        return orr_reject_at(
            setup, ORR_AT(stoppage->clock),
            "%s by the calendar never stop, so the run would never end; set `until`",
            fails ? "failures" : "services");
    }
    for (size_t i = 0; stoppage->name && i < index; i++) {
        const char *other = stoppage_at(machine, i)->name;
        if (!other || strcmp(other, stoppage->name) != 0) continue;
        return orr_reject_at(setup, ORR_AT(stoppage->name),
                             "this name is taken; give each its own");
    }
    return check_helpers(setup, &stoppage->helpers);
}

static const void *locate_stoppage(const Machine *machine, size_t index) {
    return machine->stoppages ? &machine->stoppages[index] : NULL;
}

static double stoppage_share(const OrrContext *sim, const Machine *machine, size_t index) {
    return machine->stoppages ? share_of_time(sim, &machine->meter, machine->stoppages[index].ticks)
                              : NAN;
}

static bool add_stoppage_metrics(OrrSetup *setup, const char *name, size_t index) {
    OrrMetric count = {ORR_METRIC(StoppageBooks, count), .index = index,
                       .locate = ORR_LOCATOR(locate_stoppage),
                       .help = "How often this stopped a unit"};
    OrrMetric down = {.index = index,
                      .compute_at = ORR_INDEXED_READER(stoppage_share),
                      .help = "The share of time down for this"};
    return orr_add_metric(setup, &count, "%s_count", name) &&
           orr_add_metric(setup, &down, "%s_down", name);
}

static bool check_stoppages(OrrSetup *setup, Machine *machine) {
    for (size_t i = 0; i < stoppage_count(machine); i++) {
        const Stoppage *stoppage = stoppage_at(machine, i);
        if (!check_stoppage(setup, machine, i)) return false;
        if (stoppage->name && !add_stoppage_metrics(setup, stoppage->name, i)) return false;
        machine->by_piece |= stoppage->part != RESUME;
        machine->plain &=
            stoppage->part == RESUME && !stoppage->name && !stoppage->helpers.crew.count;
    }
    for (size_t i = 0; i < machine->disruptions.count; i++) {
        const Disruption *disruption = &machine->disruptions.items[i];
        if (disruption->to > disruption->from) continue;
        return orr_reject_at(setup, ORR_AT(disruption->to),
                             "the disruption ends before it begins; make `to` later than `from`");
    }
    return true;
}

static bool check_options(OrrSetup *setup, const Machine *machine) {
    if (machine->per == PER_LOT && machine->transfer != ORR_UNLIMITED) {
        return orr_reject(
            setup, "transfer",
            "with `per: lot` all pieces are finished at once; leave out one of the two");
    }
    if (machine->scrap + machine->rework.share > 1 || machine->rework.share == 1) {
        return orr_reject(
            setup, "rework",
            "no piece would ever be good; make `rework` less than 1, and with `scrap` at most 1");
    }
    if (orr_is_given(setup, "at_shift_end") && machine->calendar.count == 0) {
        return orr_reject(setup, "at_shift_end", "the machine has no shifts; give it a `calendar`");
    }
    if (orr_is_given(setup, "setup") && !has_setups(machine)) {
        return orr_reject(setup, "setup",
                          "the set-up takes no time; give it a `time` or a `matrix`");
    }
    if (!orr_check_calendar(setup, &machine->calendar) ||
        !check_helpers(setup, &machine->setup.helpers) ||
        !check_helpers(setup, &machine->tending.helpers)) {
        return false;
    }
    if (machine->at_shift_end == FINISH) return true;
    check_hours_of_crew(setup, &machine->setup.helpers.crew, &machine->calendar);
    check_hours_of_crew(setup, &machine->tending.helpers.crew, &machine->calendar);
    return true;
}

/* Only the first crew that is named is loaded, which keeps the load a lower bound. */
static void load_repairers(OrrCapacity *capacity, const Helpers *helpers, double ratio) {
    if (helpers->crew.count == 0) return;
    if (!capacity->repairers) capacity->repairers = &helpers->crew;
    if (capacity->repairers->component != helpers->crew.component) return;
    capacity->repairing += ratio * (double)helpers->people;
}

static bool declare_capacity(OrrSetup *setup, Machine *machine) {
    const Tending *tending = &machine->tending;
    OrrCapacity capacity = {
        machine->count,
        machine->done_when.text && machine->time.count == 0 ? NULL : &machine->time,
        .per_lot = machine->per == PER_LOT,
        .loss = machine->scrap,
        .repeat = machine->rework.share,
        .lot = machine->transfer == ORR_UNLIMITED ? 0 : (double)machine->transfer,
        .calendar = &machine->calendar,
        .crew = &tending->helpers.crew,
        .people = tending->helpers.people,
        .attended = orr_mean(&tending->load) + orr_mean(&tending->unload),
    };
    double up = 1;
    for (size_t i = 0; i < stoppage_count(machine); i++) {
        const Stoppage *stoppage = stoppage_at(machine, i);
        double ratio = orr_mean(&stoppage->repair) / orr_mean(&stoppage->after);
        if (stoppage->clock == BUSY_TIME) {
            capacity.stretch += ratio;
            load_repairers(&capacity, &stoppage->helpers, ratio);
        } else {
            up *= i < machine->failures.count ? 1 / (1 + ratio) : fmax(1 - ratio, 0);
        }
    }
    capacity.outage = 1 - up;
    return orr_declare_capacity(setup, &machine->station, &capacity);
}

static bool has_only_time_and_failures(const Machine *machine) {
    return machine->per == PER_PIECE && machine->transfer == ORR_UNLIMITED &&
           machine->failures.count <= 1 && machine->maintenance.count == 0 &&
           machine->disruptions.count == 0 && !has_setups(machine) &&
           machine->tending.helpers.crew.count == 0 && machine->scrap == 0 &&
           machine->rework.share == 0 && machine->calendar.count == 0 && machine->cost.busy == 0 &&
           !machine->done_when.text;
}

static double unattended(const OrrContext *sim, const Machine *machine) {
    return share_of_time(sim, &machine->meter, machine->unattended);
}

static bool add_own_metrics(OrrSetup *setup, const Machine *machine) {
    const struct {
        bool wanted;
        OrrMetric metric;
    } rows[] = {
        {machine->scrap > 0 || machine->by_piece,
         {ORR_METRIC(Machine, scrapped), .help = "Pieces scrapped"}},
        {machine->rework.share > 0,
         {ORR_METRIC(Machine, reworked), .help = "Pieces that needed rework"}},
        {has_setups(machine), {ORR_METRIC(Machine, setups), .help = "Set-ups made"}},
        {machine->at_shift_end == FINISH,
         {ORR_METRIC(Machine, overtime), .unit = ORR_TICKS, .pooling = ORR_POOL_SUM,
          .help = "The time that its units worked off duty"}},
        {machine->tending.helpers.crew.count || machine->setup.helpers.crew.count,
         {"unattended", .compute = ORR_READER(unattended),
          .help = "The share of time, within `starved`, that a part waited for people"}},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (rows[i].wanted && !orr_add_metric(setup, &rows[i].metric, "%s", rows[i].metric.name))
            return false;
    }
    return true;
}

bool prepare_machine(OrrSetup *setup, Machine *machine) {
    machine->plain = has_only_time_and_failures(machine);
    machine->by_piece = machine->at_shift_end == START_AGAIN;
    if (!orr_prepare_station(setup, &machine->station) || !check_time(setup, machine) ||
        !check_stoppages(setup, machine) || !check_options(setup, machine) ||
        !add_own_metrics(setup, machine)) {
        return false;
    }
    if (machine->done_when.text && !prepare_control(setup, machine)) return false;
    machine->by_piece |= machine->done_when.text != NULL;
    machine->by_piece &= machine->per == PER_PIECE;
    if (machine->at_shift_end == FIT)
        machine->longest_duty = longest_duty(setup, &machine->calendar);
    if (machine->plain) {
        machine->station.enter = ORR_PART_HANDLER(enter_unit);
        machine->station.leave = ORR_PART_HANDLER(leave_unit);
    }
    return declare_capacity(setup, machine);
}

bool review_machine(OrrSetup *setup, Machine *machine) {
    const Setups *setups = &machine->setup;
    if (!orr_check_times(setup, &machine->time) || !orr_check_times(setup, &setups->time))
        return false;
    for (size_t i = 0; i < setups->matrix.count; i++) {
        const OrrTimes *row = &setups->matrix.items[i];
        const char *from = setups->matrix.keys[i];
        bool known =
            strcmp(from, ORR_DEFAULT_KEY) == 0 || orr_find_product(setup, ORR_AT(*row), from);
        if (!known || !orr_check_times(setup, row)) return false;
    }
    if (!setups->initial) return true;
    machine->initial = orr_find_product(setup, ORR_AT(setups->initial), setups->initial);
    return machine->initial != NULL;
}
