/* A results folder as a source of the feed. */
#ifndef LIVE_RESULT_H
#define LIVE_RESULT_H

#include "live/source.h"

/* The clients that come from now on get the base case of these results. */
bool result_replace_run(OrrLive *live, const char *folder, OrrError *error);

#endif
