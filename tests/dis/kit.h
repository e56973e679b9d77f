/* What the tests of DIS share: bytes, random PDUs, and captures made by hand. */
#ifndef TESTS_DIS_KIT_H
#define TESTS_DIS_KIT_H

#include "testing.h"

#include "base/array.h"
#include "base/region.h"

#include <orrery/dis_tools.h>

#include <string.h>

#define SAMPLES SOURCE_DIR "/../shared/data/dis/"

#define assert_near(found, expected, tolerance)                                                    \
    (fabs((double)(found) - (expected)) <= (tolerance)                                             \
         ? (void)0                                                                                 \
         : (print_error("%.12g is not %.12g\n", (double)(found), (double)(expected)), fail()))

/* Skips the test where the samples are absent. */
void need_samples(void);

typedef struct Bytes {
    size_t size;
    uint8_t at[1 << 16];
} Bytes;

/* Each appends. Spaces in the text are passed over. */
void add_hex(Bytes *bytes, const char *text);
void add_bytes(Bytes *bytes, const void *more, size_t size);
void add_pdu(Bytes *bytes, const OrrDisPdu *pdu);
void add_number(Bytes *bytes, uint64_t number, int width); /* big-endian */

/* These last until their next call. The datagram's bytes are a copy of just their size, so that a
 * sanitizer sees any read past them. */
const Bytes *hex(const char *text);
const OrrDisDatagram *decode(const uint8_t *bytes, size_t size, bool strict);
const char *json_text(const OrrDisPdu *pdu);
const OrrDisPdu *from_json(const char *text, OrrError *error);

/* Asserts that the PDU encodes to these bytes, directly and by way of JSON. */
void assert_round_trip(const OrrDisPdu *pdu, const uint8_t *bytes, size_t size);

uint64_t draw(uint64_t *seed);

/* Every field that is sent has a random value, padding too. */
OrrDisPdu random_pdu(uint64_t *seed, int type, int version, Region *lists);

/* A capture in the making, of pcap or pcapng. */
typedef struct Film {
    bool next_generation;
    Bytes file;
} Film;

void film_begin(Film *film, int link, bool next_generation);

/* A frame of a link header, given in hexadecimal, and a packet of which `missing` bytes are cut. */
void film_add(Film *film, double time, const char *link_header, const Bytes *packet,
              size_t missing);

/* From port 4000 of 10.0.0.1 or fd00::1 to that port of 10.0.0.2 or fd00::2. */
const Bytes *udp_of(const Bytes *payload, int port);

/* With `size` bytes of a UDP datagram from `offset` on: a fragment, unless that is all of it. */
const Bytes *ip_of(int version, const Bytes *udp, int identifier, size_t offset, size_t size);

#endif
