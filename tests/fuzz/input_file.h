/* For readers that take a path. */
#ifndef TESTS_FUZZ_INPUT_FILE_H
#define TESTS_FUZZ_INPUT_FILE_H

#include "target.h"

#include <sys/mman.h>
#include <unistd.h>

/* The file is in memory, and holds these bytes until the next call. */
static inline const char *as_file(const uint8_t *bytes, size_t size) {
    static int file = -1;
    static char path[32];
    if (file < 0) file = memfd_create("input", MFD_CLOEXEC);
    REQUIRE(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return path;
}

#endif
