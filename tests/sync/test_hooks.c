/* A run's hooks for the outside world: a limit on commit time, injection, and reading at GVT. */
#include "chaos.h"
#include "harness.h"

#include "sync/signals.h"

#include <orrery/inquiry.h>

typedef struct {
    OrrLevel total;
} Part;

/* Adds the amount, and passes one less on to the next entity. Amounts under 0 stop the run. */
static void add(OrrContext *sim, Part *part, const int64_t *amount) {
    orr_change_level(sim, &part->total, (double)*amount);
    if (*amount < 0) orr_stop(sim);
    OrrPort next = node_port(sim, (orr_entity_index(sim) + 1) % orr_entity_count(sim), 0);
    if (*amount > 1) orr_send(sim, next, 10, &(int64_t){*amount - 1}, sizeof *amount);
}

static OrrTime ten_ticks(const void *self) {
    (void)self;
    return 10;
}

static const OrrComponentType adder = {
    .name = "adder",
    .size = sizeof(Part),
    .events = ORR_EVENTS(ORR_EVENT(add, sizeof(int64_t))),
    .metrics = ORR_METRICS({ORR_METRIC(Part, total), .pooling = ORR_POOL_SUM}),
    .lookahead = ten_ticks,
};

static void inject(OrrRun *run, const OrrModel *model, Outcome *outcome, const char *component,
                   OrrTime time, int64_t amount) {
    OrrPort port;
    OrrError error;
    if (!orr_model_find_port(model, component, "add", &port, &error) ||
        !orr_run_inject(run, port, time, &amount, sizeof amount, &error)) {
        outcome_print(outcome, "%s\n", error.message);
    }
}

static void advance(OrrRun *run, Outcome *outcome, OrrTime limit) {
    bool more = orr_run_advance(run, limit);
    outcome_print(outcome, "%d: %g%s\n", (int)orr_run_time(run), orr_run_signal(run, 0),
                  more ? "" : " end");
}

static void steer(OrrRun *run, const OrrModel *model, Outcome *outcome) {
    inject(run, model, outcome, "node[2].part", 0, 3);
    advance(run, outcome, 9);
    advance(run, outcome, 10);
    inject(run, model, outcome, "node[0].part", 10, 100);
    advance(run, outcome, 50);
    inject(run, model, outcome, "node[0].part", 60, 5);
    inject(run, model, outcome, "node[2].part", 69, -1);
    advance(run, outcome, 60);
    advance(run, outcome, ORR_NEVER);
    advance(run, outcome, ORR_NEVER);
}

static void check_steering(const char *until, const char *at_rest) {
    OrrModel *model = build_sketch((Sketch){&adder, 3, .until = until});
    Outcome outcome = run_every_way(model, (Way){.drive = steer});
    assert_holds(outcome.output.items,
                 "9: 3\n10: 5\ncannot inject an event at 10 s; it must be later");
    assert_holds(outcome.output.items, at_rest);
    assert_holds(outcome.output.items, "\n60: 11\n69: 10 end\n69: 10 end\n");
    assert_int_equal(outcome.result->ending, ORR_ENDED_BY_STOP);
    outcome_free(&outcome);
    orr_model_destroy(model);
}

static void a_run_is_paused_read_and_given_events(void **state) {
    (void)state;
    check_steering("100 s", "\n50: 6\n");
    check_steering(NULL, "\n20: 6 end\n");
}

/* More than `buckets` keeps in memory for its way back to a stop. */
static void much_input_is_there_again_for_a_stop(void **state) {
    (void)state;
    enum { AMOUNTS = 150000 };
    OrrModel *model = build_sketch((Sketch){&adder, 2});
    OrrRunOptions options = {.sync = ORR_SYNC_BUCKETS, .workers = 2};
    OrrRun *run = orr_run_create(model, &options, &(OrrError){0});
    Outcome outcome = {0};
    for (OrrTime time = 1; time <= AMOUNTS; time++) {
        inject(run, model, &outcome, time % 2 ? "node[0].part" : "node[1].part", time, 1);
        if (time % 10000 == 0) orr_run_advance(run, time);
    }
    inject(run, model, &outcome, "node[0].part", AMOUNTS + 1, -1);
    inject(run, model, &outcome, "node[1].part", AMOUNTS + 2, 1);
    advance(run, &outcome, ORR_NEVER);
    assert_string_equal(outcome.output.items, "150001: 149999 end\n");
    outcome.result = orr_run_finish(run, &outcome.error);
    outcome_free(&outcome);
    orr_model_destroy(model);
}

typedef struct {
    OrrDistribution amount;
} Gift;

static void give(OrrContext *sim, Part *part, Gift *gift) {
    orr_change_level(sim, &part->total, orr_draw(sim, orr_own(sim, &gift->amount)));
}

static void a_late_command_reads_no_file_and_draws_nothing(void **state) {
    (void)state;
    OrrComponentType type = adder;
    type.events = ORR_EVENTS({ORR_COMMAND(give, Gift, ORR_FIELDS({ORR_FIELD(Gift, amount)}))});
    OrrModel *model = build_sketch((Sketch){&type, 2});
    OrrError error;
    OrrRun *run = orr_run_create(model, &(OrrRunOptions){.workers = 1}, &error);
    const OrrValue *file = ORR_MAP({"file", ORR_TEXT("absent.csv")}, {"column", ORR_TEXT("a")});
    assert_false(orr_run_command(run, "node.give",
                                 ORR_MAP({"amount", ORR_MAP({"empirical", file})}), 1, &error));
    assert_holds(error.message, "cannot name a file");
    assert_false(orr_run_command(
        run, "node.give", ORR_MAP({"amount", ORR_MAP({"exponential", ORR_TEXT("1")})}), 1, &error));
    assert_holds(error.message, "cannot draw");
    assert_true(orr_run_command(run, "node.give", ORR_TEXT("3"), 1, &error));
    orr_run_advance(run, 1);
    assert_true(orr_run_signal(run, 0) == 2 * 3);
    orr_result_destroy(orr_run_finish(run, &error));
    orr_model_destroy(model);
}

static void watch(OrrRun *run, const OrrModel *model, Outcome *outcome) {
    for (OrrTime time = 0; orr_run_advance(run, time); time += 7) {
        /* Out of order, so that each rank's are among those of the others. */
        size_t last = orr_model_metric_count(model) - 1;
        size_t metrics[] = {last, 0, last / 2, 3, last - 1};
        double values[COUNT_OF(metrics)];
        run_read_signals(run, COUNT_OF(metrics), metrics, values);
        for (size_t i = 0; i < COUNT_OF(metrics); i++)
            outcome_print(outcome, "%.17g %.17g\n", values[i], orr_run_signal(run, metrics[i]));
    }
}

static void watching_leaves_the_digest_alone(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        OrrModel *model = build_chaos(seed, 100);
        Outcome watched = run_every_way(model, (Way){.drive = watch});
        Outcome unwatched = run_one_way(model, (Way){0});
        assert_int_equal(watched.result->digest, unwatched.result->digest);
        outcome_free(&watched);
        outcome_free(&unwatched);
        orr_model_destroy(model);
    }
}

static bool interrupt_soon(void *user, const OrrProgress *progress) {
    (void)user;
    return progress->events < 2000;
}

static void an_interrupted_run_equals_one_that_ends_there(void **state) {
    (void)state;
    OrrModel *model = build_lasting_chaos();
    for (OrrSync sync = 0; sync < ORR_SYNC_COUNT; sync++) {
        OrrError error;
        OrrRunOptions options = {.sync = sync, .workers = 2, .on_progress = interrupt_soon};
        OrrResult *partial = orr_run(model, &options, &error);
        assert_int_equal(partial->ending, ORR_ENDED_INTERRUPTED);
        OrrRun *run = orr_run_create(model, &(OrrRunOptions){.workers = 1}, &error);
        assert_true(orr_run_advance(run, partial->time));
        OrrResult *expected = orr_run_finish(run, &error);
        assert_int_equal(partial->digest, expected->digest);
        orr_result_destroy(partial);
        orr_result_destroy(expected);
    }
    orr_model_destroy(model);
}

/* Quiet for long enough to stretch a window over all time, and then busy for ever. */
static void wake_late(OrrContext *sim) {
    orr_send(sim, orr_port(sim, 0), orr_now(sim) < 100000 ? 1000 : 1, NULL, 0);
}

static OrrTime never(const void *self) {
    (void)self;
    return ORR_NEVER;
}

static void a_long_window_can_be_interrupted(void **state) {
    (void)state;
    OrrComponentType type = {.name = "late",
                             .size = 1,
                             .events = ORR_EVENTS(ORR_EVENT(wake_late, 0)),
                             .lookahead = never,
                             .start = ORR_START(wake_late)};
    OrrModel *model = build_sketch((Sketch){&type, 2});
    OrrError error;
    OrrRunOptions options = {.sync = ORR_SYNC_BUCKETS, .workers = 2, .on_progress = interrupt_soon};
    OrrResult *result = orr_run(model, &options, &error);
    assert_int_equal(result->ending, ORR_ENDED_INTERRUPTED);
    assert_int_equal(result->events, 2 * (100 + result->time - 100000));
    orr_result_destroy(result);
    orr_model_destroy(model);
}

static void unsuitable_options_are_refused(void **state) {
    (void)state;
    OrrComponentType hasty = adder;
    hasty.lookahead = NULL;
    OrrModel *model = build_sketch((Sketch){&hasty, 2});
    OrrError error;
    assert_null(orr_run(model, &(OrrRunOptions){.sync = ORR_SYNC_BUCKETS}, &error));
    assert_int_equal(error.kind, ORR_ERROR_INPUT);
    assert_holds(error.message, "buckets needs a lookahead, and node.part may send");
    assert_null(orr_run(model, &(OrrRunOptions){.workers = -1}, &error));
    assert_holds(error.message, "cannot run on -1 workers");
    orr_model_destroy(model);
}

static void start_chains(OrrRun *run, const OrrModel *model, Outcome *outcome) {
    inject(run, model, outcome, "node[0].part", 1, 3);
    inject(run, model, outcome, "node[2].part", 100, 2);
    inject(run, model, outcome, "node[3].part", 1, 1);
    inject(run, model, outcome, "node[3].part", 2, 1);
    orr_run_advance(run, ORR_NEVER);
}

/* The first chain visits nodes 0, 1 and 2, where the second begins, which ends at node 3. */
static void the_profile_finds_the_critical_path(void **state) {
    (void)state;
    OrrModel *model = build_sketch((Sketch){&adder, 4});
    Outcome outcome = run_every_way(model, (Way){.profile = true, .drive = start_chains});
    const OrrProfile *profile = &outcome.result->profile;
    assert_int_equal(outcome.result->events, 7);
    assert_int_equal(profile->critical_path, 5);
    assert_int_equal(profile->busiest_count, 4);
    assert_string_equal(profile->busiest[0].name, "node[3]");
    assert_int_equal(profile->busiest[0].events, 3);
    assert_string_equal(profile->busiest[1].name, "node[2]");
    outcome_free(&outcome);
    orr_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_is_paused_read_and_given_events),
        cmocka_unit_test(much_input_is_there_again_for_a_stop),
        cmocka_unit_test(a_late_command_reads_no_file_and_draws_nothing),
        cmocka_unit_test(watching_leaves_the_digest_alone),
        cmocka_unit_test(an_interrupted_run_equals_one_that_ends_there),
        cmocka_unit_test(a_long_window_can_be_interrupted),
        cmocka_unit_test(unsuitable_options_are_refused),
        cmocka_unit_test(the_profile_finds_the_critical_path),
    };
    harness_begin();
    return harness_end(cmocka_run_group_tests(tests, NULL, NULL));
}
