/* At the end of a run: the last pieces of an order or a job, in a lot that nothing can fill. */
#include "models/flow/floor.h"
#include "models/flow/logistics/orders.h"

#include <orrery/table.h>

#include <inttypes.h>
#include <stdio.h>

typedef struct OrderBooks {
    const Orders **by_handler;
    size_t count;
} OrderBooks;

typedef struct Remainder {
    int64_t lots;
    int64_t pieces;
} Remainder;

static OrderBooks find_books(OrrContext *sim, const PlantPlan *plant) {
    OrderBooks books = {0};
    const Plan *end = plant->stations + plant->station_count;
    for (const Plan *plan = plant->stations; plan < end; plan++) {
        size_t handler = ending_handler(plan);
        if (handler >= books.count) books.count = handler + 1;
    }
    books.by_handler = orr_allocate(sim, books.count * sizeof(Orders *));
    for (const Plan *plan = plant->stations; plan < end; plan++) {
        if (plan->interface != orr_orders_type.interface) continue;
        books.by_handler[ending_handler(plan)] = orr_link_component(sim, &plan->link);
    }
    return books;
}

/* What the part's job, or its order in this entity, still lacks; 0 if it has neither. */
static int64_t open_pieces(const OrrContext *sim, const OrderBooks *books, const Item *item) {
    if (item->job) return item->job->open;
    OrrPort owner = item->part.owner;
    if (!item->part.order || owner.entity != sim->entity || owner.handler >= books->count) return 0;
    const Orders *orders = books->by_handler[owner.handler];
    return orders ? orders->slots[item->part.order - 1].missing : 0;
}

static void report(OrrContext *sim, const Plan *station, Remainder remainder) {
    char text[400];
    snprintf(text, sizeof text,
             "%s holds %" PRId64 " %s of %" PRId64 " %s for ever, since it never joins different "
             "orders or jobs; give it a `longest_wait`, or a `size` that divides their quantities.",
             station->name, remainder.pieces, remainder.pieces == 1 ? "piece" : "pieces",
             remainder.lots, remainder.lots == 1 ? "order or job" : "orders or jobs");
    OrrFindingRow row = {"stuck", 1, station->name, NULL, text};
    orr_add_row(sim, &orr_finding_table, &row);
}

void report_remainders(OrrContext *sim, const OrrPlant *plant) {
    const Item *item = plant->newest;
    while (item && !item->gathering) item = item->older;
    if (!item) return;
    const PlantPlan *plan = plant->plan;
    OrderBooks books = find_books(sim, plan);
    Remainder *remainders = orr_allocate(sim, plan->station_count * sizeof *remainders);
    for (; item; item = item->older) {
        int64_t open = item->gathering ? open_pieces(sim, &books, item) : 0;
        bool more_may_come = open > item->part.quantity && plan->until != ORR_NEVER;
        if (open == 0 || more_may_come) continue;
        const OrrStation *station = item->part.note;
        remainders[station->plan->index].lots++;
        remainders[station->plan->index].pieces += item->part.quantity;
    }
    for (size_t i = 0; i < plan->station_count; i++) {
        if (remainders[i].lots > 0) report(sim, &plan->stations[i], remainders[i]);
    }
}
