/* Reduces the orders, moves and findings of one case's replications. Its memory grows with the
 * number of different orders, and not with the replications. */
#ifndef STUDY_LEDGER_H
#define STUDY_LEDGER_H

#include "study/interval.h"
#include "study/journal.h"
#include "study/sketch.h"
#include "study/store.h"

#include <orrery/table.h>

typedef struct OrderBook {
    OrrOrderForecast forecast; /* `finished` and `late` are counts until the end */
    size_t position;
    Sample finishes;
    Sketch sketch;
} OrderBook;

/* The findings of one kind in one entity. */
typedef struct Topic {
    uint32_t first_replication;
    uint32_t last_replication;
    uint32_t replications;
} Topic;

typedef struct Remark {
    OrrCaseFinding finding;
    const Topic *topic;
} Remark;

/* Starts zeroed but for the first four members. */
typedef struct Ledger {
    Store *kept; /* the result's */
    double ticks_per_second;
    uint32_t most_replications;
    size_t most_orders;

    Store scratch;
    Journal waiting; /* the orders and moves of the replication under way, past the first */
    ARRAY(char) key;
    Map order_positions;
    Map move_positions;
    Map topics;
    ARRAY(OrderBook) orders;
    ARRAY(OrrMoveTotal) moves;
    ARRAY(Remark) remarks[2]; /* by `problem` */
    bool cut;
} Ledger;

/* Takes a RECORD_ROW of the replication under way; false if it is of another table. */
bool ledger_take(Ledger *ledger, const Record *record, uint32_t replication);

/* Ends that replication. Its findings always count, as does all of the first. */
void ledger_end_replication(Ledger *ledger, bool counts);

/* Fills in the account, and frees the ledger's memory. */
void ledger_close(Ledger *ledger, uint32_t replications, OrrAccount *account);

#endif
