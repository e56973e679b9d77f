/* An event that leaves its switch on the boundary is a contact.
 *
 * If it turns the motion back, the rounding of the root must not leave the state on the wrong side,
 * or a rebound too small to get out again would fall through. So the boundary moves by that much.
 *
 * If it only stops the motion, and the equations would at once undo what it set, it would have to
 * fire without end. The states that it set are held instead, which is the limit of that. */
#include "models/dynamics/solver/solver.h"

enum { RELEASE_PROBES = 8, RELEASE_HALVINGS = 52 };

/* Makes the dense output the tangent at the states in the frame, for switch_slope to read. Returns
 * the radius that that needs. */
static double enclose_tangent(Solver *solver, const double *rates) {
    double now = solver->frame[TIME_SLOT];
    double size = fmin(solver->proposal, solver->system->max_step);
    solver->start = now;
    solver->end = now + size;
    solver->size = size;
    for (size_t i = 0; i < solver->count; i++) {
        double *dense = memset(solver->dense[i], 0, sizeof solver->dense[i]);
        dense[0] = solver->frame[FIRST_STATE + i];
        dense[1] = solver->holds[i].push != 0 ? 0 : size * rates[i];
    }
    enclose_switches(solver, 0, 1e-6 * size);
    solver_load(solver, 0);
    return 1e-6 * size;
}

static void release(Solver *solver, size_t state) {
    solver->holds[state].push = 0;
    solver->hold_count--;
}

/* Holds each state that an event has just set and whose derivative would undo that. */
static bool hold_states(Solver *solver, size_t limit, const double *rates) {
    const System *system = solver->system;
    size_t before = solver->hold_count;
    for (size_t i = 0; i < system->rules.count; i++) {
        const Rule *rule = system->rules.items[i];
        for (size_t j = 0; solver->guards[i].has_set && j < rule->changes.count; j++) {
            const OrrOutput *target = rule->changes.items[j].target;
            size_t state = target->slot - FIRST_STATE;
            if (target->role != ROLE_STATE || solver->holds[state].push != 0) continue;
            double value = solver->frame[target->slot];
            if (rates[state] == 0 || rates[state] * (value - solver->y[state]) > 0) continue;
            solver->holds[state] = (Hold){copysign(1, rates[state]), value, limit,
                                          switch_gap(solver, limit), solver->locks[limit].side};
            solver->hold_count++;
        }
    }
    return solver->hold_count > before;
}

static bool is_on_boundary(const Solver *solver, size_t index) {
    const Lock *lock = &solver->locks[index];
    if (lock->side * lock->slope <= 0 ||
        solver->system->switches.items[index].kind > SWITCH_AT_LEAST)
        return false;
    double gap = switch_gap(solver, index);
    return fmin(fabs(gap), fabs(gap - lock->gap)) <= 2 * switch_noise(solver, index);
}

void rearm(Solver *solver, size_t index, double side) {
    solver->locks[index].bias =
        switch_gap(solver, index) + side * (2 * switch_noise(solver, index) + 1e-100);
    solver->biased = true;
}

bool meet_boundaries(Solver *solver) {
    const System *system = solver->system;
    bool any_set = false;
    for (size_t i = 0; i < system->rules.count; i++) any_set |= solver->guards[i].has_set;
    if (!any_set) return false;
    double *rates = solver->stages[0];
    for (size_t i = 0; solver->hold_count && i < solver->count; i++)
        if (solver->holds[i].push != 0 && solver->holds[i].value != solver->frame[FIRST_STATE + i])
            release(solver, i);
    solver->unlocked = false;
    solver_rates(solver, solver->frame[TIME_SLOT], rates);
    double radius = enclose_tangent(solver, rates);
    bool rebounds = false;
    for (size_t i = 0; i < system->switches.count; i++) {
        Lock *lock = &solver->locks[i];
        if (!is_on_boundary(solver, i)) continue;
        if (lock->side * switch_slope(solver, i, radius) >= 0) {
            /* release_holds undoes this if it does not stop the motion. */
            hold_states(solver, i, rates);
        } else if (solver->frame[system->switches.items[i].lock] == (lock->side > 0)) {
            rearm(solver, i, lock->side);
            rebounds = true;
            /* A step that ends in flight takes the bias away, which would else add up. */
            solver->proposal = fmin(solver->proposal, lock->interval / 2 + 1e-6 * solver->proposal);
        }
    }
    return rebounds;
}

void clear_biases(Solver *solver) {
    const System *system = solver->system;
    evaluate_sides(solver, 0);
    solver->biased = false;
    for (size_t i = 0; i < system->switches.count; i++) {
        Lock *lock = &solver->locks[i];
        if (fabs(switch_gap(solver, i)) > 16 * fabs(lock->bias)) lock->bias = 0;
        solver->biased |= lock->bias != 0;
    }
}

static bool has_moved(const Solver *solver, const Hold *hold) {
    return fabs(switch_gap(solver, hold->limit) - hold->gap) >
           16 * switch_noise(solver, hold->limit);
}

/* Whether the two sides of a switch go on at one rate, as far as rounding lets one tell. */
static bool rests(const Solver *solver, size_t index, double radius) {
    const Enclosure *left = &solver->enclosures[solver->system->switches.items[index].bounds[0]];
    double scale = fabs(solver->locks[index].slope) + fabs(left->c[1]) / radius;
    return fabs(switch_slope(solver, index, radius)) <= 1e-12 * scale;
}

void release_holds(Solver *solver) {
    const double *rates = solver->stages[0];
    double start = solver->start;
    for (size_t i = 0; i < solver->count; i++) {
        const Hold *hold = &solver->holds[i];
        if (hold->push != 0 && (hold->push * rates[i] < 0 || hold->value != solver->y[i]))
            release(solver, i);
    }
    evaluate_sides(solver, 0);
    double radius = enclose_tangent(solver, rates);
    for (size_t i = 0; i < solver->count; i++) {
        const Hold *hold = &solver->holds[i];
        if (hold->push != 0 && (!rests(solver, hold->limit, radius) || has_moved(solver, hold)))
            release(solver, i);
    }
    solver->end = start;
    solver->size = 0;
}

static bool would_release(Solver *solver, double offset) {
    double *rates = solver->stages[1];
    solver_load(solver, offset);
    solver_rates(solver, solver_time(solver, offset), rates);
    for (size_t i = 0; i < solver->count; i++)
        if (solver->holds[i].push * rates[i] < 0) return true;
    return false;
}

/* A constant cannot follow a limit that gains speed. Such a state is let go, and its event fires
 * again if the two meet. */
static bool release_drifters(Solver *solver) {
    size_t before = solver->hold_count;
    for (size_t i = 0; i < solver->count; i++) {
        const Hold *hold = &solver->holds[i];
        if (hold->push == 0) continue;
        evaluate_sides(solver, solver->size);
        if (!has_moved(solver, hold)) continue;
        evaluate_sides(solver, 0);
        rearm(solver, hold->limit, hold->side);
        release(solver, i);
    }
    return solver->hold_count < before;
}

/* The step has followed the held states' derivatives too, so it is short enough to show where one
 * turns. It ends there. */
bool apply_holds(Solver *solver) {
    for (size_t i = 0; i < solver->count; i++) {
        if (solver->holds[i].push == 0) continue;
        set_dense(solver, i, 0, 0, 0, 0);
        solver->next[i] = solver->y[i];
    }
    if (release_drifters(solver)) return false;
    for (int probe = 1; probe <= RELEASE_PROBES; probe++) {
        double low = solver->size * (probe - 1) / RELEASE_PROBES;
        double high = solver->size * probe / RELEASE_PROBES;
        if (!would_release(solver, high)) continue;
        for (int halving = 0; halving < RELEASE_HALVINGS; halving++) {
            double middle = (low + high) / 2;
            *(would_release(solver, middle) ? &high : &low) = middle;
        }
        solver->reach = high;
        break;
    }
    return true;
}
