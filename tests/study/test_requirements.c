#include "support.h"

#include "study/requirement.h"

#include <string.h>

static void assert_verdict(ClockSpec spec, uint32_t replications, const char *text,
                           OrrVerdict expected) {
    OrrModel *model = clock_model(spec);
    Trial trial = {0};
    trial_run(&trial,
              &(OrrStudySpec){.cases = &(OrrCase){model, {.replications = replications}},
                              .case_count = 1,
                              .requirements = {1, &(OrrLine){text}}},
              (OrrStudyOptions){0});
    OrrVerdict verdict = trial.result->cases[0].verdicts[0];
    if (verdict != expected) fail_msg("%s: %s", text, orr_verdict_name(verdict));
    assert_int_equal(trial.result->failed, expected == ORR_FAILS);
    trial_end(&trial);
    orr_model_destroy(model);
}

TEST(a_model_without_random_numbers_is_decided) {
    static const char *const holding[] = {"clock.value <= 90 s",
                                          "clock.value>=1.5min",
                                          "clock.value < $goal",
                                          "clock.value > $goal / 2",
                                          "clock.value ≤ 90 s",
                                          "clock.value ≥ 0",
                                          "clock.value ~ 1.5 min +- 0",
                                          "clock.value ~ 100 s +- 10%",
                                          "clock.value ~ 100 s ± 10 %",
                                          "clock.value ~ 80 s +/- 10 s",
                                          "clock.ticks ~ 0.1 * 30 +- 0",
                                          "clock.ticks > -1",
                                          "clock.value ~ $goal - 25 s +- $goal / 24"};
    static const char *const failing[] = {"clock.value < 90 s",
                                          "clock.value > 90 s",
                                          "clock.value <= 89.999 s",
                                          "clock.value >= $goal",
                                          "clock.value ~ 100 s +- 9.99%",
                                          "clock.value ~ 80 s +- 9 s",
                                          "clock.value ~ 90 s + 1 ns +- 0"};
    ClockSpec spec = {.value = "90 s"};
    for (size_t i = 0; i < COUNT_OF(holding); i++) assert_verdict(spec, 1, holding[i], ORR_HOLDS);
    for (size_t i = 0; i < COUNT_OF(failing); i++) assert_verdict(spec, 1, failing[i], ORR_FAILS);
}

TEST(one_random_replication_decides_only_a_tolerance) {
    ClockSpec spec = {.random = true};
    assert_verdict(spec, 1, "clock.value <= 1 h", ORR_UNDECIDED);
    assert_verdict(spec, 1, "clock.value >= 1 h", ORR_UNDECIDED);
    assert_verdict(spec, 1, "clock.value ~ 0.5 s +- 100%", ORR_HOLDS);
    assert_verdict(spec, 1, "clock.value ~ 1 h +- 1%", ORR_FAILS);
    assert_verdict(spec, 5, "clock.value <= 1 h", ORR_HOLDS);
    assert_verdict(spec, 5, "clock.value >= 1 h", ORR_FAILS);
}

TEST(the_whole_interval_must_lie_on_one_side) {
    OrrEstimate estimate = {.mean = 10, .half_width = 1};
    static const struct {
        double bound;
        OrrRelation relation;
        OrrVerdict verdict;
    } rows[] = {{11, ORR_AT_MOST, ORR_HOLDS},    {10.9, ORR_AT_MOST, ORR_UNDECIDED},
                {9, ORR_AT_MOST, ORR_UNDECIDED}, {8.9, ORR_AT_MOST, ORR_FAILS},
                {11, ORR_BELOW, ORR_UNDECIDED},  {9, ORR_BELOW, ORR_FAILS},
                {9, ORR_AT_LEAST, ORR_HOLDS},    {11, ORR_AT_LEAST, ORR_UNDECIDED},
                {11.1, ORR_AT_LEAST, ORR_FAILS}, {9, ORR_ABOVE, ORR_UNDECIDED},
                {10, ORR_NEAR, ORR_HOLDS},       {10.5, ORR_NEAR, ORR_FAILS}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        OrrRequirement requirement = {.relation = rows[i].relation, .bound = rows[i].bound};
        assert_int_equal(requirement_judge(&requirement, estimate.mean, estimate.half_width),
                         rows[i].verdict);
    }
}

TEST(no_value_leaves_it_undecided) {
    assert_verdict((ClockSpec){0}, 2, "clock.idle <= 1", ORR_UNDECIDED);
    assert_verdict((ClockSpec){0}, 2, "clock.idle ~ 1 +- 1", ORR_UNDECIDED);
}

TEST(a_bad_line_is_refused_at_its_place) {
    static const struct {
        const char *text;
        int column;
        const char *words;
    } rows[] = {{"clock.valeu <= 1 s", 5, "did you mean 'clock.value'"},
                {"clock.value <= 3", 20, "unit"},
                {"clock.value <= 3 km", 20, "time"},
                {"clock.ticks <= 3 s", 20, "plain number"},
                {"clock.value <= $gaol", 20, "goal"},
                {"clock.value ~ 3 s +- 1", 26, "unit"},
                {"clock.value ~ 3 s +- -1 s", 26, "negative"},
                {"clock.value ~ 3 s", 22, "needs a tolerance"},
                {"clock.value ~ 3 s +- %", 26, "missing"},
                {"clock.value <= 3 s +- 1%", 24, "only ~"},
                {"clock.value <=", 19, "missing"},
                {"clock.value == 3 s", 5, "not a requirement"},
                {"clock.value =< 3 s", 5, "not a requirement"},
                {"<= 3 s", 5, "not a requirement"},
                {"", 5, "not a requirement"}};
    OrrModel *model = clock_model((ClockSpec){0});
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        OrrError error;
        OrrStudySpec spec = {.cases = &(OrrCase){model},
                             .case_count = 1,
                             .requirements = {1, &(OrrLine){rows[i].text, {"s.yaml", 7, 5}}}};
        assert_null(orr_study_create(&spec, &error));
        assert_int_equal(error.kind, ORR_ERROR_INPUT);
        if (error.line != 7 || error.column != rows[i].column ||
            !strstr(error.message, rows[i].words)) {
            fail_msg("%s: %d:%d: %s", rows[i].text, error.line, error.column, error.message);
        }
    }
    orr_model_destroy(model);
}

TEST(a_study_fails_only_if_every_variant_does) {
    OrrModel *fast = clock_model((ClockSpec){.value = "1 s"});
    OrrModel *slow = clock_model((ClockSpec){.value = "9 s"});
    const OrrCase studies[][3] = {{{slow}, {slow}, {fast}}, {{fast}, {slow}, {slow}}};
    for (size_t i = 0; i < COUNT_OF(studies); i++) {
        Trial trial = {0};
        trial_run(&trial,
                  &(OrrStudySpec){.cases = studies[i],
                                  .case_count = 3,
                                  .requirements = {1, &(OrrLine){"clock.value <= 5 s"}}},
                  (OrrStudyOptions){0});
        assert_int_equal(trial.result->failed, i == 1);
        trial_end(&trial);
    }
    orr_model_destroy(fast);
    orr_model_destroy(slow);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_without_random_numbers_is_decided),
        cmocka_unit_test(one_random_replication_decides_only_a_tolerance),
        cmocka_unit_test(the_whole_interval_must_lie_on_one_side),
        cmocka_unit_test(no_value_leaves_it_undecided),
        cmocka_unit_test(a_bad_line_is_refused_at_its_place),
        cmocka_unit_test(a_study_fails_only_if_every_variant_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
