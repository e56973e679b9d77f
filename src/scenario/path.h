/* The names that --set and `sweep` take, as paths from the root of a scenario's tree. */
#ifndef SCENARIO_PATH_H
#define SCENARIO_PATH_H

#include "base/parameters.h"
#include "base/region.h"

typedef struct OrrPath {
    const char *name; /* as written: "plant.lathe.time" */
    OrrPlace place;
    const char *const *keys; /* "entities", "plant", "components", "lathe", "time" */
    size_t count;
    bool is_field; /* it leads into `components` or `entities` */
} Path;

/* `name` is not copied. Whether a field's entity and component exist shows in path_assign. */
bool path_from_name(Region *region, const OrrValue *root, const char *name, OrrPlace place,
                    Path *path, OrrError *error);

/* Whether `outer` is `inner` or leads to it. */
bool path_contains(const Path *outer, const Path *inner);

/* Replaces `*root` by a tree that has the value at the path and shares all else with it. The value
 * `~` takes the key out. A field's path goes on through a `$name`, and changes only this use of it;
 * `parameters` is read for no other path. */
bool path_assign(Region *region, const OrrValue **root, const Path *path, const OrrValue *value,
                 const Parameters *parameters, OrrError *error);

#endif
