#ifndef SYNC_CLOCK_H
#define SYNC_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND };

/* Wall time in nanoseconds. It steers the engines, and never reaches a result's digest. */
static inline int64_t wall_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

#endif
