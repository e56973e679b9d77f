#include "results/roster.h"

#include "base/map.h"
#include "base/region.h"
#include "results/document.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DOCUMENT_ROWS = 200 };

static const RosterKind roster_kinds[ROSTER_KINDS] = {
    [ROSTER_TASKS] = {"Tasks",
                      "response_max",
                      {{"jobs", "jobs"},
                       {"missed", "missed", true},
                       {"response_mean", "response"},
                       {"response_max", "worst response"},
                       {"response_jitter", "jitter"},
                       {"latency_max", "latest start"},
                       {"io_latency_max", "worst I/O"},
                       {"utilization", "load"}}},
    [ROSTER_TRAFFIC] = {"Traffic",
                        "delay_mean",
                        {{"sent", "sent"},
                         {"delivered", "delivered"},
                         {"loss", "loss", true},
                         {"waiting", "waiting"},
                         {"collisions", "collisions"},
                         {"delay_mean", "delay"},
                         {"delay_max", "worst delay"},
                         {"jitter", "jitter"},
                         {"load", "load"}},
                        .sparse = true},
    [ROSTER_SENSORS] = {"Sensors",
                        "detections",
                        {{"scans", "scans"},
                         {"in_range", "in range"},
                         {"looks", "looks"},
                         {"detections", "detections"},
                         {"false_alarms", "false alarms"},
                         {"clutter_returns", "clutter"},
                         {"range_error", "range error"}}},
    [ROSTER_TRACKING] = {"Tracking",
                         "position_error",
                         {{"started", "started"},
                          {"tracks", "held"},
                          {"false_tracks", "false", true},
                          {"swaps", "swaps", true},
                          {"position_error", "position error"},
                          {"velocity_error", "velocity error"},
                          {"nees", "NEES"}}},
    [ROSTER_WEAPONS] =
        {"Weapons",
         "fired",
         {{"fired", "fired"}, {"hits", "hits"}, {"misses", "misses"}, {"refused", "refused"}}},
    [ROSTER_DAMAGE] = {"Damage",
                       "destroyed",
                       {{"hits", "hits taken"},
                        {"destroyed", "destroyed", true},
                        {"damage", "damage"}},
                       .sparse = true},
};

static const char *last_part(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

static bool add_row(Roster *roster, Region *names, Map *positions, const char *metric,
                    size_t position) {
    RosterRow row = {metric, (int)(last_part(metric) - metric) - 1, position};
    for (size_t i = 0; i < MOST_ROSTER_COLUMNS; i++) row.metrics[i] = ORR_NO_METRIC;
    const char *key = region_format(names, "%.*s.", row.length, metric);
    MapEntry *entry = key ? map_insert(positions, key, &(bool){false}) : NULL;
    if (!entry) return false;
    entry->index = roster->rows.count;
    return ARRAY_PUSH(&roster->rows, row);
}

static void fill_cell(Roster *roster, const Map *positions, const char *name, size_t metric) {
    const char *last = last_part(name);
    const MapEntry *entry = map_find_part(positions, name, (size_t)(last - name));
    for (size_t i = 0; entry && roster->kind->columns[i].metric; i++) {
        if (strcmp(last, roster->kind->columns[i].metric) != 0) continue;
        roster->rows.items[entry->index].metrics[i] = metric;
        roster->filled[i] = true;
    }
}

static bool says_something(const RosterRow *row, const OrrCaseResult *result) {
    for (size_t i = 0; i < MOST_ROSTER_COLUMNS; i++) {
        if (roster_value(row, i, result) != 0) return true;
    }
    return false;
}

static void drop_rows_of_zeros(Roster *roster, const OrrCaseResult *result) {
    size_t count = 0;
    for (size_t i = 0; i < roster->rows.count; i++) {
        if (says_something(&roster->rows.items[i], result))
            roster->rows.items[count++] = roster->rows.items[i];
    }
    roster->rows.count = count;
}

/* The kind of roster in which the metric makes a row, or ROSTER_KINDS. */
static size_t kind_of_key(const char *metric) {
    const char *last = last_part(metric);
    for (size_t i = 0; last != metric && i < ROSTER_KINDS; i++) {
        const char *key = roster_kinds[i].key;
        if (*last == *key && strcmp(last, key) == 0) return i;
    }
    return ROSTER_KINDS;
}

static void fill_cells(Roster *roster, const Map *positions, const OrrCaseResult *result) {
    for (size_t i = 0; roster->rows.count > 0 && i < result->metric_count; i++) {
        if (result->estimates[i].count > 0)
            fill_cell(roster, positions, result->metrics[i].name, i);
    }
    if (roster->kind->sparse) drop_rows_of_zeros(roster, result);
}

bool rosters_read(Roster rosters[ROSTER_KINDS], const OrrCaseResult *result) {
    for (size_t i = 0; i < ROSTER_KINDS; i++) rosters[i] = (Roster){&roster_kinds[i]};
    Region names = {0};
    Map positions[ROSTER_KINDS] = {0};
    bool had_memory = true;
    for (size_t i = 0; had_memory && i < result->metric_count; i++) {
        const char *name = result->metrics[i].name;
        size_t kind = kind_of_key(name);
        if (kind < ROSTER_KINDS)
            had_memory = add_row(&rosters[kind], &names, &positions[kind], name, i);
    }
    for (size_t i = 0; i < ROSTER_KINDS; i++) {
        if (had_memory) fill_cells(&rosters[i], &positions[i], result);
        map_free(&positions[i]);
    }
    region_free(&names);
    return had_memory;
}

static json_t *row_json(const Roster *roster, const RosterRow *row, const OrrCaseResult *result) {
    json_t *cells = json_array();
    for (size_t i = 0; i < MOST_ROSTER_COLUMNS; i++) {
        size_t metric = row->metrics[i];
        if (!roster->filled[i]) continue;
        cells = append(cells, metric == ORR_NO_METRIC
                                  ? json_null()
                                  : put(compared_metric_json(result, metric), "unit",
                                        unit_json(&result->metrics[metric])));
    }
    OrrText name;
    snprintf(name.text, sizeof name.text, "%.*s", row->length, row->name);
    return put(put(json_object(), "name", text_json(name.text)), "cells", cells);
}

static json_t *roster_json(const Roster *roster, const OrrCaseResult *result) {
    json_t *columns = json_array();
    for (size_t i = 0; i < MOST_ROSTER_COLUMNS; i++) {
        if (!roster->filled[i]) continue;
        const RosterColumn *column = &roster->kind->columns[i];
        json_t *json = put(json_object(), "heading", text_json(column->heading));
        columns = append(columns, put(json, "trouble", json_boolean(column->trouble)));
    }
    json_t *rows = json_array();
    for (size_t i = 0; i < roster->rows.count && i < MOST_DOCUMENT_ROWS; i++) {
        rows = append(rows, row_json(roster, &roster->rows.items[i], result));
    }
    json_t *json = put(json_object(), "title", text_json(roster->kind->title));
    json = put(put(json, "columns", columns), "rows", rows);
    return put(json, "omitted", count_json(beyond(roster->rows.count, MOST_DOCUMENT_ROWS)));
}

json_t *rosters_json(const OrrCaseResult *result) {
    Roster rosters[ROSTER_KINDS];
    json_t *list = rosters_read(rosters, result) ? json_array() : NULL;
    for (size_t i = 0; i < ROSTER_KINDS; i++) {
        if (rosters[i].rows.count > 0) list = append(list, roster_json(&rosters[i], result));
        free(rosters[i].rows.items);
    }
    return list;
}
