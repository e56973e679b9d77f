/* What the model tells the exercise, judged as a receiver would. */
#include "drill.h"

#include <stdlib.h>
#include <string.h>

#define GRAVITY 9.80665

static double distance(OrrVector first, OrrVector second) {
    return orr_length(orr_minus(first, second));
}

static void assert_id(OrrDisId id, const char *text) {
    assert_string_equal(orr_dis_id_text(id).text, text);
}

static OrrAttitude attitude_of(OrrDisPose pose) {
    return orr_attitude_at(orr_geodetic(pose.location), pose.orientation);
}

typedef struct Errors {
    double position;
    double direction;
    double silence;
} Errors;

/* The worst of a receiver that dead-reckons one entity, at the times at which the probe looked. */
static Errors follow(const Drill *drill, const char *name, int entity) {
    Errors worst = {0};
    const Timed *latest = NULL;
    size_t next = 0;
    for (size_t i = 0; i < drill->sightings.count; i++) {
        const Sighting *truth = &drill->sightings.items[i];
        if (strcmp(truth->name, name) != 0) continue;
        for (; next < drill->sent.count && drill->sent.items[next].time <= truth->time; next++) {
            const Timed *sent = &drill->sent.items[next];
            if (sent->pdu.type != ORR_DIS_ENTITY_STATE ||
                sent->pdu.entity_state.entity.entity != entity)
                continue;
            if (latest)
                assert_true(orr_dis_elapsed(latest->pdu.timestamp, sent->pdu.timestamp) > 0);
            latest = sent;
        }
        if (!latest) return (Errors){INFINITY};
        double age = truth->time - orr_dis_past_hour(latest->pdu.timestamp);
        OrrDisPose pose = orr_dis_reckon(&latest->pdu.entity_state, age);
        double speed = orr_length(truth->state.velocity);
        double cosine = orr_dot(orr_axes_of(pose.orientation).x, truth->state.velocity) / speed;
        worst.position = fmax(worst.position, distance(pose.location, truth->state.position));
        worst.direction = fmax(worst.direction, speed > 0 ? acos(fmin(cosine, 1)) : 0);
        worst.silence = fmax(worst.silence, age);
    }
    return worst;
}

DRILL_TEST(dead_reckoning_stays_within_the_thresholds) {
    static const struct {
        double position;
        double degrees;
        double heartbeat;
    } cases[] = {{1, 3, 5}, {0.05, 0.5, 2}, {40, 10, 60}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Drill *drill = plan_drill(
            WITH_PROBE CENTRE
            "until: 100 s\n"
            "dis: {thresholds: {position: %g m, orientation: %g deg}, heartbeat: %g s,\n"
            "      platforms: {default: '1:2'}}\n"
            "entities:\n"
            "  jet: {components: {p: &p {type: probe, every: 37 ms}, m: {type: motion, speed: 300 "
            "m/s,"
            " from: {place: O, altitude: 5 km}, route: [{place: O, north: 3 km, loiter: 900 m, "
            "wait:"
            " 30 s}, {place: O, east: 4 km, altitude: 1 km, path: rhumb-line, wait: 3 s}, {place: "
            "O,"
            " loiter: -40 m, speed: 60 m/s}]}}}\n"
            "  rocket: {components: {p: *p, m: {type: motion, speed: 7 km/s, from: O,"
            " route: [{latitude: 89, longitude: 100, altitude: 400 km}]}}}\n"
            "  car: {components: {p: *p, m: {type: motion, speed: {uniform: [5 m/s, 30 m/s]}, "
            "from: O,"
            " wander: {within: 1 km, leg: 100 m}}}}\n"
            "schedule: [{at: 20.01 s, command: jet.m.set_speed, with: {speed: 200 m/s}},\n"
            "           {at: 50 s, command: car.m.halt}, {at: 61 s, command: car.m.resume}]\n",
            cases[i].position, cases[i].degrees, cases[i].heartbeat);
        run_drill(drill, NULL);
        static const char *const names[] = {"jet", "rocket", "car"};
        for (int entity = 1; entity <= 3; entity++) {
            Errors worst = follow(drill, names[entity - 1], entity);
            assert_true(worst.position <= cases[i].position);
            assert_true(worst.direction <= cases[i].degrees * ORR_DEGREE);
            assert_true(worst.silence <= cases[i].heartbeat + 1e-5);
        }
        /* Nor is it sent much earlier than it must be. */
        assert_true(follow(drill, "jet", 1).position > cases[i].position / 2);
        end_drill(drill);
    }
}

/* On a circle a parabola is off by v^3 t^3 / 6 r^2, and a balanced turn banks by atan(v^2 / g r).
 */
DRILL_TEST(a_turn_is_sent_as_often_as_theory_says) {
    Drill *drill = run_drill(
        plan_drill(CENTRE "until: 100 s\ndis: {platforms: {jet: '1:2', ship: '1:3'}}\nentities:\n"
                          "  jet: {components: {m: &m {type: motion, speed: 200 m/s, from: O,\n"
                          "        route: [{place: O, north: 1 m, loiter: -3 km}]}}}\n"
                          "  ship: {components: {m: *m}}\n"),
        NULL);
    double interval = cbrt(6 * 3000.0 * 3000 / pow(200, 3));
    const Timed *turning = sent_pdu(drill, ORR_DIS_ENTITY_STATE, 1, 10);
    const OrrDisEntityState *jet = &turning->pdu.entity_state;
    assert_near(sent_pdu(drill, ORR_DIS_ENTITY_STATE, 1, 11)->time - turning->time, interval,
                0.03 * interval);
    assert_int_equal(jet->algorithm, ORR_DIS_RVW);
    assert_near(orr_length(orr_dis_widen(jet->acceleration)), 200.0 * 200 / 3000, 0.01);
    assert_near(orr_length(orr_dis_widen(jet->angular_velocity)), 200.0 / 3000, 1e-4);
    assert_near(attitude_of(orr_dis_reckon(jet, 0)).roll, -atan(200.0 * 200 / GRAVITY / 3000),
                1e-3);
    const OrrDisEntityState *ship = &sent_pdu(drill, ORR_DIS_ENTITY_STATE, 2, 10)->pdu.entity_state;
    assert_near(attitude_of(orr_dis_reckon(ship, 0)).roll, 0, 1e-3);
    end_drill(drill);
}

DRILL_TEST(steady_platforms_send_heartbeats_and_a_last_state) {
    Drill *drill = run_drill(
        plan_drill(
            CENTRE
            "until: 21 s\n"
            "dis: {version: 6, exercise: 9, site: 3, application: 4, platforms: {\n"
            "  tank: {type: 1.1.225.1.1.3, marking: ABCDEFGHIJK, force: opposing, number: 2},\n"
            "  post: {type: '5:1', heading: 135 deg}}}\n"
            "entities:\n"
            "  tank: {components: {m: {type: motion, speed: 9 m/s, route: [O, {place: O, east: 100 "
            "m}]}}}\n"
            "  post: {components: {m: {type: motion, from: O}}}\n"),
        NULL);
    const OrrDisPdu *first = &sent_pdu(drill, ORR_DIS_ENTITY_STATE, 2, 0)->pdu;
    const OrrDisEntityState *tank = &first->entity_state;
    assert_int_equal(first->version, 6);
    assert_int_equal(first->exercise, 9);
    assert_id(tank->entity, "3:4:2");
    assert_string_equal(orr_dis_entity_type_text(tank->entity_type).text, "1:1:225:1:1:3:0");
    assert_string_equal(orr_dis_marking_text(&tank->marking).text, "ABCDEFGHIJK");
    assert_int_equal(tank->force, ORR_DIS_OPPOSING);
    assert_int_equal(tank->algorithm, ORR_DIS_FPW);
    assert_true(distance(tank->location, around_centre(0, 0, 0)) < 1e-3);
    assert_true(distance(orr_dis_widen(tank->velocity), centre_velocity(9, 0, 0)) < 1e-3);

    /* It stops after 11.1 s, is sent once it would be a metre off, and still faces east. */
    const Timed *stopped = sent_pdu(drill, ORR_DIS_ENTITY_STATE, 2, 3);
    assert_near(stopped->time, 101.0 / 9, 0.01);
    assert_int_equal(stopped->pdu.entity_state.algorithm, ORR_DIS_STATIC);
    assert_near(attitude_of(orr_dis_reckon(&stopped->pdu.entity_state, 0)).heading, ORR_PI / 2,
                1e-3);

    assert_int_equal(sent_count(drill, ORR_DIS_ENTITY_STATE, 1), 6);
    for (size_t i = 0; i < 6; i++) {
        const Timed *post = sent_pdu(drill, ORR_DIS_ENTITY_STATE, 1, i);
        assert_near(post->time, fmin(5.0 * (double)i, 21), 1e-3);
        assert_int_equal(post->pdu.entity_state.appearance, i == 5 ? ORR_DIS_DEACTIVATED : 0);
        assert_near(attitude_of(orr_dis_reckon(&post->pdu.entity_state, 0)).heading,
                    135 * ORR_DEGREE, 1e-5);
    }
    end_drill(drill);
}

DRILL_TEST(damage_shows_at_once_and_a_wreck_leaves) {
    Drill *drill = run_drill(
        plan_drill(
            CENTRE
            "until: 20 s\ndis: {platforms: {tank: '1:1'}}\nentities:\n"
            "  tank: {components: {hull: {type: platform, endurance: 4, wreck: 1 s},\n"
            "                      m: {type: motion, from: O}}}\n"
            "schedule: [{at: 1 s, command: tank.hull.damage},\n"
            "  {at: 2 s, command: tank.hull.damage}, {at: 3 s, command: tank.hull.destroy}]\n"),
        NULL);
    assert_int_equal(drill->sent.count, 5);
    for (size_t i = 0; i < 5; i++) {
        uint32_t appearance = drill->sent.items[i].pdu.entity_state.appearance;
        assert_exact(drill->sent.items[i].time, (double)i);
        assert_int_equal(appearance >> 3 & 3, i < 3 ? i : 3);
        assert_int_equal(appearance >> 22 & 1, i < 3);
        assert_int_equal(appearance >> 15 & 1, i >= 3);
        assert_int_equal(appearance >> 23 & 1, i == 4);
    }
    end_drill(drill);
}

/* Its entity stays for the loads that may be on their way, here for ever. */
DRILL_TEST(a_wreck_that_lay_in_port_leaves_too) {
    Drill *drill = run_drill(
        plan_drill(CENTRE "until: 20 s\ndis: {platforms: {ship: '1:3'}}\nentities:\n"
                          "  quay:\n    components:\n"
                          "      made: {type: source, every: 1 h, to: pile}\n"
                          "      pile: {type: queue, to: crane}\n"
                          "      crane: {type: fleet, size: 1, drive: 1 min, to: ship.hold}\n"
                          "      done: {type: sink}\n"
                          "  ship:\n    components:\n"
                          "      hull: {type: platform, wreck: 1 s}\n"
                          "      helm: {type: motion, from: O}\n"
                          "      hold: {type: hold, load: {at: O, by: quay.crane}, to: quay.done,\n"
                          "             unload: {at: 41N 20E}}\n"
                          "schedule: [{at: 3 s, command: ship.hull.destroy}]\n"),
        NULL);
    assert_int_equal(drill->sent.count, 3);
    assert_exact(drill->sent.items[2].time, 4);
    assert_true(drill->sent.items[2].pdu.entity_state.appearance & ORR_DIS_DEACTIVATED);
    end_drill(drill);
}

DRILL_TEST(groups_get_numbers_markings_and_forces) {
    Drill *drill = run_drill(
        plan_drill(
            CENTRE
            "until: 1 s\n"
            "dis: {platforms: {default: '1:3', c: {number: 3, force: friendly},\n"
            "                  hidden: {sent: false}}}\n"
            "entities:\n"
            "  a: {components: {h: {type: platform, side: west}, m: &m {type: motion, from: O}}}\n"
            "  destroyers-x: {count: 12, components: {h: {type: platform, side: south}, m: *m}}\n"
            "  hidden: {components: {m: *m}}\n"
            "  c: {components: {h: {type: platform, side: north}, m: *m}}\n"
            "  d: {components: {h: {type: platform, side: north}, m: *m}}\n"
            "  e: {components: {h: {type: platform, side: neutral}, m: *m}}\n"),
        NULL);
    static const struct {
        const char *marking;
        int number;
        int force;
    } all[] = {{"a", 1, 2},  {"c", 3, 1}, {"destroyers0", 4, 5}, {"destroyer11", 15, 5},
               {"d", 16, 1}, {"e", 17, 3}};
    assert_int_equal(drill->sent.count, 2 * 16);
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        const OrrDisEntityState *sent =
            &sent_pdu(drill, ORR_DIS_ENTITY_STATE, all[i].number, 0)->pdu.entity_state;
        assert_string_equal(orr_dis_marking_text(&sent->marking).text, all[i].marking);
        assert_int_equal(sent->force, all[i].force);
    }
    end_drill(drill);
}

DRILL_TEST(a_radar_emits_while_it_is_on) {
    Drill *drill = run_drill(
        plan_drill(CENTRE "until: 30 s\n"
                          "dis: {platforms: {site: {type: '1:1', emitters: {big: 4711}}}}\n"
                          "entities:\n"
                          "  site: {components: {m: {type: motion, from: O},\n"
                          "    big: {type: radar, range: 150 km, scan: 4 s, phase: 0,\n"
                          "          equation: {power: 100 kW, gain_db: 30, frequency: 9 GHz}},\n"
                          "    small: {type: radar, range: 1 km, on: false}}}\n"
                          "schedule: [{at: 12 s, command: site.big.switch_off},\n"
                          "           {at: 27 s, command: site.small.switch_on}]\n"),
        NULL);
    static const double times[] = {0, 5, 10, 12, 27};
    assert_int_equal(sent_count(drill, ORR_DIS_EMISSION, 1), COUNT_OF(times));
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        const Timed *sent = sent_pdu(drill, ORR_DIS_EMISSION, 1, i);
        assert_exact(sent->time, times[i]);
        assert_int_equal(sent->systems[0].beam_count, i < 3);
        assert_int_equal(sent->systems[1].beam_count, i == 4);
    }
    const Timed *second = sent_pdu(drill, ORR_DIS_EMISSION, 1, 1);
    assert_int_equal(second->systems[0].emitter_name, 4711);
    assert_near(second->beams[0].frequency, 9e9, 1e3);
    assert_near(second->beams[0].power, 80 + 30, 1e-4);
    assert_near(second->beams[0].pulse_frequency, 299792458.0 / 300e3, 1e-3);
    assert_near(second->beams[0].scan.sweep_sync, 25, 1e-4);
    end_drill(drill);
}

DRILL_TEST(the_fleet_appears_with_one_key) {
    const char *settings[] = {"dis.platforms.default=1:2", "aircraft=30"};
    OrrError error;
    Drill *drill = calloc(1, sizeof *drill);
    Trial *trial = drill->trial = calloc(1, sizeof *trial);
    trial->scenario =
        orr_scenario_load(SOURCE_DIR "/examples/fleet/fleet.yaml",
                          &(OrrScenarioOptions){settings, COUNT_OF(settings), "59 s"}, &error);
    assert_non_null(trial->scenario);
    trial->model = orr_scenario_build(trial->scenario, orr_scenario_base(trial->scenario), &error);
    compare_modes(drill);
    for (int entity = 1; entity <= 4 + 30; entity++) {
        assert_int_equal(sent_count(drill, ORR_DIS_ENTITY_STATE, entity), 12 + 1);
        assert_int_equal(sent_count(drill, ORR_DIS_EMISSION, entity), 12);
    }
    end_drill(drill);
}

#define BOMBER                                                                                     \
    CENTRE                                                                                         \
    "until: 40 s\n"                                                                                \
    "dis: {platforms: {default: '1:2', bomb: {type: '2:9:225', warhead: 1300, sent: %s}}}\n"       \
    "entities:\n"                                                                                  \
    "  jet: {components: {w: {type: weapon, fires: bomb.f, rounds: 3, range: 9 km},\n"             \
    "    m: {type: motion, speed: 100 m/s, from: {place: O, east: -3 km, altitude: 2 km},\n"       \
    "        route: [{place: O, east: 9 km, altitude: 2 km}]}}}\n"                                 \
    "  hut: {components: {m: {type: motion, from: O}}}\n"                                          \
    "  bomb: {template: true, components: {f: {type: munition, falls: true, probability: "         \
    "%d}}}\n"                                                                                      \
    "schedule: [{at: 1 s, command: jet.w.fire_at, with: {place: O}},\n"                            \
    "           {at: 9.7 s, command: jet.w.fire_at, with: {place: O}}]\n"

/* From 2 km it falls for sqrt(2 h / g), so it must leave 2.02 km before its target. */
DRILL_TEST(a_bomb_flies_as_an_entity_between_its_fire_and_its_detonation) {
    Drill *drill = run_drill(plan_drill(BOMBER, "true", 1), NULL);
    assert_exact(measured(drill, "jet.w.refused"), 1);
    assert_exact(measured(drill, "hut.platform.destroyed"), 1);
    const Timed *fired = sent_pdu(drill, ORR_DIS_FIRE, 0, 0);
    const Timed *burst = sent_pdu(drill, ORR_DIS_DETONATION, 0, 0);
    const OrrDisFire *fire = &fired->pdu.fire;
    const OrrDisDetonation *blast = &burst->pdu.detonation;
    assert_id(fire->entity, "1:1:1");
    assert_id(fire->munition, "1:1:3");
    assert_id(blast->munition, "1:1:3");
    assert_id(blast->target, "1:1:2");
    assert_memory_equal(&fire->event, &blast->event, sizeof fire->event);
    assert_int_equal(blast->burst.warhead, 1300);
    assert_int_equal(blast->munition_type.domain, 9);
    assert_int_equal(blast->result, ORR_DIS_ENTITY_IMPACT);
    assert_near(orr_length(orr_dis_widen(fire->velocity)), 100, 1e-3);
    assert_near(burst->time - fired->time, sqrt(2 * 2000 / GRAVITY), 0.01);
    assert_near(orr_length(orr_dis_widen(blast->velocity)), sqrt(100 * 100 + 2 * GRAVITY * 2000),
                0.1);
    assert_true(distance(blast->location, around_centre(0, 0, 0)) < 25);

    size_t states = sent_count(drill, ORR_DIS_ENTITY_STATE, 3);
    const Timed *first = sent_pdu(drill, ORR_DIS_ENTITY_STATE, 3, 0);
    const Timed *last = sent_pdu(drill, ORR_DIS_ENTITY_STATE, 3, states - 1);
    assert_exact(first->time, fired->time);
    assert_true(distance(first->pdu.entity_state.location, fire->location) < 1e-6);
    assert_near(orr_length(orr_dis_widen(first->pdu.entity_state.acceleration)), GRAVITY, 1e-3);
    assert_true(last > burst && last->time == burst->time);
    assert_true(last->pdu.entity_state.appearance & ORR_DIS_DEACTIVATED);
    compare_modes(drill);
    end_drill(drill);
}

DRILL_TEST(a_round_need_not_be_an_entity_and_may_miss_by_chance) {
    Drill *drill = run_drill(plan_drill(BOMBER, "false", 0), NULL);
    assert_int_equal(sent_count(drill, ORR_DIS_ENTITY_STATE, 3), 0);
    assert_id(sent_pdu(drill, ORR_DIS_FIRE, 0, 0)->pdu.fire.munition, "0:0:0");
    int result = sent_pdu(drill, ORR_DIS_DETONATION, 0, 0)->pdu.detonation.result;
    assert_string_equal(orr_dis_result_name(result), "miss by end-game failure");
    end_drill(drill);
}

#define ONE_TANK                                                                                   \
    CENTRE "entities: {tank: {count: 9, components: {m: {type: motion, from: O}}},\n"              \
           "           post: {components: {m: {type: motion, from: O}, eye: {type: radar, range: " \
           "1 km}}}}\n"                                                                            \
           "until: 1 s\n"

/* It faces east, and the balloon is due north and as high as it is far. */
DRILL_TEST(a_turret_turns_to_its_shot) {
    Drill *drill = plan_drill(
        CENTRE
        "until: 20 s\n"
        "dis: {platforms: {default: '1:2', shell: '2:2', tank: {type: '1:1', number: 7,\n"
        "  heading: 90 deg, turret: true, parts: [{type: 4431, value: 0.5, on: 2}]}}}\n"
        "entities:\n"
        "  balloon: {components: {h: {type: platform, side: red},\n"
        "    m: {type: motion, from: {place: O, north: 1 km, altitude: 1 km}}}}\n"
        "  tank: {components: {h: {type: platform, side: blue}, m: {type: motion, from: O},\n"
        "    r: {type: radar, range: 9 km, scan: 1 s, errors: {range: 1 m, angle: 0.01 deg}},\n"
        "    t: {type: tracker}, w: {type: weapon, fires: shell.f, rounds: 1, range: 9 km},\n"
        "    c: {type: commander, rules: [{sees: hostile, do: fire}]}}}\n"
        "  shell: {template: true, components: {f: {type: munition, speed: 1 km/s}}}\n");
    run_drill(drill, NULL);
    const Timed *first = sent_pdu(drill, ORR_DIS_ENTITY_STATE, 7, 0);
    assert_int_equal(first->pdu.entity_state.parameter_count, 3);
    assert_true(first->parts[0].type == 4107 && first->parts[0].value == 0);
    assert_true(first->parts[1].type == 4429 && first->parts[1].attached_to == 1);
    assert_true(first->parts[2].value == 0.5 && first->parts[2].attached_to == 2);
    const Timed *laid = first;
    for (size_t i = 1; !laid->parts[0].change; i++) {
        laid = sent_pdu(drill, ORR_DIS_ENTITY_STATE, 7, i);
        assert_non_null(laid);
    }
    assert_true(laid->time <= sent_pdu(drill, ORR_DIS_FIRE, 0, 0)->time);
    assert_true(fabs(laid->parts[0].value + ORR_PI / 2) < 0.02);
    assert_true(fabs(laid->parts[1].value - ORR_PI / 4) < 0.02);
    compare_modes(drill);
    end_drill(drill);
}

DRILL_TEST(bad_settings_are_refused_at_their_line) {
    check_refusal(ONE_TANK "dis: {platforms: {tnak: '1:1'}}", 5, "did you mean 'tank'");
    check_refusal(ONE_TANK "dis: {platforms: {tank: '1:1:70000'}}", 5, "not an entity type");
    check_refusal(ONE_TANK "dis: {platforms: {tank: '1:1:'}}", 5, "not an entity type");
    check_refusal(ONE_TANK "dis: {platforms: {tank: '1:*:1'}}", 5, "has one type");
    check_refusal(ONE_TANK "dis: {platforms: {tank: {marking: TWELVE CHARS}}}", 5, "up to 11");
    check_refusal(ONE_TANK "dis: {platforms: {tank: {marking: Z\xc3\xbcrich}}}", 5, "ASCII");
    check_refusal(ONE_TANK "dis: {platforms: {tank: {force: enemy}}}", 5, "opposing");
    check_refusal(ONE_TANK "dis: {platforms: {tank: {number: 1}, post: {number: 9}}}", 5,
                  "from 1 to 9");
    check_refusal(ONE_TANK "dis: {platforms: {tank: {number: 65530}}}", 5, "`applications: 2`");
    check_refusal(ONE_TANK "dis: {platforms: {post: {emitters: {eyes: 1}}}}", 5,
                  "did you mean 'eye'");
    check_refusal(ONE_TANK "dis: {outside: [{type: 1, class: Tank}]}", 5, "no class 'Tank'");
    check_refusal(ONE_TANK "dis: {platforms: {tank: {parts: [{type: 4096}]}}}", 5, "add a metric");
    check_refusal(ONE_TANK "dis: {platforms: {tank: {parts: [{type: 4107, on: 1}]}}}", 5,
                  "at most 0");
    check_refusal(ONE_TANK "dis: {version: 4}", 5, "at least 5");
    check_refusal(ONE_TANK "dis: {excercise: 4}", 5, "did you mean 'exercise'");
    check_refusal(CENTRE "components: {m: {type: motion, from: O}, d: {type: dis_entity}}", 2,
                  "add the key `dis`");
}

DRILL_TEST(numbers_run_on_into_the_next_application) {
    Drill *drill = run_drill(
        plan_drill(ONE_TANK "dis: {applications: 2, platforms: {tank: {number: 65530}}}"), NULL);
    assert_id(drill->sent.items[3].pdu.entity_state.entity, "1:1:65533");
    assert_id(drill->sent.items[4].pdu.entity_state.entity, "1:2:1");
    end_drill(drill);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dead_reckoning_stays_within_the_thresholds),
        cmocka_unit_test(a_turn_is_sent_as_often_as_theory_says),
        cmocka_unit_test(steady_platforms_send_heartbeats_and_a_last_state),
        cmocka_unit_test(damage_shows_at_once_and_a_wreck_leaves),
        cmocka_unit_test(a_wreck_that_lay_in_port_leaves_too),
        cmocka_unit_test(groups_get_numbers_markings_and_forces),
        cmocka_unit_test(a_radar_emits_while_it_is_on),
        cmocka_unit_test(the_fleet_appears_with_one_key),
        cmocka_unit_test(a_bomb_flies_as_an_entity_between_its_fire_and_its_detonation),
        cmocka_unit_test(a_round_need_not_be_an_entity_and_may_miss_by_chance),
        cmocka_unit_test(a_turret_turns_to_its_shot),
        cmocka_unit_test(bad_settings_are_refused_at_their_line),
        cmocka_unit_test(numbers_run_on_into_the_next_application),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
