/* Jobs, hooks and policies in C. */
#include "support.h"

#define WITH_JOBS(fields)                                                                          \
    "models: ['" SOURCE_DIR "/tests/realtime/fixtures/jobs.c']\n"                                  \
    "until: 19 min\n"                                                                              \
    "components:\n"                                                                                \
    "  c: {type: probe" fields "}\n"                                                               \
    "  cpu:\n"                                                                                     \
    "    type: cpu\n"
#define CODE WITH_JOBS("")

static void check_output(const char *text, const char *output) {
    Trial *trial = simulate("%s", text);
    assert_string_equal(trial->output, output);
    discard(trial);
}

#define PIPELINE                                                                                   \
    CODE "    mailboxes: {box: 1}\n"                                                               \
         "    tasks: {user: {at: 0, code: c.consume}, maker: {at: 0, code: c.produce, priority: "  \
         "1}}\n"

CASE(locals_survive_waits_and_rollbacks) {
    check_output(PIPELINE, "0@1 1@4 full@4 2@7 empty@10");
    check_rollbacks(PIPELINE);
}

CASE(code_waits_for_semaphores_monitors_and_events) {
    check_output(CODE "    semaphores: {s: 0}\n"
                      "    monitors: [m]\n"
                      "    events: [{name: e, monitor: m}]\n"
                      "    tasks:\n"
                      "      a: {at: 0, code: c.wait_for_all}\n"
                      "      b: {at: 0, code: c.wait_for_all}\n"
                      "      waker: {at: 2 min, code: c.wake_all, priority: 1}\n",
                 "took@2 took@2 woke@3 woke@4");
}

CASE(calls_of_a_handler_queue_up_with_their_sources) {
    Trial *trial =
        simulate(CODE "    variables: {shared: 4}\n"
                      "    timers: {egg: {starts: teller}, beat: {at: 5 min, starts: teller}}\n"
                      "    handlers: {teller: {code: c.tell_source}}\n"
                      "    tasks:\n"
                      "      boss: {at: 0, code: c.arrange}\n"
                      "      a: {at: 3 min, wcet: 1 min, on_overrun: teller, steps: [write: "
                      "shared, execute: 2 min]}\n");
    assert_string_equal(trial->output, "boss@0 egg@1 a@4 boss@9");
    assert_exact(mean(trial, "cpu.shared"), 5);
    discard(trial);
}

CASE(attributes_are_read_and_changed_while_a_job_runs) {
    Trial *trial = simulate(CODE "    cores: 2\n"
                                 "    handlers: {h: {at: 3 min, code: c.adjust, core: 2}}\n"
                                 "    tasks:\n"
                                 "      a: {period: 30 min, offset: 1 min, execution: 4 min}\n"
                                 "      b: {at: 4 min, execution: 1 min, core: 2}\n");
    assert_string_equal(trial->output, "a 7 1 1 20 15 6 1 4 1 1 2 2");
    assert_exact(task_minutes(trial, "a", "response_max"), 2 + 2 / 0.5);
    assert_exact(task_minutes(trial, "b", "latency_max"), 3);
    assert_exact(task_metric(trial, "a", "missed"), 1);
    assert_exact(task_metric(trial, "a", "overruns"), 1);
    discard(trial);
}

CASE(a_server_changes_at_its_next_replenishment) {
    discard(assert_schedule(CODE "    policy: edf\n"
                                 "    servers: {s: {budget: 1 min, period: 4 min, hard: true}}\n"
                                 "    handlers: {h: {at: 2 min, code: c.widen_server}}\n"
                                 "    tasks: {a: {at: 0, execution: 6 min, server: s}}\n",
                            "a...aa.aa.a."));
}

CASE(a_hook_sees_each_turn_of_a_job) {
    check_output(CODE "    tasks:\n"
                      "      a: {at: [0, 3 min], hook: c.trace, priority: 1, steps: [execute: 2 "
                      "min, sleep: 2 min]}\n"
                      "      b: {at: 1 min, execution: 1 min}\n"
                      "    handlers: {h: {at: 6 min, steps: [kill: a]}}\n",
                 "arrive@0 release@0 start@0 suspend@1 resume@2 suspend@3 arrive@3 resume@5 "
                 "finish@5 release@5 start@5 suspend@6 kill@6");
}

/* At minute 3, a has 2 left, and b needs 3; c, which comes with 1, preempts. */
CASE(a_users_policy_is_asked_about_the_running_job_too) {
    discard(assert_schedule(CODE "    urgency: c\n"
                                 "    tasks:\n"
                                 "      a: {at: 0, execution: 5 min, wcet: 5 min}\n"
                                 "      b: {at: 3 min, execution: 3 min, wcet: 3 min}\n"
                                 "      c: {at: 6 min, execution: 1 min, wcet: 1 min}\n",
                            "aaaaabcbb."));
}

CASE(another_component_creates_jobs_and_switches_the_cpu) {
    Trial *trial = assert_schedule(
        WITH_JOBS(
            ", cpu: cpu, off_at: 2 min, work: 3 min") "    tasks: {a: {execution: 4 min}, b: {at: "
                                                      "[3 min, 8 min], execution: 1 min}}\n",
        "aa...aa.b.");
    assert_exact(task_metric(trial, "b", "dropped"), 1);
    discard(trial);
}

CASE(code_waits_for_a_message) {
    check_output(CODE "    node: n\n"
                      "    tasks:\n"
                      "      a: {at: 0, listen: n, code: c.read_mail}\n"
                      "      b: {at: 1 min, steps: [send: {to: n, data: [42], length: 120 bit}]}\n"
                      "  bus: {type: can, rate: 2 bit/s}\n"
                      "  n: {type: node, network: bus}\n",
                 "none@0 42 read@2");
}

CASE(a_created_cpu_counts_from_its_creation_to_its_removal) {
    Trial *trial = simulate(
        "models: ['" SOURCE_DIR "/tests/realtime/fixtures/jobs.c']\n"
        "until: 1 h\n"
        "entities:\n"
        "  base: {components: {m: {type: maker, makes: drone.cpu}}}\n"
        "  drone:\n"
        "    template: true\n"
        "    components:\n"
        "      c: {type: probe}\n"
        "      cell: {type: battery, capacity: 1000 J}\n"
        "      cpu: {type: cpu, battery: cell, power: 1 W, handlers: {end: {code: c.vanish}},\n"
        "            timers: {fuse: {at: 10 min, starts: end}},\n"
        "            tasks: {a: {period: 3 min, execution: 2 min}}}\n");
    assert_exact(mean(trial, "drone.cpu.a.jobs"), 3);
    assert_exact(mean(trial, "drone.cpu.a.missed"), 0);
    assert_exact(mean(trial, "drone.cpu.utilization"), 0.7);
    assert_exact(mean(trial, "drone.cpu.energy"), 600);
    assert_exact(mean(trial, "drone.cell.energy"), 400);
    discard(trial);
}

CASE(misuse_ends_in_a_clear_error) {
    check_failure(CODE "    tasks: {a: {at: 0, code: c.produce}}\n",
                  "its cpu has no mailbox 'box'");
    check_failure(CODE "    mailboxes: {box: 1}\n    handlers: {h: {at: 0, code: c.consume}}\n",
                  "the handler 'h' would wait for box");
    check_failure(CODE "    tasks: {a: {at: 0, execution: 1 s, hook: c.breed}}\n", "without end");
    check_failure(CODE "    tasks: {a: {at: 0, execution: 1 s, hook: c.slay}}\n",
                  "a hook cannot kill");
    check_refusal(CODE "    tasks: {a: {code: c.prodcue}}\n", 7, "did you mean 'produce'");
    check_refusal(CODE "    tasks: {a: {code: c}}\n", 7, "name one, as in c.produce");
    check_refusal(CODE "    tasks: {a: {code: cpu}}\n", 7, "ORR_OFFER_CODE");
    check_refusal(WITH_JOBS(", cpu: c"), 4, "no cpu");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locals_survive_waits_and_rollbacks),
        cmocka_unit_test(code_waits_for_semaphores_monitors_and_events),
        cmocka_unit_test(calls_of_a_handler_queue_up_with_their_sources),
        cmocka_unit_test(attributes_are_read_and_changed_while_a_job_runs),
        cmocka_unit_test(a_server_changes_at_its_next_replenishment),
        cmocka_unit_test(a_hook_sees_each_turn_of_a_job),
        cmocka_unit_test(a_users_policy_is_asked_about_the_running_job_too),
        cmocka_unit_test(another_component_creates_jobs_and_switches_the_cpu),
        cmocka_unit_test(code_waits_for_a_message),
        cmocka_unit_test(a_created_cpu_counts_from_its_creation_to_its_removal),
        cmocka_unit_test(misuse_ends_in_a_clear_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
