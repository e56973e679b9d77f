#include "dis/tools/pcapng.h"

#include "base/byte_order.h"
#include "dis/codec/wire.h"

#include <pcap/dlt.h>
#include <stdlib.h>

enum { INTERFACE = 1, OLD_PACKET = 2, SIMPLE_PACKET = 3, PACKET = 6, SECTION = 0x0a0d0d0a };
enum { RESOLUTION = 9, EPOCH = 14 };
enum { BYTE_ORDER_MARK = 0x1a2b3c4d, LINK_TYPE_RAW = 101, LARGEST_BLOCK = 16 << 20 };

/* A block is its type, its length, a body, and its length again. */
enum { WORD = 4, HEAD = 8, SMALLEST_BLOCK = 12 };

/* Where the fixed part of each body ends. */
enum { SECTION_SIZE = 16, INTERFACE_SIZE = 8, PACKET_SIZE = 20 };

static bool fail(DisPcapng *reader, const char *fault) {
    reader->fault = fault;
    return false;
}

static uint64_t number_at(const DisPcapng *reader, const uint8_t *at, size_t size) {
    return reader->big_endian ? load_be(at, size) : load_le(at, size);
}

static uint64_t field(const DisPcapng *reader, size_t offset, size_t size) {
    return number_at(reader, reader->body.items + offset, size);
}

static bool fail_to_read(DisPcapng *reader, FILE *file) {
    return fail(reader, ferror(file) ? "reading it failed" : "truncated in the middle of a block");
}

/* A section's length can be read only after the word behind it, which tells the byte order. */
static bool read_block(DisPcapng *reader, FILE *file) {
    uint8_t start[SMALLEST_BLOCK];
    size_t size = fread(start, 1, sizeof start, file);
    if (!size && !ferror(file)) return false;
    if (size < sizeof start) return fail_to_read(reader, file);
    reader->type = (uint32_t)number_at(reader, start, WORD);
    if (reader->type == SECTION) {
        reader->big_endian = start[HEAD] == BYTE_ORDER_MARK >> 24;
        reader->begun = number_at(reader, start + HEAD, WORD) == BYTE_ORDER_MARK;
    }
    if (!reader->begun) return fail(reader, "unknown file format");
    size_t length = number_at(reader, start + WORD, WORD);
    if (length < SMALLEST_BLOCK || length > LARGEST_BLOCK || length % WORD) {
        return fail(reader, "a block has an impossible length");
    }
    reader->body.count = 0;
    if (!ARRAY_RESERVE(&reader->body, length - HEAD)) return fail(reader, "out of memory");
    memcpy(reader->body.items, start + HEAD, WORD);
    size = length - SMALLEST_BLOCK;
    if (fread(reader->body.items + WORD, 1, size, file) < size) return fail_to_read(reader, file);
    reader->body.count = size;
    return field(reader, size, WORD) == length || fail(reader, "a block's two lengths differ");
}

static bool holds(DisPcapng *reader, size_t size) {
    return reader->body.count >= size || fail(reader, "a block is too short for its content");
}

static bool take_section(DisPcapng *reader) {
    reader->interfaces.count = 0;
    return holds(reader, SECTION_SIZE) &&
           (field(reader, WORD, 2) == 1 || fail(reader, "its version of pcapng is not 1"));
}

/* A power of ten, or with the top bit of two; 0 if that is too large. */
static uint64_t ticks_of(uint8_t resolution) {
    uint64_t base = resolution > INT8_MAX ? 2 : 10;
    uint64_t ticks = 1;
    for (int i = 0; i < (resolution & INT8_MAX); i++) {
        if (__builtin_mul_overflow(ticks, base, &ticks)) return 0;
    }
    return ticks;
}

static bool take_interface(DisPcapng *reader) {
    if (!holds(reader, INTERFACE_SIZE)) return false;
    DisInterface interface = {.link = (int)field(reader, 0, 2), .ticks = ticks_of(6)};
    if (interface.link == LINK_TYPE_RAW) interface.link = DLT_RAW;
    for (size_t at = INTERFACE_SIZE; at < reader->body.count && field(reader, at, 2);) {
        uint64_t option = field(reader, at, 2);
        size_t size = field(reader, at + 2, 2);
        at += WORD;
        if (!holds(reader, at + size)) return false;
        if (option == RESOLUTION && size == 1) interface.ticks = ticks_of(reader->body.items[at]);
        if (option == EPOCH && size == 8) interface.epoch = (double)(int64_t)field(reader, at, 8);
        at += size + dis_gap(size, WORD);
    }
    if (!interface.ticks) return fail(reader, "an interface's unit of time is too small");
    if (!ARRAY_RESERVE(&reader->interfaces, 1)) return fail(reader, "out of memory");
    reader->interfaces.items[reader->interfaces.count++] = interface;
    return true;
}

static bool take_packet(DisPcapng *reader, DisCapturedFrame *frame) {
    bool simple = reader->type == SIMPLE_PACKET;
    size_t start = simple ? WORD : PACKET_SIZE;
    if (!holds(reader, start)) return false;
    size_t index = simple ? 0 : field(reader, 0, reader->type == OLD_PACKET ? 2 : WORD);
    if (index >= reader->interfaces.count) return fail(reader, "its interface is not described");
    const DisInterface *interface = &reader->interfaces.items[index];
    frame->link = interface->link;
    frame->bytes = reader->body.items + start;
    if (simple) {
        size_t sent = field(reader, 0, WORD);
        frame->size = sent < reader->body.count - start ? sent : reader->body.count - start;
        return true;
    }
    uint64_t ticks = field(reader, 4, WORD) << 32 | field(reader, 8, WORD);
    uint64_t seconds = ticks / interface->ticks;
    frame->time = interface->epoch + (double)seconds +
                  (double)(ticks % interface->ticks) / (double)interface->ticks;
    frame->size = field(reader, 12, WORD);
    return holds(reader, start + frame->size);
}

bool dis_pcapng_begin(DisPcapng *reader, FILE *file) {
    return read_block(reader, file) && take_section(reader);
}

bool dis_pcapng_next(DisPcapng *reader, FILE *file, DisCapturedFrame *frame) {
    while (read_block(reader, file)) {
        uint32_t type = reader->type;
        if (type == PACKET || type == SIMPLE_PACKET || type == OLD_PACKET) {
            return take_packet(reader, frame);
        }
        if (type == SECTION && !take_section(reader)) return false;
        if (type == INTERFACE && !take_interface(reader)) return false;
    }
    return false;
}

void dis_pcapng_free(DisPcapng *reader) {
    free(reader->body.items);
    free(reader->interfaces.items);
}
