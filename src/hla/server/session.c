/* The life of a session: its start, its frames, resuming and its end. */
#include "hla/server/session.h"

#include "base/phrase.h"
#include "hla/wire/services.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>

enum { MAX_SESSIONS = 10000, MAX_CONNECTIONS = 11000, MAX_REFUSALS = 5 };

/* Descriptors that sessions leave over: for listeners, for saves, and for turning others away. */
enum { SPARE_FILES = 32, NEWCOMERS_FILES = 8 };

static void reply(Connection *connection, const Frame *request, FrameType type,
                  const uint32_t *numbers, size_t count) {
    Outbox *outbox = &connection->own.outbox;
    outbox->session_id = request->session_id;
    outbox->next_sequence = NO_SEQUENCE;
    frame_add_control(outbox, type, numbers, count);
}

static void attach(Session *session, Connection *connection) {
    session->connection = connection;
    session->drained = session->hub->now;
    connection->session = session;
    connection_flush(connection);
}

static rlim_t most_files(void) {
    struct rlimit files = {RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &files);
    return files.rlim_cur;
}

void session_make_way(Hub *hub) {
    if (hub->connection_count < MAX_CONNECTIONS &&
        hub->connection_count + SPARE_FILES - NEWCOMERS_FILES < most_files())
        return;
    Connection *oldest = NULL;
    Connection *connection = NULL;
    LIST_FOREACH(connection, &hub->connections, link) {
        if (!connection->session) oldest = connection;
    }
    if (oldest) connection_close(oldest);
}

static bool has_room(const Hub *hub, const char *peer) {
    bool full = hub->session_count == MAX_SESSIONS;
    if (!full && hub->session_count + SPARE_FILES < most_files()) return true;
    Phrase line = phrase_format("%.46s is turned away: %zu sessions are the most%s", peer,
                                hub->session_count, full ? "" : " that `ulimit -n` allows");
    if (hub->options.log) hub->options.log(hub->options.user, line.text);
    return false;
}

/* The id is all that it takes to resume a session, so it must not be guessable. */
static Session *create(Hub *hub) {
    uint64_t id = 0;
    if (getrandom(&id, sizeof id, 0) != sizeof id) return NULL;
    Session *session = calloc(1, sizeof *session);
    if (!session) return NULL;
    *session = (Session){.hub = hub, .backlog = backlog_start(id >> 1 | 1), .started = hub->now};
    session->silence_limit = hub->options.silence_limit;
    session->resume_grace = hub->options.resume_grace;
    session->services = rti_open(hub->rti, &session->backlog.outbox, session);
    if (!session->services) {
        free(session);
        return NULL;
    }
    LIST_INSERT_HEAD(&hub->sessions, session, link);
    hub->session_count++;
    return session;
}

static void start(Connection *connection, const Frame *frame) {
    bool supported = load_be32(frame->payload.data) == PROTOCOL_VERSION;
    Session *session =
        supported && has_room(connection->hub, connection->peer) ? create(connection->hub) : NULL;
    if (!session) {
        uint32_t status = supported ? SESSION_OUT_OF_RESOURCES : SESSION_UNSUPPORTED_VERSION;
        reply(connection, frame, FRAME_NEW_SESSION_STATUS, &status, 1);
        connection_leave(connection);
        return;
    }
    rti_set_host(session->services, connection->peer);
    frame_add_control(&session->backlog.outbox, FRAME_NEW_SESSION_STATUS, &(uint32_t){SESSION_OK},
                      1);
    attach(session, connection);
}

/* Whether the client still has the frame after the last that came; it names its oldest. */
static bool client_kept_enough(const Session *session, uint32_t oldest) {
    return oldest == NO_SEQUENCE ||
           sequence_is_covered(oldest, (session->last_heard + 1) & INT32_MAX);
}

static void resume(Connection *connection, const Frame *frame) {
    Session *session = NULL;
    LIST_FOREACH(session, &connection->hub->sessions, link) {
        if (session->backlog.outbox.session_id == frame->session_id) break;
    }
    /* The client knows better than we do that the old connection is dead. */
    if (session && session->connection) {
        connection_close(session->connection);
        session->connection = NULL;
    }
    uint32_t answer[2] = {SESSION_INVALID, NO_SEQUENCE};
    if (session) {
        bool whole = client_kept_enough(session, load_be32(frame->payload.data + 4)) &&
                     backlog_rewind(&session->backlog, load_be32(frame->payload.data));
        answer[0] = whole ? SESSION_OK : SESSION_TOO_FEW_KEPT;
        answer[1] = session->backlog.outbox.last_received;
    }
    reply(connection, frame, FRAME_RESUME_STATUS, answer, COUNT_OF(answer));
    if (session && answer[0] == SESSION_OK) {
        attach(session, connection);
        return;
    }
    if (session)
        session_end(session, "too much was lost with its connection for it to resume", false);
    connection_leave(connection);
}

void session_begin(Connection *connection, const Frame *frame) {
    if (frame->type == FRAME_NEW_SESSION && frame->payload.size == 4) {
        start(connection, frame);
    } else if (frame->type == FRAME_RESUME && frame->payload.size == 8) {
        resume(connection, frame);
    } else {
        connection_leave(connection);
    }
}

static void forget_written(Session *session) {
    Session **link = &session->hub->written;
    while (*link && *link != session) link = &(*link)->next_written;
    if (*link) *link = session->next_written;
}

void session_end(Session *session, const char *reason, bool tell) {
    rti_close(session->services, reason, tell);
    session_release_senders(session);
    forget_written(session);
    Connection *connection = session->connection;
    if (connection && !backlog_unsent(&connection->own)) {
        Backlog spent = connection->own;
        connection->own = session->backlog;
        session->backlog = spent;
    }
    if (connection) connection_leave(connection);
    session->hub->session_count--;
    LIST_REMOVE(session, link);
    free(session->backlog.outbox.frames.items);
    free(session);
}

void session_evict(Session *session, const char *format, ...) {
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (session->backlog.outbox.frames.failed || session_is_congested(session))
        backlog_drop_unsent(&session->backlog);
    session_end(session, reason, true);
}

void session_lose_connection(Session *session, const char *fault) {
    session->connection = NULL;
    session->broke = session->hub->now;
    session->fault = fault;
    session_release_senders(session);
}

/* What follows those words in a connect call's settings; its `data` is NULL if they are absent. */
static Span find_setting(WireField call, const char *words) {
    if (call.number < CALL_CONNECT_WITH_CONFIGURATION) return (Span){0};
    Span settings = wire_find(wire_find(call.bytes, 1).bytes, 3).bytes;
    const uint8_t *found =
        settings.size ? memmem(settings.data, settings.size, words, strlen(words)) : NULL;
    if (!found) return (Span){0};
    found += strlen(words);
    return (Span){found, settings.size - (size_t)(found - settings.data)};
}

static void take_own_limits(Session *session, Span setting) {
    Phrase limits = phrase_part((const char *)setting.data, setting.size);
    char *end = NULL;
    double silence = (double)strtoul(limits.text, &end, 10) / 1000;
    if (silence == 0 || *end != ',') return;
    session->silence_limit = fmin(session->silence_limit, silence);
    session->resume_grace = fmin(session->resume_grace, (double)strtoul(end + 1, NULL, 10) / 1000);
}

/* Rewrites the connect call's response, which is the last frame and starts at `response`. */
static void confirm_lazy_responses(WireBuffer *frames, size_t response, uint32_t call) {
    frames->count = response + FRAME_HEADER_SIZE + 4;
    size_t choice = wire_open(frames, call + 1);
    size_t result = wire_open(frames, 1);
    wire_put_text(frames, 4, LAZY_RESPONSES);
    wire_close(frames, result);
    wire_close(frames, choice);
    store_be32(frames->items + response, (uint32_t)(frames->count - response));
}

/* The services check the password; the response tells what they found. */
static void serve_stranger(Session *session, const Frame *frame, WireField call) {
    WireBuffer *frames = &session->backlog.outbox.frames;
    size_t response = frames->count;
    rti_call(session->services, frame->sequence, frame->payload);
    if (frames->failed || call.number > CALL_CONNECT_WITH_CONFIGURATION_AND_CREDENTIALS) return;
    Span answer = frame_read(frames->items + response).payload;
    session->admitted =
        wire_find((Span){answer.data + 4, answer.size - 4}, call.number + 1).number &&
        call.number >= CALL_CONNECT;
    session->lazy = session->admitted && find_setting(call, LAZY_RESPONSES).data;
    session->looks_on = find_setting(call, LAZY_MESSAGES).data;
    Span limits = find_setting(call, OWN_LIMITS);
    if (session->admitted && limits.data) take_own_limits(session, limits);
    if (session->lazy) confirm_lazy_responses(frames, response, call.number);
    if (!session->admitted && ++session->refusals == MAX_REFUSALS)
        session_evict(session, "it was refused %d times", MAX_REFUSALS);
}

static bool is_sent_without_waiting(uint32_t call) {
    return (call >= CALL_UPDATE_ATTRIBUTE_VALUES &&
            call <= CALL_DELETE_OBJECT_INSTANCE_WITH_TIME) ||
           (call >= CALL_TIME_ADVANCE_REQUEST && call <= CALL_FLUSH_QUEUE_REQUEST) ||
           call == CALL_SEND_INTERACTION_WITH_REGIONS ||
           call == CALL_SEND_INTERACTION_WITH_REGIONS_AND_TIME;
}

static void serve_call(Session *session, const Frame *frame) {
    WireField call = {0};
    wire_next(&(Span){frame->payload.data, frame->payload.size}, &call);
    if (!session->admitted) {
        serve_stranger(session, frame, call);
        return;
    }
    rti_call(session->services, frame->sequence, frame->payload);

    /* What an onlooker sends asks for a report, which is a message that must not wait. */
    if (is_sent_without_waiting(call.number) && !session->looks_on)
        session->unhurried = (session->unhurried + 1) & INT32_MAX;
}

void session_serve(Session *session, const Frame *frame) {
    Outbox *outbox = &session->backlog.outbox;
    if (frame->session_id != outbox->session_id || frame->sequence >= NO_SEQUENCE) {
        session_evict(session, "a frame has the wrong session id or no sequence number");
        return;
    }
    if (frame->last_received < NO_SEQUENCE) session->backlog.received = frame->last_received;
    session->last_heard = frame->sequence;
    switch (frame->type) {
    case FRAME_CALL:
        outbox->last_received = frame->sequence;
        serve_call(session, frame);
        break;
    case FRAME_CALLBACK_RESPONSE:
        outbox->last_received = frame->sequence;
        break;
    case FRAME_HEARTBEAT:
        frame_add_control(outbox, FRAME_HEARTBEAT_RESPONSE, &frame->sequence, 1);
        break;
    case FRAME_TERMINATE:
        frame_add_control(outbox, FRAME_TERMINATED, NULL, 0);
        session_end(session, "it ended its session without resigning", false);
        break;
    default:
        session_evict(session, "a frame has the type %u, which has no place here", frame->type);
    }
}
