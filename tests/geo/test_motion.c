/* Motion segments: their ends, speeds and headings, on random legs and on awkward ones. */
#include "../base/expect.h"

#include <orrery/geo.h>

#define PLACE(latitude, longitude, height)                                                         \
    ((OrrGeodetic){(latitude)*ORR_DEGREE, (longitude)*ORR_DEGREE, height})

typedef bool MakeLeg(OrrGeodetic from, OrrGeodetic to, double speed, double start,
                     OrrSegment *segment, OrrError *error);

static double gap(OrrVector a, OrrVector b) { return orr_length(orr_minus(a, b)); }

static OrrSegment leg(MakeLeg *make, OrrGeodetic from, OrrGeodetic to) {
    OrrSegment segment;
    OrrError error;
    if (!make(from, to, 250, 100, &segment, &error)) fail_msg("%s", error.message);
    return segment;
}

static double length_of(OrrSegment segment) {
    return segment.speed * (segment.end - segment.start);
}

static double time_within(const OrrSegment *segment, int step) {
    return segment->start + (segment->end - segment->start) * (step + 0.01) / 20.02;
}

static double heading_of(OrrKinematics state) {
    OrrLocalFrame frame = orr_east_north_up(orr_geodetic(state.position));
    OrrVector local = orr_into_axes(&frame.axes, state.velocity);
    return atan2(local.x, local.y);
}

/* The speed is the stated one, and the velocity is the derivative of the position. */
static void check_steady(const OrrSegment *segment) {
    for (int step = 0; step <= 20; step++) {
        double time = time_within(segment, step);
        OrrVector velocity = orr_segment_at(segment, time).velocity;
        expect_near("speed", orr_length(velocity) / segment->speed, 1, 1e-6);
        if (segment->end - segment->start < 100) continue;
        OrrVector moved = orr_minus(orr_segment_at(segment, time + 0.01).position,
                                    orr_segment_at(segment, time - 0.01).position);
        expect_near("velocity", gap(orr_times(moved, 50), velocity), 0, 1e-3);
    }
}

static OrrSegment check_leg(MakeLeg *make, OrrGeodetic from, OrrGeodetic to) {
    OrrSegment segment = leg(make, from, to);
    OrrKinematics before = orr_segment_at(&segment, 0);
    OrrKinematics after = orr_segment_at(&segment, segment.end + 5);
    expect_near("start", gap(before.position, orr_geocentric(from)), 0, 1e-3);
    expect_near("end", gap(after.position, orr_geocentric(to)), 0, 1e-3);
    assert_true(orr_length(before.velocity) == 0 && orr_length(after.velocity) == 0);
    if (segment.end == segment.start) return segment;
    check_steady(&segment);
    OrrVector middle = orr_segment_at(&segment, (segment.start + segment.end) / 2).position;
    expect_near("height", orr_geodetic(middle).height, (from.height + to.height) / 2, 1e-6);
    return segment;
}

static OrrGeodetic random_place(unsigned short seed[3], double ceiling) {
    double latitude = asin(2 * erand48(seed) - 1);
    double longitude = ORR_PI * (2 * erand48(seed) - 1);
    return (OrrGeodetic){latitude, longitude, ceiling * erand48(seed)};
}

TEST(random_legs_keep_their_speed_while_they_climb) {
    unsigned short seed[3] = {1};
    for (int i = 0; i < 600; i++) {
        double ceiling = i % 3 == 0 ? 2e6 : 15e3;
        OrrGeodetic from = random_place(seed, ceiling);
        OrrGeodetic to = random_place(seed, ceiling);
        check_leg(orr_great_circle_segment, from, to);
        check_leg(orr_rhumb_line_segment, from, to);
    }
}

TEST(legs_cross_the_poles_and_the_date_line) {
    const OrrGeodetic ends[][2] = {
        {PLACE(80, 10, 0), PLACE(80, -170, 9e3)},     {PLACE(90, 0, 0), PLACE(-10, 55, 0)},
        {PLACE(20, 33, 0), PLACE(-90, 120, 0)},       {PLACE(10, 179, 0), PLACE(10, -179, 0)},
        {PLACE(89.999, 0, 0), PLACE(89.999, 170, 0)}, {PLACE(-89, 0, 0), PLACE(89, 170, 0)},
        {PLACE(0, 0, 0), PLACE(0.001, 179.999, 0)},   {PLACE(45, 7, 0), PLACE(45, 7, 8e3)},
        {PLACE(45, 7, 5), PLACE(45, 7, 5)},           {PLACE(45, 7, 0), PLACE(45.000001, 7, 3e3)},
        {PLACE(60, 0, 0), PLACE(60 + 1e-11, 90, 0)},  {PLACE(90, 0, 0), PLACE(90, 77, 0)},
        {PLACE(89.9999999, 0, 0), PLACE(0, 90, 0)}};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++) {
        check_leg(orr_great_circle_segment, ends[i][0], ends[i][1]);
        check_leg(orr_rhumb_line_segment, ends[i][0], ends[i][1]);
    }
    assert_true(length_of(leg(orr_rhumb_line_segment, ends[3][0], ends[3][1])) < 220e3);
}

TEST(a_great_circle_is_hardly_longer_than_the_geodesic) {
    unsigned short seed[3] = {2};
    for (int i = 0; i < 300; i++) {
        OrrGeodetic from = random_place(seed, 0);
        OrrCourse course = {1e7 * erand48(seed), 7 * erand48(seed)};
        double length =
            length_of(leg(orr_great_circle_segment, from, orr_destination(from, course)));
        assert_true(length > course.distance - 1e-2 && length < course.distance * (1 + 1e-5));
    }
    /* The quarter meridian of WGS 84, and a quarter of its equator. */
    OrrGeodetic origin = {0};
    expect_near("meridian", length_of(leg(orr_great_circle_segment, origin, PLACE(90, 0, 0))),
                10001965.729, 1e-2);
    expect_near("equator", length_of(leg(orr_great_circle_segment, origin, PLACE(0, 90, 0))),
                10018754.171, 1e-2);
}

TEST(a_rhumb_line_keeps_its_heading) {
    unsigned short seed[3] = {3};
    for (int i = 0; i < 200; i++) {
        OrrGeodetic from = random_place(seed, 0);
        OrrGeodetic to = random_place(seed, 0);
        OrrSegment segment = leg(orr_rhumb_line_segment, from, to);
        double heading = heading_of(orr_segment_at(&segment, segment.start));
        for (int step = 0; step <= 20; step++) {
            double now = heading_of(orr_segment_at(&segment, time_within(&segment, step)));
            expect_near("heading", remainder(now - heading, 2 * ORR_PI), 0, 1e-9);
        }
        to.longitude = from.longitude;
        expect_near("northing", fabs(length_of(segment) * cos(heading)),
                    orr_course(from, to).distance, 1e-2);
    }
}

TEST(a_loiter_leaves_along_its_heading_and_comes_round) {
    unsigned short seed[3] = {4};
    for (int i = 0; i < 100; i++) {
        double side = i % 2 ? 1 : -1;
        double lap = 2 * ORR_PI * 50e3 / 200;
        OrrLoiter loiter = {random_place(seed, 1e4), 6 * erand48(seed) - 3, side * 50e3, 200, lap};
        OrrSegment segment;
        assert_true(orr_loiter_segment(&loiter, 10, &segment, &(OrrError){0}));
        check_steady(&segment);
        expect_near("heading", heading_of(orr_segment_at(&segment, 10)), loiter.heading, 1e-9);
        expect_near("return",
                    gap(orr_segment_at(&segment, 1e9).position, orr_geocentric(loiter.from)), 0,
                    1e-6);
        OrrGeodetic across = orr_geodetic(orr_segment_at(&segment, 10 + lap / 2).position);
        double turn = orr_course(loiter.from, across).bearing - loiter.heading;
        expect_near("side", remainder(turn, 2 * ORR_PI), side * ORR_PI / 2, 1e-3);
        for (int step = 0; step <= 20; step++) {
            OrrVector position = orr_segment_at(&segment, time_within(&segment, step)).position;
            expect_near("height", orr_geodetic(position).height, loiter.from.height, 3);
        }
    }
}

TEST(straight_and_constant_segments_stand_still_outside_their_time) {
    OrrSegment line = orr_straight_segment((OrrVector){1, 2, 3}, (OrrVector){3, 0, 4}, 10, 2);
    check_steady(&line);
    assert_true(line.speed == 5);
    assert_true(gap(orr_segment_at(&line, 11).position, (OrrVector){4, 2, 7}) == 0);
    assert_true(gap(orr_segment_at(&line, 99).position, (OrrVector){7, 2, 11}) == 0);
    OrrSegment still = orr_constant_segment((OrrVector){1, 2, 3}, 10);
    assert_true(gap(orr_segment_at(&still, 1e300).position, (OrrVector){1, 2, 3}) == 0);
}

static void expect_refusal(OrrGeodetic from, OrrGeodetic to, double speed, const char *words) {
    OrrError error;
    assert_false(orr_great_circle_segment(from, to, speed, 0, &(OrrSegment){0}, &error));
    assert_holds(error.message, words);
}

TEST(impossible_legs_are_refused) {
    expect_refusal(PLACE(95, 0, 0), PLACE(0, 0, 0), 1, "95 deg");
    expect_refusal(PLACE(30, 20, 0), PLACE(-30, -160, 0), 1, "antipodes");
    expect_refusal(PLACE(90, 0, 0), PLACE(-90, 5, 0), 1, "antipodes");
    expect_refusal(PLACE(0, 0, 0), PLACE(1, NAN, 0), 1, "longitude");
    expect_refusal(PLACE(0, 0, 0), PLACE(1, 1, 1e8), 1, "height");
    expect_refusal(PLACE(0, 0, 0), PLACE(1, 1, 0), 0, "speed");
    assert_false(orr_loiter_segment(&(OrrLoiter){.speed = 1}, 0, &(OrrSegment){0}, &(OrrError){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_legs_keep_their_speed_while_they_climb),
        cmocka_unit_test(legs_cross_the_poles_and_the_date_line),
        cmocka_unit_test(a_great_circle_is_hardly_longer_than_the_geodesic),
        cmocka_unit_test(a_rhumb_line_keeps_its_heading),
        cmocka_unit_test(a_loiter_leaves_along_its_heading_and_comes_round),
        cmocka_unit_test(straight_and_constant_segments_stand_still_outside_their_time),
        cmocka_unit_test(impossible_legs_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
