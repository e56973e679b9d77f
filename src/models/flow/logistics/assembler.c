/* Assembly. A kit is taken whole or not at all, so no part is ever held for one that may not come.
 * To order, a waiting part of a product that is made here is the order, and goes on as the product.
 */
#include "models/flow/logistics/assembler.h"

static const Bill *bill_of_order(const Assembler *assembler, const OrrPart *part) {
    return assembler->to_order ? find_bill(assembler, part->product) : NULL;
}

static int64_t pieces_needed(OrrContext *sim, const Need *need, int64_t kits) {
    int64_t pieces = 0;
    if (__builtin_mul_overflow(need->row.quantity, kits, &pieces) || pieces > INT64_MAX >> 16) {
        orr_fail(sim, "an order needs more pieces than can be counted; make it smaller");
    }
    return pieces;
}

typedef void Booking(OrrContext *sim, Stock *stock, size_t item, int64_t quantity);

static void book(OrrContext *sim, const Bill *bill, int64_t kits, Booking *booking) {
    for (const Need *need = bill->needs; need < bill->needs + bill->count; need++) {
        if (!need->stock) continue;
        booking(sim, orr_link_component(sim, need->stock), need->item,
                pieces_needed(sim, need, kits));
    }
}

/* An order is a demand on the stock from the time that it waits. Of several assemblers that share
 * its queue, the first that can make it books that. */
static Ticket *notice(OrrContext *sim, Assembler *assembler, OrrOffer *offer) {
    const OrrProduct *product = offer->part->product;
    const Bill *bill = bill_of_order(assembler, offer->part);
    bool known = bill || (product && takes_product(&assembler->bench.station, product));
    if (!known && offer->alone) {
        orr_fail(sim, "a part of '%s' waits for it, and is in no bill or is taken from stock; %s",
                 product ? product->name : "no product",
                 find_bill(assembler, product) ? "if it is an order, give `to_order: true`"
                                               : "send it elsewhere, or add it to a bill");
    }
    Ticket *ticket = line_up(sim, &assembler->bench, key_of(product), offer);
    ticket->offer.marked = bill && !offer->marked;
    if (!ticket->offer.marked) return ticket;
    offer->marked = true;
    book(sim, bill, ticket->size, promise);
    return ticket;
}

static void forget(OrrContext *sim, Assembler *assembler, Ticket *ticket) {
    const Bill *bill = bill_of_order(assembler, ticket->offer.part);
    if (ticket->offer.marked) book(sim, bill, ticket->size, withdraw_promise);
    forget_part(sim, &assembler->bench, ticket);
}

static int64_t available(OrrContext *sim, const Assembler *assembler, const Need *need) {
    if (need->stock) {
        const Stock *stock = orr_link_component(sim, need->stock);
        return stock->bins[need->item].on_hand;
    }
    const Line *line = find_line(&assembler->bench.lobby, key_of(need->part));
    return line ? line->size : 0;
}

static bool is_complete(OrrContext *sim, const Assembler *assembler, const Bill *bill,
                        int64_t kits) {
    for (const Need *need = bill->needs; need < bill->needs + bill->count; need++) {
        if (available(sim, assembler, need) < pieces_needed(sim, need, kits)) return false;
    }
    return true;
}

/* `whole` takes after its parts, unless it is NULL. */
static void take_kits(OrrContext *sim, Bench *bench, const Bill *bill, int64_t kits,
                      OrrPart *whole) {
    book(sim, bill, kits, issue);
    for (const Need *need = bill->needs; need < bill->needs + bill->count; need++) {
        int64_t missing = need->stock ? 0 : pieces_needed(sim, need, kits);
        while (missing > 0) {
            Line *line = find_line(&bench->lobby, key_of(need->part));
            OrrPart *part = take_part(sim, &bench->station, &bench->lobby, line, missing);
            missing -= pieces_to_work(part);
            if (whole) inherit(whole, part);
            orr_destroy_part(sim, &bench->station, part, ORR_CONSUMED);
        }
    }
}

static bool make_to_order(OrrContext *sim, Assembler *assembler) {
    Bench *bench = &assembler->bench;
    Line *best = NULL;
    for (Node *node = bench->lobby.lines.first; node; node = node->next) {
        Line *line = line_at(node);
        const Ticket *ticket = next_ticket(line);
        const Bill *bill =
            goes_before(line, best) ? find_bill(assembler, ticket->offer.part->product) : NULL;
        if (bill && is_complete(sim, assembler, bill, ticket->size)) best = line;
    }
    if (!best) return false;

    Unit *unit = engage_unit(sim, bench, NULL);
    OrrPart *order = take_part(sim, &bench->station, &bench->lobby, best, ORR_UNLIMITED);
    take_kits(sim, bench, find_bill(assembler, order->product), pieces_to_work(order), NULL);
    OrrTime time = 0;
    for (int64_t piece = 0; piece < pieces_to_work(order); piece++) {
        time = add_times(time, orr_draw_work(sim, &assembler->time, order));
    }
    load_part(unit, order);
    begin_work(sim, bench, unit, time);
    return true;
}

static void make_one(OrrContext *sim, Assembler *assembler, const Bill *bill) {
    Bench *bench = &assembler->bench;
    Unit *unit = engage_unit(sim, bench, NULL);
    OrrPart *whole = orr_create_part(sim, &bench->station, bill->product, 1);
    /* With no order to wait, the demand on the stock arises only now. */
    book(sim, bill, 1, promise);
    book(sim, bill, 1, withdraw_promise);
    whole->priority = INT64_MAX;
    take_kits(sim, bench, bill, 1, whole);
    if (whole->priority == INT64_MAX) whole->priority = 0;
    load_part(unit, whole);
    begin_work(sim, bench, unit, orr_draw_work(sim, &assembler->time, whole));
}

/* The products whose kits are complete take turns. */
static bool make_to_stock(OrrContext *sim, Assembler *assembler) {
    for (size_t tried = 0; tried < assembler->bill_count; tried++) {
        const Bill *bill = &assembler->bills[assembler->turn];
        assembler->turn = (assembler->turn + 1) % assembler->bill_count;
        if (!is_complete(sim, assembler, bill, 1)) continue;
        make_one(sim, assembler, bill);
        return true;
    }
    return false;
}

static OrrTraits describe(const Assembler *assembler) {
    (void)assembler;
    return (OrrTraits){ORR_ROLE_SERVER, .gathers = true, .consumes = true};
}

/* For the load check, every piece that comes bears an equal share of the time of a mean kit. */
static bool declare_capacity(OrrSetup *setup, Assembler *assembler) {
    double pieces = 0;
    double seconds = 0;
    for (size_t i = 0; i < assembler->bill_count; i++) {
        const Bill *bill = &assembler->bills[i];
        const OrrDistribution *time = time_to_make(assembler, bill);
        seconds += time ? orr_mean(time) : 0;
        pieces += assembler->to_order;
        for (size_t k = 0; k < bill->count; k++) {
            if (!bill->needs[k].stock) pieces += (double)bill->needs[k].row.quantity;
        }
    }
    bool only_orders = assembler->queued_count == 0;
    OrrCapacity capacity = {.times = only_orders ? &assembler->time : NULL,
                            .seconds = pieces > 0 ? seconds / pieces : 0,
                            .absorbs = !only_orders};
    return declare_bench(setup, &assembler->bench, capacity);
}

static bool assemble(OrrContext *sim, Assembler *assembler) {
    bool began = (assembler->to_order ? make_to_order : make_to_stock)(sim, assembler);
    assembler->bench.lacks = !began && assembler->from.count == 0;
    return began;
}

static bool prepare(OrrSetup *setup, Assembler *assembler) {
    return prepare_bench(setup, &assembler->bench, DISPATCH(assemble), ORR_COST_MACHINES) &&
           read_bills(setup, assembler) && declare_capacity(setup, assembler);
}

static void start(OrrContext *sim, Assembler *assembler) {
    start_bench(sim, &assembler->bench);
    for (size_t i = 0; i < assembler->from.count; i++) {
        Stock *stock = orr_link_component(sim, &assembler->from.items[i]);
        watch_stock(sim, stock, assembler->bench.choose);
    }
}

static const OrrField bill_fields[] = {
    {ORR_FIELD(BillRow, product), .required = true, .help = "What is made"},
    {ORR_FIELD(BillRow, part), .required = true, .help = "A product that goes into it"},
    {ORR_FIELD(BillRow, quantity), .fallback = "1", .min = "1", .max = "1000000",
     .help = "How many of that"},
    {0},
};

const OrrComponentType orr_assembler_type = {
    .name = "assembler",
    .help = "Takes a whole kit out of its queues and stocks, and makes a product of it",
    .size = sizeof(Assembler),
    .fields = ORR_FIELDS(
        {ORR_MAP_FIELD(Assembler, makes,
                       ORR_MAP_ITEM(ORR_ITEM(int64_t), .min = "1", .max = "1000000")),
         .help = "Bills of material, as in {pump: {housing: 1, seal: 2}}"},
        {"bills", ORR_FIELD_LIST, offsetof(Assembler, rows),
         .item = &(const OrrField){ORR_RECORD_ITEM(BillRow, bill_fields)},
         .help = "The same as rows, as from a CSV file"},
        {ORR_LIST_FIELD(Assembler, from, ORR_ITEM(OrrLink)),
         .help = "Stocks. A part that none of them keeps comes out of the assembler's queues"},
        {ORR_FIELD(Assembler, to_order),
         .help = "It makes a product only for a waiting order, and not whenever it has a kit"},
        {ORR_TIMES_FIELD(Assembler, time), .help = "For one piece, or a map from products to it"},
        BENCH_FIELDS("assemblers"), WORKPLACE_FIELDS("pause")),
    .events = ORR_EVENTS(BENCH_EVENTS(end_load), HALT_COMMANDS, ORR_STATION_EVENTS),
    .queries = BENCH_QUERIES,
    .metrics = ORR_METRICS(BENCH_METRICS),
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review_bills),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish_bench),
    BENCH_INTERFACE(describe, notice, .forget = ORR_FORGET(forget),
                    .forecast = ORR_PREPARE(forecast_assembly), .expect = ORR_EXPECT(expect_parts)),
};
