/* From one step to the next. */
#include "models/dynamics/solver/solver.h"

#include "models/dynamics/hub.h"

#include <float.h>

Solver *solver_create(OrrContext *sim, const System *system, double *frame, Firings *firings) {
    size_t count = system->states.count;
    Solver *solver = orr_allocate(sim, sizeof *solver);
    *solver = (Solver){system, frame, count, firings, .due = ORR_NEVER, .grid = 1};
    double *numbers = orr_allocate(sim, (4 + MOST_STAGES + QUARTIC) * count * sizeof *numbers);
    solver->y = numbers;
    solver->next = numbers += count;
    solver->largest = numbers += count;
    solver->blur = numbers += count;
    for (int i = 0; i < MOST_STAGES; i++) solver->stages[i] = numbers += count;
    solver->dense = (double(*)[QUARTIC])(numbers + count);
    solver->scaled = orr_allocate(sim, count * sizeof(bool));
    solver->locks = orr_allocate(sim, system->switches.count * sizeof(Lock));
    solver->enclosures = orr_allocate(sim, system->bounds.count * sizeof(Enclosure));
    solver->guards = orr_allocate(sim, system->rules.count * sizeof(Guard));
    solver->holds = orr_allocate(sim, count * sizeof(Hold));
    solver->stiff = system->method == METHOD_ROSENBROCK;
    solver->proposal = count ? 1e-3 * fmin(system->max_step, 1) : system->max_step;
    return solver;
}

/* Values */

void solver_load_others(Solver *solver) {
    const System *system = solver->system;
    double *frame = solver->frame;
    double seconds = frame[TIME_SLOT];
    for (size_t i = 0; i < system->delays.count; i++)
        frame[system->delays.items[i]->slot] = history_at(&solver->histories[i], seconds);
    for (size_t i = 0; i < system->coded.count; i++) {
        const Block *block = system->coded.items[i];
        OrrOutput *const *outputs = block->outputs.items;
        if (!block->equations->measure) continue;
        block->equations->measure(
            block->parameters, seconds, frame + outputs[0]->slot,
            frame + outputs[block->equations->states + block->equations->inputs]->slot);
    }
}

static double state_at(const Solver *solver, size_t i, double offset) {
    return solver->size > 0 ? quartic_at(solver->dense[i], offset / solver->size) : solver->y[i];
}

void solver_load(Solver *solver, double offset) {
    double *frame = solver->frame;
    frame[TIME_SLOT] = solver_time(solver, offset);
    for (size_t i = 0; i < solver->count; i++) frame[FIRST_STATE + i] = state_at(solver, i, offset);
    if (solver->system->others.count) solver_load_others(solver);
}

static double offset_of(const Solver *solver, double seconds) {
    return fmax(solver->from, fmin(seconds - solver->start, solver->to));
}

double solver_read(Solver *solver, const OrrSignal *signal, double seconds) {
    double *frame = solver->frame;
    double offset = offset_of(solver, seconds);
    for (size_t i = 0; i < signal->needs.count; i++) {
        OrrSlot slot = signal->needs.items[i];
        if (slot >= FIRST_STATE + solver->count) {
            solver_load(solver, offset);
            break;
        }
        frame[slot] = state_at(solver, slot - FIRST_STATE, offset);
    }
    if (!signal->program) return signal->slot == TIME_SLOT ? seconds : frame[signal->slot];
    frame[TIME_SLOT] = solver->stopped ? solver->start : fmax(seconds, solver->start);
    orr_evaluate(signal->program, frame);
    return frame[signal->slot];
}

void solver_rates(Solver *solver, double seconds, double *rates) {
    const System *system = solver->system;
    double *frame = solver->frame;
    size_t count = solver->count;
    frame[TIME_SLOT] = seconds;
    for (size_t i = 0; solver->hold_count && i < count; i++)
        if (solver->holds[i].push != 0) frame[FIRST_STATE + i] = solver->holds[i].value;
    if (system->others.count) solver_load_others(solver);
    orr_evaluate(solver->unlocked ? system->unlocked_rates : system->rates, frame);
    const OrrSlot *slots = solver->unlocked ? system->unlocked_slots : system->rate_slots;
    for (size_t i = 0; i < count; i++) rates[i] = frame[slots[i]];
    for (size_t i = 0; i < system->coded.count; i++) {
        const Block *block = system->coded.items[i];
        OrrSlot first = block->outputs.items[0]->slot;
        block->equations->derivatives(block->parameters, seconds, frame + first,
                                      frame + block->inputs, rates + (first - FIRST_STATE));
    }
}

/* Steps */

/* The first tick that is not before a time, give or take the rounding of that time. */
static OrrTime tick_of(const OrrContext *sim, double seconds) {
    double ticks = seconds * sim->ticks_per_second;
    return (OrrTime)ceil(ticks - fmin(1e-12 * ticks, 0.01) - 2 * DBL_EPSILON * ticks);
}

static void stand_at(Solver *solver, double seconds) {
    solver->start = solver->end = seconds;
    solver->size = solver->from = solver->to = 0;
    solver->due = ORR_NEVER;
}

static void keep_states(Solver *solver) {
    memcpy(solver->y, solver->frame + FIRST_STATE, solver->count * sizeof *solver->y);
}

static void aim(const OrrContext *sim, Solver *solver) {
    do find_root(solver);
    while (give_way(solver));
    solver->due = tick_of(sim, solver_time(solver, solver->to));
}

static void pass_standing_instant(OrrContext *sim, Solver *solver) {
    solver_load(solver, 0);
    pass_instant(sim, solver);
    keep_states(solver);
    solver->has_rate = false;
}

static void step_on(OrrContext *sim, Solver *solver) {
    const System *system = solver->system;
    double limit = system->end;
    if (system->delays.count && !solver->stopped && follow_histories(solver, &limit))
        pass_standing_instant(sim, solver);
    bool moves = solver->count || system->switches.count || system->peaks.count;
    if (solver->stopped || !moves) return;
    if (solver->start >= system->end) {
        /* An event that never runs, so that the run ends at its limit and not for want of one. */
        if (orr_now(sim) < LATEST_END / 2) solver->due = orr_now(sim) + 1;
        return;
    }
    for (;;) {
        if (solver->biased) clear_biases(solver);
        solver_step(sim, solver, limit);
        solver->reach = solver->size;
        if (!solver->hold_count || apply_holds(solver)) break;
        stand_at(solver, solver->start);
        pass_standing_instant(sim, solver);
        if (solver->stopped) return;
    }
    aim(sim, solver);
}

static void check_initial_values(OrrContext *sim, const Solver *solver) {
    for (size_t i = 0; i < solver->count; i++) {
        const OrrOutput *state = solver->system->states.items[i];
        if (!isfinite(solver->y[i]))
            FAIL_IN(sim, state->block, "the initial value of '%s' is not a finite number",
                    state->name);
    }
}

void solver_begin(OrrContext *sim, Solver *solver) {
    solver->origin = orr_to_seconds(sim, orr_now(sim));
    if (solver->system->step > 0) solver->grid += (uint64_t)(solver->origin / solver->system->step);
    stand_at(solver, solver->origin);
    keep_states(solver);
    check_initial_values(sim, solver);
    for (size_t i = 0; i < solver->count; i++) solver->scaled[i] = solver->y[i] != 0;
    begin_histories(sim, solver);
    solver_load(solver, 0);
    if (orr_wants_picture(sim)) draw_paths(sim, solver->system, solver->frame);
    note_first_guards(solver);
    solver_resume(sim, solver);
}

void solver_resume(OrrContext *sim, Solver *solver) {
    if (solver->stopped) return;
    solver->sharp = true;
    pass_standing_instant(sim, solver);
    step_on(sim, solver);
}

void solver_arrive(OrrContext *sim, Solver *solver) {
    double offset = solver->to;
    double seconds = solver_time(solver, offset);
    trace_span(sim, solver, solver->from, offset);
    if (!solver->at_root && offset == solver->size) {
        double *reached = solver->next;
        solver->next = solver->y;
        solver->y = reached;
        solver->has_rate = pass_on_rate(solver);
    } else {
        solver_load(solver, offset);
        keep_states(solver);
        bool changed = solver->at_root && pass_root(sim, solver);
        if (!changed && offset < solver->reach) {
            solver->from = offset;
            aim(sim, solver);
            return;
        }
        if (solver->at_edge) return_to_edge(solver);
        keep_states(solver);
        solver->sharp |= changed;
        solver->has_rate = false;
    }
    stand_at(solver, seconds);
    step_on(sim, solver);
}

void solver_halt(OrrContext *sim, Solver *solver) {
    double seconds = orr_to_seconds(sim, orr_now(sim));
    if (solver->stopped) return;
    if (solver->size > 0) {
        double offset = offset_of(solver, seconds);
        trace_span(sim, solver, solver->from, offset);
        solver_load(solver, offset);
        keep_states(solver);
        seconds = fmax(seconds, solver_time(solver, solver->from));
    } else if (seconds > solver->start) {
        trace_span(sim, solver, 0, seconds - solver->start);
    }
    stand_at(solver, fmax(seconds, solver->start));
}
