/* Making speculation final, and collecting what it leaves behind. */
#include "sync/engine.h"
#include "sync/snapshot.h"

typedef enum Release { RELEASE_NONE, RELEASE_MESSAGES, RELEASE_ALL } Release;

static void review_withheld(Lane *lane, Record *record, Release release) {
    Sends sends = record_sends(record);
    for (size_t i = 0; i < sends.count; i++) {
        Event *event = sent_event(sends.items[i]);
        if (!sent_is_copy(sends.items[i]) || !(event->state & STATE_HELD)) continue;
        if (event->kind == EVENT_EFFECT) {
            if (release == RELEASE_ALL) worker_commit_effect(&lane->worker, event);
        } else if (release == RELEASE_NONE) {
            key_lower_to(&lane->history.horizon, &event->key);
        } else {
            release_message(lane, event);
        }
    }
}

static NOINLINE void commit_slowly(Lane *lane, Record *record, uint64_t position) {
    if (record->traits & RECORD_WITHHOLDS) review_withheld(lane, record, RELEASE_ALL);
    if (record->traits & RECORD_KEPT) {
        Entity *entity = worker_entity(&lane->worker, record->event->to);
        keeper_commit(lane, entity->keeper, record, entity->latest == position);
    } else {
        worker_free_event(&lane->worker, record->event);
    }
    record_close(&lane->worker.pool, record);
}

ALWAYS_INLINE bool is_before(const Record *record, const Key *bound) {
    if (LIKELY(record->time != bound->time)) return record->time < bound->time;
    return key_less(&record->event->key, bound);
}

void commit(Lane *lane, const Key *bound) {
    History *history = &lane->history;
    uint64_t head = history->head;
    uint64_t tail = head;
    size_t speculative = 0;
    size_t weight = 0;
    OrrTime last_event = lane->last_event;
    history->horizon = KEY_NEVER;
    for (uint64_t at = history->tail; at < head; at = position_after(history, at)) {
        Record *record = record_at(history, at);
        __builtin_prefetch(record_at(history, at + 8 * (uint64_t)record->length * RECORD_UNIT));
        if (record->state == RECORD_CLOSED) continue;
        if (record->state == RECORD_SPECULATIVE && is_before(record, bound)) {
            bool counted = !(record->traits & RECORD_UNCOUNTED);
            last_event = counted && record->time > last_event ? record->time : last_event;
            if (UNLIKELY(record->traits)) {
                commit_slowly(lane, record, at);
            } else {
                pool_free(&lane->worker.pool, record->event, CACHE_LINE);
                record->state = RECORD_CLOSED;
            }
            continue;
        }
        tail = at < tail ? at : tail;
        if (record->state != RECORD_SPECULATIVE) continue;
        weight += record->weight;
        Release release = speculative++ < history->risk ? RELEASE_MESSAGES : RELEASE_NONE;
        if (record->traits & RECORD_WITHHOLDS) review_withheld(lane, record, release);
    }
    history->tail = tail;
    history->speculative = speculative;
    history->weight = weight * CACHE_LINE;
    lane->last_event = last_event;
    forget_released(lane, bound);
}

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

void history_forget(OrrRun *run) {
    uint64_t latest = 0;
    for (int i = 0; i < run->lane_count; i++) {
        Lane *lane = run->lanes[i];
        if (is_optimistic(run->plan.sync)) history_sweep(lane);
        keepers_free(lane);
        if (lane->history.head > latest) latest = lane->history.head;
    }
    /* An entity's link into its old lane's ring must be stale in any other's. */
    for (int i = 0; i < run->lane_count; i++) {
        run->lanes[i]->history.tail = run->lanes[i]->history.head = latest;
    }
}
