#include "base/operations.h"

#include <math.h>
#include <string.h>

const Operation operation_select = {"?:", UNITS_SELECTED, {ORR_OP_SELECT}};
const Operation operation_power = {"^", UNITS_POWER, {ORR_OP_POWER}};
const Operation operation_multiply = {"*", UNITS_PRODUCT, {ORR_OP_MULTIPLY}};

static const Operation prefixes[] = {
    {"-", UNITS_KEPT, {ORR_OP_NEGATE}},
    {"\u2212", UNITS_KEPT, {ORR_OP_NEGATE}},
    {"!", UNITS_PLAIN, {ORR_OP_NOT}},
    {"~", UNITS_PLAIN, {ORR_OP_COMPLEMENT}},
    {0},
};

/* An operator comes before any that it starts with. */
static const Operation infixes[] = {
    {"||", UNITS_PLAIN, {ORR_OP_OR}, 1},
    {"&&", UNITS_PLAIN, {ORR_OP_AND}, 2},
    {"|", UNITS_PLAIN, {ORR_OP_BIT_OR}, 3},
    {"&", UNITS_PLAIN, {ORR_OP_BIT_AND}, 4},
    {"==", UNITS_COMPARED, {ORR_OP_EQUAL}, 5},
    {"!=", UNITS_COMPARED, {ORR_OP_UNEQUAL}, 5},
    {"<<", UNITS_PLAIN, {ORR_OP_SHIFT_LEFT}, 7},
    {">>", UNITS_PLAIN, {ORR_OP_SHIFT_RIGHT}, 7},
    {"<=", UNITS_COMPARED, {ORR_OP_LESS_OR_EQUAL}, 6},
    {">=", UNITS_COMPARED, {ORR_OP_GREATER_OR_EQUAL}, 6},
    {"<", UNITS_COMPARED, {ORR_OP_LESS}, 6},
    {">", UNITS_COMPARED, {ORR_OP_GREATER}, 6},
    {"+", UNITS_KEPT, {ORR_OP_ADD}, 8},
    {"-", UNITS_KEPT, {ORR_OP_SUBTRACT}, 8},
    {"*", UNITS_PRODUCT, {ORR_OP_MULTIPLY}, 9},
    {"/", UNITS_QUOTIENT, {ORR_OP_DIVIDE}, 9},
    {"%", UNITS_KEPT, {ORR_OP_REMAINDER}, 9},
    {0},
};

/* clang-format off */
#define UNARY(function, rule) {#function, rule, {ORR_OP_CALL_UNARY, .unary = function}}
#define BINARY(function, rule) {#function, rule, {ORR_OP_CALL_BINARY, .binary = function}}
/* clang-format on */

/* Rounding takes plain numbers only: a rounded time would depend on the unit it was written in. */
static const Operation functions[] = {
    {"min", UNITS_KEPT, {ORR_OP_MIN}},
    {"max", UNITS_KEPT, {ORR_OP_MAX}},
    {"abs", UNITS_KEPT, {ORR_OP_ABS}},
    {"sign", UNITS_COMPARED, {ORR_OP_SIGN}},
    {"floor", UNITS_PLAIN, {ORR_OP_FLOOR}},
    {"ceil", UNITS_PLAIN, {ORR_OP_CEIL}},
    {"round", UNITS_PLAIN, {ORR_OP_ROUND}},
    {"trunc", UNITS_PLAIN, {ORR_OP_TRUNC}},
    {"pow", UNITS_POWER, {ORR_OP_POWER}},
    UNARY(sqrt, UNITS_SQUARE_ROOT),
    UNARY(cbrt, UNITS_CUBE_ROOT),
    UNARY(exp, UNITS_PLAIN),
    UNARY(log, UNITS_PLAIN),
    UNARY(sin, UNITS_ANGLE),
    UNARY(cos, UNITS_ANGLE),
    UNARY(tan, UNITS_ANGLE),
    UNARY(asin, UNITS_PLAIN),
    UNARY(acos, UNITS_PLAIN),
    UNARY(atan, UNITS_PLAIN),
    BINARY(atan2, UNITS_COMPARED),
    BINARY(hypot, UNITS_KEPT),
    BINARY(copysign, UNITS_KEPT),
    UNARY(exp2, UNITS_PLAIN),
    UNARY(expm1, UNITS_PLAIN),
    UNARY(log2, UNITS_PLAIN),
    UNARY(log10, UNITS_PLAIN),
    UNARY(log1p, UNITS_PLAIN),
    UNARY(sinh, UNITS_PLAIN),
    UNARY(cosh, UNITS_PLAIN),
    UNARY(tanh, UNITS_PLAIN),
    UNARY(asinh, UNITS_PLAIN),
    UNARY(acosh, UNITS_PLAIN),
    UNARY(atanh, UNITS_PLAIN),
    UNARY(erf, UNITS_PLAIN),
    UNARY(erfc, UNITS_PLAIN),
    UNARY(tgamma, UNITS_PLAIN),
    {"fmin", UNITS_KEPT, {ORR_OP_MIN}},
    {"fmax", UNITS_KEPT, {ORR_OP_MAX}},
    {"fabs", UNITS_KEPT, {ORR_OP_ABS}},
    {"fmod", UNITS_KEPT, {ORR_OP_REMAINDER}},
    {0},
};

static const Operation *find_operator(const Operation *table, const char *text) {
    for (; *text && table->name; table++)
        if (*text == *table->name && strncmp(text, table->name, strlen(table->name)) == 0)
            return table;
    return NULL;
}

const Operation *operation_find_prefix(const char *text) { return find_operator(prefixes, text); }

const Operation *operation_find_infix(const char *text) { return find_operator(infixes, text); }

const Operation *operation_find_function(Suggestion *suggestion) {
    for (const Operation *function = functions; function->name; function++)
        if (strcmp(function->name, suggestion->wanted) == 0) return function;
    for (const Operation *function = functions; function->name; function++)
        suggestion_offer(suggestion, function->name);
    return NULL;
}
