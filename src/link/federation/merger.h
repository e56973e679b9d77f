/* Makes one study's result from what the sites report of each run. Their records are woven
 * together in the order of time, and then take the way that those of one process take. */
#ifndef LINK_FEDERATION_MERGER_H
#define LINK_FEDERATION_MERGER_H

#include "link/federation/joint.h"
#include "link/federation/protocol.h"
#include "study/combiner.h"

/* For each of a site's own, the position among the joint study's, or ORR_NO_METRIC. */
typedef ARRAY(size_t) Places;

enum { LIST_METRICS, LIST_SAMPLES, LIST_LEVELS, LIST_SHAPES, LIST_COUNT };

/* One site's share in the present run. */
typedef struct Share {
    const char *name;
    Places places[LIST_COUNT];
    Journal records;
    size_t taken;   /* bytes of those */
    OrrTime time;   /* all its records before this have come */
    int64_t events; /* so far */
    bool ended;     /* with a result, or because it is lost */
    bool repeatable;
    OrrKey halt;
    OrrResult *outcome; /* without metrics */
} Share;

/* The sites' values of one instant, while they are being gathered. */
typedef struct Gathering {
    Journal record; /* empty if there is none */
    ARRAY(size_t) sites;
} Gathering;

/* Starts zeroed. A lack of memory is left in the combiner. */
typedef struct Merger {
    Joint joint;
    OrrStudyOptions options;
    Combiner combiner;
    Runner runner;
    Share *shares;
    size_t count;

    bool open; /* a run */
    int attempts;
    OrrTime woven; /* the records before this time are out */
    Gathering samples;
    Gathering levels;
    Journal shapes;
    OrrResult *result;
    int64_t began;

    /* The earliest stop or error that any attempt at this run has met. */
    const Share *halter;
    OrrKey halt;
    OrrError halt_reason;
} Merger;

bool merger_start(Merger *merger, json_t *descriptions, const OrrStudyOptions *options,
                  OrrError *error);

/* NULL if no site has that name. */
Share *merger_find(const Merger *merger, const char *name);

/* The job at the combiner's head, or the same once more. */
void merger_open(Merger *merger);

/* These fail if the memo is wrong. */
bool merger_take_progress(Merger *merger, Share *share, const Memo *memo, OrrError *error);
bool merger_take_result(Merger *merger, Share *share, const Memo *memo, OrrError *error);

void merger_take_halt(Merger *merger, const Share *share, const Memo *memo);
void merger_lose(Merger *merger, Share *share);

/* Closes the run if all shares have ended. A run in which a site has passed another's halt is then
 * to be made again if it can be, and the head stays. */
void merger_settle(Merger *merger);

JobProgress merger_progress(const Merger *merger);

/* After merger_start has succeeded. The result points into the merger. */
OrrStudyResult *merger_finish(Merger *merger, OrrError *error);
void merger_free(Merger *merger);

/* weaving.c */

/* Passes on the shares' records before that time. */
void weave_until(Merger *merger, OrrTime time);

/* Passes on all that lie within the run, and drops the rest. */
void weave_to_end(Merger *merger, OrrTime end);

#endif
