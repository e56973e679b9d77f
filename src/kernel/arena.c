/* The allocator in an entity's arena. Blocks come in classes of size, two to each power of two, and
 * each has an eight-byte tag before it. All its books are in the arena, so they roll back too. */
#include "kernel/worker.h"

enum {
    TAG_SIZE = 8,
    SMALLEST_BLOCK = 32,
    CLASS_COUNT = 96,
    FIRST_CHUNK = 512,
    LARGEST_USUAL_CHUNK = 1 << 20,
};

#define TAG_IN_USE UINT64_C(0x6f72726572790000)
#define TAG_CLASS_MASK UINT64_C(0xff)

/* 32, 48, 64, 96, 128 and so on, tag included. */
static size_t class_size(size_t class) { return (size_t)(class % 2 ? 48 : 32) << class / 2; }

static size_t class_for(size_t size) {
    size_t last_byte = size + TAG_SIZE - 1;
    if (last_byte < SMALLEST_BLOCK) return 0;
    size_t octave = (size_t)(63 - __builtin_clzll(last_byte));
    return 2 * (octave - 5) + 1 + (last_byte >> (octave - 1) & 1);
}

/* A block starts at a multiple of 16, so its tag starts 8 bytes before one. */
static size_t first_tag_after(size_t offset) {
    return ((offset + TAG_SIZE + 15) & ~(size_t)15) - 8;
}

static void free_chunks(Worker *worker, ArenaChunk *chunk) {
    while (chunk) {
        ArenaChunk *next = chunk->next;
        if (chunk->shadow) pool_free(&worker->pool, chunk->shadow, chunk->size);
        pool_free(&worker->pool, chunk, chunk->size);
        chunk = next;
    }
}

/* A chunk that a rollback left behind is used again if it has the same size. Otherwise history has
 * taken another turn, and nothing can come back to it or to those after it. */
static ArenaChunk *take_chunk(Worker *worker, ArenaChunk **link, size_t size) {
    if (*link && (*link)->size == size) return *link;
    free_chunks(worker, *link);
    *link = pool_allocate(&worker->pool, size);
    worker->charged += size;
    **link = (ArenaChunk){.size = size};
    return *link;
}

void arena_open(Worker *worker) {
    Entity *entity = worker->entity;
    ArenaChunk *chunk = take_chunk(worker, &entity->chunks, FIRST_CHUNK);
    chunk->used = first_tag_after(sizeof *chunk + sizeof(Arena));
    memset(chunk + 1, 0, chunk->used - sizeof *chunk);
    entity->has_arena = true;
    Arena *arena = entity_arena(entity);
    arena->current = chunk;
    arena->bytes = chunk->used;
    arena->serial = first_serial(entity);
}

static void add_chunk(Worker *worker, Arena *arena, size_t block_size) {
    size_t start = first_tag_after(sizeof(ArenaChunk));
    size_t size = FIRST_CHUNK;
    while (size < arena->bytes && size < LARGEST_USUAL_CHUNK) size *= 2;
    if (size < start + block_size) size = start + block_size;
    ArenaChunk *chunk = take_chunk(worker, &arena->current->next, size);
    chunk->used = start;
    memset(chunk + 1, 0, start - sizeof *chunk);
    arena->current = chunk;
    arena->bytes += start;
}

static void *carve(Worker *worker, Arena *arena, size_t class) {
    size_t size = class_size(class);
    if (arena->current->size - arena->current->used < size) add_chunk(worker, arena, size);
    unsigned char *start = (unsigned char *)arena->current + arena->current->used;
    arena->current->used += size;
    arena->bytes += size;
    return start + TAG_SIZE;
}

static uint64_t *tag_of(void *block) { return (uint64_t *)block - 1; }

static void *hand_out(void *block, size_t class) {
    *tag_of(block) = TAG_IN_USE | class;
    return memset(block, 0, class_size(class) - TAG_SIZE);
}

/* The lists of the large classes are made when the first such block is freed. */
static void **free_lists(Arena *arena, size_t class) {
    return class < ARENA_SMALL_CLASSES ? arena->small_blocks : arena->large_blocks;
}

void *orr_allocate(OrrContext *sim, size_t size) {
    Worker *worker = worker_of(sim);
    if (UNLIKELY(size > worker->pool.budget->limit || size > class_size(CLASS_COUNT - 2))) {
        orr_fail(sim, "asked for %zu bytes at once, which is more than the run's memory limit",
                 size);
    }
    Arena *arena = worker_arena(worker);
    size_t class = class_for(size);
    if (class >= ARENA_SMALL_CLASSES && !arena->large_blocks)
        return hand_out(carve(worker, arena, class), class);
    void **list = free_lists(arena, class);
    void *block = list[class];
    if (!block) return hand_out(carve(worker, arena, class), class);
    list[class] = *(void **)block;
    return hand_out(block, class);
}

static size_t class_of_block(OrrContext *sim, void *block) {
    uint64_t tag = *tag_of(block);
    if ((tag & ~TAG_CLASS_MASK) != TAG_IN_USE || !worker_of(sim)->entity->has_arena) {
        orr_fail(sim, "freed or resized memory that is already free, or is not from orr_allocate");
    }
    return tag & TAG_CLASS_MASK;
}

void orr_free(OrrContext *sim, void *block) {
    if (!block) return;
    size_t class = class_of_block(sim, block);
    Arena *arena = entity_arena(worker_of(sim)->entity);
    if (class >= ARENA_SMALL_CLASSES && !arena->large_blocks) {
        arena->large_blocks = orr_allocate(sim, CLASS_COUNT * sizeof(void *));
    }
    void **list = free_lists(arena, class);
    *tag_of(block) = 0;
    *(void **)block = list[class];
    list[class] = block;
}

void *orr_reallocate(OrrContext *sim, void *block, size_t size) {
    if (!block) return orr_allocate(sim, size);
    size_t room = class_size(class_of_block(sim, block)) - TAG_SIZE;
    if (size <= room) {
        memset((unsigned char *)block + size, 0, room - size);
        return block;
    }
    void *grown = memcpy(orr_allocate(sim, size), block, room);
    orr_free(sim, block);
    return grown;
}

void arena_trim(Worker *worker, Entity *entity) {
    ArenaChunk **link = entity->has_arena ? &entity_arena(entity)->current->next : &entity->chunks;
    free_chunks(worker, *link);
    *link = NULL;
}
