/* Text to and from people, for a program that speaks as scenarios and summaries do. */
#ifndef ORRERY_TEXT_H
#define ORRERY_TEXT_H

#include <orrery/error.h>

#include <stdint.h>

typedef struct OrrText {
    char text[280];
} OrrText;

/* A value in an SI unit ("s", "1/s", "") in the unit that suits it: "14.04 min", "46.02 /h". */
ORR_API OrrText orr_quantity_text(double value, const char *unit);

/* "1,203,344". */
ORR_API OrrText orr_count_text(uint64_t count);

/* "did you mean 'x'?" if one of the names is near, else a list of them. NULL ends `names`. */
ORR_API OrrText orr_suggestion_text(const char *wanted, const char *const *names);

/* Reads a quantity such as "512 MB", or a formula, as a multiple of `unit`, such as "B". */
ORR_API bool orr_read_quantity(const char *text, const char *unit, double *value, OrrError *error);

/* Reads a latitude and then a longitude, such as "21.3, -157.9" or "21 18 N 157 52 W", in radians.
 */
ORR_API bool orr_read_coordinates(const char *text, double *latitude, double *longitude,
                                  OrrError *error);

#endif
