#include "dis/tools/sink.h"

#include "base/fail.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool dis_sink_fail(const DisSink *sink, OrrError *error) {
    return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){sink->job->path},
                         "cannot write the output: %s", strerror(errno));
}

static bool is_the_input(const OrrDisJob *job, const struct stat *output) {
    struct stat input;
    bool standard = !job->capture || strcmp(job->capture, "-") == 0;
    int failure = standard ? fstat(STDIN_FILENO, &input) : stat(job->capture, &input);
    return !failure && input.st_dev == output->st_dev && input.st_ino == output->st_ino;
}

/* SQLite would take the logs of an old database, crashed or still open, for the new one's. They go
 * to the database `to`, or without one are removed. */
static void move_logs(const OrrDisJob *job, const char *from, const char *to) {
    static const char *const logs[] = {"-wal", "-shm", "-journal"};
    for (size_t i = 0; job->format == ORR_DIS_SQLITE && i < COUNT_OF(logs); i++) {
        char old[PATH_MAX];
        char new[PATH_MAX];
        if (snprintf(old, sizeof old, "%s%s", from, logs[i]) >= PATH_MAX) continue;
        if (!to) unlink(old);
        if (to && snprintf(new, sizeof new, "%s%s", to, logs[i]) < PATH_MAX) rename(old, new);
    }
}

static bool set_aside(DisSink *sink, OrrError *error) {
    const char *path = sink->job->path;
    char *earlier;
    if (asprintf(&earlier, "%s.%d.old", path, getpid()) < 0) return fail_memory(error);
    if (rename(path, earlier) != 0) {
        free(earlier);
        return dis_sink_fail(sink, error);
    }
    move_logs(sink->job, path, earlier);
    sink->earlier = earlier;
    return true;
}

/* The earlier file goes once the new one has ended well, and comes back if there is no new one. */
static void settle_earlier(const DisSink *sink, bool sound) {
    const char *path = sink->job->path;
    if (access(path, F_OK) != 0) {
        if (rename(sink->earlier, path) == 0) move_logs(sink->job, sink->earlier, path);
    } else if (sound) {
        unlink(sink->earlier);
        move_logs(sink->job, sink->earlier, NULL);
    }
}

static bool create_draft(DisSink *sink, OrrError *error) {
    if (asprintf(&sink->draft, "%s.%d.part", sink->job->path, getpid()) < 0) {
        sink->draft = NULL;
        return fail_memory(error);
    }
    sink->stream = fopen(sink->draft, "wxe");
    if (sink->stream) sink->created = sink->draft;
    return sink->stream || dis_sink_fail(sink, error);
}

/* A device or a pipe is written to as it is. */
static bool create_file(DisSink *sink, bool live, OrrError *error) {
    const OrrDisJob *job = sink->job;
    struct stat status;
    bool exists = stat(job->path, &status) == 0;
    bool special = exists && !S_ISREG(status.st_mode);
    if (exists && !special) {
        OrrPlace place = {job->path};
        if (is_the_input(job, &status)) {
            return FAIL_INPUT(error, place, "this is the input; write to another file");
        }
        if (!job->replace) {
            return FAIL_INPUT(error, place,
                              "it exists already; name another file, or add --replace");
        }
        if (!live) return create_draft(sink, error);
        if (!set_aside(sink, error)) return false;
    }
    sink->stream = fopen(job->path, special ? "we" : "wxe");
    if (sink->stream && !special) {
        sink->created = job->path;
        move_logs(job, job->path, NULL);
    }
    return sink->stream || dis_sink_fail(sink, error);
}

bool dis_sink_open(DisSink *sink, const OrrDisJob *job, bool live, OrrError *error) {
    *sink = (DisSink){.job = job, .stream = job->path ? NULL : job->stream};
    if (!job->path && !job->stream) {
        return FAIL_INPUT(error, (OrrPlace){0}, "the job has no output; give a path or a stream");
    }
    sink->scribe = orr_dis_scribe_create(job->names, error);
    return sink->scribe && (!job->path || create_file(sink, live, error));
}

bool dis_sink_is_sound(const DisSink *sink, OrrError *error) {
    return !ferror(sink->stream) || dis_sink_fail(sink, error);
}

bool dis_sink_close(DisSink *sink, bool sound, bool repeatable, const OrrDisTotals *totals,
                    OrrError *error) {
    const char *path = sink->job->path;
    if (sink->stream) {
        fflush(sink->stream);
        sound = sound && dis_sink_is_sound(sink, error);
        if (sound && (sink->draft || sink->earlier) && fdatasync(fileno(sink->stream)) != 0)
            sound = dis_sink_fail(sink, error);
        if (path && fclose(sink->stream) != 0) sound = sound && dis_sink_fail(sink, error);
    }
    bool useless = totals->damaged && !totals->pdus && sink->draft;
    bool whole = sound && !useless && !dis_is_interrupted(sink->job);
    if (sink->created && repeatable && !whole) {
        unlink(sink->created);
    } else if (sound && sink->draft) {
        sound = rename(sink->draft, path) == 0 || dis_sink_fail(sink, error);
        if (sound) move_logs(sink->job, path, NULL);
    }
    if (path && sink->earlier) settle_earlier(sink, sound);
    free(sink->earlier);
    free(sink->draft);
    orr_dis_scribe_destroy(sink->scribe);
    return sound;
}

/* To a tenth of a millimetre, so that the equator is not at -0. */
static double degrees(double angle) { return round(angle / ORR_DEGREE * 1e9) / 1e9 + 0.0; }

DisWhereabouts dis_whereabouts(OrrDisPose pose) {
    OrrGeodetic place = orr_geodetic(pose.location);
    return (DisWhereabouts){degrees(place.latitude), degrees(place.longitude), place.height,
                            orr_length(pose.velocity),
                            degrees(orr_attitude_at(place, pose.orientation).heading)};
}
