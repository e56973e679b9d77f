#include "link/federation/merger.h"

#include "kernel/model.h"

#include <math.h>

static const Record *next_of(const Share *share) {
    return share->taken < share->records.count ? record_at(share->records.items, share->taken)
                                               : NULL;
}

static void flush(Merger *merger, Gathering *gathering) {
    if (gathering->record.count)
        runner_relay(&merger->runner, record_at(gathering->record.items, 0));
    gathering->record.count = gathering->sites.count = 0;
}

static void flush_before(Merger *merger, OrrTime time) {
    Gathering *both[] = {&merger->samples, &merger->levels};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (both[i]->record.count && record_at(both[i]->record.items, 0)->time < time)
            flush(merger, both[i]);
    }
}

static bool has_site(const Gathering *gathering, size_t site) {
    for (size_t i = 0; i < gathering->sites.count; i++) {
        if (gathering->sites.items[i] == site) return true;
    }
    return false;
}

static bool begin_gathering(Gathering *gathering, const Record *first, size_t count) {
    Record *record = journal_add(&gathering->record, first->kind, 0, count * sizeof(double));
    if (!record) return false;
    record->time = first->time;
    for (size_t i = 0; i < count; i++)
        memcpy(record->body + i * sizeof(double), &(double){NAN}, sizeof(double));
    return true;
}

static void gather(Merger *merger, const Share *share, const Record *record) {
    bool samples = record->kind == RECORD_SAMPLES;
    Gathering *gathering = samples ? &merger->samples : &merger->levels;
    const Places *places = &share->places[samples ? LIST_SAMPLES : LIST_LEVELS];
    size_t count =
        samples ? merger->joint.study->signals.count : merger->runner.plan->levels.metrics.count;
    size_t site = (size_t)(share - merger->shares);
    if (has_site(gathering, site)) flush(merger, gathering);
    if ((!gathering->record.count && !begin_gathering(gathering, record, count)) ||
        !ARRAY_PUSH(&gathering->sites, site)) {
        combiner_fail_memory(&merger->combiner);
        return;
    }
    unsigned char *values = gathering->record.items + sizeof(Record);
    size_t given = (record->size - sizeof *record) / sizeof(double);
    for (size_t i = 0; i < places->count && i < given; i++) {
        if (places->items[i] == ORR_NO_METRIC) continue;
        memcpy(values + places->items[i] * sizeof(double), record->body + i * sizeof(double),
               sizeof(double));
    }
}

static void keep_shape(Merger *merger, const Share *share, const Record *record) {
    const Places *places = &share->places[LIST_SHAPES];
    if (record->position >= places->count || places->items[record->position] == ORR_NO_METRIC)
        return;
    Record *kept = journal_add(&merger->shapes, RECORD_SHAPE, 0, sizeof(OrrShape));
    if (!kept) {
        combiner_fail_memory(&merger->combiner);
        return;
    }
    kept->position = places->items[record->position];
    memcpy(kept->body, record->body, sizeof(OrrShape));
}

static void pass_on(Merger *merger, const Share *share, const Record *record) {
    flush_before(merger, record->time);
    if (record->kind == RECORD_SAMPLES || record->kind == RECORD_LEVELS) {
        gather(merger, share, record);
    } else {
        runner_relay(&merger->runner, record);
    }
}

/* What is only known at the end has no time of its own. */
static bool is_final(const Record *record) {
    return record->kind == RECORD_SHAPE || record->kind == RECORD_RESULT ||
           record->kind == RECORD_FAILURE;
}

/* The totals of `finish` come entity by entity. */
static size_t rank_of(const Merger *merger, const Record *record) {
    const OrrModel *model = merger->runner.plan->model;
    const MapEntry *entity =
        record->kind == RECORD_ROW
            ? map_find_part(&model->group_names, record->body, strcspn(record->body, ".["))
            : NULL;
    return entity ? (size_t)((const Group *)entity->pointer - model->groups) + 1 : 0;
}

static bool comes_before(const Merger *merger, const Record *one, const Record *other) {
    if (one->time != other->time) return one->time < other->time;
    return rank_of(merger, one) < rank_of(merger, other);
}

static Share *earliest_share(const Merger *merger, bool at_end) {
    Share *earliest = NULL;
    for (Share *share = merger->shares; share < merger->shares + merger->count; share++) {
        const Record *next = next_of(share);
        if (!next || (is_final(next) && !at_end)) continue;
        if (!earliest || comes_before(merger, next, next_of(earliest))) earliest = share;
    }
    return earliest;
}

static void forget_taken(Share *share) {
    if (share->taken == 0 || share->taken < share->records.count / 2) return;
    share->records.count -= share->taken;
    memmove(share->records.items, share->records.items + share->taken, share->records.count);
    share->taken = 0;
}

void weave_until(Merger *merger, OrrTime time) {
    for (Share *share; (share = earliest_share(merger, false)) && next_of(share)->time < time;) {
        const Record *record = next_of(share);
        share->taken += record->size;

        /* An earlier attempt at this run has given the same. */
        if (record->time >= merger->woven) pass_on(merger, share, record);
    }
    flush_before(merger, time);
    if (time > merger->woven) merger->woven = time;
    for (size_t i = 0; i < merger->count; i++) forget_taken(&merger->shares[i]);
}

static int by_position(const void *a, const void *b) {
    return larger_first((double)((const Record *)b)->position,
                        (double)((const Record *)a)->position);
}

void weave_to_end(Merger *merger, OrrTime end) {
    for (Share *share; (share = earliest_share(merger, true));) {
        const Record *record = next_of(share);
        share->taken += record->size;
        if (record->kind == RECORD_SHAPE) keep_shape(merger, share, record);
        if (is_final(record) || record->time < merger->woven) continue;

        /* Totals come where a site has ended, which after an interruption is not one time. */
        if (record->time <= end || (record->kind == RECORD_ROW && record->time == share->time))
            pass_on(merger, share, record);
    }
    flush_before(merger, ORR_NEVER);
    Journal *shapes = &merger->shapes;
    size_t size = shapes->count ? record_at(shapes->items, 0)->size : 0;
    if (size) qsort(shapes->items, shapes->count / size, size, by_position);
    for (size_t offset = 0; offset < shapes->count; offset += size)
        runner_relay(&merger->runner, record_at(shapes->items, offset));
    shapes->count = 0;
}
