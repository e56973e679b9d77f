/* Linking an entity's blocks: every formula becomes a term of one scope, in which definitions are
 * put in place of their names. What remains are the time, held outputs and the systems' variables.
 */
#ifndef MODELS_DYNAMICS_WIRING_LINKER_H
#define MODELS_DYNAMICS_WIRING_LINKER_H

#include "models/dynamics/wiring/block.h"

enum { TIME_SLOT = 0, LONGEST_CHAIN = 500 };

struct Linker {
    OrrSetup *setup;
    Wiring *wiring;
    OrrScope *scope;
    OrrOutput **sorted;          /* by the names of their blocks, and then their own */
    LIST(OrrOutput *) variables; /* by slot; NULL for the time */
    LIST(OrrOutput *) chain;     /* of those that are being resolved */
    LIST(const char *) known;    /* the full names, once an error or a unit needs them */
    size_t ranks;
};

/* Fills in the terms of all outputs, signals, rules and peaks. */
bool link_terms(Linker *linker);

/* The output that a term is, or NULL. */
OrrOutput *variable_of(const Linker *linker, OrrTerm term);

/* Sorts the blocks into systems, and compiles each. */
bool form_systems(Linker *linker);

#endif
