/* Compiled models, kept under $XDG_CACHE_HOME/orrery/models-1, where 1 is the layout's version.
 *
 * A recipe's hash names its list of inputs, RECIPE.inputs. That hash and the state of those inputs
 * name the library, STATE.so. So a name never changes its meaning, which dlopen relies on, and
 * files only ever appear whole, by renaming, which makes the cache safe for any number of
 * processes. */
#ifndef SCENARIO_NATIVE_CACHE_H
#define SCENARIO_NATIVE_CACHE_H

#include "scenario/native/native.h"

/* The path of the recipe's library, compiled now if need be. */
const char *cache_library(Region *region, const Recipe *recipe, OrrError *error);

#endif
