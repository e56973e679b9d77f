/* Random ways over the globe, many of them at the antimeridian and the poles. */
#include "testing.h"

#include "base/hash.h"
#include "results/course.h"

#include <orrery/geo.h>

#include <stdlib.h>

/* Between -limit and limit; often on one of them, or very near. */
static double angle(uint64_t *draws, double limit) {
    uint64_t bits = hash_pair(7, ++*draws);
    double share = (double)(bits >> 11) * 0x1p-53;
    const double sizes[] = {1, 1 - 1e-4 * share, share, share};
    return (bits & 4 ? limit : -limit) * sizes[bits & 3];
}

static OrrVector direction(double longitude, double latitude) {
    return orr_east_north_up((OrrGeodetic){latitude * ORR_DEGREE, longitude * ORR_DEGREE}).axes.z;
}

static double radians_between(OrrVector a, OrrVector b) {
    return atan2(orr_length(orr_cross(a, b)), orr_dot(a, b));
}

static void check_course(const Course *course, OrrVector first, OrrVector last) {
    double length = 0;
    for (size_t i = 1; i < course->count; i++) {
        Fix from = course->items[i - 1];
        Fix to = course->items[i];
        assert_true(fabs(to.longitude) <= 180 && fabs(to.latitude) <= 90 && to.time >= from.time);
        if (to.begins) {
            assert_true(fabs(to.longitude) == 180 && to.longitude == -from.longitude);
            assert_true(i >= 2 && !from.begins && i + 1 < course->count);
            continue;
        }
        assert_true(fabs(to.longitude - from.longitude) <= 1 + 1e-9 || fabs(to.latitude) > 89.99);
        OrrVector middle =
            direction((from.longitude + to.longitude) / 2, (from.latitude + to.latitude) / 2);
        length += radians_between(direction(from.longitude, from.latitude), middle) +
                  radians_between(middle, direction(to.longitude, to.latitude));
    }
    assert_true(fabs(length - radians_between(first, last)) < 1e-4);
}

static void a_course_is_as_long_as_its_great_circle(void **state) {
    (void)state;
    uint64_t draws = 0;
    for (int i = 0; i < 1000; i++) {
        Fix ends[2] = {{.time = 0}, {.time = 1}};
        Course course = {0};
        for (int k = 0; k < 2; k++) {
            ends[k].longitude = angle(&draws, 180);
            ends[k].latitude = angle(&draws, 90);
            assert_true(course_extend(&course, ends[k]));
        }
        OrrVector first = direction(ends[0].longitude, ends[0].latitude);
        OrrVector last = direction(ends[1].longitude, ends[1].latitude);

        /* Antipodes have no one great circle, but must not run away either. */
        assert_true(course.count < 3000);
        if (radians_between(first, last) < ORR_PI - 1e-6) check_course(&course, first, last);
        free(course.items);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_course_is_as_long_as_its_great_circle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
