#include "models/dynamics/wiring/linker.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Names */

typedef struct Key {
    const char *block;
    size_t length; /* of the block's name */
    const char *name;
} Key;

static int compare_to_key(Key key, const OrrOutput *output) {
    if (key.block == output->block->name) return strcmp(key.name, output->name);
    int order = strncmp(key.block, output->block->name, key.length);
    if (!order && output->block->name[key.length]) order = -1;
    return order ? order : strcmp(key.name, output->name);
}

static Key key_in(const Block *block, const char *name) {
    return (Key){block->name, strlen(block->name), name};
}

static int compare_outputs(const void *first, const void *second) {
    const OrrOutput *output = *(OrrOutput *const *)first;
    return compare_to_key(key_in(output->block, output->name), *(OrrOutput *const *)second);
}

/* The first output that is not before the key, or NULL. */
static OrrOutput *seek(const Linker *linker, Key key) {
    size_t low = 0;
    for (size_t high = linker->wiring->outputs.count; low < high;) {
        size_t middle = (low + high) / 2;
        bool before = compare_to_key(key, linker->sorted[middle]) > 0;
        *(before ? &low : &high) = middle + before;
    }
    return linker->sorted[low];
}

static OrrOutput *find(const Linker *linker, Key key) {
    OrrOutput *output = seek(linker, key);
    return output && compare_to_key(key, output) == 0 ? output : NULL;
}

static OrrOutput *sole_output(const Block *block) {
    OrrOutput *sole = NULL;
    for (size_t i = 0; i < block->outputs.count; i++) {
        OrrOutput *output = block->outputs.items[i];
        if (!output->offered || output->summary || output->unlisted) continue;
        if (sole) return NULL;
        sole = output;
    }
    return sole;
}

static const Block *find_block(const Linker *linker, const char *name) {
    const OrrOutput *first = seek(linker, (Key){name, strlen(name), ""});
    return first && strcmp(first->block->name, name) == 0 ? first->block : NULL;
}

/* `own` is the block whose outputs go by their own names, or NULL. */
static OrrOutput *find_name(const Linker *linker, const Block *own, const char *name) {
    OrrOutput *output = own ? find(linker, key_in(own, name)) : NULL;
    if (output) return output;
    const char *dot = strchr(name, '.');
    if (dot) {
        output = find(linker, (Key){name, (size_t)(dot - name), dot + 1});
        return output && (output->offered || output->role == ROLE_CONSTANT) ? output : NULL;
    }
    const Block *block = find_block(linker, name);
    return block ? sole_output(block) : NULL;
}

static bool sort_outputs(Linker *linker) {
    size_t count = linker->wiring->outputs.count;
    OrrOutput **sorted = orr_borrow(linker->setup, (count + 1) * sizeof *sorted);
    if (!sorted) return false;
    if (count) memcpy(sorted, linker->wiring->outputs.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_outputs);
    linker->sorted = sorted;
    for (size_t i = 1; i < count; i++)
        if (compare_outputs(&sorted[i - 1], &sorted[i]) == 0)
            return orr_reject_at(linker->setup, sorted[i]->spot,
                                 "the name %s has two meanings here; rename one",
                                 orr_quote(sorted[i]->name).text);
    return true;
}

typedef struct Naming {
    Linker *linker;
    const Block *own;
    const OrrScope *script;
} Naming;

static void list_full_names(Linker *linker) {
    OrrSetup *setup = linker->setup;
    if (!APPEND(setup, &linker->known, "t")) return;
    for (size_t i = 0; i < linker->wiring->blocks.count; i++) {
        const Block *block = linker->wiring->blocks.items[i];
        if (sole_output(block)) (void)APPEND(setup, &linker->known, block->name);
        for (size_t j = 0; j < block->outputs.count; j++) {
            const OrrOutput *output = block->outputs.items[j];
            if (!output->offered) continue;
            const char *name = keep_text(setup, "%s.%s", block->name, output->name);
            (void)APPEND(setup, &linker->known, name);
        }
    }
}

static const char *known_name(void *context, size_t index) {
    const Naming *naming = context;
    Linker *linker = naming->linker;
    size_t own = naming->own ? naming->own->outputs.count : 0;
    if (index < own) return naming->own->outputs.items[index]->name;
    if (!linker->known.count) list_full_names(linker);
    if (index - own < linker->known.count) return linker->known.items[index - own];
    return orr_scope_name(naming->script, index - own - linker->known.count);
}

static OrrTerm resolve_name(void *context, const char *name, const OrrFormula *formula) {
    const Naming *naming = context;
    Linker *linker = naming->linker;
    if (strcmp(name, "t") == 0) return link_time(linker);
    OrrOutput *output = find_name(linker, naming->own, name);
    if (output) return link_output(linker, output);
    const Block *block = find_block(linker, name);
    for (size_t i = 0; block && i < block->outputs.count; i++)
        if (block->outputs.items[i]->offered)
            return orr_reject_at(linker->setup, ORR_AT(*formula),
                                 "%s has several outputs; name one, as in '%s.%s'",
                                 orr_quote(name).text, name, block->outputs.items[i]->name);
    return 0;
}

/* Terms */

OrrScope *linker_scope(const Linker *linker) { return linker->scope; }

OrrTerm link_time(const Linker *linker) { return orr_variable_term(linker->scope, TIME_SLOT); }

OrrOutput *variable_of(const Linker *linker, OrrTerm term) {
    OrrOperation operation = orr_term_operation(linker->scope, term);
    bool is_variable = operation.opcode == ORR_OP_VARIABLE;
    return is_variable ? linker->variables.items[operation.detail.slot] : NULL;
}

OrrTerm link_expression(Linker *linker, const Block *block, Expression expression) {
    if (expression.make) return expression.make(linker, block, expression.index);
    if (!expression.formula) return orr_number_term(linker->scope, expression.number);
    Naming naming = {linker, expression.local ? block : NULL};
    return orr_parse_formula(linker->scope, expression.formula,
                             &(OrrResolver){resolve_name, known_name, &naming});
}

static __attribute__((noinline)) bool refuse_loop(Linker *linker, const OrrOutput *output) {
    char path[400] = "";
    size_t length = 0;
    for (size_t i = linker->chain.count; i-- && length < sizeof path;) {
        const OrrOutput *link = linker->chain.items[i];
        length += (size_t)snprintf(path + length, sizeof path - length, " -> %s.%s",
                                   link->block->name, link->name);
        if (link == output) break;
    }
    return orr_reject_at(linker->setup, output->spot,
                         "there is an algebraic loop: %s.%s%s; break it with a state, a dead_time "
                         "or a sample's delay, or solve it for one formula",
                         output->block->name, output->name, path);
}

static OrrTerm add_variable(Linker *linker, OrrOutput *output) {
    bool moves = !output || (output->role != ROLE_HELD && output->role != ROLE_DISCRETE);
    OrrScope *scope = linker->scope;
    if (!APPEND(linker->setup, &linker->variables, output)) return 0;
    return orr_variable_term(scope,
                             moves ? orr_declare_moving(scope) : orr_declare(scope, NULL, 0));
}

static bool check_constant(const Linker *linker, const OrrOutput *output, OrrTerm term) {
    OrrOperation operation = orr_term_operation(linker->scope, term);
    if (operation.opcode != ORR_OP_CONSTANT)
        return orr_reject_at(linker->setup, output->spot,
                             "it changes during the run; move it to `outputs`");
    return isfinite(operation.detail.number) ||
           orr_reject_at(linker->setup, output->spot,
                         "it has no finite value; look for a division by zero, an overflow or a "
                         "function outside its domain");
}

OrrTerm link_output(Linker *linker, OrrOutput *output) {
    if (output->term) return output->term;
    if (output->role > ROLE_DEFINED) return output->term = add_variable(linker, output);
    if (output->resolving) return refuse_loop(linker, output);
    if (linker->chain.count == LONGEST_CHAIN)
        return orr_reject_at(linker->setup, output->spot,
                             "more than %d formulas lead here without a state between them; join "
                             "some of them",
                             LONGEST_CHAIN);
    if (!APPEND(linker->setup, &linker->chain, output)) return 0;
    output->resolving = true;
    OrrTerm term = link_expression(linker, output->block, output->value);
    output->resolving = false;
    linker->chain.count--;
    if (!term || (output->role == ROLE_CONSTANT && !check_constant(linker, output, term))) return 0;
    if (output->role != ROLE_HELD) return output->term = term;
    output->rank = output->value.formula ? ++linker->ranks : 0;
    return output->term = add_variable(linker, output);
}

static bool link_variable(Linker *linker, OrrOutput *output) {
    output->signal.term = link_output(linker, output);
    if (!output->signal.term || output->role <= ROLE_DEFINED) return output->signal.term != 0;
    output->value_term = link_expression(linker, output->block, output->value);
    output->initial_term = link_expression(linker, output->block, output->initial);
    return output->value_term && output->initial_term;
}

static bool link_signal(Linker *linker, OrrSignal *signal) {
    if (!signal->script) {
        signal->term = link_expression(linker, signal->block, signal->value);
        return signal->term != 0;
    }
    Naming naming = {linker, NULL, signal->script};
    signal->term = orr_resolve_name(linker->scope, signal->name, signal->value.formula,
                                    &(OrrResolver){resolve_name, known_name, &naming});
    return signal->term != 0;
}

static bool refuse_target(Linker *linker, const Block *block, const Change *change) {
    if (change->target)
        return orr_reject_at(linker->setup, change->spot,
                             "%s cannot be set; make it a state, which needs no derivative",
                             orr_quote(change->name).text);
    LIST(const char *) names = {0};
    for (size_t i = 0; i < block->outputs.count; i++) {
        const OrrOutput *output = block->outputs.items[i];
        if (output->offered && (output->role == ROLE_STATE || output->role == ROLE_DISCRETE))
            (void)APPEND(linker->setup, &names, output->name);
    }
    return orr_reject_name(linker->setup, change->spot, "state", change->name, names.items,
                           names.count);
}

static bool link_rule(Linker *linker, Rule *rule) {
    rule->term = link_expression(linker, rule->block, rule->when);
    for (size_t i = 0; rule->term && i < rule->changes.count; i++) {
        Change *change = &rule->changes.items[i];
        const OrrOutput *target = change->target = find_name(linker, rule->block, change->name);
        if (!target || (target->role != ROLE_STATE && target->role != ROLE_DISCRETE))
            return refuse_target(linker, rule->block, change);
        change->term = link_expression(linker, rule->block, change->value);
        if (!change->term) return false;
    }
    return rule->term != 0;
}

static bool link_once(Linker *linker) {
    Wiring *wiring = linker->wiring;
    *linker = (Linker){linker->setup, wiring, orr_open_scope(linker->setup)};
    if (!sort_outputs(linker) || !add_variable(linker, NULL)) return false;
    for (size_t i = 0; i < wiring->outputs.count; i++) wiring->outputs.items[i]->term = 0;
    for (size_t i = 0; i < wiring->outputs.count; i++)
        if (!link_variable(linker, wiring->outputs.items[i])) return false;
    for (size_t i = 0; i < wiring->signals.count; i++)
        if (!link_signal(linker, wiring->signals.items[i])) return false;
    for (size_t i = 0; i < wiring->rules.count; i++)
        if (!link_rule(linker, wiring->rules.items[i])) return false;
    for (Peak *peak = wiring->peaks.items; peak && peak < wiring->peaks.items + wiring->peaks.count;
         peak++) {
        peak->term = link_expression(linker, peak->height->block, peak->of);
        if (!peak->term) return false;
    }
    return true;
}

static bool cannot_be_watched(const Linker *linker, const Rule *rule) {
    return rule->kind == RULE_WATCH && rule->trigger == ORR_ON_CHANGE && !rule->replaced &&
           orr_term_operation(linker->scope, rule->term).variation == ORR_FLOWING;
}

/* Whether a dead time's input flows may depend on whether another's output does. */
bool link_terms(Linker *linker) {
    for (bool again = true; again;) {
        if (!link_once(linker)) return false;
        again = false;
        for (size_t i = 0; i < linker->wiring->rules.count; i++) {
            Rule *rule = linker->wiring->rules.items[i];
            if (!cannot_be_watched(linker, rule)) continue;
            if (!rule->replace)
                return orr_reject_at(linker->setup, ORR_AT(*rule->when.formula),
                                     "%s changes continuously; pass it through a `discrete` block "
                                     "or a `quantizer` first",
                                     orr_quote(rule->when.formula->text).text);
            if (!rule->replace(linker->setup, rule)) return false;
            again = rule->replaced = true;
        }
    }
    return true;
}
