#include "base/fail.h"
#include "dis/codec/writer.h"

bool dis_write_plus(DisWriter *wire, const uint32_t *value, uint32_t amount, const char *name) {
    (void)name;
    put_uint32_t(wire->at - sizeof *value, &(uint32_t){*value + amount});
    return true;
}

bool dis_write_padding(DisWriter *wire, const uint8_t *start, size_t alignment,
                       const uint8_t *padding, const char *name) {
    size_t size = dis_gap((size_t)(wire->at - start), alignment);
    if (!size) return true;
    if (wire->pdu->quirks & ORR_DIS_UNPADDED && size > (size_t)(wire->end - wire->at)) {
        /* It needs no room if it is the last, and nothing else may take its place. */
        wire->end = wire->at;
        return true;
    }
    wire->padding = wire->at;
    if (!dis_write_bytes(wire, padding, size, name)) return false;
    wire->padding_end = wire->at;
    return true;
}

bool dis_write_frame(DisWriter *wire, uint8_t *start, size_t offset, size_t width, int error,
                     DisFrame frame, const char *name) {
    static const uint8_t zeros[8] = {0};
    size_t gap = dis_gap((size_t)(wire->at - start), frame.alignment);
    if (!dis_write_bytes(wire, zeros, gap, name)) return false;
    size_t counted = (size_t)(wire->at - start) - frame.uncounted;
    long length = (long)(counted * 8 / frame.bits) + error;
    if (length < 0 || length > UINT16_MAX) {
        return dis_write_fail(wire, "does not fit in 16 bits; shorten the record", name);
    }
    memset(start + offset, 0, width);
    store_be16(start + offset + width - sizeof(uint16_t), (size_t)length);
    return true;
}

void dis_write_words(const DisWriter *wire, uint8_t *start, const int16_t *error) {
    *start = (uint8_t)(dis_words((size_t)(wire->at - start)) + *error);
}

__attribute__((cold)) static size_t refuse(const DisWriter *wire, size_t capacity,
                                           OrrError *error) {
    const char *type = orr_dis_type_name(wire->pdu->type);
    if (wire->failure) {
        return FAIL_INPUT(error, (OrrPlace){0}, "%s: '%s' %s", type, wire->name, wire->failure);
    }
    return FAIL_INPUT(error, (OrrPlace){0},
                      "%s: at '%s' it outgrows its %zu bytes; send less in it", type, wire->name,
                      capacity);
}

size_t orr_dis_encode(const OrrDisPdu *pdu, void *bytes, size_t capacity, OrrError *error) {
    if (capacity > ORR_DIS_LARGEST) capacity = ORR_DIS_LARGEST;
    uint8_t *start = bytes;
    DisWriter wire = {.at = start, .end = start + capacity, .pdu = pdu};
    if (!dis_write_pdu(&wire)) return refuse(&wire, capacity, error);
    size_t size = (size_t)(wire.at - start);
    start[0] = dis_version(pdu);
    if (!pdu->family && !(pdu->quirks & ORR_DIS_NO_FAMILY)) {
        start[DIS_FAMILY_AT] = dis_types[pdu->type].family;
    }
    store_be16(start + DIS_LENGTH_AT, size);
    return size;
}

bool orr_dis_bundle(const OrrDisPdu *pdu, void *bytes, size_t capacity, size_t *size,
                    OrrError *error) {
    size_t gap = dis_version(pdu) >= 7 ? dis_gap(*size, DIS_BUNDLE_ALIGNMENT) : 0;
    size_t start = *size + gap < capacity ? *size + gap : capacity;
    size_t length = orr_dis_encode(pdu, (uint8_t *)bytes + start, capacity - start, error);
    if (!length) return false;
    memset((uint8_t *)bytes + *size, 0, gap);
    *size = start + length;
    return true;
}
