/* Radars against theory. */
#include "support.h"

#include <string.h>

#define SITE(radar)                                                                                \
    "  site: {components: {m: {type: motion, from: O}, j: {type: judge}, r: {type: radar, " radar  \
    "}}}\n"
#define EQUATION "equation: {power: 100 kW, gain_db: 30, frequency: 3 GHz}"

/* A target that stands so many metres to the east, and so high. */
#define TARGET                                                                                     \
    "  target: {components: {p: {type: platform, cross_section: 2 m^2, height: 0},\n"              \
    "           m: {type: motion, from: {place: O, east: %g m, altitude: %g m}}}}\n"

/* The formatter would scramble the lines of the scenarios. */
/* clang-format off */

TEST(errors_are_gaussian_with_the_stated_spread) {
    Trial *trial = simulate(
        WITH_WITNESS "until: 4000 s\n" WORLD
        SITE("range: 200 km, scan: 1 s, errors: {range: 50 m, range_rate: 3 m/s, angle: 0.5 deg}")
        "  target: {count: 10, components: {m: {type: motion, speed: 200 m/s,\n"
        "           wander: {around: O, within: 80 km, altitude: {uniform: [2 km, 12 km]}}}}}\n");
    double count = mean(trial, "site.r.detections");
    assert_near(count, 40000, 10);
    const struct {
        const char *name;
        double deviation;
    } errors[] = {{"range", 50},
                  {"range_rate", 3},
                  {"sideways", 0.5 * ORR_DEGREE},
                  {"upward", 0.5 * ORR_DEGREE}};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        char name[64];
        snprintf(name, sizeof name, "site.j.%s_error", errors[i].name);
        assert_near(mean(trial, name) / errors[i].deviation, 1, 4 / sqrt(2 * count));
        snprintf(name, sizeof name, "site.j.%s_error_mean", errors[i].name);
        assert_near(mean(trial, name) / errors[i].deviation, 0, 4 / sqrt(count));
    }
    assert_near(mean(trial, "site.j.within_one"), erf(M_SQRT1_2), 2 / sqrt(count));
    assert_near(mean(trial, "site.r.range_error"), mean(trial, "site.j.range_error"), 1e-6);
    assert_near(mean(trial, "site.r.angle_error") / ORR_DEGREE, 0.5, 2 / sqrt(2 * count));
    discard(trial);
}

static double detected_share(const char *radar, double east, double altitude) {
    Trial *trial = simulate(
        WITH_WITNESS "until: 10000 s\n" WORLD
        SITE("scan: 1 s, range: 400 km, %s")
        TARGET, radar, east, altitude);
    assert_near(mean(trial, "site.r.looks"), 10000, 1);
    double share = mean(trial, "site.r.detections") / mean(trial, "site.r.looks");
    discard(trial);
    return share;
}

/* The textbook rule: 4.12 km times the roots of the heights in metres. */
TEST(the_horizon_hides_low_targets) {
    double horizon = 4120 * (sqrt(10) + sqrt(900));
    assert_exact(detected_share("", 0.995 * horizon, 900), 1);
    assert_exact(detected_share("", 1.005 * horizon, 900), 0);
    assert_exact(detected_share("horizon: false", 1.005 * horizon, 900), 1);
    assert_exact(detected_share("", 5000, 0), 1);
    assert_exact(detected_share("", 5000, -50), 0);
}

static double slant_range(double east, double altitude) {
    OrrVector target = orr_geocentric((OrrGeodetic){0, east / ORR_EQUATORIAL_RADIUS, altitude});
    return orr_length(orr_minus(target, (OrrVector){ORR_EQUATORIAL_RADIUS}));
}

/* In decibels: 50 dBW, twice 30 dB, a wavelength of 0.09993 m, 2 m^2 and (4 pi)^3, against
 * -143.975 dBW of thermal noise in 1 MHz with 3 dB of noise figure and 6 dB of losses. */
static double signal_to_noise(double range) {
    return pow(10, (50 + 60 - 20.006 + 3.010 - 32.976 + 143.975 - 9 - 40 * log10(range)) / 10);
}

TEST(detection_follows_the_radar_equation) {
    for (int kilometres = 15; kilometres <= 75; kilometres += 15) {
        double ratio = signal_to_noise(slant_range(kilometres * 1e3, 5000));
        assert_near(detected_share(EQUATION, kilometres * 1e3, 5000), pow(1e-6, 1 / (1 + ratio)),
                    0.02);
    }
}

/* A cell 10 km away is 1,121 m wide and 149.9 m deep. */
TEST(clutter_masks_only_what_is_near_the_surface) {
    const char *radar = EQUATION ", clutter: {reflectivity_db: -40, improvement_db: 20}";
    double signal = signal_to_noise(10e3);
    double ratio = signal / (1 + signal * 1e-6 * 1121 * 149.9 / 2);
    assert_near(detected_share(radar, 10e3, 20), pow(1e-6, 1 / (1 + ratio)), 0.02);
    assert_true(detected_share(radar, 10e3, 2000) > 0.99);
}

TEST(false_alarms_follow_from_the_cells) {
    Trial *trial = simulate(
        WITH_WITNESS "until: 10000 s\n" WORLD
        SITE("scan: 1 s, range: 300 km, " EQUATION));
    double expected = 10000 * 1e-6 * (300e3 / 149.9) * (2 * ORR_PI / 0.1121);
    assert_near(mean(trial, "site.r.false_alarms"), expected, 4 * sqrt(expected));
    discard(trial);
}

TEST(clutter_returns_lie_on_the_surface) {
    Trial *trial = simulate(
        WITH_WITNESS
        "until: 1000 s\n" WORLD "  plane: {components: {m: {type: motion, from: {place: O, "
        "altitude: 3 km}}, j: {type: judge},\n"
        "          r: {type: radar, range: 100 km, scan: 1 s, clutter: {returns: 12}}}}\n");
    assert_near(mean(trial, "plane.r.clutter_returns"), 12000, 4 * sqrt(12000));
    assert_near(mean(trial, "plane.j.ghost_altitude"), 0, 3);
    discard(trial);
}

/* The target is in range for 20 km at 100 m/s. One more scan finds that it has gone. */
TEST(a_radar_sleeps_while_nothing_is_in_range) {
    Trial *trial = simulate(
        WITH_WITNESS WORLD
        SITE("range: 10 km, scan: 1 s, phase: 0.5 s")
        "  ship: {components: {m: {type: motion, speed: 100 m/s, from: {place: O, east: -500 "
        "km},\n"
        "                          route: [F]}}}\n"
        "schedule: [{at: [80 min, 83 min], query: site.contacts}]\n");
    assert_exact(mean(trial, "site.r.looks"), 200);
    assert_exact(mean(trial, "site.r.scans"), 201);
    assert_near(answer(trial, 83, "site.r", "contacts", "ship"), 2000, 0.1);
    assert_null(strstr(trial->rows, "|80|site.r|contacts|ship"));
    discard(trial);
}

TEST(a_radar_can_be_switched) {
    Trial *trial = simulate(
        WITH_WITNESS "until: 100 s\n" WORLD
        SITE("range: 10 km, scan: 1 s, phase: 0.5 s, on: false")
        TARGET
        "schedule: [{at: [10 s, 12 s, 70 s], command: site.switch_on},\n"
        "           {at: 30 s, command: site.switch_off},\n"
        "           {at: 80 s, command: site.destroy}]\n", 1000.0, 0.0);
    assert_exact(mean(trial, "site.r.detections"), 20 + 10);
    discard(trial);
}

/* From 800 km up, the geometric horizon is 27.3 degrees of arc away. */
TEST(a_satellite_sets_just_beyond_the_geometric_horizon) {
    for (int degrees = 27; degrees <= 29; degrees += 2) {
        Trial *trial = simulate(
            WITH_WITNESS "until: 50 s\n" WORLD
            SITE("range: 5000 km, phase: 1 s")
            TARGET, degrees * EQUATOR_DEGREE, 800e3);
        assert_exact(mean(trial, "site.r.looks"), 10);
        assert_exact(mean(trial, "site.r.detections"), degrees == 27 ? 10 : 0);
        discard(trial);
    }
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_gaussian_with_the_stated_spread),
        cmocka_unit_test(the_horizon_hides_low_targets),
        cmocka_unit_test(detection_follows_the_radar_equation),
        cmocka_unit_test(clutter_masks_only_what_is_near_the_surface),
        cmocka_unit_test(false_alarms_follow_from_the_cells),
        cmocka_unit_test(clutter_returns_lie_on_the_surface),
        cmocka_unit_test(a_radar_sleeps_while_nothing_is_in_range),
        cmocka_unit_test(a_radar_can_be_switched),
        cmocka_unit_test(a_satellite_sets_just_beyond_the_geometric_horizon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
