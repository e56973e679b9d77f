#include "dis/tools/frames.h"

#include "dis/codec/wire.h"
#include "net/udp.h"

#include <pcap/dlt.h>
#include <stdlib.h>

enum { VLAN_TAG = 4, EXTENSION_UNIT = 8, NO_ETHER_TYPE = -1 };

/* As long as Linux waits. After that an identifier may belong to another datagram. */
static const double assembly_seconds = 30;
static const double echo_seconds = 0.1;

typedef struct Link {
    int type;
    int ether_type_at;
    size_t header;
} Link;

static const Link links[] = {{DLT_EN10MB, 12, ETHERNET_HEADER}, {DLT_LINUX_SLL, 14, 16},
                             {DLT_LINUX_SLL2, 0, 20},           {DLT_NULL, NO_ETHER_TYPE, 4},
                             {DLT_LOOP, NO_ETHER_TYPE, 4},      {DLT_RAW, NO_ETHER_TYPE, 0},
                             {DLT_IPV4, NO_ETHER_TYPE, 0},      {DLT_IPV6, NO_ETHER_TYPE, 0}};

static const Link *link_of(int type) {
    for (size_t i = 0; i < sizeof links / sizeof links[0]; i++) {
        if (links[i].type == type) return &links[i];
    }
    return NULL;
}

bool dis_link_is_known(int link) { return link_of(link); }

/* A short frame is padded, so only IP's own length tells where the payload ends. */
static bool take_payload(const uint8_t *ip, size_t size, size_t header, size_t length,
                         DisPiece *piece) {
    if (header > size || header > length) return false;
    piece->cut = length > size;
    piece->packet.bytes = ip + header;
    piece->packet.size = (piece->cut ? size : length) - header;
    return true;
}

static bool unwrap_four(const uint8_t *ip, size_t size, DisPiece *piece) {
    size_t header = 4 * (size_t)(ip[0] & 15);
    if (size < IPV4_HEADER || header < IPV4_HEADER || ip[9] != IPPROTO_UDP) return false;
    piece->identifier = load_be16(ip + 4);
    piece->more = ip[6] & 0x20;
    piece->offset = DIS_BLOCK * (size_t)(load_be16(ip + 6) & 0x1fff);
    piece->packet.from = udp_endpoint_of_four(ip + 12, 0);
    piece->packet.to = udp_endpoint_of_four(ip + 16, 0);
    return take_payload(ip, size, header, load_be16(ip + 2), piece);
}

static bool unwrap_six(const uint8_t *ip, size_t size, DisPiece *piece) {
    if (size < IPV6_HEADER) return false;
    size_t header = IPV6_HEADER;
    for (int next = ip[6]; next != IPPROTO_UDP;) {
        if (header + EXTENSION_UNIT > size) return false;
        const uint8_t *extension = ip + header;
        if (next == IPPROTO_FRAGMENT) {
            piece->more = extension[3] & 1;
            piece->offset = load_be16(extension + 2) & ~7U;
            get_uint32_t(extension + 4, &piece->identifier);
            header += EXTENSION_UNIT;
            if (extension[0] != IPPROTO_UDP) return false;
        } else if (next == IPPROTO_HOPOPTS || next == IPPROTO_ROUTING || next == IPPROTO_DSTOPTS) {
            header += EXTENSION_UNIT * (extension[1] + (size_t)1);
        } else {
            return false;
        }
        next = extension[0];
    }
    memcpy(piece->packet.from.address, ip + 8, sizeof piece->packet.from.address);
    memcpy(piece->packet.to.address, ip + 24, sizeof piece->packet.to.address);
    return take_payload(ip, size, header, IPV6_HEADER + (size_t)load_be16(ip + 4), piece);
}

static bool is_vlan(int ether_type) {
    return ether_type == 0x8100 || ether_type == 0x88a8 || ether_type == 0x9100;
}

bool dis_unwrap(int link, const uint8_t *frame, size_t size, DisPiece *piece) {
    const Link *known = link_of(link);
    size_t start = known->header;
    if (size <= start) return false;
    if (known->ether_type_at != NO_ETHER_TYPE) {
        int type = load_be16(frame + known->ether_type_at);
        for (; is_vlan(type) && start + VLAN_TAG < size; start += VLAN_TAG) {
            type = load_be16(frame + start + 2);
        }
        if (type != ETHER_IPV4 && type != ETHER_IPV6) return false;
    }
    int version = frame[start] >> 4;
    if (version == 4) return unwrap_four(frame + start, size - start, piece);
    return version == 6 && unwrap_six(frame + start, size - start, piece);
}

static bool belongs(const DisPiece *piece, const DisPiece *first) {
    return piece->identifier == first->identifier &&
           piece->packet.time - first->packet.time <= assembly_seconds &&
           memcmp(&piece->packet.from, &first->packet.from, sizeof first->packet.from) == 0 &&
           memcmp(&piece->packet.to, &first->packet.to, sizeof first->packet.to) == 0;
}

/* It becomes the first of the spare ones. */
static const DisAssembly *close_assembly(DisFragments *fragments, size_t index) {
    DisAssembly *assembly = fragments->open[index];
    fragments->count--;
    fragments->joined = false;
    for (size_t i = index; i < fragments->count; i++) fragments->open[i] = fragments->open[i + 1];
    fragments->open[fragments->count] = assembly;
    return assembly;
}

static bool open_assembly(DisFragments *fragments, const DisPiece *piece) {
    DisAssembly **spare = &fragments->open[fragments->count];
    if (!*spare) *spare = malloc(sizeof **spare);
    if (!*spare) return false;
    memset(*spare, 0, offsetof(DisAssembly, bytes));
    (*spare)->first = *piece;
    fragments->count++;
    fragments->joined = false;
    return true;
}

/* A mirror port or a bridge shows each frame twice. The copy of the fragment that completed a
 * datagram would wait for, and become part of, the next datagram with that identifier. */
static bool is_echo(const DisFragments *fragments, const DisPiece *piece) {
    const DisAssembly *last = fragments->open[fragments->count];
    return fragments->joined && belongs(piece, &last->first) &&
           piece->packet.time - last->first.packet.time <= echo_seconds &&
           piece->offset + piece->packet.size <= last->size &&
           memcmp(last->bytes + piece->offset, piece->packet.bytes, piece->packet.size) == 0;
}

bool dis_assemble(DisFragments *fragments, DisPiece *piece) {
    size_t end = piece->offset + piece->packet.size;
    if (end > ORR_DIS_LARGEST || is_echo(fragments, piece)) return false;
    size_t index = 0;
    while (index < fragments->count && !belongs(piece, &fragments->open[index]->first)) index++;
    if (index == fragments->count && !open_assembly(fragments, piece)) return false;

    DisAssembly *assembly = fragments->open[index];
    bool last = !piece->more && !piece->cut;
    if (last) assembly->size = end;
    if (end > assembly->reach) assembly->reach = end;
    memcpy(assembly->bytes + piece->offset, piece->packet.bytes, piece->packet.size);
    size_t end_block = (end + (last ? DIS_BLOCK - 1 : 0)) / DIS_BLOCK;
    for (size_t block = piece->offset / DIS_BLOCK; block < end_block; block++) {
        assembly->block_count += !assembly->has_block[block];
        assembly->has_block[block] = true;
    }
    bool whole = assembly->size && assembly->size == assembly->reach &&
                 assembly->block_count == (assembly->size + DIS_BLOCK - 1) / DIS_BLOCK;
    if (!whole) return false;
    piece->packet.bytes = close_assembly(fragments, index)->bytes;
    piece->packet.size = assembly->size;
    fragments->joined = true;
    return true;
}

bool dis_give_up(DisFragments *fragments, double now, DisPiece *lost) {
    if (!fragments->count) return false;
    bool overdue = now - fragments->open[0]->first.packet.time > assembly_seconds;
    if (!overdue && fragments->count <= DIS_ASSEMBLIES) return false;
    const DisAssembly *assembly = close_assembly(fragments, 0);
    size_t blocks = 0;
    while (blocks < DIS_BLOCKS && assembly->has_block[blocks]) blocks++;
    *lost = assembly->first;
    lost->packet.bytes = assembly->bytes;
    lost->packet.size = blocks * DIS_BLOCK < assembly->reach ? blocks * DIS_BLOCK : assembly->reach;
    return true;
}

void dis_fragments_free(DisFragments *fragments) {
    for (size_t i = 0; i <= DIS_ASSEMBLIES; i++) free(fragments->open[i]);
}
