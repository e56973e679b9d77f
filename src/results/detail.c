/* The part of the report's document that only a few cases have. */
#include "base/map.h"
#include "results/document.h"
#include "results/words.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_FINDINGS = 50, MOST_FIGURES = 200, MOST_MACHINES = 200, MOST_BOTTLENECKS = 10 };
enum { MOST_ORDERS = 500, MOST_MOVES = 200, MOST_LANES = 60, MOST_INTERVALS = 10000 };

static json_t *figures_json(const OrrCaseResult *result) {
    const OrrOutline *outline = &result->account.outline;
    json_t *list = json_array();
    for (size_t i = 0; i < outline->figures.count && i < MOST_FIGURES; i++) {
        const OrrFigures *line = &outline->figures.items[i];
        if (!has_any_figure(result, line)) continue;
        json_t *values = json_object();
        for (OrrFigure figure = 0; figure < ORR_FIGURE_COUNT; figure++) {
            if (!has_figure(result, line, figure)) continue;
            values = put(values, orr_figure_name(figure),
                         compared_metric_json(result, line->metrics[figure]));
        }
        json_t *json = put(json_object(), "entity", text_json(line->entity));
        json = put(json, "component", text_json(line->component));
        json = put(json, "product", text_json(line->product));
        list = append(list, put(json, "values", values));
    }
    return list;
}

static json_t *machine_json(const OrrCaseResult *result, const OrrMachineShares *machine) {
    json_t *shares = json_object();
    for (OrrShare state = 0; state < ORR_SHARE_BOTTLENECK; state++) {
        size_t metric = machine->metrics[state];
        double share = metric == ORR_NO_METRIC ? NAN : result->estimates[metric].mean;
        shares = put(shares, orr_share_name(state), number_json(isfinite(share) ? share : 0));
    }
    return put(put(json_object(), "name", text_json(machine->name)), "shares", shares);
}

/* The highest in rank, and as many of the first others as there is room for. */
static json_t *machines_json(const OrrCaseResult *result) {
    const OrrAccount *account = &result->account;
    const OrrMachineShares *machines = account->outline.machines.items;
    bool *ranked = calloc(account->outline.machines.count + 1, sizeof *ranked);
    if (!ranked) return NULL;
    size_t room = MOST_MACHINES;
    for (size_t i = 0; i < account->bottlenecks.count && room > 0; i++, room--) {
        ranked[account->bottlenecks.items[i].machine - machines] = true;
    }
    json_t *list = json_array();
    for (size_t i = 0; i < account->outline.machines.count; i++) {
        if (!ranked[i] && room == 0) continue;
        room -= !ranked[i];
        list = append(list, machine_json(result, &machines[i]));
    }
    free(ranked);
    return list;
}

static json_t *graph_json(const OrrDiagram *diagram) {
    json_t *nodes = json_array();
    for (size_t i = 0; i < diagram->nodes.count; i++) {
        const OrrGraphNode *node = &diagram->nodes.items[i];
        json_t *json =
            put(json_object(), "id", text_json(full_name_text(node->entity, node->name).text));
        json = put(json, "label", text_json(*node->name ? node->name : node->entity));
        json = put(json, "entity", text_json(node->entity));
        nodes = append(nodes, put(json, "type", text_json(node->type)));
    }
    json_t *edges = json_array();
    for (size_t i = 0; i < diagram->edges.count; i++) {
        const OrrEdge *edge = &diagram->edges.items[i];
        json_t *json = put(json_object(), "from", count_json(edge->from));
        json = put(json, "to", count_json(edge->to));
        edges = append(edges, put(json, "label", text_json(edge->label)));
    }
    return put(put(json_object(), "nodes", nodes), "edges", edges);
}

static json_t *trails_json(const OrrTrail *trails, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *times = json_array();
        json_t *values = json_array();
        for (size_t k = 0; k < trails[i].points.count; k++) {
            times = append(times, number_json(trails[i].points.items[k].time));
            values = append(values, number_json(trails[i].points.items[k].value));
        }
        json_t *json = put(json_object(), "name", text_json(trails[i].name));
        json = put(json, "unit", text_json(trails[i].unit));
        list = append(list, put(put(json, "times", times), "values", values));
    }
    return list;
}

static json_t *distribution_json(const OrrMetricInfo *metric, const OrrShape *shape) {
    json_t *counts = json_array();
    for (size_t i = 0; i < shape->bin_count; i++) {
        counts = append(counts, json_integer(shape->counts[i]));
    }
    json_t *json = put(json_object(), "name", text_json(metric->name));
    json = put(json, "unit", text_json(metric->unit));
    json = put(json, "low", number_json(shape->low));
    json = put(json, "width", number_json(shape->width));
    json = put(json, "counts", counts);
    json = put(json, "above", json_integer(shape->above));
    json = put(json, "mean", number_json(shape->mean));
    json = put(json, "p50", number_json(shape->p50));
    json = put(json, "p90", number_json(shape->p90));
    json = put(json, "p95", number_json(shape->p95));
    return put(json, "max", number_json(shape->max));
}

static json_t *distributions_json(const OrrCaseResult *result) {
    json_t *list = json_array();
    for (size_t i = 0; i < result->account.shapes.count; i++) {
        const OrrMetricShape *shape = &result->account.shapes.items[i];
        list = append(list, distribution_json(&result->metrics[shape->metric], &shape->shape));
    }
    return list;
}

typedef struct Texts {
    Map positions;
    json_t *list;
} Texts;

static json_t *position_json(Texts *texts, const char *text) {
    bool added = false;
    MapEntry *entry = map_insert(&texts->positions, text, &added);
    if (!entry) return NULL;
    if (added) {
        entry->index = texts->positions.count - 1;
        texts->list = append(texts->list, text_json(text));
    }
    return count_json(entry->index);
}

/* The start of the first interval for which there is no room. */
static double gantt_end(const OrrAccount *account) {
    size_t count = 0;
    for (size_t i = 0; i < account->intervals.count; i++) {
        const OrrInterval *interval = &account->intervals.items[i];
        if (interval->lane < MOST_LANES && ++count > MOST_INTERVALS) return interval->start;
    }
    return account->detail_end;
}

static json_t *lane_json(const OrrAccount *account, size_t lane, double end, Texts *texts) {
    json_t *list = json_array();
    for (size_t i = 0; i < account->intervals.count; i++) {
        const OrrInterval *interval = &account->intervals.items[i];
        if (interval->start >= end) break;
        if (interval->lane != lane) continue;
        json_t *json = append(json_array(), number_json(interval->start));
        json = append(json, number_json(fmin(interval->end, end)));
        json = append(json, position_json(texts, interval->state));
        json = append(json, position_json(texts, interval->product));
        list = append(list, append(json, position_json(texts, interval->part)));
    }
    json_t *json = put(json_object(), "machine", text_json(account->lanes.items[lane].machine));
    json = put(json, "unit", json_integer(account->lanes.items[lane].unit));
    return put(json, "intervals", list);
}

static json_t *gantt_json(const OrrAccount *account) {
    if (account->intervals.count == 0) return json_null();
    double end = gantt_end(account);
    Texts texts = {.list = json_array()};
    json_decref(position_json(&texts, ""));
    json_t *lanes = json_array();
    for (size_t lane = 0; lane < account->lanes.count && lane < MOST_LANES; lane++) {
        lanes = append(lanes, lane_json(account, lane, end, &texts));
    }
    map_free(&texts.positions);
    json_t *json = put(json_object(), "from", number_json(account->intervals.items[0].start));
    json = put(json, "to", number_json(end));
    json = put(put(json, "texts", texts.list), "lanes", lanes);
    return put(json, "omitted",
               put(json_object(), "lanes", count_json(beyond(account->lanes.count, MOST_LANES))));
}

static json_t *omitted_json(const OrrAccount *account) {
    const OrrOutline *outline = &account->outline;
    json_t *json =
        put(json_object(), "findings", count_json(beyond(account->findings.count, MOST_FINDINGS)));
    json = put(json, "figures", count_json(beyond(outline->figures.count, MOST_FIGURES)));
    json = put(json, "machines", count_json(beyond(outline->machines.count, MOST_MACHINES)));
    json = put(json, "nodes", count_json(account->diagram.omitted_nodes));
    json = put(json, "orders", count_json(beyond(account->orders.count, MOST_ORDERS)));
    json = put(json, "moves", count_json(beyond(account->moves.count, MOST_MOVES)));
    return put(json, "series", count_json(account->omitted_series));
}

json_t *detail_json(const OrrCaseResult *result) {
    const OrrAccount *account = &result->account;
    json_t *json = put(json_object(), "findings", findings_json(account, MOST_FINDINGS));
    json = put(json, "figures", figures_json(result));
    json = put(json, "machines", machines_json(result));
    json = put(json, "bottlenecks", bottlenecks_json(account, MOST_BOTTLENECKS));
    json = put(json, "graph", graph_json(&account->diagram));
    json = put(json, "orders", orders_json(account, MOST_ORDERS));
    json = put(json, "moves", moves_json(account, MOST_MOVES));
    json = put(json, "levels", trails_json(account->levels.items, account->levels.count));
    json = put(json, "series", trails_json(account->series.items, account->series.count));
    json = put(json, "distributions", distributions_json(result));
    json = put(json, "gantt", gantt_json(account));
    return put(json, "omitted", omitted_json(account));
}
