/* Policies, servers, cores and overheads, on cases that were worked out by analysis or by hand. */
#include "support.h"

#include <math.h>

typedef struct TaskSet {
    int tasks[5][3]; /* execution, period and deadline, in falling priority */
    int hyperperiod;
    int idle;
    int fixed_misses;
    int responses[2][5]; /* under fixed priorities and under EDF */
    const char *schedules[2];
} TaskSet;

static const TaskSet task_sets[] = {
    {{{3, 7, 7}, {3, 12, 12}, {5, 20, 20}}, 420, 30, 0, {{3, 6, 20}, {3, 8, 14}}},
    {{{2, 5, 5}, {4, 7, 7}},
     35,
     1,
     1,
     {{2, 8}, {4, 6}},
     {"1122211222112221122211222112221122.", "1122221122221121122211222211222211."}},
    {{{1, 4, 3}, {2, 6, 5}, {3, 12, 10}},
     12,
     2,
     0,
     {{1, 3, 10}, {2, 3, 7}},
     {"1223132213..", "1223133221.."}},
    {{{26, 70, 70}, {62, 100, 120}}, 700, 6, 0, {{26, 118}, {54, 102}}},
    {{{1, 5, 4}, {2, 8, 7}, {3, 14, 12}, {4, 20, 20}, {3, 35, 35}},
     280,
     14,
     1,
     {{1, 3, 7, 14, 38}, {1, 3, 10, 15, 24}}},
};

static void check_task_set(const TaskSet *set, const char *policy) {
    bool edf = strcmp(policy, "edf") == 0;
    char text[1024];
    char *end = text + sprintf(text, CPU("%d min") "    policy: %s\n    tasks:\n", set->hyperperiod,
                               policy);
    int count = 0;
    for (; count < 5 && set->tasks[count][0]; count++) {
        const int *task = set->tasks[count];
        end += sprintf(
            end, "      %dt: {execution: %d min, period: %d min, deadline: %d min, priority: %d}\n",
            count + 1, task[0], task[1], task[2], count);
    }
    Trial *trial = assert_schedule(text, set->schedules[edf] ? set->schedules[edf] : "");
    double misses = 0;
    for (int i = 0; i < count; i++) {
        char name[] = {(char)('1' + i), 't', 0};
        int jobs = set->hyperperiod / set->tasks[i][1];
        assert_exact(task_minutes(trial, name, "response_max"), set->responses[edf][i]);
        assert_exact(task_metric(trial, name, "jobs"), jobs);
        misses += task_metric(trial, name, "missed");
    }
    assert_exact(misses, edf ? 0 : set->fixed_misses);
    assert_exact(mean(trial, "cpu.utilization"), 1 - (double)set->idle / set->hyperperiod);
    discard(trial);
}

CASE(periodic_task_sets_have_their_known_responses) {
    static const char *const policies[] = {"fixed-priority", "rate-monotonic", "deadline-monotonic",
                                           "edf"};
    for (size_t i = 0; i < COUNT_OF(task_sets); i++)
        for (size_t k = 0; k < COUNT_OF(policies); k++) check_task_set(&task_sets[i], policies[k]);
}

/* The jobs respond in 114, 102, 116, 104, 118, 106 and 94, and so wait 14, 2, 16, 4, 18 and 6 for
 * the one before. */
CASE(a_late_job_runs_on_and_the_next_ones_queue) {
    Trial *trial = simulate(CPU("700 min") "    policy: rate-monotonic\n"
                                           "    tasks:\n"
                                           "      a: {execution: 26 min, period: 70 min}\n"
                                           "      b: {execution: 62 min, period: 100 min}\n");
    assert_exact(task_minutes(trial, "b", "response_mean"), 754.0 / 7);
    assert_exact(task_minutes(trial, "b", "response_min"), 94);
    assert_exact(task_minutes(trial, "b", "response_jitter"), 24);
    assert_exact(task_minutes(trial, "b", "release_latency_mean"), 60.0 / 8);
    assert_exact(task_minutes(trial, "b", "latency_max"), 26);
    assert_exact(task_minutes(trial, "b", "execution_max"), 62);
    assert_exact(task_metric(trial, "b", "utilization"), 0.62);
    assert_exact(task_metric(trial, "b", "missed"), 6);
    discard(trial);
}

CASE(ties_go_to_the_earlier_arrival_and_then_by_the_file) {
    discard(assert_schedule(CPU("9 min") "    tasks:\n"
                                         "      late: {at: 2 min, execution: 1 min}\n"
                                         "      zulu: {at: 1 min, execution: 1 min}\n"
                                         "      alfa: {at: 1 min, execution: 1 min}\n"
                                         "      first: {at: 0, execution: 3 min}\n",
                            "fffzal."));
}

CASE(a_task_that_is_not_preemptible_yields_only_to_handlers) {
    discard(assert_schedule(
        CPU("9 min") "    tasks:\n"
                     "      low: {at: 0, execution: 4 min, priority: 9, preemptible: false}\n"
                     "      urgent: {at: 1 min, execution: 1 min, priority: -1e30}\n"
                     "    handlers:\n"
                     "      a: {at: 2 min, execution: 2 min, priority: 1e30}\n"
                     "      b: {at: 3 min, execution: 1 min, priority: 5}\n",
        "llaballu."));
}

#define SERVED(server) CPU("24 min") "    policy: edf\n    servers: {s: " server "}\n    tasks:\n"

CASE(a_soft_server_postpones_its_deadline) {
    Trial *trial = assert_schedule(
        SERVED("{budget: 3 min, period: 8 min}") "      p: {period: 7 min, execution: 4 min}\n"
                                                 "      a: {at: [3 min, 13 min], execution: "
                                                 "{sequence: [4 min, 3 min]}, server: s}\n",
        "ppppaaappppa.aappppa.ppp");
    assert_exact(task_minutes(trial, "a", "response_max"), 12 - 3);
    assert_exact(task_minutes(trial, "a", "response_min"), 20 - 13);
    discard(trial);
}

CASE(only_a_hard_server_waits_for_its_budget) {
#define LONE_JOB "      a: {at: 0, execution: 5 min, server: s}\n"
    discard(assert_schedule(SERVED("{budget: 2 min, period: 5 min}") LONE_JOB, "aaaaa."));
    discard(assert_schedule(SERVED("{budget: 2 min, period: 5 min, hard: true}") LONE_JOB,
                            "aa...aa...a."));
    discard(assert_schedule(
        SERVED("{budget: 2 min, period: 5 min, hard: true}") "      a: {at: 0, execution: 3 min, "
                                                             "server: s}\n"
                                                             "      b: {at: 3 min, execution: 2 "
                                                             "min, server: s}\n",
        "aa...ab...b."));
}

/* Its deadlines are 7, 17 and 21: the example of Spuri and Buttazzo. */
CASE(a_total_bandwidth_server_spaces_deadlines) {
    discard(assert_schedule(
        SERVED("{share: 0.25}") "      p: {period: 6 min, execution: 3 min}\n"
                                "      q: {period: 8 min, execution: 2 min}\n"
                                "      a: {at: 3 min, execution: 1 min, wcet: 1 min, server: s}\n"
                                "      b: {at: 9 min, execution: 2 min, wcet: 2 min, server: s}\n"
                                "      c: {at: 14 min, execution: 1 min, wcet: 1 min, server: s}\n",
        "pppaqqpppqqbbpppcqqppp.."));
}

CASE(a_server_shields_other_tasks_from_its_overload) {
    Trial *trial = simulate(CPU("10 s") "    policy: edf\n"
                                        "    servers: {s: {budget: 3 ms, period: 10 ms}}\n"
                                        "    tasks:\n"
                                        "      p: {period: 10 ms, execution: 4 ms}\n"
                                        "      q: {period: 7 ms, execution: 2.1 ms}\n"
                                        "      wild: {every: {exponential: 2 ms}, deadline: 1 ms, "
                                        "execution: {exponential: 3 ms}, server: s}\n"
                                        "      nap: {period: 9 ms, server: s, steps: [execute: 1 "
                                        "ms, sleep: 2 ms, execute: 1 ms]}\n");
    assert_exact(task_metric(trial, "p", "missed") + task_metric(trial, "q", "missed"), 0);
    assert_near(mean(trial, "cpu.utilization"), 1, 1e-3);
    discard(trial);
}

CASE(context_switches_cost_two_on_an_idle_cpu_and_three_to_preempt) {
    Trial *trial =
        simulate(CPU("100 min") "    context_switch: 1 min\n"
                                "    tasks:\n"
                                "      low: {at: 0, execution: 10 min, priority: 2}\n"
                                "      high: {at: 4 min, execution: 2 min, priority: 1}\n"
                                "      last: {at: 2 min, execution: 1 min, priority: 3}\n"
                                "    handlers: {irq: {at: 12 min, execution: 1 min}}\n");
    assert_exact(task_minutes(trial, "low", "latency_max"), 1);
    assert_exact(task_minutes(trial, "high", "response_max"), 2 + 2);
    assert_exact(task_minutes(trial, "irq", "response_max"), 1);
    assert_exact(task_minutes(trial, "low", "response_max"), 1 + 10 + (3 + 2) + 1);
    assert_exact(task_minutes(trial, "last", "response_max"), 17 + 1 + 1 + 1 - 2);
    assert_exact(mean(trial, "cpu.utilization"), (14 + 2 + 3 + 2) / 100.0);
    discard(trial);
}

CASE(blocking_costs_one_context_switch) {
    Trial *trial = simulate(CPU("100 min") "    context_switch: 1 min\n"
                                           "    tasks: {a: {at: 0, steps: [execute: 2 min, sleep: "
                                           "5 min, execute: 2 min]}}\n");
    assert_exact(task_minutes(trial, "a", "response_max"), 10);
    assert_exact(mean(trial, "cpu.utilization"), 0.07);
    discard(trial);
}

/* Six units of work: five at speed 1, and one at 0.2. */
CASE(work_follows_the_speed_of_each_core_that_does_it) {
    static const char *const changes[] = {"change: {task: job, core: 2}", "set_speed: 0.2"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        Trial *trial = simulate(
            CPU("20 s") "    cores: 2\n"
                        "    speed: [1, 0.2]\n"
                        "    tasks: {job: {at: 0, execution: 6 s, deadline: 10 s, wcet: 6 s}}\n"
                        "    handlers: {governor: {at: 5 s, core: 2, steps: [%s]}}\n",
            changes[i]);
        assert_true(task_metric(trial, "job", "response_max") == 10);
        assert_exact(task_metric(trial, "job", "missed") + task_metric(trial, "job", "overruns"),
                     0);
        assert_exact(mean(trial, "cpu.core2.utilization"), i == 0 ? 0.25 : 0);
        discard(trial);
    }
}

CASE(preemptions_do_not_wear_work_away_at_an_odd_speed) {
    Trial *trial =
        simulate(CPU("20 s") "    speed: 0.3\n"
                             "    tasks: {job: {at: 0, execution: 3 s}}\n"
                             "    handlers: {tick: {period: 1000001 ns, execution: 0}}\n");
    assert_true(task_metric(trial, "job", "response_max") == 10);
    discard(trial);
}

/* Dhall's effect: global EDF misses what a partition schedules. */
CASE(cores_are_shared_or_partitioned) {
    static const char text[] =
        CPU("11 min") "    policy: edf\n"
                      "    cores: 2\n"
                      "    scheduling: %s\n"
                      "    tasks:\n"
                      "      a: {period: 10 min, execution: 2 min}\n"
                      "      b: {period: 10 min, execution: 2 min}\n"
                      "      heavy: {period: 11 min, execution: 10 min, core: %d}\n";
    Trial *global = simulate(text, "global", 1);
    Trial *partitioned = simulate(text, "partitioned", 2);
    assert_exact(task_minutes(global, "b", "response_max"), 2);
    assert_exact(task_metric(global, "heavy", "missed"), 1);
    assert_exact(task_minutes(partitioned, "b", "response_max"), 4);
    assert_exact(task_metric(partitioned, "heavy", "missed"), 0);
    discard(global);
    discard(partitioned);
}

CASE(overrun_handlers_are_called_on_time_and_may_kill) {
    Trial *trial = assert_schedule(
        CPU("30 min") "    speed: 0.5\n"
                      "    tasks:\n"
                      "      a: {period: 10 min, execution: {sequence: [1 min, 4 min, 5 min]}, "
                      "wcet: 1 min,\n"
                      "          deadline: 9 min, on_overrun: warn, on_deadline: kill}\n"
                      "    handlers:\n"
                      "      warn: {execution: 30 s}\n"
                      "      kill: {steps: [kill: a]}\n",
        "aa........aawaaaaaa.aawaaaaaa.");
    assert_exact(task_metric(trial, "a", "jobs"), 2);
    assert_exact(task_metric(trial, "a", "overruns"), 2);
    assert_exact(task_metric(trial, "a", "killed"), 1);
    assert_exact(task_metric(trial, "a", "missed"), 1);
    assert_row(trial, "|a|overrun|");
    assert_row(trial, "|a|killed|");
    discard(trial);
}

CASE(a_kill_starts_the_next_job_at_its_first_step_with_its_own_arrival) {
    Trial *trial = simulate(CPU(
        "30 min") "    tasks:\n"
                  "      a: {at: [0, 1 min], steps: [set: {n: n + 1}, execute: 3 min, write: n]}\n"
                  "    handlers: {kill: {at: 2 min, steps: [kill: a]}}\n");
    assert_exact(task_minutes(trial, "a", "response_max"), 4);
    assert_exact(mean(trial, "cpu.n"), 2);
    assert_exact(task_metric(trial, "a", "missed"), 0);
    discard(trial);
}

CASE(a_new_period_begins_after_the_next_arrival) {
    Trial *trial =
        assert_schedule(CPU("15 min") "    tasks: {a: {period: 5 min, execution: 1 min}}\n"
                                      "    handlers:\n"
                                      "      h: {at: [2 min, 12 min], steps: [write: {d: "
                                      "a.deadline}, change: {task: a, period: 3 min}]}\n",
                        "a....a..a..a..a");
    assert_exact(minutes(trial, "cpu.d"), 3);
    discard(trial);
}

CASE(priorities_and_deadlines_change_the_running_order_at_once) {
    static const char *const changes[][2] = {{"fixed-priority", "priority: 0"},
                                             {"deadline-monotonic", "deadline: 1 min"},
                                             {"edf", "absolute_deadline: t + 1 min"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        char text[512];
        sprintf(text,
                CPU("9 min") "    policy: %s\n"
                             "    tasks:\n"
                             "      a: {at: 0, execution: 3 min, priority: 1, deadline: 8 min}\n"
                             "      b: {at: 0, execution: 2 min, priority: 2, deadline: 9 min}\n"
                             "    handlers: {h: {at: 1 min, steps: [change: {task: b, %s}]}}\n",
                changes[i][0], changes[i][1]);
        discard(assert_schedule(text, "abbaa."));
    }
}

CASE(timers_fire_once_or_periodically_until_stopped) {
    discard(assert_schedule(
        CPU("20 min") "    timers: {beat: {at: 1 min, period: 3 min, starts: b}, dog: {starts: "
                      "d}}\n"
                      "    handlers:\n"
                      "      b: {steps: [execute: 1 min, start_timer: {timer: dog, at: t + 4 "
                      "min}]}\n"
                      "      d: {steps: [execute: 1 min, create: {task: c, at: t + 2 min}]}\n"
                      "      stop: {at: 9 min, steps: [stop_timer: beat]}\n"
                      "    tasks: {c: {execution: 1 min}}\n",
        ".b..b..b....d..c...."));
}

/* A million jobs pile up, in a memory that would not hold them one by one. */
CASE(a_backlog_takes_no_memory_and_counts_as_missed) {
    OrrRunOptions options = {.sync = ORR_SYNC_SEQUENTIAL, .memory = 4 << 20};
    Trial *trial =
        completed(try_text(CPU("1 s") "    clock: {drift: 1e-4}\n"
                                      "    tasks: {a: {period: 1 us, execution: 1 ms}}\n",
                           &options));
    assert_exact(task_metric(trial, "a", "jobs"), 1000);
    assert_exact(task_metric(trial, "a", "missed"), 1000100);
    assert_exact(task_metric(trial, "a", "response_max"), 1 - 999e-6 / 1.0001);
    discard(trial);
}

CASE(every_miss_is_marked_at_its_deadline) {
    Trial *trial =
        simulate_in_detail(CPU("7 min") "    tasks: {a: {period: 2 min, execution: 5 min}}\n");
    assert_exact(task_metric(trial, "a", "missed"), 3);
    assert_row(trial, "marks|5|cpu||a|missed|-3|");
    assert_row(trial, "marks|7|cpu||a|missed|-3|");
    assert_row(trial, "marks|7|cpu||a|missed|-1|");
    discard(trial);
}

/* Pollaczek and Khinchine: the mean response is 1 + 0.5 / (2 (1 - 0.5)) times the execution. */
CASE(random_arrivals_make_a_textbook_queue) {
    Trial *trial = simulate("warmup: 1 s\n" CPU(
        "401 s") "    tasks: {a: {every: {exponential: 2 ms}, execution: 1 ms}}\n");
    assert_near(task_metric(trial, "a", "response_mean"), 1.5e-3, 0.02e-3);
    assert_near(mean(trial, "cpu.utilization"), 0.5, 0.005);
    discard(trial);
}

CASE(a_drifting_clock_times_arrivals_but_not_work) {
    Trial *trial = simulate(CPU("1.001 s") "    clock: {drift: 0.01, offset: 5 s}\n"
                                           "    tasks:\n"
                                           "      a: {period: 10.1 ms, deadline: 1.01 ms, steps: "
                                           "[write: {seen: t}, execute: 1 ms]}\n"
                                           "      b: {at: 2.02 ms, steps: [sleep: 101 ms]}\n");
    assert_exact(task_metric(trial, "a", "jobs"), 101);
    assert_exact(task_metric(trial, "a", "missed"), 0);
    assert_exact(task_metric(trial, "a", "response_max"), 1e-3);
    assert_exact(mean(trial, "cpu.seen"), 6.01);
    assert_exact(task_metric(trial, "b", "response_max"), 0.1);
    discard(trial);
}

CASE(setting_the_clock_moves_what_is_planned) {
    discard(assert_schedule(CPU("15 min") "    tasks: {a: {period: 4 min, execution: 1 min}}\n"
                                          "    handlers:\n"
                                          "      back: {at: 2 min, steps: [set_clock: t - 2 min]}\n"
                                          "      on: {at: 6 min, steps: [set_clock: t + 7 min]}\n",
                            "a.....a.aa.a..."));
}

CASE(a_cpu_runs_nothing_on_an_empty_battery) {
    Trial *trial =
        simulate(CPU("10 s") "    battery: cell\n"
                             "    power: 0.1 W\n"
                             "    tasks:\n"
                             "      a: {period: 1 s, execution: 0.75 s}\n"
                             "      thrift: {at: 1 s, priority: -1, steps: [set_power: 40 mW]}\n"
                             "  cell: {type: battery, capacity: 0.2 J}\n");
    assert_exact(mean(trial, "cell.lifetime"), 3.5);
    assert_exact(mean(trial, "cell.energy"), 0);
    assert_exact(mean(trial, "cpu.energy"), 0.2);
    assert_exact(task_metric(trial, "a", "jobs"), 3);
    assert_exact(task_metric(trial, "a", "dropped"), 7);
    assert_exact(mean(trial, "cpu.utilization"), 0.275);
    discard(trial);
}

CASE(a_schedule_asks_for_jobs_and_switches_the_cpu) {
    discard(assert_schedule(CPU("9 min") "    tasks: {a: {execution: 3 min}}\n"
                                         "schedule:\n"
                                         "  - {at: 1 min, command: cpu.create_job, with: a}\n"
                                         "  - {at: 2 min, command: cpu.switch_off}\n"
                                         "  - {at: 5 min, command: cpu.switch_on}\n",
                            ".a...aa.."));
}

CASE(a_battery_fills_no_further_than_its_capacity) {
    Trial *trial = simulate(
        CPU("10 s") "    battery: cell\n"
                    "    tasks: {load: {at: 8 s, steps: [set_power: 1.5 W]}}\n"
                    "  cell: {type: battery, capacity: 3 J, charge: 1 J, recharge: 1 W}\n");
    assert_exact(mean(trial, "cell.energy"), 2);
    assert_true(isnan(mean(trial, "cell.lifetime")));
    discard(trial);
}

CASE(a_task_that_starves_after_a_good_start_is_a_finding) {
    Trial *trial = simulate(
        CPU("100 min") "    tasks:\n"
                       "      hog: {period: 1 min, offset: 20 min, execution: 1 min, priority: 1}\n"
                       "      low: {period: 10 min, execution: 1 min, priority: 2}\n");
    assert_exact(minutes(trial, "cpu.low.response_mean"), 1);
    assert_exact(minutes(trial, "cpu.low.response_max"), 80);
    assert_exact(minutes(trial, "cpu.low.latency_max"), 80);
    assert_row(trial, "starvation|1|low||A job of the task 'low' is still unfinished after 80 min");
    assert_null(strstr(trial->rows, "'hog'"));
    discard(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(periodic_task_sets_have_their_known_responses),
        cmocka_unit_test(a_late_job_runs_on_and_the_next_ones_queue),
        cmocka_unit_test(ties_go_to_the_earlier_arrival_and_then_by_the_file),
        cmocka_unit_test(a_task_that_is_not_preemptible_yields_only_to_handlers),
        cmocka_unit_test(a_soft_server_postpones_its_deadline),
        cmocka_unit_test(only_a_hard_server_waits_for_its_budget),
        cmocka_unit_test(a_total_bandwidth_server_spaces_deadlines),
        cmocka_unit_test(a_server_shields_other_tasks_from_its_overload),
        cmocka_unit_test(context_switches_cost_two_on_an_idle_cpu_and_three_to_preempt),
        cmocka_unit_test(blocking_costs_one_context_switch),
        cmocka_unit_test(work_follows_the_speed_of_each_core_that_does_it),
        cmocka_unit_test(preemptions_do_not_wear_work_away_at_an_odd_speed),
        cmocka_unit_test(cores_are_shared_or_partitioned),
        cmocka_unit_test(overrun_handlers_are_called_on_time_and_may_kill),
        cmocka_unit_test(a_kill_starts_the_next_job_at_its_first_step_with_its_own_arrival),
        cmocka_unit_test(a_new_period_begins_after_the_next_arrival),
        cmocka_unit_test(priorities_and_deadlines_change_the_running_order_at_once),
        cmocka_unit_test(timers_fire_once_or_periodically_until_stopped),
        cmocka_unit_test(a_backlog_takes_no_memory_and_counts_as_missed),
        cmocka_unit_test(a_task_that_starves_after_a_good_start_is_a_finding),
        cmocka_unit_test(every_miss_is_marked_at_its_deadline),
        cmocka_unit_test(random_arrivals_make_a_textbook_queue),
        cmocka_unit_test(a_drifting_clock_times_arrivals_but_not_work),
        cmocka_unit_test(setting_the_clock_moves_what_is_planned),
        cmocka_unit_test(a_cpu_runs_nothing_on_an_empty_battery),
        cmocka_unit_test(a_schedule_asks_for_jobs_and_switches_the_cpu),
        cmocka_unit_test(a_battery_fills_no_further_than_its_capacity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
