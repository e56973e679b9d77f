/* JSON into the bytes of a data type. Every part starts at a multiple of its boundary. */
#include "hla/fom/shape.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "hla/fom/text.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>

enum { MAX_FILLED = 1 << 20 };

static bool encode(OrrEncoder *encoder, const Shape *shape, const json_t *json, const Trail *trail);

static void put_zeros(OrrEncoder *encoder, size_t count) {
    uint8_t *at = count ? wire_reserve(&encoder->output, count) : NULL;
    if (at) wire_commit(&encoder->output, (uint8_t *)memset(at, 0, count) + count);
}

static void align(OrrEncoder *encoder, size_t boundary) {
    put_zeros(encoder, padding_before(encoder->output.count, boundary));
}

static void put_bits(OrrEncoder *encoder, const Shape *shape, uint64_t bits) {
    uint8_t bytes[8];
    (shape->little_endian ? store_le : store_be)(bytes, bits, shape->size);
    wire_append(&encoder->output, (Span){bytes, shape->size});
}

/* Leaves room for a count, which `fill_count` gives later. */
static size_t leave_count(OrrEncoder *encoder) {
    align(encoder, 4);
    put_zeros(encoder, 4);
    return encoder->output.count;
}

static void fill_count(OrrEncoder *encoder, size_t after, size_t count) {
    if (!encoder->output.failed) store_be32(encoder->output.items + after - 4, (uint32_t)count);
}

/* Jansson's integers end at 2^63, so larger ones are given as strings of digits. */
static bool read_integer(OrrEncoder *encoder, const Shape *shape, const json_t *json,
                         const Trail *trail, uint64_t *bits) {
    uint64_t most = shape_mask(shape) >> (shape->kind == SHAPE_SIGNED);
    long double least = shape->kind == SHAPE_SIGNED ? -(long double)most - 1 : 0;
    long double value = json_is_real(json) ? json_real_value(json) : NAN;
    if (json_is_integer(json)) value = json_integer_value(json);
    const char *digits = json_string_value(json);
    if (digits && *digits && !digits[strspn(digits, "0123456789")]) {
        errno = 0;
        value = strtoull(digits, NULL, 10);
        if (errno) value = NAN;
    }
    if (!(value >= least && value <= most && value == floorl(value))) {
        return trail_fail(encoder, trail, "expected a whole number from %lld to %llu",
                          (long long)least, (unsigned long long)most);
    }
    *bits = (value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value) & shape_mask(shape);
    return true;
}

static bool read_float(OrrEncoder *encoder, const Shape *shape, const json_t *json,
                       const Trail *trail, uint64_t *bits) {
    double value = json_number_value(json);
    const char *word = json_is_string(json) ? json_string_value(json) : "";
    if (strcmp(word, "NaN") == 0) {
        value = NAN;
    } else if (strcmp(word + (*word == '-'), "Infinity") == 0) {
        value = *word == '-' ? -INFINITY : INFINITY;
    } else if (!json_is_number(json) || (shape->size == 4 && isinf((float)value))) {
        return trail_fail(encoder, trail, "expected a number that fits in %zu bits",
                          8 * shape->size);
    }
    memcpy(bits, &value, sizeof value);
    if (shape->size == 8) return true;
    uint32_t narrow = 0;
    memcpy(&narrow, &(float){(float)value}, sizeof narrow);
    *bits = narrow;
    return true;
}

static bool read_enumerator(OrrEncoder *encoder, const Shape *shape, const json_t *json,
                            const Trail *trail, uint64_t *bits) {
    if (shape->kind == SHAPE_BOOLEAN && json_is_boolean(json)) {
        *bits = json_is_true(json);
        return true;
    }
    const char *name = json_string_value(json);
    const ShapePart *part = name ? shape_enumerator_named(shape, name) : NULL;
    if (part) *bits = part->bits;
    if (part || !name || !name[strspn(name, "0123456789")])
        return part || read_integer(encoder, shape->base, json, trail, bits);
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < shape->part_count; i++)
        suggestion_offer(&suggestion, shape->parts[i].name);
    return trail_fail(encoder, trail, "unknown enumerator %s; %s", phrase_quote(name).text,
                      suggestion_text(&suggestion));
}

static bool put_characters(OrrEncoder *encoder, const Shape *shape, Span text, const Trail *trail) {
    while (text.size) {
        int32_t character = utf8_next(&text);
        if (shape->size == 1 && character > 0xff)
            return trail_fail(encoder, trail, "U+%04X does not fit in a character of one byte",
                              (unsigned)character);
        uint8_t units[4];
        size_t size = utf16_store(units, character);
        wire_append(&encoder->output,
                    shape->size == 1 ? (Span){units + 1, 1} : (Span){units, size});
    }
    return true;
}

static bool put_hexadecimal(OrrEncoder *encoder, Span text, const Trail *trail) {
    if (text.size % 2 || strspn((const char *)text.data, "0123456789abcdefABCDEF") != text.size)
        return trail_fail(encoder, trail, "expected two hexadecimal digits for each byte");
    for (size_t i = 0; i < text.size; i += 2) {
        uint8_t byte =
            (uint8_t)strtoul((char[]){(char)text.data[i], (char)text.data[i + 1], 0}, NULL, 16);
        wire_append(&encoder->output, (Span){&byte, 1});
    }
    return true;
}

static bool put_string(OrrEncoder *encoder, const Shape *shape, const json_t *json,
                       const Trail *trail, size_t *count) {
    const Shape *element = shape->base;
    Span text = {(const uint8_t *)json_string_value(json), json_string_length(json)};
    if (shape->framing == FRAMING_TERMINATED && memchr(text.data, 0, text.size))
        return trail_fail(encoder, trail, "a zero would end this text early");
    size_t start = encoder->output.count;
    if (element->kind == SHAPE_OCTET ? !put_hexadecimal(encoder, text, trail)
                                     : !put_characters(encoder, element, text, trail))
        return false;
    *count = (encoder->output.count - start) / element->size;
    if (element->kind == SHAPE_CHARACTER && shape->framing == FRAMING_FIXED &&
        *count < shape->least && shape->least <= MAX_FILLED) {
        put_zeros(encoder, (shape->least - *count) * element->size);
        *count = shape->least;
    }
    return true;
}

static bool encode_array(OrrEncoder *encoder, const Shape *shape, const json_t *json,
                         const Trail *trail) {
    size_t after_count = shape->framing == FRAMING_COUNTED ? leave_count(encoder) : 0;
    bool is_text = shape->base->kind == SHAPE_CHARACTER;
    size_t count = json_array_size(json);
    if (json_is_string(json) && (is_text || shape->base->kind == SHAPE_OCTET)) {
        if (!put_string(encoder, shape, json, trail, &count)) return false;
    } else if (is_text || !json_is_array(json)) {
        return trail_fail(encoder, trail, "expected %s", is_text ? "a string" : "an array");
    }
    if (count < shape->least || count > shape->most) {
        return trail_fail(encoder, trail, "it has %zu elements, and must have %s %zu", count,
                          shape->least == shape->most ? "exactly"
                          : count < shape->least      ? "at least"
                                                      : "at most",
                          count < shape->least ? shape->least : shape->most);
    }
    for (size_t i = 0; i < json_array_size(json); i++) {
        if (!encode(encoder, shape->base, json_array_get(json, i), &(Trail){trail, NULL, i}))
            return false;
    }
    if (after_count) fill_count(encoder, after_count, count);
    if (shape->framing == FRAMING_TERMINATED) put_zeros(encoder, shape->base->size);
    return true;
}

static bool check_keys(OrrEncoder *encoder, const json_t *json, const ShapePart *parts,
                       size_t count, const Trail *trail) {
    size_t known = 0;
    for (size_t i = 0; i < count; i++) known += json_object_get(json, parts[i].name) != NULL;
    if (known >= json_object_size(json)) return true;
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)json, key, value) {
        Suggestion suggestion = {.wanted = key};
        size_t i = 0;
        for (; i < count && strcmp(key, parts[i].name) != 0; i++)
            suggestion_offer(&suggestion, parts[i].name);
        if (i == count)
            return trail_fail(encoder, trail, "unknown field %s; %s", phrase_quote(key).text,
                              suggestion_text(&suggestion));
    }
    return true;
}

static bool encode_field(OrrEncoder *encoder, const ShapePart *field, const json_t *json,
                         const Trail *trail) {
    const json_t *value = json_object_get(json, field->name);
    if (!value && field->shape->kind != SHAPE_PADDING)
        return trail_fail(encoder, trail, "the field %s is missing",
                          phrase_quote(field->name).text);
    return encode(encoder, field->shape, value, &(Trail){trail, field->name});
}

static bool encode_record(OrrEncoder *encoder, const Shape *shape, const json_t *json,
                          const Trail *trail) {
    if (!check_keys(encoder, json, shape->parts, shape->part_count, trail)) return false;
    for (size_t i = 0; i < shape->part_count; i++) {
        if (!encode_field(encoder, &shape->parts[i], json, trail)) return false;
    }
    return true;
}

static bool encode_variant(OrrEncoder *encoder, const Shape *shape, const json_t *json,
                           const Trail *trail) {
    ShapePart fields[2] = {{shape->discriminant, shape->base}};
    uint64_t bits = 0;
    if (!encode_field(encoder, &fields[0], json, trail) ||
        !read_enumerator(encoder, shape->base, json_object_get(json, shape->discriminant), trail,
                         &bits))
        return false;
    const ShapePart *alternative = shape_part_for(shape, bits);
    bool has_value = alternative && alternative->shape;
    if (has_value) fields[1] = *alternative;
    if (!check_keys(encoder, json, fields, 1 + has_value, trail)) return false;
    size_t after_count = shape->framing == FRAMING_COUNTED ? leave_count(encoder) : 0;
    if (has_value || after_count) align(encoder, shape->alternative_boundary);
    size_t start = encoder->output.count;
    if (has_value && !encode_field(encoder, alternative, json, trail)) return false;
    if (after_count) fill_count(encoder, after_count, encoder->output.count - start);
    return true;
}

static bool encode(OrrEncoder *encoder, const Shape *shape, const json_t *json,
                   const Trail *trail) {
    align(encoder, shape->boundary);
    uint64_t bits = 0;
    bool read = false;
    switch (shape->kind) {
    case SHAPE_CHARACTER:
        return encode_array(encoder, &(Shape){.base = shape, .least = 1, .most = 1}, json, trail);
    case SHAPE_ARRAY:
        return encode_array(encoder, shape, json, trail);
    case SHAPE_PADDING:
        align(encoder, shape->size);
        return true;
    case SHAPE_RECORD:
    case SHAPE_VARIANT:
        if (!json_is_object(json)) return trail_fail(encoder, trail, "expected an object");
        return (shape->kind == SHAPE_RECORD ? encode_record : encode_variant)(encoder, shape, json,
                                                                              trail);
    case SHAPE_FLOAT:
        read = read_float(encoder, shape, json, trail, &bits);
        break;
    case SHAPE_BOOLEAN:
    case SHAPE_ENUMERATED:
        read = read_enumerator(encoder, shape, json, trail, &bits);
        break;
    default:
        read = read_integer(encoder, shape, json, trail, &bits);
    }
    if (read) put_bits(encoder, shape, bits);
    return read;
}

bool orr_encode_json(OrrEncoder *encoder, const char *type, const char *json, OrrBytes *bytes,
                     OrrError *error) {
    encoder->error = error;
    const Shape *shape = shape_of(encoder, type);
    if (!shape) return false;
    json_error_t fault;
    json_t *value =
        json_loads(json, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &fault);
    if (!value)
        return FAIL_INPUT(error, ((OrrPlace){NULL, fault.line, fault.column}),
                          "this is not JSON: %s", fault.text);
    encoder->output.count = 0;
    encoder->output.failed = false;
    bool encoded = encode(encoder, shape, value, &(Trail){.name = type});
    json_decref(value);
    *bytes = (OrrBytes){encoder->output.items, encoder->output.count};
    return encoder->output.failed ? fail_memory(error) : encoded;
}
