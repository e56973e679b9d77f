/* How each table of picture.h is kept. */
#ifndef STUDY_LAYERS_H
#define STUDY_LAYERS_H

#include "study/rows.h"

#include <orrery/account.h>

/* What an empty first cell stands for. A signal's name follows its component's. */
typedef enum Subject { NO_SUBJECT, SIGNAL_SUBJECT, COMPONENT_SUBJECT, ENTITY_SUBJECT } Subject;

enum { LONGEST_SUBJECT = 2 * LONGEST_SOURCE };

/* Whom a row is about, given its component and its first cell. It may be written to `name`. */
const char *layer_subject(Subject subject, const char *source, const char *given,
                          char name[LONGEST_SUBJECT]);

/* What becomes of a strand that has more than its share of rows. */
typedef enum Excess {
    CUT,      /* it ends early */
    THIN,     /* each stretch of time keeps its ends, and each change of the watched column */
    ENVELOPE, /* each stretch keeps its ends, and the least and greatest of the watched column */
    SAMPLE,
} Excess;

/* Columns are given by their position in the table, and 0 is none. */
typedef struct LayerRule {
    const OrrTable *table;
    Subject subject;
    Excess excess;
    size_t most_rows; /* of a case */
    size_t most_strands;
    size_t time;       /* the column that holds the row's time, or its distance from now */
    size_t key;        /* tells apart the strands of one subject */
    size_t watched;    /* see Excess */
    bool by_component; /* so does the component */
} LayerRule;

extern const LayerRule layer_rules[ORR_LAYER_COUNT];

/* Reads the cells of a row of the picture. ORR_LAYER_COUNT if it is another. */
OrrLayerKind layer_read(Row row, OrrCell cells[ORR_MAX_COLUMNS]);

/* How many rows a case keeps, and how many it looks at, in a study of that many cases. */
size_t layer_share(OrrLayerKind layer, size_t case_count);
size_t layer_intake(OrrLayerKind layer, size_t case_count);

/* Where a column of the table lies in a kept row. */
size_t layer_cell(const LayerRule *rule, size_t column);

#endif
