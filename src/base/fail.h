/* The commonest errors. All are false, so that a function can return them. */
#ifndef BASE_FAIL_H
#define BASE_FAIL_H

#include <orrery/error.h>

#define FAIL_INPUT(error, place, ...)                                                              \
    (orr_error_set(error, ORR_ERROR_INPUT, place, __VA_ARGS__) && false)

static inline bool fail_memory(OrrError *error) {
    orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "out of memory");
    return false;
}

/* For a file that is in the way of a new one. */
static inline bool fail_exists(OrrError *error, const char *path, bool can_replace) {
    return FAIL_INPUT(error, (OrrPlace){path}, "it exists already; choose another name, or %s",
                      can_replace ? "add --replace" : "move it away");
}

/* Puts "SUBJECT: " before the message of an error in the input. */
static inline bool fail_within(OrrError *error, const char *subject) {
    OrrPlace place = {error->file, error->line, error->column};
    return error->kind == ORR_ERROR_INPUT &&
           FAIL_INPUT(error, place, "%s: %s", subject, error->message);
}

#endif
