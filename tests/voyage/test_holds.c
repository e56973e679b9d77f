/* Cargo aboard platforms. All ports lie on the equator, where a degree is a known distance. */
#include "trial.h"

#include <stdio.h>

/* A degree takes an hour. */
#define PLACES                                                                                     \
    "parameters: {knots: 6378137 m * 3.141592653589793 / 180 / 1 h}\n"                             \
    "places: {West: '0, 0', East: '0, 10', Far: '0, 14', Mid: '0, 4'}\n"                           \
    "entities:\n"                                                                                  \
    "  shop: {components: {sold: {type: sink}}}\n"
#define PLANT(name, source, fleet)                                                                 \
    "  " name ":\n    components:\n"                                                               \
    "      raw: {type: source, to: quay, " source "}\n"                                            \
    "      quay: {type: queue, to: crane}\n"                                                       \
    "      crane: {type: fleet, return: 0, " fleet "}\n"
#define SHIP(name, motion, hold)                                                                   \
    "  " name ":\n    components:\n"                                                               \
    "      helm: {type: motion, speed: $knots, " motion "}\n"                                      \
    "      hold: {type: hold, to: shop.sold, " hold "}\n"
#define CRANE "size: 1, drive: 10 min, to: ship.hold"
#define ONE_WAY "route: [{place: West, wait: 1 h}, East]"
#define SHUTTLE "route: [{place: West, wait: 1 h}, {place: East, wait: 1 h}], repeat: true"
#define LANE "load: {at: West, by: mill.crane}, unload: {at: East, time: 6 min}"
#define ONE_PART "until: 3 d\n" PLACES PLANT("mill", "limit: 1", CRANE) SHIP("ship", ONE_WAY, LANE)

static void expect_hours(Trial *trial, double hours) {
    assert_exact(mean(trial, "shop.sold.count"), 1);
    assert_near(minutes(trial, "shop.sold.flow_time"), 60 * hours, 1e-4);
    discard(trial);
}

TEST(cargo_arrives_when_its_ship_does) {
    expect_hours(simulate(ONE_PART), 1 + 10 + 0.1);
    expect_hours(
        simulate(ONE_PART "schedule: {at: 3 h, command: ship.set_speed, with: $knots / 2}"),
        3 + 2 * 8 + 0.1);
    /* It passes the port without stopping, and comes back. */
    expect_hours(
        simulate(ONE_PART
                 "schedule: {at: 3 h, command: ship.redirect, with: {place: Far, wait: 2 h}}"),
        1 + 14 + 2 + 4 + 0.1);
    expect_hours(simulate(ONE_PART "schedule: [{at: 3 h, command: ship.halt}, "
                                   "{at: 8 h, command: ship.resume}]"),
                 1 + 10 + 5 + 0.1);
}

static void expect_loaded(Trial *trial, double loaded, double unloaded) {
    assert_exact(mean(trial, "ship.hold.loaded"), loaded);
    assert_exact(mean(trial, "ship.hold.unloaded"), unloaded);
    assert_exact(mean(trial, "shop.sold.count"), unloaded);
    assert_exact(mean(trial, "ship.plant.imbalance"), 0);
    discard(trial);
}

#define TWO_ROUNDS(source, fleet, hold)                                                            \
    "until: 43 h\n" PLACES PLANT("mill", source, fleet) SHIP("ship", SHUTTLE, hold)

TEST(the_stay_and_the_size_limit_what_is_handled) {
    /* The crane hears of the ship 100 ms late, so a sixth trip does not fit the hour. */
    expect_loaded(simulate(TWO_ROUNDS("limit: 99", CRANE, LANE)), 10, 10);
    expect_loaded(simulate(TWO_ROUNDS("limit: 99", CRANE, LANE ", size: 3")), 6, 6);
    expect_loaded(simulate(TWO_ROUNDS("limit: 99", CRANE,
                                      "size: 4, load: {at: West, by: mill.crane}, "
                                      "unload: {at: East, time: 25 min}")),
                  4 + 2, 2 + 2);
    expect_loaded(simulate(TWO_ROUNDS("limit: 3, lot: 30", "size: 30, drive: 1 min, to: ship.hold",
                                      LANE ", size: 40")),
                  80, 80);
}

TEST(a_ship_that_leaves_early_takes_only_the_trip_that_has_begun) {
    expect_loaded(simulate("until: 20 h\n" PLACES PLANT("mill", "limit: 99", CRANE)
                               SHIP("ship", ONE_WAY, LANE) "schedule: {at: 15 min, "
                                                           "command: ship.redirect, with: East}"),
                  2, 2);
}

TEST(news_during_a_trip_does_not_offer_its_room_again) {
    expect_loaded(
        simulate("until: 20 h\n" PLACES PLANT("mill", "limit: 99", CRANE) SHIP(
            "ship", ONE_WAY,
            LANE
            ", size: 2") "schedule: {at: [5 min, 15 min], command: ship.set_speed, with: $knots}"),
        2, 2);
}

TEST(a_hold_is_loaded_at_several_ports) {
    expect_loaded(
        simulate(
            "until: 20 h\n" PLACES PLANT("mill", "limit: 2", CRANE) PLANT("mine", "limit: 9", CRANE)
                SHIP("ship", "route: [{place: West, wait: 1 h}, {place: Mid, wait: 1 h}, East]",
                     "size: 5, unload: East, "
                     "load: [{at: West, by: mill.crane}, {at: Mid, by: mine.crane}]")),
        5, 5);
}

TEST(a_fleet_loads_first_the_ship_that_came_first) {
    Trial *trial = simulate(
        "until: 30 h\n" PLACES PLANT("mill", "limit: 99",
                                     "size: 1, drive: 10 min, to: [late.hold, ship.hold]")
            SHIP("ship", ONE_WAY, LANE)
                SHIP("late", "route: [{place: West, east: -30 km}, {place: West, wait: 1 h}, East]",
                     LANE));
    /* The second stays from the 16th minute to the 76th, and gets the crane in the 50th. */
    assert_exact(mean(trial, "ship.hold.loaded"), 5);
    assert_exact(mean(trial, "late.hold.loaded"), 2);
    discard(trial);
}

static void expect_replacement(const char *sinking) {
    Trial *trial = simulate(
        "until: 3 d\n" PLACES "  buyer:\n    components:\n"
        "      store: {type: stock, opening: {bolt: 0}, up_to: 8, supplier: mill.making}\n"
        "  mill:\n    components:\n      making: {type: production, lead_time: 1 min, to: quay}\n"
        "      quay: {type: queue, to: crane}\n"
        "      crane: {type: fleet, size: 8, drive: 1 min, to: [ship.hold, spare.hold]}\n"
        "  ship:\n    components:\n      helm: {type: motion, speed: $knots, " ONE_WAY "}\n"
        "      hold: {type: hold, to: buyer.store, " LANE "}\n"
        "  spare:\n    components:\n"
        "      helm: {type: motion, speed: $knots, route: [Far, {place: West, wait: 1 h}, East]}\n"
        "      hold: {type: hold, to: buyer.store, " LANE "}\n"
        "schedule: {at: %s, command: ship.destroy}",
        sinking);
    assert_exact(mean(trial, "ship.hold.lost"), 8);
    assert_exact(mean(trial, "ship.plant.imbalance"), 0);
    assert_exact(mean(trial, "spare.hold.unloaded"), 8);
    discard(trial);
}

TEST(what_sinks_is_ordered_again) {
    expect_replacement("5 h");
    /* The crane is half way there. */
    expect_replacement("90 s");
}

/* Three ships share a quay and its cranes, and are sent about while they lie there. */
TEST(random_traffic_loses_nothing_and_is_the_same_in_every_mode) {
    for (int seed = 1; seed <= 6; seed++) {
        char text[2048];
        snprintf(text, sizeof text,
                 "seed: %d\nuntil: 20 d\n" PLACES PLANT(
                     "mill", "every: {exponential: 30 min}",
                     "count: 3, size: 2, least: 1, drive: {exponential: 9 min}, to: ships.hold")
                     SHIP("ships", SHUTTLE ", start: {uniform: [0, 2 h]}",
                          "size: 7, load: {at: West, by: mill.crane}, "
                          "unload: {at: East, time: {exponential: 8 min}}") "    count: 3\n"
                                                                            "schedule: {at: [%d "
                                                                            "min, 23 h], command: "
                                                                            "ships.redirect, "
                                                                            "with: {place: West, "
                                                                            "wait: 20 min}}",
                 seed, 10 * seed);
        Trial *one = completed(try_text(text, NULL));
        assert_true(mean(one, "shop.sold.count") > 100);
        assert_exact(mean(one, "shop.sold.count"), mean(one, "ships.hold.unloaded"));
        assert_in_range(mean(one, "ships.hold.loaded") - mean(one, "shop.sold.count"), 0, 3 * 7);
        assert_exact(mean(one, "mill.plant.imbalance"), 0);
        OrrSync sync = seed % 2 ? ORR_SYNC_TIME_WARP : ORR_SYNC_BREATHING_WARP;
        Trial *other = completed(try_text(text, &(OrrRunOptions){.workers = 3, .sync = sync}));
        assert_int_equal(other->digest, one->digest);
        discard(other);
        discard(one);
    }
}

#define REFUSED(fleet, hold)                                                                       \
    "until: 1 d\n" PLACES PLANT("mill", "limit: 1", fleet) SHIP("ship", ONE_WAY, hold)

TEST(ways_that_cargo_could_never_take_are_refused) {
    check_refusal(REFUSED("size: 1, drive: 1 min, to: shop.sold", LANE), 14,
                  "give it `to: ship.hold`");
    check_refusal(REFUSED("size: 1, drive: 1 min, to: {ship.hold: 0.5, shop.sold: 0.5}", LANE), 10,
                  "a list of holds alone");
    check_refusal(REFUSED(CRANE, "load: {at: West, by: mill.quay}, unload: East"), 14,
                  "not one fleet");
    check_refusal(REFUSED(CRANE, "load: {at: Wset, by: mill.crane}, unload: East"), 14, "'West'");
    check_refusal(REFUSED(CRANE, "load: {at: West, by: mill.crane}, unload: West"), 14,
                  "could not tell this place from 'West'");
    check_refusal(REFUSED(CRANE, LANE) PLANT("mine", "limit: 1", CRANE), 19, "never calls here");
    check_refusal(
        REFUSED(CRANE,
                LANE) "  road: {components: {lane: {type: delay, time: 1 h, to: ship.hold}}}",
        15, "only a fleet of another entity can load it");
    check_refusal(
        REFUSED(CRANE, LANE) "  raft: {components: {hold: {type: hold, to: shop.sold, " LANE "}}}",
        15, "give its entity a `motion`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cargo_arrives_when_its_ship_does),
        cmocka_unit_test(the_stay_and_the_size_limit_what_is_handled),
        cmocka_unit_test(a_ship_that_leaves_early_takes_only_the_trip_that_has_begun),
        cmocka_unit_test(news_during_a_trip_does_not_offer_its_room_again),
        cmocka_unit_test(a_hold_is_loaded_at_several_ports),
        cmocka_unit_test(a_fleet_loads_first_the_ship_that_came_first),
        cmocka_unit_test(what_sinks_is_ordered_again),
        cmocka_unit_test(random_traffic_loses_nothing_and_is_the_same_in_every_mode),
        cmocka_unit_test(ways_that_cargo_could_never_take_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
