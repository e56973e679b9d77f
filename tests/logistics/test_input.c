/* Mistakes that people make, and what they are told. */
#include "support.h"

#include <stdio.h>

/* The fault is in the first component of each case, which is on line 6. */
#define SHOP                                                                                       \
    "until: 1 h\ncomponents:\n" DONE "  s: {type: supplier, lead_time: 1 min}\n"                   \
    "  bin: {type: stock, opening: {nut: 5, bolt: 5}}\n"

static void faults_are_refused_before_the_run(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{type: oven, size: 4, least: 5, time: 1 min, to: done}", "make `least` at most"},
        {"{type: oven, size: 0, time: 1 min, to: done}", "at least 1"},
        {"{type: oven, size: 4, time: {nutt: 1 min}, to: done}", "did you mean 'nut'"},
        {"{type: oven, size: 4, time: 1 min, calendar: done, to: done}", "calendar"},
        {"{type: machine, time: 1 min, to: o}\n  o: {type: oven, size: 2, time: 1 s, to: done}",
         "put a queue with places before 'o'"},
        {"{type: source, limit: 4, to: p}\n  p: {type: packer, size: 2, to: done}",
         "put a queue with places before 'p'"},
        {"{type: queue, capacity: 0, to: u}\n  u: {type: unpacker, to: done}", "with places"},
        {"{type: queue, to: {u: 0.5, done: 0.5}}\n  u: {type: unpacker, to: done}", "drawn"},
        {"{type: assembler, time: 1 min, to: done}", "no bill of material"},
        {"{type: assembler, makes: {C: {blot: 1}}, from: bin, time: 1 s, to: done}",
         "did you mean 'bolt'"},
        {"{type: assembler, makes: {C: {nut: 1}}, from: bin, to: done}", "no time for 'C'"},
        {"{type: assembler, makes: {C: {nut: 1}}, from: s, time: 1 s, to: done}", "name a stock"},
        {"{type: assembler, makes: {C: {nut: 1}}, bills: {product: C, part: nut}, to: done}",
         "twice"},
        {"{type: assembler, makes: {C: {C: 1}}, to_order: true, to: done}", "an order or a part"},
        {"{type: conveyor, length: 1 m, speed: 0, part_length: 1 m, to: done}", "never move"},
        {"{type: conveyor, length: 1 m, speed: 1 m/s, part_length: 2 m, to: done}", "longer than"},
        {"{type: conveyor, length: 1 m, speed: 1 m/s, part_length: 0, to: done}", "a `delay`"},
        {"{type: fleet, size: 1, drive: 1 h, every: 1 h, timetable: 06:00, to: done}", "one of"},
        {"{type: fleet, size: 1, drive: 1 h, every: 0, to: done}", "no time between"},
        {"{type: carrier, speed: 0, to: done}", "above 0"},
        {"{type: carrier, speed: 1 m/s, position: 1 m, to: done}", "two lengths"},
        {"{type: carrier, speed: 1 m/s, to: {done: 0.5, bin: 0.5}}", "not by chance"},
        {"{type: stock, reorder_at: 5, supplier: s}", "how much to order"},
        {"{type: stock, quantity: 5, supplier: s}", "give `reorder_at`"},
        {"{type: stock, reorder_at: 5, up_to: 5, supplier: s}", "less than `up_to`"},
        {"{type: stock, reorder_at: 1, up_to: 5, quantity: 5, supplier: s}", "one of the two"},
        {"{type: stock, up_to: 5}", "give it a `supplier`"},
        {"{type: stock, up_to: 5, supplier: done}", "name a supplier or a production"},
        {"{type: stock, up_to: 5, supplier: s, review: 0}", "no time between"},
        {"{type: stock, products: screw, opening: {scerw: 1}}", "did you mean 'screw'"},
        {"{type: stock, items: [{product: A}, {product: A}]}", "has a row already"},
        {"{type: supplier, lead_time: 1 d, price: {bolts: 2}}", "did you mean 'bolt'"},
        {"{type: orders, to: done}", "give `every`, or a `list`"},
        {"{type: orders, every: 1 min}", "'to' is missing"},
        {"{type: orders, every: 0, to: done}", "without end"},
        {"{type: orders, every: 1 min, from: bin, to: done}", "to sell from stock"},
        {"{type: orders, every: 1 min, from: bin}", "give a `product`"},
        {"{type: orders, every: 1 min, product: nuts, from: bin}", "did you mean 'nut'"},
        {"{type: orders, every: 1 min, shortage: lost, to: done}", "only a stock"},
        {"{type: orders, every: 1 min, mix: {A: 0}, to: done}", "all weights are 0"},
        {"{type: orders, list: {quantity: 2}, quantity: 3, to: done}", "are drawn"},
        {"{type: orders, list: {quantity: 9}, factor: 1e6, to: done}", "smaller factor"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[1024];
        snprintf(text, sizeof text, SHOP "  x: %s\n", cases[i][0]);
        check_refusal(text, 6, cases[i][1]);
    }
    check_refusal("components:\n" DONE "  x: {type: orders, every: 1 h, to: done}\n", 3,
                  "never end");
    check_refusal("components:\n" DONE
                  "  x: {type: assembler, makes: {C: {A: 1}}, from: bin, time: 1 s, to: done}\n"
                  "  bin: {type: stock, up_to: {A: 5}, supplier: s}\n"
                  "  s: {type: supplier, lead_time: 1 min}\n",
                  3, "never end");
}

static void a_bad_row_is_named_by_file_and_line(void **state) {
    (void)state;
    put_file(BUILD_DIR "/bad-orders.csv", "order,product,quantity\nK1,nut,2\nK2,blot,1\n");
    Trial *t =
        try_text(SHOP "  x: {type: orders, list: {file: bad-orders.csv}, from: bin}\n", NULL);
    assert_non_null(strstr(t->error.file, "bad-orders.csv"));
    assert_int_equal(t->error.line, 3);
    assert_non_null(strstr(t->error.message, "did you mean 'bolt'"));
    discard(t);
}

static void expect_failure(const char *text, const char *words) {
    Trial *t = try_text(text, NULL);
    if (t->error.kind != ORR_ERROR_MODEL || !strstr(t->error.message, words)) {
        fail_msg("%s\ngave: %s", text, t->error.message);
    }
    discard(t);
}

#define FED SHOP "  a: {type: source, limit: 1, product: A, to: q}\n  q: {type: queue, to: x}\n"
#define FORKED                                                                                     \
    SHOP "  a: {type: source, limit: 50, product: A, to: {q: 0.5, done: 0.5}}\n  q: {type: "       \
         "queue, to: x}\n"

static void what_only_a_run_can_show_is_an_error(void **state) {
    (void)state;
    expect_failure(FED "  x: {type: stock, products: B}\n", "add that to its `products`");
    expect_failure(FED "  x: {type: unpacker, to: done}\n", "no container");
    expect_failure(FORKED "  x: {type: oven, size: 1, to: done}\n", "no time for 'A'");
    expect_failure(FED "  x: {type: carrier, speed: 1 m/s, to: done}\n", "give that a `position`");
    expect_failure(FORKED
                   "  x: {type: assembler, makes: {A: {nut: 9}}, from: bin, time: 1 s, to: done}\n",
                   "`to_order: true`");
    expect_failure(SHOP "  x: {type: stock, up_to: 3, supplier: p}\n"
                        "  p: {type: production, to: done}\n",
                   "lead the parts of its supplier here");
    expect_failure(SHOP "  x: {type: stock, up_to: 2000000, supplier: p}\n"
                        "  p: {type: production, to: x}\n",
                   "smaller");
    expect_failure("entities:\n  a:\n    components:\n"
                   "      x: {type: orders, list: {quantity: 1}, to: way}\n"
                   "      way: {type: delay, time: 1 h, to: b.done}\n"
                   "  b: {components: {done: {type: sink}}}\n",
                   "ordered in another entity");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_are_refused_before_the_run),
        cmocka_unit_test(a_bad_row_is_named_by_file_and_line),
        cmocka_unit_test(what_only_a_run_can_show_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
