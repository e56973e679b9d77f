/* Sending, and holding senders back. */
#include "hla/server/session.h"

#include <stdlib.h>

enum {
    CONGESTED = 1 << 20, /* unsent bytes at which senders are held */
    DRAINED = CONGESTED / 4,
    CONGESTED_WHILE_AWAY = 32 << 20, /* so that a federate that has died seldom holds anyone */
    MAX_UNHURRIED = 16 << 10,
};

bool session_is_congested(const Session *session) {
    return backlog_unsent(&session->backlog) >
           (session->connection ? CONGESTED : CONGESTED_WHILE_AWAY);
}

static void session_note_written(Session *session) {
    if (session->written) return;
    session->written = true;
    session->next_written = session->hub->written;
    session->hub->written = session;
}

void session_release_senders(Session *session) {
    if (!session->holds_back) return;
    session->holds_back = false;
    session->hub->released = true;
    Connection *connection = NULL;
    LIST_FOREACH(connection, &session->hub->connections, link) {
        if (connection->held_by == session) connection->held_by = NULL;
    }
}

/* False if the stream did not take it all. */
static bool send_backlog(NetStream *stream, Backlog *backlog) {
    while (backlog_unsent(backlog)) {
        const uint8_t *bytes = backlog->outbox.frames.items + backlog->sent;
        size_t size = stream->transport->in_messages ? frame_size(bytes) : backlog_unsent(backlog);
        size_t taken = stream->transport->write(stream, bytes, size);
        backlog->sent += taken;
        if (taken < size) return false;
    }
    return true;
}

void connection_flush(Connection *connection) {
    NetStream *stream = connection->stream;
    if (!send_backlog(stream, &connection->own)) return;
    if (connection->leaving && !connection->finished) {
        connection->finished = true;
        stream->transport->finish(stream);
    }
    Session *session = connection->session;
    if (!session || session->backlog.outbox.frames.failed) return;
    Backlog *backlog = &session->backlog;
    size_t before = backlog->sent;
    send_backlog(stream, backlog);
    if (backlog->sent != before) session->drained = session->hub->now;
    session->unhurried = backlog->outbox.next_sequence;
    backlog->outbox.messages = 0;
    backlog_forget(backlog);
    if (backlog_unsent(backlog) < DRAINED) session_release_senders(session);
}

static void flush_session(Session *session) {
    const Backlog *backlog = &session->backlog;
    uint32_t unhurried = session->unhurried + (session->looks_on ? backlog->outbox.messages : 0);
    bool may_wait = session->lazy && (unhurried & INT32_MAX) == backlog->outbox.next_sequence &&
                    backlog_unsent(backlog) < MAX_UNHURRIED;
    if (session->connection && !may_wait) connection_flush(session->connection);
}

Session *hub_collect_written(Hub *hub) {
    Session *fullest = NULL;
    for (Session *session = NULL; (session = rti_next_written(hub->rti));) {
        session_note_written(session);
        if (!session_is_congested(session)) continue;
        flush_session(session);
        if (session_is_congested(session) &&
            (!fullest || backlog_unsent(&session->backlog) > backlog_unsent(&fullest->backlog)))
            fullest = session;
    }
    return fullest;
}

void hub_flush(Hub *hub, Session *last) {
    hub_collect_written(hub);
    for (Session *session = hub->written; session; session = session->next_written) {
        session->written = false;
        if (session != last) flush_session(session);
    }
    hub->written = NULL;
    if (last) flush_session(last);
}

/* It goes on reading, since to close with bytes unread could destroy those that it has sent. */
void connection_leave(Connection *connection) {
    connection->session = NULL;
    connection->leaving = true;
    connection->heard = connection->hub->now;
    connection->held_by = NULL;
    connection->hub->released |= connection->paused;
    connection_flush(connection);
}

void connection_close(Connection *connection) {
    if (connection->stream) connection->stream->transport->close(connection->stream);
    LIST_REMOVE(connection, link);
    connection->hub->connection_count--;
    free(connection->input.items);
    free(connection->own.outbox.frames.items);
    free(connection);
}
