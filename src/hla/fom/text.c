/* HLAunicodeString: a count, and then UTF-16 with the high byte first. */
#include "hla/fom/text.h"

#include <orrery/fom.h>

#include <utf8proc.h>

enum {
    REPLACEMENT = 0xfffd,
    HIGH_HALF = 0xd800,
    LOW_HALF = 0xdc00,
    HALVES_END = 0xe000,
    BEYOND = 0x10000
};

int32_t utf8_next(Span *rest) {
    utf8proc_int32_t character = 0;
    utf8proc_ssize_t length =
        utf8proc_iterate(rest->data, (utf8proc_ssize_t)rest->size, &character);
    size_t size = length > 0 ? (size_t)length : 1;
    *rest = (Span){rest->data + size, rest->size - size};
    return length > 0 ? character : REPLACEMENT;
}

static int32_t next_unit(Span *rest) {
    int32_t unit = load_be16(rest->data);
    *rest = (Span){rest->data + 2, rest->size - 2};
    return unit;
}

int32_t utf16_next(Span *rest) {
    int32_t unit = next_unit(rest);
    if (unit < HIGH_HALF || unit >= HALVES_END) return unit;
    Span after = *rest;
    int32_t low = unit < LOW_HALF && rest->size >= 2 ? next_unit(&after) : 0;
    if (low < LOW_HALF || low >= HALVES_END) return REPLACEMENT;
    *rest = after;
    return BEYOND + ((unit - HIGH_HALF) << 10) + (low - LOW_HALF);
}

size_t utf16_store(uint8_t at[4], int32_t character) {
    if (character >= BEYOND) {
        utf16_store(at, HIGH_HALF + ((character - BEYOND) >> 10));
        at += 2;
    }
    int32_t unit = character < BEYOND ? character : LOW_HALF + (character & 0x3ff);
    store_be16(at, (uint16_t)unit);
    return character < BEYOND ? 2 : 4;
}

OrrBytes orr_encode_text(const char *text, void *buffer, size_t size) {
    if (size < 4) return (OrrBytes){buffer, 0};
    size_t used = 4;
    for (Span rest = span_of_text(text); rest.size;) {
        uint8_t units[4];
        size_t length = utf16_store(units, utf8_next(&rest));
        if (length > size - used) break;
        memcpy((uint8_t *)buffer + used, units, length);
        used += length;
    }
    store_be32(buffer, (uint32_t)(used - 4) / 2);
    return (OrrBytes){buffer, used};
}

const char *orr_decode_text(OrrBytes bytes, char *buffer, size_t size) {
    if (!size) return "";
    size_t used = 0;
    Span rest = {0};
    if (bytes.size >= 4) {
        size_t counted = 2 * (size_t)load_be32(bytes.data);
        rest = (Span){(const uint8_t *)bytes.data + 4,
                      counted < bytes.size - 4 ? counted : bytes.size - 4};
    }
    while (rest.size >= 2) {
        utf8proc_uint8_t encoded[4];
        size_t length = (size_t)utf8proc_encode_char(utf16_next(&rest), encoded);
        if (length >= size - used) break;
        memcpy(buffer + used, encoded, length);
        used += length;
    }
    buffer[used] = 0;
    return buffer;
}
