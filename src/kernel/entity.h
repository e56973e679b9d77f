/* An entity's memory: its part of the run's slab, and a chain of chunks that never move. Everything
 * from ENTITY_STATE on, and everything in the chunks in use, is state that a rollback restores. */
#ifndef KERNEL_ENTITY_H
#define KERNEL_ENTITY_H

#include "kernel/event.h"
#include "kernel/model.h"

/* A chunk outlives a rollback to before its first use, and is then used again: running the same
 * events again gives the same addresses. */
typedef struct ArenaChunk {
    struct ArenaChunk *next;
    size_t size;           /* of the whole chunk */
    unsigned char *shadow; /* the engine's copy of it, of the same size, or NULL */
    size_t used;           /* from the chunk's start; its state is from here up to there */
} ArenaChunk;

typedef struct Entity {
    uint64_t identity;
    ArenaChunk *chunks;
    uint64_t latest; /* these three are the optimistic engine's */
    struct Record *undone;
    struct Keeper *keeper;

    uint64_t digest;
    OrrTime tick; /* of its latest event, and how many sends it has made in that tick */
    uint32_t sent;
    bool has_arena;
    bool has_stream; /* orr_stream was called */
    uint8_t absence;
} Entity;

/* Joined to an event's kind, an absence makes one that no event has. */
enum { PRESENT, ABSENT_UNBORN = 0x40, ABSENT_REMOVED = 0x80 };

enum { ENTITY_STATE = offsetof(Entity, digest), CHUNK_STATE = offsetof(ArenaChunk, used) };

_Static_assert(sizeof(Entity) == ENTITY_HEADER_SIZE, "the builder leaves room for the header");

enum { ARENA_SMALL_CLASSES = 12 };

/* What only some entities need. It lies at the start of the first chunk. */
typedef struct Arena {
    ArenaChunk *current; /* the last chunk in use */
    size_t bytes;        /* used in all chunks */
    void *small_blocks[ARENA_SMALL_CLASSES];
    void **large_blocks;

    /* Numbers timers and processes. It starts from the identity, so that a handle of another
     * entity is told from one's own without following its pointer. */
    uint64_t serial;
    struct OrrTimer *spare_timers;
    struct OrrFrame *spare_frames;
    struct OrrFrame **frames; /* every frame ever made, by number */
    uint32_t frame_count;

    uint32_t settle_count;
    uint32_t settle_capacity;
    bool settle_posted;
    uint64_t *settle_calls; /* a heap of phase << 32 | handler */
    OrrTime due_tick;       /* the latest event that it sent itself at the settling priority */
    uint32_t due_order;

    uint64_t events; /* these two only while profiling */
    uint64_t depth;
} Arena;

static inline Arena *entity_arena(const Entity *entity) {
    return (Arena *)(void *)(entity->chunks + 1);
}

static inline uint64_t first_serial(const Entity *entity) { return entity->identity / 2 + 1; }

static inline bool is_own_serial(const Entity *entity, uint64_t serial) {
    uint64_t first = first_serial(entity);
    return entity->has_arena && serial - first < entity_arena(entity)->serial - first;
}

/* The chunks in use: `for (chunk = first_chunk(e); chunk; chunk = next_chunk(e, chunk))`. */
static inline ArenaChunk *first_chunk(const Entity *entity) {
    return entity->has_arena ? entity->chunks : NULL;
}

static inline ArenaChunk *next_chunk(const Entity *entity, const ArenaChunk *chunk) {
    return chunk == entity_arena(entity)->current ? NULL : chunk->next;
}

ALWAYS_INLINE void entity_enter_tick(Entity *entity, OrrTime tick) {
    entity->sent &= -(uint32_t)(entity->tick == tick);
    entity->tick = tick;
}

/* Adds a committed or speculative event to the entity's digest, with one wide multiplication. */
ALWAYS_INLINE void entity_note_event(Entity *entity, const Key *key) {
    entity_enter_tick(entity, key->time);
    uint64_t history = entity->digest;
    uint64_t when = history ^ (uint64_t)key->time;
    uint64_t who = (key->sender ^ (uint64_t)key->sent_at) + key->order_and_count;
    __uint128_t product = (__uint128_t)when * (who ^ 0x9e3779b97f4a7c15U);
    entity->digest =
        (history << 23 | history >> 41) + ((uint64_t)(product >> 64) ^ (uint64_t)product);
}

#endif
