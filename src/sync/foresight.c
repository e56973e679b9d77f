/* Looking ahead. A site with a lookahead of one tick would need a grant for each of its events, and
 * most of them send nothing to the others. So it saves its entities, runs on until something would
 * leave, and puts everything back. */
#include "kernel/effect.h"
#include "sync/snapshot.h"
#include "sync/speculate.h"

enum {
    FEWEST_EVENTS = 64,
    MOST_EVENTS = 1 << 16,
    BYTES_A_NANOSECOND = 4, /* to save and to restore */
    PENDING_COST = 4,
    ENTITY_COST = 20,
    GRANT_COST = 20 * MICROSECOND,

    /* What the look ahead has made itself. The sequential engine has no other use for the bit. */
    STATE_FORESEEN = STATE_HELD,
};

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

static void route_ahead(Worker *worker, Event *event) {
    if (event->kind != EVENT_EFFECT) {
        event->state = STATE_FORESEEN;
        pending_push(&worker->pending, event);
        return;
    }
    OrrEffectKind kind = effect_kind(event);
    lane_of(worker)->run->foresight.found |= kind == ORR_EFFECT_CROSSING || kind == ORR_EFFECT_DATA;
    worker_free_event(worker, event);
}

static void measure_entity(void *size, const Group *group, uint32_t number, Entity *entity) {
    (void)number;
    if (!group->remote) *(size_t *)size += sizeof(size_t) + state_size(entity, group->stride);
}

/* Each state follows its length. */
static void save_entity(void *next, const Group *group, uint32_t number, Entity *entity) {
    (void)number;
    if (group->remote) return;
    unsigned char *head = *(unsigned char **)next;
    unsigned char *end = state_save(head + sizeof(size_t), entity, group->stride);
    memcpy(head, &(size_t){(size_t)(end - head)}, sizeof(size_t));
    *(unsigned char **)next = end;
}

typedef struct Restoring {
    Worker *worker;
    const unsigned char *next;
} Restoring;

static void restore_entity(void *context, const Group *group, uint32_t number, Entity *entity) {
    Restoring *restoring = context;
    (void)number;
    if (group->remote) return;
    size_t length;
    memcpy(&length, restoring->next, sizeof length);
    state_restore(entity, group->stride, restoring->next + sizeof length);
    arena_trim(restoring->worker, entity);
    restoring->next += length;
}

static bool free_if_foreseen(void *worker, Event *event) {
    if (event->state != STATE_FORESEEN) return false;
    worker_free_event(worker, event);
    return true;
}

/* Leaves in `horizon` the time of the event that it has found, or of the first that it left. */
static void run_until_found(Lane *lane, OrrTime limit, size_t most) {
    Worker *worker = &lane->worker;
    Foresight *foresight = &lane->run->foresight;
    while (!foresight->found && !worker->halts) {
        Event *event = foresight->taken.count < most ? pending_pop(&worker->pending, limit) : NULL;
        if (!event) {
            foresight->horizon = pending_first(&worker->pending, ORR_NEVER - 1).time;
            return;
        }
        foresight->taken.items[foresight->taken.count++] = event;
        foresight->horizon = event->key.time;
        execute_unchanged(lane, event, worker_entity(worker, event->to));
    }
}

static void put_back(Lane *lane) {
    Worker *worker = &lane->worker;
    Foresight *foresight = &lane->run->foresight;
    while (worker->halts) {
        Halt *halt = worker->halts;
        worker->halts = halt->next;
        pool_free(&worker->pool, halt, sizeof *halt);
    }
    pending_remove_if(&worker->pending, free_if_foreseen, worker);
    while (foresight->taken.count > 0) {
        Event *event = foresight->taken.items[--foresight->taken.count];
        if (!free_if_foreseen(worker, event)) pending_push(&worker->pending, event);
    }
    world_visit(worker->world, restore_entity, &(Restoring){worker, foresight->states.items});
}

/* The only lane's job. `limit` and the room in `taken` say how far it goes. */
static void look_ahead(Lane *lane) {
    Worker *worker = &lane->worker;
    Foresight *foresight = &lane->run->foresight;
    uint64_t events = worker->events;
    size_t cancelled = worker->cancelled;
    uint64_t most = FEWEST_EVENTS + 2 * (lane->run->events - foresight->events);
    world_visit(worker->world, save_entity, &(unsigned char *){foresight->states.items});
    worker_set_route(worker, route_ahead);
    foresight->found = false;
    if (setjmp(worker->on_error) == 0)
        run_until_found(lane, lane->run->limit, most < MOST_EVENTS ? most : MOST_EVENTS);
    foresight->final = foresight->found || worker->halts;
    put_back(lane);
    worker->events = events;
    worker->cancelled = cancelled;
}

/* Saving may cost as much as the grants that were asked for without it. */
static bool is_worth_it(OrrRun *run) {
    Foresight *foresight = &run->foresight;
    foresight->credit += GRANT_COST;
    int64_t cost = ENTITY_COST * (int64_t)run->model->entity_count +
                   PENDING_COST * (int64_t)pending_count(&run->lanes[0]->worker.pending) +
                   (int64_t)foresight->states.capacity / BYTES_A_NANOSECOND / 2;
    if (cost > foresight->credit) return false;
    size_t size = 0;
    world_visit(&run->world, measure_entity, &size);
    if (size > run->options.memory / 16) return false;
    foresight->credit -= cost;
    return ARRAY_RESERVE(&foresight->states, size) && ARRAY_RESERVE(&foresight->taken, MOST_EVENTS);
}

OrrTime orr_run_horizon(OrrRun *run, OrrTime limit) {
    Foresight *foresight = &run->foresight;
    OrrTime next = orr_run_next_time(run);
    if (foresight->horizon > next || (foresight->horizon == next && foresight->final))
        return foresight->horizon;
    bool alone = run->plan.sync == ORR_SYNC_SEQUENTIAL && !run->options.cluster;
    if (next > limit || !alone || run->model->irreversible || orr_run_has_ended(run) ||
        !is_worth_it(run))
        return next;
    run->empty = run->empty && !has_injections(run);
    run_guarded(run, admit_injections);
    run->limit = limit < run->model->until ? limit : run->model->until;
    if (!run->failure) team_run(run, look_ahead);
    if (!run_agree(run, &(int64_t){0})) return next;

    /* A look that has passed many events has saved as many grants. */
    uint64_t passed = run->events - foresight->events;
    foresight->credit +=
        GRANT_COST * (int64_t)(passed < FEWEST_EVENTS ? passed : FEWEST_EVENTS) / 4;
    foresight->events = run->events;
    return foresight->horizon > next ? foresight->horizon : next;
}
