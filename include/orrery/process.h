/* Processes: handlers that can wait.
 *
 *     static void serve(OrrContext *sim, Teller *teller, Serve *local) {
 *         ORR_BEGIN(sim);
 *         for (;;) {
 *             ORR_RECEIVE(sim, &teller->line, &local->customer);
 *             ORR_WAIT(sim, orr_draw_time(sim, &teller->service));
 *         }
 *         ORR_END(sim);
 *     }
 *
 * A process has no stack. The function returns at each wait and is entered again after it, so what
 * must outlive a wait goes into `local`, a frame in the entity's arena. Waits stand in the
 * process's own function, outside any `switch`. A process ends at ORR_END or at a `return`. */
#ifndef ORRERY_PROCESS_H
#define ORRERY_PROCESS_H

#include <orrery/event.h>

/* Names a process of this entity until it ends. After that, or all zero, it is stale: harmless. */
typedef struct OrrProcess {
    struct OrrFrame *frame;
    uint64_t serial;
} OrrProcess;

/* Why the latest wait ended. */
typedef enum OrrOutcome { ORR_DONE, ORR_TIMED_OUT, ORR_INTERRUPTED } OrrOutcome;

static inline OrrOutcome orr_outcome(const OrrContext *sim) { return (OrrOutcome)sim->outcome; }

#define ORR_BEGIN(sim)                                                                             \
    switch ((sim)->resume_point) {                                                                 \
    default:                                                                                       \
        orr_fail(sim, "a process waits inside a switch; use if and else around the wait");         \
    case 0:

#define ORR_END(sim) }

/* Leaves the function if `blocks` is true, to come back here. */
#define ORR_SUSPEND_IF(sim, blocks) ORR_SUSPEND_AT(sim, blocks, 0x4f520001 + __COUNTER__)
#define ORR_SUSPEND_AT(sim, blocks, point)                                                         \
    do {                                                                                           \
        (sim)->resume_point = point;                                                               \
        if (blocks) return;                                                                        \
        __attribute__((fallthrough));                                                              \
    case point:;                                                                                   \
    } while (0)

/* Starting and ending */

/* Starts the process at `to`, a port of this entity, later in this tick. Its frame begins as a copy
 * of `locals`, or zeroed if that is NULL. */
ORR_API OrrProcess orr_spawn(OrrContext *sim, OrrPort to, const void *locals, size_t size);

/* Starts a process in any entity after `delay`, and does not wait for it. */
static inline void orr_tell(OrrContext *sim, OrrPort to, OrrTime delay, const void *locals,
                            size_t size) {
    orr_send(sim, to, delay, locals, locals ? size : 0);
}

ORR_API OrrProcess orr_this_process(OrrContext *sim);
ORR_API bool orr_is_alive(OrrContext *sim, OrrProcess process);

/* Ends the process's wait with ORR_INTERRUPTED. If that wait has already been satisfied, or the
 * process is not waiting, its next wait is the one interrupted. An interrupt of a process that is
 * in ORR_CALL goes to its sub-process. Returns false if the process has ended. */
ORR_API bool orr_interrupt(OrrContext *sim, OrrProcess process);

/* Waiting. A `timeout` of ORR_NEVER is none; 0 gives up later in this tick. */

#define ORR_WAIT(sim, duration) ORR_SUSPEND_IF(sim, (orr_begin_wait(sim, duration), true))

/* Waits until a process of this entity has ended. */
#define ORR_JOIN(sim, process, timeout) ORR_SUSPEND_IF(sim, orr_begin_join(sim, process, timeout))

/* Runs a sub-process of this entity on a copy of `*locals`, waits for its end and copies its frame
 * back, so that one struct carries the arguments and the results. */
#define ORR_CALL(sim, port, locals)                                                                \
    ORR_SUSPEND_IF(sim, orr_begin_call(sim, port, locals, sizeof *(locals)))

/* The same in any entity. The question takes `delay`, and the answer as long again, but at least
 * the lookahead of the entity that gives it. An answer that comes too late is dropped. */
#define ORR_ASK(sim, port, delay, locals) ORR_ASK_WITHIN(sim, port, delay, locals, ORR_NEVER)
#define ORR_ASK_WITHIN(sim, port, delay, locals, timeout)                                          \
    ORR_SUSPEND_IF(sim, orr_begin_ask(sim, port, delay, locals, sizeof *(locals), timeout))

/* The processes that wait for one thing, first come first served. */
typedef struct OrrWaiters {
    struct OrrFrame *first;
    struct OrrFrame *last;
} OrrWaiters;

/* Mailboxes: unbounded queues of items of one size, within an entity. They start zeroed. */

typedef struct OrrMailbox {
    unsigned char *items; /* a ring */
    uint32_t item_size;
    uint32_t capacity; /* 0 or a power of two */
    uint32_t head;
    uint32_t length;
    OrrWaiters waiters;
} OrrMailbox;

ORR_API void orr_put_slowly(OrrContext *sim, OrrMailbox *mailbox, const void *item, size_t size);

/* Hands a copy of the item to the receiver that has waited longest, or queues it. */
static inline void orr_put(OrrContext *sim, OrrMailbox *mailbox, const void *item, size_t size) {
    if (__builtin_expect(mailbox->waiters.first || mailbox->length == mailbox->capacity ||
                             mailbox->item_size != size,
                         0)) {
        orr_put_slowly(sim, mailbox, item, size);
        return;
    }
    size_t slot = (mailbox->head + mailbox->length++) & (mailbox->capacity - 1);
    __builtin_memcpy(mailbox->items + slot * size, item, size);
}

/* Takes the oldest item, if there is one, without waiting. */
static inline bool orr_get(OrrContext *sim, OrrMailbox *mailbox, void *item, size_t size) {
    if (mailbox->length == 0) return false;
    if (mailbox->item_size != size) {
        orr_fail(sim, "a mailbox holds items of %u bytes, not %zu", mailbox->item_size, size);
    }
    __builtin_memcpy(item, mailbox->items + (size_t)mailbox->head * size, size);
    mailbox->head = (mailbox->head + 1) & (mailbox->capacity - 1);
    mailbox->length--;
    sim->outcome = ORR_DONE;
    return true;
}

/* Drops the items and frees their memory. Call it for a mailbox in a frame, or in a block of the
 * arena, before that goes. Nobody may be waiting at it. */
ORR_API void orr_clear_mailbox(OrrContext *sim, OrrMailbox *mailbox);

static inline size_t orr_mailbox_length(const OrrMailbox *mailbox) { return mailbox->length; }

/* Takes the oldest item into `*item`, a part of the frame or the component, waiting if need be. */
#define ORR_RECEIVE(sim, mailbox, item) ORR_RECEIVE_WITHIN(sim, mailbox, item, ORR_NEVER)
#define ORR_RECEIVE_WITHIN(sim, mailbox, item, timeout)                                            \
    ORR_SUSPEND_IF(sim, !orr_get(sim, mailbox, item, sizeof *(item)) &&                            \
                            orr_begin_receive(sim, mailbox, item, sizeof *(item), timeout))

/* Semaphores, of four kinds. They start zeroed; `value` may be read at any time.
 *
 *     ORR_WAIT_FOR(sim, orr_is_set(&door->open), timeout);
 *     ORR_WAIT_FOR(sim, orr_units(&pool->operators, 2), ORR_NEVER); */

/* Logical: set or clear. Every process that waits for the new state wakes. */
typedef struct OrrLogicalSemaphore {
    bool value;
    OrrWaiters waiters;
} OrrLogicalSemaphore;

/* Counter: every process that waits for zero, or for non-zero, wakes when that comes true. */
typedef struct OrrCounterSemaphore {
    int64_t value;
    OrrWaiters waiters;
} OrrCounterSemaphore;

/* Integer and float: amounts that are given and taken. Takers are served strictly in turn, so a
 * small request never overtakes a large one. */
typedef struct OrrIntegerSemaphore {
    int64_t value;
    OrrWaiters waiters;
} OrrIntegerSemaphore;

typedef struct OrrFloatSemaphore {
    double value;
    OrrWaiters waiters;
} OrrFloatSemaphore;

ORR_API void orr_set_logical(OrrContext *sim, OrrLogicalSemaphore *semaphore, bool value);
ORR_API void orr_add_to_counter(OrrContext *sim, OrrCounterSemaphore *semaphore, int64_t change);
ORR_API void orr_give_units(OrrContext *sim, OrrIntegerSemaphore *semaphore, int64_t units);
ORR_API void orr_give_amount(OrrContext *sim, OrrFloatSemaphore *semaphore, double amount);

typedef enum OrrConditionKind {
    ORR_IF_LOGICAL,
    ORR_IF_COUNTER,
    ORR_TAKE_UNITS,
    ORR_TAKE_AMOUNT
} OrrConditionKind;

/* What a process can wait for. Make one with the six functions below. */
typedef struct OrrCondition {
    OrrConditionKind kind;
    void *semaphore;
    union {
        int64_t units; /* for the first two kinds: 1 for set or non-zero, else 0 */
        double amount;
    };
} OrrCondition;

static inline OrrCondition orr_is_set(OrrLogicalSemaphore *semaphore) {
    return (OrrCondition){.kind = ORR_IF_LOGICAL, .semaphore = semaphore, .units = 1};
}

static inline OrrCondition orr_is_clear(OrrLogicalSemaphore *semaphore) {
    return (OrrCondition){.kind = ORR_IF_LOGICAL, .semaphore = semaphore, .units = 0};
}

static inline OrrCondition orr_is_nonzero(OrrCounterSemaphore *semaphore) {
    return (OrrCondition){.kind = ORR_IF_COUNTER, .semaphore = semaphore, .units = 1};
}

static inline OrrCondition orr_is_zero(OrrCounterSemaphore *semaphore) {
    return (OrrCondition){.kind = ORR_IF_COUNTER, .semaphore = semaphore, .units = 0};
}

/* A wait for these two takes what it waited for, if it ends with ORR_DONE. */
static inline OrrCondition orr_units(OrrIntegerSemaphore *semaphore, int64_t units) {
    return (OrrCondition){.kind = ORR_TAKE_UNITS, .semaphore = semaphore, .units = units};
}

static inline OrrCondition orr_amount(OrrFloatSemaphore *semaphore, double amount) {
    return (OrrCondition){.kind = ORR_TAKE_AMOUNT, .semaphore = semaphore, .amount = amount};
}

#define ORR_WAIT_FOR(sim, condition, timeout)                                                      \
    ORR_SUSPEND_IF(sim, orr_begin_wait_for(sim, condition, timeout))

/* Behind the macros. Each returns true if the process has to leave its function; a wait for time
 * always does. */
ORR_API void orr_begin_wait(OrrContext *sim, OrrTime duration);
ORR_API bool orr_begin_wait_for(OrrContext *sim, OrrCondition condition, OrrTime timeout);
ORR_API bool orr_begin_join(OrrContext *sim, OrrProcess process, OrrTime timeout);
ORR_API bool orr_begin_call(OrrContext *sim, OrrPort to, void *locals, size_t size);
ORR_API bool orr_begin_ask(OrrContext *sim, OrrPort to, OrrTime delay, void *locals, size_t size,
                           OrrTime timeout);
ORR_API bool orr_begin_receive(OrrContext *sim, OrrMailbox *mailbox, void *item, size_t size,
                               OrrTime timeout);

#endif
