#include "results/database.h"

#include "results/answer.h"
#include "results/layer_tables.h"
#include "results/words.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

/* The file is thrown away unless it is complete, so it needs no journal. */
static const char schema[] =
    "PRAGMA journal_mode = OFF;\n"
    "PRAGMA synchronous = OFF;\n"
    "BEGIN;\n"
    "CREATE TABLE study (name TEXT, digest TEXT, partial INTEGER, series_cut INTEGER, sync TEXT,\n"
    "  workers INTEGER, events INTEGER, rolled_back INTEGER, run_seconds REAL, orrery TEXT,\n"
    "  answer TEXT, objective TEXT, recommended INTEGER, decided INTEGER, written TEXT);\n"
    "CREATE TABLE scenario (text TEXT);\n"
    "CREATE TABLE overrides (option TEXT, value TEXT);\n"
    "CREATE TABLE variants (variant INTEGER PRIMARY KEY, seed TEXT, planned INTEGER,\n"
    "  replications INTEGER, digest TEXT, ending TEXT, error TEXT, name TEXT, verdict TEXT,\n"
    "  objective REAL, objective_half_width REAL, objective_difference REAL,\n"
    "  objective_difference_half_width REAL, start TEXT, detail_end REAL, tables_cut INTEGER);\n"
    "CREATE TABLE parameters (variant INTEGER, name TEXT, value TEXT);\n"
    "CREATE TABLE metrics (variant INTEGER, name TEXT, mean REAL, half_width REAL, min REAL,\n"
    "  max REAL, unit TEXT, replications INTEGER);\n"
    "CREATE TABLE requirements (variant INTEGER, text TEXT, metric TEXT, verdict TEXT);\n"
    "CREATE TABLE replications (variant INTEGER, replication INTEGER, digest TEXT, ending TEXT,\n"
    "  time REAL, events INTEGER, rolled_back INTEGER, run_seconds REAL);\n"
    "CREATE TABLE observations (variant INTEGER, replication INTEGER, name TEXT, value REAL);\n"
    "CREATE TABLE series (variant INTEGER, replication INTEGER, name TEXT, time REAL,\n"
    "  value REAL);\n"
    "CREATE TABLE output (variant INTEGER, replication INTEGER, source TEXT, time REAL,\n"
    "  text TEXT);\n"
    "CREATE TABLE warnings (variant INTEGER, place TEXT, text TEXT);\n"
    "CREATE TABLE differences (variant INTEGER, name TEXT, mean REAL, half_width REAL, min REAL,\n"
    "  max REAL, pairs INTEGER);\n"
    "CREATE TABLE bottlenecks (variant INTEGER, rank INTEGER, machine TEXT, share REAL,\n"
    "  half_width REAL, basis TEXT);\n"
    "CREATE TABLE figures (variant INTEGER, entity TEXT, component TEXT, product TEXT,\n"
    "  figure TEXT, metric TEXT, mean REAL, half_width REAL);\n"
    "CREATE TABLE orders (variant INTEGER, component TEXT, order_name TEXT, product TEXT,\n"
    "  quantity REAL, released REAL, due REAL, finish_mean REAL, finish_p50 REAL,\n"
    "  finish_p90 REAL, finished REAL, late REAL, replications INTEGER, released_date TEXT,\n"
    "  due_date TEXT, finish_mean_date TEXT, finish_p50_date TEXT, finish_p90_date TEXT);\n"
    "CREATE TABLE moves (variant INTEGER, component TEXT, origin TEXT, destination TEXT,\n"
    "  carrier TEXT, trips REAL, distance REAL);\n"
    "CREATE TABLE findings (variant INTEGER, entity TEXT, kind TEXT, problem INTEGER,\n"
    "  subject TEXT, waits_for TEXT, text TEXT, time REAL, date TEXT, replication INTEGER,\n"
    "  replications INTEGER);\n"
    "CREATE TABLE states (variant INTEGER, machine TEXT, unit INTEGER, time REAL, duration REAL,\n"
    "  date TEXT, state TEXT, product TEXT, part TEXT);\n"
    "CREATE TABLE history (variant INTEGER, time REAL, date TEXT, part TEXT, order_name TEXT,\n"
    "  product TEXT, station TEXT, event TEXT, entity TEXT);\n"
    "CREATE TABLE levels (variant INTEGER, name TEXT, time REAL, date TEXT, value REAL);\n"
    "CREATE TABLE distributions (variant INTEGER, name TEXT, low REAL, high REAL,\n"
    "  count INTEGER);\n"
    "CREATE TABLE cells (variant INTEGER, replication INTEGER, source TEXT, time REAL,\n"
    "  table_name TEXT, row INTEGER, name TEXT, value);\n"
    "CREATE TABLE answers (variant INTEGER, replication INTEGER, time REAL, component TEXT,\n"
    "  query TEXT, name TEXT, value REAL, unit TEXT, text TEXT);\n"
    "CREATE TABLE components (variant INTEGER, name TEXT, entity TEXT, type TEXT, members "
    "INTEGER);\n"
    "CREATE TABLE edges (variant INTEGER, origin TEXT, destination TEXT, label TEXT);\n"
    "CREATE TABLE coverage (variant INTEGER, table_name TEXT, subject TEXT, until REAL,\n"
    "  thinned_from REAL, grain REAL, sample INTEGER, omitted INTEGER);\n";

static const char *const table_names[INSERT_COUNT] = {
    [INSERT_STUDY] = "study",
    [INSERT_SCENARIO] = "scenario",
    [INSERT_OVERRIDE] = "overrides",
    [INSERT_VARIANT] = "variants",
    [INSERT_PARAMETER] = "parameters",
    [INSERT_METRIC] = "metrics",
    [INSERT_REQUIREMENT] = "requirements",
    [INSERT_REPLICATION] = "replications",
    [INSERT_OBSERVATION] = "observations",
    [INSERT_POINT] = "series",
    [INSERT_LINE] = "output",
    [INSERT_WARNING] = "warnings",
    [INSERT_DIFFERENCE] = "differences",
    [INSERT_BOTTLENECK] = "bottlenecks",
    [INSERT_FIGURE] = "figures",
    [INSERT_ORDER] = "orders",
    [INSERT_MOVE] = "moves",
    [INSERT_FINDING] = "findings",
    [INSERT_STATE] = "states",
    [INSERT_HISTORY] = "history",
    [INSERT_LEVEL] = "levels",
    [INSERT_BIN] = "distributions",
    [INSERT_CELL] = "cells",
    [INSERT_ANSWER] = "answers",
    [INSERT_COMPONENT] = "components",
    [INSERT_EDGE] = "edges",
    [INSERT_COVERAGE] = "coverage",
};

bool database_holds_results(const char *path) {
    Sql sql = {0};
    SqlFormat format = sql_open(&sql, path);
    sql_close(&sql);
    return format.application == RESULTS_APPLICATION;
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

static void write_out(Database *database, const char *ending) {
    for (int i = 0; i < INSERT_COUNT; i++) sql_batch_flush(&database->sql, &database->batches[i]);
    sql_execute(&database->sql, ending);
}

void database_begin(Database *database, const char *path, const OrrResultsOptions *options) {
    sql_create(&database->sql, path, (SqlFormat){RESULTS_APPLICATION, ORR_RESULTS_VERSION}, schema);
    for (int i = 0; i < INSERT_COUNT; i++) database->batches[i].table = table_names[i];
    if (options->source) INSERT(database, INSERT_SCENARIO, TEXT(options->source));
    if (options->overrides) add_overrides(database, options->overrides);

    /* Writing now shows a full disk before the study runs. */
    write_out(database, "COMMIT; BEGIN");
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

static void add_history(Database *database, const OrrEntry *entry) {
    const OrrCell *cells = entry->cells;
    OrrText date = date_text(&entry->epoch, entry->time);
    char entity[256] = "";
    const char *dot = strchr(entry->name, '.');
    if (dot) snprintf(entity, sizeof entity, "%.*s", (int)(dot - entry->name), entry->name);
    INSERT(database, INSERT_HISTORY, INTEGER(entry->variant), REAL(entry->time),
           optional(date.text), optional(cells[0].text), optional(cells[1].text),
           optional(cells[2].text), TEXT(*cells[3].text ? cells[3].text : entry->name),
           optional(cells[4].text), optional(entity));
}

static void add_answer(Database *database, const OrrEntry *entry) {
    const OrrCell *cells = entry->cells;
    INSERT(database, INSERT_ANSWER, INTEGER(entry->variant), INTEGER(entry->replication),
           REAL(entry->time), TEXT(entry->name), TEXT(cells[0].text), optional(cells[1].text),
           REAL(cells[2].number), optional(cells[3].text), optional(cells[4].text));
}

static Cell value_of(const OrrCell *cell, const OrrEpoch *epoch) {
    if (cell->kind == ORR_COLUMN_TEXT) return optional(cell->text);
    if (cell->kind == ORR_COLUMN_INTEGER) return (Cell)INTEGER(cell->integer);
    if (cell->kind == ORR_COLUMN_NUMBER) return (Cell)REAL(cell->number);
    return (Cell)REAL(cell->integer == ORR_NEVER ? NAN
                                                 : (double)cell->integer / epoch->ticks_per_second);
}

/* A model's names never become part of a statement, so its tables all lie in one. */
static void add_row(Database *database, const OrrEntry *entry) {
    database->rows++;
    for (const OrrCell *cell = entry->cells; cell < entry->cells + entry->cell_count; cell++) {
        INSERT(database, INSERT_CELL, INTEGER(entry->variant), INTEGER(entry->replication),
               TEXT(entry->name), REAL(entry->time), TEXT(entry->text), INTEGER(database->rows),
               TEXT(cell->name), value_of(cell, &entry->epoch));
    }
}

void database_add(Database *database, const OrrEntry *entry) {
    switch (entry->kind) {
    case ORR_ENTRY_LINE:
        INSERT(database, INSERT_LINE, INTEGER(entry->variant), INTEGER(entry->replication),
               TEXT(entry->name), REAL(entry->time), TEXT(entry->text));
        return;
    case ORR_ENTRY_POINT:
        INSERT(database, INSERT_POINT, INTEGER(entry->variant), INTEGER(entry->replication),
               TEXT(entry->name), REAL(entry->time), REAL(entry->value));
        return;
    case ORR_ENTRY_RUN:
        add_replication(database, entry);
        return;
    case ORR_ENTRY_HISTORY:
        add_history(database, entry);
        return;
    case ORR_ENTRY_ANSWER:
        add_answer(database, entry);
        return;
    case ORR_ENTRY_ROW:
        add_row(database, entry);
        return;
    }
}

static void add_metrics(Database *database, size_t variant, const OrrCaseResult *result) {
    for (size_t i = 0; i < result->metric_count; i++) {
        const char *name = result->metrics[i].name;
        const OrrEstimate *estimate = &result->estimates[i];
        INSERT(database, INSERT_METRIC, INTEGER(variant), TEXT(name), REAL(estimate->mean),
               REAL(estimate->half_width), REAL(estimate->min), REAL(estimate->max),
               TEXT(result->metrics[i].unit), INTEGER(estimate->count));
        const OrrEstimate *change = difference_of(result, i);
        if (!change || change->count == 0) continue;
        INSERT(database, INSERT_DIFFERENCE, INTEGER(variant), TEXT(name), REAL(change->mean),
               REAL(change->half_width), REAL(change->min), REAL(change->max),
               INTEGER(change->count));
    }
}

static void add_figures(Database *database, size_t variant, const OrrCaseResult *result) {
    const OrrAccount *account = &result->account;
    for (size_t i = 0; i < account->outline.figures.count; i++) {
        const OrrFigures *line = &account->outline.figures.items[i];
        for (OrrFigure figure = 0; figure < ORR_FIGURE_COUNT; figure++) {
            size_t metric = line->metrics[figure];
            if (metric == ORR_NO_METRIC) continue;
            INSERT(database, INSERT_FIGURE, INTEGER(variant), optional(line->entity),
                   optional(line->component), optional(line->product),
                   TEXT(orr_figure_name(figure)), TEXT(result->metrics[metric].name),
                   REAL(result->estimates[metric].mean),
                   REAL(result->estimates[metric].half_width));
        }
    }
    for (size_t i = 0; i < account->bottlenecks.count; i++) {
        const OrrBottleneck *bottleneck = &account->bottlenecks.items[i];
        INSERT(database, INSERT_BOTTLENECK, INTEGER(variant), INTEGER(i + 1),
               TEXT(bottleneck->machine->name), REAL(bottleneck->share),
               REAL(bottleneck->half_width), TEXT(bottleneck_basis(account)));
    }
}

static void add_order(Database *database, size_t variant, const OrrEpoch *epoch,
                      const OrrOrderForecast *order) {
    const OrrText dates[] = {date_text(epoch, order->released), date_text(epoch, order->due),
                             date_text(epoch, order->finish_mean),
                             date_text(epoch, order->finish_p50),
                             date_text(epoch, order->finish_p90)};
    INSERT(database, INSERT_ORDER, INTEGER(variant), TEXT(order->component), optional(order->order),
           optional(order->product), REAL(order->quantity), REAL(order->released), REAL(order->due),
           REAL(order->finish_mean), REAL(order->finish_p50), REAL(order->finish_p90),
           REAL(order->finished), REAL(order->late), INTEGER(order->replications),
           optional(dates[0].text), optional(dates[1].text), optional(dates[2].text),
           optional(dates[3].text), optional(dates[4].text));
}

static void add_ledger(Database *database, size_t variant, const OrrAccount *account) {
    for (size_t i = 0; i < account->orders.count; i++) {
        add_order(database, variant, &account->epoch, &account->orders.items[i]);
    }
    for (size_t i = 0; i < account->moves.count; i++) {
        const OrrMoveTotal *move = &account->moves.items[i];
        INSERT(database, INSERT_MOVE, INTEGER(variant), TEXT(move->component), TEXT(move->from),
               TEXT(move->to), TEXT(move->carrier), REAL(move->trips), REAL(move->distance));
    }
    for (size_t i = 0; i < account->findings.count; i++) {
        const OrrCaseFinding *finding = &account->findings.items[i];
        OrrText date = date_text(&account->epoch, finding->time);
        INSERT(database, INSERT_FINDING, INTEGER(variant), optional(finding->entity),
               TEXT(finding->kind), INTEGER(finding->problem), optional(finding->subject),
               optional(finding->waits_for), TEXT(finding->text), REAL(finding->time),
               optional(date.text), INTEGER(finding->replication), INTEGER(finding->replications));
    }
}

static void add_timeline(Database *database, size_t variant, const OrrAccount *account) {
    for (size_t i = 0; i < account->intervals.count; i++) {
        const OrrInterval *interval = &account->intervals.items[i];
        const OrrLane *lane = &account->lanes.items[interval->lane];
        OrrText date = date_text(&account->epoch, interval->start);
        INSERT(database, INSERT_STATE, INTEGER(variant), TEXT(lane->machine), INTEGER(lane->unit),
               REAL(interval->start), REAL(interval->end - interval->start), optional(date.text),
               TEXT(interval->state), optional(interval->product), optional(interval->part));
    }
    for (size_t i = 0; i < account->levels.count; i++) {
        const OrrTrail *level = &account->levels.items[i];
        for (size_t k = 0; k < level->points.count; k++) {
            OrrTrailPoint point = level->points.items[k];
            OrrText date = date_text(&account->epoch, point.time);
            INSERT(database, INSERT_LEVEL, INTEGER(variant), TEXT(level->name), REAL(point.time),
                   optional(date.text), REAL(point.value));
        }
    }
}

static void add_shape(Database *database, size_t variant, const char *name, const OrrShape *shape) {
    for (size_t bin = 0; bin < shape->bin_count + (shape->above > 0); bin++) {
        bool tail = bin == shape->bin_count;
        double low = shape->low + (double)bin * shape->width;
        INSERT(database, INSERT_BIN, INTEGER(variant), TEXT(name), REAL(low),
               REAL(tail ? shape->max : low + shape->width),
               INTEGER(tail ? shape->above : shape->counts[bin]));
    }
}

static OrrText node_name(const OrrGraphNode *node) {
    return full_name_text(node->entity, node->name);
}

static void add_diagram(Database *database, size_t variant, const OrrDiagram *diagram) {
    const OrrGraphNode *nodes = diagram->nodes.items;
    for (size_t i = 0; i < diagram->nodes.count; i++) {
        OrrText name = node_name(&nodes[i]);
        INSERT(database, INSERT_COMPONENT, INTEGER(variant), TEXT(name.text),
               optional(nodes[i].entity), TEXT(nodes[i].type), INTEGER(nodes[i].members));
    }
    for (size_t i = 0; i < diagram->edges.count; i++) {
        const OrrEdge *edge = &diagram->edges.items[i];
        OrrText origin = node_name(&nodes[edge->from]);
        OrrText destination = node_name(&nodes[edge->to]);
        INSERT(database, INSERT_EDGE, INTEGER(variant), TEXT(origin.text), TEXT(destination.text),
               optional(edge->label));
    }
}

static void add_account(Database *database, size_t variant, const OrrCaseResult *result) {
    const OrrAccount *account = &result->account;
    add_figures(database, variant, result);
    add_ledger(database, variant, account);
    add_timeline(database, variant, account);
    add_diagram(database, variant, &account->diagram);
    if (account->picture) layer_tables_add(database, variant, account->picture);
    for (size_t i = 0; i < account->shapes.count; i++) {
        const OrrMetricShape *shape = &account->shapes.items[i];
        add_shape(database, variant, result->metrics[shape->metric].name, &shape->shape);
    }
}

static void add_variant(Database *database, size_t index, const OrrCaseResult *result) {
    const OrrVariant *variant = result->variant;
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, variant->seed);
    OrrText digest = digest_text(result->digest);
    ErrorText error;
    if (result->error) error = error_text(result->error);
    OrrText name = orr_variant_text(variant);
    OrrText start = date_text(&result->account.epoch, 0);
    const OrrEstimate *change = &result->objective_difference;
    INSERT(database, INSERT_VARIANT, INTEGER(index), TEXT(seed), INTEGER(variant->replications),
           INTEGER(result->replications), TEXT(digest.text), TEXT(orr_ending_name(result->ending)),
           TEXT(result->error ? error.text : NULL), TEXT(name.text),
           TEXT(result->requirement_count ? orr_verdict_name(result->verdict) : NULL),
           REAL(result->objective.mean), REAL(result->objective.half_width),
           REAL(change->count ? change->mean : NAN), REAL(change->count ? change->half_width : NAN),
           optional(start.text), REAL(result->account.detail_end), INTEGER(result->account.cut));
    for (size_t i = 0; i < variant->count; i++) {
        INSERT(database, INSERT_PARAMETER, INTEGER(index), TEXT(variant->names[i]),
               TEXT(variant->texts[i]));
    }
    add_metrics(database, index, result);
    add_account(database, index, result);
    for (size_t i = 0; i < result->requirement_count; i++) {
        const OrrRequirement *requirement = &result->requirements[i];
        INSERT(database, INSERT_REQUIREMENT, INTEGER(index), TEXT(requirement->text),
               TEXT(result->metrics[requirement->metric].name),
               TEXT(orr_verdict_name(result->verdicts[i])));
    }
}

void database_commit(Database *database, const OrrStudyResult *study) {
    OrrText digest = digest_text(study->digest);
    Answer answer = answer_of(study);
    const OrrCaseResult *best = study->recommended;
    Cell recommended = best ? (Cell)INTEGER(best - study->cases) : optional("");
    char written[32];
    strftime(written, sizeof written, "%Y-%m-%dT%H:%M:%SZ",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    INSERT(database, INSERT_STUDY, TEXT(study->name), TEXT(digest.text), INTEGER(study->partial),
           INTEGER(study->series_cut), TEXT(orr_sync_name(study->sync)), INTEGER(study->workers),
           INTEGER(study->events), INTEGER(study->rolled_back), REAL(study->seconds),
           TEXT(ORRERY_VERSION), optional(answer.headline.text), TEXT(study->objective),
           recommended, INTEGER(study->decided), TEXT(written));
    for (size_t i = 0; i < study->warnings.count; i++) {
        const OrrStudyWarning *warning = &study->warnings.items[i];
        INSERT(database, INSERT_WARNING, INTEGER(warning->variant), optional(warning->place),
               TEXT(warning->message));
    }
    for (size_t i = 0; i < study->case_count; i++) add_variant(database, i, &study->cases[i]);
    write_out(database, "COMMIT");
}

void database_close(Database *database) {
    for (int i = 0; i < INSERT_COUNT; i++) sql_batch_free(&database->batches[i]);
    sql_close(&database->sql);
}
