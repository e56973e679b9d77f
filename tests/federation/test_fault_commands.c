/* Federates and RTIs that come late, die or differ. */
#include "sites.h"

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

TEST(sites_may_be_started_just_before_their_rti) {
    save("loop.yaml", LOOP);
    Process whole = ORRERY("run", MINUTE);
    orr_rti_stop(start_rti());
    Process a = SITE("a", MINUTE);
    Process b = SITE("b", MINUTE);
    usleep(100000); /* for them to try; slower ones find it there, and pass too */
    OrrRti *rti = orr_rti_start(&(OrrRtiOptions){address}, &(OrrError){0});
    assert_non_null(rti);
    assert_same_result(finish(a), whole);
    expect(0, finish(b));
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
    assert_holds(expect(2, ORRERY("federation", "restore", "loop.yaml")).err,
                 "not an input log or a save");
    assert_holds(expect(2, ORRERY("federation", "resum")).err, "did you mean 'resume'");
    orr_rti_stop(rti);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_killed_site_that_manages_is_named),
        IN_FOLDER(a_silent_site_is_named),
        IN_FOLDER(a_site_that_is_started_again_at_once_waits_for_the_next_study),
        IN_FOLDER(sites_may_be_started_just_before_their_rti),
        IN_FOLDER(a_killed_rti_is_named_and_each_site_keeps_its_own),
        IN_FOLDER(a_site_that_crashes_ends_the_whole),
        IN_FOLDER(sites_that_differ_are_refused_at_the_start),
        IN_FOLDER(wrong_commands_are_told_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
