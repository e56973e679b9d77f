/* Faults that users have reported against other simulation kernels. Each is checked in every mode.
 * The trap of a receive that timed out is in ../kernel/test_processes.c, and those of memory are in
 * test_memory.c. Cancellations overtake their events in every run on the ranks of shuffle.h. */
#include "harness.h"

#include "base/hash.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    OrrStream random;
    uint64_t hash;
    int64_t count;
    OrrHandle timeout;
    bool replied;
} Part;

enum { FIRST, SECOND, THIRD };

static double read_hash(const OrrContext *sim, const Part *part) {
    (void)sim;
    return (double)((part->hash ^ part->random.state[0] ^ part->random.state[1]) >> 24);
}

static void nothing(void) {}

static OrrTime long_delay(const void *self) {
    (void)self;
    return 1000;
}

#define TYPE(least_delay, begin, first, second, third)                                             \
    (&(const OrrComponentType){                                                                    \
        .name = "part",                                                                            \
        .size = sizeof(Part),                                                                      \
        .events = ORR_EVENTS({"first", ORR_AS(OrrHandler, first), sizeof(int64_t)},                \
                             {"second", ORR_AS(OrrHandler, second), sizeof(int64_t)},              \
                             {"third", ORR_AS(OrrHandler, third), sizeof(int64_t)}),               \
        .metrics = ORR_METRICS({.name = "hash", .compute = ORR_READER(read_hash)},                 \
                               {ORR_METRIC(Part, count), .pooling = ORR_POOL_SUM}),                \
        .lookahead = (least_delay),                                                                \
        .start = ORR_START(begin)})

static void send_number(OrrContext *sim, uint32_t node, int event, OrrTime delay, int64_t number) {
    orr_send(sim, node_port(sim, node, event), delay, &number, sizeof number);
}

static uint32_t own(const OrrContext *sim) { return orr_entity_index(sim); }

typedef struct Checked {
    OrrResult result;
    OrrProfile seen;
    double count;
    size_t lines;
} Checked;

static Checked check_every_way(Sketch sketch) {
    OrrModel *model = build_sketch(sketch);
    Outcome outcome = run_every_way(model, (Way){0});
    Checked checked = {*outcome.result, outcome.seen,
                       outcome_metric(model, &outcome, "node.part.count")};
    for (size_t i = 0; i < outcome.output.count; i++)
        checked.lines += outcome.output.items[i] == '\n';
    outcome_free(&outcome);
    orr_model_destroy(model);
    return checked;
}

/* A long chain of zero delays */

enum { HOPS = 100000 };

static void throw_token(OrrContext *sim) {
    if (own(sim) == 0) send_number(sim, 1, FIRST, 1, 1);
}

static void pass_token(OrrContext *sim, Part *part, const int64_t *hop) {
    if ((*hop + 1) / 2 != ++part->count) orr_fail(sim, "hop %" PRId64 " came out of turn", *hop);
    if (*hop < HOPS) send_number(sim, 1 - own(sim), FIRST, 0, *hop + 1);
}

static void a_token_makes_100000_hops_in_no_time(void **state) {
    (void)state;
    const OrrComponentType *type = TYPE(NULL, throw_token, pass_token, nothing, nothing);
    OrrModel *model = build_sketch((Sketch){type, 2});
    Outcome expected = run_one_way(model, (Way){ORR_SYNC_SEQUENTIAL});
    for (OrrSync sync = 0; sync < ORR_SYNC_COUNT; sync++) {
        for (int ranks = 1; ranks <= 2 && sync != ORR_SYNC_BUCKETS; ranks++) {
            Outcome outcome = run_one_way(model, (Way){sync, 3 - ranks, ranks});
            assert_int_equal(outcome.result->ending, ORR_ENDED_EMPTY);
            assert_int_equal(outcome.result->events, HOPS);
            assert_int_equal(outcome.result->time, 1);
            assert_int_equal(outcome.result->digest, expected.result->digest);
            assert_true(outcome.result->profile.peak_memory < HOPS * 40);
            outcome_free(&outcome);
        }
    }
    outcome_free(&expected);
    orr_model_destroy(model);
}

/* Equal timestamps */

static void start_sender(OrrContext *sim) {
    if (own(sim) > 0) send_number(sim, own(sim), SECOND, 1, 0);
}

static void fold_sender(OrrContext *sim, Part *part, const int64_t *sender) {
    (void)sim;
    part->hash = hash_pair(part->hash, (uint64_t)*sender);
    part->count++;
}

static void hit_target(OrrContext *sim) {
    send_number(sim, 0, FIRST, 1, own(sim));
    send_number(sim, own(sim), SECOND, 1, 0);
}

static void ties_are_broken_alike_everywhere(void **state) {
    (void)state;
    Checked checked = check_every_way((Sketch){
        TYPE(one_tick, start_sender, fold_sender, hit_target, nothing), 65, .until = "21 s"});
    assert_int_equal(checked.count, 64 * 20);
}

/* A straggler undoes a cancellation. Node 1 crawls tick by tick for two beats, and then tells node
 * 0, which by then has raced far ahead, to miss the fifth. */

enum { BEAT = 10000, CRAWL = 2 * BEAT };

static void start_watchdog(OrrContext *sim) {
    send_number(sim, own(sim), own(sim) ? THIRD : FIRST, BEAT, CRAWL);
}

static void heartbeat(OrrContext *sim, Part *part) {
    send_number(sim, 0, FIRST, BEAT, 0);
    if (part->replied) {
        part->replied = false;
        return;
    }
    orr_cancel(sim, part->timeout);
    part->timeout =
        orr_schedule(sim, orr_port(sim, SECOND), BEAT * 3 / 2, &(int64_t){0}, sizeof(int64_t));
}

static void time_out(OrrContext *sim, Part *part) {
    part->count++;
    orr_print(sim, "timeout");
}

static void crawl(OrrContext *sim, Part *part, const int64_t *steps) {
    if (own(sim) == 0) part->replied = true;
    if (own(sim) == 1)
        send_number(sim, *steps > 0, THIRD, *steps > 0 ? 1 : BEAT * 3 / 2, *steps - 1);
}

static void a_cancellation_rolls_back(void **state) {
    (void)state;
    Sketch sketch = {TYPE(long_delay, start_watchdog, heartbeat, time_out, crawl), 2,
                     .until = "500000 s"};
    assert_prints(sketch, "55000 timeout\n");
    assert_true(check_every_way(sketch).seen.rollbacks_by_straggler > 0);
}

/* Random draws, output and stops under rollback: tokens wander, and each event draws and prints. */

static void start_wandering(OrrContext *sim, Part *part) {
    part->random = orr_stream(sim, "way");
    send_number(sim, own(sim), FIRST, 1, 0);
}

static void wander(OrrContext *sim, Part *part) {
    for (uint64_t draws = orr_below(&part->random, 5); draws > 0; draws--) {
        while (orr_normal(&part->random) < 0.5) part->hash++;
    }
    part->count++;
    uint32_t next = (uint32_t)orr_below(&part->random, orr_entity_count(sim));
    send_number(sim, next, FIRST, 1 + orr_seconds(sim, 3 * orr_exponential(&part->random)), 0);
}

static void wander_aloud(OrrContext *sim, Part *part) {
    wander(sim, part);
    orr_print(sim, "%u %" PRIu64, own(sim), part->hash);
}

static void draws_and_output_survive_rollbacks(void **state) {
    (void)state;
    Checked checked = check_every_way((Sketch){
        TYPE(one_tick, start_wandering, wander_aloud, nothing, nothing), 8, .until = "400 s"});
    assert_int_equal(checked.lines, checked.result.events);
    assert_true(checked.result.random);
    assert_true(checked.seen.rollbacks_by_straggler > 0 && checked.seen.rollbacks_by_engine > 0);
    assert_true(checked.seen.anti_messages > 0);
}

static void wander_and_stop(OrrContext *sim, Part *part) {
    wander(sim, part);
    if (own(sim) == 2 && part->count == 1000) orr_stop(sim);
    if (own(sim) == 2) orr_print(sim, "here");
}

static void a_stop_takes_effect_at_its_event(void **state) {
    (void)state;
    Checked checked = check_every_way(
        (Sketch){TYPE(one_tick, start_wandering, wander_and_stop, nothing, nothing), 4});
    assert_int_equal(checked.result.ending, ORR_ENDED_BY_STOP);
    assert_int_equal(checked.lines, 1000);
}

/* Impossible states: node 0 objects at the fifth beat unless it has had node 1's reply.
 */

static void await_reply(OrrContext *sim) {
    send_number(sim, own(sim), own(sim) ? THIRD : FIRST, own(sim) ? BEAT : 5 * BEAT, CRAWL);
}

static void fail_without_reply(OrrContext *sim, Part *part) {
    if (!part->replied) orr_fail(sim, "no reply");
    orr_print(sim, "fine");
}

static void stop_without_reply(OrrContext *sim, Part *part) {
    if (!part->replied) orr_stop(sim);
    send_number(sim, 1, SECOND, 5 * BEAT, 0);
}

static void fail_with_reply(OrrContext *sim, Part *part) {
    part->count++;
    if (part->replied) orr_fail(sim, "a reply");
    send_number(sim, 1, SECOND, BEAT, 0);
}

static void errors_and_stops_count_only_if_they_commit(void **state) {
    (void)state;
    Checked checked = check_every_way(
        (Sketch){TYPE(long_delay, await_reply, fail_without_reply, nothing, crawl), 2});
    assert_int_equal(checked.result.ending, ORR_ENDED_EMPTY);
    assert_int_equal(checked.lines, 1);
    assert_true(checked.seen.rollbacks_by_straggler > 0);

    checked = check_every_way(
        (Sketch){TYPE(long_delay, await_reply, stop_without_reply, time_out, crawl), 2});
    assert_int_equal(checked.result.ending, ORR_ENDED_EMPTY);
    assert_int_equal(checked.result.time, 10 * BEAT);

    checked = check_every_way(
        (Sketch){TYPE(long_delay, await_reply, fail_with_reply, time_out, crawl), 2});
    assert_string_equal(checked.result.error.message, "node[0].part at 50000 s: a reply");
    assert_int_equal(checked.lines, 0);
    assert_int_equal(checked.count, 1);
}

/* In a window, the entities on other lanes run on past an error that they have not heard of. */
static void tick_and_fail(OrrContext *sim, Part *part) {
    part->count++;
    orr_print(sim, "tick");
    if (orr_now(sim) == 4000 + 10 * (OrrTime)(3 - own(sim)) + own(sim)) orr_fail(sim, "late");
    send_number(sim, own(sim), FIRST, 10, 0);
}

static void start_ticking(OrrContext *sim) { send_number(sim, own(sim), FIRST, own(sim), 0); }

static void the_earliest_of_several_errors_wins(void **state) {
    (void)state;
    Checked checked = check_every_way(
        (Sketch){TYPE(long_delay, start_ticking, tick_and_fail, nothing, nothing), 4});
    assert_string_equal(checked.result.error.message, "node[3].part at 4003 s: late");
    assert_int_equal(checked.count, 4 * 401);
    assert_int_equal(checked.lines, 4 * 401);
}

/* Node 0 prints so much that it leaves its window to have that delivered, while node 1 fails in it.
 */
static void babble_or_fail(OrrContext *sim, Part *part) {
    if (own(sim) == 1 && orr_now(sim) > 2900) orr_fail(sim, "late");
    for (int i = 0; i < 4 && own(sim) == 0 && orr_now(sim) > 2100; i++) orr_print(sim, "%400d", i);
    part->count++;
    send_number(sim, own(sim), FIRST, 1, 0);
}

static void a_lane_that_has_paused_catches_up_with_an_error(void **state) {
    (void)state;
    Checked checked = check_every_way(
        (Sketch){TYPE(long_delay, start_ticking, babble_or_fail, nothing, nothing), 2});
    assert_string_equal(checked.result.error.message, "node[1].part at 2901 s: late");
    assert_in_range(checked.lines, 4 * 800, 4 * 801);
}

/* The end time */

static void send_to_the_end(OrrContext *sim, Part *part) {
    send_number(sim, (own(sim) + 1) % 5, FIRST, 10, 0);
    part->timeout = orr_schedule(sim, orr_port(sim, SECOND), 11, &(int64_t){0}, sizeof(int64_t));
}

static void count_and_cancel(OrrContext *sim, Part *part) {
    part->count++;
    orr_cancel(sim, part->timeout);
}

static void all_events_at_the_end_time_run(void **state) {
    (void)state;
    Checked checked = check_every_way((Sketch){
        TYPE(one_tick, send_to_the_end, fold_sender, nothing, nothing), 5, .until = "10 s"});
    assert_int_equal(checked.count, 5);
    assert_int_equal(checked.result.ending, ORR_ENDED_AT_LIMIT);

    checked = check_every_way((Sketch){
        TYPE(one_tick, send_to_the_end, count_and_cancel, nothing, nothing), 5, .until = "10 s"});
    assert_int_equal(checked.count, 5);
    assert_int_equal(checked.result.ending, ORR_ENDED_EMPTY);
}

/* A hair in the past */

static void start_one(OrrContext *sim) {
    if (own(sim) == 1) send_number(sim, 1, FIRST, 7, 0);
}

static void send_into_past(OrrContext *sim) { send_number(sim, 1, SECOND, -1, 0); }
static void send_at_nan(OrrContext *sim) { send_number(sim, 1, SECOND, orr_seconds(sim, NAN), 0); }
static void send_too_soon(OrrContext *sim) { send_number(sim, 0, SECOND, 999, 0); }

static void bad_delays_are_named_errors(void **state) {
    (void)state;
    assert_fails((Sketch){TYPE(long_delay, start_one, send_into_past, nothing, nothing), 2},
                 "node[1].part at 7 s: a delay of -1 ticks reaches 1 s into the past");
    assert_fails((Sketch){TYPE(long_delay, start_one, send_at_nan, nothing, nothing), 2},
                 "node[1].part at 7 s: a duration is not a number");
    assert_fails(
        (Sketch){TYPE(long_delay, start_one, send_too_soon, nothing, nothing), 2},
        "node[1].part at 7 s: sent an event to node[0].part for 1006 s, inside the lookahead");
}

static void more_workers_than_entities_do_no_harm(void **state) {
    (void)state;
    for (int count = 1; count <= 2; count++) {
        Checked checked = check_every_way((Sketch){
            TYPE(one_tick, start_wandering, wander, nothing, nothing), count, .until = "200 s"});
        assert_int_equal(checked.result.ending, ORR_ENDED_AT_LIMIT);
        assert_int_equal(checked.count, checked.result.events);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_token_makes_100000_hops_in_no_time),
        cmocka_unit_test(ties_are_broken_alike_everywhere),
        cmocka_unit_test(a_cancellation_rolls_back),
        cmocka_unit_test(draws_and_output_survive_rollbacks),
        cmocka_unit_test(a_stop_takes_effect_at_its_event),
        cmocka_unit_test(errors_and_stops_count_only_if_they_commit),
        cmocka_unit_test(the_earliest_of_several_errors_wins),
        cmocka_unit_test(a_lane_that_has_paused_catches_up_with_an_error),
        cmocka_unit_test(all_events_at_the_end_time_run),
        cmocka_unit_test(bad_delays_are_named_errors),
        cmocka_unit_test(more_workers_than_entities_do_no_harm),
    };
    harness_begin();
    return harness_end(cmocka_run_group_tests(tests, NULL, NULL));
}
