#include "kernel/pool.h"

#include <string.h>

enum { FIRST_BLOCK = 16 * 1024 };

static size_t class_of(size_t size) {
    if (size <= POOL_SMALL) return (size - 1) / CACHE_LINE;
    size_t class = POOL_SMALL / CACHE_LINE;
    for (size_t rounded = 2 * (size_t)POOL_SMALL; rounded < size; rounded *= 2) class += 1;
    return class;
}

static size_t size_of(size_t class) {
    size_t small_classes = POOL_SMALL / CACHE_LINE;
    if (class < small_classes) return (class + 1) * CACHE_LINE;
    return (size_t)POOL_SMALL << (class - small_classes + 1);
}

void pool_give_up(Pool *pool) { longjmp(*pool->exhausted, 1); }

static void *reserve(Pool *pool, size_t size) {
    void *memory = budget_allocate(pool->budget, size);
    if (!memory) pool_give_up(pool);
    return memory;
}

/* Blocks grow with the pool up to a huge page, but stay a small part of the limit. */
static void add_block(Pool *pool) {
    size_t size = FIRST_BLOCK;
    while (size < HUGE_PAGE && size < pool->reserved && size < pool->budget->limit / 128) size *= 2;
    pool->reserved += size;
    pool->next = reserve(pool, size - BUDGET_OVERHEAD);
    pool->left = size - BUDGET_OVERHEAD;
}

void *pool_allocate_slowly(Pool *pool, size_t size) {
    if (size > POOL_LARGE) return reserve(pool, (size + CACHE_LINE - 1) & -(size_t)CACHE_LINE);
    if (size <= CACHE_LINE && pool->set_aside.count > 0) return pool_take_back(pool);
    size_t class = class_of(size);
    size = size_of(class);
    PoolPiece *piece = pool->free[class];
    if (piece) {
        ASAN_UNPOISON_MEMORY_REGION(piece, size);
        pool->free[class] = piece->next;
        return piece;
    }
    if (size > pool->left) add_block(pool);
    void *memory = pool->next;
    pool->next += size;
    pool->left -= size;
    return memory;
}

void pool_free_slowly(Pool *pool, void *memory, size_t size) {
    if (size > POOL_LARGE) {
        budget_free(pool->budget, memory);
        return;
    }
    size_t class = class_of(size);
    PoolPiece *piece = memory;
    piece->next = pool->free[class];
    pool->free[class] = piece;
    ASAN_POISON_MEMORY_REGION(piece, size_of(class));
}

void *pool_grow(Pool *pool, void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t wanted = *capacity ? 2 * *capacity : 16;
    if (wanted < needed) wanted = needed;
    void *grown = pool_allocate(pool, wanted * item_size);
    if (items) {
        memcpy(grown, items, *capacity * item_size);
        pool_free(pool, items, *capacity * item_size);
    }
    *capacity = wanted;
    return grown;
}
