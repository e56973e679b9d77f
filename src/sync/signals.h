#ifndef SYNC_SIGNALS_H
#define SYNC_SIGNALS_H

#include <orrery/run.h>

/* orr_run_signal for many metrics, at one exchange between the ranks. All ranks call it. */
void run_read_signals(OrrRun *run, size_t count, const size_t *metrics, double *values);

#endif
