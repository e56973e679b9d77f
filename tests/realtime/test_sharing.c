/* Monitors, events, semaphores and mailboxes. */
#include "support.h"

typedef struct Contender {
    const char *name;
    int arrival;
    const char *steps;
    int ends[2]; /* without inheritance, and with it */
} Contender;

static const Contender inversions[][4] = {
    {{"H", 3, "1a2A1", {20, 10}}, {"M", 5, "55", {15, 20}}, {"L", 0, "1a5A1", {21, 21}}},
    {{"H", 5, "b1B1", {20, 12}},
     {"X", 6, "8", {14, 20}},
     {"M", 2, "b1a1A1B1", {21, 21}},
     {"L", 0, "a7A1", {22, 22}}},
    {{"H", 2, "a1A1", {14, 9}}, {"M", 3, "5", {8, 14}}, {"L", 0, "a1b3B3A1", {15, 15}}},
};

static void check_inversion(const Contender *jobs, const char *policy, bool inheritance) {
    char text[2048];
    char *end =
        text +
        sprintf(
            text,
            CPU("1 h") "    policy: %s\n    inheritance: %d\n    monitors: [a, b]\n    tasks:\n",
            policy, inheritance);
    for (int i = 0; i < 4 && jobs[i].name; i++) {
        end += sprintf(end, "      %s: {at: %d min, priority: %d, deadline: %d min, steps: [",
                       jobs[i].name, jobs[i].arrival, i, 10 * (i + 1));
        end = write_steps(end, jobs[i].steps);
        end += sprintf(end, "]}\n");
    }
    Trial *trial = simulate("%s", text);
    for (int i = 0; i < 4 && jobs[i].name; i++)
        assert_exact(jobs[i].arrival + task_minutes(trial, jobs[i].name, "response_max"),
                     jobs[i].ends[inheritance]);
    discard(trial);
}

CASE(inheritance_is_chained_and_nested_under_any_policy) {
    for (size_t i = 0; i < 2 * COUNT_OF(inversions); i++) {
        check_inversion(inversions[i / 2], "fixed-priority", i % 2);
        check_inversion(inversions[i / 2], "edf", i % 2);
    }
}

#define CROSSED                                                                                    \
    CPU("20 min")                                                                                  \
    "    monitors: [left, right]\n"                                                                \
    "    tasks:\n"                                                                                 \
    "      a: {at: 1 min, priority: 1, steps: [lock: right, execute: 1 min, lock: left,\n"         \
    "          execute: 1 min, unlock: left, unlock: right]}\n"                                    \
    "      b: {at: 0, priority: 2, steps: [lock: left, execute: 2 min, lock: right,\n"             \
    "          unlock: right, unlock: left]}\n"                                                    \
    "      c: {at: 4 min, priority: 0, steps: [lock: left, execute: 1 min, unlock: left]}\n"       \
    "      other: {at: 0, priority: 3, execution: 2 min}\n"

CASE(a_deadlock_is_found_and_the_rest_goes_on) {
    Trial *trial = assert_schedule(CROSSED, "baboo.....");
    assert_exact(mean(trial, "cpu.deadlocks"), 1);
    assert_row(trial,
               "deadlock|1|b|a|The task 'b' waits for the monitor 'right', which 'a' holds.");
    assert_row(trial, "deadlock|1|a|b|");
    assert_null(strstr(trial->rows, "deadlock|1|c|"));
    discard(trial);
}

CASE(a_kill_frees_monitors_and_ends_a_deadlock) {
    discard(assert_schedule(CROSSED "    handlers: {dog: {at: 7 min, steps: [kill: b]}}\n",
                            "baboo..ca."));
}

CASE(a_killed_waiter_lends_nothing_more) {
    discard(
        assert_schedule(CPU("20 min") "    monitors: [m]\n"
                                      "    tasks:\n"
                                      "      high: {at: 1 min, deadline: 2 min, kill_late: true, "
                                      "steps: [lock: m, unlock: m]}\n"
                                      "      middle: {at: 2 min, priority: 1, execution: 2 min}\n"
                                      "      low: {at: 0, priority: 2, steps: [lock: m, execute: 5 "
                                      "min, unlock: m]}\n",
                        "lllmmll."));
}

CASE(events_have_no_memory_and_wake_the_most_urgent) {
    discard(assert_schedule(CPU("20 min") "    events: [go]\n"
                                          "    tasks:\n"
                                          "      c: {at: 1 min, priority: 3, steps: &wait [await: "
                                          "go, execute: 1 min]}\n"
                                          "      b: {at: 1 min, priority: 2, steps: *wait}\n"
                                          "      a: {at: 2 min, priority: 1, steps: *wait}\n"
                                          "    handlers:\n"
                                          "      one: {at: [0, 3 min], steps: [notify: go]}\n"
                                          "      all: {at: 6 min, steps: [notify_all: go]}\n",
                            "...a..bc."));
}

CASE(an_event_gives_up_its_monitor_and_takes_it_back) {
    discard(assert_schedule(
        CPU("20 min") "    monitors: [m]\n"
                      "    events: [{name: filled, monitor: m}]\n"
                      "    tasks:\n"
                      "      reader: {at: 0, steps: [lock: m, await: filled, execute: 1 min, "
                      "unlock: m]}\n"
                      "      other: {at: 2 min, priority: 1, execution: 1 min}\n"
                      "      writer: {at: 1 min, priority: 2, steps: [lock: m, notify: filled,\n"
                      "               execute: 2 min, unlock: m, execute: 1 min]}\n",
        ".wwrow."));
}

CASE(a_semaphore_serves_in_turn_and_stops_at_its_maximum) {
    discard(assert_schedule(
        CPU("20 min") "    semaphores: {s: {initial: 1, max: 1}}\n"
                      "    tasks:\n"
                      "      a: {at: 1 min, steps: &use [take: s, execute: 1 min]}\n"
                      "      b: {at: 2 min, priority: 5, steps: *use}\n"
                      "      c: {at: 3 min, priority: 1, steps: *use}\n"
                      "    handlers: {h: {at: [0, 5 min, 7 min], steps: [give: s]}}\n",
        ".a...b.c."));
}

CASE(a_mailbox_blocks_when_full_or_empty_and_keeps_its_order) {
    Trial *trial = assert_schedule(
        CPU("20 min") "    mailboxes: {box: 2}\n"
                      "    tasks:\n"
                      "      maker:\n"
                      "        at: 1 min\n"
                      "        steps: [{label: more, execute: 1 min}, set: {n: n + 1}, post: "
                      "{mailbox: box, data: [n]},\n"
                      "                {if: n < 5, goto: more}]\n"
                      "      user:\n"
                      "        at: 0\n"
                      "        priority: 1\n"
                      "        steps: [{label: more, fetch: {mailbox: box, into: [n]}}, set: "
                      "{digits: 10 * digits + n},\n"
                      "                write: digits, execute: 2 min, goto: more]\n",
        ".mmmmuumuuuuuuuu.");
    assert_exact(mean(trial, "cpu.digits"), 12345);
    discard(trial);
}

CASE(tries_report_failure_and_the_newest_item_can_be_had) {
    Trial *trial =
        simulate(CPU("9 min") "    mailboxes: {box: 3}\n"
                              "    variables: {lost: 0}\n"
                              "    handlers:\n"
                              "      h: {period: 1 min, steps: [post: {mailbox: box, data: [t, "
                              "7]}, set: {lost: lost + !ok}]}\n"
                              "    tasks:\n"
                              "      a:\n"
                              "        at: 5 min\n"
                              "        state: {z: 9}\n"
                              "        steps:\n"
                              "          - fetch: {mailbox: box, into: [x, y, z], newest: true}\n"
                              "          - fetch: {mailbox: box, into: [x], wait: false}\n"
                              "          - write: {x: x, y: y, z: z, again: ok, lost: lost}\n");
    assert_exact(minutes(trial, "cpu.x"), 2);
    assert_exact(mean(trial, "cpu.y"), 7);
    assert_exact(mean(trial, "cpu.z"), 0);
    assert_exact(mean(trial, "cpu.again"), 0);
    assert_exact(mean(trial, "cpu.lost"), 3);
    discard(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inheritance_is_chained_and_nested_under_any_policy),
        cmocka_unit_test(a_deadlock_is_found_and_the_rest_goes_on),
        cmocka_unit_test(a_kill_frees_monitors_and_ends_a_deadlock),
        cmocka_unit_test(a_killed_waiter_lends_nothing_more),
        cmocka_unit_test(events_have_no_memory_and_wake_the_most_urgent),
        cmocka_unit_test(an_event_gives_up_its_monitor_and_takes_it_back),
        cmocka_unit_test(a_semaphore_serves_in_turn_and_stops_at_its_maximum),
        cmocka_unit_test(a_mailbox_blocks_when_full_or_empty_and_keeps_its_order),
        cmocka_unit_test(tries_report_failure_and_the_newest_item_can_be_had),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
