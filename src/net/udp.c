#include "net/udp.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "net/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <linux/sock_diag.h>
#include <net/if.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The system cuts it down to its limit. */
enum { WANTED_BUFFER = 64 << 20 };

static const uint8_t mapped_prefix[12] = {[10] = 0xff, 0xff};

bool udp_resolve(const char *text, UdpAddress *address, OrrError *error) {
    NetAddress parts;
    if (strchr(text, '/') || !net_address_read(text, strlen(text), &parts, error)) {
        return FAIL_INPUT(
            error, (OrrPlace){0},
            "%s is not an address; write HOST:PORT or [IPV6]:PORT, with a port up to 65535",
            phrase_quote(text).text);
    }
    if (parts.port == NET_NO_PORT) parts.port = ORR_DIS_PORT;
    struct addrinfo *found = net_address_resolve(&parts, error);
    if (!found) return false;
    /* Where a name has both, other simulators are most likely on IPv4. */
    const struct addrinfo *chosen = found;
    while (chosen && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
    if (!chosen) chosen = found;
    memset(address, 0, sizeof *address);
    memcpy(address, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

OrrDisEndpoint udp_endpoint_of_four(const void *address, uint16_t port) {
    OrrDisEndpoint endpoint = {.port = port};
    memcpy(endpoint.address, mapped_prefix, sizeof mapped_prefix);
    memcpy(endpoint.address + sizeof mapped_prefix, address, sizeof(struct in_addr));
    return endpoint;
}

OrrDisEndpoint udp_endpoint(const UdpAddress *address) {
    OrrDisEndpoint endpoint = {.port = ntohs(address->four.sin_port)};
    if (address->any.sa_family == AF_INET) {
        return udp_endpoint_of_four(&address->four.sin_addr, endpoint.port);
    }
    memcpy(endpoint.address, &address->six.sin6_addr, sizeof endpoint.address);
    return endpoint;
}

OrrDisEndpoint udp_usual_endpoint(void) {
    return udp_endpoint_of_four((uint8_t[]){127, 0, 0, 1}, ORR_DIS_PORT);
}

bool udp_read_endpoint(const char *text, OrrDisEndpoint *endpoint) {
    NetAddress parts;
    if (!net_address_read(text, strlen(text), &parts, &(OrrError){0})) return false;
    uint16_t port = parts.port == NET_NO_PORT ? ORR_DIS_PORT : (uint16_t)parts.port;
    struct in_addr four;
    if (inet_pton(AF_INET, parts.host, &four) == 1) {
        *endpoint = udp_endpoint_of_four(&four, port);
        return true;
    }
    endpoint->port = port;
    return inet_pton(AF_INET6, parts.host, endpoint->address) == 1;
}

bool udp_is_four(const OrrDisEndpoint *endpoint) {
    return memcmp(endpoint->address, mapped_prefix, sizeof mapped_prefix) == 0;
}

OrrDisText orr_dis_endpoint_text(OrrDisEndpoint endpoint) {
    bool four = udp_is_four(&endpoint);
    char host[INET6_ADDRSTRLEN];
    inet_ntop(four ? AF_INET : AF_INET6, endpoint.address + (four ? sizeof mapped_prefix : 0), host,
              sizeof host);
    OrrDisText text;
    snprintf(text.text, sizeof text.text, four ? "%s:%d" : "[%s]:%d", host, endpoint.port);
    return text;
}

static bool is_four(const UdpAddress *address) { return address->any.sa_family == AF_INET; }

static socklen_t size_of(const UdpAddress *address) {
    return is_four(address) ? sizeof address->four : sizeof address->six;
}

static bool is_multicast(const UdpAddress *address) {
    return is_four(address) ? IN_MULTICAST(ntohl(address->four.sin_addr.s_addr))
                            : IN6_IS_ADDR_MULTICAST(&address->six.sin6_addr);
}

static bool is_broadcast(in_addr_t address) {
    struct ifaddrs *all = NULL;
    if (address == INADDR_BROADCAST || getifaddrs(&all) != 0) return address == INADDR_BROADCAST;
    bool found = false;
    for (const struct ifaddrs *each = all; each && !found; each = each->ifa_next) {
        if (!each->ifa_addr || !each->ifa_netmask || each->ifa_addr->sa_family != AF_INET) continue;
        in_addr_t own = ((const struct sockaddr_in *)each->ifa_addr)->sin_addr.s_addr;
        in_addr_t mask = ((const struct sockaddr_in *)each->ifa_netmask)->sin_addr.s_addr;
        found = address != own && address == (own | ~mask);
    }
    freeifaddrs(all);
    return found;
}

/* Of two listeners on one unicast address, one would silently get nothing. */
static bool may_be_shared(const UdpAddress *address) {
    if (!address->four.sin_port) return false;
    if (is_multicast(address)) return true;
    if (!is_four(address)) return IN6_IS_ADDR_UNSPECIFIED(&address->six.sin6_addr);
    return address->four.sin_addr.s_addr == INADDR_ANY ||
           is_broadcast(address->four.sin_addr.s_addr);
}

static bool refuse_interface(const char *name, OrrError *error) {
    Suggestion suggestion = {.wanted = name};
    struct if_nameindex *all = if_nameindex();
    for (const struct if_nameindex *each = all; each && each->if_name; each++) {
        suggestion_offer(&suggestion, each->if_name);
    }
    if (all) if_freenameindex(all);
    return FAIL_INPUT(error, (OrrPlace){0}, "there is no interface %s; %s", phrase_quote(name).text,
                      suggestion_text(&suggestion));
}

static bool find_interface(const char *name, UdpAddress *address, unsigned *index,
                           OrrError *error) {
    *index = name ? if_nametoindex(name) : 0;
    if (name && !*index) return refuse_interface(name, error);
    if (is_four(address)) return true;
    if (*index) address->six.sin6_scope_id = *index;
    *index = address->six.sin6_scope_id;
    return true;
}

static bool set(int socket, int level, int option, int value) {
    return setsockopt(socket, level, option, &value, sizeof value) == 0;
}

static bool fail_system(const char *action, const UdpAddress *address, OrrError *error) {
    int number = errno;
    const char *advice = "";
    if (number == EADDRINUSE) advice = "; another program has that port";
    if (number == EADDRNOTAVAIL) advice = "; use an address of this machine, or 0.0.0.0";
    if (is_multicast(address) && (number == ENODEV || number == ENETUNREACH || number == EINVAL)) {
        advice = "; name the interface";
    }
    return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "cannot %s %s: %s%s", action,
                         orr_dis_endpoint_text(udp_endpoint(address)).text, strerror(number),
                         advice);
}

static bool join(int socket, const UdpAddress *group, unsigned interface) {
    struct group_req request = {.gr_interface = interface};
    memcpy(&request.gr_group, group, sizeof *group);
    return setsockopt(socket, is_four(group) ? IPPROTO_IP : IPPROTO_IPV6, MCAST_JOIN_GROUP,
                      &request, sizeof request) == 0;
}

static bool prepare_listener(int socket, UdpAddress *address, unsigned interface) {
    socklen_t size = size_of(address);
    bool four = is_four(address);
    return set(socket, SOL_SOCKET, SO_REUSEADDR, may_be_shared(address)) &&
           set(socket, SOL_SOCKET, SO_RCVBUF, WANTED_BUFFER) &&
           set(socket, SOL_SOCKET, SO_TIMESTAMPNS, 1) &&
           set(socket, IPPROTO_IP, IP_MULTICAST_ALL, 0) &&
           set(socket, four ? IPPROTO_IP : IPPROTO_IPV6, four ? IP_PKTINFO : IPV6_RECVPKTINFO, 1) &&
           (!is_multicast(address) || join(socket, address, interface)) &&
           bind(socket, &address->any, size) == 0 && getsockname(socket, &address->any, &size) == 0;
}

static bool prepare_sender(int socket, const UdpAddress *to, unsigned interface, int hops) {
    if (!is_four(to)) {
        return set(socket, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, hops) &&
               set(socket, IPPROTO_IPV6, IPV6_MULTICAST_IF, (int)interface);
    }
    struct ip_mreqn way = {.imr_ifindex = (int)interface};
    return set(socket, SOL_SOCKET, SO_BROADCAST, 1) &&
           set(socket, IPPROTO_IP, IP_MULTICAST_TTL, hops) &&
           setsockopt(socket, IPPROTO_IP, IP_MULTICAST_IF, &way, sizeof way) == 0;
}

static int give_up(int socket, const char *action, const UdpAddress *address, OrrError *error) {
    fail_system(action, address, error);
    if (socket >= 0) close(socket);
    return -1;
}

int udp_listen(UdpAddress *address, const char *interface, OrrError *error) {
    unsigned index = 0;
    if (!find_interface(interface, address, &index, error)) return -1;
    int opened = socket(address->any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (opened >= 0 && prepare_listener(opened, address, index)) return opened;
    return give_up(opened, "listen on", address, error);
}

/* It is not connected, so a receiver that is absent for now is no error. */
int udp_open_sender(UdpAddress *to, const char *interface, int hops, OrrError *error) {
    unsigned index = 0;
    if (!find_interface(interface, to, &index, error)) return -1;
    int opened = socket(to->any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (opened >= 0 && prepare_sender(opened, to, index, hops)) return opened;
    return give_up(opened, "send to", to, error);
}

bool udp_send(int socket, const UdpAddress *to, struct iovec *datagrams, size_t count,
              uint64_t *sent, OrrError *error) {
    UdpAddress name = *to;
    struct mmsghdr messages[UDP_BATCH];
    for (size_t i = 0; i < count; i++) {
        messages[i].msg_hdr = (struct msghdr){&name, size_of(to), &datagrams[i], 1};
    }
    bool all = true;
    for (size_t done = 0; done < count;) {
        int left = sendmmsg(socket, messages + done, (unsigned)(count - done), 0);
        if (left > 0) {
            done += (size_t)left;
            *sent += (size_t)left;
        } else if (errno != EINTR) {
            all = fail_system("send to", to, error);
            done++;
        }
    }
    return all;
}

uint64_t udp_dropped(int socket) {
    uint32_t figures[SK_MEMINFO_VARS] = {0};
    getsockopt(socket, SOL_SOCKET, SO_MEMINFO, figures, &(socklen_t){sizeof figures});
    return figures[SK_MEMINFO_DROPS];
}
