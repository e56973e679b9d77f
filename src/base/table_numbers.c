/* Numbers in a table's cells, with either decimal mark and with thousands separators. */
#include "base/table.h"

#include "base/date.h"
#include "base/fail.h"
#include "base/letters.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 80 };

static size_t count_digits(const char *text) { return strspn(text, "0123456789"); }

/* The bytes of a thousands separator at `text`, if just three digits follow it; else 0. */
static size_t separator_length(const char *text, char decimal) {
    size_t length = space_length(text);
    if (*text == '\'' || *text == (decimal == '.' ? ',' : '.')) length = 1;
    if (strncmp(text, "\u2019", 3) == 0) length = 3;
    return length && count_digits(text + length) == 3 ? length : 0;
}

/* Reads a number that uses this decimal mark, and returns its end; NULL if it is none. */
static const char *scan_number(const char *text, char decimal, Wide *value) {
    bool negative;
    text = skip_currency(skip_sign(text, &negative));
    char plain[LONGEST_NUMBER + 1];
    size_t length = 0;
    size_t leading = count_digits(text);
    bool grouped = leading >= 1 && leading <= 3 && *text != '0';
    for (; *text && length < LONGEST_NUMBER; text++) {
        if (grouped) text += separator_length(text, decimal);
        if (!is_digit(*text) && *text != decimal && !strchr("eE+-", *text)) break;
        grouped = grouped && is_digit(*text);
        plain[length++] = *text == decimal ? '.' : *text;
    }
    plain[length] = 0;
    if (!length || *wide_scan(plain, value) || is_digit(*text) || *text == '.' || *text == ',')
        return NULL;
    if (negative) *value = -*value;
    return skip_currency(text);
}

/* H:MM:SS, as spreadsheets write a duration. H:MM is left out: it could as well be M:SS. */
static bool scan_duration(const char *text, Wide *seconds) {
    size_t hour_digits = count_digits(text);
    const char *minutes = text + hour_digits + 1;
    if (!hour_digits || text[hour_digits] != ':' || count_digits(minutes) != 2 ||
        minutes[2] != ':' || count_digits(minutes + 3) != 2 || minutes[0] > '5' || minutes[3] > '5')
        return false;
    Wide hour = 0;
    Wide minute = 0;
    wide_scan(text, &hour);
    wide_scan(minutes, &minute);
    const char *end = scan_number(minutes + 3, minutes[5] == ',' ? ',' : '.', seconds);
    if (!end || *end) return false;
    *seconds += 3600 * hour + 60 * minute;
    return true;
}

static DecimalMark find_decimal_mark(const Table *table, const TableColumn *column) {
    bool has_comma = false;
    for (size_t i = 0; i < table->rows.count; i++) {
        const char *cell = table_cell(&table->rows.items[i], column);
        if (!strpbrk(cell, ".,")) continue;
        Wide value;
        bool with_point = scan_number(cell, '.', &value) != NULL;
        bool with_comma = scan_number(cell, ',', &value) != NULL;
        if (with_point != with_comma) return with_point ? DECIMAL_POINT : DECIMAL_COMMA;
        has_comma = has_comma || strchr(cell, ',');
    }
    /* Semicolons are the separator where the comma is the decimal mark, but not only there. */
    return table->separator == ';' || has_comma ? DECIMAL_UNKNOWN : DECIMAL_POINT;
}

bool table_survey_column(const Table *table, const OrrValue *decimal, TableColumn *column,
                         OrrError *error) {
    if (!decimal) {
        column->decimal = find_decimal_mark(table, column);
        return true;
    }
    column->decimal = strcmp(decimal->text, "comma") == 0 ? DECIMAL_COMMA : DECIMAL_POINT;
    return column->decimal == DECIMAL_COMMA || strcmp(decimal->text, "point") == 0 ||
           FAIL_INPUT(error, decimal->place, "unknown decimal mark %s; use point or comma",
                      phrase_quote(decimal->text).text);
}

bool table_is_amount(const char *cell) {
    return is_digit(*skip_currency(skip_sign(skip_currency(cell), &(bool){false}))) &&
           !date_is_meant(cell);
}

/* The magnitude of a cell without its unit; NaN if it has none. */
static double rough_number(const char *cell, char decimal) {
    Wide value = 0;
    bool valid = !*cell || scan_duration(cell, &value) || scan_number(cell, decimal, &value);
    return valid ? (double)value : NAN;
}

static bool is_sum_with(const Table *table, const TableColumn *column, size_t least, char decimal) {
    const double rounding = 1e-4;
    const TableRow *last = &table->rows.items[table->rows.count - 1];
    double total = rough_number(table_cell(last, column), decimal);
    double rest = total;
    size_t terms = 0;
    for (const TableRow *row = table->rows.items;
         row < last && total > 0 && rest >= -rounding * total; row++) {
        double value = rough_number(table_cell(row, column), decimal);
        rest -= value;
        terms += value > 0;
    }
    return terms >= least && fabs(rest) <= rounding * total;
}

bool table_ends_in_sum(const Table *table, size_t column, size_t least) {
    return is_sum_with(table, &(TableColumn){column}, least, '.') ||
           is_sum_with(table, &(TableColumn){column}, least, ',');
}

static bool refuse_cell(const char *cell, const TableColumn *column, Dimension dimension,
                        OrrPlace place, OrrError *error) {
    bool comma = column->decimal == DECIMAL_COMMA;
    Wide value;
    const char *end = scan_number(cell, comma ? '.' : ',', &value);
    if (end && !*end && isfinite((double)value))
        return FAIL_INPUT(error, place,
                          "%s does not suit a column with decimal %s; use one mark "
                          "throughout",
                          phrase_quote(cell).text, comma ? "commas" : "points");
    return FAIL_INPUT(error, place,
                      "%s is not a number; write one such as 12%s, or leave the cell empty",
                      phrase_quote(cell).text,
                      dimension_equal(dimension, DIMENSION_TIME) ? ", 90 s or 0:01:30" : "");
}

static bool read_quantity(const char *cell, OrrPlace place, const TableColumn *column,
                          Dimension dimension, Quantity *quantity, OrrError *error) {
    quantity->dimension = DIMENSION_TIME;
    if (scan_duration(cell, &quantity->value)) return true;
    Wide number;
    Wide other;
    const char *end = scan_number(cell, column->decimal == DECIMAL_COMMA ? ',' : '.', &number);
    *quantity = column->scale;
    if (!end || (*end && (is_digit(*skip_spaces(end)) || !unit_parse(end, quantity))))
        return refuse_cell(cell, column, dimension, place, error);
    quantity->value *= number;
    if (!isfinite((double)quantity->value))
        return refuse_cell(cell, column, dimension, place, error);
    if (column->decimal == DECIMAL_UNKNOWN && scan_number(cell, ',', &other) && other != number)
        return FAIL_INPUT(error, place,
                          "%s may have decimals or thousands; give `decimal: point` or "
                          "`decimal: comma` beside the file's name",
                          phrase_quote(cell).text);
    return true;
}

bool table_read_amount(const OrrValue *cell, const TableColumn *column, Dimension dimension,
                       Wide *amount, OrrError *error) {
    Quantity quantity;
    if (!read_quantity(cell->text, cell->place, column, dimension, &quantity, error)) return false;
    *amount = quantity.value;
    bool bare = dimension_equal(quantity.dimension, DIMENSION_PLAIN);
    if (dimension_suits(quantity.dimension, dimension) || (bare && *amount == 0)) return true;
    Phrase unit = dimension_example(dimension);
    Phrase advice = phrase_format("leave the unit out");
    if (unit.text[0] && bare && column->unit && !column->has_unit) {
        advice = phrase_format("the header's %s is no known unit, so write one such as (%s) there",
                               phrase_quote(column->unit).text, unit.text);
    } else if (unit.text[0] && column->takes_unit_key) {
        advice = phrase_format("give the unit in the header, as in (%s), in each cell, or as "
                               "`unit: %s` beside `column`",
                               unit.text, unit.text);
    } else if (unit.text[0]) {
        advice =
            phrase_format("give the unit in the header, as in (%s), or in each cell", unit.text);
    }
    return FAIL_INPUT(error, cell->place, "%s is %s, but %s is needed; %s",
                      phrase_quote(cell->text).text, dimension_describe(quantity.dimension).text,
                      dimension_describe(dimension).text, advice.text);
}
