/* Numbers to and from text, whatever the locale. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* IEEE quadruple precision. Settings are worked out in it and rounded once, at the end, so that
 * `0.1 min` and `6 s` give one double and `200 d + 1 ns` keeps its last tick. */
typedef float Wide __attribute__((mode(TF)));

/* Reads digits with an optional point and exponent, or 0x and hexadecimal ones, but no sign.
 * Returns the end of the number, which is `text` if there is none. */
const char *wide_scan(const char *text, Wide *value);

/* Rounds away the last bits, in which two ways to the same number may differ. */
Wide wide_settle(Wide value);

double wide_to_double(Wide value);
Wide wide_power(Wide base, int exponent);

/* The nearest integer, halves away from zero; false if it does not lie within ±(2^63 - 2). */
bool wide_to_integer(Wide value, int64_t *integer);

enum { NUMBER_TEXT_SIZE = 48 };

/* Writes a number with zeros before it up to `width` digits, far faster than printf does. Returns
 * the end of the text. */
char *number_put_digits(char *text, uint64_t number, int width);

/* Writes that many significant digits at most, but all those before the point of a number under
 * 10^15. With 0, writes as many as it takes to read the same double back. Returns `buffer`. */
const char *number_format(char *buffer, size_t size, double value, int digits);

#endif
