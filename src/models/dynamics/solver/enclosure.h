/* Enclosures: a quartic in s, for s from -1 to 1, and how far a value can be from it. Arithmetic on
 * them bounds a formula over a whole interval of time, which no number of samples can do. Sums of
 * states are exact, since a step's dense output is such a polynomial itself. */
#ifndef MODELS_DYNAMICS_SOLVER_ENCLOSURE_H
#define MODELS_DYNAMICS_SOLVER_ENCLOSURE_H

#include <orrery/terms.h>

#include <math.h>

enum { QUARTIC = 5 };

/* The error is infinite if nothing is known. c[0] is NaN if the value exists nowhere. */
typedef struct Enclosure {
    double c[QUARTIC];
    double error;
} Enclosure;

static inline double quartic_at(const double *c, double s) {
    return c[0] + s * (c[1] + s * (c[2] + s * (c[3] + s * c[4])));
}

/* How far the value can be from c[0]. */
static inline double enclosure_spread(const Enclosure *x) {
    return fabs(x->c[1]) + fabs(x->c[2]) + fabs(x->c[3]) + fabs(x->c[4]) + x->error;
}

static inline Enclosure enclosure_sum(const Enclosure *x, double sign, const Enclosure *y) {
    Enclosure sum = {.error = x->error + y->error};
    for (int i = 0; i < QUARTIC; i++) sum.c[i] = x->c[i] + sign * y->c[i];
    return sum;
}

/* The same polynomial, of centre + radius * s. */
Enclosure enclose_quartic(const double *c, double centre, double radius);

/* The quartic through values at -1, -1/2, 0, 1/2 and 1. Its error is an estimate. */
Enclosure enclose_samples(const double *values);

/* Of an operation that does not jump; its operands are places in `earlier`. */
Enclosure enclose_operation(const OrrOperation *operation, const Enclosure *earlier);

#endif
