/* Programs on doubles: straight code for a machine whose registers are the slots of a frame. */
#ifndef BASE_PROGRAM_H
#define BASE_PROGRAM_H

#include <orrery/terms.h>

/* Beside the operations of formulas. A step of ORR_OP_VARIABLE copies its operand. */
enum { STEP_END = ORR_OP_CONSTANT, STEP_SQUARE_ROOT = ORR_OP_SELECT + 1 };

/* These take an operand from the step before without waiting for it to pass through memory. */
enum {
    STEP_ADD_LAST = STEP_SQUARE_ROOT + 1,
    STEP_SUBTRACT_LAST,
    STEP_MULTIPLY_BY_LAST,
    STEP_ROOT_OF_LAST
};

/* A program is its first step; the others follow, up to one of STEP_END. */
struct OrrProgram {
    uint32_t opcode;
    OrrSlot target;
    OrrSlot left;
    OrrSlot right;
    OrrDetail detail; /* the slot of a third operand */
};

/* The step that works out an operation from operands in these slots. */
OrrProgram program_step(const OrrOperation *operation, const OrrSlot operands[3], OrrSlot target);

/* The same step, to follow one that leaves its result in the slot `last`. */
OrrProgram program_chain(OrrProgram step, OrrSlot last);

#endif
