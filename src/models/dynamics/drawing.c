/* Outputs for the report's charts. */
#include "models/dynamics/hub.h"

static OrrPlot *plot_of(OrrContext *sim, OrrPlot **plots, size_t count, size_t index,
                        const OrrOutput *output) {
    if (!*plots) *plots = orr_allocate(sim, count * sizeof **plots);
    OrrPlot *plot = &(*plots)[index];
    plot->name = strcmp(output->name, SOLE_OUTPUT) == 0 ? NULL : output->name;
    plot->unit = output->unit;
    return plot;
}

void draw_held(OrrContext *sim, Hub *hub, const OrrOutput *output) {
    if (!output->offered) return;
    OrrPlot *plot = plot_of(sim, &hub->plots, hub->wiring->held.count, output->slot, output);
    uint32_t caller = orr_act_as(sim, output->block->link.component);
    orr_plot_value(sim, plot, hub->held[output->slot]);
    orr_act_as(sim, caller);
}

void draw_machine_state(OrrContext *sim, const Block *machine, const char *state) {
    if (!orr_wants_picture(sim)) return;
    uint32_t caller = orr_act_as(sim, machine->link.component);
    orr_add_row(sim, &orr_schedule_table, &(OrrScheduleRow){.lane = "state", .state = state});
    orr_act_as(sim, caller);
}

void draw_paths(OrrContext *sim, const System *system, const double *frame) {
    for (size_t i = 0; i < system->blocks.count; i++) {
        const Block *block = system->blocks.items[i];
        if (!block->path[0]) continue;
        OrrPositionRow row = {.x = frame[block->path[0]->slot], .y = frame[block->path[1]->slot]};
        uint32_t caller = orr_act_as(sim, block->link.component);
        orr_add_row(sim, &orr_position_table, &row);
        orr_act_as(sim, caller);
    }
}

typedef struct Curve {
    const Source *source;
    const OrrSignal *signal;
} Curve;

static void follow_curve(void *user, double seconds, double *values) {
    const Curve *curve = user;
    *values = curve->source->read(curve->source->user, curve->signal, seconds);
}

void draw_outputs(OrrContext *sim, const System *system, OrrPlot **plots, double from, double to,
                  const Source *source) {
    for (size_t i = 0; i < system->drawn.count; i++) {
        const OrrOutput *output = system->drawn.items[i];
        OrrPlot *plot = plot_of(sim, plots, system->drawn.count, i, output);
        uint32_t caller = orr_act_as(sim, output->block->link.component);
        orr_plot_span(sim, plot, 1, from, to, follow_curve, &(Curve){source, &output->signal});
        orr_act_as(sim, caller);
    }
}
