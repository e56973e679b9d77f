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

/* How a munition flies, and how near it must come. */
typedef struct Flying {
    double speed;
    double radius;
    bool falls;
    double steering;
} Flying;

/* A munition's struct begins with it. */
static inline Flying flying_of(const void *munition) { return *(const Flying *)munition; }

typedef struct Fall {
    OrrSegment segment; /* down to the target's level */
    double miss;        /* INFINITY if it never gets there */
} Fall;

/* A bomb's path, without drag, as near to a steady target as its steering can take it. */
Fall plan_fall(const Flying *flying, OrrKinematics from, OrrKinematics target, double now);

/* A target keeps to the earth's curve rather than to a line. */
OrrGeodetic place_ahead(OrrKinematics target, double time, double floor);

int64_t rounds_left(const OrrWeapon *weapon);

/* When it will have reloaded. */
OrrTime ready_time(const OrrWeapon *weapon);

/* Completes the row with these two, and adds it where a picture is wanted. */
void draw_shot(OrrContext *sim, const OrrShotRow *row, uint64_t target, OrrVector position);

#endif
