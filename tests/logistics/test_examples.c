/* The two-plant study, and a long chain of plants. */
#include "../cli/support.h"
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PLANTS SOURCE_DIR "/examples/plants/"

static double cost(const json_t *outcome) {
    return mean_of(outcome, "plant_a.plant.cost") + mean_of(outcome, "plant_b.plant.cost");
}

static const char *verdict(const json_t *outcome) {
    return json_string_value(AT(outcome, "requirements", "0", "verdict"));
}

/* The example must go on telling the story that the tutorial tells of it. */
TEST(more_stock_is_the_cheapest_remedy_that_works) {
    const json_t *study = json_of(expect(0, ORRERY("run", PLANTS "plants.yaml", "--json")));
    const json_t *variants = AT(study, "variants");
    assert_string_equal(verdict(study), "fails");
    static const char *const verdicts[] = {"holds", "holds", "fails", "fails", "holds"};
    assert_int_equal(json_array_size(variants), COUNT_OF(verdicts));
    for (size_t i = 0; i < COUNT_OF(verdicts); i++) {
        const json_t *variant = json_array_get(variants, i);
        assert_string_equal(verdict(variant), verdicts[i]);
        assert_true(cost(variant) >= cost(AT(variants, "4")));
        assert_exact(mean_of(variant, "plant_a.plant.imbalance"), 0);
    }
    /* The minutes of a working day's pieces, with repairs, against those of two mills. Loads
     * have five decimals. */
    double load = 1.2 * 12 * 6.6 * (0.5 * 13 + 0.35 * 15.5 + 0.15 * 22) / (2 * 15 * 60);
    assert_exact(mean_of(study, "plant_a.mill.load"), round(load * (1 + 4.0 / 60) * 1e5) / 1e5);
}

TEST(todays_demand_is_met) {
    const char *path = PLANTS "plants.yaml";
    const json_t *study =
        json_of(expect(0, ORRERY("run", path, "--set", "demand=1", "--replications=5", "--json")));
    assert_string_equal(verdict(study), "holds");
}

TEST(the_study_states_its_requirement_once) {
    const char *path = PLANTS "plants.yaml";
    const json_t *study = json_of(expect(0, ORRERY("run", path, "--replications=2", "--json")));
    assert_int_equal(json_array_size(AT(study, "requirements")), 1);
}

TEST(each_plant_runs_alone) {
    const json_t *a = json_of(expect(0, ORRERY("run", PLANTS "plant-a.yaml", "--json")));
    assert_true(mean_of(a, "yard.count") > 0);
    assert_string_equal(verdict(json_of(expect(0, ORRERY("run", PLANTS "plant-b.yaml", "--json")))),
                        "holds");
}

TEST(the_study_gives_one_digest_in_every_mode) {
    discard(agree_in_every_mode(PLANTS "plants.yaml", "1"));
}

/* Each plant makes, from its own stock, what the next one's stock orders. */
TEST(a_chain_of_forty_plants_gives_one_digest_in_every_mode) {
    save("link.yaml",
         "parameters: {maker: none, customer: none}\ncomponents:\n"
         "  store: {type: stock, products: part, opening: 30, reorder_at: 20, quantity: 10,\n"
         "          supplier: $maker}\n"
         "  release: {type: production, lead_time: 30 min, to: kits}\n"
         "  kits: {type: queue, to: cell}\n"
         "  cell: {type: assembler, to_order: true, makes: {part: {part: 1}}, from: store,\n"
         "         time: {exponential: 3 min}, to: rough}\n"
         "  rough: {type: queue, to: m}\n"
         "  m: {type: machine, time: {uniform: [2 min, 6 min]}, scrap: 0.002, to: dock,\n"
         "      failures: {after: {exponential: 9 h}, repair: 30 min}}\n"
         "  dock: {type: queue, to: van}\n"
         "  van: {type: fleet, size: 20, longest_wait: 20 min, to: $customer,\n"
         "        drive: {uniform: [30 min, 50 min]}}\n");
    save("chain.yaml",
         "until: 10 d\ninclude:\n  plant:\n    file: link.yaml\n    repeat: 40\n"
         "    parameters: {maker: $previous.release, customer: $next.store}\n"
         "    first: {maker: mine.release}\n    last: {customer: shop.store}\n"
         "entities:\n  mine:\n    components:\n"
         "      release: {type: production, lead_time: 1 h, to: road}\n"
         "      road: {type: delay, time: 1 h, to: plant_1.store}\n"
         "  shop:\n    components:\n"
         "      book: {type: orders, every: {exponential: 15 min}, product: part, from: store}\n"
         "      store: {type: stock, opening: {part: 30}, reorder_at: 20, quantity: 10,\n"
         "              supplier: plant_40.release}\n");
    Trial *t = agree_in_every_mode("chain.yaml", NULL);
    assert_int_equal(orr_model_entity_count(t->model), 42);
    assert_true(mean(t, "mine.plant.shipped") > 0);
    assert_null(strstr(t->rows, "|balance|1|"));
    discard(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(more_stock_is_the_cheapest_remedy_that_works),
        IN_FOLDER(todays_demand_is_met),
        IN_FOLDER(the_study_states_its_requirement_once),
        IN_FOLDER(each_plant_runs_alone),
        IN_FOLDER(the_study_gives_one_digest_in_every_mode),
        IN_FOLDER(a_chain_of_forty_plants_gives_one_digest_in_every_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
