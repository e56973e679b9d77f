/* A federation gives the result of one process, also with a foreign federate. */
#include "sites.h"

static void assert_same_rows(const char *statement) {
    const char *expected = query("alone", statement);
    assert_true(strlen(expected) > 0);
    assert_true(strcmp(query("merged", statement), expected) == 0);
}

#define SHORT "--until", "30 d", "--replications", "2", "--json"

TEST(the_plants_give_the_files_of_one_process) {
    const char *file = PLANTS "plants.yaml";
    Process alone = ORRERY("run", file, SHORT, "--out", "alone");
    assert_same_result(
        ORRERY("federation", "run", file, SHORT, "--out", "merged", "--runs-at-once", "4"), alone);
    assert_string_equal(contents("merged/metrics.csv"), contents("alone/metrics.csv"));
    assert_string_equal(contents("merged/comparison.csv"), contents("alone/comparison.csv"));
    assert_same_rows("SELECT variant, station, event, count(*), max(time), max(part) FROM history "
                     "GROUP BY 1, 2, 3");
    assert_same_rows("SELECT name, count(*), sum(value) FROM levels GROUP BY 1");
    assert_same_rows("SELECT name, count(*), max(high) FROM distributions GROUP BY 1");
    assert_same_rows("SELECT count(*), sum(length(state)), max(time) FROM states");
    assert_holds(contents("merged/report.html"), "plant_b.housings.level");
}

TEST(rework_with_a_lookahead_of_one_tick_gives_the_same) {
    const char *file = SOURCE_DIR "/../shared/scenarios/rework.yaml";
    if (access(file, R_OK) != 0) skip();
#define REWORK                                                                                     \
    file, "--set", "warmup=500 min", "--until", "3000 min", "--replications", "1", "--json"
    assert_same_result(ORRERY("federation", "run", REWORK), ORRERY("run", REWORK));
}

TEST(a_scenario_without_entities_is_one_federate) {
    save("s", SHOP);
    assert_same_result(ORRERY("federation", "run", "s", "--json"), ORRERY("run", "s", "--json"));
}

TEST(two_plain_commands_with_their_own_files_both_give_the_whole) {
    copy_plants();
    OrrRti *rti = start_rti();
    Process first = SITE("plant_b", "b/federated.yaml", SHORT);
    await(&first, "Waiting for plant_a to join 'Pumps'");
    assert_holds(ORDER("status").out, "The study is waiting for plant_a.");
    Process second = finish(SITE("plant_a", "a/federated.yaml", SHORT, "--sync", "time-warp"));
    const char *whole = PLANTS "federated.yaml";
    Process alone = ORRERY("run", whole, SHORT);
    assert_same_result(finish(first), alone);
    assert_same_result(second, alone);
    assert_holds(ORDER("list").out, "There are no federations.");
    orr_rti_stop(rti);
}

TEST(a_manager_needs_no_file) {
    copy_plants();
    OrrRti *rti = start_rti();
#define BRIEF "--until", "10 d", "--replications", "1"
    Process a = SITE("plant_a", "a/federated.yaml", BRIEF, "--site-only");
    Process b = SITE("plant_b", "b/federated.yaml", BRIEF, "--site-only");
    Process manager =
        ORRERY("federation", "manage", "--federation", "Pumps", "--rti", address, "--json");
    const char *whole = PLANTS "federated.yaml";
    assert_same_result(manager, ORRERY("run", whole, BRIEF, "--json"));
    assert_string_equal(expect(0, finish(a)).out, "");
    expect(0, finish(b));
    orr_rti_stop(rti);
}

TEST(random_runs_end_where_one_process_would) {
    const char *wanted = getenv("ORRERY_MODELS");
    unsigned count = wanted ? (unsigned)strtoul(wanted, NULL, 10) : 12;
    for (unsigned seed = 1; seed <= count; seed++) {
        save_jugglers(seed);
        if (wanted) print_message("seed %u\n", seed);
        Process alone = ORRERY("run", "jugglers.yaml", "--json", "--out", "alone", "--replace");
        assert_true(alone.status < 2);
        assert_same_result(ORRERY("federation", "run", "jugglers.yaml", "--json", "--out", "merged",
                                  "--replace", "--sync", seed % 5 ? "auto" : "time-warp",
                                  "--runs-at-once", "2"),
                           alone);
        assert_same_rows("SELECT * FROM series ORDER BY 1, 2, 3, 4, 5");
    }
}

TEST(sites_run_in_parallel_inside) {
    save("troupes.yaml", JUGGLER
         "until: 5 min\nentities:\n"
         "  x: {count: 40, components: {hand: {type: juggler, to: [x.hand, y.hand], least: 9 s}}}\n"
         "  y: {count: 30, components: {hand: {type: juggler, to: [x.hand, y.hand], least: 4 "
         "s}}}\n");
    Process alone = expect(0, ORRERY("run", "troupes.yaml", "--json"));
    static const char *const modes[] = {"buckets", "breathing-warp", NULL};
    for (const char *const *sync = modes; *sync; sync++) {
        Process federated = ORRERY("federation", "run", "troupes.yaml", "--json", "--workers", "2",
                                   "--sync", *sync);
        assert_same_result(federated, alone);
        assert_string_equal(json_string_value(AT(json_of(federated), "sync")), *sync);
        assert_int_equal(json_integer_value(AT(json_of(federated), "workers")), 4);
    }
}

TEST(requirements_and_objectives_span_the_sites) {
    save("loop.yaml", LOOP "parameters: {most: 2 * $half, half: 10 s}\nreplications: auto\n"
                           "require: [b.dock.wait <= $most]\nsweep: {half: [1 s, 20 s]}\n"
                           "minimize: b.dock.length * $half / 1 s + a.road.length\n");
#define HOUR "loop.yaml", "--until", "10 min", "--set", "replications={auto: 12}", "--json"
    assert_same_result(ORRERY("federation", "run", HOUR, "--runs-at-once", "3"),
                       ORRERY("run", HOUR));
}

/* A foreign federate */

TEST(a_program_on_the_client_library_stands_in_for_plant_b) {
    copy_plants();
    expect(0, ORRERY("fom", "export", "a/federated.yaml", "--links-only"));
    OrrRti *rti = start_rti();
    Process b = start((Launch){.program = BUILD_DIR "/examples/stand-in/plant_b", .label = "b"},
                      WORDS("fom/FOM.xml", address));
    Process a = expect(0, finish(SITE("plant_a", "a/federated.yaml", "--until", "50 d",
                                      "--replications", "2", "--json")));
    expect(0, finish(b));
    const json_t *metrics = AT(json_of(a), "variants", "1", "metrics");
#define MEAN(name) number_of(AT(metrics, name, "mean"))

    /* 29 days of orders, and three lots that plant A had begun. */
    assert_true(MEAN("plant_b.housings.ordered") == 29 * 60);
    assert_true(MEAN("plant_a.plant.created") == 32 * 60);
    assert_true(MEAN("plant_b.housings.received") + MEAN("plant_b.housings.written_off") ==
                29 * 60);
    assert_true(MEAN("plant_b.housings.written_off") > 0);
    assert_true(MEAN("plant_b.housings.written_off") <= MEAN("plant_a.plant.scrapped"));
    assert_true(MEAN("plant_b.housings.lead_time") > (2 + 5 + 4) * 3600);
    orr_rti_stop(rti);
}

/* A federate of the manager's protocol alone, which says what it is told to. */
static void impersonate_b(const char *description, const Memo *memos, size_t count) {
    OrrFederationOptions options = {address, .name = "Loop"};
    Liaison liaison = {0};
    assert_true(liaison_connect(&liaison, &options) && liaison_enter(&liaison, "b", "mock") &&
                liaison_declare(&liaison, SITE_SENDS, SITE_HEARS));
    for (Memo heard = {MEMO_ROLL_CALL}; heard.kind != MEMO_FINISH;) {
        if (heard.kind == MEMO_ROLL_CALL)
            liaison_send(&liaison, &(Memo){MEMO_HELLO, "b", .content = description});
        if (heard.kind == MEMO_RUN) liaison_send(&liaison, &(Memo){MEMO_READY, "b"});
        for (size_t i = 0; heard.kind == MEMO_GO && i < count; i++)
            liaison_send(&liaison, &memos[i]);
        OrrHlaCallback callback;
        assert_true(liaison_next(&liaison, 60, &callback, &heard) && callback.kind);
    }
    liaison_close(&liaison);
}

static Process meet_b(const char *more, const Memo *memos, size_t count) {
    char description[300];
    snprintf(description, sizeof description, "{\"entities\": [\"b\"], \"protocol\": 1%s}", more);
    Process a = SITE("a", "loop.yaml", "--until", "1 min", "--json");
    impersonate_b(description, memos, count);
    return finish(a);
}

TEST(what_a_foreign_federate_gets_wrong_is_named) {
    save("loop.yaml", LOOP);
    OrrRti *rti = start_rti();
    Memo result = {MEMO_RESULT, "b", .time = 60000000000};
    Process a = expect(0, meet_b(", \"agreement\": \"version 1\\nmaths library: #0\"", &result, 1));
    assert_holds(a.err, "the maths libraries of a and b give different results");
    assert_holds(json_string_value(AT(json_of(a), "warnings", "0", "text")), "maths libraries");
    assert_holds(expect(2, meet_b(", \"protocol\": 2", NULL, 0)).err, "b speaks version 2");
    assert_holds(expect(2, meet_b(",", NULL, 0)).err, "the Hello of 'b' cannot be read");
    assert_holds(expect(2, meet_b(", \"entities\": [\"a\"]", NULL, 0)).err, "run the entity a");
    assert_holds(expect(2, meet_b(", \"metrics\": [{\"name\": \"a.x.y\"}]", NULL, 0)).err,
                 "b cannot report the metric 'a.x.y'");
    assert_holds(meet_b(", \"metrics\": [{\"name\": \"b.x.y\"}]", &result, 1).err,
                 "b has sent a wrong Result");
    Memo progress = {MEMO_PROGRESS, "b", .records = {"no journal", 10}};
    assert_holds(meet_b("", &progress, 1).err, "b has sent damaged Records");

    /* It stops the run, and cannot make it again. */
    OrrKey key = {0, .sender = 1};
    result = (Memo){MEMO_RESULT, "b", .ending = ORR_ENDED_BY_STOP};
    a = expect(0, meet_b("", (Memo[]){{MEMO_HALT, "b", .key = key}, result}, 2));
    assert_holds(a.err, "had gone on when b ended a run");
    orr_rti_stop(rti);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_plants_give_the_files_of_one_process),
        IN_FOLDER(rework_with_a_lookahead_of_one_tick_gives_the_same),
        IN_FOLDER(a_scenario_without_entities_is_one_federate),
        IN_FOLDER(two_plain_commands_with_their_own_files_both_give_the_whole),
        IN_FOLDER(a_manager_needs_no_file),
        IN_FOLDER(random_runs_end_where_one_process_would),
        IN_FOLDER(sites_run_in_parallel_inside),
        IN_FOLDER(requirements_and_objectives_span_the_sites),
        IN_FOLDER(a_program_on_the_client_library_stands_in_for_plant_b),
        IN_FOLDER(what_a_foreign_federate_gets_wrong_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
