/* Pieces of scenarios, and the answers to their queries. */
#ifndef TESTS_MISSION_SUPPORT_H
#define TESTS_MISSION_SUPPORT_H

#include "trial.h"

#include <orrery/geo.h>

#define WITH_WITNESS "models: ['" SOURCE_DIR "/tests/mission/models/witness.c']\n"

/* On the equator, a degree is this long. */
#define EQUATOR_DEGREE (ORR_EQUATORIAL_RADIUS * ORR_DEGREE)

/* Two lines, after which the entities follow. */
#define WORLD                                                                                      \
    "places: {O: {latitude: 0, longitude: 0}, E: {latitude: 0, longitude: 1 deg}, "                \
    "F: {latitude: 0, longitude: 2 deg}, N: {latitude: 1 deg, longitude: 0}}\n"                    \
    "entities:\n"

/* The number in the answer of that minute, to the six digits that a trial keeps. */
double answer(const Trial *trial, double minute, const char *component, const char *query,
              const char *name);

#endif
