/* A scenario's own C files: compiled, checked and loaded. */
#ifndef SCENARIO_NATIVE_NATIVE_H
#define SCENARIO_NATIVE_NATIVE_H

#include "base/region.h"

#include <orrery/component.h>
#include <orrery/scenario.h>
#include <orrery/value.h>

/* What `models` lists. Files and folders exist and have absolute paths, and the names of libraries
 * are plain, so none can be taken for an option. */
typedef struct Recipe {
    OrrLines sources;
    const char *const *shown; /* each source's path as messages give it */
    OrrLines include_folders;
    OrrLines libraries;
    OrrLines library_folders;
    OrrLines trusted_calls;
    OrrPlace place;
} Recipe;

/* The keys of `models` as a map; NULL ends them. */
extern const char *const recipe_keys[];

/* Paths in `models` start from the folder of the file that gives them. */
bool recipe_read(Region *region, const OrrValue *models, Recipe *recipe, OrrError *error);

/* Each source is compiled with its number after this name, so that all of them may export types. */
#define EXPORTED_TYPES "orr_exported_types"

typedef struct Native {
    void *library;                        /* from dlopen; NULL if the scenario has no C files */
    const OrrComponentType *const *types; /* the built-in ones, then its own; NULL ends them */
    const char *irreversible;             /* why its handlers cannot be rolled back, or NULL */
    bool stops;                           /* it calls orr_stop */
} Native;

/* Call native_unload whether this succeeds or not. */
bool native_load(Region *region, const Recipe *recipe, Native *native, OrrError *error);
void native_unload(Native *native);

#endif
