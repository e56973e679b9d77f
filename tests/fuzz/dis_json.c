/* Any line: it is refused with a message, or it gives a PDU that can be encoded and decoded. */
#include "target.h"

#include <orrery/dis_tools.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static uint8_t encoded[ORR_DIS_LARGEST];
    static OrrDisDatagram datagram;
    OrrError error = {0};
    OrrDisScribe *scribe = orr_dis_scribe_create(NULL, &error);
    const OrrDisPdu *pdu =
        orr_dis_from_json(scribe, (const char *)bytes, size, (OrrPlace){0}, &error);
    size_t length = pdu ? orr_dis_encode(pdu, encoded, sizeof encoded, &error) : 0;
    REQUIRE(length || *error.message);
    orr_dis_decode(&datagram, encoded, length);
    orr_dis_scribe_destroy(scribe);
    return 0;
}
