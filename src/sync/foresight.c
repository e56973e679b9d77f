/* Looking ahead. A site with a lookahead of one tick would need a grant for each of its events, and
 * most of them send nothing to the others. So it runs on until something that it would send is
 * due, and puts everything back. It saves only the entities that it touches, so a look costs the
 * same in a site of any size. */
#include "base/clock.h"
#include "base/least.h"
#include "kernel/crossing.h"
#include "kernel/effect.h"
#include "sync/snapshot.h"
#include "sync/speculate.h"

#include <orrery/site.h>

#include <stdlib.h>

enum {
    FEWEST_EVENTS = 64,
    MOST_EVENTS = 1 << 16,
    EVENTS_WORTH_A_GRANT = 256,
    BYTES_A_NANOSECOND = 4, /* to save and to restore */
    SWEEP_COST = 20,        /* of a pending event, after speculation */
    GRANT_COST = 20 * MICROSECOND,
    MOST_CREDIT = 100 * MILLISECOND,
};

/* It precedes the entity's state. */
typedef struct Saved {
    Entity *entity;
    size_t stride;
    size_t length; /* of both */
} Saved;

OrrTime orr_run_next_time(OrrRun *run) {
    run_announce(run, (Call){CALL_NEXT_TIME});
    if (!run_is_sound(run)) return ORR_NEVER;
    OrrTime next = first_injection(run);
    for (int i = 0; i < run->lane_count && !run->empty; i++) {
        Pending *pending = &run->lanes[i]->worker.pending;
        OrrTime first = pending_first(pending, ORR_NEVER - 1).time;
        if (first < next) next = first;
    }
    OrrVote vote = {.keys[0][0] = (uint64_t)next};
    cluster_vote(run->options.cluster, &vote, run->crowded);
    next = (OrrTime)vote.keys[0][0];
    return next > run->time ? next : run->time + 1;
}

/* The events after a send may run before it leaves, if it still leaves a lookahead early. */
static void route_ahead(Worker *worker, Event *event) {
    Lane *lane = lane_of(worker);
    if (event->kind != EVENT_EFFECT) {
        pending_push(lane->foreseen, event);
        return;
    }
    OrrTime *horizon = &lane->run->foresight.horizon;
    OrrEffectKind kind = effect_kind(event);
    if (kind == ORR_EFFECT_DATA) *horizon = least_of(*horizon, worker->sim.now);
    if (kind == ORR_EFFECT_CROSSING) {
        const OrrCrossing *crossing = (const void *)effect_data(event);
        OrrTime latest = crossing->key.time - crossing_lookahead(lane->run->model);
        *horizon = least_of(*horizon, latest > worker->sim.now ? latest : worker->sim.now);
    }
    worker_free_event(worker, event);
}

/* False if there is no room. */
static bool save_target(Lane *lane, OrrPort to) {
    Foresight *foresight = &lane->run->foresight;
    if (foresight->saved_in[to.entity] == foresight->looks) return true;
    Saved saved = {worker_entity(&lane->worker, to),
                   lane->worker.handlers[to.handler].component->group->stride};
    size_t most = sizeof saved + state_size(saved.entity, saved.stride);
    if (foresight->states.count + most > lane->run->options.memory / 16 ||
        !ARRAY_RESERVE(&foresight->states, most))
        return false;
    unsigned char *head = foresight->states.items + foresight->states.count;
    saved.length = (size_t)(state_save(head + sizeof saved, saved.entity, saved.stride) - head);
    memcpy(head, &saved, sizeof saved);
    foresight->states.count += saved.length;
    foresight->saved_in[to.entity] = foresight->looks;
    return true;
}

/* Of all lanes' sets and the look's own, the one with the first event. */
static Pending *first_set(const Lane *lane, Key *first) {
    Pending *set = lane->foreseen;
    *first = pending_first(set, ORR_NEVER - 1);
    for (int i = 0; i < lane->run->plan.lanes; i++) {
        Pending *other = &lane->run->lanes[i]->worker.pending;
        Key key = pending_first(other, ORR_NEVER - 1);
        if (!key_less(&key, first)) continue;
        *first = key;
        set = other;
    }
    return set;
}

/* It gives up where events lie so densely that the grants would cost less. */
static void run_to_horizon(Lane *lane, int64_t most) {
    Worker *worker = &lane->worker;
    Foresight *foresight = &lane->run->foresight;
    int64_t affordable = 0;
    for (OrrTime reached = -1;;) {
        Key first;
        Pending *set = first_set(lane, &first);
        if (first.time >= foresight->horizon || worker->halts) return;
        if (first.time > reached) {
            reached = orr_time_after(first.time, foresight->stride);
            affordable = least_of(affordable + EVENTS_WORTH_A_GRANT, most);
        }
        bool goes_on =
            first.time <= lane->run->limit && (int64_t)foresight->taken.count < affordable;
        Event *event = goes_on ? pending_pop(set, first.time) : NULL;
        if (event) foresight->taken.items[foresight->taken.count++] = (Taken){event, set};
        if (!event || !save_target(lane, event->to)) {
            foresight->horizon = first.time;
            foresight->final = false;
            return;
        }
        if (!event_is_cancelled(event)) foresight->last_event = first.time;
        execute_unchanged(lane, event, worker_entity(worker, event->to));
    }
}

static bool free_event(void *worker, Event *event) {
    worker_free_event(worker, event);
    return true;
}

static void put_back(Lane *lane) {
    Worker *worker = &lane->worker;
    Foresight *foresight = &lane->run->foresight;
    while (worker->halts) {
        Halt *halt = worker->halts;
        worker->halts = halt->next;
        foresight->horizon = least_of(foresight->horizon, halt->key.time);
        pool_free(&worker->pool, halt, sizeof *halt);
    }
    pending_remove_if(lane->foreseen, free_event, worker);
    while (foresight->taken.count > 0) {
        Taken taken = foresight->taken.items[--foresight->taken.count];
        if (taken.set == lane->foreseen) {
            worker_free_event(worker, taken.event);
        } else {
            pending_push(taken.set, taken.event);
        }
    }
    Saved saved;
    for (size_t at = 0; at < foresight->states.count; at += saved.length) {
        memcpy(&saved, foresight->states.items + at, sizeof saved);
        state_restore(saved.entity, saved.stride, foresight->states.items + at + sizeof saved);
        arena_trim(worker, saved.entity);
    }
}

/* The first lane runs the events of all. */
static void look_ahead(Lane *lane) {
    Worker *worker = &lane->worker;
    Foresight *foresight = &lane->run->foresight;
    if (!lane->foreseen) {
        lane->foreseen = memset(pool_allocate(&worker->pool, sizeof(Pending)), 0, sizeof(Pending));
        pending_init(lane->foreseen, &worker->pool);
    }
    uint64_t events = worker->events;
    size_t cancelled = worker->cancelled;
    int64_t most = FEWEST_EVENTS + 2 * (int64_t)(lane->run->events - foresight->events);
    worker_set_route(worker, route_ahead);
    foresight->looks++;
    foresight->states.count = 0;
    foresight->horizon = ORR_NEVER;
    foresight->last_event = 0;
    foresight->final = true;
    if (setjmp(worker->on_error) == 0) run_to_horizon(lane, least_of(most, MOST_EVENTS));
    put_back(lane);

    /* Only an event shows that a run without `until` lasts so long. */
    if (lane->run->model->until == ORR_NEVER && foresight->horizon != ORR_NEVER)
        foresight->horizon = least_of(foresight->horizon, foresight->last_event);
    worker->events = events;
    worker->cancelled = cancelled;
}

/* Saving may cost as much as the grants that were asked for without it. After speculation, the
 * pending events must first be rid of those in doubt. */
static bool is_worth_it(OrrRun *run) {
    Foresight *foresight = &run->foresight;
    foresight->credit += GRANT_COST;
    int64_t cost = 0;
    for (int i = 0; is_optimistic(run->plan.sync) && i < run->plan.lanes; i++)
        cost += SWEEP_COST * (int64_t)pending_count(&run->lanes[i]->worker.pending);
    if (cost > foresight->credit) return false;
    foresight->credit -= cost;
    if (!foresight->saved_in)
        foresight->saved_in = calloc(run->model->entity_count, sizeof(uint64_t));
    return foresight->saved_in && ARRAY_RESERVE(&foresight->taken, MOST_EVENTS);
}

OrrTime orr_run_horizon(OrrRun *run, OrrTime limit, OrrTime stride) {
    Foresight *foresight = &run->foresight;
    OrrTime next = orr_run_next_time(run);
    if (foresight->horizon > next || (foresight->horizon == next && foresight->final))
        return foresight->horizon;
    if (next > limit || run->options.cluster || run->model->irreversible ||
        orr_run_has_ended(run) || !is_worth_it(run))
        return next;
    run->empty = run->empty && !has_injections(run);
    run_guarded(run, admit_injections);
    if (is_optimistic(run->plan.sync)) run_guarded(run, history_forget);
    run->limit = least_of(limit, run->model->until);
    foresight->stride = stride;
    if (!run->failure) team_run_alone(run, look_ahead);
    if (!run_agree(run, &(int64_t){0})) return next;

    /* A look that has passed many events has saved as many grants. */
    int64_t saved = GRANT_COST * least_of((int64_t)(run->events - foresight->events), MOST_EVENTS);
    int64_t spent = (int64_t)foresight->states.count / BYTES_A_NANOSECOND;
    foresight->credit = least_of(foresight->credit + saved - spent, MOST_CREDIT);
    foresight->events = run->events;
    return foresight->horizon > next ? foresight->horizon : next;
}

void foresight_free(Foresight *foresight) {
    free(foresight->states.items);
    free(foresight->taken.items);
    free(foresight->saved_in);
}
