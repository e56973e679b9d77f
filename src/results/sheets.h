/* The CSV files. Errors are left in the stream. */
#ifndef RESULTS_SHEETS_H
#define RESULTS_SHEETS_H

#include <orrery/results.h>

typedef void SheetWriter(FILE *stream, const OrrStudyResult *study);

SheetWriter sheet_write_metrics;
SheetWriter sheet_write_comparison;
SheetWriter sheet_write_orders;

void sheet_begin_series(FILE *stream, bool dated);
void sheet_write_point(FILE *stream, const OrrEntry *point, bool dated);

#endif
