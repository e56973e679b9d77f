/* The SQLite file of a recording. docs/recording.md describes its tables. */
#ifndef LINK_RECORDER_LOGBOOK_H
#define LINK_RECORDER_LOGBOOK_H

#include "link/recorder/observer.h"

#include <orrery/recorder.h>

enum { LOGBOOK_APPLICATION = 0x4f525248 }; /* "ORRH", in the file's header */

typedef struct Logbook Logbook;

/* Takes the name at once, and never that of a file which exists. */
Logbook *logbook_create(const char *path, OrrError *error);

/* After the first failure these do nothing, and the next commit tells of it. `seconds` count from
 * the start of the recording. */
void logbook_begin(Logbook *logbook, Observer *observer);
void logbook_add(Logbook *logbook, const Observation *observation, double seconds);

/* What has been committed outlives the process; `totals` counts it. */
bool logbook_commit(Logbook *logbook, OrrRecorderTotals *totals, OrrError *error);

/* Notes why the recording has ended, for the next commit. */
void logbook_end(Logbook *logbook, const char *ending, double seconds);

/* Removes a file that never had a commit. */
void logbook_close(Logbook *logbook);

#endif
