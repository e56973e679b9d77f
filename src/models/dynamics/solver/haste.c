/* Whether a step may have passed a feature of the derivatives between its stages. */
#include "models/dynamics/solver/solver.h"

/* A quotient peaks where its divisor dips, so that may change only by a factor of 4. */
static double haste_of_divisor(const Solver *solver, const Enclosure *divisor) {
    double spread = enclosure_spread(divisor);
    bool passes_zero = divisor->error < 1e-3 * spread &&
                       quartic_at(divisor->c, -1) * quartic_at(divisor->c, 1) <= 0;
    /* One that reaches 0 would never be passed. */
    if (passes_zero || solver->size < 1e-10 * larger(solver->start, solver->system->max_step))
        return 0;
    return spread > 0 ? fmin(spread / (0.6 * fabs(divisor->c[0])), 4) : 0;
}

static double haste_of(const Solver *solver, const Pace *pace) {
    static const double most_phase = 2;
    static const double flat_from = 20;
    const Enclosure *argument = &solver->enclosures[pace->bound];
    double centre = argument->c[0];
    double spread = enclosure_spread(argument);
    if (!isfinite(centre + spread)) return 0;
    if (pace->shape == SHAPE_WAVE) return 2 * spread / most_phase;
    if (pace->shape == SHAPE_QUOTIENT) return haste_of_divisor(solver, argument);
    /* Rosenbrock's error estimate trusts the slope at the step's start, so that must stay true. */
    double most_sweep = solver->stiff ? 0.5 : 4;
    return (fmin(centre + spread, flat_from) - fmax(centre - spread, -flat_from)) / most_sweep;
}

/* Whether each derivative with a pace in it is so near a polynomial that the rest cannot matter. */
static bool is_faint(Solver *solver) {
    const System *system = solver->system;
    if (!system->paced_rates.count) return false;
    enclose_bounds(solver, system->bounds.count, solver->size / 2, solver->size / 2);
    for (size_t i = 0; i < system->paced_rates.count; i++) {
        const PacedRate *rate = &system->paced_rates.items[i];
        const Enclosure *bound = &solver->enclosures[rate->bound];
        if (!(solver->size * bound->error + 0 * bound->c[0] < allowed_error(solver, rate->state)))
            return false;
    }
    return true;
}

double measure_haste(Solver *solver) {
    const System *system = solver->system;
    double haste = 0;
    enclose_bounds(solver, system->pace_bounds, solver->size / 2, solver->size / 2);
    for (size_t i = 0; i < system->paces.count; i++)
        haste = larger(haste, haste_of(solver, &system->paces.items[i]));
    return haste > 0.8 && is_faint(solver) ? 0 : haste;
}
