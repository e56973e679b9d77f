#include "models/flow/ranking.h"

enum { CHILDREN = 4 };

typedef struct Ranked {
    int64_t rank;
    int64_t turn;
    Node *node;
} Ranked;

static inline bool precedes(const Ranked *one, const Ranked *other) {
    return (one->rank < other->rank) | ((one->rank == other->rank) & (one->turn < other->turn));
}

static inline void place(Ranked *heap, size_t at, Ranked entry) {
    heap[at] = entry;
    entry.node->key = (int64_t)at;
}

static void rise(Ranked *heap, size_t hole, Ranked entry) {
    while (hole > 0 && precedes(&entry, &heap[(hole - 1) / CHILDREN])) {
        place(heap, hole, heap[(hole - 1) / CHILDREN]);
        hole = (hole - 1) / CHILDREN;
    }
    place(heap, hole, entry);
}

Node *ranking_add(OrrContext *sim, Ranking *ranking, Node *node, int64_t rank, int64_t turn) {
    if (ranking->count == ranking->capacity) {
        ranking->capacity = 2 * ranking->capacity + CHILDREN;
        ranking->heap = orr_reallocate(sim, ranking->heap, ranking->capacity * sizeof(Ranked));
    }
    rise(ranking->heap, ranking->count++, (Ranked){rank, turn, node});
    return ranking->heap->node;
}

/* The hole sinks to a leaf, and the last entry rises from there, which is seldom far. */
Node *ranking_remove(Ranking *ranking, const Node *node) {
    Ranked *heap = ranking->heap;
    size_t count = --ranking->count;
    size_t hole = (size_t)node->key;
    for (size_t first; (first = CHILDREN * hole + 1) < count;) {
        size_t least = first;
        for (size_t child = first + 1; child < first + CHILDREN && child < count; child++) {
            least = precedes(&heap[child], &heap[least]) ? child : least;
        }
        place(heap, hole, heap[least]);
        hole = least;
    }
    if (hole < count) rise(heap, hole, heap[count]);
    return count > 0 ? heap->node : NULL;
}
