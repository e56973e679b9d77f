/* From captured frames to UDP datagrams: link layers, IP and its fragments. */
#ifndef DIS_TOOLS_FRAMES_H
#define DIS_TOOLS_FRAMES_H

#include <orrery/dis.h>

enum {
    ETHERNET_HEADER = 14,
    IPV4_HEADER = 20,
    IPV6_HEADER = 40,
    UDP_HEADER = 8,
    ETHER_IPV4 = 0x0800,
    ETHER_IPV6 = 0x86dd,
};

/* An IP packet's payload: a UDP datagram with its header, or a part of one. */
typedef struct DisPiece {
    OrrDisPacket packet; /* without ports */
    uint64_t frame;
    uint32_t identifier;
    size_t offset;
    bool more;
    bool cut; /* by the capture */
} DisPiece;

/* `link` is one of libpcap's DLT_ constants. */
bool dis_link_is_known(int link);

/* False unless the frame holds UDP. */
bool dis_unwrap(int link, const uint8_t *frame, size_t size, DisPiece *piece);

enum { DIS_ASSEMBLIES = 64, DIS_BLOCK = 8, DIS_BLOCKS = (ORR_DIS_LARGEST + 1) / DIS_BLOCK };

typedef struct DisAssembly {
    DisPiece first; /* to arrive */
    size_t size;    /* 0 until the last has come */
    size_t reach;
    size_t block_count;
    uint8_t has_block[DIS_BLOCKS];
    uint8_t bytes[DIS_BLOCKS * DIS_BLOCK];
} DisAssembly;

/* Starts zeroed. Pointers into it last until its next use. */
typedef struct DisFragments {
    size_t count;
    bool joined; /* the first spare one is the datagram that was last made whole */
    DisAssembly *open[DIS_ASSEMBLIES + 1]; /* oldest first; spare ones follow */
} DisFragments;

/* True when the piece was the last that was missing; it then is the whole datagram. */
bool dis_assemble(DisFragments *fragments, DisPiece *piece);

/* Gives up a datagram that is overdue at `now`, or the oldest if there is no room for another.
 * `lost` gets as much of its start as there is. */
bool dis_give_up(DisFragments *fragments, double now, DisPiece *lost);

void dis_fragments_free(DisFragments *fragments);

#endif
