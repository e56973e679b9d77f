#include "live/result.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "live/metrics.h"
#include "live/rows.h"
#include "live/watcher.h"
#include "results/database.h"
#include "study/layers.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct Archive {
    const char *given;
    char folder[PATH_MAX];
    Sql sql;
    int variant;
    char name[256];
    OrrLive *live;
} Archive;

/* Reading. ?1 is the variant. */

static sqlite3_stmt *ask(Archive *archive, const char *text) {
    sqlite3_stmt *query = sql_prepare(&archive->sql, text);
    if (query) sqlite3_bind_int(query, 1, archive->variant);
    return query;
}

/* An empty text is stored as NULL, as is a number that is missing. */
static LiveCell cell_at(sqlite3_stmt *query, int column) {
    int type = sqlite3_column_type(query, column);
    const char *declared = sqlite3_column_decltype(query, column);
    if (type == SQLITE_INTEGER) return LIVE_INTEGER(sqlite3_column_int64(query, column));
    if (type == SQLITE_FLOAT) return LIVE_NUMBER(sqlite3_column_double(query, column));
    if (type == SQLITE_NULL && !(declared && strcmp(declared, "TEXT") == 0)) return LIVE_JSON(NULL);
    return LIVE_TEXT(sql_text(query, column));
}

static bool has_table(const Archive *archive, const char *name) {
    return sqlite3_table_column_metadata(archive->sql.connection, NULL, name, NULL, NULL, NULL,
                                         NULL, NULL, NULL) == SQLITE_OK;
}

/* The columns are the query's, but for a leading `variant`. One named `flow` is always true. */
static void copy_table(Archive *archive, const char *name, const char *text) {
    sqlite3_stmt *query = ask(archive, text);
    const char *columns[LIVE_MAX_COLUMNS + 1] = {0};
    LiveCell cells[LIVE_MAX_COLUMNS];
    LiveTable *table = NULL;
    while (sql_next(&archive->sql, query)) {
        int first = strcmp(sqlite3_column_name(query, 0), "variant") == 0;
        int width = sqlite3_column_count(query) - first;
        for (int i = 0; i < width && i < LIVE_MAX_COLUMNS; i++) {
            if (!table) columns[i] = sqlite3_column_name(query, first + i);
            cells[i] =
                strcmp(columns[i], "flow") == 0 ? LIVE_BOOLEAN(true) : cell_at(query, first + i);
        }
        if (!table)
            table = live_table(archive->live, &(LiveTableSpec){name, columns, rows_key(name)});
        live_put(archive->live, table, cells);
    }
    sqlite3_finalize(query);
}

static void copy_metrics(Archive *archive) {
    MetricList metrics = metric_list_begin(archive->live);
    sqlite3_stmt *query = ask(archive, "SELECT name, unit FROM metrics WHERE variant = ?1");
    while (sql_next(&archive->sql, query))
        metric_list_add(&metrics, sql_text(query, 0), sql_text(query, 1));
    sqlite3_finalize(query);
    metric_list_end(&metrics);
}

static void copy_tables(Archive *archive) {
    static const struct {
        const char *name;
        const char *stored_in;
        const char *query;
    } tables[] = {
        {"components", "components", "SELECT * FROM components WHERE variant = ?1"},
        {"edges", "edges",
         "SELECT origin AS \"from\", destination AS \"to\", label, 1 AS flow FROM edges "
         "WHERE variant = ?1"},
        {"coverage", "coverage",
         "SELECT table_name AS \"table\", subject, until, thinned_from, grain, sample, omitted "
         "FROM coverage WHERE variant = ?1 UNION ALL SELECT column1, NULL, detail_end, NULL, NULL, "
         "NULL, NULL FROM variants, (VALUES ('states'), ('history')) WHERE variant = ?1 AND "
         "detail_end < (SELECT time FROM replications WHERE variant = ?1 AND replication = 0)"},
        {"samples", "levels",
         "SELECT time, name, value FROM levels WHERE variant = ?1 UNION ALL SELECT time, name, "
         "value FROM (SELECT * FROM series WHERE variant = ?1 AND replication = 0 LIMIT 200000) "
         "ORDER BY time"},
        {"states", "states",
         "SELECT time, machine AS component, unit, state, product, part, duration FROM states "
         "WHERE variant = ?1 ORDER BY time, rowid"},
        {"history", "history",
         "SELECT time, iif(instr(station, '.'), '', ifnull(entity || '.', '')) || station AS "
         "component, part, order_name AS \"order\", product, station, event "
         "FROM history WHERE variant = ?1 ORDER BY time, rowid"},
        {"answers", "answers",
         "SELECT time, component, query, name, value, unit, text FROM answers "
         "WHERE variant = ?1 AND replication = 0 ORDER BY time, rowid"},
        {"output", "output",
         "SELECT time, source AS component, text FROM output WHERE variant = ?1 AND "
         "replication = 0 ORDER BY rowid LIMIT 10000"},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (has_table(archive, tables[i].stored_in))
            copy_table(archive, tables[i].name, tables[i].query);
    }
    for (OrrLayerKind layer = 0; layer < ORR_LAYER_COUNT; layer++) {
        const char *name = layer_rules[layer].table->name;
        Phrase query =
            phrase_format("SELECT * FROM %s WHERE variant = ?1 ORDER BY time, rowid", name);
        if (has_table(archive, name)) copy_table(archive, name, query.text);
    }
}

/* Returns the time at which the first replication ended. */
static double put_summary(Archive *archive) {
    sqlite3_stmt *query =
        ask(archive, "SELECT start, (SELECT time FROM replications WHERE variant = ?1 AND "
                     "replication = 0), (SELECT count(*) FROM replications), study.digest, ending, "
                     "error, partial, error IS NOT NULL OR verdict IS 'fails' "
                     "FROM variants, study WHERE variant = ?1");
    double end = 0;
    if (sql_next(&archive->sql, query)) {
        end = sqlite3_column_double(query, 1);
        put_run(archive->live,
                &(RunFacts){archive->name, sql_text(query, 0), end, NAN, (size_t)archive->variant,
                            0, (uint64_t)sqlite3_column_int64(query, 2)});
        put_status(archive->live, &(OrrPilotStatus){.seconds = end}, "ended", false);
        put_outcome(archive->live,
                    &(Outcome){sql_text(query, 3), sql_text(query, 4), sql_text(query, 5),
                               sqlite3_column_int(query, 6), sqlite3_column_int(query, 7),
                               live_serve_report(archive->live, archive->folder)});
    }
    sqlite3_finalize(query);
    return end;
}

static bool is_sound(const Archive *archive, OrrError *error) {
    return !archive->sql.failure ||
           FAIL_INPUT(error, (OrrPlace){archive->given}, "cannot read these results: %s",
                      archive->sql.reason);
}

static bool publish(Archive *archive, OrrLive *live, OrrError *error) {
    archive->live = live;
    live_keep_all(live);
    double end = put_summary(archive);
    copy_metrics(archive);
    copy_tables(archive);
    live_commit(live, end);
    return is_sound(archive, error);
}

/* Opening */

static bool choose_variant(Archive *archive, const char *wanted, OrrError *error) {
    sqlite3_stmt *query = ask(archive, "SELECT variant, variants.name, study.name FROM variants, "
                                       "study WHERE variant >= ?1 ORDER BY variant");
    Suggestion suggestion = {.wanted = wanted};
    bool found = false;
    while (!found && sql_next(&archive->sql, query)) {
        archive->variant = sqlite3_column_int(query, 0);
        snprintf(archive->name, sizeof archive->name, "%s", sql_text(query, 2));
        found = !wanted || strcmp(wanted, sql_text(query, 0)) == 0 ||
                strcmp(wanted, sql_text(query, 1)) == 0;
        if (!found) suggestion_offer(&suggestion, sql_text(query, 1));
    }
    sqlite3_finalize(query);
    if (!is_sound(archive, error)) return false;
    return found ||
           FAIL_INPUT(error, (OrrPlace){archive->given}, "there is no variant %s; %s",
                      phrase_quote(wanted ? wanted : "0").text, suggestion_text(&suggestion));
}

/* Any file of a results folder stands for the folder. */
static bool open_archive(Archive *archive, const char *variant, OrrError *error) {
    OrrPlace place = {archive->given};
    struct stat status;
    if (!realpath(archive->given, archive->folder) || stat(archive->folder, &status) != 0)
        return FAIL_INPUT(error, place,
                          "there is no such folder; name one that `orrery run` wrote");
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s", archive->folder);
    if (!S_ISDIR(status.st_mode)) *strrchr(archive->folder, '/') = '\0';
    if (!database_holds_results(path))
        snprintf(path, sizeof path, "%s/results.sqlite", archive->folder);
    SqlFormat format = sql_open(&archive->sql, path);
    if (archive->sql.failure == SQLITE_CORRUPT) return is_sound(archive, error);
    if (format.application != RESULTS_APPLICATION) {
        return FAIL_INPUT(error, place,
                          "these are not results; name a folder that `orrery run` wrote, or watch "
                          "a scenario with `orrery run FILE --live`");
    }
    if (format.version > ORR_RESULTS_VERSION) {
        return FAIL_INPUT(error, place,
                          "a later release of Orrery wrote these results; view them with that one");
    }
    return choose_variant(archive, variant, error);
}

static bool find_newest(char newest[PATH_MAX], OrrError *error) {
    glob_t found = {0};
    double latest = -INFINITY;
    glob("results/*/results.sqlite", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat status;
        if (stat(found.gl_pathv[i], &status) != 0) continue;
        double written = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
        if (written >= latest) snprintf(newest, PATH_MAX, "%s", found.gl_pathv[i]);
        latest = fmax(latest, written);
    }
    globfree(&found);
    return isfinite(latest) ||
           FAIL_INPUT(error, (OrrPlace){0},
                      "there are no results in results/; run a scenario first, or name a folder");
}

bool result_replace_run(OrrLive *live, const char *folder, OrrError *error) {
    Archive archive = {folder};
    bool published = open_archive(&archive, NULL, error) &&
                     (live_begin_anew(live, "result", archive.name) || fail_memory(error)) &&
                     publish(&archive, live, error);
    sql_close(&archive.sql);
    return published;
}

bool orr_view_results(const char *path, const char *variant, const OrrLiveOptions *options,
                      OrrError *error) {
    char newest[PATH_MAX];
    if (!path && !find_newest(newest, error)) return false;
    Archive archive = {path ? path : newest};
    OrrLive *live = open_archive(&archive, variant, error)
                        ? live_listen(options, "result", archive.name, error)
                        : NULL;
    bool published = live && publish(&archive, live, error);
    sql_close(&archive.sql);
    if (published) {
        live_announce(live);
        live_linger(live);
    }
    orr_live_destroy(live);
    return published;
}
