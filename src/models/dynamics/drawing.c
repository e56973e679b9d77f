/* Outputs for the report's charts. */
#include "models/dynamics/hub.h"

static const char *name_of(const OrrOutput *output) {
    return strcmp(output->name, SOLE_OUTPUT) == 0 ? NULL : output->name;
}

static OrrPlot *plot_of(OrrContext *sim, OrrPlot **plots, size_t count, size_t index,
                        const OrrOutput *output) {
    if (!*plots) *plots = orr_allocate(sim, count * sizeof **plots);
    OrrPlot *plot = &(*plots)[index];
    plot->name = name_of(output);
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

static void show_output(OrrContext *sim, const OrrOutput *output, double value, bool held) {
    OrrSignalRow row = {name_of(output), output->unit, orr_to_seconds(sim, orr_now(sim)), value,
                        held};
    orr_act_as(sim, output->block->link.component);
    orr_add_row(sim, &orr_signal_table, &row);
}

static void show_system(OrrContext *sim, const System *system) {
    for (size_t i = 0; i < system->drawn.count; i++) {
        const OrrOutput *output = system->drawn.items[i];
        show_output(sim, output, orr_peek_signal(sim, &output->signal), false);
    }
    for (size_t i = 0; i < system->blocks.count; i++) {
        const Block *block = system->blocks.items[i];
        if (!block->path[0]) continue;
        OrrPositionRow row = {.x = orr_peek_signal(sim, &block->path[0]->signal),
                              .y = orr_peek_signal(sim, &block->path[1]->signal)};
        orr_act_as(sim, block->link.component);
        orr_add_row(sim, &orr_position_table, &row);
    }
}

/* A plot that has missed changes must not take the next one for its last value. */
void show_signals(OrrContext *sim, Hub *hub) {
    const Wiring *wiring = hub->wiring;
    if (!hub->held) return;
    for (size_t i = 0; i < wiring->held.count; i++) {
        const OrrOutput *output = wiring->held.items[i];
        if (!output->offered) continue;
        show_output(sim, output, hub->held[output->slot], true);
        if (hub->plots) hub->plots[output->slot].value = hub->held[output->slot];
    }
    for (size_t i = 0; i < wiring->systems.count; i++) show_system(sim, wiring->systems.items[i]);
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
