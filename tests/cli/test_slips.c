/* Slips in a scenario that must not pass in silence, and spellings that must make no difference. */
#include "support.h"

#define ROUTED                                                                                     \
    "until: 1 h\ncomponents:\n"                                                                    \
    "  door: {type: source, every: 10 min, product: Geh\u00e4use}\n"                               \
    "  routes: {type: routes, steps: {file: routes.csv}, to: done}\n"                              \
    "  saw: {type: machine}\n  mill: {type: machine}\n  done: {type: sink}\n"

TEST(accents_match_whether_or_not_they_are_composed) {
    save("s.yaml", ROUTED);
    save("routes.csv", "product,at,time (s)\nGeha\u0308use,saw,20\nGeh\u00e4use,mill,30\n");
    Process process = expect(0, ORRERY("run", "s.yaml", "--json"));
    assert_string_equal(process.err, "");
    const json_t *lead_time = AT(json_of(process), "metrics", "plant.Geh\u00e4use.lead_time");
    assert_true(json_real_value(AT(lead_time, "mean")) == 50);
    Process decomposed = ORRERY("run", "s.yaml", "--json", "--set", "door.product=Geha\u0308use");
    assert_string_equal(digest_of(expect(0, decomposed)), digest_of(process));
}

TEST(a_product_spelt_in_two_ways_is_pointed_out) {
    save("s.yaml", ROUTED);
#define ROUTES(name) "product,at,time (s)\nGeh\u00e4use,saw,20\n" name ",mill,30\n"
    const char *files[] = {ROUTES("GEH\u00c4USE"), ROUTES("Geh\u00e4use."),
                           ROUTES("\uff27eh\u00e4use")};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        save("routes.csv", files[i]);
        Process process = expect(0, ORRERY("run", "s.yaml", "--json"));
        assert_holds(process.err, "routes.csv:3:1: warning:");
        assert_holds(process.err, "on line 2 count as two names");
    }
}

TEST(a_column_under_another_name_is_pointed_out) {
    save("s.yaml", "start: 2027-03-01\nuntil: 9 d\ncomponents:\n  done: {type: sink}\n"
                   "  orders: {type: orders, list: {file: o.csv}, due: 1 d, to: done}\n");
    save("o.csv", "order,product,Qty.,release,deadline,customer\nA,p,5,2027-03-02,2027-03-04,B\n");
    assert_holds(expect(2, ORRERY("run", "s.yaml", "--json")).err, "{quantity: 'Qty.'}");
    save("o.csv", "order,product,quantity,release,deadline\nA,p,5,2027-03-02,2027-03-04\n");
    assert_holds(expect(2, ORRERY("run", "s.yaml", "--json")).err, "{due: 'deadline'}");
    save("o.csv", "order,Article no.,quantity,release,partner\nA,p,5,2027-03-02,B\n");
    assert_holds(expect(2, ORRERY("run", "s.yaml", "--json")).err, "{product: 'Article no.'}");
    save("o.csv",
         "order,item,product,quantity,release,due,customer\nA,x,p,5,2027-03-02,2027-03-04,B\n");
    assert_null(strstr(expect(0, ORRERY("run", "s.yaml", "--json")).err, "customer"));
}

TEST(a_change_to_a_parameter_that_nothing_uses_is_pointed_out) {
    save("s.yaml", SHOP "variants: {quick: {work: 10 s}}\n");
    assert_string_equal(expect(0, ORRERY("run", "s.yaml", "--json", "--set", "work=5s")).err, "");
    Process process = expect(0, ORRERY("run", "s.yaml", "--json", "--set", "lathe.time=20s"));
    assert_holds(process.err, "s.yaml:8:20: warning: changing 'work' has no effect");

    save("s.yaml", "until: 1 h\nparameters: {gap: 1 min, gap_b: 2 min}\ncomponents:\n"
                   "  door: {type: source, every: $gap_b, to: done}\n  done: {type: sink}\n");
    assert_holds(expect(0, ORRERY("check", "s.yaml", "--set", "gap=5min")).err, "no effect");
}

TEST(a_share_without_its_percent_sign_is_pointed_out) {
    save("s.yaml", SHOP "require: [lathe.busy <= 80%, done.count <= 80]\n");
    assert_string_equal(expect(0, ORRERY("run", "s.yaml", "--json")).err, "");
    save("s.yaml", SHOP "require: [lathe.busy <= 80]\n");
    assert_holds(expect(0, ORRERY("run", "s.yaml", "--json")).err, "write a percentage with %");
}

TEST(a_distribution_written_as_a_call_gets_its_form) {
    save("s.yaml", SHOP);
    assert_holds(expect(2, ORRERY("run", "s.yaml", "--set", "work=uniform(1 s, 2 s)")).err,
                 "{uniform: [LOW, HIGH]}");
}

TEST(a_name_with_a_line_break_leaves_an_error_on_one_line) {
    save("s.yaml", ROUTED);
    save("routes.csv", "product,at,time (s)\n\"two\nlines\",saw,20\n");
    assert_holds(expect(2, ORRERY("run", "s.yaml")).err, "two lines");
}

TEST(the_remedy_for_a_formula_keeps_its_meaning) {
    save("s.yaml", SHOP);
    assert_holds(expect(2, ORRERY("run", "s.yaml", "--set", "work=1/2 min")).err, "1/2 * 1 min");
    assert_string_equal(digest_of(ORRERY("run", "s.yaml", "--json", "--set", "work=1/2 * 1 min")),
                        digest_of(ORRERY("run", "s.yaml", "--json")));
    assert_holds(expect(2, ORRERY("run", "s.yaml", "--set", "work=2/min")).err, "1 / (2/min)");
    save("s.yaml", SHOP "variants: {odd: {work: 2 > 1 ? 5 s : 6 s}}\n");
    assert_holds(expect(2, ORRERY("run", "s.yaml")).err, "in quotes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(accents_match_whether_or_not_they_are_composed),
        IN_FOLDER(a_product_spelt_in_two_ways_is_pointed_out),
        IN_FOLDER(a_column_under_another_name_is_pointed_out),
        IN_FOLDER(a_change_to_a_parameter_that_nothing_uses_is_pointed_out),
        IN_FOLDER(a_share_without_its_percent_sign_is_pointed_out),
        IN_FOLDER(a_distribution_written_as_a_call_gets_its_form),
        IN_FOLDER(a_name_with_a_line_break_leaves_an_error_on_one_line),
        IN_FOLDER(the_remedy_for_a_formula_keeps_its_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
