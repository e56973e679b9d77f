/* The edge of the derivatives' domain, which a tank under a square root reaches as it runs dry. No
 * step with stages can end there, so the last stretch is a straight line, and so is the first on
 * the way back. Its dense output ends just outside, so that a guard on the edge fires; the states
 * end just inside. */
#include "models/dynamics/solver/solver.h"

enum { HALVINGS = 60, EDGES_BEFORE_CORNER = 10 };

static bool has_rates(Solver *solver, double offset, double *rates) {
    solver_rates(solver, solver->start + offset, rates);
    for (size_t i = 0; i < solver->count; i++)
        if (!isfinite(rates[i])) return false;
    return true;
}

static double on_line(const Solver *solver, size_t state, double offset) {
    if (solver->holds[state].push != 0) return solver->y[state];
    return solver->y[state] + offset * solver->stages[0][state];
}

static bool is_inside(Solver *solver, double offset, double *rates) {
    for (size_t i = 0; i < solver->count; i++)
        solver->frame[FIRST_STATE + i] = on_line(solver, i, offset);
    return has_rates(solver, offset, rates);
}

/* Takes each state in the frame as much farther as it can go alone. */
static void close_in(Solver *solver, double inside, double outside, double *rates) {
    double *values = solver->frame + FIRST_STATE;
    for (size_t i = 0; i < solver->count; i++) {
        double kept = values[i];
        double beyond = on_line(solver, i, outside);
        if (beyond == kept) continue;
        values[i] = (kept < 0) != (beyond < 0) ? 0 : beyond;
        if (!has_rates(solver, inside, rates)) values[i] = kept;
    }
}

/* Tanks in a row run dry together, at a corner that no line meets. */
static void try_corner(Solver *solver, double offset) {
    double *values = solver->frame + FIRST_STATE;
    for (size_t i = 0; i < solver->count; i++) {
        bool empty = fabs(solver->y[i]) < allowed_error(solver, i);
        values[i] = empty ? 0 : solver->next[i];
    }
    if (!has_rates(solver, offset, solver->stages[2])) return;
    for (size_t i = 0; i < solver->count; i++) {
        if (values[i] == solver->next[i]) continue;
        solver->next[i] = 0;
        set_dense(solver, i, -(1 + 1e-9) * solver->y[i], 0, 0, 0);
    }
}

/* Ends at the states in the frame, where the derivatives are `rates`, and returns the error. */
static double take_line(Solver *solver, double size, double *rates) {
    for (size_t i = 0; i < solver->count; i++) {
        solver->next[i] = solver->frame[FIRST_STATE + i];
        rates[i] = size * (rates[i] - solver->stages[0][i]);
        /* That is what a state which has never left 0 is about to reach. */
        if (solver->largest[i] == 0) solver->largest[i] = fabs(rates[i]);
        set_dense(solver, i, on_line(solver, i, size) - solver->y[i], 0, 0, 0);
    }
    /* The time of arrival is far less sure than the states are. */
    return 1e3 * measure_error(solver, rates);
}

double try_line(Solver *solver, double farthest, double *size) {
    double *rates = solver->stages[1];
    double inside = 0;
    double outside = farthest;
    *size = solver->size;
    if (is_inside(solver, outside, rates))
        return is_inside(solver, *size, rates) ? take_line(solver, *size, rates) : NAN;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double middle = (inside + outside) / 2;
        *(is_inside(solver, middle, rates) ? &inside : &outside) = middle;
    }
    is_inside(solver, inside, rates);
    close_in(solver, inside, outside, solver->stages[2]);
    double error = take_line(solver, *size = outside, rates);
    solver->at_edge = error <= 1;
    if (solver->at_edge && solver->forced_steps >= EDGES_BEFORE_CORNER) try_corner(solver, inside);
    return solver->at_edge ? error : NAN;
}

void return_to_edge(Solver *solver) {
    double *values = solver->frame + FIRST_STATE;
    if (solver->to < (1 - 1e-6) * solver->size) return;
    for (size_t i = 0; i < solver->count; i++)
        if (values[i] == solver->y[i]) values[i] = solver->next[i];
}
