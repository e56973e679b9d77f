/* A binary heap whose nodes know their places, so that any can be moved or removed. It serves the
 * alarms, the ready queues and every queue of waiters. */
#ifndef MODELS_REALTIME_HEAP_H
#define MODELS_REALTIME_HEAP_H

#include <orrery/context.h>

typedef struct Heap {
    struct Node **nodes;
    uint32_t count;
    uint32_t capacity;
} Heap;

typedef struct Node {
    int64_t key; /* nodes are ordered by these three */
    int64_t since;
    uint32_t order;
    uint32_t place;
    Heap *heap; /* NULL while it is in none */
} Node;

static inline bool node_precedes(const Node *first, const Node *second) {
    if (first->key != second->key) return first->key < second->key;
    if (first->since != second->since) return first->since < second->since;
    return first->order < second->order;
}

static inline void heap_put(Heap *heap, uint32_t place, Node *node) {
    heap->nodes[place] = node;
    node->place = place;
}

static inline void heap_raise(Heap *heap, uint32_t place, Node *node) {
    for (; place > 0 && node_precedes(node, heap->nodes[(place - 1) / 2]); place = (place - 1) / 2)
        heap_put(heap, place, heap->nodes[(place - 1) / 2]);
    heap_put(heap, place, node);
}

/* Fills the gap at `place` with `node`, wherever that belongs. */
static inline void heap_fill(Heap *heap, uint32_t place, Node *node) {
    Node **nodes = heap->nodes;
    if (place > 0 && node_precedes(node, nodes[(place - 1) / 2])) {
        heap_raise(heap, place, node);
        return;
    }
    for (uint32_t child = 2 * place + 1; child < heap->count; child = 2 * place + 1) {
        if (child + 1 < heap->count && node_precedes(nodes[child + 1], nodes[child])) child++;
        if (!node_precedes(nodes[child], node)) break;
        heap_put(heap, place, nodes[child]);
        place = child;
    }
    heap_put(heap, place, node);
}

static inline void heap_insert(OrrContext *sim, Heap *heap, Node *node) {
    if (__builtin_expect(heap->count == heap->capacity, 0)) {
        heap->capacity = 2 * heap->capacity + 4;
        heap->nodes = orr_reallocate(sim, heap->nodes, heap->capacity * sizeof *heap->nodes);
    }
    node->heap = heap;
    heap_raise(heap, heap->count++, node);
}

/* Takes the node out of its heap, if it is in one. */
static inline void node_leave(Node *node) {
    Heap *heap = node->heap;
    if (!heap) return;
    node->heap = NULL;
    Node *last = heap->nodes[--heap->count];
    if (last != node) heap_fill(heap, node->place, last);
}

static inline void node_move(Node *node, int64_t key) {
    node->key = key;
    if (node->heap) heap_fill(node->heap, node->place, node);
}

/* The struct that begins with the first node; NULL if there is none. */
static inline void *heap_first(const Heap *heap) { return heap->count ? heap->nodes[0] : NULL; }

#endif
