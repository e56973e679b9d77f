/* The encodings in which text files are saved. */
#ifndef BASE_UNICODE_H
#define BASE_UNICODE_H

#include <orrery/error.h>

#include <stdbool.h>
#include <stddef.h>

/* Whether the bytes start with UTF-16's byte order mark. */
bool is_utf16(const char *bytes, size_t size);

/* The length of UTF-8's byte order mark if the bytes start with it, else 0. */
size_t utf8_mark_length(const char *bytes, size_t size);

/* Turns a file's bytes into UTF-8 if they are UTF-16, and takes off the byte order mark. They come
 * from malloc, are followed by a zero, and may move. */
bool unicode_narrow(char **text, size_t *size, const char *path, OrrError *error);

#endif
