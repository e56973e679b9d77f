/* A kill or a full disk never damages what was written earlier. */
#include "support.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILES "comparison.csv metrics.csv report.html results.sqlite "
#define WITH_VARIANT SHOP "variants: {slow: {work: 40 s}}\n"
#define PDU "{\"type\": \"Fire\"}\n"

static void await_file(const char *pattern) {
    for (int step = 0; step < 12000; step++) {
        glob_t found;
        int failure = glob(pattern, 0, NULL, &found);
        globfree(&found);
        if (!failure) return;
        usleep(10000);
    }
    fail_msg("%s never came", pattern);
}

static Process start_endless_run(void) {
    Process run = start((Launch){.label = "endless"},
                        WORDS("run", "s.yaml", "--out", "out", "--replace", "--until", "200 yr",
                              "--set", "door.every=1 ms", "--set", "work=1 us", "--workers", "1"));
    await_file("out/.orrery-incomplete-*/results.sqlite");
    return run;
}

TEST(a_killed_run_leaves_the_earlier_results_and_the_next_clears_up) {
    save("s.yaml", WITH_VARIANT);
    expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    const char *metrics = contents("out/metrics.csv");
    Process endless = start_endless_run();
    expect(0, ORRERY("run", "s.yaml", "--out", "out", "--replace"));
    assert_holds(listing("out"), ".orrery-incomplete-");
    kill_outright(endless);
    assert_string_equal(contents("out/metrics.csv"), metrics);
    assert_string_equal(query("out", "PRAGMA integrity_check"), "ok;");
    expect(0, ORRERY("run", "s.yaml", "--out", "out", "--replace"));
    assert_string_equal(listing("out"), FILES);
}

TEST(a_move_that_was_cut_short_is_finished) {
    save("s.yaml", WITH_VARIANT);
    expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    save("s.yaml", SHOP);
    expect(0, ORRERY("run", "s.yaml", "--out", "out/.orrery-complete"));
    assert_int_equal(mkdir("out/.orrery-complete/comparison.csv", 0777), 0);
    assert_int_equal(rename("out/.orrery-complete/metrics.csv", "out/metrics.csv"), 0);
    assert_holds(expect(2, ORRERY("run", "s.yaml", "--out", "out")).err, "already holds results");
    assert_string_equal(listing("out"), "metrics.csv report.html results.sqlite ");
    assert_string_equal(query("out", "SELECT count(*) FROM variants"), "1;");
}

static void fill_the_disk(const char *const *words) {
    expect(2, finish(start((Launch){.file_size = 1000}, words)));
}

TEST(a_full_disk_leaves_what_was_there) {
    save("s.yaml", WITH_VARIANT);
    expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    fill_the_disk(WORDS("run", "s.yaml", "--out", "out", "--replace", "--seed", "2"));
    assert_string_equal(listing("out"), FILES);
    assert_string_equal(query("out", "SELECT DISTINCT seed FROM variants"), "1;");

    fill_the_disk(WORDS("new", "shop", "--from", "plants"));
    assert_string_equal(listing("shop"), "");

    save("pdus.jsonl", PDU PDU PDU PDU PDU PDU PDU PDU PDU PDU PDU PDU);
    save("shop/old.dis", "earlier");
    fill_the_disk(WORDS("dis", "encode", "pdus.jsonl", "--out", "shop/old.dis", "--replace"));
    assert_string_equal(listing("shop"), "old.dis ");
    assert_string_equal(contents("shop/old.dis"), "earlier");
}

/* The limit cuts the first write short. */
static void kill_while_writing(const char *folder, const char *const *words) {
    await_kill(start((Launch){.file_size = 1000, .fatal_folder = folder}, words));
}

TEST(a_kill_while_writing_leaves_the_file_that_was_to_be_replaced) {
    save("pdus.jsonl", PDU PDU PDU PDU PDU PDU PDU PDU PDU PDU PDU PDU);
    expect(0, ORRERY("dis", "encode", "pdus.jsonl", "--out", "pdus"));
    static const char *const jobs[][3] = {{"encode", "pdus.jsonl", "old.dis"},
                                          {"decode", "pdus", "old.jsonl"},
                                          {"decode", "pdus", "old.pcap"},
                                          {"decode", "pdus", "old.sqlite"}};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        const char *const *job = jobs[i];
        save(job[2], "earlier");
        kill_while_writing(".", WORDS("dis", job[0], job[1], "--out", job[2], "--replace"));
        assert_string_equal(contents(job[2]), "earlier");
    }
}

TEST(an_export_that_fails_leaves_the_earlier_object_models) {
    const char *scenario = SOURCE_DIR "/examples/plants/federated.yaml";
    assert_int_equal(mkdir("fom", 0777), 0);
    save("fom/FOM.xml", "earlier");
    fill_the_disk(WORDS("fom", "export", scenario, "--replace"));
    assert_string_equal(listing("fom"), "FOM.xml ");
    kill_while_writing("fom", WORDS("fom", "export", scenario, "--replace"));
    assert_string_equal(contents("fom/FOM.xml"), "earlier");
}

TEST(a_new_scenario_appears_after_the_files_that_it_needs) {
    assert_int_equal(mkdir("shop", 0777), 0);
    kill_while_writing("shop", WORDS("new", "shop", "--from", "plants"));
    assert_int_not_equal(access("shop/shop.yaml", F_OK), 0);
}

TEST(a_replay_that_fails_leaves_the_log_that_it_was_to_replace) {
    save("s.yaml", SHOP);
    expect(0, ORRERY("run", "s.yaml", "--speed", "1e6", "--out", "out"));
    const char *log = contents("out/inputs.jsonl");
    fill_the_disk(WORDS("run", "s.yaml", "--replay", "out", "--out", "out", "--replace"));
    Process slow = start((Launch){0}, WORDS("run", "s.yaml", "--replay", "out", "--speed", "0.01",
                                            "--out", "out", "--replace"));
    await_file("out/.orrery-incomplete-*/results.sqlite");
    kill_outright(slow);
    assert_string_equal(contents("out/inputs.jsonl"), log);
}

TEST(a_recording_keeps_the_one_that_it_replaces_until_it_ends_well) {
    save("old.pcap", "earlier");
    Process record = start(
        (Launch){0}, WORDS("dis", "record", "old.pcap", "--replace", "--listen", "127.0.0.1:0"));
    await_file("old.pcap.*.old");
    kill_outright(record);
    char kept[64];
    snprintf(kept, sizeof kept, "old.pcap.%d.old", record.id);
    assert_string_equal(contents(kept), "earlier");
    assert_int_equal(rename(kept, "old.pcap"), 0);
    expect(0, ORRERY("dis", "record", "old.pcap", "--replace", "--listen", "127.0.0.1:0",
                     "--duration", "1 ms"));
    assert_string_equal(listing("."), "old.pcap ");
    assert_string_not_equal(contents("old.pcap"), "earlier");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_killed_run_leaves_the_earlier_results_and_the_next_clears_up),
        IN_FOLDER(a_move_that_was_cut_short_is_finished),
        IN_FOLDER(a_full_disk_leaves_what_was_there),
        IN_FOLDER(a_kill_while_writing_leaves_the_file_that_was_to_be_replaced),
        IN_FOLDER(an_export_that_fails_leaves_the_earlier_object_models),
        IN_FOLDER(a_new_scenario_appears_after_the_files_that_it_needs),
        IN_FOLDER(a_replay_that_fails_leaves_the_log_that_it_was_to_replace),
        IN_FOLDER(a_recording_keeps_the_one_that_it_replaces_until_it_ends_well),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
