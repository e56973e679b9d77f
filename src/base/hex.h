#ifndef BASE_HEX_H
#define BASE_HEX_H

#include <stddef.h>

/* Two lower-case digits for each byte, and then a zero. */
static inline void hex_write(char *text, const void *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    for (const unsigned char *byte = bytes; size > 0; size--, byte++) {
        *text++ = digits[*byte >> 4];
        *text++ = digits[*byte & 15];
    }
    *text = 0;
}

#endif
