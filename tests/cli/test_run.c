/* What `orrery run` and `orrery check` print and write. */
#include "support.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TICKER TROUBLE "until: 3 s\ncomponents: {t: {type: trouble}}\n"

TEST(a_run_prints_a_summary_and_writes_a_new_folder) {
    save("s.yaml", SHOP "require: [done.count >= 10]\n");
    Process process = expect(0, ORRERY("run", "s.yaml"));
    assert_string_equal(process.err, "");
    assert_holds(process.out, "time limit, at 10.5 min");
    assert_holds(process.out, "holds  done.count >= 10  10\n");
    assert_holds(process.out, "Results are in results/shop-2");
    assert_null(strchr(process.out, '\033'));
    expect(0, ORRERY("run", "s.yaml"));
    const char *names = listing("results");
    assert_int_equal(strncmp(strchr(names, ' '), " shop-", 6), 0);
}

TEST(json_is_as_the_interface_has_it) {
    save("s.yaml", SHOP "require: [done.flow_time <= 1 min]\n");
    const json_t *json = json_of(expect(0, ORRERY("run", "s.yaml", "--json")));
    assert_string_equal(listing("."), "s.yaml ");
    assert_string_equal(json_string_value(AT(json, "scenario")), "Shop");
    assert_int_equal(strspn(json_string_value(AT(json, "digest")), "0123456789abcdef"), 16);
    assert_string_equal(json_string_value(AT(json, "sync")), "sequential");
    assert_string_equal(json_string_value(AT(json, "ending")), "time limit");
    assert_int_equal(json_integer_value(AT(json, "workers")), 1);
    assert_int_equal(json_integer_value(AT(json, "replications")), 1);
    assert_true(json_integer_value(AT(json, "events")) >= 20);
    assert_true(json_is_integer(AT(json, "rolled_back")) && json_is_real(AT(json, "run_seconds")));
    assert_true(json_is_false(AT(json, "partial")));
    assert_true(json_number_value(AT(json, "metrics", "done.throughput", "mean")) == 10 / 630.0);
    assert_string_equal(json_string_value(AT(json, "metrics", "done.throughput", "unit")), "1/s");
    assert_true(json_is_null(AT(json, "metrics", "done.throughput", "half_width")));
    assert_string_equal(json_string_value(AT(json, "requirements", "0", "verdict")), "holds");
    assert_null(json_object_get(json, "variants"));
    assert_null(json_object_get(json, "profile"));
}

TEST(options_override_the_file_and_are_kept) {
    save("s.yaml", SHOP);
    Process process = expect(0, ORRERY("run", "--json", "s.yaml", "--set", "work=15 s", "--set",
                                       "door.limit=4", "--until=1h", "--seed", "9",
                                       "--replications", "3", "--memory", "2GiB", "--out", "a/b/"));
    const json_t *json = json_of(process);
    assert_true(json_number_value(AT(json, "metrics", "lathe.busy", "mean")) == 60 / 3600.0);
    assert_string_equal(json_string_value(AT(json, "ending")), "no events left");
    assert_string_equal(listing("a/b"), "metrics.csv report.html results.sqlite ");
    assert_string_equal(query("a/b", "SELECT * FROM overrides"),
                        "--set|work=15 s;--set|door.limit=4;--seed|9;--replications|3;--until|1h;");
    assert_string_equal(query("a/b", "SELECT text FROM scenario"), SHOP ";");
    assert_string_equal(query("a/b", "SELECT seed, replications FROM variants"), "9|3;");
    assert_holds(query("a/b", "SELECT digest FROM study"), digest_of(process));
}

TEST(a_failing_requirement_still_leaves_results) {
    save("s.yaml", SHOP "require: [done.count > 10]\n");
    assert_holds(expect(1, ORRERY("run", "s.yaml", "--out", "out")).out, "fails  done.count > 10");
    assert_string_equal(query("out", "SELECT verdict FROM requirements"), "fails;");
    expect(0, ORRERY("check", "s.yaml"));
}

TEST(a_sweep_has_variants_beside_the_base_case) {
    save("s.yaml", SHOP "sweep: {work: [10 s, 50 s], lathe.count: [1, 2]}\n"
                        "require: [done.flow_time <= 20 s, done.flow_time ~ $work +- 0]\n");
    const json_t *json = json_of(expect(0, ORRERY("run", "s.yaml", "--json")));
    assert_true(json_number_value(AT(json, "metrics", "done.flow_time", "mean")) == 30);
    assert_int_equal(json_array_size(AT(json, "variants")), 4);
    const json_t *last = AT(json, "variants", "3");
    assert_string_equal(json_string_value(AT(last, "parameters", "work")), "50 s");
    assert_int_equal(json_integer_value(AT(last, "parameters", "lathe.count")), 2);
    assert_string_equal(json_string_value(AT(last, "requirements", "0", "verdict")), "fails");
    assert_string_equal(json_string_value(AT(last, "requirements", "1", "verdict")), "holds");
    assert_holds(expect(0, ORRERY("run", "s.yaml")).out, "hold in 2 of 4 variants");
    assert_holds(expect(1, ORRERY("run", "s.yaml", "--set", "work=21s")).out, "No variant meets");
}

TEST(output_and_series_come_in_order) {
    save("s.yaml", TICKER "replications: 2\nrecord: {signals: [t.ticks], every: 2 s}\n");
    const char *lines = "tick 1\ntick 2\ntick 3\ntick 1\ntick 2\ntick 3\n";
    Process process = expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    assert_memory_equal(process.out, lines, strlen(lines));
    assert_string_equal(contents("out/output.txt"), lines);
    assert_holds(contents("out/series.csv"), "series,time,value,unit,replication,variant\n"
                                             "t.ticks,0,0,,0,0\nt.half,1,0.5,,0,0\n"
                                             "t.half,2,1,,0,0\nt.ticks,2,2,,0,0\n"
                                             "t.half,3,1.5,,0,0\nt.ticks,0,0,,1,0\n");
    process = expect(0, ORRERY("run", "s.yaml", "--json"));
    assert_string_equal(process.err, lines);
    assert_non_null(json_of(process));
}

TEST(a_model_error_names_its_place_and_leaves_results) {
    save("s.yaml", TICKER "sweep: {t.act: [fail, nothing, past]}\n");
    Process process = expect(1, ORRERY("run", "s.yaml", "--json", "--out", "out"));
    assert_holds(process.err, "\ns.yaml:3:");
    assert_holds(process.err, "the belt tore (t.act=fail, replication 0)\n");
    const json_t *variants = AT(json_of(process), "variants");
    assert_holds(json_string_value(AT(variants, "0", "error")), "the belt tore");
    assert_holds(json_string_value(AT(variants, "2", "error")), "2 s");
    assert_string_equal(query("out", "SELECT ending FROM variants"),
                        "time limit;error;time limit;error;");
    assert_holds(expect(1, ORRERY("check", "s.yaml", "--set", "t.act=fail")).err, "the belt tore");
}

TEST(earlier_results_are_never_replaced_unasked) {
    save("s.yaml", TICKER);
    assert_int_equal(mkdir("out", 0777), 0);
    expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    Process refused = expect(2, ORRERY("run", "s.yaml", "--out", "out", "--until", "9s"));
    assert_string_equal(refused.out, "");
    assert_holds(refused.err, "out: this folder already holds results");
    expect(2, ORRERY("run", "s.yaml", "--out", "s.yaml", "--replace"));
    assert_string_equal(query("out", "SELECT events FROM study"), "3;");
    expect(0, ORRERY("run", "s.yaml", "--out", "out", "--until", "9s", "--replace"));
    assert_string_equal(query("out", "SELECT events FROM study"), "9;");
    assert_string_equal(listing("."), "out s.yaml ");
}

TEST(an_unwritable_target_is_found_before_the_run) {
    save("s.yaml", TICKER);
    Process process = expect(2, ORRERY("run", "s.yaml", "--out", "s.yaml/out"));
    assert_holds(process.err, "cannot write the results");
    assert_string_equal(process.out, "");
    if (geteuid() == 0) return;
    assert_int_equal(mkdir("locked", 0555), 0);
    assert_holds(expect(2, ORRERY("run", "s.yaml", "--out", "locked")).err, "Permission denied");
}

/* The run would take hours, so it is the failure to write that stops it. */
TEST(a_full_disk_stops_the_run_and_leaves_nothing) {
    save("s.yaml", "components:\n"
                   "  door: {type: source, every: 1 s, limit: 9e9, to: done}\n"
                   "  done: {type: sink}\n"
                   "record: {signals: [done.count], every: 1 s}\n");
    const long sizes[] = {2000, 200000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Launch launch = {.file_size = sizes[i]};
        Process process = expect(2, finish(start(launch, WORDS("run", "s.yaml", "--out", "out"))));
        assert_holds(process.err, "out: cannot write the results: File too large");
        assert_string_equal(listing("."), "s.yaml ");
    }
    save("s.yaml", SHOP);
    Process process =
        finish(start((Launch){.output = "/dev/full"}, WORDS("run", "s.yaml", "--json")));
    assert_holds(expect(2, process).err, "cannot write all of the output");
}

TEST(the_profile_says_why_a_model_does_not_scale) {
    save("s.yaml", SHOP);
    assert_holds(expect(0, ORRERY("run", "s.yaml", "--profile")).out, "belong to one entity");

    /* Eight chains of 100 events each. */
    save("s.yaml",
         TROUBLE "until: 100 s\n"
                 "entities: {e: {count: 8, components: {t: {type: trouble, quiet: true}}}}");
    Process process = ORRERY("run", "s.yaml", "--profile", "--sync", "time-warp", "--workers", "2");
    assert_holds(expect(0, process).out, "100 of 800 events, which allows a speed-up of at most 8");
    assert_holds(process.out, "by stragglers");
    const json_t *json = json_of(expect(0, ORRERY("run", "s.yaml", "--profile", "--json")));
    assert_true(json_number_value(AT(json, "profile", "possible_speedup")) == 8);
    assert_int_equal(json_integer_value(AT(json, "profile", "busiest", "0", "events")), 100);
}

TEST(check_explains_what_it_finds) {
    save("s.yaml", TROUBLE "until: 1 h\ncomponents: {t: {type: trouble}}\n");
    Process passed = expect(0, ORRERY("check", "s.yaml"));
    assert_holds(passed.out, "Passed");
    assert_null(strstr(passed.out, "tick 1"));
    Process failed = expect(1, ORRERY("check", "s.yaml", "--set", "t.act=leak"));
    assert_holds(failed.out, "t.noise: 3600, then ");
    assert_holds(failed.out, "rolling events back changes the result");
    save("s.yaml", "models: [" TROUBLE_FILE "]\nuntil: 1 h\ncomponents: {t: {type: trouble}}\n");
    assert_holds(expect(0, ORRERY("check", "s.yaml")).out, "calls 'exit'");
    assert_string_equal(listing("."), "s.yaml ");
}

TEST(a_folder_may_hold_other_files_unless_one_has_a_results_name) {
    save("s.yaml", SHOP);
    save("orders.csv", "mine");
    assert_holds(expect(2, ORRERY("run", "s.yaml", "--out", ".", "--replace")).err, "orders.csv");
    assert_string_equal(contents("orders.csv"), "mine");
    assert_int_equal(rename("orders.csv", "notes.txt"), 0);
    expect(0, ORRERY("run", "s.yaml", "--out", "."));
    assert_string_equal(listing("."), "metrics.csv notes.txt report.html results.sqlite s.yaml ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_run_prints_a_summary_and_writes_a_new_folder),
        IN_FOLDER(json_is_as_the_interface_has_it),
        IN_FOLDER(options_override_the_file_and_are_kept),
        IN_FOLDER(a_failing_requirement_still_leaves_results),
        IN_FOLDER(a_sweep_has_variants_beside_the_base_case),
        IN_FOLDER(output_and_series_come_in_order),
        IN_FOLDER(a_model_error_names_its_place_and_leaves_results),
        IN_FOLDER(earlier_results_are_never_replaced_unasked),
        IN_FOLDER(an_unwritable_target_is_found_before_the_run),
        IN_FOLDER(a_full_disk_stops_the_run_and_leaves_nothing),
        IN_FOLDER(the_profile_says_why_a_model_does_not_scale),
        IN_FOLDER(check_explains_what_it_finds),
        IN_FOLDER(a_folder_may_hold_other_files_unless_one_has_a_results_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
