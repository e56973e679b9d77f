/* A scenario's keys, --set and sweeps. */
#include "support.h"

#include "base/array.h"

#include <stdio.h>

#define SINK "components: {done: {type: sink}}\n"

static const char pair[] = PROBE "parameters: {n: 2, span: {low: 1, high: $n}, kind: probe}\n"
                                 "components:\n"
                                 "  a: {type: $kind, number: $n, range: $span}\n"
                                 "  b: {type: probe, time: 1 min, range: $span}\n";

static const char plants[] = PROBE "parameters: {shop: {m: {type: probe, number: 1}}}\n"
                                   "entities:\n"
                                   "  east: {components: $shop}\n"
                                   "  west: {count: 3, components: $shop}\n";

TEST(keys_have_defaults) {
    OrrScenario *scenario = load(SINK, NULL);
    assert_string_equal(orr_scenario_name(scenario), "s");
    assert_string_equal(orr_scenario_source(scenario), SINK);
    assert_int_equal(orr_scenario_base(scenario)->seed, 1);
    assert_int_equal(orr_scenario_base(scenario)->replications, 1);
    assert_int_equal(orr_scenario_variant_count(scenario), 0);
    assert_int_equal(orr_scenario_requirements(scenario).count, 0);
    OrrModel *model = build(scenario, NULL);
    assert_true(orr_model_until(model) == ORR_NEVER);
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
}

TEST(every_key_is_read) {
    OrrScenario *scenario = load("name: Bank\nresolution: 1 ms\nuntil: 2 * $day\nwarmup: 1 h\n"
                                 "replications: 5 * $n\nseed: $n + 40\n"
                                 "parameters: {n: 2, day: 8 h}\n"
                                 "require:\n  - done.count >= 1\n  - done.last <= 3 min\n"
                                 "record: {signals: done.count, every: $day / 8}\n" SINK,
                                 NULL);
    const OrrVariant *base = orr_scenario_base(scenario);
    assert_int_equal(base->seed, 42);
    assert_int_equal(base->replications, 10);
    assert_true(base->record_every == 3600);
    assert_string_equal(orr_scenario_signals(scenario).items[0].text, "done.count");
    OrrLines lines = orr_scenario_requirements(scenario);
    assert_int_equal(lines.count, 2);
    assert_string_equal(lines.items[1].text, "done.last <= 3 min");
    assert_int_equal(lines.items[1].place.line, 10);
    assert_int_equal(lines.items[1].place.column, 5);
    OrrModel *model = build(scenario, NULL);
    assert_int_equal(orr_model_until(model), 16 * 3600 * 1000);
    assert_int_equal(orr_model_warmup(model), 3600 * 1000);
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
}

TEST(wrong_keys_and_shapes_are_refused) {
    static const char *const cases[][3] = {
        {"untill: 1 s\n" SINK, "s.yaml:1:1:", "did you mean 'until'"},
        {"until: 1 s\n", "s.yaml:1:1:", "nothing to simulate"},
        {"until:\n" SINK, "s.yaml:1:", ";"},
        {"entities: {a: {}}\n" SINK, "s.yaml:2:13:", "not both"},
        {"name: [a]\n" SINK, "s.yaml:1:7:", "name"},
        {"seed: -1\n" SINK, "s.yaml:1:7:", "from 0 to"},
        {"seed: 18446744073709551616\n" SINK, "s.yaml:1:7:", "from 0 to"},
        {"replications: 0\n" SINK, "s.yaml:1:15:", "give 1 to"},
        {"replications: 1e12\n" SINK, "s.yaml:1:15:", "give 1 to"},
        {"replications: 2.5\n" SINK, "s.yaml:1:15:", "whole"},
        {"replications: [2]\n" SINK, "s.yaml:1:15:", "list"},
        {"parameters: [a]\n" SINK, "s.yaml:1:13:", "{tellers: 2}"},
        {"parameters: {a: $b, b: $a}\n" SINK, "s.yaml:1:", "cycle"},
        {"require:\n  - done.count: 3\n" SINK, "s.yaml:2:5:", "takes text"},
        {"require:\n  -\n" SINK, "s.yaml:2:", "empty entry"},
        {"record: [done.count]\n" SINK, "s.yaml:1:9:", "signals"},
        {"record: {signals: [a]}\n" SINK, "s.yaml:1:9:", "no 'every'"},
        {"record: {signal: [a]}\n" SINK, "s.yaml:1:10:", "did you mean 'signals'"},
        {"record: {signals: [a], every: 0}\n" SINK, "s.yaml:1:31:", "above 0"},
        {"components: {}\n", "s.yaml:1:13:", "empty"},
        {"components: [a]\n", "s.yaml:1:13:", "by name"},
        {"components: {a: sink}\n", "s.yaml:1:17:", "type"},
        {"components: {a: {to: b}}\n", "s.yaml:1:14:", "has no type"},
        {"components: {a: {tpye: sink}}\n", "s.yaml:1:18:", "did you mean 'type'"},
        {"components: {a: {type: machin}}\n", "s.yaml:1:24:", "did you mean 'machine'"},
        {"components: {a: {type: $kind}}\n", "s.yaml:1:24:", "$kind"},
        {"entities: {a: {count: 2}}\n", "s.yaml:1:12:", "no components"},
        {"entities: {a: {component: {}}}\n", "s.yaml:1:16:", "did you mean 'components'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], NULL, cases[i][1], cases[i][2]);
}

TEST(options_replace_the_files_values) {
    OrrScenarioOptions options = *SETTINGS("warmup=1 s");
    options.until = "3 s";
    options.seed = "18446744073709551615";
    options.replications = "4";
    OrrScenario *scenario = load("until: 1 h\nseed: 2\nsweep: {seed: [1, 2]}\n" SINK, &options);
    assert_true(orr_scenario_base(scenario)->seed == UINT64_MAX);
    assert_int_equal(orr_scenario_base(scenario)->replications, 4);
    assert_int_equal(orr_scenario_variant_count(scenario), 0);
    OrrModel *model = build(scenario, NULL);
    assert_int_equal(orr_model_until(model), 3000000000);
    assert_int_equal(orr_model_warmup(model), 1000000000);
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
    assert_refused(SINK, &(OrrScenarioOptions){.until = "30"}, "--until: ", "unit");
}

/* The numbers and ranges of the probes a and b. */
static void assert_set_gives(const OrrScenarioOptions *options, const char *expected) {
    OrrScenario *scenario = load(pair, options);
    OrrModel *model = build(scenario, NULL);
    const Probe *a = probe_of(model, 0, "a");
    const Probe *b = probe_of(model, 0, "b");
    char seen[100];
    snprintf(seen, sizeof seen, "%g [%g %g], %g [%g %g]", a->number, a->range.low, a->range.high,
             b->number, b->range.low, b->range.high);
    assert_string_equal(seen, expected);
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
}

TEST(set_reaches_parameters_and_fields) {
    assert_set_gives(NULL, "2 [1 2], 7 [1 2]");
    assert_set_gives(SETTINGS("n=4", "n = 5"), "5 [1 5], 7 [1 5]");
    assert_set_gives(SETTINGS("span={low: 8, high: 9}"), "2 [8 9], 7 [8 9]");
    assert_set_gives(SETTINGS("span.low=0"), "2 [0 2], 7 [0 2]");
    assert_set_gives(SETTINGS("b.number=max($n, 1) * 3", "n=4"), "4 [1 4], 12 [1 4]");
    assert_set_gives(SETTINGS("a.range.high=6"), "2 [1 6], 7 [1 2]");
    assert_set_gives(SETTINGS("a.number=~", "b.range=~", "b.range.high=3"), "7 [1 2], 7 [0 3]");
}

TEST(set_reaches_one_entity_of_those_that_share_components) {
    OrrScenario *scenario = load(plants, SETTINGS("west.m.range.low=5", "west.count=10"));
    OrrModel *model = build(scenario, NULL);
    assert_int_equal(orr_model_entity_count(model), 11);
    assert_true(probe_of(model, 0, "m")->range.low == 0);
    assert_true(probe_of(model, 1, "m")->range.low == 5);
    assert_true(probe_of(model, 1, "m")->number == 1);
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
}

TEST(a_wrong_setting_is_named) {
    assert_refused(pair, SETTINGS("n"), "--set: ", "NAME=VALUE");
    assert_refused(pair, SETTINGS("n="), "--set n: ", "empty");
    assert_refused(pair, SETTINGS("=1"), "--set : ", "neither a parameter");
    assert_refused(pair, SETTINGS("a..number=1"), "--set a..number: ", "COMPONENT.FIELD");
    assert_refused(pair, SETTINGS("spam=1"), "--set spam: ", "did you mean 'span'");
    assert_refused(pair, SETTINGS("n={a: 1"), "--set n: ", "not YAML");
    assert_refused(pair, SETTINGS("c.number=1"), "--set c.number: ", "no component 'c'");
    assert_refused(pair, SETTINGS("a.numbr=1"), "--set a.numbr: ", "did you mean 'number'");
    assert_refused(pair, SETTINGS("b.time=5"), "--set b.time: ", "unit");
    assert_refused(pair, SETTINGS("b.time.x=5"), "--set b.time.x: ", "whole value");
    assert_refused(plants, SETTINGS("m.number=1"), "--set m.number: ", "ENTITY.COMPONENT.FIELD");
    assert_refused(plants, SETTINGS("wset.m.number=1"), "--set", "did you mean 'west'");
    assert_refused(plants, SETTINGS("west[1].m.number=1"), "--set", "leave out the index");
}

TEST(a_sweep_is_the_cross_product) {
    put_file("s.yaml",
             "%sseed: 10 * $n\nsweep:\n  n: [3, 4, 5]\n  b.range: [{low: 0, high: $n}, $span]\n",
             pair);
    OrrScenario *scenario = load(NULL, SETTINGS("a.range.low=-1"));
    assert_int_equal(orr_scenario_base(scenario)->count, 0);
    assert_int_equal(orr_scenario_base(scenario)->seed, 20);
    assert_int_equal(orr_scenario_variant_count(scenario), 6);
    for (size_t i = 0; i < 6; i++) {
        const OrrVariant *variant = orr_scenario_variant(scenario, i);
        size_t n = 3 + i / 2;
        assert_int_equal(variant->count, 2);
        assert_string_equal(variant->names[1], "b.range");
        assert_int_equal(variant->texts[0][0], '0' + n);
        assert_string_equal(variant->texts[1], i % 2 ? "$span" : "{low: 0, high: $n}");
        assert_int_equal(variant->seed, 10 * n);
        OrrModel *model = build(scenario, variant);
        assert_true(probe_of(model, 0, "a")->range.low == -1);
        assert_true(probe_of(model, 0, "a")->range.high == (double)n);
        assert_true(probe_of(model, 0, "b")->range.low == (double)(i % 2));
        orr_model_destroy(model);
    }
    orr_scenario_destroy(scenario);

    scenario = load(NULL, SETTINGS("n=9"));
    assert_int_equal(orr_scenario_variant_count(scenario), 2);
    assert_int_equal(orr_scenario_variant(scenario, 1)->seed, 90);
    orr_scenario_destroy(scenario);
    assert_refused(NULL, SETTINGS("b.range.low=1"), "s.yaml:9:3:", "would undo 'b.range.low'");
}

TEST(a_sweep_is_checked_and_bounded) {
#define NAMES SINK "parameters: {a: 0, b: 0, c: 0, d: 0, e: 0, f: 0, ten: [0,1,2,3,4,5,6,7,8,9]}\n"
#define FULL NAMES "sweep: {a: $ten, b: $ten, c: $ten, d: $ten, e: $ten"
    OrrScenario *scenario = load(FULL "}", NULL);
    assert_int_equal(orr_scenario_variant_count(scenario), ORR_MAX_VARIANTS);
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(orr_scenario_variant(scenario, 31415)->texts[i][0], "31415"[i]);
    orr_scenario_destroy(scenario);
    assert_refused(FULL ", f: [1, 2]}", NULL, "s.yaml:3:57:", "more than 100000 variants");
    assert_refused(NAMES "sweep: [a]", NULL, "s.yaml:3:8:", "{tellers: [2, 3, 4]}");
    assert_refused(NAMES "sweep: {a: 1}", NULL, "s.yaml:3:12:", "[2, 3, 4]");
    assert_refused(NAMES "sweep: {a: []}", NULL, "s.yaml:3:12:", "empty");
    assert_refused(NAMES "sweep: {tan: [1]}", NULL, "s.yaml:3:9:", "did you mean 'ten'");
}

TEST(a_hundred_thousand_components_load) {
    FILE *file = fopen("s.yaml", "w");
    assert_non_null(file);
    fputs(PROBE "components:\n", file);
    for (int i = 0; i < 100000; i++) fprintf(file, "  p%d: {type: probe, number: %d}\n", i, i);
    fclose(file);
    OrrScenario *scenario = load(NULL, SETTINGS("p5.number=-5"));
    OrrModel *model = build(scenario, NULL);
    assert_true(probe_of(model, 0, "p99999")->number == 99999);
    assert_true(probe_of(model, 0, "p5")->number == -5);
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_have_defaults),
        cmocka_unit_test(every_key_is_read),
        cmocka_unit_test(wrong_keys_and_shapes_are_refused),
        cmocka_unit_test(options_replace_the_files_values),
        cmocka_unit_test(set_reaches_parameters_and_fields),
        cmocka_unit_test(set_reaches_one_entity_of_those_that_share_components),
        cmocka_unit_test(a_wrong_setting_is_named),
        cmocka_unit_test(a_sweep_is_the_cross_product),
        cmocka_unit_test(a_sweep_is_checked_and_bounded),
        cmocka_unit_test(a_hundred_thousand_components_load),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_new_folder);
}
