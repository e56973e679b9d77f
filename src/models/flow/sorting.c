/* Which lane a part waits in, and which of a station's parts goes where when there is a choice. */
#include "models/flow/floor.h"

enum { KEPT_LANES = 4 };

static bool have_same_stations(const Step *one, const Step *other) {
    if (one == other) return true;
    if (!one || !other || one->count != other->count) return false;
    for (size_t i = 0; i < one->count; i++) {
        if (one->options[i].station != other->options[i].station) return false;
    }
    return true;
}

/* The step, if it has a say in where a part goes from here. */
static const Step *deciding_step(const Plan *plan, const Step *step) {
    if (plan->follows) return step;
    for (size_t i = 0; step && i < step->count; i++) {
        if (feeds(plan, step->options[i].station)) return step;
    }
    return NULL;
}

static const Way *way_to(const Lane *lane, const OrrStation *target) {
    for (const Way *way = lane->ways; way < lane->ways + lane->way_count; way++) {
        if (way->target == target) return way;
    }
    return NULL;
}

static void add_ways_of_step(OrrContext *sim, Lane *lane, const Step *step) {
    const Plan *plan = lane->station->plan;
    for (size_t i = 0; i < step->count; i++) {
        Plan *station = step->options[i].station;
        const Plan *target = plan->follows ? entrance_of(station) : station;
        if (!plan->follows && !feeds(plan, station)) continue;
        if (way_to(lane, orr_link_component(sim, &target->link))) continue;
        add_way(sim, lane, target, NULL, NULL);
        if (target == station) continue;
        lane->ways[lane->way_count - 1].behind = orr_link_component(sim, &station->link);
    }
    lane->balances = plan->follows && lane->way_count > 1;
}

static _Noreturn void fail_without_step(OrrContext *sim, const OrrProduct *product) {
    if (!product) {
        orr_fail(sim, "a part without a product has no route to follow; give this station a `to`");
    }
    orr_fail(sim,
             "a part of %s has no step left to go to; give it a route that goes on from here, "
             "or give this station a `to`",
             orr_quote(product->name).text);
}

/* Lanes beyond the first few are freed once they are empty, so that the search and the choice among
 * them cost as much as there are kinds of part waiting, and not kinds that ever came. */
static Lane *find_kind(OrrContext *sim, OrrStation *station, const Step *step,
                       const OrrProduct *product) {
    size_t kept = 0;
    for (Lane **place = &station->lanes; *place;) {
        Lane *lane = *place;
        if (!lane->leads_aside && lane->product == product && have_same_stations(lane->step, step))
            return lane;
        if (kept++ < KEPT_LANES || lane->parts.first || lane->listed) {
            place = &lane->next;
            continue;
        }
        *place = lane->next;
        orr_free(sim, lane->ranking.heap);
        orr_free(sim, lane->ways);
        orr_free(sim, lane);
    }
    return NULL;
}

static Lane *sort_part(OrrContext *sim, OrrStation *station, const Item *item) {
    const Plan *plan = station->plan;
    const Step *step = deciding_step(plan, item->step);
    const OrrProduct *product = plan->traits.by_setup ? item->part.product : NULL;
    if (plan->follows && !step) fail_without_step(sim, item->part.product);
    Lane *lane = find_kind(sim, station, step, product);
    if (lane) return lane;
    lane = add_lane(sim, station, step ? step->count : plan->ways);
    lane->step = step;
    lane->product = product;
    if (step) {
        add_ways_of_step(sim, lane, step);
    } else {
        find_ways(sim, lane, (OrrStream){0});
    }
    return lane;
}

Lane *find_lane(OrrContext *sim, OrrStation *station, Item *item) {
    const Plan *plan = station->plan;
    if (plan->sorts) return sort_part(sim, station, item);
    Lane *lane = station->lanes;
    if (!lane) orr_fail(sim, "a part was offered by a station that has no places or no `to`");
    size_t branch = plan->draws ? roll_dice(station, item) : 0;
    return leaves_in_order(plan) ? lane : lane + branch;
}

Lane *find_lane_to(OrrContext *sim, OrrStation *station, const Plan *target) {
    Lane *lane = station->lanes;
    while (lane && !(lane->leads_aside && lane->ways->target->plan == target)) lane = lane->next;
    if (lane) return lane;
    lane = add_lane(sim, station, 1);
    lane->leads_aside = true;
    add_way(sim, lane, target, NULL, NULL);
    return lane;
}

static int64_t places_taken(const OrrStation *station) {
    return station ? station->plan->traits.places - station->room : 0;
}

static int64_t parts_ahead(const Way *way) {
    return places_taken(way->target) + places_taken(way->behind);
}

const Way *open_way(const Lane *lane) {
    const Way *best = NULL;
    for (const Way *way = lane->ways; way < lane->ways + lane->way_count; way++) {
        if (way->target->room <= 0) continue;
        if (!lane->balances) return way;
        if (!best || parts_ahead(way) < parts_ahead(best)) best = way;
    }
    return best;
}

static bool goes_before(const Lane *lane, const Way *best) {
    if (!best) return true;
    const Item *one = first_item(lane);
    const Item *other = first_item(best->lane);
    return one->rank != other->rank ? one->rank < other->rank : one->turn < other->turn;
}

/* Whether a part may take this way in place of the one that its station has won. */
static bool is_free_for(const Way *way, const Way *won) {
    const Node *claim = way->target->claims;
    if (way->target == won->target) return true;
    if (way->target->room <= 0) return false;
    return !claim || CONTAINER_OF(claim, Way, claim)->lane->station == won->lane->station;
}

static const Way *way_without_setup(const Lane *lane, const Way *won) {
    for (const Way *way = lane->ways; way < lane->ways + lane->way_count; way++) {
        OrrIsSetUp *is_set_up = way->target->plan->interface->is_set_up;
        if (is_set_up && is_free_for(way, won) && is_set_up(way->target, lane->product)) return way;
    }
    return NULL;
}

const Way *choose_among_lanes(const Way *way) {
    const OrrStation *station = way->lane->station;
    const Way *best = NULL;
    const Way *ready = NULL;
    for (const Lane *lane = station->lanes; lane; lane = lane->next) {
        if (!lane->parts.first) continue;
        const Way *own = way_to(lane, way->target);
        if (own && goes_before(lane, best)) best = own;
        own = station->plan->traits.by_setup ? way_without_setup(lane, way) : NULL;
        if (own && goes_before(lane, ready)) ready = own;
    }
    if (ready) return ready;
    if (!best || best == way) return way;
    const Way *preferred = open_way(best->lane);
    return is_free_for(preferred, way) ? preferred : best;
}
