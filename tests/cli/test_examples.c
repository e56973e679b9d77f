/* Every example passes the check, and gives one digest in every mode, on threads and on ranks. */
#include "support.h"

#include <orrery/study.h>

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SHARED SOURCE_DIR "/../shared/scenarios/"

typedef struct Example {
    const char *path;
    char until[48];
    bool has_lookahead;
    bool is_one_entity;
    const char *one; /* the sequential digest of one replication */
    const char *four;
} Example;

/* A shortened example need not meet its requirements. */
static const char *digest_on(const Example *example, const char *ranks, const char *replications,
                             OrrSync sync, const char *workers) {
    Process process = finish(
        start((Launch){.ranks = ranks},
              WORDS("run", example->path, "--json", example->until, "--sync", orr_sync_name(sync),
                    "--replications", replications, "--workers", workers, "--offline")));
    assert_in_range(process.status, 0, 1);
    const json_t *json = json_of(process);
    assert_null(json_object_get(json, "error"));
    assert_true(json_integer_value(AT(json, "events")) > 0);
    return json_string_value(AT(json, "digest"));
}

/* A tenth of what a check runs, and in any case beyond the warm-up. */
static Example shorten(const char *path) {
    OrrError error;
    setenv("XDG_CACHE_HOME", BUILD_DIR "/cache", 1);
    OrrScenario *scenario = orr_scenario_load(path, NULL, &error);
    if (!scenario) fail_msg("%s: %s", path, error.message);
    OrrModel *model = orr_scenario_build(scenario, orr_scenario_base(scenario), &error);
    OrrStudy *study = orr_study_from_scenario(scenario, &error);
    OrrCheck *check = study ? orr_study_check(study, NULL, &error) : NULL;
    Example example = {.path = path, .has_lookahead = orr_model_lookahead(model) > 0};
    example.is_one_entity = orr_model_entity_count(model) == 1;
    double warmup = (double)orr_model_warmup(model) / orr_model_ticks_per_second(model);
    assert_non_null(check);
    snprintf(example.until, sizeof example.until, "--until=%.6gs",
             fmax(check ? check->time / 10 : 0, 1.1 * warmup));
    orr_check_destroy(check);
    orr_study_destroy(study);
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
    example.one = digest_on(&example, NULL, "1", ORR_SYNC_SEQUENTIAL, "1");
    example.four = digest_on(&example, NULL, "4", ORR_SYNC_SEQUENTIAL, "1");
    return example;
}

static void compare_mode(const Example *example, const char *ranks, const char *workers,
                         OrrSync sync) {
    if (strcmp(digest_on(example, ranks, "1", sync, workers), example->one) == 0) return;
    fail_msg("%s %s differs in %s on %s ranks of %s workers", example->path, example->until,
             orr_sync_name(sync), ranks ? ranks : "no", workers);
}

/* One entity gives the engines nothing to differ in, so one of them stands for all. So it does for
 * a sanitizer, which sees the others in their own tests. */
static void compare_modes(const Example *example, const char *ranks, const char *const *workers) {
    for (; *workers; workers++) {
        assert_string_equal(digest_on(example, ranks, "4", ORR_SYNC_AUTO, *workers), example->four);
        for (OrrSync sync = ORR_SYNC_AUTO; sync < ORR_SYNC_COUNT; sync++) {
            if (sync == ORR_SYNC_SEQUENTIAL) continue;
            if ((SANITIZED || example->is_one_entity) && sync != ORR_SYNC_TIME_WARP) continue;
            if (sync == ORR_SYNC_BUCKETS && !example->has_lookahead) continue;
            compare_mode(example, ranks, *workers, sync);
        }
    }
}

static void for_each_example(void (*test)(const Example *example)) {
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/examples/*/*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Example example = shorten(found.gl_pathv[i]);
        test(&example);
    }
    globfree(&found);
}

/* A sanitizer would see nothing new in a second check, or in further layouts of the same modes. */
static void test_on_threads(const Example *example) {
    if (!SANITIZED) assert_holds(expect(0, ORRERY("check", example->path)).out, "Passed");
    bool several = !SANITIZED && !example->is_one_entity;
    compare_modes(example, NULL, several ? WORDS("2", "3", "4") : WORDS("3"));
}

/* More ranks than cores are slow to start, so one mode stands for all there. */
static void test_on_ranks(const Example *example) {
    compare_modes(example, "2", WORDS("2"));
    if (!example->is_one_entity) compare_mode(example, "3", "1", ORR_SYNC_BREATHING_WARP);
}

TEST(examples_agree_on_threads) { for_each_example(test_on_threads); }

TEST(examples_agree_on_ranks) {
    if (SANITIZED) skip(); /* smaller tests take it through MPI */
    need_mpi();
    for_each_example(test_on_ranks);
}

TEST(the_reference_scenarios_pass_unchanged) {
    if (access(SHARED, F_OK) != 0) {
        print_message("skipped: %s is absent\n", SHARED);
        skip();
    }
    if (SANITIZED) skip(); /* the examples take it through the same code */
    static const char *const paths[] = {SHARED "bank.yaml", SHARED "line.yaml",
                                        SHARED "rework.yaml"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const json_t *lines =
            AT(json_of(expect(0, ORRERY("run", paths[i], "--json"))), "requirements");
        assert_true(json_array_size(lines) > 0);
        for (size_t line = 0; line < json_array_size(lines); line++) {
            const json_t *verdict = AT(json_array_get(lines, line), "verdict");
            assert_string_equal(json_string_value(verdict), "holds");
        }
    }
    Example rework = shorten(SHARED "rework.yaml");
    test_on_threads(&rework);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(examples_agree_on_threads),
        IN_FOLDER(examples_agree_on_ranks),
        IN_FOLDER(the_reference_scenarios_pass_unchanged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
