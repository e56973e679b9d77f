/* Writes a study's entries to the files of its results folder as they come. */
#include "base/fail.h"
#include "results/database.h"
#include "results/folder.h"
#include "results/sheets.h"

#include <errno.h>
#include <stdlib.h>

struct OrrResults {
    Folder folder;
    Database database;
    FILE *streams[FILE_DATABASE]; /* each is opened when it first has something to hold */
};

static bool check_database(const OrrResults *results, OrrError *error) {
    const char *failure = results->database.failure;
    return !failure[0] || folder_fail(&results->folder, failure, error);
}

static bool check_stream(const OrrResults *results, FILE *stream, OrrError *error) {
    return (stream && !ferror(stream)) || folder_fail(&results->folder, strerror(errno), error);
}

static FILE *stream_of(OrrResults *results, ResultFile file) {
    if (results->streams[file]) return results->streams[file];
    FILE *stream = fopen(results->folder.files[file], "we");
    if (stream && file == FILE_SERIES) sheet_begin_series(stream);
    results->streams[file] = stream;
    return stream;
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

bool orr_results_add(OrrResults *results, const OrrEntry *entry, OrrError *error) {
    database_add(&results->database, entry);
    if (!check_database(results, error)) return false;
    if (entry->kind == ORR_ENTRY_RUN) return true;
    bool point = entry->kind == ORR_ENTRY_POINT;
    FILE *stream = stream_of(results, point ? FILE_SERIES : FILE_OUTPUT);
    if (stream && point) sheet_write_point(stream, entry);
    if (stream && !point) fprintf(stream, "%s\n", entry->text);
    return check_stream(results, stream, error);
}

bool orr_results_commit(OrrResults *results, const OrrStudyResult *study, OrrError *error) {
    FILE *metrics = stream_of(results, FILE_METRICS);
    if (metrics) sheet_write_metrics(metrics, study);
    if (!check_stream(results, metrics, error)) return false;
    database_commit(&results->database, study);
    int failure = close_files(results);
    if (failure) return folder_fail(&results->folder, strerror(failure), error);
    return check_database(results, error) && folder_commit(&results->folder, error);
}

const char *orr_results_path(const OrrResults *results) { return results->folder.path; }

void orr_results_abandon(const OrrResults *results) { folder_abandon(&results->folder); }

void orr_results_destroy(OrrResults *results) {
    if (!results) return;
    close_files(results);
    folder_abandon(&results->folder);
    free(results);
}
