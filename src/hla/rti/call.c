#include "hla/rti/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <utf8proc.h>

bool call_is_text(Span bytes) {
    for (size_t at = 0; at < bytes.size;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length =
            utf8proc_iterate(bytes.data + at, (utf8proc_ssize_t)(bytes.size - at), &character);
        if (length <= 0 || !character) return false;
        at += (size_t)length;
    }
    return true;
}

Time call_time_in(const Execution *execution, Span bytes) {
    static const Time minus_zero = 1ULL << 63;
    static const Time infinity = 0x7ffULL << 52;
    if (!execution || bytes.size != sizeof(Time)) return NEVER;
    Time time = load_be64(bytes.data);
    if (execution->integer_time) return time <= INT64_MAX ? time : NEVER;
    if (time == minus_zero) return 0;
    return time < infinity ? time : NEVER;
}

/* The room was reserved, so earlier texts stay where they are. */
static bool read_text(Call *call, Span text, Value *value) {
    uint8_t *copy = call->rti->texts.items + call->rti->texts.count;
    *wire_store_span(copy, text) = 0;
    call->rti->texts.count += text.size + 1;
    value->bytes = (Span){copy, text.size};
    return call_is_text(text);
}

static bool read_argument(Call *call, HlaType type, Value *value) {
    if (type >= HLA_TYPE_FEDERATE && type <= HLA_TYPE_TRANSPORTATION) {
        value->number = handle_in(value->bytes);
    } else if (type == HLA_TYPE_TIME || type == HLA_TYPE_INTERVAL) {
        value->number = call_time_in(call->execution, wire_find(value->bytes, 1).bytes);
    } else if (type == HLA_TYPE_RETRACTION) {
        Span bytes = wire_find(value->bytes, 1).bytes;
        value->number = bytes.size == 8 ? load_be64(bytes.data) : 0;
    } else if (type == HLA_TYPE_STRINGS) {
        value->bytes = call->body;
    } else if (type == HLA_TYPE_STRING) {
        if (!call->rti->texts.count) {
            wire_reserve(buffer_begin(&call->rti->texts), call->body.size + MAX_CALL_ARGUMENTS);
            buffer_end(call->rti, &call->rti->texts);
        }
        return read_text(call, value->bytes, value);
    }
    return true;
}

bool call_read(Call *call, Span request) {
    WireField field;
    if (!wire_next(&request, &field) || request.size || !field.bytes.data) return false;
    if (field.number - 1 >= HLA_CALL_COUNT) return false;
    call->number = field.number;
    call->body = field.bytes;

    Span rest = field.bytes;
    while (wire_next(&rest, &field)) {
        if (field.number - 1 < MAX_CALL_ARGUMENTS)
            call->arguments[field.number - 1] = (Value){field.value, field.bytes};
    }
    if (rest.size) return false;

    call->rti->texts.count = 0;
    const HlaArgument *arguments = hla_calls[call->number].arguments;
    for (size_t i = 0; arguments[i].name; i++) {
        if (!read_argument(call, arguments[i].type, &call->arguments[i])) return false;
    }
    return true;
}

void call_refuse(Call *call, HlaException exception, const char *format, ...) {
    char *details = call->rti->details;
    va_list list;
    va_start(list, format);
    vsnprintf(details, sizeof call->rti->details, format, list);
    va_end(list);

    /* A text that was cut short, or came from a module, must still be UTF-8. */
    for (size_t at = 0; details[at];) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((uint8_t *)details + at, -1, &character);
        if (length <= 0) details[at] = '?';
        at += length <= 0 ? 1 : (size_t)length;
    }
    call->exception = exception;
}

void handle_put(WireBuffer *buffer, uint32_t field, uint32_t handle) {
    uint8_t *at = wire_reserve(buffer, HANDLE_FIELD_SIZE);
    if (at) wire_commit(buffer, handle_store(at, field, handle));
}

bool handle_next(HandleWalk *walk) {
    if (!walk->rest.size) return false;
    WireField field;
    bool well_formed = wire_next(&walk->rest, &field);
    walk->handle = well_formed ? handle_in(field.bytes) : 0;
    if (!well_formed) walk->rest.size = 0;
    return true;
}

static void put_value(WireBuffer *buffer, uint32_t field, HlaType type, Value value) {
    if (type <= HLA_TYPE_RESTORE_FAILURE) {
        wire_put_varint(buffer, field, value.number);
    } else if (type == HLA_TYPE_DOUBLE) {
        double real;
        memcpy(&real, &value.number, sizeof real);
        wire_put_double(buffer, field, real);
    } else if (type == HLA_TYPE_STRINGS) {
        wire_append(buffer, value.bytes);
    } else if (type >= HLA_TYPE_FEDERATE && type <= HLA_TYPE_TRANSPORTATION) {
        handle_put(buffer, field, (uint32_t)value.number);
    } else if (type >= HLA_TYPE_RETRACTION && type <= HLA_TYPE_INTERVAL) {
        uint8_t bytes[8];
        store_be64(bytes, value.number);
        wire_put_wrapped(buffer, field, (Span){bytes, sizeof bytes});
    } else {
        wire_put_bytes(buffer, field, value.bytes);
    }
}

/* The API of 2010 lacks some exceptions and calls others by another name. */
static const char *evolved_name(HlaException exception) {
    static const char *const names[HLA_EXCEPTION_COUNT] = {
        [HLA_INCONSISTENT_FOM] = "InconsistentFDD",
        [HLA_INVALID_FOM] = "ErrorReadingFOM",
        [HLA_INVALID_MIM] = "ErrorReadingMIM",
        [HLA_UNAUTHORIZED] = "ConnectionFailed",
        [HLA_INVALID_CREDENTIALS] = "ConnectionFailed",
        [HLA_INVALID_OBJECT_INSTANCE_HANDLE] = "ObjectInstanceNotKnown",
        [HLA_INVALID_TRANSPORTATION_TYPE_HANDLE] = "InvalidTransportationType",
        [HLA_REPORT_SERVICE_INVOCATIONS_ARE_SUBSCRIBED] =
            "FederateServiceInvocationsAreBeingReportedViaMOM",
    };
    return names[exception] ? names[exception] : hla_exception_names[exception];
}

static Span response_body(const Call *call, Value result) {
    WireBuffer *body = buffer_begin(&call->rti->frame);
    if (call->exception) {
        wire_put_text(body, 1,
                      call->session->evolved ? evolved_name(call->exception)
                                             : hla_exception_names[call->exception]);
        wire_put_text(body, 2, call->rti->details);
    } else if (hla_calls[call->number].result) {
        put_value(body, 1, hla_calls[call->number].result, result);
    }
    return buffer_end(call->rti, body);
}

bool call_answer(Call *call, Value result) {
    RtiSession *session = call->session;
    if (session->call != call) return true;
    Span body = response_body(call, result);
    session->call = NULL;
    session_wrote(session);

    uint32_t field = call->exception ? 1 : call->number + 1;
    size_t size = 4 + wire_varint_size(field << 3) + wire_varint_size(body.size) + body.size;
    uint8_t *at = outbox_add(session->outbox, OUTBOX_CALL_RESPONSE, size);
    if (!at) return true;
    uint8_t *response = store_be32(at, call->sequence);
    wire_store_span(wire_store_head(response, field, body.size), body);

    Federate *federate = session->federate;
    if (!federate || !call->number) return true;
    if (federate->switches[FOM_SERVICE_REPORTING] ||
        (call->exception && federate->switches[FOM_EXCEPTION_REPORTING]))
        reporting_note(federate, false, call->number, call->body, (Span){response, size - 4});
    return true;
}

bool call_answer_handles(Call *call, FomHandles handles) {
    WireBuffer *set = buffer_begin(&call->rti->argument);
    EACH(handle, &handles) handle_put(set, 1, *handle);
    return call_answer(call, of_bytes(buffer_end(call->rti, set)));
}

void call_back(RtiSession *session, HlaCallback callback, const Value *arguments) {
    if (session->call) call_answer(session->call, (Value){0});
    WireBuffer *buffer = buffer_begin(&session->rti->frame);
    const HlaArgument *table = hla_callbacks[callback].arguments;
    for (uint32_t i = 0; table[i].name; i++) put_value(buffer, i + 1, table[i].type, arguments[i]);
    Span body = buffer_end(session->rti, buffer);

    uint8_t *at = call_back_begin(session, callback, body.size);
    if (at) wire_store_span(at, body);
    call_back_end(session, callback, body);
}

void rti_log(const Execution *execution, const char *format, ...) {
    const RtiOptions *options = &execution->rti->options;
    if (!options->log) return;
    char line[800];
    int length = snprintf(line, sizeof line, "%.100s: ", execution->name.text);
    va_list list;
    va_start(list, format);
    vsnprintf(line + length, sizeof line - (size_t)length, format, list);
    va_end(list);

    /* Names come from federates, and must neither forge a line nor steer a terminal. */
    for (char *at = line; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == 0x7f) *at = '?';
    }
    options->log(options->log_context, line);
}
