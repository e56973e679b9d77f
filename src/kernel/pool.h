/* One worker's allocator: free lists of whole cache lines, drawn from the run's budget. A piece may
 * be given back to any pool of the same run. When the budget is spent, a pool does not return: it
 * jumps to `exhausted`, and the run is then only fit to be destroyed. */
#ifndef KERNEL_POOL_H
#define KERNEL_POOL_H

#include "base/array.h"
#include "kernel/budget.h"
#include "kernel/compiler.h"

#include <setjmp.h>
#include <stdbool.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

/* A class for each number of lines up to POOL_SMALL, then for each power of two up to POOL_LARGE.
 */
enum { POOL_SMALL = 1024, POOL_LARGE = 8192, POOL_CLASSES = POOL_SMALL / CACHE_LINE + 3 };

typedef struct PoolPiece {
    struct PoolPiece *next;
} PoolPiece;

typedef struct Pool {
    PoolPiece *free[POOL_CLASSES];
    ARRAY(void *) set_aside; /* single lines */
    unsigned char *next;     /* the unused rest of the latest block */
    size_t left;
    size_t reserved;
    Budget *budget;
    jmp_buf *exhausted;
} Pool;

void *pool_allocate_slowly(Pool *pool, size_t size);
void pool_free_slowly(Pool *pool, void *memory, size_t size);
_Noreturn void pool_give_up(Pool *pool);

/* Aligned to a cache line and not zeroed. `size` is not 0. */
ALWAYS_INLINE void *pool_allocate(Pool *pool, size_t size) {
    if (UNLIKELY(size > POOL_SMALL)) return pool_allocate_slowly(pool, size);
    size_t class = (size - 1) / CACHE_LINE;
    PoolPiece *piece = pool->free[class];
    if (UNLIKELY(!piece)) return pool_allocate_slowly(pool, size);
    ASAN_UNPOISON_MEMORY_REGION(piece, (class + 1) * CACHE_LINE);
    pool->free[class] = piece->next;
    return piece;
}

/* Whether the next request for one cache line will be met from its free list. */
ALWAYS_INLINE bool pool_has_line(const Pool *pool) { return pool->free[0] != NULL; }

/* `size` is the one asked for, or another of as many cache lines. */
ALWAYS_INLINE void pool_free(Pool *pool, void *memory, size_t size) {
    if (UNLIKELY(size > POOL_SMALL)) {
        pool_free_slowly(pool, memory, size);
        return;
    }
    size_t class = (size - 1) / CACHE_LINE;
    PoolPiece *piece = memory;
    piece->next = pool->free[class];
    pool->free[class] = piece;
    ASAN_POISON_MEMORY_REGION(piece, (class + 1) * CACHE_LINE);
}

/* Moves an array to a piece of at least twice the size and at least `needed` items. */
void *pool_grow(Pool *pool, void *items, size_t *capacity, size_t needed, size_t item_size);

/* Makes room for `extra` more items in an ARRAY of base/array.h that lives in a pool. */
#define POOL_RESERVE(pool, array, extra)                                                           \
    do {                                                                                           \
        if (UNLIKELY((array)->capacity - (array)->count < (extra))) {                              \
            (array)->items =                                                                       \
                pool_grow(pool, (array)->items, &(array)->capacity, (array)->count + (extra),      \
                          sizeof(__typeof__(*(array)->items)));                                    \
        }                                                                                          \
    } while (0)

#define POOL_PUSH(pool, array, ...)                                                                \
    do {                                                                                           \
        POOL_RESERVE(pool, array, 1);                                                              \
        (array)->items[(array)->count++] = (__VA_ARGS__);                                          \
    } while (0)

/* For single lines that will be needed again in bulk, and by then are cold. A million in a free
 * list would have to be fetched from memory one after another; from an array they can be fetched
 * ahead. */
ALWAYS_INLINE void pool_set_aside(Pool *pool, void *line) {
    POOL_PUSH(pool, &pool->set_aside, line);
}

ALWAYS_INLINE void *pool_take_back(Pool *pool) {
    size_t count = pool->set_aside.count;
    if (count == 0) return pool_allocate(pool, CACHE_LINE);
    if (count > 16) __builtin_prefetch(pool->set_aside.items[count - 16], 1);
    return pool->set_aside.items[--pool->set_aside.count];
}

#endif
