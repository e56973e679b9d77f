#include "support.h"

#include <orrery/orrery.h>

/* State where it must not be. */
static int64_t outside;

typedef struct Leak {
    bool resets;
    int64_t ticks;
    int64_t seen;
} Leak;

static void tick(OrrContext *sim, Leak *leak, const void *payload) {
    (void)payload;
    leak->seen = ++outside;
    if (++leak->ticks < 2000) orr_send(sim, orr_port(sim, 0), 1, NULL, 0);
}

static void start(OrrContext *sim, Leak *leak) {
    if (leak->resets) outside = 0;
    orr_send(sim, orr_port(sim, 0), 1, NULL, 0);
}

static const OrrComponentType leak_type = {
    .name = "leak",
    .size = sizeof(Leak),
    .fields = ORR_FIELDS({ORR_FIELD(Leak, resets)}),
    .events = ORR_EVENTS(ORR_EVENT(tick, 0)),
    .metrics = ORR_METRICS({ORR_METRIC(Leak, seen)}),
    .start = ORR_START(start),
};

static OrrModel *leak_model(const char *resets) {
    OrrBuilder *builder = orr_builder_create();
    orr_add_entity(builder, &(OrrEntitySpec){0});
    orr_add_component(
        builder, &(OrrComponentSpec){"leak", &leak_type, ORR_MAP({"resets", ORR_TEXT(resets)})});
    return orr_build(builder, &(OrrError){0});
}

/* Takes over the model, and returns the events of the sequential run. */
static uint64_t assert_finding(OrrModel *model, OrrFinding expected) {
    OrrError error;
    OrrStudy *study =
        orr_study_create(&(OrrStudySpec){.cases = &(OrrCase){model}, .case_count = 1}, &error);
    OrrCheck *check = orr_study_check(study, NULL, &error);
    assert_non_null(check);
    assert_int_equal(check->finding, expected);
    if (expected == ORR_CHECK_PASSED) assert_true(check->trial->rolled_back > 0);
    if (expected == ORR_CHECK_IRREVERSIBLE) assert_string_equal(check->reason, "it rings a bell");
    uint64_t events = check->reference->events;
    orr_check_destroy(check);
    orr_study_destroy(study);
    orr_model_destroy(model);
    return events;
}

TEST(a_short_model_is_checked_to_its_end) {
    ClockSpec spec = {.ticks = "500", .entities = "4", .random = true};
    assert_int_equal(assert_finding(clock_model(spec), ORR_CHECK_PASSED), 2000);
}

TEST(an_endless_model_is_checked_briefly) {
    ClockSpec spec = {.ticks = "9e9", .entities = "4"};
    assert_in_range(assert_finding(clock_model(spec), ORR_CHECK_PASSED), 1, 400000);
}

TEST(state_outside_the_entity_is_found) {
    assert_finding(leak_model("true"), ORR_CHECK_DIVERGED);
    assert_finding(leak_model("false"), ORR_CHECK_UNREPEATABLE);
}

TEST(errors_and_irreversible_models_are_told_apart) {
    assert_finding(clock_model((ClockSpec){.fail_above = "-1"}), ORR_CHECK_MODEL_ERROR);
    assert_finding(clock_model((ClockSpec){.irreversible = true}), ORR_CHECK_IRREVERSIBLE);
}

TEST(a_huge_entity_is_checked_on_fewer_events) {
    OrrComponentType huge_type = leak_type;
    huge_type.size = 16 << 20;
    OrrBuilder *builder = orr_builder_create();
    orr_add_entity(builder, &(OrrEntitySpec){0});
    orr_add_component(
        builder, &(OrrComponentSpec){"leak", &huge_type, ORR_MAP({"resets", ORR_TEXT("true")})});
    OrrModel *model = orr_build(builder, &(OrrError){0});
    assert_in_range(assert_finding(model, ORR_CHECK_DIVERGED), 100, 500);
}

static void count_tick(OrrContext *sim, Leak *leak, const void *payload) {
    (void)sim, (void)payload;
    leak->ticks++;
}

enum { BURST = 100000 };

static void start_burst(OrrContext *sim, Leak *leak) {
    (void)leak;
    orr_allocate(sim, 16 << 20);
    for (int i = 0; i < BURST; i++) orr_send(sim, orr_port(sim, 0), 1, NULL, 0);
}

/* Forced throughout, a quarter of the events would be undone, each for a copy of 16 MiB. */
TEST(a_crowded_tick_of_a_huge_entity_is_not_forced_throughout) {
    if (THREADS_SANITIZED) skip(); /* it only copies, on one thread */
    OrrComponentType burst_type = leak_type;
    burst_type.events = ORR_EVENTS(ORR_EVENT(count_tick, 0));
    burst_type.start = ORR_START(start_burst);
    OrrBuilder *builder = orr_builder_create();
    orr_add_entity(builder, &(OrrEntitySpec){0});
    orr_add_component(builder, &(OrrComponentSpec){"burst", &burst_type});
    OrrModel *model = orr_build(builder, &(OrrError){0});
    OrrRunOptions options = {.sync = ORR_SYNC_TIME_WARP, .workers = 2, .force_rollbacks = true};
    OrrResult *result = orr_run(model, &options, &(OrrError){0});
    assert_int_equal(result->events, BURST);
    assert_in_range(result->rolled_back, 1, BURST / 10);
    orr_result_destroy(result);
    orr_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_model_is_checked_to_its_end),
        cmocka_unit_test(an_endless_model_is_checked_briefly),
        cmocka_unit_test(state_outside_the_entity_is_found),
        cmocka_unit_test(errors_and_irreversible_models_are_told_apart),
        cmocka_unit_test(a_huge_entity_is_checked_on_fewer_events),
        cmocka_unit_test(a_crowded_tick_of_a_huge_entity_is_not_forced_throughout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
