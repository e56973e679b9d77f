#include "support.h"

#include "fixtures/ledger.h"

#include <orrery/run.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define HEAD                                                                                       \
    "models: ['" SOURCE_DIR "/tests/scenario/fixtures/ledger.c']\n"                                \
    "start: 2027-03-01 06:00\nuntil: 2027-03-02\n"
#define BOOK(fields) HEAD "components:\n  a: {type: ledger, " fields "}\n  b: {type: ledger}\n"
#define FROM_FILE BOOK("orders: {file: o.csv}")
#define HOUR 3600000000000

typedef struct Built {
    OrrScenario *scenario;
    OrrModel *model;
    const Ledger *ledger;
} Built;

static Built open_book(const char *text) {
    Built built = {load(text, NULL)};
    built.model = build(built.scenario, NULL);
    built.ledger = (const void *)probe_of(built.model, 0, "a");
    return built;
}

static void close_book(Built built) {
    orr_model_destroy(built.model);
    orr_scenario_destroy(built.scenario);
}

static double measure(const char *text, const char *metric) {
    Built built = open_book(text);
    OrrError error;
    size_t index;
    assert_true(orr_model_find_metric(built.model, metric, (OrrPlace){0}, &index, &error));
    OrrResult *result = orr_run(built.model, &(OrrRunOptions){0}, &error);
    assert_non_null(result);
    double value = result->metrics[index];
    orr_result_destroy(result);
    close_book(built);
    return value;
}

TEST(lists_and_maps_nest_and_have_shorthands) {
    Built built = open_book(BOOK("setups: {B: {A: 5 min}, A: {C: 1 h, B: 10 min}}, rent: 36 /h, "
                                 "times: {exponential: 4 min}, orders: {product: default, at: b}, "
                                 "shifts: [22:00, {from: 6:30 PM, days: [fri-mon, Wed]}]"));
    const Ledger *ledger = built.ledger;
    assert_string_equal(ledger->setups.keys[0], "A");
    assert_true(orr_mean(&ledger->setups.items[0].items[0]) == 600);
    assert_true(orr_mean(&ledger->setups.items[1].items[0]) == 300);
    assert_string_equal(ledger->times.keys[0], ORR_DEFAULT_KEY);
    assert_true(orr_mean(ledger->times.items) == 240 && ledger->rent == 0.01);
    assert_int_equal(ledger->orders.items[0].at.count, 1);
    assert_int_equal(ledger->shifts.items[0].from, 22 * HOUR);
    assert_int_equal(ledger->shifts.items[0].days, 0x7f);
    assert_int_equal(ledger->shifts.items[1].from, 37 * HOUR / 2);
    assert_int_equal(ledger->shifts.items[1].days, 0x75);
    assert_int_equal(orr_model_until(built.model), 18 * HOUR);
    assert_int_equal(orr_model_epoch(built.model)->weekday, 0);
    char text[ORR_INSTANT_SIZE];
    assert_string_equal(
        orr_format_instant(orr_model_epoch(built.model), -7 * HOUR, text, sizeof text),
        "2027-02-28 23:00:00");

    assert_int_equal(orr_model_node_count(built.model), 3);
    assert_string_equal(orr_model_node(built.model, 2)->type, "office");
    assert_int_equal(orr_model_edge_count(built.model), 1);
    assert_int_equal(orr_model_edge(built.model, 0)->to, 1);
    assert_string_equal(orr_model_edge(built.model, 0)->label, "at");
    close_book(built);
}

TEST(an_error_in_a_list_names_its_item) {
    assert_refused(BOOK("orders: [{product: x}, {product: y, quantity: 0}]"), NULL,
                   "s.yaml:5:67:", "a.orders[1].quantity: '0' is too small");
    assert_refused(BOOK("orders: [{product: x, quantity: 2e6}]"), NULL,
                   "s.yaml:5:53:", "a.orders[0].quantity: too many");
    assert_refused(BOOK("setups: {A: {B: 5}}"), NULL, "s.yaml:5:", "a.setups.A.B: '5' has no unit");
    assert_refused(BOOK("shifts: {form: 6:00}"), NULL, "s.yaml:5:", "did you mean 'from'");
    assert_refused(BOOK("rent: 50 €/h"), NULL, "s.yaml:5:", "money as a plain number");
    assert_refused(BOOK("shifts: 24:30"), NULL, "s.yaml:5:", "not a time of day");
    assert_refused(BOOK("times: {a b: 1 s, a_b: 1 s}"), NULL, "s.yaml:5:", "two metrics");
    assert_refused(BOOK("orders: {product: x, due: 2027-02-29}"), NULL, "s.yaml:5:", "no day 29");
    assert_refused("until: 2027-03-01\ncomponents: {a: {type: sink}}", NULL, "s.yaml:1:8",
                   "add `start");
    assert_refused(HEAD "components: {a: {type: ledger}, office: {type: sink}}", NULL,
                   "s.yaml:4:", "is taken");
}

TEST(each_key_has_a_stream_of_its_own) {
    double alone = measure(BOOK("times: {m: {exponential: 1 s}}"), "a.m.mean");
    const char *more =
        BOOK("times: {z: {exponential: 1 s}, m: {exponential: 1 s}, c: {exponential: 1 s}}");
    assert_true(measure(more, "a.m.mean") == alone);
    assert_true(measure(more, "a.z.mean") != alone);
    assert_true(measure(BOOK("orders: [{product: new}, {product: x, work: {exponential: 1 s}}]"),
                        "a.work") ==
                measure(BOOK("orders: [{product: x, work: {exponential: 1 s}}]"), "a.work"));
    put_file("o.csv", "product,work (s)\nnew,\nx,exponential(1)\n");
    assert_true(measure(FROM_FILE, "a.work") ==
                measure(BOOK("orders: [{product: x, work: {exponential: 1 s}}]"), "a.work"));
}

/* The median of 100,000 such draws has a standard error of 0.0032, and a bin adds 0.0056. */
TEST(added_histograms_pool_over_a_group) {
    double median = measure(HEAD "entities: {e: {count: 50, components: {a: {type: ledger, times: "
                                 "{m: {exponential: 1 s}}}}}}",
                            "e.a.m.median");
    assert_true(fabs(median - M_LN2) < 0.02);
}

TEST(every_way_of_saving_orders_gives_the_same_rows) {
    static const char *const files[] = {
        "product;quantity;due;price (€);work（min）;at\nx;1200;2027/03/04;1,50 "
        "€;1,5;a|b\ny;;2027-03-25T12:00;€2;uniform(1|3)\n",
        "product,quantity,due,price,work,at\nx,1200,2027-03-04,1.5,90 s,a|b\ny,,2027-03-25 "
        "12:00,,\"{uniform: [1 min, 3 min]}\",\n",
        "\ufeffOrders\r\n\r\nAt;Product;Quantity;Due;Price;Work (min);Note\r\na, "
        "b;x;1.200,0;04.03.2027;1,5;1,5;\r\n;y;1;25.03.2027 12:00:00;;\"uniform(1; 3)\";late\r\n",
        "product,quantity,due,price,work "
        "[s],at\nx,\"1,200.0\",3/4/2027,1.5,0:01:30,a;b\ny,1,3/25/2027 12:00 PM,,\"Uniform(60, "
        "180)\"\n",
        "product\tquantity\tdue\tprice\twork\tat\nx\t1200\t4-Mar-27\t1.5\t1.5 "
        "min\ta,b\ny\t1\tMarch 25, 2027 12:00\t\tuniform(1 min, 180 s)\n",
        "product,quantity,due (h),price,work,at\nx,1200,90,1.5,90s,a|b\ny,1,24.25 d,,uniform(1 "
        "min|3 min)\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        put_file("o.csv", "%s", files[i]);
        Built built = open_book(FROM_FILE);
        const Order *orders = built.ledger->orders.items;
        assert_int_equal(built.ledger->orders.count, 2);
        assert_string_equal(orders[1].product, "y");
        assert_int_equal(orders[0].quantity, 1200);
        assert_int_equal(orders[1].quantity, 1);
        assert_int_equal(orders[0].due, 90 * HOUR);
        assert_int_equal(orders[1].due, 582 * HOUR);
        assert_true(orders[0].price == 1.5 && orr_mean(&orders[0].work) == 90);
        assert_true(orr_least(&orders[1].work) == 60 && orr_greatest(&orders[1].work) == 180);
        assert_int_equal(orders[0].at.count, 2);
        assert_int_equal(orr_model_warning_count(built.model), 0);
        close_book(built);
    }
}

TEST(a_bad_row_is_reported_with_its_cell_and_a_remedy) {
    static const char *const cases[][3] = {
        {"product,due\nx,3/4/2027\n", "o.csv:2:2:", "`dates: day-first`"},
        {"product,due\nx,25/3/2027\ny,3/25/2027\n", "o.csv:3:2:", "not in the calendar"},
        {"product,due\nx,46450\n", "o.csv:2:2:", "format the column as dates"},
        {"product,due\nx,2027-03-04T10:00Z\n", "o.csv:2:2:", "time zone"},
        {"product,quantity\nx,1\n,2\n", "o.csv:3:1:", "a.orders.product: the cell is empty"},
        {"product,quantity\nx,1.5\n", "o.csv:2:2:", "not a whole number"},
        {"product,quantity\nx,1\n\ny,2000000\n", "o.csv:4:2:", "a.orders.quantity: too many"},
        {"product,work\nx,5\n", "o.csv:2:2:", "give the unit in the header"},
        {"product,work (Std.)\nx,5\n", "o.csv:2:2:", "'Std.' is no known unit"},
        {"product,work\nx,exponentail(5 s)\n", "o.csv:2:2:", "did you mean 'exponential'"},
        {"product\nK\xf6ln\n", "o.csv:2:1:", "CSV UTF-8"},
        {"product,at\nx,c\n", "o.csv:2:2:", "there is no component 'c'"},
        {"article,quantity\nx,1\n", "o.csv:1:", "`columns: {product: NAME}`"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_file("o.csv", "%s", cases[i][0]);
        assert_refused(FROM_FILE, NULL, cases[i][1], cases[i][2]);
    }
}

TEST(options_rename_columns_and_order_dates) {
    put_file("o.csv", "Article,due,quantiy,price\nx,2/3/27,5,0\n");
    Built built =
        open_book(BOOK("orders: {file: o.csv, columns: {product: article}, dates: day-first, "
                       "ignore: quantiy}"));
    assert_int_equal(built.ledger->orders.items[0].due, 42 * HOUR);
    assert_int_equal(orr_model_warning_count(built.model), 1);
    assert_string_equal(orr_model_warning(built.model, 0)->message, "a.orders: it is free");
    assert_int_equal(orr_model_warning(built.model, 0)->place.line, 2);
    close_book(built);
}

TEST(a_study_reads_a_file_once_but_each_variant_has_its_own_start) {
    put_file("o.csv", "product,due\nx,2027-03-01\n");
    Built built = open_book(FROM_FILE "variants: {early: {start: 2027-03-01}}\n");
    assert_int_equal(remove("o.csv"), 0);
    OrrModel *early = build(built.scenario, orr_scenario_variant(built.scenario, 0));
    assert_int_equal(built.ledger->orders.items[0].due, 18 * HOUR);
    assert_int_equal(((const Ledger *)probe_of(early, 0, "a"))->orders.items[0].due, 24 * HOUR);
    assert_string_equal(orr_model_file(early, 0)->path, "o.csv");
    assert_int_equal(orr_model_file(early, 0)->hash, orr_model_file(built.model, 0)->hash);
    orr_model_destroy(early);
    close_book(built);
}

TEST(variants_share_a_measured_law_only_if_they_read_it_alike) {
    put_file("t.csv", "time\n2\n3\n");
    Built built = open_book(BOOK("times: {x: {empirical: {file: t.csv, column: time, unit: "
                                 "$unit}}}") "parameters: {unit: s}\n"
                                             "variants: {same: {seed: 2}, slow: {unit: min}, "
                                             "coarse: {resolution: 1 ms}}\n");
    const OrrTime least[] = {2000000000, 120000000000, 2000};
    for (size_t i = 0; i < 3; i++) {
        OrrModel *model = build(built.scenario, orr_scenario_variant(built.scenario, i));
        const Ledger *ledger = (const void *)probe_of(model, 0, "a");
        assert_int_equal(ledger->times.items[0].law->least_ticks, least[i]);
        orr_model_destroy(model);
    }
    close_book(built);
}

TEST(a_path_reaches_into_a_list) {
    OrrScenario *scenario = load(BOOK("orders: [{product: x}, {product: y}]"),
                                 SETTINGS("a.orders[1].quantity=7", "a.orders[0]=~"));
    OrrModel *model = build(scenario, NULL);
    assert_int_equal(((const Ledger *)probe_of(model, 0, "a"))->orders.items[0].quantity, 7);
    close_book((Built){scenario, model});
    assert_refused(NULL, SETTINGS("a.orders[2].quantity=7"), "--set", "has no item 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_and_maps_nest_and_have_shorthands),
        cmocka_unit_test(an_error_in_a_list_names_its_item),
        cmocka_unit_test(each_key_has_a_stream_of_its_own),
        cmocka_unit_test(added_histograms_pool_over_a_group),
        cmocka_unit_test(every_way_of_saving_orders_gives_the_same_rows),
        cmocka_unit_test(a_bad_row_is_reported_with_its_cell_and_a_remedy),
        cmocka_unit_test(options_rename_columns_and_order_dates),
        cmocka_unit_test(a_study_reads_a_file_once_but_each_variant_has_its_own_start),
        cmocka_unit_test(variants_share_a_measured_law_only_if_they_read_it_alike),
        cmocka_unit_test(a_path_reaches_into_a_list),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_new_folder);
}
