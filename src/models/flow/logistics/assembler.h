/* An assembler and its bills of material. */
#ifndef MODELS_FLOW_LOGISTICS_ASSEMBLER_H
#define MODELS_FLOW_LOGISTICS_ASSEMBLER_H

#include "models/flow/logistics/bench.h"
#include "models/flow/logistics/stock.h"

typedef struct BillRow {
    const char *product;
    const char *part;
    int64_t quantity;
} BillRow;

/* One line of a bill. */
typedef struct Need {
    BillRow row;
    OrrSpot spot;
    const OrrProduct *part;
    const OrrLink *stock; /* NULL if the part comes out of a queue */
    size_t item;
} Need;

typedef struct Bill {
    const OrrProduct *product;
    Need *needs;
    size_t count;
    double ordered; /* pieces a second, in the load check */
} Bill;

/* Of a queued part, in the load check. */
typedef struct Inflow {
    double rate;
    size_t bills; /* that need it */
} Inflow;

typedef struct Assembler {
    Bench bench;
    ORR_MAP_OF(Amounts) makes;
    ORR_LIST_OF(BillRow) rows;
    ORR_LIST_OF(OrrLink) from;
    bool to_order;
    OrrTimes time;

    /* Both sorted by name. */
    const char **names;
    Bill *bills;
    size_t bill_count;
    const char **queued; /* the parts that come out of queues */
    size_t queued_count;
    Inflow *inflows; /* of each of those */

    size_t turn; /* the bill to try first */
} Assembler;

bool read_bills(OrrSetup *setup, Assembler *assembler);
bool review_bills(OrrSetup *setup, Assembler *assembler);

/* NULL if the assembler does not make the product. */
Bill *find_bill(const Assembler *assembler, const OrrProduct *product);

/* Whether a waiting part of the product is an order, or goes into a kit. */
bool takes_product(const OrrStation *station, const OrrProduct *product);

/* That of the first step of the product's route if it is here, or else the assembler's; or NULL. */
const OrrDistribution *time_to_make(const Assembler *assembler, const Bill *bill);

/* For the load check: what comes to the assembler, and what it therefore makes and asks of stocks.
 */
void expect_parts(Assembler *assembler, const OrrProduct *product, double rate);
bool forecast_assembly(OrrSetup *setup, Assembler *assembler);

#endif
