/* What passes between a weapon, its munitions and a commander. */
#ifndef MODELS_MISSION_WEAPON_H
#define MODELS_MISSION_WEAPON_H

#include "models/mission/platform.h"

#include <orrery/picture.h>

/* The payload with which a munition is created. */
typedef struct Launch {
    OrrFire fire;
    double time;       /* for which the aim holds */
    OrrVector carried; /* the shooter's velocity */
    OrrPort shooter;   /* takes the OrrDetonation */
    char side[ORR_SIDE_SIZE];
} Launch;

int64_t rounds_left(const OrrWeapon *weapon);

/* Completes the row with these two, and adds it where a picture is wanted. */
void draw_shot(OrrContext *sim, const OrrShotRow *row, uint32_t target, OrrVector position);

#endif
