/* JSON written straight into a text. Rows come by the hundred thousand, too many for a tree each.
 */
#ifndef LIVE_DRAFT_H
#define LIVE_DRAFT_H

#include "base/array.h"
#include "live/source.h"

#include <string.h>

/* Starts zeroed, and `free(draft.bytes.items)` ends it. */
typedef struct Draft {
    ARRAY(char) bytes;
    bool failed; /* memory gave out since it was begun */
} Draft;

static inline void draft_begin(Draft *draft) {
    draft->bytes.count = 0;
    draft->failed = false;
}

static inline void draft_bytes(Draft *draft, const char *bytes, size_t size) {
    if (!ARRAY_APPEND(&draft->bytes, bytes, size)) draft->failed = true;
}

static inline void draft_plain(Draft *draft, const char *text) {
    draft_bytes(draft, text, strlen(text));
}

/* A text's bytes that are not UTF-8 become U+FFFD. */
void draft_cell(Draft *draft, LiveCell cell);

/* A list of texts, which NULL ends; NULL is an empty list. */
void draft_names(Draft *draft, const char *const *names);

/* Takes any value; NULL is null. */
void draft_json(Draft *draft, const json_t *json, size_t flags);

/* Ends it with a zero that is not counted. NULL if it has failed. */
const char *draft_end(Draft *draft);

#endif
