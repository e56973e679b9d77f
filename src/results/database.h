/* results.sqlite. docs/results.md describes its tables. */
#ifndef RESULTS_DATABASE_H
#define RESULTS_DATABASE_H

#include "base/sql_batch.h"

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

/* Starts zeroed. After a failure, which `sql` holds, the calls do nothing. */
typedef struct Database {
    Sql sql;
    SqlBatch batches[INSERT_COUNT];
    int64_t rows; /* of the models' own tables, so far */
} Database;

#define INSERT(database, table, ...)                                                               \
    sql_batch_add(&(database)->sql, &(database)->batches[table], CELLS(__VA_ARGS__))

enum { RESULTS_APPLICATION = 0x4f525259 }; /* "ORRY", in the file's header */

bool database_holds_results(const char *path);

void database_begin(Database *database, const char *path, const OrrResultsOptions *options);
void database_add(Database *database, const OrrEntry *entry);
void database_commit(Database *database, const OrrStudyResult *study);

/* It may be called twice. */
void database_close(Database *database);

#endif
