/* The rules of movement, on cases small enough to work out on paper. */
#include "trial.h"

#include <math.h>
#include <stdlib.h>

#define DONE "  done: {type: sink}\n"
#define TAPPED WITH_TAP "components:\n" DONE "  out: {type: tap, to: done}\n"

/* A source of one part, which is named after it. */
#define PART(name, minute, rest)                                                                   \
    "  " #name ": {type: source, limit: 1, product: " #name ", first: " #minute                    \
    " min, every: 0, " rest "}\n"

static void expect_output(Trial *t, const char *output) {
    assert_string_equal(t->output, output);
    discard(t);
}

static void d1_finish_before_arrival(void **state) {
    (void)state;
    const char *const ways[] = {"m", "none", "[m, lost]", "[none, lost]"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        Trial *t = simulate("components:\n" DONE "  lost: {type: sink}\n"
                            "  a: {type: source, every: 5 min, first: 0, limit: 10,\n"
                            "      when_full: drop, to: %s}\n"
                            "  none: {type: queue, capacity: 0, to: m}\n"
                            "  m: {type: machine, time: 5 min, to: done}\n",
                            ways[i]);
        assert_exact(mean(t, "done.count"), 10);
        assert_exact(minutes(t, "done.last"), 50);
        assert_true(isnan(mean(t, "lost.last")));
        discard(t);
    }
}

static void d2_choose_last(void **state) {
    (void)state;
    const char *const blocks[] = {
        PART(A, 0, "priority: 2, to: line"),
        PART(B, 1, "priority: 2, to: line"),
        PART(C, 10, "priority: 1, to: line"),
        "  line: {type: queue, order: priority, to: m}\n",
        "  m: {type: machine, time: 10 min, to: out}\n",
    };
    for (size_t stride = 1; stride < 5; stride++) {
        for (size_t i = 0; i < 5; i++) {
            expect_output(simulate(TAPPED "%s%s%s%s%s", blocks[i], blocks[(i + stride) % 5],
                                   blocks[(i + 2 * stride) % 5], blocks[(i + 3 * stride) % 5],
                                   blocks[(i + 4 * stride) % 5]),
                          "A10 C20 B30");
        }
    }
}

static void d3_blocking(void **state) {
    (void)state;
    Trial *t = simulate(WITH_TAP "components:\n" DONE "  raw: {type: source, limit: 6, to: m1}\n"
                                 "  m1: {type: machine, time: 2 min, to: out}\n"
                                 "  out: {type: tap, to: b}\n"
                                 "  b: {type: queue, capacity: 1, to: m2}\n"
                                 "  m2: {type: machine, time: 5 min, to: done}\n");
    assert_exact(minutes(t, "done.last"), 32);
    assert_exact(mean(t, "m1.blocked") * 32, 10);
    expect_output(t, "2 4 7 12 17 22");
}

static void d12_warm_up(void **state) {
    (void)state;
    Trial *t = simulate("until: 40 min\nwarmup: 15 min\ncomponents:\n" DONE
                        "  a: {type: source, every: 2 min, first: 0, limit: 3, to: line}\n"
                        "  line: {type: queue, to: m}\n"
                        "  m: {type: machine, time: 10 min, to: done}\n");
    assert_exact(mean(t, "m.busy"), 0.6);
    assert_exact(mean(t, "line.length") + mean(t, "m.busy"), 0.8);
    assert_exact(mean(t, "done.count"), 2);
    assert_exact(minutes(t, "done.flow_time"), 22);
    discard(t);
}

static void failure_clocks(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"after: 14 min, clock: busy", "10 33 53"},
        {"after: 14 min, clock: calendar", "10 30 53"},
        {"after: 10 min, clock: busy", "10 30 50"},
        {"after: 10 min, clock: calendar", "10 33 53"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_output(
            simulate("until: 1 h\n" TAPPED
                     "  a: {type: source, every: 20 min, first: 0, limit: 3, to: m}\n"
                     "  m: {type: machine, time: 10 min, failures: {%s, repair: 3 min}, to: out}\n",
                     cases[i][0]),
            cases[i][1]);
    }
}

static void each_unit_fails_alone(void **state) {
    (void)state;
    expect_output(simulate(TAPPED
                           "  raw: {type: source, limit: 3, to: m}\n"
                           "  m: {type: machine, count: 2, time: 4 min, to: out, failures:\n"
                           "      {after: {sequence: [1 min, 1 h, 1 h]}, repair: 10 min}}\n"),
                  "4 8 14");
}

/* A third of these draws lie beyond the end of the clock. */
static void a_very_long_life_is_no_error(void **state) {
    (void)state;
    expect_output(simulate(TAPPED
                           "  raw: {type: source, limit: 1, to: m}\n"
                           "  m: {type: machine, count: 50, time: 4 min, to: out, failures:\n"
                           "      {after: {exponential: 100000 d}, repair: 10 min}}\n"),
                  "4");
}

static void queue_orders(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"fifo", "A5 B8 C9 D11"}, {"lifo", "A5 D7 C8 B11"}, {"priority", "A5 B8 D10 C11"},
        {"spt", "A5 C6 D8 B11"},  {"edd", "A5 D7 B10 C11"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_output(simulate(TAPPED "%s%s%s%s  line: {type: queue, order: %s, to: m}\n"
                                      "  m: {type: machine, to: out}\n",
                               PART(A, 0, "work: 5 min, due: 5 min, to: line"),
                               PART(B, 1, "work: 3 min, due: 9 min, priority: -1, to: line"),
                               PART(C, 2, "work: 1 min, due: 8 min, priority: 1, to: line"),
                               PART(D, 3, "work: 2 min, due: 6 min, priority: -1, to: line"),
                               cases[i][0]),
                      cases[i][1]);
    }
}

/* Patience takes parts out of the middle of the ranking; the rest must still leave in order. */
static void a_long_ranked_queue_stays_in_order(void **state) {
    (void)state;
    Trial *t =
        simulate(TAPPED "  a: {type: source, every: 0, limit: 2000, to: line,\n"
                        "      work: {uniform: [1 min, 2 min]}}\n"
                        "  line: {type: queue, order: spt, patience: {exponential: 1 d}, to: m}\n"
                        "  m: {type: machine, to: out}\n");
    assert_true(mean(t, "line.abandoned") > 500 && mean(t, "done.count") > 500);
    double before = 0;
    double longest = 0;
    for (char *text = t->output; *text;) {
        double minute = strtod(text, &text);
        assert_true(minute - before > longest - 0.02); /* the tap prints six digits */
        longest = fmax(longest, minute - before);
        before = minute;
    }
    discard(t);
}

static void steps_without_time_come_before_the_choice(void **state) {
    (void)state;
    expect_output(simulate(TAPPED "%s%s  hop: {type: delay, time: 0, to: skip}\n"
                                  "  skip: {type: machine, time: 0, to: line}\n"
                                  "  line: {type: queue, order: priority, to: m}\n"
                                  "  m: {type: machine, time: 1 min, to: out}\n",
                           PART(A, 0, "priority: 2, to: line"), PART(B, 0, "priority: 1, to: hop")),
                  "B1 A2");
}

static void the_longest_ready_goes_first_and_then_the_first_name(void **state) {
    (void)state;
    const char *const kinds[] = {"queue", "delay, time: 0", "queue, capacity: 0"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        expect_output(simulate(TAPPED
                               "%s%s%s%s  q1: {type: %s, to: m}\n  q2: {type: queue, to: m}\n"
                               "  m: {type: machine, time: 10 min, to: out}\n",
                               PART(B, 0, "to: q2"), PART(A, 0, "to: q2"), PART(C, 2, "to: q2"),
                               PART(D, 1, "to: q1"), kinds[i]),
                      "A10 B20 D30 C40");
    }
}

static void a_list_takes_the_first_with_room(void **state) {
    (void)state;
    Trial *t = simulate(TAPPED "  raw: {type: source, limit: 4, to: [slow, fast]}\n"
                               "  slow: {type: machine, time: 6 min, to: out}\n"
                               "  fast: {type: machine, time: 3 min, to: out}\n");
    assert_exact(mean(t, "slow.finished"), 2);
    expect_output(t, "3 6 6 12");
}

/* If a blocked part drew again, the slow machine would get next to nothing. */
static void a_blocked_part_keeps_its_draw(void **state) {
    (void)state;
    const char *const kinds[] = {"queue, capacity: 3", "queue, capacity: 0", "delay, time: 1 min",
                                 "machine, count: 3, time: 1 s"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        Trial *t = simulate("components:\n" DONE "  raw: {type: source, limit: 10000, to: fork}\n"
                            "  fork: {type: %s, to: {slow: 0.3, done: 0.7, raw2: 0}}\n"
                            "  raw2: {type: sink}\n"
                            "  slow: {type: machine, time: 1 h, to: done}\n",
                            kinds[i]);
        assert_near(mean(t, "slow.finished"), 3000, 5 * sqrt(10000 * 0.3 * 0.7));
        assert_exact(mean(t, "done.count"), 10000);
        discard(t);
    }
}

static void patience_ends_after_the_choice_and_before_the_drop(void **state) {
    (void)state;
    Trial *t = simulate(TAPPED "%s%s%s%s"
                               "  line: {type: queue, capacity: 1, patience: 5 min, to: m}\n"
                               "  m: {type: machine, time: 10 min, to: out}\n",
                        PART(A, 0, "to: line"), PART(B, 5, "to: line"), PART(C, 11, "to: line"),
                        PART(D, 16, "when_full: drop, to: line"));
    assert_exact(mean(t, "line.abandoned"), 1);
    assert_exact(minutes(t, "line.wait"), 3);
    expect_output(t, "A10 B20 D30");
}

/* Waiting at the source is waiting in an unlimited queue. */
static void arrivals_that_wait_keep_their_times(void **state) {
    (void)state;
    Trial *t[2];
    for (int queued = 0; queued < 2; queued++) {
        t[queued] = simulate("until: 10 d\ncomponents:\n" DONE
                             "  a: {type: source, every: {exponential: 1 min}, to: %s}\n"
                             "  line: {type: queue, to: m}\n"
                             "  m: {type: machine, time: {exponential: 55 s}, to: done}\n",
                             queued ? "line" : "m");
    }
    assert_exact(mean(t[0], "done.flow_time"), mean(t[1], "done.flow_time"));
    assert_exact(mean(t[0], "a.waiting"), mean(t[1], "line.length"));
    discard(t[0]);
    discard(t[1]);
}

static void arrivals_that_wait_take_no_memory(void **state) {
    (void)state;
    Trial *t = completed(
        try_text("until: 3000000 s\ncomponents:\n" DONE "  a: {type: source, every: 1 s, to: m}\n"
                 "  m: {type: machine, time: 100 d, to: done}\n",
                 &(OrrRunOptions){.sync = ORR_SYNC_SEQUENTIAL, .memory = 8 << 20}));
    assert_exact(mean(t, "a.inside"), 2999999);
    discard(t);
}

static void quantiles_and_lateness(void **state) {
    (void)state;
    Trial *t = simulate("components:\n" DONE
                        "  a: {type: source, every: 0, limit: 1000, due: 750 min, to: line}\n"
                        "  line: {type: queue, to: m}\n"
                        "  m: {type: machine, time: 1 min, to: done}\n");
    assert_near(minutes(t, "done.flow_time_p90"), 900, 0.008 * 900 + 1);
    assert_near(minutes(t, "line.wait_p50"), 499, 0.008 * 499 + 1);
    assert_exact(minutes(t, "line.wait_max"), 999);
    assert_exact(mean(t, "line.length_max"), 999);
    assert_exact(mean(t, "line.waited_share"), 0.999);
    assert_exact(mean(t, "done.late_share"), 0.25);
    discard(t);
}

#define TWO_PLANTS                                                                                 \
    WITH_TAP "entities:\n  a:\n    components:\n"                                                  \
             "      raw: {type: source, limit: 1, first: 1 min, product: X, to: truck}\n"          \
             "      truck: {type: delay, time: %s, to: b.dock}\n"                                  \
             "  b:\n    components:\n      dock: {type: queue, to: out}\n"                         \
             "      out: {type: tap, to: done}\n      done: {type: sink}\n"

static void parts_cross_between_entities(void **state) {
    (void)state;
    Trial *t = simulate(TWO_PLANTS, "{sequence: [3 min, 2 min]}");
    assert_int_equal(orr_model_lookahead(t->model), 120000000000);
    assert_exact(minutes(t, "b.done.flow_time"), 3);
    assert_exact(mean(t, "a.truck.length"), 0.75);
    expect_output(t, "X4");

    t = simulate(TWO_PLANTS, "0");
    assert_int_equal(orr_model_lookahead(t->model), 1);
    assert_near(mean(t, "b.done.flow_time"), 1e-9, 1e-15);
    discard(t);
}

static void seed_zero_gives_each_machine_its_own_times(void **state) {
    (void)state;
    const char *text =
        "seed: 0\ncomponents:\n"
        "  a: {type: source, limit: 5, to: m}\n  b: {type: source, limit: 5, to: n}\n"
        "  m: {type: machine, time: {exponential: 5 min}, to: x}\n"
        "  n: {type: machine, time: {exponential: 5 min}, to: y}\n"
        "  x: {type: sink}\n  y: {type: sink}\n";
    for (uint32_t replication = 0; replication < 5; replication++) {
        OrrRunOptions options = {.sync = ORR_SYNC_SEQUENTIAL, .replication = replication};
        Trial *t = completed(try_text(text, &options));
        Trial *again = completed(try_text(text, &options));
        assert_true(mean(t, "x.last") != mean(t, "y.last"));
        assert_int_equal(t->digest, again->digest);
        discard(t);
        discard(again);
    }
}

static void large_stations(void **state) {
    (void)state;
    Trial *t = simulate("components:\n" DONE
                        "  a: {type: source, limit: 200000, due: {uniform: [0, 1 d]}, to: line}\n"
                        "  line: {type: queue, order: edd, to: m}\n"
                        "  m: {type: machine, count: 10000, time: 1 min, to: done}\n");
    assert_exact(minutes(t, "done.last"), 20);
    assert_exact(mean(t, "m.busy"), 1);
    discard(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(d1_finish_before_arrival),
        cmocka_unit_test(d2_choose_last),
        cmocka_unit_test(d3_blocking),
        cmocka_unit_test(d12_warm_up),
        cmocka_unit_test(failure_clocks),
        cmocka_unit_test(each_unit_fails_alone),
        cmocka_unit_test(a_very_long_life_is_no_error),
        cmocka_unit_test(queue_orders),
        cmocka_unit_test(a_long_ranked_queue_stays_in_order),
        cmocka_unit_test(steps_without_time_come_before_the_choice),
        cmocka_unit_test(the_longest_ready_goes_first_and_then_the_first_name),
        cmocka_unit_test(a_list_takes_the_first_with_room),
        cmocka_unit_test(a_blocked_part_keeps_its_draw),
        cmocka_unit_test(patience_ends_after_the_choice_and_before_the_drop),
        cmocka_unit_test(arrivals_that_wait_keep_their_times),
        cmocka_unit_test(arrivals_that_wait_take_no_memory),
        cmocka_unit_test(quantiles_and_lateness),
        cmocka_unit_test(parts_cross_between_entities),
        cmocka_unit_test(seed_zero_gives_each_machine_its_own_times),
        cmocka_unit_test(large_stations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
