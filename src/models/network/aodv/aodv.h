/* Ad hoc on-demand distance vector routing, after RFC 3561, without ring search or local repair.
 *
 * Loops are kept out by one rule: an entry takes only news with a higher sequence number, or with
 * the same and fewer hops, and an entry that becomes invalid raises its number. */
#ifndef MODELS_NETWORK_AODV_AODV_H
#define MODELS_NETWORK_AODV_AODV_H

#include "models/network/node.h"

#define SEVERAL_PRECURSORS UINT32_MAX

/* All that a router knows of another. Entries are never removed and never move. */
typedef struct Route {
    OrrAddress destination;
    OrrAddress next;
    uint32_t hops;
    uint32_t sequence;
    bool valid;
    bool in_use;          /* it has carried data since it became valid */
    OrrAddress precursor; /* the neighbour that sends along it; 0 if none */
    OrrTime expiry;
    OrrTime heard; /* as a neighbour */

    /* The span in which data have kept `next` active, so that it owes hellos. */
    OrrTime watched_from;
    OrrTime watched_until;

    /* Which of its last 64 requests have been seen; bit 0 is the latest. */
    uint32_t latest_request;
    uint64_t seen_requests;

    /* The search for it. */
    OrrHandle search;
    int64_t tries;
    OrrInbox waiting;
} Route;

typedef struct Aodv {
    OrrNode node;
    OrrTime route_timeout;
    OrrTime hello_every;
    int64_t hello_loss;
    OrrTime reply_timeout;
    int64_t retries;
    int64_t buffer;
    int64_t max_hops;
    OrrTime processing;
    OrrTime jitter;

    uint32_t component;
    OrrMessageStream control;
    OrrStream luck;
    uint32_t sequence;
    uint32_t requests;
    OrrTime active_until; /* it is part of a route, and says hello */
    OrrHandle hello;
    OrrAddress *destinations; /* in order, and apart, so that a search reads few lines of cache */
    Route **routes;           /* to each of them */
    size_t route_count;
    size_t route_capacity;

    OrrCounter forwarded;
    OrrCounter dropped;
    OrrCounter searches;
    OrrCounter breaks;
    OrrTally hops;
} Aodv;

enum { REQUEST_BYTES = 24 }; /* the longest of its own messages */

enum { TRANSMIT, GREET, END_SEARCH };

/* routes.c */

/* Made if need be, and invalid if it has expired. */
Route *route_to(OrrContext *sim, Aodv *router, OrrAddress destination);

/* Takes the news if it is fresher than the entry. */
void learn_route(OrrContext *sim, Aodv *router, Route *route, OrrAddress next, uint32_t hops,
                 uint32_t sequence, OrrTime life);
void use_route(OrrContext *sim, Aodv *router, Route *route);
void invalidate_route(OrrContext *sim, Aodv *router, Route *route);
void show_routes(OrrContext *sim, const Aodv *router);
void add_precursor(Route *route, OrrAddress neighbour);

/* Notes a request of that origin's; false if it has been seen. */
bool is_new_request(Route *origin, uint32_t request);

/* control.c */
void request_route(OrrContext *sim, Aodv *router, Route *route);
void report_no_route(OrrContext *sim, Aodv *router, const Route *route, OrrAddress neighbour);
void handle_control(OrrContext *sim, Aodv *router, const Envelope *envelope);
void stay_active(OrrContext *sim, Aodv *router);
void greet(OrrContext *sim, Aodv *router);

/* router.c */

/* Hands one hop to the node after the processing time and `delay`. */
void transmit_later(OrrContext *sim, Aodv *router, const Envelope *envelope, OrrTime delay);

/* Sends what waits for a route that is now valid. */
void end_waiting(OrrContext *sim, Aodv *router, Route *route);

#endif
