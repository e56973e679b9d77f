/* report.html: the app in web/, with one JSON document inside it. web/src/data.ts has its type. */
#ifndef RESULTS_REPORT_H
#define RESULTS_REPORT_H

#include <stdio.h>

/* Writes the whole page around a JSON text in UTF-8, whose strings may hold anything. The stream's
 * errors are left for the caller to find. */
void report_write_page(FILE *stream, const char *json);

/* The page before and after the document. web/bundle.mjs writes them during the build. */
extern const char report_page_head[];
extern const char report_page_tail[];

#endif
