/* A whole federation on this machine: an RTI on a free loopback port, and a process for each site.
 * Sites are processes so that a model's globals and its crashes stay its own. The caller is the
 * manager; see federation.h. */
#ifndef ORRERY_HOSTING_H
#define ORRERY_HOSTING_H

#include <orrery/scenario.h>

enum { ORR_MAX_HOSTED_SITES = 256 };

typedef struct OrrHosting OrrHosting;

typedef struct OrrSiteLaunch {
    const char *program; /* its path */

    /* The words of a site's command, from the program's name up to a NULL. */
    const char *const *(*words)(void *user, const char *federate);
    void *user;
    bool output_to_stderr; /* what the sites print stays out of the caller's own output */
} OrrSiteLaunch;

/* Starts the RTI. The scenario must outlive the hosting. */
ORR_API OrrHosting *orr_hosting_start(const OrrScenario *scenario, OrrError *error);
ORR_API const char *orr_hosting_address(const OrrHosting *hosting);

/* Starts a process for each federate. */
ORR_API bool orr_hosting_launch(OrrHosting *hosting, const OrrSiteLaunch *launch, OrrError *error);

/* The rest accept NULL. */

/* False once a site has been gone for longer than the manager takes to notice. */
ORR_API bool orr_hosting_is_sound(OrrHosting *hosting);

/* The first site that a signal has ended, or NULL. */
ORR_API const char *orr_hosting_killed(const OrrHosting *hosting);

/* Gives the sites a moment to end, or with `abandon` none, and kills the rest. Returns the worst
 * exit status of those that ended before: 1 for one that was killed, and none from 128 on. */
ORR_API int orr_hosting_wait(OrrHosting *hosting, bool abandon);

ORR_API void orr_hosting_destroy(OrrHosting *hosting);

#endif
