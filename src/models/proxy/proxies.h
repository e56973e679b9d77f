/* The component through which an entity publishes and subscribes. messages.h has the protocol. */
#ifndef MODELS_PROXY_PROXIES_H
#define MODELS_PROXY_PROXIES_H

#include "models/proxy/index.h"
#include "models/proxy/messages.h"

/* An entity's presence on one level. Its claims serve a subscription, the publishing, or both. */
typedef struct OrrStake {
    struct OrrStake *next;
    OrrSubscription *subscription; /* NULL while it has none */
    void *self;
    Index proxies;
    uint32_t component; /* that subscribes */
    uint32_t number;
    uint32_t serial; /* of its latest claim */
    float range;     /* until a claim has told all cells within it that the subscription is over */
    uint16_t level;
    bool publishes;
    bool claimed; /* its latest claim has a role */
    bool stale;   /* its roles have changed since */
} Stake;

typedef struct Guests Guests;

struct OrrProxies {
    OrrMotion motion;
    bool flushing;  /* a call of `flush` is asked for */
    uint32_t guest; /* its number, if this is a guest's dealer */
    const Directory *directory;
    OrrObject object;
    Stake *stakes;
    Index leases; /* who has a proxy of the object */
    OrrPort owner;
    uint64_t id;
    uint32_t component;
    uint32_t revision;
    uint32_t grant_count;
    bool has_object; /* its class has been prepared */
    bool has_motion; /* likewise */
    bool published;
    double greatest_speed;
    OrrTime revised;      /* when the revision began */
    OrrTime previous_run; /* how long the one before lasted */
    Guests *guests;       /* NULL until there is one */
    OrrLevel held;
    OrrCounter discoveries;
    OrrCounter reflections;
};

/* The end of what was foreseen before the latest change of motion. */
static inline OrrTime handover(const OrrProxies *proxies) {
    return proxies->revised + DISCOVERY_HOPS * proxies->directory->delay;
}

static inline Stake *find_stake(const OrrProxies *proxies, uint32_t number) {
    Stake *stake = proxies->stakes;
    while (stake && stake->number != number) stake = stake->next;
    return stake;
}

/* proxies.c */
void ask_for_flush(OrrContext *sim, OrrProxies *proxies);
void flush_object(OrrContext *sim, OrrProxies *proxies);

/* claims.c */

typedef struct Renewal {
    uint32_t stake;
    uint32_t serial;
} Renewal;

/* One on that level without a subscription, which it adds if need be. */
Stake *free_stake(OrrContext *sim, OrrProxies *proxies, uint32_t level);

/* Sends claims for the stakes whose roles have changed; if the entity has `moved`, also for all
 * that depend on where it is. */
void update_claims(OrrContext *sim, OrrProxies *proxies, bool moved);
void renew_claim(OrrContext *sim, OrrProxies *proxies, const Renewal *renewal);

/* publisher.c */
void take_introduction(OrrContext *sim, OrrProxies *proxies, const Introduction *introduction);
void take_release(OrrContext *sim, OrrProxies *proxies, const Release *released);
void announce_changes(OrrContext *sim, OrrProxies *proxies, bool moved);

/* subscriber.c */
typedef struct Held Held;

void take_notice(OrrContext *sim, OrrProxies *proxies, const Notice *notice);
void expire_proxy(OrrContext *sim, OrrProxies *proxies, Held *const *held);

/* After a change of the entity's own motion. */
void shorten_proxies(OrrContext *sim, OrrProxies *proxies);

#endif
