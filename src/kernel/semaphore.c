/* The four kinds of semaphore. All who wait at a logical or counter semaphore wait for the state
 * that it is not in, so serving its queue from the front wakes either all or none. */
#include "kernel/frame.h"

#include <inttypes.h>
#include <math.h>

/* True if the condition holds; what it waits for is then taken. */
static bool try_condition(OrrCondition condition) {
    if (condition.kind == ORR_IF_LOGICAL) {
        return ((OrrLogicalSemaphore *)condition.semaphore)->value == condition.units;
    }
    if (condition.kind == ORR_IF_COUNTER) {
        return (((OrrCounterSemaphore *)condition.semaphore)->value != 0) == condition.units;
    }
    if (condition.kind == ORR_TAKE_UNITS) {
        OrrIntegerSemaphore *semaphore = condition.semaphore;
        if (semaphore->value < condition.units) return false;
        semaphore->value -= condition.units;
        return true;
    }
    OrrFloatSemaphore *semaphore = condition.semaphore;
    if (semaphore->value < condition.amount) return false;
    semaphore->value -= condition.amount;
    return true;
}

static OrrWaiters *queue_of(OrrCondition condition) {
    switch (condition.kind) {
    case ORR_IF_LOGICAL:
        return &((OrrLogicalSemaphore *)condition.semaphore)->waiters;
    case ORR_IF_COUNTER:
        return &((OrrCounterSemaphore *)condition.semaphore)->waiters;
    case ORR_TAKE_UNITS:
        return &((OrrIntegerSemaphore *)condition.semaphore)->waiters;
    default:
        return &((OrrFloatSemaphore *)condition.semaphore)->waiters;
    }
}

void semaphore_serve(Worker *worker, OrrWaiters *queue) {
    while (queue->first && try_condition(queue->first->condition)) {
        wait_end(worker, queue->first, ORR_DONE);
    }
}

static void check_units(OrrContext *sim, int64_t units) {
    if (units < 0) orr_fail(sim, "a semaphore's units are 0 or more, not %" PRId64, units);
}

static void check_amount(OrrContext *sim, double amount) {
    if (!(amount >= 0) || isinf(amount)) {
        orr_fail(sim, "a semaphore's amounts are finite and 0 or more, not %g", amount);
    }
}

static void add(OrrContext *sim, int64_t *value, int64_t change) {
    if (__builtin_add_overflow(*value, change, value)) orr_fail(sim, "a semaphore overflows");
}

void orr_set_logical(OrrContext *sim, OrrLogicalSemaphore *semaphore, bool value) {
    semaphore->value = value;
    semaphore_serve(worker_of(sim), &semaphore->waiters);
}

void orr_add_to_counter(OrrContext *sim, OrrCounterSemaphore *semaphore, int64_t change) {
    add(sim, &semaphore->value, change);
    semaphore_serve(worker_of(sim), &semaphore->waiters);
}

void orr_give_units(OrrContext *sim, OrrIntegerSemaphore *semaphore, int64_t units) {
    check_units(sim, units);
    add(sim, &semaphore->value, units);
    semaphore_serve(worker_of(sim), &semaphore->waiters);
}

void orr_give_amount(OrrContext *sim, OrrFloatSemaphore *semaphore, double amount) {
    check_amount(sim, amount);
    semaphore->value += amount;
    semaphore_serve(worker_of(sim), &semaphore->waiters);
}

bool orr_begin_wait_for(OrrContext *sim, OrrCondition condition, OrrTime timeout) {
    Worker *worker = worker_of(sim);
    Frame *frame = wait_frame(worker);
    if (condition.kind == ORR_TAKE_UNITS) check_units(sim, condition.units);
    if (condition.kind == ORR_TAKE_AMOUNT) check_amount(sim, condition.amount);
    OrrWaiters *queue = queue_of(condition);
    bool takes = condition.kind == ORR_TAKE_UNITS || condition.kind == ORR_TAKE_AMOUNT;
    sim->outcome = ORR_DONE;
    if (!(takes && queue->first) && try_condition(condition)) return false;
    if (wait_is_interrupted(worker, frame)) return false;
    frame->condition = condition;
    wait_begin(worker, frame, queue, timeout);
    return true;
}
