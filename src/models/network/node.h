/* What nodes and routers share, and the plain node that a router sends through. */
#ifndef MODELS_NETWORK_NODE_H
#define MODELS_NETWORK_NODE_H

#include "models/network/plan.h"

#include <orrery/signal.h>

#define NODE_INTERFACE "node"

/* What a routed message carries for the routers, in bits. */
enum { DATA_HEADER = 32 };

typedef struct NodeInterface {
    void (*open)(OrrContext *sim, OrrNode *node);
    void (*send)(OrrContext *sim, OrrNode *node, const OrrMessage *message);
} NodeInterface;

/* The head of both kinds of component. */
struct OrrNode {
    OrrLink below; /* a node's network, or a router's node */
    const NodeInterface *interface;
    struct Port *port; /* NULL until it is opened */
    struct Listener *listeners;
    OrrCounter sent;
    OrrCounter received;
};

/* clang-format off */
#define NODE_METRICS                                                                               \
    {ORR_METRIC(OrrNode, sent), .help = "Messages that it was given to send"},                     \
    {ORR_METRIC(OrrNode, received), .help = "Messages that arrived for those who use it"}
/* clang-format on */

typedef struct Waypoint {
    OrrTime at;
    double x;
    double y;
} Waypoint;

typedef struct Coordinates {
    OrrFormula x;
    OrrFormula y;
} Coordinates;

typedef struct Track {
    OrrFormula x;
    OrrFormula y;
    OrrTime every;
} Track;

/* The ways in which a scenario says where a node is. */
typedef struct Placement {
    OrrDistribution x;
    OrrDistribution y;
    ORR_LIST_OF(OrrPoint) positions;
    Coordinates place;
    ORR_LIST_OF(Waypoint) path;
    Track track;

    const OrrScope *scope;
    const OrrProgram *program;
    OrrSlot slots[4]; /* index, count, x and y */
    const OrrSignal *signals[2];
    size_t next_waypoint;
} Placement;

typedef void RouterIntake(OrrContext *sim, OrrNode *router, const Envelope *envelope);

/* A component of the type `node`. What each message needs comes first. */
typedef struct Port {
    OrrNode node;
    OrrAddress address;
    bool on; /* it is switched on and has energy */
    bool switched_off;
    bool tracks;
    bool drawn;
    OrrPort submit;
    OrrTime pre_delay;
    int64_t priority;

    OrrTime post_delay;
    int64_t number;
    const Member *member;
    const Plan *plan;
    OrrPort home;
    OrrNode *router;
    RouterIntake *intake;
    bool has_router;
    double power;
    Motion motion;

    OrrLink battery;
    double drawing; /* from the battery */
    int64_t drains;

    Placement placement;
} Port;

/* Events of a node, after those of plan.h. */
enum { END_DRAIN = DRAIN + 1, TURN, SAMPLE };

/* The starting struct of the node that a link to a node or router leads to, with its network
 * surveyed. NULL after an error. */
Port *find_port(OrrSetup *setup, OrrSpot spot, const OrrLink *link);

/* Like orr_plan_message, for a message that has its address and stream. */
bool plan_message(OrrSetup *setup, const OrrLink *node, Planned planned);

/* The first address and the number of the nodes that a name means. */
bool find_nodes(OrrSetup *setup, OrrSpot spot, const Plan *plan, const char *name,
                OrrAddress *first, uint32_t *count);

/* Fills in what the sender leaves open, and fails on what cannot be sent. */
Envelope address_message(OrrContext *sim, const Port *port, const OrrMessage *message);

/* Hands one hop to the network. The envelope's message points to its data. */
void submit_envelope(OrrContext *sim, Port *port, const Envelope *envelope);
void send_receipt(OrrContext *sim, const Port *port, Receipt receipt);
void tell_listeners(OrrContext *sim, OrrNode *node, const OrrMessage *message);

void send_news(OrrContext *sim, const Port *port);

/* placement.c */
extern const OrrField node_position_fields[], node_place_fields[], node_waypoint_fields[],
    node_track_fields[];

bool prepare_placement(OrrSetup *setup, Port *port);
void place_node(OrrContext *sim, Port *port);
void turn_node(OrrContext *sim, Port *port);
void sample_track(OrrContext *sim, Port *port);
void follow_track(OrrContext *sim, Port *port);

#endif
