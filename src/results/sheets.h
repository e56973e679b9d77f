/* metrics.csv and series.csv. Errors are left in the stream. */
#ifndef RESULTS_SHEETS_H
#define RESULTS_SHEETS_H

#include <orrery/results.h>

void sheet_write_metrics(FILE *stream, const OrrStudyResult *study);

void sheet_begin_series(FILE *stream);
void sheet_write_point(FILE *stream, const OrrEntry *point);

#endif
