#include "base/clock.h"
#include "base/fail.h"
#include "net/udp.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_HOPS = 255, LARGEST_PAYLOAD = 65507 };

struct OrrDisLink {
    int sender;
    UdpAddress to;
    size_t bundle;
    bool joinable; /* the last datagram may take more PDUs */
    size_t queued;
    struct iovec datagrams[UDP_BATCH];
    uint8_t queue[2 * UDP_LARGEST];

    int listener;
    OrrDisEndpoint bound;
    UdpInbox *inbox;
    OrrDisLinkCounts counts;
    double arrival; /* of the datagram */
    size_t given;   /* of the datagram's PDUs */
    OrrDisDatagram datagram;
};

static bool open_sender(OrrDisLink *link, const OrrDisLinkOptions *options, OrrError *error) {
    if (options->hops < 0 || options->hops > MOST_HOPS) {
        return FAIL_INPUT(error, (OrrPlace){0}, "there cannot be %d hops; use 1 to %d",
                          options->hops, MOST_HOPS);
    }
    const char *to = options->send_to ? options->send_to : "127.0.0.1";
    if (!udp_resolve(to, &link->to, error)) return false;
    link->bundle = options->bundle < LARGEST_PAYLOAD ? options->bundle : LARGEST_PAYLOAD;
    int hops = options->hops ? options->hops : 1;
    link->sender = udp_open_sender(&link->to, options->interface, hops, error);
    return link->sender >= 0;
}

static bool open_listener(OrrDisLink *link, const OrrDisLinkOptions *options, OrrError *error) {
    UdpAddress address;
    if (!udp_resolve(options->listen, &address, error)) return false;
    link->listener = udp_listen(&address, options->interface, error);
    if (link->listener < 0) return false;
    link->bound = udp_endpoint(&address);
    link->inbox = udp_inbox_open(link->listener, link->bound, error);
    return link->inbox;
}

OrrDisLink *orr_dis_open(const OrrDisLinkOptions *options, OrrError *error) {
    OrrDisLinkOptions own = options ? *options : (OrrDisLinkOptions){0};
    OrrDisLink *link = calloc(1, sizeof *link);
    if (!link) {
        fail_memory(error);
        return NULL;
    }
    link->sender = -1;
    link->listener = -1;
    if (open_sender(link, &own, error) && (!own.listen || open_listener(link, &own, error))) {
        return link;
    }
    orr_dis_close(link);
    return NULL;
}

OrrDisLink *orr_dis_sender(const char *to, OrrError *error) {
    return orr_dis_open(&(OrrDisLinkOptions){.send_to = to}, error);
}

OrrDisLink *orr_dis_listener(const char *address, OrrError *error) {
    return orr_dis_open(&(OrrDisLinkOptions){.listen = address ? address : "127.0.0.1"}, error);
}

void orr_dis_close(OrrDisLink *link) {
    if (!link) return;
    udp_inbox_close(link->inbox);
    if (link->listener >= 0) close(link->listener);
    if (link->sender >= 0) close(link->sender);
    free(link);
}

bool orr_dis_flush(OrrDisLink *link, OrrError *error) {
    size_t count = link->queued;
    link->queued = 0;
    return udp_send(link->sender, &link->to, link->datagrams, count, &link->counts.sent, error);
}

/* Where a datagram of any size can be put; NULL if what had to leave first could not. */
static uint8_t *free_space(OrrDisLink *link, OrrError *error) {
    if (!link->queued) return link->queue;
    const struct iovec *last = &link->datagrams[link->queued - 1];
    uint8_t *end = (uint8_t *)last->iov_base + last->iov_len;
    if (link->queued < UDP_BATCH && end <= link->queue + UDP_LARGEST) return end;
    return orr_dis_flush(link, error) ? link->queue : NULL;
}

bool orr_dis_queue(OrrDisLink *link, const OrrDisPdu *pdu, OrrError *error) {
    if (link->queued && link->joinable) {
        struct iovec *last = &link->datagrams[link->queued - 1];
        if (orr_dis_bundle(pdu, last->iov_base, link->bundle, &last->iov_len, error)) return true;
    }
    uint8_t *space = free_space(link, error);
    size_t size = space ? orr_dis_encode(pdu, space, LARGEST_PAYLOAD, error) : 0;
    if (!size) return false;
    link->datagrams[link->queued++] = (struct iovec){space, size};
    link->joinable = size < link->bundle;
    return true;
}

bool orr_dis_queue_bytes(OrrDisLink *link, const void *bytes, size_t size, OrrError *error) {
    if (size > UDP_LARGEST) {
        return FAIL_INPUT(error, (OrrPlace){0}, "%zu bytes are too many for a datagram", size);
    }
    uint8_t *space = free_space(link, error);
    if (!space) return false;
    link->datagrams[link->queued++] = (struct iovec){memcpy(space, bytes, size), size};
    link->joinable = false;
    return true;
}

bool orr_dis_send(OrrDisLink *link, const OrrDisPdu *pdu, OrrError *error) {
    return orr_dis_queue(link, pdu, error) && orr_dis_flush(link, error);
}

bool orr_dis_send_state(OrrDisLink *link, OrrDisPublisher *publisher,
                        const OrrDisSimulation *simulation, const OrrDisEntityState *state,
                        double now, OrrError *error) {
    static const OrrDisSimulation usual = {0};
    OrrDisPdu pdu;
    return !orr_dis_publish(publisher, simulation ? simulation : &usual, state, now, &pdu) ||
           orr_dis_send(link, &pdu, error);
}

const OrrDisPacket *orr_dis_receive_packet(OrrDisLink *link, double timeout) {
    link->given = link->datagram.count;
    const OrrDisPacket *packet = link->inbox ? udp_inbox_take(link->inbox, timeout) : NULL;
    link->counts.received += packet != NULL;
    if (packet) link->arrival = packet->time;
    return packet;
}

const OrrDisPdu *orr_dis_receive(OrrDisLink *link, double timeout) {
    double deadline = timeout > 0 ? wall_seconds() + timeout : 0;
    while (link->given == link->datagram.count) {
        const OrrDisPacket *packet = orr_dis_receive_packet(link, timeout);
        if (!packet) return NULL;
        orr_dis_decode(&link->datagram, packet->bytes, packet->size);
        link->counts.damaged += link->datagram.damaged;
        link->given = 0;
        if (timeout > 0 && !link->datagram.count) timeout = deadline - wall_seconds();
    }
    return &link->datagram.pdus[link->given++];
}

/* It goes by the time of arrival, so that a backlog neither shifts entities nor times them out. */
OrrDisEntity *orr_dis_follow(OrrDisLink *link, OrrDisTable *table, double timeout) {
    const OrrDisPdu *pdu = orr_dis_receive(link, timeout);
    orr_dis_table_expire(table, pdu ? link->arrival : orr_dis_now());
    if (!pdu) return NULL;
    OrrDisChange change = orr_dis_table_update(table, pdu, link->arrival);
    if (change != ORR_DIS_ADDED && change != ORR_DIS_UPDATED) return NULL;
    return orr_dis_table_find(table, pdu->exercise, pdu->entity_state.entity);
}

int orr_dis_descriptor(const OrrDisLink *link) {
    return link->inbox ? udp_inbox_descriptor(link->inbox) : -1;
}

OrrDisEndpoint orr_dis_listening_on(const OrrDisLink *link) { return link->bound; }

int orr_dis_sending_port(const OrrDisLink *link) {
    UdpAddress own = {0};
    socklen_t size = sizeof own;
    getsockname(link->sender, &own.any, &size);
    if (!own.four.sin_port && bind(link->sender, &own.any, size) == 0)
        getsockname(link->sender, &own.any, &size);
    return udp_endpoint(&own).port;
}

OrrDisLinkCounts orr_dis_counts(const OrrDisLink *link) {
    OrrDisLinkCounts counts = link->counts;
    if (link->inbox) counts.dropped = udp_dropped(link->listener);
    return counts;
}
