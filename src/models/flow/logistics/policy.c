/* Reading a stock's items and their policies. A cell of `items` goes before the product's entry in
 * the field of the same name, and that before the field's default. */
#include "models/flow/logistics/stock.h"
#include "models/flow/plant.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char *const amount_names[] = {"opening", "reorder_at", "up_to", "quantity"};

static int compare_names(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

size_t sort_names(const char **names, size_t count) {
    qsort(names, count, sizeof *names, compare_names);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || strcmp(names[i], names[kept - 1]) != 0) names[kept++] = names[i];
    }
    return kept;
}

/* With no `names` yet, it only counts. */
static void add_name(Stock *stock, const char *name) {
    if (strcmp(name, ORR_DEFAULT_KEY) == 0) return;
    if (stock->names) stock->names[stock->count] = name;
    stock->count++;
}

static void add_names(Stock *stock, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) add_name(stock, names[i]);
}

/* Products are those of `products` and `items` if either is given, so that a slip in a key shows.
 */
static void collect_names(Stock *stock) {
    stock->count = 0;
    add_names(stock, stock->products.items, stock->products.count);
    for (size_t i = 0; i < stock->items.count; i++) add_name(stock, stock->items.items[i].name);
    if (stock->count > 0) return;
    for (Amount amount = 0; amount < AMOUNT_COUNT; amount++) {
        add_names(stock, stock->amounts[amount].keys, stock->amounts[amount].count);
    }
}

static bool list_items(OrrSetup *setup, Stock *stock) {
    if (stock->policies) return true;
    collect_names(stock);
    stock->takes_any = stock->count == 0;
    stock->names = orr_keep(setup, (stock->count + 1) * sizeof *stock->names);
    stock->policies = orr_keep(setup, (stock->count + 1) * sizeof *stock->policies);
    if (!stock->names || !stock->policies) return false;
    stock->names[0] = ORR_DEFAULT_KEY;
    collect_names(stock);
    stock->count = stock->takes_any ? 1 : sort_names(stock->names, stock->count);
    return true;
}

static bool check_key(OrrSetup *setup, const Stock *stock, const char *key, OrrSpot spot) {
    if (strcmp(key, ORR_DEFAULT_KEY) == 0) return true;
    return orr_find_key(stock->names, stock->count, key) < stock->count ||
           orr_reject_name(setup, spot, "product in this stock", key, stock->names,
                           stock->takes_any ? 0 : stock->count);
}

static bool check_keys(OrrSetup *setup, const Stock *stock) {
    for (const Amounts *map = stock->amounts; map < stock->amounts + AMOUNT_COUNT; map++) {
        for (size_t i = 0; i < map->count; i++) {
            if (!check_key(setup, stock, map->keys[i], ORR_AT(map->items[i]))) return false;
        }
    }
    for (const Charges *map = stock->charges; map < stock->charges + CHARGE_COUNT; map++) {
        for (size_t i = 0; i < map->count; i++) {
            if (!check_key(setup, stock, map->keys[i], ORR_AT(map->items[i]))) return false;
        }
    }
    return true;
}

static size_t find_entry(const char *const *keys, size_t count, const char *name) {
    size_t found = orr_find_key(keys, count, name);
    return found < count ? found : orr_find_key(keys, count, ORR_DEFAULT_KEY);
}

/* NULL if it is given nowhere. */
static const int64_t *find_amount(const OrrSetup *setup, const Stock *stock, const Policy *row,
                                  const char *name, Amount amount) {
    if (row && orr_is_given_at(setup, ORR_AT(row->amounts[amount]))) return &row->amounts[amount];
    const Amounts *map = &stock->amounts[amount];
    size_t found = find_entry(map->keys, map->count, name);
    return found < map->count ? &map->items[found] : NULL;
}

static double find_charge(const OrrSetup *setup, const Stock *stock, const Policy *row,
                          const char *name, Charge charge) {
    if (row && orr_is_given_at(setup, ORR_AT(row->charges[charge]))) return row->charges[charge];
    const Charges *map = &stock->charges[charge];
    size_t found = find_entry(map->keys, map->count, name);
    return found < map->count ? map->items[found] : 0;
}

static bool check_policy(OrrSetup *setup, const Stock *stock, const int64_t *const *given) {
    if (given[UP_TO] && given[QUANTITY]) {
        return orr_reject_at(setup, ORR_AT(*given[QUANTITY]),
                             "an order cannot have a fixed `quantity` and also fill `up_to` a "
                             "level; give one of the two");
    }
    if (given[QUANTITY] && !given[REORDER_AT]) {
        return orr_reject_at(setup, ORR_AT(*given[QUANTITY]),
                             "nothing says when to order this `quantity`; give `reorder_at`");
    }
    if (given[REORDER_AT] && !given[UP_TO] && !given[QUANTITY]) {
        return orr_reject_at(setup, ORR_AT(*given[REORDER_AT]),
                             "nothing says how much to order; give `quantity` or `up_to`");
    }
    if (given[UP_TO] && given[REORDER_AT] && *given[REORDER_AT] >= *given[UP_TO]) {
        return orr_reject_at(setup, ORR_AT(*given[REORDER_AT]),
                             "at %" PRId64 " there would be nothing to order; make `reorder_at` "
                             "less than `up_to`, which is %" PRId64,
                             *given[REORDER_AT], *given[UP_TO]);
    }
    Amount how_much = given[UP_TO] ? UP_TO : QUANTITY;
    return !given[how_much] || stock->supplier.count ||
           orr_reject_at(setup, ORR_AT(*given[how_much]),
                         "the stock has `%s` but nobody to order from; give it a `supplier`",
                         amount_names[how_much]);
}

static bool settle_policy(OrrSetup *setup, Stock *stock, size_t item, const Policy *row) {
    Policy *policy = &stock->policies[item];
    policy->name = stock->names[item];
    const int64_t *given[AMOUNT_COUNT];
    for (Amount amount = 0; amount < AMOUNT_COUNT; amount++) {
        given[amount] = find_amount(setup, stock, row, policy->name, amount);
        policy->amounts[amount] = given[amount] ? *given[amount] : 0;
    }
    for (Charge charge = 0; charge < CHARGE_COUNT; charge++) {
        policy->charges[charge] = find_charge(setup, stock, row, policy->name, charge);
    }
    policy->reorders = given[UP_TO] || given[QUANTITY];
    if (!given[REORDER_AT]) policy->amounts[REORDER_AT] = policy->amounts[UP_TO] - 1;
    if (!check_policy(setup, stock, given)) return false;
    if (stock->takes_any) return true;
    policy->product =
        orr_add_product(setup, row ? ORR_AT(row->name) : ORR_AT(*stock), policy->name);
    return policy->product;
}

static bool settle_policies(OrrSetup *setup, Stock *stock) {
    for (size_t i = 0; i < stock->items.count; i++) {
        const Policy *row = &stock->items.items[i];
        size_t item = orr_find_key(stock->names, stock->count, row->name);
        if (item == stock->count || stock->policies[item].name) {
            return orr_reject_at(
                setup, ORR_AT(row->name), "'%s' %s; give each product one row, under its own name",
                row->name, item == stock->count ? "is no product" : "has a row already");
        }
        if (!settle_policy(setup, stock, item, row)) return false;
    }
    for (size_t item = 0; item < stock->count; item++) {
        if (!stock->policies[item].name && !settle_policy(setup, stock, item, NULL)) return false;
    }
    return true;
}

static bool add_item_metrics(OrrSetup *setup, const Stock *stock, size_t item) {
    const OrrMetric metrics[] = {
        {ORR_METRIC(Bin, level), .locate = ORR_LOCATOR(locate_bin), .pooling = ORR_POOL_SUM},
        {ORR_METRIC_OF("backlog", Bin, shortage), .locate = ORR_LOCATOR(locate_bin),
         .pooling = ORR_POOL_SUM},
        {"fill_rate", .compute_at = ORR_INDEXED_READER(item_fill_rate)},
    };
    for (size_t i = 0; i < sizeof metrics / sizeof *metrics; i++) {
        OrrMetric metric = metrics[i];
        metric.index = item;
        metric.help = "The same, for this product";
        if (!orr_add_metric(setup, &metric, "%s.%s", stock->names[item], metric.name)) return false;
    }
    return true;
}

static bool prepare_supplier(OrrSetup *setup, Stock *stock) {
    const OrrLink *link = &stock->supplier;
    if (link->count == 0) return true;
    const OrrComponentType *type = orr_linked_type(setup, link);
    const char *name = orr_linked_name(setup, link);
    if (type != &orr_supplier_type && type != &orr_production_type) {
        return orr_reject(setup, "supplier", "'%s' is a %s; name a supplier or a production", name,
                          type->name);
    }
    if (link->count > 1) {
        return orr_reject(setup, "supplier",
                          "'%s' stands for %u components; name one by its index, as in "
                          "plants[0].release",
                          name, link->count);
    }
    orr_bind_link(setup, &stock->supplier, "order");
    OrrLink own = orr_own_link(setup);
    if (type == &orr_supplier_type && !orr_add_edge(setup, link, &own, NULL)) return false;
    if (link->entity == ORR_OWN_ENTITY) return true;
    if (type == &orr_supplier_type) {
        return orr_reject(setup, "supplier",
                          "the supplier '%s' is in another entity; put it beside the stock", name);
    }
    stock->post = serve_other_entity(orr_linked_struct(setup, link));
    return true;
}

/* The product's row if it has one, and else the field that names the production. */
static bool add_origins(OrrSetup *setup, const Stock *stock) {
    const OrrLink *supplier = &stock->supplier;
    if (!supplier->count || orr_linked_type(setup, supplier) != &orr_production_type) return true;
    if (is_behind_link(setup, supplier)) return true;
    Origin origin = {orr_linked_struct(setup, supplier), .replaces = true};
    for (size_t i = 0; i < stock->items.count + stock->count; i++) {
        const Policy *row = i < stock->items.count ? &stock->items.items[i] : NULL;
        const Policy *policy =
            &stock->policies[row ? find_item(stock, row->name) : i - stock->items.count];
        origin.product = policy->product;
        origin.spot = row ? ORR_AT(row->name) : ORR_AT(*supplier);
        if (policy->reorders && !add_origin(setup, origin)) return false;
    }
    return true;
}

bool prepare_stock(OrrSetup *setup, Stock *stock) {
    if (!orr_prepare_station(setup, &stock->station) || !prepare_supplier(setup, stock) ||
        !list_items(setup, stock) || !check_keys(setup, stock) || !settle_policies(setup, stock)) {
        return false;
    }
    if (orr_is_given(setup, "review") && stock->review == 0) {
        return orr_reject(setup, "review",
                          "the reviews have no time between them; leave out "
                          "`review` to watch the stock all the time");
    }
    /* Without a warm-up the review at time 0 counts, so one at the very end would be one too many.
     */
    stock->until = orr_setup_warmup(setup) == 0 ? orr_setup_until(setup) : ORR_NEVER;
    for (size_t item = 0; item < stock->count && !stock->takes_any; item++) {
        if (!add_item_metrics(setup, stock, item)) return false;
    }
    return add_origins(setup, stock);
}

bool open_stock(OrrSetup *setup, const OrrLink *link) {
    const OrrComponentType *type = orr_linked_type(setup, link);
    const char *name = orr_linked_name(setup, link);
    if (type != &orr_stock_type) {
        return orr_reject_at(setup, ORR_AT(*link), "'%s' is a %s; name a stock", name, type->name);
    }
    if (link->entity == ORR_OWN_ENTITY) return list_items(setup, orr_linked_struct(setup, link));
    return orr_reject_at(setup, ORR_AT(*link),
                         "the stock '%s' is in another entity; name one of this entity", name);
}

size_t find_item(const Stock *stock, const char *product) {
    if (stock->takes_any) return 0;
    return product ? orr_find_key(stock->names, stock->count, product) : stock->count;
}

bool expect_demand(OrrSetup *setup, const OrrLink *link, size_t item, double rate) {
    const Stock *stock = orr_linked_struct(setup, link);
    const Policy *policy = &stock->policies[item];
    if (!policy->reorders || orr_linked_type(setup, &stock->supplier) != &orr_production_type) {
        return true;
    }
    /* What one member of a group is asked for says nothing of the others. */
    OrrLink group = orr_setup_component(setup, orr_linked_index(setup, &stock->supplier));
    if (stock->post && (group.count > 1 || orr_is_agreed(setup, &group))) return true;
    const int64_t *amounts = policy->amounts;
    int64_t least = amounts[QUANTITY] ? amounts[QUANTITY] : amounts[UP_TO] - amounts[REORDER_AT];
    double a_review = rate * (double)stock->review / orr_setup_ticks_per_second(setup);
    return orr_declare_supply(setup, orr_linked_struct(setup, &stock->supplier), policy->product,
                              rate, fmax((double)least, a_review));
}
