/* Reading a book of orders: its products, its list, and what it asks of the plant in the long run.
 */
#include "models/flow/logistics/orders.h"

#include <math.h>
#include <stdlib.h>

static const char *name_or_none(const char *name) { return name ? name : ""; }

static size_t find_ware(const Orders *orders, const char *name) {
    return orr_find_key(orders->names, orders->ware_count, name_or_none(name));
}

static const char *product_of(const Orders *orders, const OrderRow *row) {
    return row->product ? row->product : orders->product;
}

static bool list_wares(OrrSetup *setup, Orders *orders) {
    size_t count = 0;
    const char **names =
        orr_keep(setup, (orders->mix.count + orders->list.count + 1) * sizeof *names);
    if (!names) return false;
    for (size_t i = 0; i < orders->mix.count; i++) names[count++] = orders->mix.keys[i];
    if (orders->every.law && count == 0) names[count++] = name_or_none(orders->product);

    /* A long list names few products, so most of its names are found among those sorted so far. */
    for (size_t i = 0, sorted = 0; i < orders->list.count; i++) {
        const char *name = name_or_none(product_of(orders, &orders->list.items[i]));
        if (orr_find_key(names, sorted, name) < sorted) continue;
        names[count++] = name;
        if (count > 2 * sorted) count = sorted = sort_names(names, count);
    }
    orders->names = names;
    orders->ware_count = sort_names(names, count);
    orders->wares = orr_keep(setup, (count + 1) * sizeof *orders->wares);
    orders->totals = orr_keep(setup, (count + 1) * sizeof *orders->totals);
    return orders->wares && orders->totals;
}

static bool find_in_stock(OrrSetup *setup, const Orders *orders, Ware *ware, OrrSpot spot) {
    const Stock *stock = orr_linked_struct(setup, &orders->from);
    const char *name = ware->product ? ware->product->name : NULL;
    ware->item = find_item(stock, name);
    if (ware->item < stock->count) return true;
    if (name) {
        return orr_reject_name(setup, spot, "product in that stock", name, stock->names,
                               stock->count);
    }
    return orr_reject_at(setup, spot, "the stock keeps products by name; give a `product`");
}

static bool add_ware(OrrSetup *setup, Orders *orders, const char *name, OrrSpot spot, bool comes) {
    Ware *ware = &orders->wares[find_ware(orders, name)];
    if (name && !(ware->product = orr_add_product(setup, spot, name))) return false;
    if (orders->from.count) return find_in_stock(setup, orders, ware, spot);
    Origin origin = {&orders->station, ware->product, spot, .replaces = true};
    return orr_check_route(setup, &orders->station, ware->product, spot) &&
           (!comes || orders->factor == 0 || add_origin(setup, origin));
}

static bool read_mix(OrrSetup *setup, Orders *orders) {
    if (!orders->every.law) return true;
    if (orders->mix.count == 0) {
        orders->wares[find_ware(orders, orders->product)].share = 1;
        return add_ware(setup, orders, orders->product, ORR_AT(orders->product), orders->limit > 0);
    }
    double total = weigh_mix(setup, &orders->mix, orders->product);
    if (total == 0) return false;
    for (size_t i = 0; i < orders->mix.count; i++) {
        const char *name = orders->mix.keys[i];
        orders->wares[find_ware(orders, name)].share = orders->mix.items[i] / total;
        bool comes = orders->mix.items[i] > 0 && orders->limit > 0;
        if (!add_ware(setup, orders, name, ORR_AT(orders->mix.items[i]), comes)) return false;
    }
    return true;
}

static void add_up_shares(Orders *orders) {
    double total = 0;
    for (size_t i = 0; i < orders->ware_count; i++) {
        total += orders->wares[i].share;
        orders->totals[i] = total;
    }
}

/* What rounding takes from one order of a product goes to the next, so the sum scales exactly. */
static bool scale_list(OrrSetup *setup, Orders *orders) {
    for (size_t i = 0; i < orders->list.count; i++) {
        Listed order = orders->listed[i];
        Ware *ware = &orders->wares[order.ware];
        double before = round(ware->listed * orders->factor);
        ware->listed += (double)order.row->quantity;
        double quantity = round(ware->listed * orders->factor) - before;
        if (quantity > MAX_QUANTITY) {
            return orr_reject(setup, "factor",
                              "an order would be of more than %d pieces; give a "
                              "smaller factor",
                              MAX_QUANTITY);
        }
        order.quantity = (uint32_t)quantity;
        if (order.quantity > 0) orders->listed[orders->listed_count++] = order;
    }
    return true;
}

static bool read_list(OrrSetup *setup, Orders *orders) {
    orders->listed = orr_keep(setup, (orders->list.count + 1) * sizeof *orders->listed);
    if (!orders->listed) return false;
    bool in_order = true;
    for (size_t i = 0; i < orders->list.count; i++) {
        const OrderRow *row = &orders->list.items[i];
        const char *product = product_of(orders, row);
        size_t ware = find_ware(orders, product);
        if (!orders->wares[ware].in_list &&
            !add_ware(setup, orders, product, ORR_AT(row->product), true))
            return false;
        orders->wares[ware].in_list = true;
        bool has_due = orr_is_given_at(setup, ORR_AT(row->due));
        if (has_due && row->due < row->release && orr_is_given_at(setup, ORR_AT(row->release))) {
            orr_warn(setup, ORR_AT(row->due),
                     "the order is due before its release, so it must be late; check both dates");
        }
        bool has_priority = orr_is_given_at(setup, ORR_AT(row->priority));
        orders->listed[i] =
            (Listed){row, has_due ? row->due : ORR_NEVER,
                     has_priority ? row->priority : orders->priority, (uint32_t)ware};
        in_order = in_order && (i == 0 || row[-1].release <= row->release);
    }
    if (!in_order) qsort(orders->listed, orders->list.count, sizeof *orders->listed, by_release);
    return scale_list(setup, orders);
}

static bool check_drawing(OrrSetup *setup, const Orders *orders) {
    static const char *const needs_every[] = {"mix", "quantity", "limit", "calendar"};
    for (size_t i = 0; !orders->every.law && i < sizeof needs_every / sizeof *needs_every; i++) {
        if (!orr_is_given(setup, needs_every[i])) continue;
        return orr_reject(setup, needs_every[i],
                          "`%s` is for orders that are drawn; give `every`, or leave it out",
                          needs_every[i]);
    }
    if (!orders->every.law) {
        return orr_is_given(setup, "list") ||
               orr_reject(setup, NULL, "there are no orders; give `every`, or a `list`");
    }
    if (orders->limit != ORR_UNLIMITED) return true;
    if (orr_greatest(&orders->every) * orr_setup_ticks_per_second(setup) < orders->factor / 2) {
        return orr_reject(setup, "every",
                          "orders would come without end in zero time; make `every` at least one "
                          "tick, or give a `limit`");
    }
    return orr_setup_until(setup) != ORR_NEVER ||
           orr_reject(setup, NULL,
                      "the orders never stop, so the run would never end; set "
                      "`until`, or give them a `limit`");
}

static bool check_source(OrrSetup *setup, const Orders *orders) {
    if (orders->from.count == 0) {
        return orders->shortage == BACKORDER ||
               orr_reject(setup, "shortage",
                          "only a stock can be short; give `from`, or send the orders to a queue "
                          "with a `patience`");
    }
    if (orders->station.to.count) {
        return orr_reject(setup, "from",
                          "the orders are also made, by way of `to`; give `from` to "
                          "sell from stock, or `to` to make to order");
    }
    return open_stock(setup, &orders->from);
}

static const void *locate_service(const Orders *orders, size_t ware) {
    return orders->services ? &orders->services[ware] : NULL;
}

static bool add_metrics(OrrSetup *setup, const Orders *orders, size_t ware) {
    const OrrMetric metrics[] = {
        {ORR_METRIC(Service, on_time)},
        {ORR_METRIC(Service, lead_time), .unit = ORR_TICKS},
        {ORR_METRIC_OF("lead_time_p95", Service, lead_time), .statistic = ORR_QUANTILE,
         .quantile = 0.95, .unit = ORR_TICKS},
    };
    const char *name = orders->names[ware];
    for (size_t i = 0; *name && i < sizeof metrics / sizeof *metrics; i++) {
        OrrMetric metric = metrics[i];
        metric.index = ware;
        metric.locate = ORR_LOCATOR(locate_service);
        metric.help = "The same, for this product";
        if (!orr_add_metric(setup, &metric, "%s.%s", name, metric.name)) return false;
    }
    return true;
}

bool prepare_orders(OrrSetup *setup, Orders *orders) {
    if (!check_drawing(setup, orders) || !check_source(setup, orders) ||
        !orr_prepare_station(setup, &orders->station) ||
        !orr_check_calendar(setup, &orders->calendar) || !list_wares(setup, orders) ||
        !read_mix(setup, orders) || !read_list(setup, orders)) {
        return false;
    }
    add_up_shares(orders);
    for (size_t i = 0; i < orders->ware_count; i++) {
        if (!add_metrics(setup, orders, i)) return false;
    }
    OrrLink own = orr_own_link(setup);
    return orders->from.count == 0 || orr_add_edge(setup, &orders->from, &own, NULL);
}

/* Orders with an end, and sales that may be lost, cannot pile up for ever. */
bool forecast_orders(OrrSetup *setup, Orders *orders) {
    if (!orders->every.law || orders->limit != ORR_UNLIMITED || orders->shortage == LOSE)
        return true;
    double lot = orr_mean(&orders->quantity);
    double open = orr_mean_on_duty(setup, &orders->calendar, 1);
    for (size_t i = 0; i < orders->ware_count; i++) {
        const Ware *ware = &orders->wares[i];
        double rate = ware->share * lot * open * orders->factor / orr_mean(&orders->every);
        bool declared = orders->from.count
                            ? expect_demand(setup, &orders->from, ware->item, rate)
                            : orr_declare_supply(setup, &orders->station, ware->product, rate, lot);
        if (!declared) return false;
    }
    return true;
}
