#include "models/dynamics/transfer.h"

enum { HIGHEST_ORDER = 1000 };

static OrrNumbers trimmed(OrrNumbers polynomial) {
    for (; polynomial.count && *polynomial.items == 0; polynomial.count--) polynomial.items++;
    return polynomial;
}

bool read_transfer(OrrSetup *setup, OrrNumbers numerator, OrrNumbers denominator,
                   Transfer *transfer) {
    numerator = trimmed(numerator);
    denominator = trimmed(denominator);
    size_t count = denominator.count;
    if (!count)
        return orr_reject(setup, "denominator",
                          "it is 0; list its coefficients from the highest power");
    if (count > HIGHEST_ORDER + 1)
        return orr_reject(setup, "denominator", "its order is over %d; split it", HIGHEST_ORDER);
    if (numerator.count > count)
        return orr_reject(setup, "numerator",
                          "its order is above the denominator's, so the output would need the "
                          "future; add a pole, or coefficients of 0 to the denominator's end");
    double *scaled = orr_keep(setup, 2 * count * sizeof *scaled);
    if (!scaled) return false;
    for (size_t i = 0; i < numerator.count; i++)
        scaled[count - numerator.count + i] = numerator.items[i] / denominator.items[0];
    for (size_t i = 0; i < count; i++)
        scaled[count + i] = denominator.items[i] / denominator.items[0];
    *transfer = (Transfer){count - 1, scaled, scaled + count};
    return true;
}
