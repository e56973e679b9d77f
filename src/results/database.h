/* results.sqlite. docs/results.md describes its tables. */
#ifndef RESULTS_DATABASE_H
#define RESULTS_DATABASE_H

#include "results/batch.h"

#include <orrery/results.h>

typedef enum Insert {
    INSERT_STUDY,
    INSERT_SCENARIO,
    INSERT_OVERRIDE,
    INSERT_VARIANT,
    INSERT_PARAMETER,
    INSERT_METRIC,
    INSERT_REQUIREMENT,
    INSERT_REPLICATION,
    INSERT_OBSERVATION,
    INSERT_POINT,
    INSERT_LINE,
    INSERT_WARNING,
    INSERT_DIFFERENCE,
    INSERT_BOTTLENECK,
    INSERT_FIGURE,
    INSERT_ORDER,
    INSERT_MOVE,
    INSERT_FINDING,
    INSERT_STATE,
    INSERT_HISTORY,
    INSERT_LEVEL,
    INSERT_BIN,
    INSERT_CELL,
    INSERT_ANSWER,
    INSERT_COMPONENT,
    INSERT_EDGE,
    INSERT_COVERAGE,
    INSERT_COUNT,
} Insert;

/* Starts zeroed. After the first failure the calls do nothing. */
struct Database {
    struct sqlite3 *connection;
    Batch batches[INSERT_COUNT];
    int64_t rows;      /* of the models' own tables, so far */
    char failure[160]; /* empty while all is well */
};

/* Paths are absolute, so that SQLite never takes one for a URI. */
bool database_holds_results(const char *path);

void database_begin(Database *database, const char *path, const OrrResultsOptions *options);
void database_add(Database *database, const OrrEntry *entry);
void database_commit(Database *database, const OrrStudyResult *study);

/* It may be called twice. */
void database_close(Database *database);

#endif
