#include "base/compiler.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/operations.h"
#include "base/parameters.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct Compiler {
    const OrrValue *source;
    const Parameters *parameters;
    Formula *formula;
    OrrError *error;
    const char *next; /* never at white space */
    int depth;
    const Vocabulary *vocabulary; /* NULL if there are no variables */
} Compiler;

/* A compiled part of the formula: the instructions from `start` up to `end`. */
typedef struct Operand {
    Dimension dimension;
    size_t start;
    size_t end;
} Operand;

static bool compile_expression(Compiler *compiler, Operand *result);
static bool compile_prefixed(Compiler *compiler, bool exponent, Operand *result);

/* Errors */

ORR_PRINTF(2, 3) static bool refuse(const Compiler *compiler, const char *format, ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return FAIL_INPUT(compiler->error, compiler->source->place, "%s %s",
                      phrase_quote(compiler->source->text).text, reason);
}

static Phrase word_at(const char *text) {
    return phrase_part(text, (size_t)(skip_word(text) - text));
}

static bool refuse_unit(const Compiler *compiler) {
    Phrase word = word_at(compiler->next);
    if (strcmp(word.text, "nm") == 0)
        return refuse(compiler, "has an ambiguous unit; write nmi for nautical miles, or 1e-9 m");
    if (strncmp(word.text, "month", 5) == 0)
        return refuse(compiler, "counts months, which differ in length; write days, as in 30 d");
    Suggestion suggestion = {.wanted = word.text};
    unit_offer_names(&suggestion);
    return refuse(compiler, "has the unknown unit %s; %s", phrase_quote(word.text).text,
                  suggestion_text(&suggestion));
}

/* Names the likely cause of text that follows a complete value. */
static bool refuse_leftover(const Compiler *compiler, const char *expected) {
    const char *next = compiler->next;
    if (!*next) return refuse(compiler, "ends too early; add the missing '%s'", expected);
    bool within_number = is_digit(next[-1]) && is_digit(next[1]);
    if (within_number && *next == ',')
        return refuse(compiler, "has a comma in a number; write a decimal point and no thousands "
                                "separators, as in 1.5 or 1500");
    if (within_number && *next == ':')
        return refuse(compiler, "looks like a time of day; write a duration with units, as in "
                                "22 h + 30 min");
    if (within_number && strchr("._'", *next))
        return refuse(compiler, "has separators in a number; write it without them, as in 1500000");
    if (compiler->vocabulary && *next == '=')
        return refuse(compiler, "has a single =; write == to compare");
    if (compiler->vocabulary && (skip_word(next) != next || *next == '$' || *next == '('))
        return refuse(
            compiler,
            "lacks an operator before %s; write * for a product, && for `and` and || for `or`",
            phrase_quote(next).text);
    Quantity unit;
    if (is_digit(*next) || *next == '$' || *next == '(' || unit_scan(next, &unit) != next)
        return refuse(compiler,
                      "lacks an operator before %s; write a number without spaces, and a sum as "
                      "in 1 h + 30 min",
                      phrase_quote(next).text);
    if (skip_word(next) != next) return refuse_unit(compiler);
    return refuse(compiler,
                  "cannot be read from %s on; write a quantity such as 90 s, or a formula",
                  phrase_quote(next).text);
}

static bool refuse_operand(const Compiler *compiler) {
    const char *next = compiler->next;
    if (!*next) return refuse(compiler, "ends too early; add the missing value");
    if (skip_word(next) == next)
        return refuse(compiler, "lacks a number at %s; write one there%s", phrase_quote(next).text,
                      *next == '*' ? ", or ^ for a power" : "");
    Phrase word = word_at(next);
    if (parameters_has(compiler->parameters, word.text))
        return refuse(compiler, "names a parameter without its $; did you mean '$%s'?", word.text);
    if (next != compiler->source->text && strchr(compiler->source->text, '/'))
        return refuse_unit(compiler);
    return refuse(compiler,
                  "is not a number: %s means nothing here; write a quantity such as 90 s, "
                  "a $parameter or a formula",
                  phrase_quote(word.text).text);
}

/* Units */

static Wide value_of(const Compiler *compiler, const Operand *operand) {
    return bytecode_run(compiler->formula->code.items + operand->start,
                        operand->end - operand->start);
}

static bool is_plain(const Operand *operand) {
    return dimension_equal(operand->dimension, DIMENSION_PLAIN);
}

static bool require_plain(const Compiler *compiler, const Operation *operation,
                          const Operand *operand) {
    if (is_plain(operand)) return true;
    return refuse(compiler, "gives %s to '%s', which takes a plain number; divide it by 1 %s",
                  dimension_describe(operand->dimension).text, operation->name,
                  dimension_example(operand->dimension).text);
}

/* A bare 0 suits any dimension. */
static bool unify(const Compiler *compiler, const Operation *operation, const Operand *first,
                  const Operand *second, Dimension *common) {
    *common = is_plain(first) ? second->dimension : first->dimension;
    if (dimension_equal(first->dimension, second->dimension)) return true;
    const Operand *bare = is_plain(first) ? first : second;
    if (is_plain(bare) && value_of(compiler, bare) == 0) return true;
    return refuse(compiler, "mixes %s with %s at '%s'; give both sides units of one kind",
                  dimension_describe(first->dimension).text,
                  dimension_describe(second->dimension).text, operation->name);
}

static bool raise_unit(const Compiler *compiler, Wide exponent, Dimension *dimension) {
    for (int base = 0; base < BASE_COUNT; base++) {
        if (!dimension->powers[base]) continue;
        double power = wide_to_double(dimension->powers[base] * exponent);
        if (power != floor(power) || fabs(power) > MAX_UNIT_POWER)
            return refuse(compiler,
                          "raises a unit to a broken or huge power; keep powers of units "
                          "whole and within %d",
                          MAX_UNIT_POWER);
        dimension->powers[base] = (int16_t)power;
    }
    return true;
}

static bool derive_unit(const Compiler *compiler, const Operation *operation, const Operand *first,
                        const Operand *last, Dimension *result) {
    Dimension common;
    *result = DIMENSION_PLAIN;
    switch (operation->rule) {
    case UNITS_PLAIN:
        return require_plain(compiler, operation, first) &&
               require_plain(compiler, operation, last);
    case UNITS_ANGLE:
        return dimension_equal(first->dimension, DIMENSION_ANGLE) ||
               require_plain(compiler, operation, first);
    case UNITS_KEPT:
        return unify(compiler, operation, first, last, result);
    case UNITS_COMPARED:
        return unify(compiler, operation, first, last, &common);
    case UNITS_SELECTED:
        return require_plain(compiler, operation, first) &&
               unify(compiler, operation, first + 1, last, result);
    default:
        *result = first->dimension;
    }
    if (operation->rule == UNITS_SQUARE_ROOT) return raise_unit(compiler, 0.5, result);
    if (operation->rule == UNITS_CUBE_ROOT) return raise_unit(compiler, (Wide)1 / 3, result);
    if (operation->rule == UNITS_POWER)
        return require_plain(compiler, operation, last) &&
               raise_unit(compiler, value_of(compiler, last), result);
    return dimension_multiply(result, last->dimension, operation->rule == UNITS_PRODUCT ? 1 : -1) ||
           refuse(compiler, "has too high a power of a unit; keep it within %d", MAX_UNIT_POWER);
}

/* Code */

static bool emit_constant(const Compiler *compiler, Quantity quantity, Operand *result) {
    size_t start = compiler->formula->code.count;
    if (compiler->vocabulary) quantity.dimension = DIMENSION_PLAIN;
    *result = (Operand){quantity.dimension, start, start + 1};
    Instruction instruction = {ORR_OP_CONSTANT, .constant = quantity.value};
    return ARRAY_PUSH(&compiler->formula->code, instruction) || fail_memory(compiler->error);
}

/* The result takes the place of the first operand. */
static bool emit(const Compiler *compiler, const Operation *operation, Operand *operands) {
    const Operand *last = operands + orr_operand_count(operation->instruction.opcode) - 1;
    Dimension dimension = DIMENSION_PLAIN;
    if (!compiler->vocabulary && !derive_unit(compiler, operation, operands, last, &dimension))
        return false;
    if (!ARRAY_PUSH(&compiler->formula->code, operation->instruction))
        return fail_memory(compiler->error);
    operands->dimension = dimension;
    operands->end = compiler->formula->code.count;
    return true;
}

/* Grammar */

static void move_to(Compiler *compiler, const char *text) { compiler->next = skip_spaces(text); }

static bool accept(Compiler *compiler, char sign) {
    if (*compiler->next != sign) return false;
    move_to(compiler, compiler->next + 1);
    return true;
}

static bool expect(Compiler *compiler, const char *sign) {
    return accept(compiler, *sign) || refuse_leftover(compiler, sign);
}

static bool descend(Compiler *compiler) {
    return ++compiler->depth <= MAX_FORMULA_DEPTH ||
           refuse(compiler, "is nested more than %d deep; move a part of it into a parameter",
                  MAX_FORMULA_DEPTH);
}

static const Operation *find_function(const Compiler *compiler) {
    Phrase name = word_at(compiler->next);
    Suggestion suggestion = {.wanted = name.text};
    const Operation *function = operation_find_function(&suggestion);
    if (function) return function;
    refuse(compiler, "calls the unknown function %s; %s", phrase_quote(name.text).text,
           suggestion_text(&suggestion));
    return NULL;
}

static bool compile_call(Compiler *compiler, Operand *result) {
    const Operation *function = find_function(compiler);
    if (!function) return false;
    move_to(compiler, strchr(compiler->next, '(') + 1);
    OrrOpcode opcode = function->instruction.opcode;
    size_t needed = orr_operand_count(opcode);
    size_t count = 1;
    Operand operands[2];
    if (!compile_expression(compiler, &operands[0])) return false;
    for (;
         (count < needed || opcode == ORR_OP_MIN || opcode == ORR_OP_MAX) && accept(compiler, ',');
         count++)
        if (!compile_expression(compiler, &operands[1]) || !emit(compiler, function, operands))
            return false;
    if (*compiler->next == ',' || (*compiler->next == ')' && count < needed))
        return refuse(compiler, "gives '%s' the wrong number of values; it takes %zu",
                      function->name, needed);
    if (!expect(compiler, ")") || (needed == 1 && !emit(compiler, function, operands)))
        return false;
    *result = operands[0];
    return true;
}

const char *skip_variable(const char *text) {
    const char *end = skip_word(text);
    while (end != text && *end == '.' && skip_word(end + 1) != end + 1) end = skip_word(end + 1);
    return end;
}

static bool is_variable(const Compiler *compiler, const char *text) {
    const char *end = skip_word(text);
    return end != text &&
           (skip_variable(text) != end ||
            compiler->vocabulary->has(compiler->vocabulary->context, word_at(text).text));
}

static bool compile_variable(Compiler *compiler, Operand *result) {
    size_t start = compiler->formula->code.count;
    Instruction instruction = {ORR_OP_VARIABLE, .name = compiler->next};
    *result = (Operand){DIMENSION_PLAIN, start, start + 1};
    move_to(compiler, skip_variable(compiler->next));
    return ARRAY_PUSH(&compiler->formula->code, instruction) || fail_memory(compiler->error);
}

static bool compile_primary(Compiler *compiler, Operand *result) {
    if (accept(compiler, '(')) return compile_expression(compiler, result) && expect(compiler, ")");
    const char *start = compiler->next;
    Quantity quantity = {0};
    const char *end = wide_scan(start, &quantity.value);
    if (*start == '$') {
        end = skip_word(start + 1);
        if (!parameters_quantity(compiler->parameters, start + 1, (size_t)(end - start - 1),
                                 compiler->source->place, &quantity, compiler->error))
            return false;
    } else if (end == start) {
        end = skip_word(start);
        if (end != start && *skip_spaces(end) == '(') return compile_call(compiler, result);
        bool is_pi = end == start + 2 && strncmp(start, "pi", 2) == 0;
        if (compiler->vocabulary && end != start && (!is_pi || is_variable(compiler, start)))
            return compile_variable(compiler, result);
        if (!is_pi) return refuse_operand(compiler);
        quantity.value = M_PI;
    }
    move_to(compiler, end);
    return emit_constant(compiler, quantity, result);
}

/* A % is the remainder if a value follows it, as in `7 % 2` and `7 % -2`; `7% - 2` subtracts. */
static bool is_percent(const char *sign) {
    if (*sign != '%') return false;
    const char *next = skip_spaces(sign + 1);
    if (*next == '-' && sign[-1] == ' ' && next[1] != ' ') return false;
    return skip_word(next) == next && *next != '$' && *next != '(' && *next != '.';
}

/* Among variables, a unit follows a number and has no spaces, and one that starts with a slash is
 * written as in `50 /h`. So `6 ms / h` and `1/m` divide by variables. */
static bool compile_plain_unit(Compiler *compiler, const Operand *result) {
    const char *start = compiler->next;
    Instruction *number = &compiler->formula->code.items[result->end - 1];
    if (number->opcode != ORR_OP_CONSTANT) return true;
    Quantity unit = {.value = (Wide)1 / 100};
    size_t length = 1;
    if (!is_percent(start)) {
        if (*start == '/' ? start[-1] != ' ' || is_variable(compiler, start + 1)
                          : skip_word(start) == start)
            return true;
        Phrase text = phrase_part(start, strnlen(start, sizeof text.text));
        text.text[strcspn(text.text, " ")] = 0;
        length = (size_t)(unit_scan(text.text, &unit) - text.text);
    }
    for (const char *word = start; word < start + length; word = skip_word(word) + 1)
        if (is_variable(compiler, word))
            return refuse(compiler,
                          "has %s, which is both a unit and a variable here; write an operator "
                          "with spaces before the variable, or the number in SI without a unit",
                          phrase_quote(word_at(word).text).text);
    if (length) number->constant *= unit.value;
    move_to(compiler, start + length);
    return true;
}

static bool compile_unit(Compiler *compiler, Operand *result) {
    if (compiler->vocabulary) return compile_plain_unit(compiler, result);
    Quantity unit = {.value = (Wide)1 / 100};
    const char *start = compiler->next;
    const char *end = is_percent(start) ? start + 1 : unit_scan(start, &unit);
    /* `1 h min` is a slip, but `$length / h` is not. */
    if (end == start || (!is_plain(result) && *start != '/')) return true;
    move_to(compiler, end);
    Operand operands[2] = {*result};
    if (!emit_constant(compiler, unit, &operands[1]) ||
        !emit(compiler, &operation_multiply, operands))
        return false;
    *result = operands[0];
    return true;
}

/* An exponent leaves a unit to the whole power: `10^3 s` is 1000 s. */
static bool compile_power(Compiler *compiler, bool exponent, Operand *result) {
    Operand operands[2];
    if (!compile_primary(compiler, operands) || (!exponent && !compile_unit(compiler, operands)))
        return false;
    if (accept(compiler, '^')) {
        if (!descend(compiler) || !compile_prefixed(compiler, true, &operands[1]) ||
            !emit(compiler, &operation_power, operands) ||
            (!exponent && !compile_unit(compiler, operands)))
            return false;
        compiler->depth--;
    }
    *result = operands[0];
    return true;
}

/* A power in dBm is one literal, since its sign belongs inside the logarithm. */
static const char *scan_dbm(const char *text, Quantity *power) {
    const char *digits = text + (*text == '-');
    int after = fold_case(*skip_spaces(digits + strspn(digits, "0123456789.")));
    if (after != 'd' && after != 'e') return NULL;
    Wide level;
    const char *end = wide_scan(digits, &level);
    const char *unit = skip_spaces(end);
    if (end == digits || strncmp(unit, "dBm", 3) != 0 || skip_word(unit) != unit + 3) return NULL;
    unit_parse("mW", power);
    power->value *= pow(10, wide_to_double(digits == text ? level : -level) / 10);
    return unit + 3;
}

static bool compile_prefixed(Compiler *compiler, bool exponent, Operand *result) {
    accept(compiler, '+');
    Quantity power;
    const char *end = exponent ? NULL : scan_dbm(compiler->next, &power);
    if (end) {
        move_to(compiler, end);
        return emit_constant(compiler, power, result);
    }
    const Operation *prefix = operation_find_prefix(compiler->next);
    if (!prefix) return compile_power(compiler, exponent, result);
    move_to(compiler, compiler->next + strlen(prefix->name));
    if (!descend(compiler) || !compile_prefixed(compiler, exponent, result)) return false;
    compiler->depth--;
    return emit(compiler, prefix, result);
}

/* Takes the operators that bind more tightly than `precedence`. */
static bool compile_infix(Compiler *compiler, int precedence, Operand *result) {
    Operand operands[2];
    if (!compile_prefixed(compiler, false, &operands[0])) return false;
    for (;;) {
        const Operation *infix = operation_find_infix(compiler->next);
        if (!infix || infix->precedence <= precedence) break;
        move_to(compiler, compiler->next + strlen(infix->name));
        if (!descend(compiler) || !compile_infix(compiler, infix->precedence, &operands[1]) ||
            !emit(compiler, infix, operands))
            return false;
        compiler->depth--;
    }
    *result = operands[0];
    return true;
}

static bool compile_expression(Compiler *compiler, Operand *result) {
    Operand operands[3];
    if (!descend(compiler) || !compile_infix(compiler, 0, &operands[0])) return false;
    if (accept(compiler, '?') &&
        !(compile_expression(compiler, &operands[1]) && expect(compiler, ":") &&
          compile_expression(compiler, &operands[2]) &&
          emit(compiler, &operation_select, operands)))
        return false;
    compiler->depth--;
    *result = operands[0];
    return true;
}

bool formula_compile(const OrrValue *source, const Parameters *parameters, Formula *formula,
                     OrrError *error) {
    return formula_compile_plain(source, parameters, NULL, formula, error);
}

bool formula_compile_plain(const OrrValue *source, const Parameters *parameters,
                           const Vocabulary *vocabulary, Formula *formula, OrrError *error) {
    *formula = (Formula){0};
    Compiler compiler = {source, parameters, formula, error, skip_spaces(source->text),
                         0,      vocabulary};
    if (!*compiler.next)
        return FAIL_INPUT(error, source->place, "the value is missing; write a number or quantity");
    Operand result;
    if (!compile_expression(&compiler, &result)) return false;
    formula->dimension = result.dimension;
    return !*compiler.next || refuse_leftover(&compiler, "");
}
