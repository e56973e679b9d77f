/* Files as text. */
#ifndef SCENARIO_SOURCE_H
#define SCENARIO_SOURCE_H

#include "base/region.h"

#include <orrery/error.h>

enum { MAX_FILE_SIZE = 32 << 20 };

/* A file's bytes and then a zero, for the caller to free. NULL, with errno set, if it cannot be
 * read; EFBIG means that it is larger than MAX_FILE_SIZE. */
char *file_read(const char *path, size_t *size);

/* False, with errno set, unless all of it was written. */
bool file_write(const char *path, const void *bytes, size_t size);

/* A scenario file in UTF-8, without a byte order mark and with ordinary spaces for no-break ones.
 */
const char *source_read(Region *region, const char *path, OrrError *error);

/* The line and the column, in characters, of a position in a text. */
OrrPlace source_place(const char *file, const char *text, size_t offset);

#endif
