/* A network during the run. All of it lies in the network's entity, wherever the nodes are. */
#ifndef MODELS_NETWORK_STATE_H
#define MODELS_NETWORK_STATE_H

#include "models/network/grid.h"
#include "models/network/plan.h"

/* The figures of the whole network, of a member or of a stream. */
typedef struct Account {
    OrrCounter sent;
    OrrCounter delivered;
    OrrCounter lost;
    OrrCounter collisions;
    OrrTally delay;
    OrrLevel sending; /* 1 while any is sent; of a member, how many of its nodes send */
    int64_t senders;
    OrrTime last;
    double energy;

    /* Of the frames that are open when the run ends. */
    int64_t waiting;
    OrrTime longest_wait;
} Account;

/* What the network keeps of a node. The protocol's adapter follows it. */
typedef struct Seat {
    OrrPort home;
    uint32_t member;
    uint32_t life; /* how often it has been switched off */
    bool joined;
    bool on;
    bool offered;
    bool drawn; /* in the schedule */
    uint32_t waves;
    double power;
    double reach;
    Motion motion;
    uint32_t sending;
    uint32_t backlog;
    uint64_t serial;
    OrrStream stream;
    struct Roaming *roaming; /* NULL until it moves */
    OrrFrameQueue parked;    /* frames that would repeat, while it is off */
    struct Frame *open;      /* its frames that are neither delivered nor lost yet */
} Seat;

typedef struct Frame {
    OrrFrame frame;
    uint64_t life; /* of its sender, when it was queued */
    struct Frame *next_open;
    struct Frame **open_link; /* what points to it; NULL unless it is open */
    Envelope envelope;
} Frame;

/* An array that is used again by each query. */
typedef struct Scratch {
    void *items;
    size_t count;
    size_t capacity;
} Scratch;

static inline void *push_scratch(OrrContext *sim, Scratch *scratch, size_t size) {
    if (scratch->count == scratch->capacity) {
        scratch->capacity = 2 * scratch->capacity + 8;
        scratch->items = orr_reallocate(sim, scratch->items, scratch->capacity * size);
    }
    return (unsigned char *)scratch->items + scratch->count++ * size;
}

/* A node of class k is slower than 2^k m/s, and none is as fast as 2^50. */
enum { SPEED_CLASSES = 51 };

typedef struct OrrNetworkState {
    unsigned char *seats;
    size_t stride;
    Account *accounts; /* the whole, the members and then the streams */
    bool seeded;
    uint64_t seed;
    Scratch offered;

    Grid places;
    int speed_classes;               /* in use; 0 until a node moves */
    OrrTime filed_at[SPEED_CLASSES]; /* when one of each class was last filed */
    Seat *strayed;
    Scratch neighbours;
    struct Air *air;
} State;

static inline Seat *seat_at(const OrrNetwork *network, OrrAddress address) {
    return (Seat *)(void *)(network->state->seats + (address - 1) * network->state->stride);
}

static inline Seat *seat_of(const OrrAdapter *adapter) { return (Seat *)(void *)adapter - 1; }
static inline OrrAdapter *adapter_of(const Seat *seat) { return (OrrAdapter *)(void *)(seat + 1); }

static inline Account *member_account(const OrrNetwork *network, const Seat *seat) {
    return &network->state->accounts[1 + seat->member];
}

/* NULL for ORR_NO_STREAM. */
static inline Account *stream_account(const OrrNetwork *network, OrrMessageStream stream) {
    return stream ? &network->state->accounts[network->plan->member_count + stream] : NULL;
}

/* Random numbers that are the same whenever they are asked for with the same arguments, so that
 * neither the order nor the number of such questions matters. */
typedef enum Purpose { FOR_ACCESS, FOR_LOSS, FOR_ERRORS, FOR_FADING } Purpose;

OrrStream luck_of(OrrContext *sim, OrrNetwork *network, Purpose purpose, OrrAddress sender,
                  uint64_t serial, OrrAddress receiver);

static inline bool loss_strikes(OrrContext *sim, OrrNetwork *network, OrrAddress sender,
                                uint64_t serial, OrrAddress receiver) {
    if (network->loss == 0) return false;
    OrrStream luck = luck_of(sim, network, FOR_LOSS, sender, serial, receiver);
    return orr_uniform(&luck) < network->loss;
}

/* frames.c */
void admit_envelope(OrrContext *sim, OrrNetwork *network, const Envelope *envelope);
void switch_seat(OrrContext *sim, OrrNetwork *network, Seat *seat, bool on);
void announce_frames(OrrContext *sim, OrrNetwork *network);

/* accounts.c */
bool add_account_metrics(OrrSetup *setup, const Plan *plan);
void count_sent(const OrrContext *sim, OrrNetwork *network, const Frame *frame);
void count_delivery(const OrrContext *sim, OrrNetwork *network, const Frame *frame,
                    OrrAddress receiver, OrrTime delay);
void count_losses(OrrContext *sim, OrrNetwork *network, const OrrFrame *frame, size_t count);
void count_energy(const OrrContext *sim, OrrNetwork *network, const Seat *seat, double energy);

/* Counts what still waits, so that a starved stream does not pass for a quick one. */
void close_accounts(OrrContext *sim, OrrNetwork *network);

/* drawing.c */
void draw_lanes(OrrContext *sim, const OrrNetwork *network);
void draw_state(OrrContext *sim, const OrrNetwork *network, const Seat *seat,
                const OrrFrame *frame);
void draw_drop(OrrContext *sim, const OrrNetwork *network, const Seat *seat);
void draw_place(OrrContext *sim, const OrrNetwork *network, const Seat *seat);

/* space.c */
void open_space(OrrContext *sim, OrrNetwork *network, double reach);
void move_seat(OrrContext *sim, OrrNetwork *network, Seat *seat, const Motion *motion);

/* The others within `radius` of a point, by where they were at a recent time. */
size_t find_around(OrrContext *sim, OrrNetwork *network, OrrAddress self, OrrPoint centre,
                   OrrTime time, double radius);

/* 0 if there is no other. */
OrrAddress find_nearest(OrrContext *sim, OrrNetwork *network, const Seat *seat);

/* air.c */
void open_air(OrrContext *sim, OrrNetwork *network);

/* The distance beyond which less than `least` of the power arrives; it may be infinite. */
double radio_reach(const OrrNetwork *network, double power, double least);

#endif
