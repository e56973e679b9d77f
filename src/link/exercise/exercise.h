/* The peer that joins a run to a DIS exercise. All of it works on the run's thread. */
#ifndef LINK_EXERCISE_EXERCISE_H
#define LINK_EXERCISE_EXERCISE_H

#include "base/array.h"
#include "base/numbered.h"
#include "dis/tools/sink.h"
#include "link/exercise/orders.h"

#include <orrery/exercise_link.h>

/* The latest that was sent of one of the model's entities. */
typedef struct Sent {
    OrrDisEntityState
        state; /* its algorithm is 0 while the entity is not there; it owns its parts */
    double time;
} Sent;

enum { LARGEST_INPUT = 32 * 1024 };

typedef struct Exercise {
    OrrExerciseOptions options;
    OrrPilot *pilot;
    const OrrExercise *settings;
    double ticks_per_second;
    bool wants_network;
    OrrDisLink *link; /* NULL without the network */
    bool listens;

    /* Sending */
    OrrDisJob job;
    DisSink recording;
    bool records;
    double origin;       /* the date of time 0 */
    double stood;        /* seconds for which the run has been frozen before */
    double frozen_since; /* 0 while it runs */
    double frozen_time;  /* the simulated one */
    double next_repeat;  /* of the frozen states */
    bool falls_silent;   /* while it is frozen */
    bool is_ending;
    ARRAY(Sent) sent; /* by application and entity */
    Numbered relayed; /* the senders, by sender_of, whose PDUs the model has passed on */
    uint64_t sent_count;
    uint64_t burst; /* PDUs since the last rest */
    bool could_not_send;

    /* Hearing */
    OrrDisCapture *capture;
    const OrrDisPacket *upcoming;
    double capture_start;
    OrrDisTable *held; /* what comes while it is frozen */
    OrrTime input_time;
    size_t input_size;
    uint8_t input[LARGEST_INPUT];
    OrrTime answered; /* the time at which the latest order is acknowledged */
    bool is_answering;
    Orders orders;
    uint64_t taken;
    uint64_t damaged;
    uint64_t foreign; /* PDUs of other exercises */
    int foreign_exercise;
    bool has_clashed;
    OrrDisDatagram datagram;
} Exercise;

/* The site and application of a state or a shot, as a number above 0. */
static inline uint64_t sender_of(const OrrDisPdu *pdu) {
    OrrDisId id = pdu->entity_state.entity;
    return 1 + ((uint64_t)id.site << 16 | id.application);
}

/* peer.c */
void exercise_notify(const Exercise *exercise, const char *format, ...) ORR_PRINTF(2, 3);

/* sending.c */
void exercise_send(Exercise *exercise, const OrrEffect *effect);
void exercise_flush(Exercise *exercise);

/* In each turn while the run is paused. */
void exercise_stay_frozen(Exercise *exercise, double seconds);
void exercise_thaw(Exercise *exercise);

/* hearing.c. The first two return how far the run may go. */
OrrTime hear_network(Exercise *exercise, const OrrPilotStatus *status, OrrTime wanted);
OrrTime hear_capture(Exercise *exercise, const OrrPilotStatus *status, OrrTime wanted);
void hear_while_frozen(Exercise *exercise, const OrrPilotStatus *status);
void exercise_obey(Exercise *exercise, const OrrPilotStatus *status);

#endif
