/* orrery federation record and replay. */
#include "cli/commands.h"
#include "cli/hla.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#include <orrery/recorder.h>
#include <orrery/text.h>

#include <string.h>

enum { MOST_MODULES = 256 };

static const Syntax record_syntax = {
    "federation record FILE",
    "Records a federation in a new SQLite file, with its values decoded by its FOM. It waits for\n"
    "the federation, and ends when all its federates have left, or on Ctrl-C.",
    "the file",
    {OPTION_FEDERATION, OPTION_RECORD_FOM, OPTION_INTEGER_TIME, OPTION_DURATION, OPTION_STAY,
     CONNECTION, OPTION_HELP}};

static const Syntax replay_syntax = {
    "federation replay FILE",
    "Plays a recording back as one federate, at its own pace. It creates the federation if that\n"
    "is not there.",
    "the file",
    {OPTION_FEDERATION, OPTION_PLAY_SPEED, OPTION_DELAY, OPTION_DURATION, CONNECTION, OPTION_HELP}};

static void on_waiting(void *user, const OrrError *why) {
    (void)user;
    fputs("Waiting: ", stderr);
    write_foreign(stderr, why->message);
    fputc('\n', stderr);
}

static void on_joined(void *verb, const char *federation) {
    fprintf(stderr, "%s ", (const char *)verb);
    write_foreign(stderr, federation);
    fputs("; Ctrl-C stops.\n", stderr);
}

static bool read_job(const Arguments *arguments, OrrPassword *password, OrrRecorderJob *job,
                     OrrError *error) {
    char *const *texts = arguments->texts;
    *job = (OrrRecorderJob){.path = arguments->operand,
                            .federation = texts[OPTION_FEDERATION],
                            .integer_time = arguments->given[OPTION_INTEGER_TIME],
                            .stays = arguments->given[OPTION_STAY],
                            .on_waiting = on_waiting,
                            .on_joined = on_joined,
                            .interrupted = is_interrupted};
    return read_connection(arguments, password, &job->connection, error) &&
           arguments_speed(arguments, OPTION_PLAY_SPEED, &job->speed, error) &&
           arguments_duration(arguments, OPTION_DELAY, &job->delay, error) &&
           arguments_period(arguments, OPTION_DURATION, &job->duration, error);
}

/* Cuts the list at its commas. */
static bool read_modules(char *list, OrrHlaModule modules[MOST_MODULES], OrrRecorderJob *job,
                         OrrError *error) {
    job->modules.items = modules;
    for (const char *path; (path = strsep(&list, ","));) {
        if (job->modules.count == MOST_MODULES)
            return REFUSE(error, "--fom has more than %d files; merge some", MOST_MODULES);
        modules[job->modules.count++] = (OrrHlaModule){path};
    }
    return job->modules.count || !job->integer_time ||
           REFUSE(error, "--integer-time is for a federation that it creates; add --fom");
}

static void write_count(const char *before, uint64_t count, const char *noun) {
    fprintf(stderr, "%s%s %s%s", before, orr_count_text(count).text, noun, count == 1 ? "" : "s");
}

static void summarise(const char *verb, const OrrRecorderTotals *totals) {
    write_count(verb, totals->objects, "object");
    write_count(", ", totals->updates, "update");
    write_count(", ", totals->removals, "removal");
    write_count(" and ", totals->interactions, "interaction");
    if (totals->undecoded) write_count("; the FOM does not decode ", totals->undecoded, "value");
    if (totals->renamed) write_count("; the RTI had to rename ", totals->renamed, "object");
    fputs(".\n", stderr);
}

static int work(const Arguments *arguments, bool records) {
    OrrError error;
    OrrPassword password;
    OrrRecorderJob job;
    OrrHlaModule modules[MOST_MODULES];
    if (!read_job(arguments, &password, &job, &error) ||
        !read_modules(arguments->texts[OPTION_RECORD_FOM], modules, &job, &error))
        return report_error(&error);
    job.user = records ? "Recording" : "Playing into";
    catch_interruptions();
    OrrRecorderTotals totals;
    bool done = (records ? orr_record_federation : orr_replay_federation)(&job, &totals, &error);
    if (done || totals.objects || totals.interactions)
        summarise(records ? "Recorded " : "Played ", &totals);
    if (!done) return report_error(&error);
    return !records && interruption() ? STATUS_SIGNAL + interruption() : STATUS_DONE;
}

static int record(const Arguments *arguments) { return work(arguments, true); }
static int replay(const Arguments *arguments) { return work(arguments, false); }

const Command federation_record = {"record", "record any federation in SQLite", &record_syntax,
                                   record};

const Command federation_replay = {"replay", "play a recording back", &replay_syntax, replay};
