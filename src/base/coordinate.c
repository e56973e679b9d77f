#include "base/coordinate.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/units.h"

#include <orrery/text.h>

#include <math.h>
#include <string.h>

enum { LONGEST_PAIR = 120 };
enum { PARTS = 3 }; /* degrees, minutes and seconds */

typedef struct Coordinate {
    Wide parts[PARTS];
    int count;
    size_t digits; /* of the degrees, before any point */
    bool has_sign;
    bool negative;
    bool marked; /* it has a sign for degrees */
    char hemisphere;
} Coordinate;

/* With what keyboards and word processors put in their place. */
static const char *const marks[PARTS][6] = {
    {"\u00b0", "\u00ba", "\u02da", "deg"},
    {"'", "\u2032", "\u2019", "\u00b4"},
    {"\"", "\u2033", "\u201d", "''", "\u2019\u2019"},
};

static const char *skip_mark(const char *text, int part) {
    for (const char *const *mark = marks[part]; *mark; mark++)
        if (strncmp(text, *mark, strlen(*mark)) == 0) return text + strlen(*mark);
    return text;
}

static const char *scan_hemisphere(const char *text, Coordinate *coordinate) {
    if (coordinate->hemisphere || !*text || !strchr("NSEW", *text)) return text;
    coordinate->hemisphere = *text;
    return skip_spaces(text + 1);
}

/* Digits, with decimals after a point or a comma. */
static const char *scan_part(const char *text, Wide *value) {
    for (*value = 0; is_digit(*text); text++) *value = *value * 10 + (*text - '0');
    if ((*text != '.' && *text != ',') || !is_digit(text[1])) return text;
    Wide scale = 1;
    for (text++; is_digit(*text); text++) {
        scale *= 10;
        *value += (*text - '0') / scale;
    }
    return text;
}

static const char *scan_parts(const char *text, Coordinate *coordinate) {
    coordinate->digits = strspn(text, "0123456789");
    while (coordinate->count < PARTS && is_digit(*text)) {
        const char *whole = text + strspn(text, "0123456789");
        const char *end = scan_part(text, &coordinate->parts[coordinate->count]);
        const char *mark = skip_spaces(end);
        text = skip_mark(mark, coordinate->count++);
        coordinate->marked |= text != mark;
        text = skip_spaces(text);
        if (end != whole) break;
        if (text == end && (*text == ':' || *text == '-') && is_digit(text[1])) text++;
    }
    return text;
}

static bool scan(const char *text, Coordinate *coordinate) {
    *coordinate = (Coordinate){0};
    const char *start = scan_hemisphere(skip_spaces(text), coordinate);
    text = skip_sign(start, &coordinate->negative);
    coordinate->has_sign = text != start;
    text = scan_hemisphere(scan_parts(text, coordinate), coordinate);
    if (*text || !coordinate->count) return false;
    return coordinate->hemisphere || coordinate->marked ||
           (coordinate->count == 1 && !strchr(start, ','));
}

bool coordinate_is_meant(const char *text) {
    Coordinate coordinate;
    return scan(text, &coordinate);
}

/* As in flight plans and signals: 2118N, 1575230W. Degrees take two digits, or three of longitude.
 */
static void unpack(Coordinate *coordinate, size_t width) {
    size_t extra = coordinate->digits - width;
    if (!coordinate->hemisphere || coordinate->marked || coordinate->count > 1 ||
        (extra != 2 && extra != 4))
        return;
    for (size_t part = extra / 2; part > 0; part--) {
        Wide hundreds = (Wide)(int64_t)(coordinate->parts[0] / 100);
        coordinate->parts[part] = coordinate->parts[0] - 100 * hundreds;
        coordinate->parts[0] = hundreds;
    }
}

bool coordinate_read(const OrrValue *value, const char *hemispheres, Wide *radians,
                     OrrError *error) {
    Coordinate coordinate;
    scan(value->text, &coordinate);
    bool is_latitude = *hemispheres == 'N';
    if (coordinate.hemisphere && !strchr(hemispheres, coordinate.hemisphere))
        return FAIL_INPUT(error, value->place, "%s is a %s; write %c or %c here",
                          phrase_quote(value->text).text, is_latitude ? "longitude" : "latitude",
                          hemispheres[0], hemispheres[1]);
    if (coordinate.hemisphere && coordinate.has_sign)
        return FAIL_INPUT(error, value->place, "%s has both a sign and a hemisphere; keep one",
                          phrase_quote(value->text).text);
    unpack(&coordinate, is_latitude ? 2 : 3);
    const Wide *parts = coordinate.parts;
    if (parts[1] >= 60 || parts[2] >= 60)
        return FAIL_INPUT(error, value->place,
                          "%s has 60 or more minutes or seconds; write fewer, or decimal degrees",
                          phrase_quote(value->text).text);
    Quantity degree;
    unit_parse("deg", &degree);
    *radians = (parts[0] + parts[1] / 60 + parts[2] / 3600) * degree.value;
    if (coordinate.negative || coordinate.hemisphere == hemispheres[1]) *radians = -*radians;
    return true;
}

static bool read_bounded(const char *text, const char *hemispheres, int most, double *radians,
                         OrrError *error) {
    Wide angle = 0;
    if (!coordinate_read(ORR_TEXT(text), hemispheres, &angle, error)) return false;
    *radians = wide_to_double(angle);
    return fabs(*radians) <= most / 180.0 * M_PI ||
           FAIL_INPUT(
               error, (OrrPlace){0},
               "%s is more than %d degrees; write the latitude first, and then the longitude",
               phrase_quote(text).text, most);
}

bool orr_read_coordinates(const char *text, double *latitude, double *longitude, OrrError *error) {
    char first[LONGEST_PAIR] = "";
    for (size_t i = 1; i < LONGEST_PAIR && text[i - 1]; i++) {
        first[i - 1] = text[i - 1];
        const char *second = text + i + (text[i] && strchr(",;/", text[i]));
        bool parts = second != text + i || space_length(second) || strchr("NS", text[i - 1]);
        if (parts && coordinate_is_meant(first) && coordinate_is_meant(second))
            return read_bounded(first, "NS", 90, latitude, error) &&
                   read_bounded(second, "EW", 360, longitude, error);
    }
    return FAIL_INPUT(
        error, (OrrPlace){0},
        "%s is not a latitude and a longitude; write them as 21.3, -157.9 or 21 18 N 157 52 W",
        phrase_quote(text).text);
}
