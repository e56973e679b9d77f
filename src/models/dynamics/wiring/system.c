/* Sorting an entity's blocks into systems, and what is compiled alike for every kind. */
#include "models/dynamics/wiring/system.h"

#include "models/dynamics/solver/exponential.h"

/* Which blocks belong together */

static Block *root_of(Block *block) {
    for (; block->parent != block; block = block->parent) block->parent = block->parent->parent;
    return block;
}

/* Either may be NULL. */
static Block *join(Block *first, Block *second) {
    if (first && second) root_of(second)->parent = root_of(first);
    return first ? first : second;
}

/* For each term, a block among those whose variables it has; those are joined. */
static Block **find_homes(const Linker *linker) {
    size_t count = orr_term_count(linker->scope);
    Block **homes = orr_borrow(linker->setup, count * sizeof *homes);
    for (OrrTerm term = 1; homes && term < count; term++) {
        const OrrOutput *output = variable_of(linker, term);
        if (output && output->role != ROLE_HELD) homes[term] = output->block;
        OrrOperation operation = orr_term_operation(linker->scope, term);
        for (size_t i = 0; i < orr_operand_count(operation.opcode); i++)
            homes[term] = join(homes[term], homes[operation.operands[i]]);
    }
    return homes;
}

static void join_blocks(const Wiring *wiring, Block *const *homes) {
    for (size_t i = 0; i < wiring->outputs.count; i++) {
        const OrrOutput *output = wiring->outputs.items[i];
        if (output->role > ROLE_DEFINED) join(output->block, homes[output->value_term]);
        if (output->block->equations) join(output->block, homes[output->term]);
    }
    for (size_t i = 0; i < wiring->rules.count; i++) {
        const Rule *rule = wiring->rules.items[i];
        join(rule->block, homes[rule->term]);
        for (size_t j = 0; j < rule->changes.count; j++) {
            join(rule->block, rule->changes.items[j].target->block);
            join(rule->block, homes[rule->changes.items[j].term]);
        }
    }
    for (size_t i = 0; i < wiring->peaks.count; i++)
        join(wiring->peaks.items[i].height->block, homes[wiring->peaks.items[i].term]);
}

/* What each system has */

static System *system_of(const Linker *linker, Block *block) {
    Wiring *wiring = linker->wiring;
    Block *root = root_of(block);
    if (root->system) return root->system;
    System *system = orr_keep(linker->setup, sizeof *system);
    if (!system || !APPEND(linker->setup, &wiring->systems, system)) return NULL;
    system->index = wiring->systems.count - 1;
    return root->system = system;
}

#define ENROL(linker, block, list, item)                                                           \
    (system_of(linker, block) && APPEND((linker)->setup, &root_of(block)->system->list, item))

static bool enrol_variable(const Linker *linker, OrrOutput *output) {
    Wiring *wiring = linker->wiring;
    if (output->role == ROLE_HELD) {
        output->slot = (OrrSlot)wiring->held.count;
        return APPEND(linker->setup, &wiring->held, output);
    }
    if (output->role <= ROLE_DEFINED) return true;
    if (output->role == ROLE_STATE) return ENROL(linker, output->block, states, output);
    return ENROL(linker, output->block, others, output) &&
           (output->role != ROLE_DELAYED || ENROL(linker, output->block, delays, output));
}

static bool enrol_signal(const Linker *linker, OrrSignal *signal, Block *const *homes) {
    const OrrOutput *output = variable_of(linker, signal->term);
    if (output && output->role == ROLE_HELD) {
        signal->slot = output->slot;
        return true;
    }
    Block *home = homes[signal->term] ? homes[signal->term] : signal->block;
    signal->system = system_of(linker, home);
    return ENROL(linker, home, signals, signal);
}

/* The report shows only so many outputs of one component. */
enum { MOST_DRAWN = 12 };

static bool enrol_offers(const Linker *linker, const Block *block, Block *const *homes) {
    size_t drawn = 0;
    for (size_t i = 0; i < block->outputs.count; i++) {
        OrrOutput *output = block->outputs.items[i];
        if (!output->offered || output->unlisted) continue;
        if (!enrol_signal(linker, &output->signal, homes)) return false;
        System *system = (System *)output->signal.system;
        if (system && !output->summary && drawn++ < MOST_DRAWN &&
            !APPEND(linker->setup, &system->drawn, output))
            return false;
    }
    return true;
}

static bool enrol_all(const Linker *linker, Block *const *homes) {
    const Wiring *wiring = linker->wiring;
    bool valid = true;
    for (int integrals = 0; integrals < 2; integrals++)
        for (size_t i = 0; valid && i < wiring->outputs.count; i++)
            if (wiring->outputs.items[i]->integral == integrals)
                valid = enrol_variable(linker, wiring->outputs.items[i]);
    for (size_t i = 0; valid && i < wiring->rules.count; i++) {
        Rule *rule = wiring->rules.items[i];
        valid = rule->replaced || ENROL(linker, rule->block, rules, rule);
    }
    for (size_t i = 0; valid && i < wiring->peaks.count; i++)
        valid = ENROL(linker, wiring->peaks.items[i].height->block, peaks, &wiring->peaks.items[i]);
    for (size_t i = 0; valid && i < wiring->signals.count; i++)
        valid = enrol_signal(linker, wiring->signals.items[i], homes);
    for (size_t i = 0; valid && i < wiring->blocks.count; i++)
        valid = enrol_offers(linker, wiring->blocks.items[i], homes);
    for (size_t i = 0; valid && i < wiring->blocks.count; i++) {
        Block *block = wiring->blocks.items[i];
        if (!root_of(block)->system) continue;
        valid = ENROL(linker, block, blocks, block) &&
                (!block->equations || ENROL(linker, block, coded, block));
    }
    return valid;
}

/* Compiling */

static bool is_held(void *context, const OrrOutput *output) {
    (void)context;
    return output->role == ROLE_HELD;
}

static bool compile_initial_values(Importer *importer) {
    System *system = importer->system;
    OrrSetup *setup = importer->linker->setup;
    size_t states = system->states.count;
    size_t count = states + system->others.count;
    OrrTerm *terms = orr_borrow(setup, count * sizeof *terms);
    OrrSlot *slots = orr_borrow(setup, count * sizeof *slots);
    for (size_t i = 0; terms && slots && i < count; i++) {
        const OrrOutput *output =
            i < states ? system->states.items[i] : system->others.items[i - states];
        if (!visit_variables(importer, output->initial_term, is_held, NULL))
            return orr_reject_at(setup, output->spot,
                                 "an initial value cannot depend on a state; use constants, "
                                 "$parameters or sources");
        terms[i] = import_term(importer, output->initial_term);
        slots[i] = output->slot;
    }
    system->initial = orr_compile_terms(system->scope, terms, slots, count);
    return system->initial != NULL;
}

typedef struct Needing {
    OrrSetup *setup;
    OrrSignal *signal;
} Needing;

static bool note_need(void *context, const OrrOutput *output) {
    const Needing *needing = context;
    return output->role == ROLE_HELD || output->role == ROLE_DISCRETE ||
           APPEND(needing->setup, &needing->signal->needs, output->slot);
}

static bool compile_signal(Importer *importer, OrrSignal *signal) {
    OrrScope *scope = importer->system->scope;
    OrrTerm term = import_term(importer, signal->term);
    OrrOperation operation = orr_term_operation(scope, term);
    Needing needing = {importer->linker->setup, signal};
    if (!term || !visit_variables(importer, signal->term, note_need, &needing)) return false;
    if (operation.opcode == ORR_OP_VARIABLE) {
        signal->slot = (OrrSlot)operation.detail.slot;
        return true;
    }
    signal->slot = ORR_NO_SLOT;
    signal->program = orr_compile_terms(scope, &term, &signal->slot, 1);
    return signal->program != NULL;
}

static bool compile_system(Importer *importer, System *system) {
    importer->system = system;
    OrrScope *scope = system->scope = orr_open_scope(importer->linker->setup);
    orr_declare_moving(scope);
    for (size_t i = 0; i < system->states.count; i++)
        system->states.items[i]->slot = orr_declare_moving(scope);
    for (size_t i = 0; i < system->others.count; i++) {
        OrrOutput *other = system->others.items[i];
        other->slot =
            other->role == ROLE_DISCRETE ? orr_declare(scope, NULL, 0) : orr_declare_moving(scope);
    }
    if (!scope || !plan_exponential(importer) || !compile_initial_values(importer)) return false;
    for (size_t i = 0; i < system->signals.count; i++)
        if (!compile_signal(importer, system->signals.items[i])) return false;
    return system->exponential || compile_equations(importer);
}

bool form_systems(Linker *linker) {
    Block **homes = find_homes(linker);
    Importer importer;
    if (!homes) return false;
    join_blocks(linker->wiring, homes);
    if (!enrol_all(linker, homes) || !importer_open(&importer, linker)) return false;
    for (size_t i = 0; i < linker->wiring->systems.count; i++)
        if (!compile_system(&importer, linker->wiring->systems.items[i])) return false;
    return true;
}
