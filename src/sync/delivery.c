/* Committed effects, from all lanes of all ranks, reach the caller in the order of their events. */
#include "kernel/effect.h"
#include "sync/engine.h"

#include <stdlib.h>

/* The effects of one event lie side by side in the order in which it made them. */
static int by_key_and_place(const void *a, const void *b) {
    const Event *first = *(const Event *const *)a;
    const Event *second = *(const Event *const *)b;
    if (key_less(&first->key, &second->key)) return -1;
    if (key_less(&second->key, &first->key)) return 1;
    return (first > second) - (first < second);
}

/* False if there is no memory. */
static bool deliver(const OrrRun *run, const unsigned char *bytes, size_t size) {
    const Event **effects = malloc((size / CACHE_LINE + 1) * sizeof(Event *));
    if (!effects) return false;
    size_t count = 0;
    bool sorted = true;
    for (size_t at = 0; at < size; at += event_span(effects[count++])) {
        effects[count] = (const Event *)(const void *)(bytes + at);
        sorted =
            sorted && (count == 0 || !key_less(&effects[count]->key, &effects[count - 1]->key));
    }
    if (!sorted) qsort(effects, count, sizeof(Event *), by_key_and_place);
    for (size_t i = 0; i < count && !key_less(&run->halt, &effects[i]->key); i++) {
        char name[256];
        OrrEffect effect = effect_describe(run->model, effects[i], name, sizeof name);
        run->options.on_effect(run->options.user, &effect);
    }
    free(effects);
    return true;
}

static bool gather_and_deliver(const OrrRun *run, const unsigned char *bytes, size_t size) {
    const OrrCluster *cluster = run->options.cluster;
    bool wanted = run->options.on_effect && run_rank(run) == 0;
    if (!cluster) return !wanted || deliver(run, bytes, size);
    size_t sizes[cluster->size];
    unsigned char *all = cluster->gather(cluster->state, bytes, size, sizes);
    size_t total = 0;
    for (int rank = 0; rank < cluster->size; rank++) total += sizes[rank];
    bool delivered = !wanted || deliver(run, all, total);
    free(all);
    return delivered;
}

static bool join_effects(OrrRun *run) {
    Worker *first = &run->lanes[0]->worker;
    if (setjmp(run->escape) != 0) return false;
    for (int i = 1; i < run->lane_count; i++) {
        Worker *worker = &run->lanes[i]->worker;
        if (worker->effects.count == 0) continue;
        worker_reserve_effects(first, worker->effects.count);
        memcpy(first->effects.items + first->effects.count, worker->effects.items,
               worker->effects.count);
        first->effects.count += worker->effects.count;
        worker->effects.count = 0;
    }
    return true;
}

void deliver_effects(OrrRun *run) {
    Worker *first = &run->lanes[0]->worker;
    bool joined = join_effects(run);
    bool delivered =
        gather_and_deliver(run, first->effects.items, joined ? first->effects.count : 0);
    first->effects.count = 0;
    if (!joined || !delivered) run->failure = FAILURE_MEMORY;
}
