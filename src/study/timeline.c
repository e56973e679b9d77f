#include "study/timeline.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#define NO_INTERVAL SIZE_MAX

/* Beyond these, the names of series are not even counted. */
enum { MOST_SERIES_NAMES = 100000 };

/* Intervals */

/* Equal texts get one copy, so they can be compared by their addresses. */
static const char *intern(Timeline *timeline, const char *text) {
    const MapEntry *entry = store_entry(timeline->kept, &timeline->texts, text, &(bool){false});
    return entry ? entry->key : "";
}

static bool find_lane(Timeline *timeline, const char *machine, int64_t unit, size_t *lane) {
    char key[LONGEST_SOURCE + 24];
    snprintf(key, sizeof key, "%s %" PRId64, machine, unit);
    bool added = false;
    MapEntry *entry = store_entry(&timeline->scratch, &timeline->lane_positions, key, &added);
    if (!entry) return false;
    if (added) entry->index = timeline->lanes.count;
    *lane = entry->index;
    return !added || (STORE_PUSH(&timeline->scratch, &timeline->latest, NO_INTERVAL) &&
                      STORE_PUSH(&timeline->scratch, &timeline->lanes,
                                 (OrrLane){intern(timeline, machine), unit}));
}

void timeline_add_state(Timeline *timeline, const char *machine, double time,
                        const OrrStateRow *row) {
    OrrInterval next = {.start = time,
                        .end = INFINITY,
                        .state = intern(timeline, row->state),
                        .product = intern(timeline, row->product),
                        .part = intern(timeline, row->part)};
    if (!find_lane(timeline, machine, row->unit, &next.lane)) return;
    size_t *latest = &timeline->latest.items[next.lane];
    OrrInterval *intervals = timeline->intervals.items;

    /* An interval that ends as it starts gives way to the one before, which may then go on. */
    if (*latest != NO_INTERVAL && intervals[*latest].start == time) {
        intervals[*latest].end = time;
        *latest = timeline->previous.items[*latest];
    }
    if (*latest != NO_INTERVAL) {
        OrrInterval *last = &intervals[*latest];
        bool same =
            last->state == next.state && last->product == next.product && last->part == next.part;
        last->end = same ? INFINITY : time;
        if (same) return;
    }
    if (STORE_PUSH(&timeline->scratch, &timeline->previous, *latest) &&
        STORE_PUSH(&timeline->scratch, &timeline->intervals, next)) {
        *latest = timeline->intervals.count - 1;
    }
}

void timeline_end(Timeline *timeline, double time) {
    if (!timeline->ended) timeline->end = time;
    timeline->ended = true;
}

static void close_intervals(Timeline *timeline, OrrAccount *account) {
    size_t count = 0;
    for (size_t i = 0; i < timeline->intervals.count; i++) {
        OrrInterval interval = timeline->intervals.items[i];
        interval.end = fmin(interval.end, timeline->end);
        if (interval.end > interval.start) timeline->intervals.items[count++] = interval;
    }
    timeline->intervals.count = count;
    STORE_LIST(timeline->kept, &account->intervals, &timeline->intervals);
    STORE_LIST(timeline->kept, &account->lanes, &timeline->lanes);
    account->detail_end = timeline->end;
}

/* Series */

static bool is_due(const Track *track, size_t count, double time) {
    return count == 0 || track->gap == 0 ||
           time - track->points.items[count - 1].time >= track->gap;
}

/* Leaves about half of the points, or one if they all have one time. */
static void thin(Track *track) {
    OrrTrailPoint *points = track->points.items;
    double span = points[track->points.count - 1].time - points[0].time;
    track->gap = fmax(2 * span / ORR_MAX_TRAIL_POINTS, DBL_MIN);
    size_t count = 0;
    for (size_t i = 0; i < track->points.count; i++) {
        if (is_due(track, count, points[i].time)) points[count++] = points[i];
    }
    track->points.count = count;
}

static void extend(Timeline *timeline, Track *track, OrrTrailPoint point) {
    if (!isnan(point.value)) track->sum += point.value;
    if (track->points.count == ORR_MAX_TRAIL_POINTS) thin(track);
    if (is_due(track, track->points.count, point.time)) {
        (void)STORE_PUSH(&timeline->scratch, &track->points, point);
    }
}

void timeline_add_levels(Timeline *timeline, double time, const void *values) {
    MetricList levels = timeline->plan->levels.metrics;
    for (size_t i = 0; i < levels.count; i++) {
        const OrrMetricInfo *metric = &timeline->plan->metrics[levels.items[i]];
        if (i == timeline->levels.count &&
            !STORE_PUSH(&timeline->scratch, &timeline->levels, (Track){metric->name, metric->unit}))
            return;
        OrrTrailPoint point = {time};
        memcpy(&point.value, (const char *)values + i * sizeof(double), sizeof(double));
        extend(timeline, &timeline->levels.items[i], point);
    }
}

void timeline_add_point(Timeline *timeline, const OrrEntry *point) {
    Map *positions = &timeline->series_positions;
    bool added = false;
    MapEntry *entry = positions->count < MOST_SERIES_NAMES
                          ? store_entry(&timeline->scratch, positions, point->name, &added)
                          : map_find(positions, point->name);
    if (!entry) return;
    if (added) entry->index = positions->count - 1;
    if (entry->index >= ORR_MAX_TRAILS) return;
    if (added && !STORE_PUSH(&timeline->scratch, &timeline->series,
                             (Track){store_text(timeline->kept, point->name), point->unit}))
        return;
    extend(timeline, &timeline->series.items[entry->index],
           (OrrTrailPoint){point->time, point->value});
}

static int by_fullness(const void *a, const void *b) {
    const Track *first = a;
    const Track *second = b;
    int order = larger_first(first->sum, second->sum);
    return order ? order : strcmp(first->name, second->name);
}

/* Keeps the first few of the tracks, and frees all their points. */
static const OrrTrail *keep_tracks(Store *kept, Track *tracks, size_t count, size_t *kept_count) {
    OrrTrail trails[ORR_MAX_TRAILS];
    *kept_count = count < ORR_MAX_TRAILS ? count : ORR_MAX_TRAILS;
    for (size_t i = 0; i < *kept_count; i++) {
        trails[i] = (OrrTrail){tracks[i].name, tracks[i].unit};
        STORE_LIST(kept, &trails[i].points, &tracks[i].points);
    }
    for (size_t i = 0; i < count; i++) free(tracks[i].points.items);
    return store_copy(kept, trails, *kept_count, sizeof *trails);
}

static void close_series(Timeline *timeline, OrrAccount *account) {
    size_t leading = timeline->plan->levels.leading;
    if (timeline->levels.count > leading) {
        qsort(timeline->levels.items + leading, timeline->levels.count - leading, sizeof(Track),
              by_fullness);
    }
    account->levels.items = keep_tracks(timeline->kept, timeline->levels.items,
                                        timeline->levels.count, &account->levels.count);
    account->series.items = keep_tracks(timeline->kept, timeline->series.items,
                                        timeline->series.count, &account->series.count);
    account->omitted_series = timeline->series_positions.count - account->series.count;
}

/* Distributions */

void timeline_add_shape(Timeline *timeline, size_t position, const OrrShape *shape) {
    const Watched *shapes = &timeline->plan->shapes;
    if (STORE_PUSH(&timeline->scratch, &timeline->shapes,
                   (OrrMetricShape){shapes->metrics.items[position], *shape})) {
        timeline->leading_shapes += position < shapes->leading;
    }
}

static int by_mean(const void *a, const void *b) {
    const OrrMetricShape *first = a;
    const OrrMetricShape *second = b;
    int order = larger_first(first->shape.mean, second->shape.mean);
    return order ? order : larger_first((double)second->metric, (double)first->metric);
}

static void close_shapes(Timeline *timeline, OrrAccount *account) {
    size_t leading = timeline->leading_shapes;
    if (timeline->shapes.count > leading) {
        qsort(timeline->shapes.items + leading, timeline->shapes.count - leading,
              sizeof(OrrMetricShape), by_mean);
    }
    if (timeline->shapes.count > ORR_MAX_SHAPES) timeline->shapes.count = ORR_MAX_SHAPES;
    STORE_LIST(timeline->kept, &account->shapes, &timeline->shapes);
}

void timeline_close(Timeline *timeline, OrrAccount *account) {
    close_intervals(timeline, account);
    close_series(timeline, account);
    close_shapes(timeline, account);
    if (timeline->scratch.failed) timeline->kept->failed = true;
    region_free(&timeline->scratch.region);
    map_free(&timeline->lane_positions);
    map_free(&timeline->texts);
    map_free(&timeline->series_positions);
    free(timeline->lanes.items);
    free(timeline->latest.items);
    free(timeline->intervals.items);
    free(timeline->previous.items);
    free(timeline->levels.items);
    free(timeline->series.items);
    free(timeline->shapes.items);
}
