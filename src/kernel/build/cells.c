#include "kernel/build/cells.h"

#include "base/coordinate.h"
#include "base/fail.h"
#include "base/letters.h"

#include <string.h>

/* A cell, with what its column says of it. */
typedef struct Cell {
    const Reading *reading;
    const SheetColumn *column;
    Region *scratch;
} Cell;

static bool read_amount(const Cell *cell, const OrrValue *text, Dimension dimension, Wide *amount) {
    return table_read_amount(text, &cell->column->column, dimension, amount, cell->reading->error);
}

/* The functions that return a value return NULL on an error. */
static void *copy_piece(const Cell *cell, const void *bytes, size_t size) {
    void *copy = region_copy(cell->scratch, bytes, size);
    if (!copy) fail_memory(cell->reading->error);
    return copy;
}

static const OrrValue *make_text(const Cell *cell, const char *text, size_t length) {
    while (length && text[length - 1] == ' ') length--;
    char *copy = copy_piece(cell, text, length + 1);
    if (!copy) return NULL;
    copy[length] = 0;
    OrrValue value = {.text = skip_spaces(copy), .place = cell->reading->value->place};
    return copy_piece(cell, &value, sizeof value);
}

/* A number with the column's decimal mark and unit, as a scenario would write it. */
static const OrrValue *spell_amount(const Cell *cell, const OrrValue *text, const char *unit) {
    Dimension dimension;
    Wide amount;
    find_dimension(unit, &dimension);
    if (!read_amount(cell, text, dimension, &amount)) return NULL;
    char number[NUMBER_TEXT_SIZE];
    Phrase spelt =
        phrase_format("%s%s%s", number_format(number, sizeof number, wide_to_double(amount), 0),
                      unit ? " * 1 " : "",
                      is_in_ticks(unit) ? "s"
                      : unit            ? unit + (*unit == '1')
                                        : "");
    return make_text(cell, spelt.text, strlen(spelt.text));
}

/* Splits at | or ;, or else at commas if `commas` allows it. */
static OrrValue *split(const Cell *cell, const char *text, size_t length, bool commas) {
    const char *marks = commas && strcspn(text, "|;") >= length ? "," : "|;";
    OrrValue list = {ORR_VALUE_LIST, .count = 1, .place = cell->reading->value->place};
    for (size_t i = 0; i < length; i++) list.count += strchr(marks, text[i]) != NULL;
    const OrrValue **items = region_allocate(cell->scratch, list.count * sizeof *items);
    if (!items) fail_memory(cell->reading->error);
    const char *end = text + length;
    for (size_t i = 0; items && i < list.count; i++) {
        size_t piece = i + 1 < list.count ? strcspn(text, marks) : (size_t)(end - text);
        items[i] = make_text(cell, text, piece);
        if (!items[i]) return NULL;
        text += piece + 1;
    }
    list.items = items;
    return items ? copy_piece(cell, &list, sizeof list) : NULL;
}

static bool names_a_law(const char *text) {
    return *text == '{' ||
           (fold_case(*text) >= 'a' && fold_case(*text) <= 'z' && strchr(text, '('));
}

/* `triangular(1, 2, 4)`, or `{triangular: [1, 2, 4]}` as in a scenario. */
static const OrrValue *spell_law(const Cell *cell, const char *text, const char *unit) {
    text += strspn(text, "{ ");
    size_t length = strcspn(text, "(:");
    const OrrValue *name = make_text(cell, text, length);
    text += length + strspn(text + length, "(:[ ");
    OrrValue *list = name ? split(cell, text, strcspn(text, ")]}"), true) : NULL;
    if (!list) return NULL;
    for (char *letter = (char *)name->text; *letter; letter++) *letter = (char)fold_case(*letter);
    const OrrValue **items = (const OrrValue **)list->items;
    for (size_t i = 0; law_is_named(name->text) && i < list->count; i++) {
        items[i] = spell_amount(cell, items[i], law_takes_plain(name->text, i) ? NULL : unit);
        if (!items[i]) return NULL;
    }
    OrrValue law = {ORR_VALUE_MAP, .count = 1, .place = list->place};
    law.pairs = copy_piece(cell, &(OrrPair){name->text, list, list->place}, sizeof(OrrPair));
    return law.pairs ? copy_piece(cell, &law, sizeof law) : NULL;
}

bool is_measured(const OrrField *field) {
    return field->kind == ORR_FIELD_NUMBER || field->kind == ORR_FIELD_INTEGER ||
           field->kind == ORR_FIELD_DISTRIBUTION;
}

/* The value that a scenario would give the field in place of this text. */
static const OrrValue *spell(const Cell *cell, const OrrField *field, const OrrValue *text) {
    if (field->kind == ORR_FIELD_RECORD) return spell(cell, field->fields, text);
    if (field->kind == ORR_FIELD_MAP) return spell(cell, field->item, text);
    if (field->kind == ORR_FIELD_DISTRIBUTION && names_a_law(text->text))
        return spell_law(cell, text->text, field->unit);
    if (is_measured(field)) return spell_amount(cell, text, field->unit);
    if (field->kind == ORR_FIELD_ROUTE) return split(cell, text->text, strlen(text->text), true);
    if (field->kind != ORR_FIELD_LIST) return text;
    OrrValue *list = split(cell, text->text, strlen(text->text), !is_measured(field->item));
    for (size_t i = 0; list && i < list->count; i++) {
        const OrrValue *item = spell(cell, field->item, list->items[i]);
        if (!item) return NULL;
        ((const OrrValue **)list->items)[i] = item;
    }
    return list;
}

static const OrrLaw *read_new_law(const Cell *cell) {
    const Reading *reading = cell->reading;
    LawReader *reader = &reading->setup->builder->laws;
    aim_law_reader(reading);
    if (names_a_law(reading->value->text)) {
        const OrrValue *value = spell(cell, reading->field, reading->value);
        return value ? law_read(reader, value) : NULL;
    }
    Wide amount;
    if (!read_amount(cell, reading->value, reading->dimension, &amount)) return NULL;
    return law_make_constant(reader, amount, reading->value->place);
}

static bool read_law(const Cell *cell, Map *known) {
    bool added;
    MapEntry *entry = map_insert(known, cell->reading->value->text, &added);
    if (!entry) return fail_memory(cell->reading->error);
    if (added) entry->pointer = (void *)read_new_law(cell);
    return store_law(cell->reading, entry->pointer);
}

/* A bare number has its column's decimal mark and unit. */
static bool is_worded_coordinate(const Reading *reading) {
    const char *text = reading->value->text;
    return reading->field->hemispheres && text[strspn(text, "+-.,0123456789")] &&
           coordinate_is_meant(text);
}

static bool read_quantity(const Cell *cell) {
    const Reading *reading = cell->reading;
    if (strcmp(reading->value->text, "unlimited") == 0 || is_worded_coordinate(reading))
        return read_scalar(reading);
    Wide amount;
    return read_amount(cell, reading->value, reading->dimension, &amount) &&
           store_quantity(reading, amount);
}

static bool read_instant(const Cell *cell) {
    const Reading *reading = cell->reading;
    const OrrValue *value = reading->value;
    Date date;
    if (date_is_meant(value->text))
        return date_read(value, cell->column->dates,
                         "give `dates: day-first` or `dates: month-first` beside the file's name",
                         &date, reading->error) &&
               store_date(reading, &date);
    Wide seconds;
    if (read_amount(cell, value, DIMENSION_TIME, &seconds)) return store_quantity(reading, seconds);
    if (cell->column->column.has_unit) return false;
    bool serial = strspn(value->text, "0123456789") == 5;
    return FAIL_INPUT(
        reading->error, value->place, "%s is neither a date nor a time from the start; %s",
        phrase_quote(value->text).text,
        serial ? "if it is a spreadsheet's number for a day, format the column as dates"
               : "write one such as 2027-03-01, 2027-03-01 06:30 or 3 d");
}

static bool read_plain(const Cell *cell, Map *known) {
    const Reading *reading = cell->reading;
    switch (reading->field->kind) {
    case ORR_FIELD_NUMBER:
    case ORR_FIELD_INTEGER:
        return read_quantity(cell);
    case ORR_FIELD_INSTANT:
        return read_instant(cell);
    case ORR_FIELD_DISTRIBUTION:
        return read_law(cell, known);
    case ORR_FIELD_TEXT:
    case ORR_FIELD_FORMULA:
        *(const char **)reading->target = reading->value->text;
        return true;
    default:
        return read_scalar(reading);
    }
}

static bool read_spelt(const Cell *cell) {
    Reading spelt = *cell->reading;
    spelt.value = spell(cell, spelt.field, spelt.value);
    return spelt.value ? read_field(spelt, spelt.value->place)
                       : blame_field(spelt.setup, spelt.path);
}

/* Rows that name the same components share their links. */
static bool read_names(const Cell *cell, Map *known) {
    const Reading *reading = cell->reading;
    bool added;
    MapEntry *entry = map_insert(known, reading->value->text, &added);
    if (!entry) return fail_memory(reading->error);
    if (!added) return memcpy(reading->target, entry->pointer, field_size(reading->field));
    entry->pointer = reading->target;
    return read_spelt(cell);
}

bool read_cell(const Reading *reading, const SheetColumn *column, Map *known) {
    Cell cell = {reading, column, &reading->setup->builder->scratch};
    const OrrField *field = reading->field;
    OrrFieldKind kind = (field->kind == ORR_FIELD_LIST ? field->item : field)->kind;
    if (kind == ORR_FIELD_LINK || kind == ORR_FIELD_ROUTE) return read_names(&cell, known);
    if (field->item || field->fields) return read_spelt(&cell);
    return read_plain(&cell, known) || blame_field(reading->setup, reading->path);
}
