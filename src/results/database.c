#include "results/database.h"

#include "base/array.h"
#include "results/words.h"

#include <errno.h>
#include <inttypes.h>
#include <sqlite3.h>

/* "ORRY", in the file's header. */
enum { APPLICATION_ID = 0x4f525259 };

/* The file is thrown away unless it is complete, so it needs no journal. */
static const char schema[] =
    "PRAGMA journal_mode = OFF;\n"
    "PRAGMA synchronous = OFF;\n"
    "BEGIN;\n"
    "CREATE TABLE study (name TEXT, digest TEXT, partial INTEGER, series_cut INTEGER, sync TEXT,\n"
    "  workers INTEGER, events INTEGER, rolled_back INTEGER, run_seconds REAL, orrery TEXT,\n"
    "  written TEXT);\n"
    "CREATE TABLE scenario (text TEXT);\n"
    "CREATE TABLE overrides (option TEXT, value TEXT);\n"
    "CREATE TABLE variants (variant INTEGER PRIMARY KEY, seed TEXT, planned INTEGER,\n"
    "  replications INTEGER, digest TEXT, ending TEXT, error TEXT);\n"
    "CREATE TABLE parameters (variant INTEGER, name TEXT, value TEXT);\n"
    "CREATE TABLE metrics (variant INTEGER, name TEXT, mean REAL, half_width REAL, min REAL,\n"
    "  max REAL, unit TEXT, replications INTEGER);\n"
    "CREATE TABLE requirements (variant INTEGER, text TEXT, metric TEXT, verdict TEXT);\n"
    "CREATE TABLE replications (variant INTEGER, replication INTEGER, digest TEXT, ending TEXT,\n"
    "  time REAL, events INTEGER, rolled_back INTEGER, run_seconds REAL);\n"
    "CREATE TABLE observations (variant INTEGER, replication INTEGER, name TEXT, value REAL);\n"
    "CREATE TABLE series (variant INTEGER, replication INTEGER, name TEXT, time REAL, value "
    "REAL);\n"
    "CREATE TABLE output (variant INTEGER, replication INTEGER, source TEXT, time REAL, text "
    "TEXT);\n";

static const char *const inserts[INSERT_COUNT] = {
    [INSERT_STUDY] = "INSERT INTO study VALUES (?,?,?,?,?,?,?,?,?,?,strftime(?))",
    [INSERT_SCENARIO] = "INSERT INTO scenario VALUES (?)",
    [INSERT_OVERRIDE] = "INSERT INTO overrides VALUES (?,?)",
    [INSERT_VARIANT] = "INSERT INTO variants VALUES (?,?,?,?,?,?,?)",
    [INSERT_PARAMETER] = "INSERT INTO parameters VALUES (?,?,?)",
    [INSERT_METRIC] = "INSERT INTO metrics VALUES (?,?,?,?,?,?,?,?)",
    [INSERT_REQUIREMENT] = "INSERT INTO requirements VALUES (?,?,?,?)",
    [INSERT_REPLICATION] = "INSERT INTO replications VALUES (?,?,?,?,?,?,?,?)",
    [INSERT_OBSERVATION] = "INSERT INTO observations VALUES (?,?,?,?)",
    [INSERT_POINT] = "INSERT INTO series VALUES (?,?,?,?,?)",
    [INSERT_LINE] = "INSERT INTO output VALUES (?,?,?,?,?)",
};

/* A NULL text and a NaN are both stored as NULL. */
typedef struct Cell {
    int type;
    const char *text;
    int64_t integer;
    double real;
} Cell;

#define TEXT(value)                                                                                \
    { SQLITE_TEXT, .text = (value) }
#define INTEGER(value)                                                                             \
    { SQLITE_INTEGER, .integer = (int64_t)(value) }
#define REAL(value)                                                                                \
    { SQLITE_FLOAT, .real = (value) }
#define INSERT(database, table, ...)                                                               \
    insert(database, table, (const Cell[]){__VA_ARGS__}, COUNT_OF(((Cell[]){__VA_ARGS__})))

static void check(Database *database, int status) {
    if (status == SQLITE_OK || status == SQLITE_DONE || database->failure[0]) return;
    bool by_system = errno != 0 && (status == SQLITE_IOERR || status == SQLITE_CANTOPEN);
    snprintf(database->failure, sizeof database->failure, "%s",
             by_system ? strerror(errno) : sqlite3_errstr(status));
}

static void execute(Database *database, const char *statements) {
    if (database->failure[0]) return;
    check(database, sqlite3_exec(database->connection, statements, NULL, NULL, NULL));
}

static int bind(sqlite3_stmt *statement, int column, const Cell *cell) {
    if (cell->type == SQLITE_INTEGER) return sqlite3_bind_int64(statement, column, cell->integer);
    if (cell->type == SQLITE_FLOAT) return sqlite3_bind_double(statement, column, cell->real);
    return sqlite3_bind_text(statement, column, cell->text, -1, SQLITE_STATIC);
}

static void insert(Database *database, Insert table, const Cell *cells, size_t count) {
    if (database->failure[0]) return;
    sqlite3_stmt *statement = database->inserts[table];
    for (size_t i = 0; i < count; i++) check(database, bind(statement, (int)i + 1, &cells[i]));
    check(database, sqlite3_step(statement));
    sqlite3_reset(statement);
}

bool database_holds_results(const char *path) {
    sqlite3 *connection = NULL;
    sqlite3_stmt *query = NULL;
    bool holds =
        sqlite3_open_v2(path, &connection, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK &&
        sqlite3_prepare_v2(connection, "PRAGMA application_id", -1, &query, NULL) == SQLITE_OK &&
        sqlite3_step(query) == SQLITE_ROW && sqlite3_column_int(query, 0) == APPLICATION_ID;
    sqlite3_finalize(query);
    sqlite3_close(connection);
    return holds;
}

static void add_override(Database *database, const char *option, const char *value) {
    if (value) INSERT(database, INSERT_OVERRIDE, TEXT(option), TEXT(value));
}

static void add_overrides(Database *database, const OrrScenarioOptions *overrides) {
    for (size_t i = 0; i < overrides->setting_count; i++) {
        add_override(database, "--set", overrides->settings[i]);
    }
    add_override(database, "--seed", overrides->seed);
    add_override(database, "--replications", overrides->replications);
    add_override(database, "--until", overrides->until);
}

void database_begin(Database *database, const char *path, const OrrResultsOptions *options) {
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    check(database, sqlite3_open_v2(path, &database->connection, flags, NULL));
    execute(database, schema);
    char header[96];
    snprintf(header, sizeof header, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, ORR_RESULTS_VERSION);
    execute(database, header);
    for (int i = 0; i < INSERT_COUNT && !database->failure[0]; i++) {
        check(database, sqlite3_prepare_v2(database->connection, inserts[i], -1,
                                           &database->inserts[i], NULL));
    }
    if (options->source) INSERT(database, INSERT_SCENARIO, TEXT(options->source));
    if (options->overrides) add_overrides(database, options->overrides);

    /* Writing now shows a full disk before the study runs. */
    execute(database, "COMMIT; BEGIN");
}

static void add_replication(Database *database, const OrrEntry *entry) {
    const OrrResult *run = entry->result;
    OrrText digest = digest_text(run->digest);
    INSERT(database, INSERT_REPLICATION, INTEGER(entry->variant), INTEGER(entry->replication),
           TEXT(digest.text), TEXT(orr_ending_name(run->ending)), REAL(entry->time),
           INTEGER(run->events), INTEGER(run->rolled_back), REAL(run->seconds));
    for (size_t i = 0; i < run->metric_count; i++) {
        INSERT(database, INSERT_OBSERVATION, INTEGER(entry->variant), INTEGER(entry->replication),
               TEXT(entry->metrics[i].name), REAL(run->metrics[i]));
    }
}

void database_add(Database *database, const OrrEntry *entry) {
    if (entry->kind == ORR_ENTRY_RUN) {
        add_replication(database, entry);
    } else if (entry->kind == ORR_ENTRY_POINT) {
        INSERT(database, INSERT_POINT, INTEGER(entry->variant), INTEGER(entry->replication),
               TEXT(entry->name), REAL(entry->time), REAL(entry->value));
    } else {
        INSERT(database, INSERT_LINE, INTEGER(entry->variant), INTEGER(entry->replication),
               TEXT(entry->name), REAL(entry->time), TEXT(entry->text));
    }
}

static void add_variant(Database *database, size_t index, const OrrCaseResult *result) {
    const OrrVariant *variant = result->variant;
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, variant->seed);
    OrrText digest = digest_text(result->digest);
    ErrorText error;
    if (result->error) error = error_text(result->error);
    INSERT(database, INSERT_VARIANT, INTEGER(index), TEXT(seed), INTEGER(variant->replications),
           INTEGER(result->replications), TEXT(digest.text), TEXT(orr_ending_name(result->ending)),
           TEXT(result->error ? error.text : NULL));
    for (size_t i = 0; i < variant->count; i++) {
        INSERT(database, INSERT_PARAMETER, INTEGER(index), TEXT(variant->names[i]),
               TEXT(variant->texts[i]));
    }
    for (size_t i = 0; i < result->metric_count; i++) {
        const OrrEstimate *estimate = &result->estimates[i];
        INSERT(database, INSERT_METRIC, INTEGER(index), TEXT(result->metrics[i].name),
               REAL(estimate->mean), REAL(estimate->half_width), REAL(estimate->min),
               REAL(estimate->max), TEXT(result->metrics[i].unit), INTEGER(estimate->count));
    }
    for (size_t i = 0; i < result->requirement_count; i++) {
        const OrrRequirement *requirement = &result->requirements[i];
        INSERT(database, INSERT_REQUIREMENT, INTEGER(index), TEXT(requirement->text),
               TEXT(result->metrics[requirement->metric].name),
               TEXT(orr_verdict_name(result->verdicts[i])));
    }
}

void database_commit(Database *database, const OrrStudyResult *study) {
    OrrText digest = digest_text(study->digest);
    INSERT(database, INSERT_STUDY, TEXT(study->name), TEXT(digest.text), INTEGER(study->partial),
           INTEGER(study->series_cut), TEXT(orr_sync_name(study->sync)), INTEGER(study->workers),
           INTEGER(study->events), INTEGER(study->rolled_back), REAL(study->seconds),
           TEXT(ORRERY_VERSION), TEXT("%Y-%m-%dT%H:%M:%SZ"));
    for (size_t i = 0; i < study->case_count; i++) add_variant(database, i, &study->cases[i]);
    execute(database, "COMMIT");
}

void database_close(Database *database) {
    for (int i = 0; i < INSERT_COUNT; i++) {
        sqlite3_finalize(database->inserts[i]);
        database->inserts[i] = NULL;
    }
    check(database, sqlite3_close(database->connection));
    database->connection = NULL;
}
