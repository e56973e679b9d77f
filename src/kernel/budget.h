/* The memory of one run. All of it is counted against a limit, and all is freed at the run's end,
 * so a run that is abandoned half-way through any operation leaks nothing. Thread-safe. */
#ifndef KERNEL_BUDGET_H
#define KERNEL_BUDGET_H

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

typedef struct Budget {
    pthread_mutex_t lock;
    struct BudgetBlock *blocks;
    size_t limit;
    size_t peak;
    atomic_size_t used;
} Budget;

/* What a block takes besides the size asked for. */
enum { BUDGET_OVERHEAD = 64, HUGE_PAGE = 2 << 20 };

void budget_init(Budget *budget, size_t limit);
void budget_destroy(Budget *budget);

/* Aligned to a cache line and not zeroed; NULL past the limit or if the system has no more. */
void *budget_allocate(Budget *budget, size_t size);

/* The same for what is spent on a watcher, which the limit leaves out. */
void *budget_allocate_uncounted(Budget *budget, size_t size);

void budget_free(Budget *budget, void *memory);

static inline size_t budget_used(const Budget *budget) {
    return atomic_load_explicit(&budget->used, memory_order_relaxed);
}

#endif
