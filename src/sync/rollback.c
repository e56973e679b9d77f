/* Going back: undoing records, restoring a state, and coasting forward from an older one. */
#include "sync/snapshot.h"
#include "sync/speculate.h"

static void discard(Worker *worker, Event *event) { worker_free_event(worker, event); }

static void coast_through(Lane *lane, Keeper *keeper, Event *event) {
    execute_unchanged(lane, event, keeper->entity);
    lane->profile.coasted++;
    keeper->since++;
}

/* From the latest snapshot, in a speculative record or else the keeper, up to the latest record. */
static void restore_and_replay(Lane *lane, Keeper *keeper) {
    History *history = &lane->history;
    const Snapshot *snapshot = NULL;
    Record *record = speculative_record(history, keeper->entity->latest);
    for (; record && !snapshot && !(record->traits & RECORD_CERTAIN);
         record = speculative_record(history, record->older)) {
        POOL_PUSH(&lane->worker.pool, &history->chain, record);
        snapshot = *record_snapshot(record);
    }
    keeper_restore(keeper, snapshot ? snapshot : keeper->base);
    keeper->since = 0;
    for (size_t i = 0; !snapshot && i < keeper->passed.count; i++) {
        coast_through(lane, keeper, keeper->passed.items[i]);
    }
    while (history->chain.count > 0) {
        coast_through(lane, keeper, history->chain.items[--history->chain.count]->event);
    }
}

/* What the events send when they run again is under way already, and they are counted already. */
static void coast_forward(Lane *lane, Keeper *keeper) {
    Worker *worker = &lane->worker;
    uint64_t events = worker->events;
    size_t cancelled = worker->cancelled;
    jmp_buf outer;
    memcpy(outer, worker->on_error, sizeof outer);
    worker_set_route(worker, discard);
    if (setjmp(worker->on_error) != 0) lane_fail(lane, FAILURE_REPEAT);
    restore_and_replay(lane, keeper);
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

/* Undoes the entity's latest record, but leaves its state as it is. */
static void undo_latest(Lane *lane, Entity *entity) {
    History *history = &lane->history;
    Record *record = record_at(history, entity->latest);
    Event *event = record->event;
    bool counted = !(record->traits & RECORD_UNCOUNTED);
    if (record->traits & RECORD_KEPT) snapshot_retract(lane, *record_snapshot(record));
    if (record->traits & RECORD_HALTED) withdraw_halt(&lane->worker, &event->key);
    history->speculative--;
    history->weight -= (size_t)record->weight * CACHE_LINE;
    history->undone_count++;
    lane->worker.events -= counted;
    lane->rolled_back += counted;
    entity->latest = record->older;
    record->state = RECORD_UNDONE;
    record->next_undone = entity->undone;
    entity->undone = record;
    event->state = (uint8_t)((event->state & ~STATE_RUN) | STATE_UNDONE);
    pending_push(&lane->worker.pending, event);
}

void roll_back(Lane *lane, Record *first) {
    OrrPort port = first->event->to;
    Entity *entity = worker_entity(&lane->worker, port);
    Keeper *keeper = entity->keeper;
    int64_t began = keeper ? wall_clock() : 0;
    while (record_at(&lane->history, entity->latest) != first) undo_latest(lane, entity);
    bool kept = first->traits & RECORD_KEPT;
    bool saved = !kept || *record_snapshot(first);
    if (!kept) state_restore(entity, lane->worker.handlers[port.handler].stride, first->saved);
    if (kept && saved) keeper_restore(keeper, *record_snapshot(first));
    undo_latest(lane, entity);
    if (keeper && !saved) coast_forward(lane, keeper);
    arena_trim(&lane->worker, entity);
    if (!keeper) return;
    keeper->rollbacks++;
    if (saved) keeper->interval = 0;
    if (!lane->run->options.force_rollbacks) lane->history.restoring_time += wall_clock() - began;
}

void retreat(Lane *lane, const Key *bound) {
    History *history = &lane->history;
    for (uint64_t at = history->tail; at < history->head; at = position_after(history, at)) {
        Record *record = record_at(history, at);
        if (record->state != RECORD_SPECULATIVE || key_less(&record->event->key, bound)) continue;
        lane->profile.rollbacks_by_engine++;
        roll_back(lane, record);
    }
    for (uint64_t at = history->tail; at < history->head; at = position_after(history, at)) {
        Record *record = record_at(history, at);
        if (record->state != RECORD_UNDONE) continue;
        worker_entity(&lane->worker, record->event->to)->undone = NULL;
        record->event->state &= (uint8_t)~STATE_UNDONE;
        cancel_undone(lane, record);
    }
}
