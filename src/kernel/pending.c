#include "kernel/pending.h"

enum {
    CHUNK_ENTRIES = PENDING_CHUNK / sizeof(Entry) - 1,
    CHUNKS_AT_ONCE = 32,
    FEW_PENDING = 40,
    SHORT_RUN = 8,
    LONGEST_RUN = 32768,
    RUN_SHARE = 16, /* a run holds at most this part of all, so that few new events fall into it */
};

/* Aligned to its size, so that the end of a full one is told from its address. */
typedef struct Chunk {
    struct Chunk *older;
    size_t before; /* entries in the older chunks, which are all full */
    Entry entries[CHUNK_ENTRIES];
} Chunk;

/* What the entries past the run's end point at: a harmless target for prefetching. */
static const Event no_event = {.key = {.time = ORR_NEVER}};

/* Buckets */

static Chunk *chunk_of(Entry *past_entry) {
    unsigned char *inside = (unsigned char *)(past_entry - 1);
    return (Chunk *)(void *)(inside - (uintptr_t)inside % PENDING_CHUNK);
}

static void release_chunk(Pending *pending, Chunk *chunk) {
    chunk->older = pending->spare_chunks;
    pending->spare_chunks = chunk;
}

static void reserve_chunks(Pending *pending) {
    size_t count = CHUNKS_AT_ONCE + pending->in_buckets / CHUNK_ENTRIES / 8;
    unsigned char *memory = pool_allocate(pending->pool, (count + 1) * sizeof(Chunk));
    Chunk *chunks = (Chunk *)(void *)(memory + -(uintptr_t)memory % PENDING_CHUNK);
    do {
        release_chunk(pending, &chunks[--count]);
    } while (count > 0);
}

NOINLINE void pending_add_chunk(Pending *pending, size_t bucket, Entry entry) {
    if (!pending->spare_chunks) reserve_chunks(pending);
    Chunk *chunk = pending->spare_chunks;
    pending->spare_chunks = chunk->older;
    __builtin_prefetch(chunk->older, 1);
    Entry *slot = pending->buckets[bucket];
    chunk->older = slot ? chunk_of(slot) : NULL;
    chunk->before = slot ? chunk->older->before + CHUNK_ENTRIES : 0;
    pending->occupied[bucket / 64] |= UINT64_C(1) << bucket % 64;
    chunk->entries[0] = entry;
    pending->buckets[bucket] = chunk->entries + 1;
}

/* Buckets are numbered in the order of their times. PENDING_BUCKETS means none. */
static size_t next_bucket(const Pending *pending, size_t from) {
    uint64_t mask = UINT64_MAX << from % 64;
    for (size_t word = from / 64; word < COUNT_OF(pending->occupied); word++, mask = UINT64_MAX) {
        uint64_t bits = pending->occupied[word] & mask;
        if (bits) return word * 64 + (size_t)__builtin_ctzll(bits);
    }
    return PENDING_BUCKETS;
}

static unsigned bucket_shift(size_t bucket) { return (unsigned)(bucket / 256 * 8); }

static OrrTime bucket_start(const Pending *pending, size_t bucket) {
    unsigned shift = bucket_shift(bucket);
    uint64_t upper = (uint64_t)pending->base >> shift & ~UINT64_C(255);
    return (OrrTime)((upper | bucket % 256) << shift);
}

static OrrTime bucket_end(const Pending *pending, size_t bucket) {
    OrrTime end = 0;
    OrrTime width = INT64_C(1) << bucket_shift(bucket);
    return __builtin_add_overflow(bucket_start(pending, bucket), width, &end) ? ORR_NEVER : end;
}

static size_t bucket_size(const Pending *pending, size_t bucket) {
    const Chunk *chunk = chunk_of(pending->buckets[bucket]);
    return chunk->before + (size_t)(pending->buckets[bucket] - chunk->entries);
}

/* A walk over one bucket's chunks, newest first. */
typedef struct Walk {
    Chunk *chunk;
    size_t count; /* of entries in it */
} Walk;

static Walk walk_bucket(const Pending *pending, size_t bucket) {
    Chunk *chunk = chunk_of(pending->buckets[bucket]);
    return (Walk){chunk, (size_t)(pending->buckets[bucket] - chunk->entries)};
}

static Walk detach_bucket(Pending *pending, size_t bucket) {
    Walk walk = walk_bucket(pending, bucket);
    pending->buckets[bucket] = NULL;
    pending->occupied[bucket / 64] &= ~(UINT64_C(1) << bucket % 64);
    return walk;
}

static void prefetch_chunk(const Chunk *chunk) {
    if (!chunk) return;
    for (size_t at = 0; at < sizeof *chunk; at += CACHE_LINE) {
        __builtin_prefetch((const unsigned char *)chunk + at);
    }
}

static Walk release_and_walk_on(Pending *pending, Walk walk) {
    Chunk *older = walk.chunk->older;
    release_chunk(pending, walk.chunk);
    if (older) prefetch_chunk(older->older);
    return (Walk){older, CHUNK_ENTRIES};
}

/* Files the earliest bucket's entries again, at lower levels. */
static void spread_bucket(Pending *pending, size_t bucket) {
    pending->base = pending->boundary = bucket_start(pending, bucket);
    Walk walk = detach_bucket(pending, bucket);
    for (; walk.chunk; walk = release_and_walk_on(pending, walk)) {
        for (size_t i = 0; i < walk.count; i++) pending_file(pending, walk.chunk->entries[i]);
    }
}

static void gather_bucket(Pending *pending, size_t bucket) {
    POOL_RESERVE(pending->pool, &pending->scratch, bucket_size(pending, bucket));
    Walk walk = detach_bucket(pending, bucket);
    for (; walk.chunk; walk = release_and_walk_on(pending, walk)) {
        memcpy(pending->scratch.items + pending->scratch.count, walk.chunk->entries,
               walk.count * sizeof(Entry));
        pending->scratch.count += walk.count;
        pending->in_buckets -= walk.count;
    }
}

/* The run */

static size_t run_bytes(size_t capacity) { return (capacity + PENDING_LOOKAHEAD) * sizeof(Entry); }

/* The run is empty. */
static void reserve_run(Pending *pending, size_t count) {
    size_t capacity = pending->room ? (size_t)(pending->end - pending->room) : 0;
    if (capacity >= count + PENDING_NEAR) return;
    if (pending->room) pool_free(pending->pool, pending->room, run_bytes(capacity));
    capacity = count + count / 2 + 4 * (size_t)PENDING_NEAR;
    pending->room = pool_allocate(pending->pool, run_bytes(capacity));
    pending->head = pending->end = pending->room + capacity;
    for (size_t i = 0; i < PENDING_LOOKAHEAD; i++) {
        pending->end[i] = (Entry){ORR_NEVER, (Event *)&no_event};
    }
}

void pending_init(Pending *pending, Pool *pool) {
    pending->pool = pool;
    pending->heap_time = pending->boundary = ORR_NEVER;
    reserve_run(pending, 0);
}

NOINLINE void pending_insert_among_ties(Entry *slot, Entry entry) {
    for (; entry_less(*slot, entry); slot++) slot[-1] = *slot;
    slot[-1] = entry;
}

static void sort_into_run(Pending *pending) {
    size_t count = pending->scratch.count;
    pending->scratch.count = 0;
    reserve_run(pending, count);
    POOL_RESERVE(pending->pool, &pending->bins, sort_bins(count));
    pending->head = pending->end - count;
    if (count) sort_entries(pending->head, pending->scratch.items, count, pending->bins.items);
    for (size_t i = 0; i < PENDING_LOOKAHEAD; i++) __builtin_prefetch(pending->head[i].event);
}

static void gather_all(Pending *pending) {
    for (size_t bucket = 0; pending->in_buckets > 0;) {
        bucket = next_bucket(pending, bucket);
        gather_bucket(pending, bucket);
    }
    pending->boundary = ORR_NEVER;
}

/* Gathers the earliest bucket and those after it on its level, as far as they fit and are due. */
static void gather_earliest(Pending *pending, size_t bucket, size_t room, OrrTime limit) {
    size_t level_end = (bucket | 255) + 1;
    pending->base = bucket_start(pending, bucket);
    do {
        pending->boundary = bucket_end(pending, bucket);
        gather_bucket(pending, bucket);
        bucket = next_bucket(pending, bucket);
    } while (bucket < level_end && bucket_start(pending, bucket) <= limit &&
             pending->scratch.count + bucket_size(pending, bucket) <= room);
}

/* The run and the heap are empty. Buckets that start after `limit` stay as they are, so that a
 * worker with nothing due does not carry `base` past the events that it will still receive. */
static void refill(Pending *pending, OrrTime limit) {
    pending->heap_floor = 0;
    if (pending->in_buckets <= FEW_PENDING) {
        gather_all(pending);
        sort_into_run(pending);
        return;
    }
    size_t room = pending->in_buckets / RUN_SHARE;
    room = room < SHORT_RUN ? SHORT_RUN : room;
    room = room > LONGEST_RUN ? LONGEST_RUN : room;
    for (;;) {
        size_t bucket = next_bucket(pending, 0);
        if (bucket_start(pending, bucket) > limit) return;
        if (bucket_shift(bucket) == 0 || bucket_size(pending, bucket) <= room) {
            gather_earliest(pending, bucket, room, limit);
            sort_into_run(pending);
            return;
        }
        spread_bucket(pending, bucket);
    }
}

/* The heap */

static void sift_up(Entry *heap, size_t place, Entry entry) {
    for (; place > 0 && entry_less(entry, heap[(place - 1) / 2]); place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = entry;
}

/* Walks the hole down to a leaf first: the last entry nearly always belongs near there. */
static Event *pop_heap(Pending *pending) {
    Entry *heap = pending->heap.items;
    Event *first = heap[0].event;
    size_t count = --pending->heap.count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += entry_less(heap[child + 1], heap[child]);
        heap[hole] = heap[child];
        hole = child;
    }
    sift_up(heap, hole, heap[count]);
    pending->heap_time = count ? heap[0].time : ORR_NEVER;
    return first;
}

static void add_to_heap(Pending *pending, Entry entry) {
    POOL_RESERVE(pending->pool, &pending->heap, 1);
    sift_up(pending->heap.items, pending->heap.count++, entry);
    pending->heap_time = pending->heap.items[0].time;
}

/* Moves the run and the heap to `scratch`. */
static void gather_near(Pending *pending) {
    POOL_RESERVE(pending->pool, &pending->scratch, pending_count(pending) - pending->in_buckets);
    while (pending->head < pending->end) {
        pending->scratch.items[pending->scratch.count++] = *pending->head++;
    }
    for (size_t i = 0; i < pending->heap.count; i++) {
        pending->scratch.items[pending->scratch.count++] = pending->heap.items[i];
    }
    pending->heap.count = 0;
    pending->heap_time = ORR_NEVER;
}

/* Files `scratch` in the buckets, but for stragglers from before `base`. */
static void file_scratch(Pending *pending) {
    if (pending->in_buckets == 0) pending->base = 0;
    pending->boundary = pending->base;
    for (size_t i = 0; i < pending->scratch.count; i++) {
        Entry entry = pending->scratch.items[i];
        if (entry.time < pending->base) {
            add_to_heap(pending, entry);
        } else {
            pending_file(pending, entry);
            pending->in_buckets++;
        }
    }
    pending->scratch.count = 0;
    pending->heap_floor = 2 * pending->heap.count;
}

/* A heap that outgrows the run shows that the boundary lies too far ahead. */
NOINLINE void pending_push_on_heap(Pending *pending, Entry entry) {
    add_to_heap(pending, entry);
    size_t in_run = (size_t)(pending->end - pending->head);
    if (pending->heap.count <= pending->heap_floor + in_run + PENDING_NEAR) return;
    gather_near(pending);
    file_scratch(pending);
}

/* Taking events */

static bool heap_is_first(const Pending *pending) {
    return pending->heap.count && entry_less(pending->heap.items[0], *pending->head);
}

static Entry first_entry(Pending *pending, OrrTime limit) {
    if (heap_is_first(pending)) return pending->heap.items[0];
    if (pending->head == pending->end && pending->boundary != ORR_NEVER) refill(pending, limit);
    return *pending->head;
}

Event *pending_pop_slowly(Pending *pending, OrrTime limit) {
    Entry first = first_entry(pending, limit);
    if (first.time > limit) return NULL;
    if (first.event != pending->head->event) return pop_heap(pending);
    pending->head++;
    return first.event;
}

Key pending_first(Pending *pending, OrrTime limit) {
    Entry first = first_entry(pending, limit);
    if (first.time != ORR_NEVER || pending->in_buckets == 0) return first.event->key;
    return (Key){.time = bucket_start(pending, next_bucket(pending, 0))};
}

/* Going through all events */

static bool search_entries(const Entry *entries, size_t count, bool (*visit)(void *, Event *),
                           void *context) {
    for (size_t i = 0; i < count; i++) {
        if (visit(context, entries[i].event)) return true;
    }
    return false;
}

bool pending_search(Pending *pending, bool (*visit)(void *, Event *), void *context) {
    size_t in_run = (size_t)(pending->end - pending->head);
    if (search_entries(pending->head, in_run, visit, context)) return true;
    if (search_entries(pending->heap.items, pending->heap.count, visit, context)) return true;
    for (size_t bucket = next_bucket(pending, 0); bucket < PENDING_BUCKETS;
         bucket = next_bucket(pending, bucket + 1)) {
        Walk walk = walk_bucket(pending, bucket);
        for (; walk.chunk; walk = (Walk){walk.chunk->older, CHUNK_ENTRIES}) {
            if (search_entries(walk.chunk->entries, walk.count, visit, context)) return true;
        }
    }
    return false;
}

/* Returns how many entries are kept, at the front. */
static size_t filter(Entry *entries, size_t count, bool (*take)(void *, Event *), void *context) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 8 < count) __builtin_prefetch(entries[i + 8].event);
        if (!take(context, entries[i].event)) entries[kept++] = entries[i];
    }
    return kept;
}

void pending_remove_if(Pending *pending, bool (*take)(void *, Event *), void *context) {
    for (size_t bucket = next_bucket(pending, 0); bucket < PENDING_BUCKETS;
         bucket = next_bucket(pending, bucket + 1)) {
        Walk walk = detach_bucket(pending, bucket);
        for (; walk.chunk; walk = release_and_walk_on(pending, walk)) {
            size_t kept = filter(walk.chunk->entries, walk.count, take, context);
            for (size_t i = 0; i < kept; i++) pending_file(pending, walk.chunk->entries[i]);
            pending->in_buckets -= walk.count - kept;
        }
    }
    gather_near(pending);
    pending->scratch.count = filter(pending->scratch.items, pending->scratch.count, take, context);
    file_scratch(pending);
}
