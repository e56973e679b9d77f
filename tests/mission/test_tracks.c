/* Tracking and fusion. A consistent filter has a mean NEES of 6, the number of its states. */
#include "support.h"

/* The arguments are the drifter's manoeuvre, and then each tracker's. */
#define DRIFTER                                                                                    \
    WITH_WITNESS "until: 100 s\nwarmup: 30 s\nreplications: 300\nproxy_delay: 1 ms\n" WORLD        \
                 "  target: {components: {d: {type: drifter, manoeuvre: %g m/s^2}}}\n"
#define POST(name, place, more)                                                                    \
    "  " name ": {components: {m: {type: motion, from: " place "}, " more "\n"                     \
    "      r: {type: radar, range: 500 km, scan: 2 s, sees: ENTITY, horizon: true},\n"             \
    "      t: {type: tracker, manoeuvre: %g m/s^2}}}\n"
#define REPORTS "l: {type: datalink, to: a.l, every: 3 s, delay: {uniform: [1 s, 5 s]}},"

/* A replication's mean NEES varies less than a single one, whose deviation is the root of 12. */
#define NEES_TOLERANCE (3 * sqrt(12.0 / 300))

/* The formatter would scramble the lines of the scenarios. */
/* clang-format off */

TEST(a_tracks_errors_agree_with_its_covariance) {
    for (int manoeuvre = 0; manoeuvre <= 5; manoeuvre += 5) {
        Trial *trial = simulate(DRIFTER POST("a", "O", ""), (double)manoeuvre, (double)manoeuvre);
        print_message("NEES %g\n", mean(trial, "a.t.nees"));
        assert_near(mean(trial, "a.t.nees"), 6, manoeuvre ? NEES_TOLERANCE / 2 : NEES_TOLERANCE);
        assert_near(mean(trial, "a.t.tracks"), 1, 0.001);
        discard(trial);
    }
}

static Trial *fuse_three(double manoeuvre) {
    return simulate(
        DRIFTER
        POST("a", "O", "l: {type: datalink},")
        POST("b", "E", REPORTS)
        POST("c", "N", REPORTS), manoeuvre, manoeuvre, manoeuvre, manoeuvre);
}

TEST(fusion_is_exact_where_the_errors_are_independent) {
    Trial *trial = fuse_three(0);
    print_message("NEES %g\n", mean(trial, "a.fusion.nees"));
    assert_near(mean(trial, "a.fusion.nees"), 6, NEES_TOLERANCE);
    assert_near(mean(trial, "a.fusion.sources"), 3, 0.01);
    assert_near(mean(trial, "a.fusion.tracks"), 1, 0.01);
    assert_true(mean(trial, "a.fusion.position_error") < 0.7 * mean(trial, "a.t.position_error"));
    discard(trial);
}

TEST(fusion_stays_safe_where_the_target_manoeuvres) {
    Trial *trial = fuse_three(5);
    print_message("NEES %g\n", mean(trial, "a.fusion.nees"));
    assert_near(mean(trial, "a.fusion.nees"), 5, 1);
    assert_true(mean(trial, "a.fusion.position_error") < mean(trial, "a.t.position_error"));
    discard(trial);
}

TEST(sensors_without_errors_give_tracks_without_errors) {
    Trial *trial = simulate(
        "until: 5 min\n" WORLD
        "  s: {count: 3, components: {t: {type: tracker}, l: {type: datalink, to: s.l},\n"
        "      m: {type: motion, speed: 9 m/s, wander: {around: O, within: 90 km, altitude: 2 km}},\n"
        "      r: {type: radar, range: 200 km, errors: {range: 0, range_rate: 0, angle: 0}}}}\n");
    assert_near(mean(trial, "s.t.position_error"), 0, 0.01);
    assert_near(mean(trial, "s.fusion.position_error"), 0, 0.01);
    assert_near(mean(trial, "s.fusion.tracks"), 2, 0.2);
    discard(trial);
}

TEST(a_crowd_is_kept_apart_among_false_alarms) {
    Trial *trial = simulate(
        "until: 300 s\nwarmup: 20 s\n" WORLD
        "  a: {components: {m: {type: motion, from: O}, t: {type: tracker},\n"
        "      r: {type: radar, range: 200 km, scan: 2 s, false_alarms: 20}}}\n"
        "  crowd: {count: 200, components: {m: {type: motion, speed: 100 m/s, start: 1 h,\n"
        "          wander: {around: O, within: 100 km, altitude: {uniform: [5 km, 12 km]}}}}}\n");
    assert_near(mean(trial, "a.t.tracks"), 200, 0.5);
    assert_true(mean(trial, "a.t.swaps") < 0.001 * mean(trial, "a.r.detections"));
    assert_true(mean(trial, "a.t.false_tracks") < 0.005 * mean(trial, "a.r.false_alarms"));
    discard(trial);
}

/* They pass 300 m apart, at right angles. */
TEST(tracks_that_cross_keep_their_targets) {
    Trial *trial = simulate(
        "until: 200 s\nreplications: 20\n" WORLD
        "  a: {components: {m: {type: motion, from: {place: O, east: 9 km, north: -20 km}},\n"
        "      t: {type: tracker}, r: {type: radar, range: 200 km, scan: 2 s}}}\n"
        "  x: {components: {m: {type: motion, speed: 200 m/s, route: [E],\n"
        "      from: {place: O, east: -20 km, altitude: 3 km}}}}\n"
        "  y: {components: {m: {type: motion, speed: 200 m/s, route: [N],\n"
        "      from: {place: O, north: -20 km, altitude: 3.3 km}}}}\n");
    assert_exact(mean(trial, "a.t.started"), 2);
    assert_exact(mean(trial, "a.t.swaps"), 0);
    discard(trial);
}

#define RELAY(sender, receiver)                                                                    \
    "until: 10 min\n" WORLD "  a: {components: {m: {type: motion, from: O}, t: {type: tracker},\n" \
    "      p: {type: platform, side: blue},\n"                                                     \
    "      r: {type: radar, range: 50 km, scan: 2 s, phase: 1 s},\n"                               \
    "      l: {type: datalink, to: b.l, every: 10 s, delay: 20 s, " sender "}}}\n"                 \
    "  b: {components: {m: {type: motion, from: F}, l: {type: datalink, " receiver "}}}\n"         \
    "  x: {components: {p: {type: platform, side: red},\n"                                         \
    "      m: {type: motion, from: {place: O, north: 10 km, altitude: 1 km}}}}\n"

/* The track is confirmed at 5 s, and dropped once the scans at 121, 123, 125 and 127 s have not
 * found it. Its reports leave at 5, 15 ... 125 s, and an empty one at 135 s. */
TEST(a_track_is_confirmed_reported_and_dropped) {
    Trial *trial = simulate(
        RELAY("", "")
        "schedule: [{at: 2 min, command: x.destroy},\n"
        "  {at: 1 min, query: a.tracks}, {at: 1 min, query: b.picture}]\n");
    assert_near(mean(trial, "a.t.tracks") * 600, 127 - 5, 1e-6);
    assert_near(mean(trial, "b.fusion.tracks") * 600, 155 - 25, 1e-6);
    assert_exact(mean(trial, "b.l.received"), 14);
    assert_exact(mean(trial, "b.l.age"), 20);
    assert_near(answer(trial, 1, "a.t", "tracks", "1.altitude"), 1000, 100);
    assert_row(trial, "b.fusion|picture|1.identity|nan||hostile|");
    discard(trial);
}

/* The last report comes at 75 s, and is good for three and a half intervals. */
TEST(a_silent_senders_tracks_grow_stale) {
    Trial *trial = simulate(
        RELAY("", "")
        "schedule: [{at: 1 min, command: a.silence},\n"
        "           {at: 9 min, command: a.end_silence}]\n");
    assert_near(mean(trial, "b.fusion.tracks") * 600, (110 - 25) + (600 - 560), 1e-6);
    discard(trial);
}

TEST(reports_are_lost_by_range_horizon_and_chance) {
    const char *const links[][2] = {
        {"range: 222 km", ""}, {"horizon: true", ""}, {"range: 223 km", "loss: 0.25"}};
    for (int i = 0; i < 3; i++) {
        Trial *trial = simulate("replications: 20\n" RELAY("%s", "%s"), links[i][0], links[i][1]);
        assert_exact(mean(trial, "b.l.received") + mean(trial, "b.l.lost"), 58);
        assert_near(mean(trial, "b.l.lost") / 58, i < 2 ? 1 : 0.25, i < 2 ? 1e-9 : 0.05);
        discard(trial);
    }
}

#define WATCH(radar)                                                                               \
    "  a: {components: {m: {type: motion, from: O}, t: {type: tracker},\n"                         \
    "      r: {type: radar, " radar "}}}\n"

TEST(one_track_lasts_through_loiters_and_corners) {
    const char *const routes[] = {
        "route: [{place: O, east: 50 km, altitude: 8 km, loiter: 8 km}]",
        "route: [{place: O, east: 50 km, altitude: 8 km, loiter: 2 km}]",
        "repeat: true, route: [{place: E, altitude: 8 km}, N, {place: N, east: 30 km}]"};
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++) {
        Trial *trial = simulate(
            "until: 30 min\nreplications: 10\n" WORLD
            WATCH("range: 300 km")
            "  x: {components: {m: {type: motion, speed: 250 m/s, %s}}}\n", routes[i]);
        assert_true(mean(trial, "a.t.started") < 1.5);
        assert_near(mean(trial, "a.t.tracks"), 1, 0.02);
        discard(trial);
    }
}

TEST(a_satellite_is_tracked_without_any_setting) {
    Trial *trial = simulate(
        "until: 400 s\nreplications: 20\n" WORLD
        WATCH("range: 3000 km")
        "  x: {components: {m: {type: motion, speed: 7600 m/s, route: [{place: O, east: 4000 km}],\n"
        "      from: {place: O, east: -1500 km, north: 500 km, altitude: 500 km}}}}\n");
    assert_exact(mean(trial, "a.t.started"), 1);
    assert_true(mean(trial, "a.t.tracks") > 0.95);
    assert_true(mean(trial, "a.t.nees") < 7);
    discard(trial);
}

#define WINGMAN(name, east, north)                                                                 \
    "  " name ": {components: {m: {type: motion, speed: 250 m/s,\n"                                \
    "      from: {place: O, east: " east ", north: " north ", altitude: 8 km},\n"                  \
    "      route: [{place: O, north: " north "}]}}}\n"

/* They fly in echelon, 30 deviations apart in range and within the gate of a turn. */
TEST(a_fading_track_does_not_turn_to_a_wingman) {
    Trial *trial = simulate(
        "until: 12 min\nreplications: 20\n" WORLD
        WATCH("range: 200 km, equation: {power: 450 kW, gain_db: 35, frequency: 3 GHz}")
        WINGMAN("x", "200 km", "0")
        WINGMAN("y", "201 km", "1 km")
        WINGMAN("z", "202 km", "2 km"));
    assert_true(mean(trial, "a.t.swaps") < 0.002 * mean(trial, "a.r.detections"));
    discard(trial);
}

/* Each of the three has the two others and the five strangers, and not itself. */
TEST(a_fused_picture_has_each_turning_target_once) {
    Trial *trial = simulate(
        "until: 20 min\nwarmup: 1 min\n" WORLD
        "  s: {count: 3, components: {t: {type: tracker}, l: {type: datalink, to: s.l},\n"
        "      r: {type: radar, range: 200 km}, m: {type: motion, speed: 100 m/s,\n"
        "      wander: &area {around: O, within: 60 km, leg: 30 km, altitude: 5 km}}}}\n"
        "  x: {count: 5, components: {m: {type: motion, speed: 250 m/s, wander: *area}}}\n");
    assert_near(mean(trial, "s.fusion.tracks"), 7, 0.1);
    assert_true(mean(trial, "s.fusion.nees") < 7);
    discard(trial);
}

TEST(targets_in_one_place_have_a_track_each) {
    Trial *trial = simulate(
        "until: 60 s\nwarmup: 20 s\n" WORLD
        WATCH("range: 300 km")
        "  x: {count: 200, components: {m: {type: motion, from: {place: E, altitude: 3 km}}}}\n");
    assert_near(mean(trial, "a.t.tracks"), 200, 2);
    discard(trial);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tracks_errors_agree_with_its_covariance),
        cmocka_unit_test(fusion_is_exact_where_the_errors_are_independent),
        cmocka_unit_test(fusion_stays_safe_where_the_target_manoeuvres),
        cmocka_unit_test(sensors_without_errors_give_tracks_without_errors),
        cmocka_unit_test(a_crowd_is_kept_apart_among_false_alarms),
        cmocka_unit_test(tracks_that_cross_keep_their_targets),
        cmocka_unit_test(a_track_is_confirmed_reported_and_dropped),
        cmocka_unit_test(a_silent_senders_tracks_grow_stale),
        cmocka_unit_test(reports_are_lost_by_range_horizon_and_chance),
        cmocka_unit_test(one_track_lasts_through_loiters_and_corners),
        cmocka_unit_test(a_satellite_is_tracked_without_any_setting),
        cmocka_unit_test(a_fading_track_does_not_turn_to_a_wingman),
        cmocka_unit_test(a_fused_picture_has_each_turning_target_once),
        cmocka_unit_test(targets_in_one_place_have_a_track_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
