/* The component that tells the exercise of its entity's platform. */
#ifndef MODELS_DIS_ESCORT_H
#define MODELS_DIS_ESCORT_H

#include "models/dis/settings.h"

/* What the members of a group have in common. */
typedef struct Part {
    const Settings *settings;
    const Guise *guise;
    const char *marking;
    OrrDisEntityType type;
    bool counted;
    bool has_force;  /* in its guise */
    double first;    /* seconds from the start until the first member is sent... */
    double interval; /* ...and from one to the next */
} Part;

typedef struct Escort {
    const Part *part;
    OrrPlatform *platform;
    OrrLink link;
    OrrDisId id;
    bool is_due;   /* whatever the state is */
    bool is_known; /* a state has been sent */
    bool emits;    /* by the last Emission */
    OrrTime quiet_until;
    OrrHandle review;
    OrrHandle emission;
    double sent_at;
    uint32_t timestamp;
    OrrDisEntityState sent; /* without its parts */
    OrrTurret turret;
    OrrAntennas antennas;
    OrrCounter states;
    OrrCounter emissions;
} Escort;

enum { WAKE, REVIEW, PULSE, RADIATE };

/* pose.c */

/* Sets the state's place, orientation, rates and algorithm for a time. If it stands still, it keeps
 * the orientation that it has. */
void describe_motion(const Settings *settings, OrrMotion motion, double time,
                     OrrDisEntityState *state);

/* How long from `time` on, up to `most`, dead reckoning from a state of `sent_at` stays within the
 * thresholds. The motion's segment must last that long. */
double time_within_thresholds(const Thresholds *thresholds, OrrMotion motion, double time,
                              double most, const OrrDisEntityState *state, double sent_at);

/* warfare.c */
void tell_of_fire(OrrContext *sim, const Escort *escort, const OrrFire *fire);
void tell_of_detonation(OrrContext *sim, const Escort *escort, const OrrDetonation *blast);

/* Returns whether any radar is on. */
bool tell_of_emission(OrrContext *sim, Escort *escort);

#endif
