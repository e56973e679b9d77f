/* From a capture or the network to a file, and from JSON lines back to PDUs. */
#include "base/fail.h"
#include "base/letters.h"
#include "base/unicode.h"
#include "dis/tools/capture.h"
#include "dis/tools/scribe.h"
#include "dis/tools/sink.h"

#include <errno.h>
#include <stdlib.h>

static const double refresh_seconds = 0.4;

static bool write_lines(DisSink *sink, DisSource *source, OrrError *error) {
    bool xml = sink->job->format == ORR_DIS_XML;
    for (size_t i = 0; i < source->pdus.count; i++) {
        size_t length = 0;
        const char *line = (xml ? orr_dis_to_xml : orr_dis_to_json)(
            sink->scribe, &source->pdus.items[i], source->packet, &length);
        if (!line) return fail_memory(error);
        fwrite(line, 1, length, sink->stream);
        putc('\n', sink->stream);
    }
    return true;
}

static bool begin_xml(DisSink *sink, OrrError *error) {
    fprintf(sink->stream, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<dis format=\"%d\">\n",
            DIS_FORMAT);
    return dis_sink_is_sound(sink, error);
}

static bool finish_xml(DisSink *sink, const DisSource *source, OrrError *error) {
    (void)source;
    fputs("</dis>\n", sink->stream);
    return dis_sink_is_sound(sink, error);
}

static const DisWriting *writing_of(OrrDisFormat format) {
    static const DisWriting json = {.write = write_lines};
    static const DisWriting xml = {.begin = begin_xml, .write = write_lines, .finish = finish_xml};
    switch (format) {
    case ORR_DIS_XML:
        return &xml;
    case ORR_DIS_SQLITE:
        return &dis_database_writing;
    case ORR_DIS_PCAP:
        return &dis_recording_writing;
    case ORR_DIS_TABLE:
        return &dis_roster_writing;
    default:
        return &json;
    }
}

static bool pump(DisSource *source, DisSink *sink, const DisWriting *writing, OrrError *error) {
    const OrrDisJob *job = source->job;
    if (source->link && job->on_listening) {
        job->on_listening(job->user, orr_dis_listening_on(source->link));
    }
    double refreshed = 0;
    for (DisEvent event; (event = dis_source_next(source)) != DIS_END;) {
        if (event == DIS_PACKET && !writing->write(sink, source, error)) return false;
        bool due = source->link && fabs(source->now - refreshed) >= refresh_seconds;
        if (due) refreshed = source->now;
        if (due && writing->refresh && !writing->refresh(sink, source, error)) return false;
        if (due || event == DIS_LULL) fflush(sink->stream);
        if (!dis_sink_is_sound(sink, error)) return false;
    }
    return !writing->finish || writing->finish(sink, source, error);
}

bool orr_dis_convert(const OrrDisJob *job, OrrDisTotals *totals, OrrError *error) {
    DisSource *source = dis_source_open(job, totals, error);
    if (!source) return false;
    const DisWriting *writing = writing_of(job->format);
    DisSink sink;
    DisSupply supply = !source->capture                         ? DIS_HEARD
                       : dis_capture_is_stored(source->capture) ? DIS_STORED
                                                                : DIS_STREAMED;
    bool done = dis_sink_open(&sink, job, supply, error) &&
                (!writing->begin || writing->begin(&sink, error)) &&
                pump(source, &sink, writing, error);
    if (writing->release) writing->release(&sink);
    /* What came by the network or a pipe may exist nowhere else. */
    bool repeatable =
        supply == DIS_HEARD ? !done && !totals->datagrams : supply == DIS_STORED || !totals->pdus;
    dis_source_close(source);
    return dis_sink_close(&sink, done, repeatable, totals, error);
}

enum { MAX_OBJECT_SIZE = 16 << 20 };

typedef struct Lines {
    FILE *file;
    OrrPlace place; /* of the object's first line */
    int count;
    ARRAY(char) line;
    ARRAY(char) object;
} Lines;

static bool is_alone(const char *line, char bracket) {
    return *line == bracket && !*skip_spaces(line + 1);
}

/* The line has its end, and a zero after that. At the end of the file it is empty. */
static bool read_line(Lines *lines, OrrError *error) {
    lines->line.count = 0;
    for (int byte = 0; byte != '\n' && (byte = getc_unlocked(lines->file)) != EOF;) {
        if (lines->object.count + lines->line.count == MAX_OBJECT_SIZE)
            return FAIL_INPUT(error, ((OrrPlace){lines->place.file, lines->count + 1, 1}),
                              "the object is longer than %d MiB; write one PDU a line",
                              MAX_OBJECT_SIZE >> 20);
        if (!ARRAY_PUSH(&lines->line, (char)byte)) return fail_memory(error);
    }
    if (!ARRAY_RESERVE(&lines->line, 1)) return fail_memory(error);
    lines->line.items[lines->line.count] = 0;
    return true;
}

/* An object is a line or, as jq prints it, all from a lone "{" to a lone "}". At the end of the
 * file it is empty. */
static bool read_object(Lines *lines, OrrError *error) {
    lines->object.count = 0;
    for (;;) {
        if (!read_line(lines, error)) return false;
        if (!lines->line.count) break;
        const char *line = lines->line.items;
        if (!lines->count++ && is_utf16(line, lines->line.count)) {
            return FAIL_INPUT(error, lines->place, "it is UTF-16; save it as UTF-8");
        }
        bool first = !lines->object.count;
        if (first) line += utf8_mark_length(line, lines->line.count);
        size_t size = (size_t)(lines->line.items + lines->line.count - line);
        if (first && skip_spaces(line) == line + size) continue;
        if (first) lines->place = (OrrPlace){lines->place.file, lines->count, 1};
        if (first && *line == '[') {
            return FAIL_INPUT(error, lines->place,
                              "this is a list; write one object a line, as jq -c '.[]' does");
        }
        if (!ARRAY_RESERVE(&lines->object, size)) return fail_memory(error);
        memcpy(lines->object.items + lines->object.count, line, size);
        lines->object.count += size;
        if (first ? !is_alone(line, '{') : is_alone(line, '}')) break;
    }
    return !ferror(lines->file) ||
           FAIL_INPUT(error, (OrrPlace){lines->place.file}, "cannot read it: %s", strerror(errno));
}

static bool encode_object(const Lines *lines, DisSink *sink, OrrDisTotals *totals,
                          OrrError *error) {
    uint8_t bytes[ORR_DIS_LARGEST];
    OrrError fault;
    const OrrDisPdu *pdu = orr_dis_from_json(sink->scribe, lines->object.items, lines->object.count,
                                             lines->place, &fault);
    if (pdu && !orr_dis_filter_passes(&sink->job->filter, pdu)) return true;
    size_t size = pdu ? orr_dis_encode(pdu, bytes, sizeof bytes, &fault) : 0;
    if (pdu && !size) orr_error_set(&fault, fault.kind, lines->place, "%s", fault.message);
    if (!size) dis_report(sink->job, totals, &fault, false);
    if (!size) return true;
    totals->pdus++;
    if (sink->job->format != ORR_DIS_PCAP) {
        fwrite(bytes, 1, size, sink->stream);
        return true;
    }
    OrrDisPacket packet = sink->scribe->packet;
    packet.bytes = bytes;
    packet.size = size;
    return dis_record(sink, packet, error);
}

bool orr_dis_encode_lines(const OrrDisJob *job, OrrDisTotals *totals, OrrError *error) {
    *totals = (OrrDisTotals){0};
    Lines lines = {dis_open_input(job->capture, error), {dis_input_name(job->capture)}};
    if (!lines.file) return false;
    DisSink sink;
    bool pcap = job->format == ORR_DIS_PCAP;
    DisSupply supply = dis_is_stored(lines.file) ? DIS_STORED : DIS_STREAMED;
    bool done = dis_sink_open(&sink, job, supply, error) &&
                (!pcap || dis_recording_writing.begin(&sink, error));
    while (done && !dis_is_interrupted(job)) {
        done = read_object(&lines, error);
        if (!done || !lines.object.count) break;
        done = encode_object(&lines, &sink, totals, error);
        if (dis_would_wait(lines.file)) fflush(sink.stream);
        done = done && dis_sink_is_sound(&sink, error);
    }
    if (pcap) dis_recording_writing.release(&sink);
    bool repeatable = supply == DIS_STORED || !totals->pdus;
    fclose(lines.file);
    free(lines.line.items);
    free(lines.object.items);
    return dis_sink_close(&sink, done, repeatable, totals, error);
}
