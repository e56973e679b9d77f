/* What the observer and the player share as visitors of anybody's federation. */
#ifndef LINK_RECORDER_VISITOR_H
#define LINK_RECORDER_VISITOR_H

#include "base/numbered.h"
#include "hla/fom/model.h"

#include <orrery/hla.h>

/* The RTI's handles for one tree of a model, as far as they have been looked up. */
typedef struct Handbook {
    ARRAY(OrrHlaHandle) classes; /* by the model's handles; 0 where unknown */
    ARRAY(OrrHlaHandle) members;
    Numbered class_numbers;
    Numbered member_numbers;
    ARRAY(OrrHlaHandle) set;
} Handbook;

/* Looks up a class of either tree with all its members, unless that has been done. `members`
 * then has them until the next call. */
bool handbook_learn(Handbook *book, OrrHla *hla, const Fom *fom, const FomTree *tree,
                    uint32_t class, OrrHlaSet *members, OrrError *error);

/* The model's handles for the RTI's; 0 if unknown. */
uint32_t handbook_class(const Handbook *book, OrrHlaHandle class);
uint32_t handbook_member(const Handbook *book, uint32_t class, OrrHlaHandle member);

void handbook_free(Handbook *book);

typedef struct LatestValue {
    uint32_t member;
    size_t size;
    void *data;
} LatestValue;

/* The last value of each attribute of an object. It starts zeroed. */
typedef ARRAY(LatestValue) Latest;

/* NULL if it has had none. */
LatestValue *latest_find(const Latest *latest, uint32_t member);

/* False if there is no memory. */
bool latest_put(Latest *latest, uint32_t member, OrrBytes bytes);
void latest_free(Latest *latest);

/* A visitor has no state to save and nothing to prepare, so it keeps nobody waiting: this answers a
 * synchronization point, a save or a restore at once, and ignores other callbacks. */
void visitor_oblige(OrrHla *hla, const OrrHlaCallback *callback);

/* Whether the last failure has put an end to the visitor's membership. Others are of no account to
 * it: an object has just gone, or a save is under way. */
bool visitor_is_out(const OrrHla *hla);

static inline bool visitor_fail(const OrrHla *hla, OrrError *error) {
    *error = *orr_hla_error(hla);
    return false;
}

#endif
