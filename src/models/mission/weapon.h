/* What passes between a weapon, its munitions and a commander. */
#ifndef MODELS_MISSION_WEAPON_H
#define MODELS_MISSION_WEAPON_H

#include "models/mission/platform.h"

#include <orrery/picture.h>

/* Where the shooter takes its target to be. */
typedef struct Aim {
    OrrKinematics state;
    double time;  /* for which that holds */
    double floor; /* the least altitude that is believed */
} Aim;

/* The payload with which a munition is created. */
typedef struct Launch {
    OrrFire fire;
    Aim aim;
    OrrIdentity identity; /* of the track */
    OrrVector carried;    /* the shooter's velocity */
    OrrPort shooter;      /* takes the OrrDetonation */
    char side[ORR_SIDE_SIZE];
} Launch;

/* A munition's first events. The second takes an Aim. */
enum { LAUNCH, CORRECT };

int64_t rounds_left(const OrrWeapon *weapon);

/* When it will have reloaded. */
OrrTime ready_time(const OrrWeapon *weapon);

/* Completes the row with these two, and adds it where a picture is wanted. */
void draw_shot(OrrContext *sim, const OrrShotRow *row, uint64_t target, OrrVector position);

#endif
