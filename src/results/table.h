/* Tables and paragraphs for a terminal or a Markdown page. */
#ifndef RESULTS_TABLE_H
#define RESULTS_TABLE_H

#include "base/array.h"
#include "base/region.h"

#include <orrery/results.h>

typedef enum Tone { TONE_PLAIN, TONE_STRONG, TONE_FAINT, TONE_GOOD, TONE_DOUBT, TONE_BAD } Tone;

typedef struct TableCell {
    const char *text;
    Tone tone;
} TableCell;

enum { MOST_COLUMNS = 16 };

/* What is being written, and the cells of the table that comes next. */
typedef struct Page {
    FILE *stream;
    OrrMarkup markup;
    bool out_of_memory;
    Region region;
    ARRAY(TableCell) cells;
} Page;

/* Cells fill the rows from left to right. */
void page_cell(Page *page, Tone tone, const char *format, ...) ORR_PRINTF(3, 4);

/* Faint cells; NULL ends them. */
void page_headings(Page *page, const char *const *headings);

/* Writes the cells, and forgets them. `columns` has a letter for each: l or r for its alignment, or
 * in capitals to follow the one before after a single space. In text, a column without any content
 * is left out, and the last one is wrapped. In Markdown, the first row is the heading. */
void page_table(Page *page, const char *columns);

/* Writes one wrapped paragraph. */
void page_paragraph(Page *page, Tone tone, const char *format, ...) ORR_PRINTF(3, 4);

/* Frees the page's memory; false if it ran out. */
bool page_end(Page *page, OrrError *error);

#endif
