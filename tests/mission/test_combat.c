/* Weapons, munitions and commanders. */
#include "support.h"

#define MISSILE(fields)                                                                            \
    "  missile: {template: true, components: {f: {type: munition, speed: 500 m/s, " fields "}}}\n"
#define BATTERY(rounds, rules)                                                                     \
    "  a: {components: {p: {type: platform, side: blue}, t: {type: tracker},\n"                    \
    "      m: {type: motion, from: O, speed: 10 m/s},"                                             \
    "      r: {type: radar, range: 100 km, scan: 2 s},\n"                                          \
    "      w: {type: weapon, fires: missile.f, range: 40 km, rounds: " rounds "},\n"               \
    "      c: {type: commander, rules: [" rules "]}}}\n"
#define FIRES "{sees: hostile, do: fire}"
#define OTHER(name, platform, motion)                                                              \
    "  " name ": {components: {p: {type: platform, " platform "}, m: {type: motion, " motion "}}}" \
    "\n"
#define HOVERING(east) "from: {place: O, east: " east ", altitude: 2 km}"
#define CROSSING "from: {place: O, east: 25 km, north: -10 km, altitude: 4 km}, speed: 200 m/s"

/* The formatter would scramble the lines of the scenarios. */
/* clang-format off */

/* It is launched one delay after the command, and the hit comes one delay after its arrival. */
TEST(a_round_flies_as_an_entity_and_damages_what_is_near) {
    Trial *trial = simulate_in_detail(
        "until: 10 min\n"
        "proxy_delay: 1 s\n" WORLD
        BATTERY("2", "")
        MISSILE("radius: 100 m, damage: 1.5")
        OTHER("near", "endurance: 2", "from: {place: O, east: 29.05 km}")
        OTHER("beyond", "", "from: {place: O, east: 29.15 km}")
        "schedule: [{at: [0, 1 s], command: a.fire_at, with: {place: O, east: 29 km}},\n"
        "  {at: [59.9 s, 60.1 s], query: near.status}, {at: 30 s, query: "
        "'missile[0].position'},\n"
        "  {at: 2 min, query: a.magazine}]\n");
    assert_near(mean(trial, "missile.f.flight_time"), 58, 1e-3);
    assert_near(answer(trial, 0.5, "missile[0].platform", "position", "longitude") * EQUATOR_DEGREE,
                14500, 1);
    assert_row(trial, "|0.998333|near.p|status|damage|nan||intact|");
    assert_row(trial, "|1.00167|near.p|status|damage|nan||moderate|");
    assert_row(trial, "|a|1|hit|near|");
    assert_exact(mean(trial, "beyond.p.hits"), 0);
    assert_exact(mean(trial, "a.w.hits"), 1);
    assert_exact(mean(trial, "a.w.refused"), 1);
    assert_exact(answer(trial, 2, "a.w", "magazine", "rounds left"), 1);
    assert_exact(mean(trial, "missile.life.created"), 1);
    assert_exact(mean(trial, "missile.life.removed"), 1);
    assert_exact(mean(trial, "a.proxies.discoveries"), 3);
    discard(trial);
}

TEST(a_point_blank_shot_hits) {
    Trial *trial = simulate(
        "until: 1 min\n"
        "proxy_delay: 1 s\n" WORLD
        BATTERY("1", "")
        MISSILE("")
        OTHER("x", "", "from: {place: O, east: 200 m}")
        "schedule: [{at: 0, command: a.fire_at, with: {place: O, east: 200 m}}]\n");
    assert_exact(mean(trial, "x.p.destroyed"), 1);
    discard(trial);
}

TEST(only_hostile_tracks_are_engaged_and_each_once) {
    Trial *trial = simulate(
        "until: 10 min\n" WORLD
        BATTERY("9", FIRES)
        MISSILE("seeker: 3 km")
        OTHER("x", "side: red", HOVERING("10 km"))
        OTHER("y", "side: green, wreck: 1 h", HOVERING("-20 km"))
        OTHER("far", "side: red", HOVERING("50 km"))
        OTHER("own", "side: blue", HOVERING("10.5 km"))
        OTHER("liner", "side: neutral", HOVERING("-5 km")));
    assert_exact(mean(trial, "a.w.fired"), 2);
    assert_exact(mean(trial, "x.life.removed") + mean(trial, "y.p.destroyed"), 2);
    assert_exact(
        mean(trial, "far.p.hits") + mean(trial, "own.p.hits") + mean(trial, "liner.p.hits"), 0);
    discard(trial);
}

/* Shots until the first hit are geometric, with a mean of 2.5 and a deviation of 1.94. */
TEST(a_commander_shoots_looks_and_shoots_again) {
    Trial *trial = simulate(
        "until: 20 min\n"
        "replications: 200\n" WORLD
        BATTERY("40", FIRES)
        MISSILE("seeker: 5 km, probability: 0.4")
        OTHER("x", "side: red", HOVERING("4 km")));
    assert_exact(mean(trial, "x.p.destroyed"), 1);
    assert_exact(mean(trial, "a.w.hits"), 1);
    assert_near(mean(trial, "a.w.fired"), 2.5, 4 * 1.94 / sqrt(200));
    discard(trial);
}

TEST(a_seeker_follows_a_target_that_turns) {
    for (int seeker = 0; seeker <= 15; seeker += 15) {
        Trial *trial = simulate(
            "until: 5 min\n"
            "replications: 10\n" WORLD
            BATTERY("1", FIRES)
            MISSILE("seeker: %d km")
            OTHER("x", "side: red", CROSSING ", route: [{place: O, east: 25 km}, E]"), seeker);
        assert_exact(mean(trial, "a.w.fired"), 1);
        assert_exact(mean(trial, "x.p.destroyed"), seeker > 0);
        discard(trial);
    }
}

TEST(a_munition_that_is_outrun_ends_at_its_reach) {
    Trial *trial = simulate(
        "until: 10 min\n" WORLD
        BATTERY("1", FIRES)
        MISSILE("seeker: 50 km, reach: 30 km")
        OTHER("x", "side: red", HOVERING("5 km") ", speed: 600 m/s, route: [F]"));
    assert_near(mean(trial, "missile.f.flight_time"), 60, 1e-3);
    assert_exact(mean(trial, "a.w.misses"), 1);
    discard(trial);
}

TEST(events_to_what_is_destroyed_are_dropped_and_counted) {
    Trial *trial = simulate(
        "until: 1 min\n"
        "proxy_delay: 1 s\n" WORLD
        BATTERY("1", "")
        MISSILE("")
        OTHER("x", "", "from: {place: O, east: 10 km}")
        "schedule: [{at: 0, command: a.fire_at, with: {place: O, east: 10 km}},\n"
        "           {at: 21.5 s, command: x.destroy}]\n");
    assert_exact(mean(trial, "x.p.hits"), 0);
    assert_true(mean(trial, "x.life.dropped") >= 1);
    discard(trial);
}

TEST(fire_can_be_held_and_damage_silences_a_weapon) {
    const char *const schedules[] = {
        "{at: 0, command: a.hold_fire}",
        "{at: 0, command: a.hold_fire}, {at: 1 min, command: a.weapons_free}",
        "{at: 0, command: a.damage, with: 0.5}"};
    for (int i = 0; i < 3; i++) {
        Trial *trial = simulate(
            "until: 5 min\n" WORLD
            BATTERY("1", FIRES)
            MISSILE("")
            OTHER("x", "side: red", HOVERING("10 km"))
            "schedule: [%s]\n", schedules[i]);
        assert_exact(mean(trial, "a.w.fired"), i == 1);
        discard(trial);
    }
}

static double east_after(const char *rules, const char *schedule) {
    Trial *trial = simulate(
        "until: 10 min\n" WORLD
        BATTERY("1", "%s")
        MISSILE("probability: 0")
        OTHER("x", "side: red", HOVERING("20 km"))
        "schedule: [%s {at: 10 min, query: a.position}]\n", rules, schedule);
    double east = answer(trial, 10, "a.p", "position", "longitude") * EQUATOR_DEGREE;
    discard(trial);
    return east;
}

/* At 10 m/s, after some seconds for a track and a decision. */
TEST(the_first_rule_that_holds_has_the_helm) {
    assert_near(east_after("{sees: hostile, do: pursue}", ""), 5930, 50);
    assert_near(east_after("{sees: any, do: flee, speed: 5 m/s}, {sees: hostile, do: pursue}", ""),
                -2965, 25);
    assert_near(east_after("{sees: hostile, within: 21 km, do: flee}", ""), -900, 150);
    assert_exact(
        east_after("{sees: hostile, above: 5 km, do: pursue}, {sees: friend, do: flee}", ""), 0);
    assert_near(
        east_after("{damage: slight, do: go, to: E}", "{at: 5 min, command: a.damage, with: 0.1},"),
        2990, 10);
    assert_near(east_after(FIRES ", {out_of: w, do: go, to: E}", ""), 5910, 50);
}

TEST(wrong_weapons_and_rules_are_refused) {
    check_refusal(WORLD BATTERY("1", "{do: fire}") MISSILE(""), 6, "add `sees`");
    check_refusal(WORLD BATTERY("1", "{sees: hostile, do: go}") MISSILE(""), 6, "`to` belongs to");
    check_refusal(
        WORLD
        BATTERY("1", "{sees: hostile, do: fire, weapon: r}")
        MISSILE(""), 6, "no weapon");
    check_refusal(WORLD BATTERY("1", "{do: go, to: E, speed: 11 m/s}") MISSILE(""), 6, "max_speed");
    check_refusal(
        WORLD
        BATTERY("1", "")
        "  missile: {components: {f: {type: munition, speed: 9 m/s}}}\n", 5, "template: true");
}

/* The first shot comes within 8 s, and the weapon reloads in 5 s. */
TEST(waiting_targets_are_engaged_at_the_weapons_rate) {
    Trial *trial = simulate(
        "until: 104 s\n" WORLD
        BATTERY("99", FIRES)
        MISSILE("probability: 0")
        "  x: {count: 30, components: {p: {type: platform, side: red}, m: {type: motion,\n"
        "      speed: 1 m/s, wander: {around: O, within: 30 km, altitude: 3 km}}}}\n");
    assert_exact(mean(trial, "a.w.fired"), 20);
    discard(trial);
}

TEST(a_round_for_a_ship_stays_above_the_sea) {
    Trial *trial = simulate(
        "until: 2 min\nreplications: 20\n" WORLD
        BATTERY("1", FIRES)
        MISSILE("seeker: 2 km")
        "  x: {components: {p: {type: platform, side: red}, r: {type: radar, range: 15 km},\n"
        "      m: {type: motion, from: {place: O, east: 20 km}}}}\n");
    assert_exact(mean(trial, "x.p.destroyed"), 1);
    assert_true(mean(trial, "x.r.looks") > 4);
    assert_exact(mean(trial, "x.r.detections"), mean(trial, "x.r.looks"));
    discard(trial);
}

/* The target is gone while the round flies, and something else is within the seeker's range. */
TEST(a_seeker_takes_another_target_only_if_that_is_hostile_and_of_its_class) {
    const char *const others[] = {"side: red, class: Jet", "side: neutral, class: Jet",
                                  "side: blue, class: Jet", "side: red"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        Trial *trial = simulate(
            "until: 2 min\nclasses: {Jet: ENTITY}\n" WORLD
            BATTERY("1", FIRES)
            MISSILE("seeker: 8 km, seeks: Jet")
            OTHER("x", "side: red, class: Jet", HOVERING("20 km"))
            OTHER("y", "%s", HOVERING("23 km"))
            "schedule: [{at: 40 s, command: x.destroy}]\n", others[i]);
        assert_exact(mean(trial, "y.p.hits"), i == 0);
        assert_exact(mean(trial, "a.w.misses"), i != 0);
        discard(trial);
    }
}

/* It turns away long before the seeker could see it. */
TEST(an_uplink_guides_a_round_until_its_seeker_takes_over) {
    for (int uplink = 0; uplink <= 1; uplink++) {
        Trial *trial = simulate(
            "until: 5 min\nreplications: 10\n" WORLD
            BATTERY("1, uplink: %d", FIRES)
            MISSILE("seeker: 2 km")
            OTHER("x", "side: red", CROSSING ", route: [{place: O, east: 25 km, north: -6 km}, E]"),
            uplink);
        assert_exact(mean(trial, "x.p.destroyed"), uplink);
        discard(trial);
    }
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_flies_as_an_entity_and_damages_what_is_near),
        cmocka_unit_test(a_point_blank_shot_hits),
        cmocka_unit_test(only_hostile_tracks_are_engaged_and_each_once),
        cmocka_unit_test(a_commander_shoots_looks_and_shoots_again),
        cmocka_unit_test(a_seeker_follows_a_target_that_turns),
        cmocka_unit_test(a_munition_that_is_outrun_ends_at_its_reach),
        cmocka_unit_test(events_to_what_is_destroyed_are_dropped_and_counted),
        cmocka_unit_test(fire_can_be_held_and_damage_silences_a_weapon),
        cmocka_unit_test(the_first_rule_that_holds_has_the_helm),
        cmocka_unit_test(wrong_weapons_and_rules_are_refused),
        cmocka_unit_test(waiting_targets_are_engaged_at_the_weapons_rate),
        cmocka_unit_test(a_round_for_a_ship_stays_above_the_sea),
        cmocka_unit_test(a_seeker_takes_another_target_only_if_that_is_hostile_and_of_its_class),
        cmocka_unit_test(an_uplink_guides_a_round_until_its_seeker_takes_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
