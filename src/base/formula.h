/* Formulas, of which a plain quantity such as `90 s` is the simplest, and the parameters that they
 * refer to. With a finished model, use orr_model_evaluate. */
#ifndef BASE_FORMULA_H
#define BASE_FORMULA_H

#include "base/units.h"

#include <orrery/value.h>

/* See parameters.h. Wherever one is asked for, NULL stands for none. */
typedef struct Parameters Parameters;

/* Works out a text value, which must give a finite quantity of that dimension, or a bare 0. */
bool formula_evaluate(const OrrValue *value, const Parameters *parameters, Dimension dimension,
                      Wide *result, OrrError *error);

/* The same for a plain number that must be whole. */
bool formula_evaluate_integer(const OrrValue *value, const Parameters *parameters, int64_t *result,
                              OrrError *error);

/* The same for any dimension. */
bool formula_evaluate_any(const OrrValue *value, const Parameters *parameters, Quantity *result,
                          OrrError *error);

/* Turns the number that a text value gave into an integer, if it is one. */
bool quantity_to_integer(Wide number, const OrrValue *value, int64_t *result, OrrError *error);

/* Turns the seconds that a value gave into the nearest tick. The error suggests `resolution`. */
bool seconds_to_ticks(Wide seconds, Wide ticks_per_second, OrrPlace place, int64_t *ticks,
                      OrrError *error);

#endif
