/* Problems whose answers are known from theory or from independent programs. */
#include "solving.h"

#define SHOT                                                                                       \
    "tolerance: 1e-11, constants: {A: %s, k: %g}, "                                                \
    "states: {x: 0, y: 0, vx: 300 * cos(A), vy: 300 * sin(A), top: 0}, "                           \
    "derivatives: {x: vx, y: vy, vx: -k * sqrt(vx^2 + vy^2) * vx, "                                \
    "vy: -9.8 - k * sqrt(vx^2 + vy^2) * vy}, "                                                     \
    "events: {apex: {when: vy < 0, set: {top: y}}, impact: {when: y < 0, stop: true}}"

CASE(cannonballs_land_where_they_should) {
    static const struct {
        const char *angle;
        double drag, flight, range, apex, height;
    } shots[] = {
        {"0.5326", 0, 31.088260920, 8034.66561577, 15.544130460, 1183.93795961},
        {"pi / 6", 0, 30.612244898, 7953.29452455, 15.306122449, 1147.95918367},
        {"30 deg", 2e-4, 24.915219836, 4060.34139901, 11.543274896, 772.62063757},
        {"pi / 4", 1e-3, 23.062721737, 1557.20257549, 9.506668325, 675.33186065},
    };
    for (size_t i = 0; i < 4; i++) {
        Trial *trial = solve(60, SHOT, shots[i].angle, shots[i].drag);
        assert_near(mean(trial, "o.impact.first"), shots[i].flight, 1e-6);
        assert_near(mean(trial, "o.x"), shots[i].range, 1e-6);
        assert_near(mean(trial, "o.apex.first"), shots[i].apex, 1e-6);
        assert_near(take(trial, "o.top"), shots[i].height, 1e-6);
    }
}

#define THROWN "states: {x: 0, y: 0, vx: 300 * cos(0.5326), vy: 300 * sin(0.5326)"
#define FALLING THROWN "}, derivatives: {x: vx, y: vy, vx: 0, vy: -9.8}"

CASE(fixed_steps_make_their_known_errors) {
    Trial *trial = solve(30, FALLING ", method: euler, step: 0.01 s, events: {apex: vy < 0}");
    assert_near(mean(trial, "o.x"), 7753.407921, 1e-6);
    assert_near(take(trial, "o.y"), 161.444355, 1e-6);
    assert_near(take(solve(30, FALLING ", method: rk4, step: 0.01 s"), "o.y"), 159.974355, 1e-6);
    /* The loop that updates the speed before the height. */
    trial = solve(30.005, THROWN
                  ", n: 1}, derivatives: {x: vx, vx: 0}, events: {step: {when: t >= n / 100, "
                  "set: {n: n + 1, vy: vy - 0.098, y: y + (vy - 0.098) / 100}}}");
    assert_near(take(trial, "o.y"), 158.504355, 1e-6);
}

#define BALL "tolerance: 1e-11, states: {y: 10, v: 0}, derivatives: {y: v, v: -9.81}, "

CASE(a_ball_bounces_on_time) {
    static const double impacts[][2] = {{1, 1.427843123},
                                        {2, 3.712392120},
                                        {3, 5.540031317},
                                        {10, 11.317453227},
                                        {20, 12.685969002}};
    for (size_t i = 0; i < 5; i++) {
        Trial *trial =
            solve(impacts[i][1] + 0.01, BALL "events: {hit: {when: y < 0, set: {v: -0.8 * v}}}");
        assert_exact(mean(trial, "o.hit.count"), impacts[i][0]);
        assert_near(take(trial, "o.hit.last"), impacts[i][1], 1e-8);
    }
    Trial *trial =
        solve(20, BALL "events: {hit: {when: y < 0, set: {v: '-0.8 * v < 1e-3 ? 0 : -0.8 * v'}}}");
    assert_exact(mean(trial, "o.hit.count"), 43);
    assert_near(mean(trial, "o.hit.last"), 12.849616367, 1e-8);
    assert_near(take(trial, "o.y"), 0, 1e-8);
}

CASE(bounces_that_pile_up_end_the_run) {
    const char *text = "until: 20 s\ncomponents:\n  o: {type: ode, " BALL
                       "events: {hit: {when: y < 0, set: {v: -0.8 * v}}, through: {when: y < "
                       "-1e-8, stop: true}}}\n";
    assert_near(failure_time(text, "(Zeno behaviour): 'hit'"), 12.850588106, 1e-6);
}

#define ROBERTSON                                                                                  \
    "states: {a: 1, b: 0, c: 0}, derivatives: {a: -0.04 * a + 1e4 * b * c, c: 3e7 * b^2, "         \
    "b: 0.04 * a - 1e4 * b * c - 3e7 * b^2}, events: {half: a < 0.5}"

CASE(robertsons_reaction_turns_stiff_by_itself) {
    static const double rows[][4] = {{0.4, 0.985172114, 3.38639538e-5, 0.0147940222},
                                     {40, 0.715827069, 9.18553476e-6, 0.284163746},
                                     {4e5, 4.93827452e-3, 1.98499409e-8, 0.995061706}};
    for (size_t i = 0; i < 6; i++) {
        const double *row = rows[i / 2];
        Trial *trial = solve(row[0], ROBERTSON ", tolerance: 1e-8%s",
                             i % 2 ? "" : ", absolute_tolerance: 1e-14");
        assert_near(mean(trial, "o.a") / row[1], 1, 1e-5);
        assert_near(mean(trial, "o.b") / row[2], 1, 1e-5);
        assert_near(mean(trial, "o.c") / row[3], 1, 1e-5);
        assert_exact(mean(trial, "o.a") + mean(trial, "o.b") + mean(trial, "o.c"), 1);
        if (row[0] > 300) assert_near(mean(trial, "o.half.first") / 268.324726, 1, 1e-5);
        discard(trial);
    }
    /* Radau takes about 245 steps, and an explicit method hundreds of millions. */
    Trial *trial = solve(4e5, ROBERTSON ", absolute_tolerance: 1e-12");
    assert_in_range(count_events(trial), 50, 1000);
    discard(trial);
}

CASE(van_der_pols_oscillator_relaxes) {
    Trial *trial = solve(
        2000, "tolerance: 1e-8, absolute_tolerance: 1e-14, states: {x: 2, v: 0}, "
              "derivatives: {x: v, v: 1000 * (1 - x^2) * v - x}, events: {down: x < 0, up: x > 0}");
    assert_near(mean(trial, "o.down.first") / 807.08474, 1, 1e-5);
    assert_near(mean(trial, "o.up.first") / 1614.28530, 1, 1e-5);
    assert_in_range(count_events(trial), 100, 20000);
    assert_near(take(trial, "o.x") / 1.70616773, 1, 1e-5);
}

#define THERMOSTAT                                                                                 \
    "until: %g s\ncomponents:\n"                                                                   \
    "  room: {type: ode, tolerance: 1e-11, states: {T: 21}, derivatives: {T: -0.1 * (T - "         \
    "m.goal)}}\n"                                                                                  \
    "  m: {type: state_machine, states: [Off, On], outputs: {goal: {Off: 10, On: 35}},\n"          \
    "      transitions: [{to: On, when: room.T <= 18}, {to: Off, when: room.T >= 22}]}\n"

CASE(a_thermostat_switches_a_thousand_times) {
    Trial *trial = simulate(THERMOSTAT, 13.);
    assert_near(mean(trial, "m.On.first"), 3.184537311, 1e-7);
    assert_near(mean(trial, "m.Off.first"), 5.867177177, 1e-7);
    assert_near(mean(trial, "m.On.last"), 9.921828258, 1e-7);
    assert_near(mean(trial, "m.Off.last"), 12.604468124, 1e-7);
    assert_near(take(trial, "m.On.share") * 13, 2 * 2.682639866, 1e-7);
    trial = simulate(THERMOSTAT, 3368.);
    assert_exact(mean(trial, "m.On.count") + mean(trial, "m.Off.count"), 1000);
    assert_near(take(trial, "m.Off.last"), 3367.775360, 1e-5);
}

CASE(a_refrigerator_follows_its_table) {
    static const struct {
        const char *metric;
        double time;
    } entries[] = {{"RUN", 6.453852},      {"IDLE", 15.415068}, {"RUN", 33.647224},
                   {"IDLE", 42.608440},    {"RUN", 60.840595},  {"IDLE", 69.801811},
                   {"DEFROST", 69.801811}, {"IDLE", 81.993635}, {"RUN", 81.993635},
                   {"IDLE", 97.879213},    {"RUN", 116.111369}};
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        Trial *trial = simulate("until: %.6f s\ncomponents:\n"
                                "  box: {type: ode, tolerance: 1e-11, states: {T: 4, F: 0}, "
                                "derivatives: {T: 0.01 * (20 - T) + m.q, F: m.f}}\n"
                                "  m:\n    type: state_machine\n    states: [IDLE, RUN, DEFROST]\n"
                                "    inputs: {warm: {set: box.T >= 5, clear: box.T <= 2}, frosty: "
                                "{set: box.F >= 1, clear: box.F <= 0.1}}\n"
                                "    outputs: {q: {IDLE: 0, RUN: -0.5, DEFROST: 0.3}, f: {default: "
                                "0, RUN: 0.04, DEFROST: -0.08}}\n"
                                "    table:\n"
                                "      - {from: [IDLE, DEFROST], when: frosty, to: DEFROST}\n"
                                "      - {from: IDLE, when: 'warm && !frosty', to: RUN}\n"
                                "      - {from: IDLE, when: '!warm && !frosty', to: IDLE}\n"
                                "      - {from: RUN, when: warm, to: RUN}\n"
                                "      - {from: RUN, when: '!warm', to: IDLE}\n"
                                "      - {from: DEFROST, when: '!frosty', to: IDLE}\n",
                                entries[i].time + 2e-6);
        char metric[32];
        snprintf(metric, sizeof metric, "m.%s.last", entries[i].metric);
        if (i == 8) assert_near(mean(trial, "box.T"), 7.509404, 2e-6);
        assert_near(take(trial, metric), entries[i].time, 2e-6);
    }
}

/* u' = u'' on a rod whose ends are at 0: the first mode decays at a known rate. */
CASE(a_long_stiff_chain_decays) {
    enum { CELLS = 200 };
    static char states[CELLS * 40];
    static char rates[CELLS * 60];
    for (int i = 1, s = 0, r = 0; i <= CELLS; i++) {
        s += sprintf(states + s, "u%d: sin(%d * pi / %d) + %d,", i, i, CELLS + 1, i == 50);
        r +=
            sprintf(rates + r, "u%d: %d^2 * (u%d - 2 * u%d + u%d),", i, CELLS + 1, i - 1, i, i + 1);
    }
    Trial *trial = solve(1, "constants: {u0: 0, u%d: 0}, states: {%s}, derivatives: {%s}",
                         CELLS + 1, states, rates);
    double angle = M_PI / (CELLS + 1);
    double mode =
        (1 + 2 * sin(50 * angle) / (CELLS + 1)) * exp(-pow(2 * (CELLS + 1) * sin(angle / 2), 2));
    assert_in_range(count_events(trial), 50, 2000);
    assert_near(take(trial, "o.u100") / (mode * sin(100 * angle)), 1, 1e-4);
}

CASE(the_error_does_not_depend_on_a_states_unit) {
    static const char *const neighbours[] = {"0", "300"};
    for (int decades = 0; decades < 18; decades += 3) {
        double size = pow(10, -decades);
        for (size_t i = 0; i < 2; i++) {
            Trial *trial = solve(
                10,
                "states: {T: %s, x: 0, v: 0}, derivatives: {T: -0.01 * T, x: v, v: 400 * (%g - x)}",
                neighbours[i], size);
            assert_near(take(trial, "o.x") / size, 1 - cos(200), 1e-4);
        }
    }
}

CASE(states_of_mere_rounding_do_not_stall_the_solver) {
    static const char *const systems[] = {
        "states: {x: 0, n: 0}, derivatives: {x: cos(t), n: (x + 0.1) * 3 - 3 * x - 0.3}",
        ("states: {x: 0, n: 0, m: 0, k: 0}, derivatives: {x: cos(t), n: sin(t)^2 + cos(t)^2 - 1 - "
         "n, m: n - m, k: m^2}"),
        ("states: {x: 0, y: 0, n: 0}, derivatives: {x: -1e6 * (x - sin(t)), y: 1e6 * sin(t) - 1e6 "
         "* y, n: 1e3 * (x - y) - n}"),
    };
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        Trial *trial = solve(100, "%s", systems[i]);
        assert_in_range(count_events(trial), 50, 20000);
        assert_near(mean(trial, "o.n"), 0, 1e-6);
        assert_near(take(trial, "o.x"), sin(100), 1e-4);
    }
}

CASE(one_text_may_mean_a_unit_here_and_a_variable_there) {
    Trial *trial = simulate(
        "until: 1 s\ncomponents:\n"
        "  a: {type: ode, states: {x: 0}, derivatives: {x: 7200 /h}}\n"
        "  b: {type: ode, constants: {h: 8}, states: {x: 0}, derivatives: {x: 7200 /h}}\n");
    assert_exact(mean(trial, "a.x"), 2);
    assert_exact(take(trial, "b.x"), 900);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cannonballs_land_where_they_should),
        cmocka_unit_test(fixed_steps_make_their_known_errors),
        cmocka_unit_test(a_ball_bounces_on_time),
        cmocka_unit_test(bounces_that_pile_up_end_the_run),
        cmocka_unit_test(robertsons_reaction_turns_stiff_by_itself),
        cmocka_unit_test(van_der_pols_oscillator_relaxes),
        cmocka_unit_test(a_thermostat_switches_a_thousand_times),
        cmocka_unit_test(a_refrigerator_follows_its_table),
        cmocka_unit_test(a_long_stiff_chain_decays),
        cmocka_unit_test(one_text_may_mean_a_unit_here_and_a_variable_there),
        cmocka_unit_test(the_error_does_not_depend_on_a_states_unit),
        cmocka_unit_test(states_of_mere_rounding_do_not_stall_the_solver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
