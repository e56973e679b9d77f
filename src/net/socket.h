/* A TCP socket, with or without TLS, that blocks only when given a deadline, and never raises
 * SIGPIPE. */
#ifndef NET_SOCKET_H
#define NET_SOCKET_H

#include "net/address.h"

#include <sys/types.h>

typedef struct NetTls NetTls;

/* Both from PEM files; the certificate's file may hold its chain. */
NetTls *net_tls_for_server(const char *certificate, const char *key, OrrError *error);

/* Trusts the certificates of that PEM file or, if it is NULL, the system's. */
NetTls *net_tls_for_client(const char *trusted, OrrError *error);
void net_tls_free(NetTls *tls);

typedef struct NetSocket {
    int descriptor; /* -1 when closed */
    struct ssl_st *ssl;
    bool read_needs_room; /* TLS cannot read on until the socket is writable */
    const char *fault;    /* why it has ended; NULL while it has not */
    bool broken;  /* a write has failed; reads still give what came before, and then the fault */
    bool refused; /* it could not connect, since nothing listens there */
} NetSocket;

/* With less room than this, a read may leave bytes inside TLS that no poll would announce. */
enum { NET_LEAST_READ = 16 << 10 };

/* Takes over an accepted descriptor, even on failure. `tls` may be NULL. */
bool net_socket_adopt(NetSocket *socket, int descriptor, NetTls *tls);

/* Blocks until `deadline`, by wall_seconds. With `tls`, the certificate must name the host. */
bool net_socket_connect(NetSocket *socket, const NetAddress *address, NetTls *tls, double deadline,
                        OrrError *error);

/* These return how many bytes passed; 0 if none can now or, with `fault` set, ever. After a short
 * write, the next must start with the bytes that were left. */
size_t net_socket_read(NetSocket *socket, void *bytes, size_t size);
size_t net_socket_write(NetSocket *socket, const void *bytes, size_t size);

/* A read on a socket from `net_socket_connect` that waits for bytes, at most until `deadline`. */
size_t net_socket_read_by(NetSocket *socket, void *bytes, size_t size, double deadline);

/* Waits until the socket can be read or, if `to_write`, written; false at the deadline. */
bool net_socket_wait(const NetSocket *socket, bool to_write, double deadline);

/* Tells the peer that nothing more will be written. */
void net_socket_finish(NetSocket *socket);
void net_socket_close(NetSocket *socket);

/* Turns off Nagle's delay. */
void net_send_at_once(int descriptor);

#endif
