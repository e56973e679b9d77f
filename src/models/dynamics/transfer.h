/* Transfer functions, in s or in z. */
#ifndef MODELS_DYNAMICS_TRANSFER_H
#define MODELS_DYNAMICS_TRANSFER_H

#include <orrery/terms.h>

/* Both polynomials have order + 1 coefficients, from the highest power, and denominator[0] is 1. */
typedef struct Transfer {
    size_t order;
    const double *numerator;
    const double *denominator;
} Transfer;

/* From the component's fields `numerator` and `denominator`. */
bool read_transfer(OrrSetup *setup, OrrNumbers numerator, OrrNumbers denominator,
                   Transfer *transfer);

#define NUMBERS_FIELD(Type, member)                                                                \
    ORR_LIST_FIELD(Type, member, ORR_ITEM(double), .unit = ORR_ANY_UNIT)

#endif
