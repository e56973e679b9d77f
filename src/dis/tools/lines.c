/* From JSON lines back to PDUs. */
#include "base/fail.h"
#include "base/letters.h"
#include "base/paths.h"
#include "base/unicode.h"
#include "dis/tools/capture.h"
#include "dis/tools/scribe.h"
#include "dis/tools/sink.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_OBJECT_SIZE = 16 << 20, READ_SIZE = 32 * 1024 };

typedef struct Lines {
    FILE *file;
    FILE *output;   /* is flushed before a wait for more */
    OrrPlace place; /* of the object's first line */
    int count;
    ARRAY(char) line;
    ARRAY(char) object;
    char buffer[READ_SIZE];
    size_t taken;
    size_t filled;
    bool ended;
} Lines;

static bool is_alone(const char *line, char bracket) {
    return *line == bracket && !*skip_spaces(line + 1);
}

static bool refill(Lines *lines, OrrError *error) {
    if (dis_would_wait(lines->file)) fflush(lines->output);
    ssize_t got = TEMP_FAILURE_RETRY(read(fileno(lines->file), lines->buffer, READ_SIZE));
    if (got < 0) return path_fail(error, lines->place.file);
    lines->taken = 0;
    lines->filled = (size_t)got;
    lines->ended = got == 0;
    return true;
}

/* The line has its end, and a zero after that. At the end of the file it is empty. */
static bool read_line(Lines *lines, OrrError *error) {
    lines->line.count = 0;
    for (const char *end = NULL; !end && !lines->ended;) {
        if (lines->taken == lines->filled && !refill(lines, error)) return false;
        const char *start = lines->buffer + lines->taken;
        end = memchr(start, '\n', lines->filled - lines->taken);
        size_t size = end ? (size_t)(end + 1 - start) : lines->filled - lines->taken;
        if (lines->object.count + lines->line.count + size > MAX_OBJECT_SIZE)
            return FAIL_INPUT(error, ((OrrPlace){lines->place.file, lines->count + 1, 1}),
                              "the object is longer than %d MiB; write one PDU a line",
                              MAX_OBJECT_SIZE >> 20);
        if (!ARRAY_APPEND(&lines->line, start, size)) return fail_memory(error);
        lines->line.items[lines->line.count] = 0;
        lines->taken += size;
    }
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
        if (!ARRAY_APPEND(&lines->object, line, size)) return fail_memory(error);
        if (first ? !is_alone(line, '{') : is_alone(line, '}')) break;
    }
    return true;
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
    Lines lines = {dis_open_input(job->capture, true, error),
                   .place = {dis_input_name(job->capture)}};
    if (!lines.file) return false;
    DisSink sink;
    bool pcap = job->format == ORR_DIS_PCAP;
    DisSupply supply = dis_is_stored(lines.file) ? DIS_STORED : DIS_STREAMED;
    bool done = dis_sink_open(&sink, job, supply, error) &&
                (!pcap || dis_recording_writing.begin(&sink, error));
    lines.output = sink.stream;
    while (done && !dis_is_interrupted(job)) {
        done = read_object(&lines, error);
        if (!done || !lines.object.count) break;
        done = encode_object(&lines, &sink, totals, error) && dis_sink_is_sound(&sink, error);
    }
    if (pcap) dis_recording_writing.release(&sink);
    bool repeatable = supply == DIS_STORED || !totals->pdus;
    fclose(lines.file);
    free(lines.line.items);
    free(lines.object.items);
    return dis_sink_close(&sink, done, repeatable, totals, error);
}
