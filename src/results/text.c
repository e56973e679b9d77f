#include <orrery/text.h>

#include "base/fail.h"
#include "base/formula.h"
#include "base/suggest.h"

#include <inttypes.h>
#include <stdio.h>

OrrText orr_quantity_text(double value, const char *unit) {
    OrrText result;
    quantity_format(result.text, sizeof result.text, value, unit);
    return result;
}

OrrText orr_count_text(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    OrrText result = {0};
    char *next = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) *next++ = ',';
        *next++ = digits[i];
    }
    return result;
}

OrrText orr_suggestion_text(const char *wanted, const char *const *names) {
    Suggestion suggestion = {.wanted = wanted};
    for (; *names; names++) suggestion_offer(&suggestion, *names);
    OrrText result;
    snprintf(result.text, sizeof result.text, "%s", suggestion_text(&suggestion));
    return result;
}

bool orr_read_quantity(const char *text, const char *unit, double *value, OrrError *error) {
    Quantity one;
    if (!unit_parse(unit, &one)) return FAIL_INPUT(error, (OrrPlace){0}, "unknown unit '%s'", unit);
    Wide amount = 0;
    if (!formula_evaluate(ORR_TEXT(text), NULL, one.dimension, &amount, error)) return false;
    *value = wide_to_double(amount / one.value);
    return true;
}
