/* A compiled formula: instructions for a stack machine, in postfix order. Units were checked by the
 * compiler and are gone. There are no jumps, so any operand is a formula of its own, and each
 * comparison is reached on every run. */
#ifndef BASE_BYTECODE_H
#define BASE_BYTECODE_H

#include "base/number.h"

/* Each level of nesting leaves at most two operands waiting. */
enum { MAX_FORMULA_DEPTH = 64, BYTECODE_STACK_SIZE = 2 * MAX_FORMULA_DEPTH + 3 };

typedef enum Opcode {
    OP_CONSTANT,

    OP_NEGATE,
    OP_NOT,
    OP_COMPLEMENT,
    OP_ABS,
    OP_FLOOR,
    OP_CEIL,
    OP_ROUND,
    OP_TRUNC,
    OP_CALL_UNARY,

    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_POWER,
    OP_MIN,
    OP_MAX,
    OP_LESS,
    OP_LESS_OR_EQUAL,
    OP_GREATER,
    OP_GREATER_OR_EQUAL,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_CALL_BINARY,

    OP_SELECT,
} Opcode;

typedef struct Instruction {
    Opcode opcode;
    union {
        Wide constant;
        double (*unary)(double);
        double (*binary)(double, double);
    };
} Instruction;

static inline size_t opcode_operands(Opcode opcode) {
    return opcode == OP_CONSTANT ? 0 : opcode < OP_ADD ? 1 : opcode < OP_SELECT ? 2 : 3;
}

/* NaN or an infinity where the formula has no value. */
Wide bytecode_run(const Instruction *code, size_t length);

#endif
