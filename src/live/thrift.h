/* What watching may cost. A run that waits for the wall clock has time to spare, and all its
 * changes are streamed. One that goes as fast as it can gives up only a small share of its time.
 * Times are seconds on the wall clock. */
#ifndef LIVE_THRIFT_H
#define LIVE_THRIFT_H

#include <stdbool.h>

/* For work that is done now and then: it earns a share of the time that passes. */
typedef struct Allowance {
    double cost; /* of the last time, or a guess */
    double saved;
    double done_at;
} Allowance;

typedef enum Gait { GAIT_HELD, GAIT_PACED, GAIT_FLAT_OUT } Gait;

typedef struct Thrift {
    double now;
    Gait gait;
    double rows;        /* that may still be streamed; below 0 once there were too many */
    double rests_until; /* after that */
    double rest;
    Allowance picture;
    Allowance samples;
} Thrift;

Thrift thrift_begin(double now, double components);
void thrift_advance(Thrift *thrift, double now, Gait gait);

/* Somebody has chosen another pace, so streaming gets a new chance. */
void thrift_forgive(Thrift *thrift);

/* Whether to stream from now on. `event_rate` is by the wall clock. */
bool thrift_streams(Thrift *thrift, bool streaming, bool subscribed, double event_rate);

static inline bool thrift_takes_row(Thrift *thrift) {
    return thrift->rows >= 0 && --thrift->rows >= 0;
}

bool thrift_affords(const Thrift *thrift, const Allowance *allowance, double interval);

/* The thread's processor time, by which costs are measured. By the wall clock, one stall of a busy
 * machine would be charged to the work, and stop the pictures for a minute. */
double thrift_effort(void);
void thrift_spend(Allowance *allowance, double cost, double now);

#endif
