/* An entity's stations while it runs. */
#ifndef MODELS_FLOW_FLOOR_H
#define MODELS_FLOW_FLOOR_H

#include "order.h"
#include "plan.h"
#include "ranking.h"

typedef struct OrrLane Lane;

/* A part, and what its movement keeps about it. */
typedef struct Item {
    Node node; /* in its lane */
    Lane *lane;
    OrrTime offered;
    OrrPart part;
    OrrStream dice; /* a copy decides its way, which is therefore the same each time it is asked */
    bool has_dice;
} Item;

/* A station that a lane's first part could go to. */
typedef struct Way {
    Node claim; /* in the target's heap, by (when the part was offered, the lane's rank) */
    OrrStation *target;
    Lane *lane;
    const struct Way *via; /* the store with no places that leads here, or NULL */
} Way;

typedef enum Round { MOVE, CHOOSE, ROUND_COUNT } Round;

/* Parts on offer, of which only the first can move. A station has one lane, or one for each entry
 * of its map if its parts leave independently.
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
    bool draws; /* the ways depend on the first part's dice */
    bool listed;
    bool claiming;
    Ranking ranking;
};

typedef struct OrrFloor {
    Node *agenda[ROUND_COUNT]; /* heaps of the lanes that may be able to move */
    OrrPort port;
    bool called; /* orr_station_move is running or has been asked for */
} Floor;

static inline Item *item_of(OrrPart *part) { return CONTAINER_OF(part, Item, part); }

/* A part that moves this often in one tick, or in a run that nothing else would end, is taken to be
 * in a loop without end. */
enum { MAX_MOVES = 1000000 };

void check_for_loop(OrrContext *sim, const OrrStation *station, OrrPart *part);

static inline void count_move(OrrContext *sim, const OrrStation *from, OrrPart *part) {
    if (++part->moves == MAX_MOVES) check_for_loop(sim, from, part);
}

/* Makes sure that the part has dice for its way out of this station, and returns the position of
 * the target that they give if the station's `to` is a map. */
size_t roll_dice(OrrStation *station, Item *item);

/* Lists the ways of a lane that has no claims. */
void find_ways(OrrContext *sim, Lane *lane, OrrStream dice);

#endif
