/* Compiling a system for the solvers that take steps: derivatives, guards and actions. */
#include "models/dynamics/wiring/system.h"

#include <math.h>

/* Unless `max_step` says otherwise, a run takes at least this many steps. */
enum { FEWEST_STEPS = 50 };

typedef struct Terms {
    LIST(OrrTerm) terms;
    LIST(OrrSlot) slots;
} Terms;

static bool add_term(const Importer *importer, Terms *list, OrrTerm term, OrrSlot slot) {
    OrrSetup *setup = importer->linker->setup;
    return term && APPEND(setup, &list->terms, term) && APPEND(setup, &list->slots, slot);
}

static const OrrProgram *compile(const Importer *importer, const Terms *list) {
    return orr_compile_terms(importer->system->scope, list->terms.items, list->slots.items,
                             list->terms.count);
}

static bool add_rate(Importer *importer, Terms *list, const OrrOutput *output, OrrSlot slot,
                     bool locked) {
    importer->block = output->block;
    importer->name = output->name;
    OrrTerm term = output->role == ROLE_DEFINED ? output->term : output->value_term;
    term = locked ? import_locked(importer, term) : import_term(importer, term);
    return add_term(importer, list, term, slot);
}

static const OrrProgram *compile_rates(Importer *importer, bool locked, OrrSlot **slots) {
    const System *system = importer->system;
    Terms list = {0};
    for (size_t i = 0; i < system->states.count; i++)
        if (!add_rate(importer, &list, system->states.items[i], ORR_NO_SLOT, locked)) return NULL;
    for (size_t i = 0; i < system->delays.count; i++)
        if (!add_rate(importer, &list, system->delays.items[i], ORR_NO_SLOT, locked)) return NULL;
    for (size_t i = 0; i < system->coded.count; i++) {
        const Block *block = system->coded.items[i];
        for (OrrSlot input = 0; input < block->equations->inputs; input++)
            if (!add_rate(importer, &list, block->outputs.items[block->equations->states + input],
                          block->inputs + input, locked))
                return NULL;
    }
    *slots = list.slots.items;
    if (locked &&
        !find_paces(importer->system, importer->linker->setup, list.terms.items, list.terms.count))
        return NULL;
    return compile(importer, &list);
}

static bool compile_action(Importer *importer, Rule *rule) {
    Terms list = {0};
    for (size_t i = 0; i < rule->changes.count; i++) {
        const Change *change = &rule->changes.items[i];
        if (!add_term(importer, &list, import_term(importer, change->term), change->target->slot))
            return false;
    }
    rule->action = rule->changes.count ? compile(importer, &list) : NULL;
    return rule->action || !rule->changes.count;
}

/* After `when: x >= top, set: {x: top}` the guard would stay true, and so miss a limit that jumps.
 * That set changes nothing at equality, so the guard is taken as x > top. */
static OrrTerm import_guard(Importer *importer, const Rule *rule) {
    OrrOperation guard = orr_term_operation(importer->linker->scope, rule->term);
    bool rises = guard.opcode == ORR_OP_GREATER_OR_EQUAL;
    bool compares = rises || guard.opcode == ORR_OP_LESS_OR_EQUAL;
    if (rule->kind != RULE_EDGE || rule->stop || rule->changes.count != 1 || !compares)
        return import_locked(importer, rule->term);
    const Change *change = rule->changes.items;
    bool on_left = variable_of(importer->linker, guard.operands[0]) == change->target;
    bool clamps = change->target->role == ROLE_STATE &&
                  variable_of(importer->linker, guard.operands[!on_left]) == change->target &&
                  guard.operands[on_left] == change->term;
    if (!clamps) return import_locked(importer, rule->term);
    OrrTerm higher = import_locked(importer, guard.operands[!rises]);
    return import_comparison(importer, higher, import_locked(importer, guard.operands[rises]));
}

/* Each rule has two terms: its formula, and the truth that it acts on. */
static bool compile_rules(Importer *importer) {
    System *system = importer->system;
    Terms list = {0};
    for (size_t i = 0; i < system->rules.count; i++) {
        Rule *rule = system->rules.items[i];
        importer->block = rule->block;
        importer->name = rule->name;
        OrrTerm term = import_guard(importer, rule);
        OrrTerm sign = term;
        if (rule->kind == RULE_WATCH && rule->trigger != ORR_ON_CHANGE) {
            sign = import_comparison(importer, term, orr_number_term(system->scope, 0));
        } else if (orr_term_operation(system->scope, term).variation == ORR_FLOWING) {
            return orr_reject_at(importer->linker->setup, ORR_AT(*rule->when.formula),
                                 "the guard is a number that changes continuously; compare it "
                                 "with something, as in y < 0");
        }
        if (!add_term(importer, &list, term, ORR_NO_SLOT) ||
            !add_term(importer, &list, sign, ORR_NO_SLOT) || !compile_action(importer, rule))
            return false;
    }
    system->guards = compile(importer, &list);
    for (size_t i = 0; list.slots.items && i < system->rules.count; i++) {
        system->rules.items[i]->slot = list.slots.items[2 * i];
        system->rules.items[i]->sign = list.slots.items[2 * i + 1];
    }
    return system->guards != NULL;
}

static bool compile_peaks(Importer *importer) {
    const System *system = importer->system;
    for (size_t i = 0; i < system->peaks.count; i++) {
        Peak *peak = system->peaks.items[i];
        OrrTerm term = import_term(importer, peak->term);
        peak->slot = ORR_NO_SLOT;
        peak->program = orr_compile_terms(system->scope, &term, &peak->slot, 1);
        if (!peak->program) return false;
    }
    return true;
}

typedef struct Row {
    System *system;
    OrrSlot slot;
} Row;

static bool widen_band(void *context, const OrrOutput *output) {
    const Row *row = context;
    System *system = row->system;
    if (output->role != ROLE_STATE) return true;
    size_t *band = output->slot < row->slot ? &system->lower_band : &system->upper_band;
    size_t distance =
        output->slot < row->slot ? row->slot - output->slot : output->slot - row->slot;
    if (distance > *band) *band = distance;
    return true;
}

static void find_band(Importer *importer) {
    System *system = importer->system;
    if (system->coded.count) system->lower_band = system->upper_band = system->states.count - 1;
    for (size_t i = 0; i < system->states.count; i++) {
        const OrrOutput *state = system->states.items[i];
        visit_variables(importer, state->value_term, widen_band, &(Row){system, state->slot});
    }
}

static bool choose_method(System *system, OrrSetup *setup) {
    const Block *chooser = NULL;
    system->max_step = INFINITY;
    system->tolerance = 1e-6;
    for (size_t i = 0; i < system->blocks.count; i++) {
        const Block *block = system->blocks.items[i];
        if (block->max_step > 0) system->max_step = fmin(system->max_step, block->max_step);
        if (block->tolerance > 0) system->tolerance = fmin(system->tolerance, block->tolerance);
        if (block->method == METHOD_AUTO) continue;
        if (chooser && (chooser->method != block->method || chooser->step != block->step))
            return orr_reject_at(setup, spot_of(setup, block),
                                 "it is solved together with '%s', which has another `method` or "
                                 "`step`; give both the same",
                                 chooser->name);
        chooser = block;
        system->method = block->method;
        system->step = block->step;
    }
    OrrTime until = orr_setup_until(setup);
    system->end =
        (double)(until < LATEST_END ? until : LATEST_END) / orr_setup_ticks_per_second(setup);
    if (isinf(system->max_step)) system->max_step = system->end / FEWEST_STEPS;
    return true;
}

bool compile_equations(Importer *importer) {
    System *system = importer->system;
    OrrSetup *setup = importer->linker->setup;
    for (size_t i = 0; i < system->coded.count; i++) {
        Block *block = system->coded.items[i];
        block->inputs = orr_declare(system->scope, NULL, 0);
        for (size_t j = 1; j < block->equations->inputs; j++) orr_declare(system->scope, NULL, 0);
    }
    system->rates = compile_rates(importer, true, &system->rate_slots);
    for (size_t i = 0; i < system->switches.count; i++) system->switches.items[i].steers = true;
    if (system->switches.count)
        system->unlocked_rates = compile_rates(importer, false, &system->unlocked_slots);
    find_band(importer);
    return system->rates && compile_rules(importer) && compile_peaks(importer) &&
           compile_switches(system, setup) && choose_method(system, setup);
}
