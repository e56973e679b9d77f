/* One run as a time-managed federate: its events and its guest's go out as they commit, and it
 * commits only as far as the RTI has granted. */
#ifndef LINK_FEDERATION_FEDERATE_H
#define LINK_FEDERATION_FEDERATE_H

#include "base/array.h"
#include "base/map.h"
#include "link/crossing/crossing.h"
#include "link/federation/guest.h"
#include "link/federation/liaison.h"

/* A time that stands for the end of a run without `until`: once it is granted, no event is left
 * anywhere that could reach another federate. */
#define END_OF_TIME (ORR_NEVER - 1)

typedef struct ClassHandles {
    OrrHlaHandle class;
    size_t parameter_count;
    OrrHlaHandle parameters[];
} ClassHandles;

/* Starts zeroed but for its liaison, its guest and `manages`. Failures go to the pilot. */
typedef struct Federate {
    Host host; /* first, so that the guest's calls find the rest */
    Liaison *liaison;
    Guest guest;

    /* Takes each callback first, and is true if it was meant for it; may be NULL. */
    bool (*manages)(struct Federate *federate, const OrrHlaCallback *callback, const Memo *memo);

    Map handles; /* of the events' classes, by name; they outlast the runs */
    Region kept;

    /* The present run's. Times are in ticks. */
    Codec *codec;
    ARRAY(const ClassHandles *) classes;
    ARRAY(OrrHlaValue) outgoing;
    ARRAY(OrrBytes) incoming;
    OrrHlaTime origin; /* the federation's time at tick 0, and the length of a tick in it */
    OrrHlaTime tick;
    OrrHlaTime promise; /* no stamp may be earlier */
    OrrTime until;
    OrrTime lookahead; /* as the RTI knows it */
    OrrTime window;    /* the rest of the model's lookahead */
    OrrTime granted;
    OrrTime requested; /* the same, unless it waits */
    OrrTime ceiling;   /* it asks for no more */
    int enabling;      /* callbacks that time management still waits for */
    size_t arrivals;   /* since the last request */
    bool in_time;      /* it has asked to be regulating and constrained */
    bool in_windows;   /* events come so densely that it asks for fixed steps */
    bool sent_beyond;  /* an event for after `until` was kept back */
    bool doubting;     /* a federate may have been lost, and a grant would then mean nothing */
    bool flawed;       /* an event could not be sent or admitted */
    bool broken;       /* the connection is of no more use */
    int64_t polled;
} Federate;

/* After joining. It declares the classes and enables time management, which it waits for. */
bool federate_begin(Federate *federate, OrrPilot *pilot, const OrrVoyage *voyage, bool timed);

/* Deals with one callback, if one comes in that time, and says whether one did. */
bool federate_listen(Federate *federate, double seconds);

/* These four are the peer's callbacks. */
void federate_effect(Federate *federate, const OrrEffect *effect);
void federate_turn(void *state, OrrPilot *pilot, const OrrVoyage *voyage);
OrrTime federate_permit(Federate *federate, OrrTime wanted);
void federate_ending(Federate *federate);

/* Ends the study with the liaison's error, and is false. */
bool federate_break(Federate *federate);

void federate_free(Federate *federate);

/* Gives it the scenario's guest, and lists the scenario's extra modules and then its own. They are
 * to be freed even after a failure. */
bool federate_equip(Federate *federate, const OrrFederationOptions *options, OrrHlaModules *modules,
                    OrrError *error);
void federate_free_modules(OrrHlaModules modules);

#endif
