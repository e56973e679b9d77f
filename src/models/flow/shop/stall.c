/* At the end of a run: a WIP limit with too few cards for a lot, load or kit behind it. */
#include "models/flow/floor.h"
#include "models/flow/plant.h"

#include <orrery/table.h>

#include <inttypes.h>
#include <stdio.h>

typedef struct Reach {
    bool *reached; /* by the stations' indices */
    const Plan **found;
    size_t count;
} Reach;

static void visit(Reach *reach, const Plan *plan) {
    if (!plan || reach->reached[plan->index]) return;
    reach->reached[plan->index] = true;
    reach->found[reach->count++] = plan;
}

/* The stations to which new parts can come without passing the limit. */
static const bool *find_bypasses(OrrContext *sim, const PlantPlan *plant, const Plan *limit) {
    Reach reach = {orr_allocate(sim, plant->station_count * sizeof(bool)),
                   orr_allocate(sim, plant->station_count * sizeof(Plan *))};
    reach.reached[limit->index] = true;
    for (const Plan *plan = plant->stations; plan < plant->stations + plant->station_count;
         plan++) {
        if (plan->traits.role == ORR_ROLE_SOURCE || plan->imports) visit(&reach, plan);
    }
    while (reach.count > 0) {
        const Plan *plan = reach.found[--reach.count];
        for (size_t i = 0; i < plan->target_count; i++) visit(&reach, plan->targets[i].plan);
        visit(&reach, plan->aside);
    }
    return reach.reached;
}

/* The station at which the part waits for others that can come only through the limit, or NULL. */
static const OrrStation *find_gatherer(const Item *item, const bool *bypassed) {
    const OrrStation *station = item->gathering ? item->part.note : NULL;
    if (station) return bypassed[station->plan->index] ? NULL : station;
    const Lane *lane = item->lane;
    if (!lane || lane->station->plan->traits.loses) return NULL;
    for (const Way *way = lane->ways; way < lane->ways + lane->way_count; way++) {
        station = way->target;
        if (!lacks_parts(station) || bypassed[station->plan->index]) return NULL;
    }
    return station;
}

static int64_t count_cards(const OrrPart *part, uint64_t bit) {
    int64_t cards = item_of(part)->cards & bit ? part->quantity : 0;
    for (part = part->contents; part; part = part->next) cards += count_cards(part, bit);
    return cards;
}

static bool report_limit(OrrContext *sim, const OrrPlant *plant, size_t number) {
    const Plan *plan = plant->plan->limits[number];
    const OrrStation *limit = orr_link_component(sim, &plan->link);
    if (limit->room > 0 || !limit->claims) return false;
    const bool *bypassed = find_bypasses(sim, plant->plan, plan);
    const OrrStation *gatherer = NULL;
    int64_t held = 0;
    for (const Item *item = plant->newest; item; item = item->older) {
        const OrrStation *station = find_gatherer(item, bypassed);
        int64_t cards = station ? count_cards(&item->part, (uint64_t)1 << number) : 0;
        if (cards > 0) gatherer = station;
        held += cards;
    }
    if (!gatherer || held < plan->traits.places - limit->room) return false;
    char text[400];
    snprintf(text, sizeof text,
             "%s waits for more pieces, and %s lets none in: all its %" PRId64
             " cards are on pieces that wait for a lot, load or kit to fill up.",
             gatherer->plan->name, plan->name, plan->traits.places);
    OrrFindingRow row = {"deadlock", 1, gatherer->plan->name, plan->name, text};
    orr_add_row(sim, &orr_finding_table, &row);
    return true;
}

bool report_lack_of_cards(OrrContext *sim, const OrrPlant *plant) {
    bool found = false;
    for (size_t i = 0; i < plant->plan->limit_count; i++) found |= report_limit(sim, plant, i);
    return found;
}
