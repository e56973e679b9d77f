/* Doubles as decimal text. Others use number.h. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include <stdbool.h>
#include <stddef.h>

/* As printf's %.*g, or as %.0f if `digits` is 0. `size` is at least 1. */
void digits_write(char *buffer, size_t size, double value, int digits);

/* The fewest digits that read back as the value, without an exponent. They must fit. */
void digits_write_shortest(char *buffer, size_t size, double value);

double digits_read(const char *text);

/* False unless it starts with a number that a double can hold. */
bool digits_read_part(const char *text, const char *end, double *value);

#endif
