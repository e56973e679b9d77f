/* Big-endian numbers of 1, 2, 4 or 8 bytes. */
#ifndef LINK_GATEWAY_WORDS_H
#define LINK_GATEWAY_WORDS_H

#include "dis/tools/fields.h"

#include <endian.h>

static inline uint64_t load_number(const void *at, size_t size) {
    return be64toh(htole64(dis_load(at, size))) >> (64 - 8 * size);
}

/* Returns the place after it. */
static inline uint8_t *store_number(uint8_t *at, uint64_t number, size_t size) {
    dis_store(at, size, le64toh(htobe64(number << (64 - 8 * size))));
    return at + size;
}

/* Copies numbers of `unit` bytes from the machine's order to the wire's, or back. */
static inline void swap_words(void *to, const void *from, size_t size, size_t unit) {
    for (size_t i = 0; i < size; i += unit)
        store_number((uint8_t *)to + i, dis_load((const uint8_t *)from + i, unit), unit);
}

#endif
