#include "net/listener.h"

#include "base/fail.h"
#include "net/tcp.h"
#include "net/web.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { REST_MILLISECONDS = 100 };

struct NetListener {
    int descriptor;
    uv_poll_t poll;
    uv_timer_t rest;
    const NetHandler *handler;
    NetTls *tls;
    NetWeb *web;
    NetAddressText address;
    int port;
    bool loopback;
};

static void on_connection(uv_poll_t *poll, int status, int events);

static void accept_again(uv_timer_t *rest) {
    NetListener *listener = rest->data;
    uv_poll_start(&listener->poll, UV_READABLE, on_connection);
}

static void on_connection(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    NetListener *listener = poll->data;
    struct sockaddr_storage endpoint;
    socklen_t size = sizeof endpoint;
    int descriptor = accept4(listener->descriptor, (struct sockaddr *)&endpoint, &size,
                             SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (descriptor < 0) {
        if (errno == EAGAIN || errno == ECONNABORTED) return;
        /* Out of descriptors, the loop would spin until one is free. */
        uv_poll_stop(poll);
        uv_timer_start(&listener->rest, accept_again, REST_MILLISECONDS, 0);
    } else if (listener->web) {
        net_send_at_once(descriptor);
        net_web_adopt(listener->web, descriptor);
    } else {
        NetAddress peer = {0};
        net_address_take(&peer, (struct sockaddr *)&endpoint, size);
        net_tcp_adopt(poll->loop, descriptor, listener->tls, listener->handler, peer.host);
    }
}

static bool fail_listening(const NetAddress *address, OrrError *error) {
    return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "cannot listen on %s: %s%s",
                         net_address_text(address).text, strerror(errno),
                         errno == EADDRINUSE ? "; end what uses the port, or choose another" : "");
}

static bool bind_endpoint(NetListener *listener, const NetListening *listening,
                          const struct addrinfo *endpoint, OrrError *error) {
    NetAddress address = listening->address;
    if (listening->site) address.scheme = NET_TCP; /* users know it as a page's */
    if (listening->only_loopback && !net_is_loopback(endpoint->ai_addr)) {
        return FAIL_INPUT(error, (OrrPlace){0}, "other machines could reach %s; %s",
                          net_address_text(&address).text, listening->only_loopback);
    }
    int descriptor = socket(endpoint->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    listener->descriptor = descriptor;
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    if (descriptor < 0 ||
        setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(descriptor, endpoint->ai_addr, endpoint->ai_addrlen) != 0 ||
        listen(descriptor, SOMAXCONN) != 0 ||
        getsockname(descriptor, (struct sockaddr *)&bound, &size) != 0)
        return fail_listening(&address, error);
    net_address_take(&address, (struct sockaddr *)&bound, size);
    listener->address = net_address_text(&address);
    listener->port = address.port;
    listener->loopback = net_is_loopback(endpoint->ai_addr);
    return true;
}

static bool bind_address(NetListener *listener, const NetListening *listening, OrrError *error) {
    struct addrinfo *endpoints = net_address_resolve(&listening->address, error);
    if (!endpoints) return false;
    /* Of a name's addresses, every client can reach the IPv4 one. */
    const struct addrinfo *chosen = endpoints;
    while (chosen && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
    bool bound = bind_endpoint(listener, listening, chosen ? chosen : endpoints, error);
    freeaddrinfo(endpoints);
    return bound;
}

static bool prepare_scheme(NetListener *listener, uv_loop_t *loop, const NetListening *listening,
                           OrrError *error) {
    NetScheme scheme = listening->address.scheme;
    bool secure = scheme == NET_TLS || scheme == NET_WSS;
    if (secure && (!listening->certificate || !listening->key)) {
        return FAIL_INPUT(error, (OrrPlace){0}, "%s needs a certificate and its key",
                          listener->address.text);
    }
    /* For wss this only checks the files, of which libwebsockets would not say what is wrong. */
    if (secure) listener->tls = net_tls_for_server(listening->certificate, listening->key, error);
    if (secure && !listener->tls) return false;
    if (scheme != NET_WS && scheme != NET_WSS) return true;
    listener->web = net_web_create(loop, listening->handler, listening->site,
                                   secure ? listening->certificate : NULL,
                                   secure ? listening->key : NULL, error);
    return listener->web;
}

NetListener *net_listen(uv_loop_t *loop, const NetListening *listening, OrrError *error) {
    NetListener *listener = calloc(1, sizeof *listener);
    if (!listener) {
        fail_memory(error);
        return NULL;
    }
    *listener = (NetListener){.descriptor = -1, .handler = listening->handler};
    if (!bind_address(listener, listening, error) ||
        !prepare_scheme(listener, loop, listening, error) ||
        (uv_poll_init(loop, &listener->poll, listener->descriptor) != 0 && !fail_memory(error))) {
        net_listener_free(listener);
        return NULL;
    }
    uv_timer_init(loop, &listener->rest);
    listener->poll.data = listener;
    listener->rest.data = listener;
    accept_again(&listener->rest);
    return listener;
}

const char *net_listener_address(const NetListener *listener) { return listener->address.text; }

int net_listener_port(const NetListener *listener) { return listener->port; }

bool net_listener_is_loopback(const NetListener *listener) { return listener->loopback; }

void net_listener_close(NetListener *listener) {
    uv_close((uv_handle_t *)&listener->poll, NULL);
    uv_close((uv_handle_t *)&listener->rest, NULL);
    net_web_close(listener->web);
}

void net_listener_free(NetListener *listener) {
    if (listener->descriptor >= 0) close(listener->descriptor);
    net_web_free(listener->web);
    net_tls_free(listener->tls);
    free(listener);
}
