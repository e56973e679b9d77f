/* Publishing and subscribing, by components that are no platforms. The delay is 1 s. */
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MODELS "models: ['" SOURCE_DIR "/tests/proxy/models/market.c']\n"
#define HEAD                                                                                       \
    MODELS "proxy_delay: 1 s\n"                                                                    \
           "classes:\n"                                                                            \
           "  Crate: {attributes: {label: text}}\n"                                                \
           "  Shop: {attributes: {open: logical, staff: integer, sign: text, door: position}}\n"   \
           "  Bakery: {is: Shop, attributes: {flour: {kind: number, unit: kg},\n"                  \
           "           heat: dynamic-number, crates: {kind: list, of: Crate}}}\n"                  \
           "  Farm: ENTITY\n"                                                                      \
           "entities:\n"
#define SELLER(name, fields) "  " name ": {components: {c: {type: seller, " fields "}}}\n"
#define BUYER(name, fields) "  " name ": {components: {c: {type: buyer, " fields "}}}\n"
#define PAIR HEAD SELLER("a", "class: Bakery") BUYER("b", "class: Shop") "schedule:\n"

/* The formatter would scramble the lines of the scenarios. */
/* clang-format off */

static void check_story(const char *text, const char *story) {
    Trial *trial = simulate("%s", text);
    assert_string_equal(trial->output, story);
    Trial *undone = completed(try_text(
        text, &(OrrRunOptions){.sync = ORR_SYNC_TIME_WARP, .workers = 2, .force_rollbacks = true}));
    assert_string_equal(undone->output, story);
    assert_int_equal(undone->digest, trial->digest);
    discard(trial);
    discard(undone);
}

TEST(a_subscriber_gets_its_class_and_the_descendants) {
    Trial *trial = simulate(
        HEAD
        SELLER("shop", "class: Shop")
        SELLER("bakery", "class: Bakery")
        SELLER("farm", "class: Farm")
        BUYER("all", "class: ENTITY")
        BUYER("shops", "class: Shop")
        BUYER("bakeries", "class: Bakery")
        BUYER("crates", "class: Crate"));
    assert_exact(mean(trial, "all.proxies.discoveries"), 3);
    assert_exact(mean(trial, "shops.proxies.discoveries"), 2);
    assert_exact(mean(trial, "bakeries.proxies.discoveries"), 1);
    assert_exact(mean(trial, "crates.proxies.discoveries"), 0);
    assert_int_equal(orr_model_lookahead(trial->model), 1000000000);
    discard(trial);
}

TEST(the_changes_of_a_tick_arrive_together_after_the_delay) {
    check_story(PAIR "- {at: 5 s, command: a.set, with: {attribute: flour, value: 2.5}}\n"
                     "- {at: 5 s, command: a.set, with: {attribute: open, value: 1}}\n"
                     "- {at: 6 s, command: a.set, with: {attribute: sign, text: Buns}}\n"
                     "- {at: 7 s, command: a.set, with: {attribute: flour, value: 2.5}}\n"
                     "- {at: 8 s, command: a.set, with: {attribute: staff, value: 3}}\n"
                     "- {at: 8 s, command: a.set, with: {attribute: sign, text: Buns and cakes}}\n"
                     "- {at: 9 s, command: a.set, with: {attribute: door, value: 7}}\n"
                     "- {at: 20 s, command: b.show, with: flour}\n",
                "3+a 6~a flour=2.5 open=1 7~a sign=Buns 9~a sign=Buns and cakes staff=3 "
                "10~a door=7 flour=2.5");
}

TEST(a_change_during_discovery_is_not_lost) {
    check_story(PAIR "- {at: 1.5 s, command: a.set, with: {attribute: staff, value: 1}}\n"
                     "- {at: 2 s, command: a.set, with: {attribute: flour, value: 2}}\n"
                     "- {at: 3 s, command: b.show, with: staff}\n",
                "3+a 3~a flour=2 staff=1");
}

TEST(a_dynamic_number_runs_on_without_messages) {
    check_story(PAIR "- {at: 5 s, command: a.set, with: {attribute: heat, value: 3}}\n"
                     "- {at: [4 s, 9 s, 16 s], command: b.show, with: heat}\n",
                "3+a heat=0 6~a heat=4 heat=28 heat=-1");
}

TEST(lists_hold_objects) {
    check_story(PAIR "- {at: 4 s, command: a.set, with: {attribute: crates, text: rye}}\n"
                     "- {at: 4 s, command: a.set, with: {attribute: staff, value: 2}}\n"
                     "- {at: 4 s, command: a.set, with: {attribute: crates, text: wholemeal}}\n"
                     "- {at: 4 s, command: a.set, with: {attribute: crates, text: oat}}\n"
                     "- {at: [6 s, 8 s], command: a.set, with: {attribute: crates, value: 1}}\n"
                     "- {at: 10 s, command: a.set, with: {attribute: crates, value: 0}}\n"
                     "- {at: 12 s, command: b.show, with: staff}\n",
                "3+a 5~a crates: label=rye label=wholemeal label=oat staff=2 "
                "7~a crates: label=rye label=oat 9~a crates: label=rye 11~a crates: staff=2");
}

TEST(a_long_value_arrives_whole) {
    char sign[3001] = {0};
    memset(sign, 'x', sizeof sign - 1);
    Trial *trial = simulate(PAIR "- {at: 0, command: a.set, with: {attribute: sign, text: %s}}\n"
                                 "- {at: 4 s, command: b.show, with: sign}\n",
                            sign);
    assert_string_equal(trial->output + strlen("3+a sign="), sign);
    discard(trial);
}

TEST(either_side_can_end_and_begin_again) {
    check_story(PAIR "- {at: [10 s, 30 s], command: a.end}\n"
                     "- {at: [20 s, 30 s], command: a.begin}\n"
                     "- {at: [40 s, 60 s], command: b.end}\n"
                     "- {at: 45 s, command: a.set, with: {attribute: staff, value: 4}}\n"
                     "- {at: [50 s, 60 s], command: b.begin}\n"
                     "- {at: 70 s, command: b.show, with: staff}\n"
                     "- {at: 80 s, command: a.set, with: {attribute: staff, value: 5}}\n"
                     "- {at: 80 s, command: a.leave}\n",
                "3+a 11-a 23+a 31-a 33+a 40-a 53+a 60-a 63+a staff=4 81~a staff=5 81-a");
}

TEST(nothing_is_sent_to_a_subscriber_that_has_gone) {
    Trial *trial =
        simulate(PAIR "- {at: 10 s, command: b.leave}\n"
                      "- {at: 10.5 s, command: a.set, with: {attribute: staff, value: 1}}\n"
                      "- {at: 20 s, command: a.set, with: {attribute: staff, value: 2}}\n");
    assert_exact(mean(trial, "b.life.dropped"), 1);
    discard(trial);
}

/* The cells are 339 km wide, so one of the places is within the range of a cell's edge. */
TEST(no_cell_remembers_a_subscriber_that_has_gone) {
    for (int kilometres = 150; kilometres < 190; kilometres += 5) {
        Trial *trial = simulate(
            HEAD
            SELLER("a", "at: 200 km")
            BUYER("b", "at: %d km, range: 10 km")
            "until: 1 h\n"
            "schedule: [{at: 10 s, command: b.leave},\n"
            "           {at: 20 s, command: a.go, with: {value: -100}}]\n",
            kilometres);
        assert_exact(mean(trial, "b.life.dropped"), 0);
        discard(trial);
    }
}

/* Each side's leeway is 6 delays at its greatest speed of 100 m/s, so the proxy is held within
 * 11.2 km: from 388 to 612 s, give or take the few metres for rounding. */
TEST(a_proxy_is_held_only_near_its_range) {
    Trial *trial = simulate(
        HEAD
        SELLER("a", "at: -50 km")
        BUYER("b", "at: 0, range: 10 km")
        SELLER("far", "at: 12 km")
        SELLER("nowhere", "class: Shop")
        "until: 1 h\n"
        "schedule: [{at: 0, command: a.go, with: {value: 100}}]\n");
    char *rest;
    assert_near(strtod(trial->output, &rest), 388, 0.1);
    assert_near(strtod(rest + strlen("+a"), &rest), 612, 0.1);
    assert_string_equal(rest, "-a");
    discard(trial);
}

TEST(those_that_stood_together_part_when_either_leaves) {
    for (int i = 0; i < 2; i++) {
        Trial *trial = simulate(
            HEAD
            SELLER("a", "at: 0")
            BUYER("b", "at: 0, range: 10 km")
            "until: 1 h\n"
            "schedule: [{at: 100 s, command: %c.go, with: {value: 100}}]\n", "ab"[i]);
        assert_exact(mean(trial, "b.proxies.discoveries"), 1);
        assert_near(mean(trial, "b.proxies.held") * 3600, 212 - 3, 0.1);
        discard(trial);
    }
}

TEST(many_publishers_and_subscribers_all_meet) {
    Trial *trial = simulate(HEAD "  a: {count: 300, components: {c: {type: seller, class: Shop}}}\n"
                                 "  b: {count: 20, components: {c: {type: buyer}}}\n"
                                 "schedule:\n"
                                 "- {at: 5 s, command: a.set, with: {attribute: staff, value: 1}}\n"
                                 "- {at: 8 s, command: a.end}\n"
                                 "- {at: 9 s, command: a.begin}\n");
    assert_exact(mean(trial, "b.proxies.discoveries"), 2 * 300 * 20);
    assert_exact(mean(trial, "b.proxies.reflections"), 300 * 20);
    discard(trial);
}

TEST(wrong_classes_are_refused_with_their_line) {
    static const struct {
        const char *line;
        const char *words;
    } cases[] = {
        {"classes: {Shop: Bakry, Bakery: ENTITY}", "did you mean 'Bakery'"},
        {"classes: {A: B, B: A}", "go round in a circle"},
        {"classes: {ENTITY: A, A: ENTITY}", "is the root"},
        {"classes: {A: {attributes: {x: numbre}}}", "did you mean 'number'"},
        {"classes: {A: {attributes: {x: list}}}", "{kind: list, of: CLASS}"},
        {"classes: {A: {attributes: {x: {kind: list, of: Z}}}}", "there is no class 'Z'"},
        {"classes: {A: {attributes: {x: {kind: text, unit: m}}}}", "only a number has a unit"},
        {"classes: {A: {attributes: {x: {kind: number, unit: mtr}}}}", "mtr"},
        {"classes: {A: {attributes: {motion: text}}}", "ENTITY has 'motion' already"},
        {"proxy_delay: 0", "proxy_delay: the delay is less than a tick"},
        {"proxy_delay: 2", "proxy_delay: "},
        {"proxy_dealy: 2 s", "did you mean 'proxy_delay'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[1024];
        snprintf(text, sizeof text, MODELS "components: {c: {type: seller}}\n%s\n", cases[i].line);
        check_refusal(text, 3, cases[i].words);
    }
    check_refusal(HEAD SELLER("a", "class: Shopp"), 10, "did you mean 'Shop'");
    check_refusal(HEAD SELLER("proxy_grid", "at: 0"), 10, "is taken");
    check_refusal(MODELS "components:\n  a: {type: seller}\n  b: {type: seller}\n", 4,
                  "an entity publishes one");
}

static void check_failure(const char *text, const char *words) {
    Trial *trial = try_text(text, NULL);
    assert_int_equal(trial->error.kind, ORR_ERROR_MODEL);
    if (!strstr(trial->error.message, words)) fail_msg("%s", trial->error.message);
    discard(trial);
}

TEST(misuse_is_a_model_error) {
    check_failure(PAIR "- {at: 1 s, command: a.set, with: colour}\n", "does not exist");
    check_failure(PAIR "- {at: 1 s, command: a.set, with: motion}\n", "kind motion, not number");
    check_failure(PAIR "- {at: 1 s, command: a.set, with: crates}\n", "has no item 0");
    check_failure(PAIR "- {at: 1 s, command: a.go, with: {value: 1}}\n", "at no position");
    check_failure(HEAD BUYER("b", "range: 1 km"), "the entity is nowhere");
    check_failure(
        HEAD
        SELLER("a", "at: 0")
        "schedule: [{at: 0, command: a.go, with: {value: 101}}]", "above the entity's greatest");
}

TEST(a_key_that_nothing_uses_gets_a_warning) {
    Trial *trial = simulate("proxy_delay: 1 s\ncomponents: {done: {type: sink}}\n");
    assert_non_null(strstr(orr_model_warning(trial->model, 0)->message, "has no effect"));
    discard(trial);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_subscriber_gets_its_class_and_the_descendants),
        cmocka_unit_test(the_changes_of_a_tick_arrive_together_after_the_delay),
        cmocka_unit_test(a_change_during_discovery_is_not_lost),
        cmocka_unit_test(a_dynamic_number_runs_on_without_messages),
        cmocka_unit_test(lists_hold_objects),
        cmocka_unit_test(a_long_value_arrives_whole),
        cmocka_unit_test(either_side_can_end_and_begin_again),
        cmocka_unit_test(nothing_is_sent_to_a_subscriber_that_has_gone),
        cmocka_unit_test(no_cell_remembers_a_subscriber_that_has_gone),
        cmocka_unit_test(a_proxy_is_held_only_near_its_range),
        cmocka_unit_test(those_that_stood_together_part_when_either_leaves),
        cmocka_unit_test(many_publishers_and_subscribers_all_meet),
        cmocka_unit_test(wrong_classes_are_refused_with_their_line),
        cmocka_unit_test(misuse_is_a_model_error),
        cmocka_unit_test(a_key_that_nothing_uses_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
