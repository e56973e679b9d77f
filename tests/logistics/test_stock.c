/* Stock, suppliers and orders, against inventory theory and cases worked out on paper. */
#include "support.h"

#include <math.h>
#include <stdio.h>

/* A day stands for the model's month, and "strictly below s" is "at or below s - 1". */
static void i1_periodic_review(void **state) {
    (void)state;
    static const struct {
        int low, high;
        double total, tolerance;
    } rows[] = {{20, 60, 118.943, 0.59},
                {20, 40, 125.124, 0.68},
                {20, 80, 121.346, 0.52},
                {40, 60, 125.769, 0.43},
                {60, 100, 144.195, 0.33}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Trial *t =
            simulate("until: 120 d\nreplications: 1000\ncomponents:\n"
                     "  customers: {type: orders, every: {exponential: 0.1 d}, from: store,\n"
                     "              quantity: {choice: {1: 1, 2: 2, 3: 2, 4: 1}}}\n"
                     "  store: {type: stock, opening: 60, review: 1 d, reorder_at: %d, up_to: %d,\n"
                     "          holding_cost: 1 /d, backlog_cost: 5 /d, ordering_cost: 32, "
                     "supplier: maker}\n"
                     "  maker: {type: supplier, lead_time: {uniform: [0.5 d, 1 d]}, price: 3}\n",
                     rows[i].low - 1, rows[i].high);
        assert_near(mean(t, "plant.cost") / 120, rows[i].total, rows[i].tolerance);
        if (i == 0) {
            assert_near((mean(t, "store.ordering_cost") + mean(t, "maker.cost")) / 120, 88.506,
                        0.43);
            assert_near(mean(t, "store.holding_cost") / 120, 17.5272, 0.13);
            assert_near(mean(t, "store.backlog_cost") / 120, 12.9098, 0.34);
        }
        discard(t);
    }
}

static void i2_continuous_review(void **state) {
    (void)state;
    static const struct {
        const char *policy;
        double values[3], tolerances[3];
    } rows[] = {
        {"opening: 17, reorder_at: 7, quantity: 10",
         {0.866495, 5.19971, 0.199712},
         {0.0034, 0.034, 0.0072}},
        {"opening: 10, reorder_at: 9, quantity: 1",
         {0.776408, 2.79932, 0.299323},
         {0.0055, 0.031, 0.011}},
        {"opening: 10, up_to: 10", {0.776408, 2.79932, 0.299323}, {0.0055, 0.031, 0.011}},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Trial *t = simulate(
            STANDARD_RUN "  customers: {type: orders, every: {exponential: 4 min}, from: store}\n"
                         "  store: {type: stock, %s, supplier: maker}\n"
                         "  maker: {type: supplier, lead_time: 30 min}\n",
            rows[i].policy);
        assert_near(mean(t, "store.fill_rate"), rows[i].values[0], rows[i].tolerances[0]);
        assert_near(mean(t, "store.level"), rows[i].values[1], rows[i].tolerances[1]);
        assert_near(mean(t, "store.backlog"), rows[i].values[2], rows[i].tolerances[2]);
        discard(t);
    }
}

#define D13                                                                                        \
    "until: %g d\ncomponents:\n"                                                                   \
    "  customers: {type: orders, every: 1 d, due: 0, from: store, shortage: %s, lost_cost: 9}\n"   \
    "  store: {type: stock, opening: 10, reorder_at: 3, quantity: 8, supplier: maker}\n"           \
    "  maker: {type: supplier, lead_time: 4.5 d}\n"

static void d13_reorder_point(void **state) {
    (void)state;
    static const struct {
        const char *shortage;
        int ordered[3], short_on[3];
        double closing, cost;
    } rows[] = {{"backlog", {7, 15, 23}, {11, 19, 27}, 4, 0},
                {"lost", {7, 16, 25}, {11, 20, 29}, 7, 27}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        for (int day = 1; day <= 30; day++) {
            int orders = 0;
            int shortages = 0;
            for (int k = 0; k < 3; k++) {
                orders += rows[i].ordered[k] <= day;
                shortages += rows[i].short_on[k] <= day;
            }
            Trial *t = simulate(D13, day + 0.25, rows[i].shortage);
            assert_exact(mean(t, "store.orders"), orders);
            assert_exact(mean(t, "store.fill_rate"), 1 - (double)shortages / day);
            assert_exact(mean(t, "customers.on_time"), 1 - (double)shortages / day);
            if (day == 30) {
                assert_exact(mean(t, "store.closing"), rows[i].closing);
                assert_exact(mean(t, "plant.cost"), rows[i].cost);
            }
            discard(t);
        }
    }
}

static void an_order_is_as_large_as_its_policy_says(void **state) {
    (void)state;
    const char *const text =
        "components:\n"
        "  customers: {type: orders, list: {release: 90 min, quantity: 25}, from: store}\n"
        "  store: {type: stock, opening: 10, reorder_at: 5, supplier: maker, %s}\n"
        "  maker: {type: supplier, lead_time: 1 h, price: 1, %s}\n"
        "  gate: {type: calendar, open: {from: 5 h, to: 6 h}}\n";
    static const struct {
        const char *policy, *hours;
        double bought, waited;
    } rows[] = {{"up_to: 12", "", 27, 60},
                {"quantity: 10", "", 30, 60},
                {"quantity: 7", "", 21, 60},
                {"up_to: 12, review: 1 h", "", 27, 90},
                {"up_to: 12", "calendar: gate", 27, 210}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Trial *t = simulate(text, rows[i].policy, rows[i].hours);
        assert_exact(mean(t, "maker.cost"), rows[i].bought);
        assert_exact(mean(t, "store.closing"), rows[i].bought - 15);
        assert_exact(mean(t, "store.fill_rate"), 0.4);
        assert_exact(minutes(t, "customers.lead_time"), rows[i].waited);
        discard(t);
    }
}

static void overdue_orders_are_late(void **state) {
    (void)state;
    Trial *t =
        simulate("until: 35 min\nwarmup: 5 min\ncomponents:\n" DONE
                 "  book: {type: orders, every: 0, limit: 4, due: 25 min, late_cost: 5, to: q}\n"
                 "  q: {type: queue, to: m}\n  m: {type: machine, time: 10 min, to: done}\n");
    assert_exact(mean(t, "book.finished"), 3);
    assert_exact(minutes(t, "book.lead_time"), 20);
    assert_exact(mean(t, "book.open"), 2.5);
    assert_exact(mean(t, "plant.wip"), 2.5);
    assert_exact(mean(t, "book.on_time"), 0.5);
    assert_exact(mean(t, "plant.on_time"), 0.5);
    assert_exact(mean(t, "plant.cost_shortage"), 10);
    discard(t);
}

#define LISTED                                                                                     \
    "start: 2027-03-01\nuntil: 3 d\ncomponents:\n"                                                 \
    "  book: {type: orders, list: {file: book.csv}, factor: %g, from: store}\n"                    \
    "  store: {type: stock, items: {file: shelf.csv}, up_to: {nut: 5}, supplier: maker}\n"         \
    "  maker: {type: supplier, lead_time: 36 h}\n"

static void orders_and_opening_stock_come_from_spreadsheets(void **state) {
    (void)state;
    put_file(BUILD_DIR "/book.csv", "\xEF\xBB\xBFOrder;Product;Quantity;Release;Due\r\n"
                                    "K3;bolt;2;2027-03-02;2027-03-02\r\n"
                                    "K1;nut;7;2027-02-28;2027-03-01\r\n"
                                    "K2;bolt;3;2027-03-01 06:00;2027-03-01\r\n"
                                    "K4;bolt;5;2027-03-03;2027-03-09\r\n");
    put_file(BUILD_DIR "/shelf.csv", "product,opening\nbolt,4\nnut,5\n");
    Trial *t = simulate(LISTED, 1.0);
    assert_row(t, "|K1|nut|7|-1440|1440|2160|1|");
    assert_row(t, "|K2|bolt|3|360|1440|360|0|");
    assert_row(t, "|K3|bolt|2|1440|2880||1|");
    assert_row(t, "|K4|bolt|5|2880|12960||0|");
    assert_exact(mean(t, "book.on_time"), 1.0 / 3);
    assert_exact(mean(t, "book.bolt.on_time"), 0.5);
    assert_exact(mean(t, "store.bolt.fill_rate"), 0.4);
    assert_row(t, "Stock store: 9 opening + 7 received = 11 issued + 5 on hand.");
    discard(t);

    /* The bolts add up to 3.6, 6 and 12. */
    t = simulate(LISTED, 1.2);
    assert_row(t, "|K2|bolt|4|");
    assert_row(t, "|K3|bolt|2|");
    assert_row(t, "|K4|bolt|6|");
    discard(t);
}

static void drawn_orders_scale_and_keep_office_hours(void **state) {
    (void)state;
    Trial *t =
        simulate("until: 7 d\ncomponents:\n" DONE
                 "  office: {type: calendar, shifts: {days: mon-fri, from: 08:00, to: 16:00}}\n"
                 "  book: {type: orders, every: 1 h, factor: 1.5, calendar: office, to: m}\n"
                 "  m: {type: machine, time: 84 min, to: done}\n");
    assert_exact(mean(t, "book.placed"), 60);
    assert_exact(mean(t, "m.load"), 0.5);
    discard(t);
}

static void scrapped_pieces_of_an_order_are_made_again(void **state) {
    (void)state;
    Trial *t = simulate("components:\n" DONE
                        "  book: {type: orders, every: 1 h, limit: 50, quantity: 20, to: q}\n"
                        "  q: {type: queue, to: m}\n"
                        "  m: {type: machine, time: 1 min, scrap: 0.3, transfer: 5, to: done}\n");
    assert_exact(mean(t, "book.finished"), 50);
    assert_exact(mean(t, "done.count"), 1000);
    assert_true(mean(t, "plant.scrapped") > 0);
    discard(t);
}

/* The first order lacks a seal until 30, so the second overtakes it. */
static void assembly_to_order_waits_for_whole_kits(void **state) {
    (void)state;
    put_file(BUILD_DIR "/bills.csv", "product,part,quantity\nP,body,1\nP,seal,2\nQ,body,1\n");
    Trial *t = simulate(
        TAPPED
        "  book: {type: orders, to: q, list: [{product: P, quantity: 2},\n"
        "                                      {product: Q, release: 1 min}]}\n"
        "  q: {type: queue, to: [cell, spare]}\n"
        "  cell: &cell {type: assembler, bills: {file: bills.csv}, from: store,\n"
        "               to_order: true, time: {P: 4 min, Q: 5 min}, to: out}\n"
        "  spare: *cell\n"
        "  store: {type: stock, opening: {body: 9, seal: 3}, up_to: {seal: 0}, supplier: s}\n"
        "  s: {type: supplier, lead_time: 30 min}\n");
    assert_exact(mean(t, "store.seal.fill_rate"), 0.75);
    assert_exact(mean(t, "store.seal.backlog") * 38, 30);
    assert_exact(mean(t, "store.closing"), 6);
    assert_exact(minutes(t, "book.lead_time"), (38 + 5) / 2.0);
    expect_output(t, "Q6 P38");
}

static void assembly_to_stock_takes_from_queues_and_stocks(void **state) {
    (void)state;
    Trial *t =
        simulate(TAPPED "  a: {type: source, limit: 1, lot: 7, product: A, to: q}\n"
                        "  q: {type: queue, to: cell}\n"
                        "  cell: {type: assembler, makes: {C: {A: 2, nut: 4}}, from: store,\n"
                        "         time: 1 min, to: out}\n"
                        "  store: {type: stock, products: nut, opening: 9, reorder_at: 1,\n"
                        "          quantity: 10, supplier: s}\n"
                        "  s: {type: supplier, lead_time: 10 min}\n");
    assert_exact(mean(t, "plant.wip_end"), 1);
    assert_exact(mean(t, "store.closing"), 7);
    expect_output(t, "C1 C2 C12");
}

#define TWO_PLANTS                                                                                 \
    "until: %s\nentities:\n  a:\n    components:\n"                                                \
    "      release: {type: production, lead_time: 5 min, to: q}\n"                                 \
    "      q: {type: queue, to: m}\n"                                                              \
    "      m: {type: machine, time: 2 min, scrap: %g, to: loose}\n"                                \
    "      loose: {type: queue, to: packer}\n"                                                     \
    "      packer: {type: packer, size: 2, least: 1, to: dock}\n"                                  \
    "      dock: {type: queue, to: van}\n"                                                         \
    "      van: {type: fleet, size: 9, least: 1, drive: 20 min, to: b.store}\n"                    \
    "  b:\n    components:\n"                                                                      \
    "      book: {type: orders, every: 100 min, quantity: 4, product: A, from: store}\n"           \
    "      store: {type: stock, products: A, up_to: 0, supplier: a.release}\n"

static void a_stock_is_replenished_from_another_plant(void **state) {
    (void)state;
    put_file(BUILD_DIR "/replenish.yaml", TWO_PLANTS, "1050 min", 0.0);
    Trial *t = agree_in_every_mode(BUILD_DIR "/replenish.yaml", NULL);
    assert_int_equal(orr_model_lookahead(t->model), 5 * 60000000000);
    assert_exact(minutes(t, "b.book.lead_time"), 5 + 4 * 2 + 20);
    assert_exact(mean(t, "b.book.finished"), 10);
    assert_exact(mean(t, "a.m.load"), 0.08);
    assert_exact(mean(t, "b.plant.throughput"), 0);
    assert_row(t, "40 received = 0 finished + 40 stocked + 0 shipped");
    discard(t);

    /* What is scrapped is ordered again, so no backlog builds up. */
    put_file(BUILD_DIR "/replenish.yaml", TWO_PLANTS, "100099 min", 0.2);
    t = agree_in_every_mode(BUILD_DIR "/replenish.yaml", NULL);
    assert_in_range(mean(t, "b.book.finished"), 999, 1000);
    assert_near(mean(t, "a.plant.scrapped"), 1000, 5 * sqrt(4000 * 0.2) / 0.8);
    discard(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(i1_periodic_review),
        cmocka_unit_test(i2_continuous_review),
        cmocka_unit_test(d13_reorder_point),
        cmocka_unit_test(an_order_is_as_large_as_its_policy_says),
        cmocka_unit_test(overdue_orders_are_late),
        cmocka_unit_test(orders_and_opening_stock_come_from_spreadsheets),
        cmocka_unit_test(drawn_orders_scale_and_keep_office_hours),
        cmocka_unit_test(scrapped_pieces_of_an_order_are_made_again),
        cmocka_unit_test(assembly_to_order_waits_for_whole_kits),
        cmocka_unit_test(assembly_to_stock_takes_from_queues_and_stocks),
        cmocka_unit_test(a_stock_is_replenished_from_another_plant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
