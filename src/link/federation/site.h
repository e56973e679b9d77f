/* A site: some entities of a scenario as one federate, which makes the runs that the manager
 * orders. It has a thread of its own, and all that goes wrong is left with its pilot. */
#ifndef LINK_FEDERATION_SITE_H
#define LINK_FEDERATION_SITE_H

#include "link/federation/annex.h"
#include "link/federation/federate.h"
#include "study/runner.h"

#include <jansson.h>

/* What a site knows of the run at hand. It starts zeroed for each. */
typedef struct Errand {
    bool going;    /* from Go to the run's end */
    bool went;     /* from Go on */
    bool told;     /* the others know that the study ends */
    bool repeated; /* the last run was the same */
    bool skips;    /* it was neither that nor the one before */
    OrrTime until; /* as ordered */
    uint64_t inputs_before;

    /* An annex has no manager, and goes once it has heard that all others are ready. */
    bool ready;
    unsigned ready_peers; /* a set of places among the members */

    bool halts; /* another site has stopped or failed, here: */
    OrrKey halt;
    OrrError halt_reason;
    OrrKey ended_at;
    bool stopped_by_hand;

    /* Without `until`. */
    bool idle;
    size_t idle_peers;
    OrrTime last_event;
    bool dry; /* all are idle, and this one has come to the last event */

    int64_t reported; /* on the wall clock */
    bool reported_paused;
} Errand;

struct Site {
    Federate federate; /* first, so that its callbacks find the rest */
    Liaison liaison;
    const OrrFederationOptions *options;
    const char *name;
    char *description;
    OrrHlaModules modules;
    Runner runner;

    json_t *members; /* the descriptions in Start; NULL before that */
    bool ordered;    /* a Run waits to be made */
    uint64_t job;
    uint64_t runs;
    bool paused;     /* by the manager */
    bool was_paused; /* before that, from its page */
    bool finished;
    OrrError refusal; /* the reason in Finish */
    Errand errand;
    Annexes annexes;
    Annex *annex; /* NULL unless this site is one */

    /* The management object model tells at once when a federate is gone. */
    OrrHlaHandle member_class;
    OrrHlaHandle member_name;
    ARRAY(OrrHlaHandle) member_objects;
    bool doubts_again;

    /* The last report, for a merger in this process that has lost the RTI. */
    uint64_t reported_job;
    uint64_t reported_digest;
    Memo result;
    ARRAY(double) metrics;
    Journal last_records;
    size_t log_sent;
};

/* The site starts zeroed, and is to be freed even if this fails. */
bool site_prepare(Site *site, const OrrFederationOptions *options, OrrError *error);

/* Its first and its last part, which are all that an annex needs. */
void site_begin(Site *site, const OrrFederationOptions *options);
bool site_connect(Site *site, OrrError *error);

/* A thread's function, of the site. Before it, `description` and the runner's options are to be
 * set. */
void *site_serve(void *argument);
void site_free(Site *site);

/* Sends a memo in the site's name. */
bool site_send(Site *site, Memo memo);

void site_make_run(Site *site);

/* Whether its pilot would keep a run from going flat out to its end. */
bool site_is_steered(const Site *site);

/* Says that it is ready, and waits until all are or the study ends. */
void site_await_go(Site *site);

/* errand.c: the site as the pilot's peer. */

OrrPeer site_as_peer(Site *site);
void site_tell_stop(Site *site);

/* reports.c */

bool site_report(Runner *runner);
void site_send_progress(Site *site, Memo progress);
void site_send_result(Site *site, Memo result, bool had_input);
void site_save(Site *site);

#endif
