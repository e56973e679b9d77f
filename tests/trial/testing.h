/* cmocka, and what the tests of every folder may use. */
#ifndef TESTS_TRIAL_TESTING_H
#define TESTS_TRIAL_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Which sanitizer the build has. A long test may do less under one that would see nothing new. */
#if defined(__SANITIZE_THREAD__)
enum { SANITIZED = true, THREADS_SANITIZED = true };
#elif defined(__SANITIZE_ADDRESS__)
enum { SANITIZED = true, THREADS_SANITIZED = false };
#else
enum { SANITIZED = false, THREADS_SANITIZED = false };
#endif

void assert_holds(const char *text, const char *words);

/* Writes a file, and makes the first folder of a relative path if need be. Returns the path. */
const char *put_file(const char *path, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* These three return 0 on success, as cmocka's set-ups and tear-downs do. */

/* Makes a folder of the build's into the working one. Its name is NAME-XXXXXX, and `*state` holds
 * its path. */
int enter_new_folder(void **state, const char *name);

/* Leaves that folder, and removes it. */
int leave_new_folder(void **state);

int remove_tree(const char *path);

#endif
