/* A book of customers' orders. */
#ifndef MODELS_FLOW_LOGISTICS_ORDERS_H
#define MODELS_FLOW_LOGISTICS_ORDERS_H

#include "models/flow/logistics/countdown.h"
#include "models/flow/logistics/stock.h"
#include "models/flow/order_row.h"
#include "models/flow/plant.h"

/* A product that is ordered. */
typedef struct Ware {
    const OrrProduct *product;
    size_t item;   /* in the stock */
    double listed; /* the pieces in `list` so far, before the factor */
    double share;  /* of the orders that are drawn */
    bool in_list;
} Ware;

typedef struct Order {
    const char *name; /* of a listed one, or NULL */
    int64_t number;
    size_t ware;
    int64_t quantity;
    int64_t missing; /* 0 once it is closed */
    int64_t scrapped;
    int64_t priority;
    OrrTime released;
    OrrTime due;
    bool listed;
    bool lost;
    size_t next_free;
} Order;

/* A row of `list`, with what the book makes of it. There may be millions. */
typedef struct Listed {
    const OrderRow *row; /* first, for by_release */
    OrrTime due;
    int64_t priority;
    uint32_t ware;
    uint32_t quantity;
} Listed;

typedef struct Service {
    OrrTally on_time;
    OrrHistogram lead_time;
} Service;

typedef enum Shortage { BACKORDER, LOSE } Shortage;

typedef struct Orders {
    OrrStation station;
    OrrDistribution every;
    int64_t limit;
    const char *product;
    Mix mix;
    OrrDistribution quantity;
    OrrDistribution due;
    int64_t priority;
    OrrLink calendar;
    ORR_LIST_OF(OrderRow) list;
    double factor;
    OrrLink from;
    Shortage shortage;
    double late_cost;
    double lost_cost;

    /* Sorted by name; "" stands for no product. */
    size_t ware_count;
    const char **names;
    Ware *wares;
    double *totals; /* of the wares' shares, up to each */
    Listed *listed; /* in the order of their release */
    size_t listed_count;

    OrrStream mixing;
    Countdown next;
    int64_t drawn;
    size_t released; /* of the listed */
    Order *slots;    /* a part's `order` is its slot + 1 */
    size_t slot_count;
    size_t first_free;
    Service *services; /* by ware */

    Service service;
    OrrTally lateness;
    OrrCounter placed;
    OrrCounter lost;
    OrrLevel open;
    double cost;
} Orders;

/* That of the `owner` of its parts, if the station is a book of orders. */
size_t ending_handler(const Plan *station);

bool prepare_orders(OrrSetup *setup, Orders *orders);
bool forecast_orders(OrrSetup *setup, Orders *orders);

#endif
