/* The pace of a leg: where along its way a body of constant speed is at each moment. */
#ifndef GEO_PACE_H
#define GEO_PACE_H

#include <orrery/geo.h>

/* Metres of level travel for a whole way, at the rate that holds at this share and height. */
typedef double Stretch(const OrrSegment *segment, double share, double height);

/* Fills in the leg's pace, and returns the length of its level travel. */
double pace_fit(OrrLeg *leg, Stretch *stretch, const OrrSegment *segment);

typedef struct Progress {
    double share; /* of the way */
    double rate;  /* its derivative by the share of the time */
} Progress;

/* Clenshaw's recurrence, and its derivative beside it. */
static inline Progress pace_at(const OrrLeg *leg, double elapsed) {
    double x = 2 * elapsed - 1;
    double sum[2] = {0};
    double slope[2] = {0};
    for (int k = ORR_PACE_TERMS - 1; k > 0; k--) {
        double next_slope = 2 * x * slope[0] + (2 * sum[0] - slope[1]);
        double next_sum = 2 * x * sum[0] + (leg->pace[k] - sum[1]);
        slope[1] = slope[0];
        slope[0] = next_slope;
        sum[1] = sum[0];
        sum[0] = next_sum;
    }
    double series = leg->pace[0] + x * sum[0] - sum[1];
    double derivative = sum[0] + x * slope[0] - slope[1];
    double window = 1 - x * x;
    return (Progress){elapsed + window * series, 1 + 2 * (window * derivative - 2 * x * series)};
}

#endif
