#include "sync/speculate.h"

#include "base/hash.h"

static NOINLINE void drop_annulled(Lane *lane, Event *event, Entity *entity) {
    if (event->state & STATE_UNDONE) cancel_undone(lane, take_undone(entity, event));
    worker_free_event(&lane->worker, event);
    lane->worker.cancelled -= lane->worker.cancelled > 0;
}

static NOINLINE void make_way_for_straggler(Lane *lane, const Event *event, Entity *entity) {
    Record *first = entity->latest;
    while (first->older && key_less(&event->key, &first->older->event->key)) first = first->older;
    lane->profile.rollbacks_by_straggler++;
    roll_back(lane, first);
}

static NOINLINE void recall_sends(History *history, Event *event, Entity *entity) {
    history->undone = take_undone(entity, event);
    history->doubtful = record_sent(history->undone);
    history->doubtful_end = history->doubtful + history->undone->sent_count;
}

ALWAYS_INLINE void open_record(Lane *lane, Record *record, Event *event, Entity *entity) {
    History *history = &lane->history;
    if (UNLIKELY(event->state & STATE_UNDONE)) recall_sends(history, event, entity);
    event->state |= STATE_RUN;
    record->event = event;
    record->entity = entity;
    record->time = event->key.time;
    record->state = RECORD_SPECULATIVE;
    record->older = entity->latest;
    record->newer = NULL;
    if (entity->latest) entity->latest->newer = record;
    entity->latest = record;
    POOL_PUSH(&lane->worker.pool, &history->log, record);
    history->running = record;
    history->events_before = lane->worker.events;
    history->speculative++;
    history->executed++;
    history->frontier = record->time > history->frontier ? record->time : history->frontier;
}

/* Undoes one to three of the entity's events, a quarter of the time. */
static NOINLINE void force_rollback(Lane *lane, Record *record) {
    History *history = &lane->history;
    history->chance = hash_word(history->chance + 1);
    if (history->chance % 4 != 0 || record->certain) return;
    for (uint64_t more = history->chance / 4 % 3; more > 0; more--) {
        Record *older = record->older;
        if (!older || older->state != RECORD_SPECULATIVE || older->certain) break;
        record = older;
    }
    lane->profile.rollbacks_by_engine++;
    uint64_t undone_count = history->undone_count;
    roll_back(lane, record);
    history->executed -= history->undone_count - undone_count;
    history->undone_count = undone_count;
}

ALWAYS_INLINE void close_record(Lane *lane) {
    History *history = &lane->history;
    Worker *worker = &lane->worker;
    Record *record = history->running;
    size_t count = history->sent.count;
    record->sent_count = (uint32_t)count;
    if (LIKELY(count <= FEW_SENT)) {
        record->few[0] = history->sent.items[0];
        record->few[1] = history->sent.items[1];
    } else {
        record->many = memcpy(pool_allocate(&worker->pool, count * sizeof(Sent)),
                              history->sent.items, count * sizeof(Sent));
    }
    record->counted = worker->events != history->events_before;
    record->halted = worker->halts && key_equal(&worker->halts->key, &record->event->key);
    record->weight += history->sent_bytes;
    history->speculative_bytes += record->weight;
    history->round_bytes += record->weight;
    history->sent.count = 0;
    history->sent_bytes = 0;
    if (UNLIKELY(history->undone)) {
        Record *undone = history->undone;
        history->undone = NULL;
        cancel_undone(lane, undone);
    }
    if (UNLIKELY(history->may_force)) force_rollback(lane, record);
}

/* Nothing can come before the event at GVT, once all that was sent before the vote has arrived. */
static bool is_at_gvt(const History *history, const Event *event) {
    return !key_less(&history->gvt, &event->key);
}

/* Nothing after a halt can commit, so the lane waits for that to commit or be rolled back. */
ALWAYS_INLINE bool must_wait(const Lane *lane, const Event *event) {
    const Halt *halt = lane->worker.halts;
    if (UNLIKELY(halt) && !key_less(&event->key, &halt->key)) return true;
    return UNLIKELY(history_is_full(&lane->history)) && !is_at_gvt(&lane->history, event);
}

/* False if the event has to stay pending. */
ALWAYS_INLINE bool take(Lane *lane, Event *event) {
    Worker *worker = &lane->worker;
    Entity *entity = worker_entity(worker, event->to);
    if (UNLIKELY(event->state & (STATE_ANNULLED | STATE_FOREIGN)) && is_annulled(lane, event)) {
        drop_annulled(lane, event, entity);
        return true;
    }
    if (must_wait(lane, event)) return false;
    const Record *latest = entity->latest;
    if (latest && UNLIKELY(event->key.time <= latest->time) &&
        key_less(&event->key, &latest->event->key)) {
        make_way_for_straggler(lane, event, entity);
    }
    Record *record = snapshot_take(lane, entity, worker->handlers[event->to.handler].stride);
    if (UNLIKELY(!record)) {
        if (!is_at_gvt(&lane->history, event)) return false;
        record = snapshot_do_without(lane);
    }
    open_record(lane, record, event, entity);
    execute_unchanged(lane, event, entity);
    close_record(lane);
    return true;
}

static NOINLINE size_t take_events(Lane *lane, OrrTime until, size_t most) {
    Worker *worker = &lane->worker;
    size_t taken = 0;
    for (; taken < most; taken++) {
        if (UNLIKELY(worker->countdown <= 0)) lane_look_up(lane);
        Event *event = pending_pop(&worker->pending, until);
        if (!event) break;
        prefetch_ahead(worker);
        if (!take(lane, event)) {
            pending_push(&worker->pending, event);
            break;
        }
        worker->countdown--;
    }
    return taken;
}

size_t speculate(Lane *lane, OrrTime until, size_t most) {
    if (setjmp(lane->worker.on_error) != 0) {
        close_record(lane);
        return 1;
    }
    size_t taken = take_events(lane, until, most);
    /* The timing of one event must not take in what the lane does before its next. */
    if (lane->watch.timing && lane->worker.countdown <= 0) lane_look_up(lane);
    lane->watch.timing = false;
    return taken;
}
