/* The live view, for `orrery view` and the commands that run something. */
#ifndef CLI_LIVE_H
#define CLI_LIVE_H

#include "cli/arguments.h"

#include <orrery/live.h>

/* With callbacks that print the address, and that end a view at Ctrl-C. */
OrrLiveOptions live_options(const Arguments *arguments);

/* Refuses the options that need --live, unless it is given. */
bool check_live_options(const Arguments *arguments, OrrError *error);

/* With --live it starts the server and prints its address. */
bool attach_live(const Arguments *arguments, OrrPilot *pilot, const char *name, OrrLive **live,
                 OrrError *error);

/* On a terminal it goes on serving until Ctrl-C. `live` and `folder` may be NULL. */
void conclude_live(OrrLive *live, const OrrStudyResult *result, const char *folder);

/* `orrery view` of a DIS exercise or capture; in dis.c, whose options it shares. */
int view_exercise(const Arguments *arguments, const OrrLiveOptions *options);

#endif
