/* Mistakes in a shop, each with its line and remedy. */
#include "trial.h"

#include <stdio.h>

typedef struct Mistake {
    const char *text;
    const char *words;
} Mistake;

static void a_machine_is_checked(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {"operator: {crew: hands, people: 3}", "needs 3 of 'hands', which never has more than 2"},
        {"operator: {crew: late, people: 2}", "never has more than 1 on duty"},
        {"operator: days", "'days' is not a crew"},
        {"calendar: hands", "'hands' is not a calendar"},
        {"at_shift_end: finish", "give it a `calendar`"},
        {"setup: {initial: shaft}", "give it a `time` or a `matrix`"},
        {"setup: {time: 1 min, initial: shalt}", "did you mean 'shaft'"},
        {"setup: {matrix: {shalt: {shaft: 1 min}}}", "did you mean 'shaft'"},
        {"setup: {matrix: {shaft: {shalt: 1 min}}}", "did you mean 'shaft'"},
        {"setup: {time: 1 min, people: 2}", "name one in `crew`"},
        {"scrap: 0.6, rework: 0.6", "no piece would ever be good"},
        {"rework: {share: 0.1, to: m}", "'m' cannot take these parts"},
        {"rework: {share: 0.1, to: raw}", "'raw' cannot take these parts"},
        {"per: lot, transfer: 2", "leave out one of the two"},
        {"position: [1 m]", "a position has two lengths"},
        {"maintenance: {every: 0, time: 1 h}", "make `every` at least one tick"},
        {"disruptions: {from: 2 h, to: 1 h}", "ends before it begins"},
        {"failures: [{name: a, after: 1 h, repair: 1 h}, {name: a, after: 2 h, repair: 1 h}]",
         "this name is taken"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        char text[800];
        snprintf(text, sizeof text,
                 "until: 1 d\n"
                 "components:\n"
                 "  m: {type: machine, time: 1 min, %s, to: done}\n"
                 "  raw: {type: source, product: shaft, to: m}\n"
                 "  done: {type: sink}\n"
                 "  hands: {type: crew, count: 2}\n"
                 "  late: {type: crew, count: 5, calendar: days}\n"
                 "  days: {type: calendar, shifts: {from: 06:00, to: 14:00, staff: 1}}\n",
                 mistakes[i].text);
        check_refusal(text, 3, mistakes[i].words);
    }
}

static void routes_jobs_and_calendars_are_checked(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {"product, route: [mil], to: done", "did you mean 'mill'"},
        {"product, route: [{at: done, time: 1 min}]", "'done' does no work"},
        {"machine, time: 1 min, to: done}\n  y: {type: product, route: [x, {at: mill, time: 0}], "
         "to: done",
         "a route goes on from here to 'mill'"},
        {"product, route: [raw], to: done", "'raw' holds no parts"},
        {"product, route: [shaft], to: done", "'shaft' holds no parts"},
        {"product, route: [{at: []}], to: done", "name a station"},
        {"product, route: [{at: [mill, mill], time: 1 min}], to: done", "in this step twice"},
        {"product, route: [{at: mill, time: 1 min}]", "the route ends at 'mill'"},
        {"product, route: [mill], to: done", "this step has no time"},
        {"product, route: [{at: mill, step: 1}, done]", "number all or none"},
        {"routes, steps: {product: shaft, at: done}", "'shaft' has a route already"},
        {"source, limit: 1, product: shalt", "did you mean 'shaft'"},
        {"source, limit: 1", "'to' is missing"},
        {"source, limit: 1, product: shaft, mix: {shaft: 1}", "give only one of them"},
        {"source, limit: 1, mix: {shaft: 0}", "all weights are 0"},
        {"source, limit: 1, product: default, to: done", "cannot be called 'default'"},
        {"jobs, list: [shalt]", "did you mean 'shaft'"},
        {"jobs, list: {product: shaft, step: 4}", "has no step 4"},
        {"jobs, list: {product: shaft, name: a123456789b123456789c123456789d123}", "too long"},
        {"machine, time: {shalt: 1 min}, to: done", "did you mean 'shaft'"},
        {"queue, capacity: 0", "'to' is missing"},
        {"queue, order: setup, to: {mill: 0.5, done: 0.5}", "a name or a list in `to`"},
        {"wip_limit, cards: 2, until: raw, to: done", "no part enters 'raw'"},
        {"calendar, shifts: {from: 06:00, to: 14:00}", "set `until`"},
        {"calendar, closed: {from: 2 h, to: 1 h}", "ends before it begins"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        char text[800];
        snprintf(text, sizeof text,
                 "components:\n"
                 "  x: {type: %s}\n"
                 "  shaft: {type: product, route: {at: mill, time: 1 min}, to: done}\n"
                 "  raw: {type: source, limit: 1, product: shaft}\n"
                 "  mill: {type: machine}\n"
                 "  done: {type: sink}\n",
                 mistakes[i].text);
        check_refusal(text, 2, mistakes[i].words);
    }
}

static void a_part_with_nowhere_to_go_is_a_model_error(void **state) {
    (void)state;
    Trial *t = try_text("components:\n"
                        "  A: {type: product, route: m, to: done}\n"
                        "  raw: {type: source, limit: 1, product: B, to: m}\n"
                        "  m: {type: machine, time: 1 min}\n"
                        "  done: {type: sink}\n",
                        NULL);
    assert_non_null(strstr(t->error.message, "a part of 'B' has no step left to go to"));
    discard(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_machine_is_checked),
        cmocka_unit_test(routes_jobs_and_calendars_are_checked),
        cmocka_unit_test(a_part_with_nowhere_to_go_is_a_model_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
