/* Finding components and their events by name, in a model that is laid out. */
#ifndef KERNEL_BUILD_PATHS_H
#define KERNEL_BUILD_PATHS_H

#include "kernel/model.h"

/* NULL if the group has no component whose name is the first `length` bytes of `name`. */
const Component *path_find_sibling(const Group *group, const char *name, size_t length);

/* Follows `dock`, `plant.dock` or `ships[2].radar` as seen from the group `home`, which is NULL
 * from outside the model. The link is bound to `event` unless that is NULL. */
bool path_resolve(const OrrModel *model, const Group *home, const OrrValue *path, const char *event,
                  OrrLink *link, OrrError *error);

/* Points a link at its target's event of that name; false if there is none. */
bool path_bind(const OrrModel *model, OrrLink *link, const char *event);

/* ENTITY.COMPONENT, or COMPONENT alone in an unnamed entity. */
typedef struct FullName {
    char text[192];
} FullName;

FullName path_full_name(const Component *component);

#endif
