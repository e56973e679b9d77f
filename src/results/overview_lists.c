/* The summary's tables of tasks, traffic and the like, and the answers to queries. */
#include "results/overview.h"
#include "results/roster.h"
#include "results/words.h"

#include <math.h>
#include <stdlib.h>

enum { SHOWN_ROWS = 16, SHOWN_ANSWER_LINES = 16, ANSWER_DIGITS = 6 };

static bool is_trouble(const Roster *roster, const RosterRow *row, size_t column,
                       const OrrCaseResult *result) {
    return roster->kind->columns[column].trouble && roster_value(row, column, result) > 0;
}

static bool has_trouble(const Roster *roster, const RosterRow *row, const OrrCaseResult *result) {
    for (size_t i = 0; i < MOST_ROSTER_COLUMNS; i++) {
        if (is_trouble(roster, row, i, result)) return true;
    }
    return false;
}

static OrrText cell_text(const OrrCaseResult *result, size_t metric) {
    if (metric == ORR_NO_METRIC) return (OrrText){""};
    double mean = result->estimates[metric].mean;
    if (!orr_is_share(&result->metrics[metric]))
        return estimate_text((OrrEstimate){mean, NAN}, unit_of(result, metric));
    if (mean > 0 && mean < 1e-4) return (OrrText){"<0.01%"};
    OrrText text = number_text(100 * mean, mean < 0.01 ? 2 : 3);
    text_extend(&text, "%%");
    return text;
}

typedef struct Choice {
    size_t count;
    const RosterRow *rows[2 * SHOWN_ROWS];
    bool columns[MOST_ROSTER_COLUMNS];
} Choice;

/* Of a long list, the rows in trouble come first. A column of zeros stays only if it is good news.
 */
static Choice choose(const Roster *roster, const OrrCaseResult *result) {
    size_t count = roster->rows.count;
    size_t shown = shown_of(count, SHOWN_ROWS);
    Choice choice = {0};
    for (size_t step = 0; choice.count < shown; step++) {
        const RosterRow *row = &roster->rows.items[step % count];
        if (shown < count && has_trouble(roster, row, result) != (step < count)) continue;
        choice.rows[choice.count++] = row;
        for (size_t i = 0; i < MOST_ROSTER_COLUMNS; i++) {
            bool wanted =
                i == 0 || roster->kind->columns[i].trouble || roster_value(row, i, result) != 0;
            if (roster->filled[i] && wanted) choice.columns[i] = true;
        }
    }
    return choice;
}

static void write_roster(Page *page, const OrrStudyResult *study, const Roster *roster) {
    const OrrCaseResult *result = study->cases;
    Choice choice = choose(roster, result);
    page_section(page, roster->kind->title, study, result);
    page_cell(page, TONE_PLAIN, "%s", "");
    for (size_t i = 0; i < MOST_ROSTER_COLUMNS; i++) {
        page_cell(page, TONE_FAINT, "%s",
                  choice.columns[i] ? roster->kind->columns[i].heading : "");
    }
    const RosterRow *whole = NULL;
    for (size_t line = 0; line < choice.count; line++) {
        const RosterRow *row = choice.rows[line];
        int skipped = roster_is_part(row, whole) ? whole->length + 1 : 0;
        if (!skipped) whole = row;
        page_cell(page, TONE_PLAIN, "%s%.*s", skipped ? "  " : "", row->length - skipped,
                  row->name + skipped);
        for (size_t i = 0; i < MOST_ROSTER_COLUMNS; i++) {
            page_cell(page, is_trouble(roster, row, i, result) ? TONE_BAD : TONE_PLAIN, "%s",
                      choice.columns[i] ? cell_text(result, row->metrics[i]).text : "");
        }
    }
    static const char alignment[] = "lrrrrrrrrr";
    _Static_assert(sizeof alignment == MOST_ROSTER_COLUMNS + 2, "one letter for each column");
    page_table(page, alignment);
    page_rest(page, roster->rows.count - choice.count, "more row");
}

static bool belongs_to(const RosterRow *row, const char *metric) {
    size_t length = (size_t)row->length + 1;
    return strncmp(metric, row->name, length) == 0 && !strchr(metric + length, '.');
}

/* A row stands for its other metrics too, which lie around those that it shows. */
static void mark_metrics(const Roster *roster, const OrrCaseResult *result, bool *told) {
    for (size_t i = 0; i < roster->rows.count; i++) {
        const RosterRow *row = &roster->rows.items[i];
        size_t first = row->key;
        while (first > 0 && belongs_to(row, result->metrics[first - 1].name)) first--;
        while (first < result->metric_count && belongs_to(row, result->metrics[first].name))
            told[first++] = true;
    }
}

void overview_write_rosters(Page *page, const OrrStudyResult *study, bool *told) {
    Roster rosters[ROSTER_KINDS];
    if (!rosters_read(rosters, study->cases)) page->out_of_memory = true;
    for (size_t i = 0; i < ROSTER_KINDS; i++) {
        if (rosters[i].rows.count > 0) write_roster(page, study, &rosters[i]);
        mark_metrics(&rosters[i], study->cases, told);
        free(rosters[i].rows.items);
    }
}

static bool same_answer(const OrrCaseAnswer *first, const OrrCaseAnswer *second) {
    return first->time == second->time && strcmp(first->component, second->component) == 0 &&
           strcmp(first->row.query, second->row.query) == 0;
}

/* Names such as "2.speed" make a list, each of whose items gets a line. */
static size_t item_length(const OrrCaseAnswer *answer) {
    const char *dot = strrchr(answer->row.name, '.');
    return dot ? (size_t)(dot - answer->row.name) + 1 : 0;
}

static bool same_line(const OrrCaseAnswer *first, const OrrCaseAnswer *second) {
    return same_answer(first, second) && item_length(first) == item_length(second) &&
           strncmp(first->row.name, second->row.name, item_length(first)) == 0;
}

static void add_part(OrrText *line, const OrrCaseAnswer *answer) {
    const OrrAnswerRow *row = &answer->row;
    const char *name = row->name + item_length(answer);
    text_extend(line, "%s%s%s", name, *name ? " " : "", row->text);
    if (isnan(row->value)) return;
    DisplayUnit unit = unit_for_display(row->value, row->unit);
    text_extend(line, "%s%s%s", number_text(row->value / unit.scale, ANSWER_DIGITS).text,
                *unit.name ? " " : "", unit.name);
}

/* Returns the answer that comes after the line. */
static const OrrCaseAnswer *add_line(Page *page, const OrrAccount *account,
                                     const OrrCaseAnswer *first) {
    const OrrCaseAnswer *end = account->answers.items + account->answers.count;
    bool goes_on = first > account->answers.items && same_answer(first - 1, first);
    page_cell(page, TONE_FAINT, "%s",
              goes_on ? "" : instant_text(&account->epoch, first->time).text);
    page_cell(page, TONE_PLAIN, "%s", goes_on ? "" : first->component);
    page_cell(page, TONE_PLAIN, "%s", goes_on ? "" : first->row.query);
    OrrText line = {""};
    if (item_length(first))
        text_extend(&line, "%.*s: ", (int)item_length(first) - 1, first->row.name);
    const OrrCaseAnswer *next = first;
    for (; next < end && same_line(first, next) && strlen(line.text) < sizeof line.text / 2;
         next++) {
        if (next > first) text_extend(&line, ", ");
        add_part(&line, next);
    }
    page_cell(page, TONE_PLAIN, "%s", line.text);
    return next;
}

void overview_write_answers(Page *page, const OrrStudyResult *study) {
    const OrrAccount *account = &study->cases[0].account;
    if (account->answers.count == 0) return;
    page_section(page, "Queries", study, study->cases);
    const OrrCaseAnswer *next = account->answers.items;
    const OrrCaseAnswer *end = next + account->answers.count;
    for (int line = 0; line < SHOWN_ANSWER_LINES && next < end; line++)
        next = add_line(page, account, next);
    page_table(page, "rlll");
    page_rest(page, (size_t)(end - next) + account->omitted_answers, "more value");
}
