/* A row in a list of orders or of jobs. */
#ifndef MODELS_FLOW_ORDER_ROW_H
#define MODELS_FLOW_ORDER_ROW_H

#include <orrery/component.h>
#include <orrery/event.h>

typedef struct OrderRow {
    const char *name;
    const char *product;
    int64_t quantity;
    OrrTime release;
    OrrTime due;
    int64_t priority;
    int64_t step; /* of a job that is under way */
} OrderRow;

/* For qsort, of structs that begin with a pointer into one list of rows. Ties stay as listed. */
static inline int by_release(const void *left, const void *right) {
    const OrderRow *one = *(const OrderRow *const *)left;
    const OrderRow *other = *(const OrderRow *const *)right;
    if (one->release != other->release) return one->release < other->release ? -1 : 1;
    return (one > other) - (one < other);
}

/* Sends the component its event at the row's release, or at once if that is past. NULL stands for
 * the row after the last. */
static inline void await_release(OrrContext *sim, int event, const OrderRow *row) {
    if (!row) return;
    OrrTime delay = row->release > orr_now(sim) ? row->release - orr_now(sim) : 0;
    orr_send(sim, orr_port(sim, event), delay, NULL, 0);
}

#endif
