#include "support.h"

#include <orrery/run.h>

#include <sys/stat.h>

/* One part passes through each plant, which takes `work` and then an hour on the road. */
#define PLANT                                                                                      \
    "parameters: {work: 1 h, twice: 2 * $work, customer: shipped}\n"                               \
    "components:\n"                                                                                \
    "  dock: {type: queue, to: lathe}\n"                                                           \
    "  lathe: {type: machine, time: $twice / 2, to: road}\n"                                       \
    "  road: {type: delay, time: 1 h, to: $customer}\n"                                            \
    "alone:\n"                                                                                     \
    "  supply: {type: source, limit: 1, to: dock}\n"                                               \
    "  shipped: {type: sink}\n"                                                                    \
    "require: [lathe.finished >= 1, shipped.count >= 1]\n"

#define ENDS(first)                                                                                \
    "entities:\n"                                                                                  \
    "  mine: {components: {ore: {type: source, limit: 1, to: road},\n"                             \
    "                      road: {type: delay, time: 1 h, to: " first "}}}\n"                      \
    "  shop: {components: {sold: {type: sink}}}\n"

static double hours_until(const OrrScenario *scenario, const OrrVariant *variant,
                          const char *metric) {
    OrrModel *model = build(scenario, variant);
    OrrError error;
    size_t index;
    assert_true(orr_model_find_metric(model, metric, (OrrPlace){0}, &index, &error));
    OrrResult *result = orr_run(model, &(OrrRunOptions){0}, &error);
    assert_non_null(result);
    double value = result->metrics[index];
    orr_result_destroy(result);
    orr_model_destroy(model);
    return value / 3600;
}

TEST(a_plant_runs_alone) {
    OrrScenario *scenario = load(PLANT, NULL);
    assert_true(hours_until(scenario, NULL, "shipped.last") == 2);
    orr_scenario_destroy(scenario);
}

TEST(included_plants_have_their_own_parameters_and_requirements) {
    mkdir("sub", 0777);
    put_file("sub/plant.yaml", "%s", PLANT);
    put_file("sub/pair.yaml", "parameters: {out: nowhere}\ninclude:\n"
                              "  a: {file: plant.yaml, parameters: {customer: b.dock, work: 3 h}}\n"
                              "  b: {file: plant.yaml, parameters: {customer: $out}}\n");
    OrrScenario *scenario =
        load("parameters: {out: shop.sold}\ninclude: sub/pair.yaml\n" ENDS(
                 "a.dock") "variants: {slow b: {b.lathe.time: 5 h}, slow a: {a.work: 10 h}}\n",
             NULL);
    assert_true(hours_until(scenario, NULL, "shop.sold.last") == 7);
    assert_true(hours_until(scenario, orr_scenario_variant(scenario, 0), "shop.sold.last") == 11);
    assert_true(hours_until(scenario, orr_scenario_variant(scenario, 1), "shop.sold.last") == 14);
    OrrLines lines = orr_scenario_requirements(scenario);
    assert_int_equal(lines.count, 2);
    assert_string_equal(lines.items[1].text, "b.lathe.finished >= 1");
    assert_int_equal(orr_scenario_file_count(scenario), 3);
    assert_string_equal(orr_scenario_file(scenario, 2)->path, "sub/plant.yaml");
    orr_scenario_destroy(scenario);
}

TEST(repeat_makes_a_chain) {
    put_file("plant.yaml", "%s", PLANT);
    OrrScenario *scenario = load("include:\n  p:\n    file: plant.yaml\n    repeat: 40\n"
                                 "    parameters: {customer: $next.dock, work: $index * 1 h}\n"
                                 "    last: {customer: shop.sold}\n" ENDS("p_1.dock"),
                                 SETTINGS("p_40.work=0"));
    assert_true(hours_until(scenario, NULL, "shop.sold.last") == 41 + 39 * 20);
    orr_scenario_destroy(scenario);
}

TEST(plants_may_share_a_c_file) {
    put_file("one.yaml", PROBE "components: {a: {type: probe}}\n");
    OrrScenario *scenario =
        load(PROBE "include: {x: one.yaml, y: {file: one.yaml, count: 3}}\n", NULL);
    OrrModel *model = build(scenario, NULL);
    assert_int_equal(orr_model_entity_count(model), 4);
    assert_int_equal(orr_scenario_file_count(scenario), 3);
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
}

TEST(bad_includes_are_refused_where_they_are_written) {
    put_file("plant.yaml", "%s", PLANT);
    put_file("loop.yaml", "include: ./s.yaml\n");
    assert_refused("include: loop.yaml", NULL, "loop.yaml:1:10", "includes this file");
    assert_refused("include: absent.yaml", NULL, "s.yaml:1:10", "cannot include");
    assert_refused("include: [plant.yaml, plant.yaml]", NULL, "s.yaml:1:23", "name of its own");
    assert_refused("include: {a: {file: plant.yaml, parameters: {wrok: 1}}}", NULL, "s.yaml:1:46",
                   "did you mean 'work'");
    assert_refused("include: plant.yaml", NULL, "plant.yaml:1:", "no component 'shipped'");
    assert_refused("include: plant.yaml", SETTINGS("plant.wrok=1"), "--set", "'plant.work'");
    assert_refused("include: {a: {file: plant.yaml, repeat: 1e9}}", NULL, "s.yaml:1:41",
                   "from 1 to");
    assert_refused("include: plant.yaml\ncomponents: {a: {type: sink}}", NULL,
                   "s.yaml:2:", "entities");
}

TEST(named_variants_cross_with_the_sweep) {
    OrrScenario *scenario =
        load(PLANT "replications: {auto: 50}\nminimize: lathe.busy\n"
                   "variants: {as is: {}, far: {road.time: 10 h, replications: 2}}\n"
                   "sweep: {work: [1 h, 2 h]}\n",
             NULL);
    assert_int_equal(orr_scenario_variant_count(scenario), 4);
    const OrrVariant *first = orr_scenario_variant(scenario, 0);
    const OrrVariant *last = orr_scenario_variant(scenario, 3);
    assert_string_equal(first->label, "as is");
    assert_true(first->auto_replications && first->replications == 50);
    assert_true(!last->auto_replications && last->replications == 2);
    assert_string_equal(last->texts[2], "2 h");
    assert_true(hours_until(scenario, last, "shipped.last") == 12);
    assert_string_equal(orr_scenario_objective(scenario).text, "lathe.busy");
    orr_scenario_destroy(scenario);
    assert_refused(PLANT "variants: {x: {work: 1 h}}\nsweep: {work: [2 h]}", NULL,
                   "s.yaml:10:", "undone");
    assert_refused(PLANT "variants: {x: {wrok: 1 h}}", NULL, "s.yaml:10:", "did you mean 'work'");
}

#define HEN "models: ['" SOURCE_DIR "/tests/scenario/fixtures/hen.c']\n"
#define EGGS "entities: {egg: {template: yes, components: {chick: {type: hen}}}}\n"

TEST(included_files_bring_their_schedules) {
    put_file("coop.yaml", HEN "parameters: {eggs: 2}\n"
                              "components: {hen: {type: hen, lays: egg.chick}}\n"
                              "schedule: {at: [1 h, 2 h], command: lay, with: $eggs}\n");
    OrrScenario *scenario =
        load("start: 2027-03-01\n"
             "include: {north: coop.yaml, south: {file: coop.yaml, parameters: {eggs: 10}}}\n"
             "schedule:\n"
             "  - {at: 2027-03-02 06:00, command: south.hen.lay, with: {eggs: 12}}\n" EGGS,
             NULL);
    assert_true(hours_until(scenario, NULL, "egg.life.removed") == (2 * 2 + 2 * 10 + 12) / 3600.0);
    orr_scenario_destroy(scenario);
    assert_refused("include: {north: {file: coop.yaml}}\n" EGGS
                   "schedule:\n  - {at: 1 h, command: north.lay,\n     with: 0}\n",
                   NULL, "s.yaml:5:12", "north.hen.lay.eggs");
    assert_refused(HEN
                   "entities:\n  egg: {template: true, count: 2, components: {a: {type: hen}}}\n"
                   "  hen: {components: {a: {type: hen}}}\n",
                   NULL, "s.yaml:3:", "leave `count` out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plant_runs_alone),
        cmocka_unit_test(included_plants_have_their_own_parameters_and_requirements),
        cmocka_unit_test(repeat_makes_a_chain),
        cmocka_unit_test(included_files_bring_their_schedules),
        cmocka_unit_test(plants_may_share_a_c_file),
        cmocka_unit_test(bad_includes_are_refused_where_they_are_written),
        cmocka_unit_test(named_variants_cross_with_the_sweep),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_new_folder);
}
