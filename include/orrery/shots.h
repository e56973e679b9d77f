/* Shots in the terms of DIS, which the RPR FOM shares: those of the model's munitions, and what
 * others' do to its platforms. Each link has its own way to say who is meant. */
#ifndef ORRERY_SHOTS_H
#define ORRERY_SHOTS_H

#include <orrery/dis.h>
#include <orrery/outside.h>

/* Each completes `shot`, a Fire PDU that says who fires what, for a munition. */
ORR_API OrrDisPdu orr_complete_fire(OrrContext *sim, const OrrPlatform *munition, OrrDisPdu shot,
                                    const OrrFire *fire);
ORR_API OrrDisPdu orr_complete_detonation(OrrContext *sim, const OrrPlatform *munition,
                                          OrrDisPdu shot, const OrrDetonation *blast);

/* An entry of a link's `detonations`. */
typedef struct OrrLethality {
    const char *type;
    double radius;
    double damage;
    OrrDisPattern pattern;
} OrrLethality;

typedef ORR_LIST_OF(OrrLethality) OrrLethalities;

ORR_API const OrrField orr_lethality_fields[];

/* It lies in the link's component, which may read `delay`, its lookahead. */
typedef struct OrrImpacts {
    OrrLethalities rules;
    const OrrPlatformAttributes *attributes;
    OrrTime delay; /* of a hit */
    OrrSubscription own;
    struct OrrVictim *victims;
    size_t victim_count;
    size_t victim_room;
} OrrImpacts;

/* Without these two calls, shots are only drawn. */
ORR_API bool orr_prepare_impacts(OrrSetup *setup, OrrImpacts *impacts, OrrLethalities rules);
ORR_API void orr_start_impacts(OrrContext *sim, OrrImpacts *impacts, const OrrOutside *outside,
                               const OrrLink *proxies);

/* These take the objects' ids, and pay no heed to those in the PDU. The second returns its hits. */
ORR_API void orr_take_fire(OrrContext *sim, const OrrDisPdu *pdu, uint64_t shooter);
ORR_API int64_t orr_take_detonation(OrrContext *sim, OrrImpacts *impacts, const OrrDisPdu *pdu,
                                    uint64_t shooter, uint64_t target);

#endif
