/* Tables of tasks, traffic and the like, made from the metrics with agreed names (see table.h). */
#ifndef RESULTS_ROSTER_H
#define RESULTS_ROSTER_H

#include "base/array.h"

#include <orrery/study.h>

#include <string.h>

enum { MOST_ROSTER_COLUMNS = 9 };
enum {
    ROSTER_TASKS,
    ROSTER_TRAFFIC,
    ROSTER_SENSORS,
    ROSTER_TRACKING,
    ROSTER_WEAPONS,
    ROSTER_DAMAGE,
    ROSTER_KINDS
};

typedef struct RosterColumn {
    const char *metric; /* the last part of its name; NULL ends the columns */
    const char *heading;
    bool trouble; /* anything above 0 deserves the reader's eye */
} RosterColumn;

typedef struct RosterKind {
    const char *title;
    const char *key; /* whatever has this metric is a row */
    RosterColumn columns[MOST_ROSTER_COLUMNS + 1];
    bool sparse; /* a row of zeros says nothing, and is left out */
} RosterKind;

typedef struct RosterRow {
    const char *name; /* the first `length` bytes of it */
    int length;
    size_t key;                          /* the metric that made it a row */
    size_t metrics[MOST_ROSTER_COLUMNS]; /* ORR_NO_METRIC where it has none, or no value */
} RosterRow;

/* `free(roster.rows.items)` ends it. */
typedef struct Roster {
    const RosterKind *kind;
    ARRAY(RosterRow) rows;
    bool filled[MOST_ROSTER_COLUMNS]; /* some row has a value in that column */
} Roster;

/* One of each kind. False if there is no memory; they must be ended all the same. */
bool rosters_read(Roster rosters[ROSTER_KINDS], const OrrCaseResult *result);

/* Whether a row is a part of another, as a node or a stream is of its network. */
static inline bool roster_is_part(const RosterRow *row, const RosterRow *whole) {
    return whole && row->length > whole->length &&
           strncmp(row->name, whole->name, (size_t)whole->length + 1) == 0;
}

/* The mean; 0 where there is none. */
static inline double roster_value(const RosterRow *row, size_t column,
                                  const OrrCaseResult *result) {
    size_t metric = row->metrics[column];
    return metric == ORR_NO_METRIC ? 0 : result->estimates[metric].mean;
}

/* What the base case's rosters come to, in a few sentences; "" if it has none. */
OrrText roster_gist(const OrrStudyResult *study);

#endif
