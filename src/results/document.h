/* The JSON document that the report shows. web/src/data.ts is its type, and states its bounds. */
#ifndef RESULTS_DOCUMENT_H
#define RESULTS_DOCUMENT_H

#include "results/values.h"

/* The caller frees it. NULL if there is no memory. */
char *document_text(const OrrStudyResult *study);

/* A metric's `Unit`. */
json_t *unit_json(const OrrMetricInfo *metric);

/* One case's `Detail`. */
json_t *detail_json(const OrrCaseResult *result);

/* Whether a case's picture, which may be NULL, has anything that the report draws. */
bool is_in_report(const OrrPicture *picture);

/* One case's `PackedPicture`, or else null. */
json_t *picture_json(const OrrPicture *picture);

/* One case's `Roster`s. */
json_t *rosters_json(const OrrCaseResult *result);

static inline size_t beyond(size_t count, size_t most) { return count > most ? count - most : 0; }

#endif
