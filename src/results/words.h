/* Pieces of text that several forms of the results share. */
#ifndef RESULTS_WORDS_H
#define RESULTS_WORDS_H

#include <orrery/study.h>
#include <orrery/text.h>

/* What does not fit is left out. */
void text_extend(OrrText *text, const char *format, ...) ORR_PRINTF(2, 3);

/* Sixteen hexadecimal digits. */
OrrText digest_text(uint64_t digest);

/* With that many significant digits; 0 for all. */
OrrText number_text(double value, int digits);

/* "1 worker", "1,200 workers". */
OrrText counted_text(uint64_t count, const char *noun);

/* "tellers=2, mean=1 min", cut short if it is long; "base case" if nothing is swept. */
OrrText variant_text(const OrrVariant *variant);

/* Whether the text is a finite number without a unit, such as "-1.5e3". */
bool read_plain_number(const char *text, double *value);

typedef struct ErrorText {
    char text[sizeof(OrrError) + 32];
} ErrorText;

ErrorText error_text(const OrrError *error);

#endif
