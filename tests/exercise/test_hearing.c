/* What others' PDUs do to the model. */
#include "drill.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STILL ((OrrVector){0})

/* It takes the run's length, more of `dis`, and the probe's interval and range. */
#define WATCHER                                                                                    \
    WITH_PROBE CENTRE                                                                              \
        "until: %g s\nclasses: {Tank: ENTITY, Plane: ENTITY}\n"                                    \
        "dis: {platforms: {default: '1:1'}, %s}\n"                                                 \
        "entities:\n"                                                                              \
        "  post: {components: {h: {type: platform, side: west},\n"                                 \
        "    m: {type: motion, from: O}, p: {type: probe, every: %g s, range: %g m}}}\n"

static double distance(OrrVector first, OrrVector second) {
    return orr_length(orr_minus(first, second));
}

static double uniform(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

DRILL_TEST(every_algorithm_is_followed) {
    Drill *drill = plan_drill(WATCHER, 12.0, "", 0.25, 50e3);
    for (int algorithm = 0; algorithm <= 10; algorithm++) {
        OrrDisPdu pdu =
            state_pdu(algorithm + 1, 0, around_centre(0, 0, 3000), (OrrVector){200, 5, -3});
        pdu.entity_state.algorithm = (uint8_t)(algorithm < 10 ? algorithm : ORR_DIS_RVW);
        pdu.entity_state.appearance = algorithm < 10 ? 0 : ORR_DIS_FROZEN;
        pdu.entity_state.orientation = (OrrDisAngles){0.3F, -0.2F, 1};
        pdu.entity_state.acceleration = (OrrDisVector){2, -9, 4};
        pdu.entity_state.angular_velocity = (OrrDisVector){0.01F, 0.03F, -0.1F};
        feed(drill, 0.5, pdu);
    }
    run_drill(drill, NULL);
    assert_int_equal(drill->sightings.count, 11 * 45);
    for (size_t i = 0; i < drill->sightings.count; i++) {
        const Sighting *seen = &drill->sightings.items[i];
        long index = strtol(seen->name + strlen("dis:7:8:"), NULL, 10) - 1;
        OrrDisPose truth =
            orr_dis_reckon(&drill->inputs.items[index].pdu.entity_state, seen->time - 0.5);
        bool in_arcs = index == ORR_DIS_RPB || index == ORR_DIS_RVB;
        assert_near(distance(seen->state.position, truth.location), 0, in_arcs ? 0.5 : 1e-6);
    }
    end_drill(drill);
}

DRILL_TEST(an_entity_has_a_class_a_side_a_marking_and_damage) {
    Drill *drill =
        plan_drill(WATCHER, 3.0,
                   "outside: [{type: '1:*:222', class: Tank}, {type: '1:2', class: Plane},"
                   " {type: 3, ignored: true}]",
                   1.0, 1e9);
    static const struct {
        OrrDisEntityType type;
        uint8_t force;
        const char *class_name;
        const char *side;
    } all[] = {{{1, 2, 222}, 2, "Tank", "red"},
               {{1, 2, 225}, 1, "Plane", "west"},
               {{1, 3}, 3, "ENTITY", "neutral"},
               {{2, 2}, 0, "ENTITY", ""},
               {{1, 1}, 4, "ENTITY", "west"},
               {{1, 1}, 200, "ENTITY", ""},
               {{3, 1}},
               {{4, 1}}};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        OrrDisPdu pdu = state_pdu((int)i + 1, 0, around_centre(0, 0, 0), STILL);
        pdu.entity_state.entity_type = all[i].type;
        pdu.entity_state.force = all[i].force;
        feed(drill, 0.1, pdu);
    }
    OrrDisPdu update = orr_dis_pdu(&(OrrDisSimulation){0}, ORR_DIS_ENTITY_STATE_UPDATE, 1);
    update.entity_state_update = (OrrDisEntityStateUpdate){
        {7, 8, 1}, .location = around_centre(50, 0, 0), .appearance = 2 << 3};
    feed(drill, 1.5, update);
    feed(drill, 1.5, state_pdu(2, 1, around_centre(0, 0, 0), STILL));
    run_drill(drill, NULL);
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        char name[16];
        snprintf(name, sizeof name, "dis:7:8:%zu", i + 1);
        const Sighting *seen = sighting(drill, name, 1);
        assert_int_equal(seen != NULL, all[i].side != NULL);
        if (!seen) continue;
        assert_string_equal(seen->class_name, all[i].class_name);
        assert_string_equal(seen->side, all[i].side);
        assert_string_equal(seen->marking, "T-72");
    }
    assert_int_equal(sighting(drill, "dis:7:8:1", 2)->damage, 2);
    assert_true(
        distance(sighting(drill, "dis:7:8:1", 2)->state.position, around_centre(50, 0, 0)) == 0);
    assert_string_equal(sighting(drill, "dis:7:8:2", 2)->class_name, "Tank");
    end_drill(drill);
}

DRILL_TEST(entities_leave_when_they_say_so_or_fall_silent) {
    Drill *drill = plan_drill(WATCHER, 150.0, "", 1.0, 1e9);
    OrrVector here = around_centre(0, 0, 0);
    OrrDisPdu pdu = state_pdu(1, 0, here, STILL);
    feed(drill, 0.5, pdu);
    pdu.entity_state.entity.entity = 2;
    pdu.version = 7;
    feed(drill, 0.5, pdu);
    feed(drill, 0.5, state_pdu(3, 3599, here, STILL));
    pdu = state_pdu(3, 3601, here, STILL);
    pdu.entity_state.appearance = ORR_DIS_DEACTIVATED;
    feed(drill, 2.5, pdu);
    feed(drill, 2.51, state_pdu(3, 3600.5, here, STILL));
    feed(drill, 5.5, state_pdu(3, 3604, here, STILL));
    feed(drill, 6.5, state_pdu(3, 3603, around_centre(9, 9, 9), STILL));
    run_drill(drill, NULL);
    assert_true(sighting(drill, "dis:7:8:1", 12) && !sighting(drill, "dis:7:8:1", 13));
    assert_true(sighting(drill, "dis:7:8:2", 144) && !sighting(drill, "dis:7:8:2", 145));
    assert_true(sighting(drill, "dis:7:8:3", 2) && !sighting(drill, "dis:7:8:3", 4));
    assert_true(distance(sighting(drill, "dis:7:8:3", 8)->state.position, here) == 0);
    assert_exact(measured(drill, "dis.dis.stale"), 2);
    assert_exact(measured(drill, "dis.outside.timed_out"), 3);
    end_drill(drill);
}

DRILL_TEST(its_own_the_foreign_the_impossible_and_the_surplus_stay_out) {
    Drill *drill = plan_drill(WATCHER, 2.0, "limit: 2", 1.0, 1e9);
    OrrVector here = around_centre(0, 0, 0);
    run_drill(drill, NULL);
    feed(drill, 0.1, drill->sent.items[0].pdu);
    OrrDisPdu pdu = state_pdu(9, 0, here, STILL);
    pdu.exercise = 2;
    feed(drill, 0.1, pdu);
    feed(drill, 0.1, state_pdu(9, 0, (OrrVector){NAN}, STILL));
    feed(drill, 0.1, state_pdu(9, 0, (OrrVector){1e300}, STILL));
    feed(drill, 0.1, state_pdu(9, 0, here, (OrrVector){INFINITY}));
    feed(drill, 0.1, state_pdu(9, 0, here, (OrrVector){1e6}));
    feed(drill, 0.2, state_pdu(1, 0, STILL, STILL));
    for (int entity = 2; entity <= 4; entity++) feed(drill, 0.2, state_pdu(entity, 0, here, STILL));
    feed(drill, 0.3, state_pdu(2, 1, here, (OrrVector){NAN}));
    feed(drill, 0.3, detonation_pdu((OrrVector){NAN}, (OrrDisId){0}, ORR_DIS_DETONATED));
    run_drill(drill, &(OrrRunOptions){.sync = ORR_SYNC_SEQUENTIAL, .detail = true});
    assert_int_equal(drill->sightings.count, 2 * 2);
    assert_true(distance(sighting(drill, "dis:7:8:2", 2)->state.position, here) == 0);
    assert_exact(measured(drill, "dis.dis.damaged"), 5);
    assert_exact(measured(drill, "dis.outside.refused"), 2);
    assert_exact(measured(drill, "post.h.hits"), 0);
    end_drill(drill);
}

/* Entities zigzag, stop, leave and return at random. Whichever has been there for three delays, and
 * is within the range by its news of one delay ago, must be seen exactly where that puts it. */
DRILL_TEST(a_sensor_has_all_that_is_in_range) {
    enum { ENTITIES = 40, RANGE = 4000 };
    Drill *drill = plan_drill(WATCHER, 90.0, "timeout: 100 s", 0.7, (double)RANGE);
    uint64_t seed = 11;
    const Timed *latest[ENTITIES] = {0};
    assert_true(ARRAY_RESERVE(&drill->inputs, 2000));
    for (int step = 0; step < 800; step++) {
        double time = 0.11 * (step + uniform(&seed, 0.1, 0.9));
        int index = (int)uniform(&seed, 0, ENTITIES * uniform(&seed, 0, 1));
        const Timed *last = latest[index];
        OrrVector position =
            last ? orr_dis_reckon(&last->pdu.entity_state, time - last->time).location
                 : around_centre(uniform(&seed, -6e3, 6e3), uniform(&seed, -6e3, 6e3), 0);
        double speed = uniform(&seed, 0, 1) < 0.2 ? 0 : 300;
        OrrDisPdu pdu = state_pdu(
            index, time, position,
            centre_velocity(uniform(&seed, -speed, speed), uniform(&seed, -speed, speed), 0));
        bool leaves = last && uniform(&seed, 0, 1) < 0.1;
        if (leaves) pdu.entity_state.appearance = ORR_DIS_DEACTIVATED;
        feed(drill, time, pdu);
        latest[index] = leaves ? NULL : &drill->inputs.items[drill->inputs.count - 1];
    }
    compare_modes(drill);
    memset((void *)latest, 0, sizeof latest);
    double arrived[ENTITIES] = {0};
    size_t next = 0;
    size_t checked = 0;
    for (int look = 1; look < 128; look++) {
        double time = 0.7 * look;
        for (; next < drill->inputs.count && drill->inputs.items[next].time <= time - 0.1; next++) {
            const Timed *news = &drill->inputs.items[next];
            int index = news->pdu.entity_state.entity.entity;
            if (!latest[index]) arrived[index] = news->time;
            latest[index] = news->pdu.entity_state.appearance ? NULL : news;
        }
        for (int index = 0; index < ENTITIES; index++) {
            char name[24];
            snprintf(name, sizeof name, "dis:7:8:%d", index);
            const Sighting *seen = sighting(drill, name, time);
            assert_true(latest[index] || !seen);
            if (!latest[index] || time < arrived[index] + 0.3) continue;
            OrrVector truth =
                orr_dis_reckon(&latest[index]->pdu.entity_state, time - latest[index]->time)
                    .location;
            if (distance(truth, around_centre(0, 0, 0)) > RANGE) continue;
            assert_true(seen && distance(seen->state.position, truth) < 0.011);
            checked++;
        }
    }
    assert_true(checked > 500);
    end_drill(drill);
}

/* Each second brings new entities, which stay for a quarter of a minute. */
static size_t memory_after(int seconds) {
    Drill *drill = plan_drill(CENTRE "until: %d s\ndis: {platforms: {post: '1:1'}}\nentities:\n"
                                     "  post: {components: {m: {type: motion, from: O},\n"
                                     "         r: {type: radar, range: 20 km}}}\n",
                              seconds);
    enum { EACH_SECOND = 40 };
    for (int i = 0; i < seconds * EACH_SECOND; i++) {
        OrrDisPdu pdu = state_pdu(i, 0, around_centre(i % 9000, i % 7001, 100),
                                  centre_velocity(i % 2 * 50, 0, 0));
        pdu.entity_state.entity.site = (uint16_t)(2 + i / 60000);
        feed(drill, (double)i / EACH_SECOND + 0.01, pdu);
    }
    run_drill(drill, NULL);
    assert_near(measured(drill, "dis.outside.present_max"), 12 * EACH_SECOND, 1);
    assert_near(measured(drill, "post.proxies.discoveries"), seconds * EACH_SECOND, EACH_SECOND);
    size_t memory = drill->result->profile.peak_memory;
    end_drill(drill);
    return memory;
}

DRILL_TEST(memory_does_not_grow_with_those_that_have_gone) {
    assert_true((double)memory_after(2400) < 1.2 * (double)memory_after(240));
}

#define TARGETS                                                                                    \
    CENTRE "until: 100 s\n"                                                                        \
           "dis: {platforms: {default: '1:1'},\n"                                                  \
           "      detonations: [{type: '2:1', radius: 500 m, damage: 3}]}\n"                       \
           "entities:\n"                                                                           \
           "  hut: {components: {h: &h {type: platform, endurance: 10}, m: {type: motion, from: "  \
           "O}}}\n"                                                                                \
           "  car: {components: {h: *h, m: {type: motion, speed: 20 m/s,\n"                        \
           "        route: [{place: O, east: 1 km}, {place: O, east: 9 km}]}}}\n"

DRILL_TEST(detonations_damage_by_their_result_and_their_munition) {
    static const struct {
        double east;
        int target;
        int result;
        int warhead;
        int domain;
        double hut;
        double car;
    } cases[] = {
        {49, 0, 3, 1000, 9, 1, 0},  {51, 1, 3, 1000, 9, 0, 0},   {10, 2, 1, 1000, 9, 1, 1},
        {0, 1, 6, 1000, 9, 0, 0},   {0, 1, 32, 1000, 9, 0, 0},   {0, 1, 1, 2000, 9, 0, 0},
        {5, 0, 3, 5000, 9, 0, 0},   {5, 1, 10, 5000, 9, 1, 0},   {2000, 0, 5, 1000, 9, 0, 1},
        {490, 0, 5, 2000, 1, 3, 0}, {1000, 77, 1, 1000, 9, 0, 0}};
    Drill *drill = plan_drill(TARGETS);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        OrrDisPdu pdu =
            detonation_pdu(around_centre(cases[i].east, 0, 0),
                           (OrrDisId){1, 1, (uint16_t)cases[i].target}, cases[i].result);
        pdu.detonation.burst.warhead = (uint16_t)cases[i].warhead;
        pdu.detonation.munition_type.domain = (uint8_t)cases[i].domain;
        drill->inputs.count = 0;
        feed(drill, 50, pdu);
        run_drill(drill, NULL);
        assert_exact(measured(drill, "hut.h.damage"), cases[i].hut / 10);
        assert_exact(measured(drill, "car.h.damage"), cases[i].car / 10);
    }
    end_drill(drill);
}

/* It is the target's owner who decides, so the commander fires until that says it is destroyed. */
DRILL_TEST(a_commander_shoots_at_an_outside_entity) {
    Drill *drill = plan_drill(
        CENTRE
        "until: 60 s\ndis: {platforms: {default: '1:1', missile: '2:1'}}\nentities:\n"
        "  site: {components: {h: {type: platform, side: blue}, m: {type: motion, from: O},\n"
        "    r: {type: radar, range: 30 km, scan: 1 s}, t: {type: tracker},\n"
        "    w: {type: weapon, fires: missile.f, rounds: 9, range: 20 km},\n"
        "    c: {type: commander, rules: [{sees: hostile, do: fire}]}}}\n"
        "  missile: {template: true, components: {f: {type: munition, speed: 1 km/s, seeker: 4 "
        "km}}}\n");
    for (int time = 1; time < 60; time += 5) {
        OrrDisPdu pdu =
            state_pdu(5, time, around_centre(9000, 100.0 * time, 2000), centre_velocity(0, 100, 0));
        pdu.entity_state.appearance = time > 30 ? ORR_DIS_DAMAGE : 0;
        feed(drill, time, pdu);
    }
    compare_modes(drill);
    assert_true(measured(drill, "site.w.hits") >= 2);
    assert_exact(measured(drill, "dis.outside.hits"), measured(drill, "site.w.hits"));
    assert_true(sent_pdu(drill, ORR_DIS_FIRE, 0, sent_count(drill, ORR_DIS_FIRE, 0) - 1)->time <
                33);
    const Timed *burst = sent_pdu(drill, ORR_DIS_DETONATION, 0, 0);
    assert_string_equal(orr_dis_id_text(sent_pdu(drill, ORR_DIS_FIRE, 0, 0)->pdu.fire.target).text,
                        "7:8:5");
    assert_string_equal(orr_dis_id_text(burst->pdu.detonation.target).text, "7:8:5");
    assert_int_equal(burst->pdu.detonation.result, ORR_DIS_ENTITY_IMPACT);
    assert_true(distance(burst->pdu.detonation.location,
                         around_centre(9000, 100 * burst->time, 2000)) < 50);
    end_drill(drill);
}

DRILL_TEST(a_link_of_ones_own_hears_of_hits_and_time_outs) {
    Trial *trial = simulate(
        "models: ['" SOURCE_DIR "/tests/exercise/models/buoys.c']\nentities:\n"
        "  sea: {components: {b: {type: buoys}}}\n"
        "  gun: {components: {m: {type: motion, from: {latitude: 0, longitude: 0}},\n"
        "        w: {type: weapon, fires: shell.f, rounds: 1, range: 9 km}}}\n"
        "  shell: {template: true, components: {f: {type: munition, speed: 1 km/s}}}\n"
        "schedule: [{at: 2 s, command: gun.w.fire_at, with: {latitude: 0, longitude: 0.02}}]\n");
    assert_string_equal(trial->output, "ais:2 sank. 1 lasted 10 s.");
    assert_exact(mean(trial, "sea.outside.refused"), 1);
    discard(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_is_followed),
        cmocka_unit_test(an_entity_has_a_class_a_side_a_marking_and_damage),
        cmocka_unit_test(entities_leave_when_they_say_so_or_fall_silent),
        cmocka_unit_test(its_own_the_foreign_the_impossible_and_the_surplus_stay_out),
        cmocka_unit_test(a_sensor_has_all_that_is_in_range),
        cmocka_unit_test(memory_does_not_grow_with_those_that_have_gone),
        cmocka_unit_test(detonations_damage_by_their_result_and_their_munition),
        cmocka_unit_test(a_commander_shoots_at_an_outside_entity),
        cmocka_unit_test(a_link_of_ones_own_hears_of_hits_and_time_outs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
