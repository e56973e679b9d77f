/* A process as it lies in the arena, and the steps that all kinds of waiting share. */
#ifndef KERNEL_FRAME_H
#define KERNEL_FRAME_H

#include "kernel/worker.h"

#include <orrery/process.h>

typedef enum FrameState {
    FRAME_SPARE,
    FRAME_RUNNING,
    FRAME_READY,   /* its wait is over, and its wake-up is pending */
    FRAME_WAITING, /* for time to pass, or in `queue` */
    FRAME_DUE,     /* it runs again at once */
    FRAME_ASKING,
    FRAME_CALLING,
} FrameState;

/* Who waits for a process's results in another entity. It holds no pointer, because it travels. */
typedef struct Asker {
    OrrPort port;   /* in an answer, of the process that gives it */
    uint64_t wait;  /* the serial number of the asker's wait; 0 if nobody asked */
    uint64_t frame; /* the asker's number */
    OrrTime delay;
} Asker;

/* Its memory is never used for anything else, so a stale handle or wake-up can always read it. */
typedef struct OrrFrame {
    uint64_t wait; /* counts the waits in this frame, and guards the wake-up; first for that */
    OrrHandler *run;
    void *self;
    void *locals;
    uint32_t handler;
    uint32_t component;
    int resume_point;
    uint8_t state;
    uint8_t outcome;  /* of the wait, when it wakes */
    bool has_wake_up; /* an event is pending for this wait */
    bool interrupted; /* its next wait ends at once */
    uint32_t number;
    uint64_t serial; /* the process's; 0 if spare */

    OrrWaiters *queue;
    struct OrrFrame *next;
    struct OrrFrame *previous;
    OrrCondition condition; /* its `semaphore` is NULL for other waits */
    void *destination;      /* of an item or of results */
    size_t destination_size;

    struct OrrFrame *caller;
    struct OrrFrame *callee;
    OrrWaiters joiners;
    Asker asker;
} Frame;

/* Life (process.c) */

void process_start(Worker *worker, uint32_t handler, const void *locals, size_t size);
void process_start_told(Worker *worker, Event *event);
void process_start_asked(Worker *worker, Event *event);
void process_take_answer(Worker *worker, Event *event);

/* Ends a process whose function has returned; returns its caller, if that runs next. */
Frame *process_end(Worker *worker, Frame *frame);

/* Waiting (wait.c) */

/* The process that is running; anything else that tries to wait is an error. */
Frame *wait_frame(Worker *worker);

/* True, with the outcome set, if an earlier interrupt ends the wait before it begins. */
bool wait_is_interrupted(Worker *worker, Frame *frame);

/* Begins a wait in `queue`, or in none, that ends by itself after `timeout`. */
void wait_begin(Worker *worker, Frame *frame, OrrWaiters *queue, OrrTime timeout);

/* Where the wait delivers to, which must be state of the entity. */
void wait_set_destination(Worker *worker, Frame *frame, void *destination, size_t size);

/* Ends a wait: the process runs later in this tick. */
void wait_end(Worker *worker, Frame *frame, OrrOutcome outcome);

/* Takes a process out of its queue, whose other members may then be served. */
void wait_leave_queue(Worker *worker, Frame *frame, bool served);

/* Wakes those at the front of a semaphore's queue whose conditions hold (semaphore.c). */
void semaphore_serve(Worker *worker, OrrWaiters *queue);

/* Runs a process, and those that it calls or returns to, until one waits or all have ended. */
ALWAYS_INLINE void process_run(Worker *worker, Frame *frame) {
    do {
        worker->frame = frame;
        worker->sim.resume_point = frame->resume_point;
        worker->sim.outcome = frame->outcome;
        do {
            frame->state = FRAME_RUNNING;
            worker->sim.component = frame->component;
            frame->run(&worker->sim, frame->self, frame->locals);
        } while (frame->state == FRAME_DUE);
        frame->resume_point = worker->sim.resume_point;
        if (LIKELY(frame->state == FRAME_WAITING)) break;
        frame = frame->state == FRAME_RUNNING ? process_end(worker, frame) : frame->callee;
    } while (frame);
    worker_leave_process(worker);
}

/* A process that is still in a queue when its wake-up comes has timed out. */
ALWAYS_INLINE void process_resume(Worker *worker, Frame *frame) {
    if (UNLIKELY(frame->queue)) wait_leave_queue(worker, frame, false);
    process_run(worker, frame);
}

#endif
