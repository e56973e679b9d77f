/* Protobuf's wire format, as much of it as the Federate Protocol uses. */
#ifndef HLA_WIRE_PROTOBUF_H
#define HLA_WIRE_PROTOBUF_H

#include "base/array.h"
#include "base/byte_order.h"

#include <stdint.h>
#include <string.h>

/* Bytes that belong to someone else. */
typedef struct Span {
    const uint8_t *data;
    size_t size;
} Span;

static inline Span span_of_text(const char *text) {
    return (Span){(const uint8_t *)text, strlen(text)};
}

static inline bool span_equals(Span first, Span second) {
    return first.size == second.size &&
           (!first.size || memcmp(first.data, second.data, first.size) == 0);
}

/* Reading */

enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };

/* Zero, false and empty are not sent, so a field that is absent reads as a zeroed one. */
typedef struct WireField {
    uint32_t number;
    uint64_t value; /* of a varint, or the bits of a double */
    Span bytes;     /* of a string, bytes or a message; `data` is NULL for any other field */
} WireField;

bool wire_next_general(Span *rest, WireField *field);

/* Takes the first field off `rest`. False at the end, or if the field is malformed, which leaves
 * `rest` not empty. Bytes whose tag and length each take at most two are read in line. */
__attribute__((always_inline)) static inline bool wire_next(Span *rest, WireField *field) {
    *field = (WireField){0};
    if (rest->size < 2) return false;
    const uint8_t *at = rest->data;
    uint32_t tag = at[0];
    size_t size = at[1];
    size_t head = 2;
    if ((tag | size) > 0x7f && rest->size >= 4) {
        if (tag > 0x7f) tag = (tag & 0x7f) | (uint32_t)at[head++ - 1] << 7;
        size = at[head - 1];
        if (size > 0x7f) size = (size & 0x7f) | (size_t)at[head++] << 7;
    } else if ((tag | size) > 0x7f) {
        tag = 0;
    }
    if ((tag & 7) == WIRE_BYTES && (tag | size) < 1 << 14 && head + size <= rest->size) {
        *field = (WireField){.number = tag >> 3, .bytes = {at + head, size}};
        *rest = (Span){at + head + size, rest->size - head - size};
        return true;
    }
    /* Copies, so that the caller's variables can stay in registers. */
    Span left = *rest;
    WireField general = {0};
    bool read = wire_next_general(&left, &general);
    *rest = (Span){left.data, left.size};
    *field = (WireField){general.number, general.value, {general.bytes.data, general.bytes.size}};
    return read;
}

/* The last field of that number in a message. */
WireField wire_find(Span message, uint32_t number);

/* Puts field n of a message in fields[n - 1] and skips those past `count`; false if the message is
 * malformed. */
bool wire_split(Span message, WireField *fields, size_t count);

/* Writing into room that is known to suffice */

enum { WIRE_MAX_HEAD = 12 }; /* a field's tag, and its length or its varint */

static inline size_t wire_varint_size(uint64_t value) {
    size_t size = 1;
    for (; value > 0x7f; value >>= 7) size++;
    return size;
}

static inline uint8_t *wire_store_varint(uint8_t *at, uint64_t value) {
    for (; value > 0x7f; value >>= 7) *at++ = (uint8_t)(value | 0x80);
    *at = (uint8_t)value;
    return at + 1;
}

/* The tag and length of a field whose `size` bytes follow. */
static inline uint8_t *wire_store_head(uint8_t *at, uint32_t number, size_t size) {
    return wire_store_varint(wire_store_varint(at, number << 3 | WIRE_BYTES), size);
}

static inline uint8_t *wire_store_span(uint8_t *at, Span bytes) {
    if (bytes.size) memcpy(at, bytes.data, bytes.size);
    return at + bytes.size;
}

/* Writing into a buffer that grows */

/* It starts zeroed, and `free(buffer.items)` ends it. If memory runs out, `failed` is set and the
 * contents are no longer to be used, so a writer need check only once. */
typedef struct WireBuffer {
    uint8_t *items;
    size_t count;
    size_t capacity;
    bool failed;
} WireBuffer;

static inline Span wire_span(const WireBuffer *buffer) {
    return (Span){buffer->items, buffer->count};
}

/* Room for `size` more bytes, of which wire_commit keeps those before `end`; NULL on failure. */
static inline uint8_t *wire_reserve(WireBuffer *buffer, size_t size) {
    if (ARRAY_RESERVE(buffer, size)) return buffer->items + buffer->count;
    buffer->failed = true;
    return NULL;
}

static inline void wire_commit(WireBuffer *buffer, const uint8_t *end) {
    buffer->count = (size_t)(end - buffer->items);
}

void wire_append(WireBuffer *buffer, Span bytes);

/* These write the field even if it is zero or empty, which every reader accepts. */
void wire_put_varint(WireBuffer *buffer, uint32_t number, uint64_t value);
void wire_put_double(WireBuffer *buffer, uint32_t number, double value);
void wire_put_bytes(WireBuffer *buffer, uint32_t number, Span bytes);
void wire_put_text(WireBuffer *buffer, uint32_t number, const char *text);

/* A message whose field 1 holds the bytes: the form of every handle, time and interval. */
void wire_put_wrapped(WireBuffer *buffer, uint32_t number, Span bytes);

/* A message field: what is written between the two calls is its contents. They nest. */
size_t wire_open(WireBuffer *buffer, uint32_t number);
void wire_close(WireBuffer *buffer, size_t opened);

#endif
