/* Deciding which of two lists of fixes belong together. */
#ifndef MODELS_MISSION_ASSOCIATION_H
#define MODELS_MISSION_ASSOCIATION_H

#include "models/mission/kalman.h"

#define UNPAIRED UINT32_MAX

typedef struct Candidate {
    Fix fix;
    bool tentative;   /* of a track: it gets only what the others leave */
    uint32_t partner; /* in the other list, or UNPAIRED */
} Candidate;

typedef struct Candidates {
    Candidate *items;
    size_t count;
} Candidates;

/* Fills in the partners. Of all pairs within `gate` standard deviations, the likeliest is joined
 * first, then the likeliest of the rest, and so on. */
void associate(OrrContext *sim, Candidates tracks, Candidates plots, double gate);

#endif
