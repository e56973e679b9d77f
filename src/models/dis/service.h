/* The entity that takes in what the exercise sends. */
#ifndef MODELS_DIS_SERVICE_H
#define MODELS_DIS_SERVICE_H

#include "models/dis/settings.h"

/* An entity that has left, so that a PDU that was overtaken does not bring it back. */
typedef struct Departure {
    uint64_t key;
    OrrTime time;
    uint32_t timestamp;
} Departure;

enum { KEPT_DEPARTURES = 64 };

typedef struct Service {
    Settings settings;
    OrrLink outside_link;
    OrrLink proxies_link;
    OrrOutside *outside;
    const OrrClass *root;
    const OrrClassAttribute *marking;
    const OrrClassAttribute *entity_type;
    OrrImpacts impacts;
    size_t departure_count;
    Departure departures[KEPT_DEPARTURES];
    OrrCounter states;
    OrrCounter stale;
    OrrCounter damaged;
    OrrCounter fires;
    OrrCounter detonations;
    OrrCounter hits;
    OrrCounter orders;
} Service;

/* states.c: what is kept of each outside entity. */
typedef struct Known {
    OrrDisEntityState state;
    uint32_t timestamp;
    OrrTime accepted;
} Known;

void hear_of_state(OrrContext *sim, Service *service, const OrrDisPdu *pdu);

#endif
