/* The examples and recorded series, through the program. */
#include "../cli/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TEST(the_examples_meet_their_requirements) {
    expect(0, ORRERY("run", SOURCE_DIR "/examples/cannonball/cannonball.yaml", "--json"));
    expect(0, ORRERY("run", SOURCE_DIR "/examples/refrigerator/refrigerator.yaml", "--json"));
    const char *ball = SOURCE_DIR "/examples/bouncing-ball/bouncing-ball.yaml";
    expect(0, ORRERY("run", ball, "--json"));
    assert_holds(expect(1, ORRERY("run", ball, "--json", "--set", "least=0")).out, "Zeno");
}

TEST(the_shared_cannonball_passes) {
    const char *path = SOURCE_DIR "/../shared/scenarios/cannonball.yaml";
    if (access(path, R_OK) != 0) skip();
    expect(0, ORRERY("run", path, "--json"));
}

#define FALL                                                                                       \
    "until: 100 s\ncomponents:\n"                                                                  \
    "  o: {type: ode, tolerance: 1e-11, states: {y: 1000, v: 0}, derivatives: {y: v, v: -10 + "    \
    "0.01 * v^2},\n"                                                                               \
    "      events: {ground: {when: y < 0, stop: true}}}\n"                                         \
    "  r: {type: square, period: 0.7 s}\n  p: {type: linear, denominator: [1, 1, 1], input: r}\n"

TEST(a_series_ends_at_the_last_event_and_changes_nothing) {
    save("plain.yaml", FALL);
    save("fall.yaml", FALL "record: {signals: [p.y, o.y], every: 0.4 s}\n");
    Process recorded = expect(0, ORRERY("run", "fall.yaml", "--json", "--out", "out"));
    assert_string_equal(digest_of(recorded),
                        digest_of(expect(0, ORRERY("run", "plain.yaml", "--json"))));
    const char *series = contents("out/series.csv");
    assert_holds(series, ",33.6,");
    const char *last = strstr(series, ",33.81470044");
    assert_non_null(last);
    assert_true(fabs(strtod(strrchr(series, ',') + 1, NULL)) < 1e-9);
    /* y = 1000 - 100 ln cosh(t / sqrt(10)) */
    assert_holds(series, ",999.20212");
}

TEST(a_series_comes_from_a_spreadsheet) {
    save("weather.csv", "Minute (min);Outside (kW)\r\n0;1,5\r\n2;3,5\r\n");
    save("house.yaml", "until: 1 min\ncomponents:\n"
                       "  air: {type: series, points: {file: weather.csv, columns: {time: Minute, "
                       "value: Outside}}}\n"
                       "require: [air.value ~ 2500 +- 1e-9]\n");
    expect(0, ORRERY("run", "house.yaml", "--json"));
}

TEST(noise_leaves_one_replication_undecided) {
    save("noise.yaml", "until: 1 s\ncomponents:\n  n: {type: noise, every: 1 s, power: "
                       "1}\nrequire: [n.value <= 100]\n");
    assert_holds(ORRERY("run", "noise.yaml", "--json").out, "undecided");
}

TEST(a_long_sweep_gives_each_variant_its_own_result) {
    char text[4096] = "until: 1 s\nparameters: {k: 0}\ncomponents:\n"
                      "  o: {type: ode, states: {x: 0}, derivatives: {x: $k}}\n"
                      "require: [o.x ~ $k +- 1e-9]\nsweep: {k: [1";
    char *end = text + strlen(text);
    for (int k = 2; k <= 300; k++) end += sprintf(end, ", %d", k);
    sprintf(end, "]}\n");
    save("sweep.yaml", text);
    assert_holds(expect(0, ORRERY("run", "sweep.yaml", "--json")).out, "k=300");
}

TEST(a_path_is_drawn_from_two_states) {
    save("curve.yaml", "until: 1 s\ncomponents:\n  o: {type: ode, states: {x: 0, y: 0}, "
                       "derivatives: {x: 1, y: 2 * t}, path: [x, y]}\n");
    expect(0, ORRERY("run", "curve.yaml", "--out", "out"));
    assert_holds(query("out", "SELECT count(*) > 10, max(abs(y - x * x)) < 1e-6, min(x) = 0, "
                              "max(x) > 0.999 FROM positions"),
                 "1|1|1|1");
    save("path.yaml",
         "until: 1 s\ncomponents:\n"
         "  o: {type: ode, states: {x: 0, y: 0}, derivatives: {x: 1, y: t}, path: [x, z]}\n");
    assert_holds(expect(2, ORRERY("check", "path.yaml")).err, "'z'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_examples_meet_their_requirements),
        IN_FOLDER(the_shared_cannonball_passes),
        IN_FOLDER(a_series_ends_at_the_last_event_and_changes_nothing),
        IN_FOLDER(a_long_sweep_gives_each_variant_its_own_result),
        IN_FOLDER(a_path_is_drawn_from_two_states),
        IN_FOLDER(a_series_comes_from_a_spreadsheet),
        IN_FOLDER(noise_leaves_one_replication_undecided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
