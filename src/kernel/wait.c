/* How processes wait, wake and are interrupted. */
#include "kernel/frame.h"
#include "kernel/send.h"

#define DEFAULT_ORDER ORDER_OF(ORR_PRIORITY_DEFAULT)

Frame *wait_frame(Worker *worker) {
    if (UNLIKELY(!worker->frame)) {
        orr_fail(&worker->sim, "only a process can wait; list this handler with ORR_PROCESS");
    }
    return worker->frame;
}

bool wait_is_interrupted(Worker *worker, Frame *frame) {
    if (LIKELY(!frame->interrupted)) return false;
    frame->interrupted = false;
    worker->sim.outcome = ORR_INTERRUPTED;
    return true;
}

static OrrPort port_of(const Worker *worker, const Frame *frame) {
    return (OrrPort){worker->sim.entity, frame->handler};
}

/* A new serial number cancels any wake-up of the wait before. */
ALWAYS_INLINE void enter_state(Worker *worker, Frame *frame, FrameState state, OrrOutcome outcome) {
    frame->state = (uint8_t)state;
    frame->outcome = (uint8_t)outcome;
    frame->wait = entity_arena(worker->entity)->serial++;
}

ALWAYS_INLINE void post_wake_up(Worker *worker, Frame *frame, Key key) {
    frame->has_wake_up = true;
    post_guarded(worker, key, port_of(worker, frame), EVENT_RESUME, &frame->wait);
}

void wait_begin(Worker *worker, Frame *frame, OrrWaiters *queue, OrrTime timeout) {
    enter_state(worker, frame, FRAME_WAITING, ORR_TIMED_OUT);
    if (timeout != ORR_NEVER) {
        post_wake_up(worker, frame,
                     next_key(worker, port_of(worker, frame), timeout, DEFAULT_ORDER));
    }
    if (!queue) return;
    frame->queue = queue;
    frame->next = NULL;
    frame->previous = queue->last;
    *(queue->last ? &queue->last->next : &queue->first) = frame;
    queue->last = frame;
}

void wait_leave_queue(Worker *worker, Frame *frame, bool served) {
    OrrWaiters *queue = frame->queue;
    *(frame->previous ? &frame->previous->next : &queue->first) = frame->next;
    *(frame->next ? &frame->next->previous : &queue->last) = frame->previous;
    frame->queue = NULL;
    bool at_semaphore = frame->condition.semaphore != NULL;
    frame->condition.semaphore = NULL;
    if (at_semaphore && !served) semaphore_serve(worker, queue);
}

void wait_end(Worker *worker, Frame *frame, OrrOutcome outcome) {
    worker->cancelled += frame->has_wake_up;
    enter_state(worker, frame, FRAME_READY, outcome);
    post_wake_up(worker, frame, next_key(worker, port_of(worker, frame), 0, DEFAULT_ORDER));
    if (frame->queue) wait_leave_queue(worker, frame, outcome == ORR_DONE);
}

void wait_set_destination(Worker *worker, Frame *frame, void *destination, size_t size) {
    size_t offset = (uintptr_t)destination - (uintptr_t)frame->locals;
    bool in_frame = offset < worker->handlers[frame->handler].size;
    if (!in_frame && !arena_contains(worker, destination, size)) {
        orr_fail(&worker->sim, "a wait delivers to a variable that does not outlive it; move the "
                               "variable into the process's frame");
    }
    frame->destination = destination;
    frame->destination_size = size;
}

bool orr_begin_wait(OrrContext *sim, OrrTime duration) {
    Worker *worker = worker_of(sim);
    Frame *frame = wait_frame(worker);
    if (wait_is_interrupted(worker, frame)) return false;
    if (UNLIKELY(duration == ORR_NEVER)) {
        wait_begin(worker, frame, NULL, ORR_NEVER);
        return true;
    }
    Key key = next_key(worker, port_of(worker, frame), duration, DEFAULT_ORDER);
    enter_state(worker, frame, FRAME_WAITING, ORR_DONE);
    if (!pending_is_after(&worker->pending, key.time) || key.time > worker->certain_until ||
        worker->wants_settling || worker->countdown <= 0) {
        post_wake_up(worker, frame, key);
        return true;
    }
    /* The wake-up would be the very next event, so this is that event. */
    worker->countdown--;
    worker->events++;
    worker->event->key = key;
    entity_note_event(worker->entity, &key);
    frame->state = FRAME_RUNNING;
    frame->wait = 0;
    sim->now = key.time;
    sim->outcome = ORR_DONE;
    return false;
}

bool orr_is_alive(OrrContext *sim, OrrProcess process) {
    return is_own_serial(worker_of(sim)->entity, process.serial) &&
           process.frame->serial == process.serial;
}

bool orr_interrupt(OrrContext *sim, OrrProcess process) {
    if (!orr_is_alive(sim, process)) return false;
    Frame *frame = process.frame;
    while (frame->state == FRAME_CALLING) frame = frame->callee;
    if (frame->state == FRAME_WAITING || frame->state == FRAME_ASKING) {
        wait_end(worker_of(sim), frame, ORR_INTERRUPTED);
    } else {
        frame->interrupted = true;
    }
    return true;
}

bool orr_begin_join(OrrContext *sim, OrrProcess process, OrrTime timeout) {
    Worker *worker = worker_of(sim);
    Frame *frame = wait_frame(worker);
    sim->outcome = ORR_DONE;
    if (!orr_is_alive(sim, process) || wait_is_interrupted(worker, frame)) return false;
    if (process.frame == frame) orr_fail(sim, "a process waits for its own end");
    wait_begin(worker, frame, &process.frame->joiners, timeout);
    return true;
}
