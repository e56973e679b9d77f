/* Random models give one result however they are run. ORRERY_MODELS asks for more than usual. */
#include "chaos.h"
#include "harness.h"

#include <stdlib.h>

/* A sanitizer slows a run down, and what happens by the clock comes that much sooner. */
enum { LONG_RUN = THREADS_SANITIZED ? 600 : SANITIZED ? 5000 : 20000 };

static void every_way_gives_one_result(void **state) {
    (void)state;
    const char *wanted = getenv("ORRERY_MODELS");
    uint64_t models = wanted ? strtoull(wanted, NULL, 10) : 16;
    OrrProfile seen = {0};
    bool endings[ORR_ENDED_INTERRUPTED + 1] = {false};
    for (uint64_t seed = 0; seed < models; seed++) {
        OrrModel *model = build_chaos(seed, 150);
        Outcome outcome = run_every_way(model, (Way){.seed = seed, .profile = seed % 4 == 3});
        assert_true(outcome.result->events > 50);
        endings[outcome.result->ending] = true;
        seen.anti_messages += outcome.seen.anti_messages;
        seen.rollbacks_by_straggler += outcome.seen.rollbacks_by_straggler;
        seen.rollbacks_by_cancellation += outcome.seen.rollbacks_by_cancellation;
        seen.coasted += outcome.seen.coasted;
        seen.sends_kept += outcome.seen.sends_kept;
        outcome_free(&outcome);
        orr_model_destroy(model);
    }
    assert_true(endings[ORR_ENDED_AT_LIMIT] && endings[ORR_ENDED_BY_STOP] &&
                endings[ORR_ENDED_BY_ERROR]);
    assert_true(seen.rollbacks_by_straggler > 100);
    assert_true(seen.rollbacks_by_cancellation > 100);
    assert_true(seen.anti_messages > 100);
    assert_true(seen.coasted > 100);
    assert_true(seen.sends_kept > 100);
}

/* Long enough for `auto` to change engines, and for entities to move between threads. */
static void changes_of_plan_leave_the_result_alone(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < (SANITIZED ? 3 : 6); seed++) {
        OrrModel *model = build_chaos(seed, LONG_RUN);
        Outcome expected = run_one_way(model, (Way){ORR_SYNC_SEQUENTIAL, .seed = seed});
        Way ways[] = {{ORR_SYNC_AUTO, 4}, {ORR_SYNC_AUTO, 1, 2}, {ORR_SYNC_TIME_WARP, 2}};
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            ways[i].seed = seed;
            Outcome outcome = run_one_way(model, ways[i]);
            assert_non_null(outcome.result);
            assert_int_equal(outcome.result->digest, expected.result->digest);
            outcome_free(&outcome);
        }
        outcome_free(&expected);
        orr_model_destroy(model);
    }
}

static void profiling_and_other_seeds(void **state) {
    (void)state;
    OrrModel *model = build_chaos(1, 100);
    Outcome plain = run_one_way(model, (Way){.seed = 5});
    Outcome profiled = run_one_way(model, (Way){.seed = 5, .profile = true});
    Outcome other = run_one_way(model, (Way){.seed = 6});
    assert_int_equal(plain.result->digest, profiled.result->digest);
    assert_int_not_equal(plain.result->digest, other.result->digest);
    outcome_free(&plain);
    outcome_free(&profiled);
    outcome_free(&other);
    orr_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_gives_one_result),
        cmocka_unit_test(changes_of_plan_leave_the_result_alone),
        cmocka_unit_test(profiling_and_other_seeds),
    };
    harness_begin();
    return harness_end(cmocka_run_group_tests(tests, NULL, NULL));
}
