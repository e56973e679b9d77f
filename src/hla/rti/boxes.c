#include "hla/rti/boxes.h"

enum { FULL = 16 }; /* a node that reaches this many entries is split */

typedef struct BoxNode {
    Boxed self;
    bool is_leaf;
    size_t count;
    Boxed *entries[FULL]; /* items in a leaf, and nodes elsewhere */
    Range boxes[];        /* one for each entry, which covers all below it */
} BoxNode;

static Range *box_at(const BoxTree *tree, BoxNode *node, size_t entry) {
    return node->boxes + entry * tree->axes;
}

static size_t place_of(const Boxed *entry) {
    size_t place = 0;
    while (entry->parent->entries[place] != entry) place++;
    return place;
}

static Range joined(Range first, Range second) {
    return (Range){first.lower < second.lower ? first.lower : second.lower,
                   first.upper > second.upper ? first.upper : second.upper};
}

static BoxNode *create_node(Vault *vault, const BoxTree *tree, bool is_leaf) {
    BoxNode *node = vault_take(vault, sizeof *node + FULL * tree->axes * sizeof(Range));
    node->is_leaf = is_leaf;
    return node;
}

/* Returns the entry's box, to be filled in. */
static Range *attach(const BoxTree *tree, BoxNode *node, Boxed *entry) {
    entry->parent = node;
    node->entries[node->count] = entry;
    return box_at(tree, node, node->count++);
}

static void detach(const BoxTree *tree, Boxed *entry) {
    BoxNode *node = entry->parent;
    size_t place = place_of(entry);
    node->entries[place] = node->entries[--node->count];
    memmove(box_at(tree, node, place), box_at(tree, node, node->count), tree->axes * sizeof(Range));
    entry->parent = NULL;
}

/* Makes the box that a node has in its parent the least that covers its entries. */
static void fit(const BoxTree *tree, BoxNode *node) {
    Range *box = box_at(tree, node->self.parent, place_of(&node->self));
    for (size_t axis = 0; axis < tree->axes; axis++) {
        box[axis] = node->boxes[axis];
        for (size_t i = 1; i < node->count; i++)
            box[axis] = joined(box[axis], box_at(tree, node, i)[axis]);
    }
}

/* The entry whose volume grows least by taking the box in, and of those the smallest. Volumes do
 * not depend on the axes' units. */
static size_t best_entry(const BoxTree *tree, BoxNode *node, const Range *box) {
    size_t best = 0;
    double best_growth = 0;
    double best_volume = 0;
    for (size_t i = 0; i < node->count; i++) {
        double volume = 1;
        double larger = 1;
        for (size_t axis = 0; axis < tree->axes; axis++) {
            Range range = box_at(tree, node, i)[axis];
            volume *= range.upper - range.lower;
            range = joined(range, box[axis]);
            larger *= range.upper - range.lower;
        }
        double growth = larger - volume;
        if (i && (growth > best_growth || (growth == best_growth && volume >= best_volume)))
            continue;
        best = i;
        best_growth = growth;
        best_volume = volume;
    }
    return best;
}

static uint64_t twice_the_centre(Range range) { return (uint64_t)range.lower + range.upper; }

/* The axis along which the entries lie furthest apart for their size. */
static size_t best_axis(const BoxTree *tree, BoxNode *node) {
    size_t best = 0;
    double best_spread = 0;
    for (size_t axis = 0; axis < tree->axes; axis++) {
        Range all = node->boxes[axis];
        double widths = 0;
        for (size_t i = 0; i < node->count; i++) {
            Range range = box_at(tree, node, i)[axis];
            all = joined(all, range);
            widths += range.upper - range.lower;
        }
        double spread = (all.upper - all.lower) / widths;
        if (spread <= best_spread) continue;
        best = axis;
        best_spread = spread;
    }
    return best;
}

/* Moves the upper half of a node's entries to a new sibling. */
static void split(Vault *vault, BoxTree *tree, BoxNode *node) {
    if (!node->self.parent) {
        tree->root = create_node(vault, tree, false);
        attach(tree, tree->root, &node->self);
    }
    size_t axis = best_axis(tree, node);
    BoxNode *sibling = create_node(vault, tree, node->is_leaf);
    while (sibling->count < node->count) {
        size_t highest = 0;
        for (size_t i = 1; i < node->count; i++) {
            if (twice_the_centre(box_at(tree, node, i)[axis]) >
                twice_the_centre(box_at(tree, node, highest)[axis]))
                highest = i;
        }
        Boxed *entry = node->entries[highest];
        memcpy(box_at(tree, sibling, sibling->count), box_at(tree, node, highest),
               tree->axes * sizeof(Range));
        detach(tree, entry);
        attach(tree, sibling, entry);
    }
    attach(tree, node->self.parent, &sibling->self);
    fit(tree, node);
    fit(tree, sibling);
}

void boxes_add(Vault *vault, BoxTree *tree, Boxed *item, const Range *box) {
    if (!tree->root) tree->root = create_node(vault, tree, true);
    BoxNode *node = tree->root;
    while (!node->is_leaf) {
        size_t place = best_entry(tree, node, box);
        Range *cover = box_at(tree, node, place);
        for (size_t axis = 0; axis < tree->axes; axis++)
            cover[axis] = joined(cover[axis], box[axis]);
        node = (BoxNode *)node->entries[place];
    }
    memcpy(attach(tree, node, item), box, tree->axes * sizeof *box);
    for (; node->count == FULL; node = node->self.parent) split(vault, tree, node);
}

void boxes_remove(BoxTree *tree, Boxed *item) {
    BoxNode *node = item->parent;
    detach(tree, item);
    for (BoxNode *parent; (parent = node->self.parent); node = parent) {
        if (node->count) {
            fit(tree, node);
            continue;
        }
        detach(tree, &node->self);
        vault_drop(node);
    }
    while (!tree->root->is_leaf && tree->root->count == 1) {
        BoxNode *root = tree->root;
        tree->root = (BoxNode *)root->entries[0];
        tree->root->self.parent = NULL;
        vault_drop(root);
    }
}

static void find_below(Vault *vault, const BoxTree *tree, BoxNode *node, const Range *box,
                       BoxedList *found) {
    for (size_t i = 0; i < node->count; i++) {
        if (!boxes_overlap(box_at(tree, node, i), box, tree->axes)) continue;
        if (node->is_leaf)
            *APPEND(vault, found) = node->entries[i];
        else
            find_below(vault, tree, (BoxNode *)node->entries[i], box, found);
    }
}

void boxes_find(Vault *vault, const BoxTree *tree, const Range *box, BoxedList *found) {
    if (tree->root) find_below(vault, tree, tree->root, box, found);
}
