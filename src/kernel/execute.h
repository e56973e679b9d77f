/* Running one event: the step that every engine takes. */
#ifndef KERNEL_EXECUTE_H
#define KERNEL_EXECUTE_H

#include "kernel/frame.h"
#include "kernel/worker.h"

void execute_rare(Worker *worker, Event *event);
void timer_fire(Worker *worker, Event *event);
void settle_request(Worker *worker, uint64_t call);
void settle_run(Worker *worker);
void settle_after_event(Worker *worker);

/* For the critical path: while profiling, each event carries the length of its chain of causes. */
void trace_event(Worker *worker, const Event *event);
void trace_and_route(Worker *worker, Event *event);

/* Makes the event's entity the running one. */
ALWAYS_INLINE void make_running(Worker *worker, const Event *event, Entity *entity) {
    worker->sim.entity = event->to.entity;
    worker->entity = entity;
    worker->lookahead = worker->handlers[event->to.handler].lookahead;
    if (UNLIKELY(worker->profile)) trace_event(worker, event);
}

/* Runs an event of the running entity that is not cancelled, and leaves it to the caller. On an
 * error it does not return, but jumps to worker->on_error. While worker->certain_until allows, the
 * entity's next events may run too; the event's key is then that of the last. */
ALWAYS_INLINE void execute_here(Worker *worker, Event *event, Entity *entity) {
    worker->sim.now = event->key.time;
    worker->event = event;
    uint8_t kind = event->kind;
    if (UNLIKELY(kind == EVENT_SETTLE)) {
        settle_run(worker);
        return;
    }
    worker->events++;
    entity_note_event(entity, &event->key);
    kind |= entity->absence;
    if (kind == EVENT_PLAIN) {
        worker_call(worker, &worker->handlers[event->to.handler], event->payload);
    } else if (kind == EVENT_RESUME) {
        process_resume(worker, (struct OrrFrame *)(void *)event_guard(event)->word);
    } else if (kind == EVENT_TIMER) {
        timer_fire(worker, event);
    } else {
        execute_rare(worker, event);
    }
    if (worker->wants_settling) settle_after_event(worker);
}

ALWAYS_INLINE void execute(Worker *worker, Event *event, Entity *entity) {
    make_running(worker, event, entity);
    execute_here(worker, event, entity);
}

/* Starts to fetch what the events a little way down the run will need. */
ALWAYS_INLINE void prefetch_ahead(const Worker *worker) {
    const Entry *head = worker->pending.head;
    __builtin_prefetch(head[PENDING_LOOKAHEAD - 1].event);
    OrrPort to = head[PENDING_LOOKAHEAD / 3].event->to;
    const unsigned char *entity = (const unsigned char *)worker_entity(worker, to);
    const unsigned char *component = entity + worker->handlers[to.handler].offset;
    __builtin_prefetch(entity, 1);
    __builtin_prefetch(component, 1);
    __builtin_prefetch(component + CACHE_LINE, 1);
}

/* The same for what only the types know of. Such events are slow, so the next few will do. */
void prefetch_for_types(const Worker *worker);

#endif
