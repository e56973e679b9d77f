/* The time that units spend in each state. */
#include "models/flow/metrics.h"
#include "models/flow/part.h"

#include <orrery/table.h>

static const char *const state_names[] = {"starved", "busy", "blocked", "down", "setup", "off"};

void orr_chart_state(OrrContext *sim, const OrrSpell *spell, OrrState state, const OrrPart *part) {
    OrrStateRow row = {spell->unit, state_names[state],
                       part && part->product ? part->product->name : NULL,
                       part ? item_of(part)->label : NULL};
    orr_add_row(sim, &orr_state_table, &row);
}

void orr_add_unit(OrrContext *sim, OrrStation *station, OrrMeter *meter, OrrSpell *spell) {
    if (station) station->meter = meter;
    *spell = (OrrSpell){ORR_STARVED, (uint32_t)meter->units++, sim->warmup, meter->spells};
    meter->spells = spell;
    if (orr_wants_changes(sim)) orr_chart_state(sim, spell, ORR_STARVED, NULL);
}

int64_t orr_units_in(const OrrMeter *meter, OrrState state) {
    int64_t units = 0;
    for (const OrrSpell *spell = meter->spells; spell; spell = spell->next)
        units += spell->state == state;
    return units;
}

double orr_ticks_in(const OrrContext *sim, const OrrMeter *meter, OrrState state) {
    double ticks = meter->ticks[state];
    for (const OrrSpell *spell = meter->spells; spell; spell = spell->next) {
        if (spell->state == state) ticks += (double)orr_measured_since(sim, spell->since);
    }
    return ticks;
}

double share_of_time(const OrrContext *sim, const OrrMeter *meter, double ticks) {
    double all = (double)orr_measured_since(sim, 0) * (double)meter->units;
    return all > 0 ? ticks / all : NAN;
}

double ticks_on_duty(const OrrContext *sim, const OrrMeter *meter) {
    double ticks = 0;
    for (OrrState state = 0; state < ORR_OFF; state++) ticks += orr_ticks_in(sim, meter, state);
    return ticks;
}

double share_of_duty(const OrrContext *sim, const OrrMeter *meter, double ticks) {
    double all = ticks_on_duty(sim, meter);
    return all > 0 ? ticks / all : NAN;
}

double cost_of_time(const OrrContext *sim, const OrrMeter *meter, const Rates *rates) {
    double all = (double)orr_measured_since(sim, 0) * (double)meter->units;
    double on_duty = all - orr_ticks_in(sim, meter, ORR_OFF);
    double busy = orr_ticks_in(sim, meter, ORR_BUSY) + orr_ticks_in(sim, meter, ORR_SETUP);
    return (rates->fixed * all + rates->on_duty * on_duty + rates->busy * busy) /
           sim->ticks_per_second;
}

double orr_share_of_time(const OrrContext *sim, const OrrStation *station, size_t state) {
    const OrrMeter *meter = station->meter;
    return meter ? share_of_time(sim, meter, orr_ticks_in(sim, meter, (OrrState)state)) : NAN;
}

double orr_share_of_units(const OrrContext *sim, const OrrStation *station, size_t state) {
    (void)sim;
    return station->meter
               ? share_of(orr_units_in(station->meter, (OrrState)state), station->meter->units)
               : NAN;
}

double orr_utilization(const OrrContext *sim, const OrrStation *station) {
    const OrrMeter *meter = station->meter;
    return meter ? share_of_duty(sim, meter, orr_ticks_in(sim, meter, ORR_BUSY)) : NAN;
}

double orr_active_share(const OrrContext *sim, const OrrStation *station) {
    const OrrMeter *meter = station->meter;
    if (!meter) return NAN;
    double active = orr_ticks_in(sim, meter, ORR_BUSY) + orr_ticks_in(sim, meter, ORR_SETUP) +
                    orr_ticks_in(sim, meter, ORR_DOWN);
    return share_of_duty(sim, meter, active);
}

void answer_units(const OrrContext *sim, const OrrStation *station, OrrAnswer *answer) {
    for (OrrState state = 0; station->meter && state < ORR_STATE_COUNT; state++) {
        int64_t units = orr_units_in(station->meter, state);
        if (units > 0) orr_answer(answer, state_names[state], (double)units, NULL);
    }
    orr_answer(answer, "utilization", orr_utilization(sim, station), "share");
}
