/* Fleets, conveyors and carriers, on cases worked out on paper. */
#include "support.h"

#include <stdio.h>

static void d7_fleet(void **state) {
    (void)state;
    static const struct {
        int trucks;
        double mean, last;
        const char *deliveries;
    } rows[] = {{1, 88, 160, "40 40 100 100 160"}, {2, 52, 100, "40 40 40 40 100"}};
    for (size_t i = 0; i < 4; i++) {
        /* As single parts, and as lots of 5. */
        int lot = i < 2 ? 1 : 5;
        Trial *t =
            simulate(TAPPED "  a: {type: source, limit: %d, lot: %d, to: dock}\n"
                            "  dock: {type: queue, to: trucks}\n"
                            "  trucks: {type: fleet, count: %d, size: 10, least: 1, to: out,\n"
                            "           load: 5 min, drive: 30 min, unload: 5 min,\n"
                            "           return: 20 min, distance: 20 km, cost: {each: 7}}\n",
                     25 / lot, lot, rows[i % 2].trucks);
        assert_exact(minutes(t, "done.flow_time"), rows[i % 2].mean);
        assert_exact(minutes(t, "done.last"), rows[i % 2].last);
        assert_exact(mean(t, "trucks.trips"), 3);
        assert_exact(mean(t, "trucks.distance"), 120000);
        assert_exact(mean(t, "plant.cost_transport"), 21);
        if (lot == 5) assert_string_equal(t->output, rows[i % 2].deliveries);
        discard(t);
    }
}

static void d14_two_plants(void **state) {
    (void)state;
    static const struct {
        int trucks, on_time;
        double last;
        int departures[4];
    } rows[] = {{1, 13, 225, {30, 80, 130, 180}}, {2, 20, 165, {30, 60, 90, 120}}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        put_file(BUILD_DIR "/d14.yaml",
                 WITH_TAP
                 "entities:\n"
                 "  a:\n    components:\n"
                 "      raw: {type: source, limit: 20, every: 0, due: 170 min, to: m}\n"
                 "      m: {type: machine, time: 6 min, to: dock}\n"
                 "      dock: {type: queue, to: trucks}\n"
                 "      trucks: {type: fleet, count: %d, size: 5, drive: 25 min, to: b.in}\n"
                 "  b:\n    components:\n"
                 "      in: {type: queue, to: gate}\n"
                 "      gate: {type: tap, to: line}\n"
                 "      line: {type: queue, to: m}\n"
                 "      m: {type: machine, time: 4 min, to: done}\n"
                 "      done: {type: sink}\n",
                 rows[i].trucks);
        Trial *t = agree_in_every_mode(BUILD_DIR "/d14.yaml", NULL);
        assert_exact(minutes(t, "b.done.last"), rows[i].last);
        assert_exact(mean(t, "b.plant.on_time") * 20, rows[i].on_time);
        char arrivals[256] = "";
        for (int part = 0, length = 0; part < 20; part++) {
            length += snprintf(arrivals + length, sizeof arrivals - (size_t)length, " %d",
                               rows[i].departures[part / 5] + 25);
        }
        assert_string_equal(t->output, arrivals + 1);
        discard(t);
    }
}

static void the_least_trip_is_the_lookahead(void **state) {
    (void)state;
    Trial *t =
        simulate("entities:\n  a:\n    components:\n"
                 "      raw: {type: source, limit: 3, to: dock}\n"
                 "      dock: {type: queue, to: van}\n"
                 "      van: {type: fleet, size: 1, load: 2 min, unload: 3 min, to: b.done,\n"
                 "            drive: {uniform: [20 min, 30 min]}}\n"
                 "  b: {components: {done: {type: sink}}}\n");
    assert_int_equal(orr_model_lookahead(t->model), 25 * 60000000000);
    assert_exact(mean(t, "b.done.count"), 3);
    discard(t);
}

#define VAN(start, rule)                                                                           \
    start TAPPED "  a: {type: source, every: 50 min, first: 0, limit: 4, to: dock}\n"              \
                 "  dock: {type: queue, to: van}\n"                                                \
                 "  van: {type: fleet, size: 9, drive: 10 min, to: out, " rule "}\n"

static void a_fleet_keeps_its_timetable(void **state) {
    (void)state;
    expect_output(simulate(VAN("", "every: 1 h")), "10 70 130 190");
    expect_output(simulate(VAN("", "timetable: [02:00, 01:00]")), "70 70 130 1510");
    expect_output(simulate(VAN("start: 2027-03-01 00:30\n", "timetable: 02:10")),
                  "110 110 110 1550");
    expect_output(simulate(VAN("", "every: 1 h, least: 2")), "70 70 190 190");
    expect_output(simulate(VAN("", "every: 1 h, return: 70 min")), "10 130 130 250");
    expect_output(simulate(VAN("", "longest_wait: 55 min")), "65 65 165 165");
}

static void a_vehicle_waits_until_it_can_unload(void **state) {
    (void)state;
    Trial *t = simulate(TAPPED "  a: {type: source, limit: 4, to: dock}\n"
                               "  dock: {type: queue, to: van}\n"
                               "  van: {type: fleet, size: 2, drive: 10 min, to: m}\n"
                               "  m: {type: machine, time: 3 min, to: out}\n");
    expect_output(t, "13 16 36 39");
}

#define BELT "  belt: {type: conveyor, length: 3 m, speed: 1 m/min, part_length: 1 m, "

static void a_free_belt_spaces_its_parts(void **state) {
    (void)state;
    Trial *t = simulate(TAPPED "  a: {type: source, limit: 5, to: belt}\n" BELT "to: out}\n");
    assert_exact(minutes(t, "belt.transit"), 3);
    assert_exact(mean(t, "belt.parts_max"), 3);
    expect_output(t, "3 4 5 6 7");
}

/* Parts enter at 0, 1, 2, 3, then as the machine takes one at 8 and 13. */
static void parts_accumulate_before_a_slow_machine(void **state) {
    (void)state;
    Trial *t = simulate(TAPPED "  a: {type: source, limit: 6, to: belt}\n" BELT "to: m}\n"
                               "  m: {type: machine, time: 5 min, to: out}\n");
    assert_exact(minutes(t, "belt.transit"), (3 + 7 + 11 + 15 + 15 + 15) / 6.0);
    assert_exact(mean(t, "belt.jammed") * 33, 5 * 4);
    expect_output(t, "8 13 18 23 28 33");
}

static void a_released_jam_leaves_at_the_speed_of_the_belt(void **state) {
    (void)state;
    expect_output(simulate(TAPPED "  a: {type: source, limit: 5, to: belt}\n" BELT "to: m}\n"
                                  "  hours: {type: calendar, open: {from: 20 min, to: 1 h}}\n"
                                  "  m: {type: machine, time: 0, calendar: hours, to: out}\n"),
                  "20 21 22 23 24");
}

static void a_belt_stands_still_off_duty(void **state) {
    (void)state;
    Trial *t = simulate("until: 20 min\n" TAPPED "  a: {type: source, limit: 3, to: belt}\n" BELT
                        "calendar: hours, cost: 2 /min, to: out}\n"
                        "  hours: {type: calendar, closed: {from: 90 s, to: 690 s}}\n");
    assert_exact(mean(t, "belt.cost"), 20);
    expect_output(t, "13 14 15");
}

static void a_full_loop_of_belts_is_a_deadlock(void **state) {
    (void)state;
    Trial *t = simulate("until: 1 h\ncomponents:\n  a: {type: source, limit: 9, to: belt}\n" BELT
                        "to: m}\n  m: {type: machine, time: 10 min, to: belt}\n");
    assert_row(t, "|deadlock|1|belt|m|");
    assert_row(t, "|deadlock|1|m|belt|");
    discard(t);
}

#define YARD                                                                                       \
    WITH_TAP "components:\n" DONE "  out: {type: tap, to: done}\n"                                 \
             "  a: {type: source, limit: 2, to: pick}\n"                                           \
             "  pick: {type: queue, position: [10 m, 0 m], to: lift}\n"                            \
             "  drop: {type: queue, position: [40 m, 40 m], to: out}\n"                            \
             "  lift: {type: carrier, speed: 10 m/min, load: 1 min, unload: 2 min, to: drop,\n"    \
             "         position: [0 m, 0 m], "

static void a_forklift_drives_empty_and_loaded(void **state) {
    (void)state;
    Trial *t = simulate(YARD "count: 1}\n");
    assert_exact(mean(t, "lift.distance"), 10 + 3 * 70);
    assert_exact(mean(t, "lift.empty_distance"), 80);
    assert_row(t, "|drop|pick||1|70|");
    assert_row(t, "|pick|drop|parts|2|140|");
    expect_output(t, "11 28");
    expect_output(simulate(YARD "count: 2}\n"), "11 11");
    expect_output(simulate(YARD "count: 1}\n  plant: {type: plant, distances: straight}\n"),
                  "9 22");
}

#define CELL                                                                                       \
    TAPPED "  a: {type: source, limit: 2, product: A, to: in}\n"                                   \
           "  in: {type: queue, position: [0 m, 0 m], to: robot}\n"                                \
           "  m1: {type: machine, time: 10 min, position: [1 m, 0 m], to: robot}\n"                \
           "  m2: {type: machine, time: 10 min, position: [2 m, 0 m], to: robot}\n"                \
           "  exit: {type: queue, position: [3 m, 0 m], to: out}\n"                                \
           "  robot: {type: carrier, speed: 1 m/min}\n"

/* In series, the first part reaches m1 at 1 and m2 at 12; the second, m1 at 15 and m2 at 28. */
static void a_robot_does_not_block_its_cell(void **state) {
    (void)state;
    expect_output(simulate(CELL "  A: {type: product, route: [m1, m2, exit]}\n"), "A24 A39");
    expect_output(simulate(CELL "  A: {type: product, route: [{at: [m1, m2]}, exit]}\n"),
                  "A14 A16");

    Trial *t = simulate(CELL "  A: {type: product, route: [m1, m2, m1, exit]}\n");
    assert_row(t, "|deadlock|1|m1|m2|");
    assert_row(t, "|deadlock|1|m2|m1|");
    discard(t);
}

static void a_queue_without_a_position_stands_at_its_machine(void **state) {
    (void)state;
    Trial *t = simulate(
        TAPPED "  raw: {type: source, limit: 1, product: A, position: [0 m, 0 m], to: fork}\n"
               "  fork: {type: carrier, speed: 1 m/s, to: q}\n  q: {type: queue, to: m}\n"
               "  m: {type: machine, time: 1 min, position: [90 m, 30 m], to: out}\n");
    assert_exact(mean(t, "plant.distance"), 120);
    expect_output(t, "A3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(d7_fleet),
        cmocka_unit_test(d14_two_plants),
        cmocka_unit_test(the_least_trip_is_the_lookahead),
        cmocka_unit_test(a_fleet_keeps_its_timetable),
        cmocka_unit_test(a_vehicle_waits_until_it_can_unload),
        cmocka_unit_test(a_free_belt_spaces_its_parts),
        cmocka_unit_test(parts_accumulate_before_a_slow_machine),
        cmocka_unit_test(a_released_jam_leaves_at_the_speed_of_the_belt),
        cmocka_unit_test(a_belt_stands_still_off_duty),
        cmocka_unit_test(a_full_loop_of_belts_is_a_deadlock),
        cmocka_unit_test(a_forklift_drives_empty_and_loaded),
        cmocka_unit_test(a_robot_does_not_block_its_cell),
        cmocka_unit_test(a_queue_without_a_position_stands_at_its_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
