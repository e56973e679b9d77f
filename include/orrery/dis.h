/* DIS (IEEE 1278.1): PDUs, dead reckoning, publishing and following entities, and UDP. It needs
 * nothing else of Orrery: link liborrery-dis. Times are seconds since 1970, as orr_dis_now gives
 * them; with relative timestamps any other origin will do. In options, 0 means the default. */
#ifndef ORRERY_DIS_H
#define ORRERY_DIS_H

#include <orrery/dis_pdu.h>

/* Time. A timestamp is the time past the hour, in steps of 1.676 microseconds, above one bit that
 * is set if it is absolute: read from a clock that keeps UTC. */

ORR_API double orr_dis_now(void);
ORR_API uint32_t orr_dis_timestamp(double time, bool absolute);
ORR_API double orr_dis_past_hour(uint32_t timestamp);

/* The seconds from one to the other, across the hour's wrap: within half an hour either way. */
ORR_API double orr_dis_elapsed(uint32_t from, uint32_t to);

ORR_API OrrDisClockTime orr_dis_clock_time(double time, bool absolute);
ORR_API double orr_dis_clock_seconds(OrrDisClockTime time);

/* Places and dead reckoning */

static inline OrrVector orr_dis_widen(OrrDisVector vector) {
    OrrVector wide = {vector.x, vector.y, vector.z};
    return wide;
}

static inline OrrDisVector orr_dis_narrow(OrrVector vector) {
    OrrDisVector narrow = {(float)vector.x, (float)vector.y, (float)vector.z};
    return narrow;
}

static inline OrrDisAngles orr_dis_narrow_angles(OrrEuler angles) {
    OrrDisAngles narrow = {(float)angles.psi, (float)angles.theta, (float)angles.phi};
    return narrow;
}

/* All geocentric, whichever axes the algorithm has. */
typedef struct OrrDisPose {
    OrrVector location;
    OrrVector velocity;
    OrrEuler orientation;
} OrrDisPose;

/* Where the entity is that many seconds after its state. A frozen one stays, as does one of an
 * unknown algorithm. 6 and 9 go straight, and the acceleration of 8 is the rate at which the
 * velocity's body components change. */
ORR_API OrrDisPose orr_dis_reckon(const OrrDisEntityState *state, double elapsed);

/* The state as its sender would give it so much later, if dead reckoning were exact. */
ORR_API OrrDisEntityState orr_dis_advance(const OrrDisEntityState *state, double elapsed);

/* An entity in a frame from orr_east_north_up or orr_north_east_down. */
typedef struct OrrDisLocal {
    OrrVector position;
    OrrVector velocity;
    OrrVector acceleration;
    OrrAttitude attitude; /* from north and the level at the frame's origin */
} OrrDisLocal;

/* Sets location, orientation, velocity and acceleration, in the axes of the state's algorithm. */
ORR_API void orr_dis_place(OrrDisEntityState *state, const OrrLocalFrame *frame,
                           const OrrDisLocal *local);

/* The reverse, without the acceleration. */
ORR_API OrrDisLocal orr_dis_local(const OrrLocalFrame *frame, const OrrDisPose *pose);

/* Sending. These are plain values without pointers: zero them, and set what should differ. */

/* This program's part in an exercise. */
typedef struct OrrDisSimulation {
    uint16_t site;
    uint16_t application;
    uint8_t exercise; /* default 1 */
    uint8_t version;  /* default 7 */
    bool absolute_time;
    uint16_t events; /* the numbers last given out */
    uint32_t requests;
} OrrDisSimulation;

/* A PDU with its header filled in and an empty body. */
ORR_API OrrDisPdu orr_dis_pdu(const OrrDisSimulation *simulation, OrrDisType type, double now);

typedef struct OrrDisThresholds {
    double position;             /* default 1 m */
    double orientation;          /* default 3 degrees; also for the angles of articulated parts */
    double part;                 /* for their other values; default 0.1 */
    double heartbeat;            /* default 5 s */
    double stationary_heartbeat; /* default: the same; version 7 allows 60 s */
} OrrDisThresholds;

enum { ORR_DIS_WATCHED_PARTS = 32 }; /* any change at all to a later one is sent */

/* One for each entity. */
typedef struct OrrDisPublisher {
    OrrDisThresholds thresholds;
    uint64_t sent; /* PDUs; the rest is private */
    double time;
    int64_t steps;
    uint64_t digest;
    OrrDisEntityState state;
    float parts[ORR_DIS_WATCHED_PARTS];
} OrrDisPublisher;

/* Call it at each step with the entity's true state. It fills in `pdu` and returns true when
 * others' dead reckoning is off by a threshold, anything but the motion has changed, or a
 * heartbeat is due. An algorithm of 0 is replaced by the simplest of 1 to 5 that has all the
 * motion. Each timestamp is later than the one before, even if `now` is not. To remove the entity,
 * set ORR_DIS_DEACTIVATED. */
ORR_API bool orr_dis_publish(OrrDisPublisher *publisher, const OrrDisSimulation *simulation,
                             const OrrDisEntityState *state, double now, OrrDisPdu *pdu);

/* A Fire with a new event number; a quantity of 0 becomes 1. */
ORR_API OrrDisPdu orr_dis_fire(OrrDisSimulation *simulation, const OrrDisFire *shot, double now);

/* The Detonation that ends a Fire. Given the target's pose, it has the relative location too. */
ORR_API OrrDisPdu orr_dis_detonation(const OrrDisSimulation *simulation, const OrrDisPdu *fire,
                                     OrrVector location, OrrDisResult result,
                                     const OrrDisPose *target, double now);

/* Simulation management. These work on the plain and the reliable types, and Transfer Ownership. */

/* A PDU from this simulation to a receiver, with a new request number if the type has one. */
ORR_API OrrDisPdu orr_dis_request(OrrDisSimulation *simulation, OrrDisType type, OrrDisId receiver,
                                  double now);

/* Requests to start or stop at once. */
ORR_API OrrDisPdu orr_dis_start(OrrDisSimulation *simulation, OrrDisId receiver,
                                double simulation_time, double now);
ORR_API OrrDisPdu orr_dis_stop(OrrDisSimulation *simulation, OrrDisId receiver,
                               OrrDisStopReason reason, double now);

/* Whether it is in this exercise and addressed to this simulation, by its numbers or by ALL. */
ORR_API bool orr_dis_is_for(const OrrDisSimulation *simulation, const OrrDisPdu *pdu);

/* The Acknowledge, Action Response, Data or Record that a request calls for, to which the caller
 * adds any datums; false if it calls for none. */
ORR_API bool orr_dis_answer(const OrrDisSimulation *simulation, const OrrDisPdu *request, bool able,
                            double now, OrrDisPdu *answer);
ORR_API bool orr_dis_answers(const OrrDisPdu *answer, const OrrDisPdu *request);

/* Repeats a request until the caller sees its answer. */
typedef struct OrrDisRetry {
    int retries;     /* default 3; negative for none */
    double interval; /* default 2 s */
    int sent;
    double time;
} OrrDisRetry;

typedef enum OrrDisRetryStep { ORR_DIS_SEND, ORR_DIS_WAIT, ORR_DIS_GIVE_UP } OrrDisRetryStep;

ORR_API OrrDisRetryStep orr_dis_retry(OrrDisRetry *retry, double now);

/* Following others' entities */

typedef struct OrrDisEntity {
    uint8_t exercise;
    uint8_t version;
    uint32_t timestamp;
    double time; /* at which the state held: its arrival, or an absolute stamp within 1 s of that */
    double heard; /* when it last arrived */
    uint64_t updates;
    OrrDisEntityState state;
    void *user; /* NULL at first */
} OrrDisEntity;

typedef struct OrrDisTableOptions {
    double timeout;            /* default 12 s */
    double stationary_timeout; /* for version 7; default 12 times as long */
    double smoothing;          /* the time that a correction takes; default 0.5 s; negative: none */
    double jump;               /* a larger correction is made at once; default 100 m */
    size_t capacity;           /* default 2,000,000 entities */
    /* Called for one that is deactivated or has timed out. It must not change the table. */
    void (*on_removal)(void *user, const OrrDisEntity *entity, bool timed_out);
    void *user;
} OrrDisTableOptions;

typedef enum OrrDisChange {
    ORR_DIS_ADDED,
    ORR_DIS_UPDATED,
    ORR_DIS_REMOVED,
    ORR_DIS_DUPLICATE, /* the same timestamp and state; it still counts as a sign of life */
    ORR_DIS_STALE,     /* older than what is known, unless that is itself a timeout old */
    ORR_DIS_IGNORED,   /* another type of PDU, or an update or removal of an unknown entity */
    ORR_DIS_NO_ROOM,
} OrrDisChange;

typedef struct OrrDisTable OrrDisTable;

/* `options` may be NULL. Pointers to entities last until the next update or expiry. */
ORR_API OrrDisTable *orr_dis_table_create(const OrrDisTableOptions *options, OrrError *error);
ORR_API void orr_dis_table_destroy(OrrDisTable *table);

/* Takes Entity State and Entity State Update. */
ORR_API OrrDisChange orr_dis_table_update(OrrDisTable *table, const OrrDisPdu *pdu, double now);

/* Removes those that have timed out, at most 0.1 s late. It is cheap enough to call always. */
ORR_API void orr_dis_table_expire(OrrDisTable *table, double now);

ORR_API size_t orr_dis_table_count(const OrrDisTable *table);
ORR_API OrrDisEntity *orr_dis_table_at(OrrDisTable *table, size_t index);
ORR_API OrrDisEntity *orr_dis_table_find(OrrDisTable *table, uint8_t exercise, OrrDisId id);

/* Dead-reckoned and smoothed: an update moves it gradually. The entity must be the table's own. */
ORR_API OrrDisPose orr_dis_table_pose(const OrrDisTable *table, const OrrDisEntity *entity,
                                      double now);

/* UDP. An address is "HOST:PORT", "[IPV6]:PORT", "HOST" for port 3000, or a port on 127.0.0.1. It
 * may be unicast, broadcast or multicast. Listening on 0.0.0.0 hears the first two kinds. */

enum { ORR_DIS_PORT = 3000 };

typedef struct OrrDisLinkOptions {
    const char *listen;    /* default: it does not listen; port 0 lets the system choose */
    const char *send_to;   /* default 127.0.0.1:3000 */
    const char *interface; /* for multicast, such as "eth0"; default: as the routes say */
    int hops;              /* for multicast; default 1 */
    size_t bundle;         /* joins PDUs into datagrams of up to this size; default: one each */
} OrrDisLinkOptions;

/* IPv4 is mapped into IPv6: ::ffff:127.0.0.1. */
typedef struct OrrDisEndpoint {
    uint8_t address[16];
    uint16_t port;
} OrrDisEndpoint;

typedef struct OrrDisPacket {
    double time; /* of arrival; NaN if unknown, and then so are the endpoints */
    OrrDisEndpoint from;
    OrrDisEndpoint to;
    const uint8_t *bytes;
    size_t size;
} OrrDisPacket;

typedef struct OrrDisLinkCounts {
    uint64_t sent; /* datagrams */
    uint64_t received;
    uint64_t dropped; /* by the system, for want of room */
    uint64_t damaged; /* PDUs that orr_dis_receive left out */
} OrrDisLinkCounts;

/* A listening link has a thread that empties the socket, so that a pause in the program loses
 * nothing until 32 MB have come. One thread at a time may use a link. */
typedef struct OrrDisLink OrrDisLink;

ORR_API OrrDisLink *orr_dis_open(const OrrDisLinkOptions *options, OrrError *error);

/* Links with just `send_to`, or just `listen`. NULL is 127.0.0.1:3000 for both. */
ORR_API OrrDisLink *orr_dis_sender(const char *to, OrrError *error);
ORR_API OrrDisLink *orr_dis_listener(const char *address, OrrError *error);

/* Drops what is queued and not yet flushed. */
ORR_API void orr_dis_close(OrrDisLink *link);

/* Queued PDUs and datagrams leave together, in one system call for up to 64. Sending is queueing
 * and flushing. */
ORR_API bool orr_dis_send(OrrDisLink *link, const OrrDisPdu *pdu, OrrError *error);
ORR_API bool orr_dis_queue(OrrDisLink *link, const OrrDisPdu *pdu, OrrError *error);
ORR_API bool orr_dis_queue_bytes(OrrDisLink *link, const void *bytes, size_t size, OrrError *error);
ORR_API bool orr_dis_flush(OrrDisLink *link, OrrError *error);

/* Sends what orr_dis_publish calls for, if anything. `simulation` may be NULL for the defaults. */
ORR_API bool orr_dis_send_state(OrrDisLink *link, OrrDisPublisher *publisher,
                                const OrrDisSimulation *simulation, const OrrDisEntityState *state,
                                double now, OrrError *error);

/* The next sound PDU, or the next datagram as it came. NULL after `timeout` seconds, which may be 0
 * or INFINITY, or on a signal. It lasts until the next call of either. */
ORR_API const OrrDisPdu *orr_dis_receive(OrrDisLink *link, double timeout);
ORR_API const OrrDisPacket *orr_dis_receive_packet(OrrDisLink *link, double timeout);

/* Receives one PDU for the table, and expires the table, by the clock of orr_dis_now. Returns the
 * entity if one was added or updated, else NULL. */
ORR_API OrrDisEntity *orr_dis_follow(OrrDisLink *link, OrrDisTable *table, double timeout);

/* For an event loop: it turns readable when there is more, once receiving has returned NULL. */
ORR_API int orr_dis_descriptor(const OrrDisLink *link);

ORR_API OrrDisEndpoint orr_dis_listening_on(const OrrDisLink *link);

/* The port from which its datagrams leave. It is given one now if none has left yet. */
ORR_API int orr_dis_sending_port(const OrrDisLink *link);
ORR_API OrrDisLinkCounts orr_dis_counts(const OrrDisLink *link);

/* Words */

typedef struct OrrDisText {
    char text[64];
} OrrDisText;

/* "friendly", "platform", "land", "entity impact"; NULL for a code without a name. */
ORR_API const char *orr_dis_force_name(int force);
ORR_API const char *orr_dis_kind_name(int kind);
ORR_API const char *orr_dis_domain_name(int kind, int domain);
ORR_API const char *orr_dis_result_name(int result);

/* "1:2:3", "1:1:225:1:1:3:0", "127.0.0.1:3000". */
ORR_API OrrDisText orr_dis_id_text(OrrDisId id);
ORR_API OrrDisText orr_dis_entity_type_text(OrrDisEntityType type);
ORR_API OrrDisText orr_dis_endpoint_text(OrrDisEndpoint endpoint);

/* An entity type of which some parts may be open. They are 0 in `type`. */
typedef struct OrrDisPattern {
    OrrDisEntityType type;
    uint8_t given; /* a bit for each part that is not open, from bit 0 for the kind */
} OrrDisPattern;

/* "1:2:225:20" or "1.2.*.20": a `*`, and what is left out at the end, is open. */
ORR_API bool orr_dis_read_pattern(const char *text, OrrDisPattern *pattern, OrrError *error);
ORR_API bool orr_dis_fits(OrrDisPattern pattern, OrrDisEntityType type);

/* Up to the first zero, with `?` for all that is not printable ASCII; codes in hexadecimal. */
ORR_API OrrDisText orr_dis_marking_text(const OrrDisMarking *marking);

/* ASCII, cut to 11 characters. */
ORR_API OrrDisMarking orr_dis_marking(const char *text);

#endif
