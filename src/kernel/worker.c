#include "kernel/worker.h"

#include "kernel/crossing.h"
#include "kernel/execute.h"
#include "kernel/life.h"

OrrContext context_for(const OrrModel *model) {
    return (OrrContext){.warmup = model->warmup,
                        .counts_from = model->warmup ? model->warmup + 1 : 0,
                        .ticks_per_second = model->ticks_per_second};
}

void worker_init(Worker *worker, const World *world) {
    worker->sim = context_for(world->model);
    worker_set_wants(worker, world->detail, world->watched);
    worker->world = world;
    worker->handlers = world->model->handlers;
    worker->handler_count = world->model->handler_count;
    worker->slab = world->slab;
    worker->profile = world->profile;
    worker->certain_until = -1;
    pending_init(&worker->pending, &worker->pool);
    worker_set_route(worker, NULL);
}

void worker_set_route(Worker *worker, Route *route) {
    worker->engine_route = route;
    worker->route = worker->profile ? trace_and_route : route;
    if (worker->world->model->is_site) worker->route = cross_or_route;
}

void worker_call_components(Worker *worker, const Group *group, bool starting) {
    for (size_t i = 0; i < group->component_count; i++) {
        const Component *component = &group->components[i];
        OrrStart *function = starting ? component->type->start : component->type->finish;
        if (!function) continue;
        worker->sim.component = component->handler;
        function(&worker->sim, (unsigned char *)worker->entity + component->offset);
    }
}

/* Only the earliest halt matters outside speculation, and every entity might add one. */
static void drop_later_halt(Worker *worker) {
    Halt *first = worker->halts;
    if (!first || !first->next) return;
    pool_free(&worker->pool, first->next, sizeof(Halt));
    first->next = NULL;
}

/* The key only orders the entities' effects and errors; at the start it precedes every event's. */
static void call_entity(Worker *worker, const Group *group, uint32_t number, bool starting) {
    Event cause = {.key = {.time = worker->sim.now, .sender = number}};
    worker->event = &cause;
    worker->entity = world_entity(worker->world, group, number);
    worker->lookahead = group->lookahead;
    worker->sim.entity = number;
    if (setjmp(worker->on_error) == 0) {
        if (worker->entity->absence == PRESENT) worker_call_components(worker, group, starting);
        if (worker->wants_settling) settle_after_event(worker);
    }
    worker->event = NULL;
    drop_later_halt(worker);
}

void worker_start_entity(Worker *worker, const Group *group, uint32_t number) {
    world_prepare_entity(worker->world, group, number);
    call_entity(worker, group, number, true);
}

void worker_finish_entity(Worker *worker, const Group *group, uint32_t number) {
    call_entity(worker, group, number, false);
}

static bool free_if_cancelled(void *worker, Event *event) {
    if (!event_is_cancelled(event)) return false;
    worker_free_event(worker, event);
    return true;
}

void worker_sweep(Worker *worker) {
    pending_remove_if(&worker->pending, free_if_cancelled, worker);
    worker->cancelled = 0;
}

/* What the kernel reads before it calls the handler. */
static void prefetch_own(Event *event, const Entity *entity, int depth) {
    if (depth == 0 && entity->has_arena) orr_prefetch(entity_arena(entity), sizeof(Arena));
    if (depth == 0 && event->large)
        orr_prefetch(event->payload, event->size < 1024 ? event->size : 1024);
    if (event->kind != EVENT_RESUME && event->kind != EVENT_TIMER) return;
    const Frame *frame = (const Frame *)(void *)event_guard(event)->word;
    if (depth == 0) orr_prefetch(frame, offsetof(Frame, next));
    if (depth == 1 && event->kind == EVENT_RESUME) orr_prefetch(frame->locals, sizeof(void *));
}

void prefetch_for_types(const Worker *worker) {
    for (int depth = 0; depth < ORR_PREFETCH_DEPTH; depth++) {
        const Entry *entry = &worker->pending.head[ORR_PREFETCH_DEPTH - 1 - depth];
        const Handler *handler = &worker->handlers[entry->event->to.handler];
        OrrPrefetch *prefetch = handler->component->type->prefetch;
        if (entry->time == ORR_NEVER || !prefetch) continue;
        const Entity *entity = worker_entity(worker, entry->event->to);
        prefetch_own(entry->event, entity, depth);
        prefetch((const unsigned char *)entity + handler->offset,
                 (int)(entry->event->to.handler - handler->own_entry) - 1, depth);
    }
}

void execute_rare(Worker *worker, Event *event) {
    if (worker->entity->absence != PRESENT || event->kind == EVENT_CREATE) {
        life_take_event(worker, event);
    } else if (event->kind == EVENT_TELL) {
        process_start_told(worker, event);
    } else if (event->kind == EVENT_ASK) {
        process_start_asked(worker, event);
    } else {
        process_take_answer(worker, event);
    }
}
