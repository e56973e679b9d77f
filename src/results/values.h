/* Pieces of JSON that `--json` and the report's document share.
 *
 * Each is NULL if there is no memory. The calls that combine them accept that, take over their
 * arguments and fail in turn, so only the whole needs a check. */
#ifndef RESULTS_VALUES_H
#define RESULTS_VALUES_H

#include <orrery/study.h>

#include <jansson.h>

json_t *put(json_t *object, const char *key, json_t *value);
json_t *append(json_t *array, json_t *value);
json_t *merge(json_t *object, json_t *more);

/* NULL gives null, as do NaN and infinity. */
json_t *text_json(const char *text);
json_t *number_json(double value);
json_t *count_json(uint64_t count);

/* Lists and maps, with each text as `leaf_json` makes it. */
json_t *value_json(const OrrValue *value, json_t *(*leaf_json)(const char *text));

/* `mean`, `half_width` and a `difference`, which is null if that is NULL or rests on no pairs. */
json_t *compared_json(OrrEstimate estimate, const OrrEstimate *difference);
json_t *compared_metric_json(const OrrCaseResult *result, size_t metric);

/* These are null where there is none. */
json_t *objective_json(const OrrStudyResult *study, const OrrCaseResult *result);
json_t *start_json(const OrrEpoch *epoch);

/* `verdict`, `headline`, `notes` and `decided`. */
json_t *answer_json(const OrrStudyResult *study);

/* Lists of at most that many, as web/src/data.ts describes them. */
json_t *warnings_json(const OrrStudyResult *study, size_t most);
json_t *findings_json(const OrrAccount *account, size_t most);
json_t *bottlenecks_json(const OrrAccount *account, size_t most);
json_t *orders_json(const OrrAccount *account, size_t most);
json_t *moves_json(const OrrAccount *account, size_t most);
json_t *answers_json(const OrrAccount *account, size_t most);

#endif
