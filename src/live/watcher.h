/* The pilot's peer: it publishes the run that is attended, and carries out clients' requests. */
#ifndef LIVE_WATCHER_H
#define LIVE_WATCHER_H

#include "live/server.h"
#include "live/thrift.h"

typedef struct Sampled {
    size_t metric;
    uint32_t member;
} Sampled;

typedef struct Sampling {
    uint64_t client; /* 0 in a free place */
    ARRAY(Sampled) metrics;
} Sampling;

typedef struct Traffic Traffic;

typedef struct Watcher {
    OrrLive *live;
    char name[256];
    OrrPilot *pilot;
    OrrVoyage voyage;
    double ticks_per_second;
    OrrPilotStatus status;
    OrrPilotStatus told;
    bool told_streaming;
    bool starting; /* its first turn is still to come */
    bool stepping;
    bool between; /* a site's runs */

    Thrift thrift;
    bool streaming;
    bool showing; /* rows come because they were asked for */
    OrrTime shown_at;
    double committed_at;

    double began;
    double gauged_at;
    OrrLoad load;
    double event_rate;

    Sampling samplings[MOST_CLIENTS];
    OrrTime sampled_at;

    Traffic *traffic; /* NULL without DIS */

    json_t *answers; /* of the query that is being asked */
    size_t omitted_answers;
} Watcher;

/* Sees to streaming, and commits what is new with the status. */
void watcher_publish(Watcher *watcher);

/* Requests (steering.c) */
void watcher_obey(Watcher *watcher, LiveRequest *request);
void watcher_take_answer(Watcher *watcher, const OrrEffect *effect);

/* DIS (traffic.c) */
void traffic_begin(Watcher *watcher);
void traffic_end(Watcher *watcher);
void traffic_look(Watcher *watcher);
void traffic_take_effect(Watcher *watcher, const OrrEffect *effect);
bool traffic_give(Watcher *watcher, const LiveRequest *request, OrrError *error);

/* The tables that describe a run (catalogue.c) */

typedef struct RunFacts {
    const char *name;
    const char *start;
    double until;
    double warmup;
    size_t variant;
    uint32_t replication;
    uint64_t runs;
} RunFacts;

typedef struct Outcome {
    const char *digest;
    const char *ending;
    const char *error;
    bool partial;
    bool failed;
    bool report;
} Outcome;

void put_run(OrrLive *live, const RunFacts *facts);
void put_status(OrrLive *live, const OrrPilotStatus *status, const char *state, bool streaming);
void put_outcome(OrrLive *live, const Outcome *outcome);
void put_model(OrrLive *live, const OrrModel *model);

/* `engine` and `workers` (gauges.c). */
void watcher_gauge(Watcher *watcher, double now);

/* `samples` (gauges.c). */
bool watcher_choose_samples(Watcher *watcher, uint64_t client, const json_t *names,
                            OrrError *error);
void watcher_sample(Watcher *watcher);

/* The next run may have other metrics. */
void watcher_forget_samples(Watcher *watcher);

#endif
