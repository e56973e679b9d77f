#include "live/pdus.h"

#include "base/fail.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT_PDUS = 1000 };

LiveTable *pdus_table(OrrLive *live) {
    return live_table(
        live, &(LiveTableSpec){"pdus", LIVE_NAMES("time", "direction", "pdu"), .keep = KEPT_PDUS});
}

void pdus_put(OrrLive *live, OrrDisScribe *scribe, double time, const char *direction,
              const OrrDisPdu *pdu) {
    const char *line = orr_dis_to_json(scribe, pdu, NULL, NULL);
    live_put(live, pdus_table(live),
             (LiveCell[]){LIVE_NUMBER(time), LIVE_TEXT(direction), LIVE_JSON(line)});
}

bool pdus_read(OrrDisScribe *scribe, const LiveRequest *request, OrrDisPdu *pdu,
               uint8_t bytes[ORR_DIS_LARGEST], OrrError *error) {
    const json_t *given = json_object_get(request->message, "pdu");
    if (!json_is_object(given))
        return FAIL_INPUT(error, (OrrPlace){0},
                          "`pdu` is missing; give an object as `orrery dis decode` prints it");
    char *text = json_dumps(given, JSON_COMPACT);
    if (!text) return fail_memory(error);
    const OrrDisPdu *read = orr_dis_from_json(scribe, text, strlen(text), (OrrPlace){0}, error);
    free(text);
    if (!read) return false;
    *pdu = *read;
    if (!json_object_get(given, "timestamp"))
        pdu->timestamp = orr_dis_timestamp(orr_dis_now(), false);
    pdu->length = (uint16_t)orr_dis_encode(pdu, bytes, ORR_DIS_LARGEST, error);
    return pdu->length > 0;
}
