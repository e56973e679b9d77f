/* Calls and callbacks as the services see them, taken from and put on the wire by the table. */
#ifndef HLA_RTI_CALL_H
#define HLA_RTI_CALL_H

#include "hla/rti/state.h"

/* An argument or a result. Handles, times and what is sent as a varint are in `number`; a handle
 * that is not ours reads as 0, and a time that is not valid as NEVER. All else is in `bytes`: for a
 * string in a call, valid UTF-8 and then a zero. */
typedef struct Value {
    uint64_t number;
    Span bytes;
} Value;

enum { MAX_CALL_ARGUMENTS = 5 };

struct Call {
    Rti *rti;
    RtiSession *session;
    Execution *execution; /* NULL, like the federate, unless the session has joined */
    Federate *federate;
    HlaCall number;
    uint32_t sequence;
    Span body; /* as it came; empty if another federate makes the call through the MOM */
    HlaException exception;
    Value arguments[MAX_CALL_ARGUMENTS];
};

/* Serves the calls from `first` to `last`, or `first` alone. It checks everything before it changes
 * anything, and returns false only through REFUSE. A table of these ends with a zeroed one. */
typedef struct Service {
    bool (*serve)(Call *call);
    HlaCall first;
    HlaCall last;
} Service;

static inline Value of_number(uint64_t number) { return (Value){.number = number}; }
static inline Value of_bytes(Span bytes) { return (Value){.bytes = bytes}; }
static inline Value of_blob(Blob blob) { return of_bytes(blob_span(blob)); }
static inline Value of_text(const char *text) { return of_bytes(span_of_text(text)); }

static inline uint32_t handle_argument(const Call *call, int place) {
    return (uint32_t)call->arguments[place].number;
}

static inline const char *text_argument(const Call *call, int place) {
    return (const char *)call->arguments[place].bytes.data;
}

/* Fills in the number, body and arguments; false if the request is malformed. */
bool call_read(Call *call, Span request);

/* Checks what the table says that the call needs, and serves it. */
bool call_serve(Call *call);

/* Whether the bytes may stand in a string that others will be sent. */
bool call_is_text(Span bytes);

/* NEVER unless the eight bytes are a time of the execution's type. */
Time call_time_in(const Execution *execution, Span bytes);

void call_refuse(Call *call, HlaException exception, const char *format, ...) ORR_PRINTF(3, 4);
#define REFUSE(...) (call_refuse(__VA_ARGS__), false)

/* Sends the result, or the exception if there is one, unless the call has been answered. A service
 * with a result gives it before it causes any callback. Returns true. */
bool call_answer(Call *call, Value result);

bool call_answer_handles(Call *call, FomHandles handles);

void call_back(RtiSession *session, HlaCallback callback, const Value *arguments);
#define TELL(federate, callback, ...)                                                              \
    call_back((federate)->session, CALLBACK_##callback, (const Value[]){__VA_ARGS__})

void rti_log(const Execution *execution, const char *format, ...) ORR_PRINTF(2, 3);

/* One of the RTI's buffers: emptied for use, and then as it was written. */
static inline WireBuffer *buffer_begin(WireBuffer *buffer) {
    buffer->count = 0;
    buffer->failed = false;
    return buffer;
}

static inline Span buffer_end(Rti *rti, const WireBuffer *buffer) {
    if (buffer->failed) longjmp(rti->escape, 1);
    return wire_span(buffer);
}

/* Handles are four bytes. */

enum { HANDLE_FIELD_SIZE = 8 };

static inline uint8_t *handle_store(uint8_t *at, uint32_t field, uint32_t handle) {
    return store_be32(store_be32(at, (field << 3 | WIRE_BYTES) << 24 | 0x060a04), handle);
}

void handle_put(WireBuffer *buffer, uint32_t field, uint32_t handle);

static inline uint32_t handle_in(Span message) {
    bool ours = message.size == 6 && message.data[0] == 0x0a && message.data[1] == 4;
    return ours ? load_be32(message.data + 2) : 0;
}

typedef struct HandleWalk {
    Span rest;
    uint32_t handle; /* 0 for what is not one of ours */
} HandleWalk;

bool handle_next(HandleWalk *walk);
#define EACH_HANDLE(walk, set) for (HandleWalk walk = {set}; handle_next(&walk);)

/* Checks that many services share. Each refuses the call if it returns false or NULL. */

const FomClass *need_class(Call *call, Kind kind, uint32_t class);

/* The object of that handle and the caller's view of it. */
Object *need_object(Call *call, uint32_t handle, Viewer **viewer);

/* Which slots of `class` a set names; each must be an attribute of `known`, which is that class or
 * one above it. The flags last until the next such check. */
const bool *need_attributes(Call *call, uint32_t class, uint32_t known, Span set);
bool need_attribute(Call *call, uint32_t class, uint32_t attribute);

/* An object that the caller knows, in its first argument, and the attributes in its second. */
typedef struct Selection {
    Object *object;
    Viewer *viewer;
    const bool *chosen;
} Selection;

bool need_selection(Call *call, Selection *selection);
bool need_owned_selection(Call *call, Selection *selection);
bool refuse_attribute(Call *call, HlaException exception, const Object *object, size_t slot,
                      const char *complaint);

/* The same for one attribute. */
typedef struct Spot {
    const Holding *holding;
    const Sight *sight;
} Spot;

bool need_spot(Call *call, Spot *spot);

#define EACH_CHOSEN(slot, selection)                                                               \
    for (uint32_t slot = 0; slot < (selection)->object->slots.count; slot++)                       \
        if ((selection)->chosen[slot])

/* Keeps a service's invocation, to be reported when the call ends. */
void reporting_note(Federate *federate, bool is_callback, uint32_t number, Span body,
                    Span response);

static inline void session_wrote(RtiSession *session) {
    if (session->written) return;
    session->written = true;
    session->next_written = session->rti->written;
    session->rti->written = session;
}

/* Room for the `size` bytes of a callback's arguments, which call_back_end is then given. NULL if
 * the session's outbox has failed. */
static inline uint8_t *call_back_begin(RtiSession *session, HlaCallback callback, size_t size) {
    if (session->call) call_answer(session->call, (Value){0});
    session_wrote(session);
    size_t head = wire_varint_size(callback << 3) + wire_varint_size(size);
    uint8_t *at = outbox_add(session->outbox, OUTBOX_CALLBACK_REQUEST, head + size);
    return at ? wire_store_head(at, callback, size) : NULL;
}

static inline void call_back_end(RtiSession *session, HlaCallback callback, Span body) {
    if (session->federate && session->federate->switches[FOM_SERVICE_REPORTING])
        reporting_note(session->federate, true, callback, body, (Span){0});
}

#endif
