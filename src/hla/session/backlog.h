/* One end's outgoing frames, from being written until the other end has said that it has them. */
#ifndef HLA_SESSION_BACKLOG_H
#define HLA_SESSION_BACKLOG_H

#include "hla/session/frame.h"

typedef struct Backlog {
    Outbox outbox;
    size_t kept;        /* where in the outbox's buffer the oldest frame starts */
    size_t sent;        /* where the bytes start that the socket has not taken */
    uint32_t received;  /* the last frame that the other end has reported */
    uint32_t forgotten; /* the last frame that could not be sent again */
    size_t mark;        /* if not 0, all before it can be dropped */
    uint32_t marked;    /* once this frame has been received */
} Backlog;

static inline Backlog backlog_start(uint64_t session_id) {
    return (Backlog){.outbox = {.session_id = session_id, .last_received = NO_SEQUENCE},
                     .received = NO_SEQUENCE,
                     .forgotten = NO_SEQUENCE};
}

static inline size_t backlog_unsent(const Backlog *backlog) {
    return backlog->outbox.frames.count - backlog->sent;
}

/* Drops what has been received, if not always at once, and the oldest of the rest if too much has
 * been sent unreported. */
void backlog_forget(Backlog *backlog);

/* Gives a large buffer back if it is empty. */
void backlog_shrink(Backlog *backlog);

/* Makes all after `received` unsent again, without control frames; false if some are forgotten. */
bool backlog_rewind(Backlog *backlog, uint32_t received);

/* Drops the unsent frames, but for those that the socket may have begun. */
void backlog_drop_unsent(Backlog *backlog);

/* The payload of a frame that is still kept; empty if it is not. */
Span backlog_find(const Backlog *backlog, uint32_t sequence);

#endif
