/* Saving an entity's state, and putting it back in place.
 *
 * A small entity is copied whole before every event. A larger one is saved at an interval that
 * weighs the cost of saving against that of coasting forward after a rollback. A large one has a
 * *shadow*, equal to its latest snapshot, and each snapshot keeps only the old contents of the
 * blocks that have changed since the one before. */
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

/* What a record with SNAPSHOT_CHANGES has saved. */
typedef struct Changes {
    Change *first;
    size_t count;
} Changes;

static Changes *changes_of(const Record *record) { return (Changes *)(void *)record->saved; }

static size_t state_size(const Entity *entity, size_t stride) {
    return stride - ENTITY_STATE + (entity->has_arena ? entity_arena(entity)->bytes : 0);
}

static Record *new_record(Lane *lane, Snapshot snapshot, size_t saved) {
    Record *record = pool_allocate(&lane->worker.pool, sizeof *record + saved);
    record->size = (uint32_t)(sizeof *record + saved);
    record->weight = record->size;
    record->snapshot = (uint8_t)snapshot;
    record->certain = false;
    return record;
}

static Record *save_whole(Lane *lane, const Entity *entity, size_t stride, size_t size) {
    Record *record = new_record(lane, SNAPSHOT_WHOLE, size);
    unsigned char *to =
        mempcpy(record->saved, (const unsigned char *)entity + ENTITY_STATE, stride - ENTITY_STATE);
    for (ArenaChunk *chunk = first_chunk(entity); chunk; chunk = next_chunk(entity, chunk)) {
        to = mempcpy(to, (unsigned char *)chunk + CHUNK_STATE, chunk->used - CHUNK_STATE);
    }
    lane->profile.saved_bytes += size;
    return record;
}

static void note_change(Lane *lane, Changes *changes, unsigned char *shadow,
                        const unsigned char *live, size_t size) {
    Change *change = pool_allocate(&lane->worker.pool, sizeof *change);
    change->next = changes->first;
    change->shadow = shadow;
    change->size = size;
    memcpy(change->bytes, shadow, size);
    memcpy(shadow, live, size);
    changes->first = change;
    changes->count++;
    lane->profile.saved_bytes += size;
}

static size_t least_of(size_t a, size_t b) { return a < b ? a : b; }

/* Brings bytes `from` to `to` of a shadow of `size` bytes up to date, making it if need be. */
static void update_shadow(Lane *lane, Changes *changes, unsigned char **shadow, size_t size,
                          const void *object, size_t from, size_t to) {
    const unsigned char *live = object;
    if (!*shadow) {
        *shadow = pool_allocate(&lane->worker.pool, size);
        memset(mempcpy(*shadow, live, to), 0, size - to);
        lane->profile.saved_bytes += to - from;
        return;
    }
    for (size_t stretch = from; stretch < to; stretch += STRETCH) {
        size_t end = least_of(stretch + STRETCH, to);
        if (memcmp(*shadow + stretch, live + stretch, end - stretch) == 0) continue;
        for (size_t at = stretch; at < end; at += BLOCK) {
            size_t length = least_of(BLOCK, end - at);
            if (memcmp(*shadow + at, live + at, length) == 0) continue;
            note_change(lane, changes, *shadow + at, live + at, length);
        }
    }
}

static Record *save_changes(Lane *lane, Keeper *keeper) {
    Entity *entity = keeper->entity;
    Record *record = new_record(lane, SNAPSHOT_CHANGES, sizeof(Changes));
    Changes *changes = changes_of(record);
    *changes = (Changes){0};
    update_shadow(lane, changes, &keeper->shadow, keeper->stride, entity, ENTITY_STATE,
                  keeper->stride);
    for (ArenaChunk *chunk = first_chunk(entity); chunk; chunk = next_chunk(entity, chunk)) {
        update_shadow(lane, changes, &chunk->shadow, chunk->size, chunk, CHUNK_STATE, chunk->used);
    }
    record->weight += changes->count * sizeof(Change);
    return record;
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

/* Saving every k events costs c / k an event, and coasting r * k / 2: least at sqrt(2 c / r). */
static uint32_t best_interval(Lane *lane, Keeper *keeper, size_t size) {
    if (lane->run->options.force_rollbacks) return 1 + (uint32_t)(lane->history.chance >> 40) % 4;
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

Record *snapshot_take(Lane *lane, Entity *entity, size_t stride) {
    size_t size = state_size(entity, stride);
    if (size <= SAVE_ALWAYS_UP_TO && !entity->keeper && !lane->run->options.force_rollbacks) {
        return save_whole(lane, entity, stride, size);
    }
    Keeper *keeper = keeper_of(lane, entity, stride);
    keeper->events++;
    if (entity->latest && !entity->latest->certain && ++keeper->since < keeper->interval) {
        return new_record(lane, SNAPSHOT_NONE, 0);
    }
    if (size > SAVE_WHOLE_UP_TO && !has_room_for_changes(lane, keeper, size)) return NULL;
    keeper->since = 0;
    keeper->interval = best_interval(lane, keeper, size);
    return size > SAVE_WHOLE_UP_TO ? save_changes(lane, keeper)
                                   : save_whole(lane, entity, stride, size);
}

Record *snapshot_do_without(Lane *lane) {
    Record *record = new_record(lane, SNAPSHOT_NONE, 0);
    record->certain = true;
    return record;
}

/* Returns the end of what it has read. A chunk's state begins with its own length. */
static const unsigned char *restore_chunk(ArenaChunk *chunk, const unsigned char *from) {
    size_t used = 0;
    memcpy(&used, from, sizeof used);
    memcpy((unsigned char *)chunk + CHUNK_STATE, from, used - CHUNK_STATE);
    return from + used - CHUNK_STATE;
}

void snapshot_restore(Lane *lane, const Record *record) {
    Entity *entity = record->entity;
    size_t size = lane->worker.handlers[record->event->to.handler].stride - ENTITY_STATE;
    bool whole = record->snapshot == SNAPSHOT_WHOLE;
    const unsigned char *from = whole ? record->saved : entity->keeper->shadow + ENTITY_STATE;
    memcpy((unsigned char *)entity + ENTITY_STATE, from, size);
    from += size;
    for (ArenaChunk *chunk = first_chunk(entity); chunk; chunk = next_chunk(entity, chunk)) {
        from = restore_chunk(chunk, whole ? from : chunk->shadow + CHUNK_STATE);
    }
}

void snapshot_retract(const Record *record) {
    if (record->snapshot != SNAPSHOT_CHANGES) return;
    for (const Change *change = changes_of(record)->first; change; change = change->next) {
        memcpy(change->shadow, change->bytes, change->size);
    }
}

void snapshot_free(Lane *lane, Record *record) {
    Change *change = changes_of(record)->first;
    while (change) {
        Change *next = change->next;
        pool_free(&lane->worker.pool, change, sizeof *change);
        change = next;
    }
}

void snapshot_forget_all(Lane *lane) {
    Pool *pool = &lane->worker.pool;
    while (lane->history.keepers) {
        Keeper *keeper = lane->history.keepers;
        lane->history.keepers = keeper->next;
        for (ArenaChunk *chunk = keeper->entity->chunks; chunk; chunk = chunk->next) {
            if (chunk->shadow) pool_free(pool, chunk->shadow, chunk->size);
            chunk->shadow = NULL;
        }
        if (keeper->shadow) pool_free(pool, keeper->shadow, keeper->stride);
        keeper->entity->keeper = NULL;
        pool_free(pool, keeper, sizeof *keeper);
    }
}
