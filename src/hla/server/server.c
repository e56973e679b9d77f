/* The hub on an event loop, on a thread of its own. */
#include "base/array.h"
#include "base/clock.h"
#include "base/fail.h"
#include "base/region.h"
#include "hla/server/hub.h"
#include "hla/session/frame.h"
#include "net/listener.h"
#include "net/thread.h"

#include <stdlib.h>

/* Seconds that federates get to read why the RTI stops. */
static const double farewell_limit = 0.5;

struct OrrRti {
    uv_loop_t loop;
    uv_timer_t ticker;
    uv_async_t stopper;
    pthread_t thread;
    double stop_by; /* 0 until it is stopping */
    Hub *hub;
    ARRAY(NetListener *) listeners;
    Region texts;
};

static void close_all(OrrRti *rti) {
    hub_destroy(rti->hub);
    for (size_t i = 0; i < rti->listeners.count; i++) net_listener_close(rti->listeners.items[i]);
    uv_close((uv_handle_t *)&rti->ticker, NULL);
    uv_close((uv_handle_t *)&rti->stopper, NULL);
}

static void on_tick(uv_timer_t *ticker) {
    OrrRti *rti = ticker->data;
    if (rti->stop_by != 0 && (!hub_has_unsent(rti->hub) || wall_seconds() > rti->stop_by)) {
        close_all(rti);
        return;
    }
    uv_timer_start(ticker, on_tick, 1 + (uint64_t)(hub_tick(rti->hub) * 1000), 0);
}

static void on_stop(uv_async_t *stopper) {
    OrrRti *rti = stopper->data;
    rti->stop_by = wall_seconds() + farewell_limit;
    hub_evict_all(rti->hub, "the RTI has stopped");
    on_tick(&rti->ticker);
}

static void *serve(void *loop) {
    uv_run(loop, UV_RUN_DEFAULT);
    return NULL;
}

static void free_all(OrrRti *rti) {
    for (size_t i = 0; i < rti->listeners.count; i++) net_listener_free(rti->listeners.items[i]);
    uv_loop_close(&rti->loop);
    free(rti->listeners.items);
    region_free(&rti->texts);
    free(rti);
}

static bool add_listeners(OrrRti *rti, const OrrRtiOptions *options, OrrError *error) {
    static const int ports[] = {PORT_OF_TCP, PORT_OF_TLS, PORT_OF_WS, PORT_OF_WSS};
    NetListening listening = {
        .certificate = options->certificate, .key = options->key, .handler = hub_handler(rti->hub)};
    if (!options->password && !options->open_to_anyone)
        listening.only_loopback =
            "give it a password (--password-file), or allow that (--open-to-anyone)";
    for (const char *next = options->listen ? options->listen : "127.0.0.1";; next++) {
        next += strspn(next, " ");
        size_t length = strcspn(next, ",");
        if (!net_address_read(next, length, &listening.address, error)) return false;
        if (listening.address.port == NET_NO_PORT)
            listening.address.port = ports[listening.address.scheme];
        if (!ARRAY_RESERVE(&rti->listeners, 1)) return fail_memory(error);
        NetListener *listener = net_listen(&rti->loop, &listening, error);
        if (!listener) return false;
        rti->listeners.items[rti->listeners.count++] = listener;
        next += length;
        if (!*next) return true;
    }
}

static bool keep_text(OrrRti *rti, const char **text) {
    return !*text || (*text = region_format(&rti->texts, "%s", *text));
}

static bool start_thread(OrrRti *rti, OrrError *error) {
    int fault = net_start_thread(&rti->thread, serve, &rti->loop);
    return !fault || orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                                   "cannot start the RTI's thread: %s", strerror(fault));
}

static bool start(OrrRti *rti, OrrRtiOptions options, OrrError *error) {
    if (options.password && !*options.password)
        return FAIL_INPUT(error, (OrrPlace){0}, "the password is empty; give one, or leave it out");
    if (keep_text(rti, &options.password) && keep_text(rti, &options.save_folder))
        rti->hub = hub_create(&options, wall_seconds);
    if (!rti->hub) return fail_memory(error);
    uv_timer_start(&rti->ticker, on_tick, 0, 0);
    return add_listeners(rti, &options, error) && start_thread(rti, error);
}

static OrrRti *create(OrrError *error) {
    OrrRti *rti = calloc(1, sizeof *rti);
    int fault = rti ? uv_loop_init(&rti->loop) : UV_ENOMEM;
    if (fault) {
        orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "cannot start the RTI: %s",
                      uv_strerror(fault));
        free(rti);
        return NULL;
    }
    uv_timer_init(&rti->loop, &rti->ticker);
    uv_async_init(&rti->loop, &rti->stopper, on_stop);
    rti->ticker.data = rti;
    rti->stopper.data = rti;
    return rti;
}

OrrRti *orr_rti_start(const OrrRtiOptions *options, OrrError *error) {
    OrrRti *rti = create(error);
    if (!rti || start(rti, options ? *options : (OrrRtiOptions){0}, error)) return rti;
    close_all(rti);
    serve(&rti->loop);
    free_all(rti);
    return NULL;
}

const char *orr_rti_address(const OrrRti *rti, size_t index) {
    return index < rti->listeners.count ? net_listener_address(rti->listeners.items[index]) : NULL;
}

void orr_rti_stop(OrrRti *rti) {
    if (!rti) return;
    uv_async_send(&rti->stopper);
    pthread_join(rti->thread, NULL);
    free_all(rti);
}
