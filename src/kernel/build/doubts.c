/* Doubts about a CSV file that can be read, but perhaps not as it was meant. */
#include "kernel/build/cells.h"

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

static bool check_near_name(const Reading *list, const Table *table, const char *const *known,
                            const OrrField *field) {
    const char *name = field->name;
    const char *near = table_find_lookalike(
        table, known, name, field->kind == ORR_FIELD_INSTANT ? date_is_meant : NULL);
    return !near || FAIL_INPUT(list->error, header_place(table),
                               "the column %s would be ignored, and there is none named '%s'; give "
                               "`columns: {%s: %s}` if that is the one, or else `ignore: [%s]`",
                               phrase_quote(near).text, name, name, phrase_quote(near).text,
                               phrase_quote(near).text);
}

static bool is_amount(const char *cell) {
    return is_digit(*skip_sign(skip_currency(cell), &(bool){false})) && !date_is_meant(cell);
}

/* Beside numbers that are read, further ones are most often prices or codes, so they only get a
 * warning. If a file's only numbers were left out, each row would quietly take the defaults. */
static bool check_numbers(const Reading *list, const Sheet *sheet, const char *const *known) {
    const char *unread = table_find_unread(sheet->table, known, is_amount);
    Phrase absent = {""};
    bool reads_numbers = false;
    for (const SheetColumn *column = sheet->columns; column->field; column++) {
        if (!is_measured(column->field)) continue;
        reads_numbers |= column->present;
        if (!column->present)
            absent = phrase_format("%s%s'%s'", absent.text, *absent.text ? " or " : "",
                                   column->field->name);
    }
    if (!unread || !*absent.text) return true;
    char doubt[sizeof list->error->message];
    snprintf(doubt, sizeof doubt,
             "the numbers in the column %s are not read, and there is none named %s; give "
             "`columns: {FIELD: %s}` to read them, or else `ignore: others`",
             phrase_quote(unread).text, absent.text, phrase_quote(unread).text);
    if (!reads_numbers) return FAIL_INPUT(list->error, header_place(sheet->table), "%s", doubt);
    add_warning(list->setup, list->path, header_place(sheet->table), "%s", doubt);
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
    for (const SheetColumn *column = sheet->columns; column->field; column++)
        if (!column->present && !check_near_name(list, sheet->table, known, column->field))
            return false;
    return check_numbers(list, sheet, known);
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
