/* Finding the functions in a system's derivatives that bound its steps. */
#include "models/dynamics/wiring/system.h"

#include <math.h>

typedef enum Shape { SHAPE_PLAIN, SHAPE_WAVE, SHAPE_FLAT_ENDED } Shape;

static Shape shape_of(const OrrOperation *operation) {
    double (*const flat_ended[])(double) = {exp, exp2, expm1, cosh, tanh, atan, erf, erfc};
    if (operation->opcode != ORR_OP_CALL_UNARY) return SHAPE_PLAIN;
    if (operation->detail.unary == sin || operation->detail.unary == cos) return SHAPE_WAVE;
    for (size_t i = 0; i < sizeof flat_ended / sizeof *flat_ended; i++)
        if (operation->detail.unary == flat_ended[i]) return SHAPE_FLAT_ENDED;
    return SHAPE_PLAIN;
}

/* By term: whether it flows and has such a function in it. */
static bool *find_carriers(const OrrScope *scope, OrrSetup *setup) {
    size_t count = orr_term_count(scope);
    bool *carries = orr_keep(setup, count * sizeof *carries);
    for (OrrTerm term = 1; carries && term < count; term++) {
        OrrOperation operation = orr_term_operation(scope, term);
        if (operation.variation != ORR_FLOWING) continue;
        carries[term] = shape_of(&operation) != SHAPE_PLAIN;
        for (size_t i = 0; i < orr_operand_count(operation.opcode); i++)
            carries[term] |= carries[operation.operands[i]];
    }
    return carries;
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
    bool flows = orr_term_operation(scope, factor).variation == ORR_FLOWING;
    return flows ? use : orr_select(scope, factor, use, never);
}

bool find_paces(System *system, OrrSetup *setup, const OrrTerm *rates, size_t count) {
    OrrScope *scope = system->scope;
    OrrTerm end = (OrrTerm)orr_term_count(scope);
    const bool *carries = find_carriers(scope, setup);
    OrrTerm *uses = orr_keep(setup, end * sizeof *uses); /* true while a rate depends on the term */
    if (!carries || !uses) return false;
    OrrTerm always = orr_number_term(scope, 1);
    for (size_t i = 0; i < count; i++) uses[rates[i]] = always;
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
        Shape shape = shape_of(&operation);
        if (shape == SHAPE_PLAIN) continue;
        Pace pace = {
            orr_select(scope, uses[term], operation.operands[0], orr_number_term(scope, 0)),
            shape == SHAPE_WAVE};
        if (!pace.argument || !APPEND(setup, &system->paces, pace)) return false;
    }
    return true;
}
