/* Streams of binary WebSocket messages, through libwebsockets. */
#ifndef NET_WEB_H
#define NET_WEB_H

#include "net/stream.h"

#include <orrery/error.h>

#include <uv.h>

typedef struct NetWeb NetWeb;

/* With a certificate and its key it speaks TLS. A handshake that has an Origin header is refused:
 * that is a web page, and no page that the user happens to visit may reach a local server. */
NetWeb *net_web_create(uv_loop_t *loop, const NetHandler *handler, const char *certificate,
                       const char *key, OrrError *error);

/* Takes over an accepted descriptor. The handler gets its stream after the handshake. */
void net_web_adopt(NetWeb *web, int descriptor);

/* Ending takes two steps, between which the loop must run until it is idle. */
void net_web_close(NetWeb *web);
void net_web_free(NetWeb *web);

#endif
