/* What an optimistic lane remembers in order to take it back: a record of each event that it has
 * run, with what the event sent and, always or now and then, the entity's state before it.
 *
 * Records lie one after another in a ring, and are named by their *position*, which only grows. A
 * link to a position before the ring's tail is known to be stale, so a commit need not touch the
 * entity. */
#ifndef SYNC_HISTORY_H
#define SYNC_HISTORY_H

#include "kernel/worker.h"

#include <orrery/run.h>

typedef struct Lane Lane;

/* Bits of Event.state. */
enum {
    STATE_ANNULLED = 1, /* its sender has taken it back; it is dropped when its turn comes */
    STATE_RUN = 2,      /* it has a record, and is not pending */
    STATE_UNDONE = 4,   /* pending again; what it sent before is in doubt until it has run again */
    STATE_FOREIGN = 8,  /* from another lane, so it may meet an anti-message */
    STATE_HELD = 16,    /* for another lane, but not released yet */
    STATE_ANTI = 32,
};

/* An event that a record has sent. One for this lane is only pointed at. Of one for another lane,
 * and of an effect, the lane keeps a copy, and the address is then one higher. The record owns the
 * copy until it is released. */
typedef unsigned char *Sent;

static inline bool sent_is_copy(const unsigned char *sent) { return (uintptr_t)sent & 1; }
static inline Event *sent_event(Sent sent) { return (Event *)(void *)(sent - sent_is_copy(sent)); }

typedef struct Sends {
    Sent *items;
    size_t count;
} Sends;

typedef enum RecordState {
    RECORD_SPECULATIVE,
    RECORD_UNDONE, /* rolled back; it lists the sends that are in doubt */
    RECORD_CLOSED, /* committed, or undone and dealt with */
} RecordState;

/* Bits of Record.traits. A record with none commits in a few instructions. */
enum {
    RECORD_KEPT = 1,       /* it holds a pointer to a Snapshot, or NULL, in place of the state */
    RECORD_CERTAIN = 2,    /* it was the earliest event anywhere, and ran with no way back */
    RECORD_UNCOUNTED = 4,  /* its event was cancelled, or a settling */
    RECORD_HALTED = 8,     /* by a stop or an error */
    RECORD_WITHHOLDS = 16, /* effects or held messages */
    RECORD_MANY = 32,      /* it ends with Sends, in place of the few themselves */
    RECORD_LARGE = 64,     /* its event takes more than a cache line */
};

enum {
    FEW_SENT = 8,
    SAVE_ALWAYS_UP_TO = 1024,
    RECORD_UNIT = 8,
    LONGEST_RECORD = SAVE_ALWAYS_UP_TO + 128
};

/* The entity's state follows, and then what the event has sent. */
typedef struct Record {
    Event *event;
    union {
        uint64_t older; /* the position of the entity's record before this one */
        struct Record *next_undone;
    };
    OrrTime time;    /* the event's */
    uint32_t weight; /* the cache lines outside the ring that running it has taken */
    uint8_t length;  /* in RECORD_UNITs */
    uint8_t sent_count;
    uint8_t state;
    uint8_t traits;
    unsigned char saved[];
} Record;

static inline Sends record_sends(Record *record) {
    void *end = (unsigned char *)record + (size_t)record->length * RECORD_UNIT;
    if (record->traits & RECORD_MANY) return ((Sends *)end)[-1];
    return (Sends){(Sent *)end - record->sent_count, record->sent_count};
}

static inline void record_close(Pool *pool, Record *record) {
    Sends sends = record_sends(record);
    if (record->traits & RECORD_MANY) pool_free(pool, sends.items, sends.count * sizeof(Sent));
    record->state = RECORD_CLOSED;
}

/* Anti-messages whose twins are pending or still under way: a hash table of chains. */
typedef struct Orphans {
    Event **slots;
    size_t capacity;
    size_t count;
} Orphans;

/* The table has at least one slot. */
static inline Event **orphan_chain(const Orphans *orphans, const Key *key) {
    uint64_t mixed = ((uint64_t)key->time + key->sender + key->count) * 0x9e3779b97f4a7c15U;
    return &orphans->slots[(mixed + key->order * UINT64_C(0x10000000001)) >> 40 &
                           (orphans->capacity - 1)];
}

/* Without a branch on where the event came from, which could not be predicted. */
static inline bool may_have_orphan(const Orphans *orphans, const Event *event) {
    return orphans->count > 0 &&
           ((*orphan_chain(orphans, &event->key) != NULL) & event->state / STATE_FOREIGN);
}

typedef struct History {
    unsigned char *ring; /* a record that starts near the end reaches past it */
    uint64_t capacity;   /* a power of two */
    uint64_t tail;
    uint64_t head;
    size_t speculative; /* records */
    size_t weight;      /* of those, in bytes */
    size_t kept_bytes;  /* that keepers hold of the committed past */
    size_t allowance;   /* for each of those two */
    size_t risk;        /* how many speculative records may release their messages */
    bool holding;       /* none may, because GVT is being computed */
    bool may_force;
    Key gvt;
    Key horizon;           /* no later than any held message */
    OrrTime last_due;      /* the end of what may run while a vote is open */
    uint64_t chance;       /* the state of the generator for forced rollbacks */
    uint64_t forced_bytes; /* of the states that were saved for them */

    uint64_t executed; /* these two steer the engine, and leave out forced rollbacks */
    uint64_t undone_count;
    int64_t restoring_time; /* of entities with keepers, since the lane last voted */
    size_t round_events;    /* taken in this round, and the bytes that they have cost */
    size_t round_bytes;

    /* The running event, whose record is at the head. */
    ARRAY(Sent) sent;
    uint8_t traits;
    Record *undone; /* its record of last time, if it has been rolled back */
    Sends doubtful; /* the sends of that which are still to be matched */
    ARRAY(unsigned char) event_copy;

    ARRAY(Event *) released; /* the copies from which anti-messages may have to be made */
    size_t released_kept;    /* how many were left at the last look, and GVT's time then */
    OrrTime released_at;
    ARRAY(Record *) chain; /* for coasting */
    struct Keeper *keepers;
    Orphans orphans;
} History;

static inline Record *record_at(const History *history, uint64_t position) {
    return (Record *)(void *)(history->ring + (position & (history->capacity - 1)));
}

static inline uint64_t position_after(const History *history, uint64_t position) {
    return position + (uint64_t)record_at(history, position)->length * RECORD_UNIT;
}

/* The record that a link names, unless that has committed. */
static inline Record *speculative_record(const History *history, uint64_t position) {
    if (position < history->tail) return NULL;
    Record *record = record_at(history, position);
    return record->state == RECORD_SPECULATIVE ? record : NULL;
}

static inline bool ring_is_full(const History *history) {
    return history->head - history->tail + LONGEST_RECORD > history->capacity;
}

/* Sending, and taking it back (messages.c) */

/* The route of an optimistic lane. */
void route_tentatively(Worker *worker, Event *event);
void receive_tentatively(Lane *lane, const Event *event);

/* Sends a message that has been held. */
void release_message(Lane *lane, Event *event);

/* Frees the copies of messages that nothing from `bound` on can take back. */
void forget_released(Lane *lane, const Key *bound);

/* Removes and returns the undone record of an event that is pending again. */
Record *take_undone(Entity *entity, Event *event);

/* Cancels what an undone record sent and was not sent again, and closes the record. */
void cancel_undone(Lane *lane, Record *undone);

/* Whether the pending event has been taken back. If it has an anti-message, that is used up. */
bool is_annulled(Lane *lane, Event *event);

/* Going back (rollback.c) */

/* Undoes `first` and all later records of its entity. Their events are pending again. */
void roll_back(Lane *lane, Record *first);

/* Undoes every record with a key from `bound` on, and cancels all sends that are in doubt. No
 * pending event that has been undone may be earlier than `bound`. */
void retreat(Lane *lane, const Key *bound);

/* Making final (commit.c) */

/* Commits every record before `bound`, and releases the held messages that may now go. */
void commit(Lane *lane, const Key *bound);

/* Between stints: frees the pending events that will never run. */
void history_sweep(Lane *lane);

/* Between stints: leaves the run's entities and events fit for another engine or other lanes. */
void history_forget(OrrRun *run);

#endif
