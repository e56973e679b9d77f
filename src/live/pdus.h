/* DIS PDUs as JSON, to and from clients. */
#ifndef LIVE_PDUS_H
#define LIVE_PDUS_H

#include "live/source.h"

#include <orrery/dis_tools.h>

LiveTable *pdus_table(OrrLive *live);
void pdus_put(OrrLive *live, OrrDisScribe *scribe, double time, const char *direction,
              const OrrDisPdu *pdu);

/* Reads and encodes a request's `pdu`. Its lists then belong to the scribe. One without a timestamp
 * gets the present one, as receivers order states by it. */
bool pdus_read(OrrDisScribe *scribe, const LiveRequest *request, OrrDisPdu *pdu,
               uint8_t bytes[ORR_DIS_LARGEST], OrrError *error);

#endif
