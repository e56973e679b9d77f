/* Recording: from the observer into the logbook. */
#include "base/clock.h"
#include "base/fail.h"
#include "link/recorder/logbook.h"

#include <math.h>
#include <string.h>

/* In seconds. A kill loses what has come since the last commit. */
static const double commit_interval = 0.1;

typedef struct Wait {
    const OrrRecorderJob *job;
    bool told;
} Wait;

static bool is_interrupted(const OrrRecorderJob *job) {
    return job->interrupted && job->interrupted(job->user);
}

static bool goes_on_waiting(void *user, const OrrError *why) {
    Wait *wait = user;
    if (!wait->told && wait->job->on_waiting) wait->job->on_waiting(wait->job->user, why);
    wait->told = true;
    return !is_interrupted(wait->job);
}

/* Returns why it has ended, or NULL if the logbook cannot be written. */
static const char *follow(const OrrRecorderJob *job, Observer *observer, Logbook *logbook,
                          double start, OrrRecorderTotals *totals, OrrError *error) {
    double limit = job->duration > 0 ? job->duration : INFINITY;
    for (double seconds = 0, committed = 0; !is_interrupted(job);) {
        Observation observation;
        if (!observer_next(observer, fmin(committed + commit_interval, limit) - seconds,
                           &observation, error))
            return "lost";
        seconds = wall_seconds() - start;
        if (seconds >= limit) return "time limit";
        logbook_add(logbook, &observation, seconds);
        if (observation.kind == OBSERVED_NOTHING && !job->stays && observer_is_deserted(observer))
            return "federates left";
        if (seconds < committed + commit_interval) continue;
        if (!logbook_commit(logbook, totals, error)) return NULL;
        committed = seconds;
    }
    return "interrupted";
}

static bool record(const OrrRecorderJob *job, Observer *observer, Logbook *logbook,
                   OrrRecorderTotals *totals, OrrError *error) {
    double start = wall_seconds();
    logbook_begin(logbook, observer);
    if (!logbook_commit(logbook, totals, error)) return false;
    if (job->on_joined) job->on_joined(job->user, observer_federation(observer));
    const char *ending = follow(job, observer, logbook, start, totals, error);
    if (!ending) return false;
    logbook_end(logbook, ending, wall_seconds() - start);
    return logbook_commit(logbook, totals, error) && strcmp(ending, "lost") != 0;
}

bool orr_record_federation(const OrrRecorderJob *job, OrrRecorderTotals *totals, OrrError *error) {
    *totals = (OrrRecorderTotals){0};
    if (job->modules.count && !job->federation)
        return FAIL_INPUT(error, (OrrPlace){0},
                          "the federation to create has no name; add --federation NAME");
    Logbook *logbook = logbook_create(job->path, error);
    if (!logbook) return false;
    Wait wait = {job};
    ObserverOptions options = {job->connection,          job->federation,
                               .modules = job->modules,  .integer_time = job->integer_time,
                               .waits = goes_on_waiting, .user = &wait};
    bool absent = false;
    Observer *observer = observer_open(&options, &absent, error);
    bool done = observer ? record(job, observer, logbook, totals, error) : absent;
    observer_close(observer);
    logbook_close(logbook);
    return done;
}
