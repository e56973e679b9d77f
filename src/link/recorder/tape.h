/* A recording as the player reads it. */
#ifndef LINK_RECORDER_TAPE_H
#define LINK_RECORDER_TAPE_H

#include "base/numbered.h"
#include "base/sql.h"
#include "link/recorder/observer.h"

typedef enum LineKind {
    LINE_END,
    LINE_DISCOVERY,
    LINE_UPDATE,
    LINE_REMOVAL,
    LINE_INTERACTION
} LineKind;

/* One message. Classes and members are handles of the tape's model. */
typedef struct Line {
    LineKind kind;
    int64_t number;
    double seconds;
    uint64_t instance; /* 0 for an interaction that is not directed */
    uint32_t class;    /* of a discovery or an interaction */
    const char *name;  /* of a discovery */
    bool timed;
    bool ordered;
    OrrHlaTime time;
    OrrBytes tag;
    const ObservedValue *values;
    size_t value_count;
} Line;

/* No timestamp-ordered message from the one after the previous mark up to the last is earlier. */
typedef struct Mark {
    int64_t last;
    OrrHlaTime time;
} Mark;

/* It starts zeroed. */
typedef struct Tape {
    const char *path;
    const char *federation;
    bool integer_time;
    const char *fom_text;
    Fom *fom;

    Sql sql;
    sqlite3_stmt *messages;
    sqlite3_stmt *contents;
    sqlite3_stmt *names;
    bool has_content; /* `contents` stands on a row */
    Numbered classes; /* from the file's keys */
    Numbered members;
    ARRAY(Mark) marks; /* the last one is next */
    ARRAY(ObservedValue) values;
    ARRAY(uint8_t) bytes;
    Region region;
} Tape;

bool tape_open(Tape *tape, const char *path, OrrError *error);
void tape_close(Tape *tape);

/* The next message that was not retracted. What it points to lasts until the next call. */
bool tape_next(Tape *tape, Line *line, OrrError *error);

/* Each name of an object once, and then NULL. It lasts until the next call. */
const char *tape_next_name(Tape *tape);

/* A time that no timestamp-ordered message from that one on lies before; INFINITY if there is no
 * such message. The numbers asked for must not fall. */
OrrHlaTime tape_floor(Tape *tape, int64_t number);

#endif
