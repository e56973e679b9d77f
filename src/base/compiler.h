/* The compiler from a formula's text to bytecode. It checks the units. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include "base/array.h"
#include "base/bytecode.h"
#include "base/formula.h"

typedef struct Formula {
    ARRAY(Instruction) code;
    Dimension dimension;
} Formula;

/* Compiles a text value; parameters become constants. The caller frees `formula->code.items`,
 * whether it succeeds or not. */
bool formula_compile(const OrrValue *source, const Parameters *parameters, Formula *formula,
                     OrrError *error);

#endif
