/* How great an error a step may make. Each state is measured against its own size, whatever its
 * unit, but no more finely than the rounding in its derivative lets it be known. */
#include "models/dynamics/solver/solver.h"

#include <float.h>

enum {
    REJECTIONS_PER_PROBE = 4,
    STEPS_PER_PROBE = 64,
    STIFF_STEPS_PER_PROBE = 8,
    NOISE_GENERATIONS = 3,
    BLUR_MARGIN = 16
};

/* The front of a wave that enters a chain of states at rest has no size of its own. */
static const double negligible = 1e-20;

/* Under this, a state's error is no longer measured against its value. */
static inline double floor_of(const Solver *solver, const Block *block, size_t state) {
    if (block->absolute_tolerance > 0) return block->absolute_tolerance / block->tolerance;
    if (solver->scaled[state]) return 1e-3 * solver->largest[state];
    return 1e-3 * solver->largest[state] +
           negligible * (solver->scale < 1 ? solver->scale + negligible : 1);
}

static inline double allowance(const Solver *solver, size_t state) {
    const Block *block = solver->system->states.items[state]->block;
    double magnitude = larger(fabs(solver->y[state]), fabs(solver->next[state]));
    return block->tolerance * (magnitude + floor_of(solver, block, state)) + solver->blur[state];
}

double allowed_error(const Solver *solver, size_t state) { return allowance(solver, state); }

double least_magnitude(const Solver *solver, size_t state) {
    const Block *block = solver->system->states.items[state]->block;
    return floor_of(solver, block, state) + solver->blur[state] / block->tolerance;
}

double measure_error(Solver *solver, const double *errors) {
    double worst = 0;
    for (size_t i = 0; i < solver->count; i++) {
        double error = fabs(errors[i]) / allowance(solver, i) + 0 * solver->next[i];
        if (error <= worst) continue;
        solver->worst = i;
        worst = error;
        if (!isfinite(error)) return NAN;
    }
    return worst;
}

/* Turns errors in the derivatives into those that they leave in the states after the step. */
static void carry_through_step(const Solver *solver, double *values) {
    if (solver->stiff) solve_implicit(solver, values);
    for (size_t i = 0; i < solver->count; i++)
        values[i] = fabs(values[i]) * (solver->stiff ? 1 : solver->size);
}

/* A third difference over a sliver of the step leaves nothing of the derivatives but rounding. */
static void sample_noise(Solver *solver, double *noise, double *rates) {
    static const double weights[] = {-1. / 4, 3. / 4, -3. / 4, 1. / 4};
    double sliver = 1e-6 * solver->size;
    for (size_t i = 0; i < solver->count; i++) noise[i] = weights[0] * solver->stages[0][i];
    for (int point = 1; point < 4; point++) {
        for (size_t i = 0; i < solver->count; i++) {
            double move = sliver * solver->stages[0][i] + 1e-13 * scatter(i) * solver->y[i];
            solver->frame[FIRST_STATE + i] = solver->y[i] + point * move;
        }
        solver_rates(solver, solver->start + point * sliver, rates);
        for (size_t i = 0; i < solver->count; i++) noise[i] += weights[point] * rates[i];
    }
    carry_through_step(solver, noise);
    if (!solver->stiff) return;
    /* Rosenbrock's derivatives by differences have half the digits, or less in a short step. */
    double doubt = sqrt(DBL_EPSILON * solver->end / solver->size);
    for (size_t i = 0; i < solver->count; i++)
        noise[i] += fmin(doubt * fabs(solver->next[i] - solver->y[i]),
                         solver->system->tolerance / 100 * fabs(solver->y[i]));
}

/* A state that is driven by a noisy one is noisy too. */
static void pass_on_noise(Solver *solver, double *noise, double *rates) {
    for (size_t i = 0; i < solver->count; i++)
        solver->frame[FIRST_STATE + i] = solver->y[i] + scatter(i) * noise[i];
    solver_rates(solver, solver->start, rates);
    for (size_t i = 0; i < solver->count; i++) rates[i] -= solver->stages[0][i];
    /* A stiff source would shake off one error at once, but it has a new one all the time. */
    double loudest = 0;
    for (size_t i = 0; solver->stiff && i < solver->count; i++) loudest = fmax(loudest, noise[i]);
    for (size_t i = 0; solver->stiff && i < solver->count; i++)
        noise[i] = fmax(noise[i], fmin(fabs(rates[i]) * response_time(solver, i), loudest));
    carry_through_step(solver, rates);
    for (size_t i = 0; i < solver->count; i++) noise[i] = fmax(noise[i], rates[i]);
}

static void measure_blur(Solver *solver) {
    double *noise = solver->stages[2];
    sample_noise(solver, noise, solver->stages[3]);
    for (int i = 0; i < NOISE_GENERATIONS; i++) pass_on_noise(solver, noise, solver->stages[3]);
    for (size_t i = 0; i < solver->count; i++)
        if (isfinite(noise[i])) solver->blur[i] = larger(solver->blur[i], BLUR_MARGIN * noise[i]);
}

/* Blur fades, since noise that lasts is measured again, and it shrinks with a state that it is only
 * a small part of. */
static double faded_blur(const Solver *solver, size_t state) {
    double blur = solver->blur[state];
    double before = fabs(solver->y[state]);
    double after = fabs(solver->next[state]);
    if (blur < 1e-200) return 0;
    return 0.8 * blur * (after < before && blur < 1e-6 * before ? after / before : 1);
}

void learn_from_success(Solver *solver, double error) {
    for (size_t i = 0; i < solver->count; i++) solver->blur[i] = faded_blur(solver, i);
    /* Steady noise holds the steps down without a rejection. */
    uint32_t period = solver->stiff ? STIFF_STEPS_PER_PROBE : STEPS_PER_PROBE;
    if (error > 0.01 && solver->steps % period == 0) measure_blur(solver);
}

void learn_from_rejection(Solver *solver, const double *errors) {
    bool wild = false;
    for (size_t i = 0; i < solver->count; i++) {
        /* A state that leaves 0 has the size that it is about to reach. */
        double reached = fabs(solver->next[i]);
        if (fabs(errors[i]) < 0.05 * reached)
            solver->largest[i] = larger(solver->largest[i], reached);
        wild |= i == solver->worst && reached > 1e3 * solver->largest[i];
    }
    if (!wild && ++solver->rejections % REJECTIONS_PER_PROBE == 0) measure_blur(solver);
}
