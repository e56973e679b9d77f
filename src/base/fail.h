/* The two commonest errors. Both are false, so that a function can return them. */
#ifndef BASE_FAIL_H
#define BASE_FAIL_H

#include <orrery/error.h>

#define FAIL_INPUT(error, place, ...)                                                              \
    (orr_error_set(error, ORR_ERROR_INPUT, place, __VA_ARGS__) && false)

static inline bool fail_memory(OrrError *error) {
    orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "out of memory");
    return false;
}

#endif
