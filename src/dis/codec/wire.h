/* What decoding and encoding share: the table of types, and numbers on the wire. */
#ifndef DIS_CODEC_WIRE_H
#define DIS_CODEC_WIRE_H

#include "base/byte_order.h"
#include "dis/codec/terms.h"

#include <string.h>

/* Where the header keeps them. */
enum { DIS_TYPE_AT = 2, DIS_FAMILY_AT = 3, DIS_LENGTH_AT = 8 };

typedef struct DisReader DisReader;
typedef struct DisWriter DisWriter;
typedef bool DisRead(DisReader *wire, void *record);
typedef bool DisWrite(DisWriter *wire, const void *record);

/* All zero for a type without a layout. */
typedef struct DisType {
    const char *name;
    uint8_t family;
    const char *member; /* of OrrDisPdu */
    DisRead *read;
    DisWrite *write;
} DisType;

extern const DisType dis_types[UINT8_MAX + 1];

/* The arguments of ORR_DIS_LENGTH. */
typedef struct DisFrame {
    size_t bits;
    size_t uncounted;
    size_t alignment;
} DisFrame;

/* The bytes from `size` to the next multiple of a power of two. */
static inline size_t dis_gap(size_t size, size_t alignment) { return -size & (alignment - 1); }

static inline int dis_words(size_t size) { return size / 4 > UINT8_MAX ? 0 : (int)(size / 4); }

/* Values are moved as bits, so that a NaN keeps its own. */
#define DIS_NUMBER(type, Bits, swap)                                                               \
    static inline void get_##type(const uint8_t *at, type *value) {                                \
        Bits bits;                                                                                 \
        memcpy(&bits, at, sizeof bits);                                                            \
        bits = swap(bits);                                                                         \
        memcpy(value, &bits, sizeof bits);                                                         \
    }                                                                                              \
    static inline void put_##type(uint8_t *at, const type *value) {                                \
        Bits bits;                                                                                 \
        memcpy(&bits, value, sizeof bits);                                                         \
        bits = swap(bits);                                                                         \
        memcpy(at, &bits, sizeof bits);                                                            \
    }

DIS_NUMBER(char, uint8_t, (uint8_t))
DIS_NUMBER(uint8_t, uint8_t, (uint8_t))
DIS_NUMBER(int8_t, uint8_t, (uint8_t))
DIS_NUMBER(uint16_t, uint16_t, be16toh)
DIS_NUMBER(int16_t, uint16_t, be16toh)
DIS_NUMBER(uint32_t, uint32_t, be32toh)
DIS_NUMBER(int32_t, uint32_t, be32toh)
DIS_NUMBER(float, uint32_t, be32toh)
DIS_NUMBER(uint64_t, uint64_t, be64toh)
DIS_NUMBER(double, uint64_t, be64toh)

static inline void get_bytes(const uint8_t *at, void *to, size_t size) { memcpy(to, at, size); }
static inline void put_bytes(uint8_t *at, const void *from, size_t size) { memcpy(at, from, size); }

static inline bool dis_all_zero(const uint8_t *at, size_t size) {
    return !size || (!at[0] && memcmp(at, at + 1, size - 1) == 0);
}

#endif
