/* The live server: the audience on its sockets, and the pages. */
#ifndef LIVE_SERVER_H
#define LIVE_SERVER_H

#include "live/access.h"
#include "live/audience.h"
#include "net/listener.h"

#include <pthread.h>

struct OrrLive {
    OrrLiveOptions options;
    char address[sizeof(Access) + 32];
    Access access;
    struct Watcher *watcher; /* of a run, until its pilot is gone */
    Map row_tables;          /* rows.c's */
    Board *earlier;          /* of the run, once its results are served */

    /* The lock guards these, and what the audience's board shares with its readers. */
    pthread_mutex_t lock;
    pthread_cond_t asked;
    Audience audience;
    OrrPilot *pilot; /* to wake for a request */
    char *report;
    size_t report_size;
    bool stopping;

    /* The server's thread. */
    pthread_t thread;
    bool serving;
    uv_loop_t loop;
    uv_async_t bell;
    uv_timer_t farewell;
    int parting_turns;
    int silent_turns;
    NetHandler handler;
    NetSite site;
    NetListener *listener;
    Draft message;
};

/* Unlocks, and has the server send what is new. */
void live_unlock_and_ring(OrrLive *live);

/* The rest is for this folder's own sources (source.c). */

/* live_start in two steps. Nobody knows the address before the second. */
OrrLive *live_listen(const OrrLiveOptions *options, const char *kind, const char *name,
                     OrrError *error);
void live_announce(OrrLive *live);

/* Between these, a row that only repeats its key's is not sent again. */
uint64_t live_begin_restating(OrrLive *live);
void live_end_restating(OrrLive *live);

/* Removes the keys that have not been put since live_begin_restating gave that mark. */
void live_sweep(OrrLive *live, LiveTable *table, uint64_t mark);

/* A request wakes the pilot until all are refused. */
void live_take_requests_for(OrrLive *live, OrrPilot *pilot);
void live_refuse_all(OrrLive *live, const char *reason);

/* The tables start empty for the clients that come from now on. Only once. */
bool live_begin_anew(OrrLive *live, const char *kind, const char *name);

/* Serves the report.html in that folder, if there is one. */
bool live_serve_report(OrrLive *live, const char *folder);

#endif
