/* What a study leaves behind: a results folder, one JSON object, or a summary for people.
 *
 *     OrrResults *results = orr_results_begin(&(OrrResultsOptions){.path = "out"}, &error);
 *     ... orr_results_add(results, entry, &error) in OrrStudyOptions.on_entry ...
 *     orr_results_commit(results, study_result, &error);
 *     orr_results_destroy(results);
 */
#ifndef ORRERY_RESULTS_H
#define ORRERY_RESULTS_H

#include <orrery/study.h>

#include <stdio.h>

/* Of the database's schema, the CSV files' columns and the JSON object. */
enum { ORR_RESULTS_VERSION = 1 };

/* A results folder that is being written. Until it is committed, its files lie in a hidden one. */
typedef struct OrrResults OrrResults;

typedef struct OrrResultsOptions {
    const char *path; /* a folder without results. Default: results/NAME-DATE-TIME */
    bool replace;     /* `path` may also hold earlier results; other files in it are left alone */
    const char *name; /* for the default path */

    /* Kept in the database, so that the study can be repeated. Each may be NULL. */
    const char *source;
    const OrrScenarioOptions *overrides;
} OrrResultsOptions;

/* Call it before the study runs: it fails if the folder is taken or cannot be written. */
ORR_API OrrResults *orr_results_begin(const OrrResultsOptions *options, OrrError *error);

/* After a failure of either, only orr_results_destroy is left to call. */
ORR_API bool orr_results_add(OrrResults *results, const OrrEntry *entry, OrrError *error);
ORR_API bool orr_results_commit(OrrResults *results, const OrrStudyResult *study, OrrError *error);

/* Opens inputs.jsonl, for orr_pilot_write_log; the results close it. */
ORR_API FILE *orr_results_input_log(OrrResults *results, OrrError *error);

/* Where the results are, once they are committed. */
ORR_API const char *orr_results_path(const OrrResults *results);

/* Removes what has not been committed. Safe in a signal handler that then ends the process. */
ORR_API void orr_results_abandon(const OrrResults *results);

/* Abandons, and frees. Accepts NULL. */
ORR_API void orr_results_destroy(OrrResults *results);

/* These write to the caller's stream, and leave its errors for the caller to find. They fail only
 * if there is no memory. `colour` allows a terminal's escape codes. */

ORR_API bool orr_write_json(FILE *stream, const OrrStudyResult *study, OrrError *error);

/* Bounded in length. It explains the profile too, if the study made one. */
ORR_API bool orr_write_summary(FILE *stream, const OrrStudyResult *study, bool colour,
                               OrrError *error);

/* The first few, one to a line: "file:line:column: warning: ...". */
ORR_API void orr_write_warnings(FILE *stream, OrrStudyWarnings warnings);

/* One line for each step. */
ORR_API bool orr_write_trace(FILE *stream, const OrrTrace *trace, bool colour, OrrError *error);

/* One line for each of the first few cases that ended with a model error. */
ORR_API void orr_write_model_errors(FILE *stream, const OrrStudyResult *study);

/* What the check found and, after a mismatch, where to look. */
ORR_API void orr_write_check(FILE *stream, const OrrCheck *check);

/* The reference for component types; NULL ends `types`. */

typedef enum OrrMarkup { ORR_PLAIN_TEXT, ORR_COLOURED_TEXT, ORR_MARKDOWN } OrrMarkup;

/* As text, one line for each type. As Markdown, a page with all that orr_write_type gives. */
ORR_API bool orr_write_types(FILE *stream, const OrrComponentType *const *types, OrrMarkup markup,
                             OrrError *error);

/* The fields, events and metrics of one type. It also fails if there is none of that name. */
ORR_API bool orr_write_type(FILE *stream, const OrrComponentType *const *types, const char *name,
                            OrrMarkup markup, OrrError *error);

#endif
