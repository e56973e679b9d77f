/* A station's start, and the lanes and ways of its parts. */
#include "models/flow/floor.h"
#include "models/flow/plant.h"

#include <orrery/picture.h>

#include <math.h>

void check_for_loop(OrrContext *sim, const OrrStation *station, Item *item) {
    if (item->moves_since < orr_now(sim) && !station->plan->open_ended) {
        item->moves = 0;
        item->moves_since = orr_now(sim);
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
void add_way(OrrContext *sim, Lane *lane, const Plan *target, const Way *via, OrrStream *dice) {
    if (!target) return;
    Way *way = &lane->ways[lane->way_count++];
    *way = (Way){{.tie = lane->entry.key}, orr_link_component(sim, &target->link), lane, via};
    if (target->interface->notice) {
        lane->fetched = true;
        lane->plain = false;
    }
    if (is_passage(target)) add_ways(sim, lane, target, way, dice);
}

static void add_ways(OrrContext *sim, Lane *lane, const Plan *plan, const Way *via,
                     OrrStream *dice) {
    if (plan->splits) {
        add_way(sim, lane, plan->targets[pick_target(plan, dice)].plan, via, dice);
        return;
    }
    for (size_t i = 0; i < plan->target_count; i++) {
        add_way(sim, lane, plan->targets[i].plan, via, dice);
    }
}

void find_ways(OrrContext *sim, Lane *lane, OrrStream dice) {
    lane->way_count = 0;
    add_ways(sim, lane, lane->station->plan, NULL, &dice);
}

static void start_lane(OrrContext *sim, OrrStation *station, Lane *lane, size_t ways) {
    const Plan *plan = station->plan;
    lane->station = station;
    lane->round = plan->chosen ? CHOOSE : MOVE;
    lane->floor = station->floor;
    lane->plain = !plan->traits.ranked && !plan->draws && !plan->sorts;
    lane->ranked = plan->traits.ranked;
    lane->entry.key = (int64_t)((size_t)lane->round << 60 | plan->level << 30 | plan->index);
    lane->ways = orr_allocate(sim, ways * sizeof *lane->ways);
}

Lane *add_lane(OrrContext *sim, OrrStation *station, size_t ways) {
    Lane *lane = orr_allocate(sim, sizeof *lane);
    start_lane(sim, station, lane, ways);
    Lane **end = &station->lanes;
    for (; *end; end = &(*end)->next) lane->entry.tie = (*end)->entry.tie + 1;
    *end = lane;
    return lane;
}

/* `branch` is the one entry of a map that the lane serves, or NULL if it serves all of `to`. */
static void lay_lane(OrrContext *sim, OrrStation *station, Lane *lane, const Target *branch) {
    const Plan *plan = station->plan;
    const Plan *behind = branch && branch->plan && is_passage(branch->plan) ? branch->plan : NULL;
    start_lane(sim, station, lane, branch ? 1 + (behind ? behind->ways : 0) : plan->ways);
    lane->entry.tie = lane - station->lanes;
    lane->draws = branch ? behind && behind->draws : plan->draws;
    if (lane->draws) return;
    OrrStream no_dice = {0};
    if (branch) {
        add_way(sim, lane, branch->plan, NULL, &no_dice);
    } else {
        find_ways(sim, lane, no_dice);
    }
    if (lane->way_count != 1) return;
    const Plan *target = lane->ways->target->plan;
    if (target->feeders == 1 && !target->shared) lane->partner = lane->ways->target;
    bool fed_singly = plan->feeders == 1 && !plan->crowded && !plan->optional && !plan->shared;
    lane->foregone =
        lane->partner && lane->plain && plan->chosen && plan->traits.instant && fed_singly;
}

static void draw_station(OrrContext *sim, const OrrStation *station) {
    static const char *const roles[] = {[ORR_ROLE_SERVER] = "server",
                                        [ORR_ROLE_STORE] = "store",
                                        [ORR_ROLE_SOURCE] = "source",
                                        [ORR_ROLE_TRANSPORT] = "transport",
                                        [ORR_ROLE_EXIT] = "exit"};
    const OrrTraits *traits = &station->plan->traits;
    const OrrPosition *position = &station->position;
    OrrStationRow row = {traits->carries ? "carrier" : roles[traits->role],
                         position->count ? position->items[0] : NAN,
                         position->count ? position->items[1] : NAN,
                         traits->places == ORR_UNLIMITED ? -1 : traits->places};
    orr_add_row(sim, &orr_station_table, &row);
}

void show_station(OrrContext *sim, OrrStation *station) {
    uint32_t caller = orr_act_as(sim, station->component);
    station->enter = enter_watched;
    draw_station(sim, station);
    for (const OrrSpell *spell = station->meter ? station->meter->spells : NULL; spell;
         spell = spell->next) {
        orr_chart_state(sim, spell, spell->state, NULL);
    }
    orr_act_as(sim, caller);
}

void orr_start_station(OrrContext *sim, OrrStation *station) {
    const Plan *plan = station->plan;
    if (!plan) orr_fail(sim, "the station is not prepared; call orr_prepare_station in `prepare`");
    if (orr_wants_picture(sim)) draw_station(sim, station);
    OrrStation *leader = orr_link_component(sim, &plan->leader);
    if (!leader->floor) {
        leader->floor = orr_allocate(sim, sizeof(Floor));
        leader->floor->port = orr_link_port(sim, &plan->leader, 0);
    }
    station->floor = leader->floor;
    station->plant = open_plant(sim, plan->plant);
    station->quick_enter = station->enter;
    if (plan->plant->watches || orr_wants_changes(sim)) station->enter = enter_watched;
    if (plan->draws) station->routing = orr_stream(sim, "to");
    if (plan->sorts || plan->target_count == 0 || is_passage(plan)) return;

    bool branches = plan->splits && !leaves_in_order(plan);
    size_t count = branches ? plan->target_count : 1;
    station->lanes = orr_allocate(sim, count * sizeof(Lane));
    for (size_t i = 0; i < count; i++) {
        lay_lane(sim, station, &station->lanes[i], branches ? &plan->targets[i] : NULL);
        if (i > 0) station->lanes[i - 1].next = &station->lanes[i];
    }
}

bool orr_ship(OrrContext *sim, OrrStation *station, OrrPart *part, OrrTime delay) {
    const Plan *plan = station->plan;
    if (!plan->ships) return false;
    const Target *target = &plan->targets[plan->splits ? roll_dice(station, item_of(part)) : 0];
    if (target->plan) return false;
    send_copy(sim, station, part, orr_link_port(sim, &target->link, 0), delay ? delay : 1);
    return true;
}

OrrPort orr_arrival_port(const OrrContext *sim, const OrrStation *station) {
    return (OrrPort){sim->entity, station->plan->link.handler};
}

const char *orr_station_name(const OrrStation *station) { return station->plan->name; }

void orr_ignore_part(OrrContext *sim, void *self, OrrPart *part) {
    (void)sim;
    (void)self;
    (void)part;
}
