/* The view of a federation, on a thread of its own. */
#include "base/fail.h"

#include <orrery/live.h>

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct OrrView {
    OrrHlaOptions connection;
    const char *federation;
    OrrLiveOptions options;
    pthread_t thread;
    sem_t settled; /* the page is ready, or has failed */
    bool ready;
    atomic_bool closing;
    OrrError failure;
};

static void on_ready(void *user, const OrrLive *live) {
    OrrView *view = user;
    if (view->options.on_ready) view->options.on_ready(view->options.user, live);
    view->ready = true;
    sem_post(&view->settled);
}

static bool goes_on(void *user) { return !((OrrView *)user)->closing; }

static void *serve(void *argument) {
    OrrView *view = argument;
    OrrLiveOptions own = view->options;
    own.user = view;
    own.on_ready = on_ready;
    own.goes_on = goes_on;
    OrrError error;
    if (!orr_view_federation(&view->connection, view->federation, &own, &error) && !view->ready)
        view->failure = error;
    sem_post(&view->settled);
    return NULL;
}

OrrView *orr_view_start(const OrrHlaOptions *connection, const char *federation,
                        const OrrLiveOptions *options, OrrError *error) {
    OrrView *view = calloc(1, sizeof *view);
    if (!view) {
        fail_memory(error);
        return NULL;
    }
    *view = (OrrView){*connection, federation, *options};
    sem_init(&view->settled, 0, 0);
    int fault = pthread_create(&view->thread, NULL, serve, view);
    if (fault) {
        orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "cannot start a thread: %s",
                      strerror(fault));
        free(view);
        return NULL;
    }
    while (sem_wait(&view->settled) != 0) continue;
    if (view->failure.kind == ORR_ERROR_NONE) return view;
    *error = view->failure;
    orr_view_stop(view);
    return NULL;
}

void orr_view_stop(OrrView *view) {
    if (!view) return;
    view->closing = true;
    pthread_join(view->thread, NULL);
    sem_destroy(&view->settled);
    free(view);
}
