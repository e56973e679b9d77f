/* Systems with exact answers from formulas or Markov chains. Each tolerance is five standard errors
 * of the standard run's mean. */
#include "trial.h"

#include <stdio.h>

/* One queue before one machine: the mean interval, the source's, queue's and machine's fields. */
#define STATION                                                                                    \
    STANDARD_RUN "  door: {type: source, every: {exponential: %d min}, %s to: line}\n"             \
                 "  line: {type: queue, %s to: m}\n"                                               \
                 "  m:    {type: machine, %s, to: done}\n"                                         \
                 "  done: {type: sink}\n"

static void q1_one_server(void **state) {
    (void)state;
    Trial *t = simulate(STATION, 5, "due: 40 min,", "", "time: {exponential: 4 min}");
    assert_near(mean(t, "m.busy"), 0.8, 0.0064);
    assert_near(minutes(t, "line.wait"), 16, 1.1);
    assert_near(minutes(t, "done.flow_time"), 20, 1.1);
    assert_near(mean(t, "line.length") + mean(t, "m.busy"), 4, 0.22);
    assert_near(mean(t, "done.late_share"), 0.135335, 0.016);
    discard(t);
}

static void q2_three_servers(void **state) {
    (void)state;
    Trial *t = simulate(STATION, 4, "", "", "count: 3, time: {exponential: 10 min}");
    assert_near(mean(t, "m.busy"), 0.833333, 0.0058);
    assert_near(mean(t, "line.waited_share"), 0.702247, 0.01);
    assert_near(minutes(t, "line.wait"), 14.0449, 1.3);
    assert_near(mean(t, "line.length"), 3.51124, 0.31);
    discard(t);
}

static void q3_few_waiting_places(void **state) {
    (void)state;
    Trial *t = simulate(STATION, 3, "when_full: drop,", "capacity: 3,",
                        "count: 2, time: {exponential: 7 min}");
    assert_near(mean(t, "door.dropped_share"), 0.250458, 0.0033);
    assert_near(hourly(t, "done.throughput"), 14.9908, 0.067);
    assert_near(mean(t, "line.length") + 2 * mean(t, "m.busy"), 3.11367, 0.016);
    assert_near(minutes(t, "done.flow_time"), 12.4623, 0.093);
    discard(t);
}

static void q4_no_waiting_place(void **state) {
    (void)state;
    Trial *t = simulate(STATION, 4, "when_full: drop,", "capacity: 0,", "count: 3, time: 10 min");
    assert_near(mean(t, "door.dropped_share"), 0.282167, 0.0023);
    discard(t);
}

typedef struct Row {
    const char *text;
    double expected;
    double tolerance;
} Row;

static void q5_general_service_times(void **state) {
    (void)state;
    if (SANITIZED) skip(); /* many long runs of what the others cover */
    static const Row rows[] = {
        {"time: 4 min", 8, 0.35},
        {"time: {uniform: [1 min, 7 min]}", 9.5, 0.44},
        {"time: {triangular: [1 min, 3 min, 8 min]}", 9.08333, 0.43},
        {"time: {lognormal: [4 min, 3 min]}", 12.5, 0.82},
        {"time: {erlang: [3, 4 min]}", 10.6667, 0.54},
        {"time: {weibull: [1.5, 4 min]}", 6.85744, 0.26},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Trial *t = simulate(STATION, 5, "", "", rows[i].text);
        assert_near(minutes(t, "line.wait"), rows[i].expected, rows[i].tolerance);
        discard(t);
    }
}

static void q6_priority_classes(void **state) {
    (void)state;
    Trial *t = simulate(WITH_TAP STANDARD_RUN
                        "  a: {type: source, every: {exponential: 20 min}, priority: 1,\n"
                        "      work: {exponential: 3 min}, to: line}\n"
                        "  b: {type: source, every: {exponential: 12 min}, priority: 2,\n"
                        "      work: {exponential: 4 min}, to: line}\n"
                        "  c: {type: source, every: {exponential: 15 min}, priority: 3,\n"
                        "      work: {exponential: 5 min}, to: line}\n"
                        "  line: {type: queue, order: priority, to: start}\n"
                        "  start: {type: tap, quiet: true, to: m}\n"
                        "  m: {type: machine, to: done}\n"
                        "  done: {type: sink}\n");
    assert_near(minutes(t, "start.age1"), 4.05882, 0.09);
    assert_near(minutes(t, "start.age2"), 7.85579, 0.25);
    assert_near(minutes(t, "start.age3"), 36.4223, 2.7);
    discard(t);
}

static void q7_abandonment(void **state) {
    (void)state;
    Trial *t = simulate(STATION, 2, "", "patience: {exponential: 10 min},",
                        "count: 3, time: {exponential: 7 min}");
    assert_near(mean(t, "line.abandoned_share"), 0.264005, 0.0025);
    assert_near(mean(t, "line.length"), 1.32002, 0.019);
    assert_near(hourly(t, "done.throughput"), 22.0799, 0.074);
    discard(t);
}

static void q8_rework_and_scrap(void **state) {
    (void)state;
    Trial *t = simulate(STANDARD_RUN
                        "  door: {type: source, every: {exponential: 6 min}, to: q1}\n"
                        "  q1:   {type: queue, to: cut}\n"
                        "  cut:  {type: machine, time: {exponential: 3.5 min}, to: q2}\n"
                        "  q2:   {type: queue, to: weld}\n"
                        "  weld: {type: machine, count: 2, time: {exponential: 7 min}, to: q3}\n"
                        "  q3:   {type: queue, to: test}\n"
                        "  test: {type: machine, time: {exponential: 3 min},\n"
                        "         to: {q1: 0.2, scrap: 0.05, good: 0.75}}\n"
                        "  good: {type: sink}\n"
                        "  scrap: {type: sink}\n");
    double scrap = mean(t, "scrap.count") / (mean(t, "scrap.count") + mean(t, "good.count"));
    double queued = mean(t, "q1.length") + mean(t, "q2.length") + mean(t, "q3.length");
    double in_work = mean(t, "cut.busy") + 2 * mean(t, "weld.busy") + mean(t, "test.busy");
    assert_near(hourly(t, "good.throughput"), 9.375, 0.063);
    assert_near(scrap, 0.0625, 0.0015);
    assert_near(queued + in_work, 7.47297, 0.24);
    assert_near(scrap * minutes(t, "scrap.flow_time") + (1 - scrap) * minutes(t, "good.flow_time"),
                44.8378, 1.3);
    assert_near(mean(t, "weld.busy"), 0.729167, 0.0076);
    discard(t);
}

/* A machine, in minutes, and the buffer after it. */
typedef struct Stage {
    double time;
    int places;
    double after;
    double repair;
} Stage;

#define LINE(...)                                                                                  \
    simulate_line((const Stage[]){__VA_ARGS__}, sizeof((Stage[]){__VA_ARGS__}) / sizeof(Stage))

static Trial *simulate_line(const Stage *stage, int count) {
    char text[2000];
    FILE *file = fmemopen(text, sizeof text, "w");
    for (int i = 1; i <= count; i++, stage++) {
        fprintf(file, "  m%d: {type: machine, time: {exponential: %g min}, ", i, stage->time);
        if (stage->after > 0) {
            fprintf(file,
                    "failures: {after: {exponential: %g min}, repair: {exponential: %g min}},",
                    stage->after, stage->repair);
        }
        if (i == count) break;
        fprintf(file, " to: b%d}\n  b%d: {type: queue, capacity: %d, to: m%d}\n", i, i,
                stage->places, i + 1);
    }
    fclose(file);
    return simulate(STANDARD_RUN "  raw: {type: source, to: m1}\n%s to: done}\n"
                                 "  done: {type: sink}\n",
                    text);
}

static void check_throughput(Trial *t, double expected, double tolerance) {
    assert_near(hourly(t, "done.throughput"), expected, tolerance);
    discard(t);
}

static void l1_serial_lines(void **state) {
    (void)state;
    if (SANITIZED) skip(); /* many long runs of what the others cover */
    check_throughput(LINE({4, 0}, {4}), 10, 0.048);
    check_throughput(LINE({4, 2}, {4}), 12, 0.054);
    check_throughput(LINE({4, 0}, {4, 0}, {4}), 8.46154, 0.041);
    check_throughput(LINE({4, 1}, {4, 1}, {4}), 10.057, 0.044);
    check_throughput(LINE({4, 2}, {4, 2}, {4, 2}, {4, 2}, {4}), 10.2073, 0.043);
}

static void l2_machine_states(void **state) {
    (void)state;
    Trial *t = LINE({3, 1}, {4, 3}, {5, 2}, {3.5});
    assert_near(mean(t, "m1.blocked"), 0.488634, 0.0036);
    assert_near(mean(t, "m2.blocked"), 0.244789, 0.0046);
    assert_near(mean(t, "m2.starved"), 0.0733886, 0.0023);
    assert_near(mean(t, "b2.length"), 1.91382, 0.019);
    check_throughput(t, 10.2273, 0.041);
}

static void l3_unreliable_line(void **state) {
    (void)state;
    Trial *t = LINE({4, 3, 100, 10}, {5, 3, 200, 30}, {4, 0, 150, 20});
    assert_near(mean(t, "m2.down"), 0.106932, 0.0057);
    assert_near(mean(t, "m1.blocked"), 0.372667, 0.0065);
    check_throughput(t, 8.55454, 0.074);
}

static void f1_never_starved(void **state) {
    (void)state;
    for (int calendar = 0; calendar < 2; calendar++) {
        Trial *t = simulate(STANDARD_RUN
                            "  raw: {type: source, to: m}\n"
                            "  m: {type: machine, time: 4 min, to: done, failures: {clock: %s,\n"
                            "      after: {exponential: 90 min}, repair: {exponential: 10 min}}}\n"
                            "  done: {type: sink}\n",
                            calendar ? "calendar" : "busy");
        assert_near(mean(t, "m.down"), 0.1, 0.0033);
        check_throughput(t, 13.5, 0.049);
    }
}

#define UNRELIABLE(clock)                                                                          \
    "time: {exponential: 4 min}, failures: {clock: " clock ", after: {exponential: 90 min}, "      \
    "repair: {exponential: 15 min}}"

static void f2_two_failure_clocks(void **state) {
    (void)state;
    Trial *t = simulate(STATION, 8, "", "", UNRELIABLE("busy"));
    assert_near(minutes(t, "done.flow_time"), 14.2, 0.58);
    assert_near(mean(t, "m.down"), 0.0833333, 0.0041);
    discard(t);
    t = simulate(STATION, 8, "", "", UNRELIABLE("calendar"));
    assert_near(minutes(t, "done.flow_time"), 16.3429, 0.71);
    assert_near(mean(t, "m.down"), 0.142857, 0.0039);
    discard(t);
}

/* Thinned Poisson arrivals make two loss systems with loads 0.75 and 0.25. Erlang B gives the lost
 * shares 3/7 and 1/5, which are missed if a dropped part's draw is handed to the next. */
static void a_split_with_no_places_draws_for_each_part(void **state) {
    (void)state;
    Trial *t = simulate(STANDARD_RUN
                        "  door: {type: source, every: {exponential: 4 min}, when_full: drop,\n"
                        "         to: fork}\n"
                        "  fork: {type: queue, capacity: 0, to: {a: 0.75, b: 0.25}}\n"
                        "  a: {type: machine, time: 4 min, to: done}\n"
                        "  b: {type: machine, time: 4 min, to: done}\n"
                        "  done: {type: sink}\n");
    assert_near(mean(t, "door.dropped_share"), 0.75 * 3 / 7 + 0.25 / 5, 0.003);
    assert_near(mean(t, "a.busy"), 3.0 / 7, 0.003);
    discard(t);
}

static void y1_ten_machine_line(void **state) {
    (void)state;
    char text[4000] = "until: 30 d\nreplications: 20\ncomponents:\n"
                      "  raw: {type: source, to: m1}\n  b10: {type: sink}\n";
    for (int i = 1; i <= 10; i++) {
        char *end = text + strlen(text);
        end +=
            sprintf(end,
                    "  m%d: {type: machine, time: {triangular: [50 s, 60 s, 80 s]}, to: b%d,\n"
                    "    failures: {after: {exponential: 4 h}, repair: {exponential: 10 min}}}\n",
                    i, i);
        if (i < 10) sprintf(end, "  b%d: {type: queue, capacity: 5, to: m%d}\n", i, i + 1);
    }
    Trial *t = completed(try_text(text, NULL));
    assert_near(hourly(t, "b10.throughput"), 46.02, 0.44);
    discard(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(q1_one_server),
        cmocka_unit_test(q2_three_servers),
        cmocka_unit_test(q3_few_waiting_places),
        cmocka_unit_test(q4_no_waiting_place),
        cmocka_unit_test(q5_general_service_times),
        cmocka_unit_test(q6_priority_classes),
        cmocka_unit_test(q7_abandonment),
        cmocka_unit_test(q8_rework_and_scrap),
        cmocka_unit_test(l1_serial_lines),
        cmocka_unit_test(l2_machine_states),
        cmocka_unit_test(l3_unreliable_line),
        cmocka_unit_test(f1_never_starved),
        cmocka_unit_test(f2_two_failure_clocks),
        cmocka_unit_test(a_split_with_no_places_draws_for_each_part),
        cmocka_unit_test(y1_ten_machine_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
