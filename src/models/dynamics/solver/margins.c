/* A solution that only nears a switch's boundary must not cross it by its error. So a step's error
 * is also measured against the distance from the boundary, for as long as rounding lets that be
 * told. Nearer than that, the boundary gives way. */
#include "models/dynamics/solver/solver.h"

#include <float.h>

enum { BAND_WIDTH = 64 };

/* Of the distance, the share that one step may get wrong. */
static const double share = 1e-4;

static double rounding_of(const Solver *solver, size_t state) {
    return solver->blur[state] + 2 * DBL_EPSILON * fabs(solver->next[state]) + 1e-150;
}

static double error_of(const Solver *solver, const double *errors, size_t state) {
    bool counts = fabs(errors[state]) > rounding_of(solver, state);
    return counts && solver->holds[state].push == 0 ? errors[state] : 0;
}

/* Only a state that has all but settled can move by less than its error suggests. */
static bool any_settles(const Solver *solver, const double *errors) {
    for (size_t i = 0; i < solver->count; i++)
        if (fabs(errors[i]) > share * fabs(solver->next[i] - solver->y[i])) return true;
    return false;
}

static void evaluate_moved_sides(Solver *solver) {
    solver_load_others(solver);
    orr_evaluate(solver->system->sides, solver->frame);
}

static double distance_of(const Solver *solver, size_t index) {
    Range range = switch_range(solver, index);
    double gap = switch_gap(solver, index);
    return fmin(fabs(gap - range.low), fabs(gap - range.high));
}

static double measure_margins(Solver *solver, const double *errors) {
    const System *system = solver->system;
    if (!system->jumps || !any_settles(solver, errors)) return 0;
    evaluate_sides(solver, 0);
    for (size_t i = 0; i < system->switches.count; i++)
        solver->locks[i].distance = distance_of(solver, i);
    evaluate_sides(solver, solver->size);
    for (size_t i = 0; i < system->switches.count; i++) {
        solver->locks[i].distance += distance_of(solver, i);
        solver->locks[i].sample = switch_gap(solver, i);
    }
    for (size_t i = 0; i < solver->count; i++)
        solver->frame[FIRST_STATE + i] += error_of(solver, errors, i);
    evaluate_moved_sides(solver);
    double worst = 1e-3; /* not so small that the step counts as exact, and its stiffness as none */
    for (size_t i = 0; i < system->switches.count; i++) {
        const Lock *lock = &solver->locks[i];
        double error = fabs(switch_gap(solver, i) - lock->sample);
        double allowed = share * lock->distance + 4 * switch_noise(solver, i);
        if (!system->switches.items[i].kink) worst = fmax(worst, error / allowed);
    }
    return worst;
}

double judge_errors(Solver *solver, const double *errors) {
    double error = measure_error(solver, errors);
    return error <= 1 ? larger(error, measure_margins(solver, errors)) : error;
}

/* How far the states' rounding can move a switching function, with room to spare. */
static double band_at(Solver *solver, size_t index, double offset) {
    evaluate_sides(solver, offset);
    double gap = switch_gap(solver, index);
    for (size_t i = 0; i < solver->count; i++)
        solver->frame[FIRST_STATE + i] += BAND_WIDTH * scatter(i) * rounding_of(solver, i);
    evaluate_moved_sides(solver);
    return fabs(switch_gap(solver, index) - gap);
}

static bool stays_within(Solver *solver, size_t index, double band) {
    for (int half = 2; half >= 0; half--) {
        evaluate_sides(solver, solver->size * half / 2);
        if (!(fabs(switch_gap(solver, index)) < band)) return false;
    }
    return true;
}

bool give_way(Solver *solver) {
    const System *system = solver->system;
    if (!solver->at_root || solver->at_edge || system->step > 0) return false;
    evaluate_sides(solver, solver->to);
    for (size_t i = 0; i < system->switches.count; i++) {
        const Switch *subject = &system->switches.items[i];
        Lock *lock = &solver->locks[i];
        double side = switch_level(solver, i, lock->bias) - solver->frame[subject->lock];
        if (side == 0 || subject->kind > SWITCH_SIGN) continue;
        double band = band_at(solver, i, 0);
        if (lock->bias * copysign(1, side) < band / 2 && stays_within(solver, i, band)) {
            lock->bias = copysign(band, side);
            return solver->biased = true;
        }
        evaluate_sides(solver, solver->to);
    }
    return false;
}
