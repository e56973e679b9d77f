/* Whole files. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stdbool.h>
#include <stdio.h>

enum { MAX_FILE_SIZE = 32 << 20 };

/* For reading. A named pipe is not waited for beyond a moment, unless something has it open for
 * writing: NULL with ENODATA means that nothing has. */
FILE *file_open(const char *path);

/* A file's bytes and then a zero, for the caller to free. NULL, with errno set, if it cannot be
 * read; EFBIG means that it is larger than MAX_FILE_SIZE, and ENODATA that it is a pipe without a
 * writer. */
char *file_read(const char *path, size_t *size);
char *file_read_up_to(const char *path, size_t limit, size_t *size);

/* False, with errno set, unless all of it was written. */
bool file_write(const char *path, const void *bytes, size_t size);

#endif
