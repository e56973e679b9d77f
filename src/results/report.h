/* report.html: the app in web/, with one JSON document inside it. web/src/data.ts has its type. */
#ifndef RESULTS_REPORT_H
#define RESULTS_REPORT_H

#include <stdbool.h>
#include <stdio.h>

/* Writes the whole page around a JSON text in UTF-8, whose strings may hold anything. The stream's
 * errors are left for the caller to find. */
void report_write_page(FILE *stream, const char *json, bool with_coastlines);

/* The page before and after the document, and what comes between that and the tail if there is a
 * map. web/bundle.mjs writes them during the build. */
extern const char report_page_head[];
extern const char report_page_coastlines[];
extern const char report_page_tail[];

/* The whole page that follows the feed. */
extern const char live_page[];

#endif
