#include "results/course.h"

#include <orrery/geo.h>

/* Over a pole the longitude jumps, however short the step. */
enum { DEEPEST = 20 };

/* A step that spans no more degrees than this strays about 100 m from the great circle. */
static const double widest_step = 1;

static OrrVector direction_of(Fix fix) {
    double latitude = fix.latitude * ORR_DEGREE;
    double longitude = fix.longitude * ORR_DEGREE;
    return (OrrVector){cos(latitude) * cos(longitude), cos(latitude) * sin(longitude),
                       sin(latitude)};
}

static Fix blend(Fix from, Fix to, double share) {
    return (Fix){from.longitude, from.latitude + share * (to.latitude - from.latitude),
                 from.altitude + share * (to.altitude - from.altitude),
                 from.time + share * (to.time - from.time)};
}

Fix fix_between(Fix from, Fix to, double share) {
    OrrVector first = direction_of(from);
    OrrVector last = direction_of(to);
    double angle = atan2(orr_length(orr_cross(first, last)), orr_dot(first, last));
    Fix fix = blend(from, to, share);
    if (angle == 0) return fix;
    OrrVector at =
        orr_plus(orr_times(first, sin((1 - share) * angle)), orr_times(last, sin(share * angle)));
    fix.longitude = atan2(at.y, at.x) / ORR_DEGREE;
    fix.latitude = atan2(at.z, hypot(at.x, at.y)) / ORR_DEGREE;
    return fix;
}

static bool step_to(Course *course, Fix from, Fix to) {
    if (fabs(to.longitude - from.longitude) <= 180) return ARRAY_PUSH(course, to);
    double edge = copysign(180, from.longitude);
    double before = fabs(edge - from.longitude);
    double after = fabs(edge + to.longitude);
    Fix cut = blend(from, to, before > 0 ? before / (before + after) : 0);
    cut.longitude = edge;
    if (!ARRAY_PUSH(course, cut)) return false;
    cut.longitude = -edge;
    cut.begins = true;
    return ARRAY_PUSH(course, cut) && ARRAY_PUSH(course, to);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST deep */
static bool follow(Course *course, Fix from, Fix to, int depth) {
    double eastward = fabs(remainder(to.longitude - from.longitude, 360));
    if (depth == DEEPEST || fmax(eastward, fabs(to.latitude - from.latitude)) <= widest_step)
        return step_to(course, from, to);
    Fix middle = fix_between(from, to, 0.5);
    return follow(course, from, middle, depth + 1) && follow(course, middle, to, depth + 1);
}

bool course_extend(Course *course, Fix to) {
    to.longitude = remainder(to.longitude, 360);
    to.begins = course->count == 0;
    if (to.begins) return ARRAY_PUSH(course, to);
    return follow(course, course->items[course->count - 1], to, 0);
}
