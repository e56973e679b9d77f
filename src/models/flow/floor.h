/* An entity's stations while it runs. */
#ifndef MODELS_FLOW_FLOOR_H
#define MODELS_FLOW_FLOOR_H

#include "models/flow/order.h"
#include "models/flow/part.h"
#include "models/flow/plan.h"
#include "models/flow/ranking.h"

typedef struct OrrLane Lane;

/* A station that a lane's first part could go to. */
typedef struct Way {
    Node claim; /* in the target's heap, by (when the part was offered, the lane's rank) */
    OrrStation *target;
    Lane *lane;
    const struct Way *via;    /* the store with no places that leads here, or NULL */
    const OrrStation *behind; /* the step's station, if the target is the queue before it */
} Way;

typedef enum Round { MOVE, CHOOSE, ROUND_COUNT } Round;

/* Parts on offer, of which only the first can move. A station has one lane, or one for each entry
 * of its map if its parts leave independently, or one for each kind of part if it sorts them.
 *
 * A lane that holds parts has claims at all its ways, unless its first part was offered in this
 * tick and the lane is on the agenda. Where a station has room, its first claimant is on the
 * agenda. So nothing ever has to be searched for. */
struct OrrLane {
    Node entry; /* in the agenda; its key is the lane's rank */
    List parts; /* if ranked, only `first` is kept */
    OrrStation *station;
    struct OrrFloor *floor;
    OrrStation *partner; /* the target of its only way, if nothing else feeds that */
    Way *ways;           /* in the order of preference */
    size_t way_count;
    Round round;
    bool plain; /* the station neither ranks its parts nor draws their ways */
    bool ranked;
    bool foregone; /* see take_at_once */
    bool draws;    /* the ways depend on the first part's dice */
    bool listed;
    bool claiming;
    bool fetched;  /* one of its ways is to a station that fetches its parts */
    bool balances; /* of the ways with room it takes that with the fewest parts, not the first */
    Ranking ranking;

    Lane *next; /* of the same station */
    bool leads_aside;
    const Step *step; /* if the station sorts, what the lane's parts have in common */
    const OrrProduct *product;
};

typedef struct OrrFloor {
    Node *agenda[ROUND_COUNT]; /* heaps of the lanes that may be able to move */
    OrrPort port;
    int64_t turns;
    bool called; /* orr_station_move is running or has been asked for */
} Floor;

static inline Item *first_item(const Lane *lane) {
    return lane->parts.first ? CONTAINER_OF(lane->parts.first, Item, node) : NULL;
}

/* A part that moves this often in one tick, or in a run that nothing else would end, is taken to be
 * in a loop without end. */
enum { MAX_MOVES = 1000000 };

void check_for_loop(OrrContext *sim, const OrrStation *station, Item *item);

static inline void count_move(OrrContext *sim, const OrrStation *from, Item *item) {
    if (++item->moves == MAX_MOVES) check_for_loop(sim, from, item);
}

/* Makes sure that the part has dice for its way out of this station, and returns the position of
 * the target that they give if the station's `to` is a map. */
size_t roll_dice(OrrStation *station, Item *item);

/* Lists the ways of a lane that has no claims. */
void find_ways(OrrContext *sim, Lane *lane, OrrStream dice);

/* Gives a station that has just become free the next part of the queue before it, if that choice is
 * foregone: the queue is first in, first out and feeds nothing else, and the one part that may come
 * to it in this instant finds room either way. */
bool take_at_once(OrrContext *sim, OrrStation *station);

/* A lane with room for that many ways, after the station's others. */
Lane *add_lane(OrrContext *sim, OrrStation *station, size_t ways);
void add_way(OrrContext *sim, Lane *lane, const Plan *target, const Way *via, OrrStream *dice);

/* The lane in which a part waits at this station. */
Lane *find_lane(OrrContext *sim, OrrStation *station, Item *item);

/* The lane of the parts that are offered to one station alone. */
Lane *find_lane_to(OrrContext *sim, OrrStation *station, const Plan *target);

/* In a lane whose parts are fetched: tells those stations that an offer begins or ends. */
void announce_offer(OrrContext *sim, Item *item);
void retract_offer(OrrContext *sim, Item *item);

/* The way that the lane's first part would take now, or NULL. */
const Way *open_way(const Lane *lane);

/* Of a station that sorts: the way of the part that goes first, given that this one is open. */
const Way *choose_among_lanes(const Way *way);

/* Writes a finding for each wait among stations that lock each other; false if there are none. */
bool report_deadlock(OrrContext *sim, const OrrPlant *plant);

/* The same for WIP limits whose cards all wait for pieces that need a card. */
bool report_lack_of_cards(OrrContext *sim, const OrrPlant *plant);

/* Writes a finding for each `lots` that keeps the last pieces of orders or jobs for good. */
void report_remainders(OrrContext *sim, const OrrPlant *plant);

/* For a `show`. The station notes each entry from now on, until nobody wants changes. */
void show_station(OrrContext *sim, OrrStation *station);

/* Whether the station gathers parts, and only more of them can give it work. */
bool lacks_parts(const OrrStation *station);

#endif
