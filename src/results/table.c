#include "results/table.h"

#include "base/fail.h"
#include "base/phrase.h"

#include <stdarg.h>
#include <stdlib.h>

/* A longer cell pushes the rest of its own row aside, rather than widen all rows. */
enum { PAGE_WIDTH = 100, WIDEST_COLUMN = 56, NARROWEST_WRAP = 40 };

static const char *const tone_codes[] = {"",         "\033[1m",  "\033[2m",
                                         "\033[32m", "\033[33m", "\033[31m"};

/* In characters of UTF-8. */
static size_t width_of(const char *text, size_t length) {
    size_t width = 0;
    for (size_t i = 0; i < length; i++) width += ((unsigned char)text[i] & 0xc0) != 0x80;
    return width;
}

/* A name must not bring a terminal's codes or a line break with it. */
static const char *format_line(Page *page, const char *format, va_list arguments) {
    char *made = NULL;
    int length = vasprintf(&made, format, arguments);
    char *text = length < 0 ? NULL : region_copy(&page->region, made, (size_t)length + 1);
    if (length >= 0) free(made);
    if (!text) {
        page->out_of_memory = true;
        return "";
    }
    return phrase_flatten(text);
}

void page_cell(Page *page, Tone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    TableCell cell = {format_line(page, format, arguments), tone};
    va_end(arguments);
    if (!ARRAY_PUSH(&page->cells, cell)) page->out_of_memory = true;
}

void page_headings(Page *page, const char *const *headings) {
    for (; *headings; headings++) page_cell(page, TONE_FAINT, "%s", *headings);
}

/* Lines after the first are indented to `start`, the column at which the text begins. */
static void write_wrapped(const Page *page, TableCell cell, size_t start) {
    bool coloured = page->markup == ORR_COLOURED_TEXT && cell.tone != TONE_PLAIN;
    size_t room = start + NARROWEST_WRAP < PAGE_WIDTH ? PAGE_WIDTH - start : NARROWEST_WRAP;
    if (coloured) fputs(tone_codes[cell.tone], page->stream);
    size_t used = 0;
    for (const char *word = cell.text; *word;) {
        size_t spaces = strspn(word, " ");
        size_t length = spaces + strcspn(word + spaces, " ");
        if (used > 0 && used + width_of(word, length) > room) {
            fprintf(page->stream, "\n%*s", (int)start, "");
            word += spaces;
            length -= spaces;
            used = 0;
        }
        fwrite(word, 1, length, page->stream);
        used += width_of(word, length);
        word += length;
    }
    if (coloured) fputs("\033[0m", page->stream);
}

void page_paragraph(Page *page, Tone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_wrapped(page, (TableCell){format_line(page, format, arguments), tone}, 0);
    va_end(arguments);
    fputc('\n', page->stream);
}

static void write_text_row(const Page *page, const TableCell *row, const char *columns,
                           const size_t *widths) {
    size_t position = 0; /* of the cursor */
    size_t edge = 0;     /* of the columns so far */
    for (size_t i = 0; columns[i]; i++) {
        if (widths[i] == 0) continue;
        size_t width = width_of(row[i].text, strlen(row[i].text));
        size_t gap = columns[i] == 'L' || columns[i] == 'R' ? 1 : 2;
        size_t start = edge + gap;
        edge = start + widths[i];
        if (width == 0) continue;
        if ((columns[i] == 'r' || columns[i] == 'R') && width < widths[i]) start = edge - width;
        if (start < position + gap) start = position + gap;
        fprintf(page->stream, "%*s", (int)(start - position), "");
        if (columns[i + 1]) {
            bool coloured = page->markup == ORR_COLOURED_TEXT && row[i].tone != TONE_PLAIN;
            fprintf(page->stream, "%s%s%s", coloured ? tone_codes[row[i].tone] : "", row[i].text,
                    coloured ? "\033[0m" : "");
        } else {
            write_wrapped(page, row[i], start);
        }
        position = start + width;
    }
    fputc('\n', page->stream);
}

static void write_text_table(const Page *page, const char *columns) {
    size_t count = strlen(columns);
    size_t widths[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < page->cells.count; i++) {
        size_t width = width_of(page->cells.items[i].text, strlen(page->cells.items[i].text));
        if (width > WIDEST_COLUMN) width = WIDEST_COLUMN;
        if (width > widths[i % count]) widths[i % count] = width;
    }
    for (size_t i = 0; i < page->cells.count; i += count) {
        write_text_row(page, &page->cells.items[i], columns, widths);
    }
}

static void write_markdown_table(const Page *page, size_t count) {
    for (size_t i = 0; i < page->cells.count; i++) {
        fputs("| ", page->stream);
        for (const char *next = page->cells.items[i].text; *next; next++) {
            if (*next == '|') fputc('\\', page->stream);
            fputc(*next, page->stream);
        }
        fputs((i + 1) % count ? " " : " |\n", page->stream);
        if (i + 1 != count) continue;
        for (size_t column = 0; column < count; column++) fputs("|---", page->stream);
        fputs("|\n", page->stream);
    }
}

void page_table(Page *page, const char *columns) {
    if (page->out_of_memory) return;
    if (page->markup == ORR_MARKDOWN) {
        write_markdown_table(page, strlen(columns));
    } else {
        write_text_table(page, columns);
    }
    page->cells.count = 0;
}

bool page_end(Page *page, OrrError *error) {
    region_free(&page->region);
    free(page->cells.items);
    return !page->out_of_memory || fail_memory(error);
}
