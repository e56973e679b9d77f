/* The bytes of a data type into JSON. */
#include "hla/fom/shape.h"

#include "base/fail.h"
#include "base/hex.h"
#include "base/number.h"
#include "hla/fom/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <utf8proc.h>

/* Values that take no bytes could otherwise make a short input decode for ever. */
enum { VALUES_AT_LEAST = 10000, VALUES_FOR_A_BYTE = 50 };

typedef struct Decoder {
    OrrEncoder *encoder;
    const uint8_t *bytes;
    size_t at;
    size_t end;
    size_t allowance;
} Decoder;

static bool decode(Decoder *decoder, const Shape *shape, const Trail *trail);

static inline void put(Decoder *decoder, const char *text) {
    wire_append(&decoder->encoder->json, span_of_text(text));
}

static void put_character(Decoder *decoder, int32_t character) {
    char text[8] = {0};
    if (character == '"' || character == '\\') {
        snprintf(text, sizeof text, "\\%c", character);
    } else if (character < ' ') {
        snprintf(text, sizeof text, "\\u%04x", (unsigned char)character);
    } else {
        utf8proc_encode_char(character, (utf8proc_uint8_t *)text);
    }
    put(decoder, text);
}

static void put_name(Decoder *decoder, const char *before, const char *name, const char *after) {
    put(decoder, before);
    put(decoder, "\"");
    Span plain = {(const uint8_t *)name};
    while (plain.data[plain.size] >= '#' && plain.data[plain.size] < 0x7f &&
           name[plain.size] != '\\')
        plain.size++;
    wire_append(&decoder->encoder->json, plain);
    for (Span rest = span_of_text(name + plain.size); rest.size;)
        put_character(decoder, utf8_next(&rest));
    put(decoder, "\"");
    put(decoder, after);
}

/* Senders differ on padding that nothing follows, so it may be missing. */
static void align(Decoder *decoder, size_t boundary) {
    size_t padding = padding_before(decoder->at, boundary);
    decoder->at += padding < decoder->end - decoder->at ? padding : decoder->end - decoder->at;
}

static bool need(Decoder *decoder, size_t size, const Trail *trail) {
    return size <= decoder->end - decoder->at ||
           trail_fail(decoder->encoder, trail,
                      "it needs %zu bytes from byte %zu, and there are %zu", size, decoder->at,
                      decoder->end - decoder->at);
}

static bool read_bits(Decoder *decoder, const Shape *shape, const Trail *trail, uint64_t *bits) {
    align(decoder, shape->size);
    if (!need(decoder, shape->size, trail)) return false;
    const uint8_t *at = decoder->bytes + decoder->at;
    *bits = shape->little_endian ? load_le(at, shape->size) : load_be(at, shape->size);
    decoder->at += shape->size;
    return true;
}

static bool read_count(Decoder *decoder, const Trail *trail, uint64_t *count) {
    static const Shape count_shape = {.size = 4};
    return read_bits(decoder, &count_shape, trail, count);
}

static void put_integer(Decoder *decoder, const Shape *shape, uint64_t bits) {
    char text[NUMBER_TEXT_SIZE];
    if (shape->kind == SHAPE_SIGNED && bits > shape_mask(shape) >> 1) {
        snprintf(text, sizeof text, "%" PRId64, (int64_t)(bits | ~shape_mask(shape)));
    } else if (bits <= INT64_MAX) {
        number_put_digits(text, bits, 1);
    } else {
        snprintf(text, sizeof text, "\"%" PRIu64 "\"", bits);
    }
    put(decoder, text);
}

static void put_float(Decoder *decoder, const Shape *shape, uint64_t bits) {
    double value = 0;
    float narrow = 0;
    memcpy(&value, &bits, sizeof value);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    if (shape->size == 4) value = narrow;
    if (!isfinite(value)) {
        put(decoder, isnan(value) ? "\"NaN\"" : value < 0 ? "\"-Infinity\"" : "\"Infinity\"");
        return;
    }
    char text[NUMBER_TEXT_SIZE];
    put(decoder, value == 0 && signbit(value) ? "-0" : number_format(text, sizeof text, value, 0));
    if ((value == 0 && signbit(value)) || !strpbrk(text, ".e")) put(decoder, ".0");
}

static void put_enumerator(Decoder *decoder, const Shape *shape, uint64_t bits) {
    const ShapePart *part = shape_part_for(shape, bits);
    if (shape->kind == SHAPE_BOOLEAN && bits <= 1) {
        put(decoder, bits ? "true" : "false");
    } else if (part && shape_enumerator_named(shape, part->name)->bits == bits) {
        put_name(decoder, "", part->name, "");
    } else {
        put_integer(decoder, shape->base, bits);
    }
}

static bool is_zero(const uint8_t *element, size_t size) {
    return !element[0] && !element[size - 1];
}

static bool decode_string(Decoder *decoder, const Shape *shape, size_t count, const Trail *trail) {
    size_t width = shape->base->size;
    const uint8_t *start = decoder->bytes + decoder->at;
    size_t room = (decoder->end - decoder->at) / width;
    bool terminated = shape->framing == FRAMING_TERMINATED;
    if (shape->framing == FRAMING_LENGTHLESS) count = room;
    if (terminated) {
        for (count = 0; count < room && !is_zero(start + count * width, width);) count++;
    }
    if (!need(decoder, (count + terminated) * width, trail)) return false;
    decoder->at += (count + terminated) * width;
    Span rest = {start, count * width};
    bool is_text = shape->base->kind == SHAPE_CHARACTER;
    while (is_text && shape->framing == FRAMING_FIXED && rest.size &&
           is_zero(start + rest.size - width, width))
        rest.size -= width;
    put(decoder, "\"");
    while (width == 2 && rest.size) put_character(decoder, utf16_next(&rest));
    for (size_t i = 0; i < rest.size; i++) {
        if (is_text) {
            put_character(decoder, start[i]);
        } else {
            char digits[3];
            hex_write(digits, start + i, 1);
            put(decoder, digits);
        }
    }
    put(decoder, "\"");
    return true;
}

static bool has_element(const Decoder *decoder, const Shape *shape, size_t index, size_t count) {
    if (shape->framing != FRAMING_LENGTHLESS) return index < count;
    return decoder->at + padding_before(decoder->at, shape->base->boundary) < decoder->end;
}

static bool decode_array(Decoder *decoder, const Shape *shape, const Trail *trail) {
    uint64_t count = shape->least;
    if (shape->framing == FRAMING_COUNTED && !read_count(decoder, trail, &count)) return false;
    if (shape->base->kind == SHAPE_CHARACTER || shape->base->kind == SHAPE_OCTET)
        return decode_string(decoder, shape, count, trail);
    put(decoder, "[");
    for (size_t i = 0; has_element(decoder, shape, i, count); i++) {
        if (i) put(decoder, ",");
        if (!decode(decoder, shape->base, &(Trail){trail, NULL, i})) return false;
    }
    put(decoder, "]");
    return true;
}

static bool decode_record(Decoder *decoder, const Shape *shape, const Trail *trail) {
    const char *separator = "";
    put(decoder, "{");
    for (size_t i = 0; i < shape->part_count; i++) {
        const ShapePart *field = &shape->parts[i];
        if (field->shape->kind == SHAPE_PADDING) {
            align(decoder, field->shape->size);
            continue;
        }
        put_name(decoder, separator, field->name, ":");
        if (!decode(decoder, field->shape, &(Trail){trail, field->name})) return false;
        separator = ",";
    }
    put(decoder, "}");
    return true;
}

static bool decode_variant(Decoder *decoder, const Shape *shape, const Trail *trail) {
    uint64_t bits = 0;
    uint64_t length = 0;
    bool counted = shape->framing == FRAMING_COUNTED;
    if (!read_bits(decoder, shape->base, trail, &bits) ||
        (counted && !read_count(decoder, trail, &length)))
        return false;
    put_name(decoder, "{", shape->discriminant, ":");
    put_enumerator(decoder, shape->base, bits);
    const ShapePart *alternative = shape_part_for(shape, bits);
    bool has_value = alternative && alternative->shape;
    if (has_value || counted) align(decoder, shape->alternative_boundary);
    if (!need(decoder, length, trail)) return false;
    size_t end = decoder->end;
    if (counted) decoder->end = decoder->at + length;
    if (has_value) {
        put_name(decoder, ",", alternative->name, ":");
        if (!decode(decoder, alternative->shape, &(Trail){trail, alternative->name})) return false;
    }
    if (counted) decoder->at = decoder->end;
    decoder->end = end;
    put(decoder, "}");
    return true;
}

static bool decode(Decoder *decoder, const Shape *shape, const Trail *trail) {
    if (!decoder->allowance--)
        return trail_fail(decoder->encoder, trail, "it has too many empty parts");
    align(decoder, shape->boundary);
    switch (shape->kind) {
    case SHAPE_CHARACTER:
        return decode_string(decoder, &(Shape){.base = shape}, 1, trail);
    case SHAPE_ARRAY:
        return decode_array(decoder, shape, trail);
    case SHAPE_PADDING:
        align(decoder, shape->size);
        put(decoder, "null");
        return true;
    case SHAPE_RECORD:
        return decode_record(decoder, shape, trail);
    case SHAPE_VARIANT:
        return decode_variant(decoder, shape, trail);
    default:
        break;
    }
    uint64_t bits = 0;
    if (!read_bits(decoder, shape, trail, &bits)) return false;
    if (shape->kind == SHAPE_FLOAT) {
        put_float(decoder, shape, bits);
    } else {
        (shape->base ? put_enumerator : put_integer)(decoder, shape, bits);
    }
    return true;
}

static bool check_rest(Decoder *decoder, const Shape *shape, const Trail *trail) {
    size_t size = decoder->at;
    align(decoder, shape->boundary);
    return decoder->at == decoder->end ||
           trail_fail(decoder->encoder, trail, "the value ends after %zu of the %zu bytes", size,
                      decoder->end);
}

const char *orr_decode_json(OrrEncoder *encoder, const char *type, OrrBytes bytes,
                            OrrError *error) {
    encoder->error = error;
    const Shape *shape = shape_of(encoder, type);
    encoder->json.count = 0;
    encoder->json.failed = false;
    Decoder decoder = {encoder, bytes.size ? bytes.data : "", 0, bytes.size,
                       VALUES_AT_LEAST + VALUES_FOR_A_BYTE * bytes.size};
    Trail trail = {.name = type};
    if (!shape || !decode(&decoder, shape, &trail) || !check_rest(&decoder, shape, &trail))
        return NULL;
    wire_append(&encoder->json, (Span){(const uint8_t *)"", 1});
    if (!encoder->json.failed) return (const char *)encoder->json.items;
    fail_memory(error);
    return NULL;
}
