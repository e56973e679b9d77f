/* An R-tree: finds the boxes that overlap a given one without looking at the rest. */
#ifndef HLA_RTI_BOXES_H
#define HLA_RTI_BOXES_H

#include "hla/rti/vault.h"

/* From `lower` up to but not including `upper`. A box is one range for each axis. */
typedef struct Range {
    uint32_t lower;
    uint32_t upper;
} Range;

/* What a tree holds: part of the thing that has the box. */
typedef struct Boxed {
    struct BoxNode *parent; /* NULL while it is in no tree */
} Boxed;

typedef struct BoxTree {
    struct BoxNode *root;
    size_t axes;
} BoxTree;

typedef ARRAY(Boxed *) BoxedList;

static inline bool boxes_overlap(const Range *first, const Range *second, size_t axes) {
    for (size_t axis = 0; axis < axes; axis++) {
        if (first[axis].lower >= second[axis].upper || second[axis].lower >= first[axis].upper)
            return false;
    }
    return true;
}

void boxes_add(Vault *vault, BoxTree *tree, Boxed *item, const Range *box);
void boxes_remove(BoxTree *tree, Boxed *item);

/* Appends to `found`. */
void boxes_find(Vault *vault, const BoxTree *tree, const Range *box, BoxedList *found);

#endif
