/* From a datagram to its PDUs: framing, the readings that are tried, and what is said of faults. */
#include "base/array.h"
#include "dis/codec/reader.h"

#include <stdarg.h>
#include <stdio.h>

/* The quirks that cannot be seen, only tried. */
enum { GUESSES = ORR_DIS_OTHER_HEADS | ORR_DIS_OTHER_LAYOUT | ORR_DIS_RAW_RECORDS };

static const char *const quirk_texts[] = {
    "its lengths count the heads of records the other way",
    "it has the other reading of a disputed layout, or records without padding",
    "a record is too short for its type, so all are kept as bytes",
    "its last padding is missing",
    "the length of a system or beam disagrees with its counts",
    "its family is 0",
};

typedef struct Walk {
    OrrDisDatagram *datagram;
    const uint8_t *bytes;
    size_t start; /* of the current PDU */
    uint8_t *lists;
} Walk;

__attribute__((cold))
ORR_PRINTF(3, 4) static void report(const Walk *walk, OrrDisFault fault, const char *format, ...) {
    OrrDisDatagram *datagram = walk->datagram;
    datagram->damaged += !fault.warning;
    /* Warnings never crowd out the news of damage. */
    size_t room = fault.warning ? ORR_DIS_KEPT_FAULTS / 2 : ORR_DIS_KEPT_FAULTS;
    if (datagram->fault_count >= room) return;
    fault.start = walk->start;
    fault.offset += walk->start;
    int used = 0;
    if (fault.type >= 0) {
        used = snprintf(fault.message, sizeof fault.message, "%s: ", orr_dis_type_name(fault.type));
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault.message + used, sizeof fault.message - (size_t)used, format, arguments);
    va_end(arguments);
    datagram->faults[datagram->fault_count++] = fault;
}

static void report_failure(const Walk *walk, const DisReader *wire) {
    OrrDisFault fault = {.type = wire->pdu->type,
                         .offset = (size_t)(wire->at - walk->bytes) - walk->start};
    switch (wire->failure) {
    case DIS_CUT:
        report(walk, fault, "'%s' calls for %zu more bytes, but only %zu are left", wire->name,
               wire->figure, dis_left(wire));
        break;
    case DIS_TOO_MANY:
        report(walk, fault, "'%s' has a count of %zu, too many for the %zu bytes that are left",
               wire->name, wire->figure, dis_left(wire));
        break;
    case DIS_TOO_SHORT:
        report(walk, fault, "a record's '%s' is %zu, less than its own head", wire->name,
               wire->figure);
        break;
    case DIS_NO_STORAGE:
        report(walk, fault, "'%s' has more records than there is room for", wire->name);
        break;
    }
}

static inline bool attempt(const Walk *walk, DisReader *wire, size_t length, uint8_t quirks) {
    wire->at = walk->bytes + walk->start;
    wire->end = wire->at + length;
    wire->lists = walk->lists;
    wire->pdu->quirks = quirks;
    return dis_read_pdu(wire);
}

/* The usual reading has failed, or has left bytes over. Another wins only if it fits exactly. */
static bool guess(const Walk *walk, DisReader *wire, size_t length) {
    bool guessing = !walk->datagram->strict && dis_types[wire->pdu->type].read;
    for (uint8_t quirks = 1; guessing && quirks <= GUESSES; quirks++) {
        if (attempt(walk, wire, length, quirks) && !wire->pdu->extra_size) return true;
    }
    if (attempt(walk, wire, length, 0)) return true;
    report_failure(walk, wire);
    return false;
}

/* False if the PDU is refused for them. */
static bool weigh_quirks(const Walk *walk, OrrDisPdu *pdu) {
    if (!pdu->family && dis_types[pdu->type].family) pdu->quirks |= ORR_DIS_NO_FAMILY;
    if (!pdu->quirks) return true;
    OrrDisFault fault = {.warning = !walk->datagram->strict, .type = pdu->type};
    report(walk, fault, "%s", quirk_texts[__builtin_ctz(pdu->quirks)]);
    return fault.warning;
}

static inline void decode_pdu(Walk *walk, size_t length) {
    OrrDisDatagram *datagram = walk->datagram;
    DisReader wire;
    wire.pdu = (OrrDisPdu *)datagram->storage + datagram->count;
    if ((uint8_t *)(wire.pdu + 1) > walk->lists) {
        report(walk, (OrrDisFault){.type = -1}, "there is no room for more PDUs");
        return;
    }
    bool plain = attempt(walk, &wire, length, 0) && !wire.pdu->extra_size;
    if (!plain && !guess(walk, &wire, length)) return;
    if ((wire.pdu->quirks || !wire.pdu->family) && !weigh_quirks(walk, wire.pdu)) return;
    walk->lists = wire.lists;
    datagram->count++;
}

/* Nothing after this can be found. */
__attribute__((cold)) static void report_tail(const Walk *walk, size_t left) {
    const uint8_t *at = walk->bytes + walk->start;
    OrrDisFault fault = {.type = -1};
    if (walk->start && dis_all_zero(at, left)) {
        fault.warning = true;
        report(walk, fault, "%zu zeros follow the last PDU", left);
        return;
    }
    if (left < ORR_DIS_HEADER_SIZE) {
        report(walk, fault, "%zu bytes are left, too few for a PDU's header", left);
        return;
    }
    size_t length = load_be16(at + DIS_LENGTH_AT);
    fault.offset = DIS_LENGTH_AT;
    if (length < ORR_DIS_HEADER_SIZE) {
        report(walk, fault, "a length of %zu is less than a header's, so the rest cannot be read",
               length);
    } else {
        report(walk, fault, "%s: its length is %zu, but only %zu bytes are left",
               orr_dis_type_name(at[DIS_TYPE_AT]), length, left);
    }
}

bool orr_dis_decode(OrrDisDatagram *datagram, const void *bytes, size_t size) {
    datagram->count = 0;
    datagram->damaged = 0;
    datagram->fault_count = 0;
    datagram->pdus = (const OrrDisPdu *)datagram->storage;
    Walk walk = {datagram, bytes, 0, (uint8_t *)(datagram->storage + COUNT_OF(datagram->storage))};
    while (walk.start < size) {
        const uint8_t *at = walk.bytes + walk.start;
        size_t left = size - walk.start;
        size_t gap = dis_gap(walk.start, DIS_BUNDLE_ALIGNMENT);
        if (gap && gap <= left && dis_all_zero(at, gap)) {
            walk.start += gap;
            continue;
        }
        size_t length = left < ORR_DIS_HEADER_SIZE ? 0 : load_be16(at + DIS_LENGTH_AT);
        if (length < ORR_DIS_HEADER_SIZE || length > left) {
            report_tail(&walk, left);
            break;
        }
        if (*at && *at <= DIS_NEWEST_VERSION) {
            decode_pdu(&walk, length);
        } else {
            report(&walk, (OrrDisFault){.type = -1}, "version %d is none of DIS's 1 to 7", *at);
        }
        walk.start += length;
    }
    return !datagram->damaged;
}

bool orr_dis_decode_first(OrrDisSingle *single, const void *bytes, size_t size) {
    Walk walk = {NULL, bytes, 0, (uint8_t *)(single->lists + COUNT_OF(single->lists))};
    size_t length = size < ORR_DIS_HEADER_SIZE ? 0 : load_be16(walk.bytes + DIS_LENGTH_AT);
    DisReader wire = {.pdu = &single->pdu};
    return length >= ORR_DIS_HEADER_SIZE && length <= size && *walk.bytes &&
           *walk.bytes <= DIS_NEWEST_VERSION && attempt(&walk, &wire, length, 0);
}
