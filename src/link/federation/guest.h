/* Another module's share in a federate: its connection and its time management.
 *
 * All calls are on the thread of the run, while nothing runs. To end the study for a reason, a
 * guest calls orr_pilot_fail. A site of a managed federation joins anew for each run, since HLA
 * time cannot go back, so nothing that a guest has declared or registered outlasts a run. */
#ifndef LINK_FEDERATION_GUEST_H
#define LINK_FEDERATION_GUEST_H

#include <orrery/hla.h>
#include <orrery/pilot.h>

/* The federate, as its guest sees it; valid from `joined` to the end of the run. */
typedef struct Host {
    OrrHla *hla;
    OrrPilot *pilot;
    const OrrVoyage *voyage;

    /* It is regulating and constrained. Only a paced run in a foreign federation is not. */
    bool timed;
} Host;

/* Any callback may be NULL. */
typedef struct Guest {
    void *state;

    /* The least time, in ticks, from an effect to the stamp of what is sent for it. */
    OrrTime (*lookahead)(void *state, const OrrModel *model);

    /* Before each run, and before time management is enabled: the time to publish and subscribe. */
    bool (*joined)(void *state, const Host *host, OrrError *error);

    /* Each callback that the federate has no use for itself. It may give the pilot input, at
     * host_arrival. */
    void (*callback)(void *state, const Host *host, const OrrHlaCallback *callback);

    /* Each committed effect of orr_emit. Only here may it send with a time. */
    void (*effect)(void *state, const Host *host, const OrrEffect *effect);

    /* At each of the pilot's turns. */
    void (*turn)(void *state, const Host *host);

    void (*close)(void *state);
} Guest;

/* The federation's time for a tick of the run, at least a lookahead after the effect at hand. */
OrrHlaTime host_stamp(const Host *host, OrrTime tick);

/* The tick at which a callback enters the run: that of its time if it came in timestamp order, and
 * otherwise the earliest that is still open. */
OrrTime host_arrival(const Host *host, const OrrHlaCallback *callback);

#endif
