/* Properties of experiments on models whose answers are known. */
#include "support.h"

#include <orrery/flow.h>

#include <math.h>

static OrrModel *finish_building(OrrBuilder *builder) {
    OrrError error;
    OrrModel *model = orr_build(builder, &error);
    if (!model) fail_msg("%s", error.message);
    return model;
}

#define EXPONENTIAL(mean) ORR_MAP({"exponential", ORR_TEXT(mean)})

/* M/M/1 at a load of 0.8, whose flow time is exponential with a mean of 20 min. */
static OrrModel *single_server(const char *until, bool reversed, bool with_spare) {
    const OrrComponentSpec components[] = {
        {"door", &orr_source_type,
         ORR_MAP({"every", EXPONENTIAL("5 min")}, {"to", ORR_TEXT("line")})},
        {"line", &orr_queue_type, ORR_MAP({"to", ORR_TEXT("lathe")})},
        {"lathe", &orr_machine_type,
         ORR_MAP({"time", EXPONENTIAL("4 min")}, {"to", ORR_TEXT("done")})},
        {"done", &orr_sink_type},
        {"a_raw", &orr_source_type, ORR_MAP({"to", ORR_TEXT("a_saw")})},
        {"a_saw", &orr_machine_type,
         ORR_MAP({"time", EXPONENTIAL("4 min")}, {"to", ORR_TEXT("a_bin")})},
        {"a_bin", &orr_sink_type}};
    OrrBuilder *builder = orr_builder_create();
    orr_set_warmup(builder, ORR_TEXT("10000 min"));
    orr_set_until(builder, ORR_TEXT(until));
    orr_add_entity(builder, &(OrrEntitySpec){0});
    size_t count = with_spare ? COUNT_OF(components) : 4;
    for (size_t i = 0; i < count; i++) {
        orr_add_component(builder, &components[reversed ? count - 1 - i : i]);
    }
    return finish_building(builder);
}

/* Ten unreliable machines with five places between neighbours make 46.017 ± 0.017 parts an hour. */
static OrrModel *ten_machine_line(void) {
    const OrrValue *time =
        ORR_MAP({"triangular", ORR_LIST(ORR_TEXT("50 s"), ORR_TEXT("60 s"), ORR_TEXT("80 s"))});
    const OrrValue *failures =
        ORR_MAP({"after", EXPONENTIAL("4 h")}, {"repair", EXPONENTIAL("10 min")});
    OrrBuilder *builder = orr_builder_create();
    orr_set_until(builder, ORR_TEXT("30 d"));
    orr_add_entity(builder, &(OrrEntitySpec){0});
    orr_add_component(
        builder, &(OrrComponentSpec){"raw", &orr_source_type, ORR_MAP({"to", ORR_TEXT("m0")})});
    orr_add_component(builder, &(OrrComponentSpec){"done", &orr_sink_type});
    for (int digit = '0'; digit <= '9'; digit++) {
        const char machine[] = {'m', (char)digit, '\0'};
        const char buffer[] = {'b', (char)digit, '\0'};
        const char next[] = {'m', (char)(digit + 1), '\0'};
        const OrrValue *fields = ORR_MAP({"time", time}, {"failures", failures},
                                         {"to", ORR_TEXT(digit == '9' ? "done" : buffer)});
        orr_add_component(builder, &(OrrComponentSpec){machine, &orr_machine_type, fields});
        if (digit == '9') break;
        fields = ORR_MAP({"capacity", ORR_TEXT("5")}, {"to", ORR_TEXT(next)});
        orr_add_component(builder, &(OrrComponentSpec){buffer, &orr_queue_type, fields});
    }
    return finish_building(builder);
}

/* These take billions of instructions, and run no code that the quick tests do not. */
static void skip_under_sanitizers(void) {
    if (SANITIZED) skip();
}

TEST(intervals_cover_the_flow_time_of_a_single_server) {
    skip_under_sanitizers();
    OrrCase cases[200];
    OrrModel *model = single_server("60000 min", false, false);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cases[i] = (OrrCase){model, {.seed = i + 1, .replications = 10}};
    }
    Trial trial = {0};
    trial_run(&trial, &(OrrStudySpec){.cases = cases, .case_count = COUNT_OF(cases)},
              (OrrStudyOptions){0});
    unsigned covered = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const OrrEstimate *estimate = estimate_of(&trial.result->cases[i], "done.flow_time");
        covered += fabs(estimate->mean - 1200) <= estimate->half_width;
    }
    assert_in_range(covered, 175, 199);
    trial_end(&trial);
    orr_model_destroy(model);
}

TEST(neither_order_nor_an_unconnected_machine_makes_any_difference) {
    OrrModel *models[] = {
        single_server("20000 min", false, false), single_server("20000 min", false, false),
        single_server("20000 min", true, false), single_server("20000 min", true, true)};
    OrrCase cases[COUNT_OF(models)];
    for (size_t i = 0; i < COUNT_OF(models); i++)
        cases[i] = (OrrCase){models[i], {.replications = 4}};
    Trial trial = {0};
    trial_run(&trial, &(OrrStudySpec){.cases = cases, .case_count = COUNT_OF(cases)},
              (OrrStudyOptions){.detail = true});
    for (size_t i = 1; i < COUNT_OF(cases); i++) {
        const OrrCaseResult *result = &trial.result->cases[i];
        size_t paired = 0;
        for (size_t metric = 0; metric < result->metric_count; metric++) {
            const char *name = result->metrics[metric].name;
            const OrrEstimate *difference = &result->differences[metric];
            bool own = !strncmp(name, "do", 2) || *name == 'l';
            if (!own || difference->count == 0 || strstr(name, "bottleneck")) continue;
            if (difference->min != 0 || difference->max != 0) fail_msg("%s differs", name);
            paired++;
        }
        assert_true(paired > 20);
    }
    trial_end(&trial);
    for (size_t i = 0; i < COUNT_OF(models); i++) orr_model_destroy(models[i]);
}

/* Successive flow times are correlated, which makes the deviation of each share below 0.015. */
TEST(the_drawn_distribution_of_flow_times_is_exponential) {
    OrrModel *model = single_server("1000000 min", false, false);
    Trial trial = {0};
    trial_run(&trial, &(OrrStudySpec){.cases = &(OrrCase){model}, .case_count = 1},
              (OrrStudyOptions){.detail = true});
    const OrrCaseResult *result = trial.result->cases;
    const OrrShape *shape = &result->account.shapes.items[0].shape;
    double count = estimate_of(result, "done.count")->mean;
    double passed = 0;
    for (size_t i = 0; i < shape->bin_count; i++) {
        passed += (double)shape->counts[i];
        double edge = shape->low + (double)(i + 1) * shape->width;
        assert_near(passed / count, 1 - exp(-edge / 1200), 0.045);
    }
    assert_true(passed + (double)shape->above == count);
    assert_near((double)shape->above / count, 0.005, 0.0005);
    trial_end(&trial);
    orr_model_destroy(model);
}

static OrrVerdict decide(const OrrModel *line, uint64_t seed, const char *requirement) {
    OrrCase base = {line, {.seed = seed, .replications = 100, .auto_replications = true}};
    Trial trial = {0};
    trial_run(&trial,
              &(OrrStudySpec){
                  .cases = &base, .case_count = 1, .requirements = {1, &(OrrLine){requirement}}},
              (OrrStudyOptions){0});
    OrrVerdict verdict = trial.result->cases[0].verdict;
    assert_true(verdict != ORR_UNDECIDED || trial.result->runs == 100);
    trial_end(&trial);
    return verdict;
}

TEST(a_bound_away_from_the_lines_throughput_is_decided) {
    if (THREADS_SANITIZED) skip(); /* quicker studies share the same between threads */
    OrrModel *line = ten_machine_line();
    assert_int_equal(decide(line, 1, "done.throughput >= 45.5 /h"), ORR_HOLDS);
    assert_int_equal(decide(line, 1, "done.throughput >= 46.5 /h"), ORR_FAILS);
    orr_model_destroy(line);
}

TEST(a_bound_on_it_stays_undecided_for_16_of_20_seeds) {
    skip_under_sanitizers();
    OrrModel *line = ten_machine_line();
    unsigned undecided = 0;
    for (uint64_t seed = 1; seed <= 20 && undecided < 16; seed++) {
        undecided += decide(line, seed, "done.throughput >= 46.02 /h") == ORR_UNDECIDED;
    }
    assert_int_equal(undecided, 16);
    orr_model_destroy(line);
}

/* An argument picks tests by a pattern. */
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_cover_the_flow_time_of_a_single_server),
        cmocka_unit_test(neither_order_nor_an_unconnected_machine_makes_any_difference),
        cmocka_unit_test(the_drawn_distribution_of_flow_times_is_exponential),
        cmocka_unit_test(a_bound_away_from_the_lines_throughput_is_decided),
        cmocka_unit_test(a_bound_on_it_stays_undecided_for_16_of_20_seeds),
    };
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
