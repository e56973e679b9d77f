/* Writes a study's entries to the files of its results folder as they come. */
#include "base/cores.h"
#include "base/fail.h"
#include "results/database.h"
#include "results/document.h"
#include "results/folder.h"
#include "results/geojson.h"
#include "results/report.h"
#include "results/sheets.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

struct OrrResults {
    Folder folder;
    Database database;
    bool dated_series;            /* series.csv has a column of dates */
    FILE *streams[FILE_DATABASE]; /* each is opened when it first has something to hold */
};

static bool check_database(const OrrResults *results, OrrError *error) {
    const Sql *sql = &results->database.sql;
    return !sql->failure || folder_fail(&results->folder, sql->reason, error);
}

static bool check_stream(const OrrResults *results, FILE *stream, OrrError *error) {
    return (stream && !ferror_unlocked(stream)) ||
           folder_fail(&results->folder, strerror(errno), error);
}

static FILE *stream_of(OrrResults *results, ResultFile file) {
    if (!results->streams[file]) results->streams[file] = fopen(results->folder.files[file], "we");
    return results->streams[file];
}

/* Returns the error number of a stream that failed, or 0. */
static int close_files(OrrResults *results) {
    database_close(&results->database);
    int failure = 0;
    for (int file = 0; file < FILE_DATABASE; file++) {
        if (results->streams[file] && fclose(results->streams[file]) != 0) failure = errno;
        results->streams[file] = NULL;
    }
    return failure;
}

OrrResults *orr_results_begin(const OrrResultsOptions *options, OrrError *error) {
    OrrResults *results = calloc(1, sizeof *results);
    if (!results) {
        fail_memory(error);
        return NULL;
    }
    if (folder_begin(&results->folder, options, error)) {
        database_begin(&results->database, results->folder.files[FILE_DATABASE], options);
        if (check_database(results, error)) return results;
    }
    orr_results_destroy(results);
    return NULL;
}

static bool add_point(OrrResults *results, const OrrEntry *point, OrrError *error) {
    bool first = !results->streams[FILE_SERIES];
    FILE *stream = stream_of(results, FILE_SERIES);
    if (first) results->dated_series = point->epoch.dated;
    if (stream && first) sheet_begin_series(stream, results->dated_series);
    if (stream) sheet_write_point(stream, point, results->dated_series);
    return check_stream(results, stream, error);
}

bool orr_results_add(OrrResults *results, const OrrEntry *entry, OrrError *error) {
    database_add(&results->database, entry);
    if (!check_database(results, error)) return false;
    if (entry->kind == ORR_ENTRY_POINT) return add_point(results, entry, error);
    if (entry->kind != ORR_ENTRY_LINE) return true;
    FILE *stream = stream_of(results, FILE_OUTPUT);
    if (stream) fprintf(stream, "%s\n", entry->text);
    return check_stream(results, stream, error);
}

static bool write_sheet(OrrResults *results, ResultFile file, SheetWriter *writer,
                        const OrrStudyResult *study, OrrError *error) {
    FILE *stream = stream_of(results, file);
    if (stream) writer(stream, study);
    return check_stream(results, stream, error);
}

static bool write_sheets(OrrResults *results, const OrrStudyResult *study, OrrError *error) {
    bool has_orders = false;
    for (size_t i = 0; i < study->case_count; i++) {
        has_orders = has_orders || study->cases[i].account.orders.count > 0;
    }
    return write_sheet(results, FILE_METRICS, sheet_write_metrics, study, error) &&
           (study->case_count == 1 ||
            write_sheet(results, FILE_COMPARISON, sheet_write_comparison, study, error)) &&
           (!has_orders || write_sheet(results, FILE_ORDERS, sheet_write_orders, study, error));
}

static bool any_case_draws(const OrrStudyResult *study, OrrLayerKind layer) {
    for (size_t i = 0; i < study->case_count; i++) {
        const OrrPicture *picture = study->cases[i].account.picture;
        if (picture && picture->layers[layer].count > 0) return true;
    }
    return false;
}

static bool write_features(OrrResults *results, ResultFile file, OrrLayerKind layer,
                           const OrrStudyResult *study, OrrError *error) {
    if (!any_case_draws(study, layer)) return true;
    FILE *stream = stream_of(results, file);
    if (stream && !geojson_write(stream, study, layer)) return fail_memory(error);
    return check_stream(results, stream, error);
}

static bool shows_globe(const OrrStudyResult *study) {
    return any_case_draws(study, ORR_LAYER_WAYPOINTS) || any_case_draws(study, ORR_LAYER_TRACKS) ||
           any_case_draws(study, ORR_LAYER_DETECTIONS);
}

/* The report takes about as long as the other files together, so it is written beside them. */
typedef struct Reporter {
    const OrrStudyResult *study;
    FILE *stream;
    cpu_set_t taken;
    bool had_memory;
    int failure; /* the error number, which is each thread's own */
} Reporter;

static void *write_report(void *argument) {
    Reporter *reporter = argument;
    core_avoid(&reporter->taken);
    char *document = document_text(reporter->study);
    reporter->had_memory = document != NULL;
    if (document) report_write_page(reporter->stream, document, shows_globe(reporter->study));
    if (ferror(reporter->stream)) reporter->failure = errno;
    free(document);
    return NULL;
}

static bool write_files(OrrResults *results, const OrrStudyResult *study, OrrError *error) {
    Reporter reporter = {study, stream_of(results, FILE_REPORT)};
    if (!check_stream(results, reporter.stream, error)) return false;
    CPU_SET((size_t)sched_getcpu(), &reporter.taken);
    pthread_t thread;
    bool beside = pthread_create(&thread, NULL, write_report, &reporter) == 0;
    bool written = write_sheets(results, study, error) &&
                   write_features(results, FILE_ROUTES, ORR_LAYER_WAYPOINTS, study, error) &&
                   write_features(results, FILE_TRACKS, ORR_LAYER_TRACKS, study, error);
    if (written) database_commit(&results->database, study);
    if (beside) {
        pthread_join(thread, NULL);
    } else {
        write_report(&reporter);
    }
    if (reporter.failure) return folder_fail(&results->folder, strerror(reporter.failure), error);
    return written && (reporter.had_memory || fail_memory(error));
}

bool orr_results_commit(OrrResults *results, const OrrStudyResult *study, OrrError *error) {
    if (!write_files(results, study, error)) return false;
    int failure = close_files(results);
    if (failure) return folder_fail(&results->folder, strerror(failure), error);
    return check_database(results, error) && folder_commit(&results->folder, error);
}

FILE *orr_results_input_log(OrrResults *results, OrrError *error) {
    FILE *stream = stream_of(results, FILE_INPUTS);
    return check_stream(results, stream, error) ? stream : NULL;
}

const char *orr_results_path(const OrrResults *results) { return results->folder.path; }

void orr_results_abandon(const OrrResults *results) { folder_abandon(&results->folder); }

void orr_results_destroy(OrrResults *results) {
    if (!results) return;
    close_files(results);
    folder_end(&results->folder);
    free(results);
}
