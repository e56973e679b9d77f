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

/* Tells the names of variables from units that are spelt alike, such as the m of `1 / m`. */
typedef struct Vocabulary {
    bool (*has)(const void *context, const char *name);
    const void *context;
} Vocabulary;

/* The same for a formula on plain numbers, in which any other name is a variable and a quantity is
 * its number in SI units. */
bool formula_compile_plain(const OrrValue *source, const Parameters *parameters,
                           const Vocabulary *vocabulary, Formula *formula, OrrError *error);

/* Passes a variable's name: words joined by dots. */
const char *skip_variable(const char *text);

#endif
