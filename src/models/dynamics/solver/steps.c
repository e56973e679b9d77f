/* Taking one step: the explicit methods, the control of its size, and the choice of the method. */
#include "models/dynamics/solver/solver.h"

#include <float.h>

enum {
    DOUBTS_TO_SWITCH = 15,
    ASSURANCES_TO_STAY = 6,
    MOST_FORCED_STEPS = 20,
    STEPS_BETWEEN_MILESTONES = 1 << 20,
};

static _Noreturn void fail_state(OrrContext *sim, Solver *solver, size_t index) {
    solver->size = 0; /* so that the metrics are the last good states */
    const OrrOutput *state = solver->system->states.items[index];
    double value = solver->y[index];
    if (isfinite(solver->stages[0][index]) || fabs(value) > 1e100)
        FAIL_IN(sim, state->block,
                "the state '%s' blows up, or its derivative ceases to have a value, at t = %.9g s, "
                "where it is %.6g and changes by %.6g a second",
                state->name, solver->start, value, solver->stages[0][index]);
    FAIL_IN(sim, state->block,
            "the derivative of '%s' has no finite value at t = %.9g s; look for a division by zero "
            "or a function outside its domain",
            state->name, solver->start);
}

/* Methods */

/* Puts y + size * (the weighted sum of the first stages) into the frame. */
static inline __attribute__((always_inline)) void combine(Solver *solver, const double *weights,
                                                          int count) {
    double *restrict values = solver->frame + FIRST_STATE;
    const double *y = solver->y;
    double size = solver->size;
    for (size_t i = 0; i < solver->count; i++) {
        double sum = weights[0] * solver->stages[0][i];
#pragma GCC unroll 6
        for (int j = 1; j < count; j++)
            if (weights[j] != 0) sum += weights[j] * solver->stages[j][i];
        values[i] = y[i] + size * sum;
    }
}

static void keep_next(Solver *solver) {
    memcpy(solver->next, solver->frame + FIRST_STATE, solver->count * sizeof *solver->next);
}

/* Hermite's cubic between the ends, plus `bulge` s^2 (1 - s)^2. */
static inline void interpolate(Solver *solver, size_t i, double bulge) {
    double change = solver->next[i] - solver->y[i];
    double slope = solver->size * solver->stages[0][i];
    double last_slope = solver->size * solver->stages[MOST_STAGES - 1][i];
    set_dense(solver, i, slope, slope - change, 2 * change - slope - last_slope, bulge);
}

/* Dormand and Prince's pair of orders 5 and 4, with Shampine's dense output. Returns the error.
 * `stiffness` is the step times an estimate of the greatest eigenvalue. */
static double try_dormand_prince(Solver *solver, double *stiffness) {
    static const double shares[] = {1. / 5, 3. / 10, 4. / 5, 8. / 9, 1};
    static const double weights[6][6] = {
        {1. / 5},
        {3. / 40, 9. / 40},
        {44. / 45, -56. / 15, 32. / 9},
        {19372. / 6561, -25360. / 2187, 64448. / 6561, -212. / 729},
        {9017. / 3168, -355. / 33, 46732. / 5247, 49. / 176, -5103. / 18656},
        {35. / 384, 0, 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84},
    };
    double **k = solver->stages;
    double size = solver->size;
#pragma GCC unroll 5
    for (int stage = 1; stage < 6; stage++) {
        combine(solver, weights[stage - 1], stage);
        solver_rates(solver, solver->start + shares[stage - 1] * size, k[stage]);
    }
    double *sixth = k[1]; /* the second stage is not needed again */
    memcpy(sixth, solver->frame + FIRST_STATE, solver->count * sizeof *sixth);
    combine(solver, weights[5], 6);
    keep_next(solver);
    solver_rates(solver, solver->end, k[6]);
    double rise = 0;
    double run = 0;
    double *errors = k[1];
    for (size_t i = 0; i < solver->count; i++) {
        rise += (k[6][i] - k[5][i]) * (k[6][i] - k[5][i]);
        run += (solver->next[i] - sixth[i]) * (solver->next[i] - sixth[i]);
        errors[i] = size * (71. / 57600 * k[0][i] - 71. / 16695 * k[2][i] + 71. / 1920 * k[3][i] -
                            17253. / 339200 * k[4][i] + 22. / 525 * k[5][i] - 1. / 40 * k[6][i]);
        double bulge = -12715105075. / 11282082432 * k[0][i] +
                       87487479700. / 32700410799 * k[2][i] - 10690763975. / 1880347072 * k[3][i] +
                       701980252875. / 199316789632 * k[4][i] - 1453857185. / 822651844 * k[5][i] +
                       69997945. / 29380423 * k[6][i];
        interpolate(solver, i, size * bulge);
    }
    *stiffness = run > 0 ? size * sqrt(rise / run) : 0;
    return judge_errors(solver, errors);
}

static void step_euler(Solver *solver) {
    combine(solver, (const double[]){1}, 1);
    keep_next(solver);
    for (size_t i = 0; i < solver->count; i++)
        set_dense(solver, i, solver->size * solver->stages[0][i], 0, 0, 0);
}

static void step_runge_kutta(Solver *solver) {
    static const double weights[4][4] = {
        {0.5}, {0, 0.5}, {0, 0, 1}, {1. / 6, 1. / 3, 1. / 3, 1. / 6}};
    for (int stage = 1; stage < 4; stage++) {
        combine(solver, weights[stage - 1], stage);
        solver_rates(solver, solver->start + weights[stage - 1][stage - 1] * solver->size,
                     solver->stages[stage]);
    }
    combine(solver, weights[3], 4);
    keep_next(solver);
    solver_rates(solver, solver->end, solver->stages[MOST_STAGES - 1]);
    for (size_t i = 0; i < solver->count; i++) interpolate(solver, i, 0);
}

bool pass_on_rate(Solver *solver) {
    if (!solver->has_rate) return false;
    double *last = solver->stages[MOST_STAGES - 1];
    solver->stages[MOST_STAGES - 1] = solver->stages[0];
    solver->stages[0] = last;
    return true;
}

/* Control */

static void set_end(Solver *solver, double end) {
    solver->end = end;
    solver->size = end - solver->start;
}

/* A locked formula is followed past its switch, where it may have no value, as a square root has
 * none below 0. Then this step takes the formulas as they were written. */
static bool unlock(Solver *solver) {
    if (solver->unlocked || !solver->system->unlocked_rates) return false;
    solver->unlocked = true;
    return true;
}

static void step_on_grid(OrrContext *sim, Solver *solver, double limit) {
    const System *system = solver->system;
    while ((double)solver->grid * system->step <= solver->start * (1 + 4 * DBL_EPSILON))
        solver->grid++;
    set_end(solver, fmin((double)solver->grid * system->step, limit));
    for (;;) {
        (system->method == METHOD_EULER ? step_euler : step_runge_kutta)(solver);
        size_t i = 0;
        while (i < solver->count && isfinite(quartic_at(solver->dense[i], 1))) i++;
        if (i == solver->count) break;
        if (!unlock(solver)) fail_state(sim, solver, i);
    }
    solver->has_rate = system->method == METHOD_RK4 && !solver->unlocked;
}

/* The explicit method is held back by its stability, not its accuracy, once a step times the
 * greatest eigenvalue nears 3.3. */
static void weigh_methods(Solver *solver, double stiffness) {
    if (solver->stiff ? stiffness < 1 : stiffness > 1.5) {
        solver->assurances = 0;
        if (++solver->doubts < DOUBTS_TO_SWITCH) return;
        solver->stiff = !solver->stiff;
        solver->doubts = 0;
    } else if (solver->doubts && ++solver->assurances >= ASSURANCES_TO_STAY) {
        solver->doubts = 0;
    }
}

/* After a try with a stage that had no value. */
static bool step_straight(OrrContext *sim, Solver *solver, double least, double limit) {
    size_t culprit = solver->worst;
    double size = 0;
    double error = try_line(solver, fmin(8 * solver->size, limit - solver->start), &size);
    solver->worst = culprit;
    if (isnan(error) || (error > 1 && size > 2 * least)) return false;
    bool forced = solver->at_edge || error > 1;
    if (forced && ++solver->forced_steps > MOST_FORCED_STEPS) fail_state(sim, solver, culprit);
    if (solver->at_edge) set_end(solver, fmin(solver->start + larger(size, least), limit));
    if (!forced) solver->proposal = 2 * size;
    solver->has_rate = false;
    return true;
}

static void step_adaptively(OrrContext *sim, Solver *solver, double limit) {
    double least = 8 * DBL_EPSILON * solver->start + 1e-30;
    double norm = solver->stiff ? prepare_rosenbrock(sim, solver) : 0;
    double most_growth = 10;
    for (;;) {
        double wanted = larger(least, fmin(solver->proposal, solver->system->max_step));
        set_end(solver, fmin(solver->start + wanted, limit));
        double stiffness = solver->size * norm;
        double error =
            solver->stiff ? try_rosenbrock(solver) : try_dormand_prince(solver, &stiffness);
        double factor = 0.9 * powf((float)error, solver->stiff ? -0.25F : -0.2F);
        bool paced = error <= 1 && solver->system->paces.count && wanted > least;
        double haste = paced ? measure_haste(solver) : 0;
        if (haste > 0) factor = fmin(factor, 0.9 / haste);
        if (error <= 1 && haste <= 1) {
            solver->proposal = solver->size * fmin(factor, most_growth);
            if (solver->end == limit) solver->proposal = larger(solver->proposal, wanted);
            solver->forced_steps = 0;
            solver->has_rate = !solver->stiff && !solver->unlocked;
            learn_from_success(solver, error);
            /* Where the explicit method is all but exact, its estimate is only rounding. */
            if (!solver->stiff && error < 1e-4) stiffness = 0;
            if (solver->system->method == METHOD_AUTO) weigh_methods(solver, stiffness);
            return;
        }
        if (isnan(error) && unlock(solver)) {
            if (solver->stiff) norm = prepare_rosenbrock(sim, solver);
            continue;
        }
        if (isnan(error) && step_straight(sim, solver, least, limit)) return;
        if (error > 1)
            learn_from_rejection(solver, solver->stages[solver->stiff ? MOST_STAGES - 1 : 1]);
        if (wanted == least) {
            /* No step is short enough for a jump in a C function, but this one passes it. */
            if (isnan(error) || ++solver->forced_steps > MOST_FORCED_STEPS)
                fail_state(sim, solver, solver->worst);
            solver->has_rate = false;
            return;
        }
        solver->proposal = solver->size * fmax(factor, 0.1);
        most_growth = 1;
    }
}

static void check_headway(OrrContext *sim, Solver *solver) {
    if (++solver->steps % STEPS_BETWEEN_MILESTONES || !solver->count) return;
    const OrrOutput *state = solver->system->states.items[solver->worst];
    if (solver->start - solver->milestone <= 1e-4 * solver->start)
        FAIL_IN(sim, state->block,
                "the solver makes no headway at t = %.9g s, where '%s' needs ever shorter steps; "
                "look for a derivative that jumps to and fro, or raise `absolute_tolerance`",
                solver->start, state->name);
    solver->milestone = solver->start;
}

void solver_step(OrrContext *sim, Solver *solver, double limit) {
    solver->unlocked = solver->at_edge = false;
    if (!solver->has_rate) {
        solver_load(solver, 0);
        solver_rates(solver, solver->start, solver->stages[0]);
    }
    if (solver->hold_count) release_holds(solver);
    for (size_t i = 0; i < solver->count; i++) {
        if (!isfinite(solver->stages[0][i])) fail_state(sim, solver, i);
        solver->largest[i] = larger(solver->largest[i], fabs(solver->y[i]));
        solver->scale = larger(solver->scale, solver->largest[i]);
    }
    check_headway(sim, solver);
    (solver->system->step > 0 ? step_on_grid : step_adaptively)(sim, solver, limit);
}
