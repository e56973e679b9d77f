/* A run that is split into sites has the digest and the metrics of one process. */
#include "split.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const OrrRunOptions in_parallel = {
    .sync = ORR_SYNC_TIME_WARP, .workers = 2, .force_rollbacks = true};

TEST(the_plants_split_with_all_their_files) {
    for (size_t variant = 0; variant <= 4; variant += 4) {
        Split split = {EXAMPLE("plants/plants.yaml"),
                       NAMES("plant_a", "plant_b"),
                       .scenario = {.until = "40 d"},
                       variant,
                       {.seed = variant, .detail = true}};
        assert_true(check_split(split) > 50);
    }
}

TEST(each_plant_needs_only_its_own_files) {
    copy_files(EXAMPLE("plants"), "a",
               NAMES("federated.yaml", "plant-a.yaml", "routes.csv", "lathe-times.csv",
                     "work-in-progress.csv"));
    copy_files(EXAMPLE("plants"), "b",
               NAMES("federated.yaml", "plant-b.yaml", "orders.csv", "opening-stock.csv"));
    const char *settings[] = {"plant_b.lot=30", "plant_a.mill.scrap=0.1"};
    for (size_t variant = 0; variant <= 2; variant++) {
        Split split = {EXAMPLE("plants/federated.yaml"),
                       NAMES("plant_a", "plant_b"),
                       NAMES("a/federated.yaml", "b/federated.yaml"),
                       {settings, variant, "40 d"},
                       variant,
                       {.seed = variant, .detail = variant == 1}};
        assert_true(check_split(split) > 50);
    }
}

TEST(links_change_only_the_forecasts_that_would_cross_them) {
    Trial *open = completed(try_file(EXAMPLE("plants/plants.yaml"), "1", NULL));
    Trial *linked = completed(try_file(EXAMPLE("plants/federated.yaml"), "1", NULL));
    assert_int_equal(orr_model_metric_count(open->model), orr_model_metric_count(linked->model));
    for (size_t i = 0; i < orr_model_metric_count(open->model); i++) {
        const char *name = orr_model_metric(open->model, i)->name;
        double values[] = {mean(open, name), mean(linked, name)};
        if (values[0] != values[1] && !(isnan(values[0]) && isnan(values[1])))
            assert_string_equal(strrchr(name, '.'), ".load");
    }
    discard(open);
    discard(linked);
}

TEST(rework_splits_with_a_lookahead_of_one_tick) {
    const char *path = SOURCE_DIR "/../shared/scenarios/rework.yaml";
    if (access(path, R_OK) != 0) skip();
    Split split = {path, NAMES("cutting", "welding", "testing"), .scenario.until = "14000 min"};
    assert_true(check_split(split) > 5000);
    split.federates = NAMES("testing,cutting", "welding");
    assert_true(check_split(split) > 4000);
}

TEST(the_fleet_splits_with_its_services_at_the_first_site) {
    const char *settings[] = {"aircraft=30", "range=3000km", "scan=60s"};
    Split split = {EXAMPLE("fleet/fleet.yaml"), NAMES("aircraft,ship1", "ship0,ship2", "ship3"),
                   .scenario = {settings, 3, "65 min"}};
    assert_true(check_split(split) > 100);
}

static size_t check_halves(const char *path, const char *until) {
    Site site = open_site(path, NULL);
    const OrrSites *sites = orr_scenario_sites(site.scenario);
    char halves[2][1024] = {""};
    for (size_t i = 0; i < sites->federate_count; i++)
        snprintf(strchr(halves[i % 2], 0), 96, "%s%s", i < 2 ? "" : ",", sites->federates[i].name);
    close_site(&site);
    return check_split((Split){path, NAMES(halves[0], halves[1]), .scenario.until = until});
}

TEST(a_template_runs_with_its_first_creator) {
    assert_true(check_halves(EXAMPLE("strait/strait.yaml"), NULL) > 100);
}

TEST(a_network_splits_between_its_nodes) {
    assert_true(check_halves(EXAMPLE("tunnel/tunnel.yaml"), "20 s") > 100);
}

TEST(phold_splits_between_named_groups) {
    put_file("phold.yaml", "until: 30 s\nmodels: ['" EXAMPLE(
                               "phold/phold.c") "']\nentities:\n"
                                                "  east: {count: 20, components: {n: {type: phold, "
                                                "peers: west.n, lookahead: 0.1 s}}}\n"
                                                "  west: {count: 9, components: {n: {type: phold, "
                                                "peers: east.n, lookahead: 0.2 s}}}\n");
    assert_true(check_split((Split){"phold.yaml", NAMES("east", "west"), .run = in_parallel}) >
                100);
}

TEST(without_until_the_last_event_of_any_site_is_the_end) {
    put_file("short.yaml",
             "entities:\n"
             "  a: {components: {in: {type: source, every: 1 min, limit: 5, to: road},\n"
             "                   road: {type: delay, time: 1 h, to: b.yard}}}\n"
             "  b: {components: {yard: {type: delay, time: 3 h, to: out}, out: {type: sink}}}\n");
    assert_int_equal(check_split((Split){"short.yaml", NAMES("a", "b")}), 5);
}

static const char *put_couriers(const char *type, const char *links) {
    return put_file(
        "couriers.yaml",
        "until: 2 min\nmodels: [" COURIER_FILE "]\n"
        "parameters: {kind: %s, pause: {exponential: 3 s}}\n"
        "entities:\n"
        "  north: {components: {van: {type: $kind, to: [south.van, east.van], pause: $pause}}}\n"
        "  south:\n"
        "    count: 12\n"
        "    components: {van: {type: $kind, to: [north.van, south.van], pause: $pause}}\n"
        "  east: {components: {van: {type: $kind, to: south.van, pause: 2 s, delay: 5 s}}}\n%s",
        type, links);
}

#define COURIER_LINKS                                                                              \
    "federation:\n"                                                                                \
    "  federates: {coast: [east, south]}\n"                                                        \
    "  links: {north.van: {type: $kind}, south.van: {type: $kind}, east.van: {type: $kind}}\n"

TEST(processes_tell_and_ask_across_sites) {
    Split split = {put_couriers("bare_courier", ""), NAMES("north", "south", "east")};
    assert_true(check_split(split) > 300);
    put_couriers("courier", "");
    assert_true(check_split(split) > 300);
    put_couriers("courier", COURIER_LINKS);
    split.federates = NAMES("north", "coast");
    split.run = in_parallel;
    assert_true(check_split(split) > 300);
}

TEST(a_payload_without_a_table_needs_the_whole_model) {
    OrrError error =
        split_error((Split){put_couriers("bare_courier", COURIER_LINKS), NAMES("north", "coast")});
    assert_holds(error.message,
                 "cannot cross to north.van: the payload of 'take' is not described");
}

TEST(a_send_without_delay_to_another_site_is_an_error) {
    const char *settings[] = {"north.van.delay=0"};
    Split split = {put_couriers("courier", ""), NAMES("north", "south,east"),
                   .scenario = {settings, 1}};
    assert_holds(split_error(split).message, "sent an event with no delay to");
}

TEST(a_return_address_must_be_a_link) {
    put_file("shop.yaml",
             "until: 1 h\nentities:\n"
             "  shop: {components: {shelf: {type: stock, up_to: 5, supplier: mill.release},\n"
             "                      door: {type: queue, to: shelf}}}\n"
             "  mill: {components: {release: {type: production, to: road},\n"
             "                      road: {type: delay, time: 1 min, to: shop.door}}}\n"
             "federation: {links: {mill.release: {type: production}, shop.door: {type: queue}}}\n");
    assert_holds(
        split_error((Split){"shop.yaml", NAMES("shop", "mill")}).message,
        "write_off: other sites do not know 'shop.shelf'; add `shop.shelf: {type: stock}`");
}

/* Each plant makes its own product, numbers its products differently, packs what it has into crates
 * and sends them on, round a ring. */
static void put_random_plant(const char *path, unsigned *seed, int number) {
    put_file(path,
             "parameters: {next: yard}\n"
             "components:\n"
             "  spare: {type: source, every: 1 d, product: secret%d, to: yard}\n"
             "  %s: {type: source, every: {exponential: %d min}, product: p%d, lot: %d, due: 1 h, "
             "to: dock}\n"
             "  dock: {type: queue, order: %s, to: work}\n"
             "  work: {type: machine, count: 3, time: {uniform: [0 s, %d s]}, scrap: 0.%d,\n"
             "         to: {loose: 0.3, crates: 0.3, yard: 0.4}}\n"
             "  loose: {type: queue, to: road}\n"
             "  crates: {type: queue, to: packer}\n"
             "  packer: {type: packer, size: %d, mix: true, time: 1 min, to: road}\n"
             "  road: {type: delay, time: %s, to: $next}\n"
             "  yard: {type: sink}\n"
             "schedule: {at: %d min, query: dock.status}\n",
             number, rand_r(seed) % 2 ? "a_source" : "z_source", 3 + rand_r(seed) % 9, number,
             1 + rand_r(seed) % 3, rand_r(seed) % 2 ? "fifo" : "edd", 1 + rand_r(seed) % 90,
             rand_r(seed) % 2, 2 + rand_r(seed) % 3,
             rand_r(seed) % 2 ? "{exponential: 9 min}" : "0 s", rand_r(seed) % 60);
}

static void put_random_ring(const char *folder, int own, unsigned seed, int count) {
    char path[64];
    snprintf(path, sizeof path, "%s/ring.yaml", folder);
    put_file(path, "until: 6 h\ninclude:\n");
    FILE *file = fopen(path, "ae");
    assert_non_null(file);
    for (int i = 0; i < count; i++)
        fprintf(file, "  e%d: {file: %d.yaml, parameters: {next: e%d.dock}}\n", i, i,
                (i + 1) % count);
    fputs("federation:\n  terms: {product: [p3, p2, p1, p0, container]}\n  links:\n", file);
    for (int i = 0; i < count; i++) fprintf(file, "    e%d.dock: {type: queue}\n", i);
    fclose(file);
    for (int i = 0; i < count; i++) {
        snprintf(path, sizeof path, "%s/%d.yaml", folder, i);
        put_random_plant(path, &seed, i);
        if (own >= 0 && own != i) unlink(path);
    }
}

TEST(random_private_plants_pass_nested_containers_with_their_history) {
    static const char *const folders[] = {"a", "b", "c", "d"};
    for (unsigned seed = 1; seed <= 20; seed++) {
        int count = 2 + (int)seed % 3;
        const char *federates[] = {"e0", "e1", "e2", "e3", NULL};
        federates[count] = NULL;
        put_random_ring("all", -1, seed, count);
        for (int i = 0; i < count; i++) put_random_ring(folders[i], i, seed, count);
        Split split = {"all/ring.yaml", federates,
                       NAMES("a/ring.yaml", "b/ring.yaml", "c/ring.yaml", "d/ring.yaml"),
                       .run = {.seed = seed, .detail = seed % 2}};
        assert_true(check_split(split) > 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plants_split_with_all_their_files),
        IN_SCRATCH(each_plant_needs_only_its_own_files),
        cmocka_unit_test(links_change_only_the_forecasts_that_would_cross_them),
        cmocka_unit_test(rework_splits_with_a_lookahead_of_one_tick),
        cmocka_unit_test(the_fleet_splits_with_its_services_at_the_first_site),
        cmocka_unit_test(a_template_runs_with_its_first_creator),
        cmocka_unit_test(a_network_splits_between_its_nodes),
        IN_SCRATCH(phold_splits_between_named_groups),
        IN_SCRATCH(without_until_the_last_event_of_any_site_is_the_end),
        IN_SCRATCH(processes_tell_and_ask_across_sites),
        IN_SCRATCH(a_payload_without_a_table_needs_the_whole_model),
        IN_SCRATCH(a_send_without_delay_to_another_site_is_an_error),
        IN_SCRATCH(a_return_address_must_be_a_link),
        IN_SCRATCH(random_private_plants_pass_nested_containers_with_their_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
