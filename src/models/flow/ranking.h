/* The parts of a ranked store. They may be millions, so their keys lie side by side in an array:
 * a heap of linked nodes would miss the cache at every comparison. */
#ifndef MODELS_FLOW_RANKING_H
#define MODELS_FLOW_RANKING_H

#include "models/flow/order.h"

#include <orrery/context.h>

/* It starts zeroed, and keeps each node's position in the node's `key`. */
typedef struct Ranking {
    struct Ranked *heap;
    size_t count;
    size_t capacity;
} Ranking;

/* Both return the node that is then first, or NULL: the least rank, then the least turn. */
Node *ranking_add(OrrContext *sim, Ranking *ranking, Node *node, int64_t rank, int64_t turn);
Node *ranking_remove(Ranking *ranking, const Node *node);

#endif
