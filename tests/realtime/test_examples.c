/* The examples tell the stories that their comments tell. */
#include "../cli/support.h"
#include "trial.h"

#include <stdio.h>
#include <unistd.h>

#define EXAMPLE(name) SOURCE_DIR "/examples/" name "/" name ".yaml"

static const json_t *run(const char *path) {
    return json_of(expect(0, ORRERY("run", path, "--json")));
}

static void check_requirements(const char *path) {
    const json_t *lines = AT(run(path), "requirements");
    assert_true(json_array_size(lines) > 0);
    for (size_t i = 0; i < json_array_size(lines); i++)
        assert_string_equal(json_string_value(AT(json_array_get(lines, i), "verdict")), "holds");
}

TEST(all_requirements_hold) {
    check_requirements(EXAMPLE("p-control"));
    check_requirements(EXAMPLE("servo"));
    check_requirements(EXAMPLE("three-servos"));
    check_requirements(EXAMPLE("feedback-scheduler"));
    check_requirements(EXAMPLE("priority-inversion"));
}

TEST(the_reference_scenario_passes_unchanged) {
    const char *path = SOURCE_DIR "/../shared/scenarios/tasks.yaml";
    if (access(path, F_OK) != 0) {
        print_message("skipped: %s is absent\n", path);
        skip();
    }
    check_requirements(path);
}

/* From a separate program that steps through each millisecond, with the plant in closed form. */
TEST(three_servos_have_their_costs_in_all_six_modes) {
    static const double expected[][2][3] = {
        {{0.504441271, 0.495618511, 0.525628676}, {135, 162, 203}},
        {{1.35522585e11, 0.430656063, 0.428185031}, {50, 200, 250}},
        {{0.419657583, 0.406846690, 0.574188803}, {166, 134, 151}},
        {{0.420362717, 0.547762604, 0.570907498}, {166, 200, 250}},
        {{0.419727419, 0.428798683, 0.703055478}, {167, 200, 133}},
        {{0.418772791, 0.428047334, 0.704396131}, {167, 200, 133}},
    };
    const json_t *variants = AT(run(EXAMPLE("three-servos")), "variants");
    assert_int_equal(json_array_size(variants), COUNT_OF(expected));
    for (size_t i = 0; i < 3 * COUNT_OF(expected); i++) {
        const json_t *variant = json_array_get(variants, i / 3);
        double cost = expected[i / 3][0][i % 3];
        char name[32];
        snprintf(name, sizeof name, "cost%zu.ise", i % 3 + 1);
        assert_near(mean_of(variant, name), cost, 1e-6 * cost);
        snprintf(name, sizeof name, "cpu.loop%zu.jobs", i % 3 + 1);
        assert_exact(mean_of(variant, name), expected[i / 3][1][i % 3]);
    }
}

TEST(without_their_remedies_the_examples_fail) {
    assert_true(mean_of(AT(run(EXAMPLE("feedback-scheduler")), "variants", "1"), "cost1.ise") >
                1e9);
    const json_t *inverted = AT(run(EXAMPLE("priority-inversion")), "variants", "1");
    assert_exact(mean_of(inverted, "cpu.urgent.response_max"), 0.017);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(all_requirements_hold),
        IN_FOLDER(the_reference_scenario_passes_unchanged),
        IN_FOLDER(three_servos_have_their_costs_in_all_six_modes),
        IN_FOLDER(without_their_remedies_the_examples_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
