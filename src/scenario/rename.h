/* Copies of trees in which other text stands for some `$names`. */
#ifndef SCENARIO_RENAME_H
#define SCENARIO_RENAME_H

#include "base/map.h"
#include "base/region.h"

#include <orrery/value.h>

typedef struct Renaming {
    Region *region;
    Map texts;      /* from a name, without its `$`, to what replaces both */
    size_t *budget; /* of values that may still be copied */
    OrrError *error;
} Renaming;

/* `text` is NULL if there was no memory for it. Neither is copied. */
bool renaming_add(Renaming *renaming, const char *name, const char *text);

/* NULL on an error. */
const OrrValue *renaming_apply(const Renaming *renaming, const OrrValue *value);

#endif
