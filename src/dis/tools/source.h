/* A job's input, from a capture or the network: decoded, filtered, and counted. */
#ifndef DIS_TOOLS_SOURCE_H
#define DIS_TOOLS_SOURCE_H

#include "base/array.h"

#include <orrery/dis_tools.h>

typedef enum DisEvent {
    DIS_PACKET,
    DIS_LULL, /* nothing more has come yet */
    DIS_END,
} DisEvent;

typedef struct DisSource {
    const OrrDisJob *job;
    OrrDisTotals *totals;
    OrrDisCapture *capture;
    OrrDisLink *link;
    double now;      /* the input's time; 0 where it has none */
    double deadline; /* NaN until a capture's first packet */
    bool in_lull;
    const OrrDisPacket *packet;
    ARRAY(OrrDisPdu) pdus; /* those of the packet that passed the filter */
    OrrDisDatagram datagram;
    uint8_t rebuilt[2 * ORR_DIS_LARGEST];
} DisSource;

/* `waits` is as for dis_open_input. */
DisSource *dis_source_open(const OrrDisJob *job, bool waits, OrrDisTotals *totals, OrrError *error);
void dis_source_close(DisSource *source);

DisEvent dis_source_next(DisSource *source);

/* The packet with just `pdus`, as they now are, and packed as its sender did. */
OrrDisPacket dis_source_rebuild(DisSource *source);

static inline bool dis_is_interrupted(const OrrDisJob *job) {
    return job->interrupted && job->interrupted(job->user);
}

/* Counts what is not a warning as damage. */
void dis_report(const OrrDisJob *job, OrrDisTotals *totals, const OrrError *fault, bool warning);

#endif
