/* The movement of parts. One settle call for the whole entity works through an agenda of the lanes
 * that may be able to move, downstream first. */
#include "models/flow/floor.h"

/* The path of a plain line is kept in one piece, and free of the others' needs for registers. */
#define HOT static inline __attribute__((always_inline))
#define COLD static __attribute__((noinline))

HOT void list_lane(OrrContext *sim, Lane *lane, Round round) {
    if (lane->listed) return;
    lane->listed = true;
    Floor *floor = lane->floor;
    heap_insert(&floor->agenda[round], &lane->entry);
    if (floor->called) return;
    floor->called = true;
    orr_settle(sim, floor->port, ORR_PHASE_MOVE);
}

static inline Lane *first_claimant(const OrrStation *station) {
    return CONTAINER_OF(station->claims, Way, claim)->lane;
}

void orr_wake_claimant(OrrContext *sim, OrrStation *station) {
    Lane *lane = first_claimant(station);
    list_lane(sim, lane, lane->round);
}

static inline void claim(Lane *lane) {
    lane->claiming = true;
    OrrTime offered = first_item(lane)->offered;
    for (Way *way = lane->ways; way < lane->ways + lane->way_count; way++) {
        way->claim.key = offered;
        heap_insert(&way->target->claims, &way->claim);
    }
}

static inline void release_claims(OrrContext *sim, Lane *lane) {
    lane->claiming = false;
    for (Way *way = lane->ways; way < lane->ways + lane->way_count; way++) {
        OrrStation *target = way->target;
        heap_remove(&target->claims, &way->claim);
        if (target->claims && target->room > 0) orr_wake_claimant(sim, target);
    }
}

COLD void review_claims(OrrContext *sim, Lane *lane) {
    if (lane->claiming) release_claims(sim, lane);
    const Item *first = first_item(lane);
    if (!first) return;
    if (lane->draws) find_ways(sim, lane, first->dice);
    bool open = open_way(lane);
    if (open) list_lane(sim, lane, lane->round);
    if (!open || first->offered < orr_now(sim)) claim(lane);
}

/* Restores the lane's invariant after its first part has changed. With a partner there are no
 * rivals, so the claim needs no key and no heap. */
HOT void review(OrrContext *sim, Lane *lane, const Node *first) {
    OrrStation *partner = lane->partner;
    if (!partner) {
        review_claims(sim, lane);
        return;
    }
    partner->claims = first ? &lane->ways->claim : NULL;
    if (first && partner->room > 0) list_lane(sim, lane, lane->round);
}

static inline void add_item(OrrContext *sim, Lane *lane, Item *item) {
    item->lane = lane;
    item->offered = orr_now(sim);
}

static void offer_in(OrrContext *sim, Lane *lane, Item *item, int64_t rank) {
    if (item->lane) orr_fail(sim, "a part was offered twice; withdraw it before the second time");
    add_item(sim, lane, item);
    item->rank = lane->ranked ? rank : 0;
    item->turn = lane->station->plan->traits.by_id ? item->serial : lane->floor->turns++;
    if (lane->ranked) {
        lane->parts.first = ranking_add(sim, &lane->ranking, &item->node, rank, item->turn);
    } else {
        list_append(&lane->parts, &item->node);
    }
    if (lane->parts.first == &item->node) review(sim, lane, &item->node);
    if (lane->fetched) announce_offer(sim, item);
}

COLD void offer_with_choices(OrrContext *sim, OrrStation *station, Item *item, int64_t rank) {
    offer_in(sim, find_lane(sim, station, item), item, rank);
}

void orr_offer_aside(OrrContext *sim, OrrStation *station, OrrPart *part) {
    Item *item = item_of(part);
    if (item->option) item->step = item->option->step;
    if (!station->plan->aside) orr_fail(sim, "a part was offered aside, and there is no `aside`");
    offer_in(sim, find_lane_to(sim, station, station->plan->aside), item, 0);
}

void orr_offer_to(OrrContext *sim, OrrStation *station, OrrPart *part, OrrStation *target) {
    offer_in(sim, find_lane_to(sim, station, target->plan), item_of(part), 0);
}

void orr_offer(OrrContext *sim, OrrStation *station, OrrPart *part, int64_t rank) {
    Item *item = item_of(part);
    Lane *lane = station->lanes;
    if (__builtin_expect(item->lane || !lane || !lane->plain, 0)) {
        offer_with_choices(sim, station, item, rank);
        return;
    }
    add_item(sim, lane, item);
    if (list_append(&lane->parts, &item->node)) review(sim, lane, &item->node);
}

HOT void take_first(OrrContext *sim, Lane *lane) {
    first_item(lane)->lane = NULL;
    if (lane->ranked) {
        lane->parts.first = ranking_remove(&lane->ranking, lane->parts.first);
    } else {
        list_pop(&lane->parts);
    }
    review(sim, lane, lane->parts.first);
}

void orr_withdraw(OrrContext *sim, OrrPart *part) {
    Item *item = item_of(part);
    Lane *lane = item->lane;
    if (!lane) orr_fail(sim, "a part that is not on offer was withdrawn");
    if (lane->fetched) retract_offer(sim, item);
    if (item == first_item(lane)) {
        take_first(sim, lane);
        return;
    }
    item->lane = NULL;
    if (lane->ranked) {
        ranking_remove(&lane->ranking, &item->node);
    } else {
        list_remove(&lane->parts, &item->node);
    }
}

static void pass_through(OrrContext *sim, const Way *via, OrrPart *part) {
    for (; via; via = via->via) {
        OrrPartHandler *pass = via->target->plan->interface->pass;
        orr_act_as(sim, via->target->component);
        if (pass) pass(sim, via->target, part);
    }
}

/* The station that is left goes first, since it may still fill in the part. */
HOT void change_stations(OrrContext *sim, OrrStation *from, Item *item, OrrStation *to) {
    OrrPart *part = &item->part;
    item->has_dice = false;
    orr_act_as(sim, from->component);
    count_move(sim, from, item);
    from->leave(sim, from, part);
    part->entered = orr_now(sim);
    orr_act_as(sim, to->component);
    to->enter(sim, to, part);
}

HOT void hand_over(OrrContext *sim, Lane *lane, OrrStation *to) {
    Item *item = first_item(lane);
    to->room--;
    take_first(sim, lane);
    change_stations(sim, lane->station, item, to);
}

bool take_at_once(OrrContext *sim, OrrStation *station) {
    if (!station->claims) return false;
    Lane *lane = first_claimant(station);
    if (!lane->foregone || lane->station->room <= 0) return false;
    station->room++;
    hand_over(sim, lane, station);
    return true;
}

void orr_fetch(OrrContext *sim, OrrStation *station, OrrPart *part) {
    Item *item = item_of(part);
    if (!item->lane) orr_fail(sim, "a part that is not on offer was fetched");
    OrrStation *from = item->lane->station;
    orr_withdraw(sim, part);
    change_stations(sim, from, item, station);
}

/* The lane whose part has a better right than this lane's to the way's target, or NULL. */
static inline Lane *find_rival(const Lane *lane, const Way *way) {
    const Node *best = way->target->claims;
    if (!best || best == &way->claim) return NULL;
    bool better = node_precedes(best, first_item(lane)->offered, lane->entry.key);
    return better ? first_claimant(way->target) : NULL;
}

/* The way that a part takes on the lane's turn, or NULL. It may be that of another lane, whose part
 * has waited longer for the same room. */
COLD const Way *contest(OrrContext *sim, Lane *lane, Round round) {
    const Way *way = open_way(lane);
    if (!way) {
        if (!lane->claiming) claim(lane);
        return NULL;
    }
    Lane *mover = lane;
    for (Lane *rival; (rival = find_rival(mover, way));) {
        mover = rival;
        way = open_way(mover);
    }
    if (mover != lane) {
        bool too_early = mover->round > round;
        list_lane(sim, lane, too_early ? mover->round : round);
        if (too_early) return NULL;
    }
    if (!mover->station->plan->sorts) return way;
    const Way *chosen = choose_among_lanes(way);
    if (chosen->lane != mover) list_lane(sim, mover, mover->round);
    return chosen;
}

HOT void take_turn(OrrContext *sim, Lane *lane, Round round) {
    if (!lane->parts.first) return;
    OrrStation *to = lane->partner;
    if (!to) {
        const Way *way = contest(sim, lane, round);
        if (!way) return;
        lane = way->lane;
        to = way->target;
        pass_through(sim, way->via, &first_item(lane)->part);
        if (lane->fetched) retract_offer(sim, first_item(lane));
    }
    if (to->room > 0) hand_over(sim, lane, to);
}

/* Each round gets its own copy, and with it its own branch predictions. */
HOT void run_round(OrrContext *sim, Floor *floor, Round round) {
    while (floor->agenda[round]) {
        Lane *lane = CONTAINER_OF(heap_pop(&floor->agenda[round]), Lane, entry);
        lane->listed = false;
        take_turn(sim, lane, round);
    }
}

void orr_station_move(OrrContext *sim, OrrStation *station, const void *nothing) {
    (void)nothing;
    Floor *floor = station->floor;
    do {
        run_round(sim, floor, MOVE);
        run_round(sim, floor, CHOOSE);
    } while (floor->agenda[MOVE]);
    floor->called = false;
    orr_act_as(sim, station->component);
}
