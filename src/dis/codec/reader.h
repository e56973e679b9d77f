/* The steps of which the generated decoders are made. Each is false, with the reader's `failure`
 * set, if the bytes do not allow it. `name` is the field's, for the message. */
#ifndef DIS_CODEC_READER_H
#define DIS_CODEC_READER_H

#include "dis/codec/wire.h"

typedef enum DisFailure {
    DIS_CUT,       /* `figure` bytes are needed */
    DIS_TOO_MANY,  /* `figure` items do not fit */
    DIS_TOO_SHORT, /* a length of `figure` does not cover its own head */
    DIS_NO_STORAGE,
} DisFailure;

struct DisReader {
    const uint8_t *at;
    const uint8_t *end; /* of the PDU, or of the record with a length that is being read */
    OrrDisPdu *pdu;
    uint8_t *lists; /* they grow down from here, towards the PDUs */
    DisFailure failure;
    const char *name;
    size_t figure;
};

/* Generated. */
bool dis_read_pdu(DisReader *wire);

__attribute__((cold)) void dis_read_fail(DisReader *wire, DisFailure failure, size_t figure,
                                         const char *name);

static inline size_t dis_left(const DisReader *wire) { return (size_t)(wire->end - wire->at); }

static inline bool dis_read_room(DisReader *wire, size_t size, const char *name) {
    if (size <= dis_left(wire)) return true;
    dis_read_fail(wire, DIS_CUT, size, name);
    return false;
}

static inline void dis_read_rest(DisReader *wire, const uint8_t **bytes, uint16_t *size) {
    *size = (uint16_t)dis_left(wire);
    *bytes = *size ? wire->at : NULL;
    wire->at = wire->end;
}

/* `list` is the address of the pointer to set. An item has at least `least` bytes on the wire. */
static inline bool dis_read_list(DisReader *wire, void *list, size_t count, size_t item_size,
                                 DisRead *read, size_t least, const char *name) {
    uint8_t *items = NULL;
    if (count) {
        size_t size = count * item_size + dis_gap(count * item_size, sizeof(uint64_t));
        bool fits = count * least <= dis_left(wire);
        if (!fits || size > (size_t)(wire->lists - (uint8_t *)(wire->pdu + 1))) {
            dis_read_fail(wire, fits ? DIS_NO_STORAGE : DIS_TOO_MANY, count, name);
            return false;
        }
        items = wire->lists -= size;
    }
    memcpy(list, &items, sizeof items);
    for (size_t i = 0; i < count; i++) {
        if (!read(wire, items + i * item_size)) return false;
    }
    return true;
}

/* A body may end the reader early, where padding is missing. */
static inline bool dis_read_body(DisReader *wire) {
    const uint8_t *end = wire->end;
    DisRead *read = dis_types[wire->pdu->type].read;
    if (read && !read(wire, &wire->pdu->entity_state)) return false;
    wire->end = end;
    return true;
}

/* Items up to the end; unless a length has `framed` them, zeros there are left over. */
bool dis_read_all(DisReader *wire, void *list, uint16_t *count, size_t item_size, DisRead *read,
                  bool framed, const char *name);
bool dis_read_bytes(DisReader *wire, const uint8_t **bytes, size_t size, const char *name);
bool dis_read_plus(DisReader *wire, uint32_t *value, uint32_t amount, const char *name);

/* `start` is where the record began. */
bool dis_read_padding(DisReader *wire, const uint8_t *start, size_t alignment, uint8_t *padding,
                      const char *name);
bool dis_read_frame(DisReader *wire, const uint8_t *start, size_t stated, int16_t *error,
                    DisFrame frame, const char *name);
void dis_read_words(DisReader *wire, const uint8_t *start, int16_t *error);

#endif
