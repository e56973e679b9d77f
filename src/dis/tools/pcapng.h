/* Frames from a pcapng file. libpcap refuses one whose interfaces differ in link type or snap
 * length, as they do after mergecap, or a capture on both a network and loopback. */
#ifndef DIS_TOOLS_PCAPNG_H
#define DIS_TOOLS_PCAPNG_H

#include "base/array.h"

#include <stdint.h>
#include <stdio.h>

typedef struct DisCapturedFrame {
    int link; /* one of libpcap's DLT_ constants */
    double time;
    const uint8_t *bytes;
    size_t size;
} DisCapturedFrame;

typedef struct DisInterface {
    int link;
    uint64_t ticks; /* in a second */
    double epoch;
} DisInterface;

/* Starts zeroed. */
typedef struct DisPcapng {
    bool begun;
    bool big_endian;
    uint32_t type;
    ARRAY(uint8_t) body;
    ARRAY(DisInterface) interfaces;
    const char *fault; /* why it cannot go on; NULL at a proper end */
} DisPcapng;

/* Reads the head of the file. */
bool dis_pcapng_begin(DisPcapng *reader, FILE *file);

/* The bytes last until the next call. A frame without a time leaves `frame->time` as it was. */
bool dis_pcapng_next(DisPcapng *reader, FILE *file, DisCapturedFrame *frame);

void dis_pcapng_free(DisPcapng *reader);

#endif
