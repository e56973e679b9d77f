#ifndef LINK_GATEWAY_WORDS_H
#define LINK_GATEWAY_WORDS_H

#include "base/byte_order.h"
#include "dis/tools/fields.h"

/* Copies numbers of `unit` bytes from the machine's order to the wire's, or back. */
static inline void swap_words(void *to, const void *from, size_t size, size_t unit) {
    for (size_t i = 0; i < size; i += unit)
        store_be((uint8_t *)to + i, dis_load((const uint8_t *)from + i, unit), unit);
}

#endif
