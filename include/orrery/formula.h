/* Formulas that a component works out while it runs, on plain doubles. They have the grammar of
 * every other formula; $parameters are constants, and `6 ms` is the SI number 0.006.
 *
 * A scope holds named variables. A program assigns formulas to them, and runs on a frame: an array
 * with a slot for each variable, followed by the programs' own constants and scratch.
 *
 *     prepare:  self->scope = orr_open_scope(setup);
 *               self->error = orr_declare(self->scope, "e", 0);
 *               self->force = orr_declare(self->scope, "u", 0);
 *               OrrAssignment step = {self->force, &self->law};      an OrrFormula field
 *               self->program = orr_compile(self->scope, &step, 1, NULL);
 *     start:    self->frame = orr_new_frame(sim, self->scope);
 *     later:    self->frame[self->error] = ...;
 *               orr_evaluate(self->program, self->frame);
 *
 * For formulas that also name other components' outputs, see orr_compile_script in signal.h. */
#ifndef ORRERY_FORMULA_H
#define ORRERY_FORMULA_H

#include <orrery/setup.h>

typedef struct OrrScope OrrScope;
typedef struct OrrProgram OrrProgram;

/* A variable's position in a frame. */
typedef uint32_t OrrSlot;

#define ORR_NO_SLOT UINT32_MAX

/* Scopes and programs belong to the model. Add to a scope only in the `prepare` or `review` call
 * that opened it. Once a call has failed, the model's error is set and later calls do nothing, also
 * on a NULL scope, so it is enough to check the programs. */
ORR_API OrrScope *orr_open_scope(OrrSetup *setup);

/* The slot of that name, which is added with its initial value if it is new. The name is copied and
 * may have dots; NULL adds a variable that no formula can name. */
ORR_API OrrSlot orr_declare(OrrScope *scope, const char *name, double initial);
ORR_API OrrSlot orr_find_variable(const OrrScope *scope, const char *name);

/* Gives a name to a number, which is folded into the formulas that use it. */
ORR_API void orr_define(OrrScope *scope, const char *name, double value);

/* Refuses a name, such as a map's key, that a formula could not spell. */
ORR_API bool orr_check_variable_name(OrrSetup *setup, OrrSpot spot, const char *name);

/* A value within a scope: a number, a variable or an operation on other terms. 0 is none. Equal
 * terms are the same term, so what formulas share is worked out once. */
typedef uint32_t OrrTerm;

ORR_API OrrTerm orr_number_term(OrrScope *scope, double value);
ORR_API OrrTerm orr_variable_term(OrrScope *scope, OrrSlot slot);

/* Gives meaning to the names that a scope lacks. `resolve` returns 0 for a name that it does not
 * know either, or after it has refused the model. `known` lists names for "did you mean", and
 * returns NULL after the last; it may be NULL. */
typedef struct OrrResolver {
    OrrTerm (*resolve)(void *context, const char *name, const OrrFormula *formula);
    const char *(*known)(void *context, size_t index);
    void *context;
} OrrResolver;

/* `formula` points to where the builder put the field, which is how an error finds its place. */
typedef struct OrrAssignment {
    OrrSlot target;
    const OrrFormula *formula;
} OrrAssignment;

/* Each assignment reads what those before it left. NULL, with the error set, for a bad formula.
 * `resolver` may be NULL. */
ORR_API const OrrProgram *orr_compile(OrrScope *scope, const OrrAssignment *assignments,
                                      size_t count, const OrrResolver *resolver);

/* A frame in the entity's arena, with every variable at its initial value. It serves all programs
 * of the scope. */
ORR_API double *orr_new_frame(OrrContext *sim, const OrrScope *scope);

/* Comparisons give 1 or 0. A division by zero gives an infinity or NaN, as in C. */
ORR_API void orr_evaluate(const OrrProgram *program, double *frame);

#endif
