#include "support.h"

#include "study/interval.h"

#include <math.h>

static OrrEstimate estimate_from(const double *values, size_t count) {
    Sample sample = {0};
    for (size_t i = 0; i < count; i++) sample_add(&sample, values[i]);
    return sample_estimate(&sample, &(StudentTable){0});
}

#define ESTIMATE(...) estimate_from((double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

/* From integrating the density with mpmath. */
TEST(quantiles_match_the_distribution) {
    static const struct {
        uint32_t degrees;
        double quantile;
    } known[] = {{1, 12.7062047361747},    {2, 4.302652729749464},    {3, 3.18244630528371},
                 {4, 2.776445105197794},   {9, 2.262157162798206},    {19, 2.09302405440831},
                 {30, 2.042272456301238},  {100, 1.983971518523552},  {255, 1.969310569849875},
                 {256, 1.969273889655688}, {1000, 1.962339080826408}, {1000000, 1.959966356814107}};
    StudentTable table = {0};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        assert_near(student_quantile(&table, known[i].degrees), known[i].quantile, 1e-11);
    }
}

TEST(case_s1) {
    OrrEstimate base = ESTIMATE(45.2, 46.1, 45.8, 46.5, 45.4);
    assert_near(base.mean, 45.8, 5e-5);
    assert_near(base.half_width, 0.6511, 5e-5);
    assert_true(base.min == 45.2 && base.max == 46.5);
    OrrEstimate variant = ESTIMATE(45.9, 46.7, 46.6, 47.1, 46.2);
    assert_near(variant.mean, 46.5, 5e-5);
    assert_near(variant.half_width, 0.5757, 5e-5);
    OrrEstimate paired = ESTIMATE(45.9 - 45.2, 46.7 - 46.1, 46.6 - 45.8, 47.1 - 46.5, 46.2 - 45.4);
    assert_near(paired.mean, 0.7, 5e-5);
    assert_near(paired.half_width, 0.1242, 5e-5);
}

TEST(a_large_offset_costs_no_precision) {
    OrrEstimate far = ESTIMATE(1e15 + 1, 1e15 + 2, 1e15 + 3);
    assert_true(far.mean == 1e15 + 2);
    assert_near(far.half_width, 4.302652729749464 / sqrt(3), 1e-11);
}

TEST(equal_values_are_their_own_mean) {
    OrrEstimate same = ESTIMATE(0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1);
    assert_true(same.mean == 0.1 && same.half_width == 0);
}

TEST(nan_is_no_value) {
    OrrEstimate some = ESTIMATE(NAN, 1, NAN, 3);
    assert_true(some.count == 2 && some.mean == 2 && some.min == 1 && some.max == 3);
    OrrEstimate one = ESTIMATE(NAN, 5);
    assert_true(one.mean == 5 && isnan(one.half_width));
    OrrEstimate none = ESTIMATE(NAN, NAN);
    assert_true(none.count == 0 && isnan(none.mean) && isnan(none.min) && isnan(none.max));
    assert_true(ESTIMATE(INFINITY, 1).mean == INFINITY);
}

/* The mean of 20 uniform draws is close enough to normal. Of 400 intervals 380 should cover it,
 * with a deviation of 4.4. */
TEST(intervals_cover_the_true_mean) {
    OrrCase cases[400];
    OrrModel *model = clock_model((ClockSpec){.ticks = "1", .random = true});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cases[i] = (OrrCase){model, {.seed = i, .replications = 20}};
    }
    Trial trial = {0};
    trial_run(&trial, &(OrrStudySpec){.cases = cases, .case_count = COUNT_OF(cases)},
              (OrrStudyOptions){0});
    unsigned covered = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const OrrEstimate *estimate = estimate_of(&trial.result->cases[i], "clock.value");
        covered += fabs(estimate->mean - 0.5) <= estimate->half_width;
    }
    assert_in_range(covered, 364, 394);
    trial_end(&trial);
    orr_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_match_the_distribution),
        cmocka_unit_test(case_s1),
        cmocka_unit_test(a_large_offset_costs_no_precision),
        cmocka_unit_test(equal_values_are_their_own_mean),
        cmocka_unit_test(nan_is_no_value),
        cmocka_unit_test(intervals_cover_the_true_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
