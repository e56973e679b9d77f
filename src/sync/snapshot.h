/* Saving an entity's state, and putting it back in place.
 *
 * A small entity is copied into the record of every event. A larger one has a *keeper*, and is
 * saved at an interval that weighs the cost of saving against that of coasting forward after a
 * rollback. A large one also has a *shadow*, equal to its latest snapshot, and each snapshot keeps
 * only the old contents of the blocks that have changed since the one before. */
#ifndef SYNC_SNAPSHOT_H
#define SYNC_SNAPSHOT_H

#include "sync/history.h"

typedef struct Snapshot {
    size_t size;            /* of this and the state that follows it */
    size_t weight;          /* the same with the changes */
    struct Change *changes; /* if the state is in the shadow */
    unsigned char state[];
} Snapshot;

typedef struct Keeper {
    Entity *entity;
    size_t stride;
    unsigned char *shadow; /* of its part of the slab, or NULL */
    struct Keeper *next;
    uint32_t since;    /* events since the latest snapshot */
    uint32_t interval; /* events from one snapshot to the next; 0 if the next must have one */
    float events;      /* lately */
    float rollbacks;

    /* The latest committed snapshot, or NULL, and the committed events from there on. */
    Snapshot *base;
    ARRAY(Event *) passed;
    size_t bytes;
} Keeper;

static inline size_t state_size(const Entity *entity, size_t stride) {
    return stride - ENTITY_STATE + (entity->has_arena ? entity_arena(entity)->bytes : 0);
}

/* Of a record with RECORD_KEPT. */
static inline Snapshot **record_snapshot(Record *record) {
    return (Snapshot **)(void *)record->saved;
}

/* Returns the end of what it has written, which is no more than state_size bytes. */
ALWAYS_INLINE unsigned char *state_save(unsigned char *to, const Entity *entity, size_t stride) {
    const unsigned char *bytes = (const unsigned char *)entity;
    to = mempcpy(to, bytes + ENTITY_STATE, sizeof *entity - ENTITY_STATE);
    for (size_t at = sizeof *entity; at < stride; at += ENTITY_ALIGNMENT, to += ENTITY_ALIGNMENT) {
        memcpy(to, bytes + at, ENTITY_ALIGNMENT);
        /* Keeps the loop from becoming a call of memcpy, which is slower for a line or two. */
        atomic_signal_fence(memory_order_seq_cst);
    }
    for (ArenaChunk *chunk = first_chunk(entity); chunk; chunk = next_chunk(entity, chunk)) {
        to = mempcpy(to, (unsigned char *)chunk + CHUNK_STATE, chunk->used - CHUNK_STATE);
    }
    return to;
}

/* Puts back what state_save has written; with NULL, what the shadow holds. */
void state_restore(Entity *entity, size_t stride, const unsigned char *from);

/* Before an event of an entity that is not small: saves it if that is due, and else sets
 * `*snapshot` to NULL. False if it is due and there is no room. */
bool keeper_save(Lane *lane, Entity *entity, size_t stride, Snapshot **snapshot);

/* `snapshot` is the entity's latest. */
void keeper_restore(Keeper *keeper, const Snapshot *snapshot);

/* Frees the entity's latest snapshot, or nothing; the one before is then the latest. */
void snapshot_retract(Lane *lane, Snapshot *snapshot);

/* Takes over the event and the snapshot of a record that commits. `last` if no other follows it. */
void keeper_commit(Lane *lane, Keeper *keeper, Record *record, bool last);

/* Frees all keepers and shadows. The lane has no speculative record. */
void keepers_free(Lane *lane);

/* A run cannot be left within a tick, which may hold a million events of a huge entity. So the
 * forcing of rollbacks ends once it has cost about a second. */
bool lane_forces_rollbacks(const Lane *lane);

#endif
