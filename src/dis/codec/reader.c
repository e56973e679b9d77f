#include "dis/codec/reader.h"

void dis_read_fail(DisReader *wire, DisFailure failure, size_t figure, const char *name) {
    wire->failure = failure;
    wire->figure = figure;
    wire->name = name;
}

/* The items are read twice: first to count them, each over the one before. */
bool dis_read_all(DisReader *wire, void *list, uint16_t *count, size_t item_size, DisRead *read,
                  bool framed, const char *name) {
    const uint8_t *start = wire->at;
    uint8_t *lists = wire->lists;
    for (*count = 0; framed ? dis_left(wire) : !dis_all_zero(wire->at, dis_left(wire)); ++*count) {
        if (!dis_read_list(wire, list, 1, item_size, read, 0, name)) return false;
        wire->lists = lists;
    }
    wire->at = start;
    return dis_read_list(wire, list, *count, item_size, read, 0, name);
}

bool dis_read_bytes(DisReader *wire, const uint8_t **bytes, size_t size, const char *name) {
    if (!dis_read_room(wire, size, name)) return false;
    *bytes = size ? wire->at : NULL;
    wire->at += size;
    return true;
}

bool dis_read_plus(DisReader *wire, uint32_t *value, uint32_t amount, const char *name) {
    if (*value < amount) {
        dis_read_fail(wire, DIS_TOO_SHORT, *value, name);
        return false;
    }
    *value -= amount;
    return true;
}

bool dis_read_padding(DisReader *wire, const uint8_t *start, size_t alignment, uint8_t *padding,
                      const char *name) {
    (void)name;
    size_t size = dis_gap((size_t)(wire->at - start), alignment);
    if (size > dis_left(wire)) {
        /* That is sound only if nothing follows. */
        wire->pdu->quirks |= ORR_DIS_UNPADDED;
        wire->end = wire->at;
        return true;
    }
    memcpy(padding, wire->at, size);
    wire->at += size;
    return true;
}

bool dis_read_frame(DisReader *wire, const uint8_t *start, size_t stated, int16_t *error,
                    DisFrame frame, const char *name) {
    size_t size = (stated * frame.bits + 7) / 8 + frame.uncounted;
    size_t head = (size_t)(wire->at - start);
    if (size < head) {
        dis_read_fail(wire, DIS_TOO_SHORT, stated, name);
        return false;
    }
    size += dis_gap(size, frame.alignment);
    if (!dis_read_room(wire, size - head, name)) return false;
    *error = (int16_t)((long)stated - (long)((size - frame.uncounted) * 8 / frame.bits));
    wire->end = start + size;
    return true;
}

void dis_read_words(DisReader *wire, const uint8_t *start, int16_t *error) {
    *error = (int16_t)(*start - dis_words((size_t)(wire->at - start)));
    if (*error) wire->pdu->quirks |= ORR_DIS_WRONG_WORDS;
}
