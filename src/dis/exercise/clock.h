/* Timestamps as counts of their steps. */
#ifndef DIS_EXERCISE_CLOCK_H
#define DIS_EXERCISE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

int64_t dis_steps(double time);
uint32_t dis_stamp(int64_t steps, bool absolute);

/* The steps of `time`, or one more than `last` if that is later. */
int64_t dis_steps_after(int64_t last, double time);

/* An option's value, or its default for 0. */
static inline double dis_or(double given, double usual) { return given != 0 ? given : usual; }

#endif
