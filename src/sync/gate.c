#include "sync/gate.h"

#include "base/clock.h"

#include <sched.h>

enum {
    TURNS_BETWEEN_CLOCKS = 16,
    SPIN_TIME = 20 * MICROSECOND,
    AWAKE_TIME = 2 * MILLISECOND,
    CROWDED_AWAKE_TIME = 100 * MICROSECOND,
    SLOW_YIELD = MILLISECOND,
    WARY_TIME = 20 * MILLISECOND,
};

void gate_advance(Gate *gate) {
    atomic_fetch_add(&gate->count, 1);
    if (atomic_load(&gate->sleepers) == 0) return;
    pthread_mutex_lock(&gate->lock);
    pthread_cond_broadcast(&gate->opened);
    pthread_mutex_unlock(&gate->lock);
}

static void sleep_at(Gate *gate, unsigned seen) {
    pthread_mutex_lock(&gate->lock);
    atomic_fetch_add(&gate->sleepers, 1);
    while (atomic_load(&gate->count) == seen) pthread_cond_wait(&gate->opened, &gate->lock);
    atomic_fetch_sub(&gate->sleepers, 1);
    pthread_mutex_unlock(&gate->lock);
}

static void spin(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* Yielding to a busy stranger loses the core for its whole time slice, whereas a thread that wakes
 * from sleep gets it back at once. */
static void yield(Gate *gate, int64_t began) {
    sched_yield();
    int64_t now = wall_clock();
    if (now - began < SLOW_YIELD) return;
    atomic_store_explicit(&gate->wary_until, now + WARY_TIME, memory_order_relaxed);
}

void gate_idle(Gate *gate, unsigned seen, Patience *patience) {
    if (!patience->crowded && ++patience->turns % TURNS_BETWEEN_CLOCKS != 0) {
        spin();
        return;
    }
    int64_t now = wall_clock();
    if (!patience->since) patience->since = now;
    int64_t waited = now - patience->since;
    if (!patience->crowded && waited < SPIN_TIME) return;
    bool wary = now < atomic_load_explicit(&gate->wary_until, memory_order_relaxed);
    if (!wary &&
        waited < (patience->crowded && !patience->polls ? CROWDED_AWAKE_TIME : AWAKE_TIME)) {
        yield(gate, now);
    } else if (!patience->polls) {
        sleep_at(gate, seen);
    } else {
        patience->crowded = true;
        nanosleep(&(struct timespec){.tv_nsec = MICROSECOND}, NULL);
    }
}

void gate_wait(Gate *gate, unsigned seen, bool crowded) {
    Patience patience = {.crowded = crowded};
    while (gate_count(gate) == seen) gate_idle(gate, seen, &patience);
}
