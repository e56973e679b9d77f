/* A stock, as orders, assemblers and suppliers see it. It counts pieces and holds no parts. */
#ifndef MODELS_FLOW_LOGISTICS_STOCK_H
#define MODELS_FLOW_LOGISTICS_STOCK_H

#include "models/flow/order.h"

#include <orrery/logistics.h>
#include <orrery/shop.h>

/* Of an order that moves as one lot. */
enum { MAX_QUANTITY = 1000000 };

typedef enum Amount { OPENING, REORDER_AT, UP_TO, QUANTITY, AMOUNT_COUNT } Amount;
typedef enum Charge { HOLDING, BACKLOG, ORDERING, CHARGE_COUNT } Charge;

/* What holds for one product: a row of `items`, and then that row with its gaps filled in. */
typedef struct Policy {
    const char *name;
    int64_t amounts[AMOUNT_COUNT];
    double charges[CHARGE_COUNT];
    const OrrProduct *product;
    bool reorders;
} Policy;

typedef struct Bin {
    int64_t on_hand;
    int64_t on_order;
    int64_t owed; /* to the backlog, and to orders that wait at assemblers */
    int64_t received;
    int64_t issued;
    int64_t written_off; /* since the last of its own pieces came */
    List backlog;
    bool review_due;

    OrrLevel level;
    OrrLevel shortage;
    OrrCounter demanded;
    OrrCounter filled;
    OrrCounter orders;
} Bin;

typedef ORR_MAP_OF(int64_t) Amounts;
typedef ORR_MAP_OF(double) Charges;

typedef struct Stock {
    OrrStation station;
    ORR_LIST_OF(const char *) products;
    ORR_LIST_OF(Policy) items;
    Amounts amounts[AMOUNT_COUNT];
    Charges charges[CHARGE_COUNT];
    OrrTime review;
    OrrLink supplier;

    /* Sorted by name. A stock that names no product has one item, which stands for any. */
    size_t count;
    const char **names;
    Policy *policies;
    bool takes_any;
    OrrTime post;  /* how long an order takes to reach the supplier */
    OrrTime until; /* from which there is no review */

    Bin *bins;
    Bin all; /* only its statistics are kept */
    struct Watcher *watchers;
    OrrPort review_port;
    OrrPort write_off_port;
} Stock;

/* What a stock sends to its supplier's event `order`. */
typedef struct Requisition {
    OrrPort write_off; /* takes an OrrOrderEnding of pieces that will not come, with item + 1 as
                          order */
    Stock *stock;      /* only within its entity */
    uint32_t product;
    uint32_t item;
    int64_t quantity;
} Requisition;

/* Deliveries come before the demand of the same instant. */
enum { DELIVERY_PRIORITY = ORR_PRIORITY_DEFAULT - 1 };

/* For the metrics of one item. */
const void *locate_bin(const Stock *stock, size_t item);
double item_fill_rate(const OrrContext *sim, const Stock *stock, size_t item);

/* Sorts them as orr_find_key needs them, drops repeats, and returns how many are left. */
size_t sort_names(const char **names, size_t count);

bool prepare_stock(OrrSetup *setup, Stock *stock);

/* Refuses a link to anything but a stock of this entity, and else lists that stock's items if it
 * has not been prepared yet. `link` is the field itself. */
bool open_stock(OrrSetup *setup, const OrrLink *link);

/* The item for a product's name, which may be NULL; `stock->count` if it keeps none. */
size_t find_item(const Stock *stock, const char *product);

/* For the load check, in a `forecast`: pieces of the item are taken at this rate. */
bool expect_demand(OrrSetup *setup, const OrrLink *stock, size_t item, double rate);

/* A customer's demand. Returns the pieces that it gets at once. With an `owner` the rest is
 * backlogged, and an OrrOrderEnding of `order` goes there as it is delivered; without, it is lost.
 */
int64_t sell(OrrContext *sim, Stock *stock, size_t item, int64_t quantity, const OrrPort *owner,
             int64_t order);

/* A demand whose pieces stay in the stock until they are issued. */
void promise(OrrContext *sim, Stock *stock, size_t item, int64_t quantity);
void withdraw_promise(OrrContext *sim, Stock *stock, size_t item, int64_t quantity);

/* The pieces must be on hand, and no longer promised. */
void issue(OrrContext *sim, Stock *stock, size_t item, int64_t quantity);

/* Pieces that were on order. */
void deliver(OrrContext *sim, Stock *stock, size_t item, int64_t quantity);

/* The port is called, as by orr_settle, after each receipt. */
void watch_stock(OrrContext *sim, Stock *stock, OrrPort port);

/* Tells `self`, a production, of a stock in another entity, and returns how long its orders take.
 */
OrrTime serve_other_entity(void *self);

/* Fails a run without `until` in which so many pieces were lost that it seems to have no end. */
void check_scrap(OrrContext *sim, const OrrStation *station, int64_t scrapped, int64_t ordered);

#endif
