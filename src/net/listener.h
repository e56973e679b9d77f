/* Accepting connections at one address, in any scheme. */
#ifndef NET_LISTENER_H
#define NET_LISTENER_H

#include "net/address.h"
#include "net/stream.h"
#include "net/web_site.h"

#include <uv.h>

typedef struct NetListener NetListener;

typedef struct NetListening {
    NetAddress address; /* port 0 lets the system choose */
    const char *certificate;
    const char *key;
    /* If set, an address other than loopback is refused, and this says what would allow it. */
    const char *only_loopback;
    const NetHandler *handler;
    const NetSite *site; /* for ws and wss; may be NULL */
} NetListening;

NetListener *net_listen(uv_loop_t *loop, const NetListening *listening, OrrError *error);

/* With the port that was chosen. */
const char *net_listener_address(const NetListener *listener);
int net_listener_port(const NetListener *listener);
bool net_listener_is_loopback(const NetListener *listener);

/* Ending takes two steps, between which the loop must run until it is idle. The owners close their
 * own streams first. */
void net_listener_close(NetListener *listener);
void net_listener_free(NetListener *listener);

#endif
