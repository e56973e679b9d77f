/* The two fates of a record: it is rolled back, or it commits. */
#include "sync/speculate.h"

/* Rolling back */

static void discard(Worker *worker, Event *event) { worker_free_event(worker, event); }

static void replay(Lane *lane, Record *from) {
    for (Record *record = from; record; record = record->newer) {
        execute_unchanged(lane, record->event, record->entity);
        lane->profile.coasted++;
        record->entity->keeper->since++;
    }
}

/* Runs the entity's events again from a snapshot on. What they send is under way already. */
static void coast_forward(Lane *lane, Record *from) {
    Worker *worker = &lane->worker;
    uint64_t events = worker->events;
    size_t cancelled = worker->cancelled;
    jmp_buf outer;
    memcpy(outer, worker->on_error, sizeof outer);
    snapshot_restore(lane, from);
    from->entity->keeper->since = 0;
    worker_set_route(worker, discard);
    if (setjmp(worker->on_error) != 0) lane_fail(lane, FAILURE_REPEAT);
    replay(lane, from);
    worker_set_route(worker, route_tentatively);
    memcpy(worker->on_error, outer, sizeof outer);
    worker->events = events;
    worker->cancelled = cancelled;
}

static void withdraw_halt(Worker *worker, const Key *key) {
    for (Halt **link = &worker->halts; *link; link = &(*link)->next) {
        Halt *halt = *link;
        if (!key_equal(&halt->key, key)) continue;
        *link = halt->next;
        pool_free(&worker->pool, halt, sizeof *halt);
        return;
    }
}

static void leave_speculation(History *history, const Record *record) {
    history->speculative--;
    history->speculative_bytes -= record->weight;
}

/* `record` is its entity's latest. */
static void undo(Lane *lane, Record *record) {
    Entity *entity = record->entity;
    Event *event = record->event;
    snapshot_retract(record);
    leave_speculation(&lane->history, record);
    lane->worker.events -= record->counted;
    lane->rolled_back += record->counted;
    lane->history.undone_count++;
    if (record->halted) withdraw_halt(&lane->worker, &event->key);
    entity->latest = record->older;
    record->state = RECORD_UNDONE;
    record->older = entity->undone;
    entity->undone = record;
    event->state = (uint8_t)((event->state & ~STATE_RUN) | STATE_UNDONE);
    pending_push(&lane->worker.pending, event);
}

void roll_back(Lane *lane, Record *first) {
    Entity *entity = first->entity;
    Record *base = first;
    while (base->snapshot == SNAPSHOT_NONE) base = base->older;
    while (entity->latest != first) undo(lane, entity->latest);
    if (base == first) snapshot_restore(lane, first);
    undo(lane, first);
    if (entity->latest) entity->latest->newer = NULL;
    if (base != first) coast_forward(lane, base);
    Keeper *keeper = entity->keeper;
    if (!keeper) return;
    keeper->rollbacks++;
    if (base == first) keeper->since = keeper->interval;
}

void retreat(Lane *lane, const Key *bound) {
    History *history = &lane->history;
    for (size_t i = 0; i < history->log.count; i++) {
        Record *record = history->log.items[i];
        if (record->state != RECORD_SPECULATIVE || key_less(&record->event->key, bound)) continue;
        lane->profile.rollbacks_by_engine++;
        roll_back(lane, record);
    }
    if (bound->time < history->frontier) history->frontier = bound->time;
}

/* Committing */

ALWAYS_INLINE void free_sent_list(Lane *lane, Record *record) {
    if (LIKELY(record->sent_count <= FEW_SENT)) return;
    pool_free(&lane->worker.pool, record->many, record->sent_count * sizeof(Sent));
}

ALWAYS_INLINE void free_record(Lane *lane, Record *record) {
    if (UNLIKELY(record->snapshot == SNAPSHOT_CHANGES)) snapshot_free(lane, record);
    pool_free(&lane->worker.pool, record, record->size);
}

/* Frees a committed record and all older ones of its entity. */
ALWAYS_INLINE void drop_up_to(Lane *lane, Record *record) {
    *(record->newer ? &record->newer->older : &record->entity->latest) = NULL;
    do {
        Record *older = record->older;
        lane->history.committed_bytes -= record->weight;
        worker_free_event(&lane->worker, record->event);
        free_record(lane, record);
        record = older;
    } while (UNLIKELY(record));
}

static NOINLINE void commit_owned(Lane *lane, Event *event) {
    if (event->kind == EVENT_EFFECT) {
        worker_commit_effect(&lane->worker, event);
        return;
    }
    if (event->state & STATE_HELD) release_message(lane, event);
    worker_free_event(&lane->worker, event);
}

/* Whether a later rollback may have to coast through the record. */
static bool is_needed(const History *history, const Record *record) {
    if (record->newer) return record->newer->snapshot == SNAPSHOT_NONE && !record->newer->certain;
    return !record->certain && history->committed_bytes <= history->allowance;
}

ALWAYS_INLINE void commit_record(Lane *lane, Record *record) {
    History *history = &lane->history;
    Sent *sent = record_sent(record);
    for (uint32_t i = 0; i < record->sent_count; i++) {
        if (sent_is_owned(sent[i])) commit_owned(lane, sent_event(sent[i]));
    }
    free_sent_list(lane, record);
    leave_speculation(history, record);
    history->committed_bytes += record->weight;
    if (record->counted && record->time > lane->last_event) lane->last_event = record->time;
    if (LIKELY(!record->entity->keeper) || !is_needed(history, record)) {
        drop_up_to(lane, record);
        return;
    }
    record->state = RECORD_COMMITTED;
    if (record->snapshot != SNAPSHOT_NONE && record->older) drop_up_to(lane, record->older);
}

static void review_held(Lane *lane, Record *record, bool release) {
    Sent *sent = record_sent(record);
    for (uint32_t i = 0; i < record->sent_count; i++) {
        Event *event = sent_event(sent[i]);
        if (!sent_is_owned(sent[i]) || !(event->state & STATE_HELD)) continue;
        if (release) {
            release_message(lane, event);
        } else {
            key_lower_to(&lane->history.horizon, &event->key);
        }
    }
}

ALWAYS_INLINE bool is_before(const Record *record, const Key *bound) {
    if (LIKELY(record->time != bound->time)) return record->time < bound->time;
    return key_less(&record->event->key, bound);
}

void commit(Lane *lane, const Key *bound) {
    History *history = &lane->history;
    Record **log = history->log.items;
    bool any_held = history->horizon.time != ORR_NEVER;
    size_t kept = 0;
    size_t speculative = 0;
    history->horizon = KEY_NEVER;
    for (size_t i = 0, count = history->log.count; i < count; i++) {
        Record *record = log[i];
        if (i + 8 < count) __builtin_prefetch(log[i + 8]);
        if (UNLIKELY(record->state == RECORD_DEAD)) {
            free_sent_list(lane, record);
            free_record(lane, record);
        } else if (UNLIKELY(record->state == RECORD_UNDONE)) {
            log[kept++] = record;
        } else if (is_before(record, bound)) {
            commit_record(lane, record);
        } else {
            if (any_held) review_held(lane, record, speculative++ < history->risk);
            log[kept++] = record;
        }
    }
    history->log.count = kept;
}

/* Between stints */

static bool free_if_dead(void *context, Event *event) {
    Lane *lane = context;
    if (!is_annulled(lane, event) && !event_is_cancelled(event)) return false;
    worker_free_event(&lane->worker, event);
    return true;
}

void history_sweep(Lane *lane) {
    pending_remove_if(&lane->worker.pending, free_if_dead, lane);
    lane->worker.cancelled = 0;
}

void history_forget(Lane *lane) {
    history_sweep(lane);
    for (Keeper *keeper = lane->history.keepers; keeper; keeper = keeper->next) {
        if (keeper->entity->latest) drop_up_to(lane, keeper->entity->latest);
    }
    snapshot_forget_all(lane);
}
