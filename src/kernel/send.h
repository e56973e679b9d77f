/* Making new events, for the kernel's own calls: sends, timers, processes and effects. */
#ifndef KERNEL_SEND_H
#define KERNEL_SEND_H

#include "kernel/worker.h"

#define DEFAULT_ORDER ORDER_OF(ORR_PRIORITY_DEFAULT)

_Noreturn void fail_port(Worker *worker, OrrPort to, const char *use);
_Noreturn void fail_delay(Worker *worker, OrrPort to, OrrTime delay);
_Noreturn void fail_loop(Worker *worker);
void check_odd_size(Worker *worker, const Handler *handler, size_t size);
uint32_t order_of_priority(Worker *worker, int priority);
void note_due_while_settling(Worker *worker, uint32_t order);

ALWAYS_INLINE uint32_t order_after_cause(Worker *worker, uint32_t order, bool to_self) {
    uint32_t cause = worker->event->key.order;
    uint32_t step = (cause & STEP_MASK) + 1;
    if (UNLIKELY(step >= STEP_LIMIT)) fail_loop(worker);
    order = (order > cause ? order : cause & ~STEP_MASK) | step;
    /* Its priority no longer puts such an event before the entity's settling. */
    if (UNLIKELY(order >= ORDER_OF(PRIORITY_SETTLE) && to_self))
        note_due_while_settling(worker, order);
    return order;
}

ALWAYS_INLINE const Handler *checked_handler(Worker *worker, OrrPort to) {
    if (UNLIKELY(to.handler >= worker->handler_count)) fail_port(worker, to, NULL);
    const Handler *handler = &worker->handlers[to.handler];
    if (UNLIKELY(to.entity - handler->first >= handler->count || !handler->run)) {
        fail_port(worker, to, NULL);
    }
    return handler;
}

/* For what an entity can do only to itself; `use` names it for the error. */
ALWAYS_INLINE const Handler *own_handler(Worker *worker, OrrPort to, const char *use) {
    const Handler *handler = checked_handler(worker, to);
    if (UNLIKELY(to.entity != worker->sim.entity)) fail_port(worker, to, use);
    return handler;
}

ALWAYS_INLINE void check_size(Worker *worker, const Handler *handler, size_t size) {
    if (UNLIKELY(size != handler->size || size > PAYLOAD_LIMIT)) {
        check_odd_size(worker, handler, size);
    }
}

/* Whether a send meets none of the cases in which the functions below call another that returns. A
 * caller that hands all other sends to a second copy of itself needs no stack frame. */
ALWAYS_INLINE bool is_usual_send(const Worker *worker, OrrTime delay) {
    return delay > 0 && delay < ORR_NEVER - worker->sim.now && pool_has_line(&worker->pool);
}

/* Uses up a number of the running entity's sequence. */
ALWAYS_INLINE Key take_key(Worker *worker, OrrTime delay, uint32_t order) {
    Entity *entity = worker->entity;
    return (Key){.time = worker->sim.now + delay,
                 .sender = entity->identity,
                 .sent_at = worker->sim.now,
                 .order_and_count = (uint64_t)entity->sent++ << 32 | order};
}

/* Checks a delay, and returns the order of the send. `order` is that of its priority. */
ALWAYS_INLINE uint32_t checked_order(Worker *worker, OrrPort to, OrrTime delay, uint32_t order) {
    /* Arithmetic rather than a branch: who gets the event is often a matter of chance. */
    OrrTime least = worker->lookahead & -(OrrTime)(to.entity != worker->sim.entity);
    if (UNLIKELY(delay < least || delay >= ORR_NEVER - worker->sim.now))
        fail_delay(worker, to, delay);
    if (LIKELY(delay > 0)) return order;
    return order_after_cause(worker, order, to.entity == worker->sim.entity);
}

ALWAYS_INLINE Key next_key(Worker *worker, OrrPort to, OrrTime delay, uint32_t order) {
    return take_key(worker, delay, checked_order(worker, to, delay, order));
}

/* Most payloads are too short to be worth a call. */
ALWAYS_INLINE void copy_payload(unsigned char *to, const unsigned char *from, size_t size) {
    if (size > SMALL_PAYLOAD) {
        memmove(to, from, size);
    } else if (size >= 8) {
        memmove(to, from, 8);
        memmove(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memmove(to, from, 4);
        memmove(to + size - 4, from + size - 4, 4);
    } else if (size > 0) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

/* The caller fills in the key and the payload. */
ALWAYS_INLINE Event *allocate_event(Worker *worker, OrrPort to, EventKind kind, size_t size) {
    Event *event = LIKELY(size <= SMALL_PAYLOAD)
                       ? pool_allocate(&worker->pool, CACHE_LINE)
                       : pool_allocate(&worker->pool, sizeof *event + size);
    event->to = to;
    event->size = (uint32_t)size;
    event->kind = (uint8_t)kind;
    event->state = 0;
    event->traced = false;
    event->large = size > SMALL_PAYLOAD;
    return event;
}

ALWAYS_INLINE Event *new_event(Worker *worker, Key key, OrrPort to, EventKind kind, size_t size) {
    Event *event = allocate_event(worker, to, kind, size);
    event->key = key;
    return event;
}

ALWAYS_INLINE void post(Worker *worker, Event *event) {
    if (worker->route) {
        worker->route(worker, event);
    } else {
        pending_push(&worker->pending, event);
    }
}

/* An event that is live for as long as `*word` keeps its value. The caller fills in the key. */
ALWAYS_INLINE Event *allocate_guarded(Worker *worker, OrrPort to, EventKind kind, uint64_t *word) {
    Event *event = allocate_event(worker, to, kind, sizeof(Guard));
    *event_guard(event) = (Guard){word, *word};
    return event;
}

#endif
