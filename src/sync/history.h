/* What an optimistic lane remembers in order to take it back: a record of each event that it has
 * run, with what the event sent and, now and then, the entity's state before it. */
#ifndef SYNC_HISTORY_H
#define SYNC_HISTORY_H

#include "kernel/worker.h"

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
 * and of an effect, the record owns a copy, and the address is then one higher. */
typedef unsigned char *Sent;

static inline bool sent_is_owned(const unsigned char *sent) { return (uintptr_t)sent & 1; }
static inline Event *sent_event(Sent sent) { return (Event *)(void *)(sent - sent_is_owned(sent)); }

typedef enum Snapshot { SNAPSHOT_NONE, SNAPSHOT_WHOLE, SNAPSHOT_CHANGES } Snapshot;

typedef enum RecordState {
    RECORD_SPECULATIVE,
    RECORD_COMMITTED, /* kept only to coast forward from or through */
    RECORD_UNDONE,    /* rolled back; it lists the sends that are in doubt */
    RECORD_DEAD,
} RecordState;

enum { FEW_SENT = 2 };

typedef struct Record {
    Event *event;
    Entity *entity;
    struct Record *older; /* of the same entity; if undone, the next undone one */
    struct Record *newer;
    union {
        Sent few[FEW_SENT];
        Sent *many;
    };
    OrrTime time; /* the event's */
    uint32_t sent_count;
    uint32_t size; /* of this, with its snapshot */
    size_t weight; /* the bytes that running it has cost: this, its changes and its sends */
    uint8_t snapshot;
    uint8_t state;
    bool counted; /* as an event: it was neither cancelled nor a settling */
    bool halted;
    bool certain; /* it was the earliest event anywhere, and was run with no way back */
    _Alignas(8) unsigned char saved[];
} Record;

static inline Sent *record_sent(Record *record) {
    return record->sent_count <= FEW_SENT ? record->few : record->many;
}

/* For an entity that is too large to be saved before every event. */
typedef struct Keeper {
    Entity *entity;
    size_t stride;
    unsigned char *shadow; /* of its part of the slab, or NULL */
    struct Keeper *next;
    uint32_t since;    /* events since the latest snapshot */
    uint32_t interval; /* events from one snapshot to the next */
    float events;      /* lately */
    float rollbacks;
} Keeper;

/* Anti-messages whose twins are pending or still under way: a hash table of chains. */
typedef struct Orphans {
    Event **slots;
    size_t capacity;
    size_t count;
} Orphans;

typedef struct History {
    ARRAY(Record *) log; /* in the order of running; each is freed by the commit that finds it */
    size_t speculative;  /* records, and the bytes that they hold */
    size_t speculative_bytes;
    size_t committed_bytes;
    size_t allowance; /* for each of the two sums of bytes */
    size_t risk;      /* how many speculative records may release their messages */
    bool holding;     /* none may, because GVT is being computed */
    Key gvt;
    Key horizon;      /* no later than any held message */
    OrrTime frontier; /* no speculative record is later */
    OrrTime last_due; /* the end of what may run while a vote is open */
    bool may_force;
    uint64_t chance;   /* the state of the generator for forced rollbacks */
    uint64_t executed; /* these two steer the engine, and leave out forced rollbacks */
    uint64_t undone_count;
    size_t round_events; /* taken in this round, and the bytes that they have cost */
    size_t round_bytes;

    /* The running event. */
    Record *running;
    ARRAY(Sent) sent;
    size_t sent_bytes;
    uint64_t events_before;
    Sent *doubtful; /* what it sent last time and has not sent again yet */
    Sent *doubtful_end;
    Record *undone; /* the record that holds those */
    ARRAY(unsigned char) event_copy;

    Keeper *keepers;
    Orphans orphans;
} History;

/* Saving and restoring state (snapshot.c) */

enum { SAVE_ALWAYS_UP_TO = 512 };

/* A new record for the entity's next event; NULL if there is no room to save the entity. */
Record *snapshot_take(Lane *lane, Entity *entity, size_t stride);

/* Puts back the state that `record` saved, which is the entity's latest snapshot. */
void snapshot_restore(Lane *lane, const Record *record);

/* Makes the one before `record`'s snapshot the latest. */
void snapshot_retract(const Record *record);

/* Frees what a record with SNAPSHOT_CHANGES has saved. */
void snapshot_free(Lane *lane, Record *record);

/* A record with no snapshot, for an event that cannot be rolled back. */
Record *snapshot_do_without(Lane *lane);

/* Frees all keepers and shadows. The entities have no records left. */
void snapshot_forget_all(Lane *lane);

/* Sending, and taking it back (messages.c) */

/* The route of an optimistic lane. */
void route_tentatively(Worker *worker, Event *event);
void receive_tentatively(Lane *lane, const Event *event);

/* Sends a message that has been held. */
void release_message(Lane *lane, Event *event);

/* Removes and returns the undone record of an event that is pending again. */
Record *take_undone(Entity *entity, Event *event);

/* Cancels what an undone record sent and was not sent again, and marks the record dead. */
void cancel_undone(Lane *lane, Record *undone);

/* Whether the pending event has been taken back. If it has an anti-message, that is used up. */
bool is_annulled(Lane *lane, Event *event);

/* Going back, and making final (rollback.c) */

/* Undoes `first` and all later records of its entity. Their events are pending again. */
void roll_back(Lane *lane, Record *first);

/* Undoes every record with a key from `bound` on. */
void retreat(Lane *lane, const Key *bound);

/* Commits every record before `bound`, and releases the held messages that may now go. */
void commit(Lane *lane, const Key *bound);

/* Between stints: frees the pending events that will never run. */
void history_sweep(Lane *lane);

/* Between stints: leaves the lane's entities and events fit for another engine or lane. */
void history_forget(Lane *lane);

#endif
