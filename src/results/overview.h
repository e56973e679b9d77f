/* The parts of the summary that a reader wants unasked. Each is left out if it has nothing to say,
 * and is bounded in length. */
#ifndef RESULTS_OVERVIEW_H
#define RESULTS_OVERVIEW_H

#include "results/table.h"

/* Bottlenecks, warnings and findings. */
void overview_write_causes(Page *page, const OrrStudyResult *study);

/* By plant and product; then the machines, the orders at risk and the moves. */
void overview_write_figures(Page *page, const OrrStudyResult *study);

/* The tables of roster.h. `told` has a flag for each of the base case's metrics, and those that
 * the tables' rows stand for are set. */
void overview_write_rosters(Page *page, const OrrStudyResult *study, bool *told);

/* To the base case's queries. */
void overview_write_answers(Page *page, const OrrStudyResult *study);

/* A blank line and a title, which names the case if the study has several and `result` is one. */
void page_section(Page *page, const char *title, const OrrStudyResult *study,
                  const OrrCaseResult *result);

/* How many of a list are shown: it is cut only if that saves more than a few lines. */
size_t shown_of(size_t count, size_t most);

/* Says how many were not. */
void page_rest(Page *page, size_t count, const char *noun);

#endif
