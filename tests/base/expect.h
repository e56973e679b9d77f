/* cmocka, with assertions on messages and on doubles that say what they found. */
#ifndef TESTS_BASE_EXPECT_H
#define TESTS_BASE_EXPECT_H

#include "testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline void expect_near(const char *what, double found, double expected, double tolerance) {
    if (found != expected && !(fabs(found - expected) <= tolerance))
        fail_msg("%s is %.17g, not %.17g within %g", what, found, expected, tolerance);
}

typedef struct TemporaryFile {
    char path[64];
} TemporaryFile;

/* The caller unlinks it. */
static inline TemporaryFile write_temporary(const char *bytes, size_t size) {
    TemporaryFile file = {"/tmp/orrery-test-XXXXXX"};
    int descriptor = mkstemp(file.path);
    assert_true(descriptor >= 0);
    assert_int_equal(write(descriptor, bytes, size), size);
    close(descriptor);
    return file;
}

#endif
