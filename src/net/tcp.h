/* Streams over TCP, with or without TLS. */
#ifndef NET_TCP_H
#define NET_TCP_H

#include "net/socket.h"
#include "net/stream.h"

#include <uv.h>

/* Takes over an accepted descriptor, and offers its stream to the handler. `tls` may be NULL. */
void net_tcp_adopt(uv_loop_t *loop, int descriptor, NetTls *tls, const NetHandler *handler,
                   const char *peer);

#endif
