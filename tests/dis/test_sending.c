/* Time, dead reckoning, the publisher, and the PDUs that a simulation makes. */
#include "kit.h"

static const OrrDisSimulation me = {.site = 1, .application = 2};
static const double step = 3600 / 0x1p31;

static double distance(OrrVector one, OrrVector other) { return orr_length(orr_minus(one, other)); }

TEST(timestamps_wrap_with_the_hour) {
    assert_near(orr_dis_past_hour(0x80000001), 1800, 0);
    assert_near(orr_dis_elapsed(0xfffffffe, 0x00000002), 2 * step, 1e-15);
    assert_near(orr_dis_elapsed(0x00000003, 0xfffffffe), -2 * step, 1e-15);
    assert_int_equal(orr_dis_timestamp(417639 * 3600.0 + 1800, true), 0x80000001);
    OrrDisClockTime time = orr_dis_clock_time(417639 * 3600.0 + 900, false);
    assert_int_equal(time.hour, 417639);
    assert_int_equal(time.past_hour, 0x40000000);
    assert_near(orr_dis_clock_seconds(time), 417639 * 3600.0 + 900, 0);
    assert_int_equal(orr_dis_clock_time(7200 - step / 4, false).hour, 2);
}

TEST(algorithm_8_needs_no_rotation_and_frozen_entities_stay) {
    OrrDisEntityState body = {.algorithm = ORR_DIS_RVB, .velocity = {10}, .acceleration = {2}};
    OrrDisPose pose = orr_dis_reckon(&body, 3);
    assert_near(distance(pose.location, (OrrVector){39}), 0, 1e-12);
    assert_near(distance(pose.velocity, (OrrVector){16}), 0, 1e-12);
    assert_near(pose.orientation.psi, 0, 0);
    body.appearance = ORR_DIS_FROZEN;
    assert_near(orr_length(orr_dis_reckon(&body, 3).location), 0, 0);
    body = (OrrDisEntityState){.algorithm = 200, .velocity = {10}};
    assert_near(orr_length(orr_dis_reckon(&body, 3).location), 0, 0);
}

TEST(velocity_is_the_rate_of_the_position) {
    OrrDisEntityState body = {.velocity = {20, 3, -1},
                              .orientation = {1, -0.5F, 2},
                              .acceleration = {1, 2, 3},
                              .angular_velocity = {0.1F, -0.2F, 0.3F}};
    for (body.algorithm = 0; body.algorithm <= ORR_DIS_FVB; body.algorithm++) {
        OrrVector way = orr_minus(orr_dis_reckon(&body, 2.0005).location,
                                  orr_dis_reckon(&body, 1.9995).location);
        assert_near(distance(orr_times(way, 1000), orr_dis_reckon(&body, 2).velocity), 0, 1e-5);
    }
}

TEST(local_coordinates_go_there_and_back) {
    OrrLocalFrame equator = orr_east_north_up((OrrGeodetic){0});
    OrrDisEntityState body = {0};
    orr_dis_place(&body, &equator, &(OrrDisLocal){{1, 2, 3}, .attitude.heading = 90 * ORR_DEGREE});
    assert_near(distance(body.location, (OrrVector){6378140, 1, 2}), 0, 1e-8);
    assert_near(body.orientation.psi, 90 * ORR_DEGREE, 1e-6);
    assert_near(body.orientation.theta, 0, 1e-6);
    assert_near(body.orientation.phi, -90 * ORR_DEGREE, 1e-6);
    OrrGeodetic pole = orr_geodetic((OrrVector){0, 0, 6356752.314245});
    assert_near(pole.latitude, 90 * ORR_DEGREE, 1e-12);
    assert_near(pole.height, 0, 1e-4);

    /* Northwards at 10 m/s in a right turn of 100 m: a quarter of the circle takes 5 pi seconds. */
    OrrLocalFrame field = orr_east_north_up((OrrGeodetic){0.6, -2.1, 40});
    body = (OrrDisEntityState){.algorithm = ORR_DIS_RVB, .angular_velocity = {0, 0, 0.1F}};
    orr_dis_place(&body, &field, &(OrrDisLocal){.velocity = {0, 10}, .acceleration = {1}});
    OrrDisPose pose = orr_dis_reckon(&body, 5 * ORR_PI);
    OrrDisLocal local = orr_dis_local(&field, &pose);
    assert_near(distance(local.position, (OrrVector){100, 100}), 0, 1e-3);
    assert_near(distance(local.velocity, (OrrVector){10}), 0, 1e-4);
    assert_near(local.attitude.heading, 90 * ORR_DEGREE, 1e-5);
}

/* The time of the second PDU of an entity that is asked every 1/64 s. */
static double second_pdu(OrrDisThresholds thresholds, void (*move)(OrrDisEntityState *, double)) {
    OrrDisPublisher publisher = {thresholds};
    for (int tick = 0;; tick++) {
        OrrDisEntityState body = {0};
        OrrDisPdu pdu;
        move(&body, tick / 64.0);
        if (orr_dis_publish(&publisher, &me, &body, 1e9 + tick / 64.0, &pdu) && tick) {
            return tick / 64.0;
        }
    }
}

static void stand(OrrDisEntityState *body, double time) { body->location.x = time * 0; }

static void cruise(OrrDisEntityState *body, double time) {
    body->velocity.x = 30;
    body->location.x = 30 * time;
}

static void swerve(OrrDisEntityState *body, double time) { body->location.y = time * time / 2; }

static void twist(OrrDisEntityState *body, double time) {
    body->orientation.psi = (float)remainder((179 + time * 0.9) * ORR_DEGREE, 2 * ORR_PI);
}

static void burn(OrrDisEntityState *body, double time) {
    body->appearance = time >= 1 ? 1 << 15 : 0;
}

static void traverse(OrrDisEntityState *body, double time) {
    static OrrDisParameter turret = {.articulation.type = 4107};
    turret.articulation.value = (float)(time * 1.1 * ORR_DEGREE);
    turret.articulation.change++;
    body->parameter_count = 1;
    body->parameters = &turret;
}

TEST(the_publisher_sends_on_thresholds_changes_and_heartbeats) {
    const OrrDisThresholds usual = {0};
    assert_near(second_pdu(usual, stand), 5, 0);
    assert_near(second_pdu(usual, cruise), 5, 0);
    assert_near(second_pdu(usual, swerve), sqrt(2) + 1 / 128.0, 1 / 128.0);
    assert_near(second_pdu(usual, twist), 3 / 0.9 + 1 / 128.0, 1 / 128.0);
    assert_near(second_pdu(usual, traverse), 3 / 1.1 + 1 / 128.0, 1 / 128.0);
    assert_near(second_pdu(usual, burn), 1, 0);
    const OrrDisThresholds own = {.position = 0.1, .heartbeat = 2, .stationary_heartbeat = 60};
    assert_near(second_pdu(own, swerve), sqrt(0.2) + 1 / 128.0, 1 / 128.0);
    assert_near(second_pdu(own, cruise), 2, 0);
    assert_near(second_pdu(own, stand), 60, 0);
}

TEST(an_entity_that_turns_on_the_spot_is_not_static) {
    OrrDisPublisher publisher = {0};
    OrrDisPdu pdu;
    OrrDisEntityState body = {.angular_velocity = {0, 0, 0.5F}};
    assert_true(orr_dis_publish(&publisher, &me, &body, 0, &pdu));
    assert_int_equal(pdu.entity_state.algorithm, ORR_DIS_RPW);
    assert_near(orr_dis_reckon(&pdu.entity_state, 2).orientation.psi, 1, 1e-12);
    body.orientation.psi = 1;
    assert_false(orr_dis_publish(&publisher, &me, &body, 2, &pdu));
    body.appearance = ORR_DIS_DEACTIVATED;
    assert_true(orr_dis_publish(&publisher, &me, &body, 2, &pdu));
    assert_false(orr_dis_publish(&publisher, &me, &body, 100, &pdu));
}

TEST(timestamps_move_on_when_the_clock_does_not) {
    OrrDisPublisher publisher = {0};
    OrrDisEntityState body = {0};
    uint32_t last = 0;
    for (int i = 0; i < 10; i++) {
        OrrDisPdu pdu;
        body.appearance++;
        assert_true(orr_dis_publish(&publisher, &me, &body, 3600 - 3 * step - i % 2, &pdu));
        if (i) assert_near(orr_dis_elapsed(last, pdu.timestamp), step, 1e-12);
        last = pdu.timestamp;
    }
}

TEST(a_detonation_belongs_to_its_shot) {
    OrrDisSimulation gunner = {.site = 1, .application = 2, .events = UINT16_MAX};
    OrrDisFire shot = {.entity = {1, 2, 3}, .target = {4, 5, 6}, .burst.warhead = 1000};
    OrrDisPdu fire = orr_dis_fire(&gunner, &shot, 0);
    assert_int_equal(fire.fire.event.event, 1);
    assert_int_equal(fire.fire.burst.quantity, 1);
    assert_int_equal(orr_dis_fire(&gunner, &shot, 0).fire.event.event, 2);
    OrrDisPose target = {.location = {100}, .orientation.psi = 90 * ORR_DEGREE};
    OrrDisPdu end =
        orr_dis_detonation(&gunner, &fire, (OrrVector){100, 2}, ORR_DIS_ENTITY_IMPACT, &target, 1);
    assert_memory_equal(&end.detonation.event, &((OrrDisEventId){1, 2, 1}), sizeof(OrrDisEventId));
    assert_int_equal(end.detonation.target.entity, 6);
    assert_int_equal(end.detonation.burst.warhead, 1000);
    assert_near(distance(orr_dis_widen(end.detonation.relative_location), (OrrVector){2}), 0, 1e-6);
}

TEST(requests_find_their_receivers_and_answers) {
    OrrDisSimulation manager = {.site = 9, .application = 9};
    OrrDisPdu start = orr_dis_start(&manager, (OrrDisId){ORR_DIS_ALL, ORR_DIS_ALL}, 7300, 10);
    OrrDisPdu stop = orr_dis_stop(&manager, (OrrDisId){1, 3}, ORR_DIS_RECESS, 20);
    assert_near(orr_dis_clock_seconds(start.start_resume.simulation_time), 7300, step);
    assert_true(orr_dis_is_for(&me, &start));
    assert_false(orr_dis_is_for(&me, &stop));
    assert_false(orr_dis_is_for(&(OrrDisSimulation){1, 2, .exercise = 2}, &start));

    static const uint8_t pairs[][2] = {{11, 15}, {12, 15}, {13, 15}, {14, 15}, {16, 17}, {18, 20},
                                       {19, 20}, {35, 15}, {51, 55}, {52, 55}, {53, 55}, {54, 55},
                                       {56, 57}, {58, 60}, {59, 60}, {64, 63}, {65, 63}};
    OrrDisPdu answer;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        OrrDisPdu request = orr_dis_request(&manager, pairs[i][0], (OrrDisId){1, 2}, 0);
        assert_true(orr_dis_answer(&me, &request, true, 1, &answer));
        assert_int_equal(answer.type, pairs[i][1]);
        char number[32];
        snprintf(number, sizeof number, "\"request\":%zu,", i + 3);
        assert_holds(json_text(&answer), number);
        assert_true(orr_dis_answers(&answer, &request));
        assert_false(orr_dis_answers(&answer, &start));
    }
    assert_true(orr_dis_answer(&me, &start, false, 1, &answer));
    assert_int_equal(answer.acknowledge.flag, 3);
    assert_int_equal(answer.acknowledge.response, 2);
    OrrDisPdu quiet = orr_dis_request(&manager, ORR_DIS_START_RESUME_R, (OrrDisId){1, 2}, 0);
    quiet.start_resume_r.reliability = 1;
    assert_false(orr_dis_answer(&me, &quiet, true, 1, &answer));
}

TEST(a_request_is_repeated_three_times) {
    OrrDisRetry retry = {0};
    for (int second = 0; second < 10; second++) {
        OrrDisRetryStep expected = second % 2 ? ORR_DIS_WAIT : ORR_DIS_SEND;
        assert_int_equal(orr_dis_retry(&retry, second), second >= 8 ? ORR_DIS_GIVE_UP : expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timestamps_wrap_with_the_hour),
        cmocka_unit_test(algorithm_8_needs_no_rotation_and_frozen_entities_stay),
        cmocka_unit_test(velocity_is_the_rate_of_the_position),
        cmocka_unit_test(local_coordinates_go_there_and_back),
        cmocka_unit_test(the_publisher_sends_on_thresholds_changes_and_heartbeats),
        cmocka_unit_test(an_entity_that_turns_on_the_spot_is_not_static),
        cmocka_unit_test(timestamps_move_on_when_the_clock_does_not),
        cmocka_unit_test(a_detonation_belongs_to_its_shot),
        cmocka_unit_test(requests_find_their_receivers_and_answers),
        cmocka_unit_test(a_request_is_repeated_three_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
