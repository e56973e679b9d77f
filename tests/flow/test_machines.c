/* Calendars, set-ups, stoppages and people, in cases that can be worked out on paper. */
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>

#define PREAMBLE WITH_TAP "until: 30 d\ncomponents:\n"

/* A line that prints the minute at which each part leaves the machine: the source's and the
 * machine's fields, and further components. */
#define LINE                                                                                       \
    PREAMBLE "  raw:  {type: source, %s, to: line}\n"                                              \
             "  line: {type: queue, to: m}\n"                                                      \
             "  m:    {type: machine, %s, to: tap}\n"                                              \
             "  tap:  {type: tap, to: done}\n"                                                     \
             "  done: {type: sink}\n"                                                              \
             "  %s\n"

#define MONTH (30 * 24 * 60.0)

static void check_finishes(const char *source, const char *machine, const char *more,
                           const char *expected) {
    Trial *t = simulate(LINE, source, machine, more);
    assert_string_equal(t->output, expected);
    discard(t);
}

static void d4_shifts(void **state) {
    (void)state;
    const struct {
        const char *rule;
        double last;
    } rows[] = {{"pause", 10660}, {"finish", 6760}, {"fit", 12100}};
    const char *const calendars[] = {"c: {type: calendar, shifts: [{days: mon-fri, from: 08:00, "
                                     "to: 12:00}, {days: mon-fri, from: 12:30, to: 16:30}]}",
                                     "c: {type: calendar, shifts: {days: mon-fri, from: 08:00, to: "
                                     "16:30}, breaks: {from: 12:00, to: 12:30}}"};
    for (size_t i = 0; i < 6; i++) {
        char machine[80];
        snprintf(machine, sizeof machine, "time: 50 min, calendar: c, at_shift_end: %s",
                 rows[i / 2].rule);
        Trial *t = simulate(LINE, "limit: 50", machine, calendars[i % 2]);
        assert_exact(minutes(t, "done.last"), rows[i / 2].last);
        assert_exact(mean(t, "m.busy") * MONTH, 2500);
        if (i / 2 == 1) assert_exact(minutes(t, "m.overtime"), 100);
        discard(t);
    }
}

static void a_holiday_cancels_the_night_that_begins_on_it(void **state) {
    (void)state;
    Trial *t =
        simulate("start: 2027-03-02 03:00\n" LINE, "limit: 3", "time: 3 h, calendar: c",
                 "c: {type: calendar, shifts: {days: mon-fri, from: 22:00, to: 06:00}, "
                 "holidays: [2027-03-02], closed: {from: 2027-03-04 02:00, to: 2027-03-04}}");
    /* Tuesday 06:00, Thursday 01:00, and Friday 02:00 after an hour on Thursday. */
    assert_string_equal(t->output, "180 2760 4260");
    discard(t);
}

static void parts_wait_while_nobody_is_on_duty(void **state) {
    (void)state;
    check_finishes("limit: 3, every: {sequence: [2 min, 13 min, 1 min]}",
                   "time: 6 min, calendar: c",
                   "c: {type: calendar, open: [{from: 0, to: 10 min}, {from: 30 min, to: 60 min}]}",
                   "8 36 42");
}

static void utilization_is_of_the_time_on_duty(void **state) {
    (void)state;
    Trial *t = simulate(
        "until: 120 min\n"
        "components:\n"
        "  c: {type: calendar, cost: 6 /h, open: [{from: 0, to: 60 min, staff: 2},\n"
        "                                         {from: 60 min, to: 120 min, staff: 1}]}\n"
        "  raw: {type: source, limit: 3, to: m}\n"
        "  m: {type: machine, count: 2, time: 30 min, calendar: c, to: done,\n"
        "      cost: {fixed: 1 /h, on_duty: 10 /h, busy: 100 /h}}\n"
        "  done: {type: sink}\n");
    assert_exact(mean(t, "m.utilization"), 0.5);
    assert_exact(mean(t, "m.busy"), 0.375);
    assert_exact(mean(t, "m.off"), 0.25);
    assert_exact(mean(t, "m.cost"), 4 + 30 + 150);
    assert_exact(mean(t, "plant.cost"), 184 + 12);
    discard(t);
}

static void work_in_hand_follows_the_rule(void **state) {
    (void)state;
    const char *hours =
        "c: {type: calendar, open: [{from: 0, to: 20 min}, {from: 50 min, to: 100 min}]}";
    check_finishes("limit: 2", "time: 15 min, calendar: c", hours, "15 60");
    check_finishes("limit: 2", "time: 15 min, calendar: c, at_shift_end: restart", hours, "15 65");
    check_finishes("limit: 2", "time: 15 min, calendar: c, at_shift_end: finish", hours, "15 30");
    check_finishes("limit: 2", "time: 20 min, calendar: c, at_shift_end: finish", hours, "20 70");
    check_finishes("limit: 1", "time: 60 min, calendar: c, at_shift_end: fit", hours, "90");
}

static void interruptions_may_overlap(void **state) {
    (void)state;
    const char *const machines[] = {
        "time: 20 min, calendar: c, failures: {after: {sequence: [5 min, 1 d]}, repair: 10 min}",
        "time: 20 min, calendar: c, disruptions: {from: 5 min, to: 15 min}"};
    for (size_t i = 0; i < 2; i++) {
        Trial *t = simulate(LINE, "limit: 1", machines[i],
                            "c: {type: calendar, closed: {from: 10 min, to: 25 min}}");
        assert_string_equal(t->output, "40");
        assert_exact((mean(t, "m.down") + mean(t, "m.off")) * MONTH, 20);
        discard(t);
    }
}

static void d5_setups(void **state) {
    (void)state;
    const struct {
        const char *order;
        double makespan, time, count;
    } rows[] = {{"fifo", 100, 70, 5}, {"setup", 40, 10, 1}};
    for (size_t i = 0; i < 2; i++) {
        Trial *t = simulate("components:\n"
                            "  jobs: {type: jobs, list: [A, B, A, B, A, B], to: line}\n"
                            "  line: {type: queue, order: %s, to: m}\n"
                            "  m: {type: machine, time: {A: 4 min, B: 6 min}, to: done,\n"
                            "      setup: {initial: A, matrix: {A: {B: 10 min}, B: {A: 20 min}}}}\n"
                            "  done: {type: sink}\n",
                            rows[i].order);
        assert_exact(minutes(t, "jobs.makespan"), rows[i].makespan);
        assert_exact(mean(t, "m.setup") * rows[i].makespan, rows[i].time);
        assert_exact(mean(t, "m.setups"), rows[i].count);
        discard(t);
    }
}

static void each_part_goes_to_the_machine_that_is_set_up_for_it(void **state) {
    (void)state;
    Trial *t =
        simulate("components:\n"
                 "  jobs: {type: jobs, list: [B, A, B, B, A, A], to: line}\n"
                 "  line: {type: queue, order: setup, to: [m1, m2]}\n"
                 "  m1: {type: machine, time: 5 min, setup: {time: 1 h, initial: A}, to: done}\n"
                 "  m2: {type: machine, time: 5 min, setup: {time: 1 h, initial: B}, to: done}\n"
                 "  done: {type: sink}\n");
    assert_exact(minutes(t, "jobs.makespan"), 15);
    discard(t);
}

static void d8_failure_clocks(void **state) {
    (void)state;
    const char *const rows[][2] = {
        {"part: resume", "10 33 53"}, {"part: restart", "10 37 57"},
        {"part: scrap", "10 50"},     {"clock: calendar", "10 30 53"},
        {"name: belt", "10 33 53"},   {"name: belt, clock: calendar", "10 30 53"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        char text[600];
        char machine[100];
        snprintf(machine, sizeof machine,
                 "time: 10 min, failures: {after: 14 min, repair: 3 min, %s}", rows[i][0]);
        snprintf(text, sizeof text, LINE, "limit: 3, first: 0, every: 20 min", machine, "");
        Trial *t = simulate_in_detail(text);
        assert_string_equal(t->output, rows[i][1]);
        if (i == 2) assert_row(t, "|24|m|raw#2|||m|scrapped|");
        discard(t);
    }
}

static void failure_modes_keep_their_own_clocks(void **state) {
    (void)state;
    Trial *t = simulate(LINE, "limit: 1",
                        "time: 25 min, failures: [{name: jam, after: 6 min, repair: 1 min}, "
                        "{name: tool, after: 12 min, repair: 10 min}]",
                        "");
    assert_string_equal(t->output, "49");
    assert_exact(mean(t, "m.jam_count"), 4);
    assert_exact(mean(t, "m.tool_down") * MONTH, 20);
    discard(t);
}

static void maintenance_waits_for_the_part(void **state) {
    (void)state;
    check_finishes("limit: 5", "time: 10 min, maintenance: {every: 15 min, time: 3 min}", "",
                   "10 20 33 43 56");
    check_finishes("limit: 6",
                   "time: 10 min, maintenance: {every: 25 min, time: 3 min, clock: calendar}", "",
                   "10 20 30 43 53 66");
}

static void an_interruption_costs_one_piece_of_a_lot(void **state) {
    (void)state;
    Trial *t = simulate(LINE, "limit: 1, lot: 5",
                        "time: 10 min, failures: {after: 34 min, repair: 1 min, part: scrap}", "");
    assert_string_equal(t->output, "45");
    assert_exact(mean(t, "done.count"), 4);
    discard(t);
    check_finishes("limit: 1, lot: 5",
                   "time: 10 min, failures: {after: 34 min, repair: 1 min, part: restart}", "",
                   "55");
}

static void d9_shared_operator(void **state) {
    (void)state;
    for (int machines = 3; machines <= 4; machines++) {
        char machine[100];
        snprintf(machine, sizeof machine,
                 "count: %d, time: 5 min, operator: {crew: hand, load: 2 min}", machines);
        Trial *t = simulate(LINE, "limit: 12", machine, "hand: {type: crew}");
        assert_exact(minutes(t, "done.last"), machines == 3 ? 32 : 29);
        assert_exact(mean(t, "hand.busy") * MONTH, 24);
        discard(t);
    }
}

static void a_small_request_does_not_overtake(void **state) {
    (void)state;
    Trial *t = simulate(
        PREAMBLE "  hands: {type: crew, count: 3}\n"
                 "  s1: {type: source, limit: 1, first: 0, to: m1}\n"
                 "  s2: {type: source, limit: 1, first: 1 min, to: m2}\n"
                 "  s3: {type: source, limit: 1, first: 2 min, product: C, to: m3}\n"
                 "  m1: {type: machine, time: 8 min, operator: {crew: hands, people: 2}, to: tap}\n"
                 "  m2: {type: machine, time: 8 min, operator: {crew: hands, people: 3}, to: tap}\n"
                 "  m3: {type: machine, time: 8 min, operator: hands, to: tap}\n"
                 "  tap: {type: tap, to: done}\n"
                 "  done: {type: sink}\n");
    assert_string_equal(t->output, "8 16 C24");
    assert_exact(mean(t, "m3.unattended") * MONTH, 14);
    discard(t);
}

static void people_go_home_or_stay_on(void **state) {
    (void)state;
#define HOURS "c: {type: calendar, closed: {from: 20 min, to: 50 min}}\n"
    check_finishes("limit: 3", "time: 15 min, operator: hand",
                   HOURS "  hand: {type: crew, calendar: c}", "15 60 75");
    check_finishes("limit: 3", "time: 15 min, operator: hand",
                   HOURS "  hand: {type: crew, calendar: c, at_shift_end: finish}", "15 30 65");
    check_finishes("limit: 1",
                   "time: 15 min, failures: {after: 10 min, repair: 20 min, crew: hand}",
                   HOURS "  hand: {type: crew, calendar: c}", "65");
}

static void positions_give_walks_and_distances(void **state) {
    (void)state;
    for (int straight = 0; straight < 2; straight++) {
        Trial *t = simulate(
            "components:\n"
            "  plant: {type: plant, distances: %s}\n"
            "  hand: {type: crew, speed: 1 m/s, position: [0, 0], cost: 1 /s}\n"
            "  raw: {type: source, limit: 1, to: m1}\n"
            "  m1: {type: machine, time: 1 min, operator: hand, position: [10 m, 0], to: m2}\n"
            "  m2: {type: machine, time: 1 min, operator: hand, position: [40 m, 40 m], to: done}\n"
            "  done: {type: sink}\n",
            straight ? "straight" : "aisles");
        double way = straight ? 50 : 70;
        assert_exact(mean(t, "done.last"), 130 + way);
        assert_exact(mean(t, "hand.distance"), 10 + way);
        assert_exact(mean(t, "plant.distance"), way);
        assert_exact(mean(t, "plant.cost_labor"), 130 + way);
        assert_row(t, straight ? "|m1|m2|parts|1|50|" : "|m1|m2|parts|1|70|");
        discard(t);
    }
}

static void f3_shared_repairers(void **state) {
    (void)state;
    const double rows[2][6] = {{0.735078, 0.0062, 0.735078, 0.0082, 0.854456, 0.03},
                               {0.844619, 0.0027, 0.42231, 0.0061, 0.0876639, 0.0058}};
    for (int i = 0; i < 2; i++) {
        Trial *t = simulate(
            STANDARD_RUN
            "  fitters: {type: crew, count: %d}\n"
            "  raw: {type: source, to: m}\n"
            "  m: {type: machine, count: 6, time: 1 d, to: done, failures:\n"
            "      {after: {exponential: 120 min}, repair: {exponential: 20 min}, crew: fitters}}\n"
            "  done: {type: sink}\n",
            i + 1);
        assert_near(1 - mean(t, "m.down"), rows[i][0], rows[i][1]);
        assert_near(mean(t, "fitters.busy"), rows[i][2], rows[i][3]);
        assert_near(mean(t, "fitters.waiting"), rows[i][4], rows[i][5]);
        discard(t);
    }
}

/* Each piece takes 1 / 0.8 runs, and is good with probability 0.7 / 0.8. Tolerances are five
 * standard errors for 100,000 pieces. */
static void scrap_and_rework_are_drawn_for_each_piece(void **state) {
    (void)state;
    const char *const reworks[] = {"0.2", "{share: 0.2, to: line}"};
    for (size_t i = 0; i < 2; i++) {
        Trial *t = simulate("components:\n"
                            "  raw: {type: source, limit: 10000, lot: 10, to: line}\n"
                            "  line: {type: queue, to: m}\n"
                            "  m: {type: machine, time: 1 min, scrap: 0.1, rework: %s, to: done}\n"
                            "  done: {type: sink}\n",
                            reworks[i]);
        assert_near(mean(t, "done.count"), 87500, 523);
        assert_near(mean(t, "m.reworked"), 25000, 884);
        assert_exact(mean(t, "done.count") + mean(t, "plant.scrapped"), 100000);
        discard(t);
    }
}

/* A name makes no difference to a mode whose times are a sequence, except that it is not plain. */
static void plain_and_general_machines_agree(void **state) {
    (void)state;
    for (int i = 0; i < 24; i++) {
        Trial *trials[2];
        for (int named = 0; named < 2; named++) {
            char machine[200];
            snprintf(machine, sizeof machine,
                     "time: {sequence: [%d min, 0, 7 min]}, failures: {%s clock: %s, "
                     "after: {sequence: [%d min, 14 min]}, repair: {sequence: [3 min, 0]}}",
                     1 + i % 4, named ? "name: belt," : "", i % 2 ? "busy" : "calendar", 1 + i / 2);
            trials[named] = simulate(LINE, "limit: 40, every: 5 min, lot: 2", machine, "");
        }
        assert_string_equal(trials[0]->output, trials[1]->output);
        assert_exact(mean(trials[0], "m.down"), mean(trials[1], "m.down"));
        discard(trials[0]);
        discard(trials[1]);
    }
}

static void equal_machines_draw_different_times_with_seed_0(void **state) {
    (void)state;
    const char *text = WITH_TAP "seed: 0\n"
                                "replications: 3\n"
                                "components:\n"
                                "  s1: {type: source, limit: 1, to: m1}\n"
                                "  s2: {type: source, limit: 1, to: m2}\n"
                                "  m1: {type: machine, time: {exponential: 5 min}, to: tap}\n"
                                "  m2: {type: machine, time: {exponential: 5 min}, to: tap}\n"
                                "  tap: {type: tap, to: done}\n"
                                "  done: {type: sink}\n";
    Trial *first = simulate("%s", text);
    Trial *again = simulate("%s", text);
    assert_string_equal(first->output, again->output);
    char *at = first->output;
    for (int i = 0; i < 3; i++) {
        double earlier = strtod(at, &at);
        assert_true(earlier < strtod(at, &at));
    }
    discard(first);
    discard(again);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(d4_shifts),
        cmocka_unit_test(a_holiday_cancels_the_night_that_begins_on_it),
        cmocka_unit_test(parts_wait_while_nobody_is_on_duty),
        cmocka_unit_test(utilization_is_of_the_time_on_duty),
        cmocka_unit_test(work_in_hand_follows_the_rule),
        cmocka_unit_test(interruptions_may_overlap),
        cmocka_unit_test(d5_setups),
        cmocka_unit_test(each_part_goes_to_the_machine_that_is_set_up_for_it),
        cmocka_unit_test(d8_failure_clocks),
        cmocka_unit_test(failure_modes_keep_their_own_clocks),
        cmocka_unit_test(maintenance_waits_for_the_part),
        cmocka_unit_test(an_interruption_costs_one_piece_of_a_lot),
        cmocka_unit_test(d9_shared_operator),
        cmocka_unit_test(a_small_request_does_not_overtake),
        cmocka_unit_test(people_go_home_or_stay_on),
        cmocka_unit_test(positions_give_walks_and_distances),
        cmocka_unit_test(f3_shared_repairers),
        cmocka_unit_test(scrap_and_rework_are_drawn_for_each_piece),
        cmocka_unit_test(plain_and_general_machines_agree),
        cmocka_unit_test(equal_machines_draw_different_times_with_seed_0),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
