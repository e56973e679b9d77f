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

/* -1 for what is no hexadecimal digit, of either case. */
static inline int hex_value(char digit) {
    if (digit >= '0' && digit <= '9') return digit - '0';
    if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
    return digit >= 'A' && digit <= 'F' ? digit - 'A' + 10 : -1;
}

#endif
