/* A stock while it runs. Its position is on hand + on order - owed. */
#include "models/flow/logistics/stock.h"

#include "models/flow/plan.h"

#include <orrery/inquiry.h>
#include <orrery/table.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct Backorder {
    Node node;
    OrrPort owner;
    int64_t order;
    int64_t quantity;
} Backorder;

typedef struct Watcher {
    struct Watcher *next;
    OrrPort port;
} Watcher;

enum { OPEN, REVIEW, WRITE_OFF };
enum { MAX_SCRAP_RATIO = 100, SCRAP_ALLOWANCE = 100000 };

/* A review sees the deliveries and the demand of its instant. */
enum { REVIEW_PRIORITY = ORR_PRIORITY_DEFAULT + 1 };

static void show_levels(OrrContext *sim, Stock *stock, Bin *bin) {
    double on_hand = (double)bin->on_hand;
    double shortage = bin->owed > bin->on_hand ? (double)(bin->owed - bin->on_hand) : 0;
    orr_change_level(sim, &stock->all.level, on_hand - bin->level.value);
    orr_change_level(sim, &stock->all.shortage, shortage - bin->shortage.value);
    orr_set_level(sim, &bin->level, on_hand);
    orr_set_level(sim, &bin->shortage, shortage);
}

static int64_t amount_to_order(const Policy *policy, const Bin *bin) {
    int64_t position = bin->on_hand + bin->on_order - bin->owed;
    const int64_t *amounts = policy->amounts;
    if (!policy->reorders || position > amounts[REORDER_AT]) return 0;
    if (amounts[QUANTITY] == 0) return amounts[UP_TO] - position;
    return ((amounts[REORDER_AT] - position) / amounts[QUANTITY] + 1) * amounts[QUANTITY];
}

static void review_item(OrrContext *sim, Stock *stock, const size_t *item) {
    Bin *bin = &stock->bins[*item];
    const Policy *policy = &stock->policies[*item];
    bin->review_due = false;
    int64_t quantity = amount_to_order(policy, bin);
    if (quantity == 0) return;
    bin->on_order += quantity;
    orr_count(sim, &bin->orders, 1);
    orr_count(sim, &stock->all.orders, 1);
    Requisition requisition = {stock->write_off_port, stock->post ? NULL : stock,
                               policy->product ? policy->product->index : 0, (uint32_t)*item,
                               quantity};
    orr_send(sim, orr_link_port(sim, &stock->supplier, 0), stock->post, &requisition,
             sizeof requisition);
}

/* A periodic review is an event only if it will find something to order. */
static void consider(OrrContext *sim, Stock *stock, size_t item) {
    Bin *bin = &stock->bins[item];
    show_levels(sim, stock, bin);
    if (stock->review == 0) {
        review_item(sim, stock, &item);
        return;
    }
    if (bin->review_due || amount_to_order(&stock->policies[item], bin) == 0) return;
    OrrTime wait = (stock->review - orr_now(sim) % stock->review) % stock->review;
    if (wait >= stock->until - orr_now(sim)) return;
    bin->review_due = true;
    orr_send_with_priority(sim, stock->review_port, wait, REVIEW_PRIORITY, &item, sizeof item);
}

static void hand_out(Bin *bin, int64_t quantity) {
    bin->on_hand -= quantity;
    bin->issued += quantity;
}

/* Returns how much of a new demand the pieces that are owed to nobody can meet. */
static int64_t count_demand(OrrContext *sim, Stock *stock, Bin *bin, int64_t quantity) {
    int64_t spare = bin->on_hand > bin->owed ? bin->on_hand - bin->owed : 0;
    int64_t filled = quantity < spare ? quantity : spare;
    orr_count(sim, &bin->demanded, quantity);
    orr_count(sim, &bin->filled, filled);
    orr_count(sim, &stock->all.demanded, quantity);
    orr_count(sim, &stock->all.filled, filled);
    return filled;
}

int64_t sell(OrrContext *sim, Stock *stock, size_t item, int64_t quantity, const OrrPort *owner,
             int64_t order) {
    Bin *bin = &stock->bins[item];
    int64_t filled = count_demand(sim, stock, bin, quantity);
    hand_out(bin, filled);
    if (filled < quantity && owner) {
        Backorder *backorder = orr_allocate(sim, sizeof *backorder);
        *backorder = (Backorder){.owner = *owner, .order = order, .quantity = quantity - filled};
        list_append(&bin->backlog, &backorder->node);
        bin->owed += backorder->quantity;
    }
    consider(sim, stock, item);
    return filled;
}

void promise(OrrContext *sim, Stock *stock, size_t item, int64_t quantity) {
    count_demand(sim, stock, &stock->bins[item], quantity);
    stock->bins[item].owed += quantity;
    consider(sim, stock, item);
}

void withdraw_promise(OrrContext *sim, Stock *stock, size_t item, int64_t quantity) {
    stock->bins[item].owed -= quantity;
    show_levels(sim, stock, &stock->bins[item]);
}

void issue(OrrContext *sim, Stock *stock, size_t item, int64_t quantity) {
    hand_out(&stock->bins[item], quantity);
    consider(sim, stock, item);
}

static void serve_backlog(OrrContext *sim, Bin *bin) {
    while (bin->backlog.first && bin->on_hand > 0) {
        Backorder *first = CONTAINER_OF(bin->backlog.first, Backorder, node);
        int64_t quantity = first->quantity < bin->on_hand ? first->quantity : bin->on_hand;
        hand_out(bin, quantity);
        bin->owed -= quantity;
        first->quantity -= quantity;
        OrrOrderEnding ending = {first->order, quantity, ORR_FINISHED};
        orr_send(sim, first->owner, 0, &ending, sizeof ending);
        if (first->quantity > 0) return;
        list_pop(&bin->backlog);
        orr_free(sim, first);
    }
}

static void receive(OrrContext *sim, Stock *stock, size_t item, int64_t quantity) {
    Bin *bin = &stock->bins[item];
    bin->on_hand += quantity;
    bin->received += quantity;
    serve_backlog(sim, bin);
    show_levels(sim, stock, bin);
    for (const Watcher *watcher = stock->watchers; watcher; watcher = watcher->next) {
        orr_settle(sim, watcher->port, ORR_PHASE_FETCH);
    }
}

void deliver(OrrContext *sim, Stock *stock, size_t item, int64_t quantity) {
    stock->bins[item].on_order -= quantity;
    receive(sim, stock, item, quantity);
}

void watch_stock(OrrContext *sim, Stock *stock, OrrPort port) {
    Watcher *watcher = orr_allocate(sim, sizeof *watcher);
    *watcher = (Watcher){stock->watchers, port};
    stock->watchers = watcher;
}

static void shelve(OrrContext *sim, Stock *stock, OrrPart *part) {
    size_t item = find_item(stock, part->product ? part->product->name : NULL);
    if (item == stock->count) {
        orr_fail(sim, "a part of '%s' came, which it does not keep; add that to its `products`",
                 part->product ? part->product->name : "no product");
    }
    OrrPort own = stock->write_off_port;
    if (part->owner.entity == own.entity && part->owner.handler == own.handler) {
        if (part->quantity > stock->bins[item].on_order) {
            orr_fail(sim,
                     "%" PRId64 " pieces of '%s' came as its own, but are not on order; give no "
                     "`owner` to what it did not order",
                     part->quantity, stock->names[item]);
        }
        part->order = 0;
        stock->bins[item].written_off = 0;
        stock->bins[item].on_order -= part->quantity;
    }
    receive(sim, stock, item, part->quantity);
}

/* Containers are emptied, however they are nested. */
static void enter(OrrContext *sim, Stock *stock, OrrPart *part) {
    OrrStation *station = &stock->station;
    part->next = NULL;
    while (part) {
        OrrPart *waiting = part->next;
        for (OrrPart *inner; (inner = orr_unpack(sim, station, part)); waiting = inner) {
            inner->next = waiting;
        }
        if (part->quantity > 0) shelve(sim, stock, part);
        part->next = NULL;
        orr_destroy_part(sim, station, part, ORR_STOCKED);
        part = waiting;
    }
}

void check_scrap(OrrContext *sim, const OrrStation *station, int64_t scrapped, int64_t ordered) {
    if (!station->plan->open_ended || scrapped <= MAX_SCRAP_RATIO * ordered + SCRAP_ALLOWANCE)
        return;
    orr_fail(sim,
             "%" PRId64 " pieces have been scrapped for an order of %" PRId64
             ", so the run seems to have no end; lower `scrap` on its way, or set `until`",
             scrapped, ordered);
}

static void write_off(OrrContext *sim, Stock *stock, const OrrOrderEnding *ending) {
    if (ending->fate != ORR_SCRAPPED && ending->fate != ORR_LOST) {
        orr_fail(sim, "parts that were made for it have ended at a sink, in a kit or in another "
                      "stock; lead the parts of its supplier here");
    }
    size_t item = (size_t)ending->order - 1;
    if (item >= stock->count || ending->quantity > stock->bins[item].on_order) {
        orr_fail(sim,
                 "%" PRId64 " pieces of the order %" PRId64
                 " were written off, but are not on order; give back the `item` of the "
                 "requisition, plus 1",
                 ending->quantity, ending->order);
    }
    Bin *bin = &stock->bins[item];
    bin->written_off += ending->quantity;
    check_scrap(sim, &stock->station, bin->written_off, bin->on_order);
    bin->on_order -= ending->quantity;
    consider(sim, stock, item);
}

static void review_all(OrrContext *sim, Stock *stock, const void *nothing) {
    (void)nothing;
    for (size_t item = 0; item < stock->count; item++) consider(sim, stock, item);
}

static void start(OrrContext *sim, Stock *stock) {
    orr_start_station(sim, &stock->station);
    stock->review_port = orr_port(sim, REVIEW);
    stock->write_off_port = orr_port(sim, WRITE_OFF);
    stock->bins = orr_allocate(sim, stock->count * sizeof(Bin));
    for (size_t item = 0; item < stock->count; item++) {
        stock->bins[item].on_hand = stock->policies[item].amounts[OPENING];
        show_levels(sim, stock, &stock->bins[item]);
    }
    orr_send_with_priority(sim, orr_port(sim, OPEN), 0, REVIEW_PRIORITY, NULL, 0);
}

static double charge_of(const OrrContext *sim, const Stock *stock, size_t charge) {
    double sum = 0;
    for (size_t item = 0; stock->bins && item < stock->count; item++) {
        const Bin *bin = &stock->bins[item];
        const OrrLevel *level = charge == HOLDING ? &bin->level : &bin->shortage;
        double base =
            charge == ORDERING ? (double)bin->orders.total : orr_level_seconds(sim, level);
        sum += stock->policies[item].charges[charge] * base;
    }
    return sum;
}

static double cost(const OrrContext *sim, const Stock *stock) {
    return charge_of(sim, stock, HOLDING) + charge_of(sim, stock, BACKLOG) +
           charge_of(sim, stock, ORDERING);
}

static void report_balance(OrrContext *sim, const Stock *stock) {
    int64_t opening = 0;
    Bin sum = {0};
    for (size_t item = 0; item < stock->count; item++) {
        opening += stock->policies[item].amounts[OPENING];
        sum.received += stock->bins[item].received;
        sum.issued += stock->bins[item].issued;
        sum.on_hand += stock->bins[item].on_hand;
    }
    bool wrong = opening + sum.received != sum.issued + sum.on_hand;
    const char *name = orr_station_name(&stock->station);
    char text[320];
    snprintf(text, sizeof text,
             "Stock %s: %" PRId64 " opening + %" PRId64 " received %s %" PRId64 " issued + %" PRId64
             " on hand.",
             name, opening, sum.received, wrong ? "is not" : "=", sum.issued, sum.on_hand);
    orr_add_row(sim, &orr_finding_table, &(OrrFindingRow){"balance", wrong, name, NULL, text});
}

static void finish(OrrContext *sim, Stock *stock) {
    OrrPlant *plant = stock->station.plant;
    orr_add_cost(sim, plant, ORR_COST_STOCK,
                 charge_of(sim, stock, HOLDING) + charge_of(sim, stock, ORDERING));
    orr_add_cost(sim, plant, ORR_COST_SHORTAGE, charge_of(sim, stock, BACKLOG));
    report_balance(sim, stock);
}

const void *locate_bin(const Stock *stock, size_t item) {
    return stock->bins ? &stock->bins[item] : NULL;
}

static double share_filled(const Bin *bin) {
    return bin && bin->demanded.total ? (double)bin->filled.total / (double)bin->demanded.total
                                      : NAN;
}

double item_fill_rate(const OrrContext *sim, const Stock *stock, size_t item) {
    (void)sim;
    return share_filled(locate_bin(stock, item));
}

static double fill_rate(const OrrContext *sim, const Stock *stock) {
    (void)sim;
    return share_filled(&stock->all);
}

static void answer_for_item(OrrAnswer *answer, const char *product, const char *what,
                            int64_t pieces) {
    char name[160];
    snprintf(name, sizeof name, "%s%s%s", product ? product : "", product ? "." : "", what);
    orr_answer(answer, name, (double)pieces, NULL);
}

static void status(const OrrContext *sim, const Stock *stock, OrrAnswer *answer) {
    for (size_t item = 0; stock->bins && item < stock->count; item++) {
        const char *product = stock->takes_any ? NULL : stock->names[item];
        answer_for_item(answer, product, "on_hand", stock->bins[item].on_hand);
        answer_for_item(answer, product, "on_order", stock->bins[item].on_order);
        answer_for_item(answer, product, "owed", stock->bins[item].owed);
    }
    orr_answer(answer, "fill_rate", fill_rate(sim, stock), "share");
}

static OrrTraits describe(const Stock *stock) {
    (void)stock;
    return (OrrTraits){ORR_ROLE_EXIT, ORR_UNLIMITED};
}

static OrrTime lookahead(const Stock *stock) { return stock->post ? stock->post : ORR_NEVER; }

#define MOST "1000000000000"
#define AMOUNT(amount) .kind = ORR_FIELD_INTEGER, .offset = offsetof(Policy, amounts[amount])
#define CHARGE(charge) .kind = ORR_FIELD_NUMBER, .offset = offsetof(Policy, charges[charge])
#define BY_PRODUCT(member, ...)                                                                    \
    ORR_FIELD_MAP, offsetof(Stock, member), .item = &(const OrrField){__VA_ARGS__},                \
                                            .shorthand = true
#define CHARGE_METRIC(charge) .index = (charge), .compute_at = ORR_INDEXED_READER(charge_of)

static const OrrField item_fields[] = {
    {"product", ORR_FIELD_TEXT, offsetof(Policy, name), .required = true, .help = "Its name"},
    {"opening", AMOUNT(OPENING), .min = "0", .max = MOST, .help = "For this product"},
    {"reorder_at", AMOUNT(REORDER_AT), .min = "-" MOST, .max = MOST, .help = "For this product"},
    {"up_to", AMOUNT(UP_TO), .min = "0", .max = MOST, .help = "For this product"},
    {"quantity", AMOUNT(QUANTITY), .min = "1", .max = MOST, .help = "For this product"},
    {"holding_cost", CHARGE(HOLDING), .unit = "1/s", .min = "0", .help = "For this product"},
    {"backlog_cost", CHARGE(BACKLOG), .unit = "1/s", .min = "0", .help = "For this product"},
    {"ordering_cost", CHARGE(ORDERING), .min = "0", .help = "For this product"},
    {0},
};

const OrrComponentType orr_stock_type = {
    .name = "stock",
    .help = "Counts pieces by product, gives them to orders and assemblers, and orders more",
    .size = sizeof(Stock),
    .fields = ORR_FIELDS(
        {ORR_LIST_FIELD(Stock, products, ORR_ITEM(const char *)),
         .help = "What it keeps, besides `items`; without both, the products that the maps name"},
        {ORR_LIST_FIELD(Stock, items, ORR_RECORD_ITEM(Policy, item_fields)),
         .help = "A row for each product, as from a CSV file; a cell overrides the field below"},
        {"opening", BY_PRODUCT(amounts[OPENING], ORR_ITEM(int64_t), .min = "0", .max = MOST),
         .help = "Pieces on hand at the start. Like the next six: one value, or a map by product"},
        {"reorder_at",
         BY_PRODUCT(amounts[REORDER_AT], ORR_ITEM(int64_t), .min = "-" MOST, .max = MOST),
         .help = "It orders when on hand + on order - backlog is at or below this"},
        {"up_to", BY_PRODUCT(amounts[UP_TO], ORR_ITEM(int64_t), .min = "0", .max = MOST),
         .help = "An order fills that position up to this; alone, it is a base stock"},
        {"quantity", BY_PRODUCT(amounts[QUANTITY], ORR_ITEM(int64_t), .min = "1", .max = MOST),
         .help = "In place of `up_to`: an order is this many, or a multiple if that is too few"},
        {"holding_cost", BY_PRODUCT(charges[HOLDING], ORR_ITEM(double), .unit = "1/s", .min = "0"),
         .help = "For each piece on hand, as in `12 /yr`"},
        {"backlog_cost", BY_PRODUCT(charges[BACKLOG], ORR_ITEM(double), .unit = "1/s", .min = "0"),
         .help = "For each piece that is short, as in `5 /d`"},
        {"ordering_cost", BY_PRODUCT(charges[ORDERING], ORR_ITEM(double), .min = "0"),
         .help = "For each order"},
        {ORR_FIELD(Stock, review), .unit = ORR_TICKS, .min = "0",
         .help = "It orders only at time 0 and at this interval; without it, at any time"},
        {ORR_FIELD(Stock, supplier),
         .help = "Where orders go: a supplier, or a production of any entity"},
        ORR_STATION_POSITION),
    .events = ORR_EVENTS(
        [OPEN] = ORR_EVENT(review_all, 0), [REVIEW] = ORR_EVENT(review_item, sizeof(size_t)),
        [WRITE_OFF] = {ORR_DESCRIBED(write_off, OrrOrderEnding, orr_order_ending_payload)},
        ORR_STATION_EVENTS),
    .queries = ORR_QUERIES(
        {ORR_QUERY(status), .help = "What is on hand, on order and owed of each product"}),
    .metrics = ORR_METRICS(
        {"fill_rate", .compute = ORR_READER(fill_rate),
         .help = "The share of the pieces asked for that were there at once"},
        {ORR_METRIC_OF("level", Stock, all.level), .pooling = ORR_POOL_SUM,
         .help = "Pieces on hand, as a time average"},
        {ORR_METRIC_OF("backlog", Stock, all.shortage), .pooling = ORR_POOL_SUM,
         .help = "Pieces asked for beyond those on hand, as a time average"},
        {ORR_METRIC_OF("closing", Stock, all.level), .statistic = ORR_LAST, .pooling = ORR_POOL_SUM,
         .help = "Pieces on hand at the end"},
        {ORR_METRIC_OF("orders", Stock, all.orders), .help = "Orders sent to the supplier"},
        {"holding_cost", CHARGE_METRIC(HOLDING), .pooling = ORR_POOL_SUM, .help = "In all"},
        {"backlog_cost", CHARGE_METRIC(BACKLOG), .pooling = ORR_POOL_SUM, .help = "In all"},
        {"ordering_cost", CHARGE_METRIC(ORDERING), .pooling = ORR_POOL_SUM, .help = "In all"},
        {"cost", .compute = ORR_READER(cost), .pooling = ORR_POOL_SUM,
         .help = "Those three together"}),
    .prepare = ORR_PREPARE(prepare_stock),
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(enter)),
};
