/* Reading frames: responses are dealt with as they come, and callbacks wait to be asked for. */
#include "base/clock.h"
#include "hla/client/channel.h"

#include "hla/wire/services.h"

#include <stdarg.h>
#include <stdio.h>

enum { READ_SIZE = 64 << 10, MAX_INPUT = 1 << 30 };

bool failure_set(Failure *failure, const char *exception, const char *format, ...) {
    *failure = (Failure){.error.kind = ORR_ERROR_SYSTEM};
    snprintf(failure->exception, sizeof failure->exception, "%s", exception);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->error.message, sizeof failure->error.message, format, arguments);
    va_end(arguments);
    return false;
}

static int printable_size(Span text) { return text.size > 1400 ? 1400 : (int)text.size; }

static const char *printable(Span text) { return text.size ? (const char *)text.data : ""; }

static uint32_t first_number(Span message) {
    WireField field = {0};
    return wire_next(&message, &field) ? field.number : 0;
}

bool response_is_exception(Span response, uint32_t call, Failure *failure) {
    if (first_number(response) != 1) return false;
    Span exception = wire_find(response, 1).bytes;
    Span name = wire_find(exception, 1).bytes;
    Span details = wire_find(exception, 2).bytes;
    char text[sizeof failure->exception] = "RTIinternalError";
    if (name.size) snprintf(text, sizeof text, "%.*s", printable_size(name), printable(name));
    failure_set(failure, text, "%s: %s%s%.*s",
                call && call <= HLA_CALL_COUNT ? hla_calls[call].name : "an earlier call", text,
                details.size ? ": " : "", printable_size(details), printable(details));
    failure->error.kind = ORR_ERROR_INPUT;
    return true;
}

static void take_refusal(Channel *channel, Span response, Span call) {
    Failure refusal;
    response_is_exception(response, first_number(call), &refusal);
    if (!saves_take_refusal(channel, call, first_number(call), &refusal) &&
        !channel->refusal.exception[0])
        channel->refusal = refusal;
}

static void take_response(Channel *channel, Span payload) {
    uint32_t sequence = load_be32(payload.data);
    Span response = {payload.data + 4, payload.size - 4};
    channel->unanswered -= channel->unanswered > 0;
    if (sequence == channel->awaited) {
        channel->awaited = NO_SEQUENCE;
        channel->response.count = 0;
        wire_append(&channel->response, response);
    } else if (channel->gathering) {
        wire_put_bytes(&channel->response, 1, response);
    } else if (first_number(response) == 1) {
        take_refusal(channel, response, backlog_find(&channel->backlog, sequence));
    }
}

static void take_callback(Channel *channel, Span request) {
    if (first_number(request) != CALLBACK_CONNECTION_LOST) {
        channel->callbacks++;
        saves_take_callback(channel, first_number(request));
        return;
    }
    Span reason = wire_find(wire_find(request, CALLBACK_CONNECTION_LOST).bytes, 1).bytes;
    failure_set(&channel->loss, "NotConnected", "the RTI at %s ended the connection: %.*s",
                net_address_text(&channel->address).text, printable_size(reason),
                printable(reason));
}

static void take_frame(Channel *channel, const Frame *frame) {
    if (frame->type == FRAME_CALL_RESPONSE && frame->payload.size >= 4) {
        take_response(channel, frame->payload);
    } else if (frame->type == FRAME_CALLBACK) {
        take_callback(channel, frame->payload);
    } else {
        channel->terminated |= frame->type == FRAME_TERMINATED;
        return;
    }
    channel->backlog.outbox.last_received = frame->sequence;
    if (frame->last_received < NO_SEQUENCE) channel->backlog.received = frame->last_received;
}

static bool scan(Channel *channel) {
    const WireBuffer *input = &channel->input;
    size_t before = channel->scanned;
    while (input->count - channel->scanned >= FRAME_HEADER_SIZE && !channel->loss.exception[0]) {
        const uint8_t *header = input->items + channel->scanned;
        size_t size = frame_size(header);
        if (size < FRAME_HEADER_SIZE || size > MAX_INPUT)
            return failure_set(&channel->loss, "NotConnected", "the RTI sent a frame of %zu bytes",
                               size);
        if (size > input->count - channel->scanned) break;
        Frame frame = frame_read(header);
        take_frame(channel, &frame);
        channel->scanned += size;
    }
    return channel->scanned != before;
}

/* Responses lie between the callbacks that wait, and would pile up behind one that is never asked
 * for. Before the buffer grows, all but those callbacks is therefore squeezed out. */
static void squeeze(Channel *channel, WireBuffer *into) {
    const WireBuffer *input = &channel->input;
    size_t end = 0;
    size_t at = channel->delivered;
    for (size_t found = 0, size = 0; found < channel->callbacks; at += size) {
        size = frame_size(input->items + at);
        if (frame_read(input->items + at).type != FRAME_CALLBACK) continue;
        memmove(into->items + end, input->items + at, size);
        end += size;
        found++;
    }
    size_t rest = input->count - channel->scanned;
    if (rest && (into != input || end != channel->scanned))
        memmove(into->items + end, input->items + channel->scanned, rest);
    into->count = end + rest;
    channel->scanned = end;
    channel->delivered = 0;
}

uint8_t *channel_make_room(Channel *channel) {
    WireBuffer *input = &channel->input;
    bool full = input->capacity - input->count < READ_SIZE;
    if (full && channel->lent) {
        WireBuffer other = {channel->spare.items, .capacity = channel->spare.capacity};
        if (!wire_reserve(&other, input->count + READ_SIZE)) return NULL;
        squeeze(channel, &other);
        channel->spare = *input;
        *input = other;
        channel->lent = false;
    } else if (full || (!channel->callbacks && !channel->lent)) {
        squeeze(channel, input);
    }
    if (input->count > MAX_INPUT) return NULL;
    return wire_reserve(input, full ? READ_SIZE + input->count : READ_SIZE);
}

bool channel_read(Channel *channel, double deadline) {
    uint8_t *room = channel_make_room(channel);
    if (!room) {
        return failure_set(&channel->loss, "NotConnected",
                           "no memory is left for callbacks; fetch them with orr_hla_next");
    }
    NetSocket *socket = &channel->socket;
    if (channel->blocked && !socket->fault) net_socket_wait(socket, true, deadline);
    size_t size = socket->fault ? 0
                                : net_socket_read_by(socket, room, READ_SIZE,
                                                     channel->blocked ? 0 : deadline);
    channel->input.count += size;
    if (size) channel->heard = wall_seconds();
    bool scanned = scan(channel);
    backlog_forget(&channel->backlog);
    return size || scanned;
}
