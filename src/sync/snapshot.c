#include "sync/snapshot.h"

#include "sync/engine.h"

#include <math.h>

enum {
    SAVE_WHOLE_UP_TO = 8192,
    BLOCK = 256,
    STRETCH = 16 * BLOCK, /* compared at once, since most are equal */
    BYTES_A_NANOSECOND = 16,
    LONGEST_INTERVAL = 4096,
};

typedef struct Change {
    struct Change *next;
    unsigned char *shadow; /* where the bytes were */
    size_t size;
    unsigned char bytes[BLOCK];
} Change;

/* Saving */

static Snapshot *new_snapshot(Lane *lane, size_t state_size) {
    size_t size = sizeof(Snapshot) + state_size;
    Snapshot *snapshot = pool_allocate(&lane->worker.pool, size);
    *snapshot = (Snapshot){.size = size, .weight = size};
    return snapshot;
}

static Snapshot *save_whole(Lane *lane, const Keeper *keeper, size_t size) {
    Snapshot *snapshot = new_snapshot(lane, size);
    state_save(snapshot->state, keeper->entity, keeper->stride);
    lane->profile.saved_bytes += size;
    return snapshot;
}

static void note_change(Lane *lane, Snapshot *snapshot, unsigned char *shadow,
                        const unsigned char *live, size_t size) {
    Change *change = pool_allocate(&lane->worker.pool, sizeof *change);
    change->next = snapshot->changes;
    change->shadow = shadow;
    change->size = size;
    memcpy(change->bytes, shadow, size);
    memcpy(shadow, live, size);
    snapshot->changes = change;
    snapshot->weight += sizeof *change;
    lane->profile.saved_bytes += size;
}

static size_t least_of(size_t a, size_t b) { return a < b ? a : b; }

/* Brings bytes `from` to `to` of a shadow of `size` bytes up to date, making it if need be. */
static void update_shadow(Lane *lane, Snapshot *snapshot, unsigned char **shadow, size_t size,
                          const void *object, size_t from, size_t to) {
    const unsigned char *live = object;
    if (!*shadow) {
        *shadow = pool_allocate(&lane->worker.pool, size);
        memset(mempcpy(*shadow, live, to), 0, size - to);
        lane->worker.charged += size;
        lane->profile.saved_bytes += to - from;
        return;
    }
    for (size_t stretch = from; stretch < to; stretch += STRETCH) {
        size_t end = least_of(stretch + STRETCH, to);
        if (memcmp(*shadow + stretch, live + stretch, end - stretch) == 0) continue;
        for (size_t at = stretch; at < end; at += BLOCK) {
            size_t length = least_of(BLOCK, end - at);
            if (memcmp(*shadow + at, live + at, length) == 0) continue;
            note_change(lane, snapshot, *shadow + at, live + at, length);
        }
    }
}

static Snapshot *save_changes(Lane *lane, Keeper *keeper) {
    Entity *entity = keeper->entity;
    Snapshot *snapshot = new_snapshot(lane, 0);
    update_shadow(lane, snapshot, &keeper->shadow, keeper->stride, entity, ENTITY_STATE,
                  keeper->stride);
    for (ArenaChunk *chunk = first_chunk(entity); chunk; chunk = next_chunk(entity, chunk)) {
        update_shadow(lane, snapshot, &chunk->shadow, chunk->size, chunk, CHUNK_STATE, chunk->used);
    }
    return snapshot;
}

/* At worst every block has changed, and every shadow is still to be made. An eighth of the limit is
 * left to the model, so that saving is not what makes a run fail. */
static bool has_room_for_changes(const Lane *lane, const Keeper *keeper, size_t size) {
    size_t needed = keeper->shadow ? size + size / 4 : keeper->stride;
    for (ArenaChunk *chunk = first_chunk(keeper->entity); chunk;
         chunk = next_chunk(keeper->entity, chunk)) {
        needed += chunk->shadow ? 0 : chunk->size;
    }
    const Budget *budget = &lane->run->budget;
    size_t wanted = needed * (size_t)lane->run->plan.lanes + budget->limit / 8;
    return wanted <= budget->limit - budget_used(budget);
}

bool lane_forces_rollbacks(const Lane *lane) {
    const uint64_t most_bytes = (uint64_t)8 << 30;
    return lane->run->options.force_rollbacks && lane->history.forced_bytes < most_bytes;
}

/* Saving every k events costs c / k an event, and coasting r * k / 2: least at sqrt(2 c / r). */
static uint32_t best_interval(Lane *lane, Keeper *keeper, size_t size) {
    if (lane_forces_rollbacks(lane)) {
        lane->history.forced_bytes += size;
        return 1 + (uint32_t)(lane->history.chance >> 40) % 4;
    }
    double cost = (double)size / BYTES_A_NANOSECOND / lane->watch.event_cost;
    double rollbacks = (keeper->rollbacks + 0.25) / (keeper->events + 1.0);
    if (keeper->events > 4 * LONGEST_INTERVAL) {
        keeper->events /= 2;
        keeper->rollbacks /= 2;
    }
    return (uint32_t)fmin(sqrt(2 * cost / rollbacks) + 1, LONGEST_INTERVAL);
}

static Keeper *keeper_of(Lane *lane, Entity *entity, size_t stride) {
    if (entity->keeper) return entity->keeper;
    Keeper *keeper = pool_allocate(&lane->worker.pool, sizeof *keeper);
    *keeper = (Keeper){.entity = entity, .stride = stride, .next = lane->history.keepers};
    lane->history.keepers = entity->keeper = keeper;
    return keeper;
}

bool keeper_save(Lane *lane, Entity *entity, size_t stride, Snapshot **snapshot) {
    Keeper *keeper = keeper_of(lane, entity, stride);
    *snapshot = NULL;
    keeper->events++;
    if (keeper->since + 1 < keeper->interval) {
        keeper->since++;
        return true;
    }
    size_t size = state_size(entity, stride);
    bool whole = size <= SAVE_WHOLE_UP_TO;
    if (!whole && !has_room_for_changes(lane, keeper, size)) return false;
    keeper->since = 0;
    keeper->interval = best_interval(lane, keeper, size);
    *snapshot = whole ? save_whole(lane, keeper, size) : save_changes(lane, keeper);
    return true;
}

/* Restoring */

/* Returns the end of what it has read. A chunk's state begins with its own length. */
static const unsigned char *restore_chunk(ArenaChunk *chunk, const unsigned char *from) {
    size_t used = 0;
    memcpy(&used, from, sizeof used);
    memcpy((unsigned char *)chunk + CHUNK_STATE, from, used - CHUNK_STATE);
    return from + used - CHUNK_STATE;
}

void state_restore(Entity *entity, size_t stride, const unsigned char *from) {
    bool shadowed = from == NULL;
    if (shadowed) from = entity->keeper->shadow + ENTITY_STATE;
    memcpy((unsigned char *)entity + ENTITY_STATE, from, stride - ENTITY_STATE);
    from += stride - ENTITY_STATE;
    for (ArenaChunk *chunk = first_chunk(entity); chunk; chunk = next_chunk(entity, chunk)) {
        from = restore_chunk(chunk, shadowed ? chunk->shadow + CHUNK_STATE : from);
    }
}

void keeper_restore(Keeper *keeper, const Snapshot *snapshot) {
    bool whole = snapshot->size > sizeof *snapshot;
    state_restore(keeper->entity, keeper->stride, whole ? snapshot->state : NULL);
}

static void free_snapshot(Lane *lane, Snapshot *snapshot) {
    while (snapshot->changes) {
        Change *change = snapshot->changes;
        snapshot->changes = change->next;
        pool_free(&lane->worker.pool, change, sizeof *change);
    }
    pool_free(&lane->worker.pool, snapshot, snapshot->size);
}

void snapshot_retract(Lane *lane, Snapshot *snapshot) {
    if (!snapshot) return;
    for (const Change *change = snapshot->changes; change; change = change->next) {
        memcpy(change->shadow, change->bytes, change->size);
    }
    free_snapshot(lane, snapshot);
}

/* The committed past */

static void drop_past(Lane *lane, Keeper *keeper) {
    if (keeper->base) free_snapshot(lane, keeper->base);
    while (keeper->passed.count > 0) {
        worker_free_event(&lane->worker, keeper->passed.items[--keeper->passed.count]);
    }
    lane->history.kept_bytes -= keeper->bytes;
    keeper->base = NULL;
    keeper->bytes = 0;
}

void keeper_commit(Lane *lane, Keeper *keeper, Record *record, bool last) {
    History *history = &lane->history;
    Snapshot *snapshot = *record_snapshot(record);
    size_t bytes = event_span(record->event);
    if (snapshot) {
        drop_past(lane, keeper);
        keeper->base = snapshot;
        bytes += snapshot->weight;
    }
    POOL_PUSH(&lane->worker.pool, &keeper->passed, record->event);
    keeper->bytes += bytes;
    history->kept_bytes += bytes;
    if (last && history->kept_bytes > history->allowance) keeper->interval = 0;
    if (record->traits & RECORD_CERTAIN || (last && keeper->interval == 0)) drop_past(lane, keeper);
}

void keepers_free(Lane *lane) {
    Pool *pool = &lane->worker.pool;
    while (lane->history.keepers) {
        Keeper *keeper = lane->history.keepers;
        lane->history.keepers = keeper->next;
        drop_past(lane, keeper);
        for (ArenaChunk *chunk = keeper->entity->chunks; chunk; chunk = chunk->next) {
            if (chunk->shadow) pool_free(pool, chunk->shadow, chunk->size);
            chunk->shadow = NULL;
        }
        if (keeper->shadow) pool_free(pool, keeper->shadow, keeper->stride);
        if (keeper->passed.items) {
            pool_free(pool, keeper->passed.items, keeper->passed.capacity * sizeof(Event *));
        }
        keeper->entity->keeper = NULL;
        pool_free(pool, keeper, sizeof *keeper);
    }
}
