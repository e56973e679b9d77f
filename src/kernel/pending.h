/* The pending set: a priority queue of events with nothing to tune.
 *
 * Events from `boundary` on lie unsorted in a radix structure: eight levels of 256 buckets, one
 * level for each byte of the time, and an event at the highest byte in which it differs from
 * `base`. The earliest buckets are sorted into the *run* when they are due. An event that is added
 * below the boundary goes into the run if its place is near the front, and else into a heap. While
 * few events are pending, all are in the run. */
#ifndef KERNEL_PENDING_H
#define KERNEL_PENDING_H

#include "base/array.h"
#include "kernel/pool.h"
#include "kernel/sort.h"

enum {
    PENDING_BUCKETS = 8 * 256,
    PENDING_CHUNK = 512,
    PENDING_NEAR = 24,     /* how deep into the run an event is inserted */
    PENDING_LOOKAHEAD = 48 /* entries that may be read past the head, even at the run's end */
};

typedef struct Pending {
    Entry *head; /* the run is [head, end); entries at time ORR_NEVER follow it */
    Entry *end;
    Entry *room;       /* the run may grow down to here */
    OrrTime heap_time; /* of the heap's first event, or ORR_NEVER */
    OrrTime boundary;
    OrrTime base;
    size_t in_buckets;
    ARRAY(Entry) heap;
    size_t heap_floor; /* the heap is not emptied into the buckets while it is smaller */
    ARRAY(Entry) scratch;
    ARRAY(uint32_t) bins;
    struct Chunk *spare_chunks;
    Pool *pool;
    uint64_t occupied[PENDING_BUCKETS / 64];
    Entry *buckets[PENDING_BUCKETS]; /* each: just past its latest entry, or NULL */
} Pending;

/* `pending` starts zeroed. */
void pending_init(Pending *pending, Pool *pool);

void pending_add_chunk(Pending *pending, size_t bucket, Entry entry);
void pending_push_on_heap(Pending *pending, Entry entry);
void pending_insert_among_ties(Entry *slot, Entry entry);
Event *pending_pop_slowly(Pending *pending, OrrTime limit);

ALWAYS_INLINE void pending_file(Pending *pending, Entry entry) {
    uint64_t time = (uint64_t)entry.time;
    unsigned shift = (unsigned)(63 - __builtin_clzll((time ^ (uint64_t)pending->base) | 1)) & 56;
    size_t bucket = (size_t)shift * 32 + ((time >> shift) & 255);
    Entry *slot = pending->buckets[bucket];
    if (UNLIKELY((uintptr_t)slot % PENDING_CHUNK == 0)) {
        pending_add_chunk(pending, bucket, entry);
        return;
    }
    *slot = entry;
    pending->buckets[bucket] = slot + 1;
}

/* Its slow paths are all tail calls, so that a caller need not save registers. */
ALWAYS_INLINE void pending_push(Pending *pending, Event *event) {
    Entry entry = {event->key.time, event};
    if (entry.time >= pending->boundary) {
        pending->in_buckets++;
        pending_file(pending, entry);
        return;
    }
    Entry *slot = pending->head;
    if (UNLIKELY(entry.time >= slot[PENDING_NEAR].time || slot == pending->room)) {
        pending_push_on_heap(pending, entry);
        return;
    }
    pending->head = slot - 1;
    for (; slot->time < entry.time; slot++) {
        /* One wide load would have to wait for the two stores that have just written the entry. */
        slot[-1].time = slot->time;
        slot[-1].event = slot->event;
    }
    slot[-1] = entry;
    if (UNLIKELY(slot->time == entry.time)) pending_insert_among_ties(slot, entry);
}

/* Removes the first event, unless there is none up to `limit`, which is less than ORR_NEVER. */
ALWAYS_INLINE Event *pending_pop(Pending *pending, OrrTime limit) {
    Entry *head = pending->head;
    if (UNLIKELY(head->time >= pending->heap_time || head->time > limit)) {
        return pending_pop_slowly(pending, limit);
    }
    pending->head = head + 1;
    return head->event;
}

/* True only if every pending event is later than `time`; it may miss that they are. */
ALWAYS_INLINE bool pending_is_after(const Pending *pending, OrrTime time) {
    return time < pending->head->time && time < pending->heap_time && time < pending->boundary;
}

static inline size_t pending_count(const Pending *pending) {
    return (size_t)(pending->end - pending->head) + pending->heap.count + pending->in_buckets;
}

/* The first event's key if that is due by `limit`. Otherwise a key later than `limit` that no event
 * precedes, which is KEY_NEVER only if there is no event. */
Key pending_first(Pending *pending, OrrTime limit);

/* Calls `visit` for events, in no order, until it returns true; returns whether it did. */
bool pending_search(Pending *pending, bool (*visit)(void *context, Event *event), void *context);

/* Calls `take` for each event and removes those for which it returns true. */
void pending_remove_if(Pending *pending, bool (*take)(void *context, Event *event), void *context);

#endif
