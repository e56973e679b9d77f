#include "hla/rti/encoding.h"

#include "hla/fom/text.h"
#include "hla/rti/call.h"

#include <utf8proc.h>

void encoding_put_number(WireBuffer *value, uint64_t number) {
    uint8_t bytes[8] = {0};
    size_t padding = -value->count % 4;
    store_be32(bytes + padding, number < INT32_MAX ? (uint32_t)number : INT32_MAX);
    wire_append(value, (Span){bytes, padding + 4});
}

static void put_bytes(WireBuffer *value, Span bytes) {
    encoding_put_number(value, bytes.size);
    wire_append(value, bytes);
}

void encoding_put_handle(WireBuffer *value, uint32_t handle) {
    uint8_t bytes[4];
    store_be32(bytes, handle);
    put_bytes(value, (Span){bytes, sizeof bytes});
}

void encoding_put_time(WireBuffer *value, Time time) {
    uint8_t bytes[8];
    store_be64(bytes, time);
    put_bytes(value, (Span){bytes, time == NEVER ? 0 : sizeof bytes});
}

void encoding_put_text(WireBuffer *value, Span text) {
    encoding_put_number(value, 0);
    uint8_t *start = wire_reserve(value, 2 * text.size + 4);
    if (!start || value->failed) return;
    uint8_t *at = start;
    while (text.size) at += utf16_store(at, utf8_next(&text));
    wire_commit(value, at);
    store_be32(start - 4, (uint32_t)(at - start) / 2);
}

void encoding_begin_list(WireBuffer *value) { encoding_put_number(buffer_begin(value), 0); }

void encoding_add_element(WireBuffer *value) {
    if (!value->failed) store_be32(value->items, load_be32(value->items) + 1);
}

bool encoding_get_number(Span value, uint32_t *number) {
    *number = value.size == 4 ? load_be32(value.data) : 0;
    return value.size == 4;
}

/* The elements of an array, if its count agrees with its size. */
static bool get_elements(Span value, size_t element_size, Span *elements) {
    if (value.size < 4 || load_be32(value.data) * element_size != value.size - 4) return false;
    *elements = (Span){value.data + 4, value.size - 4};
    return true;
}

bool encoding_get_bytes(Span value, size_t bare_size, Span *bytes) {
    *bytes = value;
    return value.size == bare_size || get_elements(value, 1, bytes);
}

bool encoding_get_text(Span value, WireBuffer *text) {
    Span units;
    if (!get_elements(value, 2, &units)) return false;
    while (units.size) {
        int32_t character = utf16_next(&units);
        if (!character) return false;
        uint8_t bytes[4];
        wire_append(text, (Span){bytes, (size_t)utf8proc_encode_char(character, bytes)});
    }
    wire_append(text, (Span){(uint8_t[]){0}, 1});
    return true;
}

bool encoding_get_handles(Span value, WireBuffer *set) {
    Span elements;
    size_t size = get_elements(value, 8, &elements) ? 8 : 4;
    if (!get_elements(value, size, &elements)) return false;
    for (size_t at = size - 4; at < elements.size; at += size)
        handle_put(set, 1, load_be32(elements.data + at));
    return true;
}
