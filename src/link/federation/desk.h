/* A desk follows a federation's study and merges its result. One desk also *manages*: it admits the
 * federates and gives the orders. The others hear the same memos, and so get the same result. */
#ifndef LINK_FEDERATION_DESK_H
#define LINK_FEDERATION_DESK_H

#include "link/federation/liaison.h"
#include "link/federation/merger.h"

typedef enum Phase {
    GATHERING, /* before Start */
    BETWEEN,
    PREPARING, /* from Run to Go */
    RUNNING,
    FINISHED,
} Phase;

/* One for each share of the merger. */
typedef struct Attendance {
    bool ready;
    bool lost;
    bool paused;
    bool steered;        /* at its last result */
    double absent_since; /* 0 if it was there at the last look */
    Journal log;
} Attendance;

/* Starts zeroed but for its first three members. */
typedef struct Desk {
    const OrrFederationOptions *options;
    OrrStudyOptions study_options;
    bool must_manage;

    Liaison liaison;
    bool manages;
    bool orphaned; /* the manager is gone */
    bool broken;   /* so is the RTI */
    Phase phase;
    double looked; /* at who is there */
    bool looking;
    bool overheard; /* by a federate that takes no part, such as a recorder */
    bool viewed;    /* by one that need not hear every run */

    json_t *hellos;
    char *missing; /* as last told */
    double missing_since;

    bool started; /* the merger is */
    Merger merger;
    Attendance *attendance;
    bool went; /* some run has begun */
    bool paused;
    double stopping; /* since when, or 0 */
    OrrError failure;

    /* The manager's. */
    uint64_t orders;
    double order_times[ORR_MAX_RUNS_AT_ONCE]; /* the latest, in a ring */
    uint64_t last_shown; /* the highest job that is left to the sites themselves */
    double paid_until;   /* the study's time up to this has paid for the runs shown */
} Desk;

/* Joins, as the manager if there is none yet. */
bool desk_open(Desk *desk);

/* Does what is due within a fiftieth of a second. */
void desk_work(Desk *desk);

/* For a reason, which is kept if it is the first, or with NULL. */
void desk_stop(Desk *desk, const OrrError *reason);
void desk_free(Desk *desk);

bool desk_send(Desk *desk, Memo memo);
void desk_notify(const Desk *desk, const char *format, ...) ORR_PRINTF(2, 3);

/* Plans the study. False, with the desk's failure set, if the descriptions do not make one. */
bool desk_start(Desk *desk, json_t *descriptions, bool detail);

/* gathering.c */

void gather_hello(Desk *desk, const Memo *memo);
void gather_forget_absent(Desk *desk, const OrrHlaCallback *report);

/* Says who is missing or, if none is and the desk manages, starts the study. */
void gather_on(Desk *desk);

/* A list of names; NULL if there is no memory. */
json_t *gather_missing(const Desk *desk);

/* manager.c */

/* Gives whatever order is due. */
void manager_conduct(Desk *desk);

/* Ends the study for all, with the desk's failure. */
void manager_finish(Desk *desk);
void manager_answer(Desk *desk);

#endif
