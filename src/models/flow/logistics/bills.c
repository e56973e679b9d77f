/* Reading an assembler's bills of material, and finding where each part comes from. */
#include "models/flow/logistics/assembler.h"
#include "models/flow/plant.h"

#include <stdio.h>
#include <stdlib.h>

static int compare_needs(const void *one, const void *other) {
    const BillRow *first = &((const Need *)one)->row;
    const BillRow *second = &((const Need *)other)->row;
    int order = strcmp(first->product, second->product);
    if (order == 0) order = strcmp(first->part, second->part);
    if (order != 0) return order;
    uintptr_t first_spot = (uintptr_t)((const Need *)one)->spot.address;
    return first_spot < (uintptr_t)((const Need *)other)->spot.address ? -1 : 1;
}

static Need *list_needs(OrrSetup *setup, const Assembler *assembler, size_t *count) {
    *count = assembler->rows.count;
    for (size_t i = 0; i < assembler->makes.count; i++) *count += assembler->makes.items[i].count;
    Need *needs = orr_keep(setup, (*count + 1) * sizeof *needs);
    if (!needs) return NULL;
    Need *need = needs;
    for (size_t i = 0; i < assembler->rows.count; i++) {
        *need++ = (Need){assembler->rows.items[i], ORR_AT(assembler->rows.items[i].part)};
    }
    for (size_t i = 0; i < assembler->makes.count; i++) {
        const Amounts *kit = &assembler->makes.items[i];
        for (size_t k = 0; k < kit->count; k++) {
            BillRow row = {assembler->makes.keys[i], kit->keys[k], kit->items[k]};
            *need++ = (Need){row, ORR_AT(kit->items[k])};
        }
    }
    qsort(needs, *count, sizeof *needs, compare_needs);
    return needs;
}

static bool add_need(OrrSetup *setup, Assembler *assembler, Need *need) {
    const char *name = need->row.product;
    size_t count = assembler->bill_count;
    if (count == 0 || strcmp(assembler->names[count - 1], name) != 0) {
        assembler->names[count] = name;
        assembler->bills[count] = (Bill){orr_add_product(setup, need->spot, name), need, 1};
        return assembler->bills[assembler->bill_count++].product;
    }
    assembler->bills[count - 1].count++;
    return strcmp(need[-1].row.part, need->row.part) != 0 ||
           orr_reject_at(setup, need->spot,
                         "'%s' is in the bill of '%s' twice; give it once, with the whole quantity",
                         need->row.part, name);
}

static bool locate_part(OrrSetup *setup, Assembler *assembler, Need *need) {
    for (size_t i = 0; i < assembler->from.count; i++) {
        const Stock *stock = orr_linked_struct(setup, &assembler->from.items[i]);
        need->item = find_item(stock, need->row.part);
        if (need->item == stock->count) continue;
        need->stock = &assembler->from.items[i];
        return true;
    }
    assembler->queued[assembler->queued_count++] = need->row.part;
    size_t count = assembler->bill_count;
    return !assembler->to_order || orr_find_key(assembler->names, count, need->row.part) == count ||
           orr_reject_at(setup, need->spot,
                         "a waiting '%s' could be an order or a part; take it `from` a stock, or "
                         "make it at another assembler",
                         need->row.part);
}

static Inflow *find_inflow(const Assembler *assembler, const char *name) {
    size_t found = orr_find_key(assembler->queued, assembler->queued_count, name);
    return found < assembler->queued_count ? &assembler->inflows[found] : NULL;
}

static bool locate_parts(OrrSetup *setup, Assembler *assembler, Need *needs, size_t count) {
    OrrLink own = orr_own_link(setup);
    for (size_t i = 0; i < assembler->from.count; i++) {
        const OrrLink *stock = &assembler->from.items[i];
        if (!open_stock(setup, stock) || !orr_add_edge(setup, stock, &own, NULL)) return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!locate_part(setup, assembler, &needs[i])) return false;
    }
    assembler->queued_count = sort_names(assembler->queued, assembler->queued_count);
    for (size_t i = 0; i < count; i++) {
        if (!needs[i].stock) find_inflow(assembler, needs[i].row.part)->bills++;
    }
    return true;
}

const OrrDistribution *time_to_make(const Assembler *assembler, const Bill *bill) {
    const Plan *plan = assembler->bench.station.plan;
    const Option *first = option_at(route_of(plan->plant, bill->product), plan);
    return first && first->time ? first->time : orr_time_for(&assembler->time, bill->product);
}

/* An order may get its time from any step of its route. */
static bool check_times(OrrSetup *setup, const Assembler *assembler) {
    for (size_t i = 0; !assembler->to_order && i < assembler->bill_count; i++) {
        if (time_to_make(assembler, &assembler->bills[i])) continue;
        return orr_reject(setup, "time", "the assembler has no time for '%s'; give it a `time`",
                          assembler->names[i]);
    }
    return true;
}

bool takes_product(const OrrStation *station, const OrrProduct *product) {
    const Assembler *assembler = (const Assembler *)station;
    return (assembler->to_order && find_bill(assembler, product)) ||
           find_inflow(assembler, product->name);
}

static bool find_parts(OrrSetup *setup, const Bill *bill) {
    for (Need *need = bill->needs; need < bill->needs + bill->count; need++) {
        need->part = orr_find_product(setup, need->spot, need->row.part);
        if (!need->part) return false;
    }
    return true;
}

static bool refuse_product(OrrSetup *setup, const OrrStation *station, const OrrProduct *product,
                           OrrSpot spot) {
    const Assembler *assembler = (const Assembler *)station;
    OrrQuote name = orr_quote(station->plan->name);
    /* The slip may be in a bill instead. */
    for (size_t i = 0; i < assembler->bill_count; i++) {
        if (!find_parts(setup, &assembler->bills[i])) return false;
    }
    if (find_bill(assembler, product)) {
        return orr_reject_at(
            setup, spot,
            "%s goes to %s, which makes it; if it is an order, give that `to_order: true`",
            orr_quote(product->name).text, name.text);
    }
    size_t orders = assembler->to_order ? assembler->bill_count : 0;
    size_t count = orders + assembler->queued_count;
    const char **names = orr_keep(setup, (count + 1) * sizeof *names);
    if (!names) return false;
    for (size_t i = 0; i < count; i++) {
        names[i] = i < orders ? assembler->names[i] : assembler->queued[i - orders];
    }
    char what[160];
    snprintf(what, sizeof what,
             orders ? "bill at %s for the product" : "bill at %s with the queued part", name.text);
    return orr_reject_name(setup, spot, what, product->name, names, count);
}

bool read_bills(OrrSetup *setup, Assembler *assembler) {
    assembler->bench.station.plan->takes = takes_product;
    assembler->bench.station.plan->refuse = refuse_product;
    size_t count = 0;
    Need *needs = list_needs(setup, assembler, &count);
    if (!needs) return false;
    if (count == 0) {
        return orr_reject(setup, NULL,
                          "the assembler has no bill of material; give `makes`, as in "
                          "{pump: {housing: 1, seal: 2}}, or `bills`");
    }
    assembler->names = orr_keep(setup, count * sizeof *assembler->names);
    assembler->queued = orr_keep(setup, count * sizeof *assembler->queued);
    assembler->bills = orr_keep(setup, count * sizeof *assembler->bills);
    assembler->inflows = orr_keep(setup, count * sizeof *assembler->inflows);
    if (!assembler->names || !assembler->queued || !assembler->bills || !assembler->inflows) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!add_need(setup, assembler, &needs[i])) return false;
    }
    return locate_parts(setup, assembler, needs, count) && check_times(setup, assembler);
}

Bill *find_bill(const Assembler *assembler, const OrrProduct *product) {
    size_t count = assembler->bill_count;
    size_t found = product ? orr_find_key(assembler->names, count, product->name) : count;
    return found < count ? &assembler->bills[found] : NULL;
}

static bool never_runs_out(OrrSetup *setup, const Bill *bill) {
    for (const Need *need = bill->needs; need < bill->needs + bill->count; need++) {
        const Stock *stock = need->stock ? orr_linked_struct(setup, need->stock) : NULL;
        if (!stock || !stock->policies[need->item].reorders) return false;
    }
    return true;
}

bool review_bills(OrrSetup *setup, Assembler *assembler) {
    for (Bill *bill = assembler->bills; bill < assembler->bills + assembler->bill_count; bill++) {
        if (!find_parts(setup, bill)) return false;
        bool stops = assembler->to_order || orr_setup_until(setup) != ORR_NEVER;
        if (stops || !never_runs_out(setup, bill)) continue;
        return orr_reject(setup, NULL,
                          "its stocks keep reordering the parts of '%s', so the run would never "
                          "end; set `until`, or give `to_order: true`",
                          bill->product->name);
    }
    return orr_check_times(setup, &assembler->time);
}

void expect_parts(Assembler *assembler, const OrrProduct *product, double rate) {
    Bill *bill = assembler->to_order ? find_bill(assembler, product) : NULL;
    Inflow *inflow = product ? find_inflow(assembler, product->name) : NULL;
    if (bill) bill->ordered += rate;
    if (inflow) inflow->rate += rate;
}

/* As many as the scarcest queued part allows. None is certain if the bill has no such part, or
 * another bill may take it. */
static double expected_kits(const Assembler *assembler, const Bill *bill) {
    double rate = INFINITY;
    for (const Need *need = bill->needs; need < bill->needs + bill->count; need++) {
        if (need->stock) continue;
        const Inflow *inflow = find_inflow(assembler, need->row.part);
        rate = fmin(rate, inflow->bills > 1 ? 0 : inflow->rate / (double)need->row.quantity);
    }
    return isinf(rate) ? 0 : rate;
}

static bool forecast_bill(OrrSetup *setup, Assembler *assembler, Bill *bill) {
    double rate = assembler->to_order ? bill->ordered : expected_kits(assembler, bill);
    bill->ordered = 0;
    for (const Need *need = bill->needs; need < bill->needs + bill->count; need++) {
        double pieces = rate * (double)need->row.quantity;
        if (need->stock && !expect_demand(setup, need->stock, need->item, pieces)) return false;
    }
    return assembler->to_order ||
           orr_declare_supply(setup, &assembler->bench.station, bill->product, rate, 1);
}

bool forecast_assembly(OrrSetup *setup, Assembler *assembler) {
    for (size_t i = 0; i < assembler->bill_count; i++) {
        if (!forecast_bill(setup, assembler, &assembler->bills[i])) return false;
    }
    for (size_t i = 0; i < assembler->queued_count; i++) assembler->inflows[i].rate = 0;
    return true;
}
