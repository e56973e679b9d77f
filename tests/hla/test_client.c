/* Each call of <orrery/hla.h>, by what it makes the RTI do. */
#include "fixture.h"

#include <math.h>

#define TAG ((OrrBytes){"tag", 3})
#define NONE ((OrrHlaSet){0})

static Sailor ann;
static Sailor bob;

/* These call orr_hla_NAME for one federate, and fail the test if that fails. */
#define ANN(name, ...) MUST(ann, orr_hla_##name(ann.hla, ##__VA_ARGS__))
#define BOB(name, ...) MUST(bob, orr_hla_##name(bob.hla, ##__VA_ARGS__))

static void join_both(void) {
    start_rti((OrrRtiOptions){0});
    ann = join_sea("Ann");
    bob = join_sea("Bob");
}

/* Ann's ship, which Bob knows. */
static OrrHlaHandle launch(void) {
    ANN(publish, ann.ship, ORR_HLA_SET(ann.place, ann.flag));
    BOB(subscribe, bob.ship, ORR_HLA_SET(bob.place, bob.flag), NULL);
    OrrHlaHandle ship = orr_hla_register(ann.hla, ann.ship, NULL);
    assert_int_equal(expect_callback(&bob, ORR_HLA_DISCOVER).object, ship);
    return ship;
}

static void assert_refused(const Sailor *sailor, bool done, const char *exception) {
    assert_false(done);
    assert_string_equal(orr_hla_exception(sailor->hla), exception);
}

static void expect_set(const Sailor *sailor, OrrHlaCallbackKind kind, OrrHlaHandle only) {
    OrrHlaSet set = expect_callback(sailor, kind).set;
    assert_int_equal(set.count, 1);
    assert_int_equal(set.items[0], only);
}

TEST(federations_and_synchronization_points) {
    join_both();
    OrrHlaModules modules = ORR_HLA_MODULES({SOURCE_DIR "/examples/chat/chat.xml"});
    ANN(create, &(OrrHlaFederation){"Lake", modules, .mim = {"mim.xml", "<objectModel/>"}});
    ANN(list_federations);
    assert_int_equal(expect_callback(&ann, ORR_HLA_REPORT_FEDERATIONS).row_count, 2);
    ANN(destroy, "Lake");
    ANN(list_members, "Lake");
    assert_string_equal(expect_callback(&ann, ORR_HLA_REPORT_NO_FEDERATION).text, "Lake");
    ANN(list_members, "Sea");
    assert_string_equal(expect_callback(&ann, ORR_HLA_REPORT_MEMBERS).rows[1].type, "sailor");
    assert_refused(
        &ann, orr_hla_create(ann.hla, &(OrrHlaFederation){"Pond", ORR_HLA_MODULES({"absent.xml"})}),
        "CouldNotOpenFOM");

    ANN(register_point, "all", TAG, NONE);
    assert_string_equal(expect_callback(&ann, ORR_HLA_POINT_REGISTERED).text, "all");
    assert_memory_equal(expect_callback(&bob, ORR_HLA_POINT_ANNOUNCED).tag.data, "tag", 3);
    ANN(achieve_point, "all", true);
    BOB(achieve_point, "all", false);
    expect_set(&ann, ORR_HLA_SYNCHRONIZED, bob.self);
    BOB(resign, ORR_HLA_NO_ACTION);
    ANN(register_point, "alone", TAG, ORR_HLA_SET(ann.self));
    ANN(achieve_point, "alone", true);
    assert_string_equal(expect_callback(&ann, ORR_HLA_SYNCHRONIZED).text, "alone");
}

TEST(saving_and_restoring) {
    start_rti((OrrRtiOptions){0});
    ann = join_sea("Ann");
    ANN(request_save, "first");
    assert_false(expect_callback(&ann, ORR_HLA_INITIATE_SAVE).timed);
    ANN(begin_save);
    ANN(query_save);
    OrrHlaRow row = expect_callback(&ann, ORR_HLA_SAVE_STATUS).rows[0];
    assert_true(row.federate == ann.self && row.status == HLA_FEDERATE_SAVING);
    ANN(end_save, true);
    expect_callback(&ann, ORR_HLA_SAVED);

    ANN(request_restore, "first");
    OrrHlaCallback restore = expect_callback(&ann, ORR_HLA_INITIATE_RESTORE);
    assert_string_equal(restore.text, "first");
    assert_string_equal(restore.name, "Ann");
    ANN(query_restore);
    row = expect_callback(&ann, ORR_HLA_RESTORE_STATUS).rows[0];
    assert_true(row.restored == ann.self && row.status == HLA_FEDERATE_RESTORING);
    ANN(end_restore, true);
    expect_callback(&ann, ORR_HLA_RESTORED);
    ANN(request_restore, "first");
    ANN(abort_restore);
    assert_int_equal(expect_callback(&ann, ORR_HLA_NOT_RESTORED).reason, HLA_RESTORE_ABORTED);

    manage_time(&ann);
    ANN(request_save_at, "later", 5);
    ANN(advance, ORR_HLA_TO_TIME, 6);
    assert_true(expect_callback(&ann, ORR_HLA_INITIATE_SAVE).time == 5);
    ANN(abort_save);
    assert_int_equal(expect_callback(&ann, ORR_HLA_NOT_SAVED).reason, HLA_SAVE_ABORTED);
}

TEST(objects_and_names) {
    join_both();
    OrrHlaHandle ship = launch();
    /* Ann makes no call after this one, so only her courier can send it. */
    ANN(update, ship,
        &(OrrHlaMessage){ORR_HLA_VALUES({ann.place, {"here", 4}}, {ann.flag, {0}}), TAG});
    OrrHlaCallback reflection = expect_callback(&bob, ORR_HLA_REFLECT);
    assert_memory_equal(orr_hla_value(reflection.values, bob.place).data, "here", 4);
    assert_non_null(orr_hla_value(reflection.values, bob.flag).data);
    assert_true(reflection.federate == ann.self && reflection.tag.size == 3 && !reflection.timed);
    assert_string_equal(orr_hla_transportation_name(bob.hla, reflection.transportation),
                        "HLAreliable");

    BOB(request_update, ship, ORR_HLA_SET(bob.flag), TAG);
    expect_set(&ann, ORR_HLA_PROVIDE_UPDATE, ann.flag);
    BOB(request_class_update, bob.ship, ORR_HLA_SET(bob.place), TAG);
    expect_set(&ann, ORR_HLA_PROVIDE_UPDATE, ann.place);
    ANN(delete, ship, NULL);
    assert_int_equal(expect_callback(&bob, ORR_HLA_REMOVE).object, ship);

    ANN(reserve_names, ORR_HLA_NAMES("Argo", "Nautilus"));
    assert_int_equal(expect_callback(&ann, ORR_HLA_NAMES_RESERVED).row_count, 2);
    ANN(release_names, ORR_HLA_NAMES("Nautilus"));
    BOB(reserve_name, "Nautilus");
    assert_string_equal(expect_callback(&bob, ORR_HLA_NAME_RESERVED).text, "Nautilus");
    BOB(release_name, "Nautilus");
    ship = orr_hla_register(ann.hla, ann.ship, "Argo");
    assert_string_equal(expect_callback(&bob, ORR_HLA_DISCOVER).text, "Argo");
    assert_string_equal(orr_hla_object_name(bob.hla, orr_hla_object(bob.hla, "Argo")), "Argo");
    assert_int_equal(orr_hla_known_class(bob.hla, ship), bob.ship);
    BOB(unsubscribe, bob.ship, ORR_HLA_SET(bob.flag));
    BOB(unsubscribe, bob.ship, NONE);
    BOB(delete_locally, ship);
    assert_refused(&bob, orr_hla_object(bob.hla, "Argo"), "ObjectInstanceNotKnown");
    ANN(unpublish, ann.ship, ORR_HLA_SET(ann.flag));
    ANN(unpublish, ann.ship, NONE);
    assert_refused(&ann, orr_hla_register(ann.hla, ann.ship, NULL), "ObjectClassNotPublished");
}

TEST(interactions_and_transportation) {
    join_both();
    OrrHlaHandle ship = launch();
    OrrHlaHandle cheap = orr_hla_transportation(ann.hla, "HLAbestEffort");
    ANN(change_transportation, ship, ORR_HLA_SET(ann.flag), cheap);
    expect_set(&ann, ORR_HLA_ATTRIBUTE_TRANSPORTATION_CHANGED, ann.flag);
    ANN(change_default_transportation, ann.ship, ORR_HLA_SET(ann.place), cheap);
    ANN(query_transportation, orr_hla_register(ann.hla, ann.ship, NULL), ann.place);
    OrrHlaCallback report = expect_callback(&ann, ORR_HLA_ATTRIBUTE_TRANSPORTATION);
    assert_true(report.attribute == ann.place && report.transportation == cheap);

    ANN(set_switch, ORR_HLA_INTERACTION_RELEVANCE_ADVISORY, true);
    ANN(publish_interaction, ann.hail);
    BOB(subscribe_interaction, bob.hail, &(OrrHlaSubscription){.passive = true});
    BOB(subscribe_interaction, bob.hail, NULL);
    assert_int_equal(expect_callback(&ann, ORR_HLA_TURN_INTERACTIONS_ON).interaction_class,
                     ann.hail);
    ANN(change_interaction_transportation, ann.hail, cheap);
    BOB(query_interaction_transportation, ann.self, bob.hail);
    assert_int_equal(expect_callback(&bob, ORR_HLA_INTERACTION_TRANSPORTATION).transportation,
                     cheap);
    BOB(unsubscribe_interaction, bob.hail);
    expect_callback(&ann, ORR_HLA_TURN_INTERACTIONS_OFF);
    ANN(unpublish_interaction, ann.hail);

    ANN(publish_directed, ann.ship, ORR_HLA_SET(ann.hail));
    BOB(subscribe_directed, bob.ship, ORR_HLA_SET(bob.hail), true);
    ANN(send_directed, ann.hail, ship, &(OrrHlaMessage){ORR_HLA_VALUES({ann.words, TAG})});
    OrrHlaCallback hail = expect_callback(&bob, ORR_HLA_DIRECTED_INTERACTION);
    assert_true(hail.object == ship && hail.values.items[0].handle == bob.words);
    BOB(unsubscribe_directed, bob.ship, NONE);
    ANN(unpublish_directed, ann.ship, ORR_HLA_SET(ann.hail));
    ANN(send_directed, ann.hail, ship, NULL);
    assert_refused(&ann, orr_hla_sync(ann.hla), "InteractionClassNotPublished");
}

TEST(ownership) {
    join_both();
    OrrHlaHandle ship = launch();
    OrrHlaSet flag = ORR_HLA_SET(ann.flag);
    BOB(publish, bob.ship, flag);
    BOB(acquire_if_available, ship, flag, TAG);
    expect_set(&bob, ORR_HLA_OWNERSHIP_UNAVAILABLE, bob.flag);
    BOB(acquire, ship, flag, TAG);
    expect_set(&ann, ORR_HLA_RELEASE_REQUESTED, ann.flag);
    ANN(deny_release, ship, flag, TAG);
    expect_set(&bob, ORR_HLA_OWNERSHIP_UNAVAILABLE, bob.flag);
    BOB(acquire, ship, flag, TAG);
    BOB(cancel_acquisition, ship, flag);
    expect_set(&bob, ORR_HLA_ACQUISITION_CANCELLED, bob.flag);

    ANN(negotiate_divestiture, ship, flag, TAG);
    expect_set(&bob, ORR_HLA_OWNERSHIP_OFFERED, bob.flag);
    ANN(cancel_divestiture, ship, flag);
    ANN(negotiate_divestiture, ship, flag, TAG);
    BOB(acquire, ship, flag, TAG);
    expect_set(&ann, ORR_HLA_CONFIRM_DIVESTITURE, ann.flag);
    ANN(confirm_divestiture, ship, flag, TAG);
    expect_set(&bob, ORR_HLA_OWNERSHIP_ACQUIRED, bob.flag);
    ANN(query_ownership, ship, flag);
    assert_int_equal(expect_callback(&ann, ORR_HLA_OWNED_BY_FEDERATE).federate, bob.self);

    OrrHlaSet divested;
    bool owned = false;
    ANN(acquire, ship, flag, TAG);
    BOB(divest_if_wanted, ship, flag, TAG, &divested);
    assert_true(divested.count == 1 && divested.items[0] == bob.flag);
    ANN(owns, ship, ann.flag, &owned);
    assert_true(owned);
    ANN(divest, ship, flag, TAG);
    ANN(query_ownership, ship, flag);
    expect_set(&ann, ORR_HLA_NOT_OWNED, ann.flag);
}

TEST(time_and_retraction) {
    join_both();
    OrrHlaHandle ship = launch();
    OrrHlaTime time = 0;
    BOB(galt, &time);
    assert_true(time == INFINITY);
    manage_time(&ann);
    manage_time(&bob);
    ANN(set_lookahead, 2);
    ANN(lookahead, &time);
    assert_true(time == 2);
    assert_refused(&ann, orr_hla_advance(ann.hla, ORR_HLA_TO_TIME, 0.5), "InvalidLogicalTime");

    /* A double could not tell these times apart. */
    OrrHlaTime late = (INT64_C(1) << 62) + 1;
    OrrBytes retraction;
    OrrHlaMessage message = {ORR_HLA_VALUES({ann.flag, TAG}), .timed = true, .time = late,
                             .retraction = &retraction};
    ANN(change_order, ship, ORR_HLA_SET(ann.flag), ORR_HLA_TIMESTAMP_ORDER);
    ANN(update, ship, &message);
    BOB(advance, ORR_HLA_FLUSH_QUEUE, 1);
    OrrHlaCallback reflection = expect_callback(&bob, ORR_HLA_REFLECT);
    assert_true(reflection.time == late && reflection.received_order == ORR_HLA_TIMESTAMP_ORDER);
    assert_memory_equal(reflection.retraction.data, retraction.data, retraction.size);
    assert_true(expect_callback(&bob, ORR_HLA_FLUSH_GRANT).time == 1);
    ANN(retract, retraction);
    assert_int_equal(expect_callback(&bob, ORR_HLA_RETRACT).retraction.size, retraction.size);

    ANN(delete, ship, &(OrrHlaMessage){.timed = true, .time = 7});
    ANN(advance, ORR_HLA_TO_TIME_AVAILABLE, 20);
    BOB(advance, ORR_HLA_TO_NEXT_MESSAGE, 20);
    assert_true(expect_callback(&bob, ORR_HLA_REMOVE).time == 7);
    assert_true(expect_callback(&bob, ORR_HLA_GRANT).time == 7);
    BOB(time, &time);
    assert_true(time == 7);
    BOB(lits, &time);
    assert_true(time == 22);
    BOB(set_asynchronous_delivery, true);
    BOB(set_asynchronous_delivery, false);
    BOB(set_constrained, false);
    BOB(disable_regulation);
    assert_true(expect_callback(&ann, ORR_HLA_GRANT).time == 20);
    ANN(change_default_order, ann.ship, ORR_HLA_SET(ann.flag), ORR_HLA_RECEIVE_ORDER);
    assert_refused(&ann, orr_hla_change_interaction_order(ann.hla, ann.hail, ORR_HLA_RECEIVE_ORDER),
                   "InteractionClassNotPublished");
}

static OrrHlaHandle make_region(const Sailor *sailor, uint32_t lower, uint32_t upper) {
    OrrHlaHandle dimension = orr_hla_dimension(sailor->hla, "X");
    OrrHlaHandle region = orr_hla_create_region(sailor->hla, ORR_HLA_SET(dimension));
    MUST(*sailor, orr_hla_set_range(sailor->hla, region, dimension, lower, upper) &&
                      orr_hla_commit_regions(sailor->hla, ORR_HLA_SET(region)) &&
                      orr_hla_sync(sailor->hla));
    return region;
}

TEST(regions) {
    join_both();
    OrrHlaHandle near = make_region(&ann, 10, 20);
    OrrHlaHandle far = make_region(&ann, 80, 90);
    OrrHlaSet watched = ORR_HLA_SET(make_region(&bob, 0, 15));
    OrrHlaSet place = ORR_HLA_SET(ann.place);
    BOB(set_switch, ORR_HLA_CONVEY_REGION_DESIGNATOR_SETS, true);
    BOB(set_switch, ORR_HLA_ATTRIBUTE_SCOPE_ADVISORY, true);
    BOB(subscribe_interaction, bob.hail, &(OrrHlaSubscription){.regions = watched});
    ANN(publish_interaction, ann.hail);
    ANN(send, ann.hail, &(OrrHlaMessage){.regions = ORR_HLA_SET(far)});
    ANN(send, ann.hail, &(OrrHlaMessage){.regions = ORR_HLA_SET(near), .timed = true, .time = 3});
    OrrHlaCallback hail = expect_callback(&bob, ORR_HLA_INTERACTION);
    assert_true(hail.time == 3 && hail.range_count == 1 && hail.ranges[0].lower == 10 &&
                hail.ranges[0].upper == 20);
    assert_string_equal(orr_hla_dimension_name(bob.hla, hail.ranges[0].dimension), "X");
    BOB(unsubscribe_interaction_regions, bob.hail, watched);

    ANN(publish, ann.ship, place);
    BOB(subscribe, bob.ship, place, &(OrrHlaSubscription){.rate = "Slow", .regions = watched});
    OrrHlaHandle ship = orr_hla_register_with_regions(ann.hla, ann.ship, NULL,
                                                      ORR_HLA_PAIRS({place, ORR_HLA_SET(near)}));
    expect_callback(&bob, ORR_HLA_DISCOVER);
    double rate = 0;
    BOB(attribute_update_rate, ship, bob.place, &rate);
    assert_true(rate == 0.5);
    BOB(request_update_in_regions, bob.ship, ORR_HLA_PAIRS({place, watched}), TAG);
    expect_set(&ann, ORR_HLA_PROVIDE_UPDATE, ann.place);
    ANN(associate, ship, ORR_HLA_PAIRS({place, ORR_HLA_SET(far)}));
    ANN(unassociate, ship, ORR_HLA_PAIRS({place, ORR_HLA_SET(near)}));
    expect_set(&bob, ORR_HLA_OUT_OF_SCOPE, bob.place);
    BOB(unsubscribe_regions, bob.ship, ORR_HLA_PAIRS({place, watched}));
    BOB(delete_region, watched.items[0]);

    OrrHlaSet dimensions;
    uint32_t bounds[3];
    ANN(region_dimensions, far, &dimensions);
    ANN(range, far, dimensions.items[0], &bounds[0], &bounds[1]);
    ANN(upper_bound, dimensions.items[0], &bounds[2]);
    assert_memory_equal(bounds, ((uint32_t[]){80, 90, 100}), sizeof bounds);
}

TEST(support_services) {
    join_both();
    assert_string_equal(orr_hla_federate_name(ann.hla, orr_hla_federate(ann.hla, "Bob")), "Bob");
    assert_string_equal(orr_hla_object_class_name(ann.hla, ann.ship), "HLAobjectRoot.Ship");
    assert_string_equal(orr_hla_attribute_name(ann.hla, ann.ship, ann.flag), "Flag");
    assert_string_equal(orr_hla_interaction_class_name(ann.hla, ann.hail),
                        "HLAinteractionRoot.Hail");
    assert_string_equal(orr_hla_parameter_name(ann.hla, ann.hail, ann.words), "Words");
    assert_refused(&ann, orr_hla_object_class_name(ann.hla, 0), "InvalidObjectClassHandle");
    OrrHlaOrder order = ORR_HLA_RECEIVE_ORDER;
    ANN(order, "TimeStamp", &order);
    assert_string_equal(orr_hla_order_name(ann.hla, order), "TimeStamp");
    double rate = 0;
    ANN(update_rate, "Slow", &rate);
    assert_true(rate == 0.5);
    OrrHlaSet dimensions;
    ANN(class_dimensions, ann.ship, &dimensions);
    assert_int_equal(dimensions.count, 1);
    ANN(interaction_dimensions, ann.hail, &dimensions);
    assert_int_equal(dimensions.count, 1);
    uint32_t normalized[2];
    ANN(normalize, ORR_HLA_FEDERATE, ann.self, &normalized[0]);
    ANN(normalize, ORR_HLA_FEDERATE, bob.self, &normalized[1]);
    assert_int_not_equal(normalized[0], normalized[1]);
    ANN(normalize, ORR_HLA_SERVICE_GROUP, HLA_GROUP_TIME, &normalized[0]);
    assert_int_equal(normalized[0], HLA_GROUP_TIME);
    for (OrrHlaSwitch which = 0; which <= ORR_HLA_NON_REGULATED_GRANT; which++) {
        bool enabled = true;
        ANN(switch, which, &enabled);
        assert_int_equal(enabled, which == ORR_HLA_NON_REGULATED_GRANT);
        assert_int_equal(orr_hla_set_switch(ann.hla, which, true), which < ORR_HLA_AUTO_PROVIDE);
        ANN(switch, which, &enabled);
        assert_true(enabled || which >= ORR_HLA_AUTO_PROVIDE);
    }
    OrrHlaResignAction action = ORR_HLA_DIVEST;
    ANN(set_automatic_resign, ORR_HLA_DELETE);
    ANN(automatic_resign, &action);
    assert_int_equal(action, ORR_HLA_DELETE);
}

TEST(a_refused_pipelined_call_is_never_passed_over) {
    join_both();
    OrrHlaCallback callback;
    ANN(send, ann.hail, NULL);
    ANN(flush);
    assert_refused(&ann, orr_hla_next(ann.hla, PATIENCE, &callback),
                   "InteractionClassNotPublished");
    assert_holds(orr_hla_error(ann.hla)->message, "sendInteraction: ");
    ANN(next, 0, &callback);
    ANN(advance, ORR_HLA_TO_TIME, -1);
    assert_false(orr_hla_resign(ann.hla, ORR_HLA_NO_ACTION));

    OrrError error;
    BOB(update, bob.ship, NULL);
    assert_false(orr_hla_disconnect(adopt(&bob), &error));
    assert_holds(error.message, "updateAttributeValues: ObjectInstanceNotKnown");
    assert_refused(&ann, orr_hla_federate(ann.hla, "Bob"), "NameNotFound");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_RTI(federations_and_synchronization_points),
        WITH_RTI(saving_and_restoring),
        WITH_RTI(objects_and_names),
        WITH_RTI(interactions_and_transportation),
        WITH_RTI(ownership),
        WITH_RTI(time_and_retraction),
        WITH_RTI(regions),
        WITH_RTI(support_services),
        WITH_RTI(a_refused_pipelined_call_is_never_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
