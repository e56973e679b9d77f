/* Two sites that pass each other their crossings make the result of one process. */
#include "base/hash.h"
#include "base/least.h"
#include "chaos.h"
#include "harness.h"
#include "kernel/crossing.h"

#include <orrery/site.h>

#include <math.h>
#include <stdlib.h>

typedef struct Site {
    OrrModel *model;
    OrrRun *run;
    ARRAY(OrrCrossing *) sent;
    OrrTime promise; /* before which no crossing may be due */
    uint64_t lines;  /* the sum of the printed lines' hashes */
} Site;

static void keep_effect(void *user, const OrrEffect *effect) {
    Site *site = user;
    if (effect->kind == ORR_EFFECT_TEXT)
        site->lines += hash_pair(hash_text(effect->data), (uint64_t)effect->time);
    if (effect->kind != ORR_EFFECT_CROSSING) return;
    OrrCrossing *copy = memcpy(malloc(effect->size), effect->data, effect->size);
    assert_true(copy->key.sent_at == effect->time && copy->key.time > effect->time);
    assert_true(copy->key.time >= site->promise);
    if (!ARRAY_PUSH(&site->sent, copy)) abort();
}

static void open_site(Site *site, OrrModel *model, OrrRunOptions options) {
    OrrError error;
    options.user = site;
    options.on_effect = keep_effect;
    *site = (Site){model, orr_run_create(model, &options, &error)};
    assert_non_null(site->run);
    orr_run_next_time(site->run);
}

/* Returns how many. */
static size_t carry(Site *from, Site *to) {
    size_t count = from->sent.count;
    for (size_t i = 0; i < count; i++) {
        OrrError error;
        if (!orr_run_has_ended(to->run) && !orr_run_admit(to->run, from->sent.items[i], &error))
            fail_msg("%s", error.message);
        free(from->sent.items[i]);
    }
    from->sent.count = 0;
    return count;
}

static OrrResult *close_site(Site *site) {
    OrrResult *result = orr_run_finish(site->run, &(OrrError){0});
    assert_non_null(result);
    assert_int_equal(site->sent.count, 0);
    free(site->sent.items);
    orr_model_destroy(site->model);
    return result;
}

static OrrTime look_ahead(Site *site, OrrTime limit) {
    OrrTime horizon = orr_run_horizon(site->run, limit, 0);
    site->promise = orr_time_after(horizon, crossing_lookahead(site->model));
    return horizon;
}

/* Both go to the nearer horizon. Returns the rounds. */
static int run_together(Site *west, Site *east, OrrTime limit) {
    for (int rounds = 0;; rounds++) {
        carry(west, east);
        carry(east, west);
        if (orr_run_has_ended(west->run)) return rounds;
        OrrTime horizon = look_ahead(west, limit);
        OrrTime other = look_ahead(east, least_of(horizon, limit));
        if (other < horizon) horizon = other;
        orr_run_advance(west->run, horizon - 1);
        orr_run_advance(east->run, horizon - 1);
        orr_run_advance(west->run, horizon);
        OrrKey key;
        OrrError error;
        if (orr_run_halted(west->run, &key, &error)) {
            orr_run_halt_at(east->run, &key, error.kind ? &error : NULL);
        } else {
            orr_run_advance(east->run, horizon);
        }
    }
}

static void assert_add_up(const OrrResult *west, const OrrResult *east, const OrrResult *whole) {
    OrrDigestParts sums = {west->digest_parts.entities + east->digest_parts.entities,
                           west->digest_parts.metrics + east->digest_parts.metrics};
    assert_int_equal(west->events + east->events, whole->events);
    assert_int_equal(orr_join_digest(sums), whole->digest);
    assert_int_equal(east->ending, whole->ending);
    assert_int_equal(east->time, whole->time);
    assert_string_equal(east->error.message, whole->error.message);
    for (size_t i = 0; i < whole->metric_count; i++) {
        bool western = i < whole->metric_count / 2;
        assert_true(isnan((western ? east : west)->metrics[i]));
        assert_memory_equal(&(western ? west : east)->metrics[i], &whole->metrics[i],
                            sizeof(double));
    }
}

/* The sites look ahead as far as `limit`. */
static int check_split_up_to(uint64_t seed, OrrRunOptions options, OrrTime limit) {
    options.seed = seed;
    const char *lookahead = seed % 4 < 2 ? "1" : "4";
    Site both = {build_split_chaos(seed, lookahead, BOTH_SIDES)};
    OrrResult *whole = orr_run(
        both.model, &(OrrRunOptions){seed, .workers = 1, .on_effect = keep_effect, .user = &both},
        &(OrrError){0});
    Site west;
    Site east;
    open_site(&west, build_split_chaos(seed, lookahead, WEST), options);
    open_site(&east, build_split_chaos(seed, lookahead, EAST), options);
    int rounds = run_together(&west, &east, limit);
    OrrResult *results[] = {close_site(&west), close_site(&east), whole};
    assert_add_up(results[0], results[1], whole);
    assert_int_equal(west.lines + east.lines, both.lines);
    for (size_t i = 0; i < COUNT_OF(results); i++) orr_result_destroy(results[i]);
    orr_model_destroy(both.model);
    return rounds;
}

static int check_split(uint64_t seed, OrrRunOptions options) {
    return check_split_up_to(seed, options, ORR_NEVER);
}

static void random_models_give_the_same_result_split(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++)
        check_split(seed, (OrrRunOptions){.workers = 1, .profile = seed % 5 == 0});
}

static void sites_may_be_parallel_inside(void **state) {
    (void)state;
    for (OrrSync sync = ORR_SYNC_BUCKETS; sync < ORR_SYNC_COUNT; sync++) {
        for (uint64_t seed = 0; seed < 4; seed++)
            check_split(seed, (OrrRunOptions){.sync = sync, .workers = 2});
    }
}

/* Without it, a site would need a round for each tick that has an event. */
static void looking_ahead_saves_rounds_in_every_mode(void **state) {
    (void)state;
    int blind = check_split_up_to(0, (OrrRunOptions){.workers = 1}, 0);
    for (OrrSync sync = ORR_SYNC_SEQUENTIAL; sync < ORR_SYNC_COUNT; sync++)
        assert_true(check_split(0, (OrrRunOptions){.sync = sync, .workers = 2}) < blind);
}

static void a_send_to_another_site_takes_a_tick(void **state) {
    (void)state;
    OrrModel *model = build_split_chaos(0, "0", WEST);
    OrrResult *result = orr_run(model, &(OrrRunOptions){.workers = 1}, &(OrrError){0});
    assert_int_equal(result->ending, ORR_ENDED_BY_ERROR);
    assert_holds(result->error.message, "with no delay to east[");
    orr_result_destroy(result);
    orr_model_destroy(model);
}

static void refuse(Site *site, OrrCrossing crossing, const char *words) {
    OrrError error;
    assert_false(orr_run_admit(site->run, &crossing, &error));
    assert_holds(error.message, words);
}

static void impossible_crossings_are_refused(void **state) {
    (void)state;
    Site site = {build_split_chaos(0, "1", EAST)};
    site.run = orr_run_create(site.model, &(OrrRunOptions){.workers = 1}, &(OrrError){0});
    OrrPort own;
    OrrPort remote;
    assert_true(orr_model_find_port(site.model, "east[1].part", "tidy", &own, &(OrrError){0}));
    assert_true(orr_model_find_port(site.model, "west[1].part", "tidy", &remote, &(OrrError){0}));
    orr_run_advance(site.run, 5);
    refuse(&site, (OrrCrossing){{5}, own}, "later than the committed time");
    refuse(&site, (OrrCrossing){{6}, remote}, "another federate runs 'west'");
    refuse(&site, (OrrCrossing){{6}, {own.entity, 1000}}, "not a port");
    refuse(&site, (OrrCrossing){{6, .sent_at = 6}, own}, "impossible key");
    refuse(&site, (OrrCrossing){{6, 127}, own}, "impossible key");
    refuse(&site, (OrrCrossing){{6}, own, ORR_CROSSING_ANSWER}, "does not suit part");
    orr_result_destroy(close_site(&site));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_models_give_the_same_result_split),
        cmocka_unit_test(sites_may_be_parallel_inside),
        cmocka_unit_test(looking_ahead_saves_rounds_in_every_mode),
        cmocka_unit_test(a_send_to_another_site_takes_a_tick),
        cmocka_unit_test(impossible_crossings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
