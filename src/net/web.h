/* Streams of WebSocket messages, through libwebsockets: binary ones or, with a site, text. */
#ifndef NET_WEB_H
#define NET_WEB_H

#include "net/stream.h"
#include "net/web_site.h"

#include <orrery/error.h>

#include <uv.h>

typedef struct NetWeb NetWeb;

/* With a certificate and its key it speaks TLS. Without a site, a handshake that has an Origin
 * header is refused: that is a web page, and no page that the user happens to visit may reach a
 * local server. */
NetWeb *net_web_create(uv_loop_t *loop, const NetHandler *handler, const NetSite *site,
                       const char *certificate, const char *key, OrrError *error);

/* Has `writable` called as soon as a message can be written. */
void net_web_want_writing(NetStream *stream);

/* Takes over an accepted descriptor. The handler gets its stream after the handshake. */
void net_web_adopt(NetWeb *web, int descriptor);

/* Ending takes two steps, between which the loop must run until it is idle. */
void net_web_close(NetWeb *web);
void net_web_free(NetWeb *web);

#endif
