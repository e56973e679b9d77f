/* What a stock orders from: a supplier outside the model, or production inside it. */
#include "models/flow/logistics/stock.h"

typedef struct Supplier {
    OrrTimes lead_time;
    ORR_MAP_OF(double) price;
    OrrLink calendar;
    OrrLink plant;

    OrrCounter orders;
    OrrLevel on_order;
    double cost;
} Supplier;

typedef struct Production {
    OrrStation station;
    OrrDistribution lead_time;
    OrrTime post; /* the least lead time, if a stock in another entity orders here */

    OrrCounter orders;
    OrrCounter created;
} Production;

enum { ORDER, FULFIL };

static double price_of(const Supplier *supplier, const OrrProduct *product) {
    const char *const *keys = supplier->price.keys;
    size_t count = supplier->price.count;
    size_t found = product ? orr_find_key(keys, count, product->name) : count;
    if (found == count) found = orr_find_key(keys, count, ORR_DEFAULT_KEY);
    return found < count ? supplier->price.items[found] : 0;
}

static void buy(OrrContext *sim, Supplier *supplier, const Requisition *order) {
    const OrrProduct *product = order->stock->policies[order->item].product;
    double price = price_of(supplier, product) * (double)order->quantity;
    orr_add_cost(sim, orr_plant(sim, &supplier->plant), ORR_COST_MATERIAL, price);
    if (orr_now(sim) >= sim->counts_from) supplier->cost += price;
    orr_count(sim, &supplier->orders, 1);
    orr_change_level(sim, &supplier->on_order, (double)order->quantity);

    const OrrDistribution *lead_time = orr_time_for(&supplier->lead_time, product);
    if (!lead_time) {
        orr_fail(sim, "it has no lead time for '%s'; add that, or `default`, to `lead_time`",
                 product ? product->name : "a stock without products");
    }
    orr_send_with_priority(sim, orr_port(sim, FULFIL), orr_draw_time(sim, orr_own(sim, lead_time)),
                           DELIVERY_PRIORITY, order, sizeof *order);
}

static void bring(OrrContext *sim, Supplier *supplier, const Requisition *order) {
    OrrTime opens = orr_next_start(sim, orr_calendar(sim, &supplier->calendar), 1);
    if (opens == ORR_NEVER) return;
    if (opens > orr_now(sim)) {
        orr_send_with_priority(sim, orr_port(sim, FULFIL), opens - orr_now(sim), DELIVERY_PRIORITY,
                               order, sizeof *order);
        return;
    }
    orr_change_level(sim, &supplier->on_order, -(double)order->quantity);
    deliver(sim, order->stock, order->item, order->quantity);
}

static bool prepare_supplier(OrrSetup *setup, Supplier *supplier) {
    supplier->plant = orr_sibling_of_type(setup, &orr_plant_type);
    return orr_check_calendar(setup, &supplier->calendar);
}

static bool review_supplier(OrrSetup *setup, Supplier *supplier) {
    for (size_t i = 0; i < supplier->price.count; i++) {
        const char *key = supplier->price.keys[i];
        if (strcmp(key, ORR_DEFAULT_KEY) == 0) continue;
        if (!orr_find_product(setup, ORR_AT(supplier->price.items[i]), key)) return false;
    }
    return orr_check_times(setup, &supplier->lead_time);
}

const OrrComponentType orr_supplier_type = {
    .name = "supplier",
    .help = "Delivers what a stock orders, after a lead time; it is never short",
    .size = sizeof(Supplier),
    .fields =
        ORR_FIELDS({ORR_TIMES_FIELD(Supplier, lead_time), .required = true,
                    .help = "From an order to its delivery, or a map from products to that time"},
                   {ORR_MAP_FIELD(Supplier, price, ORR_ITEM(double), .min = "0"), .shorthand = true,
                    .help = "Of a piece, paid with the order; or a map from products to it"},
                   {ORR_FIELD(Supplier, calendar), .help = "Deliveries wait until it is open"}),
    .events = ORR_EVENTS([ORDER] = {"order", ORR_AS(OrrHandler, buy), sizeof(Requisition)},
                         [FULFIL] = ORR_EVENT(bring, sizeof(Requisition))),
    .metrics = ORR_METRICS({ORR_METRIC(Supplier, orders), .help = "Orders received"},
                           {ORR_METRIC(Supplier, on_order), .pooling = ORR_POOL_SUM,
                            .help = "Pieces ordered and not yet delivered, as a time average"},
                           {ORR_METRIC(Supplier, cost), .pooling = ORR_POOL_SUM,
                            .help = "The price of all that was ordered"}),
    .prepare = ORR_PREPARE(prepare_supplier),
    .review = ORR_PREPARE(review_supplier),
    .companion = &orr_plant_type,
    .lookahead = orr_sends_nothing,
};

OrrTime serve_other_entity(void *self) {
    Production *production = self;
    OrrTime least = orr_least_time(&production->lead_time);
    production->post = least ? least : 1;
    return production->post;
}

/* An order from another entity has spent the least lead time on its way here. */
static void take_order(OrrContext *sim, Production *production, const Requisition *order) {
    OrrTime left =
        orr_draw_time(sim, &production->lead_time) - (order->stock ? 0 : production->post);
    orr_send(sim, orr_port(sim, FULFIL), left > 0 ? left : 0, order, sizeof *order);
}

static void release(OrrContext *sim, Production *production, const Requisition *order) {
    OrrStation *station = &production->station;
    if (order->quantity > MAX_QUANTITY) {
        orr_fail(sim, "a lot of more than %d pieces was ordered; make the stock's orders smaller",
                 MAX_QUANTITY);
    }
    const OrrProduct *product = orr_product_at(station->plant, order->product);
    OrrPart *lot = orr_create_part(sim, station, product, order->quantity);
    lot->owner = order->write_off;
    lot->order = (int64_t)order->item + 1;
    orr_count(sim, &production->orders, 1);
    orr_count(sim, &production->created, order->quantity);
    orr_offer(sim, station, lot, 0);
}

static OrrTraits describe(const Production *production) {
    (void)production;
    return (OrrTraits){ORR_ROLE_SOURCE, .instant = true};
}

/* Word of scrapped pieces goes back to the stock. */
static OrrTime lookahead(const Production *production) {
    return production->post ? production->post : ORR_NEVER;
}

static bool prepare_production(OrrSetup *setup, Production *production) {
    OrrLink own = orr_own_link(setup);
    if (orr_is_agreed(setup, &own)) serve_other_entity(production);
    return orr_prepare_station(setup, &production->station);
}

static const OrrPayload requisition_payload = {
    "Requisition", sizeof(Requisition),
    ORR_DATA({ORR_DATUM(Requisition, write_off), .takes = &orr_order_ending_payload,
              .required = true,
              .help = "The `owner` of the lot, which hears of pieces that will not come"},
             {ORR_DATUM_AS(Requisition, stock, ORR_DATUM_LOCAL)},
             {ORR_DATUM_AS(Requisition, product, ORR_DATUM_TERM), .terms = "product",
              .help = "What is ordered; empty for parts without a product"},
             {ORR_DATUM(Requisition, item),
              .help = "The stock's own reference. The lot's `order` is this plus 1"},
             {ORR_DATUM(Requisition, quantity), .min = 1, .max = 1e15, .required = true,
              .help = "Pieces"}),
    "A stock orders a lot. The order has spent the production's least lead time on its way"};

const OrrComponentType orr_production_type = {
    .name = "production",
    .help =
        "Releases a lot for each order of a stock, of any entity; the lot must end in that stock",
    .size = sizeof(Production),
    .fields = ORR_FIELDS({ORR_FIELD(Production, lead_time), .unit = "s", .fallback = "0",
                          .shared = true, .help = "From an order to the release of its lot"},
                         ORR_STATION_POSITION, ORR_STATION_TO),
    .events = ORR_EVENTS([ORDER] = {"order", ORR_AS(OrrHandler, take_order), sizeof(Requisition),
                                    .payload = &requisition_payload},
                         [FULFIL] = ORR_EVENT(release, sizeof(Requisition)), ORR_STATION_EVENTS),
    .metrics = ORR_METRICS({ORR_METRIC(Production, orders), .help = "Lots released"},
                           {ORR_METRIC(Production, created), .help = "The pieces in them"}),
    .prepare = ORR_PREPARE(prepare_production),
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(orr_start_station),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), .leave = ORR_PART_HANDLER(orr_ignore_part)),
};
