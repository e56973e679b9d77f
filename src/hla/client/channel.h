/* A client's session: frames to and from the RTI, across broken connections.
 *
 * The federate's thread does all the reading. A second thread only writes: it sends what the
 * federate has left unsent, and heartbeats, while the federate is busy with other things. */
#ifndef HLA_CLIENT_CHANNEL_H
#define HLA_CLIENT_CHANNEL_H

#include "hla/session/backlog.h"
#include "net/socket.h"

#include <orrery/hla.h>

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>

typedef struct Failure {
    OrrError error;
    char exception[64];
} Failure;

/* Returns false. */
bool failure_set(Failure *failure, const char *exception, const char *format, ...) ORR_PRINTF(3, 4);

static inline bool is_for_a_save(const Failure *refusal) {
    return strcmp(refusal->exception, "SaveInProgress") == 0;
}

/* See OrrHlaOptions.declines_saves. Each call that waits is a field 1. */
typedef struct Saves {
    bool declined;
    bool under_way;
    WireBuffer refused; /* they were on their way as it began */
    WireBuffer held;
} Saves;

enum { MAX_OWED = 256 };

/* Seconds. The protocol's servers expect a frame each minute. */
enum { HEARTBEAT_INTERVAL = 30 };

typedef struct Channel {
    pthread_mutex_t lock;       /* over the socket, the backlog and the next two members */
    double spoke;               /* when bytes last left */
    bool blocked;               /* the last write fell short */
    atomic_bool courier_asleep; /* it must be woken for anything that is left unsent */
    atomic_bool closing;
    sem_t alarm;
    pthread_t courier;
    bool has_courier;

    NetAddress address;
    NetTls *tls;
    NetSocket socket;
    Backlog backlog;
    double timeout;
    double resume_limit;
    double pulse;  /* seconds of its own silence after which it sends a heartbeat */
    size_t opened; /* where the frame starts that is being written */

    /* Frames before `scanned` have been seen, and the callbacks among them wait from `delivered`.
     */
    WireBuffer input;
    size_t scanned;
    size_t delivered;
    size_t callbacks;
    bool lent;        /* the federate has a callback that lies in `input` */
    WireBuffer spare; /* which then stays here, while the input goes on in the other buffer */
    uint32_t owed[MAX_OWED]; /* callbacks that were delivered, and are yet to be answered */
    size_t owed_count;
    bool lazy; /* the RTI has confirmed LAZY_RESPONSES */
    double heard;
    double asked; /* when the first heartbeat since then was sent */

    size_t unanswered;
    uint32_t awaited; /* the call whose response is kept */
    WireBuffer response;
    bool gathering; /* every response is added to `response`, as a field 1 */
    bool terminated;
    Saves saves;
    Failure refusal; /* of the first pipelined call that was refused */
    Failure loss;    /* set once the session is beyond resuming */
} Channel;

/* Starts a session. The channel must be closed even if that fails. */
bool channel_open(Channel *channel, const OrrHlaOptions *options, OrrError *error);
void channel_close(Channel *channel);

typedef enum Haste { SEND_SOON, SEND_NOW, SEND_AND_WAIT } Haste;

/* A call is written into the buffer that `channel_begin` returns, and then ended or abandoned.
 * Ending fails only with `loss`. After SEND_AND_WAIT, `response` holds the CallResponse. */
WireBuffer *channel_begin(Channel *channel);
bool channel_end(Channel *channel, Haste haste);
void channel_abandon(Channel *channel);

bool channel_flush(Channel *channel);

/* Also awaits the end of a save that was declined. */
bool channel_await_answers(Channel *channel);

/* Answers the next CallbackRequest, and lends it until this is called again. Its `data` is NULL if
 * none came in time, or as soon as there is a `refusal`, or a `loss` with no callback before it. */
Span channel_next_callback(Channel *channel, double seconds);

/* Fills in a failure from a CallResponse; false if that is no exception. */
bool response_is_exception(Span response, uint32_t call, Failure *failure);

/* Within the channel, with the lock held. */

/* Connects, and starts the session; see OrrHlaOptions.start_limit. */
bool channel_greet(Channel *channel, double start_limit, OrrError *error);
void channel_resume(Channel *channel);

/* Reads what has come, or comes by `deadline`; false if nothing has, which may be sooner. */
bool channel_read(Channel *channel, double deadline);

/* For one read, at the end of the input; NULL if there is no memory. */
uint8_t *channel_make_room(Channel *channel);

void channel_write(Channel *channel);
void channel_add_heartbeat(Channel *channel);

/* The last two are true if they have dealt with the call. */
void saves_take_callback(Channel *channel, uint32_t callback);
bool saves_take_refusal(Channel *channel, Span call, uint32_t number, const Failure *refusal);
bool saves_hold_call(Channel *channel, Span call);

bool courier_start(Channel *channel, OrrError *error);
void courier_stop(Channel *channel);

#endif
