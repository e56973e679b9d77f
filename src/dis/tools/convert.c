/* From a capture or the network to a file. */
#include "base/fail.h"
#include "dis/tools/capture.h"
#include "dis/tools/scribe.h"
#include "dis/tools/sink.h"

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
    DisSource *source = dis_source_open(job, true, totals, error);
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
