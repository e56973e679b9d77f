/* Joins a scenario that has the key `dis` to its exercise, as a peer of a pilot. The model's
 * committed PDUs go out, and those that come in are the pilot's logged input.
 *
 * A single run is paced in real time and uses the network. A study of several runs does neither,
 * unless a pace is asked for, and nor does a replay. */
#ifndef ORRERY_EXERCISE_LINK_H
#define ORRERY_EXERCISE_LINK_H

#include <orrery/exercise.h>
#include <orrery/pilot.h>

/* Zero means the default. */
typedef struct OrrExerciseOptions {
    bool offline;  /* opens no socket and sets no pace */
    bool has_pace; /* the pilot's speed was chosen, and stays */

    const char *play;   /* a capture that takes the network's place, from its first PDU at time 0 */
    const char *record; /* a new pcap file, for all that the first run sends */
    bool replace;

    /* One line for the user, such as where it sends, or what was lost. May be NULL. */
    void (*on_notice)(void *user, const char *text);

    /* Once it has a socket that listens. May be NULL. */
    void (*on_listening)(void *user, OrrDisEndpoint endpoint);

    /* Each datagram that it hears, on the run's thread. May be NULL. */
    void (*on_packet)(void *user, const OrrDisPacket *packet);
    void *user;
} OrrExerciseOptions;

/* Does nothing for a scenario without `dis`. The study and the texts must outlive the pilot. */
ORR_API bool orr_exercise_attach(OrrPilot *pilot, const OrrStudy *study,
                                 const OrrExerciseOptions *options, OrrError *error);

#endif
