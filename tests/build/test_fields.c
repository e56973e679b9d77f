#include "probe.h"

TEST(every_kind_of_field_is_read) {
    char label[] = "$5 off";
    OrrBuilder *builder = one_probe(ORR_MAP(
        {"speed", T("36 km/h")}, {"count", T("2^62 + 1")}, {"room", T("1e3")},
        {"gap", T("200 d + 1 ns")}, {"loud", T("Yes")}, {"label", T(label)}, {"order", T("lifo")},
        {"time", T("0.1 min")}, {"failures", ORR_MAP({"after", T("4 h")})}));
    label[0] = 0;
    OrrModel *model = expect_model(builder);
    const Probe *probe = probe_at(model, 0, 0);
    assert_true(probe->speed == 10 && probe->loud && probe->order == 1 && probe->room == 1000);
    assert_int_equal(probe->count, (1LL << 62) + 1);
    assert_int_equal(probe->gap, 200 * 86400000000000 + 1);
    assert_string_equal(probe->label, "$5 off");
    assert_int_equal(orr_least_time(&probe->time), 6000000000);
    assert_true(orr_mean(&probe->failures.after) == 14400);
    orr_model_destroy(model);
}

TEST(fields_left_out_take_their_defaults) {
    OrrModel *model = expect_model(one_probe(NULL));
    const Probe *probe = probe_at(model, 0, 0);
    assert_true(probe->count == 1 && probe->room == INT64_MAX && probe->gap == 1000000000);
    assert_true(!probe->label && !probe->time.law && !probe->peer.count && !probe->to.count);
    assert_true(!probe->failures.after.law && probe->failures.most == 7);
    assert_int_equal(orr_model_until(model), ORR_NEVER);
    assert_int_equal(orr_model_lookahead(model), ORR_NEVER);
    orr_model_destroy(model);
}

TEST(a_parameter_stands_for_a_value_of_any_shape) {
    OrrBuilder *builder = one_probe(T("$all"));
    orr_set_parameter(builder, "all",
                      ORR_MAP({"failures", T("$failures")}, {"order", T("$order")},
                              {"loud", T("$n > 2")}, {"to", ORR_LIST(T("$next"))}));
    orr_set_parameter(builder, "failures", ORR_MAP({"after", ORR_MAP({"uniform", T("$range")})}));
    orr_set_parameter(builder, "range", ORR_LIST(T("1 s"), T("$n s")));
    orr_set_parameter(builder, "order", T("lifo"));
    orr_set_parameter(builder, "next", T("a"));
    orr_set_parameter(builder, "n", T("3"));
    OrrModel *model = expect_model(builder);
    const Probe *probe = probe_at(model, 0, 0);
    assert_true(orr_greatest(&probe->failures.after) == 3);
    assert_true(probe->order == 1 && probe->loud && probe->to.count == 1);
    double rate;
    OrrTime time;
    assert_true(orr_model_evaluate(model, T("$n /min"), "1/s", &rate, &refusal) && rate == 0.05);
    assert_true(orr_model_evaluate_time(model, T("$n ms"), &time, &refusal) && time == 3000000);
    assert_false(orr_model_evaluate(model, T("$n"), "s", &rate, &refusal));
    orr_model_destroy(model);
}

static void expect_bad_field(const char *key, const OrrValue *value, const char *part) {
    expect_refusal(one_probe(ORR_MAP({key, value})), part);
}

TEST(bad_fields_are_named) {
    expect_bad_field("tiem", T("1 s"), "a: unknown key 'tiem'; did you mean 'time'?");
    expect_bad_field("speed", T("10.1 m/s"), "at most 36 km/h");
    expect_bad_field("speed", T("3"), "a.speed: '3' has no unit");
    expect_bad_field("speed", ORR_MAP({"exponential", T("1 m/s")}), "a map does not fit");
    expect_bad_field("count", T("0"), "at least 1");
    expect_bad_field("count", T("2.5"), "not a whole number");
    expect_bad_field("count", T("2^63"), "too large");
    expect_bad_field("count", T("unlimited"), "not a number");
    expect_bad_field("count", T("$n"), "unknown parameter");
    expect_bad_field("count", NULL, "missing");
    expect_bad_field("gap", T("300 yr"), "resolution");
    expect_bad_field("gap", T("-1 s"), "lookahead is negative");
    expect_bad_field("loud", T("maybe"), "true or false");
    expect_bad_field("order", T("LIFO"), "did you mean 'lifo'?");
    expect_bad_field("time", T("-1 s"), "negative");
    expect_bad_field("share", ORR_MAP({"uniform", ORR_LIST(T("0"), T("2"))}), "at most 1");
    expect_bad_field("failures", T("none"), "a map of fields");
    expect_bad_field("failures", ORR_MAP({"most", T("1")}), "a.failures: 'after' is missing");
    expect_bad_field("to", ORR_MAP({"a", T("0.9")}), "add up to 0.9");
    expect_bad_field("to", ORR_MAP({"a", T("75")}), "not a probability");
    expect_bad_field("to", ORR_MAP({"a", T("0")}, {"75", T("")}), "decimal point");
    expect_bad_field("to", ORR_MAP({"a", T("50%")}, {"a", T("50%")}), "repeated");
    expect_bad_field("to", &(OrrValue){ORR_VALUE_LIST}, "nowhere");
    expect_refusal(one_probe(ORR_MAP({"count", T("1")}, {"count", T("1")})), "repeated");
}

TEST(an_error_points_at_the_value) {
    OrrValue value = {.text = "5 mim", .place = {"other.yaml", 12, 30}};
    expect_bad_field("failures", ORR_MAP({"after", &value}), "did you mean 'min'?");
    char text[256];
    assert_holds(orr_error_format(&refusal, text, sizeof text),
                 "other.yaml:12:30: a.failures.after: ");
}

TEST(a_value_that_holds_itself_is_refused) {
    const OrrValue *items[1];
    OrrValue list = {ORR_VALUE_LIST, .count = 1, .items = items};
    items[0] = &list;
    expect_bad_field("to", &list, "nested");
}

static bool is_random(const char *key, const OrrValue *value) {
    OrrBuilder *builder = one_probe(ORR_MAP({key, value}));
    add_probe(builder, "b", NULL);
    OrrModel *model = expect_model(builder);
    bool random = orr_model_is_random(model);
    orr_model_destroy(model);
    return random;
}

TEST(a_model_knows_whether_its_fields_are_random) {
    assert_false(is_random("time", T("1 s")));
    assert_false(is_random("time", ORR_MAP({"sequence", ORR_LIST(T("1 s"), T("2 s"))})));
    assert_false(is_random("to", ORR_LIST(T("a"), T("b"))));
    assert_false(is_random("to", ORR_MAP({"a", T("0")}, {"b", T("1")})));
    assert_true(is_random("to", ORR_MAP({"a", T("1/3")}, {"b", T("2/3")})));
    assert_true(is_random("time", ORR_MAP({"exponential", T("1 s")})));
}

static OrrBuilder *with_clock(const char *resolution, const char *until, const char *warmup) {
    OrrBuilder *builder = one_probe(NULL);
    orr_set_resolution(builder, T(resolution));
    orr_set_until(builder, T(until));
    orr_set_warmup(builder, T(warmup));
    return builder;
}

TEST(the_clock_follows_the_resolution) {
    OrrModel *model = expect_model(with_clock("1 ms", "1000 yr", "1.5 ms"));
    assert_true(orr_model_ticks_per_second(model) == 1000);
    assert_int_equal(orr_model_until(model), 365000 * 86400000LL);
    assert_int_equal(orr_model_warmup(model), 2);
    assert_int_equal(probe_at(model, 0, 0)->gap, 1000);
    orr_model_destroy(model);
    orr_model_destroy(expect_model(with_clock("1 ns", "0", "0")));
    expect_refusal(with_clock("1 ns", "1000 yr", "0"), "coarser `resolution`");
    expect_refusal(with_clock("1 ns", "1 h", "60 min"), "less than `until`");
    expect_refusal(with_clock("1 ns", "-1 h", "0"), "until: '-1 h' is negative");
    expect_refusal(with_clock("0", "1 h", "0"), "resolution: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_field_is_read),
        cmocka_unit_test(fields_left_out_take_their_defaults),
        cmocka_unit_test(a_parameter_stands_for_a_value_of_any_shape),
        cmocka_unit_test(bad_fields_are_named),
        cmocka_unit_test(an_error_points_at_the_value),
        cmocka_unit_test(a_value_that_holds_itself_is_refused),
        cmocka_unit_test(a_model_knows_whether_its_fields_are_random),
        cmocka_unit_test(the_clock_follows_the_resolution),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
