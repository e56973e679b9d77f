/* Events that can be cancelled or moved. All that describes one lies in the arena; the pending set
 * holds only a guarded reminder. */
#include "kernel/execute.h"
#include "kernel/send.h"

/* Its memory is never used for anything else, so a stale handle or reminder can always read it. */
typedef struct OrrTimer {
    uint64_t reminder; /* the serial number of the live one; 0 if none */
    uint64_t serial;   /* the handle's; 0 if spare */
    OrrTime due;
    uint32_t handler;
    uint32_t order;
    size_t size;
    union {
        unsigned char bytes[SMALL_PAYLOAD];
        void *large;
        struct OrrTimer *next_spare;
    };
} Timer;

ALWAYS_INLINE void arm(Worker *worker, Timer *timer, Key key) {
    timer->due = key.time;
    timer->reminder = entity_arena(worker->entity)->serial++;
    OrrPort to = {worker->sim.entity, timer->handler};
    Event *event = allocate_guarded(worker, to, EVENT_TIMER, &timer->reminder);
    event->key = key;
    post(worker, event);
}

static void retire(Worker *worker, Timer *timer) {
    Arena *arena = entity_arena(worker->entity);
    timer->reminder = timer->serial = 0;
    timer->next_spare = arena->spare_timers;
    arena->spare_timers = timer;
}

ALWAYS_INLINE OrrHandle schedule(Worker *worker, OrrPort to, OrrTime delay, uint32_t order,
                                 const void *payload, size_t size) {
    check_size(worker, own_handler(worker, to, "orr_schedule"), size);
    Key key = next_key(worker, to, delay, order);
    Arena *arena = worker_arena(worker);
    Timer *timer = arena->spare_timers;
    if (LIKELY(timer)) {
        arena->spare_timers = timer->next_spare;
    } else {
        timer = orr_allocate(&worker->sim, sizeof *timer);
    }
    timer->serial = arena->serial++;
    timer->handler = to.handler;
    timer->order = order;
    timer->size = size;
    if (size > sizeof timer->bytes) {
        timer->large = memcpy(orr_allocate(&worker->sim, size), payload, size);
    } else if (size) {
        memcpy(timer->bytes, payload, size);
    }
    arm(worker, timer, key);
    return (OrrHandle){timer, timer->serial};
}

OrrHandle orr_schedule(OrrContext *sim, OrrPort to, OrrTime delay, const void *payload,
                       size_t size) {
    return schedule(worker_of(sim), to, delay, DEFAULT_ORDER, payload, size);
}

OrrHandle orr_schedule_with_priority(OrrContext *sim, OrrPort to, OrrTime delay, int priority,
                                     const void *payload, size_t size) {
    Worker *worker = worker_of(sim);
    return schedule(worker, to, delay, order_of_priority(worker, priority), payload, size);
}

static bool is_live(const Worker *worker, OrrHandle handle) {
    return is_own_serial(worker->entity, handle.serial) && handle.timer->serial == handle.serial;
}

bool orr_cancel(OrrContext *sim, OrrHandle handle) {
    Worker *worker = worker_of(sim);
    if (!is_live(worker, handle)) return false;
    if (handle.timer->size > sizeof handle.timer->bytes) orr_free(sim, handle.timer->large);
    retire(worker, handle.timer);
    worker->cancelled++;
    return true;
}

bool orr_reschedule(OrrContext *sim, OrrHandle handle, OrrTime delay) {
    Worker *worker = worker_of(sim);
    if (!is_live(worker, handle)) return false;
    OrrPort to = {sim->entity, handle.timer->handler};
    arm(worker, handle.timer, next_key(worker, to, delay, handle.timer->order));
    worker->cancelled++;
    return true;
}

OrrTime orr_due(OrrContext *sim, OrrHandle handle) {
    return is_live(worker_of(sim), handle) ? handle.timer->due : ORR_NEVER;
}

void timer_fire(Worker *worker, Event *event) {
    Timer *timer = (Timer *)(void *)event_guard(event)->word;
    const Handler *handler = &worker->handlers[timer->handler];
    _Alignas(16) unsigned char bytes[sizeof timer->bytes];
    memcpy(bytes, timer->bytes, sizeof bytes);
    void *large = timer->size > sizeof bytes ? timer->large : NULL;
    worker->timer_size = timer->size;
    retire(worker, timer);
    if (UNLIKELY(handler->process)) {
        process_start(worker, event->to.handler, large ? large : bytes, worker->timer_size);
    } else {
        worker_call(worker, handler, large ? large : bytes);
    }
    if (UNLIKELY(large)) orr_free(&worker->sim, large);
}
