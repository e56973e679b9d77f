/* Small networks, written as text. */
#ifndef TESTS_NETWORK_SUPPORT_H
#define TESTS_NETWORK_SUPPORT_H

#include "trial.h"

#define WITH_KIT "models: ['" SOURCE_DIR "/tests/network/models/kit.c']\n"

/* The nodes 1 to 3, as lines under `components`. */
#define ABC                                                                                        \
    "  a: {type: node, network: net}\n"                                                            \
    "  b: {type: node, network: net}\n"                                                            \
    "  c: {type: node, network: net}\n"

/* One message, in a stream of that name. `more` holds its length and any other fields. */
#define ONE(name, from, to, at, more)                                                              \
    "  " name ": {type: traffic, node: " from ", to: " to ", first: " at                           \
    ", limit: 1, length: " more "}\n"

/* When the stream's last message arrived, in microseconds; 0 if none did. */
double arrival(const Trial *trial, const char *stream);

/* A metric whose name is made as by printf. */
double metric(const Trial *trial, const char *format, ...) ORR_PRINTF(2, 3);

/* A scenario that is put together piece by piece. */
typedef struct Text {
    char chars[16384];
    size_t length;
} Text;

void add_text(Text *text, const char *format, ...) ORR_PRINTF(2, 3);

#endif
