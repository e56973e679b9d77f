/* Formulas as graphs of terms, for types that build equations or look into them, as a solver does
 * to find the switching function of each comparison. Most types need only formula.h. */
#ifndef ORRERY_TERMS_H
#define ORRERY_TERMS_H

#include <orrery/formula.h>

typedef enum OrrOpcode {
    ORR_OP_CONSTANT,
    ORR_OP_VARIABLE,

    ORR_OP_NEGATE,
    ORR_OP_NOT,
    ORR_OP_COMPLEMENT,
    ORR_OP_ABS,
    ORR_OP_SIGN,
    ORR_OP_FLOOR,
    ORR_OP_CEIL,
    ORR_OP_ROUND,
    ORR_OP_TRUNC,
    ORR_OP_RANK, /* how many numbers of a rising table are not above the operand */
    ORR_OP_PICK, /* a table's number at that position, or else at the nearest */
    ORR_OP_CALL_UNARY,

    ORR_OP_ADD,
    ORR_OP_SUBTRACT,
    ORR_OP_MULTIPLY,
    ORR_OP_DIVIDE,
    ORR_OP_REMAINDER,
    ORR_OP_POWER,
    ORR_OP_MIN,
    ORR_OP_MAX,
    ORR_OP_LESS,
    ORR_OP_LESS_OR_EQUAL,
    ORR_OP_GREATER,
    ORR_OP_GREATER_OR_EQUAL,
    ORR_OP_EQUAL,
    ORR_OP_UNEQUAL,
    ORR_OP_AND,
    ORR_OP_OR,
    ORR_OP_BIT_AND,
    ORR_OP_BIT_OR,
    ORR_OP_SHIFT_LEFT,
    ORR_OP_SHIFT_RIGHT,
    ORR_OP_CALL_BINARY,

    ORR_OP_SELECT,
} OrrOpcode;

static inline size_t orr_operand_count(OrrOpcode opcode) {
    return opcode < ORR_OP_NEGATE ? 0 : opcode < ORR_OP_ADD ? 1 : opcode < ORR_OP_SELECT ? 2 : 3;
}

/* How a term changes while the moving variables do. */
typedef enum OrrVariation {
    ORR_STILL,
    ORR_STEPPING, /* only by jumps, as a comparison of moving values does */
    ORR_FLOWING,
} OrrVariation;

typedef ORR_LIST_OF(double) OrrNumbers;

ORR_API size_t orr_rank(const OrrNumbers *table, double value);

typedef union OrrDetail {
    double number;
    uint64_t slot;
    double (*unary)(double); /* a function of math.h */
    double (*binary)(double, double);
    const OrrNumbers *table; /* not empty; it lives as long as the model */
} OrrDetail;

typedef struct OrrOperation {
    OrrOpcode opcode;
    OrrTerm operands[3];
    OrrDetail detail;
    OrrVariation variation; /* filled in by orr_make_term */
} OrrOperation;

/* Constants are folded and idle operations dropped, so the term may be another operation than this.
 * An operand of 0 gives 0. A term is greater than its operands, and less than orr_term_count. */
ORR_API OrrTerm orr_make_term(OrrScope *scope, OrrOperation operation);
ORR_API OrrOperation orr_term_operation(const OrrScope *scope, OrrTerm term);
ORR_API size_t orr_term_count(const OrrScope *scope);

static inline OrrTerm orr_combine(OrrScope *scope, OrrOpcode opcode, OrrTerm left, OrrTerm right) {
    return orr_make_term(scope, (OrrOperation){.opcode = opcode, .operands = {left, right}});
}

static inline OrrTerm orr_select(OrrScope *scope, OrrTerm condition, OrrTerm yes, OrrTerm no) {
    return orr_make_term(scope,
                         (OrrOperation){.opcode = ORR_OP_SELECT, .operands = {condition, yes, no}});
}

/* A variable without a name that changes continuously. Slots are given out in order, from 0. */
ORR_API OrrSlot orr_declare_moving(OrrScope *scope);

/* 0, with the error set, for a bad formula. `resolver` may be NULL. */
ORR_API OrrTerm orr_parse_formula(OrrScope *scope, const OrrFormula *formula,
                                  const OrrResolver *resolver);

/* The same for one name that stands in that formula. */
ORR_API OrrTerm orr_resolve_name(OrrScope *scope, const char *name, const OrrFormula *formula,
                                 const OrrResolver *resolver);

/* A program that works out all the terms, and then stores each in its slot. A slot of ORR_NO_SLOT
 * is replaced with the place where the program leaves that term anyway. */
ORR_API const OrrProgram *orr_compile_terms(OrrScope *scope, const OrrTerm *terms, OrrSlot *slots,
                                            size_t count);

/* A frame in the model's memory, for evaluating while the model is built; or NULL. */
ORR_API double *orr_keep_frame(const OrrScope *scope);

ORR_API OrrSetup *orr_scope_setup(const OrrScope *scope);

/* The names that a scope has, in the order in which they were added; NULL after the last. */
ORR_API const char *orr_scope_name(const OrrScope *scope, size_t index);

#endif
