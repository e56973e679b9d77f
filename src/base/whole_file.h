/* A file that appears whole or not at all. It is written under another name beside its path, so
 * what was there stays until all of the new one is on the disk. A failure sets errno. */
#ifndef BASE_WHOLE_FILE_H
#define BASE_WHOLE_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct WholeFile {
    FILE *stream;
    const char *path;
    char name[PATH_MAX + 32]; /* empty unless it exists */
} WholeFile;

bool whole_file_begin(WholeFile *draft, const char *path, mode_t mode);

/* Closes the stream; false if any write to it has failed. */
bool whole_file_finish(WholeFile *draft);

/* Gives a finished draft its path. */
bool whole_file_publish(const WholeFile *draft, bool replace);

/* The last call in any case. It accepts a zeroed draft, and leaves errno alone. */
void whole_file_end(WholeFile *draft);

#endif
