/* Watching in a browser, and from any other program: a server of the page and of the feed that
 * docs/feed.md describes. It has a thread of its own, and never waits for a client.
 *
 *     OrrLive *live = orr_live_attach(pilot, name, &(OrrLiveOptions){0}, &error);
 *     puts(orr_live_address(live));
 *     ... run the study, and destroy the pilot ...
 *     orr_live_destroy(live);
 */
#ifndef ORRERY_LIVE_H
#define ORRERY_LIVE_H

#include <orrery/dis_tools.h>
#include <orrery/hla.h>
#include <orrery/pilot.h>

typedef struct OrrLive OrrLive;

/* Zero means the default. */
typedef struct OrrLiveOptions {
    const char *listen; /* HOST:PORT; 127.0.0.1 and a port that the system chooses */

    /* One other site whose pages may open the feed, such as "http://localhost:8000". */
    const char *origin;

    /* Of a run: orr_live_conclude goes on serving what has become of it. */
    bool lingers;

    /* These two are called on the thread that called a function of this header. */
    void *user;
    void (*on_ready)(void *user, const OrrLive *live); /* once it listens */
    bool (*goes_on)(void *user); /* at least 10 times a second while a view is served */
} OrrLiveOptions;

/* Serves the runs that the pilot attends, as one of its peers. It must outlive the pilot. */
ORR_API OrrLive *orr_live_attach(OrrPilot *pilot, const char *name, const OrrLiveOptions *options,
                                 OrrError *error);

/* The page's: http://HOST:PORT/TOKEN/. Whoever has it can watch and steer. */
ORR_API const char *orr_live_address(const OrrLive *live);

/* Whether other machines can reach it. */
ORR_API bool orr_live_is_exposed(const OrrLive *live);

/* A datagram that the run's DIS link has heard, for the feed. On the run's thread. Accepts NULL. */
ORR_API void orr_live_hear(OrrLive *live, const void *datagram, size_t size);

/* After the study. Tells clients of its end, and serves the report in `folder`, which may be NULL.
 * If it `lingers`, it then serves those results for as long as `goes_on` says. */
ORR_API bool orr_live_conclude(OrrLive *live, const OrrStudyResult *result, const char *folder,
                               OrrError *error);

/* Gives clients up to a second to take what is left. Accepts NULL. */
ORR_API void orr_live_destroy(OrrLive *live);

/* Views. Each serves for as long as `goes_on` says. */

/* `path` is a results folder or its database; NULL is the newest in results/. `variant` is a number
 * or a name; NULL is the base case. */
ORR_API bool orr_view_results(const char *path, const char *variant, const OrrLiveOptions *options,
                              OrrError *error);

/* Joins it as a viewer, which holds nobody back, and waits for it if it is not there yet.
 * `federation` is NULL for the RTI's only one. */
ORR_API bool orr_view_federation(const OrrHlaOptions *connection, const char *federation,
                                 const OrrLiveOptions *options, OrrError *error);

/* The same on a thread of its own, until orr_view_stop and whatever `goes_on` says. It returns once
 * the page is served. The texts must last as long as the view. */
typedef struct OrrView OrrView;
ORR_API OrrView *orr_view_start(const OrrHlaOptions *connection, const char *federation,
                                const OrrLiveOptions *options, OrrError *error);

/* Accepts NULL. */
ORR_API void orr_view_stop(OrrView *view);

/* The job's input, as orr_dis_convert reads it: a capture as a recording, or else the network, to
 * which clients' PDUs go by `link.send_to`. Of a capture it shows up to 500,000 rows, and tells
 * `on_fault` if there are more. */
ORR_API bool orr_view_exercise(const OrrDisJob *job, const OrrLiveOptions *options,
                               OrrDisTotals *totals, OrrError *error);

#endif
