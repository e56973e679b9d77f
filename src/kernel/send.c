#include "kernel/send.h"

#include <inttypes.h>

static const char *target_name(const Worker *worker, OrrPort to, char *buffer, size_t size) {
    const Component *component = worker->handlers[to.handler].component;
    return world_name(component->group, to.entity, component, buffer, size);
}

void fail_port(Worker *worker, OrrPort to, const char *use) {
    if (to.entity == TEMPLATE_ENTITY) {
        orr_fail(&worker->sim, "sent an event to a template; send to a port from orr_create");
    }
    if (!use) {
        orr_fail(&worker->sim, "sent to something that is not a port; get one from orr_port, or "
                               "from orr_link_port on a field that names an event");
    }
    char name[256];
    orr_fail(&worker->sim, "%s works only within an entity, and %s is in another; send it an event",
             use, target_name(worker, to, name, sizeof name));
}

void fail_delay(Worker *worker, OrrPort to, OrrTime delay) {
    OrrContext *sim = &worker->sim;
    if (delay < 0) {
        orr_fail(sim,
                 "a delay of %" PRId64
                 " ticks reaches %s into the past; delays and time-outs are 0 or more",
                 delay, time_text(sim, delay == INT64_MIN ? ORR_NEVER : -delay).text);
    }
    if (delay >= ORR_NEVER - sim->now) {
        orr_fail(sim,
                 "a delay of %s overflows the clock, which ends at %s; set a coarser resolution",
                 time_text(sim, delay).text, time_text(sim, ORR_NEVER).text);
    }
    char name[256];
    target_name(worker, to, name, sizeof name);
    if (worker->lookahead == ORR_NEVER) {
        orr_fail(sim,
                 "sent an event to %s, but its type's lookahead says that it sends none to "
                 "other entities; state the least delay instead",
                 name);
    }
    orr_fail(sim,
             "sent an event to %s for %s, inside the lookahead; the delay to another entity is "
             "at least %s, not %s",
             name, time_text(sim, sim->now + delay).text, time_text(sim, worker->lookahead).text,
             time_text(sim, delay).text);
}

void fail_loop(Worker *worker) {
    orr_fail(&worker->sim,
             "ten million steps in one tick look like a loop; let some time pass on the way round");
}

void check_odd_size(Worker *worker, const Handler *handler, size_t size) {
    if (size > PAYLOAD_LIMIT) {
        orr_fail(&worker->sim, "a payload of %zu bytes is too large; the limit is 1 GiB", size);
    }
    if (handler_takes(handler, size)) return;
    const Component *component = handler->component;
    size_t event = (size_t)(handler - worker->handlers) - component->handler - 1;
    orr_fail(&worker->sim, "sent %zu bytes to the %s '%s' of %s; it takes %u", size,
             handler->process ? "process" : "event", component->type->events[event].name,
             component->name, handler->size);
}

uint32_t order_of_priority(Worker *worker, int priority) {
    if (priority < ORR_PRIORITY_FIRST || priority > ORR_PRIORITY_LAST) {
        orr_fail(&worker->sim, "a priority of %d is out of range; use %d to %d", priority,
                 ORR_PRIORITY_FIRST, ORR_PRIORITY_LAST);
    }
    return ORDER_OF(priority);
}

void note_due_while_settling(Worker *worker, uint32_t order) {
    Arena *arena = worker_arena(worker);
    arena->due_tick = worker->sim.now;
    arena->due_order = order;
}

ALWAYS_INLINE void send(Worker *worker, const Handler *handler, OrrPort to, OrrTime delay,
                        uint32_t order, const void *payload, size_t size) {
    check_size(worker, handler, size);
    order = checked_order(worker, to, delay, order);
    Event *event = allocate_event(worker, to, handler->process ? EVENT_TELL : EVENT_PLAIN, size);
    copy_payload(event->payload, payload, size);
    event->key = take_key(worker, delay, order);
    worker->last_target = to.entity;
    post(worker, event);
}

static NOINLINE void send_any(Worker *worker, OrrPort to, OrrTime delay, const void *payload,
                              size_t size, uint32_t order) {
    const Handler *handler = checked_handler(worker, to);

    /* A burst of messages soon to arrive is too short for the engine's own prefetching. */
    if (!worker->route && to.entity != worker->sim.entity) {
        const unsigned char *entity = (const unsigned char *)worker_entity(worker, to);
        __builtin_prefetch(entity, 1);
        orr_prefetch(entity + handler->offset, 2 * CACHE_LINE);
    }
    send(worker, handler, to, delay, order, payload, size);
}

void orr_send(OrrContext *sim, OrrPort to, OrrTime delay, const void *payload, size_t size) {
    Worker *worker = worker_of(sim);
    const Handler *handler = checked_handler(worker, to);
    if (LIKELY(size == handler->size && size <= SMALL_PAYLOAD && is_usual_send(worker, delay))) {
        send(worker, handler, to, delay, DEFAULT_ORDER, payload, size);
    } else {
        send_any(worker, to, delay, payload, size, DEFAULT_ORDER);
    }
}

void orr_send_with_priority(OrrContext *sim, OrrPort to, OrrTime delay, int priority,
                            const void *payload, size_t size) {
    Worker *worker = worker_of(sim);
    send_any(worker, to, delay, payload, size, order_of_priority(worker, priority));
}
