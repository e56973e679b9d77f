#include "kernel/metric.h"

#include "kernel/life.h"

#include <orrery/gauge.h>

#include <math.h>

static bool is_tally(const OrrMetric *metric) {
    return metric->source == ORR_FROM_TALLY || metric->source == ORR_FROM_HISTOGRAM;
}

/* Whether the members' observations are put together, rather than their values. */
static bool merges(const Reading *reading) {
    const OrrMetric *metric = reading->metric->metric;
    if (reading->shape) return true;
    return is_tally(metric) && metric->pooling == ORR_POOL_USUAL &&
           reading->metric->component->group->count > 1 &&
           !(reading->signal && (metric->signal || metric->signal_at));
}

static OrrPooling pooling_of(const OrrMetric *metric) {
    if (metric->pooling != ORR_POOL_USUAL) return metric->pooling;
    if (metric->source == ORR_FROM_COUNTER) return ORR_POOL_SUM;
    if (metric->statistic == ORR_MIN) return ORR_POOL_MIN;
    return metric->statistic == ORR_MAX ? ORR_POOL_MAX : ORR_POOL_MEAN;
}

static OrrTime measured_ticks(const Reading *reading) {
    return reading->time - reading->world->model->warmup;
}

static double rate(const Reading *reading, int64_t count) {
    double seconds = (double)measured_ticks(reading) / reading->world->model->ticks_per_second;
    return seconds > 0 ? (double)count / seconds : NAN;
}

/* `tally` is the first member of an OrrHistogram if the statistic is a quantile. */
static double tally_value(const Reading *reading, const OrrTally *tally) {
    const OrrMetric *metric = reading->metric->metric;
    double count = (double)tally->count;
    if (metric->statistic == ORR_RATE) return rate(reading, tally->count);
    if (metric->statistic == ORR_COUNT) return count;
    if (metric->statistic == ORR_SUM) return tally->origin * count + tally->sum;
    if (tally->count == 0) return NAN;
    switch (metric->statistic) {
    case ORR_DEVIATION:
        if (tally->count == 1) return NAN;
        return sqrt(fmax(0, tally->squares - tally->sum * tally->sum / count) / (count - 1));
    case ORR_QUANTILE:
        return histogram_quantile((const OrrHistogram *)tally, metric->quantile);
    case ORR_MIN:
        return tally->min;
    case ORR_MAX:
        return tally->max;
    default:
        return tally->origin + tally->sum / count;
    }
}

static double level_value(const Reading *reading, const OrrContext *sim, OrrLevel level) {
    OrrStatistic statistic = reading->metric->metric->statistic;
    bool removed = orr_is_removed(sim);
    if (reading->signal || statistic == ORR_LAST) return removed ? 0 : level.value;
    if (measured_ticks(reading) <= 0) return NAN;
    orr_set_level(sim, &level, level.value);
    if (statistic == ORR_MIN) return fmin(level.min, level.value);
    if (statistic == ORR_MAX) return fmax(level.max, level.value);
    return level.area / (double)measured_ticks(reading);
}

static const void *find_member(const OrrMetric *metric, const void *self) {
    static const OrrHistogram untouched; /* the largest source */
    const unsigned char *base = metric->locate ? metric->locate(self, metric->index) : self;
    return base ? base + metric->offset : (const void *)&untouched;
}

static double member_value(const Reading *reading, const OrrContext *sim, const void *self) {
    const OrrMetric *metric = reading->metric->metric;
    const void *member = find_member(metric, self);
    if (reading->signal && metric->signal) return metric->signal(sim, self);
    if (reading->signal && metric->signal_at) return metric->signal_at(sim, self, metric->index);
    switch (metric->source) {
    case ORR_FROM_FUNCTION:
        return metric->compute_at ? metric->compute_at(sim, self, metric->index)
                                  : metric->compute(sim, self);
    case ORR_FROM_COUNTER: {
        int64_t total = ((const OrrCounter *)member)->total;
        return metric->statistic == ORR_RATE ? rate(reading, total) : (double)total;
    }
    case ORR_FROM_LEVEL:
        return level_value(reading, sim, *(const OrrLevel *)member);
    case ORR_FROM_NUMBER:
        return *(const double *)member;
    case ORR_FROM_INTEGER:
        return (double)*(const int64_t *)member;
    default:
        return tally_value(reading, member);
    }
}

/* What an entity that was never created adds to a metric that is not merged. */
static double unborn_value(const Reading *reading) {
    const OrrMetric *metric = reading->metric->metric;
    if (is_tally(metric)) return tally_value(reading, &(OrrTally){0});
    return pooling_of(metric) == ORR_POOL_SUM ? 0 : NAN;
}

static void merge_tally(OrrTally *into, const OrrTally *tally) {
    if (tally->count == 0) return;
    if (into->count == 0) {
        *into = *tally;
        return;
    }
    double count = (double)tally->count;
    double shift = tally->origin - into->origin;
    into->count += tally->count;
    into->squares += tally->squares + shift * (2 * tally->sum + count * shift);
    into->sum += tally->sum + count * shift;
    into->min = fmin(into->min, tally->min);
    into->max = fmax(into->max, tally->max);
}

static OrrHistogram merged_histogram(Pooled *pooled) {
    return (OrrHistogram){pooled->tally,
                          {.counts = pooled->bins[0], .first = FIRST_BIN, .length = BIN_COUNT},
                          {.counts = pooled->bins[1], .first = FIRST_BIN, .length = BIN_COUNT}};
}

static bool needs_bins(const Reading *reading) {
    return reading->shape || reading->metric->metric->statistic == ORR_QUANTILE;
}

static void merge_member(const Reading *reading, Pooled *pooled, const void *member) {
    merge_tally(&pooled->tally, member);
    if (!needs_bins(reading)) return;
    OrrHistogram merged = merged_histogram(pooled);
    histogram_merge_bins(&merged.positive, &((const OrrHistogram *)member)->positive);
    histogram_merge_bins(&merged.negative, &((const OrrHistogram *)member)->negative);
}

static void pool_value(OrrPooling pooling, Pooled *pooled, double value) {
    if (isnan(value)) return;
    if (pooled->members++ == 0) {
        pooled->value = value;
    } else if (pooling == ORR_POOL_MIN) {
        pooled->value = fmin(pooled->value, value);
    } else if (pooling == ORR_POOL_MAX) {
        pooled->value = fmax(pooled->value, value);
    } else {
        pooled->value += value;
    }
}

size_t metric_pooled_size(const Reading *reading) {
    bool with_bins = merges(reading) && needs_bins(reading);
    return with_bins ? sizeof(Pooled) : offsetof(Pooled, bins);
}

void metric_pool(const Reading *reading, Pooled *pooled) {
    const World *world = reading->world;
    const OrrMetric *metric = reading->metric->metric;
    const Component *component = reading->metric->component;
    const Group *group = component->group;
    uint32_t first = group->first > world->first ? group->first : world->first;
    uint32_t end =
        group->first + group->count < world->end ? group->first + group->count : world->end;
    if (reading->alone) {
        uint64_t number = (uint64_t)group->first + reading->member;
        if (number < first || number >= end) return;
        first = (uint32_t)number;
        end = first + 1;
    }
    bool merging = merges(reading);

    /* A reader's context is const, and the calls that accept that use only these three members. */
    Worker reader;
    reader.sim = context_for(world->model);
    reader.sim.component = component->handler;
    reader.handlers = world->model->handlers;
    for (uint32_t number = first; number < end; number++) {
        Entity *entity = reader.entity = world_entity(world, group, number);
        const unsigned char *self = (const unsigned char *)entity + component->offset;
        reader.sim.entity = number;
        reader.sim.now =
            entity->absence == ABSENT_REMOVED ? life_of(group, entity)->alive.since : reading->time;
        if (entity->absence == ABSENT_UNBORN && component != group->life) {
            if (!merging) pool_value(pooling_of(metric), pooled, unborn_value(reading));
        } else if (merging) {
            merge_member(reading, pooled, find_member(metric, self));
        } else {
            pool_value(pooling_of(metric), pooled, member_value(reading, &reader.sim, self));
        }
    }
}

static double pooled_value(const Reading *reading, Pooled *pooled) {
    if (merges(reading)) {
        OrrHistogram merged = merged_histogram(pooled);
        return tally_value(reading, &merged.tally);
    }
    if (pooled->members == 0) return NAN;
    bool mean = pooling_of(reading->metric->metric) == ORR_POOL_MEAN;
    return mean ? pooled->value / (double)pooled->members : pooled->value;
}

/* One SI unit, in the terms in which the metric is kept. */
static double unit_of(const Reading *reading) {
    const char *unit = reading->metric->metric->unit;
    return unit && strcmp(unit, ORR_TICKS) == 0 ? reading->world->model->ticks_per_second : 1;
}

static double in_si_units(const Reading *reading, double value) {
    const OrrMetric *metric = reading->metric->metric;
    bool counts = metric->statistic == ORR_RATE || metric->statistic == ORR_COUNT;
    return value / (counts ? 1 : unit_of(reading));
}

double metric_value(const Reading *reading, Pooled *pooled) {
    return in_si_units(reading, pooled_value(reading, pooled));
}

double orr_read_gauge(OrrContext *sim, const OrrGauge *gauge) {
    const Worker *worker = worker_of(sim);
    Reading reading = {worker->world, (const ModelMetric *)gauge, sim->now, .signal = true};
    const Component *component = reading.metric->component;
    uint32_t caller = orr_act_as(sim, component->handler);
    double value =
        member_value(&reading, sim, (const unsigned char *)worker->entity + component->offset);
    orr_act_as(sim, caller);
    return in_si_units(&reading, value);
}

bool metric_shape(const Reading *reading, Pooled *pooled, OrrShape *shape) {
    if (pooled->tally.count == 0) return false;
    OrrHistogram merged = merged_histogram(pooled);
    shape_from_histogram(&merged, unit_of(reading), shape);
    return true;
}
