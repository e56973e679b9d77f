/* The frames of the Federate Protocol's session layer, which both ends share. */
#ifndef HLA_SESSION_FRAME_H
#define HLA_SESSION_FRAME_H

#include "hla/wire/outbox.h"

typedef enum FrameType {
    FRAME_NEW_SESSION = 1,
    FRAME_NEW_SESSION_STATUS = 2,
    FRAME_HEARTBEAT = 3,
    FRAME_HEARTBEAT_RESPONSE = 4,
    FRAME_TERMINATE = 5,
    FRAME_TERMINATED = 6,
    FRAME_RESUME = 10,
    FRAME_RESUME_STATUS = 11,
    FRAME_CALL = 20, /* this and those after it are kept, and sent again after a resume */
    FRAME_CALL_RESPONSE = OUTBOX_CALL_RESPONSE,
    FRAME_CALLBACK = OUTBOX_CALLBACK_REQUEST,
    FRAME_CALLBACK_RESPONSE = 23,
} FrameType;

enum { FRAME_HEADER_SIZE = OUTBOX_HEADER_SIZE, PROTOCOL_VERSION = 1 };
enum { PORT_OF_TCP = 15164, PORT_OF_TLS = 15165, PORT_OF_WS = 80, PORT_OF_WSS = 443 };

enum {
    SESSION_OK = 0,
    SESSION_UNSUPPORTED_VERSION = 1,
    SESSION_OUT_OF_RESOURCES = 2,
    SESSION_INVALID = 1,
    SESSION_TOO_FEW_KEPT = 2,
};

#define NO_SEQUENCE 0x80000000U

/* A line of a connect call's additional settings, by which a client says that it does not wait for
 * the responses to what it sends and to its time requests. Those may then travel with the next
 * frame that it does wait for; a heartbeat fetches them. Our server confirms it as the message of
 * its result, and the client then answers only the last of the callbacks that came together. Other
 * servers ignore the line. */
#define LAZY_RESPONSES "Orrery.responses=lazy"

/* With that one, by a client that only looks on: updates and interactions may wait likewise. */
#define LAZY_MESSAGES "Orrery.messages=lazy"

/* Another such line, which goes on with "SILENCE,GRACE" in milliseconds. It shortens the server's
 * limits for this session, and never lengthens them. */
#define OWN_LIMITS "Orrery.limits="

/* Whether `sequence` is `last` or comes before it, in numbers that wrap around. */
static inline bool sequence_is_covered(uint32_t sequence, uint32_t last) {
    return last != NO_SEQUENCE && ((last - sequence) & INT32_MAX) < INT32_MAX / 2;
}

typedef struct Frame {
    uint32_t sequence;
    uint64_t session_id;
    uint32_t last_received;
    uint32_t type;
    Span payload;
} Frame;

static inline size_t frame_size(const uint8_t *header) { return load_be32(header); }

/* Of a whole frame whose size is at least the header's. */
static inline Frame frame_read(const uint8_t *header) {
    return (Frame){load_be32(header + 4),
                   load_be64(header + 8),
                   load_be32(header + 16),
                   load_be32(header + 20),
                   {header + FRAME_HEADER_SIZE, frame_size(header) - FRAME_HEADER_SIZE}};
}

/* Adds a frame whose payload is `count` numbers. */
static inline void frame_add_control(Outbox *outbox, FrameType type, const uint32_t *numbers,
                                     size_t count) {
    uint8_t *at = outbox_add(outbox, type, count * sizeof *numbers);
    for (size_t i = 0; at && i < count; i++) at = store_be32(at, numbers[i]);
}

#endif
