/* What entities and cells tell each other. Each message takes at least the proxy delay.
 *
 * An entity sends a Claim to every cell near a stretch of its path. A cell that finds a publisher
 * and a subscriber coming within range sends the publisher an Introduction, just in time. The
 * publisher sends a Notice with the whole object, and then one for each change, until the pair
 * has parted. Claims and proxies run out by themselves, so steady motion needs nothing taken back.
 *
 * A change of motion starts a new revision. What was foreseen from an older one is then good for
 * DISCOVERY_HOPS more delays, because a claim allows for that much leeway, and by then the new
 * revision's introductions have taken over. */
#ifndef MODELS_PROXY_MESSAGES_H
#define MODELS_PROXY_MESSAGES_H

#include "models/proxy/directory.h"

enum { CLAIM };                                            /* the events of a grid */
enum { INTRODUCE, NOTIFY, RELEASE, RENEW, EXPIRE, FLUSH }; /* and those of `proxies` */

/* One subscription, or the publishing alone, of an entity on one level. */
typedef struct Party {
    uint32_t entity;
    uint32_t component; /* its `proxies` */
    uint32_t stake;
    uint32_t revision;
} Party;

/* A guest's stakes are numbered by its own number and their level, above all of an entity's. */
enum { GUEST_BITS = 26, LAST_GUEST = (1 << GUEST_BITS) - 1 };

static inline uint32_t first_stake(uint32_t guest) {
    return guest ? 1U << 31 | guest * MAX_LEVELS : 0;
}

/* 0 for a stake of the entity itself. */
static inline uint32_t guest_of(uint32_t stake) {
    return stake >> 31 ? stake / MAX_LEVELS & LAST_GUEST : 0;
}

enum { PUBLISHES = 1, SUBSCRIBES = 2 };

/* A ball that moves along a line at a steady speed. */
typedef struct Claim {
    uint64_t cell;
    OrrTime from;
    OrrTime until;
    OrrVector origin; /* where the line is at time 0 */
    OrrVector velocity;
    float slack; /* how far the entity may be from it */
    float range;
    Party party;
    uint32_t object_class;
    uint32_t first_wanted; /* numbers of classes */
    uint32_t last_wanted;
    uint16_t level;
    uint16_t roles; /* none takes the party's earlier claim away */
} Claim;

typedef struct Introduction {
    Party subscriber;
    OrrTime until;
    uint32_t revision; /* the publisher's */
    uint32_t level : 32 - GUEST_BITS;
    uint32_t guest : GUEST_BITS;
} Introduction;

typedef enum NoticeKind { NOTICE_GRANT, NOTICE_CHANGE, NOTICE_END } NoticeKind;

/* Values follow it: all of them in a grant, and the new ones in a change. */
typedef struct Notice {
    OrrTime until; /* a grant extends the proxy's life to this; a change cuts it back */
    uint64_t id;
    OrrPort owner;
    uint32_t component; /* the publisher's `proxies` */
    uint32_t object_class;
    uint32_t stake; /* these two are the subscriber's */
    uint32_t revision;
    uint32_t serial;                 /* of the latest grant */
    uint32_t kind : 32 - GUEST_BITS; /* a NoticeKind */
    uint32_t guest : GUEST_BITS;
} Notice;

/* The subscriber has dropped the proxy earlier than it was granted for. */
typedef struct Release {
    uint32_t entity;
    uint32_t stake;
    uint32_t serial;
    uint32_t guest;
} Release;

static inline OrrPort port_of(uint32_t entity, uint32_t component, int event) {
    return (OrrPort){entity, component + 1 + (uint32_t)event};
}

static inline void post(OrrContext *sim, OrrPort to, OrrTime delay, const void *message,
                        size_t size) {
    orr_send_with_priority(sim, to, delay, ORR_PRIORITY_FIRST, message, size);
}

static inline OrrTime earlier(OrrTime first, OrrTime second) {
    return first < second ? first : second;
}

static inline OrrTime later(OrrTime first, OrrTime second) {
    return first > second ? first : second;
}

static inline OrrVector claim_position(const Claim *claim, double seconds) {
    return orr_plus(claim->origin, orr_times(claim->velocity, seconds));
}

/* Along one axis. The earth's centre is that of a cell, so that one wide cell holds all of it. */
static inline int64_t cell_number(double coordinate, double cell_size) {
    return (int64_t)floor(coordinate / cell_size + 0.5);
}

/* Cells that are half a million apart share a key, which costs no more than some tests. */
static inline uint64_t cell_key(uint32_t level, int64_t x, int64_t y, int64_t z) {
    const uint64_t mask = (1 << 19) - 1;
    return (uint64_t)level << 57 | ((uint64_t)x & mask) << 38 | ((uint64_t)y & mask) << 19 |
           ((uint64_t)z & mask);
}

#endif
