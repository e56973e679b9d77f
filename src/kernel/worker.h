/* A worker runs the events of some entities, one at a time. It is what a handler's OrrContext
 * really points at. Which event runs next, and where new ones go, is up to an engine. */
#ifndef KERNEL_WORKER_H
#define KERNEL_WORKER_H

#include "kernel/pending.h"
#include "kernel/world.h"

/* A stop or an error. Nothing after its key commits. */
typedef struct Halt {
    Key key;
    struct Halt *next; /* the next later one; only speculation has several */
    OrrError error;    /* ORR_ERROR_NONE for a stop */
} Halt;

typedef struct Worker Worker;

/* Takes over a new event or effect. */
typedef void Route(Worker *worker, Event *event);

struct Worker {
    OrrContext sim;

    /* What is running. */
    Entity *entity;
    Event *event;
    struct OrrFrame *frame;
    OrrTime lookahead;
    size_t timer_size; /* of the payload, if the event is a timer */
    bool wants_settling;
    bool profile;
    bool on_request; /* it answers or shows for somebody outside: no row is recorded */

    uint32_t handler_count;
    const Handler *handlers;
    uintptr_t slab;

    Route *route;        /* NULL if every event goes into `pending` */
    Route *engine_route; /* the same, behind those that trace and that send to other sites */
    uint32_t last_target;

    /* Up to this time the worker's next event is certain to be the entity's next too, so a process
     * or a settling may go on without a trip through `pending`. Otherwise it is -1. */
    OrrTime certain_until;

    /* Events to run before the engine looks up from its loop; set to 0 to get its attention. */
    int64_t countdown;

    uint64_t events;
    size_t cancelled;             /* about how many pending events will never run */
    Halt *halts;                  /* the earliest first */
    ARRAY(unsigned char) effects; /* committed: events, each taking its event_span */
    size_t charged; /* bytes that the running event has cost; an engine that cares resets it */
    const World *world;
    uintptr_t stack_base; /* the frames of handlers lie below it */

    jmp_buf on_error; /* where orr_fail goes, after it has added a halt */
    Pool pool;
    Pending pending;
};

static inline Worker *worker_of(OrrContext *sim) { return (Worker *)sim; }

/* A context with the model's clock settings, at time 0. */
OrrContext context_for(const OrrModel *model);

/* `worker` starts zeroed, but for its pool. */
void worker_init(Worker *worker, const World *world);
void worker_set_route(Worker *worker, Route *route);

static inline void worker_hand_to_engine(Worker *worker, Event *event) {
    if (worker->engine_route) {
        worker->engine_route(worker, event);
    } else {
        pending_push(&worker->pending, event);
    }
}

/* Prepares an entity and starts its components. An error or a stop adds a halt. */
void worker_start_entity(Worker *worker, const Group *group, uint32_t number);

/* Calls an entity's `finish` functions, at the time that the worker's clock shows. */
void worker_finish_entity(Worker *worker, const Group *group, uint32_t number);

/* Calls the running entity's `start` functions, or else its `finish` functions. */
void worker_call_components(Worker *worker, const Group *group, bool starting);

/* Adds the answers of this process's entities to the committed effects. Only between stints. */
void worker_answer(Worker *worker, const Inquiry *query, OrrTime time);

/* The same for the rows of the `show` functions of the entities from `first` to before `end`. */
void worker_show(Worker *worker, OrrTime time, uint32_t first, uint32_t end);

static inline void worker_set_wants(Worker *worker, bool detail, bool watched) {
    worker->sim.detail = detail;
    worker->sim.watched = watched;
    worker->sim.changes = detail || watched;
}

/* Makes room for that many more bytes of committed effects. */
void worker_reserve_effects(Worker *worker, size_t size);

/* Adds an effect to the committed ones, and frees it. */
void worker_commit_effect(Worker *worker, Event *effect);

/* A route that commits effects and drops other events. */
void worker_keep_only_effects(Worker *worker, Event *event);

/* Whether cancelled events have come to fill much of the pending set. */
static inline bool worker_needs_sweep(const Worker *worker, size_t at_least) {
    return worker->cancelled > at_least && 2 * worker->cancelled > pending_count(&worker->pending);
}

/* Frees the cancelled events. Only for when no cancellation can be rolled back. */
void worker_sweep(Worker *worker);

/* Writes a time in seconds, exactly, for a message. */
typedef struct TimeText {
    char text[48];
} TimeText;
TimeText time_text(const OrrContext *sim, OrrTime time);

static inline bool handler_takes(const Handler *handler, size_t size) {
    return size == handler->size || handler->size == HANDLER_ANY_SIZE ||
           (handler->process && size == 0);
}

ALWAYS_INLINE Entity *worker_entity(const Worker *worker, OrrPort port) {
    const Handler *handler = &worker->handlers[port.handler];
    return entity_at(worker->slab, handler->origin + port.entity * handler->stride);
}

ALWAYS_INLINE void worker_free_event(Worker *worker, Event *event) {
    if (LIKELY(!event->large)) {
        pool_free(&worker->pool, event, CACHE_LINE);
    } else {
        pool_free(&worker->pool, event, event_bytes(event));
    }
}

ALWAYS_INLINE Event *worker_copy_event(Worker *worker, const Event *event) {
    Event *copy = pool_allocate(&worker->pool, event_bytes(event));
    event_copy(copy, event);
    return copy;
}

/* Calls a handler of the running entity. */
ALWAYS_INLINE void worker_call(Worker *worker, const Handler *handler, void *data) {
    worker->sim.component = handler->own_entry;
    handler->run(&worker->sim, (unsigned char *)worker->entity + handler->offset, data);
}

ALWAYS_INLINE void worker_leave_process(Worker *worker) {
    worker->frame = NULL;
    worker->sim.resume_point = 0;
    worker->sim.outcome = 0;
}

void arena_open(Worker *worker);

/* The running entity's arena. */
ALWAYS_INLINE Arena *worker_arena(Worker *worker) {
    if (UNLIKELY(!worker->entity->has_arena)) arena_open(worker);
    return entity_arena(worker->entity);
}

/* Frees the chunks that a rollback has left unused, once nothing is to be run again to reach them.
 */
void arena_trim(Worker *worker, Entity *entity);

/* Whether it is a variable of the running handler, which is gone when that returns. */
ALWAYS_INLINE bool worker_is_on_stack(const Worker *worker, const void *variable) {
    uintptr_t top = (uintptr_t)__builtin_frame_address(0);
    return (uintptr_t)variable - top < worker->stack_base - top;
}

#endif
