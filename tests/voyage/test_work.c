/* Machines whose work is ended by signals, and tasks that run only while a signal holds. */
#include "trial.h"

#include <math.h>
#include <string.h>

/* A slide that moves a metre a minute while the machine works. `%s` are the machine's fields. */
#define SLIDE(until, source)                                                                       \
    "until: " until "\n"                                                                           \
    "components:\n"                                                                                \
    "  raw: {type: source, to: saw" source "}\n"                                                   \
    "  done: {type: sink}\n"                                                                       \
    "  slide: {type: ode, states: {x: 0}, derivatives: {x: saw.working / 60}}\n"                   \
    "  saw: {type: machine, to: done, %s}\n"
#define TWO_METRES "done_when: slide.x >= 2 * saw.cycle"

TEST(a_cycle_takes_the_settling_time_of_its_equations) {
    Trial *trial =
        simulate("until: 1 h\ncomponents:\n"
                 "  raw: {type: source, to: axis}\n  done: {type: sink}\n"
                 "  lag: {type: ode, states: {x: 0}, tolerance: 1e-10,\n"
                 "        derivatives: {x: (axis.cycle - x) / 20}}\n"
                 "  axis: {type: machine, done_when: axis.cycle - lag.x < 0.02, to: done}\n");
    /* Each step but the first begins with what the last one left. */
    double first = 20 * log(1 / 0.02);
    double later = 20 * log(1.02 / 0.02);
    double count = 1 + floor((3600 - first) / later);
    assert_exact(mean(trial, "done.count"), count);
    assert_near(mean(trial, "axis.cycle_time_max"), later, 1e-4);
    assert_near(mean(trial, "axis.cycle_time"), (first + (count - 1) * later) / count, 1e-4);
    discard(trial);
}

TEST(a_time_is_the_least_that_a_cycle_takes) {
    Trial *trial = simulate(SLIDE("21 min", ""), TWO_METRES ", time: 1 min");
    assert_near(minutes(trial, "saw.cycle_time"), 2, 1e-6);
    discard(trial);
    trial = simulate(SLIDE("21 min", ""), TWO_METRES ", time: 3 min");
    assert_exact(minutes(trial, "saw.cycle_time"), 3);
    assert_exact(mean(trial, "done.count"), 7);
    discard(trial);
}

TEST(each_piece_of_a_lot_is_a_cycle_unless_the_lot_is_timed) {
    Trial *trial = simulate(SLIDE("21 min", ", lot: 4"), TWO_METRES);
    assert_exact(mean(trial, "done.count"), 8);
    discard(trial);
    trial = simulate(SLIDE("21 min", ", lot: 4"), TWO_METRES ", per: lot");
    assert_exact(mean(trial, "done.count"), 40);
    discard(trial);
}

#define ONE_FAILURE(rule) TWO_METRES ", failures: {after: 90 s, repair: 10 min, part: " rule "}"

TEST(a_failure_holds_the_cycle_up_or_begins_another) {
    Trial *trial = simulate(SLIDE("12.5 min", ", limit: 1"), ONE_FAILURE("resume"));
    assert_near(minutes(trial, "done.flow_time"), 12, 1e-6);
    assert_near(minutes(trial, "saw.cycle_time"), 2, 1e-6);
    discard(trial);
    trial = simulate(SLIDE("12.5 min", ", limit: 1"), ONE_FAILURE("restart"));
    assert_exact(mean(trial, "saw.cycle"), 2);
    assert_exact(mean(trial, "done.count"), 0);
    discard(trial);
    trial = simulate(SLIDE("12.5 min", ", limit: 1"), ONE_FAILURE("scrap"));
    assert_exact(mean(trial, "saw.scrapped"), 1);
    assert_near(mean(trial, "slide.x"), 1.5, 1e-6);
    discard(trial);
}

TEST(a_machine_that_is_down_finishes_nothing) {
    Trial *trial = simulate(SLIDE("1 h", ", limit: 1"),
                            "done_when: t > 5 min, disruptions: {from: 1 min, to: 9 min}");
    assert_exact(minutes(trial, "done.flow_time"), 9);
    discard(trial);
}

TEST(a_set_up_is_no_part_of_the_cycle) {
    Trial *trial = simulate(SLIDE("1 h", ", limit: 1, product: bar"), TWO_METRES ", setup: 7 min");
    assert_near(minutes(trial, "done.flow_time"), 9, 1e-6);
    discard(trial);
}

#define LINE "until: 1 h\ncomponents:\n  raw: {type: source, to: saw}\n  done: {type: sink}\n"
#define STEP "  go: {type: step, at: 1 s}\n"

TEST(work_that_cannot_be_told_is_refused) {
    check_refusal(LINE "  saw: {type: machine, done_when: t > 1, to: done}\n", 5,
                  "nothing in this entity gives a signal");
    check_refusal(LINE STEP "  saw: {type: machine, done_when: goo, to: done}\n", 6, "'go'");
    check_refusal(LINE STEP "  saw: {type: machine, done_when: go, count: 2, to: done}\n", 6,
                  "write a machine for each");
    check_refusal(LINE STEP "  day: {type: calendar, open: {from: 0, to: 1 h}}\n"
                            "  saw: {type: machine, done_when: go, calendar: day, "
                            "at_shift_end: fit, to: done}\n",
                  7, "nobody knows beforehand");
}

TEST(a_condition_that_stays_true_is_an_error) {
    Trial *trial = try_text(LINE STEP "  saw: {type: machine, done_when: go, to: done}\n", NULL);
    assert_non_null(strstr(trial->error.message, "holds already as cycle 2 begins"));
    discard(trial);
}

TEST(a_condition_that_never_comes_true_is_a_finding) {
    Trial *trial = simulate(SLIDE("1 h", ""), TWO_METRES " && saw.cycle < 3");
    assert_row(trial, "'saw' has worked on cycle 3 for 56 min");
    discard(trial);
    trial = simulate(SLIDE("59 min", ""), TWO_METRES);
    assert_null(strstr(trial->rows, "unfinished"));
    discard(trial);
}

#define GATED(task)                                                                                \
    "until: 1000 d\ncomponents:\n  cpu: {type: cpu, tasks: {job: {execution: 1 ms, " task "}}}\n"

TEST(a_task_runs_only_while_its_condition_holds) {
    /* At 0.25, 0.35 ... 0.95 s, and at 5, 5.1 ... 5.4 s. Events in between would take hours. */
    Trial *trial =
        simulate(GATED("period: 0.1 s, while: t >= 0.25 && t < 1 || t >= 5 && t < 5.45"));
    assert_exact(mean(trial, "cpu.job.jobs"), 8 + 5);
    discard(trial);
    trial = simulate(GATED("every: 0.1 s, offset: 0.3 s, while: t < 0.55 || t > 2 && t < 2.45"));
    assert_exact(mean(trial, "cpu.job.jobs"), 3 + 2);
    discard(trial);
    check_refusal(GATED("while: t < 1"), 3, "give the task a 'period' or 'every'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cycle_takes_the_settling_time_of_its_equations),
        cmocka_unit_test(a_time_is_the_least_that_a_cycle_takes),
        cmocka_unit_test(each_piece_of_a_lot_is_a_cycle_unless_the_lot_is_timed),
        cmocka_unit_test(a_failure_holds_the_cycle_up_or_begins_another),
        cmocka_unit_test(a_machine_that_is_down_finishes_nothing),
        cmocka_unit_test(a_set_up_is_no_part_of_the_cycle),
        cmocka_unit_test(work_that_cannot_be_told_is_refused),
        cmocka_unit_test(a_condition_that_stays_true_is_an_error),
        cmocka_unit_test(a_condition_that_never_comes_true_is_a_finding),
        cmocka_unit_test(a_task_runs_only_while_its_condition_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
