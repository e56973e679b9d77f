/* The critical path: an event's depth is one more than that of its cause or of its entity's
 * previous event, whichever is greater. Depths are entity state, so speculation leaves no mark on
 * them. */
#include "kernel/execute.h"

void trace_event(Worker *worker, const Event *event) {
    Arena *arena = worker_arena(worker);
    uint64_t cause = 0;
    if (event->traced) memcpy(&cause, event->payload + event->size, sizeof cause);
    if (cause > arena->depth) arena->depth = cause;
    arena->depth += event->kind != EVENT_SETTLE;
    arena->events += event->kind != EVENT_SETTLE;
}

void trace_and_route(Worker *worker, Event *event) {
    uint64_t depth = worker_arena(worker)->depth;
    size_t bytes = event_bytes(event);
    Event *traced = memcpy(pool_allocate(&worker->pool, bytes + sizeof depth), event, bytes);
    worker_free_event(worker, event);
    traced->traced = true;
    traced->large = event_bytes(traced) > CACHE_LINE;
    memcpy(traced->payload + traced->size, &depth, sizeof depth);
    worker_hand_to_engine(worker, traced);
}
