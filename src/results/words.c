#include "results/words.h"

#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void text_extend(OrrText *text, const char *format, ...) {
    size_t used = strlen(text->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->text + used, sizeof text->text - used, format, arguments);
    va_end(arguments);
}

OrrText digest_text(uint64_t digest) {
    OrrText result;
    snprintf(result.text, sizeof result.text, "%016" PRIx64, digest);
    return result;
}

OrrText number_text(double value, int digits) {
    OrrText result;
    number_format(result.text, sizeof result.text, value, digits);
    return result;
}

OrrText counted_text(uint64_t count, const char *noun) {
    OrrText result = orr_count_text(count);
    text_extend(&result, " %s%s", noun, count == 1 ? "" : "s");
    return result;
}

OrrText variant_text(const OrrVariant *variant) {
    if (variant->count == 0) return (OrrText){"base case"};
    OrrText result = {""};
    for (size_t i = 0; i < variant->count; i++) {
        text_extend(&result, "%s%s=%s", i ? ", " : "", variant->names[i], variant->texts[i]);
    }
    return result;
}

bool read_plain_number(const char *text, double *value) {
    const char *digits = text + (*text == '-');
    Wide magnitude = 0;
    const char *end = wide_scan(digits, &magnitude);
    if (end == digits || *end) return false;
    *value = wide_to_double(digits == text ? magnitude : -magnitude);
    return isfinite(*value);
}

ErrorText error_text(const OrrError *error) {
    ErrorText result;
    orr_error_format(error, result.text, sizeof result.text);
    return result;
}
