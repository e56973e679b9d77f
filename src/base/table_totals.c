/* Rows that sum up other rows, and would be taken for data. */
#include "base/table.h"

#include "base/date.h"
#include "base/fail.h"
#include "base/letters.h"

#include <string.h>

/* A few numbers add up to the next by chance, as 1 and 2 do to 3, so the more that a row looks like
 * the others, the more of them it takes. */
enum { TERMS_WITHOUT_LABEL = 2, TERMS_WITH_GAP = 3, TERMS_IN_FULL_ROW = 6 };

/* Each takes a pass over the rows. */
enum { MOST_SUMS = 64 };

static bool is_one_of(const char *word, size_t length, const char *const *words) {
    for (; *words; words++) {
        size_t same = 0;
        while (same < length && fold_case(word[same]) == (*words)[same]) same++;
        if (same == length && !(*words)[same]) return true;
    }
    return false;
}

/* As spreadsheets name the total of a group, too: "pump Total", or "Total for pumps". */
static bool is_label(const char *cell, bool within_words, bool last_row) {
    static const char *const totals[] = {"total",  "totals", "subtotal", "grand total", "summe",
                                         "gesamt", "totaal", "totale",   NULL};
    static const char *const also_names[] = {"sum", "average", "mean", NULL};
    size_t length = strcspn(cell, ":");
    while (length && cell[length - 1] == ' ') length--;
    if (is_one_of(cell, length, totals) || (last_row && is_one_of(cell, length, also_names)))
        return true;
    const char *space = within_words ? memrchr(cell, ' ', length) : NULL;
    return space && (is_one_of(cell, strcspn(cell, " "), totals) ||
                     is_one_of(space + 1, (size_t)(cell + length - space - 1), totals));
}

static const char *first_filled(const TableRow *row) {
    const char *const *cell = row->cells;
    while (!**cell) cell++;
    return *cell;
}

typedef struct Shape {
    size_t numbers;
    size_t words;
    size_t dates;
    size_t blanks;
} Shape;

static Shape shape_of(const Table *table, const TableRow *row) {
    Shape shape = {.blanks = table->header.count - row->count};
    for (size_t i = 0; i < row->count; i++) {
        const char *cell = row->cells[i];
        if (!*cell) {
            shape.blanks++;
        } else if (table_is_amount(cell)) {
            shape.numbers++;
        } else if (date_is_meant(cell)) {
            shape.dates++;
        } else {
            shape.words++;
        }
    }
    return shape;
}

/* A summary has a label, and between its blanks perhaps a unit. More than that describes a thing.
 */
static bool may_be_summary(Shape shape) {
    return !shape.dates && shape.words <= (shape.blanks ? 2 : 1);
}

/* Whether the row has nothing in a column where the rows next to it have something. */
static bool stands_out(const Table *table, const TableRow *row) {
    const TableRow *before = row > table->rows.items ? row - 1 : NULL;
    const TableRow *after = row + 1 < table->rows.items + table->rows.count ? row + 1 : before;
    if (!before) before = after;
    for (TableColumn column = {0}; before && column.index < before->count; column.index++)
        if (!*table_cell(row, &column) && *table_cell(before, &column) &&
            *table_cell(after, &column))
            return true;
    return false;
}

static bool is_labelled(const Table *table, const TableRow *row, bool last_row) {
    if (!is_label(first_filled(row), true, last_row)) return false;
    Shape shape = shape_of(table, row);
    return may_be_summary(shape) && (last_row || shape.numbers) &&
           is_label(first_filled(row), stands_out(table, row), last_row);
}

/* Whether the last row alone has nothing in this column. */
static bool ends_with_gap(const Table *table, const TableColumn *column) {
    if (*table_cell(&table->rows.items[table->rows.count - 1], column)) return false;
    size_t filled = 0;
    while (*table_cell(&table->rows.items[filled], column)) filled++;
    return filled == table->rows.count - 1;
}

static bool is_sum_of_others(const Table *table, const TableRow *last) {
    Shape shape = shape_of(table, last);
    if (!may_be_summary(shape) || shape.numbers > MOST_SUMS) return false;
    size_t least = TERMS_IN_FULL_ROW;
    for (TableColumn column = {0}; column.index < table->header.count; column.index++)
        if (least == TERMS_IN_FULL_ROW && ends_with_gap(table, &column))
            least = column.index || shape.words ? TERMS_WITH_GAP : TERMS_WITHOUT_LABEL;
    size_t sums = 0;
    for (size_t i = 0; i < last->count; i++) sums += table_ends_in_sum(table, i, least);
    return sums && (sums == shape.numbers || (least != TERMS_IN_FULL_ROW && shape.words < 2));
}

bool table_check_totals(const Table *table, OrrError *error) {
    for (size_t i = 0; i < table->rows.count; i++) {
        const TableRow *row = &table->rows.items[i];
        bool last_row = i == table->rows.count - 1;
        bool labelled = is_labelled(table, row, last_row);
        if (labelled || (last_row && is_sum_of_others(table, row)))
            return FAIL_INPUT(error, ((OrrPlace){table->path, row->line, 1}),
                              "the row %s looks like a summary of others; delete it, or %s if it "
                              "is data",
                              phrase_quote(first_filled(row)).text,
                              labelled ? "rename it" : "move it up");
    }
    return true;
}
