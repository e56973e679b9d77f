/* `value` and `remote_value` in one process. */
#include "trial.h"

#include <string.h>

/* A part comes each minute, and the count is there at once. */
#define WORKS                                                                                      \
    "until: 10.9 min\nentities:\n"                                                                 \
    "  works:\n    components:\n"                                                                  \
    "      door: {type: source, every: 1 min, to: done}\n"                                         \
    "      done: {type: sink}\n"
#define OFFICE "  office:\n    components:\n"
#define TRADE "models: ['" SOURCE_DIR "/tests/objects/models/trade.c']\n"

TEST(a_metric_is_sent_when_it_has_changed) {
    Trial *trial =
        simulate(WORKS "      made: {type: value, of: done.count, every: 30 s, delay: 6 s, to: "
                       "office.made}\n" OFFICE "      made: {type: remote_value, initial: 5}\n"
                       "      twice: {type: formula, value: 2 * made}\n");
    assert_exact(mean(trial, "works.made.sent"), 11);
    assert_exact(mean(trial, "office.made.received"), 11);
    assert_exact(mean(trial, "office.twice.value"), 20);

    /* It is 5 for 0.1 min, each of 0 to 9 for a minute, and 10 for 0.8 min. */
    assert_exact(mean(trial, "office.made.mean"), (0.5 + 45 + 8) / 10.9);
    discard(trial);
}

TEST(a_question_gets_the_value_with_which_its_tick_ends) {
    Trial *trial = simulate(
        WORKS "      made: {type: value, of: done.count, delay: 10 s}\n"
              "  office:\n    count: 3\n    components:\n"
              "      made: {type: remote_value, from: works.made, delay: 1 min, every: 4 min}\n");
    assert_exact(mean(trial, "works.made.answered"), 9);
    assert_exact(mean(trial, "office.made.asked"), 9);
    assert_exact(mean(trial, "office.made.value"), 9);
    discard(trial);
}

TEST(times_are_shared_in_seconds_and_nothing_is_sent_while_there_is_no_value) {
    Trial *trial = simulate("until: 200 s\nentities:\n  works:\n    components:\n"
                            "      door: {type: source, every: 1 min, to: oven}\n"
                            "      oven: {type: delay, time: 1.5 min, to: done}\n"
                            "      done: {type: sink}\n"
                            "      lead: {type: value, of: done.flow_time, every: 1 s, delay: 1 s, "
                            "to: office.lead}\n" OFFICE "      lead: {type: remote_value}\n");
    assert_exact(mean(trial, "office.lead.value"), 90);
    assert_exact(mean(trial, "office.lead.received"), 1);
    discard(trial);
}

#define MARKET(timeout)                                                                            \
    TRADE "entities:\n  works:\n    components:\n"                                                 \
          "      seller: {type: seller, value: price, times: [10 s, 20 s]}\n"                      \
          "      price: {type: value, delay: 2 s, to: [shop.price]}\n" OFFICE                      \
          "      buyer: {type: buyer, value: price, times: [1 s, 9 s, 9.5 s, 30 s]}\n"             \
          "      price: {type: remote_value, from: works.price, delay: 1 s, timeout: " timeout     \
          "}\n"                                                                                    \
          "  shop: {components: {price: {type: remote_value}}}\n"

TEST(c_code_publishes_and_asks) {
    Trial *trial = simulate(MARKET("3 s"));
    assert_non_null(strstr(trial->output, "4:nan:0 12:1:1 12.5:1:1 33:2:2"));
    assert_exact(mean(trial, "office.price.unanswered"), 0);
    assert_exact(mean(trial, "shop.price.received"), 2);
    for (OrrSync sync = ORR_SYNC_SEQUENTIAL + 1; sync < ORR_SYNC_COUNT; sync++) {
        Trial *other =
            completed(try_text(MARKET("3 s"), &(OrrRunOptions){.sync = sync, .workers = 2}));
        assert_int_equal(other->digest, trial->digest);
        discard(other);
    }
    discard(trial);
}

TEST(a_late_answer_still_counts_but_is_not_waited_for) {
    Trial *trial = simulate(MARKET("2 s"));
    assert_non_null(strstr(trial->output, "3:nan:0 11:nan:0 11.5:nan:0 32:nan:1"));
    assert_exact(mean(trial, "office.price.unanswered"), 4);
    assert_exact(mean(trial, "office.price.value"), 2);
    discard(trial);
}

TEST(slips_are_explained) {
    check_refusal(WORKS "      made: {type: value, of: done.cuont, delay: 1 s}\n", 7,
                  "did you mean 'done.count'?");
    check_refusal(WORKS "      made: {type: value, of: done.count, delay: 0}\n", 7, "one tick");
    check_refusal(WORKS
                  "      made: {type: value, of: done.count, delay: 1 s, to: office.a}\n" OFFICE
                  "      a: {type: remote_value}\n",
                  7, "say how often");
    check_refusal(WORKS "      made: {type: value, of: done.count, delay: 1 s}\n" OFFICE
                        "      a: {type: remote_value, from: works.made}\n",
                  10, "give it a `delay`");
    check_refusal(WORKS "      a: {type: remote_value, every: 1 s}\n", 7, "give `from`");
    check_refusal(TRADE WORKS "      a: {type: buyer, value: done}\n", 8,
                  "must name a remote_value");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_metric_is_sent_when_it_has_changed),
        cmocka_unit_test(a_question_gets_the_value_with_which_its_tick_ends),
        cmocka_unit_test(times_are_shared_in_seconds_and_nothing_is_sent_while_there_is_no_value),
        cmocka_unit_test(c_code_publishes_and_asks),
        cmocka_unit_test(a_late_answer_still_counts_but_is_not_waited_for),
        cmocka_unit_test(slips_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
