/* The examples, which the build embeds so that `orrery new` works wherever the program lies. */
#ifndef CLI_EXAMPLES_H
#define CLI_EXAMPLES_H

#include <stddef.h>

typedef struct ExampleFile {
    const char *example; /* "" for the starter; NULL ends the table */
    const char *path;    /* in the example's folder; NULL for its main file */
    const char *bytes;
    size_t size;
} ExampleFile;

extern const ExampleFile example_files[];

#endif
