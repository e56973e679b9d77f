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
} Bill;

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

    /* The entity's assemblers that work to order follow its first assembler. */
    struct Assembler *next_to_order;

    size_t turn; /* the bill to try first */
} Assembler;

bool read_bills(OrrSetup *setup, Assembler *assembler);
bool review_bills(OrrSetup *setup, Assembler *assembler);

/* NULL if the assembler does not make the product. */
const Bill *find_bill(const Assembler *assembler, const OrrProduct *product);

/* For the load check, in a `forecast`: orders for the product are placed at this rate, and draw on
 * the stocks of one assembler that makes it to order. `first` is the entity's first, if any. */
bool expect_orders(OrrSetup *setup, const OrrLink *first, const OrrProduct *product, double rate);

#endif
