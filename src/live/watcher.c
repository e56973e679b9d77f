#include "live/watcher.h"

#include "base/clock.h"
#include "base/fail.h"
#include "live/result.h"
#include "live/rows.h"
#include "results/words.h"
#include "study/steering.h"

#include <math.h>
#include <stdlib.h>

/* The start of a larger model is not streamed: its components are asked when somebody looks. */
enum { MOST_COMPONENTS_AT_START = 10000, OUTPUT_LINES = 1000 };

/* In seconds of wall time. */
static const double commit_interval = 1.0 / 40;
static const double picture_interval = 0.1;
static const double sample_interval = 0.05;
static const double gauge_interval = 0.25;
static const double tolerable_lag = 0.5;

static bool is_rare(const char *table) {
    return (*table == 'a' && strcmp(table, orr_answer_table.name) == 0) ||
           (*table == 'f' && strcmp(table, orr_finding_table.name) == 0);
}

static void put_line(const Watcher *watcher, const OrrEffect *effect) {
    LiveTableSpec spec = {"output", LIVE_NAMES("time", "component", "text"), .keep = OUTPUT_LINES};
    live_put(watcher->live, live_table(watcher->live, &spec),
             (LiveCell[]){LIVE_NUMBER((double)effect->time / watcher->ticks_per_second),
                          LIVE_TEXT(effect->source), LIVE_TEXT(effect->data)});
}

static void on_effect(void *state, const OrrEffect *effect) {
    Watcher *watcher = state;
    if (effect->kind == ORR_EFFECT_TEXT && thrift_takes_row(&watcher->thrift))
        put_line(watcher, effect);
    if (effect->kind == ORR_EFFECT_DATA) traffic_take_effect(watcher, effect);
    if (effect->kind != ORR_EFFECT_ROW) return;
    if (watcher->answers) {
        watcher_take_answer(watcher, effect);
    } else if (watcher->showing || ((watcher->streaming || is_rare(effect->channel)) &&
                                    thrift_takes_row(&watcher->thrift))) {
        rows_put_effect(watcher->live, effect, watcher->ticks_per_second);
    }
}

static void show(Watcher *watcher) {
    uint64_t mark = live_begin_restating(watcher->live);
    watcher->showing = true;
    orr_run_show(watcher->voyage.run);
    watcher->showing = false;
    live_end_restating(watcher->live);
    rows_sweep(watcher->live, mark);
    watcher->shown_at = watcher->status.time;
}

static Gait gait_of(const Watcher *watcher) {
    const OrrPilotStatus *status = &watcher->status;
    if (status->paused) return GAIT_HELD;
    bool keeps_pace =
        status->speed > 0 && status->lag < tolerable_lag + 2 * watcher->thrift.picture.cost;
    return keeps_pace || watcher->stepping || status->waiting ? GAIT_PACED : GAIT_FLAT_OUT;
}

/* Sees to streaming, and returns whether a picture is due. */
static bool look(Watcher *watcher, double now, bool subscribed) {
    Thrift *thrift = &watcher->thrift;
    thrift_advance(thrift, now, gait_of(watcher));
    traffic_look(watcher);
    if (now >= watcher->gauged_at + gauge_interval) watcher_gauge(watcher, now);
    if (watcher->status.paused || thrift_affords(thrift, &thrift->samples, sample_interval))
        watcher_sample(watcher);
    bool streamed = watcher->streaming;
    watcher->streaming = thrift_streams(thrift, streamed, subscribed, watcher->event_rate);
    orr_run_watch(watcher->voyage.run, watcher->streaming);
    if (watcher->streaming) return !streamed;
    return subscribed && watcher->shown_at != watcher->status.time &&
           thrift_affords(thrift, &thrift->picture, picture_interval);
}

static bool has_changed(const Watcher *watcher) {
    const OrrPilotStatus *now = &watcher->status;
    const OrrPilotStatus *told = &watcher->told;
    return now->time != told->time || now->paused != told->paused || now->speed != told->speed ||
           now->pause_asked != told->pause_asked || now->lag != told->lag ||
           now->pause_count != told->pause_count || now->replaying != told->replaying ||
           now->waiting != told->waiting || watcher->streaming != watcher->told_streaming;
}

static void commit(Watcher *watcher, const char *state, bool only_news) {
    if (!only_news || has_changed(watcher))
        put_status(watcher->live, &watcher->status, state, watcher->streaming);
    watcher->told = watcher->status;
    watcher->told_streaming = watcher->streaming;
    live_commit(watcher->live, watcher->status.seconds);
    watcher->committed_at = wall_seconds();
}

void watcher_publish(Watcher *watcher) {
    watcher->status = orr_pilot_status(watcher->pilot);
    if (watcher->between) {
        watcher->status.seconds = watcher->told.seconds;
        bool advanced = watcher->status.progress != watcher->told.progress &&
                        wall_seconds() >= watcher->committed_at + gauge_interval;
        if (advanced || has_changed(watcher)) commit(watcher, "between", false);
        return;
    }
    watcher->stepping &= !watcher->status.paused;
    bool shows = look(watcher, wall_seconds(), live_is_wanted(watcher->live, NULL));
    double began = shows ? thrift_effort() : 0;
    if (shows) show(watcher);
    commit(watcher, watcher->status.paused ? "paused" : "running", true);
    if (shows) thrift_spend(&watcher->thrift.picture, thrift_effort() - began, wall_seconds());
}

static void take_requests(Watcher *watcher) {
    for (int i = 0; i < MOST_OPEN_REQUESTS; i++) {
        LiveRequest *request = live_take_request(watcher->live, 0);
        if (!request) break;
        watcher->status = orr_pilot_status(watcher->pilot);
        watcher_obey(watcher, request);
    }
}

/* Before the first run, requests wait. */
static void on_between(void *state, OrrPilot *pilot) {
    Watcher *watcher = state;
    (void)pilot;
    if (!watcher->between) return;
    take_requests(watcher);
    watcher_publish(watcher);
}

static size_t count_components(const OrrModel *model) {
    size_t count = 0;
    for (size_t i = 0; i < orr_model_node_count(model); i++)
        count += orr_model_node(model, i)->members;
    return count;
}

static void on_begin(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    Watcher *watcher = state;
    const OrrModel *model = voyage->model;
    size_t components = count_components(model);
    bool is_new = !watcher->voyage.model || watcher->voyage.variant != voyage->variant;
    double per_second = orr_model_ticks_per_second(model);
    double now = wall_seconds();
    if (watcher->voyage.model) {
        take_requests(watcher); /* they are for the run before */
        watcher_forget_samples(watcher);
        rows_clear(watcher->live);
    } else {
        watcher->began = now;
    }
    watcher->pilot = pilot;
    watcher->voyage = *voyage;
    watcher->ticks_per_second = per_second;
    watcher->thrift = thrift_begin(now, (double)components);
    watcher->gauged_at = now;
    watcher->load = (OrrLoad){0};
    watcher->event_rate = INFINITY;
    watcher->shown_at = watcher->sampled_at = watcher->told.time = ORR_NEVER;
    watcher->streaming = watcher->between = false;
    watcher->starting = true;
    watcher->showing = components <= MOST_COMPONENTS_AT_START;
    orr_run_watch(voyage->run, watcher->showing);
    OrrTime until = orr_model_until(model);
    put_run(watcher->live, &(RunFacts){watcher->name, date_text(orr_model_epoch(model), 0).text,
                                       until == ORR_NEVER ? NAN : (double)until / per_second,
                                       (double)orr_model_warmup(model) / per_second,
                                       voyage->variant, voyage->replication, voyage->run_count});
    if (is_new) put_model(watcher->live, model);
    traffic_begin(watcher);
    live_commit(watcher->live, 0);
    live_take_requests_for(watcher->live, pilot);
}

static void on_turn(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    Watcher *watcher = state;
    (void)pilot;
    bool first = watcher->starting;
    if (first) {
        watcher->starting = watcher->showing = false;
        orr_run_watch(voyage->run, false);
    }
    if (first || watcher->thrift.rows < 0 ||
        wall_seconds() >= watcher->committed_at + commit_interval)
        watcher_publish(watcher);
    take_requests(watcher);
}

/* The last picture is worth its price only if somebody may get to see it. */
static void on_ending(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    Watcher *watcher = state;
    bool lingers = watcher->live->options.lingers;
    bool wanted = lingers || voyage->run_count > 1 || live_is_wanted(watcher->live, NULL);
    watcher->status = orr_pilot_status(pilot);
    thrift_advance(&watcher->thrift, wall_seconds(), gait_of(watcher));
    if (!wanted) return;
    bool missed = !watcher->streaming || watcher->thrift.rows < 0;
    if (missed && (lingers || watcher->streaming ||
                   thrift_affords(&watcher->thrift, &watcher->thrift.picture, 0)))
        show(watcher);
    watcher_sample(watcher);
    watcher_gauge(watcher, wall_seconds());
}

/* Even a site's last run may be made again, so only the study's end is final. */
static void on_end(void *state, OrrPilot *pilot, const OrrVoyage *voyage, const OrrResult *result) {
    Watcher *watcher = state;
    (void)voyage;
    if (result) watcher->status.seconds = fmax(0, (double)result->time / watcher->ticks_per_second);
    traffic_end(watcher);
    watcher->between = orr_pilot_steering(pilot)->every_run;
    commit(watcher, watcher->between ? "between" : "ended", false);
    if (!watcher->between) live_refuse_all(watcher->live, "the run has ended");
}

static void end_study(Watcher *watcher) {
    watcher->status.seconds = watcher->told.seconds;
    if (watcher->between) commit(watcher, "ended", false);
    watcher->between = false;
    live_refuse_all(watcher->live, "the run has ended");
}

static void on_close(void *state) {
    Watcher *watcher = state;

    /* A site that only serves is not told the result. */
    if (watcher->between) {
        const OrrError *failure = orr_pilot_failure(watcher->pilot);
        put_outcome(watcher->live, &(Outcome){.error = failure ? failure->message : NULL});
    }
    end_study(watcher);
    for (size_t i = 0; i < MOST_CLIENTS; i++) free(watcher->samplings[i].metrics.items);
    traffic_end(watcher);
    watcher->live->watcher = NULL;
    free(watcher);
}

OrrLive *orr_live_attach(OrrPilot *pilot, const char *name, const OrrLiveOptions *options,
                         OrrError *error) {
    OrrLive *live = live_listen(options, "run", name, error);
    if (!live) return NULL;
    Watcher *watcher = malloc(sizeof *watcher);
    if (watcher) *watcher = (Watcher){live};
    if (watcher) snprintf(watcher->name, sizeof watcher->name, "%s", name);
    OrrPeer peer = {watcher,
                    .begin = on_begin,
                    .effect = on_effect,
                    .turn = on_turn,
                    .ending = on_ending,
                    .end = on_end,
                    .between = on_between,
                    .close = on_close,
                    .is_viewer = true};
    if (!(watcher ? orr_pilot_add_peer(pilot, &peer, error) : fail_memory(error))) {
        orr_live_destroy(live);
        return NULL;
    }
    live->watcher = watcher;
    live_announce(live);
    return live;
}

bool orr_live_conclude(OrrLive *live, const OrrStudyResult *result, const char *folder,
                       OrrError *error) {
    const OrrCaseResult *base = result->cases;
    bool lingers = live->options.lingers && live_goes_on(live);
    put_outcome(live, &(Outcome){digest_text(result->digest).text, orr_ending_name(base->ending),
                                 base->error ? base->error->message : NULL, result->partial,
                                 result->failed, lingers && live_serve_report(live, folder)});
    if (live->watcher) end_study(live->watcher);
    live_commit(live, NAN);
    if (!lingers) return true;
    if (folder && !result_replace_run(live, folder, error)) return false;
    live_linger(live);
    return true;
}
