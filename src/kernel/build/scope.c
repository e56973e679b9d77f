/* The names of a scope, and formulas' text as its terms. */
#include "kernel/build/scope.h"

#include "base/compiler.h"
#include "base/fail.h"
#include "base/letters.h"
#include "base/parameters.h"
#include "base/suggest.h"

#include <stdlib.h>

OrrScope *orr_open_scope(OrrSetup *setup) {
    OrrScope *scope = orr_keep(setup, sizeof *scope);
    if (!scope) return NULL;
    *scope = (OrrScope){setup, .next = setup->builder->scopes};
    setup->builder->scopes = scope;
    scope->frame.capacity = 32;
    scope->frame.items = orr_keep(setup, scope->frame.capacity * sizeof(double));
    return scope;
}

void free_scopes(OrrBuilder *builder) {
    for (OrrScope *scope = builder->scopes; scope; scope = scope->next) {
        free(scope->terms.items);
        free(scope->names.items);
        free(scope->steps.items);
        map_free(&scope->positions);
    }
    builder->scopes = NULL;
}

OrrSetup *orr_scope_setup(const OrrScope *scope) { return scope ? scope->setup : NULL; }

OrrSlot scope_add_slot(OrrScope *scope, double initial) {
    if (scope->frame.count == scope->frame.capacity) {
        size_t size = scope->frame.capacity * sizeof(double);
        double *items = orr_keep(scope->setup, 2 * size);
        if (!items) return ORR_NO_SLOT;
        scope->frame.items = memcpy(items, scope->frame.items, size);
        scope->frame.capacity *= 2;
    }
    scope->frame.items[scope->frame.count] = initial;
    return (OrrSlot)scope->frame.count++;
}

double *orr_new_frame(OrrContext *sim, const OrrScope *scope) {
    size_t size = scope->frame.count * sizeof(double);
    return memcpy(orr_allocate(sim, size), scope->frame.items, size);
}

double *orr_keep_frame(const OrrScope *scope) {
    size_t size = scope->frame.count * sizeof(double);
    double *frame = orr_keep(scope->setup, size);
    return frame ? memcpy(frame, scope->frame.items, size) : NULL;
}

/* Names */

static OrrTerm find_name(const OrrScope *scope, const char *name) {
    const MapEntry *entry = map_find(&scope->positions, name);
    return entry ? scope->names.items[entry->index].term : 0;
}

static void add_name(OrrScope *scope, const char *name, OrrTerm term) {
    OrrBuilder *builder = scope->setup->builder;
    bool added;
    name = region_copy(&builder->scratch, name, strlen(name) + 1);
    MapEntry *entry = name && ARRAY_PUSH(&scope->names, (Name){name, term})
                          ? map_insert(&scope->positions, name, &added)
                          : NULL;
    if (entry) {
        entry->index = scope->names.count - 1;
    } else {
        fail_memory(&builder->error);
    }
}

const char *orr_scope_name(const OrrScope *scope, size_t index) {
    return scope && index < scope->names.count ? scope->names.items[index].text : NULL;
}

OrrSlot orr_find_variable(const OrrScope *scope, const char *name) {
    if (!scope_is_usable(scope)) return ORR_NO_SLOT;
    OrrOperation operation = orr_term_operation(scope, find_name(scope, name));
    return operation.opcode == ORR_OP_VARIABLE ? (OrrSlot)operation.detail.slot : ORR_NO_SLOT;
}

OrrSlot orr_declare(OrrScope *scope, const char *name, double initial) {
    if (!scope_is_usable(scope)) return ORR_NO_SLOT;
    OrrSlot slot = name ? orr_find_variable(scope, name) : ORR_NO_SLOT;
    if (slot != ORR_NO_SLOT) return slot;
    slot = scope_add_slot(scope, initial);
    if (name) add_name(scope, name, orr_variable_term(scope, slot));
    return slot;
}

void orr_define(OrrScope *scope, const char *name, double value) {
    if (scope_is_usable(scope)) add_name(scope, name, orr_number_term(scope, value));
}

bool orr_check_variable_name(OrrSetup *setup, OrrSpot spot, const char *name) {
    return (*name && !is_digit(*name) && !*skip_word(name)) ||
           orr_reject_at(setup, spot,
                         "%s cannot stand in a formula; use letters, digits and _, with no digit "
                         "first",
                         phrase_quote(name).text);
}

/* Parsing */

typedef struct Parsing {
    OrrScope *scope;
    const OrrFormula *formula;
    const OrrResolver *resolver;
} Parsing;

static const char *known_name(const Parsing *parsing, size_t index) {
    const OrrResolver *resolver = parsing->resolver;
    size_t own = parsing->scope->names.count;
    if (index < own) return orr_scope_name(parsing->scope, index);
    return resolver && resolver->known ? resolver->known(resolver->context, index - own) : NULL;
}

static bool is_known(const void *parsing, const char *name) {
    const char *known;
    for (size_t i = 0; (known = known_name(parsing, i)); i++)
        if (strcmp(known, name) == 0) return true;
    return false;
}

static __attribute__((noinline)) void refuse_name(const Parsing *parsing, const char *name) {
    OrrSetup *setup = parsing->scope->setup;
    Suggestion suggestion = {.wanted = name};
    const char *known;
    for (size_t i = 0; (known = known_name(parsing, i)); i++) suggestion_offer(&suggestion, known);
    Phrase parameter = phrase_format("did you mean '$%s'?", name);
    bool is_parameter = parameters_has(&setup->builder->model->parameters, name);
    orr_reject_at(setup, ORR_AT(*parsing->formula), "%s has the unknown name %s; %s",
                  phrase_quote(parsing->formula->text).text, phrase_quote(name).text,
                  is_parameter ? parameter.text : suggestion_text(&suggestion));
}

static OrrTerm resolve(const Parsing *parsing, const char *text) {
    OrrScope *scope = parsing->scope;
    const OrrResolver *resolver = parsing->resolver;
    size_t length = (size_t)(skip_variable(text) - text);
    char *name = region_allocate(&scope->setup->builder->scratch, length + 1);
    if (!name) return fail_memory(&scope->setup->builder->error);
    OrrTerm term = find_name(scope, memcpy(name, text, length));
    if (!term && resolver) term = resolver->resolve(resolver->context, name, parsing->formula);
    if (!term && scope_is_usable(scope)) refuse_name(parsing, name);
    return term && scope->terms.items[term].meaning ? scope->terms.items[term].meaning : term;
}

OrrTerm orr_resolve_name(OrrScope *scope, const char *name, const OrrFormula *formula,
                         const OrrResolver *resolver) {
    return scope_is_usable(scope) ? resolve(&(Parsing){scope, formula, resolver}, name) : 0;
}

static OrrTerm translate(const Parsing *parsing, const Instruction *instruction,
                         const OrrTerm *operands) {
    OrrOperation operation = {instruction->opcode};
    if (operation.opcode == ORR_OP_VARIABLE) return resolve(parsing, instruction->name);
    if (operation.opcode == ORR_OP_CONSTANT)
        operation.detail.number = wide_to_double(instruction->constant);
    if (operation.opcode == ORR_OP_CALL_UNARY) operation.detail.unary = instruction->unary;
    if (operation.opcode == ORR_OP_CALL_BINARY) operation.detail.binary = instruction->binary;
    memcpy(operation.operands, operands, orr_operand_count(operation.opcode) * sizeof *operands);
    return orr_make_term(parsing->scope, operation);
}

typedef struct Asking {
    const Parsing *parsing;
    bool *asked;
} Asking;

static bool ask_known(const void *context, const char *name) {
    const Asking *asking = context;
    *asking->asked = true;
    return is_known(asking->parsing, name);
}

/* The copy's names lie in `text`, as those of the code do in `source`. */
static const Formula *copy_code(Region *region, const Formula *code, const char *source,
                                const char *text) {
    Formula *copy = region_copy(region, code, sizeof *code);
    Instruction *items = region_copy(region, code->code.items, code->code.count * sizeof *items);
    if (!copy || !items || !text) return NULL;
    copy->code.items = items;
    for (size_t i = 0; i < code->code.count; i++)
        if (items[i].opcode == ORR_OP_VARIABLE) items[i].name = text + (items[i].name - source);
    return copy;
}

static const Formula *shelve_code(Shelf *shelf, const Formula *code, const char *source) {
    const char *text = region_copy(&shelf->region, source, strlen(source) + 1);
    const Formula *copy = copy_code(&shelf->region, code, source, text);
    MapEntry *entry = copy ? map_insert(&shelf->formulas, text, &(bool){false}) : NULL;
    return entry ? entry->pointer = (void *)copy : NULL;
}

/* A formula without parameters, or a word that may be a unit, is compiled once for all variants.
 * Apart, since resolvers nest and an error takes much of the stack. */
static __attribute__((noinline)) const Formula *read_code(const Parsing *parsing) {
    OrrSetup *setup = parsing->scope->setup;
    OrrBuilder *builder = setup->builder;
    const char *text = parsing->formula->text ? parsing->formula->text : "";
    const MapEntry *known = map_find(&builder->shelf->formulas, text);
    if (known) return known->pointer;
    bool varies = strchr(text, '$') != NULL;
    const Formula *kept = NULL;
    Formula code;
    OrrError error;
    if (formula_compile_plain(ORR_TEXT(text), &builder->model->parameters,
                              &(Vocabulary){ask_known, &(Asking){parsing, &varies}}, &code,
                              &error)) {
        kept = varies ? copy_code(&builder->scratch, &code, text, text)
                      : shelve_code(builder->shelf, &code, text);
        if (!kept) fail_memory(&builder->error);
    } else {
        orr_reject_at(setup, ORR_AT(*parsing->formula), "%s", error.message);
    }
    free(code.code.items);
    return kept;
}

OrrTerm orr_parse_formula(OrrScope *scope, const OrrFormula *formula, const OrrResolver *resolver) {
    if (!scope_is_usable(scope)) return 0;
    Parsing parsing = {scope, formula, resolver};
    pthread_mutex_lock(&scope->setup->builder->shelf->lock);
    const Formula *code = read_code(&parsing);
    pthread_mutex_unlock(&scope->setup->builder->shelf->lock);
    OrrTerm stack[BYTECODE_STACK_SIZE] = {0};
    size_t height = 0;
    bool valid = code != NULL;
    for (size_t i = 0; valid && i < code->code.count; i++) {
        height -= orr_operand_count(code->code.items[i].opcode);
        stack[height] = translate(&parsing, &code->code.items[i], &stack[height]);
        valid = stack[height++] != 0;
    }
    return valid ? stack[0] : 0;
}

const OrrProgram *orr_compile(OrrScope *scope, const OrrAssignment *assignments, size_t count,
                              const OrrResolver *resolver) {
    if (!scope_is_usable(scope)) return NULL;
    OrrTerm *terms = orr_keep(scope->setup, (count + 1) * sizeof *terms);
    OrrSlot *slots = orr_keep(scope->setup, (count + 1) * sizeof *slots);
    for (size_t i = 0; i < count; i++) {
        OrrTerm value = orr_parse_formula(scope, assignments[i].formula, resolver);
        OrrTerm variable = orr_variable_term(scope, assignments[i].target);
        if (!value || !variable) return NULL;
        scope->terms.items[variable].meaning = value;
    }
    /* Only the last assignment to a variable is stored. */
    size_t stores = 0;
    for (size_t i = 0; i < count; i++) {
        OrrTerm variable = orr_variable_term(scope, assignments[i].target);
        terms[stores] = scope->terms.items[variable].meaning;
        slots[stores] = assignments[i].target;
        stores += terms[stores] != 0;
        scope->terms.items[variable].meaning = 0;
    }
    return orr_compile_terms(scope, terms, slots, stores);
}
