/* --realtime, --speed and --replay. */
#include "../cli/support.h"

#include <signal.h>

#define HARBOUR (SOURCE_DIR "/tests/pilot/harbour.yaml")
#define HEAD "{\"format\": \"orrery-inputs\", \"version\": 1}\n"
#define HALT "{\"kind\": \"command\", \"time\": 3600000000000, \"name\": \"ship.halt\"}"

static double travelled(Process process) {
    return json_number_value(AT(json_of(process), "metrics", "ship.helm.distance", "mean"));
}

TEST(a_paced_run_reports_its_lag_and_leaves_a_log_with_its_options) {
    Process plain =
        expect(0, ORRERY("run", HARBOUR, "--set", "pace=2min", "--seed", "7", "--json"));
    Process paced = expect(0, ORRERY("run", HARBOUR, "--set", "pace=2min", "--seed", "7", "--json",
                                     "--speed", "1e6", "--out", "paced"));
    assert_holds(paced.err, "The lag was ");
    assert_string_equal(digest_of(paced), digest_of(plain));
    Process again = expect(0, ORRERY("run", HARBOUR, "--replay", "paced", "--json"));
    assert_string_equal(digest_of(again), digest_of(plain));
    Process other = expect(2, ORRERY("run", HARBOUR, "--replay", "paced", "--seed", "8", "--json"));
    assert_holds(other.err, "paced/inputs.jsonl:2:1: the run has the digest ");
}

TEST(a_replay_ends_where_ctrl_c_did) {
    save("slow.yaml", "models: ['" SOURCE_DIR "/tests/flow/models/tap.c']\n"
                      "until: 100 d\n"
                      "components:\n"
                      "  door: {type: source, every: {exponential: 1 s}, to: tap}\n"
                      "  tap: {type: tap, to: done}\n"
                      "  done: {type: sink}\n");
    Process process =
        start((Launch){0}, WORDS("run", "slow.yaml", "--speed", "100", "--json", "--out", "cut"));
    await(&process, "\n");
    kill(process.id, SIGINT);
    process = expect(128 + SIGINT, finish(process));
    Process again = expect(0, ORRERY("run", "slow.yaml", "--replay", "cut", "--json"));
    assert_string_equal(digest_of(again), digest_of(process));
}

/* At 15 kn, a ship that halts after an hour has come 15 nautical miles. */
TEST(a_log_may_be_typed) {
    save("typed.jsonl", "\xEF\xBB\xBF" HEAD "\r\n" HALT "\r\n\r\n");
    Process alone = expect(0, ORRERY("run", HARBOUR, "--replay", "typed.jsonl", "--json"));
    assert_float_equal(travelled(alone), 15 * 1852, 1);
    need_mpi();
    Process ranks =
        expect(0, finish(start((Launch){.ranks = "2"},
                               WORDS("run", HARBOUR, "--replay", "typed.jsonl", "--json"))));
    assert_string_equal(digest_of(ranks), digest_of(alone));
}

#define BREAK "{\"kind\": \"command\", \"time\": 1, \"name\": \"cell[1].lathe.break\"}\n"
#define CELLS                                                                                      \
    "until: 1 h\n"                                                                                 \
    "replications: 3\n"                                                                            \
    "sweep: {cell.count: [1, 3]}\n"                                                                \
    "entities:\n"                                                                                  \
    "  cell:\n"                                                                                    \
    "    count: 2\n"                                                                               \
    "    components:\n"                                                                            \
    "      door: {type: source, every: {exponential: 1 min}, to: lathe, when_full: drop}\n"        \
    "      lathe: {type: machine, time: 30 s, to: done}\n"                                         \
    "      done: {type: sink}\n"

/* Each of two ranks takes whole runs. */
static void assert_same_on_ranks(int status, Process alone) {
    need_mpi();
    Process ranks =
        expect(status, finish(start((Launch){.ranks = "2"},
                                    WORDS("run", "cells.yaml", "--replay", "log", "--json"))));
    assert_string_equal(digest_of(ranks), digest_of(alone));
}

TEST(a_variant_that_cannot_take_the_input_fails_alone) {
    save("cells.yaml", CELLS);
    save("log", HEAD BREAK);
    Process alone = expect(1, ORRERY("run", "cells.yaml", "--replay", "log", "--json"));
    assert_holds(alone.err, "cannot repeat this input in run 4 of the study");
    const json_t *variants = AT(json_of(alone), "variants");
    assert_int_equal(json_integer_value(AT(json_of(alone), "replications")), 3);
    assert_int_equal(json_integer_value(AT(json_array_get(variants, 1), "replications")), 3);
    assert_same_on_ranks(1, alone);
}

TEST(no_run_follows_one_that_was_interrupted) {
    save("cells.yaml", CELLS);
    save("typed",
         HEAD BREAK "{\"kind\": \"interrupted\", \"time\": 2, \"digest\": \"0000000000000000\"}\n");
    /* This run's log has the digest that the typed one lacks. */
    expect(2, ORRERY("run", "cells.yaml", "--replay", "typed", "--out", "log"));
    assert_same_on_ranks(0, expect(0, ORRERY("run", "cells.yaml", "--replay", "log", "--json")));
}

TEST(runs_that_cannot_be_undone_wait_for_the_input_and_are_made_once) {
    save("loud.c", "#include <orrery/orrery.h>\n"
                   "#include <stdio.h>\n"
                   "static void start(OrrContext *sim, int *self) { fputs(\"!\", stderr); }\n"
                   "static const OrrComponentType type = {.name = \"loud\", .size = sizeof(int),\n"
                   "                                      .start = ORR_START(start)};\n"
                   "ORR_EXPORT_TYPES(&type);\n");
    save("loud.yaml", "models: [loud.c]\n" CELLS "      horn: {type: loud}\n");
    save("log", HEAD "{\"kind\": \"command\", \"time\": 1, \"name\": \"cell.lathe.break\"}\n");
    Process process = expect(0, ORRERY("run", "loud.yaml", "--replay", "log", "--json"));
    size_t starts = 0;
    for (const char *next = process.err; *next; next++) starts += *next == '!';
    assert_int_equal(starts, 3 * (2 + 1 + 3));
}

TEST(what_cannot_be_replayed_is_refused) {
    static const char *const cases[][2] = {
        {"", "log:1:1: this is not an input log"},
        {"until: 1 h\n", "log:1:1: this is not an input log"},
        {"{\"format\": \"orrery-inputs\", \"version\": 2}\n", "this log has version 2"},
        {HEAD HALT "\n{\"kind\": \"comm", "log:3:1: "},
        {HEAD "{\"kind\": \"command\", \"time\": \"1 h\"}\n", "log:2:1: `time` must be a whole"},
        {HEAD "{\"kind\": \"command\", \"time\": 1}\n", "log:2:1: this entry is damaged"},
        {HEAD "{\"kind\": \"Command\", \"time\": 1}\n", "did you mean 'command'?"},
        {HEAD "{\"kind\": \"command\", \"time\": 1, \"name\": \"ship.halt\", \"With\": \"\"}\n",
         "'With' is unknown; did you mean 'with'?"},
        {"{\"format\": \"orrery-inputs\", \"version\": 1, \"seed\": 7}", "`seed` must be a text"},
        {"{\"format\": \"orrery-inputs\", \"version\": 1, \"sed\": \"7\"}", "'sed' is unknown"},
        {"{\u201cformat\u201d: 1}", "log:1:1: string or '}' expected near '\u201c'"},
        {"\xff\xfe{", "it is UTF-16"},
        {HEAD "{\"kind\": \"event\", \"time\": 1, \"name\": \"a\", \"event\": \"b\", \"payload\": "
              "\"?\"}",
         "this entry is damaged"},
        {HEAD "{\"kind\": \"command\", \"time\": 5, \"name\": \"ship.hold\"}\n",
         "log:2:1: cannot repeat this input in run 1 of the study: there is no command"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save("log", cases[i][0]);
        assert_holds(expect(2, ORRERY("run", HARBOUR, "--replay", "log", "--json")).err,
                     cases[i][1]);
    }
    assert_holds(expect(2, ORRERY("run", HARBOUR, "--replay", ".")).err, "cannot read this log");
    assert_holds(expect(2, ORRERY("run", HARBOUR, "--speed", "0")).err, "give a number above 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_paced_run_reports_its_lag_and_leaves_a_log_with_its_options),
        IN_FOLDER(a_replay_ends_where_ctrl_c_did),
        IN_FOLDER(a_log_may_be_typed),
        IN_FOLDER(a_variant_that_cannot_take_the_input_fails_alone),
        IN_FOLDER(no_run_follows_one_that_was_interrupted),
        IN_FOLDER(runs_that_cannot_be_undone_wait_for_the_input_and_are_made_once),
        IN_FOLDER(what_cannot_be_replayed_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
