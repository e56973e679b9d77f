/* What the printing and the parsing of PDUs keep between calls. */
#ifndef DIS_TOOLS_SCRIBE_H
#define DIS_TOOLS_SCRIBE_H

#include "base/array.h"
#include "base/region.h"
#include "dis/tools/fields.h"

#include <orrery/dis_tools.h>

/* Of the JSON, the XML and the database. */
enum { DIS_FORMAT = 1 };

typedef struct DisEndpointText {
    OrrDisEndpoint endpoint;
    OrrDisText text;
} DisEndpointText;

struct OrrDisScribe {
    const OrrDisNames *names;
    ARRAY(char) text;
    DisEndpointText from; /* the last of each, as they seldom change */
    DisEndpointText to;
    OrrDisPdu pdu;
    Region lists;
    OrrDisPacket packet; /* when and where the JSON says it was; else as the one before */
};

/* The length of the text that the bytes hold before any closing zeros; 0 unless it is printable. */
size_t dis_text_length(DisItems bytes);

#endif
