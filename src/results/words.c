#include "results/words.h"

#include "base/array.h"
#include "base/letters.h"
#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { USUAL_DIGITS = 4, MOST_DIGITS = 15, HUGE_DIGITS = 11 };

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
    bool huge = digits > 0 && digits < HUGE_DIGITS && fabs(value) >= 1e10 && isfinite(value);
    int exponent = huge ? (int)floor(log10(fabs(value))) : 0;
    number_format(result.text, sizeof result.text, huge ? value / pow(10, exponent) : value,
                  digits);
    if (huge) text_extend(&result, "e+%d", exponent);
    return result;
}

OrrText counted_text(uint64_t count, const char *noun) {
    OrrText result = orr_count_text(count);
    text_extend(&result, " %s%s", noun, count == 1 ? "" : "s");
    return result;
}

int digits_for(double value, double resolution) {
    if (!(resolution > 0) || value == 0 || !isfinite(value)) return USUAL_DIGITS;
    double digits = floor(log10(fabs(value))) - floor(log10(resolution)) + 2;
    return (int)fmin(fmax(digits, 2), MOST_DIGITS);
}

/* With commas between the thousands, if it has no decimals to show. */
static OrrText rounded_text(double value, int digits) {
    double size = fabs(value);
    if (!(size >= 1000 && size < (digits < HUGE_DIGITS ? 1e10 : 1e15) &&
          size >= pow(10, digits - 1))) {
        return number_text(value, digits);
    }
    OrrText text = {""};
    text_extend(&text, "%s%s", value < 0 ? "-" : "", orr_count_text((uint64_t)round(size)).text);
    return text;
}

OrrText estimate_text(OrrEstimate estimate, DisplayUnit unit) {
    double mean = estimate.mean / unit.scale;
    double half_width = estimate.half_width / unit.scale;
    if (fabs(mean) < half_width && isfinite(half_width)) {
        double last_digit = pow(10, floor(log10(half_width)) - 1);
        mean = round(mean / last_digit) * last_digit + 0.0;
    }
    OrrText text = rounded_text(mean, digits_for(mean, half_width));
    if (half_width > 0) text_extend(&text, " ± %s", rounded_text(half_width, 2).text);
    if (*unit.name) text_extend(&text, " %s", unit.name);
    return text;
}

OrrText full_name_text(const char *entity, const char *component) {
    OrrText text = {""};
    const char *parts[] = {entity, *entity && *component ? "." : "", component};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        strncat(text.text, parts[i], sizeof text.text - 1 - strlen(text.text));
    return text;
}

OrrText date_text(const OrrEpoch *epoch, double seconds) {
    OrrText text = {""};

    /* Dates drop parts of a second, and a whole one may have come out a little short. */
    double ticks = (floor(seconds + 1e-6) + 0.25) * epoch->ticks_per_second;
    if (epoch->dated && fabs(ticks) < 0x1p63) {
        orr_format_instant(epoch, (OrrTime)floor(ticks), text.text, sizeof text.text);
    }
    return text;
}

OrrText instant_text(const OrrEpoch *epoch, double seconds) {
    return epoch->dated || isnan(seconds) ? date_text(epoch, seconds)
                                          : orr_quantity_text(seconds, "s");
}

const char *bottleneck_basis(const OrrAccount *account) {
    return account->outline.ranks_bottlenecks ? "bottleneck" : "active";
}

bool has_figure(const OrrCaseResult *result, const OrrFigures *line, OrrFigure figure) {
    if (line->metrics[figure] == ORR_NO_METRIC) return false;
    double mean = result->estimates[line->metrics[figure]].mean;
    return isfinite(mean) && (figure != ORR_COST || mean != 0);
}

bool has_any_figure(const OrrCaseResult *result, const OrrFigures *line) {
    bool totals = !*line->component && !*line->product;
    for (OrrFigure figure = 0; figure < ORR_FIGURE_COUNT; figure++) {
        if (!has_figure(result, line, figure)) continue;
        bool share = figure == ORR_ON_TIME || figure == ORR_FILL_RATE;
        if (totals || share || result->estimates[line->metrics[figure]].mean != 0) return true;
    }
    return false;
}

DisplayUnit unit_of(const OrrCaseResult *result, size_t metric) {
    if (orr_is_share(&result->metrics[metric])) return (DisplayUnit){"%", 0.01};
    double mean = result->estimates[metric].mean;
    return unit_for_display(isfinite(mean) ? mean : 0, result->metrics[metric].unit);
}

DisplayUnit unit_of_requirement(const OrrCaseResult *result, const OrrRequirement *requirement,
                                Phrase *name) {
    DisplayUnit usual = unit_of(result, requirement->metric);
    const char *own = result->metrics[requirement->metric].unit;
    const char *bound = strpbrk(requirement->text, "<>~\xe2");
    bound = bound ? strpbrk(bound, "0123456789") : NULL;
    if (!bound || !own || !*own || strcmp(own, "s") == 0 || strcmp(own, "1/s") == 0) return usual;
    const char *start = skip_spaces(wide_scan(bound, &(Wide){0}));
    Quantity written = {0};
    Quantity needed;
    const char *end = unit_scan(start, &written);
    if (end == start || !unit_parse(own, &needed) ||
        !dimension_equal(written.dimension, needed.dimension))
        return usual;
    *name = phrase_part(start, (size_t)(end - start));
    return (DisplayUnit){name->text, wide_to_double(written.value / needed.value)};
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
