/* Several runs at once. A run mostly waits for grants, and a federation has only one time. So a
 * site begins the study's next runs early, each on a thread that is a site in a *side federation*:
 * an annex. It keeps its reports until the manager orders its run, and the site then sends them as
 * its own. All sites hear the same orders, and so give each run to the same side federation. While
 * somebody watches, the orders leave some runs to the site itself, since only those are shown. */
#ifndef LINK_FEDERATION_ANNEX_H
#define LINK_FEDERATION_ANNEX_H

#include "link/federation/description.h"
#include "link/federation/protocol.h"

#include <orrery/federation.h>

/* The annexes greet each other before each run, which takes the cube of their number. */
enum { MOST_SITES_WITH_ANNEXES = 16 };

typedef struct Site Site;
typedef struct Annex Annex;

/* Starts zeroed. */
typedef struct Annexes {
    Annex *items[ORR_MAX_RUNS_AT_ONCE];
    unsigned opened;
    uint64_t next_job; /* all before it have been begun */
    uint64_t at_once;  /* as the last order allows */
    uint64_t shown;    /* a job that the last order leaves to the site itself, or 0 */
    bool paused;
} Annexes;

/* `workers` are those that the user has asked for. */
Offer annexes_offer(const Site *site, int workers);

/* Begins the runs that follow the one just ordered. If that was begun early too, it reports it and
 * is true. */
bool annexes_serve(Site *site);

/* They pause with the manager's order, until that or the site's page lifts it. The page's own pause
 * waits for the next run, and so holds only the study's last. */
void annexes_follow_pause(Site *site);

/* Gives up their runs. */
void annexes_close(Annexes *annexes);

/* On the annex's thread: keeps a report for the manager. */
void annex_keep(Annex *annex, const Memo *memo);

#endif
