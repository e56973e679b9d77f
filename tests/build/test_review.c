/* What `review` functions see of the whole model, and what they add to it. */
#include "testing.h"

#include <orrery/orrery.h>
#include <orrery/run.h>

typedef struct Node {
    ORR_MAP_OF(OrrDistribution) sends;
    bool prepared;
    int64_t others_prepared;
    const OrrDistribution *copy;
    double difference;
} Node;

static bool prepare(OrrSetup *setup, Node *self) {
    self->prepared = true;
    for (size_t i = 0; i < self->sends.count; i++) {
        OrrLink own = orr_own_link(setup);
        OrrLink target;
        OrrDistribution *copy = orr_keep(setup, sizeof *copy);
        *copy = self->sends.items[i];
        self->copy = copy;
        if (!orr_find_link(setup, ORR_AT(self->sends.items[i]), self->sends.keys[i], NULL,
                           &target) ||
            !orr_add_edge(setup, &own, &target, "parts") ||
            !orr_add_edge(setup, &own, &target, "parts") ||
            !orr_add_stream(setup, copy, "copy %zu", i))
            return false;
    }
    return true;
}

static bool review(OrrSetup *setup, Node *self) {
    for (size_t i = 0; i < orr_setup_component_count(setup); i++) {
        OrrLink link = orr_setup_component(setup, i);
        const Node *other = orr_linked_struct(setup, &link);
        assert_int_equal(orr_linked_index(setup, &link), i);
        if (other == self) continue;
        self->others_prepared += other->prepared;
        if (other->sends.count)
            orr_warn(setup, ORR_AT(other->sends.items[0]), "it is in %s",
                     orr_linked_entity_name(setup, &link));
    }
    return true;
}

static void start(OrrContext *sim, Node *self) {
    if (self->copy)
        self->difference = orr_draw(sim, orr_own(sim, self->copy)) -
                           orr_draw(sim, orr_own(sim, self->sends.items));
}

static OrrTime lookahead(const void *self) {
    (void)self;
    return ORR_NEVER;
}

static const OrrComponentType node_type = {
    .name = "node",
    .size = sizeof(Node),
    .fields = ORR_FIELDS({ORR_MAP_FIELD(Node, sends, ORR_ITEM(OrrDistribution))}),
    .metrics = ORR_METRICS({ORR_METRIC(Node, others_prepared)}, {ORR_METRIC(Node, difference)}),
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review),
    .lookahead = lookahead,
    .start = ORR_START(start),
};

static OrrModel *build_pair(const char *target, OrrError *error) {
    OrrBuilder *builder = orr_builder_create();
    const OrrValue *fields =
        ORR_MAP({"sends", ORR_MAP({target, ORR_MAP({"exponential", ORR_TEXT("1")})})});
    orr_add_entity(builder, &(OrrEntitySpec){"north"});
    orr_add_component(builder, &(OrrComponentSpec){"a", &node_type, fields});
    orr_add_entity(builder, &(OrrEntitySpec){"south"});
    orr_add_component(builder, &(OrrComponentSpec){"b", &node_type});
    return orr_build(builder, error);
}

TEST(a_review_sees_every_entity_prepared_and_a_copy_draws_on_its_own) {
    OrrError error;
    OrrModel *model = build_pair("south.b", &error);
    assert_non_null(model);
    assert_int_equal(orr_model_warning_count(model), 1);
    assert_string_equal(orr_model_warning(model, 0)->message,
                        "north.a.sends.south.b: it is in north");
    assert_int_equal(orr_model_edge_count(model), 1);
    const OrrEdge *edge = orr_model_edge(model, 0);
    assert_true(edge->flow && edge->from == 0);
    assert_string_equal(orr_model_node(model, edge->to)->entity, "south");
    OrrResult *result = orr_run(model, &(OrrRunOptions){0}, &error);
    assert_non_null(result);
    assert_true(result->metrics[0] == 1 && result->metrics[1] != 0);
    orr_result_destroy(result);
    orr_model_destroy(model);
}

TEST(a_key_that_names_no_component_is_refused) {
    OrrError error;
    assert_null(build_pair("soth.b", &error));
    assert_non_null(strstr(error.message, "did you mean 'south.b'"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_review_sees_every_entity_prepared_and_a_copy_draws_on_its_own),
        cmocka_unit_test(a_key_that_names_no_component_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
