/* From a file to rows, and finding the header and its columns. table_numbers.c reads the cells. */
#include "base/table.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/letters.h"
#include "base/paths.h"
#include "base/suggest.h"
#include "base/unicode.h"

#include <csv.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WITHIN_ROWS = 50, SAMPLED_ROWS = 1000, SHORTEST_BEGINNING = 3 };

typedef struct Parser {
    Table *table;
    ARRAY(const char *) cells;
    int line; /* on which the current row began */
    bool within_row;
    bool out_of_memory;
} Parser;

static size_t trimmed_length(const char *text, size_t length) {
    if (length && text[length - 1] > ' ' && text[length - 1] <= '~') return length;
    size_t kept = 0;
    for (size_t i = 0; i < length;) {
        size_t space = space_length(text + i);
        i += space ? space : 1;
        if (!space) kept = i;
    }
    return kept;
}

/* Some editors turn the quotes around a cell into typographic ones, which all take three bytes. */
static bool is_in_curly_quotes(const char *text, size_t length) {
    if (length < 6 || (memcmp(text, "\u201c", 3) != 0 && memcmp(text, "\u201e", 3) != 0))
        return false;
    return strstr(text + 3, text[2] == '\x9c' ? "\u201d" : "\u201c") == text + length - 3;
}

static void take_cell(void *bytes, size_t length, void *user) {
    (void)length;
    Parser *parser = user;
    const char *text = skip_spaces(bytes);
    size_t kept = trimmed_length(text, strlen(text));
    size_t quote = is_in_curly_quotes(text, kept) ? 3 : 0;
    const char *cell = copy_composed(&parser->table->region, text + quote, kept - 2 * quote);
    if (!cell || !ARRAY_PUSH(&parser->cells, cell)) parser->out_of_memory = true;
}

static void take_row(int terminator, void *user) {
    (void)terminator;
    Parser *parser = user;
    Table *table = parser->table;
    TableRow row = {parser->line, parser->cells.count};
    parser->cells.count = 0;
    parser->within_row = false;
    while (row.count && !parser->cells.items[row.count - 1][0]) row.count--;
    if (!row.count) return;
    row.cells = region_copy(&table->region, parser->cells.items, row.count * sizeof *row.cells);
    if (!row.cells || !ARRAY_PUSH(&table->rows, row)) parser->out_of_memory = true;
}

static int is_blank(unsigned char byte) { return byte == ' '; }

/* Replaces the table's rows. The text goes in line by line, so that rows know their lines. */
static bool parse(Table *table, const char *text, size_t most_rows, OrrError *error) {
    struct csv_parser csv;
    csv_init(&csv, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&csv, (unsigned char)table->separator);
    csv_set_space_func(&csv, is_blank);
    csv_set_blk_size(&csv, 1 << 16);
    Parser parser = {table};
    table->rows.count = 0;
    bool too_long = false;
    for (int line = 1; *text && table->rows.count < most_rows && !parser.out_of_memory; line++) {
        size_t length = strcspn(text, "\r\n");
        length += strncmp(text + length, "\r\n", 2) == 0 ? 2 : text[length] != 0;
        if (!parser.within_row) parser.line = line;
        too_long = length > MAX_TABLE_LINE;
        if (too_long) break;
        parser.within_row = true;
        if (csv_parse(&csv, text, length, take_cell, take_row, &parser) != length)
            parser.out_of_memory = true;
        text += length;
    }
    /* An open quote would swallow all later rows. */
    csv_set_opts(&csv, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
    bool closed = csv_fini(&csv, take_cell, take_row, &parser) == 0;
    csv_free(&csv);
    free(parser.cells.items);
    if (parser.out_of_memory) return fail_memory(error);
    if (too_long)
        return FAIL_INPUT(error, ((OrrPlace){table->path, parser.line, 1}),
                          "the line is longer than %d MiB; give each row a line of its own",
                          MAX_TABLE_LINE >> 20);
    if (closed || most_rows != SIZE_MAX) return true;
    return FAIL_INPUT(error, ((OrrPlace){table->path, parser.line, 1}),
                      "a quote is opened in this row and never closed; close it");
}

/* Where a unit in brackets begins, or else the end. `width` is the bytes that each bracket takes.
 */
static const char *find_bracket_of(const char *cell, size_t *width) {
    static const char *const pairs[][2] = {{"(", ")"}, {"[", "]"}, {"\uff08", "\uff09"}};
    const char *end = cell + strlen(cell);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        *width = strlen(pairs[i][0]);
        if ((size_t)(end - cell) < 2 * *width || strcmp(end - *width, pairs[i][1]) != 0) continue;
        for (const char *next = end - *width; next-- > cell;)
            if (strncmp(next, pairs[i][0], *width) == 0) return next;
    }
    return end;
}

static const char *find_bracket(const char *cell) { return find_bracket_of(cell, &(size_t){0}); }

/* The next character that matters in a name, or 0 at its end. */
static int next_in_name(const char **text, const char *end) {
    while (*text < end && (space_length(*text) || **text == '_' || **text == '-'))
        *text += space_length(*text) ? space_length(*text) : 1;
    return *text < end ? next_in_lower_case(text) : 0;
}

static bool same_name(const char *cell, const char *cell_end, const char *name) {
    const char *name_end = name + strlen(name);
    for (;;) {
        int letter = next_in_name(&cell, cell_end);
        if (letter != next_in_name(&name, name_end)) return false;
        if (!letter) return true;
    }
}

static bool names_column(const char *cell, const char *name) {
    return *cell && (same_name(cell, find_bracket(cell), name) ||
                     same_name(cell, cell + strlen(cell), name));
}

static bool names_any(const char *cell, const char *const *names) {
    while (*names && !names_column(cell, *names)) names++;
    return *names != NULL;
}

/* Of the first rows, the one that names most of the columns, and of those the widest, since a
 * title may repeat a name. `score` grows with both. */
static const TableRow *find_header(const Table *table, const char *const *names, size_t *score) {
    const TableRow *header = NULL;
    *score = 0;
    for (size_t i = 0; i < table->rows.count && i < HEADER_WITHIN_ROWS; i++) {
        const TableRow *row = &table->rows.items[i];
        size_t named = 0;
        for (size_t cell = 0; cell < row->count; cell++)
            named += names_any(row->cells[cell], names);
        if (!named || named * MAX_TABLE_SIZE + row->count <= *score) continue;
        *score = named * MAX_TABLE_SIZE + row->count;
        header = row;
    }
    return header;
}

static void offer_names(const TableRow *row, Suggestion *suggestion) {
    for (size_t i = 0; i < row->count; i++) {
        const char *cell = row->cells[i];
        int length = (int)trimmed_length(cell, (size_t)(find_bracket(cell) - cell));
        if (length) suggestion_offer(suggestion, phrase_format("%.*s", length, cell).text);
    }
}

/* Without the wanted column, the header is taken to be the first of the widest rows of words. */
static void guess_header(const Table *table, size_t *widest, Suggestion *suggestion) {
    for (size_t i = 0; i < table->rows.count; i++) {
        const TableRow *row = &table->rows.items[i];
        if (row->count <= *widest || is_digit(row->cells[row->count - 1][0])) continue;
        *widest = row->count;
        *suggestion = (Suggestion){.wanted = suggestion->wanted};
        offer_names(row, suggestion);
    }
}

/* A name with an accent is not found in a header that has another encoding. */
static const char *column_advice(Suggestion *suggestion) {
    if (!suggestion->offered) return "add a header row with the names of its columns";
    const char *advice = suggestion_text(suggestion);
    return is_utf8(advice) ? advice : "the file is not in UTF-8, so save it as \"CSV UTF-8\"";
}

static bool refuse_header(const Table *table, const char *const *columns, Suggestion *suggestion,
                          OrrPlace place, OrrError *error) {
    const char *advice = column_advice(suggestion);
    if (columns[1] && advice == suggestion->text)
        advice = "rename them in its header, or give `columns: {FIELD: NAME}`";
    Suggestion wanted = {.wanted = ""};
    for (const char *const *name = columns; *name; name++)
        suggestion_offer(&wanted, phrase_quote(*name).text);
    return FAIL_INPUT(error, place, "'%s' has %s %s; %s", table->path,
                      columns[1] ? "none of the columns" : "no column", wanted.list, advice);
}

/* The separator is the one that gives the best header. A single column has none, and is read with
 * tabs, so that a decimal comma does not split a cell. */
static bool choose_separator(Table *table, const char *text, const char *const *columns,
                             OrrPlace place, OrrError *error) {
    Suggestion suggestion = {.wanted = columns[0]};
    size_t best_score = 0;
    size_t widest_guess = 0;
    char best = 0;
    for (const char *separator = "\t;,"; *separator; separator++) {
        table->separator = *separator;
        if (!parse(table, text, HEADER_WITHIN_ROWS, error)) return false;
        guess_header(table, &widest_guess, &suggestion);
        size_t score;
        if (!find_header(table, columns, &score) || score <= best_score) continue;
        best_score = score;
        best = *separator;
    }
    table->separator = best;
    return best || refuse_header(table, columns, &suggestion, place, error);
}

static bool check_widths(const Table *table, OrrError *error) {
    for (size_t i = 0; i < table->rows.count; i++) {
        const TableRow *row = &table->rows.items[i];
        if (row->count > table->header.count)
            return FAIL_INPUT(error, ((OrrPlace){table->path, row->line, 1}),
                              "the row has %zu cells, but the header has %zu; name each column, "
                              "and quote a cell that holds a separator or a decimal comma",
                              row->count, table->header.count);
    }
    return true;
}

static bool check_lines(const Table *table, const char *text, OrrError *error) {
    int lines = 0;
    while (lines <= MAX_TABLE_LINES && (text = strpbrk(text, "\r\n"))) {
        text += text[0] == '\r' && text[1] == '\n' ? 2 : 1;
        lines++;
    }
    return lines <= MAX_TABLE_LINES ||
           FAIL_INPUT(error, ((OrrPlace){table->path, lines, 1}),
                      "the file has more than %d lines; keep the rows that the run needs",
                      MAX_TABLE_LINES);
}

static bool read_rows(Table *table, const char *text, size_t size, const char *const *columns,
                      OrrPlace place, OrrError *error) {
    if (strlen(text) != size)
        return FAIL_INPUT(error, place,
                          "'%s' has zero bytes, as a workbook does; save it as CSV in UTF-8",
                          table->path);
    if (!check_lines(table, text, error) || !choose_separator(table, text, columns, place, error) ||
        !parse(table, text, SIZE_MAX, error))
        return false;
    size_t score;
    const TableRow *header = find_header(table, columns, &score);
    table->header = *header;
    table->rows.count -= (size_t)(header + 1 - table->rows.items);
    memmove(table->rows.items, header + 1, table->rows.count * sizeof *header);
    return check_widths(table, error) && table_check_totals(table, error);
}

bool table_read(Table *table, const char *path, const char *const *columns, OrrPlace place,
                OrrError *error) {
    *table = (Table){.path = path};
    size_t size;
    char *text = file_read_up_to(path, MAX_TABLE_SIZE, &size);
    if (!text)
        return errno == ENOENT
                   ? FAIL_INPUT(error, place,
                                "cannot read '%s': %s; give its path from this file's folder", path,
                                path_problem(path))
                   : FAIL_INPUT(error, place,
                                "cannot read '%s': %s; name a CSV file of at most %d MiB", path,
                                path_problem(path), MAX_TABLE_SIZE >> 20);
    table->hash = hash_bytes(text, size);
    bool valid = unicode_narrow(&text, &size, path, error);

    /* Windows ends the files that `copy` has joined with Ctrl-Z. */
    if (size && text[size - 1] == '\x1a') text[--size] = 0;
    valid = valid && read_rows(table, text, size, columns, place, error);
    free(text);
    return valid;
}

void table_free(Table *table) {
    free(table->rows.items);
    region_free(&table->region);
}

/* Headers are often in capitals. A time survives that, as does what is no unit in capitals, whereas
 * MW and mW would not. */
static void uncapitalise_unit(char *unit) {
    Phrase folded = phrase_format("%s", unit);
    for (char *letter = folded.text; *letter; letter++) *letter = (char)fold_case(*letter);
    Quantity quantity;
    if (unit_parse(folded.text, &quantity) &&
        (dimension_equal(quantity.dimension, DIMENSION_TIME) || !unit_parse(unit, &quantity)))
        memcpy(unit, folded.text, strlen(folded.text) + 1);
}

/* As in "Quantity (x 1000)" or "Sales ('000)". */
static bool counts_thousands(const char *remark) {
    static const char *const marks[] = {"1000", "1,000", "1.000", "1 000", "000", "thousand"};
    if (strncmp(remark, "in ", 3) == 0 || strncmp(remark, "\u00d7", 2) == 0) remark += 2;
    remark = skip_currency(remark + strspn(remark, "xX' "));
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strncasecmp(remark, marks[i], strlen(marks[i])) == 0) return true;
    return false;
}

bool table_find_column(Table *table, const char *name, TableColumn *column, OrrError *error) {
    const TableRow *header = &table->header;
    const char *found = NULL;
    *column = (TableColumn){.scale = {1}};
    for (size_t i = 0; i < header->count; i++) {
        if (!names_column(header->cells[i], name)) continue;
        column->index = i;
        if (found)
            return FAIL_INPUT(error, table_place(table, header, column),
                              "two columns are named %s; rename one", phrase_quote(name).text);
        found = header->cells[i];
    }
    if (!found) {
        Suggestion suggestion = {.wanted = name};
        offer_names(header, &suggestion);
        return FAIL_INPUT(error, table_place(table, header, column), "there is no column %s; %s",
                          phrase_quote(name).text, column_advice(&suggestion));
    }
    size_t width;
    const char *bracket = find_bracket_of(found, &width);
    if (!*bracket) return true;
    char *unit =
        region_format(&table->region, "%.*s", (int)(strlen(bracket) - 2 * width), bracket + width);
    if (!unit) return fail_memory(error);
    uncapitalise_unit(unit);
    column->unit = unit;
    Quantity scale;
    column->has_unit = unit_parse(skip_currency(unit), &scale) && *skip_currency(unit);
    if (column->has_unit) column->scale = scale;
    return column->has_unit || !counts_thousands(unit) ||
           FAIL_INPUT(error, table_place(table, header, column),
                      "the column %s counts in thousands; write its numbers in full, and leave "
                      "that out of its name",
                      phrase_quote(found).text);
}

bool table_has_column(const Table *table, const char *name) {
    for (size_t i = 0; i < table->header.count; i++)
        if (names_column(table->header.cells[i], name)) return true;
    return false;
}

/* The name's beginning, as in "Lat", or some of its letters in their order, with its first and
 * last, as in "Qty.". */
static bool abbreviates(const char *cell, const char *name) {
    size_t length = strcspn(cell, "., ");
    if (length >= SHORTEST_BEGINNING && strncasecmp(cell, name, length) == 0) return true;
    if (fold_case(*cell) != *name) return false;
    for (; *name; name++) {
        if (fold_case(*cell) == *name) cell++;
        if (!name[1]) return fold_case(cell[-1]) == *name && strchr("., ", *cell);
    }
    return false;
}

bool table_resembles(const char *header, const char *name) {
    Suggestion suggestion = {.wanted = name};
    offer_names(&(TableRow){.count = 1, .cells = &header}, &suggestion);
    return suggestion.best[0] || abbreviates(header, name) || table_begins_with(header, name);
}

bool table_begins_with(const char *header, const char *name) {
    return same_name(header, header + strcspn(header, " _,/(["), name);
}

bool table_ends_with(const char *header, const char *name) {
    const char *end = header + trimmed_length(header, (size_t)(find_bracket(header) - header));
    const char *word = end;
    while (word > header && !strchr(" _-", word[-1])) word--;
    return same_name(word, end, name) || abbreviates(word, name);
}

const char *table_sample_unread(const Table *table, size_t index, const char *const *columns) {
    const char *header = table->header.cells[index];
    if (!*header || names_any(header, columns)) return NULL;
    const char *cell = "";
    for (size_t row = 0; !*cell && row < table->rows.count && row < SAMPLED_ROWS; row++)
        cell = table_cell(&table->rows.items[row], &(TableColumn){index});
    return cell;
}

const TableRow *table_find_footer(const Table *table) {
    const TableRow *rows = table->rows.items;
    size_t data = 0;
    while (data < table->rows.count && rows[data].count > 2) data++;
    for (size_t i = data; i < table->rows.count; i++)
        if (rows[i].count > 1) return NULL;
    return data && data < table->rows.count ? &rows[data] : NULL;
}

const char *table_cell(const TableRow *row, const TableColumn *column) {
    return column->index < row->count ? row->cells[column->index] : "";
}

OrrPlace table_place(const Table *table, const TableRow *row, const TableColumn *column) {
    return (OrrPlace){table->path, row->line, (int)column->index + 1};
}
