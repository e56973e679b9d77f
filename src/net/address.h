/* Addresses as users write them: HOST:PORT, [IPV6]:PORT, :PORT, HOST or PORT, each perhaps after
 * tcp://, tls://, ws:// or wss://. */
#ifndef NET_ADDRESS_H
#define NET_ADDRESS_H

#include <orrery/error.h>

#include <netdb.h>

typedef enum NetScheme { NET_TCP, NET_TLS, NET_WS, NET_WSS, NET_SCHEME_COUNT } NetScheme;

enum { NET_NO_PORT = -1 };

typedef struct NetAddress {
    NetScheme scheme;
    char host[256]; /* 127.0.0.1 if none is given */
    int port;
} NetAddress;

typedef struct NetAddressText {
    char text[280];
} NetAddressText;

bool net_address_read(const char *text, size_t length, NetAddress *address, OrrError *error);

/* Plain TCP is written without its scheme. */
NetAddressText net_address_text(const NetAddress *address);

/* Its TCP endpoints, for `freeaddrinfo`; NULL on failure. */
struct addrinfo *net_address_resolve(const NetAddress *address, OrrError *error);

/* Sets the host and port from a socket's address. */
void net_address_take(NetAddress *address, const struct sockaddr *endpoint, socklen_t size);

bool net_is_loopback(const struct sockaddr *endpoint);

#endif
