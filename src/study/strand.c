#include "study/strand.h"

#include "base/hash.h"

#include <math.h>

/* The start of a signal stays exact, since that is where its schedule is kept too. */
enum { EXACT_PART = 3, MOST_DOUBLINGS = 8 };

static void set_count(Strand *strand, size_t count) {
    strand->kept.count = count;
    strand->cells.count = count * strand->width;
}

static double time_of(const Strand *strand, size_t row) {
    return strand_row(strand, row)[ORR_CELL_TIME];
}

static void move_row(Strand *strand, size_t to, size_t from) {
    memmove(strand_row(strand, to), strand_row(strand, from), strand->width * sizeof(double));
}

static bool wins_toss(Strand *strand, double odds) {
    return odds == 1 || hash_pair(strand->tosses++, 0) % (uint64_t)odds == 0;
}

bool strand_add(Strand *strand, const double *row) {
    if (!(row[ORR_CELL_TIME] < strand->kept.end) || !wins_toss(strand, strand->kept.sample))
        return true;
    if (!ARRAY_RESERVE(&strand->cells, strand->width)) return false;
    memcpy(strand_row(strand, strand->kept.count), row, strand->width * sizeof(double));
    set_count(strand, strand->kept.count + 1);
    return true;
}

void strand_retract(Strand *strand, double time) {
    size_t count = strand->kept.count;
    while (count > 0 && time_of(strand, count - 1) >= time) count--;
    set_count(strand, count);
}

static void truncate_to(Strand *strand, size_t most) {
    for (size_t i = most; i < strand->kept.count; i++) {
        strand->kept.end = fmin(strand->kept.end, time_of(strand, i));
    }
    set_count(strand, most);
}

static void halve(Strand *strand) {
    size_t count = 0;
    for (size_t i = 0; i < strand->kept.count; i++) {
        if (wins_toss(strand, 2)) move_row(strand, count++, i);
    }
    set_count(strand, count);
    strand->kept.sample *= 2;
}

/* Moves what stays of the rows from `first` to before `end` down to `count`, and returns that. */
static size_t keep_outline(Strand *strand, const LayerRule *rule, size_t first, size_t end,
                           size_t count) {
    size_t watched = layer_cell(rule, rule->watched);
    size_t least = first;
    size_t greatest = first;
    for (size_t i = first; rule->excess == ENVELOPE && i < end; i++) {
        double value = strand_row(strand, i)[watched];
        if (value < strand_row(strand, least)[watched]) least = i;
        if (value > strand_row(strand, greatest)[watched]) greatest = i;
    }
    double before = strand_row(strand, first)[watched];
    for (size_t i = first; i < end; i++) {
        double value = strand_row(strand, i)[watched];
        bool changes = rule->excess == THIN && rule->watched && value != before;
        before = value;
        if (i == first || i == end - 1 || i == least || i == greatest || changes)
            move_row(strand, count++, i);
    }
    return count;
}

static void thin_by_grain(Strand *strand, const LayerRule *rule, size_t first) {
    size_t count = first;
    while (first < strand->kept.count) {
        double stretch = floor(time_of(strand, first) / strand->kept.grain);
        size_t end = first + 1;
        while (end < strand->kept.count &&
               floor(time_of(strand, end) / strand->kept.grain) == stretch) {
            end++;
        }
        count = keep_outline(strand, rule, first, end, count);
        first = end;
    }
    set_count(strand, count);
}

/* Grains are powers of two, so each stretch is made of whole earlier ones and loses no extreme. */
static void thin(Strand *strand, const LayerRule *rule, size_t most) {
    size_t first = rule->excess == ENVELOPE ? most / EXACT_PART : 0;
    double from = time_of(strand, first);
    double span = time_of(strand, strand->kept.count - 1) - from;
    if (!(span > 0)) return;
    OrrStrand *kept = &strand->kept;
    kept->thinned_from = kept->grain > 0 ? fmin(kept->thinned_from, from) : from;
    kept->grain = fmax(kept->grain, exp2(floor(log2(span / (double)(most - first) * 2))));
    thin_by_grain(strand, rule, first);
    for (int i = 0; i < MOST_DOUBLINGS && kept->count > most; i++) {
        kept->grain *= 2;
        thin_by_grain(strand, rule, first);
    }
}

void strand_reduce(Strand *strand, const LayerRule *rule, size_t most) {
    if (strand->kept.count <= most) return;
    while (rule->excess == SAMPLE && strand->kept.count > most) halve(strand);
    if (rule->excess == THIN || rule->excess == ENVELOPE) thin(strand, rule, most);
    if (strand->kept.count > most) truncate_to(strand, most);
}

/* Schedules */

enum { LANE = ORR_CELL_SUBJECT + 1, STATE, CORE, NOTE, DURATION };

/* The rows, lane by lane in the order in which the lanes appear. NULL if there is no memory. */
static double *sorted_by_lane(const Strand *strand) {
    size_t count = strand->kept.count;
    size_t texts = 0;
    for (size_t i = 0; i < count; i++) {
        texts = (size_t)fmax((double)texts, strand_row(strand, i)[LANE] + 1);
    }
    struct {
        size_t rows;
        size_t next;
    } *lanes = calloc(texts + 1, sizeof *lanes);
    double *sorted = lanes ? calloc(strand->cells.count + 1, sizeof *sorted) : NULL;
    for (size_t i = 0; sorted && i < count; i++) lanes[(size_t)strand_row(strand, i)[LANE]].rows++;
    for (size_t i = 0, taken = 0; sorted && i < count; i++) {
        size_t lane = (size_t)strand_row(strand, i)[LANE];
        if (lanes[lane].rows > 0) lanes[lane].next = taken;
        taken += lanes[lane].rows;
        lanes[lane].rows = 0;
        memcpy(sorted + lanes[lane].next++ * strand->width, strand_row(strand, i),
               strand->width * sizeof(double));
    }
    free(lanes);
    return sorted;
}

static bool continues(const double *before, const double *row) {
    return before[LANE] == row[LANE] && before[STATE] == row[STATE] && before[CORE] == row[CORE] &&
           before[NOTE] == row[NOTE];
}

static void measure_intervals(Strand *strand, double end) {
    size_t count = 0;
    for (size_t i = 0; i < strand->kept.count; i++) {
        const double *row = strand_row(strand, i);
        bool last = i + 1 == strand->kept.count || strand_row(strand, i + 1)[LANE] != row[LANE];
        double until = last ? end : fmin(end, time_of(strand, i + 1));
        if (until <= row[ORR_CELL_TIME]) continue;
        if (count == 0 || !continues(strand_row(strand, count - 1), row))
            move_row(strand, count++, i);
        strand_row(strand, count - 1)[DURATION] = until - time_of(strand, count - 1);
    }
    set_count(strand, count);
}

/* A lane that is idle throughout keeps that interval, so that it is still drawn. */
static void drop_idle_intervals(Strand *strand, double idle) {
    size_t count = 0;
    double lane_before = NAN;
    for (size_t i = 0; i < strand->kept.count; i++) {
        const double *row = strand_row(strand, i);
        bool alone = row[LANE] != lane_before &&
                     (i + 1 == strand->kept.count || strand_row(strand, i + 1)[LANE] != row[LANE]);
        lane_before = row[LANE];
        if (alone || row[STATE] != idle) move_row(strand, count++, i);
    }
    set_count(strand, count);
}

bool strand_make_intervals(Strand *strand, double idle, double end) {
    double *sorted = sorted_by_lane(strand);
    if (!sorted) return false;
    free(strand->cells.items);
    strand->cells.items = sorted;
    strand->cells.capacity = strand->cells.count;
    measure_intervals(strand, end);
    drop_idle_intervals(strand, idle);
    return true;
}
