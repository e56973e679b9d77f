/* YAML into a tree of values. Scalars stay text, and an alias shares its anchor's subtree. */
#ifndef SCENARIO_DOCUMENT_H
#define SCENARIO_DOCUMENT_H

#include "base/region.h"

#include <orrery/value.h>

/* Both hold with aliases expanded. A text counts as one more value for every 64 bytes. */
enum { MAX_NESTING = 64, MAX_VALUES = 4000000 };

/* Places carry `file`, which must outlive the tree, and lines only if `with_lines`. A document with
 * nothing in it is the empty text. */
const OrrValue *document_parse(Region *region, const char *text, const char *file, bool with_lines,
                               OrrError *error);

#endif
