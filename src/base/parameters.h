/* Named values, which `$name` refers to. A table starts zeroed; it is filled, then settled, and
 * from then on only read, so that threads may share it. */
#ifndef BASE_PARAMETERS_H
#define BASE_PARAMETERS_H

#include "base/array.h"
#include "base/formula.h"
#include "base/map.h"

enum { MAX_PARAMETER_DEPTH = 32 };

struct Parameters {
    ARRAY(struct Parameter) list;
    Map positions;
};

/* Adds a parameter or replaces its value. Neither name nor value is copied. */
bool parameters_set(Parameters *parameters, const char *name, const OrrValue *value,
                    OrrError *error);

/* Refuses cycles, and works out each parameter that is a quantity. Any other is an error only once
 * a formula uses it. */
bool parameters_settle(Parameters *parameters, OrrError *error);

void parameters_free(Parameters *parameters);

bool parameters_has(const Parameters *parameters, const char *name);

/* What a value stands for: a parameter's value if it is just `$name`, and else itself. NULL if
 * there is no such parameter. */
const OrrValue *parameters_expand(const Parameters *parameters, const OrrValue *value,
                                  OrrError *error);

/* The quantity of the parameter whose name, of `length` bytes, is used at `place`. */
bool parameters_quantity(const Parameters *parameters, const char *name, size_t length,
                         OrrPlace place, Quantity *quantity, OrrError *error);

#endif
