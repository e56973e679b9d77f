/* Warnings about a CSV file that can be read, but perhaps not as it was meant. */
#include "kernel/build/cells.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/values.h"

#include <string.h>

/* The columns that are read, and then those under `ignore`. */
static const char **list_known(const Reading *list, const char *const *names,
                               const OrrValue *ignored) {
    if (ignored && !(ignored = parameters_expand(list->parameters, ignored, list->error)))
        return NULL;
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

static bool warn_of_near_name(const Reading *list, const Table *table, const char *const *known,
                              const OrrField *field) {
    const char *name = field->name;
    const char *near = table_find_lookalike(
        table, known, name, field->kind == ORR_FIELD_INSTANT ? date_is_meant : NULL);
    if (near)
        add_warning(list->setup, list->path, header_place(table),
                    "the column %s is ignored, and there is none named '%s'; if that is the one, "
                    "rename it or give `columns: {%s: %s}`",
                    phrase_quote(near).text, name, name, phrase_quote(near).text);
    return near != NULL;
}

static bool is_amount(const char *cell) {
    return is_digit(*skip_sign(skip_currency(cell), &(bool){false})) && !date_is_meant(cell);
}

static void warn_of_numbers(const Reading *list, const Sheet *sheet, const char *const *known) {
    const char *unread = table_find_unread(sheet->table, known, is_amount);
    Phrase absent = {""};
    for (const SheetColumn *column = sheet->columns; column->field; column++)
        if (!column->present && is_measured(column->field))
            absent = phrase_format("%s%s'%s'", absent.text, *absent.text ? " or " : "",
                                   column->field->name);
    if (unread && *absent.text)
        add_warning(list->setup, list->path, header_place(sheet->table),
                    "the numbers in the column %s are ignored, and there is none named %s; give "
                    "`columns: {FIELD: %s}` to read them, or else `ignore: [%s]`",
                    phrase_quote(unread).text, absent.text, phrase_quote(unread).text,
                    phrase_quote(unread).text);
}

bool doubt_columns(const Reading *list, const Sheet *sheet, const char *const *names,
                   const OrrValue *ignored) {
    const char **known = list_known(list, names, ignored);
    if (!known) return false;
    bool warned = false;
    for (const SheetColumn *column = sheet->columns; column->field; column++)
        if (!column->present) warned |= warn_of_near_name(list, sheet->table, known, column->field);
    if (!warned) warn_of_numbers(list, sheet, known);
    return list->error->kind == ORR_ERROR_NONE;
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

bool doubt_rows(const Reading *list, const Table *table, const SheetColumn *key) {
    const TableRow *footer = table_find_footer(table);
    if (footer)
        add_warning(list->setup, list->path, (OrrPlace){table->path, footer->line, 1},
                    "%s is read as a row, but looks like a note below the table; delete it, or "
                    "move it up if it is data",
                    phrase_quote(footer->cells[0]).text);
    return warn_of_near_keys(list, table, key);
}
