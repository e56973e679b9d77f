#include "kit.h"

#include "base/hash.h"
#include "dis/tools/fields.h"

#include <stdlib.h>
#include <unistd.h>

void need_samples(void) {
    if (access(SAMPLES, R_OK) == 0) return;
    print_message("skipped: there is no " SAMPLES "\n");
    skip();
}

void add_bytes(Bytes *bytes, const void *more, size_t size) {
    assert_true(bytes->size + size <= sizeof bytes->at);
    memcpy(bytes->at + bytes->size, more, size);
    bytes->size += size;
}

void add_number(Bytes *bytes, uint64_t number, int width) {
    while (width--) add_bytes(bytes, &(uint8_t){(uint8_t)(number >> 8 * width)}, 1);
}

void add_hex(Bytes *bytes, const char *text) {
    for (text += strspn(text, " "); *text; text += 2 + strspn(text + 2, " ")) {
        add_number(bytes, strtoul((char[]){text[0], text[1], 0}, NULL, 16), 1);
    }
}

void add_pdu(Bytes *bytes, const OrrDisPdu *pdu) {
    OrrError error;
    size_t size =
        orr_dis_encode(pdu, bytes->at + bytes->size, sizeof bytes->at - bytes->size, &error);
    if (!size) fail_msg("%s", error.message);
    bytes->size += size;
}

const Bytes *hex(const char *text) {
    static Bytes bytes;
    bytes.size = 0;
    add_hex(&bytes, text);
    return &bytes;
}

const OrrDisDatagram *decode(const uint8_t *bytes, size_t size, bool strict) {
    static OrrDisDatagram datagram;
    static uint8_t *copy;
    uint8_t *next = memcpy(malloc(size ? size : 1), bytes, size);
    free(copy);
    copy = next;
    datagram.strict = strict;
    bool sound = orr_dis_decode(&datagram, copy, size);
    assert_int_equal(sound, !datagram.damaged);
    return &datagram;
}

static OrrDisScribe *scribe(void) {
    static OrrDisScribe *kept;
    if (!kept) kept = orr_dis_scribe_create(NULL, &(OrrError){0});
    return kept;
}

const char *json_text(const OrrDisPdu *pdu) { return orr_dis_to_json(scribe(), pdu, NULL, NULL); }

const OrrDisPdu *from_json(const char *text, OrrError *error) {
    return orr_dis_from_json(scribe(), text, strlen(text), (OrrPlace){"lines", 7}, error);
}

void assert_round_trip(const OrrDisPdu *pdu, const uint8_t *bytes, size_t size) {
    static Bytes again;
    OrrError error;
    const OrrDisPdu *ways[] = {pdu, from_json(json_text(pdu), &error)};
    if (!ways[1]) fail_msg("%s in %s", error.message, json_text(pdu));
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        again.size = 0;
        add_pdu(&again, ways[i]);
        assert_int_equal(again.size, size);
        assert_memory_equal(again.at, bytes, size);
    }
}

uint64_t draw(uint64_t *seed) { return hash_word(*seed += 0x9e3779b97f4a7c15U); }

/* Small numbers and the types of records select among layouts, so they come often. */
static uint64_t random_bits(uint64_t *seed, const DisField *field) {
    static const uint32_t types[] = {
        3500,      3501,     3502,       4000,       4001,       4500,     5500,
        5501,      0xa0000,  0xa000000,  0xc0000,    0xc000000,  0x10000,  0xd0000,
        0xd000000, 0x100000, 0x10000000, 0x300000,   0x30000000, 0x500000, 0x50000000,
        0x5000000, 0x100,    0x103,      0x60000000, 0x70000000};
    if (strcmp(field->name, "record_bits") == 0) return draw(seed) % 100;
    if (strcmp(field->name, "records") == 0 || strncmp(field->name, "wire", 4) == 0) {
        return draw(seed) % 3;
    }
    if (strcmp(field->name, "type") == 0 && field->layout->size == 4 && draw(seed) % 8) {
        return types[draw(seed) % COUNT_OF(types)];
    }
    return draw(seed) % 2 ? draw(seed) % 10 : draw(seed);
}

typedef struct Filler {
    uint64_t *seed;
    const OrrDisPdu *pdu;
    Region *lists;
} Filler;

static bool is_counter(const DisLayout *layout, const DisField *field) {
    for (size_t i = 0; i < layout->field_count; i++) {
        if (layout->fields[i].counter == field) return true;
    }
    return false;
}

static void fill_record(const Filler *filler, const DisLayout *layout, uint8_t *record);

static void fill_field(const Filler *filler, const DisField *field, uint8_t *record) {
    size_t size = field->layout->size;
    uint8_t *items = record + field->offset;
    if (field->shape == DIS_LIST || field->shape == DIS_BYTES) {
        memcpy(items, &record, sizeof record); /* a list without a pointer counts as empty */
        size_t count = dis_items(field, filler->pdu, record).count;
        items = region_allocate(filler->lists, count * size + 1);
        memcpy(record + field->offset, &items, sizeof items);
    }
    size_t count = dis_items(field, filler->pdu, record).count;
    for (size_t i = 0; i < count; i++) {
        if (field->layout->kind == DIS_RECORD) {
            fill_record(filler, field->layout, items + i * size);
        } else {
            dis_store(items + i * size, size, random_bits(filler->seed, field));
        }
    }
}

static void fill_record(const Filler *filler, const DisLayout *layout, uint8_t *record) {
    for (size_t i = 0; i < layout->field_count; i++) {
        const DisField *field = &layout->fields[i];
        if (!dis_is_present(field, filler->pdu, record)) continue;
        if (is_counter(layout, field)) {
            uint64_t range = strcmp(field->name, "bits") == 0 ? 200 : 4;
            dis_store(record + field->offset, field->layout->size, draw(filler->seed) % range);
        } else if (strcmp(field->name, "length_error") != 0) {
            fill_field(filler, field, record);
        }
    }
}

OrrDisPdu random_pdu(uint64_t *seed, int type, int version, Region *lists) {
    OrrDisPdu pdu = orr_dis_pdu(&(OrrDisSimulation){.version = (uint8_t)version}, type, 0);
    pdu.exercise = (uint8_t)draw(seed);
    pdu.timestamp = (uint32_t)draw(seed);
    pdu.status = (uint8_t)draw(seed);
    pdu.header_padding = (uint8_t)draw(seed);
    fill_record(&(Filler){seed, &pdu, lists}, dis_bodies[type], (uint8_t *)&pdu.entity_state);
    return pdu;
}

/* Both formats are written big-endian, as a reader has to take either order. */
void film_begin(Film *film, int link, bool next_generation) {
    Bytes *file = &film->file;
    film->next_generation = next_generation;
    file->size = 0;
    if (next_generation) {
        add_hex(file, "0a0d0d0a 0000001c 1a2b3c4d 00010000 ffffffffffffffff 0000001c");
        add_hex(file, "00000001 00000014");
        add_number(file, (uint64_t)link << 16, 4);
        add_hex(file, "00040000 00000014");
    } else {
        add_hex(file, "a1b2c3d4 00020004 00000000 00000000 00040000");
        add_number(file, (uint64_t)link, 4);
    }
}

void film_add(Film *film, double time, const char *link_header, const Bytes *packet,
              size_t missing) {
    Bytes *file = &film->file;
    const Bytes *header = hex(link_header);
    size_t size = header->size + packet->size - missing;
    size_t padding = film->next_generation ? -size % 4 : 0;
    uint64_t microseconds = (uint64_t)llround(time * 1e6);
    if (film->next_generation) {
        add_number(file, 6, 4);
        add_number(file, 32 + size + padding, 4);
        add_number(file, 0, 4);
        add_number(file, microseconds, 8);
    } else {
        add_number(file, microseconds / 1000000, 4);
        add_number(file, microseconds % 1000000, 4);
    }
    add_number(file, size, 4);
    add_number(file, size + missing, 4);
    add_bytes(file, header->at, header->size);
    add_bytes(file, packet->at, packet->size - missing);
    add_number(file, 0, (int)padding);
    if (film->next_generation) add_number(file, 32 + size + padding, 4);
}

const Bytes *udp_of(const Bytes *payload, int port) {
    static Bytes udp;
    udp.size = 0;
    add_number(&udp, 4000, 2);
    add_number(&udp, (uint64_t)port, 2);
    add_number(&udp, (8 + payload->size) << 16, 4);
    add_bytes(&udp, payload->at, payload->size);
    return &udp;
}

const Bytes *ip_of(int version, const Bytes *udp, int identifier, size_t offset, size_t size) {
    static Bytes ip;
    ip.size = 0;
    bool more = offset + size < udp->size;
    if (version == 4) {
        add_number(&ip, 0x46000000 + 24 + size, 4);
        add_number(&ip, (uint64_t)identifier, 2);
        add_number(&ip, offset / 8 + (more ? 0x2000 : 0), 2);
        add_hex(&ip, "4011 0000 0a000001 0a000002 01010100"); /* with four bytes of options */
    } else {
        bool fragment = more || offset;
        add_hex(&ip, "60000000");
        add_number(&ip, size + (fragment ? 16 : 8), 2);
        add_hex(&ip, "0040 fd000000000000000000000000000001 fd000000000000000000000000000002");
        add_hex(&ip, fragment ? "2c00 010400000000 1100" : "1100 010400000000"); /* hop by hop */
        if (fragment) add_number(&ip, (offset + more) << 32 | (uint64_t)identifier, 6);
    }
    add_bytes(&ip, udp->at + offset, size);
    return &ip;
}
