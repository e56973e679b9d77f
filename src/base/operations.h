/* The operators and functions of formulas, and what each does to units. */
#ifndef BASE_OPERATIONS_H
#define BASE_OPERATIONS_H

#include "base/bytecode.h"
#include "base/suggest.h"

typedef enum UnitRule {
    UNITS_PLAIN,    /* plain numbers in and out */
    UNITS_ANGLE,    /* an angle or a plain number in, a plain number out */
    UNITS_KEPT,     /* one dimension in, the same out */
    UNITS_COMPARED, /* one dimension in, a plain number out */
    UNITS_PRODUCT,
    UNITS_QUOTIENT,
    UNITS_POWER,
    UNITS_SQUARE_ROOT,
    UNITS_CUBE_ROOT,
    UNITS_SELECTED, /* a plain condition, and one dimension for both branches */
} UnitRule;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order in which tables read best */
typedef struct Operation {
    const char *name;
    UnitRule rule;
    Instruction instruction;
    int precedence; /* of an infix operator: the higher binds more tightly */
} Operation;

extern const Operation operation_select;
extern const Operation operation_power;
extern const Operation operation_multiply;

/* The operator that a text starts with, or NULL. */
const Operation *operation_find_prefix(const char *text);
const Operation *operation_find_infix(const char *text);

/* NULL if there is no function of the wanted name; the suggestion then has the nearest. */
const Operation *operation_find_function(Suggestion *suggestion);

#endif
