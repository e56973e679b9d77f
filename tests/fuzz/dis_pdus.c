/* Any datagram: each PDU that is kept encodes to its own bytes, also by way of JSON. */
#include "target.h"

#include <orrery/dis_tools.h>

#include <string.h>

/* Returns where the next PDU may start. */
static size_t check_pdu(OrrDisScribe *scribe, const OrrDisPdu *pdu, const uint8_t *bytes,
                        size_t size, size_t start) {
    static uint8_t direct[ORR_DIS_LARGEST];
    static uint8_t indirect[ORR_DIS_LARGEST];
    OrrError error;
    REQUIRE(orr_dis_encode(pdu, direct, pdu->length, &error) == pdu->length);
    const uint8_t *found = memmem(bytes + start, size - start, direct, pdu->length);
    REQUIRE(found);

    size_t length = 0;
    REQUIRE(orr_dis_to_xml(scribe, pdu, NULL, NULL));
    const char *json = orr_dis_to_json(scribe, pdu, NULL, &length);
    const OrrDisPdu *read = orr_dis_from_json(scribe, json, length, (OrrPlace){0}, &error);
    REQUIRE(read);
    REQUIRE(orr_dis_encode(read, indirect, sizeof indirect, &error) == pdu->length);
    REQUIRE(memcmp(direct, indirect, pdu->length) == 0);
    return (size_t)(found - bytes) + pdu->length;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static OrrDisDatagram datagram;
    static const OrrDisFilter filter = {.entity_count = 1, .entities = {{1, 2, 3}}};
    OrrError error;
    OrrDisScribe *scribe = orr_dis_scribe_create(NULL, &error);
    OrrDisTable *table = orr_dis_table_create(NULL, &error);
    REQUIRE(orr_dis_decode(&datagram, bytes, size) == !datagram.damaged);
    for (size_t i = 0; i < datagram.fault_count; i++) {
        REQUIRE(datagram.faults[i].start <= datagram.faults[i].offset);
        REQUIRE(datagram.faults[i].offset <= size);
    }
    size_t start = 0;
    for (size_t i = 0; i < datagram.count; i++) {
        start = check_pdu(scribe, &datagram.pdus[i], bytes, size, start);
        orr_dis_filter_passes(&filter, &datagram.pdus[i]);
        orr_dis_table_update(table, &datagram.pdus[i], (double)i);
        orr_dis_table_expire(table, (double)i);
    }
    orr_dis_table_destroy(table);
    orr_dis_scribe_destroy(scribe);
    return 0;
}
