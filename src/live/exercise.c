/* The feed of a DIS exercise, from the network or from a capture. */
#include "base/fail.h"
#include "base/phrase.h"
#include "dis/tools/source.h"
#include "live/pdus.h"
#include "live/theatre.h"

#include <poll.h>
#include <stdlib.h>
#include <xxhash.h>

enum { AWAITED_ECHOES = 256, REST_MILLISECONDS = 5 };

/* Of a capture, all of which a browser must hold. */
enum { MOST_ROWS = 500000 };

/* In seconds. */
static const double commit_every = 0.04;

typedef struct Exercise {
    const OrrDisJob *job;
    DisSource *source;
    OrrLive *live;
    Theatre theatre;
    OrrDisScribe *reader; /* of clients' PDUs, which the writer must leave as they are */
    OrrDisScribe *writer;
    bool pdus_wanted;
    size_t sent;
    uint64_t echoes[AWAITED_ECHOES]; /* hashes of the latest that it sent, which may come back */
} Exercise;

static double elapsed(const Exercise *exercise) {
    return exercise->theatre.now - exercise->theatre.origin;
}

static void take_pdu(Exercise *exercise, const OrrDisPdu *pdu, const char *direction) {
    theatre_take(&exercise->theatre, pdu);
    if (exercise->pdus_wanted)
        pdus_put(exercise->live, exercise->writer, elapsed(exercise), direction, pdu);
}

static void take_packet(Exercise *exercise) {
    for (size_t i = 0; i < exercise->source->pdus.count; i++)
        take_pdu(exercise, &exercise->source->pdus.items[i], "in");
}

static bool begin(Exercise *exercise, const OrrLiveOptions *options, const char *name,
                  OrrError *error) {
    bool recorded = exercise->job->capture;
    exercise->live = live_start(options, recorded ? "result" : "exercise", name, error);
    if (!exercise->live) return false;
    if (recorded) live_keep_all(exercise->live);
    exercise->theatre =
        (Theatre){exercise->live, exercise->job->names, recorded, exercise->source->now};
    return theatre_open(&exercise->theatre, error);
}

/* A capture */

static DisEvent next_packet(DisSource *source) {
    DisEvent event = DIS_LULL;
    while (event == DIS_LULL) event = dis_source_next(source);
    return event;
}

static void report_cut(const Exercise *exercise) {
    OrrError note;
    orr_error_set(&note, ORR_ERROR_INPUT, (OrrPlace){exercise->job->capture},
                  "warning: only its first %.0f s are shown; choose fewer entities with --entity, "
                  "or watch it as `orrery dis replay` sends it",
                  elapsed(exercise));
    dis_report(exercise->job, exercise->source->totals, &note, true);
}

static bool show_capture(Exercise *exercise, const OrrLiveOptions *options, OrrError *error) {
    DisSource *source = exercise->source;
    const char *path = exercise->job->capture;
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    DisEvent event = next_packet(source);
    while (event == DIS_PACKET && !source->pdus.count) event = next_packet(source);
    if (event == DIS_END)
        return FAIL_INPUT(error, (OrrPlace){path},
                          "it has no DIS PDUs to show; give a capture of an exercise, and its UDP "
                          "port with --port if that is unusual");
    if (!begin(exercise, options, name, error)) return false;
    for (; event == DIS_PACKET && exercise->theatre.rows < MOST_ROWS; event = next_packet(source)) {
        theatre_advance(&exercise->theatre, source->now);
        take_packet(exercise);
    }
    if (event == DIS_PACKET) report_cut(exercise);
    LiveTable *run =
        live_table(exercise->live, &(LiveTableSpec){"run", LIVE_NAMES("name", "start", "until")});
    live_put(exercise->live, run,
             (LiveCell[]){LIVE_TEXT(name), LIVE_TEXT(""), LIVE_NUMBER(elapsed(exercise))});
    live_commit(exercise->live, elapsed(exercise));
    live_linger(exercise->live);
    return true;
}

/* The network */

static bool is_echo(Exercise *exercise, const OrrDisPacket *packet) {
    if (!exercise->sent) return false;
    uint64_t hash = XXH3_64bits(packet->bytes, packet->size);
    for (size_t i = 0; i < AWAITED_ECHOES; i++) {
        if (exercise->echoes[i] != hash) continue;
        exercise->echoes[i] = 0;
        return true;
    }
    return false;
}

static bool send_pdu(Exercise *exercise, const LiveRequest *request, OrrError *error) {
    OrrDisPdu pdu;
    uint8_t bytes[ORR_DIS_LARGEST];
    if (!pdus_read(exercise->reader, request, &pdu, bytes, error)) return false;
    size_t size = pdu.length;
    OrrDisLink *link = exercise->source->link;
    if (!orr_dis_queue_bytes(link, bytes, size, error) || !orr_dis_flush(link, error)) return false;
    exercise->echoes[exercise->sent++ % AWAITED_ECHOES] = XXH3_64bits(bytes, size);
    if (orr_dis_filter_passes(&exercise->job->filter, &pdu)) take_pdu(exercise, &pdu, "out");
    return true;
}

/* No more than can be known again when they come back. */
static void answer_requests(Exercise *exercise) {
    for (int i = 0; i < AWAITED_ECHOES / 4; i++) {
        LiveRequest *request = live_take_request(exercise->live, 0);
        OrrError error;
        if (!request) return;
        if (strcmp(request->type, "pdu") != 0) {
            live_refuse_type(exercise->live, request, LIVE_NAMES("pdu"));
        } else if (send_pdu(exercise, request, &error)) {
            live_reply(exercise->live, request, NULL);
        } else {
            live_refuse(exercise->live, request, &error);
        }
    }
}

/* The source would wait longer than clients' PDUs should. */
static void rest(DisSource *source) {
    struct pollfd socket = {.fd = orr_dis_descriptor(source->link), .events = POLLIN};
    poll(&socket, 1, REST_MILLISECONDS);
    source->in_lull = false;
}

static void follow(Exercise *exercise) {
    DisSource *source = exercise->source;
    double committed = -INFINITY;
    for (DisEvent event; (event = dis_source_next(source)) != DIS_END;) {
        theatre_advance(&exercise->theatre, source->now);
        bool due = fabs(source->now - committed) >= commit_every;
        if (due || !exercise->pdus_wanted)
            exercise->pdus_wanted = live_is_wanted(exercise->live, "pdus");
        if (event == DIS_PACKET && !is_echo(exercise, source->packet)) take_packet(exercise);
        if (due || event == DIS_LULL) answer_requests(exercise);
        if (due) {
            committed = source->now;
            live_commit(exercise->live, elapsed(exercise));
            if (!live_goes_on(exercise->live)) return;
        }
        if (event == DIS_LULL) rest(source);
    }
}

static bool show_network(Exercise *exercise, const OrrLiveOptions *options, OrrError *error) {
    const OrrDisJob *job = exercise->job;
    OrrDisEndpoint endpoint = orr_dis_listening_on(exercise->source->link);
    Phrase name = phrase_format("DIS on %s", orr_dis_endpoint_text(endpoint).text);
    exercise->reader = orr_dis_scribe_create(NULL, error);
    exercise->writer = orr_dis_scribe_create(job->names, error);
    if (!exercise->reader || !exercise->writer) return false;
    if (job->on_listening) job->on_listening(job->user, endpoint);
    if (!begin(exercise, options, name.text, error)) return false;
    pdus_table(exercise->live);
    follow(exercise);
    return true;
}

bool orr_view_exercise(const OrrDisJob *job, const OrrLiveOptions *options, OrrDisTotals *totals,
                       OrrError *error) {
    Exercise exercise = {job, dis_source_open(job, false, totals, error)};
    if (!exercise.source) return false;
    bool done = (job->capture ? show_capture : show_network)(&exercise, options, error);
    theatre_close(&exercise.theatre);
    orr_dis_scribe_destroy(exercise.reader);
    orr_dis_scribe_destroy(exercise.writer);
    orr_live_destroy(exercise.live);
    dis_source_close(exercise.source);
    return done;
}
