/* Files as people save and type them, YAML's own features, and the limits. */
#include "support.h"

#include "base/array.h"
#include "base/hash.h"
#include "scenario/document.h"
#include "scenario/source.h"
#include "scenario/tree.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SINK "components: {done: {type: sink}}\n"

static void assert_reads_as(const char *text, const char *expected) {
    Region region = {0};
    OrrError error;
    const OrrValue *value = document_parse(&region, text, "f", true, &error);
    if (!value) fail_msg("%s: %s", text, error.message);
    assert_string_equal(tree_format(&region, value), expected);
    region_free(&region);
}

TEST(scalars_stay_text) {
    assert_reads_as("[22:00, no, 1e3, 010, null, '5', !!str 6]",
                    "[22:00, no, 1e3, 010, null, 5, 6]");
    assert_reads_as("a:\n  - x\n  - b: [c]\nd: 'e, f'\n", "{a: [x, {b: [c]}], d: \"e, f\"}");
}

TEST(aliases_and_merge_keys_follow_the_yaml_rules) {
    assert_reads_as("[&a {x: 1}, *a, &a 2, *a]", "[{x: 1}, {x: 1}, 2, 2]");
    assert_reads_as("[&a {x: 1, y: 2}, {<<: *a, y: 3}]", "[{x: 1, y: 2}, {y: 3, x: 1}]");
    assert_reads_as("{<<: [{x: 1}, {x: 2, y: 2}]}", "{x: 1, y: 2}");
    assert_refused("a: &first 1\nb: *frist\n", NULL, "s.yaml:2:4:", "did you mean 'first'");
    assert_refused("a: &loop [*loop]\n", NULL, "s.yaml:1:11:", "anchor &loop");
    assert_refused("a: {<<: 3}\n", NULL, "s.yaml:1:9:", "only maps can be merged");
}

static void assert_is_the_clean_file(void) {
    OrrScenario *scenario = load(NULL, NULL);
    OrrModel *model = build(scenario, NULL);
    assert_string_equal(orr_scenario_name(scenario), "Café");
    assert_int_equal(orr_model_until(model), 120000000000);
    assert_holds(orr_scenario_source(scenario), "Café");
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
}

TEST(ways_of_saving_give_the_clean_result) {
    static const char *const texts[] = {
        "\xef\xbb\xbfname: Café\nuntil: 2 min\n" SINK,
        "name: Café\r\nuntil: 2 min\r\n" SINK,
        "name: Café\runtil: 2 min\r" SINK,
        "name:\tCafé \t\nuntil: 2 min # soon\n" SINK,
        "%YAML 1.2\n---\nname: Café\nuntil: 2 min\n" SINK "...\n",
        "---\nname: Café\nuntil: 2 min\n" SINK "---\n",
        "name: >\n  Café\nuntil: 2 min\nrequire:\n#  - a\nsweep: ~\nrecord: null\n" SINK,
        "name:\u00a0Café\nuntil: 2\u202fmin\ncomponents:\n\u00a0\u00a0done: {type: sink}",
        "{\"name\": \"Caf\\u00e9\", \"until\": \"2 min\", " SINK "} # Café",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put_file("s.yaml", "%s", texts[i]);
        assert_is_the_clean_file();
    }
    static const uint16_t wide[] = u"\ufeffname: Café\r\nuntil: 2 min\r\n" SINK;
    assert_true(file_write("s.yaml", wide, sizeof wide - sizeof *wide));
    assert_is_the_clean_file();
}

TEST(slips_are_named_by_their_cause) {
    static const char *const cases[][3] = {
        {"", "s.yaml: ", "the file is empty"},
        {"# nothing yet\n", "s.yaml: ", "the file is empty"},
        {"- a\n- b\n", "s.yaml:1:1:", "not a scenario"},
        {"time,count\n1,2\n", "s.yaml:1:1:", "not a scenario"},
        {SINK "---\n" SINK, "s.yaml:2:1:", "second YAML document"},
        {"components:\n\tdone: {type: sink}\n", "s.yaml:2:1:", "indent with spaces"},
        {"components:\n  done:\n    type: sink\n\tx: 1\n", "s.yaml:4:1:", "indent with spaces"},
        {"name: “Bank”\n" SINK, "s.yaml:1:7:", "curly quote"},
        {"name: é\nuntil: 5 \xb5s\n" SINK, "s.yaml:2:10:", "0xB5 is not UTF-8"},
        {"name: é\x1a\n" SINK, "s.yaml:1:8:", "control characters"},
        {"name: \"a\\0b\"\n" SINK, "s.yaml:1:7:", "zero byte"},
        {"é: {to: ships[2].radar}\n", "s.yaml:1:14:", "\"ships[2].radar\""},
        {"a: {count: ${n}}\n", "s.yaml:1:13:", "$name"},
        {"a: {type:sink}\n", "s.yaml:1:5:", "space after ':'"},
        {"a: {time: 1,5 min}\n", "s.yaml:1:13:", "1.5 for 1,5"},
        {"a: {time: max(1 s, 2 s), to: b}\n", "s.yaml:1:20:", "commas in quotes"},
        {"a: {b: 1\nc: 2\n", "s.yaml:2:", "line 1, column 4"},
        {"name: \"Bank\n" SINK, "s.yaml:3:1:", "closing quote"},
        {"name: \"C:\\data\"\n", "s.yaml:1:10:", "single quotes"},
        {"name: a\nuntil:5\n" SINK, "s.yaml:2:1:", "'key: value'"},
        {"name: a\n until: 5\n", "s.yaml:2:7:", "indentation"},
        {"```yaml\n" SINK "```\n", "s.yaml:1:1:", "Markdown"},
        {"My plant\n\n" SINK, "s.yaml:3:11:", "if it is a title"},
        {"{\\rtf1\\ansi\n{\\fonttbl}\n" SINK "}", "s.yaml:1:1:", "rich text"},
        {"when: !done\n", "s.yaml:1:7:", "in quotes"},
        {"[a]: 1\n", "s.yaml:1:1:", "place of a key"},
        {"until: 1 s\n" SINK "until: 2 s\n", "s.yaml:3:1:", "twice, first on line 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], NULL, cases[i][1], cases[i][2]);
}

TEST(what_is_no_text_file_is_refused) {
    assert_true(file_write("s.yaml", "n\0a\0", 4));
    assert_refused(NULL, NULL, "s.yaml:1:2:", "UTF-8");
    assert_int_equal(truncate("s.yaml", MAX_FILE_SIZE + 1), 0);
    assert_refused(NULL, NULL, "s.yaml: ", "larger than 32 MiB");
    assert_int_equal(unlink("s.yaml"), 0);
    assert_refused(NULL, NULL, "s.yaml: ", "no such file");
    assert_int_equal(mkdir("s.yaml", 0700), 0);
    assert_refused(NULL, NULL, "s.yaml: ", "folder");
    assert_int_equal(rmdir("s.yaml"), 0);
}

TEST(nesting_and_expansion_are_limited) {
    char text[100000] = {0};
    memset(text, '[', MAX_NESTING);
    memset(text + MAX_NESTING, ']', MAX_NESTING);
    assert_reads_as(text, text);
    memset(text, '[', sizeof text - 1);
    assert_refused(text, NULL, "s.yaml:1:65:", "nested more than 64");

    static const char *const growth[][2] = {{"", "nested more than 64"},
                                            {"*a, ", "more than 4000000 values"}};
    for (size_t i = 0; i < COUNT_OF(growth); i++) {
        int length = sprintf(text, "- &a x\n");
        for (int level = 0; level < 100; level++)
            length += sprintf(text + length, "- &a [%s*a]\n", growth[i][0]);
        assert_refused(text, NULL, "s.yaml:", growth[i][1]);
    }
}

/* Whatever a slip makes of a file, the answer is a model or a message with a place. */
TEST(random_edits_never_go_unexplained) {
    static const char clean[] = "name: Bank\nuntil: 2 h\nseed: $n + 1\n"
                                "parameters: {n: 2, t: &t {exponential: 1 min}}\n"
                                "entities:\n  bank:\n    count: $n\n    components:\n"
                                "      door: {type: source, every: *t, to: line}\n"
                                "      line: {<<: {type: queue}, to: [teller]}\n"
                                "      teller: {type: machine, time: $t, to: done}\n"
                                "      done: {type: sink}\nrequire:\n  - bank.done.count >= 1\n"
                                "record: {signals: [bank.line.length], every: 1 min}\n"
                                "sweep: {n: [1, 2], bank.teller.time.exponential: [1 s]}\n";
    static const char letters[] = " \n\t:,{}[]&*!$#'\"-~.<0n\xe9";
    int built = 0;
    for (uint64_t round = 0; round < 3000; round++) {
        char text[sizeof clean];
        memcpy(text, clean, sizeof clean);
        for (uint64_t edit = 0; edit <= round % 3; edit++) {
            uint64_t draw = hash_pair(round, edit);
            text[draw % (sizeof clean - 1)] = letters[(draw >> 32) % (sizeof letters - 1)];
        }
        put_file("s.yaml", "%s", text);
        OrrError error = {0};
        OrrScenario *scenario = orr_scenario_load("s.yaml", NULL, &error);
        OrrModel *model = NULL;
        if (scenario) {
            bool swept = orr_scenario_variant_count(scenario) > 0;
            model = orr_scenario_build(
                scenario, swept ? orr_scenario_variant(scenario, 0) : orr_scenario_base(scenario),
                &error);
        }
        if (!model && (error.kind != ORR_ERROR_INPUT || !error.line || !strchr(error.message, ';')))
            fail_msg("%s\ngave: %s", text, error.message);
        built += model != NULL;
        orr_model_destroy(model);
        orr_scenario_destroy(scenario);
    }
    assert_in_range(built, 1, 2999);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_stay_text),
        cmocka_unit_test(aliases_and_merge_keys_follow_the_yaml_rules),
        cmocka_unit_test(ways_of_saving_give_the_clean_result),
        cmocka_unit_test(slips_are_named_by_their_cause),
        cmocka_unit_test(what_is_no_text_file_is_refused),
        cmocka_unit_test(nesting_and_expansion_are_limited),
        cmocka_unit_test(random_edits_never_go_unexplained),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_new_folder);
}
