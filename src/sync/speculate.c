#include "sync/speculate.h"

#include "base/hash.h"
#include "sync/snapshot.h"

static NOINLINE void make_way_for(Lane *lane, const Event *event, const Entity *entity) {
    const History *history = &lane->history;
    Record *first = NULL;
    for (Record *record = speculative_record(history, entity->latest);
         record && key_less(&event->key, &record->event->key);
         record = speculative_record(history, record->older)) {
        first = record;
    }
    if (!first) return;
    lane->profile.rollbacks_by_straggler++;
    roll_back(lane, first);
}

/* Undoes one to three of the entity's events, a quarter of the time. */
static void force_rollback(Lane *lane, Record *record) {
    History *history = &lane->history;
    history->chance = hash_word(history->chance + 1);
    if (history->chance % 4 != 0 || record->traits & RECORD_CERTAIN) return;
    if (record->state != RECORD_SPECULATIVE) return;
    for (uint64_t more = history->chance / 4 % 3; more > 0; more--) {
        Record *older = speculative_record(history, record->older);
        if (!older || older->traits & RECORD_CERTAIN) break;
        record = older;
    }
    uint64_t undone_count = history->undone_count;
    lane->profile.rollbacks_by_engine++;
    roll_back(lane, record);
    history->executed -= history->undone_count - undone_count;
    history->undone_count = undone_count;
}

/* Puts the record, which reaches to `end`, into the ring. */
ALWAYS_INLINE void append(History *history, Record *record, const void *end) {
    size_t size = (size_t)((const unsigned char *)end - (const unsigned char *)record);
    record->length = (uint8_t)(size / RECORD_UNIT);
    history->head += size;
    history->speculative++;
    history->sent.count = 0;
}

/* Writes the few sends of the running event, and returns their end. */
ALWAYS_INLINE Sent *write_sends(History *history, Record *record) {
    Sent *to = (Sent *)(void *)((unsigned char *)record + (size_t)record->length * RECORD_UNIT);
    size_t count = history->sent.count;
    record->sent_count = (uint8_t)count;
    to[0] = history->sent.items[0];
    if (count > 1) memcpy(to, history->sent.items, FEW_SENT * sizeof(Sent));
    return to + count;
}

static NOINLINE void close_slowly(Lane *lane, Record *record) {
    History *history = &lane->history;
    Worker *worker = &lane->worker;
    size_t count = history->sent.count;
    size_t bytes = worker->charged + (count > FEW_SENT ? count * CACHE_LINE : 0);
    bool halted = worker->halts && key_equal(&worker->halts->key, &record->event->key);
    record->traits =
        history->traits | (halted ? RECORD_HALTED : 0) | (count > FEW_SENT ? RECORD_MANY : 0);
    record->weight = bytes / CACHE_LINE < UINT32_MAX ? (uint32_t)(bytes / CACHE_LINE) : UINT32_MAX;
    history->weight += (size_t)record->weight * CACHE_LINE;
    history->round_bytes += bytes;
    worker->charged = 0;
    if (count > FEW_SENT) {
        Sends *sends =
            (Sends *)(void *)((unsigned char *)record + (size_t)record->length * RECORD_UNIT);
        Sent *items = pool_allocate(&worker->pool, count * sizeof(Sent));
        *sends = (Sends){memcpy(items, history->sent.items, count * sizeof(Sent)), count};
        append(history, record, sends + 1);
    } else {
        append(history, record, write_sends(history, record));
    }
    Record *undone = history->undone;
    history->undone = NULL;
    if (undone) cancel_undone(lane, undone);
    if (history->may_force && lane_forces_rollbacks(lane)) force_rollback(lane, record);
}

/* Nothing can come before the event at GVT, once all that was sent before the vote has arrived. */
static bool is_at_gvt(const History *history, const Event *event) {
    return !key_less(&history->gvt, &event->key);
}

/* Nothing after a halt can commit, so the lane waits for that to commit or be rolled back. */
static bool must_wait(const Lane *lane, const Event *event) {
    const History *history = &lane->history;
    const Halt *halt = lane->worker.halts;
    if (halt && !key_less(&event->key, &halt->key)) return true;
    return history->weight > history->allowance && !is_at_gvt(history, event);
}

/* Starts the record at the head, whose saved state reaches to `end`. */
ALWAYS_INLINE void open_record(History *history, Record *record, const unsigned char *end,
                               Event *event, Entity *entity) {
    *record = (Record){
        .event = event,
        .older = entity->latest,
        .time = event->key.time,
        .length = (uint8_t)((size_t)(end - (unsigned char *)record) / RECORD_UNIT),
    };
    entity->latest = history->head;
    event->state |= STATE_RUN;
}

ALWAYS_INLINE bool is_small(const Entity *entity, size_t stride) {
    return !entity->keeper && state_size(entity, stride) <= SAVE_ALWAYS_UP_TO;
}

/* Returns the end of what it has put into the record; NULL if the event has to wait. */
static unsigned char *save_with_keeper(Lane *lane, Record *record, const Event *event,
                                       Entity *entity, size_t stride) {
    History *history = &lane->history;
    Snapshot **snapshot = record_snapshot(record);
    history->traits |= RECORD_KEPT;
    if (!keeper_save(lane, entity, stride, snapshot)) {
        if (!is_at_gvt(history, event)) return NULL;
        history->traits |= RECORD_CERTAIN;
        entity->keeper->interval = 0;
    }
    if (*snapshot) lane->worker.charged += (*snapshot)->weight;
    return (unsigned char *)(snapshot + 1);
}

/* Any event. False if it has to stay pending. */
static NOINLINE bool take_slowly(Lane *lane, Event *event, Entity *entity, size_t stride) {
    History *history = &lane->history;
    if (is_annulled(lane, event)) {
        if (event->state & STATE_UNDONE) cancel_undone(lane, take_undone(entity, event));
        worker_free_event(&lane->worker, event);
        lane->worker.cancelled -= lane->worker.cancelled > 0;
        return true;
    }
    if (must_wait(lane, event)) return false;
    if (event->key.time <= entity->tick) make_way_for(lane, event, entity);
    history->traits =
        (event->large ? RECORD_LARGE : 0) | (event->kind == EVENT_SETTLE ? RECORD_UNCOUNTED : 0);
    Record *record = record_at(history, history->head);
    bool small = is_small(entity, stride) && !lane->run->options.force_rollbacks;
    unsigned char *end = small ? state_save(record->saved, entity, stride)
                               : save_with_keeper(lane, record, event, entity, stride);
    if (!end) return false;
    if (small) lane->profile.saved_bytes += (size_t)(end - record->saved);
    if (event->state & STATE_UNDONE) {
        history->undone = take_undone(entity, event);
        history->doubtful = record_sends(history->undone);
    }
    open_record(history, record, end, event, entity);
    execute_unchanged(lane, event, entity);
    close_slowly(lane, record);
    return true;
}

/* A small, ordinary event of a small entity, in its turn, while nothing else is the matter. */
ALWAYS_INLINE bool is_easy(Lane *lane, Event *event, const Entity *entity, size_t stride) {
    if (UNLIKELY(event->state & (STATE_ANNULLED | STATE_UNDONE))) return false;
    if (UNLIKELY(may_have_orphan(&lane->history.orphans, event))) return false;
    if (UNLIKELY(event->key.time <= entity->tick)) make_way_for(lane, event, entity);
    return !event->large && event->kind != EVENT_SETTLE && is_small(entity, stride);
}

ALWAYS_INLINE void take_easily(Lane *lane, Event *event, Entity *entity, size_t stride) {
    History *history = &lane->history;
    Record *record = record_at(history, history->head);
    unsigned char *end = state_save(record->saved, entity, stride);
    lane->profile.saved_bytes += (size_t)(end - record->saved);
    history->traits = 0;
    open_record(history, record, end, event, entity);
    execute_unchanged(lane, event, entity);
    if (UNLIKELY(history->traits || lane->worker.charged || history->sent.count > FEW_SENT ||
                 lane->worker.halts)) {
        close_slowly(lane, record);
    } else {
        append(history, record, write_sends(history, record));
    }
}

static NOINLINE size_t take_events(Lane *lane, OrrTime until, size_t most) {
    Worker *worker = &lane->worker;
    History *history = &lane->history;
    bool usual = !worker->profile && !lane->run->options.force_rollbacks;
    size_t taken = 0;
    for (; taken < most && !ring_is_full(history); taken++) {
        if (UNLIKELY(worker->countdown <= 0)) lane_look_up(lane);
        Event *event = pending_pop(&worker->pending, until);
        if (!event) break;
        prefetch_ahead(worker);
        __builtin_prefetch(worker->pool.free[0], 1);
        Entity *entity = worker_entity(worker, event->to);
        size_t stride = worker->handlers[event->to.handler].stride;
        bool calm = usual && !worker->halts && history->weight <= history->allowance;
        if (LIKELY(calm && is_easy(lane, event, entity, stride))) {
            take_easily(lane, event, entity, stride);
        } else if (!take_slowly(lane, event, entity, stride)) {
            pending_push(&worker->pending, event);
            break;
        }
        worker->countdown--;
    }
    return taken;
}

static size_t take_until_error(Lane *lane, OrrTime until, size_t most) {
    if (setjmp(lane->worker.on_error) == 0) return take_events(lane, until, most);
    close_slowly(lane, record_at(&lane->history, lane->history.head));
    return 1;
}

size_t speculate(Lane *lane, OrrTime until, size_t most) {
    size_t taken = take_until_error(lane, until, most);
    lane->history.executed += taken;
    /* The timing of one event must not take in what the lane does before its next. */
    if (lane->watch.timing && lane->worker.countdown <= 0) lane_look_up(lane);
    lane->watch.timing = false;
    return taken;
}
