/* The graph of a scope's terms, and programs made from it. */
#include "kernel/build/scope.h"

#include "base/fail.h"
#include "base/hash.h"

#include <math.h>
#include <stdlib.h>

/* Terms are walked by recursion. */
enum { TALLEST_TERM = 5000, LARGEST_MULTIPLIED_POWER = 8 };

static bool is_same(const OrrOperation *first, const OrrOperation *second) {
    return first->opcode == second->opcode && first->detail.slot == second->detail.slot &&
           memcmp(first->operands, second->operands, sizeof first->operands) == 0;
}

static OrrTerm *find_entry(const OrrScope *scope, const OrrOperation *operation) {
    const OrrTerm *operands = operation->operands;
    uint64_t packed = (uint64_t)operands[0] << 40 ^ (uint64_t)operands[1] << 16 ^ operands[2] << 6;
    uint64_t hash = hash_word((packed ^ operation->opcode) + 3 * operation->detail.slot);
    for (;; hash++) {
        OrrTerm *entry = &scope->table[hash & (scope->table_size - 1)];
        if (!*entry || is_same(&scope->terms.items[*entry].operation, operation)) return entry;
    }
}

static bool make_room(OrrScope *scope) {
    if (2 * scope->terms.count < scope->table_size) return true;
    size_t size = scope->table_size ? 4 * scope->table_size : 128;
    OrrTerm *table = region_allocate(&scope->setup->builder->scratch, size * sizeof *table);
    if (!table || !ARRAY_RESERVE(&scope->terms, size / 2 - scope->terms.count)) return false;
    if (!scope->terms.count) scope->terms.items[scope->terms.count++] = (Term){0};
    scope->table = table;
    scope->table_size = size;
    for (OrrTerm term = 1; term < scope->terms.count; term++)
        *find_entry(scope, &scope->terms.items[term].operation) = term;
    return true;
}

/* Whether the result follows that operand continuously. */
static bool follows(OrrOpcode opcode, size_t operand) {
    if (opcode == ORR_OP_SELECT) return operand > 0;
    return opcode == ORR_OP_NEGATE || opcode == ORR_OP_ABS || opcode == ORR_OP_CALL_BINARY ||
           (opcode >= ORR_OP_CALL_UNARY && opcode <= ORR_OP_MAX);
}

static OrrTerm intern(OrrScope *scope, OrrOperation operation) {
    if (!make_room(scope)) return fail_memory(&scope->setup->builder->error);
    OrrTerm *entry = find_entry(scope, &operation);
    if (*entry) return *entry;
    Term term = {operation, operation.opcode == ORR_OP_VARIABLE ? (OrrSlot)operation.detail.slot
                                                                : ORR_NO_SLOT};
    if (operation.opcode != ORR_OP_VARIABLE) term.operation.variation = ORR_STILL;
    for (size_t i = 0; i < orr_operand_count(operation.opcode); i++) {
        const Term *operand = &scope->terms.items[operation.operands[i]];
        OrrVariation variation = operand->operation.variation;
        if (variation == ORR_FLOWING && !follows(operation.opcode, i)) variation = ORR_STEPPING;
        if (variation > term.operation.variation) term.operation.variation = variation;
        if (operand->height >= term.height) term.height = operand->height + 1;
    }
    if (term.height > TALLEST_TERM)
        return orr_reject(scope->setup, NULL,
                          "a formula chains more than %d operations; group them with brackets",
                          TALLEST_TERM);
    *entry = (OrrTerm)scope->terms.count++;
    scope->terms.items[*entry] = term;
    return *entry;
}

OrrTerm orr_number_term(OrrScope *scope, double value) {
    return orr_make_term(scope, (OrrOperation){ORR_OP_CONSTANT, .detail.number = value});
}

OrrTerm orr_variable_term(OrrScope *scope, OrrSlot slot) {
    if (!scope || slot >= scope->frame.count) return 0;
    return orr_make_term(scope, (OrrOperation){ORR_OP_VARIABLE, .detail.slot = slot});
}

OrrSlot orr_declare_moving(OrrScope *scope) {
    OrrSlot slot = orr_declare(scope, NULL, 0);
    orr_make_term(scope,
                  (OrrOperation){ORR_OP_VARIABLE, .detail.slot = slot, .variation = ORR_FLOWING});
    return slot;
}

/* NaN unless it is a constant. */
static double number_of(const OrrScope *scope, OrrTerm term) {
    const OrrOperation *operation = &scope->terms.items[term].operation;
    return term && operation->opcode == ORR_OP_CONSTANT ? operation->detail.number : NAN;
}

static OrrTerm fold(OrrScope *scope, const OrrOperation *operation) {
    double frame[4] = {0};
    for (size_t i = 0; i < orr_operand_count(operation->opcode); i++) {
        const OrrOperation *operand = &scope->terms.items[operation->operands[i]].operation;
        if (operand->opcode != ORR_OP_CONSTANT) return 0;
        frame[i] = operand->detail.number;
    }
    OrrProgram steps[2] = {program_step(operation, (OrrSlot[]){0, 1, 2}, 3)};
    orr_evaluate(steps, frame);
    return orr_number_term(scope, frame[3]);
}

static OrrTerm multiply_out(OrrScope *scope, OrrTerm base, int power) {
    if (power == 1) return base;
    OrrTerm half = multiply_out(scope, base, power / 2);
    OrrTerm square = orr_combine(scope, ORR_OP_MULTIPLY, half, half);
    return power % 2 ? orr_combine(scope, ORR_OP_MULTIPLY, square, base) : square;
}

/* A simpler term of the same value, or 0. */
static OrrTerm simplify(OrrScope *scope, const OrrOperation *operation) {
    const OrrTerm *operands = operation->operands;
    double left = number_of(scope, operands[0]);
    double right = number_of(scope, operands[1]);
    switch (operation->opcode) {
    case ORR_OP_ADD:
        return left == 0 ? operands[1] : right == 0 ? operands[0] : 0;
    case ORR_OP_SUBTRACT:
        return right == 0 ? operands[0] : 0;
    case ORR_OP_MULTIPLY:
        return left == 1 ? operands[1] : right == 1 ? operands[0] : 0;
    case ORR_OP_DIVIDE:
        return right == 1 ? operands[0] : 0;
    case ORR_OP_POWER:
        if (!(right >= 1 && right <= LARGEST_MULTIPLIED_POWER) || right != floor(right)) return 0;
        return multiply_out(scope, operands[0], (int)right);
    case ORR_OP_SELECT:
        if (operands[1] == operands[2]) return operands[1];
        return isnan(left) ? 0 : operands[left != 0 ? 1 : 2];
    default:
        return 0;
    }
}

OrrTerm orr_make_term(OrrScope *scope, OrrOperation operation) {
    if (!scope_is_usable(scope)) return 0;
    size_t count = orr_operand_count(operation.opcode);
    for (size_t i = 0; i < 3; i++) {
        if (i >= count) operation.operands[i] = 0;
        if (i < count && (!operation.operands[i] || operation.operands[i] >= scope->terms.count))
            return 0;
    }
    OrrTerm simpler = count ? fold(scope, &operation) : 0;
    if (count && !simpler) simpler = simplify(scope, &operation);
    return simpler ? simpler : intern(scope, operation);
}

OrrOperation orr_term_operation(const OrrScope *scope, OrrTerm term) {
    return scope && term < scope->terms.count ? scope->terms.items[term].operation
                                              : (OrrOperation){0};
}

size_t orr_term_count(const OrrScope *scope) { return scope ? scope->terms.count : 0; }

/* Programs */

static bool add_step(OrrScope *scope, OrrProgram step) {
    size_t count = scope->steps.count;
    if (count) step = program_chain(step, scope->steps.items[count - 1].target);
    return ARRAY_PUSH(&scope->steps, step) || fail_memory(&scope->setup->builder->error);
}

static bool add_copy(OrrScope *scope, OrrSlot from, OrrSlot to) {
    return add_step(scope, (OrrProgram){ORR_OP_VARIABLE, to, from});
}

/* Returns the term's slot. */
static OrrSlot work_out(OrrScope *scope, OrrTerm index) {
    Term *term = &scope->terms.items[index];
    const OrrOperation *operation = &term->operation;
    if (term->slot == ORR_NO_SLOT)
        term->slot = scope_add_slot(
            scope, operation->opcode == ORR_OP_CONSTANT ? operation->detail.number : 0);
    size_t count = orr_operand_count(operation->opcode);
    if (!count || term->visit == scope->visit) return term->slot;
    term->visit = scope->visit;
    OrrSlot operands[3] = {0};
    for (size_t i = 0; i < count; i++) operands[i] = work_out(scope, operation->operands[i]);
    add_step(scope, program_step(operation, operands, term->slot));
    return term->slot;
}

const OrrProgram *orr_compile_terms(OrrScope *scope, const OrrTerm *terms, OrrSlot *slots,
                                    size_t count) {
    if (!scope_is_usable(scope)) return NULL;
    OrrBuilder *builder = scope->setup->builder;
    OrrSlot *sources = region_allocate(&builder->scratch, (count + 1) * sizeof *sources);
    if (!sources) fail_memory(&builder->error);
    scope->steps.count = 0;
    scope->visit++;
    for (size_t i = 0; sources && i < count; i++) {
        if (!terms[i] || terms[i] >= scope->terms.count) return NULL;
        sources[i] = work_out(scope, terms[i]);
        if (slots[i] == ORR_NO_SLOT) slots[i] = sources[i];
        if (slots[i] == sources[i] ||
            scope->terms.items[terms[i]].operation.opcode != ORR_OP_VARIABLE)
            continue;
        /* An earlier store may replace the variable. */
        OrrSlot saved = scope_add_slot(scope, 0);
        add_copy(scope, sources[i], saved);
        sources[i] = saved;
    }
    for (size_t i = 0; sources && i < count; i++)
        if (slots[i] != sources[i]) add_copy(scope, sources[i], slots[i]);
    if (!add_step(scope, (OrrProgram){STEP_END}) || !scope_is_usable(scope)) return NULL;
    size_t size = scope->steps.count * sizeof(OrrProgram);
    OrrProgram *program = orr_keep(scope->setup, size);
    return program ? memcpy(program, scope->steps.items, size) : NULL;
}
