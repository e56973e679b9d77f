/* A compiled formula: instructions for a stack machine, in postfix order. Units were checked by the
 * compiler and are gone. There are no jumps, so any operand is a formula of its own, and each
 * comparison is reached on every run. */
#ifndef BASE_BYTECODE_H
#define BASE_BYTECODE_H

#include "base/number.h"

#include <orrery/terms.h>

/* Each level of nesting leaves at most two operands waiting. */
enum { MAX_FORMULA_DEPTH = 64, BYTECODE_STACK_SIZE = 2 * MAX_FORMULA_DEPTH + 3 };

typedef struct Instruction {
    OrrOpcode opcode;
    union {
        Wide constant;
        const char *name; /* of a variable, within the formula's text */
        double (*unary)(double);
        double (*binary)(double, double);
    };
} Instruction;

/* NaN or an infinity where the formula has no value. It must have no variables. */
Wide bytecode_run(const Instruction *code, size_t length);

#endif
