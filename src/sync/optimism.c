/* The optimistic engine. Its three modes differ only in how many speculative events may release
 * their messages: none (Breathing Time Buckets), the first so many (Breathing Time Warp) or all
 * (Time Warp).
 *
 * In each round a lane runs ahead of GVT, and then takes part in two votes. The first drains the
 * messages in transit; the second finds the least key that is pending, held, or was sent in
 * between, which is the new GVT. A lane goes on running events while a vote is open. */
#include "base/least.h"
#include "sync/speculate.h"

#include <math.h>

enum {
    ROUND_EVENTS = 1024,
    POLL_EVERY = 15 * MICROSECOND,
    LONGEST_POLL = 256,
    SMALLEST_RING = 4096,
    LARGEST_RING = 512 * 1024,
    ROUND_COST = MICROSECOND,
    LONG_ROUND = 10 * MILLISECOND,
    SWEEP_AT_LEAST = 1 << 16,
};

/* The sums of a vote, from which every lane works out the same reach for the next round. */
enum { SUM_SPENT, SUM_WASTED, SUM_IDLE, SUM_HELD_BACK };

typedef struct Round {
    OrrTime limit;
    OrrTime reach;
    uint64_t undone_count; /* the lane's totals as of its last vote */
    int64_t waited;
    uint64_t executed;
    int64_t debt;   /* nanoseconds wasted beyond those waited */
    bool stormy;    /* most of what it ran in the round before was undone */
    bool held_back; /* by the reach, rather than by anything else */
} Round;

/* In a storm no mode takes a risk: a false message that goes round a loop could keep just ahead of
 * its anti-message for ever. */
static size_t risk_of(OrrSync sync, bool stormy) {
    if (stormy || sync == ORR_SYNC_BREATHING_BUCKETS) return 0;
    return sync == ORR_SYNC_BREATHING_WARP ? ROUND_EVENTS : SIZE_MAX;
}

/* Flow control: speculation may use a part of the memory that is left, and none if none is. */
static size_t allowance_of(const Lane *lane) {
    const Budget *budget = &lane->run->budget;
    size_t spare = budget->limit - budget_used(budget);
    size_t share = spare < budget->limit / 2 ? spare : budget->limit / 2;
    return share / 16 / (size_t)lane->run->plan.lanes;
}

/* A sweep ends the stint here, so it is put off for as long as memory allows. */
static size_t sweep_threshold(const Lane *lane) {
    size_t affordable = lane->history.allowance / CACHE_LINE + 256;
    return affordable < SWEEP_AT_LEAST ? affordable : SWEEP_AT_LEAST;
}

/* Runs a few microseconds' worth of events, and lets their messages go. */
static size_t run_a_little(Lane *lane, OrrTime until) {
    double most = POLL_EVERY / lane->watch.event_cost + 1;
    size_t taken = speculate(lane, until, most < LONGEST_POLL ? (size_t)most : LONGEST_POLL);
    post_flush(lane);
    lane->history.round_events += taken;
    return taken;
}

/* Only a commit frees what rollbacks leave behind, so a round's work must have a bound. */
static bool may_run_more(const History *history, size_t most) {
    return history->round_events < most && history->round_bytes <= history->allowance;
}

static bool run_while_voting(Lane *lane) {
    History *history = &lane->history;
    return may_run_more(history, 2 * ROUND_EVENTS) && run_a_little(lane, history->last_due) > 0;
}

/* Up to the reach, the event horizon or the round's share of events. */
static void run_ahead(Lane *lane, Round *round) {
    History *history = &lane->history;
    OrrTime end = least_of(time_after(history->gvt.time, round->reach - 1), round->limit);
    history->last_due = least_of(time_after(end, round->reach), round->limit);
    history->holding = false;
    history->round_events = history->round_bytes = 0;
    int64_t deadline = lane->watch.looked + LONG_ROUND;
    bool more = true;
    while (more && may_run_more(history, ROUND_EVENTS)) {
        post_receive(lane, receive_tentatively);
        more = run_a_little(lane, least_of(end, history->horizon.time)) > 0;
        if (lane->watch.looked > deadline) break;
    }
    round->held_back = !more && end < history->horizon.time && end < round->limit &&
                       pending_first(&lane->worker.pending, end).time > end;
}

static OrrVote compute_gvt(Lane *lane, Round *round) {
    History *history = &lane->history;
    Worker *worker = &lane->worker;
    history->holding = history->risk != SIZE_MAX;

    /* What is sent before the first vote arrives during it, so only later sends can hold GVT. */
    lane->post.least_sent = KEY_NEVER;
    post_vote(lane, &(OrrVote){0}, receive_tentatively, run_while_voting);

    Key least = pending_first(&worker->pending, history->last_due);
    key_lower_to(&least, &history->horizon);
    key_lower_to(&least, &lane->post.least_sent);
    double undone = (double)(history->undone_count - round->undone_count);
    double executed = fmax(0, (double)(int64_t)(history->executed - round->executed));
    OrrVote vote = {.sums = {[SUM_SPENT] = (uint64_t)(executed * lane->watch.event_cost),
                             [SUM_WASTED] = (uint64_t)(undone * lane->watch.event_cost) +
                                            (uint64_t)history->restoring_time,
                             [SUM_IDLE] = (uint64_t)(lane->waited - round->waited + ROUND_COST),
                             [SUM_HELD_BACK] = round->held_back}};
    vote_set_key(&vote, VOTE_LEAST, &least);
    vote_set_key(&vote, VOTE_HALT, worker->halts ? &worker->halts->key : &KEY_NEVER);
    round->stormy = 2 * undone > executed;
    round->executed = history->executed;
    round->undone_count = history->undone_count;
    round->waited = lane->waited;
    history->restoring_time = 0;
    lane->wants_pause |= worker_needs_sweep(worker, sweep_threshold(lane));

    /* A forced rollback could now go back to before the key that this lane has voted for. */
    history->may_force = false;
    post_vote(lane, &vote, receive_tentatively, run_while_voting);
    history->may_force = lane->run->options.force_rollbacks;
    return vote;
}

/* A longer reach means less waiting and more undone work; it is right where the two cost the same.
 * An undone event costs about three: it runs, is undone, and may take others with it. Where
 * rollbacks are rare but dear, the reach does not grow again until waiting has cost as much as the
 * last ones did. */
static void adjust_reach(Round *round, const OrrVote *vote) {
    int64_t wasted = 3 * (int64_t)vote->sums[SUM_WASTED];
    int64_t idle = (int64_t)vote->sums[SUM_IDLE];
    round->debt += wasted - idle;
    round->debt = round->debt < 0 ? 0 : least_of(round->debt, LONG_ROUND);
    if (wasted > idle || wasted > (int64_t)vote->sums[SUM_SPENT]) {
        round->reach -= round->reach / 8 + (round->reach > 1);
    } else if (round->debt == 0 && vote->sums[SUM_HELD_BACK] > 0) {
        round->reach = time_after(round->reach, round->reach / (wasted == 0 ? 2 : 8) + 1);
    }
}

/* The first key that must not commit in this stint, as far as is known. */
static Key final_bound(const Round *round, const OrrVote *vote) {
    Key bound = {.time = round->limit + 1};
    Key gvt = vote_key(vote, VOTE_LEAST);
    Key halt = vote_key(vote, VOTE_HALT);
    if (!key_less(&halt, &gvt) || !key_less(&halt, &bound)) return bound;
    halt.sent_at += ++halt.count == 0;
    return halt;
}

/* A record of the far future at the ring's tail would hold up the near one. */
static void make_room(Lane *lane) {
    History *history = &lane->history;
    if (!ring_is_full(history) && history->weight <= history->allowance) return;
    if (history->tail == history->head) return;
    Key blocker = record_at(history, history->tail)->event->key;
    Key first = pending_first(&lane->worker.pending, blocker.time);
    if (key_less(&blocker, &first)) return;
    retreat(lane, &first);
    commit(lane, &history->gvt);
}

/* The ring stays in a core's own cache. */
static void make_ring(Lane *lane) {
    History *history = &lane->history;
    history->capacity = SMALLEST_RING;
    while (history->capacity < LARGEST_RING && 2 * history->capacity <= allowance_of(lane)) {
        history->capacity *= 2;
    }
    history->ring = pool_allocate(&lane->worker.pool, history->capacity + LONGEST_RECORD);
    POOL_RESERVE(&lane->worker.pool, &history->sent, FEW_SENT);
    /* An entity that has no record links to position 0. */
    history->tail = history->head += CACHE_LINE;
}

void run_optimistically(Lane *lane) {
    OrrRun *run = lane->run;
    History *history = &lane->history;
    Round round = {run->limit, run->reach.optimism, history->undone_count, lane->waited,
                   history->executed};
    worker_set_route(&lane->worker, route_tentatively);
    if (!history->ring) make_ring(lane);
    lane->worker.charged = 0;
    history->risk = risk_of(run->plan.sync, false);
    history->gvt = (Key){.time = run->time + 1};
    history->horizon = KEY_NEVER;
    history->may_force = run->options.force_rollbacks;
    for (;;) {
        history->allowance = allowance_of(lane);
        run_ahead(lane, &round);
        OrrVote vote = compute_gvt(lane, &round);
        lane->profile.rounds += lane->number == 0;
        Key gvt = vote_key(&vote, VOTE_LEAST);
        if (vote.maxima[VOTE_ALARM] == ALARM_PAUSE) round.limit = least_of(round.limit, gvt.time);
        Key bound = final_bound(&round, &vote);
        if (!key_less(&gvt, &bound)) {
            retreat(lane, &bound);
            commit(lane, &bound);
            break;
        }
        history->gvt = gvt;
        history->risk = risk_of(run->plan.sync, round.stormy);
        commit(lane, &gvt);
        post_flush(lane);
        make_room(lane);
        adjust_reach(&round, &vote);
    }
    lane->reached = round.limit;
    post_close(lane, receive_tentatively);
    if (worker_needs_sweep(&lane->worker, sweep_threshold(lane))) history_sweep(lane);
    if (lane == run->lanes[0]) run->reach.optimism = round.reach;
}
