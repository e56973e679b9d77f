#ifndef BASE_LEAST_H
#define BASE_LEAST_H

#include <stdint.h>

static inline int64_t least_of(int64_t first, int64_t second) {
    return first < second ? first : second;
}

#endif
