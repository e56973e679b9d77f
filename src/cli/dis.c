/* orrery dis decode | encode | listen | record | replay. */
#include "cli/commands.h"
#include "cli/live.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#include <orrery/dis_tools.h>
#include <orrery/text.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define FILTERS OPTION_DIS_EXERCISE, OPTION_DIS_TYPE, OPTION_DIS_ENTITY
#define INPUT FILTERS, OPTION_DIS_COUNT, OPTION_DURATION, OPTION_DIS_STRICT
#define OUTPUT OPTION_DIS_FORMAT, OPTION_DIS_NAMES, OPTION_DIS_REPLACE
#define NETWORK OPTION_DIS_LISTEN, OPTION_DIS_INTERFACE

/* One odd sender would otherwise bury all else. Of a file, every damaged PDU is reported. */
enum { MOST_REMARKS = 20 };

typedef enum Tool { DECODE, ENCODE, LISTEN, RECORD, REPLAY, TOOL_COUNT } Tool;

static const Syntax syntaxes[TOOL_COUNT] = {
    {"dis decode FILE",
     "Prints a file of pcap, pcapng or PDUs as one JSON object a PDU.",
     "the file",
     {OPTION_DIS_PORT, INPUT, OPTION_DIS_OUT, OUTPUT, OPTION_HELP}},
    {"dis encode [FILE]",
     "Turns the JSON lines of `orrery dis decode` back into the bytes of the PDUs, or into a\n"
     "capture if --out names a pcap file.",
     NULL,
     {FILTERS, OPTION_DIS_OUT, OPTION_DIS_REPLACE, OPTION_HELP}},
    {"dis listen [HOST:PORT]",
     "Shows an exercise: a table of entities on a terminal, else JSON lines.",
     NULL,
     {NETWORK, INPUT, OPTION_DIS_OUT, OUTPUT, OPTION_HELP}},
    {"dis record FILE",
     "Records an exercise until Ctrl-C, as pcap or as the file's name says.",
     "the file",
     {NETWORK, INPUT, OUTPUT, OPTION_HELP}},
    {"dis replay FILE",
     "Sends a capture again, at its own pace and with fresh timestamps.",
     "the file",
     {OPTION_DIS_TO, OPTION_DIS_INTERFACE, OPTION_DIS_HOPS, OPTION_PLAY_SPEED,
      OPTION_DIS_KEEP_TIMESTAMPS, OPTION_DIS_SCALE_MOTION, OPTION_DIS_PORT, INPUT, OPTION_HELP}},
};

typedef struct Session {
    Tool tool;
    OrrDisJob job;
    int remarks;
    const OrrLiveOptions *page; /* on which a listener or a decoder shows what it gets */
} Session;

static bool is_live(const Session *session) {
    return session->tool == LISTEN || session->tool == RECORD;
}

static bool is_redrawn(const OrrDisJob *job) { return job->redraw && job->format == ORR_DIS_TABLE; }

static void on_listening(void *user, OrrDisEndpoint endpoint) {
    const Session *session = user;
    if (is_redrawn(&session->job)) {
        fputs("\033[2J", stdout);
    } else {
        fprintf(stderr, "Listening on %s; Ctrl-C stops.\n", orr_dis_endpoint_text(endpoint).text);
    }
}

static void on_fault(void *user, const OrrError *fault, bool warning) {
    Session *session = user;
    bool limited = warning || is_live(session);
    if (is_redrawn(&session->job) || (limited && session->remarks == MOST_REMARKS)) return;
    report_error(fault);
    if (limited && ++session->remarks == MOST_REMARKS) {
        fputs("orrery: more of the kind are not shown\n", stderr);
    }
}

static bool read_format(Session *session, const char *text, OrrError *error) {
    OrrDisJob *job = &session->job;
    OrrDisFormat usual = job->redraw ? ORR_DIS_TABLE : ORR_DIS_JSON;
    job->format = session->tool == RECORD ? ORR_DIS_PCAP : usual;
    if (!orr_dis_read_format(text, job->path, &job->format, error)) return false;
    bool binary = session->tool == ENCODE || job->format == ORR_DIS_PCAP;
    return !binary || job->path || !is_terminal(stdout) ||
           REFUSE(error, "the output is binary; send it to a pipe, or to a file with --out");
}

static bool read_operand(Session *session, const char *operand, OrrError *error) {
    OrrDisJob *job = &session->job;
    if (session->tool == LISTEN) {
        if (operand && job->link.listen) return REFUSE(error, "there are two addresses; give one");
        if (operand) job->link.listen = operand;
        return true;
    }
    *(session->tool == RECORD ? &job->path : &job->capture) = operand;
    return true;
}

static bool read_job(Session *session, const Arguments *arguments, OrrError *error) {
    char *const *texts = arguments->texts;
    OrrDisJob *job = &session->job;
    *job = (OrrDisJob){
        .link = {texts[OPTION_DIS_LISTEN], texts[OPTION_DIS_TO], texts[OPTION_DIS_INTERFACE]},
        .strict = arguments->given[OPTION_DIS_STRICT],
        .path = texts[OPTION_DIS_OUT],
        .stream = stdout,
        .replace = arguments->given[OPTION_DIS_REPLACE],
        .keep_timestamps = arguments->given[OPTION_DIS_KEEP_TIMESTAMPS],
        .scale_motion = arguments->given[OPTION_DIS_SCALE_MOTION],
        .on_listening = on_listening,
        .on_fault = on_fault,
        .interrupted = is_interrupted,
        .user = session};
    if (!read_operand(session, arguments->operand, error)) return false;
    if (job->path && strcmp(job->path, "-") == 0) job->path = NULL;
    job->redraw = session->tool == LISTEN && !session->page && !job->path && is_terminal(stdout);
    int count = 0;
    if (!arguments_whole(arguments, OPTION_DIS_COUNT, 1, INT_MAX, &count, error)) return false;
    job->count = (uint64_t)count;
    return arguments_whole(arguments, OPTION_DIS_PORT, 1, UINT16_MAX, &job->port, error) &&
           arguments_whole(arguments, OPTION_DIS_HOPS, 1, UINT8_MAX, &job->link.hops, error) &&
           orr_dis_filter_read(&job->filter, texts[OPTION_DIS_EXERCISE], texts[OPTION_DIS_TYPE],
                               texts[OPTION_DIS_ENTITY], error) &&
           arguments_period(arguments, OPTION_DURATION, &job->duration, error) &&
           arguments_speed(arguments, OPTION_PLAY_SPEED, &job->speed, error) &&
           read_format(session, texts[OPTION_DIS_FORMAT], error);
}

static void summarise(const Session *session, const OrrDisTotals *totals) {
    fflush(stdout);
    if (is_live(session)) {
        fprintf(stderr, "%s PDUs from %s datagrams; %s damaged, %s dropped by the system.\n",
                orr_count_text(totals->pdus).text, orr_count_text(totals->datagrams).text,
                orr_count_text(totals->damaged).text, orr_count_text(totals->dropped).text);
    } else if (session->tool == REPLAY) {
        fprintf(stderr, "Sent %s PDUs in %s datagrams.\n", orr_count_text(totals->pdus).text,
                orr_count_text(totals->datagrams).text);
    }
    if (totals->dropped) {
        fputs("orrery: to drop fewer, raise the system's net.core.rmem_max with sysctl\n", stderr);
    }
    if (totals->foreign && !totals->datagrams) {
        fprintf(stderr, "orrery: no DIS was found in %s frames; name its UDP port with --port\n",
                orr_count_text(totals->foreign).text);
    }
}

static int run_job(Session *session) {
    const OrrDisJob *job = &session->job;
    /* A plain filter may die of a signal; the others have something to finish first. */
    if (job->path || session->tool > ENCODE) catch_interruptions();
    OrrDisTotals totals;
    OrrError error;
    bool done = session->page             ? orr_view_exercise(job, session->page, &totals, &error)
                : session->tool == REPLAY ? orr_dis_replay(job, &totals, &error)
                : session->tool == ENCODE ? orr_dis_encode_lines(job, &totals, &error)
                                          : orr_dis_convert(job, &totals, &error);
    if (output_was_closed()) return STATUS_DONE;
    if (!done) return report_error(&error);
    summarise(session, &totals);
    if (is_live(session) || session->page) return STATUS_DONE;
    if (interruption()) return STATUS_SIGNAL + interruption();
    return totals.damaged ? STATUS_BAD_INPUT : STATUS_DONE;
}

static int run_session(Session session, const Arguments *arguments) {
    OrrError error;
    if (!read_job(&session, arguments, &error)) return report_error(&error);
    const char *path = arguments->texts[OPTION_DIS_NAMES];
    OrrDisNames *names = path ? orr_dis_names_load(path, &error) : NULL;
    if (path && !names) return report_error(&error);
    session.job.names = names;
    int status = run_job(&session);
    orr_dis_names_destroy(names);
    return status;
}

static int run_tool(Tool tool, const Arguments *arguments) {
    return run_session((Session){tool}, arguments);
}

int view_exercise(const Arguments *arguments, const OrrLiveOptions *options) {
    Arguments own = *arguments;
    own.texts[OPTION_DIS_LISTEN] = own.texts[OPTION_VIEW_DIS];
    return run_session((Session){own.operand ? DECODE : LISTEN, .page = options}, &own);
}

static int decode(const Arguments *arguments) { return run_tool(DECODE, arguments); }
static int encode(const Arguments *arguments) { return run_tool(ENCODE, arguments); }
static int listen_to(const Arguments *arguments) { return run_tool(LISTEN, arguments); }
static int record(const Arguments *arguments) { return run_tool(RECORD, arguments); }
static int replay(const Arguments *arguments) { return run_tool(REPLAY, arguments); }

static const Command tools[TOOL_COUNT] = {
    {"decode", "print a capture as JSON, XML or SQLite", &syntaxes[DECODE], decode},
    {"encode", "turn JSON lines back into PDUs", &syntaxes[ENCODE], encode},
    {"listen", "show an exercise", &syntaxes[LISTEN], listen_to},
    {"record", "record an exercise", &syntaxes[RECORD], record},
    {"replay", "send a capture again", &syntaxes[REPLAY], replay},
};

static const Syntax group_syntax = {"dis COMMAND", "Reads, writes and sends DIS."};

const Command command_dis = {
    "dis", "decode, encode, listen to, record and replay DIS", &group_syntax,
    .verbs = {&tools[DECODE], &tools[ENCODE], &tools[LISTEN], &tools[RECORD], &tools[REPLAY]}};
