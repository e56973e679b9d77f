/* Entities that are created and removed, and the schedule's commands and queries. */
#include "../sync/harness.h"

#include <math.h>
#include <stdio.h>

/* A cell lives for `span`, ticks every 3, and makes `children` others, one each `gap`. */
typedef struct Cell {
    OrrLink makes;
    int64_t children;
    int64_t attempts;
    OrrTime gap;
    OrrDistribution span;
    OrrReserve reserve;
    OrrPort parent;
    OrrPort youngest;
    OrrCounter ticks;
    OrrCounter farewells;
    OrrLevel size;
    OrrTally age;
    OrrTime born;
    double mark;
} Cell;

enum { BIRTH, BREED, TICK, DIE, FAREWELL, NUDGE, MARK };

static void birth(OrrContext *sim, Cell *cell, OrrPort *parent) {
    if (orr_payload_size(sim) != sizeof *parent) orr_fail(sim, "the payload is cut");
    cell->parent = *parent;
    *parent = (OrrPort){0};
}

typedef struct Breed {
    int64_t made;
} Breed;

static void breed(OrrContext *sim, Cell *cell, Breed *local) {
    ORR_BEGIN(sim);
    for (; local->made < cell->children + cell->attempts; local->made++) {
        ORR_WAIT(sim, cell->gap);
        if (local->made)
            orr_send(sim, (OrrPort){cell->youngest.entity, cell->makes.handler + NUDGE}, 1, NULL,
                     0);
        OrrPort address = orr_port(sim, FAREWELL);
        cell->youngest = orr_create(sim, &cell->reserve, 2, &address, sizeof address);
    }
    ORR_END(sim);
}

static void tick(OrrContext *sim, Cell *cell, const Breed *local) {
    (void)local;
    ORR_BEGIN(sim);
    for (;;) {
        ORR_WAIT(sim, 3);
        orr_count(sim, &cell->ticks, 1);
    }
    ORR_END(sim);
}

static void die(OrrContext *sim) { orr_remove(sim); }

static void farewell(OrrContext *sim, Cell *cell) { orr_count(sim, &cell->farewells, 1); }

static void nudge(OrrContext *sim) { orr_print(sim, "nudged"); }

typedef struct Mark {
    double value;
    double doubled;
} Mark;

static void mark(OrrContext *sim, Cell *cell, const Mark *order) {
    (void)sim;
    cell->mark = cell->mark * 100 + order->doubled;
}

static bool check_mark(OrrSetup *setup, const Cell *cell, Mark *order) {
    (void)cell;
    order->doubled = 2 * order->value;
    return order->value != 13 || orr_reject_at(setup, ORR_AT(order->value), "that is unlucky");
}

static void marks(const OrrContext *sim, const Cell *cell, OrrAnswer *answer) {
    orr_answer(answer, "mark", cell->mark + (double)orr_entity_index(sim) / 10, NULL);
}

static void start(OrrContext *sim, Cell *cell) {
    cell->born = orr_now(sim);
    orr_set_level(sim, &cell->size, 5);
    orr_spawn(sim, orr_port(sim, TICK), NULL, 0);
    orr_spawn(sim, orr_port(sim, BREED), NULL, 0);
    orr_send(sim, orr_port(sim, DIE), orr_draw_time(sim, &cell->span), NULL, 0);
}

static void finish(OrrContext *sim, Cell *cell) {
    orr_tally(sim, &cell->age, (double)(orr_now(sim) - cell->born));
    if (orr_is_removed(sim) && cell->parent.handler) orr_send(sim, cell->parent, 1, NULL, 0);
}

static bool prepare(OrrSetup *setup, Cell *cell) {
    return !cell->makes.count ||
           orr_reserve_entities(setup, &cell->makes, cell->children, &cell->reserve);
}

static const OrrComponentType cell_type = {
    .name = "cell",
    .size = sizeof(Cell),
    .fields = ORR_FIELDS({ORR_FIELD(Cell, makes), .event = "birth"}, {ORR_FIELD(Cell, children)},
                         {ORR_FIELD(Cell, attempts)},
                         {ORR_FIELD(Cell, gap), .unit = ORR_TICKS, .fallback = "10 s"},
                         {ORR_FIELD(Cell, span), .unit = "s", .fallback = "1000 s"}),
    .events = ORR_EVENTS(
        ORR_EVENT(birth, sizeof(OrrPort)), ORR_PROCESS(breed, Breed), ORR_PROCESS(tick, Breed),
        {ORR_BARE_COMMAND(die)}, ORR_EVENT(farewell, 0), ORR_EVENT(nudge, 0),
        {ORR_COMMAND(mark, Mark, ORR_FIELDS({ORR_FIELD(Mark, value), .required = true})),
         .check = ORR_CHECK(check_mark)}),
    .metrics = ORR_METRICS({ORR_METRIC(Cell, ticks)}, {ORR_METRIC(Cell, farewells)},
                           {ORR_METRIC(Cell, size), .pooling = ORR_POOL_SUM},
                           {ORR_METRIC(Cell, age)}, {ORR_METRIC(Cell, mark)}),
    .queries = ORR_QUERIES({ORR_QUERY(marks)}),
    .removes = true,
    .prepare = ORR_PREPARE(prepare),
    .lookahead = one_tick,
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
};

/* An entity with one cell; without a count it is a template. */
typedef struct Kind {
    const char *name;
    const char *count;
    const OrrValue *fields;
} Kind;

#define KINDS(...) ((const Kind[]){__VA_ARGS__, {0}})
#define FIELD(name, text)                                                                          \
    { name, ORR_TEXT(text) }

static OrrModel *try_build(const Kind *kinds, const OrrValue *schedule, OrrError *error) {
    OrrBuilder *builder = orr_builder_create();
    orr_set_resolution(builder, ORR_TEXT("1 s"));
    orr_set_until(builder, ORR_TEXT("100 s"));
    if (schedule) orr_set_schedule(builder, schedule);
    for (; kinds->name; kinds++) {
        orr_add_entity(builder,
                       &(OrrEntitySpec){kinds->name, kinds->count ? ORR_TEXT(kinds->count) : NULL,
                                        .is_template = !kinds->count});
        orr_add_component(builder, &(OrrComponentSpec){"cell", &cell_type, kinds->fields});
    }
    return orr_build(builder, error);
}

static OrrModel *build(const Kind *kinds, const OrrValue *schedule) {
    OrrError error;
    OrrModel *model = try_build(kinds, schedule, &error);
    if (!model) fail_msg("%s", error.message);
    return model;
}

static void assert_refused(const Kind *kinds, const OrrValue *schedule, const char *words) {
    OrrError error;
    assert_null(try_build(kinds, schedule, &error));
    assert_holds(error.message, words);
}

#define assert_metric(name, value)                                                                 \
    assert_true(fabs(outcome_metric(model, &outcome, name) - (value)) < 1e-12)

/* Two parents each create at 10, 20 and 30. A child is born 2 later, lives 7 and ticks twice, so
 * the nudges of 21 and 31 come after its removal at 19 and 29. */
TEST(events_to_a_removed_entity_are_dropped_and_counted) {
    OrrModel *model =
        build(KINDS({"child", NULL, ORR_MAP(FIELD("span", "7 s"))},
                    {"parent", "2", ORR_MAP(FIELD("makes", "child.cell"), FIELD("children", "3"))}),
              NULL);
    Outcome outcome = run_every_way(model, (Way){0});
    assert_int_equal(outcome.result->ending, ORR_ENDED_AT_LIMIT);
    assert_metric("child.life.created", 6);
    assert_metric("child.life.removed", 6);
    assert_metric("child.life.dropped", 4);
    assert_metric("child.life.alive", 6 * 7 / 100.0);
    assert_metric("child.cell.ticks", 12);
    assert_metric("child.cell.size", 6 * 7 * 5 / 100.0);
    assert_metric("child.cell.age", 7);
    assert_metric("parent.cell.farewells", 6);
    assert_metric("parent.life.created", 0);
    assert_metric("parent.life.alive", 2);
    outcome_free(&outcome);
    orr_model_destroy(model);
}

TEST(members_that_were_never_created_stay_out_of_the_statistics) {
    OrrModel *model = build(KINDS({"parent", "1",
                                   ORR_MAP(FIELD("makes", "child.cell"), FIELD("children", "50"),
                                           FIELD("gap", "40 s"))},
                                  {"child"}, {"unused"}),
                            NULL);
    Outcome outcome = run_every_way(model, (Way){0});
    assert_string_equal(outcome.output.items, "81 nudged\n");
    assert_metric("child.life.created", 2);
    assert_metric("child.cell.age", (58 + 18) / 2.0);
    assert_metric("unused.cell.ticks", 0);
    assert_true(isnan(outcome_metric(model, &outcome, "unused.cell.mark")));
    outcome_free(&outcome);
    orr_model_destroy(model);
}

#define RANDOM_KIND(name, count, makes, span)                                                      \
    {                                                                                              \
        name, count,                                                                               \
            ORR_MAP(FIELD("makes", makes), FIELD("children", "4"), FIELD("gap", "4 s"),            \
                    {"span", ORR_MAP(FIELD("exponential", span))})                                 \
    }

static Outcome run_generations(const Kind *kinds, uint64_t seed, double *young_age) {
    OrrModel *model = build(kinds, NULL);
    Outcome outcome = run_every_way(model, (Way){.seed = seed});
    *young_age = outcome_metric(model, &outcome, "young.cell.age");
    assert_true(outcome_metric(model, &outcome, "young.life.dropped") > 0);
    orr_model_destroy(model);
    return outcome;
}

TEST(generations_agree_in_every_mode_and_in_any_order_of_the_file) {
    Kind young = {"young", NULL, ORR_MAP({"span", ORR_MAP(FIELD("exponential", "3 s"))})};
    Kind middle = RANDOM_KIND("middle", NULL, "young.cell", "15 s");
    Kind old = RANDOM_KIND("old", "5", "middle.cell", "30 s");
    Kind uncle = RANDOM_KIND("uncle", "2", "middle.cell", "30 s");
    Kind stranger = RANDOM_KIND("aunt", "3", "other.cell", "30 s");
    for (uint64_t seed = 1; seed <= 2; seed++) {
        double ages[3];
        Outcome first = run_generations(KINDS(old, uncle, middle, young), seed, &ages[0]);
        Outcome second = run_generations(KINDS(young, uncle, middle, old), seed, &ages[1]);
        Outcome more =
            run_generations(KINDS(stranger, {"other"}, old, uncle, middle, young), seed, &ages[2]);
        assert_int_equal(first.result->digest, second.result->digest);
        assert_true(ages[0] == ages[2]);
        outcome_free(&first);
        outcome_free(&second);
        outcome_free(&more);
    }
}

TEST(creating_more_than_was_reserved_is_an_error) {
    OrrModel *model = build(KINDS({"parent", "1",
                                   ORR_MAP(FIELD("makes", "child.cell"), FIELD("children", "2"),
                                           FIELD("attempts", "1"))},
                                  {"child"}),
                            NULL);
    Outcome outcome = run_every_way(model, (Way){0});
    assert_holds(outcome.result->error.message, "at 30 s: has created all 2 entities of 'child'");
    outcome_free(&outcome);
    orr_model_destroy(model);
}

TEST(impossible_templates_are_refused) {
    const OrrValue *makes_b = ORR_MAP(FIELD("makes", "b.cell"), FIELD("children", "100000"));
    const OrrValue *makes_c = ORR_MAP(FIELD("makes", "c.cell"), FIELD("children", "100000"));
    assert_refused(KINDS({"a"}), NULL, "every entity is a template");
    assert_refused(KINDS({"a", "1", makes_b}, {"b", "1"}), NULL,
                   "give that entity `template: true`");
    assert_refused(KINDS({"a", "1", makes_b}, {"b", NULL, makes_b}), NULL, "its own kind");
    assert_refused(KINDS({"a", "1"}, {"b", NULL, makes_c}, {"c", NULL, makes_b}), NULL,
                   "its own kind");
    assert_refused(KINDS({"a", "1", makes_b}, {"b", NULL, makes_c}, {"c"}), NULL,
                   "more than 1000000000 entities");
}

#define COMMAND(at, name, with) ORR_MAP(FIELD("at", at), FIELD("command", name), {"with", with})
#define QUERY(at, name) ORR_MAP({"at", at}, FIELD("query", name))

static void ask_at_the_end(OrrRun *run, const OrrModel *model, Outcome *outcome) {
    (void)model;
    orr_run_advance(run, ORR_NEVER);
    assert_true(orr_run_ask(run, "ship[2].marks", &outcome->error));
}

TEST(commands_run_in_order_and_queries_leave_the_digest_alone) {
    const OrrValue *commands =
        ORR_LIST(COMMAND("20 s", "ship[1].mark", ORR_TEXT("3")),
                 COMMAND("0", "ship.cell.mark", ORR_MAP(FIELD("value", "1"))),
                 COMMAND("20 s", "ship[1].cell.mark", ORR_TEXT("4")),
                 ORR_MAP(FIELD("at", "50 s"), FIELD("command", "ship[0].die")));
    OrrModel *plain = build(KINDS({"ship", "3"}), commands);
    OrrModel *asked =
        build(KINDS({"ship", "3"}),
              ORR_LIST(commands, QUERY(ORR_LIST(ORR_TEXT("100 s"), ORR_TEXT("20 s")), "ship.marks"),
                       QUERY(ORR_TEXT("50 s"), "ship[0].cell.marks"),
                       QUERY(ORR_TEXT("101 s"), "ship.marks")));
    Outcome quiet = run_every_way(plain, (Way){0});
    Outcome outcome = run_every_way(asked, (Way){.drive = ask_at_the_end});
    assert_string_equal(outcome.output.items,
                        "20 marks mark 2\n20 marks mark 20608.1\n20 marks mark 2.2\n"
                        "50 marks entity removed\n"
                        "100 marks mark 20608.1\n100 marks mark 2.2\n100 marks mark 2.2\n");
    assert_int_equal(outcome.result->digest, quiet.result->digest);
    outcome_free(&quiet);
    outcome_free(&outcome);
    orr_model_destroy(plain);
    orr_model_destroy(asked);
}

TEST(a_wrong_schedule_is_refused) {
    const Kind *ships = KINDS({"ship", "3"});
    const OrrValue *one = ORR_TEXT("1");
    assert_refused(ships, COMMAND("1 s", "ship.mork", one), "did you mean 'mark'");
    assert_refused(ships, COMMAND("1 s", "ship.cell.nudge", one), "there is no command");
    assert_refused(ships, COMMAND("1 s", "shop.cell.mark", one), "did you mean 'ship.cell'");
    assert_refused(ships, COMMAND("1 s", "ship[3].mark", one), "the members are 0 to 2");
    assert_refused(ships, COMMAND("1 s", "mark", one), "write ENTITY.mark");
    assert_refused(ships, COMMAND("1", "ship.mark", one), "unit");
    assert_refused(ships, COMMAND("1 s", "ship.mark", ORR_TEXT("13")),
                   "ship.cell.mark.value: that is unlucky");
    assert_refused(ships, COMMAND("1 s", "ship.die", ORR_MAP(FIELD("now", "1"))), "now");
    assert_refused(ships, ORR_MAP(FIELD("at", "1 s"), FIELD("command", "ship.mark")),
                   "'value' is missing");
    assert_refused(ships, ORR_MAP(FIELD("query", "ship.marks")), "with its time");
    assert_refused(ships, QUERY(ORR_TEXT("1 s"), "ship.mark"), "did you mean 'marks'");
}

int main(void) {
    harness_begin();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_to_a_removed_entity_are_dropped_and_counted),
        cmocka_unit_test(members_that_were_never_created_stay_out_of_the_statistics),
        cmocka_unit_test(generations_agree_in_every_mode_and_in_any_order_of_the_file),
        cmocka_unit_test(creating_more_than_was_reserved_is_an_error),
        cmocka_unit_test(impossible_templates_are_refused),
        cmocka_unit_test(commands_run_in_order_and_queries_leave_the_digest_alone),
        cmocka_unit_test(a_wrong_schedule_is_refused),
    };
    return harness_end(cmocka_run_group_tests(tests, NULL, NULL));
}
