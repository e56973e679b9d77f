/* The sections of a scenario to which included files add. An assembly starts zeroed but for its
 * first two members. */
#ifndef SCENARIO_ASSEMBLY_H
#define SCENARIO_ASSEMBLY_H

#include "base/array.h"
#include "base/map.h"
#include "base/region.h"

#include <orrery/value.h>

typedef struct NamedSection {
    ARRAY(OrrPair) pairs;
    Map names;
} NamedSection;

typedef ARRAY(const OrrValue *) ListedSection;

enum { MODEL_KEY_COUNT = 5 };

typedef struct Assembly {
    Region *region;
    OrrError *error;
    NamedSection entities;
    NamedSection parameters;
    ListedSection requirements;
    ListedSection schedule;
    ListedSection models[MODEL_KEY_COUNT];
    Map sources; /* the real paths of the C files */
} Assembly;

bool assembly_add_entity(Assembly *assembly, OrrPair entity);
bool assembly_add_parameter(Assembly *assembly, OrrPair parameter);

/* These take a section as a file has it, or NULL. */
bool assembly_add_entities(Assembly *assembly, const OrrValue *entities);
bool assembly_add_models(Assembly *assembly, const OrrValue *models);

/* `entity`, unless NULL, goes before each line. Lines on components of `absent` are left out. */
bool assembly_add_requirements(Assembly *assembly, const OrrValue *lines, const char *entity,
                               const OrrValue *absent);

/* `entity`, unless NULL, goes before the name of each command and query. */
bool assembly_add_schedule(Assembly *assembly, const OrrValue *entries, const char *entity);

/* `root` with these sections in place of its own; NULL on an error. */
const OrrValue *assembly_finish(const Assembly *assembly, const OrrValue *root);
void assembly_free(Assembly *assembly);

#endif
