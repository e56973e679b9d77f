/* A notice tells of one object, in either direction. Input logs hold notices, so this form stays.
 *
 *     a byte:   NOTICE_UPDATE or NOTICE_REMOVAL
 *     8 bytes:  the object's key
 *     texts, each with its zero:  its class, and its name, which only the first needs
 *     for each attribute:  its name and a zero, 4 bytes of length, and its value
 *
 * Numbers have their high byte first. Values are encoded as in the FOM that is exported; see
 * docs/exchange.md. Those that change with time hold for the time at which the notice arrives.
 *
 * The object of a NOTICE_SHOT is the munition, if that is ours. In place of attributes it has the
 * ids of the shooter and the target, of 8 bytes each, and a Fire or Detonation PDU. A
 * NOTICE_EMISSION, which only goes out, has an Emission PDU. */
#ifndef MODELS_EXCHANGE_NOTICE_H
#define MODELS_EXCHANGE_NOTICE_H

#include <orrery/dis.h>
#include <orrery/fom.h>
#include <orrery/geo.h>

#include <endian.h>
#include <stdint.h>
#include <string.h>

enum { NOTICE_UPDATE = 1, NOTICE_REMOVAL = 2, NOTICE_SHOT = 3, NOTICE_EMISSION = 4 };

/* In doubles. Both are a value, its rate and its acceleration. */
enum { TREND_NUMBERS = 3, MOTION_NUMBERS = 9 };

/* Takes bytes off the front. Once too many were asked for, it has failed and gives zeros. */
typedef struct Reader {
    const unsigned char *start;
    size_t size;
    size_t at;
    bool failed;
} Reader;

static inline Reader reader_of(OrrBytes bytes) { return (Reader){bytes.data, bytes.size}; }

static inline OrrBytes reader_bytes(Reader *reader, size_t size) {
    reader->failed |= size > reader->size - reader->at;
    if (reader->failed) return (OrrBytes){"", 0};
    reader->at += size;
    return (OrrBytes){reader->start + reader->at - size, size};
}

static inline uint64_t reader_integer(Reader *reader, size_t size) {
    OrrBytes bytes = reader_bytes(reader, size);
    uint64_t integer = 0;
    memcpy((unsigned char *)&integer + sizeof integer - size, bytes.data, bytes.size);
    return be64toh(integer);
}

static inline double reader_number(Reader *reader) {
    uint64_t bits = reader_integer(reader, sizeof bits);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline OrrVector reader_vector(Reader *reader) {
    OrrVector vector;
    vector.x = reader_number(reader);
    vector.y = reader_number(reader);
    vector.z = reader_number(reader);
    return vector;
}

static inline const char *reader_text(Reader *reader) {
    size_t left = reader->size - reader->at;
    return reader_bytes(reader, strnlen((const char *)reader->start + reader->at, left) + 1).data;
}

/* Returns the place after it. */
static inline unsigned char *store_integer(unsigned char *at, uint64_t integer, size_t size) {
    integer = htobe64(integer);
    memcpy(at, (unsigned char *)&integer + sizeof integer - size, size);
    return at + size;
}

static inline unsigned char *store_double(unsigned char *at, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return store_integer(at, bits, sizeof bits);
}

static inline unsigned char *store_vector(unsigned char *at, OrrVector vector) {
    return store_double(store_double(store_double(at, vector.x), vector.y), vector.z);
}

typedef struct Notice {
    uint64_t kind;
    uint64_t key;
    const char *object_class;
    const char *name;
} Notice;

static inline size_t notice_head_size(const Notice *notice) {
    return 1 + sizeof notice->key + strlen(notice->object_class) + 1 + strlen(notice->name) + 1;
}

static inline void notice_store_head(unsigned char *at, const Notice *notice) {
    at = store_integer(store_integer(at, notice->kind, 1), notice->key, sizeof notice->key);
    stpcpy(stpcpy((char *)at, notice->object_class) + 1, notice->name);
}

static inline Notice notice_read_head(Reader *reader) {
    Notice notice;
    notice.kind = reader_integer(reader, 1);
    notice.key = reader_integer(reader, sizeof notice.key);
    notice.object_class = reader_text(reader);
    notice.name = reader_text(reader);
    return notice;
}

typedef struct ShotNotice {
    uint64_t shooter;
    uint64_t target;
    OrrDisPdu pdu; /* without variable parameters */
} ShotNotice;

/* Without the head. */
enum { SHOT_NOTICE_MOST = 128 };

/* Returns the place after it. */
static inline unsigned char *notice_store_shot(unsigned char *at, const ShotNotice *shot) {
    unsigned char *pdu = store_integer(store_integer(at, shot->shooter, 8), shot->target, 8);
    size_t room = SHOT_NOTICE_MOST - (size_t)(pdu - at);
    return pdu + orr_dis_encode(&shot->pdu, pdu, room, &(OrrError){0});
}

static inline bool notice_read_shot(Reader *reader, ShotNotice *shot) {
    OrrDisSingle single;
    shot->shooter = reader_integer(reader, 8);
    shot->target = reader_integer(reader, 8);
    if (reader->failed ||
        !orr_dis_decode_first(&single, reader->start + reader->at, reader->size - reader->at))
        return false;
    shot->pdu = single.pdu;
    return shot->pdu.type == ORR_DIS_FIRE ||
           (shot->pdu.type == ORR_DIS_DETONATION && !shot->pdu.detonation.parameter_count);
}

/* False after the last. */
static inline bool notice_read_value(Reader *reader, const char **attribute, OrrBytes *value) {
    if (reader->failed || reader->at == reader->size) return false;
    *attribute = reader_text(reader);
    *value = reader_bytes(reader, reader_integer(reader, 4));
    return !reader->failed;
}

#endif
