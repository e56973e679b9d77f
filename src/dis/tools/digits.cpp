extern "C" {
#include "dis/tools/digits.h"
}

#include <charconv>
#include <cmath>
#include <cstring>

/* Readers take a number without a point or exponent for an integer, which has no sign at zero and
 * no more than 64 bits. */
template <typename Real> static char *put(char *text, Real value) {
    char *end = text + DIS_MOST_DIGITS;
    if (value == 0) return stpcpy(text, std::signbit(value) ? "-0.0" : "0");
    if (std::fabs(value) < 1e15) return std::to_chars(text, end, value).ptr;
    return std::to_chars(text, end, value, std::chars_format::scientific).ptr;
}

char *dis_put_double(char *text, double value) { return put(text, value); }

/* The shortest text of this one float, if rounded to a double first, gives its neighbour. */
char *dis_put_float(char *text, float value) {
    return std::fabs(value) == 7.038531e-26F ? put<double>(text, value) : put(text, value);
}
