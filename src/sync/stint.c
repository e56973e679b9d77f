/* One stint, and what the calling thread does before and after it. */
#include "base/hash.h"
#include "sync/engine.h"

enum { PROGRESS_EVERY = 50 * MILLISECOND };

/* The vote that ends a stint. Its least key is 0 if any event is left. */
enum { SUM_PENDING, SUM_EVENTS, SUM_EFFECTS, SUM_INTERRUPTS };
enum { MAX_REACHED, MAX_LAST_EVENT, MAX_BYTES, MAX_PERCENT };

typedef struct Census {
    size_t live;
    size_t doomed; /* live events that an anti-message is waiting for */
} Census;

static bool count_live(void *context, Event *event) {
    Census *census = context;
    census->live += !(event->state & STATE_ANNULLED) && !event_is_cancelled(event);
    return census->live > census->doomed;
}

static bool has_live_event(Lane *lane) {
    Census census = {.doomed = lane->history.orphans.count};
    return pending_search(&lane->worker.pending, count_live, &census);
}

static OrrVote local_outcome(OrrRun *run) {
    OrrVote vote = {.sums[SUM_INTERRUPTS] = run->wants_interrupt};
    vote.maxima[MAX_BYTES] = budget_used(&run->budget);
    vote.maxima[MAX_PERCENT] = run->budget.peak / (run->budget.limit / 100 + 1);
    Key halt = KEY_NEVER;
    bool live = false;
    for (int i = 0; i < run->lane_count; i++) {
        Lane *lane = run->lanes[i];
        if (lane->worker.halts) key_lower_to(&halt, &lane->worker.halts->key);
        live = live || has_live_event(lane);
        vote.sums[SUM_PENDING] += pending_count(&lane->worker.pending);
        vote.sums[SUM_EVENTS] += lane->worker.events;
        vote.sums[SUM_EFFECTS] += lane->worker.effects.count;
        uint64_t last = (uint64_t)lane->last_event;
        if (last > vote.maxima[MAX_LAST_EVENT]) vote.maxima[MAX_LAST_EVENT] = last;
    }
    /* In sequential mode the other ranks have no entities, and no say. */
    bool idle = run->plan.sync == ORR_SYNC_SEQUENTIAL && run_rank(run) > 0;
    vote.maxima[MAX_REACHED] = idle ? 0 : (uint64_t)(run->lanes[0]->reached + 1);
    vote_set_key(&vote, VOTE_LEAST, live ? &(Key){0} : &KEY_NEVER);
    vote_set_key(&vote, VOTE_HALT, &halt);
    return vote;
}

/* Runs a job on all ranks and takes stock. False after a failure. `time` is what it has taken. */
static bool work(OrrRun *run, Job *job, OrrVote *outcome, int64_t *time) {
    int64_t began = wall_clock();
    if (!run_agree(run, &(int64_t){0})) return false;
    team_run(run, job);
    *time += wall_clock() - began;
    if (!run_agree(run, time)) return false;
    *outcome = local_outcome(run);
    cluster_vote(run->options.cluster, outcome, run->crowded);
    return true;
}

static void take_stock(OrrRun *run, const OrrVote *outcome) {
    run->events_by_sync[run->plan.sync] += outcome->sums[SUM_EVENTS] - run->events;
    run->lanes_by_sync[run->plan.sync] = run->plan.lanes;
    run->events = outcome->sums[SUM_EVENTS];
    run->halt = vote_key(outcome, VOTE_HALT);
    run->empty = vote_key(outcome, VOTE_LEAST).time == ORR_NEVER;
    run->interrupted = outcome->sums[SUM_INTERRUPTS] > 0;
    run->last_event = (OrrTime)outcome->maxima[MAX_LAST_EVENT];
    bool halted = run->halt.time != ORR_NEVER;
    run->time = halted ? run->halt.time : (OrrTime)outcome->maxima[MAX_REACHED] - 1;
}

static void set_crowded(OrrRun *run, int lanes) {
    int processes = run->options.cluster ? run->options.cluster->neighbours : 1;
    run->crowded = lanes * processes > orr_core_count();
}

/* Makes the entities' slab and the lanes, as at time 0. */
static void set_up(OrrRun *run) {
    placement_init(run, run->plan.sync == ORR_SYNC_SEQUENTIAL ? 1 : run_ranks(run),
                   run->plan.lanes);
    uint32_t first = placement_first_entity(run, run->placement.first_block);
    uint32_t end = placement_first_entity(run, run->placement.end_block);
    if (!world_create(&run->world, run->model, &run->budget, first, end)) longjmp(run->escape, 1);
    run->world.seed = hash_pair(run->options.seed, run->options.replication);
    run->world.profile = run->options.profile;
    run->world.detail = run->options.detail;
    run->world.watched = run->watched;
    set_crowded(run, run->plan.lanes);
    if (!team_grow(run, run->plan.lanes)) run->failure = FAILURE_THREADS;
}

static void change_plan(OrrRun *run) {
    Plan plan = tuner_plan(&run->tuner);
    if (plan.lanes != run->plan.lanes) {
        if (!team_grow(run, plan.lanes)) {
            run->failure = FAILURE_THREADS;
            return;
        }
        placement_spread(run, plan.lanes);
        set_crowded(run, plan.lanes);
    } else if (plan.sync != run->plan.sync) {
        history_forget(run);
    } else {
        placement_review(run);
    }
    run->plan = plan;
}

static bool start(OrrRun *run, OrrVote *outcome) {
    run_guarded(run, set_up);
    return work(run, start_entities, outcome, &(int64_t){0});
}

bool run_start(OrrRun *run) {
    OrrVote outcome;
    run->plan = tuner_plan(&run->tuner);
    if (!start(run, &outcome)) return false;
    take_stock(run, &outcome);
    if (outcome.sums[SUM_EFFECTS]) deliver_effects(run);
    return true;
}

static bool has_finish(const OrrModel *model) {
    for (uint32_t i = 0; i < model->handler_count; i++) {
        if (model->handlers[i].component->type->finish) return true;
    }
    return false;
}

bool run_finish(OrrRun *run) {
    OrrVote outcome;
    if (!has_finish(run->model)) return true;
    if (!work(run, finish_entities, &outcome, &(int64_t){0})) return false;
    run->halt = vote_key(&outcome, VOTE_HALT);
    if (outcome.sums[SUM_EFFECTS]) deliver_effects(run);
    return true;
}

/* Whether a lane may have run past the halt in its last window. */
static bool has_overshot(OrrRun *run) {
    OrrVote vote = {0};
    for (int i = 0; i < run->plan.lanes; i++) {
        const Lane *lane = run->lanes[i];
        bool halted_there = lane->worker.halts && key_equal(&lane->worker.halts->key, &run->halt);
        vote.sums[0] += !halted_there && lane->last_event >= run->halt.time;
    }
    cluster_vote(run->options.cluster, &vote, run->crowded);
    return vote.sums[0] > 0;
}

static void drop_effects(OrrRun *run) {
    for (int i = 0; i < run->lane_count; i++) run->lanes[i]->worker.effects.count = 0;
}

/* Windows save no state, so the way back to a halt is from the beginning. The effects are out
 * already. */
static bool replay_to_halt(OrrRun *run) {
    OrrVote outcome;
    int64_t time = 0;
    run_release(run);
    if (!start(run, &outcome)) return false;
    run_guarded(run, admit_injections_again);
    run->limit = run->halt.time - 1;
    run->deadline = INT64_MAX;
    for (run->time = -1; run->time < run->limit;) {
        if (!work(run, run_in_windows, &outcome, &time)) return false;
        run->time = (OrrTime)outcome.maxima[MAX_REACHED] - 1;
        drop_effects(run);
    }
    if (!work(run, run_to_halt, &outcome, &time)) return false;
    drop_effects(run);
    take_stock(run, &outcome);
    run->elapsed += time;
    return true;
}

static void report_progress(OrrRun *run) {
    if (!run->options.on_progress || run->elapsed < run->progress_due) return;
    run->progress_due = run->elapsed + PROGRESS_EVERY / 2;
    OrrProgress progress = {run->time, run->events};
    run->wants_interrupt |= !run->options.on_progress(run->options.user, &progress);
    /* The other ranks hear of it at the end of the next stint. */
    if (!run->options.cluster) run->interrupted = run->wants_interrupt;
}

static Job *engine_for(OrrSync sync) {
    if (sync == ORR_SYNC_SEQUENTIAL) return run_sequentially;
    return sync == ORR_SYNC_BUCKETS ? run_in_windows : run_optimistically;
}

bool run_stint(OrrRun *run, OrrTime limit) {
    int64_t began = wall_clock();
    run_guarded(run, change_plan);
    run_guarded(run, admit_injections);
    int64_t now = wall_clock();
    int64_t time = now - began;
    run->limit = limit;
    run->deadline = now + tuner_stint(&run->tuner);
    OrrVote outcome;
    if (!work(run, engine_for(run->plan.sync), &outcome, &time)) return false;
    run->elapsed += time;
    Bulk bulk = {outcome.sums[SUM_PENDING] / (uint64_t)run_ranks(run), outcome.maxima[MAX_BYTES],
                 (int)outcome.maxima[MAX_PERCENT]};
    tuner_observe(&run->tuner, (Work){outcome.sums[SUM_EVENTS] - run->events, time}, bulk);
    take_stock(run, &outcome);
    if (outcome.sums[SUM_EFFECTS]) deliver_effects(run);
    if (run->halt.time == ORR_NEVER) {
        report_progress(run);
        return true;
    }
    return run->plan.sync != ORR_SYNC_BUCKETS || !has_overshot(run) || replay_to_halt(run);
}

static void halt_first_lane(OrrRun *run) {
    Worker *worker = &run->lanes[0]->worker;
    worker->halts = pool_allocate(&worker->pool, sizeof *worker->halts);
    *worker->halts = (Halt){run->halt};
}

bool run_halt_within_tick(OrrRun *run, Key key) {
    OrrVote outcome;
    bool optimistic = is_optimistic(run->plan.sync);
    run->halt = key;
    run->limit = key.time;
    run->deadline = INT64_MAX;
    run_guarded(run, admit_injections);
    if (optimistic) run_guarded(run, halt_first_lane);
    if (!work(run, optimistic ? run_optimistically : run_to_halt, &outcome, &run->elapsed))
        return false;
    take_stock(run, &outcome);
    key_lower_to(&run->halt, &key);
    run->time = key.time;
    if (outcome.sums[SUM_EFFECTS]) deliver_effects(run);
    return true;
}

void run_release(OrrRun *run) {
    team_dismiss(run);
    budget_destroy(&run->budget);
    budget_init(&run->budget, run->options.memory);
}
