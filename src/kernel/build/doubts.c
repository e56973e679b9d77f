/* Doubts about a CSV file that can be read, but perhaps not as it was meant. */
#include "kernel/build/cells.h"

#include "base/date.h"
#include "base/fail.h"
#include "base/letters.h"
#include "base/values.h"

#include <stdio.h>
#include <string.h>

/* The columns that are read, and then those under `ignore`. */
static const char **list_known(const Reading *list, const char *const *names,
                               const OrrValue *ignored) {
    bool several = ignored && ignored->kind == ORR_VALUE_LIST;
    size_t more = several ? ignored->count : ignored != NULL;
    size_t count = 0;
    while (names[count]) count++;
    const char **known =
        region_allocate(&list->setup->builder->scratch, (count + more + 1) * sizeof *known);
    if (!known) return fail_memory(list->error), NULL;
    memcpy(known, names, count * sizeof *known);
    for (size_t i = 0; i < more; i++) {
        const OrrValue *name = several ? ignored->items[i] : ignored;
        if (!value_expect(name, ORR_VALUE_TEXT, "the name of a column", list->error)) return NULL;
        known[count + i] = name->text;
    }
    return known;
}

static OrrPlace header_place(const Table *table) {
    return (OrrPlace){table->path, table->header.line, 1};
}

/* A column that no field takes. */
typedef struct Unread {
    const char *header;
    const char *sample;
    const SheetColumn *meant; /* the field that it may be meant for */
} Unread;

typedef struct Doubt {
    const Reading *list;
    const Sheet *sheet;
    const char *const *names; /* of each field's column */
    Unread *unread;           /* ended by one without a header */
} Doubt;

typedef struct Advice {
    char text[sizeof((OrrError){0}.message) / 3];
} Advice;

/* Adds to a list, with a key if there is one, so that YAML reads the name as it is. */
static void add_name(Advice *advice, const char *key, const char *name) {
    size_t used = strlen(advice->text);
    snprintf(advice->text + used, sizeof advice->text - used, "%s%s%s'", used ? ", " : "",
             key ? key : "", key ? ": " : "");
    used = strlen(advice->text);
    for (; *name && used + 3 < sizeof advice->text; name++) {
        if (*name == '\'') advice->text[used++] = '\'';
        advice->text[used++] = *name;
    }
    snprintf(advice->text + used, sizeof advice->text - used, "'");
    phrase_flatten(advice->text);
}

/* What `columns` holds already. */
static Advice list_renamed(const Doubt *doubt) {
    Advice renamed = {""};
    for (size_t i = 0; doubt->sheet->columns[i].field; i++) {
        const char *field = doubt->sheet->columns[i].field->name;
        if (strcmp(field, doubt->names[i]) != 0) add_name(&renamed, field, doubt->names[i]);
    }
    return renamed;
}

static bool is_instant(const OrrField *field) { return field->kind == ORR_FIELD_INSTANT; }

static bool is_free(const Doubt *doubt, const SheetColumn *column) {
    for (const Unread *unread = doubt->unread; unread->header; unread++)
        if (unread->meant == column) return false;
    return !column->present;
}

/* "Order quantity" is a quantity, but "Customer name" is not a job's name. */
static bool ends_with_field(const Unread *unread, const OrrField *field) {
    return (is_instant(field) ? date_is_meant(unread->sample)
                              : is_measured(field) && table_is_amount(unread->sample)) &&
           table_ends_with(unread->header, field->name);
}

/* Planning systems have their own words for a product, and orders need not name one. */
static bool is_word_for(const char *header, const OrrField *field) {
    static const char *const products[] = {"article", "item", "material", "part", "sku", NULL};
    if (strcmp(field->name, "product") != 0) return false;
    const char *const *word = products;
    while (*word && !table_begins_with(header, *word)) word++;
    return *word;
}

/* "Order date" is not the order. */
static bool resembles_field(const Unread *unread, const OrrField *field) {
    return (is_instant(field) || !date_is_meant(unread->sample)) &&
           (table_resembles(unread->header, field->name) || is_word_for(unread->header, field));
}

static void guess_fields(const Doubt *doubt, bool (*fits)(const Unread *, const OrrField *)) {
    for (const SheetColumn *column = doubt->sheet->columns; column->field; column++) {
        if (!is_free(doubt, column)) continue;
        Unread *unread = doubt->unread;
        while (unread->header && (unread->meant || !fits(unread, column->field))) unread++;
        if (unread->header) unread->meant = column;
    }
}

static bool check_names(const Doubt *doubt) {
    guess_fields(doubt, ends_with_field);
    guess_fields(doubt, resembles_field);
    Advice headers = {""};
    Advice renamed = list_renamed(doubt);
    for (const Unread *unread = doubt->unread; unread->header; unread++) {
        if (!unread->meant) continue;
        add_name(&headers, NULL, unread->header);
        add_name(&renamed, unread->meant->field->name, unread->header);
    }
    return !*headers.text ||
           FAIL_INPUT(doubt->list->error, header_place(doubt->sheet->table),
                      "%s would be ignored, as no field has just that name; give `columns: {%s}` "
                      "if that is meant, or else `ignore: [%s]`",
                      headers.text, renamed.text, headers.text);
}

/* Says what to do about the first unread column of this kind, if a field of its kind has no column.
 * Returns whether there is one. */
static bool describe_unread(const Doubt *doubt, const char *what, bool (*holds)(const char *cell),
                            bool (*takes)(const OrrField *field), char *text, size_t size) {
    Advice headers = {""};
    const char *first = NULL;
    for (const Unread *unread = doubt->unread; unread->header; unread++) {
        if (!holds(unread->sample)) continue;
        add_name(&headers, NULL, unread->header);
        if (!first) first = unread->header;
    }
    Advice absent = {""};
    const char *key = NULL;
    for (const SheetColumn *column = doubt->sheet->columns; column->field; column++) {
        if (column->present || !takes(column->field)) continue;
        add_name(&absent, NULL, column->field->name);
        key = key ? "FIELD" : column->field->name;
    }
    if (!first || !key) return false;
    Advice renamed = list_renamed(doubt);
    add_name(&renamed, key, first);
    snprintf(text, size,
             "the %s in the column %s are not read, and there is no column for %s; give `columns: "
             "{%s}` if that is meant, or else `ignore: [%s]`",
             what, phrase_quote(first).text, absent.text, renamed.text, headers.text);
    return true;
}

/* Beside numbers that are read, further ones are most often prices or codes, so they only get a
 * warning. If a file's only numbers were left out, each row would quietly take the defaults. */
static bool check_contents(const Doubt *doubt) {
    const Reading *list = doubt->list;
    OrrPlace place = header_place(doubt->sheet->table);
    char text[2 * sizeof list->error->message];
    if (describe_unread(doubt, "dates", date_is_meant, is_instant, text, sizeof text))
        return FAIL_INPUT(list->error, place, "%s", text);
    if (!describe_unread(doubt, "numbers", table_is_amount, is_measured, text, sizeof text))
        return true;
    const SheetColumn *read = doubt->sheet->columns;
    while (read->field && !(read->present && is_measured(read->field))) read++;
    if (!read->field) return FAIL_INPUT(list->error, place, "%s", text);
    add_warning(list->setup, list->path, place, "%s", text);
    return list->error->kind == ORR_ERROR_NONE;
}

bool doubt_columns(const Reading *list, const Sheet *sheet, const char *const *names,
                   const OrrValue *ignored) {
    if (ignored && !(ignored = parameters_expand(list->parameters, ignored, list->error)))
        return false;
    if (ignored && ignored->kind == ORR_VALUE_TEXT && strcmp(ignored->text, "others") == 0)
        return true;
    const char **known = list_known(list, names, ignored);
    if (!known) return false;
    const TableRow *header = &sheet->table->header;
    Unread *unread =
        region_allocate(&list->setup->builder->scratch, (header->count + 1) * sizeof *unread);
    if (!unread) return fail_memory(list->error);
    Doubt doubt = {list, sheet, names, unread};
    for (size_t i = 0; i < header->count; i++) {
        const char *sample = table_sample_unread(sheet->table, i, known);
        if (sample) *unread++ = (Unread){header->cells[i], sample};
    }
    return check_names(&doubt) && check_contents(&doubt);
}

/* Rows with one key belong together, and a slip in one must not quietly part it from the others. */
static bool warn_of_near_keys(const Reading *list, const Table *table, const SheetColumn *key) {
    Map seen = {0};
    bool valid = true;
    for (size_t i = 0; valid && key->present && i < table->rows.count; i++) {
        const TableRow *row = &table->rows.items[i];
        const char *cell = table_cell(row, &key->column);
        const char *folded = copy_folded(&list->setup->builder->scratch, cell);
        bool added = false;
        MapEntry *entry = folded ? map_insert(&seen, folded, &added) : NULL;
        valid = entry || fail_memory(list->error);
        if (!entry) break;
        if (added) entry->index = i;
        const TableRow *first = &table->rows.items[entry->index];
        if (strcmp(cell, table_cell(first, &key->column)) == 0) continue;
        add_warning(list->setup, list->path, table_place(table, row, &key->column),
                    "%s and %s on line %d count as two names; if they are one, write both alike",
                    phrase_quote(cell).text, phrase_quote(table_cell(first, &key->column)).text,
                    first->line);
        break;
    }
    map_free(&seen);
    return valid;
}

/* Where a bare value may stand for a record, as a place does in a route, so may a lone cell. */
static bool takes_lone_cells(const Reading *list, const Sheet *sheet) {
    return list->field->item->shorthand && sheet->columns[0].present &&
           sheet->columns[0].column.index == 0;
}

bool doubt_rows(const Reading *list, const Sheet *sheet, const SheetColumn *key) {
    const Table *table = sheet->table;
    const TableRow *footer = takes_lone_cells(list, sheet) ? NULL : table_find_footer(table);
    if (!footer) return warn_of_near_keys(list, table, key);
    orr_error_set(list->error, ORR_ERROR_INPUT, (OrrPlace){table->path, footer->line, 1},
                  "%s looks like a note below the table; delete it, or move it up if it is data",
                  phrase_quote(footer->cells[0]).text);
    return blame_field(list->setup, list->path);
}
