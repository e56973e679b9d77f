/* A scope of run-time formulas. Only `frame` outlives the builder. */
#ifndef KERNEL_BUILD_SCOPE_H
#define KERNEL_BUILD_SCOPE_H

#include "base/program.h"
#include "kernel/build/builder.h"

typedef struct Term {
    OrrOperation operation;
    OrrSlot slot;    /* where programs leave it, once one does */
    uint32_t height; /* of the tree below it */
    uint32_t visit;  /* the last program that worked it out */
    OrrTerm meaning; /* of a variable: what orr_compile has assigned to it so far, or 0 */
} Term;

typedef struct Name {
    const char *text;
    OrrTerm term;
} Name;

struct OrrScope {
    OrrSetup *setup;
    ARRAY(double) frame; /* the initial values */
    ARRAY(Term) terms;
    OrrTerm *table; /* the terms by their hashes */
    size_t table_size;
    ARRAY(Name) names;
    Map positions; /* of the names */
    ARRAY(OrrProgram) steps;
    uint32_t visit;
    OrrScope *next; /* of the same builder */
};

static inline bool scope_is_usable(const OrrScope *scope) {
    return scope && scope->setup->builder->error.kind == ORR_ERROR_NONE;
}

/* ORR_NO_SLOT if there is no memory. */
OrrSlot scope_add_slot(OrrScope *scope, double initial);

#endif
