/* Control loops, triggers and messages. The costs come from the plant's closed form under a
 * schedule in whole numbers. */
#include "support.h"

#define LOOP(number, period)                                                                       \
    "      t" number ": {period: " period ", steps: [read: {r: ref, y: y" number "}, pid: $pid,\n" \
    "          execute: $work, write: {u" number ": u}]}\n"
#define PLANT(number)                                                                              \
    "  y" number ": {type: linear, numerator: 1000, denominator: [1, 1, 0], input: cpu.u" number   \
    "}\n  cost" number ": {type: cost, error: ref - y" number "}\n"
#define SERVOS(until, policy, work, tasks)                                                         \
    "parameters:\n"                                                                                \
    "  work: " work "\n"                                                                           \
    "  pid: {gain: 0.96, integral_time: 0.12 s, derivative_time: 49 ms, setpoint_weight: "         \
    "0.5}\n" CPU(until) "    policy: " policy "\n    tasks:\n" tasks                               \
                        "  ref: {type: square, frequency: 1.5 Hz}\n" PLANT("1") PLANT("2")         \
                            PLANT("3")
#define IN_ORDER LOOP("1", "6 ms") LOOP("2", "5 ms") LOOP("3", "4 ms")

/* `format` has the loop's number. */
static void check_loops(const Trial *trial, const char *format, double first, double second,
                        double third) {
    const double expected[] = {first, second, third};
    for (int i = 0; i < 3; i++) {
        char name[64];
        snprintf(name, sizeof name, format, i + 1);
        double tolerance = expected[i] > 1e9 ? 1e-4 : 1e-6;
        assert_near(mean(trial, name), expected[i], tolerance * expected[i]);
    }
}

CASE(fixed_priorities_lose_the_slowest_loop) {
    Trial *trial = simulate(SERVOS("1 s", "deadline-monotonic", "2 ms", IN_ORDER));
    check_loops(trial, "cost%d.ise", 1.35522585e11, 0.430656063, 0.428185031);
    check_loops(trial, "cpu.t%d.jobs", 50, 200, 250);
    check_loops(trial, "cpu.t%d.response_max", 0.706, 0.004, 0.002);
    assert_exact(task_metric(trial, "t1", "io_latency_mean"), 0.006);
    assert_exact(task_metric(trial, "t1", "io_latency_jitter"), 0);
    discard(trial);
}

CASE(fixed_priorities_do_without_overload) {
    Trial *trial = simulate(SERVOS("1 s", "rate-monotonic", "1 ms", IN_ORDER));
    check_loops(trial, "cost%d.ise", 0.440244430, 0.427611179, 0.427013217);
    check_loops(trial, "cpu.t%d.jobs", 167, 200, 250);
    check_loops(trial, "cpu.t%d.response_max", 0.003, 0.002, 0.001);
    discard(trial);
}

CASE(edf_stretches_all_periods_alike) {
    Trial *trial = simulate(SERVOS("1 s", "edf", "2 ms", IN_ORDER));
    check_loops(trial, "cost%d.ise", 0.504441271, 0.495618511, 0.525628676);
    check_loops(trial, "y%d.y", 1.08451529, 1.08119223, 1.07743483);
    check_loops(trial, "cpu.t%d.jobs", 135, 162, 203);
    check_loops(trial, "cpu.t%d.response_max", 0.192, 0.193, 0.192);
    discard(trial);
    trial = simulate(SERVOS("20 s", "edf", "2 ms", IN_ORDER));
    check_loops(trial, "cost%d.ise", 13.7744030, 13.9012281, 13.7273539);
    discard(trial);
    check_rollbacks(SERVOS("1 s", "edf", "{uniform: [1 ms, 2 ms]}", IN_ORDER));
}

/* The measurement stays at 0. Held against the limit, the integral settles where its two terms
 * cancel: at max - K r + K r Tt / Ti. Without anti-windup it would have reached 400. */
CASE(the_integral_does_not_wind_up) {
    static const char text[] =
        CPU("100 s") "    tasks:\n"
                     "      a:\n"
                     "        period: 0.1 s\n"
                     "        steps:\n"
                     "          - pid: {gain: 2, integral_time: 1 s, min: -3, max: 3, %s\n"
                     "                  reference: %d * (t < 100), measurement: 0, output: v}\n"
                     "          - write: v\n";
    Trial *trial = simulate(text, "tracking_time: 0.5 s,", 2);
    assert_exact(mean(trial, "cpu.v"), 3 - 4 + 2);
    discard(trial);
    trial = simulate(text, "tracking_time: 1 ms,", -2);
    assert_exact(mean(trial, "cpu.v"), -3 + 4 - 0.4);
    discard(trial);
    trial = simulate(text, "derivative_time: 0.64 s,", 2);
    assert_exact(mean(trial, "cpu.v"), 3 - 4 + 3.2);
    discard(trial);
}

CASE(the_first_sample_gives_no_derivative_kick) {
    Trial *trial =
        simulate(CPU("0.5 s") "    tasks:\n"
                              "      a:\n"
                              "        period: 1 s\n"
                              "        steps: [pid: {gain: 2, derivative_time: 9 s, reference: 21, "
                              "measurement: 20}, write: u]\n");
    assert_exact(mean(trial, "cpu.u"), 2);
    discard(trial);
}

/* The wave passes 0.5 upwards at k + 1/12 s, and downwards at k + 5/12 s. */
CASE(triggers_follow_their_edges_and_spacing) {
    Trial *trial = simulate(
        CPU("10 s") "    triggers:\n"
                    "      a: {when: wave - 0.5, starts: up}\n"
                    "      b: {when: wave > 0.5, edge: falling, starts: down}\n"
                    "      c: {when: wave - 0.5, edge: either, starts: both}\n"
                    "      d: {when: wave - 0.5, edge: either, spacing: 1.5 s, starts: rare}\n"
                    "    handlers:\n"
                    "      up: {steps: [write: {rose: t}]}\n"
                    "      down: {steps: [write: {fell: t}]}\n"
                    "      both: {execution: 0}\n"
                    "      rare: {execution: 0}\n"
                    "  wave: {type: sine, period: 1 s}\n");
    assert_near(mean(trial, "cpu.rose"), 9 + 1.0 / 12, 2e-9);
    assert_near(mean(trial, "cpu.fell"), 9 + 5.0 / 12, 2e-9);
    assert_exact(task_metric(trial, "up", "jobs"), 10);
    assert_exact(task_metric(trial, "both", "jobs"), 20);
    assert_exact(task_metric(trial, "rare", "jobs"), 5);
    discard(trial);
}

CASE(one_cpus_output_triggers_another_in_the_same_instant) {
    Trial *trial = simulate(CPU("1 s") "    triggers: {line: {when: other.pin, starts: h}}\n"
                                       "    handlers: {h: {steps: [write: {seen: t}]}}\n"
                                       "  other: {type: cpu, tasks: {a: {at: 0, steps: [execute: 7 "
                                       "ms, write: {pin: 1}]}}}\n");
    assert_exact(mean(trial, "cpu.seen"), 0.007);
    discard(trial);
}

/* Each message takes a minute on the bus, so they arrive at 1, 2, 3 and 4. */
CASE(messages_start_jobs_or_wait_to_be_received) {
    Trial *trial = simulate(
        CPU("9 min") "    node: here\n"
                     "    tasks:\n"
                     "      each: {on: {stream: odd}, steps: [receive: [n], set: {sum: sum + n}, "
                     "write: sum]}\n"
                     "      last: {at: 6 min, listen: here, steps: [receive: {into: [n], newest: "
                     "true},\n"
                     "             receive: [n], write: {newest: n, more: ok}]}\n"
                     "      wait: {at: 0, listen: {stream: even}, steps: [receive: {wait: true}]}\n"
                     "  sender:\n"
                     "    type: cpu\n"
                     "    node: there\n"
                     "    tasks:\n"
                     "      a: {at: [0, 2 min], steps: [set: {n: n + 2},\n"
                     "          send: {to: here, stream: odd, data: [n - 1], length: 120 bit},\n"
                     "          send: {to: here, stream: even, data: [n], length: 120 bit}]}\n"
                     "  bus: {type: can, rate: 2 bit/s}\n"
                     "  here: {type: node, network: bus}\n"
                     "  there: {type: node, network: bus}\n");
    assert_exact(mean(trial, "cpu.sum"), 1 + 3);
    assert_exact(mean(trial, "cpu.newest"), 4);
    assert_exact(mean(trial, "cpu.more"), 0);
    assert_exact(task_minutes(trial, "wait", "response_max"), 2);
    discard(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_priorities_lose_the_slowest_loop),
        cmocka_unit_test(fixed_priorities_do_without_overload),
        cmocka_unit_test(edf_stretches_all_periods_alike),
        cmocka_unit_test(the_integral_does_not_wind_up),
        cmocka_unit_test(the_first_sample_gives_no_derivative_kick),
        cmocka_unit_test(triggers_follow_their_edges_and_spacing),
        cmocka_unit_test(one_cpus_output_triggers_another_in_the_same_instant),
        cmocka_unit_test(messages_start_jobs_or_wait_to_be_received),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
