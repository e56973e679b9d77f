/* What a speculative event sends, and how that is taken back.
 *
 * Cancellation is lazy: a rollback only puts an event's sends in doubt, and those that it sends
 * again unchanged stay as they are. An event on the same lane is cancelled through its pointer, one
 * on another by an anti-message, which may arrive before its twin, or after the twin has run. */
#include "base/hash.h"
#include "kernel/send.h"
#include "sync/engine.h"

/* The payload of an anti-message. Twins that agree in key and content are interchangeable. */
typedef struct Anti {
    uint64_t content;
    Event *next; /* in its chain of orphans */
} Anti;

static Anti *anti_of(const Event *event) { return (Anti *)(void *)event->payload; }

static size_t content_size(const Event *event) { return event_bytes(event) - sizeof *event; }

static uint64_t content_hash(const Event *event) {
    uint64_t port = (uint64_t)event->to.entity << 32 | event->to.handler;
    uint64_t seed = hash_pair(port, (uint64_t)event->size << 8 | event->kind);
    return XXH3_64bits_withSeed(event->payload, content_size(event), seed);
}

static bool are_twins(const Event *anti, const Event *event) {
    return key_equal(&anti->key, &event->key) && anti_of(anti)->content == content_hash(event);
}

static bool are_same(const Event *a, const Event *b) {
    return key_equal(&a->key, &b->key) && a->to.entity == b->to.entity &&
           a->to.handler == b->to.handler && a->size == b->size && a->kind == b->kind &&
           memcmp(a->payload, b->payload, content_size(a)) == 0;
}

/* Sending */

void release_message(Lane *lane, Event *event) {
    event->state = STATE_FOREIGN;
    lane->profile.messages++;
    POOL_PUSH(&lane->worker.pool, &lane->history.released, event);
    post_send(lane, &lane->post, owner_of(lane->owners, event->to.entity), event);
}

/* A message's cause ran at its `sent_at`, and has a lower key than it. In a long tick most copies
 * stay, so they are looked at again only when they have doubled. */
void forget_released(Lane *lane, const Key *bound) {
    History *history = &lane->history;
    if (history->released.count < 2 * history->released_kept && bound->time == history->released_at)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < history->released.count; i++) {
        Event *event = history->released.items[i];
        if (event->key.sent_at < bound->time || key_less(&event->key, bound) ||
            event->state & STATE_ANNULLED) {
            worker_free_event(&lane->worker, event);
        } else {
            history->released.items[kept++] = event;
        }
    }
    history->released.count = history->released_kept = kept;
    history->released_at = bound->time;
}

/* Both lists of sends are in the order of their counts, so one pass finds every match. */
static Sent find_sent_before(Sends *doubtful, const Event *event) {
    for (; doubtful->count > 0; doubtful->count--, doubtful->items++) {
        Sent sent = doubtful->items[0];
        const Event *before = sent_event(sent);
        if (!before || before->kind == EVENT_EFFECT || before->key.count < event->key.count)
            continue;
        if (!are_same(before, event)) return NULL;
        doubtful->items[0] = NULL;
        return sent;
    }
    return NULL;
}

static void withhold(History *history, const Event *event) {
    history->traits |= RECORD_WITHHOLDS;
    if (event->kind != EVENT_EFFECT) key_lower_to(&history->horizon, &event->key);
}

static Sent place(Lane *lane, Event *event) {
    History *history = &lane->history;
    if (event->kind != EVENT_EFFECT) {
        Sent before = history->undone ? find_sent_before(&history->doubtful, event) : NULL;
        if (before) {
            lane->profile.sends_kept++;
            if (sent_event(before)->state & STATE_HELD) withhold(history, event);
            worker_free_event(&lane->worker, event);
            return before;
        }
        if (owner_of(lane->owners, event->to.entity) == lane->number) {
            pending_push(&lane->worker.pending, event);
            return (Sent)event;
        }
        if (!history->holding && history->speculative < history->risk) {
            release_message(lane, event);
            return (Sent)event + 1;
        }
    }
    event->state = STATE_HELD;
    withhold(history, event);
    return (Sent)event + 1;
}

static NOINLINE void route_slowly(Lane *lane, Event *event) {
    History *history = &lane->history;
    lane->worker.charged += event_span(event) - CACHE_LINE;
    Sent sent = place(lane, event);
    POOL_PUSH(&lane->worker.pool, &history->sent, sent);
}

void route_tentatively(Worker *worker, Event *event) {
    Lane *lane = lane_of(worker);
    History *history = &lane->history;
    if (UNLIKELY(owner_of(lane->owners, event->to.entity) != lane->number || history->undone ||
                 event->kind == EVENT_EFFECT || event->large || history->sent.count >= FEW_SENT)) {
        route_slowly(lane, event);
        return;
    }
    history->sent.items[history->sent.count++] = (Sent)event;
    pending_push(&worker->pending, event);
}

/* Cancelling */

static void annul(Lane *lane, Event *event) {
    if (event->state & STATE_RUN) {
        const History *history = &lane->history;
        Record *record = record_at(history, worker_entity(&lane->worker, event->to)->latest);
        while (record->event != event) record = record_at(history, record->older);
        lane->profile.rollbacks_by_cancellation++;
        roll_back(lane, record);
    }
    event->state |= STATE_ANNULLED;
    lane->worker.cancelled++;
}

static void send_anti_message(Lane *lane, const Event *event) {
    Event *anti = new_event(&lane->worker, event->key, event->to, EVENT_PLAIN, sizeof(Anti));
    anti->state = STATE_ANTI;
    *anti_of(anti) = (Anti){.content = content_hash(event)};
    lane->profile.anti_messages++;
    post_send(lane, &lane->post, owner_of(lane->owners, event->to.entity), anti);
    worker_free_event(&lane->worker, anti);
}

Record *take_undone(Entity *entity, Event *event) {
    Record **link = &entity->undone;
    while ((*link)->event != event) link = &(*link)->next_undone;
    Record *undone = *link;
    *link = undone->next_undone;
    event->state &= (uint8_t)~STATE_UNDONE;
    return undone;
}

void cancel_undone(Lane *lane, Record *undone) {
    Sends sends = record_sends(undone);
    for (size_t i = 0; i < sends.count; i++) {
        Event *event = sent_event(sends.items[i]);
        if (!event) continue;
        if (!sent_is_copy(sends.items[i])) {
            annul(lane, event);
        } else if (event->state & STATE_HELD) {
            worker_free_event(&lane->worker, event);
        } else {
            send_anti_message(lane, event);
            event->state |= STATE_ANNULLED;
        }
    }
    record_close(&lane->worker.pool, undone);
}

/* Receiving */

static void link_orphan(Orphans *orphans, Event *anti) {
    Event **chain = orphan_chain(orphans, &anti->key);
    anti_of(anti)->next = *chain;
    *chain = anti;
}

static void grow_orphans(Lane *lane, Orphans *orphans) {
    Orphans old = *orphans;
    orphans->capacity = old.capacity ? 2 * old.capacity : 256;
    size_t size = orphans->capacity * sizeof(Event *);
    orphans->slots = memset(pool_allocate(&lane->worker.pool, size), 0, size);
    for (size_t i = 0; i < old.capacity; i++) {
        while (old.slots[i]) {
            Event *anti = old.slots[i];
            old.slots[i] = anti_of(anti)->next;
            link_orphan(orphans, anti);
        }
    }
    if (old.slots) pool_free(&lane->worker.pool, old.slots, old.capacity * sizeof(Event *));
}

static NOINLINE void receive_anti_message(Lane *lane, const Event *anti) {
    const History *history = &lane->history;
    Record *record = speculative_record(history, worker_entity(&lane->worker, anti->to)->latest);
    for (; record && !key_less(&record->event->key, &anti->key);
         record = speculative_record(history, record->older)) {
        if (!are_twins(anti, record->event)) continue;
        annul(lane, record->event);
        return;
    }
    Orphans *orphans = &lane->history.orphans;
    if (8 * orphans->count >= orphans->capacity) grow_orphans(lane, orphans);
    link_orphan(orphans, worker_copy_event(&lane->worker, anti));
    orphans->count++;
    lane->worker.cancelled++;
}

void receive_tentatively(Lane *lane, const Event *event) {
    if (UNLIKELY(event->state & STATE_ANTI)) {
        receive_anti_message(lane, event);
    } else {
        pending_push(&lane->worker.pending, worker_copy_event(&lane->worker, event));
    }
}

bool is_annulled(Lane *lane, Event *event) {
    Orphans *orphans = &lane->history.orphans;
    if (event->state & STATE_ANNULLED) return true;
    if (!(event->state & STATE_FOREIGN) || orphans->count == 0) return false;
    for (Event **link = orphan_chain(orphans, &event->key); *link; link = &anti_of(*link)->next) {
        Event *anti = *link;
        if (!are_twins(anti, event)) continue;
        *link = anti_of(anti)->next;
        orphans->count--;
        worker_free_event(&lane->worker, anti);
        event->state |= STATE_ANNULLED;
        return true;
    }
    return false;
}
