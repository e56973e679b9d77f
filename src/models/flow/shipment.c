/* A part's crossing to another entity, which may be at another site. */
#include "models/flow/floor.h"
#include "models/flow/plant.h"

/* A part without its pointers. */
typedef struct Parcel {
    OrrTime created, due, work;
    int64_t priority, quantity, order;
    OrrPort owner;
    uint64_t id;
    OrrTime moves_since;
    int32_t moves;
    uint32_t product;
    uint32_t contents;
    char name[ORR_NAME_SIZE];
} Parcel;

typedef char Label[LABEL_SIZE];

/* The parcels follow it, each before its contents, and then their labels. */
typedef struct Shipment {
    uint32_t parts;
    uint32_t labels; /* as many, or 0 */
} Shipment;

typedef struct Cursor {
    Parcel *parcel;
    Label *label; /* or NULL */
} Cursor;

static Cursor begin(const Shipment *shipment) {
    Parcel *parcels = (Parcel *)(void *)(shipment + 1);
    return (Cursor){parcels, shipment->labels ? (Label *)(parcels + shipment->parts) : NULL};
}

static void measure(const OrrPart *part, Shipment *shipment) {
    shipment->parts++;
    if (shipment->labels || item_of(part)->label) shipment->labels = shipment->parts;
    for (part = part->contents; part; part = part->next) measure(part, shipment);
}

static void wrap(Cursor *at, const OrrPart *part) {
    const Item *item = item_of(part);
    Parcel *parcel = at->parcel++;
    parcel->created = part->created;
    parcel->due = part->due;
    parcel->work = part->work;
    parcel->priority = part->priority;
    parcel->quantity = part->quantity;
    parcel->order = part->order;
    parcel->owner = part->owner;
    parcel->id = part->id;
    parcel->moves_since = item->moves_since;
    parcel->moves = item->moves;
    parcel->product = part->product ? part->product->index : 0;
    memcpy(parcel->name, part->name, sizeof parcel->name);
    if (at->label && item->label) memcpy(at->label, item->label, sizeof(Label));
    if (at->label) at->label++;
    for (part = part->contents; part; part = part->next, parcel->contents++) wrap(at, part);
}

static OrrPart *unwrap(OrrContext *sim, OrrStation *station, Cursor *at) {
    const Parcel *parcel = at->parcel++;
    if (parcel->created > orr_now(sim)) {
        orr_fail(sim, "a part arrived before it was created; give its `created` in ticks from 0");
    }
    const OrrProduct *product = orr_product_at(station->plant, parcel->product);
    OrrPart *part = draft_part(sim, station, product, parcel->quantity);
    Item *item = item_of(part);
    part->created = parcel->created;
    part->due = parcel->due;
    part->work = parcel->work;
    part->priority = parcel->priority;
    part->order = parcel->order;
    part->id = parcel->id;
    part->owner = parcel->owner;
    memcpy(part->name, parcel->name, sizeof part->name);
    item->moves = parcel->moves;
    item->moves_since = parcel->moves_since;
    item->admitted = orr_now(sim);
    if (at->label && **at->label) {
        item->label = memcpy(orr_allocate(sim, sizeof(Label)), at->label, sizeof(Label));
    }
    if (at->label) at->label++;
    enlist(station->plant, item);
    book_receipt(sim, station->plant, part);
    for (uint32_t i = 0; i < parcel->contents; i++) put_into(part, unwrap(sim, station, at));
    return part;
}

void send_copy(OrrContext *sim, OrrStation *station, OrrPart *part, OrrPort to, OrrTime delay) {
    count_move(sim, station, item_of(part));
    Shipment counts = {0};
    measure(part, &counts);
    size_t size = sizeof counts + counts.parts * sizeof(Parcel) + counts.labels * sizeof(Label);
    Shipment *shipment = orr_allocate(sim, size);
    *shipment = counts;
    Cursor at = begin(shipment);
    wrap(&at, part);
    orr_send(sim, to, delay, shipment, size);
    orr_free(sim, shipment);
}

void orr_station_arrive(OrrContext *sim, OrrStation *station, const void *shipment) {
    if (orr_payload_size(sim) < sizeof(Shipment) + sizeof(Parcel)) {
        orr_fail(sim, "what arrived is not a part; send parts with orr_ship");
    }
    if (station->plan->traits.places != ORR_UNLIMITED ||
        station->plan->traits.role == ORR_ROLE_SOURCE) {
        orr_fail(sim,
                 "a part arrived, and there is no room; send it to a queue without a capacity");
    }
    Cursor at = begin(shipment);
    station->room--;
    station->enter(sim, station, unwrap(sim, station, &at));
}

/* Between sites */

static const char *check_parcel(const Parcel **next, const Parcel *end, int depth) {
    if (*next == end) return "a part's `contents` count more parts than follow it; send them all";
    if (depth > MAX_DEPTH) return "containers lie too deep in each other; unpack some";
    const Parcel *parcel = (*next)++;
    if (parcel->order && !parcel->owner.handler) {
        return "a part has an `order` but no `owner`; give both, or neither";
    }
    for (uint32_t i = 0; i < parcel->contents; i++) {
        const char *fault = check_parcel(next, end, depth + 1);
        if (fault) return fault;
    }
    return NULL;
}

static const char *check_shipment(const Shipment *shipment) {
    if (shipment->parts == 0) return "there is no part; send one, with its contents";
    if (shipment->labels && shipment->labels != shipment->parts) {
        return "there are not as many labels as parts; send one for each, or none";
    }
    const Parcel *next = begin(shipment).parcel;
    const Parcel *end = next + shipment->parts;
    const char *fault = check_parcel(&next, end, 0);
    if (fault || next == end) return fault;
    return "there are parts that are not in the first; count them in `contents`, or send each "
           "alone";
}

/* Each piece may take a draw. Lots that were merged may be larger than those that are made. */
enum { MOST_PIECES = 10000000 };

/* Far enough from the ends of the clock for differences of two times. */
#define MOMENT .unit = ORR_TICKS, .min = -0x1p62, .max = 0x1p63

static const OrrDatum parcel_data[] = {
    {ORR_DATUM(Parcel, created), MOMENT,
     .help = "When it was made; its flow time counts from then"},
    {ORR_DATUM(Parcel, due), MOMENT, .help = "Its due date; 2^63 - 1 for none"},
    {ORR_DATUM(Parcel, work), .unit = ORR_TICKS, .min = ORR_NO_WORK, .max = 0x1p61,
     .help = "The work content of a piece; -1 for none"},
    {ORR_DATUM(Parcel, priority), .help = "Lower goes first"},
    {ORR_DATUM(Parcel, quantity), .max = MOST_PIECES, .help = "Its own pieces; 0 for a container"},
    {ORR_DATUM(Parcel, order), .help = "What its owner knows it by; 0 for none"},
    {ORR_DATUM(Parcel, owner), .takes = &orr_order_ending_payload,
     .help = "With an order: who hears of its end. Else empty"},
    {ORR_DATUM(Parcel, id), .help = "A number of its own, which only models in C read"},
    {ORR_DATUM(Parcel, moves_since), MOMENT, .help = "For finding loops; 0 will do"},
    {ORR_DATUM(Parcel, moves), .max = MAX_MOVES, .help = "For finding loops; 0 will do"},
    {ORR_DATUM_AS(Parcel, product, ORR_DATUM_TERM), .terms = "product",
     .help = "Its product's name, or empty"},
    {ORR_DATUM(Parcel, contents), .help = "How many parts are packed directly in it"},
    {ORR_DATUM(Parcel, name), .help = "Of its job or order, or empty"},
    {0},
};

const OrrPayload orr_shipment_payload = {
    "Shipment", sizeof(Shipment),
    ORR_DATA({ORR_DATUM_AS(Shipment, parts, ORR_DATUM_LIST), .required = true,
              .item = ORR_DATUM_ITEM(Parcel, ORR_DATUM_RECORD, .data = parcel_data),
              .help = "One part. What is packed in a part follows it, each with its own contents"},
             {ORR_DATUM_AS(Shipment, labels, ORR_DATUM_LIST),
              .item = ORR_DATUM_ITEM(Label, ORR_DATUM_TEXT),
              .help = "For each part, the label under which its history goes on; or none"}),
    "A piece, a lot or a container arrives at a station", ORR_PAYLOAD_CHECK(check_shipment)};

static const char *note_elsewhere(OrrOrderEnding *ending) {
    ending->elsewhere = true;
    return NULL;
}

const OrrPayload orr_order_ending_payload = {
    "OrderEnding", sizeof(OrrOrderEnding),
    ORR_DATA({ORR_DATUM(OrrOrderEnding, order), .required = true, .help = "The part's `order`"},
             {ORR_DATUM(OrrOrderEnding, quantity), .max = MOST_PIECES, .required = true,
              .help = "Pieces"},
             {ORR_DATUM_AS(OrrOrderEnding, fate, ORR_DATUM_CHOICE), .required = true,
              .choices = (const char *const[]){"finished", "shipped", "consumed", "scrapped",
                                               "lost", "stocked", NULL},
              .help = "What became of them"},
             {ORR_DATUM_AS(OrrOrderEnding, elsewhere, ORR_DATUM_LOCAL)}),
    "Tells the owner of a part that some of its pieces will not come",
    ORR_PAYLOAD_CHECK(note_elsewhere)};
