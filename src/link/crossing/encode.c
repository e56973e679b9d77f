#include "link/crossing/datum.h"

#include "base/fail.h"
#include "hla/fom/text.h"

#include <string.h>

typedef struct Encoding {
    const Names *names;
    Buffer *out;
    OrrError *error;
} Encoding;

static bool align(const Encoding *encoding, size_t boundary) {
    size_t padding = -encoding->out->count & (boundary - 1);
    return !padding || buffer_extend(encoding->out, padding, encoding->error);
}

static bool put(const Encoding *encoding, uint64_t bits, size_t size) {
    unsigned char *at =
        align(encoding, size) ? buffer_extend(encoding->out, size, encoding->error) : NULL;
    return at && store_be(at, bits, size);
}

/* A byte that is not UTF-8 becomes `?`, so that a text which was cut short still fits its array. */
static bool put_text(const Encoding *encoding, const char *text, size_t length) {
    Buffer *out = encoding->out;
    if (!put(encoding, 0, 4)) return false;
    if (!ARRAY_RESERVE(out, 2 * length)) return fail_memory(encoding->error);
    unsigned char *start = out->items + out->count;
    unsigned char *end = start;
    for (Span rest = {(const uint8_t *)text, length}; rest.size;) {
        if (*rest.data < 0x80) {
            *end++ = 0;
            *end++ = *rest.data++;
            rest.size--;
            continue;
        }
        size_t before = rest.size;
        int32_t character = utf8_next(&rest);
        end += utf16_store(end, before - rest.size == 1 ? '?' : character);
    }
    store_be32(start - 4, (size_t)(end - start) / 2);
    out->count += (size_t)(end - start);
    return true;
}

static uint64_t load_integer(const unsigned char *value, size_t size, bool is_signed) {
    uint64_t bits = 0;
    memcpy(&bits, value, size);
    uint64_t sign = is_signed ? UINT64_C(1) << (8 * size - 1) : 0;
    return (le64toh(bits) ^ sign) - sign;
}

static bool put_integer(const Encoding *encoding, const OrrDatum *datum,
                        const unsigned char *value) {
    bool is_signed = datum->kind == ORR_DATUM_SIGNED;
    uint64_t bits = load_integer(value, datum->size, is_signed);
    return datum_check_range(datum, is_signed ? (double)(int64_t)bits : (double)bits,
                             encoding->error) &&
           put(encoding, bits, 8);
}

static bool put_number(const Encoding *encoding, const OrrDatum *datum,
                       const unsigned char *value) {
    double number = 0;
    float narrow = 0;
    memcpy(datum->size == sizeof number ? (void *)&number : &narrow, value, datum->size);
    if (datum->size != sizeof number) number = narrow;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return datum_check_range(datum, number, encoding->error) && put(encoding, bits, 8);
}

static bool put_term(const Encoding *encoding, const OrrDatum *datum, const unsigned char *value) {
    const char *name = name_term(encoding->names, datum->terms,
                                 (uint32_t)load_integer(value, 4, false), encoding->error);
    return name && put_text(encoding, name, strlen(name));
}

static bool put_port(const Encoding *encoding, const unsigned char *value) {
    OrrPort port;
    memcpy(&port, value, sizeof port);
    Name name;
    return name_port(encoding->names, port, &name, encoding->error) &&
           put_text(encoding, name.text, strlen(name.text));
}

static bool put_value(const Encoding *encoding, const OrrDatum *datum, const unsigned char *value);

static bool put_items(const Encoding *encoding, const OrrDatum *item, const unsigned char *items,
                      size_t count) {
    if (!align(encoding, datum_boundary(item))) return false;
    for (size_t i = 0; i < count; i++)
        if (!put_value(encoding, item, items + i * item->size))
            return blame_item(i, encoding->error);
    return true;
}

static bool put_record(const Encoding *encoding, const OrrDatum *datum,
                       const unsigned char *value) {
    if (!align(encoding, datum_boundary(datum))) return false;
    for (const OrrDatum *member = datum->data; member->name; member++)
        if (!put_value(encoding, member, value + member->offset))
            return blame_member(member, encoding->error);
    return true;
}

static bool put_value(const Encoding *encoding, const OrrDatum *datum, const unsigned char *value) {
    switch (datum->kind) {
    case ORR_DATUM_SIGNED:
    case ORR_DATUM_UNSIGNED:
        return put_integer(encoding, datum, value);
    case ORR_DATUM_NUMBER:
        return put_number(encoding, datum, value);
    case ORR_DATUM_BOOLEAN:
    case ORR_DATUM_CHOICE:
        return put(encoding, load_integer(value, datum->size, false), 4);
    case ORR_DATUM_TEXT:
        return put_text(encoding, (const char *)value, strnlen((const char *)value, datum->size));
    case ORR_DATUM_TERM:
        return put_term(encoding, datum, value);
    case ORR_DATUM_PORT:
        return put_port(encoding, value);
    case ORR_DATUM_RECORD:
        return put_record(encoding, datum, value);
    case ORR_DATUM_ARRAY:
        return put_items(encoding, datum->item, value, datum->size / datum->item->size);
    default:
        return true;
    }
}

static bool put_list(const Encoding *encoding, const OrrDatum *datum, const unsigned char *value,
                     Span *items) {
    size_t count = load_integer(value, datum->size, false);
    size_t size = count * datum->item->size;
    if (size > items->size)
        return FAIL_INPUT(encoding->error, (OrrPlace){0},
                          "it counts %zu items, but fewer follow the struct; send them all", count);
    *items = (Span){items->data + size, items->size - size};
    return put(encoding, count, 4) &&
           (count == 0 || put_items(encoding, datum->item, items->data - size, count));
}

bool datum_encode(const Names *names, const OrrDatum *datum, const void *record, Span *items,
                  Buffer *out, OrrError *error) {
    Encoding encoding = {names, out, error};
    const unsigned char *value = (const unsigned char *)record + datum->offset;
    return (datum->kind == ORR_DATUM_LIST ? put_list(&encoding, datum, value, items)
                                          : put_value(&encoding, datum, value)) ||
           blame_member(datum, error);
}
