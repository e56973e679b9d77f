/* How processes wait, wake and are interrupted. */
#include "kernel/frame.h"
#include "kernel/send.h"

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

/* A new count cancels any wake-up of the wait before. */
ALWAYS_INLINE void enter_state(Frame *frame, FrameState state, OrrOutcome outcome) {
    frame->has_wake_up = false;
    frame->state = (uint8_t)state;
    frame->outcome = (uint8_t)outcome;
    frame->wait++;
}

ALWAYS_INLINE void post_wake_up(Worker *worker, Frame *frame, OrrTime delay) {
    OrrPort port = port_of(worker, frame);
    uint32_t order = checked_order(worker, port, delay, DEFAULT_ORDER);
    Event *event = allocate_guarded(worker, port, EVENT_RESUME, &frame->wait);
    frame->has_wake_up = true;
    event->key = take_key(worker, delay, order);
    post(worker, event);
}

void wait_begin(Worker *worker, Frame *frame, OrrWaiters *queue, OrrTime timeout) {
    enter_state(frame, FRAME_WAITING, ORR_TIMED_OUT);
    if (timeout != ORR_NEVER) post_wake_up(worker, frame, timeout);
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
    enter_state(frame, FRAME_READY, outcome);
    post_wake_up(worker, frame, 0);
    if (frame->queue) wait_leave_queue(worker, frame, outcome == ORR_DONE);
}

void wait_set_destination(Worker *worker, Frame *frame, void *destination, size_t size) {
    if (worker_is_on_stack(worker, destination)) {
        orr_fail(&worker->sim, "a wait delivers to a variable that does not outlive it; move the "
                               "variable into the process's frame");
    }
    frame->destination = destination;
    frame->destination_size = size;
}

ALWAYS_INLINE void sleep_for(Worker *worker, Frame *frame, OrrTime duration) {
    enter_state(frame, FRAME_WAITING, ORR_DONE);
    post_wake_up(worker, frame, duration);
}

static NOINLINE void wait_for_any_time(Worker *worker, OrrTime duration) {
    Frame *frame = wait_frame(worker);
    if (wait_is_interrupted(worker, frame)) {
        frame->state = FRAME_DUE;
    } else if (duration == ORR_NEVER) {
        wait_begin(worker, frame, NULL, ORR_NEVER);
    } else {
        sleep_for(worker, frame, duration);
    }
}

static NOINLINE void sleep_as_usual(Worker *worker, OrrTime duration, Frame *frame) {
    if (LIKELY(is_usual_send(worker, duration))) {
        sleep_for(worker, frame, duration);
    } else {
        wait_for_any_time(worker, duration);
    }
}

ALWAYS_INLINE bool would_be_next(const Worker *worker, OrrTime duration) {
    OrrTime time = (OrrTime)((uint64_t)worker->sim.now + (uint64_t)duration);
    return pending_is_after(&worker->pending, time) &&
           LIKELY(time > worker->sim.now && time <= worker->certain_until &&
                  !worker->wants_settling && worker->countdown > 0);
}

/* The running event stands for the wake-up. The function is still left and entered again, since
 * what it does before ORR_BEGIN must not depend on whether this short cut was taken. */
ALWAYS_INLINE void run_on(Worker *worker, Frame *frame, OrrTime duration) {
    Key key = take_key(worker, duration, DEFAULT_ORDER);
    worker->event->key = key;
    worker->sim.now = key.time;
    worker->sim.outcome = ORR_DONE;
    worker->countdown--;
    worker->events++;
    frame->state = FRAME_DUE;
    entity_note_event(worker->entity, &key);
}

void orr_begin_wait(OrrContext *sim, OrrTime duration) {
    Worker *worker = worker_of(sim);
    Frame *frame = worker->frame;
    if (UNLIKELY(!frame || frame->interrupted)) {
        wait_for_any_time(worker, duration);
    } else if (would_be_next(worker, duration)) {
        run_on(worker, frame, duration);
    } else {
        sleep_as_usual(worker, duration, frame);
    }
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
