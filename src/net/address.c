#include "net/address.h"

#include "base/fail.h"
#include "base/phrase.h"

#include <netinet/in.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const schemes[NET_SCHEME_COUNT] = {"tcp://", "tls://", "ws://", "wss://"};

static bool is_port(const char *text) {
    return *text && strlen(text) <= 5 && !text[strspn(text, "0123456789")] &&
           strtol(text, NULL, 10) <= UINT16_MAX;
}

static bool split(char *text, NetAddress *address) {
    for (NetScheme scheme = NET_TCP; scheme < NET_SCHEME_COUNT; scheme++) {
        if (strncmp(text, schemes[scheme], strlen(schemes[scheme])) != 0) continue;
        address->scheme = scheme;
        text += strlen(schemes[scheme]);
        break;
    }
    const char *port = NULL;
    char *colon = strrchr(text, ':');
    if (!text[strspn(text, "0123456789")]) {
        port = text;
        text += strlen(text);
    } else if (colon && !strchr(colon, ']')) {
        *colon = 0;
        port = colon + 1;
    }
    size_t length = strlen(text);
    bool bracketed = length > 2 && *text == '[' && text[length - 1] == ']';
    if ((port && !is_port(port)) || strpbrk(text, bracketed ? "/ " : "/ :[]")) return false;
    if (port) address->port = (int)strtol(port, NULL, 10);
    if (length) {
        snprintf(address->host, sizeof address->host, "%.*s", (int)length - 2 * bracketed,
                 text + bracketed);
    }
    return true;
}

bool net_address_read(const char *text, size_t length, NetAddress *address, OrrError *error) {
    *address = (NetAddress){.host = "127.0.0.1", .port = NET_NO_PORT};
    char copy[sizeof address->host];
    snprintf(copy, sizeof copy, "%.*s", (int)length, text);
    if (length < sizeof copy && split(copy, address)) return true;
    return FAIL_INPUT(error, (OrrPlace){0},
                      "%s is no address; write HOST:PORT or [IPV6]:PORT, with tls://, ws:// or "
                      "wss:// before it if it is not plain TCP",
                      phrase_quote_part(text, length).text);
}

NetAddressText net_address_text(const NetAddress *address) {
    NetAddressText text;
    bool bracketed = strchr(address->host, ':');
    snprintf(text.text, sizeof text.text, "%s%s%s%s:%hu",
             address->scheme == NET_TCP ? "" : schemes[address->scheme], bracketed ? "[" : "",
             address->host, bracketed ? "]" : "", (unsigned short)address->port);
    return text;
}

struct addrinfo *net_address_resolve(const NetAddress *address, OrrError *error) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int fault = getaddrinfo(address->host, phrase_format("%d", address->port).text, &hints, &found);
    if (!fault) return found;
    orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0}, "cannot find the host %s: %s",
                  phrase_quote(address->host).text, gai_strerror(fault));
    return NULL;
}

void net_address_take(NetAddress *address, const struct sockaddr *endpoint, socklen_t size) {
    char port[8] = "0";
    getnameinfo(endpoint, size, address->host, sizeof address->host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    address->port = (int)strtol(port, NULL, 10);
}

bool net_is_loopback(const struct sockaddr *endpoint) {
    if (endpoint->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)endpoint)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)endpoint)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}
