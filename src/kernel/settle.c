/* Settling: calls that wait until their entity has nothing more due at this tick. One event at the
 * last priority makes them all. It takes no number from the entity's sequence and stays out of the
 * digest, so that it may be left out where its turn would come next anyway. */
#include "kernel/execute.h"
#include "kernel/life.h"
#include "kernel/send.h"

static void sift_up(uint64_t *calls, size_t place, uint64_t call) {
    for (; place > 0 && call < calls[(place - 1) / 2]; place = (place - 1) / 2) {
        calls[place] = calls[(place - 1) / 2];
    }
    calls[place] = call;
}

static NOINLINE void close_gap(uint64_t *calls, size_t count) {
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += calls[child + 1] < calls[child];
        calls[hole] = calls[child];
        hole = child;
    }
    sift_up(calls, hole, calls[count]);
}

/* Removes the first call, and those that are equal to it. */
ALWAYS_INLINE uint64_t take_first(Arena *arena) {
    uint64_t call = arena->settle_calls[0];
    while (--arena->settle_count > 0) {
        close_gap(arena->settle_calls, arena->settle_count);
        if (arena->settle_calls[0] != call) break;
    }
    return call;
}

ALWAYS_INLINE void request(Worker *worker, uint64_t call) {
    Arena *arena = worker_arena(worker);
    if (UNLIKELY(arena->settle_count == arena->settle_capacity)) {
        arena->settle_capacity = 2 * arena->settle_capacity + 3;
        arena->settle_calls = orr_reallocate(&worker->sim, arena->settle_calls,
                                             arena->settle_capacity * sizeof(uint64_t));
    }
    sift_up(arena->settle_calls, arena->settle_count++, call);
    worker->wants_settling |= !arena->settle_posted;
    arena->settle_posted = true;
}

void settle_request(Worker *worker, uint64_t call) { request(worker, call); }

void orr_settle(OrrContext *sim, OrrPort to, uint32_t phase) {
    Worker *worker = worker_of(sim);
    const Handler *handler = own_handler(worker, to, "orr_settle");
    check_size(worker, handler, 0);
    if (UNLIKELY(handler->process)) orr_fail(sim, "orr_settle calls an event, not a process");
    request(worker, (uint64_t)phase << 32 | to.handler);
}

/* After all that the entity has sent itself with this order. */
static Key settling_key(const Worker *worker, uint32_t order) {
    return (Key){.time = worker->sim.now,
                 .sender = worker->entity->identity,
                 .sent_at = worker->sim.now,
                 .order = order,
                 .count = UINT32_MAX};
}

static NOINLINE void post_settling(Worker *worker, uint32_t order) {
    OrrPort to = {worker->sim.entity, worker->sim.component};
    post(worker, new_event(worker, settling_key(worker, order), to, EVENT_SETTLE, 0));
}

ALWAYS_INLINE void make_calls(Worker *worker) {
    Arena *arena = entity_arena(worker->entity);
    for (size_t made = 0; arena->settle_count > 0; made++) {
        if (UNLIKELY(arena->due_tick == worker->sim.now &&
                     arena->due_order > worker->event->key.order)) {
            post_settling(worker, arena->due_order);
            return;
        }
        if (UNLIKELY(made == STEP_LIMIT)) fail_loop(worker);
        uint64_t call = take_first(arena);
        if (UNLIKELY(call == REMOVAL_CALL)) {
            life_end(worker);
        } else {
            worker_call(worker, &worker->handlers[(uint32_t)call], NULL);
        }
    }
    arena->settle_posted = false;
}

void settle_run(Worker *worker) {
    worker->sim.component = worker->handlers[worker->event->to.handler].own_entry;
    make_calls(worker);
}

void settle_after_event(Worker *worker) {
    worker->wants_settling = false;
    uint32_t step = (worker->event->key.order & STEP_MASK) + 1;
    if (UNLIKELY(step >= STEP_LIMIT)) fail_loop(worker);
    uint32_t order = ORDER_OF(PRIORITY_SETTLE) | step;
    OrrTime now = worker->sim.now;
    if (now > worker->certain_until || !pending_is_after(&worker->pending, now)) {
        post_settling(worker, order);
        return;
    }
    worker->event->key = settling_key(worker, order);
    worker->event->kind = EVENT_SETTLE;
    make_calls(worker);
}
