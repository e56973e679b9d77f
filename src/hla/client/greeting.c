/* Starting a session, and resuming it on a new connection. */
#include "base/clock.h"
#include "hla/client/channel.h"

#include <stdlib.h>
#include <unistd.h>

enum { RETRY_MICROSECONDS = 100000 };

static bool send_greeting(Channel *channel, double deadline) {
    const Backlog *backlog = &channel->backlog;
    Outbox greeting = backlog->outbox;
    greeting.frames = (WireBuffer){0};
    if (greeting.session_id) {
        uint32_t oldest = backlog->forgotten == NO_SEQUENCE ? 0 : backlog->forgotten + 1;
        greeting.next_sequence = NO_SEQUENCE;
        frame_add_control(&greeting, FRAME_RESUME,
                          (uint32_t[]){greeting.last_received, oldest & INT32_MAX}, 2);
    } else {
        frame_add_control(&greeting, FRAME_NEW_SESSION, &(uint32_t){PROTOCOL_VERSION}, 1);
    }
    bool sent = !greeting.frames.failed && net_socket_wait(&channel->socket, true, deadline) &&
                net_socket_write(&channel->socket, greeting.frames.items, greeting.frames.count) ==
                    greeting.frames.count;
    free(greeting.frames.items);
    return sent;
}

/* The answer stays in the input, where the scan passes over it. */
static bool read_answer(Channel *channel, size_t size, double deadline) {
    while (channel->input.count - channel->scanned < size) {
        if (channel->socket.fault || !net_socket_wait(&channel->socket, false, deadline))
            return false;
        uint8_t *room = channel_make_room(channel);
        if (!room) return false;
        channel->input.count += net_socket_read(&channel->socket, room, NET_LEAST_READ);
    }
    return frame_size(channel->input.items + channel->scanned) == size;
}

static bool take_answer(Channel *channel, const Frame *answer) {
    Backlog *backlog = &channel->backlog;
    uint32_t status = load_be32(answer->payload.data);
    if (answer->type == FRAME_NEW_SESSION_STATUS) {
        backlog->outbox.session_id = answer->session_id;
        backlog->outbox.next_sequence = 1;
        if (status == SESSION_OUT_OF_RESOURCES) {
            return failure_set(&channel->loss, "ConnectionFailed",
                               "the RTI has no room for another federate; its log says why");
        }
        return status == SESSION_OK ||
               failure_set(&channel->loss, "ConnectionFailed",
                           "the RTI refused a new session, with status %u", status);
    }
    if (status == SESSION_OK && backlog_rewind(backlog, load_be32(answer->payload.data + 4)))
        return true;
    return failure_set(&channel->loss, "NotConnected",
                       "the connection to the RTI at %s broke, and %s",
                       net_address_text(&channel->address).text,
                       status == SESSION_INVALID ? "the RTI no longer knows this federate"
                                                 : "too much was lost to resume");
}

/* Connects, and starts or resumes the session. A refusal sets `loss`. */
static bool greet(Channel *channel, double deadline, OrrError *error) {
    net_socket_close(&channel->socket);
    channel->input.count = channel->scanned;
    channel->blocked = false;
    if (!net_socket_connect(&channel->socket, &channel->address, channel->tls, deadline, error))
        return false;
    bool resumes = channel->backlog.outbox.session_id;
    if (send_greeting(channel, deadline) &&
        read_answer(channel, FRAME_HEADER_SIZE + (resumes ? 8 : 4), deadline)) {
        Frame answer = frame_read(channel->input.items + channel->scanned);
        if (answer.type == (resumes ? FRAME_RESUME_STATUS : FRAME_NEW_SESSION_STATUS)) {
            channel->heard = channel->spoke = wall_seconds();
            channel->asked = 0;
            if (take_answer(channel, &answer)) return true;
            *error = channel->loss.error;
            return false;
        }
    }
    return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                         "%s does not answer in the Federate Protocol; check the port, and whether "
                         "it speaks TLS",
                         net_address_text(&channel->address).text);
}

void channel_resume(Channel *channel) {
    const char *fault = channel->socket.fault;
    double deadline = wall_seconds() + channel->resume_limit;
    OrrError error = {0};
    while (!channel->loss.exception[0] && wall_seconds() < deadline) {
        if (greet(channel, deadline, &error)) return;
        if (!channel->loss.exception[0]) usleep(RETRY_MICROSECONDS);
    }
    if (channel->loss.exception[0]) return;
    failure_set(&channel->loss, "NotConnected", "the RTI at %s is lost: %s",
                net_address_text(&channel->address).text, fault);
}

bool channel_greet(Channel *channel, double start_limit, OrrError *error) {
    double last_try = wall_seconds() + start_limit;
    OrrError failure;
    while (!greet(channel, wall_seconds() + channel->timeout, &failure)) {
        if (!channel->socket.refused || wall_seconds() >= last_try) {
            *error = failure;
            return false;
        }
        usleep(RETRY_MICROSECONDS);
    }
    return true;
}
