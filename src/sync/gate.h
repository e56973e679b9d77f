/* Waiting for another thread: briefly awake, since the wait is usually a few microseconds, and then
 * asleep, so that no core is burnt on a long one. */
#ifndef SYNC_GATE_H
#define SYNC_GATE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* A count that one thread advances and others wait on. */
typedef struct Gate {
    atomic_uint count;
    atomic_uint sleepers;
    _Atomic int64_t wary_until; /* a yield has lately cost a whole time slice */
    pthread_mutex_t lock;
    pthread_cond_t opened;
} Gate;

#define GATE_INITIALIZER                                                                           \
    ((Gate){.lock = PTHREAD_MUTEX_INITIALIZER, .opened = PTHREAD_COND_INITIALIZER})

static inline unsigned gate_count(const Gate *gate) {
    return atomic_load_explicit(&gate->count, memory_order_acquire);
}

void gate_advance(Gate *gate);

/* One spell of waiting. */
typedef struct Patience {
    bool crowded; /* there are more threads than cores, so the one waited for may need this core */
    bool polls;   /* the news has to be fetched, so a sleep must be short */
    unsigned turns;
    int64_t since;
} Patience;

/* Lets a moment pass. Sleeps, at most until the count differs from `seen`, once the spell has been
 * long. */
void gate_idle(Gate *gate, unsigned seen, Patience *patience);

/* Returns when the count differs from `seen`. */
void gate_wait(Gate *gate, unsigned seen, bool crowded);

#endif
