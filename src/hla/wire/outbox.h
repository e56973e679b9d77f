/* Frames of the Federate Protocol that wait to be sent, already in their final form. */
#ifndef HLA_WIRE_OUTBOX_H
#define HLA_WIRE_OUTBOX_H

#include "hla/wire/protobuf.h"

enum { OUTBOX_HEADER_SIZE = 24, OUTBOX_CALL_RESPONSE = 21, OUTBOX_CALLBACK_REQUEST = 22 };

/* Its owner sets the numbers, and may take the frames away (or swap the buffer) at any time
 * when no frame is half written. */
typedef struct Outbox {
    WireBuffer frames;
    uint64_t session_id;
    uint32_t next_sequence;
    uint32_t last_received;
    uint32_t messages; /* counts the callbacks that pass on what a federate has sent */
} Outbox;

/* Stores the header of a frame with the next sequence number, in room that was reserved. */
static inline uint8_t *outbox_store_header(Outbox *outbox, uint8_t *at, uint32_t type,
                                           size_t payload_size) {
    at = store_be32(at, (uint32_t)(OUTBOX_HEADER_SIZE + payload_size));
    at = store_be32(at, outbox->next_sequence);
    outbox->next_sequence = (outbox->next_sequence + 1) & INT32_MAX;
    at = store_be64(at, outbox->session_id);
    at = store_be32(at, outbox->last_received);
    return store_be32(at, type);
}

/* Adds a frame and returns its payload, for the caller to fill; NULL if there is no memory. */
static inline uint8_t *outbox_add(Outbox *outbox, uint32_t type, size_t payload_size) {
    uint8_t *at = wire_reserve(&outbox->frames, OUTBOX_HEADER_SIZE + payload_size);
    if (!at) return NULL;
    outbox->frames.count += OUTBOX_HEADER_SIZE + payload_size;
    return outbox_store_header(outbox, at, type, payload_size);
}

#endif
