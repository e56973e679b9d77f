/* UDP sockets for unicast, broadcast and multicast, which read and write in batches. */
#ifndef NET_UDP_H
#define NET_UDP_H

#include <orrery/dis.h>

#include <netinet/in.h>
#include <sys/uio.h>

enum { UDP_BATCH = 64, UDP_LARGEST = 65535 };

typedef union UdpAddress {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
} UdpAddress;

/* As dis.h describes addresses. */
bool udp_resolve(const char *text, UdpAddress *address, OrrError *error);

OrrDisEndpoint udp_endpoint(const UdpAddress *address);
OrrDisEndpoint udp_endpoint_of_four(const void *address, uint16_t port);
OrrDisEndpoint udp_usual_endpoint(void); /* 127.0.0.1:3000 */
bool udp_is_four(const OrrDisEndpoint *endpoint);

/* The reverse of orr_dis_endpoint_text. It looks up no name. */
bool udp_read_endpoint(const char *text, OrrDisEndpoint *endpoint);

/* Each returns a socket, or -1. `interface` may be NULL. Listening fills in a port of 0. */
int udp_listen(UdpAddress *address, const char *interface, OrrError *error);
int udp_open_sender(UdpAddress *to, const char *interface, int hops, OrrError *error);

/* Sends up to UDP_BATCH datagrams, and adds those that left to `sent`. One that cannot leave does
 * not hold back the others. */
bool udp_send(int socket, const UdpAddress *to, struct iovec *datagrams, size_t count,
              uint64_t *sent, OrrError *error);

/* The datagrams that the system had no room for. */
uint64_t udp_dropped(int socket);

/* A thread that moves a socket's datagrams into memory as they come. Where the system's limit on
 * socket buffers is the old 208 kB, a socket alone bridges a pause of a few hundred datagrams. */
typedef struct UdpInbox UdpInbox;

/* The socket stays the caller's, and must outlive the inbox. */
UdpInbox *udp_inbox_open(int socket, OrrDisEndpoint bound, OrrError *error);
void udp_inbox_close(UdpInbox *inbox);

/* As orr_dis_receive_packet and orr_dis_descriptor. */
const OrrDisPacket *udp_inbox_take(UdpInbox *inbox, double timeout);
int udp_inbox_descriptor(const UdpInbox *inbox);

#endif
