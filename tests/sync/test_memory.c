/* Memory stays bounded, and a limit is either kept or reported. */
#include "harness.h"

typedef struct {
    int64_t ballast_size;
    unsigned char *ballast;
    uint64_t sum;
    OrrHandle timeout;
    int64_t timeouts;
} Part;

enum { STEP, NOTE };

#define TYPE(begin, step, note)                                                                    \
    (&(const OrrComponentType){.name = "part",                                                     \
                               .size = sizeof(Part),                                               \
                               .fields = ORR_FIELDS({ORR_FIELD(Part, ballast_size)}),              \
                               .events =                                                           \
                                   ORR_EVENTS(ORR_EVENT(step, 0), ORR_EVENT(note, ORR_ANY_SIZE)),  \
                               .metrics = ORR_METRICS({ORR_METRIC(Part, timeouts)}),               \
                               .lookahead = one_tick,                                              \
                               .start = ORR_START(begin)})

static void start(OrrContext *sim, Part *part) {
    part->ballast = orr_allocate(sim, (size_t)part->ballast_size + 1);
    orr_send(sim, orr_port(sim, STEP), 1, NULL, 0);
}

static void touch(OrrContext *sim, Part *part) {
    part->sum += part->ballast[orr_now(sim) * 7919 % (part->ballast_size + 1)]++;
}

/* Node 0 takes many small steps. Node 1 takes long ones, and sends node 0 much with each. */
static void plod_or_race(OrrContext *sim, Part *part) {
    static const unsigned char load[600];
    touch(sim, part);
    bool races = orr_entity_index(sim) == 1;
    if (races) orr_send(sim, node_port(sim, 0, NOTE), 1, load, sizeof load);
    if (!races && orr_now(sim) % 1000 == 0) orr_send(sim, node_port(sim, 1, NOTE), 1, NULL, 0);
    orr_send(sim, orr_port(sim, STEP), races ? 10 : 1, NULL, 0);
}

static void check_limits(const char *ballast_size, const char *until) {
    const OrrComponentType *type = TYPE(start, plod_or_race, touch);
    OrrModel *model =
        build_sketch((Sketch){type, 2, ORR_MAP({"ballast_size", ORR_TEXT(ballast_size)}), until});
    Outcome expected = run_one_way(model, (Way){ORR_SYNC_SEQUENTIAL});
    size_t need = expected.result->profile.peak_memory;
    for (OrrSync sync = 0; sync < ORR_SYNC_COUNT; sync++) {
        for (int ranks = 1; ranks <= 2; ranks++) {
            Outcome outcome = run_one_way(model, (Way){sync, 3 - ranks, ranks, .memory = 2 * need});
            assert_string_equal(outcome.error.message, "");
            assert_int_equal(outcome.result->digest, expected.result->digest);
            assert_true(outcome.result->profile.peak_memory <= 2 * need);
            outcome_free(&outcome);

            /* Each rank has a limit of its own, and half of the entities. */
            outcome = run_one_way(model, (Way){sync, 3 - ranks, ranks,
                                               .memory = ranks == 1 ? need * 3 / 4 : need / 2});
            assert_null(outcome.result);
            assert_int_equal(outcome.error.kind, ORR_ERROR_SYSTEM);
            assert_holds(outcome.error.message, "--memory");
            outcome_free(&outcome);
        }
    }
    outcome_free(&expected);
    orr_model_destroy(model);
}

static void a_racing_entity_stays_within_twice_the_sequential_need(void **state) {
    (void)state;
    if (!SANITIZED) check_limits("1000000", "20000 s"); /* on the paths of the smaller one */
    check_limits("200000", "20000 s");
}

/* Node 0 takes a buffer at each step, and frees it when node 1, which is slow, says so. */
static void borrow_or_permit(OrrContext *sim, Part *part) {
    bool borrows = orr_entity_index(sim) == 0;
    if (borrows && orr_now(sim) % 100 == 1) part->ballast = orr_allocate(sim, 100000);
    if (!borrows && orr_now(sim) % 100 == 1) orr_send(sim, node_port(sim, 0, NOTE), 1, NULL, 0);
    orr_send(sim, orr_port(sim, STEP), borrows ? 100 : 1, NULL, 0);
}

static void give_back(OrrContext *sim, Part *part) {
    orr_free(sim, part->ballast);
    part->ballast = NULL;
}

static void chatter(OrrContext *sim) {
    for (int i = 0; i < (orr_now(sim) == 1 ? 50000 : 1); i++)
        orr_send(sim, orr_port(sim, STEP), 1, NULL, 0);
}

static void check_fits(const OrrComponentType *type, const char *until, size_t tenths) {
    OrrModel *model = build_sketch((Sketch){type, 2, .until = until});
    Outcome expected = run_one_way(model, (Way){ORR_SYNC_SEQUENTIAL});
    size_t limit = expected.result->profile.peak_memory * tenths / 10;
    for (OrrSync sync = 0; sync < ORR_SYNC_COUNT; sync++) {
        Outcome outcome = run_one_way(model, (Way){sync, 2, .memory = limit});
        assert_string_equal(outcome.error.message, "");
        assert_int_equal(outcome.result->digest, expected.result->digest);
        outcome_free(&outcome);
    }
    outcome_free(&expected);
    orr_model_destroy(model);
}

static void neither_speculation_nor_a_trial_exhausts_memory(void **state) {
    (void)state;
    check_fits(TYPE(start, borrow_or_permit, give_back), "30000 s", 100);
    check_fits(TYPE(start, chatter, touch), "12 s", 20);
}

static void multiply(OrrContext *sim) {
    for (uint32_t node = 0; node < 2; node++) orr_send(sim, node_port(sim, node, STEP), 1, NULL, 0);
}

static void flood(OrrContext *sim) {
    while (orr_now(sim) > 0) multiply(sim);
}

static void a_model_that_grows_for_ever_gets_an_error(void **state) {
    (void)state;
    const OrrComponentType *types[] = {TYPE(start, multiply, touch), TYPE(start, flood, touch)};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        OrrModel *model = build_sketch((Sketch){types[i], 2});
        for (OrrSync sync = 0; sync < ORR_SYNC_COUNT; sync++) {
            for (int ranks = 1; ranks <= 2; ranks++) {
                Outcome outcome = run_one_way(model, (Way){sync, 2, ranks, .memory = 1000000});
                assert_null(outcome.result);
                assert_holds(outcome.error.message, "more than the 1 MB of memory");
                assert_holds(outcome.error.message, "].part at ");
                outcome_free(&outcome);
            }
        }
        orr_model_destroy(model);
    }
}

static void heartbeat(OrrContext *sim, Part *part) {
    OrrTime delay = 100000000 - 2 * orr_now(sim);
    if (orr_now(sim) % 2 || !orr_reschedule(sim, part->timeout, delay)) {
        orr_cancel(sim, part->timeout);
        part->timeout = orr_schedule(sim, orr_port(sim, NOTE), delay, NULL, 0);
    }
    if (orr_now(sim) < 1000000) orr_send(sim, orr_port(sim, STEP), 1, NULL, 0);
}

static void time_out(OrrContext *sim, Part *part) {
    (void)sim;
    part->timeouts++;
}

/* A million dead timeouts would take 80 MB. */
static void a_watchdog_leaves_no_dead_timeouts_behind(void **state) {
    (void)state;
    if (THREADS_SANITIZED) skip(); /* it has one thread */
    const OrrComponentType *type = TYPE(start, heartbeat, time_out);
    OrrModel *model = build_sketch((Sketch){type});
    for (OrrSync sync = ORR_SYNC_SEQUENTIAL; sync < ORR_SYNC_COUNT; sync++) {
        Outcome outcome = run_one_way(model, (Way){sync, 1});
        assert_int_equal(outcome.result->events, 1000001);
        assert_true(outcome_metric(model, &outcome, "node.part.timeouts") == 1);
        assert_true(outcome.result->profile.peak_memory < 16000000);
        outcome_free(&outcome);
    }
    orr_model_destroy(model);
}

static void a_large_entity_saves_only_what_changed(void **state) {
    (void)state;
    const OrrComponentType *type = TYPE(start, plod_or_race, touch);
    OrrModel *model =
        build_sketch((Sketch){type, 2, ORR_MAP({"ballast_size", ORR_TEXT("1000000")}), "50000 s"});
    Outcome outcome = run_one_way(model, (Way){ORR_SYNC_TIME_WARP, 2});
    uint64_t executed = outcome.result->events + outcome.result->rolled_back;
    assert_true(outcome.result->profile.saved_bytes < 3000000 + 1024 * executed);
    outcome_free(&outcome);
    orr_model_destroy(model);
}

static void a_rank_holds_only_its_own_entities(void **state) {
    (void)state;
    const OrrComponentType *type = TYPE(start, touch, time_out);
    OrrModel *model = build_sketch((Sketch){type, 60000});
    Outcome whole = run_one_way(model, (Way){ORR_SYNC_BUCKETS, 1, 1});
    Outcome part = run_one_way(model, (Way){ORR_SYNC_BUCKETS, 1, 2});
    assert_true(part.result->profile.peak_memory < whole.result->profile.peak_memory * 6 / 10);
    outcome_free(&whole);
    outcome_free(&part);
    orr_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_racing_entity_stays_within_twice_the_sequential_need),
        cmocka_unit_test(neither_speculation_nor_a_trial_exhausts_memory),
        cmocka_unit_test(a_model_that_grows_for_ever_gets_an_error),
        cmocka_unit_test(a_watchdog_leaves_no_dead_timeouts_behind),
        cmocka_unit_test(a_large_entity_saves_only_what_changed),
        cmocka_unit_test(a_rank_holds_only_its_own_entities),
    };
    harness_begin();
    return harness_end(cmocka_run_group_tests(tests, NULL, NULL));
}
