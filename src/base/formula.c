#include "base/formula.h"

#include "base/compiler.h"
#include "base/fail.h"
#include "base/letters.h"
#include "base/parameters.h"
#include "base/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Puts a better error in place of the compiler's if the text has a sign of money. */
static void explain_money(const OrrValue *value, OrrError *error) {
    for (const char *next = value->text; *next && error->kind == ORR_ERROR_INPUT; next++) {
        const char *end = skip_currency(next);
        if (end == next || space_length(next) || (*next == '$' && !is_digit(*end))) continue;
        orr_error_set(error, ORR_ERROR_INPUT, value->place,
                      "%s has a currency; write money as a plain number, as in 1200 or 50 /h",
                      phrase_quote(value->text).text);
        return;
    }
}

bool formula_evaluate_any(const OrrValue *value, const Parameters *parameters, Quantity *result,
                          OrrError *error) {
    if (!value_expect(value, ORR_VALUE_TEXT, "a number or quantity", error)) return false;
    /* Most values are bare numbers. */
    *result = (Quantity){0};
    if (*value->text && !*wide_scan(value->text, &result->value) && isfinite((double)result->value))
        return true;
    Formula formula;
    bool compiled = formula_compile(value, parameters, &formula, error);
    if (compiled)
        *result =
            (Quantity){bytecode_run(formula.code.items, formula.code.count), formula.dimension};
    free(formula.code.items);
    if (!compiled) {
        explain_money(value, error);
        return false;
    }
    if (isfinite((double)result->value)) return true;
    return FAIL_INPUT(error, value->place,
                      "%s has no finite value; look for a division by zero, an overflow or a "
                      "function outside its domain",
                      phrase_quote(value->text).text);
}

static Phrase advise_unit(const char *text, Quantity found, Dimension needed) {
    Phrase unit = dimension_example(needed);
    if (dimension_equal(needed, DIMENSION_PLAIN)) return phrase_format("leave the unit out");
    /* In 1/2 h, the unit binds to the 2. */
    int fraction = (int)strspn(text, "0123456789./");
    if (memchr(text, '/', (size_t)fraction) && is_digit(text[fraction - 1]) && text[fraction] &&
        !text[fraction + (int)strcspn(text + fraction, "+-*/^()")])
        return phrase_format("for a fraction of a unit, write %.*s * 1 %.60s", fraction, text,
                             skip_spaces(text + fraction));
    Dimension product = found.dimension;
    if (dimension_multiply(&product, needed, 1) && dimension_equal(product, DIMENSION_PLAIN))
        return phrase_format("for its inverse, write 1 / (%.60s)", text);
    char number[NUMBER_TEXT_SIZE] = "5";
    if (dimension_equal(found.dimension, DIMENSION_PLAIN))
        number_format(number, sizeof number, wide_to_double(found.value), 0);
    if (strcmp(unit.text, "W") == 0)
        return phrase_format("write a unit of that kind, as in %s W or %s dBm", number, number);
    return phrase_format("write a unit of that kind, as in %s %s", number, unit.text);
}

bool formula_evaluate(const OrrValue *value, const Parameters *parameters, Dimension dimension,
                      Wide *result, OrrError *error) {
    Quantity quantity;
    value = parameters_expand(parameters, value, error);
    if (!value || !formula_evaluate_any(value, parameters, &quantity, error)) return false;
    *result = quantity.value;
    if (dimension_suits(quantity.dimension, dimension)) return true;
    bool bare = dimension_equal(quantity.dimension, DIMENSION_PLAIN);
    if (bare && quantity.value == 0) return true;
    Phrase found = bare ? phrase_format("has no unit")
                        : phrase_format("is %s", dimension_describe(quantity.dimension).text);
    return FAIL_INPUT(error, value->place, "%s %s, but %s is needed; %s",
                      phrase_quote(value->text).text, found.text,
                      dimension_describe(dimension).text,
                      advise_unit(value->text, quantity, dimension).text);
}

bool formula_evaluate_integer(const OrrValue *value, const Parameters *parameters, int64_t *result,
                              OrrError *error) {
    Wide number;
    value = parameters_expand(parameters, value, error);
    return value && formula_evaluate(value, parameters, DIMENSION_PLAIN, &number, error) &&
           quantity_to_integer(number, value, result, error);
}

bool quantity_to_integer(Wide number, const OrrValue *value, int64_t *result, OrrError *error) {
    number = wide_settle(number);
    if (number < (Wide)INT64_MIN || number > (Wide)INT64_MAX)
        return FAIL_INPUT(error, value->place, "%s is too large; keep it under 2^63",
                          phrase_quote(value->text).text);
    *result = (int64_t)number;
    if ((Wide)*result == number) return true;
    return FAIL_INPUT(error, value->place, "%s is not a whole number; write one, or use round()",
                      phrase_quote(value->text).text);
}

bool seconds_to_ticks(Wide seconds, Wide ticks_per_second, OrrPlace place, int64_t *ticks,
                      OrrError *error) {
    if (wide_to_integer(seconds * ticks_per_second, ticks)) return true;
    char time[64];
    char longest[64];
    quantity_format(time, sizeof time, wide_to_double(seconds), "s");
    quantity_format(longest, sizeof longest, wide_to_double(0x1p63 / ticks_per_second), "s");
    return FAIL_INPUT(error, place,
                      "%s overflows the clock, which ends at %s; shorten it or set a coarser "
                      "`resolution`",
                      time, longest);
}
