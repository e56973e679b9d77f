/* The source's side of the server. Only it changes which board is the present one. */

#include "base/clock.h"
#include "base/file.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "live/rows.h"
#include "live/server.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { LARGEST_REPORT = 256 << 20, REST_NANOSECONDS = 10000000 };

void live_announce(OrrLive *live) {
    if (live->options.on_ready) live->options.on_ready(live->options.user, live);
}

OrrLive *live_start(const OrrLiveOptions *options, const char *kind, const char *name,
                    OrrError *error) {
    OrrLive *live = live_listen(options, kind, name, error);
    if (live) live_announce(live);
    return live;
}

bool live_goes_on(const OrrLive *live) {
    return live->options.goes_on && live->options.goes_on(live->options.user);
}

void live_take_requests_for(OrrLive *live, OrrPilot *pilot) {
    pthread_mutex_lock(&live->lock);
    live->audience.refusal = NULL;
    live->pilot = pilot;
    pthread_mutex_unlock(&live->lock);
}

void live_refuse_all(OrrLive *live, const char *reason) {
    pthread_mutex_lock(&live->lock);
    audience_refuse_all(&live->audience, reason);
    live->pilot = NULL;
    live_unlock_and_ring(live);
}

void live_linger(OrrLive *live) {
    if (!live->audience.refusal)
        live_refuse_all(live, "this is a recording; it can only be watched");
    while (live_goes_on(live)) nanosleep(&(struct timespec){.tv_nsec = REST_NANOSECONDS}, NULL);
}

void live_keep_all(OrrLive *live) { live->audience.board->keeps_all = true; }

bool live_begin_anew(OrrLive *live, const char *kind, const char *name) {
    Board *board = board_create(kind, name);
    if (!board) return false;
    rows_forget_tables(live);
    pthread_mutex_lock(&live->lock);
    live->earlier = live->audience.board;
    live->audience.board = board;
    pthread_mutex_unlock(&live->lock);
    return true;
}

bool live_serve_report(OrrLive *live, const char *folder) {
    char path[PATH_MAX];
    size_t size = 0;
    if (live->report) return true;
    if (!folder || snprintf(path, sizeof path, "%s/report.html", folder) >= PATH_MAX) return false;
    char *report = file_read_up_to(path, LARGEST_REPORT, &size);
    pthread_mutex_lock(&live->lock);
    live->report = report;
    live->report_size = size;
    pthread_mutex_unlock(&live->lock);
    return report;
}

/* Tables */

LiveTable *live_table(OrrLive *live, const LiveTableSpec *spec) {
    return board_table(live->audience.board, spec);
}

LiveTable *live_list(OrrLive *live, const char *name, const char *const *columns,
                     const char *const *key) {
    LiveTable *table = live_table(live, &(LiveTableSpec){name, columns, key});
    if (table) table->packed = true;
    live_clear(live, table);
    return table;
}

void live_put(OrrLive *live, LiveTable *table, const LiveCell *cells) {
    board_change(live->audience.board, table, CHANGE_PUT, cells);
}

void live_remove(OrrLive *live, LiveTable *table, const LiveCell *key) {
    board_change(live->audience.board, table, CHANGE_REMOVE, key);
}

void live_clear(OrrLive *live, LiveTable *table) {
    board_change(live->audience.board, table, CHANGE_CLEAR, NULL);
}

void live_commit(OrrLive *live, double time) {
    pthread_mutex_lock(&live->lock);
    board_apply(live->audience.board);
    if (isfinite(time)) live->audience.board->time = time;
    live_unlock_and_ring(live);
}

uint64_t live_begin_restating(OrrLive *live) {
    live->audience.board->restating = true;
    return live->audience.board->made;
}

void live_end_restating(OrrLive *live) { live->audience.board->restating = false; }

void live_sweep(OrrLive *live, LiveTable *table, uint64_t mark) {
    pthread_mutex_lock(&live->lock);
    board_sweep(live->audience.board, table, mark);
    pthread_mutex_unlock(&live->lock);
}

bool live_is_wanted(OrrLive *live, const char *name) {
    pthread_mutex_lock(&live->lock);
    bool wanted = board_is_wanted(live->audience.board, name);
    pthread_mutex_unlock(&live->lock);
    return wanted;
}

/* Requests */

LiveRequest *live_take_request(OrrLive *live, double seconds) {
    pthread_mutex_lock(&live->lock);
    if (!live->audience.first && seconds > 0) {
        struct timespec deadline = wall_deadline_in(seconds);
        pthread_cond_clockwait(&live->asked, &live->lock, CLOCK_MONOTONIC, &deadline);
    }
    LiveRequest *request = audience_take_request(&live->audience);
    pthread_mutex_unlock(&live->lock);
    return request;
}

static void answer(OrrLive *live, LiveRequest *request, const json_t *members, const char *error) {
    pthread_mutex_lock(&live->lock);
    audience_answer(&live->audience, request, members, error);
    live_unlock_and_ring(live);
}

void live_reply(OrrLive *live, LiveRequest *request, json_t *members) {
    answer(live, request, members, NULL);
    json_decref(members);
}

void live_refuse(OrrLive *live, LiveRequest *request, const OrrError *error) {
    answer(live, request, NULL, error->message);
}

void live_refuse_type(OrrLive *live, LiveRequest *request, const char *const *types) {
    Suggestion suggestion = {.wanted = request->type};
    suggestion_offer(&suggestion, "subscribe");
    suggestion_offer(&suggestion, "credit");
    for (; types && *types; types++) suggestion_offer(&suggestion, *types);
    OrrError error;
    orr_error_set(&error, ORR_ERROR_INPUT, (OrrPlace){0}, "there is no request %s here; %s",
                  phrase_quote(request->type).text, suggestion_text(&suggestion));
    live_refuse(live, request, &error);
}

bool live_is_connected(OrrLive *live, uint64_t client) {
    pthread_mutex_lock(&live->lock);
    bool connected = client && audience_find(&live->audience, client);
    pthread_mutex_unlock(&live->lock);
    return connected;
}
