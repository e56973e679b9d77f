/* The examples, run as a user would. */
#include "../cli/support.h"

#include <math.h>
#include <string.h>

static const char servo[] = SOURCE_DIR "/examples/networked-servo/networked-servo.yaml";

#define TUNNEL SOURCE_DIR "/examples/tunnel/"

static double figure(const json_t *result, const char *metric, const char *statistic) {
    return json_number_value(AT(result, "metrics", metric, statistic));
}

static void check_requirements(const json_t *result) {
    const json_t *lines = AT(result, "requirements");
    assert_true(json_array_size(lines) > 0);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (strcmp(json_string_value(AT(line, "verdict")), "holds") != 0)
            fail_msg("%s does not hold", json_string_value(AT(line, "text")));
    }
}

static const json_t *run_example(const char *path) {
    const json_t *result = json_of(expect(0, ORRERY("run", path, "--json")));
    check_requirements(result);
    return result;
}

/* The expected values are from an integer-time schedule with the plant in closed form. */
TEST(the_undisturbed_servo_has_the_exact_squared_error) {
    static const struct {
        const char *rate;
        double ise;
    } rows[] = {
        {"rate=80 kbit/s", 0.383609649},
        {"rate=40 kbit/s", 0.406856644},
        {"rate=20 kbit/s", 0.497976541},
    };
    static const char *const protocols[] = {"protocol=ethernet", "protocol=can"};
    for (size_t i = 0; i < 2 * COUNT_OF(rows); i++) {
        const json_t *result =
            json_of(ORRERY("run", servo, "--json", "--replications", "1", "--set", "interference=0",
                           "--set", protocols[i % 2], "--set", rows[i / 2].rate));
        assert_true(fabs(figure(result, "tracking.ise", "mean") / rows[i / 2].ise - 1) < 1e-6);
    }
}

TEST(the_servo_works_in_every_case_but_on_a_slow_and_busy_ethernet) {
    const json_t *variants = AT(json_of(expect(0, ORRERY("run", servo, "--json"))), "variants");
    assert_int_equal(json_array_size(variants), 8 * 2 * 3);
    for (size_t i = 0; i < json_array_size(variants); i++)
        if (i != 2) check_requirements(json_array_get(variants, i));
}

/* A separate simulation of CSMA/CD, with the plant in closed form, had a squared error below 0.4 in
 * a tenth of 400 runs and above 10 in a fifth. */
TEST(on_that_ethernet_some_runs_are_sound_and_some_run_away) {
    const json_t *result = json_of(expect(
        1, ORRERY("run", servo, "--json", "--replications", "100", "--set", "protocol=ethernet",
                  "--set", "rate=80 kbit/s", "--set", "interference=0.3")));
    assert_true(figure(result, "tracking.ise", "min") < 0.4);
    assert_true(figure(result, "tracking.ise", "max") > 10);
}

TEST(power_control_keeps_the_wireless_loop_alive) {
    run_example(SOURCE_DIR "/examples/wireless-loop/wireless-loop.yaml");
}

TEST(aodv_repairs_the_route) { run_example(SOURCE_DIR "/examples/aodv/aodv.yaml"); }

/* Five readings are sent before the node fails, and sixty in all. */
TEST(the_robot_knows_its_place_and_restores_delivery) {
    const json_t *result = run_example(TUNNEL "tunnel.yaml");
    assert_true(figure(result, "rescuer.navigator.error_mean", "max") < 0.05);
    assert_true(figure(result, "rescuer.eye.clearance", "min") > 0.15);
    assert_true(figure(result, "sensor_1.gateway.received", "min") >= 5 + 20);
}

TEST(without_the_robot_nothing_gets_through_after_the_failure) {
    Process process = expect(0, ORRERY("run", TUNNEL "sensors.yaml", "--json"));
    assert_null(strstr(process.err, "warning"));
    const json_t *result = json_of(process);
    assert_true(figure(result, "tunnel.radio.readings.sent", "mean") == 60);
    assert_true(figure(result, "sensor_1.gateway.received", "mean") == 5);
    assert_true(figure(result, "sensor_1.gateway.last", "mean") < 10);
}

TEST(without_ranges_the_robot_is_lost) {
    const json_t *result = json_of(expect(0, ORRERY("run", TUNNEL "robot.yaml", "--json")));
    assert_true(figure(result, "navigator.error_max", "mean") > 0.15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_undisturbed_servo_has_the_exact_squared_error),
        IN_FOLDER(the_servo_works_in_every_case_but_on_a_slow_and_busy_ethernet),
        IN_FOLDER(on_that_ethernet_some_runs_are_sound_and_some_run_away),
        IN_FOLDER(power_control_keeps_the_wireless_loop_alive),
        IN_FOLDER(aodv_repairs_the_route),
        IN_FOLDER(the_robot_knows_its_place_and_restores_delivery),
        IN_FOLDER(without_the_robot_nothing_gets_through_after_the_failure),
        IN_FOLDER(without_ranges_the_robot_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
