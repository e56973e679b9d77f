/* Outsiders: objects that another program simulates. The component that hears of them adds, changes
 * and removes them here, and all other entities get ordinary proxies of them, which radars see and
 * munitions hit. They are no entities, and take memory only while they are there.
 *
 *     .companion = &orr_outside_type,
 *
 *     in `prepare`:  orr_prepare_outside(setup, &(OrrOutsideSpec){"ais", 1000}, &self->link);
 *     in `start`:    self->outside = orr_outside(sim, &self->link, self);
 *     in a handler:  OrrOutsider *ship = orr_find_outsider(self->outside, report->number);
 *                    if (!ship) ship = orr_add_outsider(sim, self->outside, report->number, ships);
 *                    if (ship) orr_reckon_outsider(sim, ship, report->state, (OrrVector){0});
 *
 * To hear of the model's own objects, the same component subscribes with the range INFINITY,
 * through orr_sibling_of_type(setup, &orr_proxies_type). It gets no proxies of its own outsiders.
 */
#ifndef ORRERY_OUTSIDE_H
#define ORRERY_OUTSIDE_H

#include <orrery/mission.h>

ORR_API const OrrComponentType orr_outside_type;

typedef struct OrrOutside OrrOutside;

/* It keeps its address until it is removed. */
typedef struct OrrOutsider {
    uint64_t key; /* the link's number for it, of up to 48 bits */
    void *user;   /* `user_size` bytes, zeroed at first */
} OrrOutsider;

typedef void OrrOutsiderHandler(OrrContext *sim, void *self, OrrOutsider *outsider);
typedef void OrrOutsiderHit(OrrContext *sim, void *self, OrrOutsider *outsider,
                            const OrrDetonation *blast);

typedef struct OrrOutsideSpec {
    const char *prefix; /* of their names; see orr_outside_id */
    int64_t limit;      /* on how many there are at once; at most ORR_MAX_OUTSIDERS */
    size_t user_size;

    /* These may be NULL, and run as the component that prepared. */
    OrrOutsiderHandler *expired; /* just before it is removed for its time-out */
    OrrOutsiderHit *hit;         /* by a munition of the model; its owner decides the damage */
} OrrOutsideSpec;

enum { ORR_MAX_OUTSIDERS = 1000000 };

ORR_API bool orr_prepare_outside(OrrSetup *setup, const OrrOutsideSpec *spec, OrrLink *link);

/* `self` is given to the handlers. */
ORR_API OrrOutside *orr_outside(OrrContext *sim, const OrrLink *link, void *self);

ORR_API const OrrPlatformAttributes *orr_outside_attributes(const OrrOutside *outside);

ORR_API OrrOutsider *orr_find_outsider(const OrrOutside *outside, uint64_t key);

/* NULL at the limit. It is nowhere until it is moved, and begins with a platform's defaults: no
 * side, no damage, an endurance of 1, a cross section of 10 m^2 and a height of 10 m. */
ORR_API OrrOutsider *orr_add_outsider(OrrContext *sim, OrrOutside *outside, uint64_t key,
                                      const OrrClass *object_class);
ORR_API void orr_remove_outsider(OrrContext *sim, OrrOutsider *outsider);

/* It is removed after this time, unless this is called again. At first that is ORR_NEVER. */
ORR_API void orr_keep_outsider(OrrContext *sim, OrrOutsider *outsider, OrrTime timeout);

/* To be read, or to be changed with orr_put_... during this call of the handler. */
ORR_API const OrrObject *orr_outsider_object(const OrrOutsider *outsider);
ORR_API OrrObject *orr_edit_outsider(OrrContext *sim, OrrOutsider *outsider);

/* False, and no change, for what nothing near the earth does: a NaN, a place beyond a million
 * kilometres, or more than 20 km/s. So another program's values can be passed on unchecked. */
ORR_API bool orr_move_outsider(OrrContext *sim, OrrOutsider *outsider, OrrMotion motion);

/* The same by dead reckoning from now. The acceleration is kept up for 15 s, or until it has
 * added 5 km/s, and the speed for ever. */
ORR_API bool orr_reckon_outsider(OrrContext *sim, OrrOutsider *outsider, OrrKinematics state,
                                 OrrVector acceleration);

#endif
