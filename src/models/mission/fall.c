#include "models/mission/weapon.h"

#define GRAVITY 9.80665

Fall plan_fall(const Flying *flying, OrrKinematics from, OrrKinematics target, double now) {
    OrrVector up = orr_east_north_up(orr_geodetic(target.position)).axes.z;
    OrrVector offset = orr_minus(target.position, from.position);
    double climb = orr_dot(from.velocity, up);
    double square = climb * climb - 2 * GRAVITY * orr_dot(offset, up);
    double time = (climb + sqrt(square)) / GRAVITY;
    Fall fall = {orr_straight_segment(from.position, (OrrVector){0}, now, 0), INFINITY};
    if (!(time > 0)) return fall;

    /* What it would miss by if it did not steer. */
    OrrVector gap = orr_plus(offset, orr_times(orr_minus(target.velocity, from.velocity), time));
    gap = orr_minus(gap, orr_times(up, orr_dot(gap, up)));
    double wanted = 2 * orr_length(gap) / (time * time);
    double sideways = fmin(wanted, flying->steering);
    OrrVector acceleration = orr_minus(orr_times(unit_of(gap), sideways), orr_times(up, GRAVITY));
    fall.segment = orr_accelerated_segment(from, acceleration, now, time);
    if (fall.segment.speed <= flying->speed) fall.miss = (wanted - sideways) * time * time / 2;
    return fall;
}
