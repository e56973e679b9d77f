/* The steps of which the generated encoders are made: the mirror of reader.h. */
#ifndef DIS_CODEC_WRITER_H
#define DIS_CODEC_WRITER_H

#include "dis/codec/wire.h"

struct DisWriter {
    uint8_t *at;
    uint8_t *end;
    const OrrDisPdu *pdu;
    uint8_t *padding; /* the last that was written */
    uint8_t *padding_end;
    const char *name;
    const char *failure; /* of that field; NULL if there was just no room */
};

/* Generated. */
bool dis_write_pdu(DisWriter *wire);

static inline bool dis_write_fail(DisWriter *wire, const char *failure, const char *name) {
    wire->failure = failure;
    wire->name = name;
    return false;
}

static inline bool dis_write_room(DisWriter *wire, size_t size, const char *name) {
    return size <= (size_t)(wire->end - wire->at) || dis_write_fail(wire, NULL, name);
}

static inline bool dis_write_pointer(DisWriter *wire, const void *items, const char *name) {
    return items || dis_write_fail(wire, "is NULL, but its count is not 0", name);
}

static inline bool dis_write_list(DisWriter *wire, const void *items, size_t count,
                                  size_t item_size, DisWrite *write, const char *name) {
    if (count && !dis_write_pointer(wire, items, name)) return false;
    for (size_t i = 0; i < count; i++) {
        if (!write(wire, (const uint8_t *)items + i * item_size)) return false;
    }
    return true;
}

static inline bool dis_write_bytes(DisWriter *wire, const uint8_t *bytes, size_t size,
                                   const char *name) {
    if (!size) return true;
    if (!dis_write_pointer(wire, bytes, name) || !dis_write_room(wire, size, name)) return false;
    memcpy(wire->at, bytes, size);
    wire->at += size;
    return true;
}

static inline bool dis_write_body(DisWriter *wire) {
    uint8_t *end = wire->end;
    DisWrite *write = dis_types[wire->pdu->type].write;
    if (write && !write(wire, &wire->pdu->entity_state)) return false;
    if (wire->pdu->quirks & ORR_DIS_UNPADDED && wire->padding_end == wire->at) {
        wire->at = wire->padding;
    }
    wire->end = end;
    return true;
}

/* The value is the last that was written. */
bool dis_write_plus(DisWriter *wire, const uint32_t *value, uint32_t amount, const char *name);
bool dis_write_padding(DisWriter *wire, const uint8_t *start, size_t alignment,
                       const uint8_t *padding, const char *name);

/* The length has `width` bytes at `offset` in the record. */
bool dis_write_frame(DisWriter *wire, uint8_t *start, size_t offset, size_t width, int error,
                     DisFrame frame, const char *name);
void dis_write_words(const DisWriter *wire, uint8_t *start, const int16_t *error);

#endif
