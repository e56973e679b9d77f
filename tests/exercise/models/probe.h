/* What a `probe` emits on the channel "probe". */
#ifndef TESTS_EXERCISE_MODELS_PROBE_H
#define TESTS_EXERCISE_MODELS_PROBE_H

#include <orrery/geo.h>

#include <stdint.h>

typedef struct Sighting {
    double time;
    OrrKinematics state;
    char name[24];
    char class_name[16];
    char side[16];
    char marking[16];
    int64_t damage;
} Sighting;

#endif
