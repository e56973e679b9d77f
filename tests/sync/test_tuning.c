/* The choices of `auto`, on made-up measurements: which plan runs, and which lane owns what. */
#include "harness.h"

#include "base/clock.h"
#include "base/hash.h"
#include "sync/partition.h"
#include "sync/tuner.h"

static const OrrComponentType idle_type = {.name = "idle", .size = 8, .lookahead = one_tick};

static Tuner tuner_for(int entities, int workers) {
    OrrModel *model = build_sketch((Sketch){&idle_type, entities});
    Tuner tuner;
    tuner_init(&tuner, model, &(OrrRunOptions){.workers = workers, .memory = SIZE_MAX});
    orr_model_destroy(model);
    return tuner;
}

/* Events a microsecond, in the first and the second half of the work. */
typedef double Speed(Plan plan, bool late);

/* How much longer the tuner takes than the best plan for each half would. Rates vary by 20%. */
static double slowdown(int entities, int workers, Speed *speed, double best_early,
                       double best_late) {
    const double total = 2e8;
    Tuner tuner = tuner_for(entities, workers);
    OrrStream random = {{hash_word(1), hash_word(2)}};
    double events = 0;
    double time = 0;
    int lanes = tuner_plan(&tuner).lanes;
    while (events < total) {
        Plan plan = tuner_plan(&tuner);
        int64_t stint = tuner_stint(&tuner);
        double rate = speed(plan, events > total / 2) * (0.9 + 0.2 * orr_uniform(&random));
        double done = rate * (double)stint / MICROSECOND;
        if (plan.lanes != lanes) stint += 20 * (int64_t)entities;
        lanes = plan.lanes;
        events += done;
        time += (double)stint / MICROSECOND;
        tuner_observe(&tuner, (Work){(uint64_t)done, stint}, (Bulk){(uint64_t)entities, 0});
    }
    return time / (total / 2 / best_early + total / 2 / best_late);
}

static double only_alone(Plan plan, bool late) {
    (void)late;
    return plan.lanes == 1 ? 20 : 0.5;
}

static double scales(Plan plan, bool late) {
    (void)late;
    return plan.lanes * (is_optimistic(plan.sync) ? 5 : 10);
}

static double needs_optimism_on_four(Plan plan, bool late) {
    (void)late;
    if (plan.lanes == 1) return 10;
    return is_optimistic(plan.sync) ? (plan.lanes == 4 ? 30 : 15) : 3;
}

static double stops_scaling(Plan plan, bool late) {
    return late ? only_alone(plan, late) : scales(plan, late);
}
static double starts_scaling(Plan plan, bool late) { return stops_scaling(plan, !late); }

static void the_tuner_stays_within_a_tenth_of_the_best(void **state) {
    (void)state;
    assert_true(slowdown(1000, 2, only_alone, 20, 20) < 1.1);
    assert_true(slowdown(1000, 16, only_alone, 20, 20) < 1.1);
    assert_true(slowdown(1000, 8, scales, 80, 80) < 1.1);
    assert_true(slowdown(1000000, 2, scales, 20, 20) < 1.1);
    assert_true(slowdown(1000, 8, needs_optimism_on_four, 30, 30) < 1.1);
    assert_true(slowdown(100000, 2, only_alone, 20, 20) < 1.1);
    assert_true(slowdown(1000, 4, stops_scaling, 40, 20) < 1.1);
    assert_true(slowdown(1000, 4, starts_scaling, 20, 40) < 1.1);
}

static void a_stall_in_the_first_trial_is_soon_forgotten(void **state) {
    (void)state;
    Tuner tuner = tuner_for(1000, 2);
    int stalls = 2;
    while (tuner.elapsed < 400 * MILLISECOND) {
        Plan plan = tuner_plan(&tuner);
        int64_t stint = tuner_stint(&tuner);
        Work work = {(uint64_t)(scales(plan, false) * (double)stint / MICROSECOND), stint};
        if (plan.lanes == 2 && stalls-- > 0) work.time += 10 * MILLISECOND;
        tuner_observe(&tuner, work, (Bulk){1000, 0});
    }
    assert_int_equal(tuner.candidates[tuner.best].plan.sync, ORR_SYNC_BUCKETS);
}

/* Fresh pages hold all lanes back, so that one might seem as fast as two. */
static void a_growing_model_keeps_its_workers(void **state) {
    (void)state;
    Tuner tuner = tuner_for(100000, 2);
    Bulk bulk = {100000, 100000000};
    while (bulk.bytes < 1500000000) {
        assert_int_equal(tuner_plan(&tuner).lanes, 2);
        int64_t stint = tuner_stint(&tuner);
        bulk.bytes += (uint64_t)stint / 3;
        tuner_observe(&tuner, (Work){(uint64_t)stint / 600, stint}, bulk);
    }
}

enum { BLOCKS = 64, SAMPLES = 4000 };

typedef struct Layout {
    Sample samples[SAMPLES];
    uint16_t owners[BLOCKS];
} Layout;

/* The first half of the blocks starts on lane 0, and the second on lane 1. */
static bool improve(Layout *layout, Sample (*draw)(OrrStream *)) {
    OrrStream random = {{hash_word(3), hash_word(4)}};
    for (size_t i = 0; i < SAMPLES; i++) layout->samples[i] = draw(&random);
    for (size_t i = 0; i < BLOCKS; i++) layout->owners[i] = i >= BLOCKS / 2;
    return partition_improve(&(Partition){layout->samples, SAMPLES, BLOCKS, 2, layout->owners});
}

static Sample uniform(OrrStream *random) {
    return (Sample){(uint16_t)orr_below(random, BLOCKS), (uint16_t)orr_below(random, BLOCKS), 1,
                    30};
}

static Sample heavy_quarter(OrrStream *random) {
    Sample sample = uniform(random);
    sample.cost = sample.block < BLOCKS / 4 ? 10000 : 30;
    return sample;
}

static Sample distant_pairs(OrrStream *random) {
    Sample sample = uniform(random);
    sample.target = (uint16_t)((sample.block + BLOCKS / 2) % BLOCKS);
    return sample;
}

static int count_on_first_lane(const Layout *layout, int blocks) {
    int count = 0;
    for (int i = 0; i < blocks; i++) count += layout->owners[i] == 0;
    return count;
}

static void blocks_move_for_load_and_traffic_but_not_for_noise(void **state) {
    (void)state;
    Layout layout;
    assert_false(improve(&layout, uniform));

    assert_true(improve(&layout, heavy_quarter));
    assert_in_range(count_on_first_lane(&layout, BLOCKS / 4), 7, 9);

    assert_true(improve(&layout, distant_pairs));
    assert_in_range(count_on_first_lane(&layout, BLOCKS), 28, 36);
    for (int i = 0; i < BLOCKS / 2; i++)
        assert_int_equal(layout.owners[i], layout.owners[i + BLOCKS / 2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tuner_stays_within_a_tenth_of_the_best),
        cmocka_unit_test(a_stall_in_the_first_trial_is_soon_forgotten),
        cmocka_unit_test(a_growing_model_keeps_its_workers),
        cmocka_unit_test(blocks_move_for_load_and_traffic_but_not_for_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
