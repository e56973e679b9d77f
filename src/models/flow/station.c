/* Parts, the ways that they can take, and their crossing from one entity to another. */
#include "floor.h"

OrrPart *orr_create_part(OrrContext *sim) {
    OrrPart *part = &((Item *)orr_allocate(sim, sizeof(Item)))->part;
    part->created = part->entered = orr_now(sim);
    part->due = ORR_NEVER;
    part->work = ORR_NO_WORK;
    return part;
}

void orr_destroy_part(OrrContext *sim, OrrPart *part) {
    if (item_of(part)->lane) orr_fail(sim, "a part on offer was destroyed; withdraw it first");
    orr_free(sim, item_of(part));
}

void check_for_loop(OrrContext *sim, const OrrStation *station, OrrPart *part) {
    if (part->moves_since < orr_now(sim) && !station->plan->open_ended) {
        part->moves = 0;
        part->moves_since = orr_now(sim);
        return;
    }
    orr_fail(sim, "a part has moved %d times %s", MAX_MOVES,
             station->plan->open_ended
                 ? "and seems to go round for ever; set `until`, or lead it to a sink"
                 : "without time passing; put a machine or a delay that takes time into its loop");
}

static size_t pick_target(const Plan *plan, OrrStream *dice) {
    double draw = orr_uniform(dice);
    size_t low = 0;
    size_t high = plan->target_count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (draw < plan->targets[middle].bound) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

size_t roll_dice(OrrStation *station, Item *item) {
    if (!item->has_dice) {
        item->dice.state[0] = orr_random_bits(&station->routing);
        item->dice.state[1] = orr_random_bits(&station->routing);
        item->has_dice = true;
    }
    OrrStream dice = item->dice;
    return station->plan->splits ? pick_target(station->plan, &dice) : 0;
}

static void add_ways(OrrContext *sim, Lane *lane, const Plan *plan, const Way *via,
                     OrrStream *dice);

/* A store with no places is a way like any other that never has room; its own ways follow it. */
static void add_way(OrrContext *sim, Lane *lane, const Target *target, const Way *via,
                    OrrStream *dice) {
    if (!target->plan) return;
    Way *way = &lane->ways[lane->way_count++];
    *way = (Way){{.tie = lane->entry.key}, orr_link_component(sim, &target->link), lane, via};
    if (is_passage(target->plan)) add_ways(sim, lane, target->plan, way, dice);
}

static void add_ways(OrrContext *sim, Lane *lane, const Plan *plan, const Way *via,
                     OrrStream *dice) {
    if (plan->splits) {
        add_way(sim, lane, &plan->targets[pick_target(plan, dice)], via, dice);
        return;
    }
    for (size_t i = 0; i < plan->target_count; i++) {
        add_way(sim, lane, &plan->targets[i], via, dice);
    }
}

void find_ways(OrrContext *sim, Lane *lane, OrrStream dice) {
    lane->way_count = 0;
    add_ways(sim, lane, lane->station->plan, NULL, &dice);
}

/* `branch` is the one entry of a map that the lane serves, or NULL if it serves all of `to`. */
static void start_lane(OrrContext *sim, OrrStation *station, Lane *lane, const Target *branch) {
    const Plan *plan = station->plan;
    lane->station = station;
    lane->round = plan->chosen ? CHOOSE : MOVE;
    lane->floor = station->floor;
    lane->plain = !plan->traits.ranked && !plan->draws;
    lane->ranked = plan->traits.ranked;
    lane->entry.key = (int64_t)((size_t)lane->round << 60 | plan->level << 30 | plan->index);
    lane->entry.tie = lane - station->lanes;

    const Plan *behind = branch && branch->plan && is_passage(branch->plan) ? branch->plan : NULL;
    size_t ways = branch ? 1 + (behind ? behind->ways : 0) : plan->ways;
    lane->ways = orr_allocate(sim, ways * sizeof *lane->ways);
    lane->draws = branch ? behind && behind->draws : plan->draws;
    if (lane->draws) return;
    OrrStream no_dice = {0};
    if (branch) {
        add_way(sim, lane, branch, NULL, &no_dice);
    } else {
        find_ways(sim, lane, no_dice);
    }
    if (lane->way_count == 1 && lane->ways->target->plan->feeders == 1) {
        lane->partner = lane->ways->target;
    }
}

void orr_start_station(OrrContext *sim, OrrStation *station) {
    const Plan *plan = station->plan;
    if (!plan) orr_fail(sim, "the station is not prepared; call orr_prepare_station in `prepare`");
    OrrStation *leader = orr_link_component(sim, &plan->leader);
    if (!leader->floor) {
        leader->floor = orr_allocate(sim, sizeof(Floor));
        leader->floor->port = orr_link_port(sim, &plan->leader, 0);
    }
    station->floor = leader->floor;
    if (plan->draws) station->routing = orr_stream(sim, "to");
    if (plan->target_count == 0 || is_passage(plan)) return;

    bool branches = plan->splits && !leaves_in_order(plan);
    size_t count = branches ? plan->target_count : 1;
    station->lanes = orr_allocate(sim, count * sizeof(Lane));
    for (size_t i = 0; i < count; i++) {
        start_lane(sim, station, &station->lanes[i], branches ? &plan->targets[i] : NULL);
    }
}

bool orr_ship(OrrContext *sim, OrrStation *station, OrrPart *part, OrrTime delay) {
    const Plan *plan = station->plan;
    if (!plan->ships) return false;
    const Target *target = &plan->targets[plan->splits ? roll_dice(station, item_of(part)) : 0];
    if (target->plan) return false;
    count_move(sim, station, part);
    part->timer = (OrrHandle){0};
    part->note = NULL;
    orr_send(sim, orr_link_port(sim, &target->link, 0), delay ? delay : 1, part, sizeof *part);
    orr_destroy_part(sim, part);
    return true;
}

void orr_station_arrive(OrrContext *sim, OrrStation *station, const OrrPart *part) {
    if (station->room <= 0) {
        orr_fail(sim,
                 "a part arrived, and there is no room; send it to a queue without a capacity");
    }
    OrrPart *copy = orr_create_part(sim);
    *copy = *part;
    copy->entered = orr_now(sim);
    station->room--;
    station->enter(sim, station, copy);
}
