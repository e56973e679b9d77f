/* Units, and quantities: numbers in SI units with a dimension. formula.h reads them from text. */
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include "base/number.h"
#include "base/phrase.h"

enum { BASE_KILOGRAM, BASE_METRE, BASE_BIT, BASE_RADIAN, BASE_AMPERE, BASE_KELVIN, BASE_SECOND };
enum { BASE_COUNT = BASE_SECOND + 1, MAX_UNIT_POWER = 12 };

typedef struct Dimension {
    int16_t powers[BASE_COUNT];
} Dimension;

#define DIMENSION_PLAIN ((Dimension){{0}})
#define DIMENSION_TIME ((Dimension){{[BASE_SECOND] = 1}})
#define DIMENSION_ANGLE ((Dimension){{[BASE_RADIAN] = 1}})

/* Where it is asked for, any other will do. */
#define DIMENSION_ANY ((Dimension){{INT16_MAX}})

typedef struct Quantity {
    Wide value;
    Dimension dimension;
} Quantity;

bool dimension_equal(Dimension first, Dimension second);

static inline bool dimension_suits(Dimension found, Dimension needed) {
    return dimension_equal(found, needed) || dimension_equal(needed, DIMENSION_ANY);
}

/* Multiplies by `factor` to the power `power`; false if a power passes MAX_UNIT_POWER. */
bool dimension_multiply(Dimension *product, Dimension factor, int power);

/* "a time", "a plain number", "a quantity in kg/s". */
Phrase dimension_describe(Dimension dimension);

/* An everyday unit of that dimension, for examples in messages. */
Phrase dimension_example(Dimension dimension);

/* Reads the longest unit at the start of a text, such as "min", "/h" or "kg*m/s^2", as the quantity
 * that it stands for. Returns its end, which is `text` if there is none. */
const char *unit_scan(const char *text, Quantity *unit);

/* Reads a whole text as a unit; "1/s" is one too, and NULL and "" are the plain number 1. */
bool unit_parse(const char *text, Quantity *unit);

/* Offers the units' names for a misspelt one. */
struct Suggestion;
void unit_offer_names(struct Suggestion *suggestion);

typedef struct DisplayUnit {
    const char *name; /* "min", "/h", or "" */
    double scale;     /* one of them in SI units */
} DisplayUnit;

/* The unit in which a value in the SI unit `unit` ("s", "1/s", "") reads best. */
DisplayUnit unit_for_display(double value, const char *unit);

/* Writes four digits in that unit, as "14.04 min" or "46.02 /h", and returns `buffer`. */
const char *quantity_format(char *buffer, size_t size, double value, const char *unit);

#endif
