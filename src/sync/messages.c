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
    post_send(lane, &lane->post, owner_of(lane->owners, event->to.entity), event);
}

/* Both lists of sends are in the order of their counts, so one pass finds every match. */
static NOINLINE Sent find_sent_before(History *history, const Event *event) {
    for (; history->doubtful < history->doubtful_end; history->doubtful++) {
        Sent sent = *history->doubtful;
        const Event *before = sent_event(sent);
        if (before->kind == EVENT_EFFECT || before->key.count < event->key.count) continue;
        if (!are_same(before, event)) return NULL;
        *history->doubtful++ = NULL;
        return sent;
    }
    return NULL;
}

static NOINLINE Sent send_away(Lane *lane, Event *event) {
    History *history = &lane->history;
    if (history->holding || history->speculative > history->risk) {
        event->state = STATE_HELD;
        key_lower_to(&history->horizon, &event->key);
    } else {
        release_message(lane, event);
    }
    return (Sent)event + 1;
}

static NOINLINE Sent keep_sent(Lane *lane, Sent before, Event *again) {
    lane->profile.sends_kept++;
    if (sent_event(before)->state & STATE_HELD) key_lower_to(&lane->history.horizon, &again->key);
    worker_free_event(&lane->worker, again);
    return before;
}

void route_tentatively(Worker *worker, Event *event) {
    Lane *lane = lane_of(worker);
    History *history = &lane->history;
    Sent sent = NULL;
    history->sent_bytes += event_span(event);
    if (UNLIKELY(event->kind == EVENT_EFFECT)) {
        sent = (Sent)event + 1;
    } else if (UNLIKELY(history->undone) && (sent = find_sent_before(history, event))) {
        sent = keep_sent(lane, sent, event);
    } else if (owner_of(lane->owners, event->to.entity) == lane->number) {
        pending_push(&worker->pending, event);
        sent = (Sent)event;
    } else {
        sent = send_away(lane, event);
    }
    POOL_PUSH(&worker->pool, &history->sent, sent);
}

/* Cancelling */

static void annul(Lane *lane, Event *event) {
    if (event->state & STATE_RUN) {
        Record *record = worker_entity(&lane->worker, event->to)->latest;
        while (record->event != event) record = record->older;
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
    while ((*link)->event != event) link = &(*link)->older;
    Record *undone = *link;
    *link = undone->older;
    event->state &= (uint8_t)~STATE_UNDONE;
    return undone;
}

void cancel_undone(Lane *lane, Record *undone) {
    Sent *sent = record_sent(undone);
    for (uint32_t i = 0; i < undone->sent_count; i++) {
        if (!sent[i]) continue;
        Event *event = sent_event(sent[i]);
        if (!sent_is_owned(sent[i])) {
            annul(lane, event);
            continue;
        }
        if (event->state & STATE_FOREIGN) send_anti_message(lane, event);
        worker_free_event(&lane->worker, event);
    }
    undone->state = RECORD_DEAD;
}

/* Receiving */

static Event **orphan_chain(const Orphans *orphans, const Key *key) {
    uint64_t hash = hash_word((uint64_t)key->time ^ key->sender ^ (uint64_t)key->count << 40 ^
                              (uint64_t)key->sent_at << 17);
    return &orphans->slots[hash & (orphans->capacity - 1)];
}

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
    Record *record = worker_entity(&lane->worker, anti->to)->latest;
    for (; record && !key_less(&record->event->key, &anti->key); record = record->older) {
        if (!are_twins(anti, record->event)) continue;
        annul(lane, record->event);
        return;
    }
    Orphans *orphans = &lane->history.orphans;
    if (4 * orphans->count >= orphans->capacity) grow_orphans(lane, orphans);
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
