/* A file that appears whole or not at all. It is written under another name beside its path, so
 * what was there stays until all of the new one is on the disk. A failure sets errno. */
#ifndef BASE_DRAFT_H
#define BASE_DRAFT_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct Draft {
    FILE *stream;
    const char *path;
    char name[PATH_MAX + 32]; /* empty unless it exists */
} Draft;

bool draft_begin(Draft *draft, const char *path, mode_t mode);

/* Closes the stream; false if any write to it has failed. */
bool draft_finish(Draft *draft);

/* Gives a finished draft its path. */
bool draft_publish(const Draft *draft, bool replace);

/* The last call in any case. It accepts a zeroed draft, and leaves errno alone. */
void draft_end(Draft *draft);

#endif
