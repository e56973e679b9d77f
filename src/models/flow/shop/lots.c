/* Regroups pieces into lots of one size. */
#include "models/flow/metrics.h"
#include "models/flow/part.h"

typedef struct Lots {
    OrrStation station;
    int64_t size;
    OrrTime longest_wait;

    OrrPart *open; /* lots that are not full yet, each of another kind; the oldest first */
    OrrLevel length;
    OrrCounter formed;
} Lots;

enum { CLOSE, EXPIRE };

static void send_on(OrrContext *sim, Lots *lots, OrrPart *lot) {
    orr_count(sim, &lots->formed, 1);
    orr_offer(sim, &lots->station, lot, 0);
}

static void close_lot(OrrContext *sim, Lots *lots, OrrPart **place) {
    OrrPart *lot = *place;
    *place = lot->next;
    lot->next = NULL;
    item_of(lot)->gathering = false;
    orr_cancel(sim, lot->timer);
    send_on(sim, lots, lot);
}

static OrrPart **find_open_lot(Lots *lots, const OrrPart *part) {
    OrrPart **place = &lots->open;
    while (*place && !can_merge(*place, part)) place = &(*place)->next;
    return place;
}

/* Returns what is left of the part, or NULL. */
static OrrPart *top_up(OrrContext *sim, Lots *lots, OrrPart **place, OrrPart *part) {
    int64_t missing = lots->size - (*place)->quantity;
    bool whole = part->quantity <= missing;
    merge_parts(sim, &lots->station, *place,
                whole ? part : orr_split_part(sim, &lots->station, part, missing));
    if ((*place)->quantity == lots->size) close_lot(sim, lots, place);
    return whole ? NULL : part;
}

static void enter(OrrContext *sim, Lots *lots, OrrPart *part) {
    orr_change_room(sim, &lots->station, 1);
    orr_change_level(sim, &lots->length, (double)orr_pieces(part));
    if (part->contents || part->quantity == 0) {
        send_on(sim, lots, part);
        return;
    }
    OrrPart **place = find_open_lot(lots, part);
    if (*place) part = top_up(sim, lots, place, part);
    if (!part) return;
    while (part->quantity > lots->size) {
        send_on(sim, lots, orr_split_part(sim, &lots->station, part, lots->size));
    }
    if (part->quantity == lots->size) {
        send_on(sim, lots, part);
        return;
    }
    part->next = NULL;
    part->timer = (OrrHandle){0};
    *find_open_lot(lots, part) = part;
    if (lots->longest_wait == ORR_NEVER) {
        item_of(part)->gathering = true;
        part->note = &lots->station;
        return;
    }
    part->timer = orr_schedule(sim, orr_port(sim, EXPIRE), lots->longest_wait, NULL, 0);
}

static void leave(OrrContext *sim, Lots *lots, const OrrPart *part) {
    orr_change_level(sim, &lots->length, -(double)orr_pieces(part));
}

/* Pieces that come in this very tick still join the lot. */
static void expire(OrrContext *sim, Lots *lots, const void *nothing) {
    (void)lots;
    (void)nothing;
    orr_settle(sim, orr_port(sim, CLOSE), ORR_PHASE_ABANDON);
}

static void close_overdue(OrrContext *sim, Lots *lots, const void *nothing) {
    (void)nothing;
    while (lots->open && orr_now(sim) - lots->open->entered >= lots->longest_wait) {
        close_lot(sim, lots, &lots->open);
    }
}

static OrrTraits describe(const Lots *lots) {
    (void)lots;
    return (OrrTraits){ORR_ROLE_STORE, ORR_UNLIMITED, .instant = true};
}

static bool prepare(OrrSetup *setup, Lots *lots) {
    if (!orr_is_given(setup, "longest_wait")) lots->longest_wait = ORR_NEVER;
    return orr_prepare_station(setup, &lots->station) &&
           orr_declare_capacity(setup, &lots->station, &(OrrCapacity){.lot = (double)lots->size});
}

const OrrComponentType orr_lots_type = {
    .name = "lots",
    .help = "Gathers pieces of one product into lots of a size, and splits larger lots",
    .size = sizeof(Lots),
    .fields =
        ORR_FIELDS({ORR_FIELD(Lots, size), .required = true, .min = "1", .max = MAX_LOT,
                    .help = "Pieces in a lot"},
                   {ORR_FIELD(Lots, longest_wait), .unit = ORR_TICKS, .min = "0",
                    .help = "After this a lot goes on though it is not full; without it, never"},
                   ORR_STATION_TO, ORR_STATION_POSITION),
    .events = ORR_EVENTS([CLOSE] = ORR_EVENT(close_overdue, 0), [EXPIRE] = ORR_EVENT(expire, 0),
                         ORR_STATION_EVENTS),
    .metrics =
        ORR_METRICS({ORR_METRIC(Lots, length), .help = "Pieces that it holds, as a time average"},
                    {ORR_METRIC(Lots, formed), .help = "Lots that it made"},
                    {ORR_METRIC_OF("inside", Lots, length), .statistic = ORR_LAST,
                     .pooling = ORR_POOL_SUM, .help = "Pieces that it holds at the end"}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(orr_start_station),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(enter), ORR_PART_HANDLER(leave)),
};
