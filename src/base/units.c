#include "base/units.h"

#include "base/array.h"
#include "base/letters.h"
#include "base/suggest.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define TIME {{[BASE_SECOND] = 1}}
#define RATE {{[BASE_SECOND] = -1}}
#define LENGTH {{[BASE_METRE] = 1}}
#define SPEED {{[BASE_METRE] = 1, [BASE_SECOND] = -1}}
#define MASS {{[BASE_KILOGRAM] = 1}}
#define ANGLE {{[BASE_RADIAN] = 1}}
#define DATA {{[BASE_BIT] = 1}}
#define DATA_RATE {{[BASE_BIT] = 1, [BASE_SECOND] = -1}}
#define DERIVED(metres, seconds, amperes)                                                          \
    {{[BASE_KILOGRAM] = 1, [BASE_METRE] = (metres), [BASE_SECOND] = (seconds),                     \
      [BASE_AMPERE] = (amperes)}}
/* clang-format on */

/* A unit's size is a ratio of two doubles, so that it is exact. */
typedef struct Unit {
    const char *names[8];
    double numerator;
    double denominator;
    Dimension dimension;
} Unit;

/* Prefixes are spelt out rather than combined freely, so that a slip such as `Ms` or `mbit` is an
 * error; so is `nm`, which sailors and physicists read differently. */
static const Unit units[] = {
    {{"s", "sec", "secs", "second", "seconds"}, 1, 1, TIME},
    {{"min", "mins", "minute", "minutes"}, 60, 1, TIME},
    {{"h", "hr", "hrs", "hour", "hours"}, 3600, 1, TIME},
    {{"d", "day", "days"}, 86400, 1, TIME},
    {{"ms", "msec", "millisecond", "milliseconds"}, 1, 1e3, TIME},
    {{"us", "\u00b5s", "\u03bcs", "usec", "microsecond", "microseconds"}, 1, 1e6, TIME},
    {{"ns", "nsec", "nanosecond", "nanoseconds"}, 1, 1e9, TIME},
    {{"ps", "picosecond", "picoseconds"}, 1, 1e12, TIME},
    {{"wk", "week", "weeks"}, 7 * 86400, 1, TIME},
    {{"yr", "y", "year", "years"}, 365 * 86400, 1, TIME},
    {{"Hz", "hertz"}, 1, 1, RATE},
    {{"kHz"}, 1e3, 1, RATE},
    {{"MHz"}, 1e6, 1, RATE},
    {{"GHz"}, 1e9, 1, RATE},
    {{"m", "metre", "metres", "meter", "meters"}, 1, 1, LENGTH},
    {{"km", "kilometre", "kilometres", "kilometer", "kilometers"}, 1e3, 1, LENGTH},
    {{"cm"}, 1, 1e2, LENGTH},
    {{"mm"}, 1, 1e3, LENGTH},
    {{"um", "\u00b5m", "\u03bcm"}, 1, 1e6, LENGTH},
    {{"in", "inch", "inches"}, 254, 1e4, LENGTH},
    {{"ft", "foot", "feet"}, 3048, 1e4, LENGTH},
    {{"yd", "yard", "yards"}, 9144, 1e4, LENGTH},
    {{"mi", "mile", "miles"}, 1609344, 1e3, LENGTH},
    {{"nmi", "NM"}, 1852, 1, LENGTH},
    {{"kn", "kt", "kts", "knot", "knots"}, 1852, 3600, SPEED},
    {{"mph"}, 1609344, 3600e3, SPEED},
    {{"kph"}, 1000, 3600, SPEED},
    {{"L", "l", "litre", "litres", "liter", "liters"}, 1, 1e3, {{[BASE_METRE] = 3}}},
    {{"kg", "kilogram", "kilograms"}, 1, 1, MASS},
    {{"g", "gram", "grams"}, 1, 1e3, MASS},
    {{"mg"}, 1, 1e6, MASS},
    {{"t", "tonne", "tonnes"}, 1e3, 1, MASS},
    {{"lb", "lbs"}, 45359237, 1e8, MASS},
    {{"rad", "radian", "radians"}, 1, 1, ANGLE},
    {{"mrad"}, 1, 1e3, ANGLE},
    {{"deg", "\u00b0", "degree", "degrees"}, M_PI, 180, ANGLE},
    {{"rpm"}, M_PI, 30, {{[BASE_RADIAN] = 1, [BASE_SECOND] = -1}}},
    {{"bit", "bits"}, 1, 1, DATA},
    {{"kbit"}, 1e3, 1, DATA},
    {{"Mbit"}, 1e6, 1, DATA},
    {{"Gbit"}, 1e9, 1, DATA},
    {{"B", "byte", "bytes"}, 8, 1, DATA},
    {{"kB"}, 8e3, 1, DATA},
    {{"MB"}, 8e6, 1, DATA},
    {{"GB"}, 8e9, 1, DATA},
    {{"TB"}, 8e12, 1, DATA},
    {{"KiB"}, 0x8p10, 1, DATA},
    {{"MiB"}, 0x8p20, 1, DATA},
    {{"GiB"}, 0x8p30, 1, DATA},
    {{"TiB"}, 0x8p40, 1, DATA},
    {{"bps"}, 1, 1, DATA_RATE},
    {{"kbps"}, 1e3, 1, DATA_RATE},
    {{"Mbps"}, 1e6, 1, DATA_RATE},
    {{"Gbps"}, 1e9, 1, DATA_RATE},
    {{"N"}, 1, 1, DERIVED(1, -2, 0)},
    {{"Pa"}, 1, 1, DERIVED(-1, -2, 0)},
    {{"kPa"}, 1e3, 1, DERIVED(-1, -2, 0)},
    {{"bar"}, 1e5, 1, DERIVED(-1, -2, 0)},
    {{"J"}, 1, 1, DERIVED(2, -2, 0)},
    {{"kJ"}, 1e3, 1, DERIVED(2, -2, 0)},
    {{"Wh"}, 3600, 1, DERIVED(2, -2, 0)},
    {{"kWh"}, 3600e3, 1, DERIVED(2, -2, 0)},
    {{"W"}, 1, 1, DERIVED(2, -3, 0)},
    {{"mW"}, 1, 1e3, DERIVED(2, -3, 0)},
    {{"kW"}, 1e3, 1, DERIVED(2, -3, 0)},
    {{"MW"}, 1e6, 1, DERIVED(2, -3, 0)},
    {{"V"}, 1, 1, DERIVED(2, -3, -1)},
    {{"mV"}, 1, 1e3, DERIVED(2, -3, -1)},
    {{"A"}, 1, 1, {{[BASE_AMPERE] = 1}}},
    {{"mA"}, 1, 1e3, {{[BASE_AMPERE] = 1}}},
    {{"K"}, 1, 1, {{[BASE_KELVIN] = 1}}},
};

typedef struct Kind {
    Dimension dimension;
    const char *name;
    const char *example;
} Kind;

static const Kind kinds[] = {
    {{{0}}, "a plain number", ""},
    {TIME, "a time", "min"},
    {RATE, "a rate", "/h"},
    {LENGTH, "a length", "km"},
    {SPEED, "a speed", "m/s"},
    {MASS, "a mass", "kg"},
    {ANGLE, "an angle", "deg"},
    {DATA, "a data size", "kB"},
    {DATA_RATE, "a data rate", "Mbit/s"},
    {DERIVED(2, -2, 0), "an energy", "J"},
    {DERIVED(2, -3, 0), "a power", "W"},
};

bool dimension_equal(Dimension first, Dimension second) {
    return memcmp(first.powers, second.powers, sizeof first.powers) == 0;
}

bool dimension_multiply(Dimension *product, Dimension factor, int power) {
    for (int base = 0; base < BASE_COUNT; base++) {
        int sum = product->powers[base] + factor.powers[base] * power;
        if (abs(sum) > MAX_UNIT_POWER) return false;
        product->powers[base] = (int16_t)sum;
    }
    return true;
}

static const Kind *find_kind(Dimension dimension) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (dimension_equal(kinds[i].dimension, dimension)) return &kinds[i];
    return NULL;
}

Phrase dimension_example(Dimension dimension) {
    static const char *const symbols[BASE_COUNT] = {"kg", "m", "bit", "rad", "A", "K", "s"};
    const Kind *kind = find_kind(dimension);
    if (kind) return phrase_format("%s", kind->example);
    Phrase unit = {""};
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (int base = 0; base < BASE_COUNT; base++) {
            int power = sign * dimension.powers[base];
            if (power <= 0) continue;
            const char *joint = sign < 0 ? "/" : unit.text[0] ? "*" : "";
            unit = phrase_format("%s%s%s", unit.text, joint, symbols[base]);
            if (power > 1) unit = phrase_format("%s^%d", unit.text, power);
        }
    }
    return unit;
}

Phrase dimension_describe(Dimension dimension) {
    const Kind *kind = find_kind(dimension);
    if (kind) return phrase_format("%s", kind->name);
    return phrase_format("a quantity in %s", dimension_example(dimension).text);
}

static const Unit *find_unit(const char *name, size_t length) {
    for (const Unit *unit = units; length && unit < units + COUNT_OF(units); unit++)
        for (const char *const *known = unit->names; *known; known++)
            if (**known == *name && strncmp(*known, name, length) == 0 && !(*known)[length])
                return unit;
    return NULL;
}

/* "^2" or "^-1", straight after a unit's name. */
static const char *scan_power(const char *text, int *power) {
    *power = 1;
    if (*text != '^') return text;
    const char *digit = text + 1 + (text[1] == '-');
    if (!is_digit(digit[0]) || is_digit(digit[1]) || digit[1] == '.') return text;
    *power = text[1] == '-' ? '0' - *digit : *digit - '0';
    return digit + 1;
}

/* Multiplies or divides by the unit that the text starts with; NULL if it starts with none. */
static const char *scan_factor(const char *text, int sign, Quantity *product) {
    const char *end = strncmp(text, "\u00b0", 2) == 0 ? skip_word(text + 2) : skip_word(text);
    const Unit *unit = find_unit(text, (size_t)(end - text));
    /* `min(` is the function. */
    if (!unit || *skip_spaces(end) == '(') return NULL;
    int power;
    end = scan_power(end, &power);
    Dimension dimension = product->dimension;
    if (!dimension_multiply(&dimension, unit->dimension, sign * power)) return NULL;
    product->dimension = dimension;
    product->value *= wide_power((Wide)unit->numerator / unit->denominator, sign * power);
    return end;
}

const char *unit_scan(const char *text, Quantity *unit) {
    *unit = (Quantity){.value = 1};
    for (const char *end = text;;) {
        const char *next = skip_spaces(end);
        int sign = 1;
        if (*next == '/' || (strncmp(next, "per", 3) == 0 && space_length(next + 3))) {
            sign = -1;
            next += *next == '/' ? 1 : 3;
        } else if (end != text && *next++ != '*') {
            return end;
        }
        next = scan_factor(skip_spaces(next), sign, unit);
        if (!next) return end;
        end = next;
    }
}

bool unit_parse(const char *text, Quantity *unit) {
    text = skip_spaces(text ? text : "");
    if (*text == '1' && *skip_spaces(text + 1) == '/') text++;
    if (strcmp(text, "%") == 0) {
        *unit = (Quantity){.value = (Wide)1 / 100};
        return true;
    }
    return !*skip_spaces(unit_scan(text, unit));
}

void unit_offer_names(Suggestion *suggestion) {
    /* The symbols come first, because they are the ones to list. */
    for (size_t spelling = 0; spelling < COUNT_OF(units[0].names); spelling++)
        for (size_t i = 0; i < COUNT_OF(units); i++)
            if (units[i].names[spelling]) suggestion_offer(suggestion, units[i].names[spelling]);
}

/* A unit serves from `from` of it upwards; each list falls, and its last unit takes the rest. */
typedef struct Display {
    const char *si;
    DisplayUnit unit;
    double from;
} Display;

static const Display displays[] = {
    {"s", {"d", 86400}, 3},         {"s", {"h", 3600}, 2},
    {"s", {"min", 60}, 2},          {"s", {"s", 1}, 1},
    {"s", {"ms", 1e-3}, 1},         {"s", {"us", 1e-6}, 1},
    {"s", {"ns", 1e-9}, 0},         {"1/s", {"/s", 1}, 1},
    {"1/s", {"/h", 1 / 3600.0}, 1}, {"1/s", {"/d", 1 / 86400.0}, 0},
    {"m", {"km", 1e3}, 1},          {"m", {"m", 1}, 0.1},
    {"m", {"mm", 1e-3}, 0},         {"bit/s", {"Gbit/s", 1e9}, 1},
    {"bit/s", {"Mbit/s", 1e6}, 1},  {"bit/s", {"kbit/s", 1e3}, 1},
    {"rad", {"rad", 1}, 0.1},       {"rad", {"mrad", 1e-3}, 1e-3},
};

DisplayUnit unit_for_display(double value, const char *unit) {
    if (!unit) unit = "";
    for (size_t i = 0; isnormal(value) && i < COUNT_OF(displays); i++) {
        const Display *display = &displays[i];
        if (strcmp(display->si, unit) == 0 && fabs(value) >= display->from * display->unit.scale)
            return display->unit;
    }
    return (DisplayUnit){strncmp(unit, "1/", 2) == 0 ? unit + 1 : unit, 1};
}

const char *quantity_format(char *buffer, size_t size, double value, const char *unit) {
    DisplayUnit display = unit_for_display(value, unit);
    char number[NUMBER_TEXT_SIZE];
    number_format(number, sizeof number, value / display.scale, 4);
    snprintf(buffer, size, "%s%s%s", number, display.name[0] ? " " : "", display.name);
    return buffer;
}
