/* Finding the functions in a system's derivatives that bound its steps. */
#include "models/dynamics/wiring/system.h"

#include <math.h>

/* What a term that flows has in it. */
enum { HAS_PACE = 1, HAS_FLAT_END = 2 };

static bool may_be_negative(const OrrScope *scope, OrrTerm term) {
    OrrOperation operation = orr_term_operation(scope, term);
    return operation.opcode != ORR_OP_CONSTANT || operation.detail.number < 0;
}

/* A divisor with an exponential in it spans too many powers of ten to be followed, and the
 * exponential is paced itself. */
static Shape shape_of_divisor(const OrrScope *scope, OrrTerm divisor, const uint8_t *contents) {
    bool paced = term_flows(scope, divisor) && !(contents[divisor] & HAS_FLAT_END);
    return paced ? SHAPE_QUOTIENT : SHAPE_PLAIN;
}

static Shape shape_of(const OrrScope *scope, const OrrOperation *operation,
                      const uint8_t *contents) {
    double (*const flat_ended[])(double) = {exp, exp2, expm1, cosh, tanh, atan, erf, erfc};
    const OrrTerm *operands = operation->operands;
    if (operation->opcode == ORR_OP_DIVIDE) return shape_of_divisor(scope, operands[1], contents);
    if (operation->opcode == ORR_OP_POWER && term_flows(scope, operands[1]))
        return SHAPE_FLAT_ENDED;
    if (operation->opcode == ORR_OP_POWER && may_be_negative(scope, operands[1]))
        return shape_of_divisor(scope, operands[0], contents);
    if (operation->opcode != ORR_OP_CALL_UNARY) return SHAPE_PLAIN;
    if (operation->detail.unary == sin || operation->detail.unary == cos) return SHAPE_WAVE;
    for (size_t i = 0; i < sizeof flat_ended / sizeof *flat_ended; i++)
        if (operation->detail.unary == flat_ended[i]) return SHAPE_FLAT_ENDED;
    return SHAPE_PLAIN;
}

static OrrTerm argument_of(OrrScope *scope, const OrrOperation *operation, Shape shape) {
    const OrrTerm *operands = operation->operands;
    if (operation->opcode == ORR_OP_DIVIDE) return operands[1];
    if (operation->opcode != ORR_OP_POWER || shape == SHAPE_QUOTIENT) return operands[0];
    OrrOperation logarithm = {ORR_OP_CALL_UNARY, {operands[0]}, {.unary = log}};
    return orr_combine(scope, ORR_OP_MULTIPLY, orr_make_term(scope, logarithm), operands[1]);
}

static uint8_t *find_contents(const OrrScope *scope, OrrSetup *setup) {
    size_t count = orr_term_count(scope);
    uint8_t *contents = orr_borrow(setup, count * sizeof *contents);
    for (OrrTerm term = 1; contents && term < count; term++) {
        OrrOperation operation = orr_term_operation(scope, term);
        if (operation.variation != ORR_FLOWING) continue;
        Shape shape = shape_of(scope, &operation, contents);
        if (shape != SHAPE_PLAIN) contents[term] = HAS_PACE;
        if (shape == SHAPE_FLAT_ENDED) contents[term] |= HAS_FLAT_END;
        for (size_t i = 0; i < orr_operand_count(operation.opcode); i++)
            contents[term] |= contents[operation.operands[i]];
    }
    return contents;
}

/* An operand is out of use in the branch not taken, and while a factor that stands still is 0. */
static OrrTerm use_of(OrrScope *scope, const OrrOperation *operation, size_t operand, OrrTerm use) {
    const OrrTerm *operands = operation->operands;
    OrrTerm never = orr_number_term(scope, 0);
    if (operation->opcode == ORR_OP_SELECT)
        return orr_select(scope, operands[0], operand == 1 ? use : never,
                          operand == 1 ? never : use);
    if (operation->opcode != ORR_OP_MULTIPLY) return use;
    OrrTerm factor = operands[!operand];
    return term_flows(scope, factor) ? use : orr_select(scope, factor, use, never);
}

bool find_paces(System *system, OrrSetup *setup, const OrrTerm *rates, size_t count) {
    OrrScope *scope = system->scope;
    OrrTerm end = (OrrTerm)orr_term_count(scope);
    const uint8_t *carries = find_contents(scope, setup);
    OrrTerm *uses =
        orr_borrow(setup, end * sizeof *uses); /* true while a rate depends on the term */
    if (!carries || !uses) return false;
    OrrTerm always = orr_number_term(scope, 1);
    for (size_t i = 0; i < count; i++) uses[rates[i]] = always;
    for (size_t i = 0; i < count && !system->coded.count && !system->delays.count; i++)
        if (carries[rates[i]] && !APPEND(setup, &system->paced_rates, (PacedRate){i, rates[i]}))
            return false;
    for (OrrTerm term = end - 1; term; term--) {
        if (!uses[term] || !carries[term]) continue;
        OrrOperation operation = orr_term_operation(scope, term);
        for (size_t i = 0; i < orr_operand_count(operation.opcode); i++) {
            if (!carries[operation.operands[i]]) continue;
            OrrTerm *known = &uses[operation.operands[i]];
            OrrTerm use = use_of(scope, &operation, i, uses[term]);
            /* One that is shared under several conditions counts as always in use. */
            *known = *known && *known != use ? always : use;
        }
        Shape shape = shape_of(scope, &operation, carries);
        if (shape == SHAPE_PLAIN) continue;
        OrrTerm argument = argument_of(scope, &operation, shape);
        Pace pace = {orr_select(scope, uses[term], argument, orr_number_term(scope, 0)), shape};
        if (!pace.argument || !APPEND(setup, &system->paces, pace)) return false;
    }
    return true;
}
