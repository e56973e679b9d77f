/* Routes, random motion, commands, and what is refused. */
#include "support.h"

#define SHIP(motion) WORLD "  s: {components: {m: {type: motion, " motion "}}}\n"

/* The formatter would scramble the lines of the scenarios. */
/* clang-format off */

static double part_at(const Trial *trial, double minute, const char *name) {
    return answer(trial, minute, "s.platform", "position", name);
}

/* How many metres east of longitude 0. */
static double east_at(const Trial *trial, double minute) {
    return part_at(trial, minute, "longitude") * EQUATOR_DEGREE;
}

TEST(a_route_is_followed_at_its_speeds_and_with_its_waits) {
    Trial *trial = simulate(
        "until: 3 h\n"
        SHIP("start: 10 min, speed: 100 m/s,\n"
            "route: [O, {place: E, wait: 5 min}, {place: F, speed: 50 m/s}]")
        "schedule: [{at: [5 min, 20 min, 30 min, 60 min, 120 min], query: s.position},\n"
        "           {at: 20 min, query: s.destination}]\n");
    assert_exact(east_at(trial, 5), 0);
    assert_near(east_at(trial, 20), 60e3, 1);
    assert_near(part_at(trial, 20, "heading"), 90, 1e-6);
    assert_near(east_at(trial, 30), EQUATOR_DEGREE, 1);
    assert_near(east_at(trial, 60), EQUATOR_DEGREE + 50 * (2700 - EQUATOR_DEGREE / 100), 1);
    assert_near(east_at(trial, 120), 2 * EQUATOR_DEGREE, 1);
    assert_near(mean(trial, "s.m.distance"), 2 * EQUATOR_DEGREE, 0.01);
    assert_exact(mean(trial, "s.m.legs"), 2);
    assert_row(trial, "|destination|place|nan||E|");
    assert_near(answer(trial, 20, "s.m", "destination", "distance left"), EQUATOR_DEGREE - 60e3, 1);
    discard(trial);
}

TEST(the_whole_route_is_drawn_and_drawing_changes_nothing) {
    const char *text = "until: 1 min\n"
                       SHIP("speed: {uniform: [9 m/s, 11 m/s]}, route: [O, E, F, N], wander: {}")
                       "schedule: [{at: 30 s, command: s.redirect, with: {place: F, wait: 1 h}}]\n";
    Trial *drawn = simulate_in_detail(text);
    Trial *plain = simulate("%s", text);
    assert_row(drawn, "|N|\n");
    assert_int_equal(drawn->digest, plain->digest);
    discard(drawn);
    discard(plain);
}

TEST(a_route_repeats) {
    Trial *trial = simulate("until: 1 d\n" SHIP("speed: 100 m/s, route: [O, E], repeat: true"));
    assert_exact(mean(trial, "s.m.legs"), floor(86400 * 100 / EQUATOR_DEGREE));
    discard(trial);
}

TEST(places_are_written_in_several_ways) {
    Trial *trial =
        simulate("places: {Mast: {mgrs: 31NAA6602100000, altitude: 70 m}}\nuntil: 1 h\n"
                 "components: {m: {type: motion, from: {place: Mast, east: 3 km, north: 4 km}}}\n"
                 "schedule: [{at: 1 min, query: position}]\n");
    assert_near(answer(trial, 1, "platform", "position", "longitude") * EQUATOR_DEGREE, 3000, 2);
    assert_near(answer(trial, 1, "platform", "position", "latitude") * 110574, 4000, 2);
    assert_exact(answer(trial, 1, "platform", "position", "altitude"), 70);
    discard(trial);
}

TEST(a_redirection_stays_until_the_plan_is_resumed) {
    Trial *trial = simulate(
        "until: 3 h\n"
        SHIP("speed: 100 m/s, from: {place: O, altitude: 2 km}, route: [F]")
        "schedule: [{at: 10 min, command: s.redirect, with: N}, {at: 60 min, command: "
        "s.resume},\n"
        "           {at: [59 min, 170 min], query: s.position}]\n");
    assert_near(part_at(trial, 59, "latitude"), 1, 1e-9);
    assert_exact(part_at(trial, 59, "altitude"), 2000);
    assert_exact(part_at(trial, 59, "speed"), 0);
    assert_near(part_at(trial, 170, "longitude"), 2, 1e-9);
    discard(trial);
}

TEST(a_redirection_with_a_wait_resumes_by_itself_and_a_loiter_goes_on) {
    Trial *trial = simulate(
        "until: 5 h\n"
        SHIP("speed: 100 m/s, from: O, route: [{place: F, loiter: 5 km}]")
        "schedule: [{at: [0, 2 h], command: s.redirect, with: {place: N, wait: 30 min}},\n"
        "           {at: [40 min, 300 min], query: s.position}]\n");
    assert_near(part_at(trial, 40, "latitude"), 1, 1e-9);
    assert_near(east_at(trial, 300), 2 * EQUATOR_DEGREE, 10e3);
    assert_near(part_at(trial, 300, "speed"), 100, 1e-3);
    discard(trial);
}

TEST(halting_speed_and_damage_change_the_pace) {
    Trial *trial = simulate(
        "until: 20 min\n" WORLD
        "  s: {components: {p: {type: platform, endurance: 4, wreck: 1 h},\n"
        "      m: {type: motion, speed: 100 m/s, max_speed: 200 m/s, route: [O, F]}}}\n"
        "schedule: [{at: 1 min, command: s.halt}, {at: 2 min, command: s.resume},\n"
        "  {at: 3 min, command: s.set_speed, with: 200 m/s}, {at: [4 min, 5 min], command: "
        "s.damage},\n"
        "  {at: 6 min, command: s.repair}, {at: 7 min, command: s.damage, with: 4},\n"
        "  {at: 8 min, command: s.resume}, {at: [4.5 min, 5.5 min, 9 min], query: s.status}]\n");
    assert_near(mean(trial, "s.m.distance"), 60 * (100 + 0 + 100 + 200 + 200 + 100 + 200), 1e-3);
    assert_row(trial, "|4.5|s.p|status|damage|nan||slight|");
    assert_row(trial, "|5.5|s.p|status|damage|nan||moderate|");
    assert_row(trial, "|9|s.p|status|damage|nan||destroyed|");
    discard(trial);
}

TEST(a_redirection_to_the_antipodes_finds_a_way) {
    Trial *trial = simulate(
        "until: 1 d\n"
        SHIP("speed: 1 km/s, from: O")
        "schedule: [{at: 0, command: s.redirect, with: {latitude: 0, longitude: 180 deg}},\n"
        "           {at: 10 h, query: s.position}]\n");
    assert_near(fabs(part_at(trial, 600, "longitude")), 180, 1e-6);
    assert_near(mean(trial, "s.m.distance"), 20003931, 10);
    discard(trial);
}

/* A sphere's cap within a straight distance of one radius is a quarter of it, wherever it lies. */
TEST(random_motion_covers_the_globe_evenly) {
    const char *radar = "r: {type: radar, range: 6371 km, scan: 10 min, horizon: false}";
    Trial *trial = simulate(
        "until: 1 d\n" WORLD "  a: {components: {m: {type: motion, from: O}, %s}}\n"
        "  b: {components: {m: {type: motion, from: {latitude: -90 deg, longitude: 0}}, %s}}\n"
        "  s: {count: 1000, components: {m: {type: motion, speed: 340 m/s, wander: {leg: 9000 "
        "km}}}}\n",
        radar, radar);
    assert_near(mean(trial, "a.r.in_range"), 250, 4 * sqrt(1000 * 0.25 * 0.75));
    assert_near(mean(trial, "b.r.in_range"), 250, 4 * sqrt(1000 * 0.25 * 0.75));
    assert_near(mean(trial, "s.m.speed"), 340, 1e-6);
    discard(trial);
}

TEST(the_order_of_the_file_leaves_the_digest_alone) {
    const char *entities[2] = {
        "  a: {count: 20, components: {t: {type: tracker}, r: {type: radar, range: 9 km},\n"
        "      m: {type: motion, speed: 300 m/s, wander: {around: O, within: 40 km}}}}\n",
        "  b: {count: 30, components: {m: {type: motion, speed: 200 m/s, from: O,\n"
        "      wander: {within: 40 km}}}}\n"};
    Trial *first = simulate("until: 20 min\n" WORLD "%s%s", entities[0], entities[1]);
    Trial *second = simulate("until: 20 min\n" WORLD "%s%s", entities[1], entities[0]);
    assert_int_equal(first->digest, second->digest);
    discard(first);
    discard(second);
}

/* So many that the engines without rollback prefetch for them. A cap of 160 km is 1 / 6,342 of the
 * globe. */
TEST(thousands_of_aircraft_agree_in_every_mode) {
    const char *text =
        "until: 20 s\nwarmup: 1 s\n" WORLD
        "  s: {count: 6000, components: {t: {type: tracker}, r: {type: radar, range: 160 km},\n"
        "      m: {type: motion, speed: 340 m/s, wander: {altitude: 9 km, leg: 4 km}}}}\n";
    Trial *alone = simulate("%s", text);
    assert_near(mean(alone, "s.r.in_range"), 5999 / 6342.0, 4 * sqrt(2.0 / 6000));
    for (OrrSync sync = ORR_SYNC_BUCKETS; sync < ORR_SYNC_COUNT; sync++) {
        Trial *shared = completed(try_text(text, &(OrrRunOptions){.sync = sync, .workers = 2}));
        assert_int_equal(shared->digest, alone->digest);
        discard(shared);
    }
    discard(alone);
}

TEST(wrong_places_and_routes_are_refused_with_their_line) {
    check_refusal("components: {m: {type: motion, from: A}}\nplaces:\n"
                  "  A: {latitude: 0, longitude: 0}\n  B: {latitude: 95 deg, longitude: 0}\n",
                  4, "places.B.latitude: '95 deg' is too large");
    check_refusal(
        "components: {m: {type: motion, from: A}}\nplaces:\n  A: {latitude: 95, longitude: 0}\n", 3,
        "deg");
    check_refusal("components: {m: {type: motion, from: A}}\nplaces:\n  A: {latitude: 0}\n", 3,
                  "give both");
    check_refusal("components: {m: {type: motion, from: A}}\n", 1, "name it under `places`");
    check_refusal("places: {Tokyo: {latitude: 35 deg, longitude: 140 deg}}\ncomponents:\n"
                  "  m:\n    type: motion\n    speed: 9 kn\n    route:\n    - Tokyo\n    - Tokio\n",
                  8, "there is no place 'Tokio'; did you mean 'Tokyo'");
    check_refusal(
        SHIP("speed: 9 kn, route: [N,\n"
            "{latitude: -1 deg, longitude: 180 deg}]"), 4, "antipodes");
    check_refusal(
        SHIP("speed: 9 kn, repeat: true, route: [\n"
            "O, N,\n"
            "{latitude: 0, longitude: 180 deg}]"), 4, "antipodes");
    check_refusal(
        SHIP("speed: 9 kn, from: O")
        "schedule: [{at: 1 h, command: s.redirect, with: Z}]", 4, "there is no place 'Z'");
    check_refusal(
        SHIP("speed: 9 kn, from: O")
        "schedule: [{at: 1 h, command: s.set_speed, with: 10 kn}]", 4, "higher `max_speed`");
    check_refusal(
        SHIP("from: O")
        "schedule: [{at: 1 h, command: s.redirect, with: N}]", 4, "has no speed");
    check_refusal(SHIP("route: [O, {place: N, speed: 9 kn},\nE]"), 4, "the leg has no speed");
    check_refusal(SHIP("speed: {exponential: 9 kn}, route: [O, E]"), 3, "between bounds");
    check_refusal(SHIP("speed: 9 kn, route: [O, O], repeat: true"), 3, "less than a second");
    check_refusal(SHIP("from: {place: O, latitude: 1 deg}"), 3, "given twice");
    check_refusal(SHIP("from: {mgrs: 99ZZZ}"), 3, "from.mgrs");
    check_refusal(SHIP("speed: 9 kn, wander: {within: 9 km}"), 3, "no centre");
    check_refusal(SHIP("speed: 9 kn"), 3, "does not say where it is");
    check_refusal("components: {r: {type: radar, range: 1 km}}", 1, "the entity is nowhere");
}

#define TANKER(attributes)                                                                         \
    "classes: {Tanker: {attributes: {load: {kind: number, unit: kg}, crew: integer,\n"             \
    "          full: logical, port: position, flag: text}}}\n" WORLD                               \
    "  s: {components: {m: {type: motion, from: O},\n"                                             \
    "      p: {type: platform, class: Tanker, attributes: {" attributes "}}}}\n"

TEST(a_platforms_attributes_are_checked_and_published) {
    Trial *trial = simulate(
        "models: ['" SOURCE_DIR "/tests/proxy/models/market.c']\n"
        TANKER("load: 9 t, crew: 20, full: true, port: N, flag: FI")
        "  b: {components: {c: {type: buyer}}}\n"
        "schedule: [{at: 1 s, command: b.show, with: load}, {at: 1 s, command: b.show, with: "
        "crew},\n"
        "  {at: 1 s, command: b.show, with: full}, {at: 1 s, command: b.show, with: port},\n"
        "  {at: 1 s, command: b.show, with: flag}]\n");
    assert_string_equal(trial->output, "0.3+s load=9000 crew=20 full=1 port=110569 flag=FI");
    discard(trial);
    check_refusal(TANKER("lod: 9 t"), 6, "did you mean 'load'");
    check_refusal(TANKER("load: 9 m"), 6, "attributes.load");
    check_refusal(TANKER("crew: 2.5"), 6, "not a whole number");
    check_refusal(TANKER("side: red"), 6, "the platform sets 'side' itself");
}

static void check_place(const char *place, double latitude, double longitude) {
    const char *const forms[] = {"P", place};
    for (size_t i = 0; i < 2; i++) {
        Trial *trial = simulate(
            "until: 1 s\nplaces:\n  P: %s\nentities:\n  s:\n    components:\n      m:\n"
            "        type: motion\n        from: %s\nschedule: [{at: 0, query: s.position}]\n",
            place, forms[i]);
        assert_near(part_at(trial, 0, "latitude"), latitude, 1e-3);
        assert_near(part_at(trial, 0, "longitude"), longitude, 1e-3);
        discard(trial);
    }
}

TEST(places_are_read_as_people_write_them) {
    const char *const honolulu[] = {
        "{latitude: 21.3, longitude: -157.875}",
        "{latitude: 21°18'N, longitude: 157°52'30\"W}",
        "{latitude: 21.3 deg N, longitude: W 157 52.5}",
        "{latitude: 0.371755 rad, longitude: -157°52.5'}",
        "21.3, -157.875", "21.3 −157.875", "21° 18′ N, 157° 52′ 30″ W", "N21 18 W157 52 30",
        "21-18N 157-52.5W", "21:18:00N/157:52:30W", "2118N1575230W", "21,3N 157,875W",
        "21º18’N 157º52’30’’W"};
    for (size_t i = 0; i < sizeof honolulu / sizeof *honolulu; i++)
        check_place(honolulu[i], 21.3, -157.875);
    check_place("0°30'S 0°15'E", -0.5, 0.25);
    check_place("-0°30' -0°15'", -0.5, -0.25);
    check_place("89N 179W", 89, -179);
    check_place("31N EA 00000 00000", 0, 3);
    check_refusal(SHIP("from: {latitude: 157 W, longitude: 21 N}"), 3, "is a longitude");
    check_refusal(SHIP("from: {latitude: -21 S, longitude: 0}"), 3, "both a sign and");
    check_refusal(SHIP("from: 21 60 N 157 52 W"), 3, "60 or more");
    check_refusal(SHIP("from: 95 N 157 W"), 3, "more than 90 degrees");
    check_refusal(SHIP("from: 21 18 157 52"), 3, "not a latitude and a longitude");
    check_refusal(SHIP("from: S12"), 3, "there is no place");
}

TEST(a_route_comes_from_a_spreadsheet) {
    Trial *trial = simulate(
        "until: 9 h\n"
        SHIP("speed: 100 m/s, route: {file: '" SOURCE_DIR "/tests/mission/route.csv'}")
        "schedule: [{at: [0, 1 h, 9 h], query: s.position}]\n");
    assert_near(part_at(trial, 0, "latitude"), 21.3, 1e-4);
    assert_near(part_at(trial, 60, "longitude"), -157.875, 1e-3);
    assert_near(part_at(trial, 540, "latitude"), 20.5, 1e-4);
    discard(trial);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_route_is_followed_at_its_speeds_and_with_its_waits),
        cmocka_unit_test(the_whole_route_is_drawn_and_drawing_changes_nothing),
        cmocka_unit_test(a_route_repeats),
        cmocka_unit_test(places_are_written_in_several_ways),
        cmocka_unit_test(a_redirection_stays_until_the_plan_is_resumed),
        cmocka_unit_test(a_redirection_with_a_wait_resumes_by_itself_and_a_loiter_goes_on),
        cmocka_unit_test(halting_speed_and_damage_change_the_pace),
        cmocka_unit_test(a_redirection_to_the_antipodes_finds_a_way),
        cmocka_unit_test(random_motion_covers_the_globe_evenly),
        cmocka_unit_test(the_order_of_the_file_leaves_the_digest_alone),
        cmocka_unit_test(thousands_of_aircraft_agree_in_every_mode),
        cmocka_unit_test(wrong_places_and_routes_are_refused_with_their_line),
        cmocka_unit_test(a_platforms_attributes_are_checked_and_published),
        cmocka_unit_test(places_are_read_as_people_write_them),
        cmocka_unit_test(a_route_comes_from_a_spreadsheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
