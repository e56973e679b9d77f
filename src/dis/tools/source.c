#include "dis/tools/source.h"

#include "base/fail.h"
#include "dis/tools/capture.h"

#include <stdlib.h>

static const double lull_seconds = 0.1;

static bool open_input(DisSource *source, bool waits, OrrError *error) {
    const OrrDisJob *job = source->job;
    if (!ARRAY_RESERVE(&source->pdus, ORR_DIS_LARGEST / ORR_DIS_HEADER_SIZE)) {
        return fail_memory(error);
    }
    if (job->capture) {
        FILE *file = dis_open_input(job->capture, waits, error);
        if (file)
            source->capture = dis_capture_of(file, dis_input_name(job->capture), job->port, error);
        return source->capture;
    }
    OrrDisLinkOptions options = job->link;
    if (!options.listen) options.listen = "127.0.0.1";
    source->link = orr_dis_open(&options, error);
    source->now = orr_dis_now();
    if (job->duration > 0) source->deadline = source->now + job->duration;
    return source->link;
}

DisSource *dis_source_open(const OrrDisJob *job, bool waits, OrrDisTotals *totals,
                           OrrError *error) {
    *totals = (OrrDisTotals){0};
    DisSource *source = calloc(1, sizeof *source);
    if (!source) {
        fail_memory(error);
        return NULL;
    }
    source->job = job;
    source->totals = totals;
    source->deadline = job->duration > 0 ? NAN : INFINITY;
    source->datagram.strict = job->strict;
    if (open_input(source, waits, error)) return source;
    dis_source_close(source);
    return NULL;
}

void dis_source_close(DisSource *source) {
    if (!source) return;
    if (source->capture) source->totals->foreign = dis_capture_foreign(source->capture);
    if (source->link) source->totals->dropped = orr_dis_counts(source->link).dropped;
    orr_dis_capture_close(source->capture);
    orr_dis_close(source->link);
    free(source->pdus.items);
    free(source);
}

void dis_report(const OrrDisJob *job, OrrDisTotals *totals, const OrrError *fault, bool warning) {
    totals->damaged += !warning;
    if (job->on_fault) job->on_fault(job->user, fault, warning);
}

static void report_faults(const DisSource *source) {
    const OrrDisDatagram *datagram = &source->datagram;
    uint64_t before = source->totals->damaged;
    for (size_t i = 0; i < datagram->fault_count; i++) {
        const OrrDisFault *fault = &datagram->faults[i];
        Phrase where =
            source->capture
                ? dis_capture_place(source->capture, fault->offset)
                : phrase_format("from %s, byte %zu",
                                orr_dis_endpoint_text(source->packet->from).text, fault->offset);
        OrrPlace place = {source->capture ? dis_input_name(source->job->capture) : NULL};
        OrrError error;
        orr_error_set(&error, ORR_ERROR_INPUT, place, "%s: %s%s", where.text,
                      fault->warning ? "warning: " : "", fault->message);
        dis_report(source->job, source->totals, &error, fault->warning);
    }
    source->totals->damaged = before + datagram->damaged;
}

static DisEvent take(DisSource *source, const OrrDisPacket *packet) {
    if (isnan(source->deadline)) source->deadline = packet->time + source->job->duration;
    if (packet->time > source->deadline) return DIS_END;
    if (packet->time > source->now) source->now = packet->time;
    source->packet = packet;
    source->in_lull = false;
    orr_dis_decode(&source->datagram, packet->bytes, packet->size);
    report_faults(source);
    source->pdus.count = 0;
    for (size_t i = 0; i < source->datagram.count; i++) {
        const OrrDisPdu *pdu = &source->datagram.pdus[i];
        if (!orr_dis_filter_passes(&source->job->filter, pdu)) continue;
        source->pdus.items[source->pdus.count++] = *pdu;
    }
    source->totals->datagrams++;
    source->totals->pdus += source->pdus.count;
    return DIS_PACKET;
}

static DisEvent read_capture(DisSource *source) {
    if (!source->in_lull && dis_capture_would_wait(source->capture)) {
        source->in_lull = true;
        return DIS_LULL;
    }
    while (!dis_is_interrupted(source->job)) {
        OrrError error;
        const OrrDisPacket *packet = orr_dis_capture_next(source->capture, &error);
        if (packet) return take(source, packet);
        if (error.kind == ORR_ERROR_NONE) break;
        dis_report(source->job, source->totals, &error, false);
    }
    return DIS_END;
}

/* An interruption only brings the deadline forward, so that all that came before it is kept. */
static DisEvent hear(DisSource *source) {
    if (dis_is_interrupted(source->job)) source->deadline = fmin(source->deadline, orr_dis_now());
    double timeout = source->in_lull ? fmin(lull_seconds, source->deadline - orr_dis_now()) : 0;
    const OrrDisPacket *packet = orr_dis_receive_packet(source->link, timeout);
    if (packet) return take(source, packet);
    if (source->in_lull && timeout <= 0) return DIS_END;
    source->now = orr_dis_now();
    source->in_lull = true;
    return DIS_LULL;
}

DisEvent dis_source_next(DisSource *source) {
    if (source->job->count && source->totals->pdus >= source->job->count) return DIS_END;
    return source->capture ? read_capture(source) : hear(source);
}

OrrDisPacket dis_source_rebuild(DisSource *source) {
    size_t tight_size = 0;
    for (size_t i = 0; i < source->datagram.count; i++)
        tight_size += source->datagram.pdus[i].length;
    bool tight = tight_size == source->packet->size;
    OrrDisPacket packet = *source->packet;
    packet.bytes = source->rebuilt;
    packet.size = 0;
    for (size_t i = 0; i < source->pdus.count; i++) {
        const OrrDisPdu *pdu = &source->pdus.items[i];
        OrrError error;
        if (tight) {
            packet.size +=
                orr_dis_encode(pdu, source->rebuilt + packet.size, ORR_DIS_LARGEST, &error);
        } else {
            orr_dis_bundle(pdu, source->rebuilt, ORR_DIS_LARGEST, &packet.size, &error);
        }
    }
    return packet;
}
