#include "models/mission/crossing.h"

/* In metres: more than the rounding of a position. */
#define ROUNDING 1e-3

enum { HALVINGS = 12 };

typedef struct Pair {
    OrrVector offset;
    OrrVector drift;
    double distance;
    double acceleration; /* a bound */
} Pair;

/* The distance cannot fall faster than its present rate and the acceleration allow. */
static double time_outside(const Pair *pair, double gap) {
    double closing = -orr_dot(pair->offset, pair->drift) / pair->distance;
    double root = sqrt(closing * closing + 2 * pair->acceleration * gap);
    if (closing > 0) return 2 * gap / (closing + root);
    return pair->acceleration > 0 ? (root - closing) / pair->acceleration : INFINITY;
}

/* The greatest possible distance is convex in time. So it is within the range all the way to any
 * time at which it is. */
static double time_inside(const Pair *pair, double range, double most) {
    double square = orr_dot(pair->drift, pair->drift);
    double along = orr_dot(pair->offset, pair->drift);
    double room = range * range - pair->distance * pair->distance;
    double time = fmin(most, sqrt(2 * range / pair->acceleration));
    if (square > 0) time = fmin(time, (sqrt(along * along + square * room) - along) / square);
    if (isinf(time)) return time;
    time *= 0.97;
    for (int i = 0; i < HALVINGS; i++) {
        double furthest = orr_length(orr_plus(pair->offset, orr_times(pair->drift, time)));
        if (furthest + pair->acceleration * time * time / 2 <= range) return time;
        time /= 2;
    }
    return 0;
}

Outlook foresee_crossing(OrrMotion first, OrrMotion second, double time, double range) {
    OrrKinematics one = orr_motion_at(first, time);
    OrrKinematics other = orr_motion_at(second, time);
    OrrMotionBounds first_bounds = orr_motion_bounds(first, time);
    OrrMotionBounds second_bounds = orr_motion_bounds(second, time);
    Pair pair = {orr_minus(other.position, one.position), orr_minus(other.velocity, one.velocity),
                 .acceleration = first_bounds.acceleration + second_bounds.acceleration};
    pair.distance = orr_length(pair.offset);

    Outlook outlook = {pair.distance <= range};
    double most = fmin(first_bounds.until, second_bounds.until) - time;
    double speed = first_bounds.speed + second_bounds.speed;
    double gap = fabs(pair.distance - range) - ROUNDING;
    if (speed == 0) {
        outlook.steady = most;
    } else if (gap > 0) {
        double by_course =
            outlook.inside ? time_inside(&pair, range - ROUNDING, most) : time_outside(&pair, gap);
        outlook.steady = fmin(fmax(gap / speed, by_course), most);
    }
    return outlook;
}
