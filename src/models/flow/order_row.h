/* A row in a list of orders or of jobs. */
#ifndef MODELS_FLOW_ORDER_ROW_H
#define MODELS_FLOW_ORDER_ROW_H

#include <orrery/component.h>

typedef struct OrderRow {
    const char *name;
    const char *product;
    int64_t quantity;
    OrrTime release;
    OrrTime due;
    int64_t priority;
    int64_t step; /* of a job that is under way */
} OrderRow;

#endif
