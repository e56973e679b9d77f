/* The ways in which solvers miss events, fire them wrongly or hang on them. */
#include "solving.h"

#include <orrery/random.h>

CASE(a_short_input_is_not_stepped_over) {
    static const char *const pulses[] = {"t >= 50 && t < 50.1",  "max(0, 2 - 40 * abs(t - 50))",
                                         "floor(10 * t) == 500", "(t - 50.05)^2 < 0.05^2",
                                         "t % 60 > 59.9",        "ceil(t / 0.1) == 7 ? 1 : 0"};
    for (size_t i = 0; i < sizeof pulses / sizeof *pulses; i++)
        assert_exact(take(solve(100, "states: {y: 0}, derivatives: {y: '%s'}", pulses[i]), "o.y"),
                     0.1);
}

CASE(a_smooth_pulse_or_a_fast_wave_is_not_stepped_over) {
    static const struct {
        const char *rate;
        double area;
    } inputs[] = {
        {"(tanh((t - 50.7) / 0.01) - tanh((t - 50.9) / 0.01)) / 2", 0.2},
        {"1e3 * exp(-(1e3 * (t - 50.7))^2) / sqrt(pi)", 1},
        {"1e3 / cosh(1e3 * (x - 50.7))^2", 2},
        {"1 / (1 + exp(1e3 * (50.7 - t))) - 1 / (1 + exp(1e3 * (50.8 - t)))", 0.1},
        {"1 / (1 + ((t - 50.7) / 0.01)^8)", 0.02052344306}, /* 0.02 (pi / 8) / sin(pi / 8) */
        {"(1 + ((x - 50.7) / 0.01)^2)^-4", 0.01 * 5 * M_PI / 16},
        {"2^(-(1e3 * (t - 50.7))^2) * 1e3 * sqrt(log(2) / pi)", 1},
        {"t > 90 ? sin(2 * pi * 45 * t)^2 : 0", 5},
        {"(t > 90) * sin(2 * pi * 45 * x)^2", 5},
    };
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        for (int start = 0; start < 2; start++) {
            double y = start * inputs[i].area;
            Trial *trial = solve(100, "states: {x: 0, y: %.17g}, derivatives: {x: 1, y: '%s'}", y,
                                 inputs[i].rate);
            assert_near(take(trial, "o.y") - y, inputs[i].area, 1e-4 * inputs[i].area);
        }
    }
}

CASE(a_wave_that_is_switched_off_takes_no_steps) {
    Trial *trial = solve(100, "states: {x: 0, y: 0}, derivatives: {x: 't < 0 ? sin(1e3 * t) : 0', "
                              "y: (t > 200) * cos(1e3 * t)}");
    assert_true(count_events(trial) < 100);
    discard(trial);
}

CASE(a_wave_that_has_died_away_is_not_followed) {
    Trial *trial = solve(1e5, "states: {y: 0}, derivatives: {y: exp(-t) * sin(1000 * t)}");
    assert_true(count_events(trial) < 20000);
    assert_near(take(trial, "o.y"), 1000 / (1e6 + 1), 1e-7);
}

CASE(a_divisor_may_pass_zero) {
    /* Twice the sine integral of 5, and twice Si(5) - (1 - cos 5) / 5. */
    assert_near(
        take(solve(10.1, "states: {y: 0}, derivatives: {y: (t < 10) * sin(t - 5) / (t - 5)}"),
             "o.y"),
        3.099862490, 1e-5);
    assert_near(
        take(solve(
                 10.1,
                 "states: {y: 0}, derivatives: {y: (t < 10) * 2 * sin((t - 5) / 2)^2 / (t - 5)^2}"),
             "o.y"),
        3.099862490 - 0.4 * (1 - cos(5)), 1e-5);
}

CASE(a_boundary_that_is_only_neared_is_never_crossed) {
    static const char *const systems[] = {
        "states: {x: 1}, derivatives: {x: -x}, events: {e: x < 0}",
        "states: {x: 1}, derivatives: {x: -1e3 * x}, events: {e: x <= 0}",
        "states: {x: 0}, derivatives: {x: 1 - x}, events: {e: x > 1}",
        "states: {x: 90}, derivatives: {x: 0.3 * (20.1 - x)}, events: {e: x <= 20.1}",
        "states: {x: 1, y: 0}, derivatives: {x: y - x, y: 2 * (x - y)}, events: {e: x < y}",
        "states: {x: 0, v: 0}, derivatives: {x: v, v: 1 - x - 3 * v}, events: {e: x > 1 || v < 0}",
    };
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        for (int decades = 2; decades < 7; decades++) {
            Trial *trial = solve(pow(10, decades), "%s", systems[i]);
            assert_true(count_events(trial) < 2000);
            if (take(trial, "o.e.count") != 0) fail_msg("%s, 1e%d s", systems[i], decades);
        }
    }
}

CASE(true_crossings_of_a_faded_solution_are_found) {
    Trial *trial = solve(1e3, "states: {x: 1}, derivatives: {x: -x}, events: {e: x < 1e-30}");
    assert_exact(mean(trial, "o.e.count"), 1);
    assert_near(take(trial, "o.e.first"), 30 * log(10), 0.01);
    /* x is exp(-t / 2) cos(w t - pi / 6) / w, with w = sqrt(3) / 2. */
    trial = solve(100, "states: {x: 1, v: 0}, derivatives: {x: v, v: -x - v}, events: {e: x < 0}");
    assert_exact(mean(trial, "o.e.count"), 14);
    assert_near(take(trial, "o.e.last"), (2 * M_PI / 3 + 26 * M_PI) * 2 / sqrt(3), 0.01);
}

#define DROP(floor, guard, set)                                                                    \
    "until: 2 s\ncomponents:\n  o: {type: ode, states: {y: " floor " + 1, v: 0}, "                 \
    "derivatives: {y: v, v: -9.8}, events: {hit: {when: " guard ", set: " set "}}}\n"

CASE(a_ball_never_drops_through_the_floor) {
    static const char *const piles[] = {
        DROP("0", "y < 0", "{v: -0.5 * v}"),
        DROP("0", "y <= 0", "{v: -0.5 * v}"),
        DROP("0", "y < 0 && v < 0", "{v: -0.5 * v}"),
        DROP("0", "y < 0", "{y: 0, v: -0.5 * v}"),
        DROP("5", "y < 5", "{v: -0.5 * v}"),
        DROP("1000", "y <= 1000", "{v: 0.5 * abs(v)}"),
        DROP("5", "y^2 < 25", "{v: -0.5 * v}"),
    };
    for (size_t i = 0; i < sizeof piles / sizeof *piles; i++)
        assert_near(failure_time(piles[i], "Zeno"), 1.355261854, 1e-3);
    assert_near(failure_time(DROP("0", "y < 0", "{v: -1e-4 * v}"), "Zeno"), 0.451753951, 1e-3);
}

CASE(an_elastic_ball_keeps_its_height) {
    Trial *trial = solve(1e4, "states: {y: 1, v: 0}, derivatives: {y: v, v: -9.8}, events: {hit: "
                              "{when: y < 0, set: {v: -v}}}");
    assert_exact(mean(trial, "o.hit.count"), 11068);
    /* The stages' sums round off some dozens of ulps of the energy a flight, and no more. */
    double drift = 64 * 0x1p-52 * 11068 * 1e4 / 4;
    assert_near(take(trial, "o.hit.last"), (2 * 11068 - 1) * sqrt(2 / 9.8), drift);
}

CASE(an_inelastic_ball_stays_down) {
    static const char *const rests[] = {DROP("0", "y < 0", "{v: -0 * v}"),
                                        DROP("0", "y <= 0", "{y: 0, v: 0}"),
                                        DROP("0", "y < 0 && v < 0", "{v: 0}")};
    for (size_t i = 0; i < 3; i++) {
        Trial *trial = simulate("%s", rests[i]);
        assert_exact(mean(trial, "o.hit.count"), 1);
        assert_exact(mean(trial, "o.hit.first"), 0.451753951);
        assert_exact(take(trial, "o.y"), 0);
    }
}

CASE(a_held_state_leaves_when_its_derivative_turns) {
    /* x' = cos t stops at 1/2 until pi/2, and from then on is sin t - 1/2. */
    Trial *trial = solve(4, "tolerance: 1e-10, states: {x: 0}, derivatives: {x: cos(t)}, "
                            "events: {full: {when: x > 0.5, set: {x: 0.5}}}");
    assert_exact(mean(trial, "o.full.count"), 1);
    assert_near(take(trial, "o.x"), sin(4) - 0.5, 1e-8);
    trial = solve(3, "states: {y: 1, v: 0}, derivatives: {y: v, v: 't < 2 ? -9.8 : 2'}, "
                     "events: {hit: {when: y < 0, set: {v: 0}}}");
    assert_exact(take(trial, "o.y"), 1);
    trial = solve(3, "states: {x: 0}, derivatives: {x: 1}, outputs: {top: 't < 2 ? 1 : 5'}, "
                     "events: {full: {when: x >= top, set: {x: top}}}");
    assert_exact(take(trial, "o.x"), 2);
}

CASE(a_state_that_starts_on_its_limit_does_not_pass_it) {
    Trial *trial = solve(
        3, "states: {x: 1}, derivatives: {x: 2}, events: {full: {when: x >= 1, set: {x: 1}}}");
    assert_exact(take(trial, "o.x"), 1);
    static const char *const ball = "states: {y: 0, v: %g}, derivatives: {y: v, v: -10}, "
                                    "events: {hit: {when: y <= 0, set: {v: -v * %g}}}";
    assert_exact(take(solve(2.5, ball, 0., 0.), "o.y"), 0);
    assert_exact(take(solve(2.5, ball, -5., 1.), "o.hit.count"), 3);
    assert_exact(take(solve(2.5, ball, 5., 1.), "o.hit.count"), 2);
}

CASE(a_limited_integrator_follows_a_limit_that_drops) {
    static const char *const guards[] = {"x > top", "x >= top", "top <= x"};
    for (size_t i = 0; i < sizeof guards / sizeof *guards; i++) {
        Trial *trial = solve(
            9,
            "states: {x: 0}, derivatives: {x: 1}, outputs: {top: 't < 2 ? 5 : t < 7 ? 1.5 : 1'}, "
            "events: {full: {when: %s, set: {x: top}}}",
            guards[i]);
        assert_exact(take(trial, "o.x"), 1);
    }
}

CASE(no_state_is_held_against_a_limit_that_gains_speed) {
    const char *text = "until: 2 s\ncomponents:\n  o: {type: ode, states: {y: 1, v: 0}, "
                       "derivatives: {y: v, v: -9.8}, "
                       "events: {hit: {when: y < 0.1 * sin(t), set: {v: 0.1 * cos(t)}}}}\n";
    assert_near(failure_time(text, "Zeno"), 0.442, 1e-3);
    /* Two carts meet at t = 1/2 and go on at 1; the front one then outruns the other's braking. */
    Trial *trial = solve(10, "states: {a: 0, u: 2.5, b: 1.0625, w: 0.25}, "
                             "derivatives: {a: u, u: -1, b: w, w: -0.5}, "
                             "events: {hit: {when: a > b, set: {u: (u + w) / 2, w: (u + w) / 2}}}");
    assert_exact(mean(trial, "o.hit.first"), 0.5);
    assert_exact(take(trial, "o.w"), 1 - 0.5 * 9.5);
}

CASE(a_jump_fires_the_guards_that_it_turns_true) {
    Trial *trial = solve(7, "states: {y: 50, v: 0}, derivatives: {y: v, v: -9.8}, "
                            "events: {hit: {when: y < 0, set: {v: -v}}, apex: v < 0, rise: v > 0}");
    assert_exact(mean(trial, "o.hit.first"), 3.194382825);
    assert_exact(mean(trial, "o.rise.first"), 3.194382825);
    assert_exact(mean(trial, "o.apex.count"), 1);
    assert_exact(take(trial, "o.apex.first"), 6.388765650);
}

CASE(a_follow_up_event_comes_in_the_same_instant) {
    Trial *trial =
        simulate(WITH_MODELS "until: 0.45 s\ncomponents:\n"
                             "  o: {type: ode, states: {n: 0, flag: 0, logged: -1}, events: {\n"
                             "      log: {when: flag == 0, set: {logged: t}}, clear: {when: flag "
                             "== 1, set: {flag: 0}},\n"
                             "      tick: {when: t >= n * 0.1, set: {n: n + 1, flag: 1}}}}\n"
                             "  w: {type: watcher, signal: o.logged, on: change}\n");
    assert_string_equal(trial->output,
                        "0=0 100000000=0.1 200000000=0.2 300000000=0.3 400000000=0.4");
    assert_true(take(trial, "o.logged") == 4 * 0.1);
}

CASE(a_fast_guard_of_time_is_seen_at_the_default_settings) {
    Trial *trial = solve(
        1.000025, "states: {x: 0}, derivatives: {x: 0}, events: {up: sin(2 * pi * 10000 * t) > 0}");
    assert_exact(mean(trial, "o.up.count"), 10000);
    assert_near(take(trial, "o.up.last"), 1, 1e-14);
}

CASE(a_guard_in_c_is_seen_within_the_longest_step) {
    Trial *trial = simulate(
        WITH_MODELS "until: 1.000025 s\ncomponents:\n  law: {type: spring, stiffness: 4}\n"
                    "  o: {type: ode, code: law, max_step: 2e-5 s, states: {x: 1, v: 0, late: 0}, "
                    "inputs: {u: 0}, events: {up: wave > 0}}\n");
    assert_exact(take(trial, "o.up.count"), 10000);
}

CASE(two_crossings_in_one_step_are_both_found) {
    static const char *const guards[] = {"(x - 5) * (x - 5.00001) < 0",
                                         "exp(-(1e4 * (x - 5))^2) > 0.5",
                                         "1 / (x - 5) > 1e5",
                                         "hypot(x - 5, 1e-6) < 1e-5",
                                         "cos(x - 5) > 1 - 1e-10",
                                         "log(abs(x - 5)) < -11",
                                         "sqrt(x - 5) < 1e-3 && x > 5",
                                         "tanh(1e3 * (x - 5))^2 < 1e-4",
                                         "x == 5",
                                         "2^(x - 5) > 1 && x^x < 3125.01",
                                         "tan(x - 5 + pi / 2) < -1e5",
                                         "abs(atan2(x - 5, 1e-3)) < 0.01"};
    for (size_t i = 0; i < sizeof guards / sizeof *guards; i++) {
        Trial *trial = solve(7,
                             "max_step: 1 h, states: {x: 3}, derivatives: {x: 1 / 2}, "
                             "events: {in: '%s', out: '!(%s)'}",
                             guards[i], guards[i]);
        if (mean(trial, "o.in.count") != 1 || mean(trial, "o.out.count") != 1)
            fail_msg("%s", guards[i]);
        assert_near(take(trial, "o.in.first"), 4, 1e-3);
    }
}

/* A sum of waves as the guard; its crossings are counted on a fine grid. */
CASE(random_guards_lose_no_crossing) {
    OrrStream stream = {{5, 0x9e3779b97f4a7c15U}};
    for (int round = 0; round < 20; round++) {
        double fast = 20 + 200 * orr_uniform(&stream);
        double slow = 5 * orr_uniform(&stream);
        double level = 1.2 * orr_uniform(&stream);
        int expected = 0;
        bool was = 0.3 > level;
        for (int i = 1; i <= 300000; i++) {
            double x = i * 1e-5;
            bool is = sin(fast * x) * exp(-x / 4) + 0.3 * cos(slow * x * x) > level;
            expected += is && !was;
            was = is;
        }
        Trial *trial = solve(3,
                             "states: {x: 0}, derivatives: {x: 1}, events: {up: "
                             "sin(%.17g * x) * exp(-x / 4) + 0.3 * cos(%.17g * x^2) > %.17g}",
                             fast, slow, level);
        assert_exact(take(trial, "o.up.count"), expected);
    }
}

CASE(guards_with_one_root_fire_once_each_in_the_files_order) {
    Trial *trial = solve(0.5, "states: {x: 0, n: 1}, derivatives: {x: 1}, events: {"
                              "z: {when: x > 0.3, set: {n: 10 * n + 1, x: 0}}, a: {when: 3 * x >= "
                              "0.9, set: {n: 10 * n + 2}}, "
                              "m: {when: t > 0.1 + 0.2, set: {n: 10 * n + 3}}, b: {when: exp(x) > "
                              "exp(0.3), set: {n: 10 * n + 4}}}");
    assert_exact(take(trial, "o.n"), 11234);
}

CASE(a_set_reads_the_old_values_at_the_exact_root) {
    Trial *trial = simulate(
        "resolution: 1 s\nuntil: 3 s\ncomponents:\n  o: {type: ode, states: {a: 0, b: 7}, "
        "derivatives: {a: 1, b: 0}, events: {swap: {when: t > 1.25, set: {a: b, b: a}}}}\n");
    assert_exact(mean(trial, "o.swap.first"), 1.25);
    assert_exact(mean(trial, "o.b"), 1.25);
    assert_exact(take(trial, "o.a"), 8.75);
}

CASE(a_guard_that_hugs_its_boundary_does_not_hang) {
    Trial *trial = solve(5, "states: {x: 1, y: 1}, derivatives: {x: -x, y: -y}, "
                            "events: {plain: x > y, bent: sin(x) > sin(y), none: log(-x) > 0}");
    assert_exact(mean(trial, "o.plain.count") + mean(trial, "o.bent.count"), 0);
    assert_exact(take(trial, "o.none.count"), 0);
}

CASE(a_tank_runs_dry_under_a_square_root) {
    static const char *const laws[] = {"-sqrt(max(h, 0))", "h > 0 ? -sqrt(h) : 0"};
    for (size_t i = 0; i < 2; i++) {
        Trial *trial =
            solve(5, "states: {h: 1}, derivatives: {h: '%s'}, events: {dry: h < 1e-6}", laws[i]);
        assert_near(mean(trial, "o.dry.first"), 1.998, 1e-5);
        assert_near(take(trial, "o.h"), 0, 1e-8);
    }
}

CASE(a_tank_rests_on_the_edge_of_its_formulas_domain) {
    static const struct {
        const char *law;
        const char *guard;
        double level;
        double time;
    } tanks[] = {
        {"-sqrt(h)", "h < 0", 0, 2},
        {"-h^0.5", "h <= 0", 0, 2},
        {"-h^0.25", "h < 0", 0, 4. / 3},
        {"-sqrt(max(h, 0))", "h <= 0", 0, 2},
        {"-sqrt(h - 0.36)", "h < 0.36", 0.36, 1.6},
        {"-sqrt(2 * 9.8 * (h - 0.6))", "h <= 0.6", 0.6, 2. / 7},
        {"-sqrt(25 * h - 9)", "25 * h < 9", 0.36, 0.32},
    };
    for (size_t i = 0; i < sizeof tanks / sizeof *tanks; i++) {
        const char *law = tanks[i].law;
        assert_near(take(solve(50, "states: {h: 1}, derivatives: {h: '%s'}", law), "o.h"),
                    tanks[i].level, 1e-9);
        Trial *trial = solve(50, "states: {h: 1}, derivatives: {h: '%s'}, events: {dry: %s}", law,
                             tanks[i].guard);
        if (mean(trial, "o.dry.count") != 1) fail_msg("%s", law);
        assert_near(take(trial, "o.dry.first"), tanks[i].time, 1e-4);
    }
    /* Two tanks level out, and one fills again until its outflow matches. */
    assert_near(
        take(solve(50, "states: {h: 1, g: 0}, derivatives: {h: -sqrt(h - g), g: 3 * sqrt(h - g)}"),
             "o.g"),
        0.75, 1e-6);
    assert_near(take(solve(50, "states: {h: 1}, derivatives: {h: (t > 10) / 2 - sqrt(h)}"), "o.h"),
                0.25, 1e-6);
}

CASE(tanks_fill_from_empty_and_run_dry_together) {
    /* h is the square of the time since the inflow began. */
    assert_near(take(solve(10, "states: {h: 0}, derivatives: {h: 3 * t - sqrt(h)}"), "o.h"), 100,
                1e-3);
    assert_near(
        take(solve(20, "states: {h: 0}, derivatives: {h: '3 * max(0, t - 10) - sqrt(h)'}"), "o.h"),
        100, 1e-3);
    Trial *trial = solve(
        500,
        "states: {h: 1, g: 0}, derivatives: {h: -sqrt(h - g), g: sqrt(h - g) - 0.1 * sqrt(g)}");
    assert_near(take(trial, "o.h"), 0, 1e-12);
}

CASE(a_pump_that_empties_a_tank_needs_an_event) {
    double empty = 2 - 0.2 * log(11);
    Trial *trial = solve(5, "states: {h: 1}, derivatives: {h: -0.1 - sqrt(h)}, events: {dry: "
                            "{when: h < 0, stop: true}}");
    assert_near(take(trial, "o.dry.first"), empty, 1e-5);
    assert_near(failure_time("until: 5 s\ncomponents:\n  o: {type: ode, states: {h: 1}, "
                             "derivatives: {h: -0.1 - sqrt(h)}}\n",
                             "'h'"),
                empty, 1e-5);
}

/* The ends of a stiff step are right however long it is. */
CASE(a_stiff_follower_is_right_between_steps) {
    Trial *trial =
        solve(1000, "states: {y: 0}, derivatives: {y: -1e9 * (y - sin(t))}, events: {up: y > 0.5}");
    assert_exact(mean(trial, "o.up.count"), 160);
    assert_near(take(trial, "o.up.last"), M_PI / 6 + 2 * M_PI * 159, 1e-5);
}

#define ONE(fields) "until: 10 s\ncomponents:\n  o: {type: ode, " fields "}\n"

CASE(chatter_and_loops_end_with_a_message) {
    assert_exact(failure_time(ONE("states: {x: 1}, derivatives: {x: 'x > 0 ? -1 : 1'}"),
                              "'x' switches ever faster"),
                 1);
    assert_near(failure_time(ONE("states: {x: 5.000001}, derivatives: {x: 'x > 5 ? -1e-6 : 1e-6'}"),
                             "Zeno"),
                1, 1e-3);
    assert_exact(
        failure_time(ONE("states: {a: 0}, events: {on: {when: a == 0 && t >= 2, set: {a: 1}}, "
                         "off: {when: a == 1, set: {a: 0}}}"),
                     "fires again and again"),
        2);
}

CASE(a_sliding_mode_is_named_and_runs_once_it_has_a_slope) {
    assert_exact(failure_time(ONE("states: {v: 1}, derivatives: {v: -0.5 * sign(v)}"), "tanh"), 2);
    assert_exact(take(solve(1, "states: {v: 0}, derivatives: {v: -0.5 * sign(v)}"), "o.v"), 0);
    /* Each half swing loses 0.3, until the spring is weaker than the friction. */
    Trial *trial =
        solve(20, "states: {x: 1, v: 0}, derivatives: {x: v, v: -x - 0.15 * tanh(v / 1e-6)}");
    assert_near(take(trial, "o.x"), -0.1, 2e-5);
    trial = solve(20, "states: {x: 1, v: 0, way: -1}, outputs: {force: -x}, "
                      "derivatives: {x: v, v: 'way ? force - 0.15 * way : 0'}, events: {"
                      "halt: {when: way * v < 0, set: {v: 0, way: 0}}, "
                      "slip: {when: way == 0 && abs(force) > 0.2, set: {way: sign(force)}}}");
    assert_exact(mean(trial, "o.halt.count"), 3);
    assert_near(take(trial, "o.x"), -0.1, 1e-5);
}

/* The force passes the friction at t = 1, so v = (t - 1)^2 / 2. */
CASE(a_steep_slope_lets_go_on_time) {
    Trial *trial = solve(50, "states: {x: 1, v: 0}, derivatives: {x: v, v: t - tanh(v / 1e-9)}");
    assert_near(take(trial, "o.v"), 49 * 49 / 2., 1e-4);
}

CASE(a_solution_that_blows_up_is_named_with_its_time) {
    assert_near(failure_time(ONE("states: {calm: 1, y: 1}, derivatives: {calm: -calm, y: y^2}"),
                             "the state 'y' blows up"),
                1, 1e-4);
    assert_near(
        failure_time(ONE("states: {y: 1}, derivatives: {y: 100 * y}"), "the state 'y' blows up"),
        7.05, 0.1);
    assert_near(
        failure_time(ONE("states: {y: 1}, derivatives: {y: y^2}, method: euler, step: 0.1 s"),
                     "'y' blows up"),
        2, 0.5);
    assert_near(failure_time(ONE("states: {y: 0}, derivatives: {y: sqrt(3 - t)}"), "'y'"), 3, 1e-6);
    assert_exact(failure_time(ONE("states: {y: 0}, derivatives: {y: 1 / y}"),
                              "derivative of 'y' has no finite value"),
                 0);
    assert_exact(failure_time(ONE("states: {y: 0}, events: {e: {when: t > 4, set: {y: 1 / y}}}"),
                              "'e' sets 'y'"),
                 4);
    /* An unstable plant rests until it is pushed, and e^710 overflows. */
    const char *text = "until: 1 d\ncomponents:\n  s: {type: step, at: 1 h}\n"
                       "  p: {type: linear, denominator: [1, -1], input: s}\n";
    assert_near(failure_time(text, "'x1' blows up"), 3600 + 710 + 100, 100);
    /* What would happen after the end does not matter. */
    assert_near(
        take(solve(0.999, "states: {y: 1}, derivatives: {y: y^2}, tolerance: 1e-10"), "o.y"), 1000,
        1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_input_is_not_stepped_over),
        cmocka_unit_test(a_smooth_pulse_or_a_fast_wave_is_not_stepped_over),
        cmocka_unit_test(a_wave_that_is_switched_off_takes_no_steps),
        cmocka_unit_test(a_wave_that_has_died_away_is_not_followed),
        cmocka_unit_test(a_divisor_may_pass_zero),
        cmocka_unit_test(a_boundary_that_is_only_neared_is_never_crossed),
        cmocka_unit_test(true_crossings_of_a_faded_solution_are_found),
        cmocka_unit_test(a_tank_rests_on_the_edge_of_its_formulas_domain),
        cmocka_unit_test(tanks_fill_from_empty_and_run_dry_together),
        cmocka_unit_test(a_pump_that_empties_a_tank_needs_an_event),
        cmocka_unit_test(a_state_that_starts_on_its_limit_does_not_pass_it),
        cmocka_unit_test(a_limited_integrator_follows_a_limit_that_drops),
        cmocka_unit_test(no_state_is_held_against_a_limit_that_gains_speed),
        cmocka_unit_test(a_sliding_mode_is_named_and_runs_once_it_has_a_slope),
        cmocka_unit_test(a_steep_slope_lets_go_on_time),
        cmocka_unit_test(a_ball_never_drops_through_the_floor),
        cmocka_unit_test(an_elastic_ball_keeps_its_height),
        cmocka_unit_test(an_inelastic_ball_stays_down),
        cmocka_unit_test(a_held_state_leaves_when_its_derivative_turns),
        cmocka_unit_test(a_jump_fires_the_guards_that_it_turns_true),
        cmocka_unit_test(a_follow_up_event_comes_in_the_same_instant),
        cmocka_unit_test(a_fast_guard_of_time_is_seen_at_the_default_settings),
        cmocka_unit_test(a_guard_in_c_is_seen_within_the_longest_step),
        cmocka_unit_test(two_crossings_in_one_step_are_both_found),
        cmocka_unit_test(random_guards_lose_no_crossing),
        cmocka_unit_test(guards_with_one_root_fire_once_each_in_the_files_order),
        cmocka_unit_test(a_set_reads_the_old_values_at_the_exact_root),
        cmocka_unit_test(a_guard_that_hugs_its_boundary_does_not_hang),
        cmocka_unit_test(a_tank_runs_dry_under_a_square_root),
        cmocka_unit_test(a_stiff_follower_is_right_between_steps),
        cmocka_unit_test(chatter_and_loops_end_with_a_message),
        cmocka_unit_test(a_solution_that_blows_up_is_named_with_its_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
