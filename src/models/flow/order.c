#include "models/flow/order.h"

/* Pairs from the front, then joins the pairs from the back: that keeps removal logarithmic. */
Node *heap_meld_siblings(Node *first) {
    Node *pairs = NULL;
    while (first) {
        Node *second = first->next;
        Node *rest = second ? second->next : NULL;
        Node *pair = second ? heap_meld(first, second) : first;
        pair->next = pairs;
        pairs = pair;
        first = rest;
    }
    Node *root = NULL;
    while (pairs) {
        Node *rest = pairs->next;
        root = root ? heap_meld(root, pairs) : pairs;
        pairs = rest;
    }
    return root;
}

void heap_remove_inner(Node **root, Node *node) {
    Node *previous = node->previous;
    *(previous->child == node ? &previous->child : &previous->next) = node->next;
    if (node->next) node->next->previous = previous;
    if (node->child) *root = heap_meld(*root, heap_meld_siblings(node->child));
}
