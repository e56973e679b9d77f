/* Routes, dispatch rules, lots, WIP limits and the plant's books. */
#include "trial.h"

#include <stdio.h>

/* Fisher and Thompson's six jobs, as pairs of machine and minutes. */
static const int ft06[6][12] = {
    {2, 1, 0, 3, 1, 6, 3, 7, 5, 3, 4, 6}, {1, 8, 2, 5, 4, 10, 5, 10, 0, 10, 3, 4},
    {2, 5, 3, 4, 5, 8, 0, 9, 1, 1, 4, 7}, {1, 5, 0, 5, 2, 5, 3, 3, 4, 8, 5, 9},
    {2, 9, 1, 3, 4, 5, 5, 4, 0, 3, 3, 1}, {1, 3, 3, 3, 5, 9, 0, 10, 4, 4, 2, 1}};
static const int ft06_due[6] = {40, 70, 50, 55, 45, 60};

static Trial *run_job_shop(const char *order, bool highest_first) {
    char text[3000];
    FILE *file = fmemopen(text, sizeof text, "w");
    fputs("product,at,time\n", file);
    for (int i = 0; i < 36; i++) {
        const int *step = &ft06[i % 6][2 * (size_t)(i / 6)];
        fprintf(file, "J%d,M%d,%d min\n", i % 6 + 1, step[0], step[1]);
    }
    fclose(file);
    put_file(BUILD_DIR "/ft06-routes.csv", "%s", text);
    file = fmemopen(text, sizeof text, "w");
    fputs("name,product,due\n", file);
    for (int i = 0; i < 6; i++) {
        int job = highest_first ? 5 - i : i;
        fprintf(file, "%d,J%d,%d min\n", job + 1, job + 1, ft06_due[job]);
    }
    fclose(file);
    put_file(BUILD_DIR "/ft06-jobs.csv", "%s", text);
    file = fmemopen(text, sizeof text, "w");
    for (int m = 0; m < 6; m++) {
        fprintf(file,
                "  Q%d: {type: queue, order: %s, ties: created, to: M%d}\n"
                "  M%d: {type: machine}\n",
                m, order, m, m);
    }
    fclose(file);
    return simulate("components:\n"
                    "  routes: {type: routes, steps: {file: ft06-routes.csv}, to: done}\n"
                    "  jobs: {type: jobs, list: {file: ft06-jobs.csv}}\n"
                    "  done: {type: sink}\n"
                    "%s",
                    text);
}

static void j1_job_shop(void **state) {
    (void)state;
    const struct {
        const char *order;
        int makespan, finishes[6], tardiness, reversed;
    } rows[] = {{"fifo", 65, {48, 56, 42, 65, 57, 61}, 31, 70},
                {"spt", 88, {47, 88, 54, 41, 49, 37}, 33, 88},
                {"lpt", 77, {72, 55, 48, 50, 73, 77}, 77, 67},
                {"most_work", 61, {56, 56, 50, 55, 57, 61}, 29, 61},
                {"edd", 75, {27, 75, 52, 51, 29, 57}, 7, 75}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Trial *t = run_job_shop(rows[i].order, false);
        assert_exact(minutes(t, "jobs.makespan"), rows[i].makespan);
        assert_exact(minutes(t, "jobs.tardiness"), rows[i].tardiness);
        for (int job = 0; job < 6; job++) {
            char row[80];
            int finish = rows[i].finishes[job];
            snprintf(row, sizeof row, "|jobs|%d|J%d|1|0|%d|%d|%d|", job + 1, job + 1, ft06_due[job],
                     finish, finish > ft06_due[job]);
            assert_row(t, row);
        }
        discard(t);
        t = run_job_shop(rows[i].order, true);
        assert_exact(minutes(t, "jobs.makespan"), rows[i].reversed);
        discard(t);
    }
}

static void slack_and_least_work_look_at_the_whole_route(void **state) {
    (void)state;
    const char *const rows[][2] = {{"slack", "A1 C3 B6"}, {"least_work", "C2 B5 A6"}};
    for (size_t i = 0; i < 2; i++) {
        Trial *t = simulate(WITH_TAP
                            "components:\n"
                            "  A: {type: product, route: [{at: m, time: 1 min}, {at: rest, time: "
                            "30 min}], to: done}\n"
                            "  B: {type: product, route: [{at: m, time: 3 min}, rest], to: done}\n"
                            "  C: {type: product, route: [{at: m, time: 2 min}, rest], to: done}\n"
                            "  jobs: {type: jobs, list: [B, {product: C, due: 20 min}, {product: "
                            "A, due: 40 min}]}\n"
                            "  line: {type: queue, order: %s, to: m}\n"
                            "  m: {type: machine, to: tap}\n"
                            "  tap: {type: tap, to: rest}\n"
                            "  rest: {type: delay, time: 0}\n"
                            "  done: {type: sink}\n",
                            rows[i][0]);
        assert_string_equal(t->output, rows[i][1]);
        discard(t);
    }
}

static void a_machine_takes_only_what_it_may_work_on(void **state) {
    (void)state;
    Trial *t = simulate(WITH_TAP "components:\n"
                                 "  A: {type: product, route: {at: m1, time: 10 min}}\n"
                                 "  B: {type: product, route: [{step: 1, at: m1, time: 1 min}, "
                                 "{step: 1, at: m2, time: 4 min}]}\n"
                                 "  jobs: {type: jobs, list: [A, A, B, B, B, B, B, B, B]}\n"
                                 "  line: {type: queue, to: [m1, m2]}\n"
                                 "  m1: {type: machine, to: tap}\n"
                                 "  m2: {type: machine, to: tap}\n"
                                 "  tap: {type: tap, to: done}\n"
                                 "  done: {type: sink}\n");
    assert_string_equal(t->output, "B4 B8 A10 B12 B16 A20 B20 B21 B24");
    discard(t);
}

static void alternatives_with_their_own_queues_fill_evenly(void **state) {
    (void)state;
    Trial *t = simulate("components:\n"
                        "  A: {type: product, route: {at: [m1, m2], time: 10 min}, to: done}\n"
                        "  raw: {type: source, every: 1 min, first: 0, limit: 6, product: A}\n"
                        "  q1: {type: queue, to: m1}\n"
                        "  q2: {type: queue, to: m2}\n"
                        "  m1: {type: machine}\n"
                        "  m2: {type: machine}\n"
                        "  done: {type: sink}\n");
    assert_exact(mean(t, "m1.finished"), 3);
    assert_exact(minutes(t, "done.last"), 31);
    discard(t);
}

static void a_second_visit_waits_and_is_not_counted_as_work(void **state) {
    (void)state;
    Trial *t = simulate_in_detail(
        "components:\n"
        "  X: {type: product, route: [{at: M, time: 3 min}, {at: N, time: 2 min}, {at: M, time: 3 "
        "min}], to: done}\n"
        "  Y: {type: product, route: {at: M, time: 6 min}, to: done}\n"
        "  jobs: {type: jobs, list: [{product: X, name: rush}, {product: Y, release: 4 min}]}\n"
        "  line: {type: queue, to: M}\n"
        "  M: {type: machine}\n"
        "  N: {type: machine}\n"
        "  done: {type: sink}\n");
    assert_exact(minutes(t, "plant.X.lead_time"), 13);
    assert_exact(minutes(t, "plant.Y.lead_time"), 6);
    assert_exact(minutes(t, "line.wait") * mean(t, "line.passed"), 5);
    assert_exact(mean(t, "M.busy") * 13, 12);
    assert_row(t, "|5|line|jobs#1|rush|X|line|entered|");
    assert_row(t, "|10|M|jobs#1|rush|X|M|entered|");
    assert_row(t, "|13|done|jobs#1|rush|X|done|finished|");
    assert_row(t, "|4|M|0|busy|Y|jobs#2|");
    discard(t);
}

static void work_in_progress_starts_at_its_step(void **state) {
    (void)state;
    Trial *t = simulate("start: 2027-03-01\n"
                        "components:\n"
                        "  A: {type: product, to: done, route: [{step: 20, at: m2, time: 1 min}, "
                        "{step: 10, at: m1, time: 1 h}]}\n"
                        "  jobs: {type: jobs, list: {product: A, quantity: 5, step: 20, release: "
                        "2027-02-28 23:00}}\n"
                        "  m1: {type: machine}\n"
                        "  m2: {type: machine}\n"
                        "  done: {type: sink}\n");
    assert_exact(minutes(t, "jobs.makespan"), 5);
    assert_exact(minutes(t, "plant.lead_time"), 65);
    discard(t);
}

static void transfer_lots_overlap_the_steps(void **state) {
    (void)state;
    const struct {
        const char *fields;
        double makespan;
    } rows[] = {{"", 30}, {"transfer: 4,", 24}, {"transfer: 1,", 21}, {"per: lot,", 21}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Trial *t = simulate("components:\n"
                            "  raw: {type: source, limit: 1, lot: 10, to: m1}\n"
                            "  m1: {type: machine, time: 1 min, %s to: line}\n"
                            "  line: {type: queue, to: m2}\n"
                            "  m2: {type: machine, time: 2 min, to: done}\n"
                            "  done: {type: sink}\n",
                            rows[i].fields);
        assert_exact(minutes(t, "done.last"), rows[i].makespan);
        assert_exact(mean(t, "done.count"), 10);
        discard(t);
    }
}

static void lots_are_gathered_by_product(void **state) {
    (void)state;
    const char *const rows[][2] = {{"", "A1 A2 B2 B2"},
                                   {"longest_wait: 5 min,", "A1 A2 B2 B2 A7 B7"}};
    for (size_t i = 0; i < 2; i++) {
        Trial *t = simulate(
            WITH_TAP
            "components:\n"
            "  a: {type: source, every: 1 min, first: 0, limit: 3, lot: 3, product: A, to: lots}\n"
            "  b: {type: source, first: 2 min, limit: 1, lot: 9, product: B, to: lots}\n"
            "  lots: {type: lots, size: 4, %s to: tap}\n"
            "  tap: {type: tap, to: done}\n"
            "  done: {type: sink}\n",
            rows[i][0]);
        assert_string_equal(t->output, rows[i][1]);
        assert_exact(mean(t, "plant.wip_end"), i ? 0 : 2);
        discard(t);
    }
}

static void l4_conwip(void **state) {
    (void)state;
    const struct {
        int means[4], cards;
        double throughput, within, flow_time, give_or_take;
    } rows[] = {{{4, 4, 4, 4}, 6, 10, 0.036, 36, 0.13},
                {{3, 5, 4, 2}, 2, 6.72, 0.028, 17.8571, 0.074},
                {{3, 5, 4, 2}, 8, 11.0881, 0.055, 43.2896, 0.22}};
    for (size_t i = 0; i < 3; i++) {
        char line[600];
        FILE *file = fmemopen(line, sizeof line, "w");
        for (int m = 0; m < 4; m++) {
            fprintf(file,
                    "  q%d: {type: queue, to: m%d}\n"
                    "  m%d: {type: machine, time: {exponential: %d min}, to: q%d}\n",
                    m, m, m, rows[i].means[m], m + 1);
        }
        fclose(file);
        Trial *t = simulate(STANDARD_RUN "  raw: {type: source, to: cards}\n"
                                         "  cards: {type: wip_limit, cards: %d, to: q0}\n"
                                         "%s  q4: {type: sink}\n",
                            rows[i].cards, line);
        assert_near(hourly(t, "plant.throughput"), rows[i].throughput, rows[i].within);
        assert_near(minutes(t, "plant.lead_time"), rows[i].flow_time, rows[i].give_or_take);
        assert_exact(mean(t, "plant.wip"), rows[i].cards);
        if (i > 0) assert_true(mean(t, "m1.bottleneck") > mean(t, "m2.bottleneck"));
        discard(t);
    }
}

static void cards_come_back_where_the_loop_ends(void **state) {
    (void)state;
    Trial *t = simulate("components:\n"
                        "  raw: {type: source, limit: 3, to: cards}\n"
                        "  cards: {type: wip_limit, cards: 1, until: cool, to: heat}\n"
                        "  heat: {type: delay, time: 2 min, to: cool}\n"
                        "  cool: {type: delay, time: 1 h, to: done}\n"
                        "  done: {type: sink}\n");
    assert_exact(minutes(t, "done.last"), 66);
    discard(t);
}

#define CROSSING                                                                                   \
    "components:\n  X: {type: product, route: [{at: M1, time: 3 min}, {at: M2, time: 4 min}], "    \
    "to: done}\n"                                                                                  \
    "  Y: {type: product, route: [{at: M2, time: 5 min}, {at: M1, time: 2 min}], to: done}\n"      \
    "  jobs: {type: jobs, list: [X, Y]}\n  M1: {type: machine}\n  M2: {type: machine}\n  done: "   \
    "{type: sink}\n"

static void d11_deadlock(void **state) {
    (void)state;
    Trial *t = simulate(CROSSING);
    assert_exact(mean(t, "plant.deadlocked"), 1);
    assert_exact(mean(t, "done.count"), 0);
    assert_row(t, "|5|plant|deadlock|1|M1|M2|");
    assert_row(t, "|5|plant|deadlock|1|M2|M1|M2 is full, and has waited since day 1 00:05:00 for "
                  "room in M1.");
    discard(t);
    t = simulate(CROSSING "  B1: {type: queue, capacity: 1, to: M1}\n"
                          "  B2: {type: queue, capacity: 1, to: M2}\n");
    assert_exact(mean(t, "plant.deadlocked"), 0);
    assert_exact(minutes(t, "plant.X.lead_time"), 9);
    assert_exact(minutes(t, "plant.Y.lead_time"), 7);
    discard(t);
    t = simulate("until: 4 min\n" CROSSING);
    assert_exact(mean(t, "plant.deadlocked"), 0);
    discard(t);
}

static void a_deadlock_names_only_those_in_the_circle(void **state) {
    (void)state;
    Trial *t = simulate("until: 1 d\n"
                        "components:\n"
                        "  raw: {type: source, to: feed}\n"
                        "  feed: {type: machine, time: 1 min, to: line}\n"
                        "  line: {type: queue, capacity: 2, to: m}\n"
                        "  m: {type: machine, time: 5 min, to: {line: 0.5, done: 0.5}}\n"
                        "  done: {type: sink}\n");
    assert_row(t, "deadlock|1|line|m|");
    assert_row(t, "deadlock|1|m|line|");
    assert_null(strstr(t->rows, "deadlock|1|feed"));
    discard(t);
}

static void unfinished_work_that_is_overdue_is_late(void **state) {
    (void)state;
    const char *const fronts[] = {
        "{type: source, limit: 4, due: 25 min, product: A, to: line}",
        "{type: source, limit: 4, every: 0, due: 25 min, product: A, to: m}",
        "{type: jobs, list: [$job, $job, $job, $job], to: line}"};
    for (size_t i = 0; i < 3; i++) {
        Trial *t =
            simulate("until: 35 min\n"
                     "warmup: 5 min\n"
                     "%scomponents:\n"
                     "  A: {type: product, holding: 2 /min, cost: 7}\n"
                     "  raw: %s\n"
                     "  line: {type: queue, to: m}\n"
                     "  m: {type: machine, time: 10 min, cost: {busy: 1 /min}, to: done}\n"
                     "  done: {type: sink}\n",
                     i == 2 ? "parameters: {job: {product: A, due: 25 min}}\n" : "", fronts[i]);
        assert_exact(mean(t, "plant.finished"), 3);
        assert_exact(minutes(t, "plant.lead_time"), 20);
        assert_near(minutes(t, "plant.lead_time_p50"), 20, 0.16);
        assert_exact(mean(t, "plant.wip"), 2.5);
        assert_exact(mean(t, "plant.on_time"), 0.5);
        assert_exact(mean(t, "plant.cost_wip"), 150);
        assert_exact(mean(t, "plant.A.cost"), 180);
        assert_row(t, "4 pieces created + 0 received = 3 finished + 0 shipped + 0 consumed + 0 "
                      "scrapped + 0 lost + 1 still inside.");
        if (i == 2) assert_exact(mean(t, "raw.on_time"), 0.5);
        discard(t);
    }
}

static void a_product_keeps_its_identity_in_the_next_plant(void **state) {
    (void)state;
    Trial *t =
        simulate_in_detail("until: 1 d\n"
                           "entities:\n"
                           "  a:\n"
                           "    components:\n"
                           "      A: {type: product, cost: 3}\n"
                           "      raw: {type: source, limit: 2, lot: 5, product: A, to: truck}\n"
                           "      truck: {type: delay, time: 1 h, to: b.dock}\n"
                           "  b:\n"
                           "    components:\n"
                           "      dock: {type: queue, to: m}\n"
                           "      m: {type: machine, time: {A: 2 min, default: 1 d}, to: done}\n"
                           "      done: {type: sink}\n");
    assert_exact(mean(t, "a.plant.shipped"), 10);
    assert_exact(mean(t, "a.plant.cost_material"), 30);
    assert_exact(minutes(t, "b.plant.A.lead_time"), 15);
    assert_exact(minutes(t, "b.done.flow_time"), 75);
    assert_row(t, "|80|b.done|a.raw#2||A|done|finished|");
    discard(t);
}

static const char *warning(const Trial *trial) {
    return orr_model_warning_count(trial->model) ? orr_model_warning(trial->model, 0)->message : "";
}

/* 10 an hour come in; with the loop each station sees 12.5, and that of the next plant 9.375. */
static void load_follows_loops_shifts_failures_and_trucks(void **state) {
    (void)state;
    Trial *t = simulate(
        "until: 7 d\n"
        "entities:\n"
        "  a:\n"
        "    components:\n"
        "      days: {type: calendar, shifts: {from: 06:00, to: 18:00}}\n"
        "      hand: {type: crew}\n"
        "      raw: {type: source, every: 6 min, to: q1}\n"
        "      q1: {type: queue, to: cut}\n"
        "      cut: {type: machine, time: 3 min, calendar: days, to: q2}\n"
        "      q2: {type: queue, to: test}\n"
        "      test: {type: machine, count: 2, time: 4 min, operator: hand, scrap: 0.05, to: "
        "truck,\n"
        "             rework: {share: 0.2, to: q1}, failures: {after: 10 h, repair: 2 h}}\n"
        "      truck: {type: delay, time: 1 h, to: b.dock}\n"
        "  b:\n"
        "    components:\n"
        "      dock: {type: queue, to: pack}\n"
        "      pack: {type: machine, time: 6 min, to: done}\n"
        "      done: {type: sink}\n");
    assert_near(mean(t, "a.cut.load"), 1.25, 1e-5);
    assert_near(mean(t, "a.test.load"), 0.5, 1e-5);
    assert_near(mean(t, "a.hand.load"), 12.5 / 15, 1e-5);
    assert_near(mean(t, "b.pack.load"), 0.9375, 1e-5);
    assert_int_equal(orr_model_warning_count(t->model), 1);
    assert_non_null(strstr(warning(t), "a.cut: it is sent work for 125.0%"));
    assert_int_equal(orr_model_warning(t->model, 0)->place.line, 9);
    discard(t);
}

static void load_is_shared_among_alternatives_before_it_is_judged(void **state) {
    (void)state;
    for (int minutes = 9; minutes <= 11; minutes += 2) {
        Trial *t = simulate("until: 1 d\n"
                            "components:\n"
                            "  A: {type: product, route: {at: [m1, m2], time: %d min}, to: done}\n"
                            "  B: {type: product, route: {at: m2, time: %d min}, to: done}\n"
                            "  raw: {type: source, every: 5 min, mix: {A: 3, B: 2}}\n"
                            "  line: {type: queue, to: [m1, m2]}\n"
                            "  m1: {type: machine}\n"
                            "  m2: {type: machine}\n"
                            "  done: {type: sink}\n",
                            minutes, minutes);
        assert_near(mean(t, "m2.load"), minutes / 10.0, 0.002);
        assert_int_equal(orr_model_warning_count(t->model), minutes > 10 ? 2 : 0);
        discard(t);
    }
}

static void a_queue_that_cannot_grow_is_not_warned_of(void **state) {
    (void)state;
    const char *const rows[][2] = {{"every: 1 min, when_full: drop", "capacity: 2"},
                                   {"every: 1 min", "patience: 1 h"},
                                   {"every: 1 min, limit: 50", "order: fifo"},
                                   {"every: 5 min", "order: fifo"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Trial *t = simulate("until: 1 d\n"
                            "components:\n"
                            "  raw: {type: source, %s, to: line}\n"
                            "  line: {type: queue, %s, to: m}\n"
                            "  m: {type: machine, time: 5 min, to: done}\n"
                            "  done: {type: sink}\n",
                            rows[i][0], rows[i][1]);
        assert_string_equal(warning(t), "");
        discard(t);
    }
}

/* Of 40 products, the queue has seen many more than it keeps lanes for. */
static void many_products_share_a_queue_without_needless_setups(void **state) {
    (void)state;
    char list[4000];
    FILE *file = fmemopen(list, sizeof list, "w");
    for (int i = 0; i < 80; i++)
        fprintf(file, "{product: P%d, release: %d h}, ", i / 20 * 10 + i % 10, i / 20);
    fclose(file);
    Trial *t = simulate("components:\n"
                        "  jobs: {type: jobs, list: [%s], to: line}\n"
                        "  line: {type: queue, order: setup, to: m}\n"
                        "  m: {type: machine, time: 1 min, setup: 2 min, to: done}\n"
                        "  done: {type: sink}\n",
                        list);
    assert_exact(mean(t, "m.setups"), 40);
    assert_exact(minutes(t, "jobs.makespan"), 220);
    discard(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(j1_job_shop),
        cmocka_unit_test(slack_and_least_work_look_at_the_whole_route),
        cmocka_unit_test(a_machine_takes_only_what_it_may_work_on),
        cmocka_unit_test(alternatives_with_their_own_queues_fill_evenly),
        cmocka_unit_test(a_second_visit_waits_and_is_not_counted_as_work),
        cmocka_unit_test(work_in_progress_starts_at_its_step),
        cmocka_unit_test(transfer_lots_overlap_the_steps),
        cmocka_unit_test(lots_are_gathered_by_product),
        cmocka_unit_test(many_products_share_a_queue_without_needless_setups),
        cmocka_unit_test(l4_conwip),
        cmocka_unit_test(cards_come_back_where_the_loop_ends),
        cmocka_unit_test(d11_deadlock),
        cmocka_unit_test(a_deadlock_names_only_those_in_the_circle),
        cmocka_unit_test(unfinished_work_that_is_overdue_is_late),
        cmocka_unit_test(a_product_keeps_its_identity_in_the_next_plant),
        cmocka_unit_test(load_follows_loops_shifts_failures_and_trucks),
        cmocka_unit_test(load_is_shared_among_alternatives_before_it_is_judged),
        cmocka_unit_test(a_queue_that_cannot_grow_is_not_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
