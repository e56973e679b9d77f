/* Reading frames from streams, and the passing of time. */
#include "hla/server/session.h"

#include "base/phrase.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_FIRST_FRAME = FRAME_HEADER_SIZE + 8,
    MAX_STRANGERS_FRAME = 64 << 10,
    FRAMES_BETWEEN_CHECKS = 32,
    LARGE_INPUT = 1 << 20,
    MAX_UNSENT = 1 << 30, /* beyond what a time grant may release at once */
};

/* Seconds: for a stranger to connect; for an evicted federate to read why; before a quiet one's
 * buffer shrinks; between ticks. */
static const double admission_limit = 60;
static const double leaving_limit = 600;
static const double idle_time = 1;
static const double tick_interval = 0.05;

static void read_clock(Hub *hub) {
    hub->now = hub->clock();
    rti_tick(hub->rti, hub->now);
}

static bool check_size(Connection *connection, size_t size) {
    Session *session = connection->session;
    size_t limit = connection->hub->options.max_frame;
    if (!session || !session->admitted) limit = session ? MAX_STRANGERS_FRAME : MAX_FIRST_FRAME;
    if (size >= FRAME_HEADER_SIZE && size <= limit) return true;
    if (session) {
        session_evict(session, "a frame has %zu bytes, and must have from %d to %zu", size,
                      FRAME_HEADER_SIZE, limit);
    } else {
        connection_leave(connection);
    }
    return false;
}

static void check_congestion(Connection *connection) {
    Session *congested = hub_collect_written(connection->hub);
    Session *session = connection->session;
    if (!session) return;
    /* Its heartbeats are answered without the services. */
    if (!congested && session_is_congested(session)) connection_flush(connection);
    if (!congested && session_is_congested(session)) congested = session;
    connection->held_by = congested;
    if (congested) congested->holds_back = true;
}

/* Serves whole frames until the connection is held; returns how many bytes they had. */
static size_t serve_frames(Connection *connection, const uint8_t *bytes, size_t size) {
    size_t used = 0;
    unsigned served = 0;
    while (!connection->leaving && !connection->held_by && size - used >= 4) {
        size_t length = frame_size(bytes + used);
        if (!check_size(connection, length) || length > size - used) break;
        Frame frame = frame_read(bytes + used);
        used += length;
        if (connection->session) {
            session_serve(connection->session, &frame);
        } else {
            session_begin(connection, &frame);
        }
        if (++served % FRAMES_BETWEEN_CHECKS == 0) check_congestion(connection);
    }
    if (served % FRAMES_BETWEEN_CHECKS) check_congestion(connection);
    return connection->leaving ? size : used;
}

static void serve_input(Connection *connection) {
    WireBuffer *input = &connection->input;
    size_t used = serve_frames(connection, input->items, input->count);
    input->count -= used;
    if (used) memmove(input->items, input->items + used, input->count);
    if (input->count || input->capacity < LARGE_INPUT) return;
    free(input->items);
    *input = (WireBuffer){0};
}

/* The flush may release the connection again, and `settle` then finds it among the paused. */
static void finish_reading(Connection *connection) {
    bool held = connection->held_by;
    if (held != connection->paused) connection->stream->transport->pause(connection->stream, held);
    connection->paused = held;
    hub_flush(connection->hub, connection->session);
}

/* A held connection has a session, so serving it closes no connection and the list stays whole. */
static void settle(Hub *hub) {
    hub_flush(hub, NULL);
    while (hub->released) {
        hub->released = false;
        Connection *connection = NULL;
        LIST_FOREACH(connection, &hub->connections, link) {
            if (!connection->paused || connection->held_by) continue;
            if (connection->session) connection->heard = hub->now;
            serve_input(connection);
            finish_reading(connection);
        }
    }
}

static void *on_opened(void *user, NetStream *stream, const char *peer) {
    Hub *hub = user;
    session_make_way(hub);
    Connection *connection = calloc(1, sizeof *connection);
    if (!connection) return NULL;
    *connection =
        (Connection){.hub = hub, .stream = stream, .own = backlog_start(0), .heard = hub->clock()};
    snprintf(connection->peer, sizeof connection->peer, "%s", peer);
    LIST_INSERT_HEAD(&hub->connections, connection, link);
    hub->connection_count++;
    return connection;
}

static void on_received(void *owner, const uint8_t *bytes, size_t size) {
    Connection *connection = owner;
    if (connection->leaving) return;
    Hub *hub = connection->hub;
    read_clock(hub);
    /* What the tick wrote is not this sender's doing. */
    hub_collect_written(hub);
    if (connection->session) connection->heard = hub->now;
    bool continues = connection->input.count;
    size_t used = continues ? 0 : serve_frames(connection, bytes, size);
    wire_append(&connection->input, (Span){bytes + used, size - used});
    if (connection->input.failed) {
        if (connection->session) session_evict(connection->session, "the RTI is out of memory");
        connection_leave(connection);
    } else if (continues) {
        serve_input(connection);
    }
    finish_reading(connection);
    settle(hub);
}

static void on_writable(void *owner) {
    Connection *connection = owner;
    read_clock(connection->hub);
    connection_flush(connection);
    settle(connection->hub);
}

static void break_connection(Connection *connection, const char *fault) {
    if (connection->session) session_lose_connection(connection->session, fault);
    connection_close(connection);
}

static void on_closed(void *owner, const char *reason) {
    Connection *connection = owner;
    Hub *hub = connection->hub;
    read_clock(hub);
    connection->stream = NULL;
    break_connection(connection, reason);
    settle(hub);
}

static void watch_connection(Connection *connection) {
    const Hub *hub = connection->hub;
    double limit = connection->session ? connection->session->silence_limit : admission_limit;
    if (connection->leaving) limit = backlog_unsent(&connection->own) ? leaving_limit : limit;
    if (!connection->paused && hub->now - connection->heard > limit) {
        break_connection(connection, "its connection fell silent");
    } else {
        connection_flush(connection);
    }
}

static void watch_session(Session *session) {
    const Hub *hub = session->hub;
    size_t unsent = backlog_unsent(&session->backlog);
    if (session->connection && hub->now - session->connection->heard > idle_time)
        backlog_shrink(&session->backlog);
    if (!session->holds_back && !session_is_congested(session)) session->drained = hub->now;
    if (!session->connection && hub->now - session->broke >= session->resume_grace) {
        session_end(session, phrase_format("%s, and it did not resume", session->fault).text,
                    false);
    } else if (session->backlog.outbox.frames.failed ||
               (unsent > MAX_UNSENT && unsent - MAX_UNSENT > hub->options.max_waiting)) {
        session_evict(session, "the RTI has no more memory for what it has not read");
    } else if (session->connection && hub->now - session->drained > hub->options.stall_limit) {
        session_evict(session, "it stopped reading while %zu bytes waited for it", unsent);
    } else if (!session->admitted && hub->now - session->started > admission_limit) {
        session_evict(session, "it did not connect within a minute");
    }
}

double hub_tick(Hub *hub) {
    read_clock(hub);
    for (Connection *next = LIST_FIRST(&hub->connections); next;) {
        Connection *connection = next;
        next = LIST_NEXT(next, link);
        watch_connection(connection);
    }
    for (Session *next = LIST_FIRST(&hub->sessions); next;) {
        Session *session = next;
        next = LIST_NEXT(next, link);
        watch_session(session);
    }
    settle(hub);
    return fmax(0, fmin(tick_interval, rti_next_due(hub->rti) - hub->now));
}

Hub *hub_create(const OrrRtiOptions *options, double (*clock)(void)) {
    Hub *hub = calloc(1, sizeof *hub);
    if (!hub) return NULL;
    *hub = (Hub){.options = *options,
                 .clock = clock,
                 .handler = {on_opened, on_received, on_writable, on_closed, hub}};
    if (options->resume_grace == 0) hub->options.resume_grace = 10;
    if (options->stall_limit == 0) hub->options.stall_limit = 60;
    if (options->silence_limit == 0) hub->options.silence_limit = 180;
    if (options->max_frame == 0) hub->options.max_frame = 32 << 20;
    hub->rti = rti_create(&(RtiOptions){.save_folder = options->save_folder,
                                        .password = options->password,
                                        .max_waiting_bytes = options->max_waiting,
                                        .log = options->log,
                                        .log_context = options->user});
    if (hub->rti) return hub;
    free(hub);
    return NULL;
}

const NetHandler *hub_handler(Hub *hub) { return &hub->handler; }

void hub_evict_all(Hub *hub, const char *reason) {
    for (Session *next = LIST_FIRST(&hub->sessions); next;) {
        Session *session = next;
        next = LIST_NEXT(next, link);
        session_evict(session, "%s", reason);
    }
}

bool hub_has_unsent(const Hub *hub) {
    const Connection *connection = NULL;
    LIST_FOREACH(connection, &hub->connections, link) {
        if (backlog_unsent(&connection->own)) return true;
    }
    return false;
}

void hub_destroy(Hub *hub) {
    if (!hub) return;
    hub_evict_all(hub, "the RTI has stopped");
    for (Connection *next = LIST_FIRST(&hub->connections); next;) {
        Connection *connection = next;
        next = LIST_NEXT(next, link);
        connection_close(connection);
    }
    rti_destroy(hub->rti);
    free(hub);
}
