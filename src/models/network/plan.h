/* What is known of a network before the run, and what passes between it and its nodes. */
#ifndef MODELS_NETWORK_PLAN_H
#define MODELS_NETWORK_PLAN_H

#include <orrery/medium.h>

/* Addresses that mean another node to each sender. */
#define NEAREST_NODE UINT32_MAX
#define IN_OWN_COPY (UINT32_C(1) << 31) /* added to the address of a group's first member */

#define MAX_LENGTH INT64_C(8000000000) /* in bits */

/* A node component, which stands for several nodes if it lies in a group of entities. */
typedef struct Member {
    struct Port *port; /* the starting struct; only while the model is built */
    const char *entity;
    const char *name;
    OrrAddress first;
    uint32_t count;
    bool counted;
    bool remote; /* it lies in another entity than the network */
    bool drained;
    bool drawn;
    OrrTime post_delay;
    struct Member *next;
} Member;

/* In a tree whose ways are the bits of the names' hashes. */
typedef struct StreamName {
    const char *name;
    OrrMessageStream stream;
    OrrSpot spot; /* where it was first named */
    bool planned;
    struct StreamName *children[2];
} StreamName;

/* A message that a component will send, which the protocol is asked about. */
typedef struct Planned {
    OrrSpot spot;
    OrrSpot to_spot; /* where its receiver is named */
    OrrMessage message;
    bool to_group; /* the address stands for any node of its group but the sender */

    /* plan_message fills these in. */
    const Member *sender;
    bool routed;
    struct Planned *next;
} Planned;

typedef struct OrrNetworkPlan {
    const OrrProtocol *protocol;
    const char *name;
    Member *joined;   /* in the model's order */
    Member **members; /* in the order of their addresses */
    size_t member_count;
    uint32_t node_count;
    StreamName *stream_tree;
    StreamName **streams; /* by number, once the network has been reviewed */
    uint32_t stream_count;
    Planned *planned;

    /* The delay of all news from nodes: the least pre-delay, so that no frame overtakes any. */
    OrrTime news_delay;
    OrrTime lookahead;
    double usual_power;
    const OrrPathLoss *law; /* NULL for the built-in one */
} Plan;

/* Numbers the nodes of every network of the model, unless that has been done. */
bool survey_networks(OrrSetup *setup, const OrrNetwork *any);

size_t find_network_member(const Plan *plan, OrrAddress address);

/* As the network's metrics and schedule name a member, or one of its nodes. */
typedef struct Label {
    char text[200];
} Label;

Label member_label(const Member *member);
Label node_label(const Plan *plan, OrrAddress address);

/* As every entity knows the node. The running one has the network, or a node of it. */
Label node_full_name(const OrrContext *sim, const Plan *plan, OrrAddress address);

/* Whether the network could ever carry the frame. */
bool admits_frame(const OrrNetwork *network, const OrrFrame *frame, OrrReason *reason);

static inline int64_t frame_bits(const OrrNetwork *network, const OrrMessage *message) {
    return message->length > network->min_frame ? message->length : network->min_frame;
}

enum {
    FOR_ROUTER = 1, /* the receiver's router gets it, not the node's listeners */
    RELAYED = 2,    /* one hop of a message whose stream counts from end to end */
    SENT_WHILE_OFF = 4,
    PASSED_ON = 8,
    REPEAT = 16,
    UNRANKED = 32, /* a relayed message that has, on each hop, the priority of that hop's node */
};

/* A message on one hop. Its data follow it, and the pointer to them is NULL in an event. */
typedef struct Envelope {
    OrrMessage message;
    OrrAddress sender;
    OrrAddress receiver;
    OrrTime handed;  /* to the sender's node */
    int64_t repeats; /* how many more follow, each as soon as the last has left */
    uint64_t flags;
} Envelope;

typedef struct Motion {
    OrrPoint place;
    OrrPoint velocity;
    OrrTime since;
} Motion;

static inline bool is_moving(const Motion *motion) {
    return motion->velocity.x != 0 || motion->velocity.y != 0;
}

static inline OrrPoint place_at(const OrrContext *sim, const Motion *motion, OrrTime time) {
    if (!is_moving(motion) || time <= motion->since) return motion->place;
    double seconds = orr_to_seconds(sim, time - motion->since);
    return (OrrPoint){motion->place.x + motion->velocity.x * seconds,
                      motion->place.y + motion->velocity.y * seconds};
}

/* A node's state, which it sends at the start and after each change. */
typedef struct News {
    OrrPort home; /* its event ARRIVE, which DRAIN follows */
    OrrAddress address;
    uint32_t on;
    double power;
    Motion motion;
} News;

/* What a router has done with a message of a stream. */
typedef struct Receipt {
    OrrMessageStream stream;
    uint32_t lost; /* else it was sent */
} Receipt;

typedef struct Drain {
    double power;
    OrrTime duration;
} Drain;

/* The events of a network and of a node. */
enum { SUBMIT, NEWS, RECEIPT, ACT, ANNOUNCE };
enum { ARRIVE, DRAIN };

#endif
