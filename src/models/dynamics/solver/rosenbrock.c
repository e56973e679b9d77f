/* Hairer and Wanner's RODAS: a stiffly accurate Rosenbrock pair of orders 4 and 3. The Jacobian is
 * taken by differences, and only within its band, so a chain of states costs in proportion to its
 * length. */
#include "models/dynamics/solver/solver.h"

#include <float.h>

enum { STAGES = 6 };

static const double diagonal = 0.25;
static const double shares[STAGES] = {0, 0.386, 0.21, 0.63, 1, 1};
static const double drifts[STAGES] = {0.25, -0.1043, 0.1035, -0.0362};

static const double weights[STAGES][STAGES - 1] = {
    {0},
    {1.544},
    {0.9466785280815826, 0.2557011698983284},
    {3.314825187068521, 2.896124015972201, 0.9986419139977817},
    {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950},
    {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950, 1},
};

static const double couplings[STAGES][STAGES - 1] = {
    {0},
    {-5.6688},
    {-2.430093356833875, -0.2063599157091915},
    {-0.1073529058151375, -9.594562251023355, -20.47028614809616},
    {7.496443313967647, -10.24680431464352, -33.99990352819905, 11.70890893206160},
    {8.083246795921522, -7.981132988064893, -31.52159432874371, 16.31930543123136,
     -6.058818238834054},
};

static const double dense_weights[2][STAGES - 1] = {
    {10.12623508344586, -7.487995877610167, -34.80091861555747, -7.992771707568823,
     1.025137723295662},
    {-0.6762803392801253, 6.087714651680015, 16.43084320892478, 24.76722511418386,
     -6.594389125716872},
};

/* Row i of a matrix starts at i * stride, and only its band is ever touched. Exchanging rows widens
 * the upper band by the lower. */
typedef struct Implicit {
    size_t count;
    size_t lower;
    size_t upper;
    size_t stride;
    double *jacobian;
    double *factors;
    double *drift; /* the derivatives' own derivative by time */
    size_t *pivots;
} Implicit;

static size_t band_start(size_t i, size_t band) { return i > band ? i - band : 0; }

static size_t band_end(const Implicit *implicit, size_t i, size_t band) {
    return i + band < implicit->count ? i + band + 1 : implicit->count;
}

static size_t matrix_size(const Implicit *implicit) {
    return implicit->count * (implicit->stride + 1) * sizeof(double);
}

static Implicit *create_implicit(OrrContext *sim, const Solver *solver) {
    Implicit *implicit = orr_allocate(sim, sizeof *implicit);
    size_t count = solver->count;
    size_t lower = solver->system->lower_band;
    size_t upper = solver->system->upper_band;
    *implicit =
        (Implicit){count, lower, upper, 2 * lower + upper < count ? 2 * lower + upper : count};
    implicit->jacobian = orr_allocate(sim, matrix_size(implicit));
    implicit->factors = orr_allocate(sim, matrix_size(implicit));
    implicit->drift = orr_allocate(sim, count * sizeof(double));
    implicit->pivots = orr_allocate(sim, count * sizeof(size_t));
    return implicit;
}

static double nudged(const Solver *solver, size_t i) {
    double y = solver->y[i];
    return y + sqrt(DBL_EPSILON) * (fabs(y) + least_magnitude(solver, i));
}

double prepare_rosenbrock(OrrContext *sim, Solver *solver) {
    if (!solver->implicit) solver->implicit = create_implicit(sim, solver);
    Implicit *implicit = solver->implicit;
    size_t count = solver->count;
    size_t width = implicit->lower + implicit->upper + 1;
    double *values = solver->frame + FIRST_STATE;
    const double *rates = solver->stages[0];
    double *moved = solver->next;
    double norm = 0;
    /* Columns that share no row are nudged together. */
    for (size_t first = 0; first < width && first < count; first++) {
        memcpy(values, solver->y, count * sizeof *values);
        for (size_t j = first; j < count; j += width) values[j] = nudged(solver, j);
        solver_rates(solver, solver->start, moved);
        for (size_t j = first; j < count; j += width) {
            double scale = 1 / (nudged(solver, j) - solver->y[j]);
            double sum = 0;
            for (size_t i = band_start(j, implicit->upper);
                 i < band_end(implicit, j, implicit->lower); i++) {
                double slope = (moved[i] - rates[i]) * scale;
                if (isnan(slope)) slope = 0; /* the nudge has left the domain */
                implicit->jacobian[i * implicit->stride + j] = slope;
                sum += fabs(slope);
            }
            norm = fmax(norm, sum);
        }
    }
    /* The time's own rounding, against the curvature within a step. */
    double step = fmin(solver->proposal, solver->system->max_step);
    double later = solver->start + fmax(sqrt(DBL_EPSILON * (solver->start + step) * step),
                                        4 * DBL_EPSILON * solver->start);
    memcpy(values, solver->y, count * sizeof *values);
    solver_rates(solver, later, moved);
    for (size_t i = 0; i < count; i++)
        implicit->drift[i] = (moved[i] - rates[i]) / (later - solver->start);
    return norm;
}

static void exchange(double *first, double *second) {
    double kept = *first;
    *first = *second;
    *second = kept;
}

/* LU of shift * I - J. The diagonal keeps the pivots' inverses. */
static void factorize(Implicit *implicit, double shift) {
    size_t stride = implicit->stride;
    double *factors = implicit->factors;
    for (size_t i = 0; i < implicit->count * (stride + 1); i++) factors[i] = -implicit->jacobian[i];
    for (size_t i = 0; i < implicit->count; i++) factors[i * stride + i] += shift;
    for (size_t k = 0; k < implicit->count; k++) {
        size_t rows = band_end(implicit, k, implicit->lower);
        size_t columns = band_end(implicit, k, implicit->lower + implicit->upper);
        size_t pivot = k;
        for (size_t i = k + 1; i < rows; i++)
            if (fabs(factors[i * stride + k]) > fabs(factors[pivot * stride + k])) pivot = i;
        implicit->pivots[k] = pivot;
        double *top = factors + k * stride;
        for (size_t j = k; pivot != k && j < columns; j++)
            exchange(&top[j], &factors[pivot * stride + j]);
        top[k] = 1 / top[k];
        for (size_t i = k + 1; i < rows; i++) {
            double *row = factors + i * stride;
            double multiple = row[k] *= top[k];
            for (size_t j = k + 1; multiple != 0 && j < columns; j++) row[j] -= multiple * top[j];
        }
    }
}

void solve_implicit(const Solver *solver, double *x) {
    const Implicit *implicit = solver->implicit;
    const double *factors = implicit->factors;
    size_t stride = implicit->stride;
    for (size_t k = 0; k < implicit->count; k++) {
        exchange(&x[k], &x[implicit->pivots[k]]);
        size_t rows = band_end(implicit, k, implicit->lower);
        for (size_t i = k + 1; i < rows; i++) x[i] -= factors[i * stride + k] * x[k];
    }
    for (size_t k = implicit->count; k--;) {
        const double *row = factors + k * stride;
        size_t columns = band_end(implicit, k, implicit->lower + implicit->upper);
        double sum = x[k];
        for (size_t j = k + 1; j < columns; j++) sum -= row[j] * x[j];
        x[k] = sum * row[k];
    }
}

double response_time(const Solver *solver, size_t state) {
    const Implicit *implicit = solver->implicit;
    return 1 / (1 / solver->size + fabs(implicit->jacobian[state * implicit->stride + state]));
}

static double weigh(double *const *increments, const double *by, int count, size_t i) {
    double sum = 0;
    for (int j = 0; j < count; j++) sum += by[j] * increments[j][i];
    return sum;
}

/* A stiff state that follows a slow one is right at the end of any step, however long, so the
 * pair's estimate says nothing of the dense output. Its defect within the step does. */
static double measure_defect(Solver *solver, double *defect) {
    static const double share = 0.4;
    double *values = solver->frame + FIRST_STATE;
    for (size_t i = 0; i < solver->count; i++) values[i] = quartic_at(solver->dense[i], share);
    solver_rates(solver, solver->start + share * solver->size, defect);
    for (size_t i = 0; i < solver->count; i++) {
        const double *c = solver->dense[i];
        defect[i] -= (c[1] + share * (2 * c[2] + share * 3 * c[3])) / solver->size;
    }
    solve_implicit(solver, defect);
    return judge_errors(solver, defect);
}

double try_rosenbrock(Solver *solver) {
    Implicit *implicit = solver->implicit;
    double **increments = solver->stages + 1;
    double *values = solver->frame + FIRST_STATE;
    double size = solver->size;
    size_t count = solver->count;
    factorize(implicit, 1 / (diagonal * size));
    memcpy(increments[0], solver->stages[0], count * sizeof *values);
    for (int stage = 0; stage < STAGES; stage++) {
        double *increment = increments[stage];
        for (size_t i = 0; i < count; i++)
            solver->next[i] = values[i] =
                solver->y[i] + weigh(increments, weights[stage], stage, i);
        if (stage) solver_rates(solver, solver->start + shares[stage] * size, increment);
        for (size_t i = 0; i < count; i++)
            increment[i] += weigh(increments, couplings[stage], stage, i) / size +
                            size * drifts[stage] * implicit->drift[i];
        solve_implicit(solver, increment);
    }
    for (size_t i = 0; i < count; i++) {
        solver->next[i] += increments[STAGES - 1][i];
        double a = weigh(increments, dense_weights[0], STAGES - 1, i);
        double b = weigh(increments, dense_weights[1], STAGES - 1, i);
        set_dense(solver, i, solver->next[i] - solver->y[i] + a, a, b, 0);
    }
    double error = judge_errors(solver, increments[STAGES - 1]);
    if (!(error <= 1)) return error;
    double defect = measure_defect(solver, increments[0]);
    return error > defect ? error : defect;
}
