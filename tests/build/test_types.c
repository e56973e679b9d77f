#include "probe.h"

static OrrBuilder *with_type(const OrrComponentType *type, const OrrValue *fields) {
    OrrBuilder *builder = one_probe(ORR_MAP({"count", T("5")}));
    orr_add_component(builder, &(OrrComponentSpec){"A", type, fields, {"model.yaml", 9, 3}});
    return builder;
}

#define EXPECT_BAD_TYPE(part, ...)                                                                 \
    expect_refusal(                                                                                \
        with_type(&(OrrComponentType){"mine", .size = sizeof(Probe), __VA_ARGS__}, NULL), part)

TEST(a_table_of_fields_is_checked) {
    static const OrrField endless[] = {{"again", ORR_FIELD_RECORD, .fields = endless}, {0}};
    EXPECT_BAD_TYPE("the field 'gap' of the type 'mine' is listed twice",
                    .fields = ORR_FIELDS({ORR_FIELD(Probe, gap)}, {ORR_FIELD(Probe, gap)}));
    EXPECT_BAD_TYPE("outside", .fields = ORR_FIELDS({"x", .offset = sizeof(Probe)}));
    EXPECT_BAD_TYPE("aligned", .fields = ORR_FIELDS({"x", .offset = 1}));
    EXPECT_BAD_TYPE("unusable name", .fields = ORR_FIELDS({"a.b"}));
    EXPECT_BAD_TYPE("rename it", .fields = ORR_FIELDS({"type"}));
    EXPECT_BAD_TYPE("SI unit", .fields = ORR_FIELDS({"x", .unit = "min"}));
    EXPECT_BAD_TYPE("SI unit", .fields = ORR_FIELDS({"x", .unit = "parts"}));
    EXPECT_BAD_TYPE("bad bound", .fields = ORR_FIELDS({"x", .unit = "s", .min = "1"}));
    EXPECT_BAD_TYPE("swap", .fields = ORR_FIELDS({"x", .min = "2", .max = "1"}));
    EXPECT_BAD_TYPE("A.x (default)", .fields = ORR_FIELDS({"x", .unit = "s", .fallback = "1"}));
    EXPECT_BAD_TYPE("ORR_CHOICE", .fields = ORR_FIELDS({"x", ORR_FIELD_CHOICE}));
    EXPECT_BAD_TYPE("nests", .fields = endless);
    expect_refusal(with_type(&(OrrComponentType){"mine", .fields = probe_type.fields}, NULL),
                   "`.size`");
    expect_refusal(with_type(&(OrrComponentType){0}, NULL), "no name");
    expect_refusal(with_type(NULL, NULL), "no type");
}

TEST(tables_of_events_and_metrics_are_checked) {
    EXPECT_BAD_TYPE("no handler", .events = ORR_EVENTS({"x"}));
    EXPECT_BAD_TYPE("twice", .events = ORR_EVENTS(probe_type.events[0], probe_type.events[0]));
    EXPECT_BAD_TYPE("no source", .metrics = ORR_METRICS({"x"}));
    EXPECT_BAD_TYPE("an OrrTally does not give",
                    .metrics = ORR_METRICS({ORR_METRIC(Probe, wait), .statistic = ORR_QUANTILE}));
    EXPECT_BAD_TYPE("0.95", .metrics = ORR_METRICS({"x", ORR_FROM_HISTOGRAM, 0, ORR_QUANTILE, 95}));
    EXPECT_BAD_TYPE("SI unit", .metrics = ORR_METRICS({ORR_METRIC(Probe, wait), .unit = "h"}));
    EXPECT_BAD_TYPE("outside", .metrics = ORR_METRICS({"x", ORR_FROM_NUMBER, sizeof(Probe)}));
}

/* "A" is prepared before "a", whose fields must have been read all the same. */
static bool look_around(OrrSetup *setup, Probe *probe) {
    assert_int_equal(orr_sibling_count(setup), 2);
    assert_int_equal(orr_own_link(setup).component, orr_sibling(setup, 0).component);
    assert_null(orr_linked_type(setup, &probe->peer));
    probe->peer = orr_sibling(setup, 1);
    assert_string_equal(orr_linked_name(setup, &probe->peer), "a");
    assert_ptr_equal(orr_linked_type(setup, &probe->peer), &probe_type);
    assert_false(orr_bind_link(setup, &probe->peer, "pong"));
    assert_true(orr_bind_link(setup, &probe->peer, "work"));
    probe->gap = ((const Probe *)orr_linked_struct(setup, &probe->peer))->count;
    assert_false(orr_is_given(setup, "count"));
    return !orr_is_given(setup, "failures.most") || orr_reject(setup, "failures.most", "not %d", 8);
}

static bool give_up(void) { return false; }

TEST(prepare_sees_the_whole_entity_and_may_refuse) {
    OrrComponentType type = probe_type;
    type.prepare = ORR_PREPARE(look_around);
    OrrModel *model =
        expect_model(with_type(&type, ORR_MAP({"failures", ORR_MAP({"after", T("0")})})));
    assert_int_equal(probe_at(model, 0, 0)->peer.handler, 4 + 1 + WORK);
    assert_int_equal(model->groups[0].lookahead, 5);
    orr_model_destroy(model);

    OrrBuilder *builder = with_type(&type, ORR_MAP({"failures", T("$failures")}));
    OrrValue most = {.text = "8", .place = {"model.yaml", 2, 40}};
    orr_set_parameter(builder, "failures", ORR_MAP({"after", T("0")}, {"most", &most}));
    expect_refusal(builder, "A.failures.most: not 8");
    assert_true(refusal.line == 2 && refusal.column == 40);
    EXPECT_BAD_TYPE("orr_reject", .prepare = ORR_PREPARE(give_up));
    assert_int_equal(refusal.line, 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_of_fields_is_checked),
        cmocka_unit_test(tables_of_events_and_metrics_are_checked),
        cmocka_unit_test(prepare_sees_the_whole_entity_and_may_refuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
