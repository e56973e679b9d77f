/* Times that depend on the product. */
#include "models/flow/part.h"

bool orr_check_times(OrrSetup *setup, const OrrTimes *times) {
    for (size_t i = 0; i < times->count; i++) {
        if (strcmp(times->keys[i], ORR_DEFAULT_KEY) == 0) continue;
        if (!orr_find_product(setup, ORR_AT(times->items[i]), times->keys[i])) return false;
    }
    return true;
}

const OrrDistribution *orr_time_for(const OrrTimes *times, const OrrProduct *product) {
    if (!times || times->count == 0) return NULL;
    size_t at = product ? orr_find_key(times->keys, times->count, product->name) : times->count;
    if (at == times->count) at = orr_find_key(times->keys, times->count, ORR_DEFAULT_KEY);
    return at < times->count ? &times->items[at] : NULL;
}

bool takes_no_time(const OrrTimes *times) {
    for (size_t i = 0; i < times->count; i++) {
        if (orr_greatest(&times->items[i]) > 0) return false;
    }
    return times->count > 0;
}

OrrTime least_time(const OrrStation *station, const OrrTimes *times) {
    if (orr_find_key(times->keys, times->count, ORR_DEFAULT_KEY) == times->count) return 0;
    OrrTime least = station->plan->least_step;
    for (size_t i = 0; i < times->count; i++) {
        if (orr_least_time(&times->items[i]) < least) least = orr_least_time(&times->items[i]);
    }
    return least;
}

static const OrrDistribution *find_time(const OrrTimes *times, const Option *option,
                                        const OrrProduct *product) {
    return option && option->time ? option->time : orr_time_for(times, product);
}

double planned_seconds(const Plan *station, const Option *option, const OrrProduct *product) {
    const OrrDistribution *time = find_time(station->capacity.times, option, product);
    return time ? orr_mean(time) : station->capacity.seconds;
}

OrrTime draw_work(OrrContext *sim, const OrrTimes *times, const OrrPart *part, int64_t pieces) {
    const OrrDistribution *time = find_time(times, item_of(part)->option, part->product);
    if (!time && part->work == ORR_NO_WORK) {
        if (part->product) {
            orr_fail(sim, "it has no time for %s; add one to its `time`, or to the product's route",
                     orr_quote(part->product->name).text);
        }
        orr_fail(sim, "a part has no work content; give the machine a `time`, or the part's source "
                      "a `work`");
    }
    OrrDistribution *own = time ? orr_own(sim, time) : NULL;
    OrrTime total = 0;
    for (int64_t i = 0; i < pieces; i++) {
        total = add_work(sim, total, own ? orr_draw_time(sim, own) : part->work);
    }
    return total;
}

OrrTime orr_draw_work(OrrContext *sim, const OrrTimes *times, const OrrPart *part) {
    return draw_work(sim, times, part, 1);
}
