/* A card for each piece that passes. The station's room is the number of free cards. */
#include "models/flow/metrics.h"
#include "models/flow/plant.h"

typedef struct WipLimit {
    OrrStation station;
    int64_t cards;
    ORR_LIST_OF(OrrLink) until;

    uint64_t bit;
    OrrLevel used;
    int64_t inside;
} WipLimit;

static void use_cards(OrrContext *sim, WipLimit *limit, int64_t pieces) {
    orr_change_level(sim, &limit->used, (double)pieces);
    orr_change_room(sim, &limit->station, -pieces);
}

void return_cards(OrrContext *sim, const OrrPlant *plant, Item *item, uint64_t limits) {
    for (uint64_t bits = item->cards & limits; bits; bits &= bits - 1) {
        const Plan *limit = plant->plan->limits[__builtin_ctzll(bits)];
        use_cards(sim, orr_link_component(sim, &limit->link), -item->part.quantity);
    }
    item->cards &= ~limits;
    for (OrrPart *part = item->part.contents; part; part = part->next) {
        return_cards(sim, plant, item_of(part), limits);
    }
}

/* Returns how many pieces had no card of this limit yet. */
static int64_t attach_cards(const WipLimit *limit, OrrPart *part) {
    int64_t pieces = item_of(part)->cards & limit->bit ? 0 : part->quantity;
    item_of(part)->cards |= limit->bit;
    for (part = part->contents; part; part = part->next) pieces += attach_cards(limit, part);
    return pieces;
}

static void enter(OrrContext *sim, WipLimit *limit, OrrPart *part) {
    limit->inside++;
    use_cards(sim, limit, attach_cards(limit, part));
    orr_change_room(sim, &limit->station, 1);
    orr_offer(sim, &limit->station, part, 0);
}

static void leave(OrrContext *sim, WipLimit *limit, OrrPart *part) {
    (void)sim;
    (void)part;
    limit->inside--;
}

static OrrTraits describe(const WipLimit *limit) {
    return (OrrTraits){ORR_ROLE_STORE, limit->cards};
}

static bool prepare(OrrSetup *setup, WipLimit *limit) {
    if (!orr_prepare_station(setup, &limit->station)) return false;
    PlantPlan *plant = limit->station.plan->plant;
    if (plant->limit_count == MAX_WIP_LIMITS) {
        return orr_reject(setup, NULL, "an entity has at most %d WIP limits; use fewer",
                          MAX_WIP_LIMITS);
    }
    limit->bit = (uint64_t)1 << plant->limit_count;
    plant->limits[plant->limit_count++] = limit->station.plan;
    for (size_t i = 0; i < limit->until.count; i++) {
        const OrrLink *link = &limit->until.items[i];
        bool is_station = link->entity == ORR_OWN_ENTITY && station_interface(setup, link);
        Plan *station = is_station ? ((OrrStation *)orr_linked_struct(setup, link))->plan : NULL;
        if (!station || station->traits.places == 0) {
            return orr_reject_at(setup, ORR_AT(*link),
                                 "no part enters '%s'; name a station of this entity with places",
                                 orr_linked_name(setup, link));
        }
        station->returns |= limit->bit;
        plant->watches = true;
    }
    return true;
}

const OrrComponentType orr_wip_limit_type = {
    .name = "wip_limit",
    .help = "Lets a part in only while fewer than `cards` pieces are behind it: CONWIP or kanban",
    .size = sizeof(WipLimit),
    .fields = ORR_FIELDS(
        {ORR_FIELD(WipLimit, cards), .required = true, .min = "1", .max = "1000000",
         .help = "One for each piece; a lot enters whole if any card is free"},
        {ORR_LIST_FIELD(WipLimit, until, ORR_ITEM(OrrLink)),
         .help = "Stations at whose entry a card comes back; it always does on leaving the plant"},
        ORR_STATION_TO),
    .events = ORR_EVENTS(ORR_STATION_EVENTS),
    .metrics = ORR_METRICS({ORR_METRIC(WipLimit, used), .help = "Cards in use, as a time average"},
                           {ORR_METRIC_OF("used_max", WipLimit, used), .statistic = ORR_MAX,
                            .help = "The most cards in use at once"},
                           {ORR_METRIC(WipLimit, inside), .pooling = ORR_POOL_SUM,
                            .help = "Parts that it holds at the end"}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(orr_start_station),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(enter), ORR_PART_HANDLER(leave)),
};
