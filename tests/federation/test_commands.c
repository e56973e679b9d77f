/* Federations as a user runs them. The reference is always the same scenario in one process. */
#include "../cli/support.h"

#include "link/federation/liaison.h"

#include <orrery/rti.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLANTS SOURCE_DIR "/examples/plants/"
#define JUGGLER "models: ['" SOURCE_DIR "/tests/federation/models/juggler.c']\n"
#define BEGIN(name, ...) start((Launch){.label = (name)}, WORDS(__VA_ARGS__))
#define SITE(name, ...) BEGIN(name, "run", "--rti", address, "--federate", name, __VA_ARGS__)
#define ORDER(...) expect(0, ORRERY("federation", __VA_ARGS__, "--rti", address))

/* Parts go from a to b and back. At 200 times real time it lasts for hours. */
#define LOOP                                                                                       \
    "name: Loop\nuntil: 100 d\nentities:\n"                                                        \
    "  a:\n    components:\n"                                                                      \
    "      door: {type: source, every: {exponential: 10 s}, to: road}\n"                           \
    "      road: {type: delay, time: 5 s, to: b.dock}\n"                                           \
    "      done: {type: sink}\n"                                                                   \
    "  b:\n    components:\n"                                                                      \
    "      dock: {type: queue, to: lathe}\n"                                                       \
    "      lathe: {type: machine, time: {exponential: 5 s}, to: road}\n"                           \
    "      road: {type: delay, time: 5 s, to: a.done}\n"

static char address[64];

static OrrRti *start_rti(void) {
    OrrError error;
    OrrRti *rti = orr_rti_start(&(OrrRtiOptions){"127.0.0.1:0"}, &error);
    assert_non_null(rti);
    snprintf(address, sizeof address, "%s", orr_rti_address(rti, 0));
    return rti;
}

static void await_address(Process *process, const char *before) {
    await(process, before);
    await(process, "\n");
    const char *found = strstr(process->out, before);
    if (!found) found = strstr(process->err, before);
    assert_int_equal(sscanf(found + strlen(before), "%63s", address), 1);
}

static double number_of(const json_t *json) { return json_number_value(json); }

/* Waits until the study has come so far, and returns where it is. */
static double await_study(const char *key, double least) {
    for (int attempt = 0; attempt < 3000; attempt++, usleep(20000)) {
        const json_t *all = AT(json_of(ORDER("status", "--json")), "federations");
        const json_t *study = json_object_get(json_array_get(all, 0), "study");
        const json_t *reached = json_object_get(study, key);
        if (reached && number_of(reached) >= least) return number_of(reached);
    }
    fail_msg("the study's '%s' never came to %g", key, least);
    return 0;
}

static void assert_same_result(Process federated, Process alone) {
    static const char *const varying[] = {"run_seconds", "workers", "sync", "rolled_back"};
    expect(alone.status, federated);
    json_t *found = (json_t *)json_of(federated);
    json_t *expected = (json_t *)json_of(alone);
    for (size_t i = 0; i < COUNT_OF(varying); i++) {
        assert_int_equal(json_object_del(found, varying[i]), 0);
        json_object_del(expected, varying[i]);
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(expected, key, value) {
        if (json_equal(value, json_object_get(found, key))) continue;
        fail_msg("'%s' differs:\n%.700s\n%.700s", key, federated.out, alone.out);
    }
}

static void assert_same_rows(const char *statement) {
    const char *expected = query("alone", statement);
    assert_true(strlen(expected) > 0);
    assert_true(strcmp(query("merged", statement), expected) == 0);
}

static void copy_plant(const char *folder, const char *const *files) {
    char from[512];
    char to[512];
    mkdir(folder, 0777);
    for (; *files; files++) {
        snprintf(from, sizeof from, PLANTS "%s", *files);
        snprintf(to, sizeof to, "%s/%s", folder, *files);
        save(to, contents(from));
    }
}

static void copy_plants(void) {
    copy_plant("a", WORDS("federated.yaml", "plant-a.yaml", "routes.csv", "lathe-times.csv",
                          "work-in-progress.csv"));
    copy_plant("b", WORDS("federated.yaml", "plant-b.yaml", "orders.csv", "opening-stock.csv"));
}

/* The same result */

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

/* Three jugglers, with and without `until` and lookahead, of whom some stop or fail. */
static void save_jugglers(unsigned seed) {
    static const char *const leasts[] = {"1 ns", "1 s", "15 s"};
    static const char *const names[] = {"x", "y", "z", "x", "y"};
    bool endless = seed % 3 == 0;
    unsigned halts = seed % 4;
    FILE *file = fopen("jugglers.yaml", "we");
    fprintf(file, JUGGLER "seed: %u\nreplications: 3\n%s", seed, endless ? "" : "until: 400 s\n");
    fputs("record: {signals: [z.hand.parity, x.hand.catches], every: 7 s}\nentities:\n", file);
    for (int i = 0; i < 3; i++) {
        int at = halts > 0 && rand_r(&seed) % 3 ? 5 + rand_r(&seed) % 6 : 0;
        bool fails = halts == 2 || (halts == 3 && rand_r(&seed) % 2);
        fprintf(file,
                "  %s: {components: {hand: {type: juggler, to: [%s.hand, %s.hand], least: %s,\n"
                "                           throws: %d, %s: %d}}}\n",
                names[i], names[i + 1], names[i + 2], leasts[rand_r(&seed) % 3],
                5 + rand_r(&seed) % 30, fails ? "fail_at" : "stop_at", at);
    }
    fclose(file);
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

/* Steering */

TEST(it_pauses_resumes_and_stops) {
    save("loop.yaml", LOOP);
    Process host =
        BEGIN("host", "federation", "run", "loop.yaml", "--speed", "200", "--out", "kept");
    await_address(&host, "--rti ");
    await_study("seconds", 1);
    Process paused = ORDER("pause", "--json");
    assert_string_equal(json_string_value(AT(json_of(paused), "state")), "paused");
    double seconds = number_of(AT(json_of(paused), "seconds"));
    assert_holds(ORDER("status").out, "The study is paused at");
    assert_true(await_study("seconds", 1) == seconds);
    assert_holds(ORDER("resume").out, "The study is running");
    await_study("seconds", seconds + 30);
    assert_holds(ORDER("stop").out, "The study is stopped.");
    assert_holds(expect(128 + SIGINT, finish(host)).out, "partial");
    assert_string_equal(query("kept", "SELECT partial FROM study"), "1;");
}

TEST(an_order_is_repeated_for_a_manager_that_did_not_hear_yet) {
    OrrRti *rti = start_rti();
    Liaison manager = {0};
    assert_true(liaison_connect(&manager, &(OrrFederationOptions){address, .name = "Loop"}) &&
                liaison_enter(&manager, ORR_MANAGER_NAME, ORR_MANAGER_NAME) &&
                liaison_declare(&manager, ONE(MEMO_STATUS), ONE(MEMO_QUERY) | ONE(MEMO_PAUSE)));
    Process order = BEGIN("order", "federation", "pause", "--rti", address);
    int heard[MEMO_KIND_COUNT + 1] = {0};
    for (bool paused = false; !paused;) {
        OrrHlaCallback callback;
        Memo memo;
        assert_true(liaison_next(&manager, 60, &callback, &memo) && callback.kind);
        if (heard[memo.kind]++ == 0 || memo.kind != MEMO_QUERY) continue;
        paused = heard[MEMO_PAUSE] > 1;
        const char *status = paused ? "{\"state\": \"paused\", \"paused\": true}" : "{}";
        liaison_send(&manager, &(Memo){MEMO_STATUS, .content = status});
    }
    assert_holds(expect(0, finish(order)).out, "The study is paused");
    liaison_close(&manager);
    orr_rti_stop(rti);
}

TEST(a_save_is_restored_by_replay_and_goes_on) {
    save("loop.yaml", LOOP "replications: 2\n");
#define SAVED "loop.yaml", "--until", "1 h", "--seed", "7", "--json"
    Process host = BEGIN("host", "federation", "run", SAVED, "--speed", "200");
    await_address(&host, "--rti ");
    await_study("seconds", 20);
    assert_holds(ORDER("save", "saved").out, "The study is saved at");
    assert_holds(ORDER("status").out, "The study is running");
    assert_holds(expect(2, ORRERY("federation", "save", "saved", "--rti", address)).err, "already");
    expect(2, finish(start((Launch){.file_size = 200},
                           WORDS("federation", "save", "cut", "--rti", address))));
    kill(host.id, SIGINT);
    expect(128 + SIGINT, finish(host));
    assert_string_equal(listing("."), "loop.yaml saved ");
    assert_same_result(ORRERY("federation", "restore", "saved", "--json"), ORRERY("run", SAVED));

    char *text = (char *)contents("saved");
    char *digit = strchr(strstr(text, "\"digest\":") + strlen("\"digest\":"), '"') + 1;
    *digit = *digit == '0' ? '1' : '0';
    save("damaged", text);
    assert_holds(ORRERY("federation", "restore", "damaged", "--json").err,
                 "a: damaged:4:1: the run has the digest");
    save("loop.yaml", LOOP "replications: 3\n");
    assert_holds(expect(2, ORRERY("federation", "restore", "saved")).err, "it has changed");
    assert_holds(expect(2, ORRERY("run", "loop.yaml", "--replay", "saved")).err, "of a federation");
}

/* With short runs, all but the first are made in side federations. */
TEST(runs_that_began_early_are_paused_saved_stopped_and_replayed) {
    save("loop.yaml", LOOP "replications: 100000\n");
    Process host = BEGIN("host", "federation", "run", "loop.yaml", "--until", "1 min", "--json",
                         "--out", "kept", "--runs-at-once", "3");
    await_address(&host, "--rti ");
    await_study("run", 3);
    while (!strstr(ORDER("list").out, "Loop (side runs 3)")) continue;
    double run = number_of(AT(json_of(ORDER("pause", "--json")), "run"));
    assert_true(await_study("run", 0) == run);
    ORDER("save", "saved");
    ORDER("stop");
    assert_holds(expect(128 + SIGINT, finish(host)).out, "\"partial\": true");
    assert_holds(contents("kept/inputs.jsonl"), "\"run\": 2, \"digest\"");

    host = BEGIN("again", "federation", "restore", "saved", "--json");
    await_address(&host, "--rti ");
    await_study("run", run + 2);
    ORDER("stop");
    expect(128 + SIGINT, finish(host));
}

TEST(a_result_is_replayed_also_where_runs_were_made_twice) {
    save_jugglers(13);
    Process first = ORRERY("federation", "run", "jugglers.yaml", "--json", "--seed", "5", "--out",
                           "kept", "--runs-at-once", "2");
    assert_same_result(ORRERY("federation", "run", "jugglers.yaml", "--json", "--replay", "kept"),
                       expect(0, first));
}

/* As a page would, it breaks the lathe whenever another ten minutes have committed. */
static void meddle(void *due, OrrPilot *pilot, const OrrVoyage *voyage) {
    OrrError error;
    if (orr_run_time(voyage->run) < *(OrrTime *)due) return;
    *(OrrTime *)due += 600000000000;
    orr_pilot_command(pilot, "b.lathe.break", "{for: 1 min}", ORR_NEXT_TICK, &error);
}

TEST(commands_at_a_site_are_logged_and_replayed) {
    save("loop.yaml", LOOP);
    OrrRti *rti = start_rti();
    Process a = SITE("a", "loop.yaml", "--until", "1 h", "--json", "--out", "kept");
    OrrError error;
    OrrScenarioOptions overrides = {.until = "1 h", .federate = "b"};
    OrrPilot *pilot = orr_pilot_create(&(OrrPilotOptions){.overrides = &overrides}, &error);
    assert_true(orr_pilot_add_peer(pilot, &(OrrPeer){&(OrrTime){0}, .turn = meddle}, &error));
    OrrScenario *scenario = orr_scenario_load("loop.yaml", &overrides, &error);
    OrrStudy *study = orr_study_from_scenario(scenario, &error);
    OrrFederation *federation = orr_federation_join(
        &(OrrFederationOptions){address, .scenario = scenario, study, pilot}, &error);
    assert_true(orr_federation_serve(federation, NULL, &error));
    orr_pilot_destroy(pilot);
    orr_federation_destroy(federation);
    orr_study_destroy(study);
    orr_scenario_destroy(scenario);
    a = expect(0, finish(a));
    orr_rti_stop(rti);
    assert_true(number_of(AT(json_of(a), "metrics", "b.lathe.down", "mean")) > 0.05);
    assert_same_result(ORRERY("federation", "run", "loop.yaml", "--json", "--replay", "kept"), a);
}

TEST(the_next_site_manages_if_the_first_leaves_before_the_start) {
    save("loop.yaml", LOOP "  c: {components: {idle: {type: sink}}}\n");
    OrrRti *rti = start_rti();
#define MINUTE "loop.yaml", "--until", "1 min", "--json"
    Process a = SITE("a", MINUTE);
    await(&a, "Waiting for b, c");
    Process b = SITE("b", MINUTE);
    await(&a, "Waiting for c");
    kill(a.id, SIGINT);
    assert_string_equal(expect(128 + SIGINT, finish(a)).out, "");
    await(&b, "Waiting for a, c");
    assert_same_result(finish(SITE("c,a", MINUTE)), ORRERY("run", MINUTE));
    expect(0, finish(b));
    orr_rti_stop(rti);
}

TEST(each_site_and_the_whole_have_a_page) {
    save("loop.yaml", LOOP);
    Process host = ORRERY("federation", "run", "loop.yaml", "--until", "1 min", "--live");
    assert_true(strncmp(expect(0, host).out, "Watch it at http://127.0.0.1:", 29) == 0);
    assert_holds(host.out, "a: Watch it at http://127.0.0.1:");
    assert_holds(host.out, "b: Watch it at http://127.0.0.1:");
}

/* Faults */

#define PACED "loop.yaml", "--speed", "200", "--patience", "4s"

static void assert_partial(Process survivor, const char *folder, const char *metric) {
    char statement[200];
    snprintf(statement, sizeof statement, "SELECT mean > 0 FROM metrics WHERE name = '%s'", metric);
    expect(1, survivor);
    assert_string_equal(query(folder, "SELECT partial FROM study"), "1;");
    assert_string_equal(query(folder, statement), "1;");
}

static void end_by(Process process, int signal) {
    kill(process.id, signal);
    if (signal == SIGKILL) waitpid(process.id, NULL, 0);
}

/* The one that came first is the manager too. One that is stopped is as silent as a cut cable. */
static void lose_site(bool manager, int signal) {
    save("loop.yaml", LOOP);
    OrrRti *rti = start_rti();
    Process first = SITE("a", PACED, "--out", "a");
    await(&first, "Waiting for b");
    Process second = SITE("b", PACED, "--out", "b");
    await_study("seconds", 100);
    end_by(manager ? first : second, signal);
    Process survivor = finish(manager ? second : first);
    assert_holds(survivor.err, manager ? "the federate 'a' is lost" : "the federate 'b' is lost");
    assert_partial(survivor, manager ? "b" : "a", manager ? "b.lathe.finished" : "a.door.created");
    if (signal != SIGKILL) end_by(manager ? first : second, SIGKILL);
    orr_rti_stop(rti);
}

TEST(a_killed_site_that_manages_is_named) { lose_site(true, SIGKILL); }
TEST(a_silent_site_is_named) { lose_site(false, SIGSTOP); }

/* The new one takes the name as soon as it is free, and sooner than the manager looks. */
TEST(a_site_that_is_started_again_at_once_waits_for_the_next_study) {
    save("loop.yaml", LOOP);
    OrrRti *rti = start_rti();
    Process a = SITE("a", PACED, "--json");
    await(&a, "Waiting for b");
    Process b = SITE("b", PACED, "--json");
    await_study("seconds", 1);
    end_by(b, SIGKILL);
    b = BEGIN("again", "run", "--rti", address, "--federate", "b", MINUTE);
    assert_holds(expect(1, finish(a)).err, "the federate 'b' is lost");
    expect(0, finish(SITE("a", MINUTE)));
    assert_same_result(finish(b), ORRERY("run", MINUTE));
    orr_rti_stop(rti);
}

TEST(a_killed_rti_is_named_and_each_site_keeps_its_own) {
    save("loop.yaml", LOOP);
    Process rti = BEGIN("rti", "rti", "--listen", "127.0.0.1:0");
    await_address(&rti, "Listening on ");
    Process a = SITE("a", PACED, "--out", "a");
    Process b = SITE("b", PACED, "--out", "b");
    await_study("seconds", 100);
    end_by(rti, SIGKILL);
    a = finish(a);
    b = finish(b);
    assert_holds(a.err, address);
    assert_holds(b.err, "the RTI at");
    assert_partial(a, "a", "a.door.created");
    assert_partial(b, "b", "b.lathe.finished");
}

TEST(a_site_that_crashes_ends_the_whole) {
    save("crash.yaml",
         TROUBLE "until: 1 h\nentities:\n"
                 "  calm: {components: {c: {type: trouble, quiet: true}}}\n"
                 "  wild: {components: {c: {type: trouble, quiet: true, act: exit}}}\n");
    Process host = expect(1, ORRERY("federation", "run", "crash.yaml", "--json"));
    assert_holds(host.err, "wild.c");
    assert_holds(host.err, "the federate 'wild' is lost");
    assert_true(json_is_true(AT(json_of(host), "partial")));
}

static void assert_refused(const char *old, const char *new, const char *words) {
    copy_plants();
    char *text = (char *)contents("b/federated.yaml");
    for (char *next = strstr(text, old); *new;) *next++ = *new ++;
    save("b/federated.yaml", text);
    Process a = SITE("plant_a", "a/federated.yaml");
    assert_holds(expect(2, finish(SITE("plant_b", "b/federated.yaml"))).err, words);
    assert_holds(expect(2, finish(a)).err, words);
    assert_string_equal(listing("results"), "");
}

TEST(sites_that_differ_are_refused_at_the_start) {
    OrrRti *rti = start_rti();
    assert_refused("version: 1", "version: 2", "version is");
    assert_refused("lead_time: 2 h", "lead_time: 3 h", "link plant_a.release is");
    orr_rti_stop(rti);
}

TEST(wrong_commands_are_told_why) {
    save("loop.yaml", LOOP);
    save("shop.yaml", SHOP);
    OrrRti *rti = start_rti();
    assert_holds(expect(2, ORRERY("run", "shop.yaml", "--federate", "x")).err, "run them all as");
    assert_holds(expect(2, ORRERY("run", "loop.yaml", "--site-only")).err, "add --federate");
    assert_holds(expect(2, ORRERY("federation", "manage")).err, "which federation?");
    assert_holds(expect(2, ORRERY("federation", "pause", "--rti", address)).err, "no federation");
    assert_holds(expect(2, ORRERY("federation", "restore", "loop.yaml")).err, "not a saved");
    assert_holds(expect(2, ORRERY("federation", "resum")).err, "did you mean 'resume'");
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
        IN_FOLDER(it_pauses_resumes_and_stops),
        IN_FOLDER(an_order_is_repeated_for_a_manager_that_did_not_hear_yet),
        IN_FOLDER(a_save_is_restored_by_replay_and_goes_on),
        IN_FOLDER(runs_that_began_early_are_paused_saved_stopped_and_replayed),
        IN_FOLDER(a_result_is_replayed_also_where_runs_were_made_twice),
        IN_FOLDER(commands_at_a_site_are_logged_and_replayed),
        IN_FOLDER(the_next_site_manages_if_the_first_leaves_before_the_start),
        IN_FOLDER(each_site_and_the_whole_have_a_page),
        IN_FOLDER(a_killed_site_that_manages_is_named),
        IN_FOLDER(a_silent_site_is_named),
        IN_FOLDER(a_site_that_is_started_again_at_once_waits_for_the_next_study),
        IN_FOLDER(a_killed_rti_is_named_and_each_site_keeps_its_own),
        IN_FOLDER(a_site_that_crashes_ends_the_whole),
        IN_FOLDER(sites_that_differ_are_refused_at_the_start),
        IN_FOLDER(wrong_commands_are_told_why),
    };
    cmocka_set_test_filter(getenv("ORRERY_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
