/* The wall clock that never steps back. It paces and steers, and never reaches a digest. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND, WALL_SECOND = 1000 * MILLISECOND };

/* In nanoseconds. */
static inline int64_t wall_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * WALL_SECOND + now.tv_nsec;
}

static inline double wall_seconds(void) { return (double)wall_clock() * 1e-9; }

/* A reading of wall_clock, for the calls that wait on CLOCK_MONOTONIC. */
static inline struct timespec wall_deadline(int64_t time) {
    return (struct timespec){time / WALL_SECOND, time % WALL_SECOND};
}

static inline struct timespec wall_deadline_in(double seconds) {
    return wall_deadline(wall_clock() + (int64_t)(seconds * WALL_SECOND));
}

#endif
