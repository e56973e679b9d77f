/* Finding the matrices of a linear system, and its transitions over powers of two. */
#include "models/dynamics/solver/exponential.h"

#include <math.h>

/* Past these, a stepping solver is the better one. Terms that share parts can take many visits. */
enum { WIDEST = 160, MOST_VISITS = 1 << 20, SERIES_TERMS = 10 };

typedef struct Analysis {
    Linker *linker;
    size_t states;
    size_t visits;
    LIST(OrrTerm) inputs; /* the still terms that drive it */
    double *row;          /* NULL while those are being collected */
} Analysis;

static bool add_input(Analysis *analysis, OrrTerm term, double factor) {
    size_t column = 0;
    while (column < analysis->inputs.count && analysis->inputs.items[column] != term) column++;
    if (analysis->row) analysis->row[analysis->states + column] += factor;
    return column < analysis->inputs.count ||
           (analysis->states + column < WIDEST &&
            APPEND(analysis->linker->setup, &analysis->inputs, term));
}

/* Adds factor * term to the row; false if that is not linear with constant coefficients. */
static bool spread(Analysis *analysis, OrrTerm term, double factor) {
    OrrScope *scope = analysis->linker->scope;
    OrrOperation operation = orr_term_operation(scope, term);
    if (++analysis->visits > MOST_VISITS || !isfinite(factor)) return false;
    if (operation.opcode == ORR_OP_CONSTANT)
        return operation.detail.number == 0 ||
               add_input(analysis, orr_number_term(scope, 1), factor * operation.detail.number);
    const OrrTerm *operands = operation.operands;
    OrrOperation left = orr_term_operation(scope, operands[0]);
    OrrOperation right = orr_term_operation(scope, operands[1]);
    bool scales = operation.opcode == ORR_OP_MULTIPLY;
    if (scales && left.opcode == ORR_OP_CONSTANT)
        return spread(analysis, operands[1], factor * left.detail.number);
    if ((scales || operation.opcode == ORR_OP_DIVIDE) && right.opcode == ORR_OP_CONSTANT)
        return spread(analysis, operands[0],
                      scales ? factor * right.detail.number : factor / right.detail.number);
    if (operation.variation == ORR_STILL) return add_input(analysis, term, factor);
    if (operation.opcode == ORR_OP_NEGATE) return spread(analysis, operands[0], -factor);
    if (operation.opcode == ORR_OP_ADD || operation.opcode == ORR_OP_SUBTRACT)
        return spread(analysis, operands[0], factor) &&
               spread(analysis, operands[1], operation.opcode == ORR_OP_ADD ? factor : -factor);
    const OrrOutput *state = variable_of(analysis->linker, term);
    if (!state || state->integral) return false;
    if (analysis->row) analysis->row[state->slot - FIRST_STATE] += factor;
    return true;
}

/* A row for each state's derivative, and for what each integral squares. */
static bool spread_rows(Analysis *analysis, const System *system, double *rows, size_t width) {
    analysis->visits = 0;
    for (size_t i = 0; i < system->states.count; i++) {
        OrrTerm term = system->states.items[i]->value_term;
        OrrOperation square = orr_term_operation(analysis->linker->scope, term);
        if (i >= analysis->states) {
            if (square.opcode != ORR_OP_MULTIPLY || square.operands[0] != square.operands[1])
                return false;
            term = square.operands[0];
        }
        analysis->row = rows ? rows + i * width : NULL;
        if (!spread(analysis, term, 1)) return false;
    }
    return true;
}

/* product += left * right, where `left` has `rows` rows of `inner` numbers, `across` apart within
 * a row and `down` apart between rows. */
static void add_product(double *product, const double *left, size_t down, size_t across,
                        const double *right, size_t rows, size_t inner, size_t width) {
    for (size_t i = 0; i < rows; i++) {
        for (size_t k = 0; k < inner; k++) {
            double factor = left[i * down + k * across];
            if (factor == 0) continue;
            for (size_t j = 0; j < width; j++)
                product[i * width + j] += factor * right[k * width + j];
        }
    }
}

void chain_transitions(const Exponential *plan, const double *first, const double *second,
                       double *both, double *scratch) {
    size_t states = plan->states;
    size_t width = plan->width;
    size_t area = width * width;
    for (size_t i = 0; i < states * width; i++) both[i] = first[i] + second[i];
    add_product(both, second, width, 1, first, states, states, width);
    for (size_t at = states * width; at < plan->size; at += area) {
        memcpy(scratch, second + at, area * sizeof *scratch);
        add_product(scratch, second + at, width, 1, first, width, states, width);
        for (size_t i = 0; i < area; i++) both[at + i] = first[at + i] + scratch[i];
        add_product(both + at, first, 1, width, scratch, width, states, width);
    }
}

/* With c_k = c (A h)^k / k!, the integral of (c exp(A s) z)^2 has Q = h sum c_i' c_j / (i + j + 1).
 */
static void integrate_square(const Exponential *plan, const double *rows, const double *row,
                             double seconds, double *square, double *series) {
    size_t width = plan->width;
    memset(series, 0, SERIES_TERMS * width * sizeof *series);
    memcpy(series, row, width * sizeof *series);
    for (size_t k = 1; k < SERIES_TERMS; k++) {
        double *next = series + k * width;
        add_product(next, next - width, width, 1, rows, 1, plan->states, width);
        for (size_t j = 0; j < width; j++) next[j] *= seconds / (double)k;
    }
    for (size_t i = 0; i < SERIES_TERMS; i++) {
        for (size_t j = 0; i + j < SERIES_TERMS; j++) {
            double weight = seconds / (double)(i + j + 1);
            for (size_t at = 0; at < width * width; at++)
                square[at] +=
                    weight * series[i * width + at / width] * series[j * width + at % width];
        }
    }
}

/* Taylor's series, over a time so short that its terms fall a hundredfold each. */
static void begin_transition(const Exponential *plan, const double *rows, double seconds,
                             double *transition, double *scratch) {
    size_t states = plan->states;
    size_t area = states * plan->width;
    for (size_t k = SERIES_TERMS; k > 0; k--) {
        memcpy(scratch, rows, area * sizeof *scratch);
        add_product(scratch, rows, plan->width, 1, transition, states, states, plan->width);
        for (size_t i = 0; i < area; i++) transition[i] = scratch[i] * (seconds / (double)k);
    }
    for (size_t i = 0; i < plan->integrals; i++)
        integrate_square(plan, rows, rows + area + i * plan->width, seconds,
                         transition + area + i * plan->width * plan->width, scratch);
}

/* A mode that nothing excites must stay at 0, which it would not if it were multiplied by infinity.
 */
static bool is_moderate(const Exponential *plan, const double *transition) {
    for (size_t i = 0; i < plan->size; i++)
        if (!(fabs(transition[i]) < 1e100)) return false;
    return true;
}

static bool tabulate_powers(OrrSetup *setup, Exponential *plan, const double *rows) {
    size_t width = plan->width;
    size_t count = 64 - (size_t)__builtin_clzll((uint64_t)orr_setup_until(setup) | 2);
    double *powers = orr_keep(setup, count * plan->size * sizeof *powers);
    double *scratch = orr_keep(setup, (width + SERIES_TERMS) * width * sizeof *scratch);
    if (!powers || !scratch) return false;
    double norm = 0;
    for (size_t i = 0; i < plan->states * width; i++)
        if (i % width < plan->states) norm += fabs(rows[i]);
    double tick = 1 / orr_setup_ticks_per_second(setup);
    int halvings = norm * tick > 0.01 ? ilogb(fmin(100 * norm * tick, 1e300)) + 1 : 0;
    begin_transition(plan, rows, ldexp(tick, -halvings), powers, scratch);
    for (; halvings > 0; halvings--) {
        chain_transitions(plan, powers, powers, powers + plan->size, scratch);
        memcpy(powers, powers + plan->size, plan->size * sizeof *powers);
    }
    plan->longest = 1;
    for (size_t i = 1; i < count; i++, plan->longest *= 2) {
        const double *half = powers + (i - 1) * plan->size;
        chain_transitions(plan, half, half, powers + i * plan->size, scratch);
        if (!is_moderate(plan, powers + i * plan->size)) break;
    }
    plan->powers = powers;
    return true;
}

static bool compile_inputs(Importer *importer, Exponential *plan, const Analysis *analysis) {
    OrrScope *scope = importer->system->scope;
    OrrTerm *inputs = analysis->inputs.items;
    size_t count = analysis->inputs.count;
    OrrSlot slots[WIDEST];
    for (size_t i = 0; i < count; i++) slots[i] = orr_declare(scope, NULL, 0);
    for (size_t i = 0; i < count; i++) inputs[i] = import_term(importer, inputs[i]);
    plan->inputs = orr_compile_terms(scope, inputs, slots, count);
    return plan->inputs != NULL;
}

bool plan_exponential(Importer *importer) {
    System *system = importer->system;
    OrrSetup *setup = importer->linker->setup;
    Analysis analysis = {importer->linker};
    if (system->others.count || system->rules.count) return true;
    for (size_t i = 0; i < system->states.count; i++) {
        if (!system->states.items[i]->block->exact) return true;
        analysis.states += !system->states.items[i]->integral;
    }
    if (system->states.count > WIDEST || !spread_rows(&analysis, system, NULL, 0)) return true;
    size_t width = analysis.states + analysis.inputs.count;
    size_t integrals = system->states.count - analysis.states;
    Exponential *plan = orr_keep(setup, sizeof *plan);
    double *rows = orr_keep(setup, system->states.count * width * sizeof *rows);
    if (!plan || !rows) return false;
    *plan = (Exponential){analysis.states, integrals, width,
                          (analysis.states + integrals * width) * width};
    system->exponential = plan;
    spread_rows(&analysis, system, rows, width);
    return tabulate_powers(setup, plan, rows) && compile_inputs(importer, plan, &analysis);
}
