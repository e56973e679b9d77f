#include "models/mission/kalman.h"

#include "models/mission/places.h"

enum { SIZE = 6 };

/* A sensor without errors would leave a covariance that cannot be inverted. */
#define LEAST_VARIANCE 1e-4

#define CURVING_SPEED 1500.0

/* A target may turn right round at once, or gain this much speed each second. */
#define HARDEST_ACCELERATION 30.0

/* The surprise of a plot is chi-squared with 4 degrees of freedom, so it passes these by chance 4
 * times in 10, once in 11 and once in 20,000. Two tracks have 6, and pass the last once in 25,000.
 */
#define USUAL_SURPRISE 4.0
#define HIGH_SURPRISE 8.0
#define TURN_SURPRISE 25.0
#define DISAGREEMENT 30.0

typedef struct State {
    double at[SIZE];
} State;

static State state_of(OrrVector position, OrrVector velocity) {
    return (State){{position.x, position.y, position.z, velocity.x, velocity.y, velocity.z}};
}

static State difference(const OrrKinematics *first, const OrrKinematics *second) {
    return state_of(orr_minus(first->position, second->position),
                    orr_minus(first->velocity, second->velocity));
}

static void shift(OrrKinematics *estimate, const State *by, double factor) {
    const double *at = by->at;
    estimate->position =
        orr_plus(estimate->position, orr_times((OrrVector){at[0], at[1], at[2]}, factor));
    estimate->velocity =
        orr_plus(estimate->velocity, orr_times((OrrVector){at[3], at[4], at[5]}, factor));
}

static double inner(const State *first, const State *second) {
    double sum = 0;
#pragma GCC unroll 6
    for (int i = 0; i < SIZE; i++) sum += first->at[i] * second->at[i];
    return sum;
}

/* The matrix is symmetric, so its rows can be added up. Only the first `used` weights count. */
static inline State apply(const OrrCovariance *matrix, const State *weights, int used) {
    State result = {0};
    for (int row = 0; row < used; row++)
        for (int i = 0; i < SIZE; i++) result.at[i] += matrix->at[row][i] * weights->at[row];
    return result;
}

/* Plots and fixes */

Plot plot_of(const OrrScan *scan, const OrrDetection *detection) {
    const OrrSensorErrors *errors = &scan->errors;
    /* An error in direction makes the target seem nearer along the true one. */
    double angular = errors->angle * errors->angle;
    double range = detection->range * (1 + angular);
    double across = range * range * angular;
    return (Plot){orr_plus(scan->sensor.position, orr_times(detection->direction, range)),
                  axes_around(detection->direction),
                  errors->range * errors->range + 5 * across * angular + LEAST_VARIANCE,
                  across + LEAST_VARIANCE,
                  detection->range_rate,
                  errors->range_rate * errors->range_rate + LEAST_VARIANCE};
}

Fix fix_of_plot(const Plot *plot) {
    Fix fix = {plot->position};
    const double axis[3] = {plot->axes.x.x, plot->axes.x.y, plot->axes.x.z};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            fix.spread[i][j] = (plot->along - plot->across) * (axis[i] * axis[j]);
        fix.spread[i][i] += plot->across;
    }
    return fix;
}

static double predicted_spread(const OrrCovariance *covariance, int i, int j, double elapsed) {
    const double(*at)[SIZE] = covariance->at;
    return at[i][j] + elapsed * (at[i][j + 3] + at[i + 3][j] + elapsed * at[i + 3][j + 3]);
}

/* What is very fast follows the earth's curve, as a satellite does. For all else that is far less
 * than a manoeuvre. */
static OrrKinematics coast(OrrKinematics state, double elapsed) {
    OrrKinematics later = {orr_plus(state.position, orr_times(state.velocity, elapsed)),
                           state.velocity};
    if (orr_dot(state.velocity, state.velocity) < CURVING_SPEED * CURVING_SPEED) return later;
    OrrVector spin = orr_times(orr_cross(state.position, state.velocity),
                               1 / orr_dot(state.position, state.position));
    OrrVector change = orr_times(state.position, -orr_dot(spin, spin) * elapsed);
    return (OrrKinematics){orr_plus(later.position, orr_times(change, elapsed / 2)),
                           orr_plus(later.velocity, change)};
}

Fix fix_of_track(const OrrTrack *track, double elapsed) {
    Fix fix = {coast(track->estimate, elapsed).position};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            fix.spread[i][j] = predicted_spread(&track->covariance, i, j, elapsed);
        fix.spread[i][i] += track->drift * elapsed * elapsed * elapsed / 3;
    }
    return fix;
}

static double squared_swerve(const OrrTrack *track, double elapsed) {
    double speed = orr_dot(track->estimate.velocity, track->estimate.velocity);
    double gained = HARDEST_ACCELERATION * HARDEST_ACCELERATION * elapsed * elapsed;
    return speed > gained ? speed : gained;
}

/* Turning back takes it twice its way from where it is expected, which is 4.5 deviations. */
double turn_variance(const OrrTrack *track, double elapsed) {
    return squared_swerve(track, elapsed) * elapsed * elapsed * 0.2;
}

double separation(const Fix *first, const Fix *second, double slack, double *determinant) {
    OrrVector rows[3];
    for (int i = 0; i < 3; i++) {
        const double *one = first->spread[i];
        const double *other = second->spread[i];
        rows[i] = (OrrVector){one[0] + other[0], one[1] + other[1], one[2] + other[2]};
    }
    rows[0].x += slack;
    rows[1].y += slack;
    rows[2].z += slack;
    OrrAxes cofactors = {orr_cross(rows[1], rows[2]), orr_cross(rows[2], rows[0]),
                         orr_cross(rows[0], rows[1])};
    OrrVector offset = orr_minus(first->position, second->position);
    *determinant = orr_dot(rows[0], cofactors.x);
    return orr_dot(offset, orr_into_axes(&cofactors, offset)) / *determinant;
}

bool fits_a_turn(const OrrTrack *track, double elapsed, const Plot *plot,
                 const OrrKinematics *sensor, double gate) {
    Fix expected = fix_of_track(track, elapsed);
    OrrVector velocity = track->estimate.velocity;
    OrrVector sight = orr_minus(expected.position, sensor->position);
    OrrVector direction = unit_of(sight);
    double before = orr_dot(direction, velocity);
    double after = plot->range_rate + orr_dot(plot->axes.x, sensor->velocity);
    double along = fabs(after - before) * elapsed;

    const double axis[3] = {direction.x, direction.y, direction.z};
    double variance = plot->along;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) variance += axis[i] * expected.spread[i][j] * axis[j];
    double surprise = distance_between(plot->position, sensor->position) - orr_length(sight);
    if (fabs(surprise) > along + gate * sqrt(variance)) return false;

    double square = orr_dot(velocity, velocity);
    double across = sqrt(fmax(square - before * before, 0)) + sqrt(fmax(square - after * after, 0));
    double way = along + (across + HARDEST_ACCELERATION * elapsed / 2) * elapsed;
    Fix seen = fix_of_plot(plot);
    double ignored;
    return separation(&expected, &seen, way * way / (gate * gate), &ignored) <= gate * gate;
}

/* Filtering */

static void predict_covariance(OrrCovariance *covariance, double drift, double elapsed) {
    double(*at)[SIZE] = covariance->at;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) at[i][j] = predicted_spread(covariance, i, j, elapsed);
    for (int i = 0; i < 3; i++) {
        at[i][i] += drift * elapsed * elapsed * elapsed / 3;
        at[i][i + 3] += drift * elapsed * elapsed / 2;
        for (int j = 0; j < 3; j++) at[j + 3][i] = at[i][j + 3] += elapsed * at[i + 3][j + 3];
    }
    for (int i = 3; i < SIZE; i++) at[i][i] += drift * elapsed;
}

void predict_estimate(OrrTrack *track, bool splits, double elapsed) {
    track->estimate = coast(track->estimate, elapsed);
    predict_covariance(&track->covariance, track->drift, elapsed);
    if (splits) predict_covariance(&track->shared, track->drift, elapsed);
}

/* What is left of an error that the measurement does not share, after an update with this gain. */
static void pass_on(OrrCovariance *shared, const State *gain, const State *sensitivity) {
    State seen = apply(shared, sensitivity, SIZE);
    double variance = inner(sensitivity, &seen);
    for (int i = 0; i < SIZE; i++) {
        for (int j = 0; j < SIZE; j++)
            shared->at[i][j] += variance * (gain->at[i] * gain->at[j]) -
                                (gain->at[i] * seen.at[j] + gain->at[j] * seen.at[i]);
    }
}

/* One measured number, which changes with the first `used` parts of the state. Returns the
 * squared surprise in units of its variance. */
static inline double observe(OrrTrack *track, bool splits, const State *sensitivity, int used,
                             double surprise, double variance) {
    State seen = apply(&track->covariance, sensitivity, used);
    double weight = 1 / (inner(sensitivity, &seen) + variance);
    shift(&track->estimate, &seen, surprise * weight);
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++)
            track->covariance.at[i][j] -= seen.at[i] * seen.at[j] * weight;
    if (splits) {
        for (int i = 0; i < SIZE; i++) seen.at[i] *= weight;
        pass_on(&track->shared, &seen, sensitivity);
    }
    return surprise * surprise * weight;
}

/* The range rate is not linear in the state. What its tangent leaves out counts as noise, which
 * matters while a track is young or near. */
static double observe_range_rate(OrrTrack *track, bool splits, const Plot *plot,
                                 const OrrKinematics *sensor) {
    OrrVector offset = orr_minus(track->estimate.position, sensor->position);
    OrrVector drift = orr_minus(track->estimate.velocity, sensor->velocity);
    double nearness = 1 / (orr_length(offset) + 1);
    OrrVector direction = unit_of(offset);
    double rate = orr_dot(direction, drift);
    OrrVector sideways = orr_minus(drift, orr_times(direction, rate));
    State sensitivity = state_of(orr_times(sideways, nearness), direction);
    const double(*at)[SIZE] = track->covariance.at;
    double blur = position_variance(&track->covariance) * nearness * nearness;
    double curvature = blur * (at[3][3] + at[4][4] + at[5][5] + blur * orr_dot(drift, drift));
    return observe(track, splits, &sensitivity, SIZE, plot->range_rate - rate,
                   plot->range_rate_variance + curvature);
}

/* A target whose range rate shows it to be faster than expected may be that fast sideways too. */
void begin_estimate(const Filter *filter, OrrTrack *track, const Plot *plot,
                    const OrrKinematics *sensor, double max_speed) {
    double radial = fabs(plot->range_rate + orr_dot(plot->axes.x, sensor->velocity));
    double speed_deviation = fmax(max_speed / 2, radial);
    track->drift = filter->drift;
    Fix fix = fix_of_plot(plot);
    track->estimate = (OrrKinematics){plot->position};
    track->covariance = track->shared = (OrrCovariance){0};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) track->covariance.at[i][j] = fix.spread[i][j];
        track->covariance.at[i + 3][i + 3] = speed_deviation * speed_deviation;
        track->shared.at[i + 3][i + 3] = speed_deviation * speed_deviation;
    }
    observe_range_rate(track, true, plot, sensor);
}

/* Returns how surprising the plot was. */
static double take_plot(OrrTrack *track, bool splits, const Plot *plot,
                        const OrrKinematics *sensor) {
    const OrrVector axes[] = {plot->axes.x, plot->axes.y, plot->axes.z};
    double total = 0;
    for (int i = 0; i < 3; i++) {
        State sensitivity = state_of(axes[i], (OrrVector){0});
        double surprise = orr_dot(axes[i], orr_minus(plot->position, track->estimate.position));
        total += observe(track, splits, &sensitivity, 3, surprise, i ? plot->across : plot->along);
    }
    return total + observe_range_rate(track, splits, plot, sensor);
}

void update_estimate(const Filter *filter, OrrTrack *track, double elapsed, const Plot *plot,
                     const OrrKinematics *sensor, bool adapts) {
    OrrTrack before;
    size_t size = filter->splits ? sizeof before : offsetof(OrrTrack, shared);
    memcpy(&before, track, size);
    for (;;) {
        predict_estimate(track, filter->splits, elapsed);
        double surprise = take_plot(track, filter->splits, plot, sensor);
        bool raised = track->drift > filter->drift;
        if (raised && surprise < USUAL_SURPRISE)
            track->drift = fmax(track->drift / 4, filter->drift);
        if (!(adapts && surprise > (raised ? HIGH_SURPRISE : TURN_SURPRISE))) return;
        double most = squared_swerve(&before, elapsed + 1) / (elapsed + 1);
        if (!(before.drift < most)) return;
        before.drift = fmin(fmax(4 * before.drift, most / 4096), most);
        memcpy(track, &before, size);
    }
}

/* Solving */

/* A symmetric matrix as L D L', with the inverse of D on the diagonal and L below it. */
static inline OrrCovariance factorize(const OrrCovariance *matrix) {
    OrrCovariance factors = *matrix;
    double(*at)[SIZE] = factors.at;
#pragma GCC unroll 6
    for (int k = 0; k < SIZE; k++) {
        at[k][k] = 1 / at[k][k];
#pragma GCC unroll 6
        for (int i = k + 1; i < SIZE; i++) {
            at[i][k] = at[k][i] * at[k][k];
#pragma GCC unroll 6
            for (int j = i; j < SIZE; j++) at[i][j] -= at[i][k] * at[k][j];
        }
    }
    return factors;
}

static inline State eliminate(const OrrCovariance *factors, State right) {
#pragma GCC unroll 6
    for (int i = 1; i < SIZE; i++) {
#pragma GCC unroll 6
        for (int j = 0; j < i; j++) right.at[i] -= factors->at[i][j] * right.at[j];
    }
    return right;
}

static State solve(const OrrCovariance *factors, State right) {
    State result = eliminate(factors, right);
    for (int i = SIZE - 1; i >= 0; i--) {
        result.at[i] *= factors->at[i][i];
        for (int j = i + 1; j < SIZE; j++) result.at[i] -= factors->at[j][i] * result.at[j];
    }
    return result;
}

static inline double normalized_square(const OrrCovariance *covariance, State offset) {
    OrrCovariance factors = factorize(covariance);
    State error = eliminate(&factors, offset);
    double sum = 0;
    for (int i = 0; i < SIZE; i++) sum += error.at[i] * error.at[i] * factors.at[i][i];
    return sum;
}

double orr_normalized_error(const OrrTrack *track, OrrKinematics truth) {
    return normalized_square(&track->covariance, difference(&track->estimate, &truth));
}

/* Fusing */

static OrrCovariance add(const OrrCovariance *first, const OrrCovariance *second, double factor) {
    OrrCovariance sum;
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++) sum.at[i][j] = first->at[i][j] + factor * second->at[i][j];
    return sum;
}

bool estimates_agree(const OrrTrack *track, const OrrTrack *other) {
    OrrCovariance sum = add(&track->covariance, &other->covariance, 1);
    return normalized_square(&sum, difference(&track->estimate, &other->estimate)) <= DISAGREEMENT;
}

static State row_of(const OrrCovariance *matrix, int row) {
    State state;
    memcpy(state.at, matrix->at[row], sizeof state.at);
    return state;
}

/* Adds weights * matrix * weights' to a symmetric sum. */
static void add_transformed(OrrCovariance *sum, const State weights[SIZE],
                            const OrrCovariance *matrix) {
    for (int i = 0; i < SIZE; i++) {
        State partial = apply(matrix, &weights[i], SIZE);
        for (int j = 0; j <= i; j++) sum->at[j][i] = sum->at[i][j] += inner(&partial, &weights[j]);
    }
}

/* Whatever their correlation, two shared errors are covered by independent ones that are larger by
 * 1 / share and 1 / (1 - share). Gives the rows of the gain, and returns the position's variance.
 */
static double find_gain(const OrrTrack *track, const OrrTrack *other, double share, int rows,
                        State gain[SIZE]) {
    OrrCovariance first = add(&track->covariance, &track->shared, 1 / share - 1);
    OrrCovariance second = add(&other->covariance, &other->shared, 1 / (1 - share) - 1);
    OrrCovariance total = add(&first, &second, 1);
    OrrCovariance factors = factorize(&total);
    double variance = 0;
    for (int i = 0; i < rows; i++) {
        gain[i] = solve(&factors, row_of(&first, i));
        State column = row_of(&second, i);
        if (i < 3) variance += inner(&gain[i], &column);
    }
    return variance;
}

static double best_share(const OrrTrack *track, const OrrTrack *other) {
    static const double shares[] = {0.5, 0.25, 0.75, 0.08, 0.92, 0.01, 0.99};
    double best = shares[0];
    double least = INFINITY;
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) {
        State gain[SIZE];
        double variance = find_gain(track, other, shares[i], 3, gain);
        if (!(variance < least)) continue;
        least = variance;
        best = shares[i];
    }
    return best;
}

void fuse_estimates(OrrTrack *track, const OrrTrack *other) {
    double share = best_share(track, other);
    State gain[SIZE];
    State rest[SIZE];
    State change;
    State offset = difference(&other->estimate, &track->estimate);
    find_gain(track, other, share, SIZE, gain);
    for (int i = 0; i < SIZE; i++) {
        change.at[i] = inner(&gain[i], &offset);
        for (int j = 0; j < SIZE; j++) rest[i].at[j] = (i == j) - gain[i].at[j];
    }
    shift(&track->estimate, &change, 1);

    const OrrCovariance zero = {0};
    OrrCovariance parts[] = {
        add(&zero, &track->shared, 1 / share), add(&zero, &other->shared, 1 / (1 - share)),
        add(&track->covariance, &track->shared, -1), add(&other->covariance, &other->shared, -1)};
    track->shared = zero;
    add_transformed(&track->shared, rest, &parts[0]);
    add_transformed(&track->shared, gain, &parts[1]);
    track->covariance = track->shared;
    add_transformed(&track->covariance, rest, &parts[2]);
    add_transformed(&track->covariance, gain, &parts[3]);
}
