/* A book of orders while it runs. An order is sold from a stock, or goes through the plant as one
 * lot; either way the book hears of its pieces as they end, and closes it with the last. */
#include "models/flow/logistics/orders.h"

#include <orrery/table.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { DRAW, RELEASE, END };

size_t ending_handler(const Plan *station) { return (size_t)station->link.component + 1 + END; }

typedef struct Name {
    char text[ORR_NAME_SIZE];
} Name;

static const char *name_of(const Order *order, Name *name) {
    if (order->name) return order->name;
    snprintf(name->text, sizeof name->text, "%s %" PRId64, order->listed ? "row" : "order",
             order->number);
    return name->text;
}

static void note(OrrContext *sim, const Orders *orders, const Order *order, const char *event) {
    if (!orr_wants_detail(sim)) return;
    Name name;
    OrrHistoryRow row = {NULL, name_of(order, &name), orders->names[order->ware], NULL, event};
    orr_add_row(sim, &orr_history_table, &row);
}

static void write_row(OrrContext *sim, const Orders *orders, const Order *order, OrrTime finished,
                      bool late) {
    if (!order->listed && !orr_wants_detail(sim)) return;
    Name name;
    OrrOrderRow row = {name_of(order, &name),
                       orders->names[order->ware],
                       (double)order->quantity,
                       order->released,
                       order->due,
                       finished,
                       late};
    orr_add_row(sim, &orr_order_table, &row);
}

static void charge(OrrContext *sim, Orders *orders, double amount) {
    orr_add_cost(sim, orders->station.plant, ORR_COST_SHORTAGE, amount);
    if (orr_now(sim) >= sim->counts_from) orders->cost += amount;
}

static void judge(OrrContext *sim, Orders *orders, const Order *order, bool late) {
    if (order->due == ORR_NEVER && !order->lost) return;
    orr_tally(sim, &orders->service.on_time, !late);
    orr_tally(sim, &orders->services[order->ware].on_time, !late);
    if (late && !order->lost) charge(sim, orders, orders->late_cost);
}

static void close_order(OrrContext *sim, Orders *orders, Order *order) {
    OrrTime now = orr_now(sim);
    bool late = order->lost || now > order->due;
    judge(sim, orders, order, late);
    if (order->lost) {
        orr_count(sim, &orders->lost, 1);
    } else {
        double lead_time = (double)now - (double)order->released;
        orr_observe(sim, &orders->service.lead_time, lead_time);
        orr_observe(sim, &orders->services[order->ware].lead_time, lead_time);
        if (late) orr_tally(sim, &orders->lateness, (double)now - (double)order->due);
    }
    note(sim, orders, order, order->lost ? "lost" : late ? "delivered late" : "delivered");
    write_row(sim, orders, order, order->lost ? ORR_NEVER : now, late);
    orr_change_level(sim, &orders->open, -1);
    order->next_free = orders->first_free;
    orders->first_free = (size_t)(order - orders->slots);
}

static void make(OrrContext *sim, Orders *orders, int64_t key, int64_t quantity) {
    const Order *order = &orders->slots[key - 1];
    OrrPart *lot =
        orr_create_part(sim, &orders->station, orders->wares[order->ware].product, quantity);
    lot->due = order->due;
    lot->priority = order->priority;
    lot->order = key;
    lot->owner = orr_port(sim, END);
    Name name;
    if (orr_wants_detail(sim)) snprintf(lot->name, sizeof lot->name, "%s", name_of(order, &name));
    orr_offer(sim, &orders->station, lot, 0);
}

static void make_again(OrrContext *sim, Orders *orders, const OrrOrderEnding *ending) {
    Order *order = &orders->slots[ending->order - 1];
    order->scrapped += ending->quantity;
    check_scrap(sim, &orders->station, order->scrapped, order->quantity);
    make(sim, orders, ending->order, ending->quantity);
}

static void end_pieces(OrrContext *sim, Orders *orders, const OrrOrderEnding *ending) {
    size_t slot = (size_t)ending->order - 1;
    int64_t missing = slot < orders->slot_count ? orders->slots[slot].missing : 0;
    if (missing == 0 || ending->quantity > missing) {
        orr_fail(sim,
                 "%" PRId64 " pieces of the order %" PRId64
                 " have ended, but are not open; another federate must keep each part's `order`, "
                 "and add no pieces",
                 ending->quantity, ending->order);
    }
    if (ending->elsewhere && ending->fate != ORR_SCRAPPED) {
        orr_fail(sim, "pieces of an order have ended in another entity; lead them to a sink of "
                      "this one, or put the orders where their pieces end");
    }
    if (ending->fate == ORR_CONSUMED) {
        orr_fail(sim, "pieces of an order were built into another product; order that product, and "
                      "give its assembler `to_order: true`");
    }
    if (ending->fate == ORR_SCRAPPED) {
        make_again(sim, orders, ending);
        return;
    }
    Order *order = &orders->slots[slot];
    if (ending->fate == ORR_LOST) {
        order->lost = true;
        charge(sim, orders, orders->lost_cost * (double)ending->quantity);
    }
    order->missing -= ending->quantity;
    if (order->missing == 0) close_order(sim, orders, order);
}

/* Returns its slot + 1. The last free slot leads to `slot_count`. */
static int64_t open_order(OrrContext *sim, Orders *orders, const Order *order) {
    size_t slot = orders->first_free;
    if (slot == orders->slot_count) {
        orders->slot_count = 2 * slot + 1;
        orders->slots = orr_reallocate(sim, orders->slots, orders->slot_count * sizeof(Order));
        for (size_t i = slot; i < orders->slot_count; i++) orders->slots[i].next_free = i + 1;
    }
    orders->first_free = orders->slots[slot].next_free;
    orders->slots[slot] = *order;
    orders->slots[slot].missing = order->quantity;
    orr_count(sim, &orders->placed, 1);
    orr_change_level(sim, &orders->open, 1);
    note(sim, orders, order, "placed");
    return (int64_t)slot + 1;
}

static void place(OrrContext *sim, Orders *orders, const Order *order) {
    int64_t key = open_order(sim, orders, order);
    if (orders->from.count == 0) {
        make(sim, orders, key, order->quantity);
        return;
    }
    OrrPort owner = orr_port(sim, END);
    bool waits = orders->shortage == BACKORDER;
    int64_t sold =
        sell(sim, orr_link_component(sim, &orders->from), orders->wares[order->ware].item,
             order->quantity, waits ? &owner : NULL, key);
    end_pieces(sim, orders, &(OrrOrderEnding){key, sold, ORR_FINISHED});
    if (sold == order->quantity || waits) return;
    end_pieces(sim, orders, &(OrrOrderEnding){key, order->quantity - sold, ORR_LOST});
}

static void follow_calendar(OrrContext *sim, Orders *orders, const void *nothing) {
    (void)nothing;
    run_countdown(sim, &orders->next, orr_on_duty(sim, orr_calendar(sim, &orders->calendar)) > 0);
}

/* An interval beyond the range of time is no error: no order comes any more. */
static void await_order(OrrContext *sim, Orders *orders) {
    if (!orders->every.law || orders->drawn == orders->limit || orders->factor == 0) return;
    double wait = (double)orr_draw_time(sim, &orders->every) / orders->factor;
    if (wait >= (double)(ORR_NEVER - orr_now(sim)) / 2) return;
    start_countdown(sim, &orders->next, (OrrTime)llround(wait));
    follow_calendar(sim, orders, NULL);
}

static void draw_order(OrrContext *sim, Orders *orders, const void *nothing) {
    (void)nothing;
    Order order = {.number = ++orders->drawn,
                   .ware = orr_pick_by_totals(&orders->mixing, orders->totals, orders->ware_count),
                   .priority = orders->priority,
                   .released = orr_now(sim),
                   .due = draw_due_date(sim, &orders->due, orr_now(sim))};
    order.quantity = llround(fmin(fmax(orr_draw(sim, &orders->quantity), 1), MAX_QUANTITY));
    place(sim, orders, &order);
    await_order(sim, orders);
}

static const OrderRow *next_row(const Orders *orders) {
    return orders->released < orders->listed_count ? orders->listed[orders->released].row : NULL;
}

static void release_order(OrrContext *sim, Orders *orders, const void *nothing) {
    (void)nothing;
    const Listed *listed = &orders->listed[orders->released++];
    Order order = {listed->row->name,
                   listed->row - orders->list.items + 1,
                   listed->ware,
                   listed->quantity,
                   .priority = listed->priority,
                   .released = listed->row->release,
                   .due = listed->due,
                   .listed = true};
    if (order.due == ORR_NEVER) order.due = draw_due_date(sim, &orders->due, order.released);
    place(sim, orders, &order);
    await_release(sim, RELEASE, next_row(orders));
}

static void start(OrrContext *sim, Orders *orders) {
    orr_start_station(sim, &orders->station);
    orders->services = orr_allocate(sim, orders->ware_count * sizeof(Service));
    if (orders->mix.count) orders->mixing = orr_stream(sim, "mix");
    orders->next.port = orr_port(sim, DRAW);
    orr_watch_calendar(sim, orr_calendar(sim, &orders->calendar), ORR_NOTIFY(follow_calendar),
                       orders);
    await_release(sim, RELEASE, next_row(orders));
    await_order(sim, orders);
}

static void finish(OrrContext *sim, Orders *orders) {
    for (size_t i = 0; i < orders->slot_count; i++) {
        const Order *order = &orders->slots[i];
        if (order->missing == 0) continue;
        bool overdue = orr_is_overdue(sim, orders->station.plant, order->due);
        if (overdue || order->lost) judge(sim, orders, order, true);
        write_row(sim, orders, order, ORR_NEVER, overdue || order->lost);
    }
}

static void refuse(OrrContext *sim, Orders *orders, OrrPart *part) {
    (void)orders;
    (void)part;
    orr_fail(sim,
             "a part came, and orders take none; send it to the stock that they are sold from");
}

/* What is sold from a stock ends here, so such a book needs no `to`. */
static OrrTraits describe(const Orders *orders) {
    if (orders->from.count) return (OrrTraits){ORR_ROLE_EXIT, ORR_UNLIMITED};
    return (OrrTraits){ORR_ROLE_SOURCE, .instant = true,
                       .gives = {[ORR_DUE] = orders->due.law || !orders->every.law}};
}

#define LEAD_TIME(percent)                                                                         \
    ORR_METRIC_OF("lead_time_p" #percent, Orders, service.lead_time),                              \
        .statistic = ORR_QUANTILE, .quantile = (percent) / 100.0, .unit = ORR_TICKS,               \
        .help = "The lead time that " #percent "% of those orders did not exceed"

static const OrrField row_fields[] = {
    {"order", ORR_FIELD_TEXT, offsetof(OrderRow, name),
     .help = "Its name in the results; without it, its row's number"},
    {ORR_FIELD(OrderRow, product), .help = "What is ordered; without it, the book's `product`"},
    {ORR_FIELD(OrderRow, quantity), .fallback = "1", .min = "1", .max = "1000000",
     .help = "How many pieces"},
    {ORR_FIELD_AS(OrderRow, release, ORR_FIELD_INSTANT),
     .help = "When it comes in; a date before `start` counts towards its lead time. Default: 0"},
    {ORR_FIELD_AS(OrderRow, due, ORR_FIELD_INSTANT), .end_of_day = true,
     .help = "When it is due; without it, the book's `due` after its release"},
    {ORR_FIELD(OrderRow, priority), .help = "Without it, the book's `priority`"},
    {0},
};

const OrrComponentType orr_orders_type = {
    .name = "orders",
    .help = "Customers' orders, drawn or listed, that are sold from a stock or made to order",
    .size = sizeof(Orders),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Orders, every), .unit = "s", .help = "The time between orders that are drawn"},
        {ORR_FIELD(Orders, limit), .fallback = "unlimited", .min = "0",
         .help = "How many are drawn in all"},
        {ORR_FIELD(Orders, calendar), .help = "`every` counts only the time in which it is open"},
        {ORR_FIELD(Orders, product), .help = "What is ordered"},
        {ORR_MAP_FIELD(Orders, mix, ORR_ITEM(double), .min = "0"),
         .help = "In place of `product`: products and their weights, drawn for each order"},
        {ORR_FIELD(Orders, quantity), .fallback = "1", .min = "0", .max = "1000000",
         .help = "The pieces of a drawn order, rounded, and at least 1"},
        {ORR_FIELD(Orders, due), .unit = "s", .help = "The time from an order to its due date"},
        {ORR_FIELD(Orders, priority), .fallback = "0",
         .help = "The lower goes first where a queue has `order: priority`"},
        {ORR_LIST_FIELD(Orders, list, ORR_RECORD_ITEM(OrderRow, row_fields)),
         .help = "Known orders, a row each, as from a CSV file; they come besides those drawn"},
        {ORR_FIELD(Orders, factor), .fallback = "1", .min = "0", .max = "1000000",
         .help = "Scales the demand: the rate of drawn orders, and the quantities of listed ones"},
        {ORR_FIELD(Orders, from), .help = "In place of `to`: the stock that they are sold from"},
        {ORR_CHOICE(Orders, shortage, "backlog", "lost"), .fallback = "backlog",
         .help = "Whether pieces that the stock lacks are delivered later or not at all"},
        {ORR_FIELD(Orders, late_cost), .min = "0", .help = "For each late order"},
        {ORR_FIELD(Orders, lost_cost), .min = "0", .help = "For each piece that is lost"},
        ORR_STATION_TO),
    .events = ORR_EVENTS(
        [DRAW] = ORR_EVENT(draw_order, sizeof(void *)), [RELEASE] = ORR_EVENT(release_order, 0),
        [END] = {ORR_DESCRIBED(end_pieces, OrrOrderEnding, orr_order_ending_payload)},
        ORR_STATION_EVENTS),
    .metrics = ORR_METRICS(
        {ORR_METRIC_OF("on_time", Orders, service.on_time),
         .help = "The share of orders complete by their due date; lost and overdue ones are late"},
        {ORR_METRIC_OF("lead_time", Orders, service.lead_time), .unit = ORR_TICKS,
         .help = "The mean time from an order to its last piece, of the finished orders"},
        {LEAD_TIME(50)}, {LEAD_TIME(90)}, {LEAD_TIME(95)},
        {ORR_METRIC(Orders, lateness), .unit = ORR_TICKS,
         .help = "The mean time past the due date, of the orders that were finished late"},
        {ORR_METRIC(Orders, placed), .help = "Orders that came in"},
        {ORR_METRIC_OF("finished", Orders, service.lead_time), .statistic = ORR_COUNT,
         .help = "Orders that got all their pieces"},
        {ORR_METRIC(Orders, lost), .help = "Orders of which any piece was lost"},
        {ORR_METRIC(Orders, open), .pooling = ORR_POOL_SUM,
         .help = "Orders not yet closed, as a time average"},
        {ORR_METRIC_OF("open_end", Orders, open), .statistic = ORR_LAST, .pooling = ORR_POOL_SUM,
         .help = "Orders not closed at the end"},
        {ORR_METRIC(Orders, cost), .pooling = ORR_POOL_SUM,
         .help = "The cost of late orders and lost pieces"}),
    .prepare = ORR_PREPARE(prepare_orders),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(refuse),
                          ORR_PART_HANDLER(orr_ignore_part),
                          .forecast = ORR_PREPARE(forecast_orders)),
};
