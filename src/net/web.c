#include "net/web.h"

#include "base/array.h"
#include "base/fail.h"

#include <libwebsockets.h>
#include <signal.h>

enum { MOST_STRANGERS = 64, MOST_SITE_CONNECTIONS = 256 };

/* A browser sends the cookies of every server on the host, which soon pass the default of 4 KiB. */
enum { MOST_HEADER_BYTES = 32 << 10 };

struct NetWeb {
    struct lws_context *context; /* libwebsockets clears it when it is gone */
    struct lws_vhost *host;
    const NetHandler *handler;
    const NetSite *site;
    struct lws *strangers[MOST_STRANGERS]; /* a site's latest connections that are no streams */
    size_t adopted;
    void *loop;
    ARRAY(uint8_t) message; /* after the room that libwebsockets wants for its header */
};

/* libwebsockets allocates one, zeroed, for each connection. */
typedef struct WebStream {
    NetStream stream;
    NetWeb *web;
    struct lws *connection;
    bool may_write; /* only within the callback that allows it */
    bool finishing;
    enum lws_close_status refusal;
    NetDownload download;
    ARRAY(uint8_t) text; /* of a message that is not yet whole */
} WebStream;

static void close_later(WebStream *socket) {
    lws_set_timeout(socket->connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

static size_t write_message(NetStream *stream, const uint8_t *bytes, size_t size) {
    WebStream *socket = (WebStream *)stream;
    if (!socket->may_write || lws_partial_buffered(socket->connection)) {
        lws_callback_on_writable(socket->connection);
        return 0;
    }
    NetWeb *web = socket->web;
    if (ARRAY_RESERVE(&web->message, LWS_PRE + size)) {
        uint8_t *payload = memcpy(web->message.items + LWS_PRE, bytes, size);
        enum lws_write_protocol kind = web->site ? LWS_WRITE_TEXT : LWS_WRITE_BINARY;
        if (lws_write(socket->connection, payload, size, kind) >= 0) return size;
    }
    socket->may_write = false;
    close_later(socket);
    return 0;
}

void net_web_want_writing(NetStream *stream) {
    lws_callback_on_writable(((WebStream *)stream)->connection);
}

static void pause_stream(NetStream *stream, bool paused) {
    lws_rx_flow_control(((WebStream *)stream)->connection, !paused);
}

static void finish_stream(NetStream *stream) {
    WebStream *socket = (WebStream *)stream;
    socket->finishing = true;
    lws_callback_on_writable(socket->connection);
}

static void close_stream(NetStream *stream) {
    stream->owner = NULL;
    close_later((WebStream *)stream);
}

static bool open_stream(NetWeb *web, WebStream *socket, struct lws *connection) {
    static const NetTransport transport = {write_message, pause_stream, finish_stream, close_stream,
                                           .in_messages = true};
    *socket = (WebStream){{&transport, web->handler}, web, connection};
    char peer[64] = "";
    lws_get_peer_simple(connection, peer, sizeof peer);
    socket->stream.owner = web->handler->opened(web->handler->user, &socket->stream, peer);
    return socket->stream.owner;
}

static bool offer_writing(WebStream *socket) {
    if (!socket->stream.owner) return false;
    if (socket->finishing) {
        /* On libuv, a close by the callback's result would skip the closing handshake. */
        lws_close_reason(socket->connection,
                         socket->refusal ? socket->refusal : LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        lws_set_timeout(socket->connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
        return true;
    }
    socket->may_write = true;
    socket->stream.handler->writable(socket->stream.owner);
    socket->may_write = false;
    return true;
}

static void receive_text(WebStream *socket, const uint8_t *bytes, size_t size) {
    if (socket->finishing) return;
    if (lws_frame_is_binary(socket->connection)) {
        socket->refusal = LWS_CLOSE_STATUS_UNACCEPTABLE_OPCODE;
    } else if (socket->text.count + size > socket->web->site->longest_message ||
               !ARRAY_APPEND(&socket->text, bytes, size)) {
        socket->refusal = LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE;
    }
    if (socket->refusal) {
        finish_stream(&socket->stream);
        return;
    }
    if (!lws_is_final_fragment(socket->connection)) return;
    socket->stream.handler->received(socket->stream.owner, socket->text.items, socket->text.count);
    socket->text.count = 0;
}

static void receive(WebStream *socket, const uint8_t *bytes, size_t size) {
    if (!socket->stream.owner) return;
    if (socket->web->site) {
        receive_text(socket, bytes, size);
    } else if (size && lws_frame_is_binary(socket->connection)) {
        socket->stream.handler->received(socket->stream.owner, bytes, size);
    }
}

static void forget_stranger(NetWeb *web, const struct lws *connection) {
    for (size_t i = 0; i < MOST_STRANGERS; i++) {
        if (web->strangers[i] == connection) web->strangers[i] = NULL;
    }
}

static int on_site_event(NetWeb *web, struct lws *connection, enum lws_callback_reasons reason,
                         WebStream *socket, const char *text) {
    switch (reason) {
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return net_site_admit(web->site, connection, text);
    case LWS_CALLBACK_HTTP:
        return net_site_begin(web->site, connection, &socket->download);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return socket ? net_site_continue(connection, &socket->download) : -1;
    case LWS_CALLBACK_WSI_DESTROY:
        forget_stranger(web, connection);
        return 0;
    default:
        return 0;
    }
}

/* Anything but 0 closes the connection. */
static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user,
                    void *bytes, size_t size) {
    WebStream *socket = user;
    NetWeb *web = lws_context_user(lws_get_context(connection));
    switch (reason) {
    case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION:
        return !web->site && lws_hdr_total_length(connection, WSI_TOKEN_ORIGIN) > 0;
    case LWS_CALLBACK_ESTABLISHED:
        forget_stranger(web, connection);
        return open_stream(web, socket, connection) ? 0 : -1;
    case LWS_CALLBACK_RECEIVE:
        receive(socket, bytes, size);
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return offer_writing(socket) ? 0 : -1;
    case LWS_CALLBACK_CLOSED:
        if (!socket) return 0;
        free(socket->text.items);
        socket->text.items = NULL;
        if (socket->stream.owner)
            socket->stream.handler->closed(socket->stream.owner, "the connection was closed");
        return 0;
    default:
        if (web->site) return on_site_event(web, connection, reason, socket, bytes);
        return lws_callback_http_dummy(connection, reason, user, bytes, size);
    }
}

NetWeb *net_web_create(uv_loop_t *loop, const NetHandler *handler, const NetSite *site,
                       const char *certificate, const char *key, OrrError *error) {
    static const struct lws_protocols protocols[] = {
        {"binary", on_event, sizeof(WebStream), .rx_buffer_size = 64 << 10}, {0}};
    /* The owner watches for silence, and knows when it has paused a peer. */
    static const lws_retry_bo_t never_idle = {0};
    static const lws_retry_bo_t drop_the_vanished = {.secs_since_valid_ping = 60,
                                                     .secs_since_valid_hangup = 300};
    NetWeb *web = calloc(1, sizeof *web);
    if (!web) {
        fail_memory(error);
        return NULL;
    }
    *web = (NetWeb){.handler = handler, .site = site, .loop = loop};
    struct lws_context_creation_info settings = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN |
                   (certificate ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
        .ssl_cert_filepath = certificate,
        .ssl_private_key_filepath = key,
        .alpn = "http/1.1",
        .retry_and_idle_policy = site ? &drop_the_vanished : &never_idle,
        .max_http_header_data = MOST_HEADER_BYTES,
        .fd_limit_per_thread = site ? MOST_SITE_CONNECTIONS : 0,
        .foreign_loops = &web->loop,
        .pcontext = &web->context,
        .gid = -1,
        .uid = -1,
        .user = web};
    lws_set_log_level(0, NULL);
    /* libwebsockets has the whole process ignore SIGPIPE. A site's program has its own use for it,
     * and the loop's thread takes no signals. */
    struct sigaction on_broken_pipe;
    sigaction(SIGPIPE, NULL, &on_broken_pipe);
    web->context = lws_create_context(&settings);
    if (site) sigaction(SIGPIPE, &on_broken_pipe, NULL);
    web->host = web->context ? lws_create_vhost(web->context, &settings) : NULL;
    if (web->host) return web;
    orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                  "cannot start libwebsockets; is its plug-in for libuv installed?");
    net_web_close(web);
    uv_run(loop, UV_RUN_NOWAIT);
    net_web_free(web);
    return NULL;
}

/* The oldest stranger makes way, so that connections that say nothing lock nobody out. */
void net_web_adopt(NetWeb *web, int descriptor) {
    struct lws **place = &web->strangers[web->adopted++ % MOST_STRANGERS];
    if (*place) lws_set_timeout(*place, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
    struct lws *connection = lws_adopt_socket_vhost(web->host, descriptor);
    if (web->site) *place = connection;
}

void net_web_close(NetWeb *web) {
    if (web && web->context) lws_context_destroy(web->context);
}

void net_web_free(NetWeb *web) {
    if (!web) return;
    net_web_close(web);
    free(web->message.items);
    free(web);
}
