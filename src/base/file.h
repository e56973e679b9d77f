/* Whole files. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_FILE_SIZE = 32 << 20 };

/* A file's bytes and then a zero, for the caller to free. NULL, with errno set, if it cannot be
 * read; EFBIG means that it is larger than MAX_FILE_SIZE, and ENODATA that it is a pipe without a
 * writer. */
char *file_read(const char *path, size_t *size);
char *file_read_up_to(const char *path, size_t limit, size_t *size);

/* False, with errno set, unless all of it was written. */
bool file_write(const char *path, const void *bytes, size_t size);

#endif
