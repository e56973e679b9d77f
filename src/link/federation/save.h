/* A federation's input log, which with the marks of a save in it is a saved federation. The pilot
 * reads it; docs/federation.md describes it. These leave the stream's errors to the caller. */
#ifndef LINK_FEDERATION_SAVE_H
#define LINK_FEDERATION_SAVE_H

#include "study/journal.h"

#include <orrery/error.h>

#include <jansson.h>
#include <stdio.h>

/* `more` has further members for the line, and may be NULL. */
void save_write_head(FILE *file, const char *federation, json_t *more);
void save_write_part(FILE *file, const char *federate, json_t *more, const Journal *log);

#endif
