/* The model's side of a DIS exercise, which a scenario gets with its key `dis`. It touches no
 * socket: its PDUs are effects, and those of others are events. exercise_link.h joins it to a
 * network. */
#ifndef ORRERY_EXERCISE_H
#define ORRERY_EXERCISE_H

#include <orrery/component.h>
#include <orrery/dis.h>

/* The service, and what it adds to each entity with a platform. */
ORR_API const OrrComponentType orr_dis_type;
ORR_API const OrrComponentType orr_dis_entity_type;

/* Each effect on this channel is one PDU. Its timestamp is relative, and counts from time 0. */
#define ORR_EXERCISE_CHANNEL "dis"

/* The event that takes PDUs, one directly after another. */
#define ORR_EXERCISE_COMPONENT "dis.dis"
#define ORR_EXERCISE_EVENT "receive"

/* The same for one state or shot that the network has not had: it also comes out, unchanged. */
#define ORR_EXERCISE_RELAY "relay"

/* The service's struct begins with it; see orr_model_service. */
typedef struct OrrExercise {
    int64_t version;
    int64_t exercise;
    int64_t site;
    int64_t application;
    int64_t applications; /* how many numbers it has, from that one on */
    const char *address;
    const char *listen;
    const char *interface;
    int64_t hops;
    int64_t bundle;
    int absolute; /* timestamps */
    bool wait_for_start;
    double heartbeat;
    int64_t limit; /* on outside entities */

    double announced;      /* the time by which each platform has been sent once */
    uint64_t entity_limit; /* a model with more would give one number to two munitions */
} OrrExercise;

static inline bool orr_exercise_owns(const OrrExercise *own, OrrDisId id) {
    return id.site == own->site && id.application >= own->application &&
           id.application < own->application + own->applications;
}

typedef enum OrrExerciseNews {
    ORR_NEWS_NONE, /* of another exercise, for somebody else, or of a type that it does not use */
    ORR_NEWS_OWN,  /* it bears the model's own site and application */
    ORR_NEWS_STATE,
    ORR_NEWS_SHOT,
    ORR_NEWS_ORDER, /* to start or stop */
} OrrExerciseNews;

ORR_API OrrExerciseNews orr_exercise_news(const OrrExercise *own, const OrrDisPdu *pdu);

static inline bool orr_exercise_senses(const OrrExercise *own, const OrrDisPdu *pdu) {
    OrrExerciseNews news = orr_exercise_news(own, pdu);
    return news == ORR_NEWS_STATE || news == ORR_NEWS_SHOT;
}

/* The model starts and stops only as a whole, so it declines an order to one of its entities. */
static inline bool orr_exercise_obeys(const OrrDisPdu *order) {
    uint16_t entity = order->stop_freeze.receiver.entity;
    return entity == ORR_DIS_NONE || entity == ORR_DIS_ALL;
}

#endif
