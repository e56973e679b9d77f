/* DIS as text and in files: JSON, names, filters, captures, logs and replay. Link
 * liborrery-dis-tools, which holds all of dis.h too. */
#ifndef ORRERY_DIS_TOOLS_H
#define ORRERY_DIS_TOOLS_H

#include <orrery/dis.h>

#include <stdio.h>

/* The names of entity types, from the XML edition of SISO-REF-010. */
typedef struct OrrDisNames OrrDisNames;

ORR_API OrrDisNames *orr_dis_names_load(const char *path, OrrError *error);
ORR_API void orr_dis_names_destroy(OrrDisNames *names);

/* The most specific name that the file has for it. Without one, or if `names` is NULL, the domain
 * and kind, such as "land platform", which are written to `buffer`. */
ORR_API const char *orr_dis_entity_type_name(const OrrDisNames *names, OrrDisEntityType type,
                                             OrrDisText *buffer);

/* Turns PDUs into text and back. What it returns lasts until its next call. */
typedef struct OrrDisScribe OrrDisScribe;

/* `names` may be NULL. */
ORR_API OrrDisScribe *orr_dis_scribe_create(const OrrDisNames *names, OrrError *error);
ORR_API void orr_dis_scribe_destroy(OrrDisScribe *scribe);

/* One line without its line break, or NULL if there is no memory. With a packet it also tells when
 * and where the PDU was seen. `packet` and `length` may be NULL. */
ORR_API const char *orr_dis_to_json(OrrDisScribe *scribe, const OrrDisPdu *pdu,
                                    const OrrDisPacket *packet, size_t *length);
ORR_API const char *orr_dis_to_xml(OrrDisScribe *scribe, const OrrDisPdu *pdu,
                                   const OrrDisPacket *packet, size_t *length);

/* Only `type` is needed. Fields that are left out are 0, except version 7, exercise 1, the
 * type's family and ASCII for a marking's text. Counts follow from their lists. `place` is the
 * text's, for errors. */
ORR_API const OrrDisPdu *orr_dis_from_json(OrrDisScribe *scribe, const char *text, size_t length,
                                           OrrPlace place, OrrError *error);

enum { ORR_DIS_FILTER_ENTITIES = 64 };

/* A zeroed filter passes everything. */
typedef struct OrrDisFilter {
    bool by_exercise;
    bool by_type;
    bool exercises[256];
    bool types[256];
    size_t entity_count;
    OrrDisId entities[ORR_DIS_FILTER_ENTITIES]; /* a PDU must name one, in any role */
} OrrDisFilter;

/* Each text is NULL or a list with commas: "1,2", "fire,3", "1:3001:4,2:*:*". */
ORR_API bool orr_dis_filter_read(OrrDisFilter *filter, const char *exercises, const char *types,
                                 const char *entities, OrrError *error);
ORR_API bool orr_dis_filter_passes(const OrrDisFilter *filter, const OrrDisPdu *pdu);

/* A file of pcap, pcapng, or PDUs one after another, each of which is then a packet. */
typedef struct OrrDisCapture OrrDisCapture;

/* "-" is the standard input. It gives the UDP datagrams to or from `port`. With 0 it gives those
 * that look like DIS, and all to port 3000 or to a port that has had DIS. */
ORR_API OrrDisCapture *orr_dis_capture_open(const char *path, int port, OrrError *error);
ORR_API void orr_dis_capture_close(OrrDisCapture *capture);

/* NULL at the end, with `error->kind` ORR_ERROR_NONE. NULL with an error for a part that cannot be
 * read: call again for what follows it. */
ORR_API const OrrDisPacket *orr_dis_capture_next(OrrDisCapture *capture, OrrError *error);

/* Whole jobs, as the command line does them. */

typedef enum OrrDisFormat {
    ORR_DIS_JSON,
    ORR_DIS_XML,
    ORR_DIS_SQLITE,
    ORR_DIS_PCAP,
    ORR_DIS_TABLE, /* of the entities that are there at the end */
} OrrDisFormat;

/* By its name, such as "sqlite", or without one by the path's extension. Either may be NULL, and
 * `format` stays as it is if neither tells. */
ORR_API bool orr_dis_read_format(const char *name, const char *path, OrrDisFormat *format,
                                 OrrError *error);

typedef struct OrrDisJob {
    const char *capture; /* the input; without it, what `link.listen` hears */
    int port;
    OrrDisLinkOptions link;
    bool strict;
    OrrDisFilter filter;
    uint64_t count;  /* stop after the datagram that brings this many PDUs through the filter */
    double duration; /* stop after this much of the input's time */

    OrrDisFormat format;
    const char *path; /* a new file; without it, `stream` */
    FILE *stream;
    bool replace;
    bool redraw; /* the stream is a terminal, on which a listener keeps the table up to date */
    const OrrDisNames *names;

    double speed; /* of a replay; default 1; INFINITY never waits */
    bool keep_timestamps;
    bool scale_motion; /* multiplies entities' rates to suit the speed */

    /* Each may be NULL. */
    void (*on_listening)(void *user, OrrDisEndpoint endpoint);
    void (*on_fault)(void *user, const OrrError *fault, bool warning);
    bool (*interrupted)(void *user);
    void *user;
} OrrDisJob;

typedef struct OrrDisTotals {
    uint64_t datagrams;
    uint64_t pdus; /* that passed the filter */
    uint64_t damaged;
    uint64_t dropped; /* by the system */
    uint64_t foreign; /* a capture's frames that held no DIS */
} OrrDisTotals;

/* Writes the input in the job's format. Damaged PDUs are reported and passed over, except that a
 * pcap without a filter keeps every datagram as it came. */
ORR_API bool orr_dis_convert(const OrrDisJob *job, OrrDisTotals *totals, OrrError *error);

/* Sends a capture's sound PDUs to `link.send_to`, in their bundles and at their times. */
ORR_API bool orr_dis_replay(const OrrDisJob *job, OrrDisTotals *totals, OrrError *error);

/* Turns the JSON lines of the file `capture` into PDUs one after another, on `path` or `stream`;
 * or, if the format is pcap, into a datagram each. A bad line is reported and passed over. */
ORR_API bool orr_dis_encode_lines(const OrrDisJob *job, OrrDisTotals *totals, OrrError *error);

#endif
