/* What the files of the hub share. */
#ifndef HLA_SERVER_SESSION_H
#define HLA_SERVER_SESSION_H

#include "hla/rti/rti.h"
#include "hla/server/hub.h"
#include "hla/session/backlog.h"

#include <sys/queue.h>

typedef struct Session Session;

typedef struct Connection {
    LIST_ENTRY(Connection) link;
    Hub *hub;
    NetStream *stream;
    Session *session; /* NULL before the first frame, and when leaving */
    WireBuffer input; /* the start of a frame or, while it is held, whole ones too */
    Session *held_by;
    bool paused;
    Backlog own;  /* frames that go out before any of a session's */
    bool leaving; /* it finishes once `own` is sent */
    bool finished;
    double heard; /* when bytes last came; of one without a session, when it came to be so */
    char peer[64];
} Connection;

struct Session {
    LIST_ENTRY(Session) link;
    Hub *hub;
    RtiSession *services;
    Connection *connection; /* NULL while it may resume */
    Backlog backlog;
    uint32_t last_heard; /* the sequence number of its last frame, of any type */
    Session *next_written;
    bool written;         /* it is on the hub's list of those to flush */
    bool holds_back;      /* some connection may be held by it */
    bool admitted;        /* a connect call has succeeded */
    int refusals;         /* of connect calls before that */
    bool lazy;            /* it asked for LAZY_RESPONSES */
    bool looks_on;        /* it asked for LAZY_MESSAGES */
    uint32_t unhurried;   /* if this is the next sequence number, all that is unsent may wait */
    double silence_limit; /* these two are the hub's, unless it asked for OWN_LIMITS */
    double resume_grace;
    double started;
    double drained;    /* when it last was not congested, or took bytes */
    double broke;      /* when it lost its connection */
    const char *fault; /* and why */
};

struct Hub {
    OrrRtiOptions options;
    double (*clock)(void);
    double now;
    Rti *rti;
    NetHandler handler;
    LIST_HEAD(, Connection) connections;
    LIST_HEAD(, Session) sessions;
    size_t connection_count;
    size_t session_count;
    Session *written;
    bool released; /* some paused connection is no longer held */
};

/* session.c */

/* If one more connection would be too many, closes the oldest that has no session. */
void session_make_way(Hub *hub);

/* Answers the first frame of a connection. */
void session_begin(Connection *connection, const Frame *frame);

/* Serves a later frame. The session may have ended when it returns. */
void session_serve(Session *session, const Frame *frame);

/* Ends a session, and tells its federate why. */
void session_evict(Session *session, const char *format, ...) ORR_PRINTF(2, 3);

/* Ends a session, leaving its connection to send what is unsent. */
void session_end(Session *session, const char *reason, bool tell);

void session_lose_connection(Session *session, const char *fault);

/* flow.c */

bool session_is_congested(const Session *session);
void session_release_senders(Session *session);

/* Notes the sessions that the services wrote to; returns one that is congested, if any is. */
Session *hub_collect_written(Hub *hub);

/* Sends what the written sessions can take, `last`'s after the others'. */
void hub_flush(Hub *hub, Session *last);

void connection_flush(Connection *connection);
void connection_leave(Connection *connection);
void connection_close(Connection *connection);

#endif
