/* A machine with `done_when`, whose work is carried out by equations, tasks or other signals. */
#include "models/flow/machine/cell.h"

#include <orrery/table.h>
#include <orrery/text.h>

#include <stdio.h>

static bool check_control(OrrSetup *setup, const Machine *machine) {
    if (orr_sibling_of_type(setup, &orr_signals_type).count == 0) {
        return orr_reject(setup, "done_when",
                          "nothing in this entity gives a signal; add what does the work, such as "
                          "an `ode` or a `cpu`");
    }
    if (machine->count > 1) {
        return orr_reject(setup, "count",
                          "one `done_when` cannot tell the units apart; write a machine for each");
    }
    return machine->at_shift_end != FIT ||
           orr_reject(setup, "at_shift_end",
                      "with `done_when` nobody knows beforehand whether work fits; choose `pause`, "
                      "`restart` or `finish`");
}

bool prepare_control(OrrSetup *setup, Machine *machine) {
    static const OrrMetric mean = {ORR_METRIC_OF("cycle_time", Machine, control.times),
                                   .unit = ORR_TICKS, .help = "The mean time at work in a cycle"};
    OrrMetric longest = mean;
    longest.statistic = ORR_MAX;
    longest.help = "The longest time at work in a cycle";
    Control *control = &machine->control;
    if (!check_control(setup, machine)) return false;
    control->cycle = orr_offer_output(setup, "cycle", 0);
    control->working = control->cycle ? orr_offer_output(setup, "working", 0) : NULL;
    control->done = control->working ? orr_want_signal(setup, &machine->done_when) : NULL;
    return control->done &&
           orr_watch_signal(setup, &machine->done_when, ORR_ON_RISING, SIGNAL, 0) &&
           orr_add_metric(setup, &mean, "cycle_time") &&
           orr_add_metric(setup, &longest, "cycle_time_max");
}

void show_work(OrrContext *sim, Control *control, const Cell *cell) {
    bool runs = cell->working && cell->phase == RUN;
    if (runs && control->is_new) {
        orr_set_output(sim, control->cycle, orr_output_value(sim, control->cycle) + 1);
        control->is_new = false;
        control->begun = orr_now(sim);
    }
    orr_set_output(sim, control->working, runs);
}

/* Rounding may leave the condition false at the very tick of its crossing, so a notice is believed.
 * One in the tick in which the cycle began may be about the cycle before. */
bool end_cycle(OrrContext *sim, Machine *machine, const Cell *cell) {
    Control *control = &machine->control;
    if (control->is_new) return false;
    bool told = control->told == orr_now(sim) && control->begun < orr_now(sim);
    if (!told && !(orr_read_signal(sim, control->done) > 0)) return false;
    OrrTime worked = cell->length - cell->left;
    if (worked == 0 && !is_timed(machine, cell->part)) {
        orr_fail(sim,
                 "`done_when` holds already as cycle %.0f begins, so the work would take no time; "
                 "make it depend on %s.cycle, or give the machine a least `time`",
                 orr_output_value(sim, control->cycle), orr_station_name(&machine->station));
    }
    orr_tally(sim, &control->times, (double)worked);
    return true;
}

/* A machine whose condition never comes true looks fully used, and its cycle time looks well. */
void report_endless_cycle(OrrContext *sim, const Machine *machine, const Cell *cell) {
    const OrrTally *times = &machine->control.times;
    if (cell->phase != RUN || cell->left >= 0) return;
    OrrTime worked = cell->length - cell->left;
    if (times->count > 0 && (double)worked <= 10 * times->max) return;
    const char *name = orr_station_name(&machine->station);
    char text[1024];
    snprintf(text, sizeof text,
             "The machine %s has worked on cycle %.0f for %s, and its `done_when` has not come "
             "true. Its cycle time leaves that out.",
             orr_quote(name).text, orr_output_value(sim, machine->control.cycle),
             orr_quantity_text(orr_to_seconds(sim, worked), "s").text);
    orr_add_row(sim, &orr_finding_table, &(OrrFindingRow){"unfinished", 1, name, NULL, text});
}
