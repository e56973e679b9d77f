/* From a model's rows and metrics to the answer, the files and the report's document. */
#include "support.h"

#include <math.h>
#include <stdio.h>

#define WORKS "models: ['" SOURCE_DIR "/tests/cli/fixtures/works.c']\n"

/* The east finishes its orders after 1.5, 3 and 4.5 h, all late, and the fourth is overdue. */
#define PLANTS                                                                                     \
    WORKS "start: 2027-03-01 06:00\n"                                                              \
          "until: 5 h\n"                                                                           \
          "entities:\n"                                                                            \
          "  east: {components: {w: {type: works, price: 100, holds_back: 0.25}}}\n"               \
          "  west: {components: {w: {type: works, price: 10, holds_back: 0.75, orders: 0}}}\n"

#define CHOICES                                                                                    \
    PLANTS "require: [east.w.on_time >= 0.95]\n"                                                   \
           "variants:\n"                                                                           \
           "  machine: {east.w.pace: 30 min, east.w.price: 400}\n"                                 \
           "  night shift: {east.w.pace: 1 h, east.w.price: 250}\n"                                \
           "  cheap: {east.w.price: 1}\n"

/* The first document in the page. It lives until the next call. */
static const json_t *document_of(const char *path) {
    static json_t *document;
    json_decref(document);
    const char *start = strstr(contents(path), "{\"version\":1,");
    assert_non_null(start);
    document = json_loads(start, JSON_DISABLE_EOF_CHECK, NULL);
    assert_non_null(document);
    return document;
}

#define NUMBER(json, ...) json_number_value(AT(json, __VA_ARGS__))
#define ASSERT_TEXT(text, json, ...)                                                               \
    assert_string_equal(json_string_value(AT(json, __VA_ARGS__)), text)

static void assert_in_order(const char *text, const char *const *words) {
    for (; *words; words++) {
        assert_holds(text, *words);
        text = strstr(text, *words);
    }
}

TEST(the_summary_leads_with_the_cheapest_variant_that_meets_the_requirements) {
    save("s.yaml", CHOICES);
    Process process = expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    assert_in_order(process.out,
                    WORDS("that meets the requirements is “night shift”",
                          "total cost to 260, which is 150 more", "hold in 2 of 3 variants",
                          "1. west.w", "75.0%", "2. east.w", "All is counted.", "* night shift",
                          "+150", "Figures of the base case", "east", "gear", "4 of 4 orders",
                          "2027-03-01 07:00:00", "2027-03-01 07:30:00", "dock", "out/report.html"));
    assert_string_equal(listing("out"),
                        "comparison.csv metrics.csv orders.csv report.html results.sqlite ");
    assert_string_equal(query("out", "SELECT objective, recommended, decided FROM study"),
                        "total cost|2|1;");
    assert_string_equal(query("out", "SELECT name, verdict, objective FROM variants"),
                        "base case|fails|110.0;machine|holds|410.0;night shift|holds|260.0;"
                        "cheap|fails|11.0;");
    assert_string_equal(query("out", "SELECT mean FROM differences WHERE name = 'east.w.on_time'"),
                        "1.0;1.0;0.0;");
    assert_holds(contents("out/comparison.csv"),
                 "\n2,night shift,holds,1,total cost,260,,150,,,1\n");
    assert_holds(contents("out/metrics.csv"), "variant,east.w.pace,east.w.price\n");
    const json_t *document = document_of("out/report.html");
    assert_true(NUMBER(document, "answer", "recommended") == 2);
    assert_true(NUMBER(document, "cases", "2", "objective", "difference", "mean") == 150);
    ASSERT_TEXT("share", document, "cases", "2", "requirements", "0", "unit");
}

TEST(a_scenario_may_name_its_own_objective) {
    save("s.yaml", CHOICES "parameters: {rate: 500 /h}\n"
                           "minimize: east.w.cost-west.w.cost + $rate * east.w.lead_time\n");
    const json_t *json = json_of(expect(0, ORRERY("run", "s.yaml", "--json")));
    ASSERT_TEXT("machine", json, "answer", "recommended");
    assert_true(fabs(NUMBER(json, "variants", "0", "objective", "mean") - 1015) < 1e-9);
    assert_true(fabs(NUMBER(json, "variants", "1", "objective", "mean") - 1490) < 1e-9);
    save("s.yaml", CHOICES "minimize: east.w.cots\n");
    assert_holds(expect(2, ORRERY("run", "s.yaml")).err, "did you mean 'east.w.cost'?");
    save("s.yaml", CHOICES "minimize: east.w.cost + east.w.lead_time\n");
    assert_holds(expect(2, ORRERY("check", "s.yaml")).err, "a time");
}

TEST(the_tables_reach_the_database_with_dates) {
    save("s.yaml", PLANTS "replications: 3\n");
    expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    static const char *const rows[][2] = {
        {"SELECT order_name, finish_p90, due_date, finished, late, replications FROM orders "
         "WHERE order_name > 'SO-2'",
         "SO-3|16200.0|2027-03-01 09:00:00|1.0|1.0|3;SO-4|NULL|2027-03-01 10:00:00|0.0|1.0|3;"},
        {"SELECT origin, destination, carrier, trips, distance FROM moves LIMIT 1",
         "dock|saw|east.w|6.0|120.0;"},
        {"SELECT machine, share FROM bottlenecks ORDER BY rank", "west.w|0.75;east.w|0.25;"},
        {"SELECT entity, product, mean FROM figures WHERE figure = 'lead_time' AND mean > 0",
         "east|NULL|10800.0;east|gear|10800.0;"},
        {"SELECT state, part, duration FROM states",
         "busy|east.raw#1|5400.0;busy|east.raw#2|5400.0;busy|east.raw#3|5400.0;"
         "busy|east.raw#4|1800.0;"},
        {"SELECT date, station, event FROM history WHERE order_name = 'SO-2'",
         "2027-03-01 07:30:00|east.w|started;2027-03-01 09:00:00|east.w|finished;"},
        {"SELECT entity, kind, replications FROM findings ORDER BY 1",
         "east|balance|3;west|balance|3;"},
        {"SELECT count(*) > 400, sum(value != 4 - CAST(time / 5400 AS INTEGER)), max(time) "
         "FROM levels WHERE name = 'east.w.wip'",
         "1|0|18000.0;"},
        {"SELECT sum(count), min(low) FROM distributions WHERE name = 'east.w.lead_time'",
         "3|5400.0;"},
        {"SELECT table_name, name, value FROM cells WHERE row = 1",
         "orders|tool|drill;orders|life|90.0;"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(query("out", rows[i][0]), rows[i][1]);
    assert_holds(
        contents("out/orders.csv"),
        "\nSO-4,gear,5,2027-03-01 06:00:00,2027-03-01 10:00:00,,,,0,1,3,east.w,0,base case\n");
    const json_t *document = document_of("out/report.html");
    ASSERT_TEXT("2027-03-01T06:00:00", document, "start");
    ASSERT_TEXT("The bottleneck is west.w.", document, "answer", "headline");
    const json_t *gantt = AT(document, "cases", "0", "detail", "gantt");
    assert_true(NUMBER(gantt, "to") == 18000);
    assert_true(NUMBER(gantt, "lanes", "0", "intervals", "1", "1") == 10800);
}

/* The first order takes a uniform time of up to 4 h, and the run ends after 3 h. */
TEST(an_order_has_a_finish_date_and_a_chance_of_being_late) {
    save("s.yaml", WORKS "until: 3 h\nreplications: 4000\n"
                         "components: {w: {type: works, orders: 1, pace: {uniform: [0, 4 h]}}}\n");
    const json_t *order = AT(json_of(expect(0, ORRERY("run", "s.yaml", "--json"))), "orders", "0");

    /* Five standard errors each. */
    assert_true(fabs(NUMBER(order, "late") - 0.75) < 0.035);
    assert_true(fabs(NUMBER(order, "finished") - 0.75) < 0.035);
    assert_true(fabs(NUMBER(order, "finish_mean") - 5400) < 285);
    assert_true(fabs(NUMBER(order, "finish_p50") - 7200) < 570);
    assert_true(json_is_null(AT(order, "finish_p90")));
}

TEST(warnings_come_before_the_run_and_findings_after_it) {
    save("s.yaml", PLANTS "replications: 2\nvariants: {tight: {east.w.jams: true}}\n");
    Process process = expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    assert_holds(process.err, "s.yaml:8:");
    assert_holds(process.err,
                 "warning: east.w.jams: it will jam; add a buffer (in the variant tight)\n");
    assert_in_order(process.out, WORDS("Warnings", "it will jam", "deadlock", "The saw waits",
                                       "2 replications", "The drill waits", "balance"));
    assert_string_equal(query("out", "SELECT subject, waits_for FROM findings WHERE problem"),
                        "saw|drill;drill|saw;");
    assert_string_equal(query("out", "SELECT variant FROM warnings"), "1;");
    assert_string_equal(expect(0, ORRERY("check", "s.yaml")).err, process.err);
}

TEST(a_variant_that_is_also_swept_is_named_by_both) {
    save("s.yaml", PLANTS "variants: {fast: {east.w.pace: 1 h}}\nsweep: {west.w.price: [3, 2]}\n"
                          "require: [east.w.on_time >= 1, east.w.on_time >= 1]\n");
    const json_t *json = json_of(expect(0, ORRERY("run", "s.yaml", "--json")));
    ASSERT_TEXT("fast, west.w.price=2", json, "answer", "recommended");
    assert_int_equal(json_array_size(AT(json, "requirements")), 1);
}

TEST(without_prices_no_variant_is_the_cheapest) {
    save("s.yaml", SHOP "sweep: {work: [10 s, 50 s]}\nrequire: [done.flow_time <= 20 s]\n");
    const json_t *answer = AT(json_of(expect(0, ORRERY("run", "s.yaml", "--json"))), "answer");
    assert_true(json_is_null(AT(answer, "objective")) && json_is_null(AT(answer, "recommended")));
    assert_holds(json_string_value(AT(answer, "headline")), "1 of 2 variants (“work=10 s”)");
}

TEST(auto_replications_stop_once_the_requirements_are_decided) {
    save("s.yaml", WORKS "components: {w: {type: works, orders: 1, pace: {uniform: [1 h, 2 h]}}}\n"
                         "require: [w.lead_time <= 1 d]\n");
    Process process = expect(0, ORRERY("run", "s.yaml", "--replications", "auto", "--out", "out"));
    assert_in_order(process.out, WORDS("The requirement holds.", "until decided", "in 10 runs"));
    assert_string_equal(query("out", "SELECT count(*) FROM replications"), "10;");
    assert_holds(contents("out/metrics.csv"), ",s,10,0,0\n");
}

TEST(names_stay_text_in_every_file) {
    save("s.yaml", PLANTS "variants: {\"=</script>'--\": {east.w.product: \"@a');<b>\"}}\n");
    expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    assert_holds(contents("out/orders.csv"), "SO-1,\"'@a');<b>\",5,");
    assert_holds(contents("out/comparison.csv"), "\n1,'=</script>'--,");
    assert_string_equal(query("out", "SELECT DISTINCT product FROM history WHERE variant = 1"),
                        "@a');<b>;");
    assert_null(strstr(contents("out/report.html"), "</script>'--"));
    ASSERT_TEXT("=</script>'--", document_of("out/report.html"), "cases", "1", "name");
}

#define BUSY_PLANTS                                                                                \
    WORKS "entities: {e: {count: 3, components: {w: {type: works, orders: 6000,\n"                 \
          "  pace: {exponential: 1 h}}}}}\n"

/* The plants would add 90,000 rows. */
TEST(detail_is_bounded_and_changes_nothing) {
    save("s.yaml", BUSY_PLANTS);
    const char *digest = digest_of(expect(0, ORRERY("run", "s.yaml", "--json")));
    const char *const modes[] = {"sequential", "time-warp"};
    const char *const totals =
        "SELECT (SELECT count(*) FROM history), (SELECT total(duration) FROM "
        "states), (SELECT total(value) FROM levels), detail_end FROM variants";
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        Process process = ORRERY("run", "s.yaml", "--json", "--out", modes[i], "--sync", modes[i],
                                 "--workers", "2");
        assert_string_equal(digest_of(expect(0, process)), digest);
        assert_string_equal(query(modes[i], totals), query(modes[0], totals));
    }
    assert_string_equal(query(modes[0], "SELECT count(*) BETWEEN 19990 AND 20010 FROM history"),
                        "1;");
    assert_string_equal(query(modes[0], "SELECT count(*) FROM orders"), "18000;");
    const json_t *detail = AT(document_of("sequential/report.html"), "cases", "0", "detail");
    assert_int_equal(json_array_size(AT(detail, "orders")), 500);
    assert_true(NUMBER(detail, "omitted", "orders") == 17500);
    assert_in_range(json_array_size(AT(detail, "levels", "0", "times")), 300, 1000);
}

TEST(the_report_draws_a_plain_line) {
    save("s.yaml", SHOP "record: {signals: [done.count], every: 0.1 s}\n");
    expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    const json_t *detail = AT(document_of("out/report.html"), "cases", "0", "detail");
    assert_int_equal(json_array_size(AT(detail, "graph", "nodes")), 3);
    assert_int_equal(json_array_size(AT(detail, "graph", "edges")), 2);
    assert_true(NUMBER(detail, "figures", "0", "values", "lead_time", "mean") == 30);
    assert_true(fabs(NUMBER(detail, "machines", "0", "shares", "busy") - 300 / 630.0) < 1e-9);
    assert_true(NUMBER(detail, "distributions", "0", "counts", "0") == 10);
    assert_in_range(json_array_size(AT(detail, "series", "0", "times")), 400, 1000);
}

TEST(a_huge_model_and_sweep_give_a_short_summary_and_a_bounded_report) {
    FILE *file = fopen("s.yaml", "w");
    fputs(WORKS "until: 2 h\nsweep: {e0.w.price: [", file);
    for (int i = 0; i < 110; i++) fprintf(file, "%d, ", -i);
    fputs("]}\nentities:\n", file);
    for (int i = 0; i < 320; i++) {
        fprintf(file, "  e%d: {components: {w: {type: works, orders: 0, holds_back: 0.%03d}}}\n", i,
                i);
    }
    fclose(file);
    Process process = expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    assert_true(strlen(process.out) < 8000);
    assert_holds(process.out, "* e0.w.price=-109");
    const json_t *document = document_of("out/report.html");
    assert_true(NUMBER(document, "answer", "recommended") == 100);
    assert_true(NUMBER(document, "omitted", "cases") == 10);
    ASSERT_TEXT("e0.w.price=-109", document, "cases", "100", "name");
    const json_t *detail = AT(document, "cases", "100", "detail");
    ASSERT_TEXT("e120.w", detail, "machines", "0", "name");
    assert_true(NUMBER(detail, "omitted", "machines") == 120);
}

TEST(a_huge_diagram_says_how_much_it_leaves_out) {
    FILE *file = fopen("s.yaml", "w");
    fputs(WORKS "until: 2 h\nentities:\n", file);
    for (int i = 0; i < 3020; i++)
        fprintf(file, "  e%d: {components: {w: {type: works, orders: 0}}}\n", i);
    fclose(file);
    expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    const json_t *detail = AT(document_of("out/report.html"), "cases", "0", "detail");
    assert_true(NUMBER(detail, "omitted", "nodes") == 20);
}

TEST(any_order_or_part_can_be_traced) {
    save("s.yaml", CHOICES);
    Process order = expect(0, ORRERY("trace", "s.yaml", "SO-2"));
    assert_in_order(order.out, WORDS("2027-03-01 07:30:00", "east.raw#2", "east.w", "started",
                                     "2027-03-01 09:00:00", "90 min", "finished"));
    assert_null(strstr(order.out, "SO-1"));
    assert_string_equal(expect(0, ORRERY("trace", "s.yaml", "raw#2")).out, order.out);
    assert_holds(expect(0, ORRERY("trace", "s.yaml", "SO-2", "--variant", "night shift")).out,
                 "2027-03-01 08:00:00");
    assert_holds(expect(2, ORRERY("trace", "s.yaml", "S0-2")).err, "did you mean 'SO-2'?");
    assert_holds(expect(2, ORRERY("trace", "s.yaml", "SO-2", "--variant", "machin")).err,
                 "did you mean 'machine'?");
    assert_holds(expect(2, ORRERY("trace", "s.yaml")).err, "an order or a part is missing");
    assert_string_equal(listing("."), "s.yaml ");

    /* Far beyond the rows that a run keeps. */
    save("s.yaml", BUSY_PLANTS);
    Process last = expect(0, ORRERY("trace", "s.yaml", "SO-6000"));
    assert_holds(last.out, "e[2].w");
    assert_string_not_equal(
        expect(0, ORRERY("trace", "s.yaml", "SO-6000", "--replication", "1")).out, last.out);
}

TEST(the_report_knows_the_unit_of_a_bound) {
    save("s.yaml", "until: 3 h\nrequire: [helm.distance >= 50 nmi]\n"
                   "components: {helm: {type: motion, speed: 20 kn, route: ['0, 0', '0, 9']}}\n");
    expect(0, ORRERY("run", "s.yaml", "--out", "out"));
    const json_t *document = document_of("out/report.html");
    ASSERT_TEXT("nmi", document, "cases", "0", "requirements", "0", "written_unit");
    assert_true(NUMBER(document, "cases", "0", "requirements", "0", "written_scale") == 1852);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_report_knows_the_unit_of_a_bound),
        IN_FOLDER(the_summary_leads_with_the_cheapest_variant_that_meets_the_requirements),
        IN_FOLDER(a_scenario_may_name_its_own_objective),
        IN_FOLDER(the_tables_reach_the_database_with_dates),
        IN_FOLDER(an_order_has_a_finish_date_and_a_chance_of_being_late),
        IN_FOLDER(warnings_come_before_the_run_and_findings_after_it),
        IN_FOLDER(a_variant_that_is_also_swept_is_named_by_both),
        IN_FOLDER(without_prices_no_variant_is_the_cheapest),
        IN_FOLDER(auto_replications_stop_once_the_requirements_are_decided),
        IN_FOLDER(names_stay_text_in_every_file),
        IN_FOLDER(detail_is_bounded_and_changes_nothing),
        IN_FOLDER(the_report_draws_a_plain_line),
        IN_FOLDER(a_huge_model_and_sweep_give_a_short_summary_and_a_bounded_report),
        IN_FOLDER(a_huge_diagram_says_how_much_it_leaves_out),
        IN_FOLDER(any_order_or_part_can_be_traced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
