/* Products that could never be finished, and when their user is told. */
#include "support.h"

#include <stdio.h>

/* What follows begins on line 5. */
#define SHOP                                                                                       \
    "components:\n" DONE "  bin: {type: stock, opening: {nut: 50}}\n  q: {type: queue, to: x}\n"
#define ASSEMBLER                                                                                  \
    "{type: assembler, to_order: true, makes: {pump: {nut: 1}}, from: bin, time: 1 s, to: done}\n"
#define MILL "{type: machine, time: {pump: 1 min}, to: done}\n"
#define PRODUCTION "  p: {type: production, to: q}"
#define GOOD "  good: {type: jobs, list: {product: pump}, to: q}\n"

static void a_misspelt_order_is_a_bad_row(void **state) {
    (void)state;
    put_file(BUILD_DIR "/misspelt.csv", "order,product\nK1,pump\nK2,pmup\nK3,pmup\n");
    Trial *t = try_text(
        SHOP "  o: {type: orders, list: {file: misspelt.csv}, to: q}\n  x: " ASSEMBLER, NULL);
    assert_int_equal(t->error.kind, ORR_ERROR_INPUT);
    assert_non_null(strstr(t->error.file, "misspelt.csv"));
    assert_int_equal(t->error.line, 3);
    assert_int_equal(t->error.column, 2);
    assert_non_null(strstr(t->error.message, "did you mean 'pump'"));
    discard(t);
}

static void a_product_without_a_bill_or_time_is_refused_where_it_is_named(void **state) {
    (void)state;
    static const char *const origins[] = {
        "{type: source, limit: 1, product: pmup, to: q}",
        "{type: source, limit: 1, mix: {pump: 9, pmup: 1}, to: q}",
        "{type: jobs, list: {product: pmup}, to: q}",
        "{type: orders, every: 1 h, limit: 1, product: pmup, to: q}",
        ("{type: stock, items: {product: pmup, up_to: 1}, supplier: p}\n" PRODUCTION),
    };
    static const char *const ways[] = {
        ASSEMBLER,
        MILL,
        "{type: oven, size: 1, time: {pump: 1 h}, to: done}\n",
        "{type: delay, time: 1 s, to: [m, n]}\n  m: " MILL "  n: " MILL,
        "{type: delay, time: 1 s}\n  m: " MILL
        "  r: {type: routes, steps: [{product: pump, at: m}, {product: pmup, at: m}]}\n",
    };
    for (size_t i = 0; i < sizeof origins / sizeof *origins; i++) {
        for (size_t k = 0; k < sizeof ways / sizeof *ways; k++) {
            char text[1000];
            snprintf(text, sizeof text, SHOP "  o: %s\n" GOOD "  x: %s", origins[i], ways[k]);
            check_refusal(text, 5, "did you mean 'pump'");
        }
    }
    check_refusal("entities:\n  a:\n    components:\n"
                  "      o: {type: source, limit: 1, mix: {pump: 1, pmup: 1}, to: way}\n"
                  "      way: {type: delay, time: 1 h, to: b.q}\n"
                  "  b:\n    components:\n      q: {type: queue, to: m}\n      done: {type: sink}\n"
                  "      m: " MILL,
                  4, "did you mean 'pump'");
}

static void a_slip_in_the_station_is_named_there(void **state) {
    (void)state;
    check_refusal(SHOP GOOD "  x: {type: machine, time: {pmup: 1 s}, to: done}\n", 6,
                  "did you mean 'pump'");
    check_refusal(SHOP GOOD
                  "  x: {type: assembler, makes: {set: {pmup: 1}}, time: 1 s, to: done}\n",
                  6, "did you mean 'pump'");
}

static void products_that_never_need_the_time_are_accepted(void **state) {
    (void)state;
    static const char *const others[] = {
        "{type: source, limit: 1, mix: {pump: 1, fan: 0}, to: q}",
        "{type: source, limit: 1, product: fan, work: 1 min, to: q}",
        "{type: jobs, list: {product: fan}}\n  fan: {type: product, route: {at: x, time: 1 s}}",
        "{type: jobs, list: {product: fan, step: 2}}\n  fan: {type: product, route: [x, done]}",
    };
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        Trial *t = simulate(SHOP GOOD "  o: %s\n  x: " MILL, others[i]);
        assert_exact(mean(t, "plant.finished"), 2);
        discard(t);
    }
}

#define LOTS                                                                                       \
    "  o: {type: %s, list: [{product: A, quantity: 3}, {product: A, quantity: 7}], to: q}\n"

static void the_rest_of_an_order_in_a_lot_is_a_finding(void **state) {
    (void)state;
    for (size_t i = 0; i < 4; i++) {
        const char *until = i & 1 ? "until: 1 d\n" : "";
        const char *type = i & 2 ? "orders" : "jobs";
        Trial *t = simulate("%s" SHOP LOTS "  x: {type: lots, size: 5, to: done}\n", until, type);
        assert_row(t, "|stuck|1|x||x holds 5 pieces of 2 orders or jobs for ever");
        assert_row(t, "`longest_wait`");
        discard(t);
        t = simulate("%s" SHOP LOTS "  x: {type: lots, size: 5, longest_wait: 2 d, to: done}\n",
                     until, type);
        assert_null(strstr(t->rows, "|stuck|"));
        discard(t);
    }
}

static void a_lot_that_is_still_filling_is_no_finding(void **state) {
    (void)state;
    Trial *t = simulate("until: 150 s\n" SHOP "  o: {type: orders, list: {quantity: 5}, to: q}\n"
                        "  x: {type: machine, time: 1 min, transfer: 1, to: lots}\n"
                        "  lots: {type: lots, size: 5, to: done}\n");
    assert_exact(mean(t, "lots.inside"), 2);
    assert_null(strstr(t->rows, "|stuck|"));
    discard(t);
}

#define ORDER "  o: {type: orders, list: {quantity: 2}, to: q}\n"
#define WRECKER "{type: machine, time: 1 min, scrap: 1, to: done}\n"

static void work_that_is_scrapped_for_ever_is_an_error(void **state) {
    (void)state;
    check_refusal(SHOP "  x: " WRECKER ORDER, 5, "lower `scrap`, or set `until`");
    check_refusal(SHOP
                  "  x: " WRECKER
                  "  s: {type: stock, up_to: 1, supplier: p}\n  p: {type: production, to: q}\n",
                  5, "never end");

    Trial *t = try_text(SHOP ORDER "  x: {type: queue, to: [m, n]}\n  m: " WRECKER
                                   "  n: {type: machine, time: 1 min, to: done}\n",
                        NULL);
    assert_int_equal(t->error.kind, ORR_ERROR_MODEL);
    assert_non_null(strstr(t->error.message, "lower `scrap`"));
    discard(t);

    t = simulate("until: 11 min\n" SHOP ORDER "  x: " WRECKER);
    assert_exact(mean(t, "plant.scrapped"), 10);
    discard(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_misspelt_order_is_a_bad_row),
        cmocka_unit_test(a_product_without_a_bill_or_time_is_refused_where_it_is_named),
        cmocka_unit_test(a_slip_in_the_station_is_named_there),
        cmocka_unit_test(products_that_never_need_the_time_are_accepted),
        cmocka_unit_test(the_rest_of_an_order_in_a_lot_is_a_finding),
        cmocka_unit_test(a_lot_that_is_still_filling_is_no_finding),
        cmocka_unit_test(work_that_is_scrapped_for_ever_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
