#include "live/thrift.h"

#include <math.h>
#include <time.h>

/* A row costs one or two microseconds, from the model to the socket. */
static const double rows_a_second[] = {
    [GAIT_HELD] = 1e6, [GAIT_PACED] = 1e5, [GAIT_FLAT_OUT] = 1e4};
static const double most_rows = 2e5;
static const double shares[] = {[GAIT_HELD] = 0.5, [GAIT_PACED] = 0.1, [GAIT_FLAT_OUT] = 0.035};
static const double cost_of_component = 2e-6;

/* Slower than this, a run that goes flat out hardly feels its rows. */
static const double slow_event_rate = 3000;

static const double first_rest = 2;
static const double longest_rest = 60;

Thrift thrift_begin(double now, double components) {
    return (Thrift){now, GAIT_FLAT_OUT, .rows = most_rows, .rest = first_rest,
                    .picture = {cost_of_component * components, 2e-4}};
}

static void earn(Allowance *allowance, double time) {
    allowance->saved = fmin(allowance->saved + time, 2 * allowance->cost + 1e-3);
}

void thrift_advance(Thrift *thrift, double now, Gait gait) {
    double passed = now - thrift->now;
    thrift->now = now;
    thrift->gait = gait;
    earn(&thrift->picture, shares[gait] * passed);
    earn(&thrift->samples, shares[gait] * passed / 3);
    if (thrift->rows < 0) return;
    double most = gait == GAIT_FLAT_OUT ? rows_a_second[gait] : most_rows;
    thrift->rows = fmin(thrift->rows + rows_a_second[gait] * passed, most);
}

void thrift_forgive(Thrift *thrift) {
    thrift->rests_until = 0;
    thrift->rest = first_rest;
}

/* Starting again takes a whole picture, so a run near the limit must not do it often. */
static bool stop_streaming(Thrift *thrift) {
    thrift->rows = fmax(thrift->rows, 0);
    if (thrift->now > thrift->rests_until + longest_rest) thrift->rest = first_rest;
    thrift->rests_until = thrift->now + thrift->rest;
    thrift->rest = fmin(2 * thrift->rest, longest_rest);
    return false;
}

bool thrift_streams(Thrift *thrift, bool streaming, bool subscribed, double event_rate) {
    if (thrift->rows < 0) return stop_streaming(thrift);
    if (thrift->gait == GAIT_HELD) return true;
    if (thrift->now < thrift->rests_until) return false;
    if (thrift->gait == GAIT_PACED) return true;
    bool cheap = subscribed && event_rate < slow_event_rate;
    if (streaming) return cheap || stop_streaming(thrift);
    return cheap && thrift_affords(thrift, &thrift->picture, 0);
}

bool thrift_affords(const Thrift *thrift, const Allowance *allowance, double interval) {
    return allowance->saved >= allowance->cost && thrift->now >= allowance->done_at + interval;
}

double thrift_effort(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

void thrift_spend(Allowance *allowance, double cost, double now) {
    allowance->cost = cost;
    allowance->saved = fmax(allowance->saved - allowance->cost, -allowance->cost);
    allowance->done_at = now;
}
