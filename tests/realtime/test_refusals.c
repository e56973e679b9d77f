/* What is refused before the run, and what ends it. */
#include "support.h"

#define FIELDS(text) CPU("1 s") "    " text "\n"
#define TASK(text) FIELDS("tasks: {a: {" text "}}")
#define STEPS(text) FIELDS("monitors: [bus]\n    tasks: {a: {at: 0, steps: [" text "]}}")

CASE(impossible_cpus_are_refused) {
    static const char *const cases[][2] = {
        {TASK("period: 1 ms"), "its jobs do nothing"},
        {TASK("execution: 1 ms, steps: [execute: 1 ms]"), "described twice"},
        {TASK("period: 0, execution: 1 ms"), "above 0"},
        {TASK("period: 5, execution: 1 ms"), "unit"},
        {TASK("every: 0, execution: 1 ms"), "without end"},
        {TASK("period: 1 ms, at: 0, execution: 1 ms"), "keep one of"},
        {TASK("at: [2 ms, 1 ms], execution: 1 ms"), "in order"},
        {TASK("core: 2, execution: 1 ms"), "there is no core 2"},
        {TASK("kill_late: true, execution: 1 ms"), "give it a 'deadline'"},
        {TASK("on_overrun: a, execution: 1 ms"), "'wcet'"},
        {TASK("server: s, execution: 1 ms"), "there is no server 's'"},
        {TASK("on: {stream: x}, execution: 1 ms"), "give the cpu a 'node'"},
        {FIELDS("policy: user"), "'urgency'"},
        {FIELDS("speed: [1, 2]"), "2 speeds for 1 cores"},
        {FIELDS("speed: 0"), "above 0"},
        {FIELDS("battery: cpu"), "no battery"},
        {FIELDS("monitors: [m, m]"), "there is a monitor 'm' already"},
        {FIELDS("events: [{name: e, monitor: m}]"), "there is no monitor 'm'"},
        {FIELDS("semaphores: {s: {initial: 3, max: 2}}"), "more than 'max'"},
        {FIELDS("servers: {s: {budget: 2 ms, period: 1 ms}}"), "longer than the period"},
        {FIELDS("servers: {s: {budget: 2 ms}}"), "no kind of server"},
        {FIELDS("handlers: {h: {steps: [sleep: 1 ms]}}"), "a handler may not sleep"},
        {FIELDS("tasks: {a: {execution: 0, server: s}}\n    servers: {s: {share: 1}}"), "edf"},
        {FIELDS("tasks: {a: {execution: 0}}\n    handlers: {a: {execution: 0}}"), "already"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) check_refusal(cases[i][0], 5, cases[i][1]);
}

CASE(bad_steps_are_refused_at_their_line) {
    static const char *const cases[][2] = {
        {STEPS("lock: buss"), "did you mean 'bus'"},
        {STEPS("exceute: 1 ms"), "did you mean 'execute'"},
        {STEPS("{execute: 1 ms, lock: bus}"), "both 'execute' and 'lock'"},
        {STEPS("if: 1"), "does nothing"},
        {STEPS("set: {speed: 1}, write: {u: sped}"), "did you mean 'speed'"},
        {STEPS("write: {u: plant.y}"), "'read' step"},
        {STEPS("read: {y: nothing.y}"), "nothing"},
        {STEPS("set: {x: 1 +}"), "steps[0].set.x"},
        {STEPS("set: {period: 1}"), "'change' step"},
        {STEPS("write: 2 * x"), "cannot stand in a formula"},
        {STEPS("goto: top"), "no step has the label 'top'"},
        {STEPS("label: x, label: x"), "an earlier step"},
        {STEPS("kill: a"), "cannot kill itself"},
        {STEPS("change: {period: 1 ms}"), "not periodic"},
        {STEPS("set: {r: 1, y: 1}, pid: {gain: 1}"), "no period"},
        {STEPS("pid: {gain: 1, period: 1 ms}"), "'r'"},
        {STEPS("receive: [y]"), "'on' or 'listen'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) check_refusal(cases[i][0], 6, cases[i][1]);
}

CASE(faults_in_a_run_end_it_with_their_cause) {
    static const char *const cases[][2] = {
        {STEPS("{label: x, goto: x}"), "without spending any time"},
        {STEPS("create: a"), "without spending any time"},
        {STEPS("lock: bus"), "ends while it holds the monitor 'bus'"},
        {STEPS("unlock: bus"), "does not hold the monitor 'bus'"},
        {STEPS("create: {task: a, at: t - 1}"), "in the past"},
        {STEPS("set_speed: 0"), "above 0"},
        {STEPS("change: {core: 3}"), "cannot move to core 3"},
        {STEPS("change: {priority: 0 / t}"), "finite"},
        {STEPS("{execute: 1 ms, times: -1}"), "0 or more"},
        {STEPS("{if: 0 / t, execute: 1 ms}"), "not a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) check_failure(cases[i][0], cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impossible_cpus_are_refused),
        cmocka_unit_test(bad_steps_are_refused_at_their_line),
        cmocka_unit_test(faults_in_a_run_end_it_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
