/* Nothing that is read here is trusted. */
#include "link/crossing/datum.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "hla/fom/text.h"
#include "kernel/event.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <utf8proc.h>

#define REFUSE(decoding, ...) FAIL_INPUT((decoding)->error, (OrrPlace){0}, __VA_ARGS__)

enum { LONGEST_TERM = 4096, MOST_PADDING = 7 };

typedef struct Decoding {
    const Names *names;
    Span bytes;
    size_t position; /* padding may carry it past the end */
    OrrError *error;
} Decoding;

static void align(Decoding *decoding, size_t boundary) {
    decoding->position += -decoding->position & (boundary - 1);
}

static bool take(Decoding *decoding, size_t size, Span *span) {
    if (decoding->position + size > decoding->bytes.size)
        return REFUSE(decoding, "the value ends after %zu bytes; encode all of its data type",
                      decoding->bytes.size);
    *span = (Span){decoding->bytes.data + decoding->position, size};
    decoding->position += size;
    return true;
}

static bool get(Decoding *decoding, size_t size, uint64_t *bits) {
    Span span;
    align(decoding, size);
    if (!take(decoding, size, &span)) return false;
    *bits = load_be(span.data, size);
    return true;
}

static void store_integer(unsigned char *value, uint64_t bits, size_t size) {
    memcpy(value, &(uint64_t){htole64(bits)}, size);
}

static bool get_text(Decoding *decoding, char *text, size_t size) {
    uint64_t count;
    Span rest;
    if (!get(decoding, 4, &count) || !take(decoding, 2 * count, &rest)) return false;
    size_t used = 0;
    while (rest.size) {
        uint8_t bytes[4] = {rest.data[1]};
        size_t length = 1;
        if (rest.data[0] == 0 && rest.data[1] < 0x80) {
            rest = (Span){rest.data + 2, rest.size - 2};
        } else {
            length = (size_t)utf8proc_encode_char(utf16_next(&rest), bytes);
        }
        if (!*bytes) return REFUSE(decoding, "the text holds a zero; send it without one");
        if (length >= size - used)
            return REFUSE(decoding, "the text is too long; keep it within %zu bytes of UTF-8",
                          size - 1);
        for (size_t i = 0; i < length; i++) text[used++] = (char)bytes[i];
    }
    text[used] = 0;
    return true;
}

static bool get_integer(Decoding *decoding, const OrrDatum *datum, unsigned char *value) {
    uint64_t bits;
    if (!get(decoding, 8, &bits)) return false;
    bool is_signed = datum->kind == ORR_DATUM_SIGNED;
    size_t width = 8 * datum->size;
    if (width < 64 && (bits + (is_signed ? UINT64_C(1) << (width - 1) : 0)) >> width)
        return REFUSE(decoding, "%" PRId64 " is out of range; send what fits %zu bits %s a sign",
                      (int64_t)bits, width, is_signed ? "with" : "without");
    store_integer(value, bits, datum->size);
    return datum_check_range(datum, is_signed ? (double)(int64_t)bits : (double)bits,
                             decoding->error);
}

static bool get_number(Decoding *decoding, const OrrDatum *datum, unsigned char *value) {
    uint64_t bits;
    if (!get(decoding, 8, &bits)) return false;
    double number;
    memcpy(&number, &bits, sizeof number);
    float narrow = (float)number;
    if (datum->size == sizeof narrow && isfinite(number) && !isfinite(narrow))
        return REFUSE(decoding, "the number is out of range; send what fits 32 bits");
    memcpy(value, datum->size == sizeof number ? (void *)&number : &narrow, datum->size);
    return datum_check_range(datum, number, decoding->error);
}

static bool get_choice(Decoding *decoding, const OrrDatum *datum, unsigned char *value) {
    size_t count = datum->kind == ORR_DATUM_BOOLEAN ? 2 : 0;
    while (datum->kind == ORR_DATUM_CHOICE && datum->choices[count]) count++;
    uint64_t bits;
    if (!get(decoding, 4, &bits)) return false;
    if (bits >= count)
        return REFUSE(decoding, "%" PRId32 " is no enumerator; send 0 to %zu", (int32_t)bits,
                      count - 1);
    store_integer(value, bits, datum->size);
    return true;
}

static bool get_term(Decoding *decoding, const OrrDatum *datum, unsigned char *value) {
    char name[LONGEST_TERM];
    uint32_t number;
    return get_text(decoding, name, sizeof name) &&
           term_named(decoding->names, datum->terms, name, &number, decoding->error) &&
           memcpy(value, &number, sizeof number);
}

/* A model sends to the ports that it is given, so none may lead to a type's private events. */
static bool get_port(Decoding *decoding, const OrrDatum *datum, unsigned char *value) {
    Name name;
    OrrPort port;
    if (!get_text(decoding, name.text, sizeof name.text) ||
        !port_named(decoding->names, name.text, &port, decoding->error))
        return false;
    memcpy(value, &port, sizeof port);
    if (!*name.text) return !datum->required || REFUSE(decoding, "it is empty; name a port");
    const OrrEventType *event = event_of(decoding->names->model, port.handler);
    if (datum->takes == &any_event) return true;
    if (datum->takes)
        return event->payload == datum->takes ||
               REFUSE(decoding, "'%s' does not take the payload %s; name a port that does",
                      name.text, datum->takes->name);
    return event->payload ||
           REFUSE(decoding, "the payload of '%s' is not described; give it a table", name.text);
}

static bool get_value(Decoding *decoding, const OrrDatum *datum, unsigned char *value);

static bool get_array(Decoding *decoding, const OrrDatum *datum, unsigned char *value) {
    const OrrDatum *item = datum->item;
    for (size_t i = 0; i < datum->size / item->size; i++)
        if (!get_value(decoding, item, value + i * item->size))
            return blame_item(i, decoding->error);
    return true;
}

static bool get_record(Decoding *decoding, const OrrDatum *datum, unsigned char *value) {
    align(decoding, datum_boundary(datum));
    for (const OrrDatum *member = datum->data; member->name; member++)
        if (!get_value(decoding, member, value + member->offset))
            return blame_member(member, decoding->error);
    return true;
}

static bool get_value(Decoding *decoding, const OrrDatum *datum, unsigned char *value) {
    switch (datum->kind) {
    case ORR_DATUM_SIGNED:
    case ORR_DATUM_UNSIGNED:
        return get_integer(decoding, datum, value);
    case ORR_DATUM_NUMBER:
        return get_number(decoding, datum, value);
    case ORR_DATUM_BOOLEAN:
    case ORR_DATUM_CHOICE:
        return get_choice(decoding, datum, value);
    case ORR_DATUM_TEXT:
        return get_text(decoding, (char *)value, datum->size);
    case ORR_DATUM_TERM:
        return get_term(decoding, datum, value);
    case ORR_DATUM_PORT:
        return get_port(decoding, datum, value);
    case ORR_DATUM_RECORD:
        return get_record(decoding, datum, value);
    case ORR_DATUM_ARRAY:
        return get_array(decoding, datum, value);
    default:
        return true;
    }
}

/* The buffer grows item by item, so a count that is a lie costs nothing. */
static bool get_list(Decoding *decoding, const OrrDatum *datum, Buffer *buffer, size_t offset) {
    uint64_t count;
    if (!get(decoding, 4, &count)) return false;
    if (count * datum->item->size + buffer->count > PAYLOAD_LIMIT)
        return REFUSE(decoding, "%" PRIu64 " items are too many; keep a payload within 1 GiB",
                      count);
    store_integer(buffer->items + offset, count, datum->size);
    for (size_t i = 0; i < count; i++) {
        unsigned char *item = buffer_extend(buffer, datum->item->size, decoding->error);
        if (!item || !get_value(decoding, datum->item, item)) return blame_item(i, decoding->error);
    }
    return true;
}

static bool check_end(const Decoding *decoding) {
    size_t left = decoding->bytes.size - decoding->position;
    bool is_padding = left <= MOST_PADDING;
    for (size_t i = 0; is_padding && i < left; i++)
        is_padding = decoding->bytes.data[decoding->position + i] == 0;
    return is_padding ||
           REFUSE(decoding, "%zu bytes follow the value; encode only its data type", left);
}

bool datum_decode(const Names *names, const OrrDatum *datum, OrrBytes bytes, Buffer *buffer,
                  size_t record, OrrError *error) {
    Decoding decoding = {names, {bytes.data, bytes.size}, 0, error};
    size_t offset = record + datum->offset;
    bool read = datum->kind == ORR_DATUM_LIST ? get_list(&decoding, datum, buffer, offset)
                                              : get_value(&decoding, datum, buffer->items + offset);
    return (read && check_end(&decoding)) || blame_member(datum, error);
}
