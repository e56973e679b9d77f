/* The commands and queries of stations, and the rows that the factory is drawn from. */
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>

/* Prints the minute at which each part leaves `m`: the source's fields, its own, the schedule. */
#define LINE                                                                                       \
    WITH_TAP "until: 300 min\ncomponents:\n"                                                       \
             "  raw:  {type: source, %s, to: line}\n"                                              \
             "  line: {type: queue, to: m}\n"                                                      \
             "  m:    {%s, to: tap}\n"                                                             \
             "  tap:  {type: tap, to: done}\n"                                                     \
             "  done: {type: sink}\n"                                                              \
             "schedule: [%s]\n"

#define TWO_PARTS "every: 0, limit: 2"

/* A cost makes a machine one of the general sort, and changes nothing else. */
static const char *const tens[] = {"type: machine, time: 10 min",
                                   "type: machine, time: 10 min, cost: {busy: 1 /h}",
                                   "type: oven, size: 1, time: 10 min"};

static void check_all_sorts(const char *schedule, const char *finishes, double minutes_down) {
    for (size_t i = 0; i < sizeof tens / sizeof *tens; i++) {
        Trial *trial = simulate(LINE, TWO_PARTS, tens[i], schedule);
        assert_string_equal(trial->output, finishes);
        assert_exact(mean(trial, "m.down"), minutes_down / 300);
        discard(trial);
    }
}

TEST(broken_work_resumes) {
    check_all_sorts("{at: 4 min, command: m.break, with: 3 min}", "13 23", 3);
    check_all_sorts("{at: 4 min, command: m.break}, {at: 34 min, command: m.repair}", "40 50", 30);
    check_all_sorts("{at: 4 min, command: m.break, with: 1 h}, {at: 5 min, command: m.repair}",
                    "11 21", 1);
    check_all_sorts("{at: 14 min, command: m.break}", "10", 286);
}

TEST(work_that_ends_in_the_tick_of_a_break_is_finished) {
    check_all_sorts("{at: 10 min, command: m.break, with: 5 min}", "10 25", 5);
}

TEST(overlapping_breaks_last_until_the_later_ends) {
    check_all_sorts("{at: 2 min, command: m.break, with: 20 min},"
                    "{at: [4 min, 20 min], command: m.break, with: 5 min}",
                    "33 43", 23);
}

TEST(a_break_and_its_repair_in_one_tick_change_nothing) {
    check_all_sorts("{at: 4 min, command: m.break}, {at: [4 min, 6 min], command: m.repair}",
                    "10 20", 0);
}

TEST(a_break_may_stop_some_units) {
    Trial *trial = simulate(LINE, TWO_PARTS, "type: machine, count: 2, time: 10 min",
                            "{at: 1 min, command: m.break, with: {for: 7 min, units: 1}}");
    assert_string_equal(trial->output, "10 17");
    assert_exact(mean(trial, "m.failed"), 1);
    discard(trial);
}

TEST(a_repair_ends_a_failure) {
    Trial *trial = simulate(LINE, "every: 0, limit: 1",
                            "type: machine, time: 10 min, failures: {after: 6 min, repair: 1 h}",
                            "{at: 8 min, command: m.repair}");
    assert_string_equal(trial->output, "12");
    discard(trial);
}

TEST(a_vehicle_finishes_its_trip) {
    Trial *trial = simulate(LINE, TWO_PARTS, "type: fleet, size: 1, drive: 10 min",
                            "{at: 4 min, command: m.break, with: 26 min}");
    assert_string_equal(trial->output, "10 40");
    assert_exact(mean(trial, "m.down"), 10.0 / 300);
    discard(trial);
}

static int below(unsigned *seed, int limit) { return rand_r(seed) % limit; }

static Trial *run_random_line(unsigned seed, const char *more) {
    char machine[256];
    char schedule[1024];
    int time = 1 + below(&seed, 6);
    int after = 1 + below(&seed, 30);
    int repair = 1 + below(&seed, 9);
    bool by_calendar = below(&seed, 2);
    snprintf(machine, sizeof machine,
             "type: machine, time: %d min, failures: {after: %d min, repair: %d min, clock: %s}%s",
             time, after, repair, by_calendar ? "calendar" : "busy", more);
    char *end = schedule;
    for (int i = 0, at = 0; i < 16; i++) {
        at += 1 + below(&seed, 20);
        end += sprintf(end, "{at: %d min, command: m.", at);
        int length = below(&seed, 12);
        end += length > 3 ? sprintf(end, "break, with: %d min}, ", length - 3)
                          : sprintf(end, "%s}, ", length ? "repair" : "break");
    }
    return simulate(LINE, "every: 4 min", machine, schedule);
}

/* The two sorts share no code for failures, and times on a grid make for many ties. */
TEST(plain_and_general_machines_obey_alike) {
    for (unsigned seed = 1; seed <= 100; seed++) {
        Trial *plain = run_random_line(seed, "");
        Trial *general = run_random_line(seed, ", cost: {busy: 1 /h}");
        assert_string_equal(plain->output, general->output);
        assert_exact(mean(plain, "m.down"), mean(general, "m.down"));
        discard(plain);
        discard(general);
    }
}

TEST(stations_say_how_they_stand) {
    Trial *trial = simulate(LINE, "every: 0, limit: 5", tens[0],
                            "{at: 24 min, query: line.status}, {at: 24 min, query: m.status},"
                            "{at: 24 min, query: done.status}");
    assert_row(trial, "|24|line|status|length|2|");
    assert_row(trial, "|24|line|status|wait|600|s|");
    assert_row(trial, "|24|m|status|busy|1|");
    assert_row(trial, "|24|m|status|finished|2|");
    assert_row(trial, "|24|done|status|flow_time|900|s|");
    discard(trial);
}

TEST(stocks_and_processors_say_how_they_stand) {
    Trial *trial = simulate("until: 30 min\ncomponents:\n"
                            "  bolts: {type: stock, opening: {m6: 7}}\n"
                            "  cpu: {type: cpu, tasks: {a: {period: 10 min, execution: 4 min}}}\n"
                            "schedule: [{at: 12 min, query: bolts.status},"
                            "{at: 12 min, query: cpu.load}]\n");
    assert_row(trial, "|12|bolts|status|m6.on_hand|7|");
    assert_row(trial, "|12|cpu|load|utilization|0.5|share|");
    assert_row(trial, "|12|cpu|load|a|nan||running|");
    assert_row(trial, "|12|cpu|load|a.jobs|1|");
    discard(trial);
}

TEST(the_floor_and_the_trips_are_drawn) {
    Trial *trial = simulate_in_detail(
        "components:\n"
        "  plant: {type: plant, areas: {Hall: {from: [0, 0], to: [20 m, 10 m]}}}\n"
        "  raw:   {type: source, every: 1 min, limit: 1, lot: 3, to: dock}\n"
        "  dock:  {type: queue, capacity: 4, position: [2 m, 5 m], to: truck}\n"
        "  truck: {type: fleet, size: 3, load: 1 min, drive: 10 min, to: done}\n"
        "  done:  {type: sink}\n");
    assert_row(trial, "stations|0|dock|store|2|5|4|");
    assert_row(trial, "scenery|0|plant|box|Hall|0|0|20|10|");
    assert_row(trial, "trips|1|truck||done|0|3|60|600|");
    assert_row(trial, "trips|12|truck|done||0|0|0|600|");
    discard(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_work_resumes),
        cmocka_unit_test(work_that_ends_in_the_tick_of_a_break_is_finished),
        cmocka_unit_test(overlapping_breaks_last_until_the_later_ends),
        cmocka_unit_test(a_break_and_its_repair_in_one_tick_change_nothing),
        cmocka_unit_test(a_break_may_stop_some_units),
        cmocka_unit_test(a_repair_ends_a_failure),
        cmocka_unit_test(a_vehicle_finishes_its_trip),
        cmocka_unit_test(plain_and_general_machines_obey_alike),
        cmocka_unit_test(stations_say_how_they_stand),
        cmocka_unit_test(stocks_and_processors_say_how_they_stand),
        cmocka_unit_test(the_floor_and_the_trips_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
