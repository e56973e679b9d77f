#include "probe.h"

#include "base/hash.h"

/* `port` has two probes, added against the order of their names; `ships` a million members. */
static OrrBuilder *harbour(const char *from_port, const char *from_ship) {
    OrrBuilder *builder = orr_builder_create();
    orr_set_parameter(builder, "ships", T("1e6"));
    add_entity(builder, "port", NULL);
    add_probe(builder, "dock", ORR_MAP({"to", T(from_port)}, {"gap", T("3 s")}));
    add_probe(builder, "crane", ORR_MAP({"gap", T("2 s")}, {"peer", T("dock")}));
    add_entity(builder, "ships", "$ships");
    add_probe(builder, "radar", ORR_MAP({"to", T(from_ship)}, {"gap", T("5 s")}));
    return builder;
}

enum { CRANE = 0, DOCK = 4, RADAR = 8, HANDLERS = 12 };

TEST(entities_and_handlers_are_laid_out_as_runs_expect) {
    OrrModel *model = expect_model(harbour("crane", "radar"));
    const Group *port = &model->groups[0];
    const Group *ships = &model->groups[1];
    assert_int_equal(orr_model_entity_count(model), 1000001);
    assert_string_equal(port->components[0].name, "crane");
    assert_int_equal(port->components[0].offset, ENTITY_HEADER_SIZE);
    assert_true(port->components[1].offset >= ENTITY_HEADER_SIZE + sizeof(Probe));
    assert_true(port->stride >= port->components[1].offset + sizeof(Probe));
    assert_int_equal(port->stride % ENTITY_ALIGNMENT, 0);
    assert_int_equal(model->slab_size, port->stride + 1000000 * ships->stride);
    assert_true(port->lookahead == 2000000000 && orr_model_lookahead(model) == 2000000000);

    assert_int_equal((uintptr_t)model->handlers % 64, 0);
    assert_int_equal(model->handler_count, HANDLERS);
    assert_null(model->handlers[RADAR].run);
    assert_int_equal(model->handlers[RADAR + 1 + RECEIVE].size, HANDLER_ANY_SIZE);
    const Handler *work = &model->handlers[RADAR + 1 + WORK];
    assert_true(work->process && work->size == sizeof(Failures) && work->own_entry == RADAR);
    assert_true(work->first == 1 && work->count == 1000000 && work->lookahead == 5000000000);
    assert_int_equal(work->origin + 8 * work->stride, port->stride + 7 * ships->stride);

    assert_int_equal(ships->stream_count, 3);
    assert_int_equal(ships->streams[2].offset,
                     ENTITY_HEADER_SIZE + offsetof(Probe, failures.after));
    assert_int_equal(ships->streams[2].name,
                     hash_pair(hash_text("radar"), hash_text("failures.after")));
    orr_model_destroy(model);
}

static void expect_link(bool from_ship, const char *path, OrrLink expected) {
    OrrModel *model = expect_model(from_ship ? harbour("crane", path) : harbour(path, "radar"));
    const Probe *probe = from_ship ? probe_at(model, 1, 0) : probe_at(model, 0, 1);
    expected.handler = expected.component + 1 + RECEIVE;
    assert_memory_equal(probe->to.links, &expected, sizeof expected);
    orr_model_destroy(model);
}

TEST(links_reach_what_their_paths_name) {
    expect_link(false, "crane", (OrrLink){ORR_OWN_ENTITY, 1, CRANE});
    expect_link(false, "port.crane", (OrrLink){ORR_OWN_ENTITY, 1, CRANE});
    expect_link(false, "ships.radar", (OrrLink){1, 1000000, RADAR});
    expect_link(false, "ships[2].radar", (OrrLink){3, 1, RADAR});
    expect_link(false, "ships[0.5 * $ships].radar", (OrrLink){500001, 1, RADAR});
    expect_link(true, "radar", (OrrLink){ORR_OWN_ENTITY, 1, RADAR});
    expect_link(true, "ships.radar", (OrrLink){1, 1000000, RADAR});
    expect_link(true, "port.dock", (OrrLink){0, 1, DOCK});
}

TEST(bad_paths_are_named) {
    static const char *const cases[][2] = {
        {"crnae", "did you mean 'crane'?"},
        {"radar", "did you mean 'ships.radar'?"},
        {"ships", "did you mean 'ships.radar'?"},
        {"ship[1].radar", "did you mean 'ships.radar'?"},
        {"ships[1e6].radar", "0 to 999999"},
        {"ships[-1].radar", "0 to 999999"},
        {"port[0].dock", "no `count`"},
        {"ships[].radar", "missing"},
        {"ships[.radar", "no component"},
        {"ships].radar", "no component"},
        {".dock", "no component"},
        {"port.", "no component"},
        {"port.dock.x", "no component"},
        {"", "no component"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(harbour(cases[i][0], "radar"), cases[i][1]);
    OrrBuilder *builder = harbour("crane", "hull");
    orr_add_component(builder, &(OrrComponentSpec){"hull", &empty_type});
    expect_refusal(builder, "'ships.hull' is of the type 'empty', which cannot receive 'receive'");
}

TEST(a_list_keeps_its_order_and_a_map_has_none) {
    OrrBuilder *builder = one_probe(ORR_MAP({"to", ORR_LIST(T("b"), T("a"))}));
    add_probe(builder, "b", ORR_MAP({"to", ORR_MAP({"b", T("25%")}, {"a", T("0.75")})}));
    OrrModel *model = expect_model(builder);
    const OrrRoute *list = &probe_at(model, 0, 0)->to;
    const OrrRoute *map = &probe_at(model, 0, 1)->to;
    assert_true(list->count == 2 && !list->probabilities && list->links[1].component == 0);
    assert_true(map->links[0].component == 0 && map->probabilities[0] == 0.75);
    orr_model_destroy(model);
}

TEST(metrics_and_ports_are_found_by_name) {
    OrrModel *model = expect_model(harbour("crane", "radar"));
    assert_int_equal(orr_model_metric_count(model), 9);
    assert_string_equal(orr_model_metric(model, 0)->name, "port.dock.wait");
    static const char *const units[] = {"s", "1/s", ""};
    size_t index;
    for (size_t i = 0; i < 9; i++) {
        const OrrMetricInfo *info = orr_model_metric(model, i);
        assert_string_equal(info->unit, units[i % 3]);
        assert_true(orr_model_find_metric(model, info->name, (OrrPlace){0}, &index, &refusal));
        assert_int_equal(index, i);
    }
    assert_false(orr_model_find_metric(model, "port.dock.wiat", (OrrPlace){0}, &index, &refusal));
    assert_holds(refusal.message, "did you mean 'port.dock.wait'?");
    assert_false(orr_model_find_metric(model, "radar.rate", (OrrPlace){0}, &index, &refusal));
    assert_holds(refusal.message, "did you mean 'ships.radar.rate'?");
    OrrPort port;
    assert_true(orr_model_find_port(model, "ships[2].radar", "ping", &port, &refusal));
    assert_true(port.entity == 3 && port.handler == RADAR + 1 + PING);
    assert_false(orr_model_find_port(model, "ships.radar", "ping", &port, &refusal));
    assert_false(orr_model_find_port(model, "port.dock", "pign", &port, &refusal));
    assert_holds(refusal.message, "did you mean 'ping'?");
    orr_model_destroy(model);
}

static OrrBuilder *with_entity(const char *entity, const char *count, const char *component) {
    OrrBuilder *builder = harbour("crane", "radar");
    add_entity(builder, entity, count);
    if (component) add_probe(builder, component, NULL);
    return builder;
}

TEST(names_and_counts_are_checked) {
    orr_model_destroy(expect_model(with_entity("K\u00f6ln-2", "1", "\u65cb\u76e4_1")));
    static const char *const bad[] = {"a.b", "a b",      "a[0]",  "$a",
                                      "-a",  "a\u00a0b", "a\xff", "a\xc3"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        expect_refusal(with_entity(bad[i], NULL, "a"), "cannot name an entity");
        expect_refusal(with_entity("a", NULL, bad[i]), "cannot name a component");
    }
    expect_refusal(with_entity(phrase_format("%081d", 0).text, NULL, "a"), "too long");
    expect_refusal(with_entity("port", NULL, "a"), "two entities are named 'port'");
    expect_refusal(with_entity(NULL, NULL, "a"), "no name");
    expect_refusal(with_entity("a", NULL, NULL), "no components");
    expect_refusal(with_entity("a", "0", "a"), "at least 1");
    expect_refusal(with_entity("a", "1.5", "a"), "whole number");
    expect_refusal(with_entity("a", "1e9", "a"), "too many entities");
    expect_refusal(orr_builder_create(), "no components");
    OrrBuilder *builder = one_probe(NULL);
    add_probe(builder, "a", NULL);
    expect_refusal(builder, "two components are named 'a'");
}

TEST(a_hundred_thousand_components_are_linked) {
    enum { COUNT = 100000 };
    OrrBuilder *builder = orr_builder_create();
    add_entity(builder, NULL, NULL);
    for (int i = COUNT - 1; i >= 0; i--)
        add_probe(builder, phrase_format("m%05d", i).text,
                  ORR_MAP({"time", ORR_MAP({"exponential", T("1.5 min")})},
                          {"to", T(phrase_format("m%05d", (i + 1) % COUNT).text)}));
    OrrModel *model = expect_model(builder);
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(probe_at(model, 0, i)->to.links->component, 4 * ((i + 1) % COUNT));
    orr_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entities_and_handlers_are_laid_out_as_runs_expect),
        cmocka_unit_test(links_reach_what_their_paths_name),
        cmocka_unit_test(bad_paths_are_named),
        cmocka_unit_test(a_list_keeps_its_order_and_a_map_has_none),
        cmocka_unit_test(metrics_and_ports_are_found_by_name),
        cmocka_unit_test(names_and_counts_are_checked),
        cmocka_unit_test(a_hundred_thousand_components_are_linked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
