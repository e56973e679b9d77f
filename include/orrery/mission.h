/* Ships, aircraft, sensors and weapons on the globe. The components of an entity meet at its
 * platform, and so can your own: a sensor tells the platform's `scans`, and whatever wants tracks
 * listens to its `pictures`.
 *
 *     .companion = &orr_platform_type,
 *
 *     in `prepare`:  self->link = orr_sibling_of_type(setup, &orr_platform_type);
 *     in `start`:    self->platform = orr_platform(sim, &self->link);
 *                    orr_listen(sim, &self->platform->scans, ORR_LISTENER(take_scan), self);
 *
 * Positions and velocities are geocentric, and times that are not an OrrTime are in seconds. */
#ifndef ORRERY_MISSION_H
#define ORRERY_MISSION_H

#include <orrery/proxy.h>

ORR_API const OrrComponentType orr_platform_type;
ORR_API const OrrComponentType orr_motion_type;
ORR_API const OrrComponentType orr_radar_type;
ORR_API const OrrComponentType orr_tracker_type;
ORR_API const OrrComponentType orr_datalink_type;
ORR_API const OrrComponentType orr_fusion_type;
ORR_API const OrrComponentType orr_weapon_type;
ORR_API const OrrComponentType orr_munition_type;
ORR_API const OrrComponentType orr_commander_type;
ORR_API const OrrComponentType orr_hold_type;

/* News within an entity */

typedef void OrrListener(OrrContext *sim, void *self, const void *news);

#define ORR_LISTENER(function) ORR_AS(OrrListener, function)

typedef struct OrrAudience {
    struct OrrSeat *first;
} OrrAudience;

/* Listeners are called at once, in the order in which they came, each as its own component. */
ORR_API void orr_listen(OrrContext *sim, OrrAudience *audience, OrrListener *listener, void *self);
ORR_API void orr_inform(OrrContext *sim, const OrrAudience *audience, const void *news);

/* Sensing */

/* In place of an object's id: a false alarm, or clutter. */
#define ORR_NO_TARGET ((uint64_t)UINT32_MAX)

/* By sides: the same, another, or none. A wreck is neutral. */
typedef enum OrrIdentity { ORR_UNKNOWN, ORR_FRIEND, ORR_HOSTILE, ORR_NEUTRAL } OrrIdentity;

/* What was really there. It serves metrics and pictures; no decision may rest on it. */
typedef struct OrrTruth {
    OrrKinematics state;
    uint64_t target; /* an object's id, or ORR_NO_TARGET */
} OrrTruth;

typedef struct OrrDetection {
    OrrVector direction; /* a unit vector from the sensor */
    double range;
    double range_rate;
    OrrIdentity identity;
    OrrTruth truth;
    double cross_section; /* also the truth */
} OrrDetection;

/* Standard deviations. The angle's is that of each of two perpendicular directions. */
typedef struct OrrSensorErrors {
    double range;
    double range_rate;
    double angle;
} OrrSensorErrors;

/* One look all round, at the present time. */
typedef struct OrrScan {
    OrrKinematics sensor;
    OrrSensorErrors errors;
    OrrTime period;
    bool last; /* the sensor now sleeps until something comes into range */
    size_t count;
    const OrrDetection *detections;
} OrrScan;

/* Tracking */

/* Over position and then velocity. */
typedef struct OrrCovariance {
    double at[6][6];
} OrrCovariance;

/* It holds no pointer, so it can be sent to another entity. */
typedef struct OrrTrack {
    int64_t number; /* unique in the component that keeps it */
    OrrTime time;   /* of its latest detection, at which all of the below holds */
    OrrIdentity identity;
    OrrKinematics estimate;
    OrrTruth truth;
    double drift; /* how fast the variance of its velocity grows, in m^2/s^3; more in a turn */
    OrrCovariance covariance;

    /* The part of that which other trackers' errors may have in common with it, as it comes from
     * the target's manoeuvres. It is kept only in an entity with `fusion`. */
    OrrCovariance shared;
} OrrTrack;

/* The confirmed tracks, by rising number. It is valid until the next one. */
typedef struct OrrTracks {
    size_t count;
    const OrrTrack *const *tracks;
} OrrTracks;

static inline OrrVector orr_track_position(const OrrContext *sim, const OrrTrack *track) {
    double age = orr_to_seconds(sim, orr_now(sim) - track->time);
    return orr_plus(track->estimate.position, orr_times(track->estimate.velocity, age));
}

/* The squared error against a true state, in units of the covariance (NEES): 6 on average if the
 * covariance is right. */
ORR_API double orr_normalized_error(const OrrTrack *track, OrrKinematics truth);

/* Fighting */

/* As DIS numbers them. */
typedef enum OrrDamage { ORR_INTACT, ORR_SLIGHT, ORR_MODERATE, ORR_DESTROYED } OrrDamage;

/* A munition has left a weapon. */
typedef struct OrrFire {
    uint32_t shooter; /* entities */
    uint32_t munition;
    int64_t shot; /* from 1, over all weapons of the platform */
    int64_t track;
    OrrVector from;
    OrrKinematics aim; /* the track's estimate for the present time */
    uint64_t target;   /* the truth */
} OrrFire;

/* A munition has gone off. It comes, after the proxy delay, to the shooter and to the `owner` port
 * of each object that it hit. Only an object with an `endurance` above 0 can be hit. */
typedef struct OrrDetonation {
    uint32_t shooter; /* entities */
    uint32_t munition;
    int64_t shot;
    int64_t track;
    OrrVector position;
    double damage; /* to each; 0 if it ended without going off */
    int64_t hits;
    int64_t exposed; /* to it, within its radius, whether hit or not */
    uint64_t target; /* the id of what is hit; for the shooter, a victim or else what it aimed at */
} OrrDetonation;

/* Platforms */

enum { ORR_SIDE_SIZE = 32 };

/* What every class has in a model with platforms. */
typedef struct OrrPlatformAttributes {
    const OrrClassAttribute *side;          /* text */
    const OrrClassAttribute *damage;        /* integer: an OrrDamage */
    const OrrClassAttribute *endurance;     /* number */
    const OrrClassAttribute *cross_section; /* number, in m^2 */
    const OrrClassAttribute *height;        /* number, in m */
} OrrPlatformAttributes;

/* For `prepare`: adds them, unless they are there. NULL once it has refused the model. */
ORR_API const OrrPlatformAttributes *orr_platform_attributes(OrrSetup *setup);

/* Only the functions below change it. */
typedef struct OrrPlatform {
    OrrProxies *proxies;
    double height;
    OrrAudience scans;       /* OrrScan, from any sensor */
    OrrAudience own_tracks;  /* OrrTracks, from the tracker */
    OrrAudience pictures;    /* OrrTracks, from `fusion` if there is one, or else the tracker */
    OrrAudience moves;       /* no news: the motion has changed */
    OrrAudience damages;     /* no news: the state of damage has changed */
    OrrAudience fires;       /* OrrFire */
    OrrAudience detonations; /* OrrDetonation, of its own munitions */
    OrrDamage damage;
    char side[ORR_SIDE_SIZE];
    const OrrPlatformAttributes *attributes;
    OrrAudience emissions; /* no news: a radar has gone on or off */
    OrrAudience launch;    /* OrrFire, as it sets out, if it is a munition itself */
    OrrAudience burst;     /* OrrDetonation, likewise as it ends */
    OrrAudience vanishes;  /* no news: its wreck goes out of sight, though the entity stays */
} OrrPlatform;

/* The entity's platform, also before that has started. */
ORR_API OrrPlatform *orr_platform(OrrContext *sim, const OrrLink *link);

/* Where it is now. It is a model error if nothing has given it a motion. */
ORR_API OrrKinematics orr_platform_state(OrrContext *sim, const OrrPlatform *platform);

/* For a type that takes the place of `motion`, and has called orr_prepare_motion. The first segment
 * is drawn on the map. */
ORR_API void orr_move_platform(OrrContext *sim, OrrPlatform *platform, OrrMotion motion);

/* Takes so much of its endurance. */
ORR_API void orr_damage_platform(OrrContext *sim, OrrPlatform *platform, double amount);

ORR_API OrrIdentity orr_identify(OrrContext *sim, const OrrPlatform *platform,
                                 const OrrObject *other);

/* Orders to the built-in types, which orr_link_component gives */

typedef struct OrrHelm OrrHelm;     /* a `motion` */
typedef struct OrrWeapon OrrWeapon; /* a `weapon` */
typedef struct OrrRadar OrrRadar;   /* a `radar` */

/* What others could measure of a radar. Without its `equation`, the last three are 0. */
typedef struct OrrEmission {
    bool on;
    double range;
    double turned; /* the share of the present scan that is done */
    double frequency;
    double bandwidth;
    double power; /* in W, times the antenna's gain */
} OrrEmission;

ORR_API OrrEmission orr_radar_emission(const OrrContext *sim, const OrrRadar *radar);

/* Leaves the plan, goes there on a great circle and stays. A height of NaN is the present one, and
 * a speed of 0 the usual one. */
ORR_API void orr_redirect(OrrContext *sim, OrrHelm *helm, OrrGeodetic to, double speed);

/* Goes back to the plan, at the waypoint that it was making for. */
ORR_API void orr_resume(OrrContext *sim, OrrHelm *helm);

/* False if the weapon is empty, reloading or out of action, or the track is beyond its range, or
 * where a bomb would not fall. */
ORR_API bool orr_fire(OrrContext *sim, OrrWeapon *weapon, const OrrTrack *track);

#endif
