#include "kit.h"

static OrrDisTable *table;
static int timeouts;
static int deactivations;

static void count_removal(void *user, const OrrDisEntity *entity, bool timed_out) {
    (void)user;
    assert_int_equal(!timed_out, !!(entity->state.appearance & ORR_DIS_DEACTIVATED));
    ++*(timed_out ? &timeouts : &deactivations);
}

static void begin(OrrDisTableOptions options) {
    orr_dis_table_destroy(table);
    options.on_removal = count_removal;
    table = orr_dis_table_create(&options, &(OrrError){0});
    timeouts = 0;
    deactivations = 0;
}

/* Of an entity that goes along x at 10 m/s. */
static OrrDisPdu report(uint16_t number, uint32_t timestamp, double x) {
    return (OrrDisPdu){
        7, 1, ORR_DIS_ENTITY_STATE, .timestamp = timestamp,
        .entity_state = {
            .entity = {1, 1, number}, .location = {x}, .velocity = {10}, .algorithm = ORR_DIS_FPW}};
}

static OrrDisChange offer(OrrDisPdu pdu, double now) {
    return orr_dis_table_update(table, &pdu, now);
}

static OrrDisEntity *entity(uint16_t number) {
    return orr_dis_table_find(table, 1, (OrrDisId){1, 1, number});
}

static double x_at(double now) { return orr_dis_table_pose(table, entity(1), now).location.x; }

TEST(duplicates_and_stragglers_are_dropped_across_the_hour) {
    begin((OrrDisTableOptions){.smoothing = -1});
    assert_int_equal(offer(report(1, 0xfffffff0, 1), 0), ORR_DIS_ADDED);
    assert_int_equal(offer(report(1, 0xfffffff0, 1), 1), ORR_DIS_DUPLICATE);
    assert_near(x_at(1), 11, 0);
    assert_int_equal(offer(report(1, 0x00000002, 2), 2), ORR_DIS_UPDATED);
    assert_int_equal(offer(report(1, 0xfffffffe, 3), 3), ORR_DIS_STALE);
    assert_near(x_at(3), 12, 0);
    OrrDisPdu elsewhere = report(1, 0, 0);
    elsewhere.exercise = 2;
    assert_int_equal(offer(elsewhere, 3), ORR_DIS_ADDED);
    assert_int_equal(offer((OrrDisPdu){.type = ORR_DIS_FIRE}, 3), ORR_DIS_IGNORED);
    /* A sender that has restarted. */
    assert_int_equal(offer(report(1, 0xf0000000, 4), 14), ORR_DIS_UPDATED);
}

TEST(a_sender_whose_stamps_are_all_zero_is_followed) {
    begin((OrrDisTableOptions){0});
    offer(report(1, 0, 0), 0);
    assert_int_equal(offer(report(1, 0, 50), 5), ORR_DIS_UPDATED);
    assert_int_equal(offer(report(1, 0, 50), 15), ORR_DIS_DUPLICATE);
    orr_dis_table_expire(table, 20);
    assert_non_null(entity(1));
}

TEST(entities_time_out_and_stationary_ones_of_version_7_later) {
    begin((OrrDisTableOptions){0});
    for (uint16_t number = 1; number <= 3; number++) {
        OrrDisPdu pdu = report(number, 0, 0);
        if (number > 1) pdu.entity_state.velocity.x = 0;
        if (number == 2) pdu.version = 6;
        offer(pdu, 100);
    }
    static const double moments[][2] = {{111.9, 3}, {112.1, 1}, {243.9, 1}, {244.1, 0}};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        orr_dis_table_expire(table, moments[i][0]);
        assert_int_equal(orr_dis_table_count(table), (size_t)moments[i][1]);
    }
    assert_int_equal(timeouts, 3);
}

TEST(a_straggler_does_not_revive_a_deactivated_entity) {
    begin((OrrDisTableOptions){0});
    offer(report(1, 10, 0), 0);
    OrrDisPdu last = report(1, 30, 0);
    last.entity_state.appearance = ORR_DIS_DEACTIVATED;
    assert_int_equal(offer(last, 1), ORR_DIS_REMOVED);
    assert_int_equal(offer(last, 1), ORR_DIS_IGNORED);
    assert_int_equal(offer(report(1, 20, 0), 2), ORR_DIS_STALE);
    assert_null(entity(1));
    assert_int_equal(offer(report(1, 40, 0), 3), ORR_DIS_ADDED);
    assert_int_equal(deactivations, 1);
}

TEST(corrections_are_spread_but_jumps_are_not) {
    begin((OrrDisTableOptions){0});
    offer(report(1, 2, 0), 0);
    OrrDisPdu turned = report(1, 4, 14);
    turned.entity_state.orientation.psi = 0.2F;
    offer(turned, 1);
    for (int i = 0; i <= 4; i++) {
        double share = fmin(i / 2.0, 1);
        OrrDisPose pose = orr_dis_table_pose(table, entity(1), 1 + i / 4.0);
        assert_near(pose.location.x, 10 + 2.5 * i + 4 * share, 1e-6);
        assert_near(pose.orientation.psi, 0.2 * share, 1e-6);
    }
    offer(report(1, 6, 30), 2);
    double before = x_at(2.1);
    offer(report(1, 8, 20), 2.1);
    assert_near(x_at(2.1), before, 1e-6);
    offer(report(1, 10, 5000), 3);
    assert_near(x_at(3), 5000, 0);
}

TEST(an_absolute_stamp_makes_up_for_the_delay) {
    begin((OrrDisTableOptions){.smoothing = -1});
    offer(report(1, orr_dis_timestamp(3599.9, true), 0), 3600.1);
    assert_near(x_at(3600.1), 2, 1e-4);
    offer(report(1, orr_dis_timestamp(3700, true), 0), 3601); /* its clock is wrong */
    assert_near(x_at(3601), 0, 0);
}

TEST(an_update_keeps_what_it_does_not_carry) {
    begin((OrrDisTableOptions){0});
    OrrDisParameter parts[] = {{.articulation = {.type = 4107, .value = 1}},
                               {.articulation = {.type = 4429, .value = 2}}};
    OrrDisPdu update = {
        7, 1, ORR_DIS_ENTITY_STATE_UPDATE, .timestamp = 4,
        .entity_state_update = {
            .entity = {1, 1, 1}, .location = {7}, .parameter_count = 1, .parameters = &parts[1]}};
    assert_int_equal(offer(update, 0), ORR_DIS_IGNORED);
    OrrDisPdu whole = report(1, 2, 0);
    whole.entity_state.marking = orr_dis_marking("TANK");
    whole.entity_state.parameter_count = 2;
    whole.entity_state.parameters = parts;
    offer(whole, 0);
    parts[0].articulation.value = 8;
    parts[1].articulation.value = 9;
    assert_int_equal(offer(update, 1), ORR_DIS_UPDATED);
    const OrrDisEntityState *known = &entity(1)->state;
    assert_string_equal(known->marking.text, "TANK");
    assert_near(known->location.x, 7, 0);
    assert_int_equal(known->parameter_count, 2);
    assert_near(known->parameters[0].articulation.value, 1, 0);
    assert_near(known->parameters[1].articulation.value, 9, 0);
}

TEST(a_full_table_says_so) {
    begin((OrrDisTableOptions){.capacity = 1});
    offer(report(1, 0, 0), 0);
    assert_int_equal(offer(report(2, 0, 0), 0), ORR_DIS_NO_ROOM);
}

TEST(random_traffic_agrees_with_a_plain_list) {
    enum { ENTITIES = 3000 };
    static int deadlines[ENTITIES];
    begin((OrrDisTableOptions){0});
    uint64_t seed = 3;
    for (int now = 1; now < 150; now++) {
        orr_dis_table_expire(table, now);
        for (int i = 0; i < 300; i++) {
            uint16_t number = (uint16_t)(draw(&seed) % ENTITIES);
            OrrDisPdu pdu = report(number, (uint32_t)(now * 1000 + 2 * i), number);
            bool leaves = draw(&seed) % 8 == 0;
            pdu.entity_state.appearance = leaves ? ORR_DIS_DEACTIVATED : 0;
            OrrDisChange known = leaves ? ORR_DIS_REMOVED : ORR_DIS_UPDATED;
            OrrDisChange unknown = leaves ? ORR_DIS_IGNORED : ORR_DIS_ADDED;
            assert_int_equal(offer(pdu, now), deadlines[number] > now ? known : unknown);
            deadlines[number] = leaves ? 0 : now + 12;
        }
        size_t count = 0;
        for (int number = 0; number < ENTITIES; number++) {
            const OrrDisEntity *found = entity((uint16_t)number);
            assert_int_equal(found != NULL, deadlines[number] > now);
            if (found) assert_near(found->state.location.x, number, 0);
            count += found != NULL;
        }
        assert_int_equal(orr_dis_table_count(table), count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(duplicates_and_stragglers_are_dropped_across_the_hour),
        cmocka_unit_test(a_sender_whose_stamps_are_all_zero_is_followed),
        cmocka_unit_test(entities_time_out_and_stationary_ones_of_version_7_later),
        cmocka_unit_test(a_straggler_does_not_revive_a_deactivated_entity),
        cmocka_unit_test(corrections_are_spread_but_jumps_are_not),
        cmocka_unit_test(an_absolute_stamp_makes_up_for_the_delay),
        cmocka_unit_test(an_update_keeps_what_it_does_not_carry),
        cmocka_unit_test(a_full_table_says_so),
        cmocka_unit_test(random_traffic_agrees_with_a_plain_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
