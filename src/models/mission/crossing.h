/* How long two bodies surely stay within a range of each other, or beyond it. */
#ifndef MODELS_MISSION_CROSSING_H
#define MODELS_MISSION_CROSSING_H

#include <orrery/proxy.h>

typedef struct Outlook {
    bool inside;
    double steady; /* for so many seconds at least; may be 0 or INFINITY */
} Outlook;

Outlook foresee_crossing(OrrMotion first, OrrMotion second, double time, double range);

#endif
