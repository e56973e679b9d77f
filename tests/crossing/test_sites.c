/* The key `federation`, the agreement between sites, and the tables of payloads. */
#include "split.h"

#include <orrery/payload.h>

#include <stdlib.h>
#include <string.h>

/* What follows is on line 9. */
#define CHAIN                                                                                      \
    "until: 1 h\n"                                                                                 \
    "parameters: {wait: 2 min}\n"                                                                  \
    "entities:\n"                                                                                  \
    "  shop: {components: {shelf: {type: stock, up_to: 5, supplier: mill.release}}}\n"             \
    "  mill:\n"                                                                                    \
    "    components: {release: {type: production, lead_time: $wait, to: road},\n"                  \
    "                 road: {type: delay, time: 1 min, to: shop.shelf}}\n"                         \
    "  town: {count: 3, components: {bin: {type: queue, capacity: 4, to: out}, out: {type: "       \
    "sink}}}\n"
#define SHELF "shop.shelf: {type: stock}"
#define RELEASE "mill.release: {type: production, lead_time: 120 s}"
#define LINKS "links: {" SHELF ", " RELEASE "}"

static void check_site_refused(const char *text, const char *federate, int line,
                               const char *words) {
    Site site =
        try_site(put_file("a.yaml", "%s", text), (OrrScenarioOptions){.federate = federate}, 0);
    if (site.model) fail_msg("expected a refusal with: %s", words);
    assert_holds(site.error.message, words);
    assert_int_equal(site.error.line, line);
}

TEST(mistakes_in_the_key_are_explained) {
    static const char *const cases[][2] = {
        {"[a]", "a map with keys such as 'name' and 'links'"},
        {"{link: {}}", "did you mean 'links'?"},
        {"{credentials: {password: x}}", "a scenario is copied into its results"},
        {"{federates: {one: [shop, mil]}}", "there is no entity 'mil'; did you mean 'mill'?"},
        {"{federates: {one: shop, two: [shop]}}", "'shop' runs in 'one' already"},
        {"{federates: {mill: shop}}", "named after an entity that it does not run"},
        {"{federates: {one: []}}", "the federate 'one' has no entities"},
        {"{federates: {one: 'town[1]'}}", "the members of a group run together"},
        {"{links: {shelf: {type: stock}}}", "'shelf' is not ENTITY.COMPONENT"},
        {"{links: {shp.shelf: {type: stock}}}", "did you mean 'shop'?"},
        {"{links: {shop.shelv: {type: stock}}}", "no component 'shelv'; did you mean 'shelf'?"},
        {"{links: {shop.shelf: {type: queue}}}", "'shop.shelf' is of the type 'stock'"},
        {"{links: {shop.shelf: {type: stock, upto: 5}}}", "did you mean 'up_to'?"},
        {"{links: {mill.release: {type: production}}}", "the link lacks 'lead_time'"},
        {"{links: {town.bin: {type: queue}}}", "the link lacks 'capacity'"},
        {"{links: {mill.release: {type: production, lead_time: 3 min}}}",
         "the link's 'lead_time' is not its component's (a.yaml:6)"},
        {"{links: {mill.release: {type: production, lead_time: {empirical: {file: t.csv}}}}}",
         "comes from a file"},
        {"{terms: {product: {a: b}}}", "product"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[1024];
        snprintf(text, sizeof text, CHAIN "federation: %s\n", cases[i][0]);
        check_site_refused(text, NULL, 9, cases[i][1]);
    }
}

TEST(only_links_may_be_named_from_another_federate) {
    for (size_t i = 0; i < 2; i++)
        check_site_refused(
            CHAIN "federation: {links: {" RELEASE "}}", i ? NULL : "mill", 7,
            "'shop.shelf' is in another federate, and is not under 'federation.links'");
    Site site = open_site(
        put_file("a.yaml", CHAIN "federation: {federates: {both: [shop, mill]}, links: {}}"),
        "both");
    close_site(&site);
}

TEST(what_needs_the_whole_model_is_refused_with_links) {
    check_site_refused(CHAIN "  shell: {template: true, components: {out: {type: sink}}}\n"
                             "federation: {" LINKS "}",
                       "shop", 9, "the members of a template");
    check_site_refused(CHAIN "federation: {links: {mill.bus: {type: can}}}", "shop", 9,
                       "the type 'can' describes none of its events");
    put_file("chain.yaml", CHAIN);
    check_site_refused("include: chain.yaml\nfederation: {links: {}}", NULL, 1,
                       "include files that have 'components'");
}

TEST(a_wrong_federate_is_explained) {
    check_site_refused(CHAIN "federation: {federates: {maker: mill}}", "shop,makr", 0,
                       "did you mean 'maker'?");
    check_site_refused("components: {out: {type: sink}}", "out", 0, "under 'entities'");
}

TEST(the_sites_are_listed) {
    put_file("x/a.yaml",
             CHAIN "federation:\n  name: Chain\n  federates: {east: [town, mill]}\n"
                   "  modules: more.xml\n  credentials: {password_file: word}\n  " LINKS);
    Site site = open_site("x/a.yaml", "east");
    const OrrSites *sites = orr_scenario_sites(site.scenario);
    assert_string_equal(sites->name, "Chain");
    assert_int_equal(sites->federate_count, 2);
    assert_string_equal(sites->federates[0].entities.items[1].text, "mill");
    assert_string_equal(sites->federates[1].name, "shop");
    assert_string_equal(sites->own.name, "east");
    assert_int_equal(sites->own.entities.count, 2);
    assert_string_equal(sites->modules.items[0].text, "x/more.xml");
    assert_string_equal(sites->password_file, "x/word");
    assert_int_equal(crossing_lookahead(site.model), 60000000000);
    close_site(&site);

    site = open_site("x/a.yaml", "shop");
    assert_int_equal(crossing_lookahead(site.model), 120000000000);
    close_site(&site);
}

TEST(no_file_of_another_site_is_opened) {
    put_file("own.yaml", "parameters: {size: 1}\ncomponents: {out: {type: sink}}");
    put_file("a.yaml", "include:\n  near: own.yaml\n  far: {file: missing.yaml, count: 4}\n"
                       "  ring: {file: lost.yaml, repeat: 2}\n"
                       "schedule: {at: 1 h, command: 'far[1].oven.stop'}\n"
                       "variants: {hot: {far.oven.heat: 3, ring_2.size: 2, near.size: 5}}\n"
                       "federation: {links: {far.dock: {type: delay}}}");
    for (size_t variant = 0; variant < 2; variant++) {
        Site site = try_site("a.yaml", (OrrScenarioOptions){.federate = "near"}, variant);
        assert_string_equal(site.error.message, "");
        assert_int_equal(orr_model_entity_count(site.model), 7);
        assert_int_equal(orr_scenario_file_count(site.scenario), 2);
        close_site(&site);
    }
    Site manager = open_site("a.yaml", "");
    assert_int_equal(orr_scenario_file_count(manager.scenario), 1);
    assert_int_equal(orr_scenario_sites(manager.scenario)->federate_count, 4);
    close_site(&manager);
}

/* The caller frees it. */
static char *statement_of(const char *text, OrrScenarioOptions options) {
    Site site = try_site(put_file("a.yaml", "%s", text), options, 0);
    assert_string_equal(site.error.message, "");
    char *statement = agreement_write(site.scenario, site.model, &site.error);
    close_site(&site);
    return statement;
}

/* `words` is NULL if they agree. */
static void check_pair(const char *one, const char *other, OrrScenarioOptions options,
                       const char *words) {
    char *first = statement_of(one, (OrrScenarioOptions){.federate = "mill"});
    options.federate = "shop";
    char *second = statement_of(other, options);
    OrrError error = {0};
    bool agree = agreement_check(first, "mill", second, "shop", &error);
    assert_holds(error.message, words ? words : "");
    if (agree != !words) fail_msg("%s", error.message);
    assert_true(agreement_has_same_maths(first, second));
    free(first);
    free(second);
}

#define LINKED CHAIN "federation: {version: 1, " LINKS "}\n"

TEST(sites_are_told_what_differs) {
    static const char *const cases[][2] = {
        {"# A remark.\nname: Mine\nseed: 1\n" CHAIN "federation: {name: a, version: 1, " LINKS "}",
         NULL},
        {CHAIN "federation: {version: 2, " LINKS "}", "version is '1' for mill, and '2' for shop"},
        {CHAIN "federation: {version: 1, links: {" SHELF ", mill.release: {type: production}}}",
         "link mill.release is '{type: production, lead_time: 120 s}' for mill, and '{type: "
         "production}' for shop"},
        {LINKED "resolution: 1 ms", "resolution, in ticks a second is '1000000000' for mill"},
        {LINKED "warmup: 1 s", "warmup is '0 ticks' for mill, and '1000000000 ticks' for shop"},
        {LINKED "start: 2027-01-04", "and '2027-01-04 00:00:00' for shop"},
        {LINKED "variants: {slow: {wait: 1 h}}", "variant 1 is not given for mill"},
        {LINKED "sweep: {seed: [1, 2]}", "sweep is not given for mill"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_pair(LINKED, cases[i][0], (OrrScenarioOptions){0}, cases[i][1]);
    check_pair(LINKED, LINKED, (OrrScenarioOptions){.until = "60 min"}, NULL);
    check_pair(LINKED, LINKED, (OrrScenarioOptions){.until = "2 h"}, "until is");
    check_pair(LINKED, LINKED, (OrrScenarioOptions){.seed = "7"}, "seed is '1' for mill, and '7'");
    check_pair(LINKED, LINKED, (OrrScenarioOptions){.replications = "2"}, "replications is");
    check_pair(LINKED, LINKED, (OrrScenarioOptions){NAMES("mill.road.time=1 s"), 1},
               "--set mill.road.time is not given for mill, and '1 s' for shop");
}

TEST(only_with_links_may_the_entities_differ) {
    char other[] = LINKED;
    strstr(other, "up_to: 5")[7] = '6';
    check_pair(LINKED, other, (OrrScenarioOptions){0}, NULL);
    *strstr(other, "federation") = 0;
    check_pair(CHAIN, other, (OrrScenarioOptions){0}, "the definition of shop differs");
    strstr(other, "count: 3")[7] = '4';
    check_pair(CHAIN, other, (OrrScenarioOptions){0}, "entity 3 is 'town[3]' for mill");
}

TEST(private_plants_cannot_share_a_service) {
    const char *text = "until: 1 h\nentities:\n"
                       "  mill: &ship {components: {hull: {type: platform}, helm: {type: motion, "
                       "from: {latitude: 0, longitude: 0}}}}\n"
                       "  shop: *ship\n"
                       "federation: {links: {}}";
    check_pair(text, text, (OrrScenarioOptions){0}, "both need the service");
}

TEST(a_foreign_federate_is_held_to_what_it_states) {
    char *ours = statement_of(LINKED, (OrrScenarioOptions){.federate = "mill"});
    OrrError error;
    assert_true(agreement_check(ours, "mill", "", "it", &error));
    assert_true(agreement_check(ours, "mill", "version: 1\r\ncolour: red\r\n", "it", &error));
    assert_false(agreement_check(ours, "mill", "version: 3", "it", &error));
    assert_holds(error.message, "version is '1' for mill, and '3' for it");
    free(ours);
}

typedef struct Load {
    int32_t crates;
    int32_t bags;
    double weight;
} Load;

static void ignore(OrrContext *sim, void *self, void *data) { (void)sim, (void)self, (void)data; }

static void check_table_refused(const OrrPayload *payload, const char *words) {
    OrrComponentType type = {
        "dock", .events = ORR_EVENTS({"unload", ignore, sizeof(Load), .payload = payload})};
    OrrBuilder *builder = orr_builder_create();
    orr_add_entity(builder, &(OrrEntitySpec){"port"});
    orr_add_component(builder, &(OrrComponentSpec){"dock", &type});
    OrrError error;
    OrrModel *model = orr_build(builder, &error);
    assert_null(model ? codec_create(model, &error) : NULL);
    assert_holds(error.message, words);
    orr_model_destroy(model);
}

TEST(a_table_must_account_for_its_struct) {
    const OrrDatum crates = {ORR_DATUM(Load, crates)};
    const OrrDatum bags = {ORR_DATUM(Load, bags)};
    const OrrDatum weight = {ORR_DATUM(Load, weight)};
    check_table_refused(&(OrrPayload){"Load", sizeof(Load), ORR_DATA(bags, weight)},
                        "'bags' does not follow the row before it");
    check_table_refused(&(OrrPayload){"Load", sizeof(Load), ORR_DATA(crates, bags)},
                        "'bags' is not the end of its struct");
    check_table_refused(&(OrrPayload){"Load", 8, ORR_DATA(crates, bags)},
                        "does not have the event's size");
    check_table_refused(&(OrrPayload){"A load", sizeof(Load), ORR_DATA(crates, bags, weight)},
                        "'A load' is an unusable name");
    check_table_refused(
        &(OrrPayload){"Load", sizeof(Load), ORR_DATA({ORR_DATUM_AS(Load, crates, ORR_DATUM_PORT)})},
        "does not have the size of its kind");
    check_table_refused(&(OrrPayload){"Load", sizeof(Load),
                                      ORR_DATA({"Count", ORR_DATUM_SIGNED, 0, 4}, bags, weight)},
                        "has a 'Count', as every event has");
    check_table_refused(&(OrrPayload){"Opaque", sizeof(Load), ORR_DATA(crates, bags, weight)},
                        "two payloads are named Opaque");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(mistakes_in_the_key_are_explained),
        IN_SCRATCH(only_links_may_be_named_from_another_federate),
        IN_SCRATCH(what_needs_the_whole_model_is_refused_with_links),
        IN_SCRATCH(a_wrong_federate_is_explained),
        IN_SCRATCH(the_sites_are_listed),
        IN_SCRATCH(no_file_of_another_site_is_opened),
        IN_SCRATCH(sites_are_told_what_differs),
        IN_SCRATCH(only_with_links_may_the_entities_differ),
        IN_SCRATCH(private_plants_cannot_share_a_service),
        IN_SCRATCH(a_foreign_federate_is_held_to_what_it_states),
        cmocka_unit_test(a_table_must_account_for_its_struct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
