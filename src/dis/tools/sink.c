#include "dis/tools/sink.h"

#include "base/fail.h"

#include "base/sql.h"
#include <errno.h>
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

static void move_logs(const OrrDisJob *job, const char *from, const char *to) {
    if (job->format == ORR_DIS_SQLITE) sql_move_logs(from, to);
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
    if (!whole_file_begin(&sink->draft, sink->job->path, 0666)) return dis_sink_fail(sink, error);
    sink->stream = sink->draft.stream;
    sink->created = sink->draft.name;
    return true;
}

/* A device or a pipe is written to as it is. */
static bool create_file(DisSink *sink, DisSupply supply, OrrError *error) {
    const OrrDisJob *job = sink->job;
    struct stat status;
    bool exists = stat(job->path, &status) == 0;
    bool special = exists && !S_ISREG(status.st_mode);
    if (exists && !special) {
        OrrPlace place = {job->path};
        if (is_the_input(job, &status)) {
            return FAIL_INPUT(error, place, "this is the input; write to another file");
        }
        if (!job->replace) return fail_exists(error, job->path, true);
        if (supply != DIS_HEARD) return create_draft(sink, error);
        if (!set_aside(sink, error)) return false;
    }
    if (!exists && supply == DIS_STORED) return create_draft(sink, error);
    sink->stream = fopen(job->path, special ? "we" : "wxe");
    if (sink->stream && !special) {
        sink->created = job->path;
        move_logs(job, job->path, NULL);
    }
    return sink->stream || dis_sink_fail(sink, error);
}

bool dis_sink_open(DisSink *sink, const OrrDisJob *job, DisSupply supply, OrrError *error) {
    *sink = (DisSink){.job = job, .stream = job->path ? NULL : job->stream};
    if (!job->path && !job->stream) {
        return FAIL_INPUT(error, (OrrPlace){0}, "the job has no output; give a path or a stream");
    }
    sink->scribe = orr_dis_scribe_create(job->names, error);
    return sink->scribe && (!job->path || create_file(sink, supply, error));
}

bool dis_sink_is_sound(const DisSink *sink, OrrError *error) {
    return !ferror(sink->stream) || dis_sink_fail(sink, error);
}

static bool close_stream(DisSink *sink) {
    if (sink->draft.stream) return whole_file_finish(&sink->draft);
    FILE *stream = sink->stream;
    if (!stream) return true;
    bool written = fflush(stream) == 0 && !ferror(stream) &&
                   (!sink->earlier || fdatasync(fileno(stream)) == 0);
    return (!sink->job->path || fclose(stream) == 0) && written;
}

static bool publish(DisSink *sink, OrrError *error) {
    const OrrDisJob *job = sink->job;
    if (!whole_file_publish(&sink->draft, job->replace)) return dis_sink_fail(sink, error);
    move_logs(job, job->path, NULL);
    return true;
}

bool dis_sink_close(DisSink *sink, bool sound, bool repeatable, const OrrDisTotals *totals,
                    OrrError *error) {
    const char *path = sink->job->path;
    if (!close_stream(sink) && sound) sound = dis_sink_fail(sink, error);
    bool drafted = sink->created == sink->draft.name;
    bool useless = totals->damaged && !totals->pdus && drafted;
    bool whole = sound && !useless && !dis_is_interrupted(sink->job);
    if (sink->created && repeatable && !whole) {
        unlink(sink->created);
    } else if (sound && drafted) {
        sound = publish(sink, error);
    }
    if (sound || repeatable) whole_file_end(&sink->draft);
    if (path && sink->earlier) settle_earlier(sink, sound);
    free(sink->earlier);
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
