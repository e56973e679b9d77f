/* How lanes reach each other, on threads and across ranks alike: events go in batches, and a *vote*
 * is a reduction over all lanes that also makes sure that everything sent before it has arrived. */
#ifndef SYNC_TRANSPORT_H
#define SYNC_TRANSPORT_H

#include "base/array.h"
#include "kernel/event.h"
#include "sync/gate.h"

#include <orrery/cluster.h>

typedef struct Lane Lane;

enum { BATCH_ROOM = 4096 - 2 * CACHE_LINE };

typedef struct Batch {
    struct Batch *next;
    Lane *home; /* gets it back for reuse; NULL if it is larger than usual */
    size_t used;
    int thread; /* the receiver's, within its rank */
    _Alignas(CACHE_LINE) unsigned char events[];
} Batch;

/* The parts of a vote. */
enum { VOTE_LEAST, VOTE_HALT };
enum { VOTE_ALARM, VOTE_ROUND_TIME, VOTE_LAST_EVENT };
typedef enum Alarm { ALARM_NONE, ALARM_PAUSE, ALARM_FAILURE } Alarm;

static inline void vote_set_key(OrrVote *vote, int which, const Key *key) {
    for (int word = 0; word < KEY_WORDS; word++) vote->keys[which][word] = key_word(key, word);
}

static inline Key vote_key(const OrrVote *vote, int which) {
    return key_from_words(vote->keys[which]);
}

/* A lane's end of the transport. */
typedef struct Post {
    Batch **outboxes; /* by the number of the lane that they are for */
    ARRAY(int) filled;
    Batch *spares;
    int adopted;    /* about how many of those other lanes made */
    Key least_sent; /* the engine resets it */
    unsigned votes; /* the count of results before the one that it waits for */
    bool voting;
    bool closing; /* the stint has no vote after this one */
    bool saw_failure;

    _Alignas(CACHE_LINE) OrrVote ballot;
    _Alignas(CACHE_LINE) _Atomic(Batch *) inbox;
    _Alignas(CACHE_LINE) _Atomic(Batch *) returned;
} Post;

/* What the lanes of one process share. */
typedef struct Exchange {
    _Alignas(CACHE_LINE) atomic_int arrived;
    _Alignas(CACHE_LINE) Gate decided;
    OrrVote result;
    _Alignas(CACHE_LINE) pthread_mutex_t cluster_lock;
    bool cluster_voting;
} Exchange;

/* Takes a received event, which is valid only during the call. */
typedef void Receiver(Lane *lane, const Event *event);

void post_init(Lane *lane);
void post_open(Lane *lane);

/* Room for an event of `span` bytes in a new batch for lane `to`. */
void *post_new_batch(Lane *lane, int to, size_t span);

/* Sends a copy. It may wait in an outbox until the next flush or vote. */
ALWAYS_INLINE void post_send(Lane *lane, Post *post, int to, const Event *event) {
    size_t span = event_span(event);
    Batch *batch = post->outboxes[to];
    key_lower_to(&post->least_sent, &event->key);
    if (UNLIKELY(!batch || batch->used + span > BATCH_ROOM)) {
        event_copy(post_new_batch(lane, to, span), event);
        return;
    }
    event_copy(batch->events + batch->used, event);
    batch->used += span;
}

void post_flush(Lane *lane);

/* Passes on all that has arrived; false if nothing had. */
bool post_receive(Lane *lane, Receiver *receiver);

/* Does something useful while a vote is open; false if there was nothing to do. */
typedef bool Pastime(Lane *lane);

/* Replaces `vote` by the result, and has then received all that was sent before any lane voted. If
 * a lane has failed it does not return, but jumps to lane->escape. `pastime` may be NULL. */
void post_vote(Lane *lane, OrrVote *vote, Receiver *receiver, Pastime *pastime);

/* Every stint that votes ends with this. */
void post_close(Lane *lane, Receiver *receiver);

/* After a failure: takes part in votes until all lanes know of it, or the stint is over anyway. */
void post_abandon(Lane *lane);

/* A vote among the ranks alone, between stints. With no cluster the vote is its own result. */
void cluster_vote(const OrrCluster *cluster, OrrVote *vote, bool crowded);

/* Of this release and of the results of its maths library. */
uint64_t maths_fingerprint(void);

#endif
