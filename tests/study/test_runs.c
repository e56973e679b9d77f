#include "support.h"

#include "base/hash.h"

#include <math.h>

static const OrrLine hand = {"clock.hand"};

static OrrResult *run_alone(const OrrModel *model, uint64_t seed, uint32_t replication) {
    OrrError error;
    OrrResult *result =
        orr_run(model, &(OrrRunOptions){.seed = seed, .replication = replication}, &error);
    assert_non_null(result);
    return result;
}

TEST(replication_i_is_run_i_in_every_variant) {
    OrrModel *model = clock_model((ClockSpec){.random = true});
    OrrModel *other = clock_model((ClockSpec){.random = true, .ticks = "5"});
    OrrCase cases[] = {{model, {.seed = 7, .replications = 4}},
                       {other, {.seed = 7, .replications = 4}},
                       {model, {.seed = 7}}};
    Trial trial = {0};
    trial_run(&trial, &(OrrStudySpec){.cases = cases, .case_count = 3}, (OrrStudyOptions){0});
    assert_int_equal(trial.entries.count, 9);
    assert_int_equal(trial.result->events, 4 * 3 + 4 * 5 + 3);
    for (uint32_t i = 0; i < 4; i++) {
        OrrResult *alone = run_alone(model, 7, i);
        assert_true(trial.entries.items[i].value == alone->metrics[0]);
        assert_true(trial.entries.items[4 + i].value == alone->metrics[0]);
        if (i == 0) assert_int_equal(trial.result->cases[2].digest, alone->digest);
        orr_result_destroy(alone);
    }
    trial_end(&trial);
    orr_model_destroy(model);
    orr_model_destroy(other);
}

/* Studies with output, samples, model errors and more jobs than the workers may run ahead. */
TEST(random_studies_are_the_same_on_any_workers_and_ranks) {
    OrrModel *models[] = {
        clock_model((ClockSpec){.random = true, .speaks = true, .until = "2.5 s"}),
        clock_model((ClockSpec){.random = true, .speaks = true, .ticks = "40"}),
        clock_model((ClockSpec){.random = true, .fail_above = "0.9"}),
        clock_model((ClockSpec){.ticks = "1"})};
    for (uint64_t seed = 0; seed < 4; seed++) {
        OrrCase cases[6];
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            uint64_t bits = hash_pair(seed, i);
            uint32_t replications =
                i == seed && bits % 4 != 1 ? 4500 : 1 + (uint32_t)(bits >> 8) % 30;
            cases[i] = (OrrCase){models[bits % 4],
                                 {.seed = seed, .replications = replications, .record_every = 1.5}};
        }
        OrrStudySpec spec = {.cases = cases, .case_count = COUNT_OF(cases), .signals = {1, &hand}};
        Trial trials[5] = {0};
        trial_run(&trials[0], &spec, (OrrStudyOptions){.workers = 1});
        trial_run(&trials[1], &spec, (OrrStudyOptions){.workers = 2 + (int)seed});
        int ranks = 2 + (int)(seed % 2);
        trial_run_on_ranks(&trials[2], ranks, &spec, 2);
        assert_int_equal(trials[2].result->workers, 2 * ranks);
        for (int i = 1; i < 2 + ranks; i++) {
            assert_same_results(trials[0].result, trials[i].result);
            assert_int_equal(trials[i].transcript, i <= 2 ? trials[0].transcript : 0);
        }
        for (size_t i = 0; i < COUNT_OF(trials); i++) trial_end(&trials[i]);
    }
    for (size_t i = 0; i < COUNT_OF(models); i++) orr_model_destroy(models[i]);
}

TEST(a_parallel_mode_gives_each_run_all_workers) {
    OrrModel *model = clock_model((ClockSpec){.random = true, .speaks = true, .entities = "8"});
    OrrStudySpec spec = {.cases = &(OrrCase){model, {.replications = 3, .record_every = 1}},
                         .case_count = 1,
                         .signals = {1, &(OrrLine){"clocks.clock.hand"}}};
    Trial pooled = {0};
    Trial warped = {0};
    trial_run(&pooled, &spec, (OrrStudyOptions){.workers = 4});
    trial_run(&warped, &spec, (OrrStudyOptions){.sync = ORR_SYNC_TIME_WARP, .workers = 4});
    assert_true(pooled.result->pooled && pooled.result->sync == ORR_SYNC_SEQUENTIAL);
    assert_int_equal(pooled.result->workers, 3);
    assert_true(!warped.result->pooled && warped.result->sync == ORR_SYNC_TIME_WARP);
    assert_int_equal(warped.result->workers, 4);
    assert_same_results(pooled.result, warped.result);
    assert_int_equal(pooled.transcript, warped.transcript);
    trial_end(&pooled);
    trial_end(&warped);
    orr_model_destroy(model);
}

/* These ranks cannot share a run, so any attempt at it would fail. */
TEST(one_run_of_one_entity_is_left_to_the_first_rank) {
    OrrModel *model = clock_model((ClockSpec){.random = true, .speaks = true});
    OrrStudySpec spec = {
        .cases = &(OrrCase){model, {.record_every = 1}}, .case_count = 1, .signals = {1, &hand}};
    Trial trials[4] = {0};
    trial_run(&trials[0], &spec, (OrrStudyOptions){.workers = 1});
    trial_run_on_ranks(&trials[1], 3, &spec, 2);
    assert_true(!trials[1].result->pooled && trials[1].result->workers == 1);
    assert_int_equal(trials[1].transcript, trials[0].transcript);
    assert_same_results(trials[0].result, trials[3].result);
    for (size_t i = 0; i < COUNT_OF(trials); i++) trial_end(&trials[i]);
    orr_model_destroy(model);
}

TEST(an_irreversible_model_never_runs_twice_at_once) {
    OrrModel *model = clock_model((ClockSpec){.irreversible = true});
    Trial trial = {0};
    trial_run(&trial,
              &(OrrStudySpec){.cases = &(OrrCase){model, {.replications = 9}}, .case_count = 1},
              (OrrStudyOptions){.workers = 4});
    assert_int_equal(trial.result->workers, 1);
    trial_end(&trial);
    orr_model_destroy(model);
}

static uint32_t first_failure(const OrrModel *model) {
    for (uint32_t replication = 0;; replication++) {
        OrrResult *result = run_alone(model, 0, replication);
        bool failed = result->ending == ORR_ENDED_BY_ERROR;
        orr_result_destroy(result);
        if (failed) return replication;
    }
}

TEST(a_model_error_ends_only_its_variant) {
    OrrModel *fragile = clock_model((ClockSpec){.random = true, .fail_above = "0.95"});
    OrrModel *sound = clock_model((ClockSpec){.random = true});
    OrrCase cases[] = {{fragile, {.replications = 10000000}}, {sound, {.replications = 10}}};
    Trial trial = {0};
    trial_run(&trial,
              &(OrrStudySpec){.cases = cases,
                              .case_count = 2,
                              .requirements = {1, &(OrrLine){"clock.ticks ~ 3 +- 0"}}},
              (OrrStudyOptions){.workers = 4});
    const OrrCaseResult *broken = &trial.result->cases[0];
    assert_int_equal(broken->ending, ORR_ENDED_BY_ERROR);
    assert_int_equal(broken->completed, first_failure(fragile));
    assert_non_null(strstr(broken->error->message, "the spring broke"));
    assert_int_equal(broken->verdict, ORR_UNDECIDED);
    assert_int_equal(trial.result->cases[1].completed, 10);
    assert_int_equal(trial.result->cases[1].verdict, ORR_HOLDS);
    assert_true(trial.result->failed && !trial.result->partial);
    trial_end(&trial);
    orr_model_destroy(fragile);
    orr_model_destroy(sound);
}

/* The hand stands on the whole seconds that have passed, up to its last tick. */
static void assert_samples(ClockSpec clock, double every, size_t count, double last_tick) {
    OrrModel *model = clock_model(clock);
    Trial trial = {0};
    trial_run(&trial,
              &(OrrStudySpec){.cases = &(OrrCase){model, {.record_every = every}},
                              .case_count = 1,
                              .signals = {1, &hand}},
              (OrrStudyOptions){0});
    assert_int_equal(trial.entries.count, count + 1);
    for (size_t i = 0; i < count; i++) {
        const OrrEntry *entry = &trial.entries.items[i];
        assert_true(entry->kind == ORR_ENTRY_POINT && entry->time == (double)i * every);
        assert_true(entry->value == fmin(floor(entry->time), last_tick));
    }
    OrrResult *alone = run_alone(model, 0, 0);
    assert_int_equal(trial.result->digest, alone->digest);
    assert_int_equal(trial.result->cases[0].ending, alone->ending);
    assert_true(trial.result->cases[0].time == (double)alone->time / 1e9);
    orr_result_destroy(alone);
    trial_end(&trial);
    orr_model_destroy(model);
}

TEST(sampling_follows_a_grid_and_changes_nothing) {
    assert_samples((ClockSpec){.ticks = "9", .until = "4 s"}, 0.5, 9, 9);
    assert_samples((ClockSpec){.ticks = "9", .until = "4.9 s"}, 2, 3, 9);
    assert_samples((ClockSpec){.ticks = "3", .until = "10 s"}, 1, 11, 3);
    assert_samples((ClockSpec){.ticks = "5"}, 2, 3, 5);
    assert_samples((ClockSpec){.ticks = "6"}, 2, 4, 6);
    assert_samples((ClockSpec){.ticks = "6"}, 100, 1, 6);
    assert_samples((ClockSpec){.ticks = "5000"}, 0.5, 10001, 5000);
    assert_samples((ClockSpec){.ticks = "5", .until = "1 h", .fail_above = "-1"}, 2, 3, 5);
}

TEST(a_grid_that_cannot_be_kept_is_refused) {
    OrrModel *model = clock_model((ClockSpec){.until = "1 d"});
    OrrCase base = {model, {.replications = 1000, .record_every = 1}};
    OrrStudySpec spec = {.cases = &base, .case_count = 1, .signals = {1, &hand}};
    OrrError error;
    assert_null(orr_study_create(&spec, &error));
    assert_non_null(strstr(error.message, "86401000 samples"));
    base.variant.record_every = 1e-10;
    assert_null(orr_study_create(&spec, &error));
    assert_non_null(strstr(error.message, "one tick"));
    orr_model_destroy(model);
}

/* The second case's share is small because the first, which fails at once, has planned so many. */
TEST(a_run_without_until_samples_only_its_share) {
    OrrModel *broken = clock_model((ClockSpec){.ticks = "1", .fail_above = "-1"});
    OrrModel *model = clock_model((ClockSpec){.ticks = "100"});
    OrrCase cases[] = {{broken, {.replications = ORR_MAX_SAMPLES / 10 - 1, .record_every = 5}},
                       {model, {.record_every = 1}}};
    Trial trial = {0};
    trial_run(&trial, &(OrrStudySpec){.cases = cases, .case_count = 2, .signals = {1, &hand}},
              (OrrStudyOptions){0});
    assert_true(trial.result->series_cut);
    assert_int_equal(trial.entries.count, 2 + 10 + 1);
    assert_true(estimate_of(&trial.result->cases[1], "clock.ticks")->mean == 100);
    trial_end(&trial);
    orr_model_destroy(broken);
    orr_model_destroy(model);
}

TEST(an_interrupted_run_keeps_what_it_has_committed) {
    OrrModel *model = clock_model((ClockSpec){.ticks = "9e9"});
    OrrCase cases[] = {{model}, {model, {.replications = 3}}, {model}};
    for (size_t count = 1; count <= 3; count += 2) {
        Trial trial = {.interrupt_after = 1};
        trial_run(&trial, &(OrrStudySpec){.cases = cases, .case_count = count},
                  (OrrStudyOptions){.workers = 2});
        const OrrCaseResult *base = &trial.result->cases[0];
        assert_true(trial.result->partial && !trial.result->failed);
        assert_true(base->completed == 0 && base->replications == 1);
        assert_true(estimate_of(base, "clock.ticks")->mean == floor(base->time));
        if (count == 3) assert_int_equal(trial.result->cases[2].replications, 0);
        assert_int_equal(trial.result->cases[count - 1].ending, ORR_ENDED_INTERRUPTED);
        trial_end(&trial);
    }
    orr_model_destroy(model);
}

TEST(an_interrupted_study_equals_a_shorter_one) {
    OrrModel *model = clock_model((ClockSpec){.ticks = "1000", .random = true});
    OrrCase base = {model, {.replications = 10000000}};
    OrrStudySpec spec = {.cases = &base, .case_count = 1};
    Trial ranks[2] = {{0}, {.interrupt_after = 100000}};
    trial_run_on_ranks(ranks, 2, &spec, 1);
    assert_same_results(ranks[0].result, ranks[1].result);
    assert_true(ranks[0].result->partial);
    base.variant.replications = ranks[0].result->cases[0].completed;
    if (base.variant.replications > 0) {
        Trial shorter = {0};
        trial_run(&shorter, &spec, (OrrStudyOptions){0});
        assert_int_equal(shorter.result->digest, ranks[0].result->digest);
        trial_end(&shorter);
    }
    trial_end(&ranks[0]);
    trial_end(&ranks[1]);
    orr_model_destroy(model);
}

static void count_entry(void *user, const OrrEntry *entry) {
    uint64_t *counts = user;
    if (counts[entry->replication + 1] == 0) counts[entry->replication]++;
}

/* The later replications have more to say than is ever held back for them. */
TEST(much_output_comes_whole_and_in_order) {
    OrrModel *model = clock_model((ClockSpec){.ticks = "50000", .speaks = true});
    OrrError error;
    OrrStudy *study = orr_study_create(
        &(OrrStudySpec){.cases = &(OrrCase){model, {.replications = 3}}, .case_count = 1}, &error);
    uint64_t counts[4] = {0};
    OrrStudyOptions options = {.workers = 3, .user = counts, .on_entry = count_entry};
    OrrStudyResult *result = orr_study_run(study, &options, &error);
    assert_non_null(result);
    for (int i = 0; i < 3; i++) assert_int_equal(counts[i], 2 * 50000 + 1);
    orr_study_result_destroy(result);
    orr_study_destroy(study);
    orr_model_destroy(model);
}

TEST(a_run_that_cannot_start_fails_the_study) {
    OrrModel *model = clock_model((ClockSpec){.entities = "100000"});
    OrrError error;
    OrrStudy *study = orr_study_create(
        &(OrrStudySpec){.cases = &(OrrCase){model, {.replications = 50}}, .case_count = 1}, &error);
    assert_null(orr_study_run(study, &(OrrStudyOptions){.workers = 2, .memory = 1000000}, &error));
    assert_int_equal(error.kind, ORR_ERROR_SYSTEM);
    assert_non_null(strstr(error.message, "fewer workers"));
    assert_null(orr_study_run(study, &(OrrStudyOptions){.workers = -1}, &error));
    assert_int_equal(error.kind, ORR_ERROR_INPUT);
    orr_study_destroy(study);
    orr_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replication_i_is_run_i_in_every_variant),
        cmocka_unit_test(random_studies_are_the_same_on_any_workers_and_ranks),
        cmocka_unit_test(a_parallel_mode_gives_each_run_all_workers),
        cmocka_unit_test(one_run_of_one_entity_is_left_to_the_first_rank),
        cmocka_unit_test(an_irreversible_model_never_runs_twice_at_once),
        cmocka_unit_test(a_model_error_ends_only_its_variant),
        cmocka_unit_test(sampling_follows_a_grid_and_changes_nothing),
        cmocka_unit_test(a_grid_that_cannot_be_kept_is_refused),
        cmocka_unit_test(a_run_without_until_samples_only_its_share),
        cmocka_unit_test(an_interrupted_run_keeps_what_it_has_committed),
        cmocka_unit_test(an_interrupted_study_equals_a_shorter_one),
        cmocka_unit_test(much_output_comes_whole_and_in_order),
        cmocka_unit_test(a_run_that_cannot_start_fails_the_study),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
