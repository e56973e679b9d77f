/* Unsigned numbers as bytes, at any alignment: `be` has the high byte first, and `le` the low one.
 * A store returns the place after what it wrote. */
#ifndef BASE_BYTE_ORDER_H
#define BASE_BYTE_ORDER_H

#include <endian.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define BIG_ENDIAN_OF(bits)                                                                        \
    static inline uint##bits##_t load_be##bits(const void *at) {                                   \
        uint##bits##_t word;                                                                       \
        memcpy(&word, at, sizeof word);                                                            \
        return be##bits##toh(word);                                                                \
    }                                                                                              \
    static inline uint8_t *store_be##bits(uint8_t *at, uint64_t number) {                          \
        uint##bits##_t word = htobe##bits((uint##bits##_t)number);                                 \
        memcpy(at, &word, sizeof word);                                                            \
        return at + sizeof word;                                                                   \
    }

BIG_ENDIAN_OF(16)
BIG_ENDIAN_OF(32)
BIG_ENDIAN_OF(64)

/* These four take any size up to 8. */

static inline uint64_t load_be(const void *at, size_t size) {
    if (size == 8) return load_be64(at);
    if (size == 4) return load_be32(at);
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) number = number << 8 | ((const uint8_t *)at)[i];
    return number;
}

static inline uint8_t *store_be(uint8_t *at, uint64_t number, size_t size) {
    if (size == 8) return store_be64(at, number);
    if (size == 4) return store_be32(at, number);
    for (size_t i = size; i > 0; i--, number >>= 8) at[i - 1] = (uint8_t)number;
    return at + size;
}

static inline uint64_t load_le(const void *at, size_t size) {
    uint64_t number = 0;
    for (size_t i = size; i > 0; i--) number = number << 8 | ((const uint8_t *)at)[i - 1];
    return number;
}

static inline uint8_t *store_le(uint8_t *at, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++, number >>= 8) at[i] = (uint8_t)number;
    return at + size;
}

#endif
