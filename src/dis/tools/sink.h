/* A job's output. Each format is a DisWriting. */
#ifndef DIS_TOOLS_SINK_H
#define DIS_TOOLS_SINK_H

#include "base/whole_file.h"
#include "dis/tools/source.h"

/* Where the input comes from, which decides when a file gets its name. */
typedef enum DisSupply {
    DIS_STORED,   /* once it is whole */
    DIS_STREAMED, /* at once, as the input may exist nowhere else, unless it replaces a file */
    DIS_HEARD,    /* at once in any case, so that others can read along */
} DisSupply;

typedef struct DisSink {
    const OrrDisJob *job;
    FILE *stream;        /* the job's, or its new file */
    const char *created; /* the path of that file, unless it is a device or a pipe */
    WholeFile draft;     /* that file, if it waits for its name */
    char *earlier;       /* where the file that a live recording replaces is kept meanwhile */
    OrrDisScribe *scribe;
    void *state; /* the format's own */
} DisSink;

/* A failed write to the stream is noticed by the caller. Any but `write` may be NULL. */
typedef struct DisWriting {
    bool (*begin)(DisSink *sink, OrrError *error);
    bool (*write)(DisSink *sink, DisSource *source, OrrError *error);
    /* A few times a second while listening. */
    bool (*refresh)(DisSink *sink, const DisSource *source, OrrError *error);
    bool (*finish)(DisSink *sink, const DisSource *source, OrrError *error);
    /* Whatever became of the others. */
    void (*release)(DisSink *sink);
} DisWriting;

extern const DisWriting dis_database_writing;
extern const DisWriting dis_recording_writing;
extern const DisWriting dis_roster_writing;

/* Adds a datagram to a sink that dis_recording_writing has begun. */
bool dis_record(DisSink *sink, OrrDisPacket packet, OrrError *error);

bool dis_sink_open(DisSink *sink, const OrrDisJob *job, DisSupply supply, OrrError *error);

/* False if anything written so far has failed. */
bool dis_sink_is_sound(const DisSink *sink, OrrError *error);

/* Returns whether all went well. A file that can be made again is kept only if it is whole. */
bool dis_sink_close(DisSink *sink, bool sound, bool repeatable, const OrrDisTotals *totals,
                    OrrError *error);

/* The reason is in errno. */
bool dis_sink_fail(const DisSink *sink, OrrError *error);

/* What the database and the roster both tell of an entity. Angles are in degrees. */
typedef struct DisWhereabouts {
    double latitude;
    double longitude;
    double height;
    double speed;
    double heading;
} DisWhereabouts;

DisWhereabouts dis_whereabouts(OrrDisPose pose);

#endif
