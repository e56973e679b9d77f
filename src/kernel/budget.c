#include "kernel/budget.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

typedef struct BudgetBlock {
    struct BudgetBlock *next;
    struct BudgetBlock **link; /* the pointer to this block */
    size_t size;               /* that is counted */
    _Alignas(BUDGET_OVERHEAD) unsigned char bytes[];
} BudgetBlock;

void budget_init(Budget *budget, size_t limit) {
    *budget = (Budget){.lock = PTHREAD_MUTEX_INITIALIZER, .limit = limit};
}

void budget_destroy(Budget *budget) {
    while (budget->blocks) {
        BudgetBlock *block = budget->blocks;
        budget->blocks = block->next;
        free(block);
    }
    pthread_mutex_destroy(&budget->lock);
}

/* Huge pages spare a large model most of its TLB misses. */
static BudgetBlock *reserve(size_t size) {
    void *memory = NULL;
    bool huge = size >= HUGE_PAGE;
    if (posix_memalign(&memory, huge ? HUGE_PAGE : BUDGET_OVERHEAD, size) != 0) return NULL;
    if (huge) madvise(memory, size - size % HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

static void *allocate(Budget *budget, size_t bytes, bool counted) {
    if (__builtin_add_overflow(bytes, BUDGET_OVERHEAD, &bytes)) return NULL;
    size_t size = counted ? bytes : 0;
    BudgetBlock *block = size <= budget->limit - budget_used(budget) ? reserve(bytes) : NULL;
    if (!block) return NULL;

    /* The system may take long to supply the page, so it is touched before the lock is taken. */
    *block = (BudgetBlock){.link = &budget->blocks, .size = size};
    pthread_mutex_lock(&budget->lock);
    size_t used = budget_used(budget);
    bool fits = size <= budget->limit - used;
    if (fits) {
        block->next = budget->blocks;
        if (block->next) block->next->link = &block->next;
        budget->blocks = block;
        atomic_store_explicit(&budget->used, used + size, memory_order_relaxed);
        if (used + size > budget->peak) budget->peak = used + size;
    }
    pthread_mutex_unlock(&budget->lock);
    if (fits) return block->bytes;
    free(block);
    return NULL;
}

void *budget_allocate(Budget *budget, size_t size) { return allocate(budget, size, true); }

void *budget_allocate_uncounted(Budget *budget, size_t size) {
    return allocate(budget, size, false);
}

void budget_free(Budget *budget, void *memory) {
    if (!memory) return;
    BudgetBlock *block = (BudgetBlock *)memory - 1;
    pthread_mutex_lock(&budget->lock);
    *block->link = block->next;
    if (block->next) block->next->link = block->link;
    atomic_fetch_sub_explicit(&budget->used, block->size, memory_order_relaxed);
    pthread_mutex_unlock(&budget->lock);
    free(block);
}
