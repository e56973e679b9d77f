/* A list and a pairing heap whose nodes lie in their items, so that neither ever allocates and any
 * item can be taken out. */
#ifndef MODELS_FLOW_ORDER_H
#define MODELS_FLOW_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct OrrFlowNode {
    struct OrrFlowNode *next;
    struct OrrFlowNode *previous; /* in a heap, a first child's is its parent */
    struct OrrFlowNode *child;
    int64_t key; /* a heap's root has the least (key, tie) */
    int64_t tie;
} Node;

#define CONTAINER_OF(node, Type, member) ((Type *)(void *)((char *)(node)-offsetof(Type, member)))

/* The first node's `previous`, and an empty list's `last`, mean nothing. */
typedef struct List {
    Node *first;
    Node *last;
} List;

/* Returns whether the node is now the first. */
static inline bool list_append(List *list, Node *node) {
    node->next = NULL;
    if (!list->first) {
        list->first = list->last = node;
        return true;
    }
    node->previous = list->last;
    list->last->next = node;
    list->last = node;
    return false;
}

static inline Node *list_pop(List *list) {
    Node *first = list->first;
    list->first = first->next;
    return first;
}

static inline void list_remove(List *list, Node *node) {
    if (node == list->first) {
        list_pop(list);
        return;
    }
    node->previous->next = node->next;
    *(node->next ? &node->next->previous : &list->last) = node->previous;
}

static inline bool node_precedes(const Node *node, int64_t key, int64_t tie) {
    return node->key != key ? node->key < key : node->tie < tie;
}

/* Joins two heaps and returns the root. A root's `next` and `previous` mean nothing. */
static inline Node *heap_meld(Node *one, Node *other) {
    bool swap = node_precedes(other, one->key, one->tie);
    Node *root = swap ? other : one;
    Node *child = swap ? one : other;
    child->previous = root;
    child->next = root->child;
    if (root->child) root->child->previous = child;
    root->child = child;
    return root;
}

static inline void heap_insert(Node **root, Node *node) {
    node->child = NULL;
    *root = *root ? heap_meld(*root, node) : node;
}

Node *heap_meld_siblings(Node *first);
void heap_remove_inner(Node **root, Node *node);

static inline Node *heap_pop(Node **root) {
    Node *top = *root;
    Node *child = top->child;
    *root = child && child->next ? heap_meld_siblings(child) : child;
    return top;
}

static inline void heap_remove(Node **root, Node *node) {
    if (node == *root) {
        heap_pop(root);
    } else {
        heap_remove_inner(root, node);
    }
}

#endif
