/* Deciding which of two lists of fixes belong together. */
#ifndef MODELS_MISSION_ASSOCIATION_H
#define MODELS_MISSION_ASSOCIATION_H

#include "models/mission/kalman.h"

#define UNPAIRED UINT32_MAX

typedef struct Candidate {
    Fix fix;
    OrrIdentity identity;
    bool tentative; /* of a track: it gets only what the others leave */

    /* Two that are left over may still pair if they have the same `kin`, other than 0. Each then
     * counts with the variance that a sharp turn adds on every axis. */
    int64_t kin;
    double turn;

    bool turned;      /* it has paired in that way */
    uint32_t partner; /* in the other list, or UNPAIRED */
} Candidate;

typedef struct Candidates {
    Candidate *items;
    size_t count;
} Candidates;

/* Fills in the partners. Of all pairs within `gate` standard deviations, the likeliest is joined
 * first, then the likeliest of the rest, and so on. A friend never pairs with a hostile. */
void associate(OrrContext *sim, Candidates tracks, Candidates plots, double gate);

#endif
