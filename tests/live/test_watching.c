/* What a run does for a watcher, and when a watcher may have it. */
#include "testing.h"

#include "live/access.h"
#include "live/thrift.h"

#include <orrery/orrery.h>
#include <orrery/picture.h>
#include <orrery/run.h>

enum { WALKERS = ORR_MAX_DRAWN_COPIES + 10, SECONDS = 6 };

typedef struct Walker {
    int64_t steps;
} Walker;

static void draw(OrrContext *sim, const Walker *walker) {
    if (!orr_wants_picture(sim)) return;
    orr_add_row(sim, &orr_position_table, &(OrrPositionRow){.x = (double)walker->steps});
}

static void start(OrrContext *sim, Walker *walker) {
    (void)walker;
    orr_send(sim, orr_port(sim, 0), orr_seconds(sim, 1), NULL, 0);
}

static void walk(OrrContext *sim, Walker *walker) {
    walker->steps++;
    draw(sim, walker);
    start(sim, walker);
}

/* It breaks every rule. */
static void show(OrrContext *sim, Walker *walker) {
    draw(sim, walker);
    start(sim, walker);
    orr_stop(sim);
    if (orr_entity_index(sim) == WALKERS - 1) orr_fail(sim, "the last one fails");
}

static const OrrComponentType walker_type = {
    .name = "walker",
    .size = sizeof(Walker),
    .events = ORR_EVENTS(ORR_EVENT(walk, 0)),
    .start = ORR_START(start),
    .show = ORR_SHOW(show),
};

typedef struct Counts {
    size_t recorded;
    size_t unrecorded;
} Counts;

static void count(void *user, const OrrEffect *effect) {
    Counts *counts = user;
    OrrCell cells[ORR_MAX_COLUMNS];
    orr_read_row(effect->data, effect->size, cells);
    assert_true(cells[1].number * 1e9 == (double)effect->time);
    ++*(effect->unrecorded ? &counts->unrecorded : &counts->recorded);
}

/* The report's detail ends after 3 s. A watcher has the odd seconds, and a picture after each. */
static uint64_t run_walkers(const OrrModel *model, OrrSync sync, bool watches, Counts *counts) {
    OrrError error;
    OrrRunOptions options = {.sync = sync,
                             .workers = 2,
                             .force_rollbacks = sync == ORR_SYNC_TIME_WARP,
                             .detail = true,
                             .user = counts,
                             .on_effect = count};
    OrrRun *run = orr_run_create(model, &options, &error);
    for (OrrTime second = 1; second <= SECONDS; second++) {
        orr_run_watch(run, watches && second % 2);
        orr_run_advance(run, second * 1000000000);
        if (watches) orr_run_show(run);
        if (second == 3) orr_run_end_detail(run);
    }
    OrrResult *result = orr_run_finish(run, &error);
    assert_int_equal(result->events, WALKERS * SECONDS);
    uint64_t digest = result->digest;
    orr_result_destroy(result);
    return digest;
}

TEST(a_watcher_gets_rows_of_its_own_and_changes_nothing) {
    OrrError error;
    OrrBuilder *builder = orr_builder_create();
    orr_set_until(builder, ORR_TEXT("6 s"));
    orr_add_entity(builder, &(OrrEntitySpec){"walkers", ORR_TEXT("210")});
    orr_add_component(builder, &(OrrComponentSpec){"legs", &walker_type});
    OrrModel *model = orr_build(builder, &error);
    assert_non_null(model);
    Counts plain = {0};
    uint64_t digest = run_walkers(model, ORR_SYNC_SEQUENTIAL, false, &plain);
    assert_int_equal(plain.recorded, 3 * ORR_MAX_DRAWN_COPIES);
    assert_int_equal(plain.unrecorded, 0);
    for (int warp = 0; warp < 2; warp++) {
        Counts counts = {0};
        OrrSync sync = warp ? ORR_SYNC_TIME_WARP : ORR_SYNC_SEQUENTIAL;
        assert_int_equal(run_walkers(model, sync, true, &counts), digest);
        assert_int_equal(counts.recorded, plain.recorded);
        assert_int_equal(counts.unrecorded,
                         2 * (WALKERS - ORR_MAX_DRAWN_COPIES) + WALKERS + SECONDS * WALKERS);
    }
    orr_model_destroy(model);
}

/* The share of an hour that goes to pictures, or in which it streams. */
static double share_of_an_hour(Gait gait, double rows_a_second, double cost, bool of_pictures) {
    Thrift thrift = thrift_begin(0, cost / 2e-6);
    bool streaming = false;
    double spent = 0;
    for (int tick = 1; tick <= 36000; tick++) {
        thrift_advance(&thrift, tick / 10.0, gait);
        streaming = thrift_streams(&thrift, streaming, true, rows_a_second);
        if (streaming) thrift.rows -= rows_a_second / 10;
        if (streaming && !of_pictures) spent += 0.1;
        if (streaming || !thrift_affords(&thrift, &thrift.picture, 0.1)) continue;
        thrift_spend(&thrift.picture, cost, thrift.now + cost);
        if (of_pictures) spent += cost;
    }
    return spent / 3600;
}

TEST(a_paced_run_streams_for_hours_and_a_fast_one_spends_little) {
    assert_true(share_of_an_hour(GAIT_PACED, 9e4, 0.2, false) > 0.999);
    assert_true(share_of_an_hour(GAIT_PACED, 1e7, 0.2, false) < 0.01);
    assert_true(share_of_an_hour(GAIT_FLAT_OUT, 1e6, 0.2, false) == 0);
    assert_true(share_of_an_hour(GAIT_FLAT_OUT, 100, 0.001, false) > 0.999);
    double pictures = share_of_an_hour(GAIT_FLAT_OUT, 1e6, 0.2, true);
    assert_true(pictures > 0.01 && pictures < 0.05);
}

static bool admits(const Access *access, const char *host) {
    const char *reason = NULL;
    return access_check(access, &(NetVisit){"/0123456789abcdef0123456789abcdef/", host}, &reason);
}

TEST(a_server_on_the_network_goes_by_its_addresses_and_its_own_name) {
    Access access = {"0123456789abcdef0123456789abcdef", "0.0.0.0", "plant"};
    assert_true(admits(&access, "192.0.2.7:8080"));
    assert_true(admits(&access, "[2001:db8::1]:8080"));
    assert_true(admits(&access, "Plant:8080"));
    assert_false(admits(&access, "plant.example.org:8080"));
    assert_false(admits(&access, ":8080"));
    assert_false(admits(&access, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_watcher_gets_rows_of_its_own_and_changes_nothing),
        cmocka_unit_test(a_paced_run_streams_for_hours_and_a_fast_one_spends_little),
        cmocka_unit_test(a_server_on_the_network_goes_by_its_addresses_and_its_own_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
