/* PROFINET IO. Its cycle has a silent part for synchronisation, a part for isochronous real-time
 * (IRT) transfers that follow a table, and a part for other (NRT) frames, which hop through the
 * nodes' own switches. */
#ifndef MODELS_NETWORK_PROTOCOLS_PROFINET_H
#define MODELS_NETWORK_PROTOCOLS_PROFINET_H

#include <orrery/medium.h>

/* A node's last port leads back to itself. */
enum { CABLE_PORTS = 4, PORT_COUNT };

typedef struct Transfer {
    const char *stream;
    const char *from;
    const char *to;
    OrrTime offset;
    OrrTime time;

    OrrMessageStream carries;
    OrrAddress sender;
    OrrAddress receiver;
} Transfer;

typedef ORR_LIST_OF(const char *) Cable;
typedef enum Overflow { DROP, RESEND } Overflow;

typedef struct Profinet {
    OrrNetwork network;
    OrrTime sync;
    OrrTime irt;
    OrrTime nrt;
    ORR_LIST_OF(Transfer) transfers;
    ORR_LIST_OF(Cable) cables;
    int64_t memory;
    Overflow overflow;

    OrrAddress (*peers)[PORT_COUNT]; /* by address; 0 where there is no cable */
    uint8_t *ways;                   /* the port from each node towards each */
    struct Buffer *buffers;          /* one for each transfer */
    uint64_t arrivals;
} Profinet;

static inline uint8_t *way_of(const Profinet *net, OrrAddress from, OrrAddress to) {
    return &net->ways[(size_t)(to - 1) * net->network.node_count + from - 1];
}

/* Lays the cables, finds the ways and checks the table. */
bool prepare_profinet(OrrSetup *setup, Profinet *net);

#endif
