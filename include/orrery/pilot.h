/* A pilot stands between a study and the world outside it. It paces a run by the wall clock, pauses
 * and steps it, and takes input, which it stamps with a logical time and logs, so that a replay
 * gives the same digest. Whatever takes part from outside, such as a federation, a DIS exercise or
 * a browser, is one of its *peers*.
 *
 *     OrrPilot *pilot = orr_pilot_create(&(OrrPilotOptions){.speed = 1}, &error);
 *     orr_pilot_add_peer(pilot, &peer, &error);
 *     orr_study_run(study, &(OrrStudyOptions){.steering = orr_pilot_steering(pilot)}, &error);
 *
 * A pilot *attends* a study's first run. The other runs go at full speed and get the first one's
 * input, so that all replications and variants are of one experiment. If a peer asks for
 * `every_run`, all are attended in turn, and each has its own input.
 *
 * Under MPI every rank makes a pilot, and only rank 0 adds peers and steers. */
#ifndef ORRERY_PILOT_H
#define ORRERY_PILOT_H

#include <orrery/study.h>

#include <stdio.h>

typedef struct OrrPilot OrrPilot;

/* Zero means the default. */
typedef struct OrrPilotOptions {
    double speed; /* simulated seconds a second; 0 is as fast as possible */
    bool paused;  /* before the first event */

    /* A log, or a results folder with one. The run gets its input from there and takes no other,
     * and it is a failure if the digest differs. After a log from orr_pilot_save it goes on. */
    const char *replay;

    /* Noted in the log. With `replay`, what is left out here is taken from that log. */
    const OrrScenarioOptions *overrides;
} OrrPilotOptions;

ORR_API OrrPilot *orr_pilot_create(const OrrPilotOptions *options, OrrError *error);

/* Closes the peers, the last one first. Accepts NULL. */
ORR_API void orr_pilot_destroy(OrrPilot *pilot);

/* To load the scenario with. They live as long as the pilot. */
ORR_API const OrrScenarioOptions *orr_pilot_overrides(const OrrPilot *pilot);

/* For OrrStudyOptions, once all peers are added. A pilot serves one study. */
ORR_API const OrrSteering *orr_pilot_steering(OrrPilot *pilot);

/* Peers */

/* The run that is being attended; valid from `begin` to `end`. In its callbacks a peer may use the
 * calls of run.h that change nothing, and orr_run_admit, orr_run_horizon, orr_run_halt_at and
 * orr_run_end_at. Under MPI the other ranks follow by themselves. */
typedef struct OrrVoyage {
    OrrRun *run;
    const OrrModel *model;
    uint64_t number; /* among the study's runs */
    uint64_t run_count;
    size_t variant; /* 0 is the base case */
    uint32_t replication;
    uint64_t seed;
} OrrVoyage;

/* Any callback may be NULL. All but `close` are called on the thread of the attended run, while
 * nothing runs. To end the study for a reason, a peer calls orr_pilot_fail. */
typedef struct OrrPeer {
    void *state;
    bool every_run;
    bool holds_open; /* a run without `until` does not end when no event is left */
    bool is_viewer;  /* of a federation's site: it needs to see some runs, and may miss others */

    /* Before the entities start. It may block, while it calls orr_pilot_poll now and then. */
    void (*begin)(void *state, OrrPilot *pilot, const OrrVoyage *voyage);

    /* Each committed effect, in the order of events. It must not call the pilot or the run, but for
     * orr_pilot_fail and the controls. */
    void (*effect)(void *state, const OrrEffect *effect);

    /* About 20 times a second or more, also while the run is held, and soon after orr_pilot_wake:
     * the time to send what has committed, to give input and to read state. It may come a million
     * times a second, so a peer keeps its own clock for costly work. */
    void (*turn)(void *state, OrrPilot *pilot, const OrrVoyage *voyage);

    /* How far the run may commit, given that all else allows `wanted`, which lies ahead. A peer
     * that allows nothing yet first waits up to 20 ms for that to change; it is asked again after
     * the next turn. It may give input here too. The run may then get only part of the way. */
    OrrTime (*permit)(void *state, OrrPilot *pilot, const OrrVoyage *voyage, OrrTime wanted);

    /* The run has committed all that it will; `finish` functions and the result come next. */
    void (*ending)(void *state, OrrPilot *pilot, const OrrVoyage *voyage);

    /* voyage->run is gone. `result` is NULL if there is none. */
    void (*end)(void *state, OrrPilot *pilot, const OrrVoyage *voyage, const OrrResult *result);

    /* With `every_run`: in place of `turn` while no run is attended, for the controls alone. */
    void (*between)(void *state, OrrPilot *pilot);

    void (*close)(void *state);
} OrrPeer;

/* Copies the table. If it fails, it has closed the peer. */
ORR_API bool orr_pilot_add_peer(OrrPilot *pilot, const OrrPeer *peer, OrrError *error);

/* Lets the study show its progress and hear of Ctrl-C. False if the run should end. */
ORR_API bool orr_pilot_poll(OrrPilot *pilot);

/* From now on this run ends once no event is left, whatever holds it open. */
ORR_API void orr_pilot_release(OrrPilot *pilot);

/* Input: only in `turn` and `permit`. `time` is later than the committed time, or ORR_NEXT_TICK.
 * A refusal changes nothing, and the run goes on. */

#define ORR_NEXT_TICK ((OrrTime)-1)

/* The time that it stands for now. */
ORR_API OrrTime orr_pilot_next_tick(const OrrPilot *pilot);

/* Until it is next called, this run takes no input before that time: ORR_NEXT_TICK then means no
 * earlier. A replay has given all its input up to the `wanted` of `permit`, and perhaps none
 * beyond. */
ORR_API void orr_pilot_close_input(OrrPilot *pilot, OrrTime before);

/* A command as a scenario's `schedule` has it, such as "ships[2].redirect". `with` is YAML or JSON,
 * such as "{place: Tokyo}", or NULL. */
ORR_API bool orr_pilot_command(OrrPilot *pilot, const char *command, const char *with, OrrTime time,
                               OrrError *error);

/* An event of a component; see orr_model_find_port. Logs outlive releases, so the payload is text
 * or the bytes of a wire format, and never a struct. */
ORR_API bool orr_pilot_input(OrrPilot *pilot, const char *component, const char *event,
                             const void *payload, size_t size, OrrTime time, OrrError *error);

/* Writes the log so far, with the committed time and the digest there: a saved run. With
 * `every_run` it may also be called between two runs. */
ORR_API bool orr_pilot_save(OrrPilot *pilot, FILE *file, OrrError *error);

/* Controls: from any thread, at any time. Times are in simulated seconds. */

ORR_API void orr_pilot_pause(OrrPilot *pilot);
ORR_API void orr_pilot_resume(OrrPilot *pilot);

/* Runs that much further at full speed, or with 0 through the next tick that has an event, and
 * pauses. */
ORR_API void orr_pilot_step(OrrPilot *pilot, double seconds);

/* 0 is as fast as possible. */
ORR_API void orr_pilot_set_speed(OrrPilot *pilot, double speed);

enum { ORR_MAX_PAUSES = 64 };

/* Pauses once all events up to that time have committed. False if it has passed, or if too many are
 * set. From another thread than the run's, a time that is just being passed pauses soon after. */
ORR_API bool orr_pilot_pause_at(OrrPilot *pilot, double seconds);
ORR_API void orr_pilot_cancel_pause(OrrPilot *pilot, double seconds);

/* Ends the attended run at its committed time, as orr_stop would: its result is complete. */
ORR_API void orr_pilot_stop(OrrPilot *pilot);

/* Ends the study as Ctrl-C does: its result is partial. */
ORR_API void orr_pilot_interrupt(OrrPilot *pilot);

/* The same, for a reason. The first one is kept. */
ORR_API void orr_pilot_fail(OrrPilot *pilot, const OrrError *reason);

/* Asks for a turn. */
ORR_API void orr_pilot_wake(OrrPilot *pilot);

typedef struct OrrPilotStatus {
    OrrTime time; /* committed, or -1; it also moves while an open run has no events */
    double seconds;
    double speed;
    bool pause_asked; /* by a pause or a step */
    bool paused;      /* and has come to rest */
    bool waiting;     /* a peer has held it back for a noticeable while */
    bool replaying;   /* input comes from a log: peers should neither send nor receive */
    size_t peer_count;
    uint64_t inputs;
    double lag; /* in seconds of wall time behind the pace */
    double worst_lag;
    double progress; /* at a site: the share of its study that is done, but for the run it shows */
    size_t pause_count;
    double pauses[ORR_MAX_PAUSES]; /* that are set, in order */
} OrrPilotStatus;

ORR_API OrrPilotStatus orr_pilot_status(OrrPilot *pilot);

/* After the study */

/* What orr_pilot_fail was given, or how a replay went wrong; NULL if all is well. */
ORR_API const OrrError *orr_pilot_failure(const OrrPilot *pilot);

/* Writes the log; see docs/steering.md for its format. */
ORR_API bool orr_pilot_write_log(OrrPilot *pilot, FILE *file, OrrError *error);

#endif
