/* Blocks, and how they are wired. */
#include "solving.h"

#include <orrery/random.h>

#define FOR(time) "until: " time "\ncomponents:\n"
#define SUM(of) "  sum: {type: linear, denominator: [1, 0], input: " of "}\n"

CASE(a_linear_plant_is_exact_and_takes_no_events) {
    Trial *trial = simulate(
        FOR("3 s") "  p: {type: linear, numerator: [2, 6], denominator: [2, 2], input: 1}\n"
                   "  c: {type: cost, error: 3 - p}\n");
    assert_near(mean(trial, "p.y"), 3 - 2 * exp(-3), 1e-14);
    assert_near(mean(trial, "c.ise"), 2 * (1 - exp(-6)), 1e-14);
    assert_exact(count_events(trial), 0);
    discard(trial);
    trial = simulate(FOR("1000 s") "  p: {type: linear, a: [[0, 1], [-1, 0]], b: [[0, 0], [1, 2]], "
                                   "c: [[1, 0], [0, 1]],\n"
                                   "      d: [[0, 0], [5, 0]], input: [1, 0.5], initial: [3, 0], "
                                   "outputs: [x, v]}\n");
    assert_near(mean(trial, "p.x"), 2 + cos(1000), 1e-12);
    assert_near(take(trial, "p.v"), 5 - sin(1000), 1e-12);
    trial = simulate("resolution: 1 s\n" FOR(
        "5 s") "  p: {type: linear, denominator: [1e-9, 1 + 1e-9, 1], input: 1}\n");
    assert_near(take(trial, "p.y"), 1 - exp(-5) / (1 - 1e-9), 1e-12);
}

CASE(linear_and_ode_agree_on_random_plants) {
    OrrStream stream = {{11, 0x9e3779b97f4a7c15U}};
    for (int round = 0; round < 20; round++) {
        double k[5];
        for (int i = 0; i < 5; i++) k[i] = 0.2 + 4 * orr_uniform(&stream);
        Trial *trial = simulate(
            "warmup: 1 s\n" FOR("4 s") "  n: {type: noise, every: %d us, power: 0.1}\n"
                                       "  r: {type: square, frequency: %.17g Hz, duty: 0.3}\n"
                                       "  p: {type: linear, numerator: [%.17g, 1], denominator: "
                                       "[1, %.17g, %.17g, %.17g], input: n + r}\n"
                                       "  o: {type: ode, tolerance: 1e-12, states: {x: 0, v: 0, a: "
                                       "0}, outputs: {y: %.17g * v + x},\n"
                                       "      derivatives: {x: v, v: a, a: n + r - %.17g * a - "
                                       "%.17g * v - %.17g * x}}\n"
                                       "  cp: {type: cost, error: r - p.y}\n  co: {type: cost, "
                                       "error: r - o.y, tolerance: 1e-12}\n",
            20011 + 1000 * round, k[4], k[0], k[1], k[2], k[3], k[0], k[1], k[2], k[3]);
        assert_near(mean(trial, "p.y"), mean(trial, "o.y"), 1e-8);
        assert_near(mean(trial, "cp.ise") / mean(trial, "co.ise"), 1, 1e-8);
        discard(trial);
    }
}

static double error_of(const char *settings, double step) {
    Trial *trial =
        solve(2, "states: {x: 1, y: 1}, derivatives: {x: x * cos(t), y: -y^2 * x}, %s: %.17g s",
              settings, step);
    return fabs(take(trial, "o.x") - exp(sin(2)));
}

CASE(each_method_has_its_order) {
    static const struct {
        const char *settings;
        double order;
    } methods[] = {{"method: euler, step", 1},
                   {"method: rk4, step", 4},
                   {"method: dormand-prince, tolerance: 0.1, max_step", 5},
                   {"method: rosenbrock, tolerance: 0.1, max_step", 4}};
    for (size_t i = 0; i < 4; i++) {
        double ratio = error_of(methods[i].settings, 0.05) / error_of(methods[i].settings, 0.025);
        assert_near(log2(ratio), methods[i].order, 0.4);
    }
}

CASE(the_error_follows_the_tolerance_at_any_scale) {
    for (int scale = -9; scale <= 9; scale += 9) {
        for (int digits = 4; digits <= 10; digits += 3) {
            Trial *trial = solve(10,
                                 "tolerance: 1e-%d, states: {x: 1e%d, v: 0}, derivatives: {x: v, "
                                 "v: -x}, max_step: 10 s",
                                 digits, scale);
            assert_near(take(trial, "o.x") / pow(10, scale), cos(10), 20 * pow(10, -digits));
        }
    }
    Trial *trial =
        solve(20, "states: {p: 1e5, q: 1e-12, i: 0}, derivatives: {p: 0, q: i, i: -25 * q}");
    assert_near(take(trial, "o.q") / 1e-12, cos(100), 1e-4);
}

/* x' = min(4 - x, 1) through three components: a ramp to 3, and then an exponential. */
CASE(a_loop_of_blocks_is_solved_as_one) {
    Trial *trial = simulate(
        FOR("5 s") "  a: {type: ode, tolerance: 1e-10, states: {x: 0}, derivatives: {x: gain}}\n"
                   "  limit: {type: saturation, input: 4 - a.x, min: -1, max: 1}\n"
                   "  gain: {type: linear, numerator: 3, denominator: 3, input: limit}\n");
    assert_exact(take(trial, "a.x"), 4 - exp(-2));
    trial = simulate(
        FOR("5 s") "  a: {type: ode, tolerance: 1e-10, states: {x: 0.5}, derivatives: {x: b.y}}\n"
                   "  limit: {type: saturation, input: -a, max: 1}\n"
                   "  b: {type: linear, denominator: [1, 0], input: limit}\n");
    assert_near(take(trial, "a.x"), 0.5 * cos(5), 1e-8);
}

CASE(sources_have_their_shapes) {
    assert_exact(
        take(simulate(FOR("3 s") "  s: {type: step, at: 1 s, from: 2, to: 5}\n" SUM("s")), "sum.y"),
        12);
    Trial *trial = simulate(FOR("4.5 s") "  s: {type: square, period: 2 s, first: 1 s, duty: 25%%, "
                                         "offset: 1, amplitude: 2}\n" SUM("s"));
    assert_exact(take(trial, "sum.y"), 3 * 1 - 3.5);
    trial = simulate(FOR("0.1 s") "  s: {type: sine, frequency: 2 Hz, phase: 90 deg, amplitude: 3, "
                                  "offset: 1}\n" SUM("s"));
    assert_exact(mean(trial, "s.value"), 1 + 3 * cos(0.4 * M_PI));
    assert_exact(take(trial, "sum.y"), 0.1 + 3 * sin(0.4 * M_PI) / (4 * M_PI));
}

CASE(noise_has_its_power) {
    /* 20,000 squares of a normal value: their mean has a deviation of 1%. */
    Trial *trial = simulate(
        FOR("200 s") "  n: {type: noise, every: 10 ms, power: 0.5}\n  c: {type: cost, error: n}\n");
    assert_near(take(trial, "c.ise") / 200, 50, 2);
    trial = simulate("replications: 400\n" FOR(
        "1 s") "  n: {type: noise, draw: {uniform: [1, 3]}}\n"
               "  o: {type: ode, states: {x: n}, derivatives: {x: -n}}\n");
    assert_near(mean(trial, "n.value"), 2, 0.12);
    assert_exact(take(trial, "o.x"), 0);
}

#define POINTS                                                                                     \
    "points: [{time: 1 s, value: 2}, {time: 3 s, value: 4}, {time: 3 s, value: 0}, {time: 4 s, "   \
    "value: 1}]"

CASE(a_series_is_joined_or_held) {
    assert_exact(take(simulate(FOR("5 s") "  s: {type: series, " POINTS "}\n" SUM("s")), "sum.y"),
                 2 + 6 + 0.5 + 1);
    assert_exact(
        take(simulate(FOR("5 s") "  s: {type: series, between: hold, " POINTS "}\n" SUM("s")),
             "sum.y"),
        6 + 1);
    assert_exact(take(simulate(FOR("2.5 s") "  s: {type: series, " POINTS "}\n"), "s.value"), 3.5);
}

CASE(tables_and_quantizers_switch_at_their_points) {
    const char *table =
        "points: [{x: 1, y: 2}, {x: 3, y: 4}, {x: 3.001, y: 100}, {x: 3.002, y: 0}]";
    assert_exact(
        take(simulate(FOR("50 s") "  f: {type: lookup, input: t, %s}\n" SUM("f"), table), "sum.y"),
        8.102);
    Trial *trial = simulate(
        FOR("50 s") "  f: {type: lookup, input: 50 - t, between: hold, %s}\n" SUM("f"), table);
    assert_exact(take(trial, "sum.y"), 6.104);
    trial = simulate(FOR("2 s") "  q: {type: quantizer, input: t - 0.7, step: 0.5}\n" SUM("q"));
    assert_exact(mean(trial, "q.value"), 1.5);
    assert_exact(take(trial, "sum.y"), -0.5 * 0.45 + 0.5 * 0.5 + 1 * 0.5 + 1.5 * 0.05);
}

CASE(samplers_go_in_the_order_of_their_signals) {
    /* The names are in the wrong order, and the edge falls on a sample. */
    Trial *trial = simulate(FOR("1 s") "  a: {type: discrete, every: 0.25 s, input: b + 1}\n"
                                       "  b: {type: discrete, every: 0.5 s, input: 2 * c}\n"
                                       "  c: {type: square, frequency: 1.5 Hz}\n");
    assert_exact(take(trial, "a.value"), -1);
    /* y[k + 1] = y[k] + (1 - y[k]) / 2, through a block that passes its input straight on. */
    trial =
        simulate(FOR("4 s") "  a: {type: discrete, every: 1 s, input: 1 - y, numerator: 0.5}\n"
                            "  y: {type: discrete, every: 1 s, input: a, denominator: [1, -1]}\n");
    assert_exact(take(trial, "y.value"), 1 - 1. / 16);
    /* Fibonacci's numbers, summed. */
    trial = simulate(FOR("10 s") "  f: {type: discrete, every: 1 s, first: 1 s, input: 1, "
                                 "numerator: [2, 0, 0], denominator: [2, -2, -2]}\n");
    assert_exact(take(trial, "f.value"), 143);
}

CASE(a_dead_time_delays_held_and_continuous_signals) {
    Trial *trial =
        simulate(FOR("3 s") "  s: {type: step, at: 1 s, from: 1, to: 5}\n"
                            "  d: {type: dead_time, input: s, delay: 0.5 s, initial: 2}\n"
                            "  z: {type: discrete, input: d, every: 1.5 s}\n" SUM("d + 100 * z"));
    assert_exact(take(trial, "sum.y"), 1 + 1 + 7.5 + 100 * (3 + 7.5));
    /* x' = -x(t - 1), from a past of 1, is a polynomial in each second. */
    trial = simulate(
        FOR("6 s") "  o: {type: ode, tolerance: 1e-10, states: {x: 1}, derivatives: {x: -d}}\n"
                   "  d: {type: dead_time, input: o.x, delay: 1 s, initial: 1}\n");
    double expected = 0;
    for (int k = 0; k <= 6; k++) expected += pow(-1, k) * pow(7 - k, k) / tgamma(k + 1);
    assert_near(take(trial, "o.x"), expected, 1e-7);
    trial = simulate(FOR("10 s") "  b: {type: dead_time, input: a, delay: 3 s}\n"
                                 "  a: {type: dead_time, input: 'sin(20 * t) + (t > 2 && t < "
                                 "2.001)', delay: 2 s}\n" SUM("b"));
    assert_near(mean(trial, "b.value"), sin(100), 1e-6);
    assert_near(take(trial, "sum.y"), (1 - cos(100)) / 20 + 0.001, 1e-6);
}

CASE(costs_and_step_figures_match_theory) {
    Trial *trial =
        simulate(FOR("60 s") "  p: {type: linear, denominator: [2, 1], input: 1}\n"
                             "  c: {type: cost, error: p - 1, measures: [ise, iae, itse, itae]}\n"
                             "  s: {type: step_response, signal: p, target: 1}\n");
    assert_near(mean(trial, "c.ise"), 1, 1e-7);
    assert_near(mean(trial, "c.iae"), 2, 1e-7);
    assert_near(mean(trial, "c.itse"), 1, 1e-7);
    assert_near(mean(trial, "c.itae"), 4, 1e-6);
    assert_near(mean(trial, "s.rise_time"), 2 * log(9), 1e-6);
    assert_near(mean(trial, "s.settling_time"), 2 * log(50), 1e-6);
    assert_exact(take(trial, "s.overshoot"), 0);
    /* Damping 1/2, stepping down; the response leaves the band for the last time at 8.0763 s. */
    const char *text = FOR(
        "50 s") "  r: {type: square, period: 40 s, first: 2 s, offset: -1.5, amplitude: -1.5}\n"
                "  p: {type: linear, denominator: [1, 1, 1], input: r}\n"
                "  s: {type: step_response, signal: p + 4, target: r + 4, from: 2 s, to: %g s}\n";
    trial = simulate(text, 22.);
    double settled = mean(trial, "s.settling_time");
    double rate = sqrt(0.75);
    assert_near(mean(trial, "s.overshoot"), exp(-M_PI / sqrt(3)), 1e-8);
    assert_near(take(trial, "s.peak_time"), M_PI / rate, 1e-4);
    assert_near(exp(-settled / 2) * (cos(rate * settled) + sin(rate * settled) / 2 / rate), 0.02,
                1e-8);
    assert_near(settled, 8.08, 0.1);
    assert_true(isnan(take(simulate(text, 6.), "s.settling_time")));
}

CASE(a_machine_times_its_states_and_sets_others) {
    Trial *trial = simulate("warmup: 3 s\n" FOR(
        "1 min") "  o: {type: ode, states: {x: 0}, derivatives: {x: 1}, machine: m, modes: {red: "
                 "{x: -1}}}\n"
                 "  m:\n    type: state_machine\n    states: [red, green, done]\n    initial: "
                 "green\n    variables: {laps: 0}\n"
                 "    outputs: {ramp: {green: elapsed, default: 0}}\n"
                 "    transitions:\n"
                 "      - {to: done, when: laps == 3 && elapsed >= 0.5, stop: true}\n"
                 "      - {from: green, to: red, after: 2 s}\n"
                 "      - {from: red, to: green, when: o.x <= 1, set: {laps: laps + 1, o.x: 0}}\n");
    assert_exact(mean(trial, "m.done.first"), 9.5);
    assert_exact(mean(trial, "m.red.count"), 2);
    assert_exact(mean(trial, "m.red.share"), 2 / 6.5);
    assert_exact(take(trial, "o.x"), 0.5);
}

CASE(the_report_gets_curves_and_states) {
    Trial *trial = simulate_in_detail(
        FOR("2 min") "  o: {type: ode, states: {x: 0}, derivatives: {x: m}}\n" SUM(
            "s") "  s: {type: step, at: 1 min, to: 3}\n"
                 "  m: {type: state_machine, states: [up, down], outputs: {rate: {up: 1, down: "
                 "-2}},\n"
                 "      transitions: [{to: down, when: o.x >= 30}]}\n");
    assert_row(trial, "|0.5|m||state|down|");
    assert_row(trial, "|o|x||120|-150|0|");
    assert_row(trial, "|s|||60|3|1|");
    assert_row(trial, "|sum|y||120|180|0|");
    discard(trial);
}

CASE(equations_come_from_c) {
    Trial *trial = simulate(
        WITH_MODELS FOR("3 s") "  law: {type: spring, stiffness: 4}\n  push: {type: step, to: 4}\n"
                               "  o: {type: ode, code: law, tolerance: 1e-10, states: {x: 0, v: 0, "
                               "late: 0}, inputs: {u: push},\n"
                               "      events: {high: energy > 4}}\n");
    assert_near(mean(trial, "o.x"), 1 - cos(6), 1e-8);
    assert_near(mean(trial, "o.late"), 2.5, 1e-8);
    assert_near(mean(trial, "o.high.first"), M_PI / 4, 1e-8);
    assert_near(take(trial, "o.energy"), 4 - 4 * cos(6), 1e-7);
}

CASE(a_users_type_reads_and_drives_signals) {
    /* Each sample halves the error, and the last assignment reads the one before it. */
    Trial *trial = simulate(WITH_MODELS FOR(
        "4 s") "  a: {type: controller, every: 1 s, steps: {e: r - sum.y, u: half * e}}\n"
               "  r: {type: step}\n" SUM("a"));
    assert_exact(take(trial, "sum.y"), 1 - 1. / 16);
    trial =
        simulate(WITH_MODELS FOR("1 s") "  a: {type: controller, every: 1 s, steps: {old: now, "
                                        "now: r + t, u: 10 * now + old}}\n"
                                        "  r: {type: square, frequency: 1.5 Hz, amplitude: 3}\n");
    assert_exact(take(trial, "a.u"), -17);
}

CASE(a_users_type_is_told_at_the_first_tick_after) {
    static const char *const cases[][2] = {
        {"signal: s - 0.5, on: rising", "84 1084"},
        {"signal: s > 0.5, on: falling", "417"},
        {"signal: q, on: either", "500 1000"},
        {"signal: round(s) * q, on: change", "84=1 417=0 584=1 917=0 1084=1"}};
    for (size_t i = 0; i < 4; i++) {
        Trial *trial =
            simulate(WITH_MODELS "resolution: 1 ms\n" FOR(
                         "1.2 s") "  s: {type: sine, period: 1 s}\n"
                                  "  q: {type: square, period: 1 s}\n  w: {type: watcher, %s}\n",
                     cases[i][0]);
        assert_string_equal(trial->output, cases[i][1]);
        discard(trial);
    }
}

#define REMOTE_LOOP                                                                                \
    "until: 20 s\nentities:\n"                                                                     \
    "  field:\n    components:\n"                                                                  \
    "      u: {type: inlet}\n      n: {type: noise, every: 70 ms, power: 0.01}\n"                  \
    "      tank: {type: ode, states: {h: 0, fast: 0}, events: {high: h > 1},\n"                    \
    "             derivatives: {h: u + n - late / 10, fast: 1e5 * (h - fast)}}\n"                  \
    "      late: {type: dead_time, input: tank.h, delay: 0.3 s}\n"                                 \
    "      gauge: {type: discrete, input: tank.fast, every: 50 ms}\n"                              \
    "      out: {type: dead_time, input: gauge, delay: 20 ms, to: office.y}\n"                     \
    "  office:\n    components:\n"                                                                 \
    "      y: {type: inlet}\n      lag: {type: linear, denominator: [0.1, 1], input: 1.1 - y}\n"   \
    "      c: {type: cost, error: lag}\n      hold: {type: discrete, input: lag, every: 30 ms}\n"  \
    "      out: {type: dead_time, input: hold, delay: 30 ms, to: field.u}\n"

CASE(signals_cross_entities_alike_in_every_mode) {
    Trial *first = simulate(REMOTE_LOOP);
    assert_int_equal(orr_model_lookahead(first->model), 20000000);
    assert_near(mean(first, "field.tank.h"), 1, 0.3);
    for (OrrSync sync = ORR_SYNC_BUCKETS; sync < ORR_SYNC_COUNT; sync++) {
        bool forced = sync == ORR_SYNC_TIME_WARP;
        OrrRunOptions options = {
            .sync = sync, .workers = 2, .force_rollbacks = forced, .detail = forced};
        Trial *trial = completed(try_text(REMOTE_LOOP, &options));
        assert_int_equal(trial->digest, first->digest);
        assert_true(!forced || trial->rolled_back > 0);
        discard(trial);
    }
    discard(first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_linear_plant_is_exact_and_takes_no_events),
        cmocka_unit_test(linear_and_ode_agree_on_random_plants),
        cmocka_unit_test(each_method_has_its_order),
        cmocka_unit_test(the_error_follows_the_tolerance_at_any_scale),
        cmocka_unit_test(a_loop_of_blocks_is_solved_as_one),
        cmocka_unit_test(sources_have_their_shapes),
        cmocka_unit_test(noise_has_its_power),
        cmocka_unit_test(a_series_is_joined_or_held),
        cmocka_unit_test(tables_and_quantizers_switch_at_their_points),
        cmocka_unit_test(samplers_go_in_the_order_of_their_signals),
        cmocka_unit_test(a_dead_time_delays_held_and_continuous_signals),
        cmocka_unit_test(costs_and_step_figures_match_theory),
        cmocka_unit_test(a_machine_times_its_states_and_sets_others),
        cmocka_unit_test(the_report_gets_curves_and_states),
        cmocka_unit_test(equations_come_from_c),
        cmocka_unit_test(a_users_type_reads_and_drives_signals),
        cmocka_unit_test(a_users_type_is_told_at_the_first_tick_after),
        cmocka_unit_test(signals_cross_entities_alike_in_every_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
