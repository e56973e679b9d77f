#include "hla/client/channel.h"

#include "base/clock.h"
#include "base/fail.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH_SIZE = 48 << 10 };

/* Seconds to wait for the RTI to confirm the end of a session. */
static const double parting_limit = 2;

static bool is_lost(const Channel *channel) { return channel->loss.exception[0]; }

void channel_write(Channel *channel) {
    Backlog *backlog = &channel->backlog;
    size_t unsent = backlog_unsent(backlog);
    if (!unsent) return;
    size_t sent =
        net_socket_write(&channel->socket, backlog->outbox.frames.items + backlog->sent, unsent);
    backlog->sent += sent;
    channel->blocked = sent < unsent;
    if (sent) channel->spoke = wall_seconds();
}

void channel_add_heartbeat(Channel *channel) {
    frame_add_control(&channel->backlog.outbox, FRAME_HEARTBEAT, NULL, 0);
}

/* Returns when next to look: a silent RTI is asked for a heartbeat, and then given up. */
static double watch_silence(Channel *channel, double now) {
    /* A federate that only listens holds the lock too much for the courier to speak for it. */
    if (!channel->blocked && now - channel->spoke > channel->pulse) {
        channel_add_heartbeat(channel);
        channel_write(channel);
    }
    double quiet = fmin(channel->timeout / 2, channel->pulse);
    if (channel->asked <= channel->heard) {
        if (now < channel->heard + quiet) return channel->heard + quiet;
        channel_add_heartbeat(channel);
        channel_write(channel);
        channel->asked = now;
    }
    double limit = channel->asked + channel->timeout - quiet;
    if (now < limit) return limit;
    /* What came while the federate was busy must be read before the RTI is judged silent. */
    if (!channel_read(channel, 0) && !channel->socket.fault)
        channel->socket.fault = "it has fallen silent";
    return 0;
}

/* Writes, waits until something can be done or it is `deadline`, and reads. */
static void exchange(Channel *channel, double deadline) {
    if (channel->backlog.outbox.frames.failed || channel->response.failed) {
        failure_set(&channel->loss, "NotConnected", "out of memory");
        return;
    }
    channel_write(channel);
    channel_read(channel, fmin(deadline, watch_silence(channel, wall_seconds())));
    if (!channel->socket.fault || is_lost(channel) || channel->terminated) return;
    channel_resume(channel);
    if (!is_lost(channel)) channel_read(channel, 0);
}

static void send_all(Channel *channel) {
    channel_write(channel);
    while (backlog_unsent(&channel->backlog) && !is_lost(channel)) {
        exchange(channel, INFINITY);
        channel_write(channel);
    }
}

static void answer_callbacks(Channel *channel) {
    static const uint8_t success[] = {1 << 3 | WIRE_BYTES, 0};
    size_t first = channel->lazy && channel->owed_count ? channel->owed_count - 1 : 0;
    for (size_t i = first; i < channel->owed_count && !is_lost(channel); i++) {
        uint8_t *at =
            outbox_add(&channel->backlog.outbox, FRAME_CALLBACK_RESPONSE, 4 + sizeof success);
        if (at) memcpy(store_be32(at, channel->owed[i]), success, sizeof success);
    }
    channel->owed_count = 0;
}

static void acquire(Channel *channel) {
    pthread_mutex_lock(&channel->lock);
    if (channel->owed_count) answer_callbacks(channel);
}

static bool release(Channel *channel) {
    bool leaves_some = backlog_unsent(&channel->backlog);
    pthread_mutex_unlock(&channel->lock);
    if (leaves_some && channel->courier_asleep && atomic_exchange(&channel->courier_asleep, false))
        sem_post(&channel->alarm);
    return !is_lost(channel);
}

WireBuffer *channel_begin(Channel *channel) {
    acquire(channel);
    WireBuffer *frames = &channel->backlog.outbox.frames;
    channel->opened = frames->count;
    if (wire_reserve(frames, FRAME_HEADER_SIZE)) frames->count += FRAME_HEADER_SIZE;
    return frames;
}

void channel_abandon(Channel *channel) {
    channel->backlog.outbox.frames.count = channel->opened;
    release(channel);
}

bool channel_end(Channel *channel, Haste haste) {
    Outbox *outbox = &channel->backlog.outbox;
    size_t size = outbox->frames.count - channel->opened;
    if (outbox->frames.failed || size > INT32_MAX)
        failure_set(&channel->loss, "NotConnected", "a call needs too much memory");
    if (is_lost(channel) ||
        (haste != SEND_AND_WAIT &&
         saves_hold_call(channel, (Span){outbox->frames.items + channel->opened + FRAME_HEADER_SIZE,
                                         size - FRAME_HEADER_SIZE}))) {
        channel_abandon(channel);
        return !is_lost(channel);
    }
    if (haste == SEND_AND_WAIT) channel->awaited = outbox->next_sequence;
    outbox_store_header(outbox, outbox->frames.items + channel->opened, FRAME_CALL,
                        size - FRAME_HEADER_SIZE);
    channel->unanswered++;
    if (haste == SEND_NOW) {
        send_all(channel);
    } else if (backlog_unsent(&channel->backlog) >= BATCH_SIZE) {
        send_all(channel);
        if (!is_lost(channel)) exchange(channel, 0);
    }
    while (channel->awaited != NO_SEQUENCE && !is_lost(channel)) exchange(channel, INFINITY);
    bool answered = haste == SEND_AND_WAIT && channel->awaited == NO_SEQUENCE;
    return release(channel) || answered;
}

bool channel_flush(Channel *channel) {
    acquire(channel);
    if (!is_lost(channel)) send_all(channel);
    return release(channel);
}

bool channel_await_answers(Channel *channel) {
    acquire(channel);
    if (channel->unanswered) channel_add_heartbeat(channel);
    while ((channel->unanswered || channel->saves.under_way) && !is_lost(channel))
        exchange(channel, INFINITY);
    return release(channel);
}

static Span deliver(Channel *channel) {
    Frame frame;
    do {
        frame = frame_read(channel->input.items + channel->delivered);
        channel->delivered += FRAME_HEADER_SIZE + frame.payload.size;
    } while (frame.type != FRAME_CALLBACK);
    channel->callbacks--;
    channel->lent = true;
    channel->owed[channel->owed_count++] = frame.sequence;
    return frame.payload;
}

static bool must_wait(const Channel *channel) {
    return !channel->callbacks && !channel->refusal.exception[0] && !is_lost(channel);
}

/* Callbacks that are already here need no lock, and are answered together with the last of them. */
Span channel_next_callback(Channel *channel, double seconds) {
    if (channel->callbacks > 1 && channel->owed_count < MAX_OWED && !channel->refusal.exception[0])
        return deliver(channel);
    channel->lent = false;
    acquire(channel);
    if (must_wait(channel)) {
        double deadline = seconds > 0 ? wall_seconds() + seconds : 0;
        do {
            exchange(channel, deadline);
        } while (must_wait(channel) && wall_seconds() < deadline);
    }
    Span request =
        channel->callbacks && !channel->refusal.exception[0] ? deliver(channel) : (Span){0};
    /* Our own RTI needs the answer only to free memory, so it can go with whatever is sent next. */
    if (!channel->lazy) answer_callbacks(channel);
    release(channel);
    return request;
}

static bool read_address(Channel *channel, const OrrHlaOptions *options, OrrError *error) {
    const char *text = options->address ? options->address : "127.0.0.1";
    NetAddress *address = &channel->address;
    if (!net_address_read(text, strlen(text), address, error)) return false;
    if (address->scheme != NET_TCP && address->scheme != NET_TLS) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "this client does not speak WebSocket; use the RTI's TCP or TLS port");
    }
    bool secure = address->scheme == NET_TLS;
    if (options->trusted && !secure) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "certificates to trust are given, but the address is not TLS; write "
                          "tls:// before it");
    }
    if (address->port == NET_NO_PORT) address->port = secure ? PORT_OF_TLS : PORT_OF_TCP;
    return !secure || (channel->tls = net_tls_for_client(options->trusted, error));
}

bool channel_open(Channel *channel, const OrrHlaOptions *options, OrrError *error) {
    *channel = (Channel){.lock = PTHREAD_MUTEX_INITIALIZER,
                         .socket.descriptor = -1,
                         .backlog = backlog_start(0),
                         .timeout = options->timeout > 0 ? options->timeout : 180,
                         .resume_limit = options->resume_limit != 0 ? options->resume_limit : 10,
                         .awaited = NO_SEQUENCE,
                         .saves = {options->declines_saves}};
    channel->pulse = fmin(options->watched ? channel->timeout / 5 : INFINITY, HEARTBEAT_INTERVAL);
    return read_address(channel, options, error) &&
           channel_greet(channel, options->start_limit, error) && courier_start(channel, error);
}

void channel_close(Channel *channel) {
    courier_stop(channel);
    if (channel->has_courier && !is_lost(channel)) {
        frame_add_control(&channel->backlog.outbox, FRAME_TERMINATE, NULL, 0);
        channel->resume_limit = -1;
        double deadline = wall_seconds() + parting_limit;
        while (!channel->terminated && !is_lost(channel) && wall_seconds() < deadline)
            exchange(channel, deadline);
    }
    net_socket_close(&channel->socket);
    net_tls_free(channel->tls);
    free(channel->backlog.outbox.frames.items);
    free(channel->input.items);
    free(channel->spare.items);
    free(channel->response.items);
    free(channel->saves.refused.items);
    free(channel->saves.held.items);
}
