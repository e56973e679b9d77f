/* The engines that never guess: one lane alone, and Fixed Time Buckets, in which every lane runs a
 * window no longer than the lookahead and then all exchange their messages. They share one loop. */
#include "kernel/execute.h"
#include "sync/engine.h"

enum { SWEEP_AT_LEAST = 256, LONG_WINDOW = 10 * MILLISECOND };

/* What the loop may count on. The compiler makes a copy of it for each. A model's only entity
 * has been the running one since its start. */
typedef enum Shape { ONE_ENTITY, FEW_EVENTS, MANY_EVENTS, MANY_LARGE_ENTITIES } Shape;

/* Runs events up to `limit` while the countdown lasts; returns whether none is left. */
ALWAYS_INLINE bool run_events(Worker *worker, OrrTime limit, Shape shape) {
    Entity *only = worker->entity;
    while (worker->countdown > 0) {
        Event *event = pending_pop(&worker->pending, limit);
        if (UNLIKELY(!event)) return true;
        worker->countdown--;
        if (shape >= MANY_EVENTS) prefetch_ahead(worker);
        if (shape == MANY_LARGE_ENTITIES) prefetch_for_types(worker);
        if (UNLIKELY(event_is_cancelled(event))) {
            worker->cancelled -= worker->cancelled > 0;
        } else if (shape == ONE_ENTITY) {
            execute_here(worker, event, only);
        } else {
            execute(worker, event, worker_entity(worker, event->to));
        }
        worker_free_event(worker, event);
    }
    return false;
}

static NOINLINE bool run_large_entities(Worker *worker, OrrTime limit) {
    return run_events(worker, limit, MANY_LARGE_ENTITIES);
}

static NOINLINE bool run_some_events(Worker *worker, OrrTime limit) {
    if (worker->world->model->prefetches) return run_large_entities(worker, limit);
    if (pending_count(&worker->pending) > PENDING_LOOKAHEAD)
        return run_events(worker, limit, MANY_EVENTS);
    if (worker->world->model->entity_count > 1 || worker->profile)
        return run_events(worker, limit, FEW_EVENTS);
    return run_events(worker, limit, ONE_ENTITY);
}

/* Runs all events up to `limit`, or to a halt. If it may, the lane lowers the limit to the tick
 * that it is in when it wants a pause. Returns the limit. */
static OrrTime run_until(Lane *lane, OrrTime limit, bool may_pause) {
    Worker *worker = &lane->worker;
    while (!worker->halts) {
        worker->certain_until = worker->profile ? -1 : limit;
        if (run_some_events(worker, limit)) break;
        if (!lane->watch.timing && worker_needs_sweep(worker, SWEEP_AT_LEAST)) worker_sweep(worker);
        lane_look_up(lane);
        if (may_pause && lane->wants_pause && worker->sim.now > lane->run->time)
            limit = worker->sim.now;
    }
    return limit;
}

static void run_span(Lane *lane, OrrTime limit, bool may_pause) {
    Worker *worker = &lane->worker;
    worker->sim.now = lane->last_event;
    lane->watch.timing = false;
    lane->reached = limit;
    if (setjmp(worker->on_error) == 0) lane->reached = run_until(lane, lane->reached, may_pause);
    worker->certain_until = -1;
    lane->last_event = worker->sim.now;
}

void run_sequentially(Lane *lane) {
    worker_set_route(&lane->worker, NULL);
    run_span(lane, lane->run->limit, true);
}

static void route_at_once(Worker *worker, Event *event) {
    Lane *lane = lane_of(worker);
    if (UNLIKELY(event->kind == EVENT_EFFECT)) {
        worker_commit_effect(worker, event);
        return;
    }
    int owner = owner_of(lane->owners, event->to.entity);
    if (owner == lane->number) {
        pending_push(&worker->pending, event);
        return;
    }
    lane->profile.messages++;
    post_send(lane, &lane->post, owner, event);
    if (UNLIKELY(event->large)) {
        worker_free_event(worker, event);
    } else {
        pool_set_aside(&worker->pool, event);
    }
}

static void accept(Lane *lane, const Event *event) {
    Worker *worker = &lane->worker;
    Event *copy = event->large ? worker_copy_event(worker, event)
                               : memcpy(pool_take_back(&worker->pool), event, CACHE_LINE);
    pending_push(&worker->pending, copy);
}

static void call_if_own(void *context, const Group *group, uint32_t number, Entity *entity) {
    Lane *lane = context;
    (void)entity;
    if (owner_of(lane->owners, number) != lane->number) return;
    bool starting = lane->run->job == start_entities;
    (starting ? worker_start_entity : worker_finish_entity)(&lane->worker, group, number);
}

void start_entities(Lane *lane) {
    bool alone = lane->run->plan.sync == ORR_SYNC_SEQUENTIAL;
    worker_set_route(&lane->worker, alone ? NULL : route_at_once);
    world_visit(&lane->run->world, call_if_own, lane);
    lane->reached = -1;
    if (!alone) post_close(lane, accept);
}

void finish_entities(Lane *lane) {
    lane->post.closing = true;
    lane->worker.halts = NULL;
    lane->worker.sim.now = lane->run->time;
    lane->worker.route = lane->worker.engine_route = worker_keep_only_effects;
    world_visit(&lane->run->world, call_if_own, lane);
}

/* A window may be shorter than the lookahead, and is where it would take too long to interrupt. */
static OrrTime next_window(OrrTime window, OrrTime lookahead, int64_t round_time) {
    if (round_time > LONG_WINDOW) return window - window / 2;
    if (round_time > LONG_WINDOW / 8) return window;
    return window > lookahead / 2 ? lookahead : 2 * window;
}

static OrrVote vote_on_window(Lane *lane, OrrTime horizon, int64_t round_time) {
    Worker *worker = &lane->worker;
    OrrVote vote = {.maxima = {[VOTE_ROUND_TIME] = (uint64_t)round_time,
                               [VOTE_LAST_EVENT] = (uint64_t)lane->last_event}};
    Key least = worker->halts ? KEY_NEVER : pending_first(&worker->pending, horizon);
    key_lower_to(&least, &lane->post.least_sent);
    lane->post.least_sent = KEY_NEVER;
    vote_set_key(&vote, VOTE_LEAST, &least);
    vote_set_key(&vote, VOTE_HALT, worker->halts ? &worker->halts->key : &KEY_NEVER);
    post_vote(lane, &vote, accept, NULL);
    return vote;
}

/* A lane that wants a pause leaves its window at once. All then catch up with the one that is
 * furthest, or with a halt. */
void run_in_windows(Lane *lane) {
    OrrRun *run = lane->run;
    OrrTime window = run->reach.window;
    OrrTime limit = run->limit;
    OrrTime end = run->time;
    int64_t round_time = LONG_WINDOW / 2;
    bool pausing = false;
    worker_set_route(&lane->worker, route_at_once);
    for (;;) {
        OrrVote vote = vote_on_window(lane, time_after(end + 1, window - 1), round_time);
        OrrTime start = vote_key(&vote, VOTE_LEAST).time;
        OrrTime furthest = (OrrTime)vote.maxima[VOTE_LAST_EVENT];
        OrrTime halt = vote_key(&vote, VOTE_HALT).time;
        if (halt != ORR_NEVER) {
            limit = halt;
            pausing = true;
        } else if (!pausing && vote.maxima[VOTE_ALARM] == ALARM_PAUSE && furthest > run->time &&
                   start <= limit) {
            limit = furthest;
            pausing = true;
        }
        if (start > limit) break;
        window = next_window(window, run->model->lookahead, (int64_t)vote.maxima[VOTE_ROUND_TIME]);
        end = time_after(start, window - 1) < limit ? start + window - 1 : limit;
        int64_t began = wall_clock();
        run_span(lane, end, !pausing);
        int64_t now = wall_clock();
        round_time = now - began;
        lane->wants_pause |= now > run->deadline;
        lane->profile.rounds += lane->number == 0;
    }
    lane->reached = limit;
    post_close(lane, accept);
    if (lane == run->lanes[0]) run->reach.window = window;
}

static void run_to_key(Worker *worker, const Key *last) {
    for (;;) {
        Key first = pending_first(&worker->pending, last->time);
        if (worker->halts || key_less(last, &first)) return;
        Event *event = pending_pop(&worker->pending, last->time);
        if (!event_is_cancelled(event)) execute(worker, event, worker_entity(worker, event->to));
        worker_free_event(worker, event);
    }
}

/* Windows need a lookahead, so nothing that is sent now can be due by the halt. */
void run_to_halt(Lane *lane) {
    bool alone = lane->run->plan.sync == ORR_SYNC_SEQUENTIAL;
    worker_set_route(&lane->worker, alone ? NULL : route_at_once);
    if (setjmp(lane->worker.on_error) == 0) run_to_key(&lane->worker, &lane->run->halt);
    if (!alone) post_close(lane, accept);
}
