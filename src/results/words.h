/* Pieces of text that several forms of the results share. */
#ifndef RESULTS_WORDS_H
#define RESULTS_WORDS_H

#include "base/units.h"

#include <orrery/study.h>

/* What does not fit is left out. */
void text_extend(OrrText *text, const char *format, ...) ORR_PRINTF(2, 3);

/* Sixteen hexadecimal digits. */
OrrText digest_text(uint64_t digest);

/* With that many significant digits; 0 for all. A huge number gets an exponent. */
OrrText number_text(double value, int digits);

/* "1 worker", "1,200 workers". */
OrrText counted_text(uint64_t count, const char *noun);

/* Enough digits of `value` to show the first two of `resolution`; four if that is not above 0. */
int digits_for(double value, double resolution);

/* "14.04 ± 0.31 min", or "14.04 min" without an interval. */
OrrText estimate_text(OrrEstimate estimate, DisplayUnit unit);

/* "plant.lathe"; either part may be "". */
OrrText full_name_text(const char *entity, const char *component);

/* "2027-03-01 06:30:00", or "" if there is no start date or no time. */
OrrText date_text(const OrrEpoch *epoch, double seconds);

/* The date if there is one, and else such as "90 min". */
OrrText instant_text(const OrrEpoch *epoch, double seconds);

/* "bottleneck" or "active": what the machines were ranked by. */
const char *bottleneck_basis(const OrrAccount *account);

/* False for a metric that is missing or has no value, and for a cost that nothing adds to. */
bool has_figure(const OrrCaseResult *result, const OrrFigures *line, OrrFigure figure);

/* False for a product or component with which nothing happened. */
bool has_any_figure(const OrrCaseResult *result, const OrrFigures *line);

/* The unit that suits a metric's mean. */
DisplayUnit unit_of(const OrrCaseResult *result, size_t metric);

/* The unit after the bound's number, such as knots, whose name is kept in `name`. Times and rates
 * span so many sizes that the value's own unit reads better. */
DisplayUnit unit_of_requirement(const OrrCaseResult *result, const OrrRequirement *requirement,
                                Phrase *name);

/* NULL in the base case. */
static inline const OrrEstimate *difference_of(const OrrCaseResult *result, size_t metric) {
    return result->differences ? &result->differences[metric] : NULL;
}

/* Whether the text is a finite number without a unit, such as "-1.5e3". */
bool read_plain_number(const char *text, double *value);

typedef struct ErrorText {
    char text[sizeof(OrrError) + 32];
} ErrorText;

ErrorText error_text(const OrrError *error);

#endif
