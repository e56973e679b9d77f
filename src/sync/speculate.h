/* Running events that may have to be taken back. */
#ifndef SYNC_SPECULATE_H
#define SYNC_SPECULATE_H

#include "kernel/execute.h"
#include "sync/engine.h"

/* Takes up to `most` events that are due by `until`, and runs them unless they are annulled. It
 * stops short at a halt, and when the history is full. Returns
 * how many it took. */
size_t speculate(Lane *lane, OrrTime until, size_t most);

/* Runs an event unless it is cancelled, and leaves it fit to be run again: a handler may write to
 * the payload that it is given. */
ALWAYS_INLINE void execute_unchanged(Lane *lane, Event *event, Entity *entity) {
    if (UNLIKELY(event_is_cancelled(event))) {
        entity_enter_tick(entity, event->key.time);
        lane->history.traits |= RECORD_UNCOUNTED;
        return;
    }
    if (event->size > 0 && event->kind == EVENT_PLAIN) {
        History *history = &lane->history;
        POOL_RESERVE(&lane->worker.pool, &history->event_copy, event_span(event));
        event_copy(history->event_copy.items, event);
        event = (Event *)(void *)history->event_copy.items;
    }
    execute(&lane->worker, event, entity);
}

#endif
