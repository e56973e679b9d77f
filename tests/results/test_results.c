/* The files and texts made from a study's result, which is written out by hand here. */
#include "testing.h"

#include "base/array.h"

#include <orrery/results.h>
#include <orrery/text.h>

#include <glob.h>
#include <jansson.h>
#include <math.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_new_folder)

#define ODD_NAME "=1+2\",x'); DROP TABLE metrics; --"

static const OrrMetricInfo metrics[] = {{"line.wait", "s"}, {ODD_NAME, ""}};
static const OrrEstimate estimates[] = {{0.1 + 0.2, 0.125, 1e-300, 600, 2},
                                        {NAN, NAN, NAN, NAN, 0}};
static const OrrRequirement requirement = {"line.wait <= 3 min", .bound = 180};
static const OrrVerdict verdicts[] = {ORR_HOLDS, ORR_UNDECIDED};
static const OrrError broken = {ORR_ERROR_MODEL, 3, 4, "s.yaml", "not UTF-8: \xff"};
static const char *const names[] = {"offset", "mode"};
static const char *const texts[] = {"-1.5", "@home"};
static const OrrVariant base = {.seed = UINT64_MAX, .replications = 2};
static const OrrVariant variant = {2, names, texts, .seed = 1, .replications = 3};

#define CASE(settings)                                                                             \
    .variant = (settings), .completed = 2, .replications = 2, .metric_count = 2,                   \
    .metrics = metrics, .estimates = estimates, .requirement_count = 1,                            \
    .requirements = &requirement

static const OrrCaseResult cases[] = {
    {CASE(&base), .verdicts = &verdicts[0], .digest = 0xabc},
    {CASE(&variant), .verdicts = &verdicts[1], .ending = ORR_ENDED_BY_ERROR, .error = &broken}};

static const OrrStudyResult study = {.name = "Two\033[2J\nlines",
                                     .digest = 0xfedcba9876543210,
                                     .sync = ORR_SYNC_SEQUENTIAL,
                                     .workers = 1,
                                     .events = 1203344,
                                     .case_count = 2,
                                     .cases = cases};

static OrrError error;
static char text[1 << 16];

static int enter_folder(void **state) { return enter_new_folder(state, "results test"); }

static const char *contents(const char *path) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static size_t count_matches(const char *pattern) {
    glob_t found;
    size_t count = glob(pattern, GLOB_BRACE, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void assert_true_in_database(const char *condition) {
    sqlite3 *database = NULL;
    sqlite3_stmt *query = NULL;
    assert_int_equal(sqlite3_open("out/results.sqlite", &database), SQLITE_OK);
    assert_int_equal(sqlite3_prepare_v2(database, condition, -1, &query, NULL), SQLITE_OK);
    if (sqlite3_step(query) != SQLITE_ROW || !sqlite3_column_int(query, 0))
        fail_msg("%s", condition);
    sqlite3_finalize(query);
    sqlite3_close(database);
}

static OrrResults *begin(const char *path, bool replace) {
    OrrResults *results = orr_results_begin(&(OrrResultsOptions){path, replace, "A/b: 2"}, &error);
    if (!results) fail_msg("%s", error.message);
    return results;
}

static void commit(OrrResults *results) {
    assert_true(orr_results_commit(results, &study, &error));
    orr_results_destroy(results);
}

static void add_point(OrrResults *results) {
    OrrEntry point = {ORR_ENTRY_POINT, 1, 2, 0.5, "+x", .value = -3, .unit = "1/s"};
    assert_true(orr_results_add(results, &point, &error));
}

TEST(names_stay_text_and_numbers_keep_every_digit) {
    OrrResults *results = begin("out", false);
    add_point(results);
    commit(results);
    assert_string_equal(
        contents("out/metrics.csv"),
        "metric,mean,half_width,min,max,unit,replications,partial,variant,offset,mode\n"
        "line.wait,0.30000000000000004,0.125,1e-300,600,s,2,0,0,,\n"
        "\"'=1+2\"\",x'); DROP TABLE metrics; --\",,,,,,0,0,0,,\n"
        "line.wait,0.30000000000000004,0.125,1e-300,600,s,2,1,1,-1.5,'@home\n"
        "\"'=1+2\"\",x'); DROP TABLE metrics; --\",,,,,,0,1,1,-1.5,'@home\n");
    assert_string_equal(contents("out/series.csv"),
                        "series,time,value,unit,replication,variant\n'+x,0.5,-3,1/s,2,1\n");
}

TEST(the_database_has_all_of_it) {
    OrrResult *run = calloc(1, sizeof *run + 2 * sizeof(double));
    *run = (OrrResult){.ending = ORR_ENDED_EMPTY, .digest = 0xf, .metric_count = 2};
    run->metrics[0] = 7;
    run->metrics[1] = NAN;
    OrrResults *results = begin("out", false);
    OrrEntry entry = {ORR_ENTRY_RUN, 0, 1, 60, .result = run, .metrics = metrics};
    assert_true(orr_results_add(results, &entry, &error));
    free(run);
    add_point(results);
    commit(results);
    static const char *const conditions[] = {
        "SELECT user_version = 1 FROM pragma_user_version",
        "SELECT integrity_check = 'ok' FROM pragma_integrity_check",
        "SELECT digest = 'fedcba9876543210' AND events = 1203344 FROM study",
        "SELECT written LIKE '2%T%Z' FROM study",
        "SELECT seed = '18446744073709551615' AND error IS NULL FROM variants WHERE variant = 0",
        "SELECT error LIKE 's.yaml:3:4: %' AND planned = 3 FROM variants WHERE variant = 1",
        "SELECT value = '@home' FROM parameters WHERE name = 'mode'",
        "SELECT mean = 0.1 + 0.2 AND half_width = 0.125 FROM metrics WHERE name = 'line.wait'",
        "SELECT count(*) = 2 FROM metrics WHERE name LIKE '=%DROP%' AND mean IS NULL",
        "SELECT verdict = 'undecided' AND metric = 'line.wait' FROM requirements WHERE variant = 1",
        "SELECT digest = '000000000000000f' AND ending = 'no events left' FROM replications",
        "SELECT count(*) = 2 AND count(value) = 1 AND sum(value) = 7 FROM observations",
        "SELECT name = '+x' AND replication = 2 AND time = 0.5 AND value = -3 FROM series"};
    for (size_t i = 0; i < COUNT_OF(conditions); i++) assert_true_in_database(conditions[i]);
}

TEST(a_folder_appears_whole_or_not_at_all) {
    OrrResults *results = begin("out", false);
    add_point(results);
    assert_int_equal(count_matches("*"), 0);
    orr_results_destroy(results);
    assert_int_equal(count_matches("{*,.orrery*}"), 0);
    mode_t mask = umask(022);
    commit(begin("out", false));
    umask(mask);
    struct stat status;
    assert_true(stat("out", &status) == 0 && (status.st_mode & 0777) == 0755);
    assert_int_equal(count_matches("{.orrery*,out/*,out/.orrery*}"), 4);
}

TEST(of_two_runs_for_one_folder_the_first_keeps_it) {
    assert_int_equal(mkdir("empty", 0777), 0);
    static const char *const paths[] = {"new", "empty"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        OrrResults *slow = begin(paths[i], false);
        add_point(slow);
        commit(begin(paths[i], false));
        assert_false(orr_results_commit(slow, &study, &error));
        orr_results_destroy(slow);
    }
    assert_int_equal(count_matches("{.orrery*,*/.orrery*,*/series.csv}"), 0);
}

TEST(default_folders_never_collide) {
    OrrResults *results[] = {begin(NULL, false), begin(NULL, false), begin(NULL, false)};
    for (size_t i = 0; i < COUNT_OF(results); i++) commit(results[i]);
    assert_int_equal(count_matches("results/a-b-2-2*/results.sqlite"), 3);
}

TEST(replacing_touches_only_results) {
    OrrResults *first = begin("out", false);
    add_point(first);
    commit(first);
    fclose(fopen("out/notes.txt", "w"));
    assert_int_equal(symlink("out", "link"), 0);
    orr_results_destroy(begin("link", true));
    assert_int_equal(count_matches("out/*"), 6);
    commit(begin("link", true));
    assert_int_equal(count_matches("out/*"), 5);
    assert_int_equal(count_matches("out/{notes.txt,metrics.csv,results.sqlite}"), 3);

    /* Somebody else's database of that name. */
    assert_int_equal(mkdir("theirs", 0777), 0);
    fclose(fopen("theirs/results.sqlite", "w"));
    assert_null(orr_results_begin(&(OrrResultsOptions){"theirs", true}, &error));
    assert_int_equal(error.kind, ORR_ERROR_INPUT);
}

TEST(json_is_valid_whatever_the_texts) {
    FILE *stream = fmemopen(text, sizeof text, "w");
    assert_true(orr_write_json(stream, &study, &error));
    fclose(stream);
    json_t *json = json_loads(text, 0, NULL);
    const char *name = NULL;
    const char *message = NULL;
    double mean = 0;
    double offset = 0;
    assert_int_equal(json_unpack(json, "{ss s{s{sf} s{sn}} s[{s{sf} ss}]}", "scenario", &name,
                                 "metrics", "line.wait", "mean", &mean, ODD_NAME, "mean",
                                 "variants", "parameters", "offset", &offset, "error", &message),
                     0);
    assert_string_equal(name, study.name);
    assert_string_equal(message, "s.yaml:3:4: not UTF-8: ?");
    assert_true(mean == 0.1 + 0.2 && offset == -1.5);
    json_decref(json);
}

static const char *summary_of(const OrrStudyResult *result) {
    FILE *stream = fmemopen(text, sizeof text, "w");
    assert_true(orr_write_summary(stream, result, false, &error));
    fclose(stream);
    return text;
}

TEST(the_summary_uses_friendly_units) {
    assert_holds(summary_of(&study), "300 ± 125");
    assert_holds(text, " ms ");
    assert_holds(text, "1,203,344");
    assert_holds(text, "offset=-1.5, mode=@home");
    assert_null(strchr(text, '\033'));
}

TEST(the_summary_of_a_huge_study_is_short) {
    enum { MANY = 20000 };
    static OrrMetricInfo infos[MANY];
    static OrrEstimate values[MANY];
    static OrrRequirement lines[MANY];
    static OrrVerdict judged[MANY];
    static OrrCaseResult many[MANY];
    for (size_t i = 0; i < MANY; i++) {
        infos[i] = metrics[0];
        values[i] = estimates[0];
        lines[i] = requirement;
        many[i] = (OrrCaseResult){.variant = &base,
                                  .metric_count = MANY,
                                  .metrics = infos,
                                  .estimates = values,
                                  .requirement_count = MANY,
                                  .requirements = lines,
                                  .verdicts = judged};
    }
    judged[MANY - 1] = ORR_FAILS;
    assert_true(strlen(summary_of(&(OrrStudyResult){"Huge", .case_count = MANY, .cases = many})) <
                20000);
    assert_holds(text, "19,960 more metrics");
    assert_holds(text, "\n  fails  ");
}

TEST(the_profile_names_what_holds_a_run_back) {
    static const struct {
        OrrProfile profile;
        uint64_t rolled_back;
        const char *words;
    } rows[] = {
        {{.rounds = 10, .critical_path = 1000}, 0, "The model scales"},
        {{.rounds = 10, .critical_path = 800000}, 0, "more than 1.25 times as fast"},
        {{.critical_path = 600000, .busiest_count = 1, .busiest = {{"hub", 600000}}},
         0,
         "hub has 60%"},
        {{.rounds = 10, .critical_path = 1000}, 1000000, "50% of the work is undone"},
        {{.rounds = 50000, .critical_path = 1000}, 0, "only 5 events"},
        {{.rounds = 10, .critical_path = 1000, .waiting_seconds = 0.2}, 0, "each other 50%"},
        {{.rounds = 10, .critical_path = 1000, .messages = 900000}, 0, "90% of the events cross"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        OrrStudyResult run = {"Run",
                              .sync = ORR_SYNC_TIME_WARP,
                              .workers = 4,
                              .events = 1000000,
                              .first_events = 1000000,
                              .rolled_back = rows[i].rolled_back,
                              .seconds = 0.1,
                              .profiled = true,
                              .profile = rows[i].profile,
                              .case_count = 1,
                              .cases = cases};
        summary_of(&run);
        for (char *next = strchr(text, '\n'); next; next = strchr(next, '\n')) *next = ' ';
        assert_holds(text, rows[i].words);
    }
}

TEST(quantities_are_read_and_counts_written) {
    double bytes = 0;
    assert_true(orr_read_quantity("512 MB", "B", &bytes, &error) && bytes == 512e6);
    assert_true(orr_read_quantity("2GiB", "B", &bytes, &error) && bytes == 0x1p31);
    assert_false(orr_read_quantity("2 h", "B", &bytes, &error));
    assert_string_equal(orr_count_text(999).text, "999");
    assert_string_equal(orr_count_text(UINT64_MAX).text, "18,446,744,073,709,551,615");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(names_stay_text_and_numbers_keep_every_digit),
        IN_FOLDER(the_database_has_all_of_it),
        IN_FOLDER(a_folder_appears_whole_or_not_at_all),
        IN_FOLDER(of_two_runs_for_one_folder_the_first_keeps_it),
        IN_FOLDER(default_folders_never_collide),
        IN_FOLDER(replacing_touches_only_results),
        cmocka_unit_test(json_is_valid_whatever_the_texts),
        cmocka_unit_test(the_summary_uses_friendly_units),
        cmocka_unit_test(the_summary_of_a_huge_study_is_short),
        cmocka_unit_test(the_profile_names_what_holds_a_run_back),
        cmocka_unit_test(quantities_are_read_and_counts_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
