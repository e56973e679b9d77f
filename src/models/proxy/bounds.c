/* Bounds on a motion, from which its future can be foreseen without following it. */
#include <orrery/proxy.h>

/* Well under the ellipsoid's least radius of curvature, which leaves room for a leg's uneven pace.
 */
#define TIGHTEST_RADIUS 5.5e6

static double leg_acceleration(const OrrSegment *segment, const OrrLeg *leg) {
    double lowest = fmin(fmin(leg->height, leg->height + leg->climb), 0);
    return segment->speed * segment->speed / (TIGHTEST_RADIUS + lowest);
}

/* A rhumb line turns no more sharply than the smallest parallel that it meets. */
static double rhumb_line_acceleration(const OrrSegment *segment) {
    double level = leg_acceleration(segment, &segment->rhumb_line.leg);
    if (segment->rhumb_line.eastward == 0) return level;
    double first = segment->rhumb_line.latitude;
    return level / fmax(fmin(cos(first), cos(first + segment->rhumb_line.northward)), 1e-15);
}

static double greatest_acceleration(const OrrSegment *segment) {
    switch (segment->kind) {
    case ORR_SEGMENT_GREAT_CIRCLE:
        return leg_acceleration(segment, &segment->great_circle.leg);
    case ORR_SEGMENT_RHUMB_LINE:
        return rhumb_line_acceleration(segment);
    case ORR_SEGMENT_LOITER:
        return 1.001 * segment->speed * fabs(segment->loiter.rate);
    case ORR_SEGMENT_ACCELERATED:
        return 1.001 * orr_length(segment->straight.acceleration);
    default:
        return 0;
    }
}

OrrMotionBounds orr_motion_bounds(OrrMotion motion, double time) {
    const OrrSegment *segment = orr_segment_in_force(motion, time);
    bool is_last = segment == motion.segments + motion.count - 1;
    double next = is_last ? INFINITY : segment[1].start;
    if (time < segment->start) return (OrrMotionBounds){segment->start};
    if (time >= segment->end) return (OrrMotionBounds){next};
    return (OrrMotionBounds){fmin(segment->end, next), 1.0001 * segment->speed,
                             greatest_acceleration(segment)};
}
