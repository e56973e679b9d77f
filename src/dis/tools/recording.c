/* Datagrams as a pcap file, in Ethernet, IP and UDP headers that are made up from their endpoints.
 */
#include "base/fail.h"
#include "dis/codec/wire.h"
#include "dis/tools/frames.h"
#include "dis/tools/sink.h"
#include "net/udp.h"

#include <pcap/pcap.h>
#include <stdlib.h>

enum { HOPS = 64, SNAP_LENGTH = 1 << 18, MICROSECONDS = 1000000 };

/* The dumper writes to the sink's stream, and closing that is all that it needs. */
typedef struct Recording {
    pcap_t *pcap;
    pcap_dumper_t *dumper;
    uint8_t frame[ETHERNET_HEADER + IPV6_HEADER + UDP_HEADER + ORR_DIS_LARGEST];
} Recording;

static uint32_t add_words(uint32_t sum, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i + 1 < size; i += 2) sum += load_be16(bytes + i);
    return size % 2 ? sum + ((uint32_t)bytes[size - 1] << 8) : sum;
}

static uint16_t checksum_of(uint32_t sum) {
    while (sum > UINT16_MAX) sum = (sum & UINT16_MAX) + (sum >> 16);
    return sum == UINT16_MAX ? UINT16_MAX : (uint16_t)~sum;
}

/* Both versions end with the two addresses. Returns the end. */
static uint8_t *put_ip_header(uint8_t *ip, const OrrDisPacket *packet, size_t address_size) {
    bool four = address_size == sizeof(struct in_addr);
    uint8_t *end = ip + (four ? IPV4_HEADER : IPV6_HEADER);
    size_t skipped = sizeof packet->from.address - address_size;
    memcpy(end - 2 * address_size, packet->from.address + skipped, address_size);
    memcpy(end - address_size, packet->to.address + skipped, address_size);
    store_be16(ip - 2, four ? ETHER_IPV4 : ETHER_IPV6);
    ip[0] = four ? 0x45 : 0x60;
    store_be16(ip + (four ? 2 : 4), packet->size + UDP_HEADER + (four ? IPV4_HEADER : 0U));
    ip[four ? 8 : 7] = HOPS;
    ip[four ? 9 : 6] = IPPROTO_UDP;
    if (four) store_be16(ip + 10, checksum_of(add_words(0, ip, IPV4_HEADER)));
    return end;
}

bool dis_record(DisSink *sink, OrrDisPacket packet, OrrError *error) {
    Recording *recording = sink->state;
    if (isnan(packet.time)) {
        packet.time = 0;
        packet.from = packet.to = udp_usual_endpoint();
    }
    size_t length = UDP_HEADER + packet.size;
    if (length > UINT16_MAX) {
        return FAIL_INPUT(error, (OrrPlace){0}, "%zu bytes are too many for a datagram",
                          packet.size);
    }
    bool four =
        udp_is_four(&packet.from) && udp_is_four(&packet.to) && IPV4_HEADER + length <= UINT16_MAX;
    size_t address_size = four ? sizeof(struct in_addr) : sizeof(struct in6_addr);
    memset(recording->frame, 0, ETHERNET_HEADER + IPV6_HEADER + UDP_HEADER);
    uint8_t *udp = put_ip_header(recording->frame + ETHERNET_HEADER, &packet, address_size);
    store_be16(udp, packet.from.port);
    store_be16(udp + 2, packet.to.port);
    store_be16(udp + 4, length);
    memcpy(udp + UDP_HEADER, packet.bytes, packet.size);
    uint32_t sum = add_words(IPPROTO_UDP + (uint32_t)length, udp - 2 * address_size,
                             2 * address_size + length);
    store_be16(udp + 6, checksum_of(sum));

    long long time = llround(fmin(fmax(packet.time, 0), UINT32_MAX) * MICROSECONDS);
    uint32_t size = (uint32_t)(udp + length - recording->frame);
    struct pcap_pkthdr header = {{time / MICROSECONDS, time % MICROSECONDS}, size, size};
    pcap_dump((uint8_t *)recording->dumper, &header, recording->frame);
    return true;
}

static bool begin(DisSink *sink, OrrError *error) {
    Recording *recording = calloc(1, sizeof *recording);
    sink->state = recording;
    if (recording) recording->pcap = pcap_open_dead(DLT_EN10MB, SNAP_LENGTH);
    if (!recording || !recording->pcap) return fail_memory(error);
    recording->dumper = pcap_dump_fopen(recording->pcap, sink->stream);
    return recording->dumper || dis_sink_fail(sink, error);
}

static bool write_packet(DisSink *sink, DisSource *source, OrrError *error) {
    const OrrDisFilter *filter = &sink->job->filter;
    if (!filter->by_exercise && !filter->by_type && !filter->entity_count) {
        return dis_record(sink, *source->packet, error);
    }
    return !source->pdus.count || dis_record(sink, dis_source_rebuild(source), error);
}

static void release(DisSink *sink) {
    Recording *recording = sink->state;
    if (recording && recording->pcap) pcap_close(recording->pcap);
    free(recording);
}

const DisWriting dis_recording_writing = {
    .begin = begin, .write = write_packet, .release = release};
