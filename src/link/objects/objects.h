/* A model's objects as HLA objects, and others' as its proxies: the federate's side of the key
 * `hla`. docs/exchange.md describes it. */
#ifndef LINK_OBJECTS_OBJECTS_H
#define LINK_OBJECTS_OBJECTS_H

#include "link/federation/guest.h"

#include <orrery/scenario.h>

/* Leaves the guest zeroed if the model shares no objects here. It checks the scenario's mappings
 * against its FOM. */
bool objects_guest(const OrrScenario *scenario, const OrrModel *base, Guest *guest,
                   OrrError *error);

/* A ModuleMaker: the classes that are shared under their own names. */
char *objects_module(const OrrModel *model, const OrrFederate *federate, OrrError *error);

/* Whether classes are mapped onto the RPR FOM, and the scenario names no modules that have it. */
bool objects_need_rpr(const OrrScenario *scenario, const OrrModel *model);

#endif
