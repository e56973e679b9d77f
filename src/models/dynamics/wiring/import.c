/* Copying terms into a system's scope, and turning their jumps and kinks into switches. */
#include "models/dynamics/wiring/system.h"

#include <math.h>

typedef struct Copy {
    const System *system; /* for which the terms are valid */
    OrrTerm terms[2];     /* as it is, and locked */
    uint32_t visit;
} Copy;

bool importer_open(Importer *importer, Linker *linker) {
    *importer = (Importer){linker};
    importer->copies = orr_borrow(linker->setup, orr_term_count(linker->scope) * sizeof(Copy));
    return importer->copies != NULL;
}

static bool visit_below(Importer *importer, OrrTerm term, Visitor *visit, void *context) {
    if (importer->copies[term].visit == importer->visit) return true;
    importer->copies[term].visit = importer->visit;
    const OrrOutput *output = variable_of(importer->linker, term);
    if (output) return visit(context, output);
    OrrOperation operation = orr_term_operation(importer->linker->scope, term);
    for (size_t i = 0; i < orr_operand_count(operation.opcode); i++)
        if (!visit_below(importer, operation.operands[i], visit, context)) return false;
    return true;
}

bool visit_variables(Importer *importer, OrrTerm term, Visitor *visit, void *context) {
    importer->visit++;
    return visit_below(importer, term, visit, context);
}

/* Switches */

static OrrTerm add_switch(Importer *importer, Switch added) {
    System *system = importer->system;
    added.lock = orr_declare(system->scope, NULL, 0);
    added.block = importer->block;
    added.name = importer->name;
    if (!added.terms[1]) added.terms[1] = orr_number_term(system->scope, 0);
    if (!APPEND(importer->linker->setup, &system->switches, added)) return 0;
    return orr_variable_term(system->scope, added.lock);
}

OrrTerm import_comparison(Importer *importer, OrrTerm left, OrrTerm right) {
    OrrScope *scope = importer->system->scope;
    if (!term_flows(scope, left) && !term_flows(scope, right))
        return orr_combine(scope, ORR_OP_GREATER, left, right);
    return add_switch(importer, (Switch){SWITCH_ABOVE, .terms = {left, right}});
}

static OrrTerm sign_of(Importer *importer, OrrTerm term) {
    OrrScope *scope = importer->system->scope;
    OrrTerm negative = import_comparison(importer, orr_number_term(scope, 0), term);
    return orr_select(scope, negative, orr_number_term(scope, -1), orr_number_term(scope, 1));
}

/* Unlike sign_of, it is 0 at 0. */
static OrrTerm signum_of(Importer *importer, OrrTerm term) {
    OrrScope *scope = importer->system->scope;
    OrrTerm zero = orr_number_term(scope, 0);
    OrrTerm positive = import_comparison(importer, term, zero);
    return orr_combine(scope, ORR_OP_SUBTRACT, positive, import_comparison(importer, zero, term));
}

/* Whether `left` is above `right`, for a formula that is continuous there. */
static OrrTerm kink_between(Importer *importer, OrrTerm left, OrrTerm right) {
    size_t index = importer->system->switches.count;
    OrrTerm above = import_comparison(importer, left, right);
    if (index < importer->system->switches.count)
        importer->system->switches.items[index].kink = true;
    return above;
}

static OrrTerm magnitude_of(Importer *importer, OrrTerm term) {
    OrrScope *scope = importer->system->scope;
    OrrTerm negative = kink_between(importer, orr_number_term(scope, 0), term);
    return orr_select(scope, negative, orr_combine(scope, ORR_OP_NEGATE, term, 0), term);
}

/* sign * floor(sign * term + offset) */
static OrrTerm round_with(Importer *importer, OrrTerm sign, OrrTerm term, double offset) {
    OrrScope *scope = importer->system->scope;
    term = orr_combine(scope, ORR_OP_MULTIPLY, sign, term);
    term = orr_combine(scope, ORR_OP_ADD, term, orr_number_term(scope, offset));
    term = add_switch(importer, (Switch){SWITCH_FLOOR, .terms = {term}});
    return orr_combine(scope, ORR_OP_MULTIPLY, sign, term);
}

static OrrTerm lock_remainder(Importer *importer, OrrTerm left, OrrTerm right) {
    OrrScope *scope = importer->system->scope;
    OrrTerm ratio = orr_combine(scope, ORR_OP_DIVIDE, left, right);
    OrrTerm whole = round_with(importer, sign_of(importer, ratio), ratio, 0);
    return orr_combine(scope, ORR_OP_SUBTRACT, left,
                       orr_combine(scope, ORR_OP_MULTIPLY, whole, right));
}

/* A flowing value that is used as a truth counts by its sign. */
static OrrTerm lock_truth(Importer *importer, OrrTerm term) {
    if (!term_flows(importer->system->scope, term)) return term;
    return add_switch(importer, (Switch){SWITCH_SIGN, .terms = {term}});
}

/* Of an operation with a flowing operand. */
static __attribute__((noinline)) OrrTerm lock(Importer *importer, OrrOperation operation) {
    OrrScope *scope = importer->system->scope;
    OrrTerm left = operation.operands[0];
    OrrTerm right = operation.operands[1];
    switch (operation.opcode) {
    case ORR_OP_GREATER:
        return import_comparison(importer, left, right);
    case ORR_OP_LESS:
        return import_comparison(importer, right, left);
    case ORR_OP_GREATER_OR_EQUAL:
        return add_switch(importer, (Switch){SWITCH_AT_LEAST, .terms = {left, right}});
    case ORR_OP_LESS_OR_EQUAL:
        return add_switch(importer, (Switch){SWITCH_AT_LEAST, .terms = {right, left}});
    case ORR_OP_EQUAL:
    case ORR_OP_UNEQUAL:
        left = add_switch(importer, (Switch){SWITCH_SIGN, .terms = {left, right}});
        return orr_combine(scope, operation.opcode, left, orr_number_term(scope, 0));
    case ORR_OP_MIN:
        return orr_select(scope, kink_between(importer, left, right), right, left);
    case ORR_OP_MAX:
        return orr_select(scope, kink_between(importer, left, right), left, right);
    case ORR_OP_ABS:
        return magnitude_of(importer, left);
    case ORR_OP_SIGN:
        return signum_of(importer, left);
    case ORR_OP_FLOOR:
        return round_with(importer, orr_number_term(scope, 1), left, 0);
    case ORR_OP_CEIL:
        return round_with(importer, orr_number_term(scope, -1), left, 0);
    case ORR_OP_ROUND:
        return round_with(importer, sign_of(importer, left), left, 0.5);
    case ORR_OP_TRUNC:
        return round_with(importer, sign_of(importer, left), left, 0);
    case ORR_OP_REMAINDER:
        return lock_remainder(importer, left, right);
    case ORR_OP_RANK:
        return add_switch(importer, (Switch){SWITCH_RANK, operation.detail.table, {left}});
    case ORR_OP_CALL_BINARY:
        if (operation.detail.binary != copysign) break;
        left = magnitude_of(importer, left);
        return orr_combine(scope, ORR_OP_MULTIPLY, left, sign_of(importer, right));
    case ORR_OP_AND:
    case ORR_OP_OR:
        operation.operands[1] = lock_truth(importer, right);
        /* fall through */
    case ORR_OP_NOT:
    case ORR_OP_SELECT:
        operation.operands[0] = lock_truth(importer, left);
        break;
    default:
        break;
    }
    return orr_make_term(scope, operation);
}

/* Copies */

static OrrTerm import_variable(Importer *importer, OrrOutput *output) {
    System *system = importer->system;
    if (!output) return orr_variable_term(system->scope, TIME_SLOT);
    if (output->role != ROLE_HELD) return orr_variable_term(system->scope, output->slot);
    Reader reader = {system->index, orr_declare(system->scope, NULL, output->initial.number)};
    if (!APPEND(importer->linker->setup, &output->readers, reader)) return 0;
    return orr_variable_term(system->scope, reader.slot);
}

static OrrTerm import(Importer *importer, OrrTerm term, bool locked) {
    OrrScope *scope = importer->system->scope;
    OrrOperation operation = orr_term_operation(importer->linker->scope, term);
    size_t count = orr_operand_count(operation.opcode);
    locked = locked && count && operation.variation != ORR_STILL;
    Copy *copy = &importer->copies[term];
    if (copy->system != importer->system) *copy = (Copy){importer->system, .visit = copy->visit};
    if (copy->terms[locked]) return copy->terms[locked];
    if (operation.opcode == ORR_OP_VARIABLE)
        return copy->terms[0] = import_variable(importer, variable_of(importer->linker, term));
    bool flowing = false;
    for (size_t i = 0; i < count; i++) {
        operation.operands[i] = import(importer, operation.operands[i], locked);
        if (!operation.operands[i]) return 0;
        flowing |= term_flows(scope, operation.operands[i]);
    }
    copy->terms[locked] =
        locked && flowing ? lock(importer, operation) : orr_make_term(scope, operation);
    return copy->terms[locked];
}

OrrTerm import_term(Importer *importer, OrrTerm term) { return import(importer, term, false); }

OrrTerm import_locked(Importer *importer, OrrTerm term) { return import(importer, term, true); }

/* Bounds */

typedef struct Bounding {
    System *system;
    OrrSetup *setup;
    uint32_t *places;     /* by term: one more than its place among the bounds, or 0 */
    LIST(OrrTerm) stills; /* the terms that the bounds take from the frame */
} Bounding;

static uint32_t add_bound(Bounding *bounding, OrrTerm term) {
    System *system = bounding->system;
    if (bounding->places[term]) return bounding->places[term] - 1;
    Bound bound = orr_term_operation(system->scope, term);
    if (bound.variation != ORR_FLOWING) {
        bound = (Bound){ORR_OP_CONSTANT, .detail.slot = bounding->stills.count};
        (void)APPEND(bounding->setup, &bounding->stills, term);
    }
    if (bound.opcode == ORR_OP_VARIABLE && bound.detail.slot >= FIRST_STATE + system->states.count)
        system->sampled = true;
    for (size_t i = 0; i < orr_operand_count(bound.opcode); i++)
        bound.operands[i] = add_bound(bounding, bound.operands[i]);
    (void)APPEND(bounding->setup, &system->bounds, bound);
    bounding->places[term] = (uint32_t)system->bounds.count;
    return bounding->places[term] - 1;
}

bool compile_switches(System *system, OrrSetup *setup) {
    size_t count = system->switches.count;
    Switch *switches = system->switches.items;
    Bounding bounding = {system, setup,
                         orr_borrow(setup, orr_term_count(system->scope) * sizeof(uint32_t))};
    if (!bounding.places) return false;
    for (size_t i = 0; i < system->paces.count; i++)
        system->paces.items[i].bound = add_bound(&bounding, system->paces.items[i].argument);
    system->pace_bounds = system->bounds.count;
    for (size_t i = 0; i < 2 * count; i++)
        switches[i / 2].bounds[i % 2] = add_bound(&bounding, switches[i / 2].terms[i % 2]);
    system->switch_bounds = system->bounds.count;
    for (size_t i = 0; i < system->paced_rates.count; i++)
        system->paced_rates.items[i].bound =
            add_bound(&bounding, system->paced_rates.items[i].term);
    for (size_t i = 0; i < count; i++) system->jumps |= !switches[i].kink;
    size_t stills = bounding.stills.count;
    for (size_t i = 0; i < 2 * count; i++)
        if (!APPEND(setup, &bounding.stills, switches[i / 2].terms[i % 2])) return false;
    OrrSlot *slots = orr_borrow(setup, bounding.stills.count * sizeof *slots);
    if (!slots) return false;
    memset(slots, 0xff, bounding.stills.count * sizeof *slots);
    system->sides =
        orr_compile_terms(system->scope, bounding.stills.items, slots, bounding.stills.count);
    if (!system->sides) return false;
    for (size_t i = 0; i < 2 * count; i++) switches[i / 2].sides[i % 2] = slots[stills + i];
    for (size_t i = 0; i < system->bounds.count; i++) {
        Bound *bound = &system->bounds.items[i];
        if (bound->opcode == ORR_OP_CONSTANT) bound->detail.slot = slots[bound->detail.slot];
    }
    return true;
}
