/* Pausing, stopping, saving, replaying and watching a federation. */
#include "sites.h"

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
    assert_string_equal(listing("."), "loop.yaml saved ");
    await_kill(start((Launch){.file_size = 200, .fatal_folder = "."},
                     WORDS("federation", "save", "cut", "--rti", address)));
    assert_int_not_equal(access("cut", F_OK), 0);
    assert_holds(ORDER("status").out, "The study is running");
    kill(host.id, SIGINT);
    expect(128 + SIGINT, finish(host));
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

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(it_pauses_resumes_and_stops),
        IN_FOLDER(an_order_is_repeated_for_a_manager_that_did_not_hear_yet),
        IN_FOLDER(a_save_is_restored_by_replay_and_goes_on),
        IN_FOLDER(runs_that_began_early_are_paused_saved_stopped_and_replayed),
        IN_FOLDER(a_result_is_replayed_also_where_runs_were_made_twice),
        IN_FOLDER(commands_at_a_site_are_logged_and_replayed),
        IN_FOLDER(the_next_site_manages_if_the_first_leaves_before_the_start),
        IN_FOLDER(each_site_and_the_whole_have_a_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
