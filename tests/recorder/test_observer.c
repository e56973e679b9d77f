/* The observer, against federates that use the client alone. */
#include "../hla/fixture.h"

#include "link/recorder/observer.h"

static const char tug_model[] =
    "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2025'><objects>"
    "<objectClass name='Ship'><objectClass name='Tug'>"
    "<attribute name='Pull' dataType='HLAinteger32BE'/></objectClass></objectClass>"
    "</objects></objectModel>";

static Observer *observer;

static int finish(void **state) {
    observer_close(observer);
    observer = NULL;
    return stop_all(state);
}

static void observe(double period) {
    OrrError error;
    ObserverOptions options = {{rti_address(0)}, .period = period, .keeps_values = true};
    observer = observer_open(&options, NULL, &error);
    if (!observer) fail_msg("%s", error.message);
}

static Observation next(ObservationKind kind) {
    Observation observation;
    OrrError error;
    do {
        if (!observer_next(observer, PATIENCE, &observation, &error)) fail_msg("%s", error.message);
        assert_int_not_equal(observation.kind, OBSERVED_NOTHING);
    } while (observation.kind != kind);
    return observation;
}

static const char *class_name(const ObservedObject *object) {
    return fom_class(&observer_fom(observer)->objects, object->object_class)->leaf;
}

TEST(it_names_who_holds_time_back_and_holds_nobody_back_itself) {
    start_rti((OrrRtiOptions){0});
    Sailor eager = join_sea("eager");
    Sailor slow = join_sea("slow");
    manage_time(&eager);
    manage_time(&slow);
    MUST(eager, orr_hla_subscribe(eager.hla, eager.ship, ORR_HLA_SET(eager.place), NULL));
    MUST(slow, orr_hla_publish_interaction(slow.hla, slow.hail));
    MUST(eager, orr_hla_advance(eager.hla, ORR_HLA_TO_TIME, 50) && orr_hla_sync(eager.hla));
    observe(0.01);
    size_t count = 0;
    const ObservedMember *members = NULL;
    while (count < 2 || !members[0].subscribed.objects.count ||
           !members[1].published.interactions.count) {
        next(OBSERVED_MEMBERS);
        members = observer_members(observer, &count);
    }
    const Fom *fom = observer_fom(observer);
    assert_int_equal(count, 2);
    assert_string_equal(members[1].state.name, "slow");
    assert_true(members[1].state.holds_time_back && members[1].state.lookahead == 1);
    assert_true(members[0].state.advancing && !members[0].state.holds_time_back);
    assert_int_equal(members[0].subscribed.objects.items[0], fom_find_class(&fom->objects, "Ship"));
    assert_int_equal(members[0].published.objects.count + members[1].subscribed.objects.count, 0);
    assert_int_equal(members[1].published.interactions.items[0],
                     fom_find_class(&fom->interactions, "Hail"));

    /* The observer is not even served now. */
    MUST(slow, orr_hla_advance(slow.hla, ORR_HLA_TO_TIME, 50));
    assert_true(expect_callback(&eager, ORR_HLA_GRANT).time == 50);
    while (members[1].state.time != 50) {
        next(OBSERVED_MEMBERS);
        members = observer_members(observer, &count);
    }
    MUST(slow, orr_hla_resign(slow.hla, ORR_HLA_DELETE));
    assert_string_equal(next(OBSERVED_RESIGNATION).member->name, "slow");
    assert_false(observer_is_deserted(observer));
    MUST(eager, orr_hla_resign(eager.hla, ORR_HLA_DELETE));
    next(OBSERVED_RESIGNATION);
    assert_true(observer_is_deserted(observer));
}

TEST(it_follows_a_module_that_comes_later) {
    start_rti((OrrRtiOptions){0});
    join_sea("first");
    observe(0);
    Sailor late = join_sea("late");
    OrrHla *hla = late.hla;
    MUST(late, orr_hla_resign(hla, ORR_HLA_DELETE));
    MUST(late, orr_hla_join(hla, &(OrrHlaJoin){"Sea", "tug", "tug",
                                               ORR_HLA_MODULES({"tug.xml", tug_model})}));
    OrrHlaHandle class = orr_hla_object_class(hla, "Ship.Tug");
    OrrHlaHandle pull = orr_hla_attribute(hla, class, "Pull");
    MUST(late, orr_hla_publish(hla, class, ORR_HLA_SET(pull, late.flag)));
    OrrHlaHandle tug = orr_hla_register(hla, class, NULL);

    /* The object was there before the observer knew of its class. */
    next(OBSERVED_FOM);
    ObservedObject *object = next(OBSERVED_DISCOVERY).object;
    assert_string_equal(object->federate, "tug");
    assert_ptr_equal(next(OBSERVED_DISCOVERY).object, object);
    assert_string_equal(class_name(object), "Tug");
    OrrHlaMessage message = {ORR_HLA_VALUES({pull, {"\0\0\1\2", 4}})};
    MUST(late, orr_hla_update(hla, tug, &message) && orr_hla_flush(hla));
    uint32_t member = next(OBSERVED_UPDATE).values[0].member;
    const char *type = fom_member(&observer_fom(observer)->objects, member)->type;
    assert_string_equal(observer_decode(observer, type, observer_value(object, member)), "258");
    assert_ptr_equal(observer_next_object(observer, NULL), object);
    MUST(late, orr_hla_delete(hla, tug, NULL) && orr_hla_flush(hla));
    next(OBSERVED_REMOVAL);
    assert_null(observer_next_object(observer, NULL));
}

static void serve_until(const Sailor *sailor, OrrHlaCallbackKind kind) {
    OrrError error;
    for (OrrHlaCallback callback = {0}; callback.kind != kind;) {
        assert_true(observer_next(observer, 0.001, &(Observation){0}, &error));
        MUST(*sailor, orr_hla_next(sailor->hla, 0, &callback));
    }
}

TEST(it_takes_its_part_in_points_saves_and_restores) {
    start_rti((OrrRtiOptions){0});
    Sailor ann = join_sea("ann");
    MUST(ann, orr_hla_register_point(ann.hla, "ready", ORR_HLA_NO_TAG, (OrrHlaSet){0}));
    observe(0.001);
    serve_until(&ann, ORR_HLA_POINT_ANNOUNCED);
    MUST(ann, orr_hla_achieve_point(ann.hla, "ready", true));
    serve_until(&ann, ORR_HLA_SYNCHRONIZED);
    MUST(ann, orr_hla_publish(ann.hla, ann.ship, ORR_HLA_SET(ann.flag)));
    OrrHlaHandle ship = orr_hla_register(ann.hla, ann.ship, NULL);
    MUST(ann, orr_hla_request_save(ann.hla, "noon"));
    serve_until(&ann, ORR_HLA_INITIATE_SAVE);
    MUST(ann, orr_hla_begin_save(ann.hla) && orr_hla_end_save(ann.hla, true));
    serve_until(&ann, ORR_HLA_SAVED);
    MUST(ann, orr_hla_delete(ann.hla, ship, NULL));
    MUST(ann, orr_hla_request_restore(ann.hla, "noon"));
    serve_until(&ann, ORR_HLA_INITIATE_RESTORE);
    MUST(ann, orr_hla_end_restore(ann.hla, true));
    serve_until(&ann, ORR_HLA_RESTORED);
    OrrHlaMessage message = {ORR_HLA_VALUES({ann.flag, {"red", 3}})};
    MUST(ann, orr_hla_update(ann.hla, ship, &message) && orr_hla_flush(ann.hla));
    assert_string_equal(class_name(next(OBSERVED_UPDATE).object), "Ship");
}

TEST(a_wrong_name_is_explained) {
    start_rti((OrrRtiOptions){0});
    OrrError error;
    bool absent = false;
    assert_null(observer_open(&(ObserverOptions){{rti_address(0)}}, &absent, &error));
    assert_true(absent);
    Sailor ann = join_sea("ann");
    assert_null(observer_open(&(ObserverOptions){{rti_address(0)}, "See"}, &absent, &error));
    assert_holds(error.message, "did you mean 'Sea'?");
    MUST(ann,
         orr_hla_create(ann.hla, &(OrrHlaFederation){"Lake", ORR_HLA_MODULES({"a", sea_model})}));
    assert_null(observer_open(&(ObserverOptions){{rti_address(0)}}, &absent, &error));
    assert_false(absent);
    assert_holds(error.message, "several federations; name one of Sea, Lake");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(it_names_who_holds_time_back_and_holds_nobody_back_itself,
                                  finish),
        cmocka_unit_test_teardown(it_follows_a_module_that_comes_later, finish),
        cmocka_unit_test_teardown(it_takes_its_part_in_points_saves_and_restores, finish),
        cmocka_unit_test_teardown(a_wrong_name_is_explained, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
