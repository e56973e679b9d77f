/* Paired differences, the cheapest case, and `replications: auto`. */
#include "support.h"

#include "study/reduction.h"

#include <math.h>

#define ONE_TICK .ticks = "1", .random = true

static const OrrEstimate *difference_of(const OrrCaseResult *result, const char *metric) {
    return &result->differences[estimate_of(result, metric) - result->estimates];
}

TEST(case_s1_is_decided_by_its_pairs) {
    static const double values[2][5] = {{45.2, 46.1, 45.8, 46.5, 45.4},
                                        {45.9, 46.7, 46.6, 47.1, 46.2}};
    Case plan = {.variant.replications = 5, .ticks_per_second = 1, .metric_count = 1};
    Store store = {0};
    Reduction reduction = {0};
    const OrrStudy study = {.case_count = 2, .most_metrics = 1};
    assert_true(reduction_start(&reduction, &study, &store));
    OrrResult *run = store_allocate(&store, 1, sizeof *run + sizeof(double));
    *run = (OrrResult){.random = true, .metric_count = 1};
    OrrCaseResult results[2];
    for (size_t i = 0; i < 2; i++) {
        reduction_open(&reduction, &plan, &results[i]);
        for (size_t k = 0; k < 5; k++) {
            run->metrics[0] = values[i][k];
            assert_int_equal(reduction_add(&reduction, run, NAN), k < 4);
        }
        reduction_close(&reduction);
    }
    assert_null(results[0].differences);
    assert_near(results[1].differences[0].mean, 0.7, 5e-5);
    assert_near(results[1].differences[0].half_width, 0.1242, 5e-5);
    reduction_end(&reduction);
    region_free(&store.region);
}

TEST(differences_pair_the_replications_and_metrics_that_both_have) {
    OrrModel *models[] = {clock_model((ClockSpec){ONE_TICK}),
                          clock_model((ClockSpec){ONE_TICK, .value = "0.001 s"}),
                          clock_model((ClockSpec){ONE_TICK, .entities = "2"})};
    OrrCase cases[] = {{models[0], {.replications = 8}},
                       {models[0], {.replications = 8}},
                       {models[2], {.replications = 8}},
                       {models[1], {.replications = 20}}};
    Trial trial = {0};
    trial_run(&trial, &(OrrStudySpec){.cases = cases, .case_count = COUNT_OF(cases)},
              (OrrStudyOptions){0});
    const OrrCaseResult *results = trial.result->cases;
    const OrrEstimate *same = difference_of(&results[1], "clock.value");
    assert_true(same->count == 8 && same->min == 0 && same->max == 0 && same->half_width == 0);
    assert_int_equal(difference_of(&results[2], "clocks.clock.value")->count, 0);
    const OrrEstimate *shifted = difference_of(&results[3], "clock.value");
    assert_int_equal(shifted->count, 8);
    assert_near(shifted->mean, 0.001, 1e-15);
    assert_near(shifted->half_width, 0, 1e-15);
    assert_null(trial.result->objective);
    assert_null(trial.result->recommended);
    trial_end(&trial);
    for (size_t i = 0; i < COUNT_OF(models); i++) orr_model_destroy(models[i]);
}

typedef struct Contest {
    const char *requirement;
    const char *values[3];
    int recommended; /* or -1 */
    int rival;       /* or -1 */
} Contest;

/* Each value is a uniform draw above the one given, and is itself minimised. */
TEST(the_cheapest_case_is_decided_only_if_none_may_beat_it) {
    static const Contest contests[] = {{"clock.value >= 5 s", {"0", "10.001 s", "10 s"}, 2, -1},
                                       {"clock.value >= 5 s", {"6 s", "6 s", "7 s"}, 0, -1},
                                       {"clock.value >= 5 s", {"0", "1 s", "2 s"}, -1, -1},
                                       {"clock.value >= 5 s", {"0", "4.5 s", "9 s"}, 2, 1},
                                       {"clock.value <= 5 s", {"9 s", "4.5 s", "1 s"}, 2, -1}};
    for (const Contest *contest = contests; contest < contests + COUNT_OF(contests); contest++) {
        OrrModel *models[3];
        OrrCase cases[3];
        for (size_t i = 0; i < 3; i++) {
            models[i] = clock_model((ClockSpec){ONE_TICK, .value = contest->values[i]});
            cases[i] = (OrrCase){models[i], {.replications = 10}};
        }
        Trial trial = {0};
        trial_run(&trial,
                  &(OrrStudySpec){.cases = cases,
                                  .case_count = 3,
                                  .requirements = {1, &(OrrLine){contest->requirement}},
                                  .objective = {"clock.value"}},
                  (OrrStudyOptions){0});
        const OrrStudyResult *study = trial.result;
        assert_string_equal(study->objective_unit, "s");
        assert_ptr_equal(study->recommended,
                         contest->recommended < 0 ? NULL : study->cases + contest->recommended);
        assert_int_equal(study->decided, contest->recommended >= 0 && contest->rival < 0);
        for (int i = 0; i < 3; i++) assert_int_equal(study->cases[i].rival, i == contest->rival);
        trial_end(&trial);
        for (size_t i = 0; i < 3; i++) orr_model_destroy(models[i]);
    }
}

/* The rule itself: the likelihood ratio, worked out directly, reaches 20 at the interval's end. */
TEST(the_anytime_interval_ends_where_the_evidence_is_twenty_to_one) {
    static const double values[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};
    Sample sample = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        sample_add(&sample, values[i]);
        double count = (double)i + 1;
        double end = sample_mean(&sample) + sample_anytime_half_width(&sample);
        assert_int_equal(isnan(end) != 0, count < 5);
        double sum = 0;
        double squares = 0;
        for (size_t k = 0; k <= i; k++) {
            sum += values[k] - end;
            squares += (values[k] - end) * (values[k] - end);
        }
        double ratio = pow(1 - sum * sum / ((count + 1) * squares), -count / 2) / sqrt(count + 1);
        if (count >= 5) assert_near(ratio, 20, 1e-9);
    }
}

static OrrVariant until_decided(uint64_t seed) {
    return (OrrVariant){.seed = seed, .replications = 100, .auto_replications = true};
}

/* With the mean on the bound any verdict is false. 5% of 600 are 30, with a deviation of 5.3; an
 * ordinary interval, looked at as often, would give about 170. */
TEST(repeated_looks_give_few_false_verdicts) {
    if (THREADS_SANITIZED) skip(); /* the next test shares the same between threads */
    OrrCase cases[600];
    OrrModel *model = clock_model((ClockSpec){ONE_TICK});
    for (size_t i = 0; i < COUNT_OF(cases); i++) cases[i] = (OrrCase){model, until_decided(i)};
    Trial trial = {0};
    trial_run(&trial,
              &(OrrStudySpec){.cases = cases,
                              .case_count = COUNT_OF(cases),
                              .requirements = {1, &(OrrLine){"clock.value >= 0.5 s"}}},
              (OrrStudyOptions){0});
    unsigned decided = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const OrrCaseResult *result = &trial.result->cases[i];
        decided += result->verdict != ORR_UNDECIDED;
        if (result->verdict == ORR_UNDECIDED) assert_int_equal(result->replications, 100);
    }
    assert_in_range(decided, 0, 46);
    trial_end(&trial);
    orr_model_destroy(model);
}

TEST(auto_stops_at_the_same_replication_on_any_workers_and_ranks) {
    OrrModel *models[] = {clock_model((ClockSpec){.value = "2 s"}),
                          clock_model((ClockSpec){ONE_TICK}),
                          clock_model((ClockSpec){ONE_TICK, .value = "5 s"}),
                          clock_model((ClockSpec){ONE_TICK, .value = "0.4 s"})};
    OrrCase cases[COUNT_OF(models)];
    for (size_t i = 0; i < COUNT_OF(models); i++) cases[i] = (OrrCase){models[i], until_decided(1)};
    const OrrLine lines[] = {{"clock.value >= 0.7 s"}, {"clock.value ~ 0.9 s +- 0.2 s"}};
    OrrStudySpec spec = {.cases = cases, .case_count = COUNT_OF(cases), .requirements = {2, lines}};
    Trial trials[6] = {0};
    trial_run(&trials[0], &spec, (OrrStudyOptions){.workers = 1});
    trial_run(&trials[1], &spec, (OrrStudyOptions){.workers = 3});
    trial_run(&trials[2], &spec, (OrrStudyOptions){.sync = ORR_SYNC_TIME_WARP, .workers = 2});
    trial_run_on_ranks(&trials[3], 3, &spec, 2);
    const OrrCaseResult *results = trials[0].result->cases;
    assert_int_equal(results[0].replications, 1);
    assert_true(results[1].verdicts[0] == ORR_FAILS && results[1].verdicts[1] == ORR_FAILS);
    assert_int_equal(results[2].replications, ORR_LEAST_AUTO_REPLICATIONS);
    assert_int_equal(results[3].verdict, ORR_HOLDS);
    assert_in_range(results[3].replications, ORR_LEAST_AUTO_REPLICATIONS + 1, 99);

    /* The base case draws nothing, so its one replication pairs with all. */
    assert_int_equal(difference_of(&results[3], "clock.value")->count, results[3].replications);
    assert_false(trials[0].result->partial);
    for (size_t i = 1; i < COUNT_OF(trials); i++) {
        assert_same_results(trials[0].result, trials[i].result);
        if (i <= 3) assert_int_equal(trials[i].transcript, trials[0].transcript);
    }
    for (size_t i = 0; i < COUNT_OF(trials); i++) trial_end(&trials[i]);
    for (size_t i = 0; i < COUNT_OF(models); i++) orr_model_destroy(models[i]);
}

/* The values are the whole numbers from 1, so each is its own rank. */
TEST(a_sketch_is_exact_while_it_can_be_and_then_within_three_percent) {
    static const uint64_t counts[] = {1, 7, MOST_CLUSTERS, 101, 1009, 100003};
    static const uint64_t strides[] = {1, 37, 61813};
    for (size_t i = 0; i < COUNT_OF(counts) * COUNT_OF(strides); i++) {
        uint64_t count = counts[i / COUNT_OF(strides)];
        Cluster clusters[MOST_CLUSTERS + 1];
        Sketch sketch = {clusters, MOST_CLUSTERS};
        for (uint64_t k = 0; k < count; k++) {
            sketch_add(&sketch, (double)(k * strides[i % COUNT_OF(strides)] % count + 1));
        }
        for (uint64_t rank = 1; rank <= count; rank += count / 50 + 1) {
            assert_near(sketch_value(&sketch, rank), (double)rank,
                        count <= MOST_CLUSTERS ? 0 : 0.03 * (double)count);
        }
        assert_true(isnan(sketch_value(&sketch, count + 1)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_s1_is_decided_by_its_pairs),
        cmocka_unit_test(differences_pair_the_replications_and_metrics_that_both_have),
        cmocka_unit_test(the_cheapest_case_is_decided_only_if_none_may_beat_it),
        cmocka_unit_test(the_anytime_interval_ends_where_the_evidence_is_twenty_to_one),
        cmocka_unit_test(repeated_looks_give_few_false_verdicts),
        cmocka_unit_test(auto_stops_at_the_same_replication_on_any_workers_and_ranks),
        cmocka_unit_test(a_sketch_is_exact_while_it_can_be_and_then_within_three_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
