/* The edge of the derivatives' domain, which a tank under a square root reaches as it runs dry. No
 * step with stages can end there, so the last stretch is a straight line. Its dense output ends
 * just outside, so that a guard on the edge fires; the states end just inside. */
#include "models/dynamics/solver/solver.h"

enum { HALVINGS = 60 };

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

double step_to_edge(Solver *solver, double farthest) {
    double *errors = solver->stages[1];
    double inside = 0;
    double outside = farthest;
    if (is_inside(solver, outside, errors)) return 0;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double middle = (inside + outside) / 2;
        *(is_inside(solver, middle, errors) ? &inside : &outside) = middle;
    }
    is_inside(solver, inside, errors);
    close_in(solver, inside, outside, solver->stages[2]);
    for (size_t i = 0; i < solver->count; i++) {
        solver->next[i] = solver->frame[FIRST_STATE + i];
        errors[i] = outside * (errors[i] - solver->stages[0][i]);
        set_dense(solver, i, on_line(solver, i, outside) - solver->y[i], 0, 0, 0);
    }
    /* The time of arrival is far less sure than the states are. */
    return measure_error(solver, errors) <= 1e-3 ? outside : 0;
}

void return_to_edge(Solver *solver) {
    double *values = solver->frame + FIRST_STATE;
    if (solver->to < (1 - 1e-6) * solver->size) return;
    for (size_t i = 0; i < solver->count; i++)
        if (values[i] == solver->y[i]) values[i] = solver->next[i];
}
