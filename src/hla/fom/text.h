/* Single characters of UTF-8 and of UTF-16 with the high byte first. What is invalid is U+FFFD. */
#ifndef HLA_FOM_TEXT_H
#define HLA_FOM_TEXT_H

#include "hla/wire/protobuf.h"

/* These take a character off a text that has at least one byte, or two. */
int32_t utf8_next(Span *rest);
int32_t utf16_next(Span *rest);

/* Returns how many bytes it took. */
size_t utf16_store(uint8_t at[4], int32_t character);

#endif
