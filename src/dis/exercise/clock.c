#include "dis/exercise/clock.h"

#include <orrery/dis.h>

#include <time.h>

static const double step_seconds = 3600 / 0x1p31;

double orr_dis_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int64_t dis_steps(double time) { return fabs(time) < 1e12 ? llround(time / step_seconds) : 0; }

int64_t dis_steps_after(int64_t last, double time) {
    int64_t steps = dis_steps(time);
    return steps > last ? steps : last + 1;
}

uint32_t dis_stamp(int64_t steps, bool absolute) { return (uint32_t)steps << 1 | absolute; }

uint32_t orr_dis_timestamp(double time, bool absolute) {
    return dis_stamp(dis_steps(time), absolute);
}

double orr_dis_past_hour(uint32_t timestamp) { return (timestamp >> 1) * step_seconds; }

double orr_dis_elapsed(uint32_t from, uint32_t to) {
    return (int32_t)((to & ~1U) - (from & ~1U)) * (step_seconds / 2);
}

OrrDisClockTime orr_dis_clock_time(double time, bool absolute) {
    int64_t steps = dis_steps(time);
    return (OrrDisClockTime){(uint32_t)(steps >> 31), dis_stamp(steps, absolute)};
}

double orr_dis_clock_seconds(OrrDisClockTime time) {
    return 3600.0 * (int32_t)time.hour + orr_dis_past_hour(time.past_hour);
}
