/* The key `federation`: who runs which entities, and what one site knows of another's. */
#ifndef SCENARIO_SITES_H
#define SCENARIO_SITES_H

#include "base/parameters.h"
#include "base/region.h"

#include <orrery/scenario.h>

/* An entity whose file was not read has this key, and no components. */
#define ELSEWHERE "elsewhere"

typedef struct Sites {
    OrrSites public;
    const OrrValue *section; /* or NULL */
    const OrrValue *links;   /* or NULL */
    const OrrPair **sorted;  /* the links, so that an entity's lie together */
    Map first_links;         /* from an entity to the position of its first among those */
    bool is_part;            /* only the entities in `local` run here */
    Map local;
    Map federates; /* from each entity to its OrrFederate */
} Sites;

/* Before the included files are read, and after. */
bool sites_begin(OrrScenario *scenario, const char *federate, OrrError *error);
bool sites_finish(OrrScenario *scenario, OrrError *error);
void sites_free(Sites *sites);

bool sites_is_remote(const Sites *sites, const char *entity);
bool sites_stand_in(const Sites *sites, const char *entity);

/* An entity's link of that index, with only the component's name as its key; or one without a key.
 */
OrrPair sites_link(const Sites *sites, const char *entity, size_t index);

/* Refuses a link that does not tell the truth about a component. Both are maps of fields. */
bool link_check(const OrrValue *link, const OrrValue *component, const OrrComponentType *type,
                const Parameters *parameters, OrrError *error);

#endif
