/* What is read off a run now and then: the engine's figures, and metrics' signals. */
#include "base/clock.h"
#include "base/fail.h"
#include "live/watcher.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLED = 500 };

static void gauge_workers(const Watcher *watcher, const OrrLoad *load, double passed) {
    LiveTableSpec spec = {"workers",
                          LIVE_NAMES("worker", "events", "rolled_back", "event_rate", "busy"),
                          LIVE_NAMES("worker")};
    LiveTable *table = live_table(watcher->live, &spec);
    double running = load->seconds - watcher->load.seconds;
    for (size_t i = 0; i < load->worker_count; i++) {
        const OrrWorkerLoad *now = &load->workers[i];
        const OrrWorkerLoad *before = &watcher->load.workers[i];
        double events = fmax(0, (double)now->events - (double)before->events);
        double working =
            events > 0 ? running - (now->waiting_seconds - before->waiting_seconds) : 0;
        live_put(watcher->live, table,
                 (LiveCell[]){LIVE_INTEGER(i), LIVE_INTEGER(now->events),
                              LIVE_INTEGER(now->rolled_back), LIVE_NUMBER(events / passed),
                              LIVE_NUMBER(fmin(fmax(working / passed, 0), 1))});
    }
}

void watcher_gauge(Watcher *watcher, double now) {
    LiveTableSpec spec = {"engine", LIVE_NAMES("time", "sync", "events", "rolled_back",
                                               "event_rate", "memory", "wall")};
    OrrLoad load;
    orr_run_load(watcher->voyage.run, &load);
    double passed = now - watcher->gauged_at;
    double events = (double)(load.events - watcher->load.events);
    uint64_t rolled_back = 0;
    for (size_t i = 0; i < load.worker_count; i++) rolled_back += load.workers[i].rolled_back;
    gauge_workers(watcher, &load, passed);
    live_put(watcher->live, live_table(watcher->live, &spec),
             (LiveCell[]){LIVE_NUMBER(watcher->status.seconds), LIVE_TEXT(orr_sync_name(load.sync)),
                          LIVE_INTEGER(load.events), LIVE_INTEGER(rolled_back),
                          LIVE_NUMBER(events / passed), LIVE_INTEGER(load.memory),
                          LIVE_NUMBER(now - watcher->began)});
    /* What the run would do flat out, whatever holds it back now. */
    if (events > 0) watcher->event_rate = events / (load.seconds - watcher->load.seconds);
    watcher->load = load;
    watcher->gauged_at = now;
}

static void forget_those_who_left(Watcher *watcher) {
    for (size_t i = 0; i < MOST_CLIENTS; i++) {
        Sampling *sampling = &watcher->samplings[i];
        if (sampling->client && !live_is_connected(watcher->live, sampling->client))
            sampling->client = 0;
    }
}

static Sampling *find_sampling(Watcher *watcher, uint64_t client) {
    for (size_t i = 0; i < MOST_CLIENTS; i++) {
        if (watcher->samplings[i].client == client) return &watcher->samplings[i];
    }
    return NULL;
}

bool watcher_choose_samples(Watcher *watcher, uint64_t client, const json_t *names,
                            OrrError *error) {
    Sampled metrics[MOST_SAMPLED];
    size_t count = json_array_size(names);
    bool listed = json_is_array(names) && count <= MOST_SAMPLED;
    for (size_t i = 0; listed && i < count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        listed = name;
        if (name && !orr_model_find_member_metric(watcher->voyage.model, name, &metrics[i].metric,
                                                  &metrics[i].member, error))
            return false;
    }
    if (!listed) {
        return FAIL_INPUT(error, (OrrPlace){0}, "`metrics` must be a list of up to %d names",
                          MOST_SAMPLED);
    }
    forget_those_who_left(watcher);
    Sampling *sampling = find_sampling(watcher, client);
    if (!sampling) sampling = find_sampling(watcher, 0);
    if (!sampling) return true; /* all places are taken, so this client has left */
    sampling->client = client;
    sampling->metrics.count = 0;
    watcher->sampled_at = ORR_NEVER;
    for (size_t i = 0; i < count; i++) {
        if (!ARRAY_PUSH(&sampling->metrics, metrics[i])) return fail_memory(error);
    }
    return true;
}

static LiveTable *samples_table(OrrLive *live) {
    LiveTableSpec spec = {"samples", LIVE_NAMES("time", "name", "value"), LIVE_NAMES("name")};
    return live_table(live, &spec);
}

void watcher_forget_samples(Watcher *watcher) {
    for (size_t i = 0; i < MOST_CLIENTS; i++) watcher->samplings[i].client = 0;
    live_clear(watcher->live, samples_table(watcher->live));
}

static void put_sample(const Watcher *watcher, Sampled sampled) {
    const char *name = orr_model_metric(watcher->voyage.model, sampled.metric)->name;
    char *indexed = NULL;
    int group = (int)strcspn(name, ".");
    if (sampled.member != ORR_ALL_MEMBERS &&
        asprintf(&indexed, "%.*s[%u]%s", group, name, sampled.member, name + group) < 0)
        return;
    double value = orr_run_member_signal(watcher->voyage.run, sampled.metric, sampled.member);
    live_put(watcher->live, samples_table(watcher->live),
             (LiveCell[]){LIVE_NUMBER(watcher->status.seconds), LIVE_TEXT(indexed ? indexed : name),
                          LIVE_NUMBER(value)});
    free(indexed);
}

static int by_metric_and_member(const void *a, const void *b) {
    const Sampled *first = a;
    const Sampled *second = b;
    if (first->metric != second->metric) return first->metric < second->metric ? -1 : 1;
    return (first->member > second->member) - (first->member < second->member);
}

void watcher_sample(Watcher *watcher) {
    if (watcher->sampled_at == watcher->status.time) return;
    watcher->sampled_at = watcher->status.time;
    double began = thrift_effort();
    ARRAY(Sampled) all = {0};
    forget_those_who_left(watcher);
    for (size_t i = 0; i < MOST_CLIENTS; i++) {
        const Sampling *sampling = &watcher->samplings[i];
        for (size_t k = 0; sampling->client && k < sampling->metrics.count; k++) {
            if (!ARRAY_PUSH(&all, sampling->metrics.items[k])) break;
        }
    }
    if (all.count > 0) qsort(all.items, all.count, sizeof *all.items, by_metric_and_member);
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || by_metric_and_member(&all.items[i - 1], &all.items[i]) != 0)
            put_sample(watcher, all.items[i]);
    }
    free(all.items);
    thrift_spend(&watcher->thrift.samples, thrift_effort() - began, wall_seconds());
}
