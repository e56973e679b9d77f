#include "kernel/send.h"

#include <inttypes.h>

static const char *target_name(const Worker *worker, OrrPort to, char *buffer, size_t size) {
    const Component *component = worker->handlers[to.handler].component;
    return world_name(component->group, to.entity, component, buffer, size);
}

void fail_port(Worker *worker, OrrPort to, const char *use) {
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
                 "sent an event %s into the past, with a delay of %" PRId64 " ticks; a delay "
                 "is 0 or more",
                 time_text(sim, delay == INT64_MIN ? ORR_NEVER : -delay).text, delay);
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

uint32_t order_after_cause(Worker *worker, uint32_t order, bool to_self) {
    uint32_t cause = worker->event->key.order;
    uint32_t step = (cause & STEP_MASK) + 1;
    if (step >= STEP_LIMIT) fail_loop(worker);
    order = (order > cause ? order : cause & ~STEP_MASK) | step;
    if (UNLIKELY(order >= ORDER_OF(PRIORITY_SETTLE) && to_self)) {
        /* Its priority no longer puts this event before the entity's settling. */
        Arena *arena = worker_arena(worker);
        arena->due_tick = worker->sim.now;
        arena->due_order = order;
    }
    return order;
}

ALWAYS_INLINE void send(Worker *worker, OrrPort to, OrrTime delay, uint32_t order,
                        const void *payload, size_t size) {
    const Handler *handler = checked_handler(worker, to);
    check_size(worker, handler, size);
    Key key = next_key(worker, to, delay, order);
    Event *event = new_event(worker, key, to, handler->process ? EVENT_TELL : EVENT_PLAIN, size);
    if (size) memcpy(event->payload, payload, size);
    worker->last_target = to.entity;
    post(worker, event);
}

void orr_send(OrrContext *sim, OrrPort to, OrrTime delay, const void *payload, size_t size) {
    send(worker_of(sim), to, delay, ORDER_OF(ORR_PRIORITY_DEFAULT), payload, size);
}

void orr_send_with_priority(OrrContext *sim, OrrPort to, OrrTime delay, int priority,
                            const void *payload, size_t size) {
    Worker *worker = worker_of(sim);
    send(worker, to, delay, order_of_priority(worker, priority), payload, size);
}
