/* How a study lets a pilot steer its runs. Several threads may begin runs at once. */
#ifndef STUDY_STEERING_H
#define STUDY_STEERING_H

#include <orrery/pilot.h>

/* One steered run. */
typedef struct Flight Flight;

/* What the study does now and then while a run is held; false asks for an interruption. */
typedef struct Poll {
    bool (*call)(void *context, OrrTime time);
    void *context;
} Poll;

struct OrrSteering {
    OrrPilot *pilot;
    bool every_run; /* so the runs are made in turn */

    /* Sets `made` before the first effect, unless the run needs no steering. It is collective, like
     * the next three. */
    void (*begin)(OrrPilot *pilot, const OrrVoyage *voyage, Poll poll, Flight **made);
    bool (*advance)(Flight *flight, OrrTime limit); /* in place of orr_run_advance */
    void (*land)(Flight *flight);                   /* after the last of those */
    void (*end)(Flight *flight, const OrrResult *result);
    void (*effect)(Flight *flight, const OrrEffect *effect);

    /* The first run has had input, which runs that began before its end have missed. */
    bool (*has_input)(OrrPilot *pilot);

    /* Collective: rank 0 hands that input to the others, for runs that they make alone. */
    void (*share_input)(OrrPilot *pilot, const OrrCluster *cluster);
    bool (*is_interrupted)(OrrPilot *pilot);
};

#endif
