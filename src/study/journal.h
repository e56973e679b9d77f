/* All that a job has to report, as plain bytes that can wait their turn or go to another rank. */
#ifndef STUDY_JOURNAL_H
#define STUDY_JOURNAL_H

#include "base/array.h"

#include <stdint.h>

/* Starts zeroed, and `free(journal.items)` ends it. */
typedef ARRAY(unsigned char) Journal;

/* A job's last record is RECORD_RESULT or RECORD_FAILURE. */
typedef enum RecordKind {
    RECORD_LINE,    /* body: the component's name, then the text */
    RECORD_POINT,   /* body: the series' name */
    RECORD_SAMPLES, /* body: a double for each signal */
    RECORD_CUT,     /* no more samples follow, though the run goes on */
    RECORD_ROW,     /* body: the component's name, the table's, then the row */
    RECORD_LEVELS,  /* body: a double for each of the case's levels */
    RECORD_SHAPE,   /* body: an OrrShape */
    RECORD_NO_MORE_DETAIL,
    RECORD_LAYER_ENDS, /* no more rows of that layer of the picture follow */
    RECORD_RESULT,     /* body: an OrrResult */
    RECORD_FAILURE,    /* body: an OrrError; the study cannot go on */
} RecordKind;

typedef struct Record {
    RecordKind kind;
    size_t size; /* with the body; a multiple of 8 */
    uint64_t job;
    int64_t time; /* in ticks */
    union {
        double value; /* of a point; of a result, the objective */
        size_t row_size;
        size_t position; /* of a shape, among the case's; of a layer */
    };
    char body[];
} Record;

/* Adds a record with a zeroed body, valid until the journal changes; NULL if there is no memory. */
Record *journal_add(Journal *journal, RecordKind kind, uint64_t job, size_t body_size);

/* Adds whole records. */
bool journal_append(Journal *journal, const void *records, size_t size);

static inline const Record *record_at(const unsigned char *bytes, size_t offset) {
    return (const Record *)(bytes + offset);
}

#endif
