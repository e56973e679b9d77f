#include "models/dynamics/hub.h"

enum { CLOCKS_DUE, STEP_DUE, SETTLE };

static OrrPort port_of(const OrrContext *sim, const Hub *hub, uint32_t event) {
    return (OrrPort){sim->entity, hub->wiring->hub.component + 1 + event};
}

/* The hub's events run first in their tick, but for the signals that dead times deliver. */
static void set_timer(OrrContext *sim, OrrHandle *timer, OrrTime due, OrrPort to, size_t index) {
    if (due == ORR_NEVER) {
        orr_cancel(sim, *timer);
    } else if (!orr_reschedule(sim, *timer, due - orr_now(sim))) {
        *timer = orr_schedule_with_priority(sim, to, due - orr_now(sim), ORR_PRIORITY_FIRST + 1,
                                            &index, sizeof index);
    }
}

/* Linear systems */

static double evaluate(const OrrSignal *signal, double *frame, const OrrContext *sim,
                       OrrTime time) {
    if (signal->program || signal->slot == TIME_SLOT) frame[TIME_SLOT] = orr_to_seconds(sim, time);
    if (signal->program) orr_evaluate(signal->program, frame);
    return frame[signal->slot];
}

/* Leaves the states as they were, so that looking changes no rounding. */
static double look_ahead(const OrrContext *sim, const Instance *instance, const OrrSignal *signal,
                         OrrTime time) {
    size_t count = FIRST_STATE + instance->system->states.count;
    double saved[count];
    memcpy(saved, instance->frame, sizeof saved);
    if (signal->needs.count)
        leap(instance->system->exponential, instance->frame, time - instance->time);
    double value = evaluate(signal, instance->frame, sim, time);
    memcpy(instance->frame, saved, sizeof saved);
    return value;
}

typedef struct Look {
    OrrContext *sim;
    const Instance *instance;
} Look;

static double read_linear(void *user, const OrrSignal *signal, double seconds) {
    const Look *look = user;
    OrrTime time = orr_seconds(look->sim, seconds);
    if (time < look->instance->time) time = look->instance->time;
    if (time > orr_now(look->sim)) time = orr_now(look->sim);
    return look_ahead(look->sim, look->instance, signal, time);
}

static _Noreturn void fail_linear(OrrContext *sim, const Instance *instance, OrrTime ticks) {
    OrrOutput *const *state = instance->system->states.items;
    while (isfinite(instance->frame[(*state)->slot])) state++;
    FAIL_IN(sim, (*state)->block, "the state '%s' blows up: it has overflowed by t = %.9g s",
            (*state)->name, orr_to_seconds(sim, instance->time + ticks));
}

static __attribute__((noinline)) void draw_linear(OrrContext *sim, Instance *instance) {
    draw_outputs(sim, instance->system, &instance->plots, orr_to_seconds(sim, instance->time),
                 orr_to_seconds(sim, orr_now(sim)), &(Source){read_linear, &(Look){sim, instance}});
}

static inline void advance_linear(OrrContext *sim, Instance *instance) {
    const Exponential *plan = instance->system->exponential;
    OrrTime ticks = orr_now(sim) - instance->time;
    if (!ticks) return;
    if (orr_wants_picture(sim)) draw_linear(sim, instance);
    OrrTime failure =
        plan->size ? leap_often(sim, plan, instance->frame, ticks, &instance->intervals) : 0;
    if (failure) fail_linear(sim, instance, failure);
    instance->time = orr_now(sim);
}

/* All systems */

static void make_stale(OrrContext *sim, Hub *hub, Instance *instance) {
    instance->stale = true;
    if (instance->listed) return;
    if (!hub->listed) orr_settle(sim, port_of(sim, hub, SETTLE), 0);
    instance->listed = true;
    instance->next_listed = hub->listed;
    hub->listed = instance;
}

static __attribute__((noinline)) void refresh(OrrContext *sim, Hub *hub, Instance *instance) {
    const System *system = instance->system;
    Solver *solver = instance->solver;
    if (!instance->begun) orr_evaluate(system->initial, instance->frame);
    if (!solver) {
        orr_evaluate(system->exponential->inputs, instance->frame);
    } else if (instance->stale) {
        (instance->begun ? solver_resume : solver_begin)(sim, solver);
    }
    instance->begun = true;
    instance->stale = false;
    if (!solver) return;
    while (solver->due <= orr_now(sim)) solver_arrive(sim, solver);
    set_timer(sim, &instance->timer, solver->due, port_of(sim, hub, STEP_DUE), system->index);
}

static inline void catch_up(OrrContext *sim, Hub *hub, Instance *instance) {
    if (instance->stale || (instance->solver && instance->solver->due <= orr_now(sim)))
        refresh(sim, hub, instance);
    if (!instance->solver) advance_linear(sim, instance);
}

static __attribute__((noinline)) void begin(OrrContext *sim, Hub *hub) {
    const Wiring *wiring = hub->wiring;
    hub->held = orr_allocate(sim, wiring->held.count * sizeof *hub->held);
    hub->firings = orr_allocate(sim, wiring->tally_count * sizeof *hub->firings);
    hub->instances = orr_allocate(sim, wiring->systems.count * sizeof *hub->instances);
    for (size_t i = 0; i < wiring->held.count; i++) {
        hub->held[i] = wiring->held.items[i]->initial.number;
        if (orr_wants_picture(sim)) draw_held(sim, hub, wiring->held.items[i]);
    }
    for (size_t i = wiring->systems.count; i--;) {
        const System *system = wiring->systems.items[i];
        Instance *instance = &hub->instances[i];
        *instance = (Instance){system, orr_new_frame(sim, system->scope), .time = orr_now(sim)};
        instance->frame[TIME_SLOT] = orr_to_seconds(sim, orr_now(sim));
        if (!system->exponential)
            instance->solver = solver_create(sim, system, instance->frame, hub->firings);
        make_stale(sim, hub, instance);
    }
    begin_clocks(sim, hub);
}

/* Another component's `start` may come before the hub's own. */
static __attribute__((noinline)) void wake(OrrContext *sim, Hub *hub) {
    if (!hub->held) begin(sim, hub);
    run_clocks(sim, hub);
    set_timer(sim, &hub->timer, hub->due, port_of(sim, hub, CLOCKS_DUE), 0);
}

static inline Hub *awake(OrrContext *sim, Hub *hub) {
    if (hub->due <= orr_now(sim)) wake(sim, hub);
    return hub;
}

/* Signals */

static void change_input(OrrContext *sim, Hub *hub, const Reader *reader, double value) {
    Instance *instance = &hub->instances[reader->system];
    if (!instance->stale) catch_up(sim, hub, instance);
    if (!instance->stale && instance->solver) {
        solver_halt(sim, instance->solver);
        make_stale(sim, hub, instance);
    }
    instance->frame[reader->slot] = value;
    if (!instance->solver) orr_evaluate(instance->system->exponential->inputs, instance->frame);
}

void orr_set_output(OrrContext *sim, const OrrOutput *output, double value) {
    Hub *hub = find_hub(sim, &output->signal.hub);
    if (!hub->held) begin(sim, hub);
    if (hub->held[output->slot] == value) return;
    if (!isfinite(value))
        FAIL_IN(sim, output->block, "the output '%s' blows up: it is set to no finite value",
                output->name);
    hub->held[output->slot] = value;
    for (size_t i = 0; i < output->readers.count; i++)
        change_input(sim, hub, &output->readers.items[i], value);
    if (orr_wants_picture(sim)) draw_held(sim, hub, output);
}

double orr_output_value(const OrrContext *sim, const OrrOutput *output) {
    const Hub *hub = find_hub(sim, &output->signal.hub);
    return hub->held ? hub->held[output->slot] : output->initial.number;
}

double orr_read_signal(OrrContext *sim, const OrrSignal *signal) {
    Hub *hub = awake(sim, find_hub(sim, &signal->hub));
    if (!signal->system) return hub->held[signal->slot];
    Instance *instance = &hub->instances[signal->system->index];
    catch_up(sim, hub, instance);
    if (!instance->solver) return evaluate(signal, instance->frame, sim, orr_now(sim));
    return solver_read(instance->solver, signal, orr_to_seconds(sim, orr_now(sim)));
}

double orr_peek_signal(const OrrContext *sim, const OrrSignal *signal) {
    const Hub *hub = find_hub(sim, &signal->hub);
    if (!hub->held) return NAN;
    if (!signal->system) return hub->held[signal->slot];
    const Instance *instance = &hub->instances[signal->system->index];
    if (!instance->begun) return NAN;
    if (!instance->solver) return look_ahead(sim, instance, signal, orr_now(sim));
    return solver_read(instance->solver, signal, orr_to_seconds(sim, orr_now(sim)));
}

/* The type */

static void clocks_due(OrrContext *sim, Hub *hub, const size_t *unused) {
    (void)unused;
    awake(sim, hub);
}

static void step_due(OrrContext *sim, Hub *hub, const size_t *index) {
    Instance *instance = &awake(sim, hub)->instances[*index];
    if (!instance->stale) catch_up(sim, hub, instance);
}

static void settle(OrrContext *sim, Hub *hub, const void *nothing) {
    (void)nothing;
    while (hub->listed) {
        Instance *instance = hub->listed;
        hub->listed = instance->next_listed;
        instance->listed = false;
        catch_up(sim, hub, instance);
    }
}

static void start(OrrContext *sim, Hub *hub) {
    if (hub->wiring) awake(sim, hub);
}

static void finish(OrrContext *sim, Hub *hub) {
    for (size_t i = 0; hub->wiring && i < hub->wiring->systems.count; i++) {
        Instance *instance = &awake(sim, hub)->instances[i];
        catch_up(sim, hub, instance);
        if (instance->solver) solver_halt(sim, instance->solver);
    }
}

static bool review(OrrSetup *setup, Hub *hub) {
    Linker linker = {setup, hub->wiring};
    hub->linked = true;
    return !hub->wiring || (link_terms(&linker) && form_systems(&linker));
}

const OrrComponentType orr_signals_type = {
    .name = "signals",
    .help = "Holds an entity's signals and solves its equations. It is added by itself.",
    .size = sizeof(Hub),
    .events = ORR_EVENTS([CLOCKS_DUE] = ORR_EVENT(clocks_due, sizeof(size_t)),
                         [STEP_DUE] = ORR_EVENT(step_due, sizeof(size_t)),
                         [SETTLE] = ORR_EVENT(settle, 0)),
    .review = ORR_PREPARE(review),
    .lookahead = stays_home,
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    .show = ORR_SHOW(show_signals),
};
