/* The public calls on a run are collective, but what steers it from outside is on rank 0 alone. So
 * that rank can *lead* for a while: it announces each call, and the others repeat it. */
#ifndef SYNC_LEADER_H
#define SYNC_LEADER_H

#include <orrery/run.h>

typedef enum CallKind {
    CALL_RETURN,
    CALL_STEP,
    CALL_STOP,
    CALL_INJECT,
    CALL_ADMIT,
    CALL_COMMAND,
    CALL_ASK,
    CALL_WATCH,
    CALL_SHOW,
    CALL_SIGNAL,
    CALL_SHAPE,
    CALL_DIGEST,
    CALL_LOAD,
    CALL_NEXT_TIME,
    CALL_HALTED,
    CALL_HALT_AT,
    CALL_END_AT,
} CallKind;

/* What all ranks may do in step before rank 0 leads again: so many stretches, before that time and
 * until run_time_worked has come to `work`. */
typedef struct Leeway {
    uint32_t stretches;
    OrrTime before;
    int64_t work;
} Leeway;

typedef struct Call {
    CallKind kind;
    OrrTime time;
    size_t number;
    OrrPort port;
    const void *bytes;
    size_t size;
    Leeway leeway;
} Call;

bool run_has_ranks(const OrrRun *run);
bool run_is_follower(const OrrRun *run);

/* Nanoseconds of wall time spent on events so far; the same on every rank. */
int64_t run_time_worked(const OrrRun *run);

/* Collective: the opinion of rank 0. */
bool run_ask_leader(OrrRun *run, bool opinion);

/* On rank 0. Without a cluster they do nothing. */
void run_begin_leading(OrrRun *run);
void run_end_leading(OrrRun *run, bool outcome, Leeway leeway);

/* On the other ranks: repeats the calls up to run_end_leading, and returns its outcome. */
bool run_follow(OrrRun *run, Leeway *leeway);

/* Each does nothing unless this rank leads. The second is false if there is no memory. */
void run_announce(OrrRun *run, Call call);
bool run_announce_command(OrrRun *run, const char *name, const OrrValue *with, OrrTime time);

#endif
