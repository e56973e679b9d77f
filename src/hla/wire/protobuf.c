#include "hla/wire/protobuf.h"

static Span after(Span span, size_t size) { return (Span){span.data + size, span.size - size}; }

static bool take_varint(Span *rest, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < rest->size && i < 10; i++) {
        *value |= (uint64_t)(rest->data[i] & 0x7f) << (7 * i);
        if (rest->data[i] > 0x7f) continue;
        *rest = after(*rest, i + 1);
        return true;
    }
    return false;
}

static bool take_fixed(Span *rest, size_t size, uint64_t *value) {
    if (rest->size < size) return false;
    *value = load_le(rest->data, size);
    *rest = after(*rest, size);
    return true;
}

static bool take_contents(Span *rest, uint64_t type, WireField *field) {
    if (type == WIRE_VARINT) return take_varint(rest, &field->value);
    if (type == WIRE_FIXED64) return take_fixed(rest, 8, &field->value);
    if (type == WIRE_FIXED32) return take_fixed(rest, 4, &field->value);
    uint64_t size;
    if (type != WIRE_BYTES || !take_varint(rest, &size) || size > rest->size) return false;
    field->bytes = (Span){rest->data, size};
    *rest = after(*rest, size);
    return true;
}

bool wire_next_general(Span *rest, WireField *field) {
    Span left = *rest;
    uint64_t tag;
    if (!take_varint(&left, &tag) || tag > UINT32_MAX) return false;
    *field = (WireField){.number = (uint32_t)(tag >> 3)};
    if (!take_contents(&left, tag & 7, field)) return false;
    *rest = left;
    return true;
}

WireField wire_find(Span message, uint32_t number) {
    WireField found = {0};
    for (WireField field; wire_next(&message, &field);) {
        if (field.number == number) found = field;
    }
    return found;
}

bool wire_split(Span message, WireField *fields, size_t count) {
    memset(fields, 0, count * sizeof *fields);
    for (WireField field; wire_next(&message, &field);) {
        if (!field.number) return false;
        if (field.number <= count) fields[field.number - 1] = field;
    }
    return message.size == 0;
}

void wire_append(WireBuffer *buffer, Span bytes) {
    uint8_t *at = bytes.size ? wire_reserve(buffer, bytes.size) : NULL;
    if (at) wire_commit(buffer, wire_store_span(at, bytes));
}

void wire_put_varint(WireBuffer *buffer, uint32_t number, uint64_t value) {
    uint8_t *at = wire_reserve(buffer, WIRE_MAX_HEAD);
    if (!at) return;
    wire_commit(buffer, wire_store_varint(wire_store_varint(at, number << 3 | WIRE_VARINT), value));
}

void wire_put_double(WireBuffer *buffer, uint32_t number, double value) {
    uint8_t *at = wire_reserve(buffer, WIRE_MAX_HEAD);
    if (!at) return;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    at = wire_store_varint(at, number << 3 | WIRE_FIXED64);
    at = store_le(at, bits, sizeof bits);
    wire_commit(buffer, at);
}

void wire_put_bytes(WireBuffer *buffer, uint32_t number, Span bytes) {
    uint8_t *at = wire_reserve(buffer, WIRE_MAX_HEAD + bytes.size);
    if (at) wire_commit(buffer, wire_store_span(wire_store_head(at, number, bytes.size), bytes));
}

void wire_put_text(WireBuffer *buffer, uint32_t number, const char *text) {
    wire_put_bytes(buffer, number, span_of_text(text));
}

void wire_put_wrapped(WireBuffer *buffer, uint32_t number, Span bytes) {
    uint8_t *at = wire_reserve(buffer, 2 * WIRE_MAX_HEAD + bytes.size);
    if (!at) return;
    at = wire_store_head(at, number, 1 + wire_varint_size(bytes.size) + bytes.size);
    wire_commit(buffer, wire_store_span(wire_store_head(at, 1, bytes.size), bytes));
}

/* One byte is left for the length, and the contents move up in the rare case that it needs more. */
size_t wire_open(WireBuffer *buffer, uint32_t number) {
    wire_put_bytes(buffer, number, (Span){0});
    return buffer->count;
}

void wire_close(WireBuffer *buffer, size_t opened) {
    if (buffer->failed) return;
    size_t size = buffer->count - opened;
    size_t extra = wire_varint_size(size) - 1;
    if (extra) {
        if (!wire_reserve(buffer, extra)) return;
        memmove(buffer->items + opened + extra, buffer->items + opened, size);
        buffer->count += extra;
    }
    wire_store_varint(buffer->items + opened - 1, size);
}
