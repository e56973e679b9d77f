/* The public headers, which the build embeds so that models compile wherever the library lies. */
#ifndef SCENARIO_NATIVE_HEADERS_H
#define SCENARIO_NATIVE_HEADERS_H

typedef struct EmbeddedHeader {
    const char *name; /* "orrery.h"; NULL ends the table */
    const char *text;
} EmbeddedHeader;

extern const EmbeddedHeader embedded_headers[];

#endif
