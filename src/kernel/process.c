/* How processes start, call and ask each other, and end. */
#include "kernel/frame.h"
#include "kernel/send.h"

static Frame *take_frame(Worker *worker) {
    Arena *arena = worker_arena(worker);
    Frame *frame = arena->spare_frames;
    if (frame) {
        arena->spare_frames = frame->next;
        return frame;
    }
    uint32_t count = arena->frame_count++;
    if ((count & (count - 1)) == 0) {
        size_t capacity = count ? 2 * (size_t)count : 1;
        arena->frames = orr_reallocate(&worker->sim, arena->frames, capacity * sizeof(Frame *));
    }
    frame = orr_allocate(&worker->sim, sizeof *frame);
    frame->number = count;
    arena->frames[count] = frame;
    return frame;
}

static Frame *new_process(Worker *worker, uint32_t handler, const void *locals, size_t size) {
    const Handler *entry = &worker->handlers[handler];
    Frame *frame = take_frame(worker);
    *frame = (Frame){
        .wait = frame->wait,
        .run = entry->run,
        .self = (unsigned char *)worker->entity + entry->offset,
        .component = entry->own_entry,
        .number = frame->number,
        .handler = handler,
        .serial = entity_arena(worker->entity)->serial++,
        .locals = orr_allocate(&worker->sim, entry->size),
    };
    if (locals && size) memcpy(frame->locals, locals, size);
    return frame;
}

static void check_process(Worker *worker, const Handler *handler, size_t size, const char *use) {
    if (!handler->process) {
        orr_fail(&worker->sim, "%s needs a process, and this port of %s is an event's", use,
                 handler->component->name);
    }
    check_size(worker, handler, size);
}

void process_start(Worker *worker, uint32_t handler, const void *locals, size_t size) {
    worker->sim.component = worker->handlers[handler].own_entry;
    process_run(worker, new_process(worker, handler, locals, size));
}

void process_start_told(Worker *worker, Event *event) {
    process_start(worker, event->to.handler, event->payload, event->size);
}

OrrProcess orr_spawn(OrrContext *sim, OrrPort to, const void *locals, size_t size) {
    Worker *worker = worker_of(sim);
    check_process(worker, own_handler(worker, to, "orr_spawn"), locals ? size : 0, "orr_spawn");
    Frame *frame = new_process(worker, to.handler, locals, size);
    wait_end(worker, frame, ORR_DONE);
    return (OrrProcess){frame, frame->serial};
}

OrrProcess orr_this_process(OrrContext *sim) {
    Frame *frame = worker_of(sim)->frame;
    return frame ? (OrrProcess){frame, frame->serial} : (OrrProcess){0};
}

bool orr_begin_call(OrrContext *sim, OrrPort to, void *locals, size_t size) {
    Worker *worker = worker_of(sim);
    Frame *frame = wait_frame(worker);
    check_process(worker, own_handler(worker, to, "ORR_CALL"), size, "ORR_CALL");
    wait_set_destination(worker, frame, locals, size);
    Frame *callee = new_process(worker, to.handler, locals, size);
    callee->caller = frame;
    callee->interrupted = frame->interrupted;
    frame->interrupted = false;
    frame->callee = callee;
    frame->state = FRAME_CALLING;
    return true;
}

/* A question and its answer both hold the asker, and then the frame. */
static void post_with_asker(Worker *worker, OrrPort to, OrrTime delay, EventKind kind,
                            const Asker *asker, const void *locals, size_t size) {
    Key key = next_key(worker, to, delay, DEFAULT_ORDER);
    Event *event = new_event(worker, key, to, kind, sizeof *asker + size);
    memcpy(event->payload, asker, sizeof *asker);
    memcpy(event->payload + sizeof *asker, locals, size);
    worker->last_target = to.entity;
    post(worker, event);
}

bool orr_begin_ask(OrrContext *sim, OrrPort to, OrrTime delay, void *locals, size_t size,
                   OrrTime timeout) {
    Worker *worker = worker_of(sim);
    Frame *frame = wait_frame(worker);
    check_process(worker, checked_handler(worker, to), size, "ORR_ASK");
    if (wait_is_interrupted(worker, frame)) return false;
    wait_set_destination(worker, frame, locals, size);
    wait_begin(worker, frame, NULL, timeout);
    frame->state = FRAME_ASKING;
    Asker asker = {{sim->entity, frame->handler}, frame->wait, frame->number, delay};
    post_with_asker(worker, to, delay, EVENT_ASK, &asker, locals, size);
    return true;
}

void process_start_asked(Worker *worker, Event *event) {
    worker->sim.component = worker->handlers[event->to.handler].own_entry;
    Frame *frame = new_process(worker, event->to.handler, event->payload + sizeof(Asker),
                               event->size - sizeof(Asker));
    memcpy(&frame->asker, event->payload, sizeof(Asker));
    process_run(worker, frame);
}

static void answer(Worker *worker, const Frame *frame, size_t size) {
    const Asker *asker = &frame->asker;
    OrrTime delay = asker->delay;
    bool elsewhere = asker->port.entity != worker->sim.entity;
    if (elsewhere && delay < worker->lookahead && worker->lookahead != ORR_NEVER) {
        delay = worker->lookahead;
    }
    Asker note = *asker;
    note.port = (OrrPort){worker->sim.entity, frame->handler};
    post_with_asker(worker, asker->port, delay, EVENT_ANSWER, &note, frame->locals, size);
}

/* Speculation can bring an answer to a question that has been rolled back, so nothing in it is
 * taken on trust. */
void process_take_answer(Worker *worker, Event *event) {
    Asker asker;
    memcpy(&asker, event->payload, sizeof asker);
    size_t size = event->size - sizeof asker;
    Arena *arena = worker_arena(worker);
    Frame *frame = asker.frame < arena->frame_count ? arena->frames[asker.frame] : NULL;
    if (!frame || frame->state != FRAME_ASKING || frame->wait != asker.wait) return;
    if (frame->destination_size != size) return;
    memcpy(frame->destination, event->payload + sizeof asker, size);
    frame->outcome = ORR_DONE;
    frame->wait++;
    worker->cancelled += frame->has_wake_up;
    process_resume(worker, frame);
}

Frame *process_end(Worker *worker, Frame *frame) {
    size_t size = worker->handlers[frame->handler].size;
    Frame *caller = frame->caller;
    if (caller) {
        memcpy(caller->destination, frame->locals, size);
        caller->callee = NULL;
        caller->outcome = ORR_DONE;
        caller->interrupted = frame->interrupted;
    }
    if (frame->asker.wait) answer(worker, frame, size);
    while (frame->joiners.first) wait_end(worker, frame->joiners.first, ORR_DONE);
    orr_free(&worker->sim, frame->locals);
    Arena *arena = entity_arena(worker->entity);
    frame->state = FRAME_SPARE;
    frame->serial = 0;
    frame->next = arena->spare_frames;
    arena->spare_frames = frame;
    return caller;
}
