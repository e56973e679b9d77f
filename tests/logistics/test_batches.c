/* Ovens, packers and assemblers, on cases with known answers. */
#include "support.h"

static Trial *run_d6(const char *rule) {
    return simulate(TAPPED "  a: {type: source, every: 4 min, first: 0, limit: 10, to: line}\n"
                           "  line: {type: queue, to: oven}\n"
                           "  oven: {type: oven, size: 4, time: 15 min, %s to: out}\n",
                    rule);
}

static void d6_batch_oven(void **state) {
    (void)state;
    Trial *t = run_d6("");
    assert_exact(minutes(t, "done.flow_time"), 21);
    assert_exact(mean(t, "line.inside"), 2);
    assert_exact(mean(t, "plant.deadlocked"), 0);
    expect_output(t, "27 27 27 27 43 43 43 43");

    t = run_d6("longest_wait: 10 min,");
    assert_exact(minutes(t, "done.flow_time"), 22);
    assert_exact(mean(t, "line.inside"), 0);
    assert_exact(mean(t, "oven.loads"), 3);
    assert_exact(mean(t, "oven.busy"), 45.0 / 55);
    expect_output(t, "25 25 25 40 40 40 40 55 55 55");

    /* Loads start at 4, 19 and 34; the last part, at 36, stays alone. */
    expect_output(run_d6("least: 2,"), "19 19 34 34 34 49 49 49 49");
}

static void an_unlimited_wait_does_not_end_early(void **state) {
    (void)state;
    Trial *t = simulate(TAPPED "  a: {type: source, first: 0, limit: 3, to: line,\n"
                               "      every: {sequence: [7 min, 493 min]}}\n"
                               "  line: {type: queue, to: oven}\n"
                               "  oven: {type: oven, size: 3, time: 10 min, to: out}\n");
    assert_exact(mean(t, "oven.loads"), 1);
    expect_output(t, "510 510 510");
}

#define TWO_PRODUCTS                                                                               \
    TAPPED "  a: {type: source, every: 2 min, first: 0, limit: 2, product: A, to: line}\n"         \
           "  b: {type: source, every: 2 min, first: 1 min, limit: 2, product: B, to: line}\n"     \
           "  line: {type: queue, to: oven}\n  oven: {type: oven, size: 2, to: out, "

static void products_share_a_load_only_if_they_may(void **state) {
    (void)state;
    expect_output(simulate(TWO_PRODUCTS "time: {A: 10 min, B: 20 min}}\n"), "A12 A12 B32 B32");
    expect_output(simulate(TWO_PRODUCTS "time: {A: 10 min, B: 20 min}, mix: true}\n"),
                  "A21 B21 A41 B41");
    expect_output(simulate(TWO_PRODUCTS "time: 10 min}\n"), "A11 B11 A21 B21");
    expect_output(simulate(TWO_PRODUCTS "time: 10 min, mix: false}\n"), "A12 A12 B22 B22");
}

static void lots_stay_whole_unless_they_cannot_fit(void **state) {
    (void)state;
    const char *const text =
        TAPPED "  a: {type: source, limit: %d, lot: %d, to: line}\n"
               "  line: {type: queue, to: oven}\n"
               "  oven: {type: oven, size: 100, least: 1, time: 1 min, to: out}\n";
    Trial *t = simulate(text, 4, 30);
    assert_exact(mean(t, "oven.load_size"), 60);
    expect_output(t, "1 1 1 2");
    t = simulate(text, 1, 250);
    assert_exact(mean(t, "done.count"), 250);
    expect_output(t, "1 2 3");
}

static void a_load_follows_the_order_of_its_queue(void **state) {
    (void)state;
    expect_output(simulate(TAPPED
                           "  a: {type: source, limit: 2, product: A, priority: 2, to: q}\n"
                           "  b: {type: source, limit: 3, product: B, priority: 1, to: q}\n"
                           "  q: {type: queue, order: priority, to: oven}\n"
                           "  oven: {type: oven, size: 2, least: 1, time: 1 min, to: out}\n"),
                  "B1 B1 B2 A2 A3");
}

static void parts_may_leave_while_they_wait_for_a_load(void **state) {
    (void)state;
    Trial *t = simulate(TAPPED "  a: {type: source, first: 0, limit: 3, to: q,\n"
                               "      every: {sequence: [10 min, 1 min]}}\n"
                               "  q: {type: queue, patience: 5 min, to: oven}\n"
                               "  oven: {type: oven, size: 2, time: 1 min, to: out}\n");
    assert_exact(mean(t, "q.abandoned"), 1);
    expect_output(t, "12 12");

    /* The machine takes one part at 0 and one at 10; the oven, three of the others. */
    expect_output(simulate(TAPPED "  a: {type: source, limit: 5, to: q}\n"
                                  "  q: {type: queue, to: [oven, m, oven]}\n"
                                  "  m: {type: machine, time: 10 min, to: out}\n"
                                  "  oven: {type: oven, size: 3, time: 4 min, to: out}\n"),
                  "4 4 4 10 20");
}

static void an_oven_keeps_its_hours_and_its_costs(void **state) {
    (void)state;
    const char *const text =
        "until: 100 min\n" TAPPED "  a: {type: source, limit: 3, to: q}\n"
        "  hours: {type: calendar, open: [{from: 0, to: 20 min}, {from: 50 min, to: 100 min}]}\n"
        "  q: {type: queue, to: oven}\n"
        "  oven: {type: oven, size: 1, time: 15 min, calendar: hours, at_shift_end: %s, to: out,\n"
        "         cost: {fixed: 1 /min, on_duty: 10 /min, busy: 100 /min, each: 0.5}}\n";
    Trial *t = simulate(text, "finish");
    assert_exact(mean(t, "oven.off"), 0.2);
    assert_near(mean(t, "plant.cost_machines"), 100 + 800 + 4500 + 1.5, 1e-6);
    expect_output(t, "15 30 65");
    t = simulate(text, "pause");
    assert_exact(mean(t, "oven.off"), 0.3);
    expect_output(t, "15 60 75");
}

static void two_packers_share_a_queue(void **state) {
    (void)state;
    const char *const text = TAPPED "  a: {type: source, every: %s, first: 0, limit: 14, to: q}\n"
                                    "  q: {type: queue, to: [one, two]}\n"
                                    "  one: {type: packer, size: 4, time: 5 min, to: out}\n"
                                    "  two: {type: packer, size: 4, time: 5 min, to: out}\n";
    Trial *t = simulate(text, "0");
    assert_exact(mean(t, "plant.finished"), 12);
    assert_exact(mean(t, "q.inside"), 2);
    expect_output(t, "5 5 10");
    expect_output(simulate(text, "1 min"), "8 12 16");
}

static void each_run_starts_with_empty_containers(void **state) {
    (void)state;
    for (uint32_t replication = 0; replication < 3; replication++) {
        Trial *t = completed(try_text("until: 13 min\nreplications: 3\ncomponents:\n" DONE
                                      "  a: {type: source, every: 2 min, first: 0, to: q}\n"
                                      "  q: {type: queue, to: packer}\n"
                                      "  packer: {type: packer, size: 4, to: done}\n",
                                      &(OrrRunOptions){.replication = replication}));
        assert_exact(mean(t, "a.created"), 7);
        assert_exact(mean(t, "packer.containers"), 1);
        assert_exact(mean(t, "q.inside"), 3);
        discard(t);
    }
}

/* Three lots of 4 fill two boxes of 6, which go on one pallet. */
static void containers_nest_and_give_back_their_parts(void **state) {
    (void)state;
    Trial *t = simulate(
        TAPPED "  a: {type: source, limit: 3, lot: 4, product: A, to: q}\n"
               "  q: {type: queue, to: boxing}\n"
               "  boxing: {type: packer, size: 6, time: 1 min, container: box, to: boxes}\n"
               "  boxes: {type: queue, to: stacking}\n"
               "  stacking: {type: packer, size: 2, container: pallet, to: wrap}\n"
               "  wrap: {type: machine, time: 10 min, to: open}\n"
               "  open: {type: unpacker, time: {pallet: 3 min}, to: empty}\n"
               "  empty: {type: unpacker, time: {box: 2 min}, to: out}\n");
    assert_exact(mean(t, "done.count"), 12);
    assert_exact(mean(t, "open.blocked") * 19, 2);
    expect_output(t, "A17 A17 A19 A19");
}

static void d10_kits(void **state) {
    (void)state;
    Trial *t = simulate(TAPPED "  a: {type: source, every: 3 min, limit: 10, product: A, to: as}\n"
                               "  b: {type: source, every: 7 min, limit: 4, product: B, to: bs}\n"
                               "  as: {type: queue, to: join}\n  bs: {type: queue, to: join}\n"
                               "  join: {type: assembler, makes: {C: {A: 2, B: 1}}, time: 5 min,\n"
                               "         to: out}\n");
    assert_exact(mean(t, "as.inside"), 2);
    assert_exact(mean(t, "bs.inside"), 0);
    assert_row(t, "18 pieces created + 0 received = 4 finished + 0 shipped + 12 consumed + 0 "
                  "scrapped + 0 lost + 2 still inside.");
    expect_output(t, "C12 C19 C26 C33");
}

static void a1_assembly(void **state) {
    (void)state;
    static const struct {
        int a, b, kit, places;
        double rate, tolerance;
    } rows[] = {{4, 4, 1, 2, 10.98, 0.049}, {2, 5, 2, 4, 10.1379, 0.039}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Trial *t =
            simulate(STANDARD_RUN DONE "  raw_a: {type: source, product: A, to: a}\n"
                                       "  raw_b: {type: source, product: B, to: b}\n"
                                       "  a: {type: machine, time: {exponential: %d min}, to: as}\n"
                                       "  b: {type: machine, time: {exponential: %d min}, to: bs}\n"
                                       "  as: {type: queue, capacity: %d, to: join}\n"
                                       "  bs: {type: queue, capacity: 2, to: join}\n"
                                       "  join: {type: assembler, makes: {C: {A: %d, B: 1}},\n"
                                       "         time: {exponential: 4 min}, to: done}\n",
                     rows[i].a, rows[i].b, rows[i].places, rows[i].kit);
        assert_near(hourly(t, "done.throughput"), rows[i].rate, rows[i].tolerance);
        assert_exact(mean(t, "plant.deadlocked"), 0);
        discard(t);
    }
}

static void a_load_that_can_never_be_complete_is_a_deadlock(void **state) {
    (void)state;
    Trial *t = simulate("components:\n" DONE "  a: {type: source, limit: 9, to: q}\n"
                        "  q: {type: queue, capacity: 3, to: oven}\n"
                        "  oven: {type: oven, size: 4, time: 1 min, to: done}\n");
    assert_row(t, "|deadlock|1|oven|q|oven cannot make up a load or kit from q, which is full.");
    assert_row(t, "|deadlock|1|q|oven|");
    discard(t);

    t = simulate("components:\n" DONE "  a: {type: source, limit: 2, product: A, to: q}\n"
                 "  b: {type: source, every: 1 min, limit: 2, product: B, to: q}\n"
                 "  q: {type: queue, capacity: 2, to: join}\n"
                 "  join: {type: assembler, makes: {C: {A: 1, B: 1}}, time: 1 min, to: done}\n");
    assert_row(t, "|deadlock|1|join|q|");
    discard(t);
}

static void the_load_check_knows_batches_and_kits(void **state) {
    (void)state;
    Trial *t =
        simulate("until: 1 h\ncomponents:\n" DONE
                 "  a: {type: source, every: 4 min, lot: 2, product: A, to: q}\n"
                 "  q: {type: queue, to: oven}\n"
                 "  oven: {type: oven, size: 10, count: 2, time: 30 min, to: as}\n"
                 "  b: {type: source, every: 4 min, product: B, to: as}\n"
                 "  as: {type: queue, to: join}\n"
                 "  join: {type: assembler, makes: {C: {A: 2, B: 1}}, time: 5 min, to: done}\n");
    assert_exact(mean(t, "oven.load"), 0.75);
    assert_exact(mean(t, "join.load"), 1.25);
    assert_int_equal(orr_model_warning_count(t->model), 1);
    discard(t);
}

static void an_assembly_is_as_urgent_as_its_parts(void **state) {
    (void)state;
    expect_output(simulate(TAPPED
                           "  a: {type: source, limit: 1, product: A, priority: 5, to: as}\n"
                           "  as: {type: queue, to: join}\n"
                           "  join: {type: assembler, makes: {C: {A: 1}}, time: 1 min, to: q}\n"
                           "  b: {type: source, limit: 2, product: B, priority: 2, to: q}\n"
                           "  q: {type: queue, order: priority, to: m}\n"
                           "  m: {type: machine, time: 10 min, to: out}\n"),
                  "B10 B20 C30");
}

static void benches_share_operators_who_keep_their_hours(void **state) {
    (void)state;
    /* The assembler has 0-6; the packer 6-10 and, after the break, 20-21; the assembler 21-27. */
    Trial *t = simulate(
        "until: 30 min\n" TAPPED
        "  hours: {type: calendar, open: [{from: 0 min, to: 10 min}, {from: 20 min, to: 1 h}]}\n"
        "  hands: {type: crew, calendar: hours}\n"
        "  a: {type: source, limit: 2, product: A, to: as}\n  as: {type: queue, to: join}\n"
        "  join: {type: assembler, makes: {C: {A: 1}}, time: 6 min, operator: hands, to: out}\n"
        "  b: {type: source, first: 1 min, limit: 2, product: B, to: bs}\n"
        "  bs: {type: queue, to: pack}\n"
        "  pack: {type: packer, size: 2, time: 5 min, container: box, operator: hands, to: out}\n");
    assert_exact(mean(t, "hands.busy") * 30, 17);
    assert_exact(mean(t, "join.busy") * 30, 12);
    expect_output(t, "C6 box21 C27");

    /* A bench that goes off duty lets its people go. */
    t = simulate(
        "until: 30 min\n" TAPPED
        "  hours: {type: calendar, open: [{from: 0 min, to: 4 min}, {from: 20 min, to: 1 h}]}\n"
        "  hands: {type: crew, count: 2}\n"
        "  a: {type: source, every: 20 min, first: 0 min, product: A, to: as}\n"
        "  as: {type: queue, to: join}\n"
        "  join: {type: assembler, makes: {C: {A: 1}}, time: 6 min, calendar: hours,\n"
        "         operator: {crew: hands, people: 2}, to: out}\n");
    assert_exact(mean(t, "hands.busy") * 30, 12);
    assert_exact(mean(t, "hands.load"), 0.3);
    expect_output(t, "C22 C28");
}

static void routes_end_and_begin_at_an_assembler(void **state) {
    (void)state;
    Trial *t = simulate("until: 20 min\ncomponents:\n" DONE
                        "  A: {type: product, route: [{at: m, time: 1 min}, join]}\n"
                        "  C: {type: product, to: done,\n"
                        "      route: [{at: join, time: 3 min}, {at: m, time: 2 min}]}\n"
                        "  a: {type: source, every: 5 min, first: 0 min, product: A}\n"
                        "  q: {type: queue, to: m}\n  m: {type: machine}\n"
                        "  as: {type: queue, to: join}\n"
                        "  join: {type: assembler, makes: {C: {A: 2}}}\n");
    assert_exact(mean(t, "m.load"), 0.4);
    /* The second A is ready at 6 and the kit at 9; `m` has it until 11. */
    assert_exact(minutes(t, "done.last"), 11);
    assert_exact(mean(t, "join.load"), 0.3);
    discard(t);
}

static void an_ordered_part_must_not_vanish_into_a_kit(void **state) {
    (void)state;
    Trial *t = try_text("components:\n" DONE
                        "  orders: {type: orders, list: [{product: A, due: 1 h}], to: as}\n"
                        "  as: {type: queue, to: join}\n"
                        "  join: {type: assembler, makes: {C: {A: 1}}, time: 5 h, to: done}\n",
                        NULL);
    assert_non_null(strstr(t->error.message, "built into another product"));
    discard(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(d6_batch_oven),
        cmocka_unit_test(an_unlimited_wait_does_not_end_early),
        cmocka_unit_test(products_share_a_load_only_if_they_may),
        cmocka_unit_test(lots_stay_whole_unless_they_cannot_fit),
        cmocka_unit_test(a_load_follows_the_order_of_its_queue),
        cmocka_unit_test(parts_may_leave_while_they_wait_for_a_load),
        cmocka_unit_test(an_oven_keeps_its_hours_and_its_costs),
        cmocka_unit_test(two_packers_share_a_queue),
        cmocka_unit_test(each_run_starts_with_empty_containers),
        cmocka_unit_test(containers_nest_and_give_back_their_parts),
        cmocka_unit_test(d10_kits),
        cmocka_unit_test(a1_assembly),
        cmocka_unit_test(a_load_that_can_never_be_complete_is_a_deadlock),
        cmocka_unit_test(the_load_check_knows_batches_and_kits),
        cmocka_unit_test(an_assembly_is_as_urgent_as_its_parts),
        cmocka_unit_test(benches_share_operators_who_keep_their_hours),
        cmocka_unit_test(routes_end_and_begin_at_an_assembler),
        cmocka_unit_test(an_ordered_part_must_not_vanish_into_a_kit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
