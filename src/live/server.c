#include "live/server.h"

#include "base/fail.h"
#include "base/hex.h"
#include "live/rows.h"
#include "net/thread.h"
#include "net/web.h"
#include "results/report.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

/* At the end: how long clients get in all, and how long if none takes anything. These are turns of
 * a timer, each a millisecond or more, so time in which this thread could not run does not count.
 */
enum { LONGEST_FAREWELL = 1000, LONGEST_SILENCE = 50 };

/* Each page narrows this down to its own script and style. */
#define HEADERS(type, policy)                                                                      \
    "Content-Type: " type "; charset=utf-8\r\n"                                                    \
    "Content-Security-Policy: default-src 'none'; " policy "base-uri 'none'; "                     \
    "form-action 'none'; frame-ancestors 'none'\r\n"                                               \
    "Cache-Control: no-store\r\nReferrer-Policy: no-referrer\r\n"                                  \
    "X-Content-Type-Options: nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\n"
#define INLINE_PARTS "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "

/* Pages */

static NetPage refusal(int status, const char *text) {
    return (NetPage){status, text, strlen(text), HEADERS("text/plain", "")};
}

static NetPage find_page(const OrrLive *live, const char *name, bool upgrade) {
    if (upgrade && strcmp(name, "feed") == 0) {
        return live->audience.count < MOST_CLIENTS
                   ? (NetPage){NET_SWITCHING}
                   : refusal(NET_UNAVAILABLE, "The feed has no room for another client.\n");
    }
    if (!upgrade && !*name) {
        return (NetPage){NET_FOUND, live_page, strlen(live_page),
                         HEADERS("text/html", INLINE_PARTS "connect-src 'self'; ")};
    }
    if (!upgrade && live->report && strcmp(name, "report") == 0) {
        return (NetPage){NET_FOUND, live->report, live->report_size,
                         HEADERS("text/html", INLINE_PARTS)};
    }
    return refusal(NET_NOT_FOUND, "There is no such page.\n");
}

static NetPage serve(void *user, const NetVisit *visit) {
    OrrLive *live = user;
    const char *reason = NULL;
    const char *name = access_check(&live->access, visit, &reason);
    if (!name) return refusal(NET_FORBIDDEN, reason);
    pthread_mutex_lock(&live->lock);
    NetPage page = find_page(live, name, visit->upgrade);
    pthread_mutex_unlock(&live->lock);
    return page;
}

/* Streams. Only this thread admits and dismisses clients. */

static OrrLive *live_of(const Viewer *viewer) {
    return ((const NetStream *)viewer->stream)->handler->user;
}

static void *on_opened(void *user, NetStream *stream, const char *peer) {
    OrrLive *live = user;
    (void)peer;
    pthread_mutex_lock(&live->lock);
    Viewer *viewer = audience_admit(&live->audience, stream);
    pthread_mutex_unlock(&live->lock);
    if (viewer) net_web_want_writing(stream);
    return viewer;
}

static void on_closed(void *owner, const char *reason) {
    OrrLive *live = live_of(owner);
    (void)reason;
    pthread_mutex_lock(&live->lock);
    audience_dismiss(owner);
    pthread_mutex_unlock(&live->lock);
}

static void cut_off(Viewer *viewer) {
    NetStream *stream = viewer->stream;
    on_closed(viewer, NULL);
    stream->transport->close(stream);
}

static void on_received(void *owner, const uint8_t *bytes, size_t size) {
    Viewer *viewer = owner;
    OrrLive *live = live_of(viewer);
    NetStream *stream = viewer->stream;
    pthread_mutex_lock(&live->lock);
    viewer_hear(viewer, (const char *)bytes, size);
    bool full = viewer->open_requests >= MOST_OPEN_REQUESTS;
    if (live->pilot) orr_pilot_wake(live->pilot);
    pthread_cond_signal(&live->asked);
    pthread_mutex_unlock(&live->lock);
    if (full) stream->transport->pause(stream, true);
    net_web_want_writing(stream);
}

static void on_writable(void *owner) {
    Viewer *viewer = owner;
    OrrLive *live = live_of(viewer);
    NetStream *stream = viewer->stream;
    Draft *message = &live->message;
    pthread_mutex_lock(&live->lock);
    bool was_full = viewer->open_requests >= MOST_OPEN_REQUESTS;
    bool tells = viewer_write(viewer, message);
    bool has_room = viewer->open_requests < MOST_OPEN_REQUESTS;
    bool more = viewer_has_news(viewer);
    pthread_mutex_unlock(&live->lock);
    live->silent_turns = 0;
    if (tells &&
        (message->failed || !stream->transport->write(stream, (uint8_t *)message->bytes.items,
                                                      message->bytes.count))) {
        cut_off(viewer);
        return;
    }
    if (was_full && has_room) stream->transport->pause(stream, false);
    if (more) {
        net_web_want_writing(stream);
    } else if (live->audience.parting) {
        stream->transport->finish(stream);
    }
}

/* The loop */

static void close_all(OrrLive *live) {
    for (size_t i = 0; i < MOST_CLIENTS; i++) {
        if (live->audience.viewers[i].number) cut_off(&live->audience.viewers[i]);
    }
    if (live->listener) net_listener_close(live->listener);
    uv_close((uv_handle_t *)&live->bell, NULL);
    uv_close((uv_handle_t *)&live->farewell, NULL);
}

static void on_farewell(uv_timer_t *timer) {
    OrrLive *live = timer->data;
    if (live->audience.count == 0 || ++live->parting_turns > LONGEST_FAREWELL ||
        ++live->silent_turns > LONGEST_SILENCE)
        close_all(live);
}

static void on_bell(uv_async_t *bell) {
    OrrLive *live = bell->data;
    pthread_mutex_lock(&live->lock);
    if (live->stopping && !live->audience.parting) {
        live->audience.parting = true;
        uv_timer_start(&live->farewell, on_farewell, 0, 1);
    }
    for (Viewer *viewer = live->audience.viewers; viewer < live->audience.viewers + MOST_CLIENTS;
         viewer++) {
        if (viewer->number && (live->stopping || viewer_has_news(viewer)))
            net_web_want_writing(viewer->stream);
    }
    pthread_mutex_unlock(&live->lock);
}

/* It rings within the lock, so that the loop cannot have closed the bell in between. */
void live_unlock_and_ring(OrrLive *live) {
    if (live->audience.count > 0 || live->stopping) uv_async_send(&live->bell);
    pthread_mutex_unlock(&live->lock);
}

static void *run_loop(void *loop) {
    uv_run(loop, UV_RUN_DEFAULT);
    return NULL;
}

/* Starting and ending */

static bool fail_start(int fault, OrrError *error) {
    orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "cannot start the live server: %s",
                  strerror(fault));
    return false;
}

static bool make_token(Access *access, OrrError *error) {
    unsigned char bytes[TOKEN_LENGTH / 2];
    if (getentropy(bytes, sizeof bytes) != 0) return fail_start(errno, error);
    hex_write(access->token, bytes, sizeof bytes);
    return true;
}

static void name_address(OrrLive *live, const char *host) {
    Access *access = &live->access;
    snprintf(access->host, sizeof access->host, "%s", host);
    if (orr_live_is_exposed(live) && gethostname(access->machine, sizeof access->machine - 1) != 0)
        strcpy(access->machine, "localhost");
    if (!host[strspn(host, "0.:")]) host = access->machine;
    bool bracketed = strchr(host, ':');
    snprintf(live->address, sizeof live->address, "http://%s%s%s:%d/%s/", bracketed ? "[" : "",
             host, bracketed ? "]" : "", net_listener_port(live->listener), access->token);
}

static bool begin_serving(OrrLive *live, OrrError *error) {
    const char *given = live->options.listen ? live->options.listen : "127.0.0.1";
    NetListening listening = {.handler = &live->handler, .site = &live->site};
    if (strstr(given, "://")) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "the address to listen on takes no scheme; write it as HOST:PORT");
    }
    if (!net_address_read(given, strlen(given), &listening.address, error)) return false;
    listening.address.scheme = NET_WS;
    if (listening.address.port == NET_NO_PORT) listening.address.port = 0;
    const char *origin = live->options.origin;
    if (origin && !access_allow_origin(&live->access, origin, error)) return false;
    if (!make_token(&live->access, error)) return false;
    live->listener = net_listen(&live->loop, &listening, error);
    if (!live->listener) return false;
    name_address(live, listening.address.host);
    int fault = net_start_thread(&live->thread, run_loop, &live->loop);
    live->serving = !fault;
    return !fault || fail_start(fault, error);
}

OrrLive *live_listen(const OrrLiveOptions *options, const char *kind, const char *name,
                     OrrError *error) {
    OrrLive *live = malloc(sizeof *live);
    if (live) {
        *live = (OrrLive){.options = options ? *options : (OrrLiveOptions){0},
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .asked = PTHREAD_COND_INITIALIZER,
                          .handler = {on_opened, on_received, on_writable, on_closed, live},
                          .site = {serve, live, LONGEST_REQUEST}};
    }
    int fault = live ? -uv_loop_init(&live->loop) : ENOMEM;
    if (fault) {
        free(live);
        fail_start(fault, error);
        return NULL;
    }
    uv_async_init(&live->loop, &live->bell, on_bell);
    uv_timer_init(&live->loop, &live->farewell);
    live->bell.data = live->farewell.data = live;
    live->audience.board = board_create(kind, name);
    if (live->audience.board ? begin_serving(live, error) : fail_memory(error)) return live;
    orr_live_destroy(live);
    return NULL;
}

const char *orr_live_address(const OrrLive *live) { return live->address; }

bool orr_live_is_exposed(const OrrLive *live) { return !net_listener_is_loopback(live->listener); }

void orr_live_destroy(OrrLive *live) {
    if (!live) return;
    if (live->serving) {
        pthread_mutex_lock(&live->lock);
        audience_refuse_all(&live->audience, "the server is stopping");
        live->stopping = true;
        live_unlock_and_ring(live);
        pthread_join(live->thread, NULL);
    } else {
        close_all(live);
        run_loop(&live->loop);
    }
    if (live->listener) net_listener_free(live->listener);
    uv_loop_close(&live->loop);
    audience_free(&live->audience);
    rows_forget_tables(live);
    board_destroy(live->audience.board);
    board_destroy(live->earlier);
    free(live->report);
    free(live->message.bytes.items);
    free(live);
}
