/* The summary's tables of tasks, traffic and the like, and the answers to queries. */
#include "results/overview.h"
#include "results/roster.h"
#include "results/words.h"

#include <math.h>
#include <stdlib.h>

enum { SHOWN_ROWS = 16, SHOWN_ANSWER_ROWS = 40, ANSWER_DIGITS = 6 };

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

static void add_row(Page *page, const Roster *roster, const RosterRow *row,
                    const OrrCaseResult *result, bool *told) {
    page_cell(page, TONE_PLAIN, "%.*s", row->length, row->name);
    for (size_t i = 0; i < MOST_ROSTER_COLUMNS; i++) {
        size_t metric = row->metrics[i];
        OrrText text = {""};
        if (metric != ORR_NO_METRIC) {
            OrrEstimate mean = {result->estimates[metric].mean, NAN};
            text = estimate_text(mean, unit_of(result, metric));
            told[metric] = true;
        }
        page_cell(page, is_trouble(roster, row, i, result) ? TONE_BAD : TONE_PLAIN, "%s",
                  text.text);
    }
}

/* Of a long list, those in trouble come first. */
static void write_roster(Page *page, const OrrStudyResult *study, const Roster *roster,
                         bool *told) {
    const OrrCaseResult *result = study->cases;
    size_t count = roster->rows.count;
    size_t shown = shown_of(count, SHOWN_ROWS);
    page_section(page, roster->kind->title, study, result);
    page_cell(page, TONE_PLAIN, "%s", "");
    for (size_t i = 0; i < MOST_ROSTER_COLUMNS; i++) {
        page_cell(page, TONE_FAINT, "%s",
                  roster->filled[i] ? roster->kind->columns[i].heading : "");
    }
    for (size_t step = 0, written = 0; written < shown; step++) {
        const RosterRow *row = &roster->rows.items[step % count];
        if (shown < count && has_trouble(roster, row, result) != (step < count)) continue;
        add_row(page, roster, row, result, told);
        written++;
    }
    page_table(page, "lrrrrrrrr");
    page_rest(page, count - shown, "more row");
}

void overview_write_rosters(Page *page, const OrrStudyResult *study, bool *told) {
    for (size_t i = 0; i < ROSTER_KINDS; i++) {
        Roster roster;
        if (!roster_read(&roster, &roster_kinds[i], study->cases)) page->out_of_memory = true;
        if (roster.rows.count > 0) write_roster(page, study, &roster, told);
        free(roster.rows.items);
    }
}

static bool same_answer(const OrrCaseAnswer *first, const OrrCaseAnswer *second) {
    return first->time == second->time && strcmp(first->component, second->component) == 0 &&
           strcmp(first->row.query, second->row.query) == 0;
}

static OrrText value_text(const OrrAnswerRow *row) {
    OrrText text = {""};
    if (isnan(row->value)) return text;
    DisplayUnit unit = unit_for_display(row->value, row->unit);
    text = number_text(row->value / unit.scale, ANSWER_DIGITS);
    if (*unit.name) text_extend(&text, " %s", unit.name);
    return text;
}

void overview_write_answers(Page *page, const OrrStudyResult *study) {
    const OrrAccount *account = &study->cases[0].account;
    size_t shown = shown_of(account->answers.count, SHOWN_ANSWER_ROWS);
    if (shown == 0) return;
    page_section(page, "Queries", study, study->cases);
    for (size_t i = 0; i < shown; i++) {
        const OrrCaseAnswer *answer = &account->answers.items[i];
        bool goes_on = i > 0 && same_answer(answer - 1, answer);
        page_cell(page, TONE_FAINT, "%s",
                  goes_on ? "" : instant_text(&account->epoch, answer->time).text);
        page_cell(page, TONE_PLAIN, "%s", goes_on ? "" : answer->component);
        page_cell(page, TONE_PLAIN, "%s", goes_on ? "" : answer->row.query);
        page_cell(page, TONE_FAINT, "%s", answer->row.name);
        page_cell(page, TONE_PLAIN, "%s%s", value_text(&answer->row).text, answer->row.text);
    }
    page_table(page, "rllll");
    page_rest(page, account->answers.count + account->omitted_answers - shown, "more line");
}
