#ifndef MODELS_MISSION_MOTION_H
#define MODELS_MISSION_MOTION_H

#include "models/mission/plan.h"

/* Refuses a speed, or 0 for the usual one, at which the motion cannot go. */
bool check_helm_speed(OrrSetup *setup, const OrrHelm *helm, const double *speed);

/* Whether the route leads to the place, but never stops there. */
bool only_passes(const OrrHelm *helm, OrrVector place, double within);

#endif
