/* A scenario's HLA object models, for a federate that is to take an entity's place. See
 * docs/federation-fom.md. */
#ifndef ORRERY_EXPORT_H
#define ORRERY_EXPORT_H

#include <orrery/scenario.h>

/* Writes FOM.xml, and SOM-NAME.xml for each federate, into a folder that it makes if need be. It
 * writes all or none, and replaces files only if it is asked to. */
ORR_API bool orr_export_fom(const OrrScenario *scenario, const char *folder, bool replace,
                            OrrError *error);

#endif
