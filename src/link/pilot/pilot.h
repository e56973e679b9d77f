/* A pilot, and one run that it steers. */
#ifndef LINK_PILOT_PILOT_H
#define LINK_PILOT_PILOT_H

#include "base/array.h"
#include "link/pilot/log.h"
#include "study/steering.h"
#include "sync/leader.h"

#include <pthread.h>

/* What the controls have asked for. */
typedef struct Orders {
    bool paused;
    bool stop;
    bool interrupt;
    double step; /* seconds; negative if none is asked for */
    double speed;
    bool changed; /* so the pace starts afresh */
} Orders;

struct OrrPilot {
    OrrSteering steering;
    OrrScenarioOptions overrides;
    ARRAY(OrrPeer) peers;
    Script replay; /* without bytes if there is none */
    Log log;
    Flight *flight; /* the attended one */
    Flight *landed; /* the same, once its run is gone */

    /* With `every_run`. */
    uint64_t last_run;
    bool hurries;        /* the run is made again: it is not paced, and takes no command */
    LogEntry logged_end; /* the last that the replay has met */
    OrrError mismatch;   /* a failure, unless the run is made again */

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t woken;
    bool awake;
    bool between; /* the status is still that of a run that has ended, and another may come */
    Orders orders;
    OrrPilotStatus status;
    Script first_input; /* the log, once the first run has ended */
    OrrError failure;
};

/* The wall clock and the run's, at one instant. */
typedef struct Pace {
    int64_t wall;
    OrrTime time;
    double ticks_per_nanosecond; /* 0 if the run is not paced */
} Pace;

struct Flight {
    OrrPilot *pilot;
    OrrVoyage voyage;
    Poll poll;
    bool attended;
    bool follows;   /* rank 0 steers it */
    bool open;      /* see OrrPeer.holds_open */
    OrrTime time;   /* see OrrPilotStatus */
    OrrTime goal;   /* of a step */
    OrrTime closed; /* see orr_pilot_close_input */
    Pace pace;
    Leeway leeway;    /* that is left */
    uint32_t allowed; /* stretches, in the last one */
    int64_t allowed_at;
    bool owes_turn; /* it has moved since the last round */
    int64_t polled;
    int64_t blocked_since; /* by a peer, on the wall clock; else 0 */
    Script *script;        /* NULL if no more comes from one */
    Script own_script;
    LogEntry next; /* the script's */
    EntryKind ending;
};

/* controls.c */

/* Takes what was asked for once. `pause` gets the earliest that is set, in seconds, or infinity. */
Orders take_orders(OrrPilot *pilot, double *pause);

/* The same pause, if nothing else is asked for that would hold the run back; else 0. */
double unhindered_until(OrrPilot *pilot);
void set_progress(OrrPilot *pilot, double share);
void reach_pause(OrrPilot *pilot, double seconds);

/* Until that time on the wall clock, or until the pilot is woken. */
void rest(OrrPilot *pilot, int64_t until);

/* input.c */

/* Gives the run the script's input for a while, and returns how far that reaches. */
OrrTime feed_from_script(Flight *flight);

/* The run has come as far as the script's last entry. False if it ends there. */
bool meet_end_of_script(Flight *flight);
void begin_script(Flight *flight, Script *script);
void log_end(Flight *flight, const OrrResult *result);

/* flight.c: the functions of OrrSteering. */

void flight_begin(OrrPilot *pilot, const OrrVoyage *voyage, Poll poll, Flight **made);
bool flight_advance(Flight *flight, OrrTime limit);
void flight_land(Flight *flight);
void flight_end(Flight *flight, const OrrResult *result);
void flight_effect(Flight *flight, const OrrEffect *effect);

#endif
