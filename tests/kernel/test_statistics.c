/* Statistics, warm-up and pooling, against sums done by hand and against sorting. */
#include "../sync/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    OrrCounter counter;
    OrrTally tally;
    OrrLevel level;
    OrrHistogram histogram;
    int64_t last;
} Part;

#define OF(name, member, ...)                                                                      \
    { ORR_METRIC_OF(name, Part, member), __VA_ARGS__ }

static const OrrMetric metrics[] = {
    {ORR_METRIC(Part, counter)},
    OF("rate", counter, .statistic = ORR_RATE),
    {ORR_METRIC(Part, tally)},
    OF("count", tally, .statistic = ORR_COUNT),
    OF("sum", tally, .statistic = ORR_SUM),
    OF("deviation", tally, .statistic = ORR_DEVIATION),
    OF("least", tally, .statistic = ORR_MIN),
    OF("mean_of_means", tally, .pooling = ORR_POOL_MEAN),
    {ORR_METRIC(Part, level)},
    OF("total_level", level, .pooling = ORR_POOL_SUM),
    OF("peak", level, .statistic = ORR_MAX),
    OF("trough", level, .statistic = ORR_MIN),
    OF("last", last, .unit = ORR_TICKS, .pooling = ORR_POOL_MAX),
    OF("p1", histogram, .statistic = ORR_QUANTILE, .quantile = 0.01),
    OF("p30", histogram, .statistic = ORR_QUANTILE, .quantile = 0.3),
    OF("p50", histogram, .statistic = ORR_QUANTILE, .quantile = 0.5),
    OF("p99", histogram, .statistic = ORR_QUANTILE, .quantile = 0.99),
    {0},
};

#define TYPE(begin)                                                                                \
    (&(const OrrComponentType){.name = "part",                                                     \
                               .size = sizeof(Part),                                               \
                               .events = ORR_EVENTS(ORR_EVENT(observe, sizeof(double))),           \
                               .metrics = metrics,                                                 \
                               .lookahead = one_tick,                                              \
                               .start = ORR_START(begin)})

#define LARGE 1e9

static void observe(OrrContext *sim, Part *part, const double *value) {
    orr_count(sim, &part->counter, 1);
    orr_tally(sim, &part->tally, LARGE + *value);
    orr_set_level(sim, &part->level, 1000);
    orr_set_level(sim, &part->level, *value);
    orr_observe(sim, &part->histogram, *value);
    part->last = orr_now(sim);
}

static void observe_at(OrrContext *sim, OrrTime time, double value) {
    orr_send(sim, orr_port(sim, 0), time, &value, sizeof value);
}

/* The warm-up ends at 10 and the run at 30. The third entity observes nothing. */
static void plan_observations(OrrContext *sim) {
    if (orr_entity_index(sim) == 0) {
        observe_at(sim, 2, 50);
        observe_at(sim, 10, 4);
        observe_at(sim, 15, 2);
        observe_at(sim, 25, 6);
    } else if (orr_entity_index(sim) == 1) {
        observe_at(sim, 20, 10);
    }
}

static double metric(const OrrModel *model, const Outcome *outcome, const char *name) {
    char path[64] = "node.part.";
    return outcome_metric(model, outcome, strncat(path, name, sizeof path / 2));
}

static void statistics_leave_out_the_warm_up_and_pool(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double value;
    } expected[] = {
        {"counter", 3},
        {"rate", 3 / 20.0},
        {"tally", LARGE + 6},
        {"count", 3},
        {"sum", 3 * LARGE + 18},
        {"deviation", 4},
        {"least", LARGE + 2},
        {"mean_of_means", LARGE + 7},
        {"total_level", (4 * 5 + 2 * 10 + 6 * 5 + 10 * 10) / 20.0},
        {"level", 8.5 / 3},
        {"peak", 10},
        {"trough", 0},
        {"last", 25},
        {"p1", 2},
        {"p99", 10},
    };
    OrrModel *model =
        build_sketch((Sketch){TYPE(plan_observations), 3, .until = "30 s", .warmup = "10 s"});
    Outcome outcome = run_every_way(model, (Way){0});
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        double value = metric(model, &outcome, expected[i].name);
        if (!(fabs(value - expected[i].value) <= 1e-15 * expected[i].value)) {
            fail_msg("%s is %.17g, not %.17g", expected[i].name, value, expected[i].value);
        }
    }
    assert_false(outcome.result->random);
    outcome_free(&outcome);
    orr_model_destroy(model);
}

static void without_until_statistics_end_at_the_last_event(void **state) {
    (void)state;
    OrrModel *model = build_sketch((Sketch){TYPE(plan_observations)});
    Outcome outcome = run_every_way(model, (Way){0});
    assert_int_equal(outcome.result->time, 25);
    assert_true(metric(model, &outcome, "level") == (50 * 8 + 4 * 5 + 2 * 10) / 25.0);
    outcome_free(&outcome);
    orr_model_destroy(model);
}

static void observe_nothing(OrrContext *sim) { (void)sim; }

static void what_was_never_observed_has_no_value(void **state) {
    (void)state;
    OrrModel *model = build_sketch((Sketch){TYPE(observe_nothing), 2});
    Outcome outcome = run_every_way(model, (Way){0});
    static const char *const names[] = {"tally", "deviation", "rate", "level", "p50"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_true(isnan(metric(model, &outcome, names[i])));
    assert_true(metric(model, &outcome, "count") == 0);
    outcome_free(&outcome);
    orr_model_destroy(model);
}

enum { MEMBERS = 5, EACH = 400 };

/* Negative, zero and positive values, over twenty decades. */
static double value_of(uint32_t member, int index) {
    OrrStream random = {{0x9e3779b97f4a7c15U * (member * EACH + (uint32_t)index + 1), 12345}};
    for (int i = 0; i < 8; i++) orr_random_bits(&random);
    double magnitude = pow(10, 20 * orr_uniform(&random) - 10);
    uint64_t kind = orr_below(&random, 5);
    return kind == 1 ? 0 : magnitude * (kind == 0 ? -1 : 1);
}

static void plan_many(OrrContext *sim) {
    for (int i = 0; i < EACH; i++) observe_at(sim, i + 1, value_of(orr_entity_index(sim), i));
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void check_quantiles(int members, int each) {
    static const char *const names[] = {"p1", "p30", "p50", "p99"};
    static const int percents[] = {1, 30, 50, 99};
    double values[MEMBERS * EACH];
    int count = members * each;
    for (int i = 0; i < count; i++) values[i] = value_of((uint32_t)(i / each), i % each);
    qsort(values, (size_t)count, sizeof *values, ascending);
    char until[16];
    snprintf(until, sizeof until, "%d s", each);
    OrrModel *model = build_sketch((Sketch){TYPE(plan_many), members, .until = until});
    Outcome outcome = run_every_way(model, (Way){0});
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        double exact = values[(count * percents[i] + 99) / 100 - 1];
        assert_true(fabs(metric(model, &outcome, names[i]) - exact) <= 0.008 * fabs(exact));
    }
    outcome_free(&outcome);
    orr_model_destroy(model);
}

/* Three values in five are positive, so with 100 each some members still list theirs and others
 * count them. */
static void quantiles_are_within_their_stated_error(void **state) {
    (void)state;
    static const int sizes[] = {7, 100, EACH};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check_quantiles(1, sizes[i]);
        check_quantiles(MEMBERS, sizes[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_leave_out_the_warm_up_and_pool),
        cmocka_unit_test(without_until_statistics_end_at_the_last_event),
        cmocka_unit_test(what_was_never_observed_has_no_value),
        cmocka_unit_test(quantiles_are_within_their_stated_error),
    };
    harness_begin();
    return harness_end(cmocka_run_group_tests(tests, NULL, NULL));
}
