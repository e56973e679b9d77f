/* Running events that may have to be taken back. */
#ifndef SYNC_SPECULATE_H
#define SYNC_SPECULATE_H

#include "kernel/execute.h"
#include "sync/engine.h"

/* How many speculative records a lane may have. */
enum { MOST_SPECULATIVE = 4096 };

static inline bool history_is_full(const History *history) {
    return history->speculative >= MOST_SPECULATIVE ||
           history->speculative_bytes >= history->allowance;
}

/* Takes up to `most` events that are due by `until`, and runs them unless they are annulled. It
 * stops short at a halt and when the history is full, but never before the event at GVT. Returns
 * how many it took. */
size_t speculate(Lane *lane, OrrTime until, size_t most);

/* Runs an event unless it is cancelled, and leaves it fit to be run again: a handler may write to
 * the payload that it is given. */
ALWAYS_INLINE void execute_unchanged(Lane *lane, Event *event, Entity *entity) {
    if (UNLIKELY(event_is_cancelled(event))) return;
    if (event->kind == EVENT_PLAIN && event->size > 0) {
        History *history = &lane->history;
        POOL_RESERVE(&lane->worker.pool, &history->event_copy, event_span(event));
        event_copy(history->event_copy.items, event);
        event = (Event *)(void *)history->event_copy.items;
    }
    execute(&lane->worker, event, entity);
}

#endif
